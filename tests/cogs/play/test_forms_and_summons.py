"""Wild Shape and Polymorph, summons, Charm and Dominate."""

import pytest

from rules.content.creatures import creature_named
from tests.support.books import BUILT_IN
from tests.support.fighting import choose, exported, standing, tap


@pytest.fixture
async def learn(gm, ana):
    await ana("/seed druid", name="Fern")
    await ana("/character finish")

    async def learn(skill, score):
        await gm("/gm adjust", member=ana, what=skill, value=score)

    await learn("Wild Shape", 4)
    return learn


@pytest.fixture
async def fight(gm, ana, learn):
    started = await gm("/fight start bugbear, ogre")
    await ana.click(started, "Join")
    return started


async def test_a_form_gives_its_body_and_leaves_the_mind_and_the_wounds(table, ana, learn):
    await ana("/hp -2")
    before = await ana.summary()
    table.rolls(4)
    assert "Wild Shape (wolf) (4 hours)" in await ana("/cast wild shape", choice="Wolf")
    wolf = await ana.summary()
    assert wolf["scores"] == before["scores"] | {"str": 13, "dex": 15, "con": 15}
    assert (wolf["speed"], wolf["max_hp"] - wolf["hp"], wolf["ac"] - wolf["touch_ac"]) == (50, 2, 2)
    assert "Wolf Attack 17 · Damage 7" in await ana("/sheet")
    await ana.refused("/cast summon nature's ally", "cannot do that under Wild Shape (wolf)")
    await ana.refused("/attack dagger", "has no hands as Wolf")
    await ana("/effect remove wild shape")
    assert await ana.summary() == before


@pytest.mark.parametrize(
    ("score", "choice", "saying"),
    [
        (4, "eagle", "Eagle needs a score of 5"),
        (7, "tiger", "Tiger needs a score of 8"),
        (1, "wolf", "Wolf has 2 Hit Dice, and the most is 1"),
        (15, "small fire elemental", "needs a score of 16"),
        (20, "ogre", "is not a creature that Wild Shape gives"),
    ],
)
async def test_the_table_of_forms(ana, learn, score, choice, saying):
    await learn("Wild Shape", score)
    await ana.refused("/cast wild shape", saying, choice=choice)


async def test_a_form_is_taken_used_and_ended_by_taps(table, gm, ana, fight):
    panel = await choose(ana, await ana.click(fight, "Act"), "What to do", "Wild Shape")
    asked = await ana.click(panel, "Use")
    table.rolls(1)
    await tap(ana, asked, "Wolf")
    await table.restart()
    panel = await choose(ana, await ana.click(fight, "Act"), "What to do", "Attack")
    table.rolls(19, 1)
    before = (await standing(gm))["Bugbear"]
    await ana.click(panel, "Strike Bugbear")
    assert await standing(gm) == {"Bugbear": before - 7, "Ogre": 40, "Fern": (await ana.summary())["hp"]}
    await ana.click(await choose(ana, await ana.click(fight, "Act"), "What to do", "End Wild Shape"), "Do it")
    assert (await ana.summary())["effects"] == []
    await gm("/fight undo")
    assert (await ana.summary())["speed"] == 50


async def test_a_second_form_ends_the_first_and_dropping_ends_that(table, ana, learn):
    for form in ("wolf", "boar"):
        table.rolls(1)
        await ana("/cast wild shape", choice=form)
    assert (await ana.summary())["effects"] == ["Wild Shape (boar)"]
    await ana("/hp =0")
    assert (await ana.summary())["effects"] == []


async def test_polymorph_at_its_first_tier_keeps_the_scores(table, ana, learn):
    await learn("Polymorph", 5)
    before = await ana.summary()
    await ana.refused("/cast polymorph", "is not a creature that Polymorph gives", choice="wolf")
    table.rolls(1)
    await ana("/cast polymorph", choice="lizardfolk")
    after = await ana.summary()
    assert (after["scores"], after["ac"]) == (before["scores"], before["ac"] + 5)


async def test_baleful_polymorph_leaves_a_monster_its_name_and_hit_points(table, gm, ana, learn, fight):
    await learn("Baleful Polymorph", 15)
    table.rolls(1, 19, 19)
    await ana("/cast baleful polymorph", target="ogre", choice="toad")
    assert "Ogre · 40/40 · AC 13 · Attack 18 · Damage 4" in await gm("/sheet", who="ogre")
    await gm("/effect remove baleful polymorph", target="ogre")
    assert "Ogre · 40/40 · AC 17 · Attack 19 · Damage 16" in await gm("/sheet", who="ogre")


def test_every_list_names_creatures_of_the_book():
    for spell in BUILT_IN.spells.values():
        for tier in range(spell.tier, 10):
            ability = spell.at(tier, spell.tier)
            names = [each.summons for each in (ability, *ability.choices.values()) if each.summons]
            assert [name for name in names if not creature_named(BUILT_IN, name)] == []
    lists = [each for ability in (*BUILT_IN.powers.values(), *BUILT_IN.spells.values()) for each in ability.creatures]
    assert [name for each in lists for name in each.names if not BUILT_IN.monsters.get(name)] == []


async def test_lower_lists_come_in_numbers_and_each_leaves_at_0(table, gm, ana, learn, fight):
    await learn("Summon Monster", 12)
    asked = await ana("/cast summon monster", tier=3)
    for _ in range(3):
        menu = asked.controls["Pick one"]
        if any(each["label"] == "1d4+1 × celestial dog" for each in menu["options"]):
            break
        asked = await choose(ana, asked, "Pick one", menu["options"][-1]["label"])
    table.rolls(1, 10, 1)
    await ana.pick(asked, "Pick one", "1d4+1 × celestial dog")
    assert list(await standing(gm))[3:] == ["Celestial Dog 1", "Celestial Dog 2"]
    assert "takes 0 cold damage" in await gm("/hp -5 cold", target="celestial dog 1")
    await gm("/hp -50", target="celestial dog 1")
    assert list(await standing(gm))[3:] == ["Celestial Dog 2"]
    await gm("/hp -50", target="celestial dog 2")
    assert (await ana.summary())["effects"] == []
    await gm("/fight undo")
    assert (await standing(gm, "controller"))["Celestial Dog 2"] == "Fern"


async def test_summons_that_might_not_fit_are_refused_before_the_roll(gm, ana, learn, fight):
    await learn("Summon Nature's Ally", 12)
    await gm("/fight add 45 goblins")
    await ana.refused("/cast summon nature's ally", "A fight holds 50 at most", tier=2, choice="1d3 x wolf")


async def test_a_packs_form_and_summons_still_work_when_the_pack_goes(table, gm, ana, learn, fight):
    pack = b'name = "Wilds"\n[monsters.Elk]\ntype = "animal"\nspeed = 70\nhp = 21\n[spells.Bugle]\ntier = 1\n'
    await gm("/homebrew add", file=("wilds.toml", pack + b'targets = 0\nlasts = "1 hour"\nsummons = "Elk"'))
    await learn("Bugle", 5)
    for spell, choice in (("bugle", {}), ("wild shape", {"choice": "elk"})):
        table.rolls(1)
        await ana(f"/cast {spell}", **choice)
    assert (await ana.summary())["speed"] == 70
    await gm.does("/homebrew remove wilds")
    assert (await standing(gm))["Elk"] == 21
    await ana.does("/effect remove wild shape")
    assert (await ana.summary())["speed"] < 70


async def test_a_charmed_monster_stays_out_until_it_is_harmed(table, gm, ana, learn, fight):
    await learn("Charm", 10)
    table.rolls(1, 19)
    await ana("/cast charm", target="bugbear")
    await gm.refused("/fight next bugbear", "Bugbear is charmed by Fern")
    asked = await gm("/fight strike", attacker="bugbear", target="Fern")
    assert asked.private and "Bugbear is charmed by Fern" in asked
    assert "No foe in sight is standing" in await gm("/hp =0", target="ogre")
    await ana("/hp -1", target="bugbear")
    assert "Bugbear's turn" in await gm("/fight next bugbear")


@pytest.mark.parametrize("ending", ["/effect remove dominate person", "/fight remove Fern", "/fight undo"])
async def test_a_dominated_monster_is_the_casters_until_that_ends(table, gm, ana, learn, fight, ending):
    await learn("Dominate Person", 10)
    table.rolls(1, 19)
    assert "Bugbear now fights for the party" in await ana("/cast dominate person", target="bugbear")
    await table.restart()
    bugbear = (await exported(gm))["combatants"][0]
    assert (bugbear["side"], bugbear["controller"]) == ("party", "Fern")
    panel = await choose(ana, await ana.click(fight, "Act"), "Act as…", "Bugbear")
    assert "Strike Ogre" in panel.controls
    await gm(ending, **({"target": "bugbear"} if "effect" in ending else {}))
    assert (await standing(gm, "side"))["Bugbear"] == "foes"
    await ana.refused("/attack", "You do not play Bugbear", who="bugbear", target="ogre")


@pytest.fixture
async def shaped_with_a_wolf(table, gm, ana, learn, fight):
    await learn("Summon Nature's Ally", 12)
    table.rolls(1)
    await ana("/cast summon nature's ally", tier=1, choice="wolf")
    await ana("/cast wild shape", choice="Wolf")
    assert list(await standing(gm)) == ["Bugbear", "Ogre", "Fern", "Wolf"]


async def test_summons_leave_with_a_retired_caster_and_an_undo_brings_back_both(table, gm, ana, shaped_with_a_wolf):
    before = await ana.summary()
    retired = await ana("/character retire")
    await table.restart()
    assert list(await standing(gm)) == ["Bugbear", "Ogre"]
    await ana.click(retired, "Undo")
    assert list(await standing(gm)) == ["Bugbear", "Ogre", "Fern", "Wolf"] and await ana.summary() == before


async def test_summons_leave_with_an_erased_caster_and_no_undo_brings_them_back(table, gm, ana, shaped_with_a_wolf):
    await ana.click(await ana("/privacy delete"), "Delete everything")
    assert list(await standing(gm)) == ["Bugbear", "Ogre"]
    await gm("/fight undo")
    assert list(await standing(gm)) == ["Bugbear", "Ogre"] and "Fern" not in str(table.stored())
