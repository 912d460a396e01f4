"""Monsters that do what their entry says, and what anyone can do in a fight. The figures are this pack's own."""

import pytest

from tests.support.fighting import board, choose, exported, standing, tap

PACK = b"""name = "Bestiary"
[monsters.Wyrm]
hp = 40
ac = 10
attack = 15
damage = 2
abilities.Roar = { against = "will", dc = 14, uses = "1", effects = { name = "Shaken", save = "will" } }
abilities.Venom = { when = "hit", against = "fortitude", dc = 14, effects = { name = "Sickened", lasts = "1 minute" } }
abilities.Frenzy = { series = ["attack", "attack"] }
abilities.Coil = { against = "reflexes", dc = 14, effects = { name = "Entangled", escape = 16 } }
[monsters.Wyrm.abilities.Breath]
against = "reflexes"
dc = 14
area = true
recharge = 5
damage = { dice = "4", type = "fire", on_miss = "half" }
[monsters.Ember]
hp = 30
ac = 5
abilities.Heat = { when = "struck", damage = "1 fire" }
abilities.Burst = { when = "death", area = true, damage = "3 fire" }
"""


@pytest.fixture
async def started(gm, ana):
    assert "Added" in await gm("/homebrew add", file=("pack.toml", PACK))
    await ana("/seed barbarian", name="Brakka")
    started = await gm("/fight start wyrm")
    await ana("/fight join")
    return started


async def hp(gm, name="Brakka"):
    return (await standing(gm))[name]


async def test_a_breath_waits_for_its_recharge_unless_the_gm_overrules(table, gm, ana, started):
    full = await hp(gm)
    breathed = await gm("/fight strike wyrm", target="Brakka", ability="breath")
    table.rolls(19)
    await tap(ana, breathed, "Defend")
    assert await hp(gm) == full - 2
    refused = await gm.click(await gm("/fight strike wyrm", target="Brakka", ability="breath"), "Do it anyway")
    assert "uses Breath" in refused
    table.rolls(4)
    await gm("/fight next", who="wyrm")
    assert "d6 of 5 or more" in await gm("/fight strike wyrm", target="Brakka", ability="breath")
    await gm("/fight next", who="Brakka")
    table.rolls(5)
    await gm("/fight next", who="wyrm")
    assert "defend Brakka" in await gm("/fight strike wyrm", target="Brakka", ability="breath")


async def test_a_use_a_day_is_counted_and_an_undo_gives_it_back(gm, started):
    await gm("/fight strike wyrm", target="Brakka", ability="roar")
    assert "has no Roar left" in await gm("/fight strike wyrm", target="Brakka", ability="roar")
    await gm("/fight undo")
    assert "defend Brakka" in await gm("/fight strike wyrm", target="Brakka", ability="roar")


@pytest.mark.parametrize(("d20", "follows"), [(2, True), (20, False)])
async def test_a_rider_follows_only_a_hit(table, gm, ana, started, d20, follows):
    struck = await gm("/fight strike wyrm", target="Brakka")
    await table.restart()
    table.rolls(d20)
    defended = await tap(ana, struck, "Defend")
    assert ("Venom · Fortitude" in defended) == follows
    if follows:
        table.rolls(2)
        assert "gains Sickened (1 minute)" in await tap(ana, defended, "Defend")


async def test_a_series_is_one_defend_button(table, gm, ana, started):
    full, struck = await hp(gm), await gm("/fight strike wyrm", target="Brakka", ability="frenzy")
    table.rolls(2, 2)
    await tap(ana, struck, "Defend")
    assert await hp(gm) == full - 4


@pytest.mark.parametrize(("d20", "left"), [(2, ["Shaken"]), (19, [])])
async def test_a_save_is_repeated_as_the_turn_ends(table, gm, ana, started, d20, left):
    roared = await gm("/fight strike wyrm", target="Brakka", ability="roar")
    table.rolls(2)
    await tap(ana, roared, "Defend")
    await gm("/fight next", who="Brakka")
    ended = await ana("/fight next")
    table.rolls(d20)
    await tap(ana, ended, "Defend")
    assert (await ana.summary())["effects"] == left


async def test_escaping_takes_a_check(table, gm, ana, started):
    await ana.refused("/use escape", "nothing that a check escapes")
    coiled = await gm("/fight strike wyrm", target="Brakka", ability="coil")
    table.rolls(2, 2, 19)
    await tap(ana, coiled, "Defend")
    failed = await ana("/use escape")
    assert "Failure" in failed and "16" not in failed.text.splitlines()[0]
    assert "no longer under Entangled" in await ana("/use escape")


async def test_what_goes_off_when_struck_and_at_death(table, gm, ana, started):
    await gm("/fight add ember")
    await gm("/hp =1", target="ember")
    full = await hp(gm)
    table.rolls(10)
    struck = await ana("/attack", target="ember")
    assert "uses Burst on Brakka" in struck and "uses Heat" in struck and await hp(gm) == full - 3 - 1


async def test_with_no_map_the_gm_aims_a_dying_burst_at_those_out_of_melee(table, gm, ana):
    """The book's frost worm shatters for 12d6 cold and 8d6 piercing within 100 ft, or half with Reflexes."""
    await ana("/seed barbarian", name="Brakka")
    await gm("/gm adjust", member=ana, what="hp", value=200)
    await gm("/hp full", member=ana)
    await gm("/fight start", monsters="frost worm")
    await ana("/fight join")
    full = await hp(gm)
    killed = await gm("/hp", change="-180", target="frost worm")
    assert "Death Throes reaches 100 ft" in killed and "attacker:Frost Worm ability:Death Throes" in killed
    await gm.refused("/fight strike", "is down", attacker="frost worm", ability="Trill", target="Brakka")
    table.rolls(*[3] * 20)
    burst = await gm("/fight strike", attacker="Frost Worm", ability="Death Throes", target="Brakka")
    table.rolls(2)
    await tap(ana, burst, "Defend")
    assert await hp(gm) == full - 60


async def test_ten_kobolds_take_three_taps_and_one_turn(table, gm, ana, bo):
    await ana("/seed barbarian", name="Brakka")
    await bo("/seed rogue", name="Vex")
    started = await gm("/fight start 10 kobolds")
    await ana("/fight join")
    await bo("/fight join")
    await gm("/fight next", who="kobold 1")
    panel = await choose(gm, await gm.click(started, "GM"), "What to do", "All 10")
    struck = await gm.click(panel, "All 10 strike")
    assert struck.text.count("attacks Brakka") == struck.text.count("attacks Vex") == 5
    assert struck.text.count(", defend ") == 2 and struck.pinged == {ana.id, bo.id}
    await gm("/fight next")
    fight = await exported(gm)
    assert fight["turn"] == "Brakka" and sum(each["acted"] for each in fight["combatants"]) == 10
    assert "attacks Vex" in await gm("/fight strike kobolds", target="Vex, Brakka")
    await gm("/fight add ogre")
    await gm.refused("/fight strike foes", "one kind", target="Vex")


async def test_suggest_picks_the_breath_against_a_crowd(gm, bo, started):
    await bo("/seed rogue", name="Vex")
    await bo("/fight join")
    panel = await gm.click(await gm.click(started, "GM"), "Suggest")
    assert "Suggested" in panel and any(label.startswith(("Breath", "Frenzy")) for label in panel.controls)
    await gm("/fight add ogre")
    assert "Suggested" in await choose(gm, await gm.click(started, "GM"), "What to do", "Suggest")


@pytest.mark.parametrize(
    ("modifiers", "faces", "change"),
    [
        ("1d6 fire a round", [3], -3),
        ("2 damage per round", [], -2),
        ("heal 1d4 a round", [2], 2),
        ("fast healing 1", [], 1),
    ],
)
async def test_an_effect_hurts_or_heals_as_its_bearers_turn_starts(table, gm, ana, started, modifiers, faces, change):
    await ana.does("/hp -5")
    before = await hp(gm)
    await gm("/effect add Burning", target="Brakka", modifiers=modifiers)
    table.rolls(*faces)
    await gm("/fight next", who="Brakka")
    assert await hp(gm) == before + change


async def test_a_trap_is_for_its_targets_and_brings_its_effect(table, gm, ana, bo):
    await ana("/seed barbarian", name="Brakka")
    await bo("/seed rogue", name="Vex")
    await gm.refused("/gm ask reflexes", "give a dc", effect="prone")
    full = (await bo.summary())["hp"]
    table.rolls(1, 2)
    asked = await gm("/gm ask reflexes", dc=15, damage="2d6", target="Vex", effect="prone")
    assert asked.pinged == {bo.id} and "not for Brakka" in await ana.click(asked, "Roll Reflexes")
    table.rolls(2)
    await bo.click(asked, "Roll Reflexes")
    summary = await bo.summary()
    assert (summary["hp"], summary["effects"]) == (full - 3, ["Prone"])


async def test_a_fall_is_a_d6_for_every_ten_feet(table, ana):
    await ana("/seed barbarian")
    table.rolls(1, 2, 3)
    assert "takes 6 damage" in await ana("/hp fall 39 ft") and not table.dice.faces


async def test_hiding_keeps_its_total_and_ends_with_an_attack(table, gm, ana, started):
    table.rolls(10)
    hid = await ana("/use hide")
    total = hid.text.split("rolls Stealth: ")[1].split()[0]
    assert f"Hide ({total})" in board(started)
    assert "+ 5 Hide" in await ana("/attack", target="wyrm")
    await ana("/use ready", choice="if it breathes, I dive")
    assert "Ready (if it breathes, I dive)" in board(started) and "Hide" not in board(started)


async def test_cover_and_distance_are_for_one_attack(table, gm, ana, started):
    await ana.does("/gear add shortbow")
    assert "− 4 range" in await ana("/attack shortbow", target="wyrm", options="130 ft")
    assert "− 2 range" in await ana("/attack shortbow", target="wyrm", options="60 ft")
    await ana.refused("/attack shortbow", "600 ft at most", target="wyrm", options="700 ft")
    bonus = (await ana("/why shortbow")).text.split("to hit: ")[1].split()[0]
    for options, hits in (("", True), ("cover", True), ("three-quarters cover", False)):
        table.rolls(12 - int(bonus))  # Its AC is 10.
        assert ("Hit" in await ana("/attack shortbow", target="wyrm", options=options or "0 ft")) == hits


async def test_a_monster_rolls_a_check_and_its_bonus_is_not_told(table, gm, started):
    table.rolls(7)
    rolled = await gm("/check perception", who="wyrm")
    assert "Wyrm rolls Perception" in rolled and "d20" not in rolled
    assert "Wyrm defends with Will" in await gm("/defend will", who="wyrm")


async def test_a_grapple_from_the_book_is_defended_and_escaped_by_taps(table, gm, ana, started):
    await gm("/fight add owlbear", stats="damage 1")
    struck = await gm("/fight strike owlbear", target="Brakka")
    table.rolls(2)
    hit = await tap(ana, struck, "Defend")
    assert "Athletics or Acrobatics" in hit
    table.rolls(2)
    assert "Grappling" in await tap(ana, hit, "Defend")
    table.rolls(20)
    assert "Athletics to escape" in await ana("/use escape")
    assert "Grappling" not in await ana("/effect list")


async def test_a_character_trips_in_place_of_an_attack(table, ana, started):
    table.rolls(19)
    tripped = await ana("/attack", target="wyrm", options="Trip")
    assert "tries to trip Wyrm" in tripped and "Prone" in tripped


@pytest.mark.parametrize("game", ["swords-and-magic", "5e", "freeform"])
async def test_lookup_explains_the_rules_that_tables_ask_about(gm, ana, game):
    await gm("/campaign set", game=game)
    rules = {"falling": "20d6", "cover": "options:cover", "grappling": "grapple", "hiding": "tealth", "light": "dark"}
    for name, says in (rules | {"resting": "/gm rest", "dying": "/deathsave"}).items():
        found = await ana("/lookup", name=name)
        assert "(rule)" in found and says in found, name


async def test_a_gm_has_a_monster_trip_by_taps(table, gm, ana):
    await ana("/seed barbarian", name="Brakka")
    started = await gm("/fight start ogre")
    await ana("/fight join")
    panel = await choose(gm, await gm.click(started, "GM"), "What to do", "Trip")
    tripped = await gm.click(panel, "Trip Brakka")
    table.rolls(2)
    assert "Prone" in await tap(ana, tripped, "Defend")
