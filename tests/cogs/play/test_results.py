"""What play gives at the table, where a wrong result is easy to miss."""

import pytest

from tests.support.fighting import exported, standing, tap


async def fight(gm, monsters, *players, **options):
    started = await gm(f"/fight start {monsters}", **options)
    for player in players:
        await player("/fight join")
    return started


async def learned(gm, player, spell):
    """A wizard who casts the spell on any roll but a 20."""
    await player("/seed wizard", name="Zed")
    await player.does("/character finish")
    await gm("/gm adjust", member=player, what=spell, value=19)


async def test_ammunition_runs_out_and_a_gm_can_overrule(table, gm, ana):
    await ana.does("/seed ranged fighter", "/gear add 1 arrow")
    arrows = next(item for item in (await ana.export())["character"]["gear"] if "Arrow" in item["name"])
    if arrows["quantity"] > 1:
        await ana.does(f"/gear remove {arrows['quantity'] - 1} arrows")
    assert "That was the last of the Arrow" in await ana("/attack longbow")
    refused = await ana("/attack longbow")
    assert refused.private and "has no Arrow" in refused and "Attack anyway" not in refused.controls
    asked = await ana.click(refused, "Ask the GM")
    assert "Only a GM" in await tap(ana, asked, "Allow it")
    allowed = await tap(gm, asked, "Allow it")
    assert "A GM allows it" in allowed and "Longbow" in allowed


async def test_a_weapon_that_is_gone_does_not_attack(gm, ana):
    await ana.does("/seed melee fighter")
    assert "Greatsword" in await ana("/attack")
    await ana.does("/gear remove greatsword")
    assert "Greatsword" not in await ana("/attack")
    refused = await ana("/attack greatsword")
    assert refused.private and "does not carry Greatsword" in refused


@pytest.mark.parametrize(
    ("duration", "stunned"),
    [("1 round", [True, False, False]), ("until the end of my next turn", [True, True, False])],
)
async def test_an_effect_counts_from_the_turn_under_way(gm, ana, duration, stunned):
    await ana("/seed rogue", name="Vex")
    await fight(gm, "orc", ana)
    await gm("/fight next vex")
    await gm("/effect add stunned", duration=duration, target="Orc")
    found = []
    for who in ("orc", "vex", "orc"):
        await gm(f"/fight next {who}")
        found.append(bool((await standing(gm, "effects"))["Orc"]))
    assert found == stunned


async def test_those_in_a_fight_keep_the_figures_that_they_joined_with(table, gm):
    def pack(hp):
        return "ours.toml", f'name = "Ours"\n[monsters.Yeti]\ncr = 3\nhp = {hp}'.encode()

    await gm("/homebrew add", file=pack(50))
    await fight(gm, "yeti")
    await gm("/hp -5", target="yeti")
    updated = await gm("/homebrew add", file=pack(5))
    if "HP 5 " not in await gm("/lookup yeti"):
        await gm.click(updated, next(iter(updated.controls)))
    await table.restart()
    assert "HP 5 " in await gm("/lookup yeti")
    assert (await standing(gm), await standing(gm, "max_hp")) == ({"Yeti": 45}, {"Yeti": 50})


async def test_bleeding_added_by_hand_deals_1d4(table, gm):
    await fight(gm, "ogre")
    await gm("/effect add bleeding", target="ogre")
    table.rolls(4)
    await gm("/fight next")
    assert await standing(gm) == {"Ogre": 36}


@pytest.mark.parametrize(("damage", "lives"), [(4, True), (99, False)])
async def test_a_companion_joins_the_next_fight_as_it_left_the_last(gm, ana, damage, lives):
    await ana("/seed ranger", name="Vex")
    await ana("/companion add wolf", name="Fang")
    await fight(gm, "ogre", ana)
    unhurt = (await standing(gm))["Fang"]
    await gm(f"/hp -{damage}", target="fang")
    await gm("/fight end")
    await fight(gm, "orc", ana)
    assert (await standing(gm)).get("Fang", 0) == (unhurt - damage if lives else 0)


@pytest.mark.parametrize(("race", "paralyzed"), [("elf", False), ("half-elf", False), ("dwarf", True)])
async def test_elves_are_immune_to_a_lacedons_paralysis(table, gm, ana, race, paralyzed):
    await ana("/seed rogue", name="Vex")
    await ana.does(f"/race {race}")
    await fight(gm, "lacedon", ana)
    struck = await gm("/fight strike lacedon", target="Vex", ability="paralysis")
    assert ("is immune" in struck) != paralyzed
    if paralyzed:
        table.rolls(2)
        await tap(ana, struck, "Defend")
    assert (await ana.summary())["effects"] == ["Paralyzed"] * paralyzed


async def test_a_failed_save_against_ghoul_fever_says_what_it_brings(table, gm, ana):
    await ana("/seed rogue", name="Vex")
    await fight(gm, "ghoul", ana)
    struck = await gm("/fight strike ghoul", target="Vex", ability="ghoul fever")
    table.rolls(2)
    assert "1d3 Con and 1d3 Dex" in await tap(ana, struck, "Defend")


@pytest.mark.parametrize(("face", "disguised"), [(1, False), (20, True)])
async def test_a_disguise_must_overcome_the_will_of_a_foe(table, gm, ana, face, disguised):
    await learned(gm, ana, "disguise")
    await fight(gm, "ogre", ana)
    table.rolls(1, face)
    assert "Will" in await ana("/cast disguise", tier=5, target="ogre")
    assert bool((await standing(gm, "effects"))["Ogre"]) == disguised


@pytest.mark.parametrize(("foe", "holds"), [("babau", True), ("barbed devil", True), ("ogre", False)])
async def test_protection_from_evil_counts_against_a_fiend(table, gm, ana, foe, holds):
    """The rogue's AC is +7, so a 10 reaches 19 only with the spell's +2."""
    await ana("/seed rogue", name="Vex")
    await ana("/effect add protection (evil)")
    await fight(gm, foe, ana)
    struck = await gm(f"/fight strike {foe}", target="Vex", dc=19, damage="1")
    table.rolls(10)
    await tap(ana, struck, "Defend")
    assert (await ana.summary())["hp"] == 8 - (not holds)


async def test_a_typed_defence_at_0_hit_points_is_that_of_the_unconscious(table, gm, ana):
    await ana("/seed rogue", name="Vex")
    await ana("/effect add unconscious")
    table.rolls(10, 10)
    assert ": 10" in await ana("/defend ac")  # +7, less its Dex of +2, and -5 for a Dex of 0.
    await ana.does("/effect remove unconscious", "/hp =0")
    table.rolls(10, 10)
    assert ": 10" in await ana("/defend ac")


async def test_the_dead_roll_nothing_and_the_raging_cannot_sneak(table, gm, ana, bo):
    await ana.does("/seed rogue", "/hp -99")
    await bo.does("/seed barbarian", "/effect add rage")
    asked = await gm("/gm ask stealth", dc=1)
    assert "is dead" in await ana.click(asked, "Roll Stealth")
    assert "cannot roll Stealth under Rage, and fails" in await bo.click(asked, "Roll Stealth")


async def test_there_is_one_death_save_a_round(table, gm, ana):
    await ana("/seed rogue", name="Vex")
    await fight(gm, "orc", ana)
    await ana("/hp =0")
    await gm("/fight next vex")
    table.rolls(5)
    assert "rolls a death save of 5: a failure" in await gm("/fight next")
    await ana.refused("/deathsave", "this round's death save")
    await gm("/fight next vex")
    table.rolls(12, 3)
    await ana("/deathsave")
    await gm("/fight next")
    health = (await ana.export())["character"]["health"]
    assert (health["successes"], health["failures"]) == (1, 1)


async def test_the_last_death_save_of_a_fight_stands(table, gm, ana):
    await ana("/seed rogue", name="Vex")
    await fight(gm, "orc", ana)
    await gm("/hp -99", target="orc")
    await ana.does("/hp =0", "/hp -1")
    await gm("/fight next vex")
    table.rolls(1)
    assert "rolls a death save of 1" in await gm("/fight next")
    assert (await ana.export())["character"]["health"]["dead"]


@pytest.mark.parametrize("face", [1, 20])
@pytest.mark.parametrize(("defence", "damage"), [("Will", {"damage": "2"}), ("AC", {})])
async def test_an_asked_defence_has_no_attacker_and_no_critical_hit(table, gm, ana, face, defence, damage):
    await ana("/seed barbarian")
    asked = await gm(f"/gm ask {defence}", dc=15, **damage)
    table.rolls(face)
    rolled = await ana.click(asked, f"Roll {defence}")
    assert "critical" not in rolled and "fumbles" not in rolled
    assert (await ana.summary())["hp"] == 17 - 2 * (face == 1 and bool(damage))


@pytest.mark.parametrize(("spell", "says"), [("harm", "damage"), ("cloudkill", "Hit Dice")])
async def test_a_spell_with_no_target_shows_what_a_target_would_take(table, gm, ana, spell, says):
    await learned(gm, ana, spell)
    table.rolls(1, 15)
    cast = await ana(f"/cast {spell}")
    assert says in cast and (await ana.summary())["hp"] == 10


async def test_a_target_goes_by_one_word_of_its_name(gm, ana):
    await ana("/seed barbarian", name="Brakka Ironhand")
    await gm("/hp -2", target="Brakka")
    await fight(gm, "black pudding, Grib (goblin)", ana)
    before = await standing(gm)
    await gm("/hp -1", target="pudding, grib, ironhand")
    assert {name: hp - before[name] for name, hp in (await standing(gm)).items()} == dict.fromkeys(
        ("Black Pudding", "Grib", "Brakka Ironhand"), -1
    )
    assert before["Brakka Ironhand"] == 15 and f"HP {before['Grib']} " in await gm("/lookup goblin")


async def test_weeks_can_pass(gm, ana):
    await ana("/seed rogue")
    for name, duration in (("Short", "21 days"), ("Long", "22 days")):
        await ana(f"/effect add {name}", duration=duration)
    await gm("/gm pass 3 weeks")
    assert (await ana.summary())["effects"] == ["Long"]


async def test_an_initiative_can_be_corrected(gm, ana):
    await ana("/seed rogue", name="Vex")
    await fight(gm, "orc", order="initiative")
    for initiative in (-2, 25):
        await ana("/fight join", initiative=initiative)
    first, _ = (await exported(gm))["combatants"]
    assert (first["name"], first["initiative"]) == ("Vex", 25)


async def test_a_character_named_me_can_be_targeted(gm, ana, bo):
    await ana("/seed rogue", name="Me")
    await bo("/seed barbarian")
    await bo.refused("/effect add mage armor", 'in quotes, "me"', target="me")
    await gm("/hp -1", target='"me"')
    await bo("/hp -2", target="myself")
    assert [(await each.summary())["hp"] for each in (ana, bo)] == [7, 15]


async def test_the_odds_are_worked_out_against_a_foe_with_50_effects(gm, ana):
    await ana("/seed barbarian")
    await fight(gm, "goblin", ana)
    for number in range(50):
        await gm(f"/effect add Mark {number}", target="goblin")
    assert len((await standing(gm, "effects"))["Goblin"]) == 50
    assert "%" in await gm("/fight odds")


async def test_monsters_leave_room_for_the_party(gm, ana, bo):
    await ana("/seed rogue", name="Vex")
    await bo("/seed barbarian", name="Brakka")
    await gm.refused("/fight start 49 goblins", "room for 48")
    await fight(gm, "48 goblins", ana, bo)
    assert len(await standing(gm)) == 50


async def test_freeform_takes_any_damage_type_and_any_save(table, gm, ana):
    await gm("/campaign set", game="freeform")
    await ana.does("/buy dex 14")
    await ana("/character set hp", value="90")
    await ana("/effect add Odd", modifiers="resist psychic, vulnerable radiant, immune void, +1 dex save")
    left = []
    for damage in ("9 psychic", "9 radiant", "9 void", "9 glitter"):
        await ana(f"/hp -{damage}")
        left.append((await ana.summary())["hp"])
    assert left == [90 - 4, 86 - 18, 68, 68 - 9]
    table.rolls(10)
    assert "Dex save: 13" in await ana("/defend dex")
