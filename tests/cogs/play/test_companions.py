"""Lasting creatures: animal companions, familiars, the raised dead and a GM's gifts."""

import pytest

from rules import upgrades
from rules.engine.fight import Fight
from tests.support.fighting import board, choose, exported, standing, tap

PACK = b'name = "Stable"\n[monsters."Frost Elk"]\nhp = 33\ntype = "animal"'


@pytest.fixture(autouse=True)
async def party(gm, ana, bo):
    await ana("/seed druid", name="Fern")
    await bo("/seed rogue", name="Vex")
    await ana("/character finish")
    await gm("/gm adjust", member=ana, what="Animal Companion", value=1)


@pytest.fixture
async def fight(gm, ana):
    await ana("/companion add wolf", name="Ash")
    started = await gm("/fight start ogre")
    await ana.click(started, "Join")
    return started


async def test_a_companion_is_on_the_sheet_and_in_the_export(ana, bo):
    assert "Fern gains a companion: Ash (Wolf)" in await ana("/companion add Wolves", name="Ash")
    assert "Ash HP 15/15" in await ana("/sheet")
    assert "Ash · 15/15 · AC 15 · Attack 17 · Damage 7" in await ana("/sheet", who="ash")  # The row for CR 1.
    assert (await ana.summary())["companions"] == ["Ash"]
    await bo.refused("/sheet", "You do not play Ash", who="Ash")
    await bo.imports(await ana.export())
    assert (await bo.summary())["companions"] == ["Ash"]


async def test_it_needs_its_skill_and_list_but_a_gm_gives_anything(gm, ana, bo):
    await bo.refused("/companion add wolf", "Vex has no skill that gives a companion")
    await ana.refused("/companion add ogre", '"ogre" is not a creature that Animal Companion gives')
    await ana.refused("/companion add dire wolf", "Dire Wolf needs a score of 7, and yours is 1")
    await bo.refused("/companion add wolf", "Only Fern's player, or a GM", member=ana)
    await ana("/companion add wolf")
    await ana.refused("/companion add hawk", "Animal Companion keeps 1 creature, and Fern has Wolf")
    for _ in range(9):
        await gm("/companion add ogre", member=ana)
    await gm.refused("/companion add pony", "10 companions at most", member=ana)
    assert (await ana.summary())["companions"][:3] == ["Wolf", "Ogre", "Ogre 2"]


async def test_a_dire_wolf_at_score_9_counts_as_3(gm, ana):
    await gm("/gm adjust", member=ana, what="Animal Companion", value=7)
    await ana("/companion add dire wolf", name="Ash")
    plain = (await ana("/sheet", who="Ash")).text
    await gm("/gm adjust", member=ana, what="Animal Companion", value=9)
    grown = (await ana("/sheet", who="Ash")).text
    # Two Hit Dice of 4.5 + 3 for Con 17, +2 AC and +1 attack.
    assert "15/15 · AC 15 · Attack 20" in plain and "evade" not in plain
    assert "30/30 · AC 17 · Attack 21" in grown and "can evade" in grown


async def test_a_familiar_has_half_its_masters_hit_points_and_gives_its_bonus(gm, ana):
    before = (await ana.summary())["max_hp"]
    await gm("/gm adjust", member=ana, what="Familiar", value=5)
    await ana.refused("/companion add stirge", "Stirge needs Improved Familiar")
    await ana("/companion add toad")
    assert (await ana.summary())["max_hp"] == before + 3
    assert f"{before // 2}/{before // 2} · AC 16" in await ana("/sheet", who="toad")  # A skirmisher's 13, and +3.
    await ana("/hp =0", target="toad")
    assert (await ana.summary())["max_hp"] == before
    await ana("/companion add cat")
    assert (await ana.summary())["companions"] == ["Cat"]


async def test_it_acts_on_its_owners_turn_from_their_panel(table, gm, ana, fight):
    assert await standing(gm, "controller") == {"Ogre": None, "Fern": None, "Ash": "Fern"}
    turn = await gm.click(fight, "Next turn")
    assert "Fern's turn, with Ash." in turn
    panel = await choose(ana, await tap(ana, turn, "Act"), "Act as…", "Ash")
    table.rolls(11, 1)  # 11 + 6 reaches AC 17.
    bitten = await ana.click(panel, "Strike Ogre")
    assert (await standing(gm))["Ogre"] == 33 and "Out of turn" not in bitten
    await gm("/fight next")
    assert (await exported(gm))["turn"] == "Ogre"
    await gm("/fight next")
    assert (await exported(gm))["round"] == 2


async def test_it_has_its_own_turn_while_its_owner_is_down(gm, ana, fight):
    await gm("/hp =0", target="Fern")
    assert "Ash's turn" in await gm("/fight next Ash")


async def test_wounds_outlast_the_fight_and_a_restart_until_a_respite(table, gm, ana, fight):
    await gm("/hp -6", target="Ash")
    await table.restart()
    assert (await standing(gm))["Ash"] == 9
    await gm("/fight end")
    await ana("/rest pause")
    assert "Ash HP 9/15" in await ana("/sheet")
    await ana("/rest respite")
    assert "Ash HP 15/15" in await ana("/sheet")


async def test_undo_takes_back_wounds_and_a_parting(gm, ana, fight):
    await gm("/hp -6", target="Ash")
    await ana("/companion remove ash")
    assert "Ash" not in await standing(gm) and (await ana.summary())["companions"] == []
    await gm("/fight undo")
    assert (await standing(gm))["Ash"] == 9
    await gm("/fight undo")
    assert (await standing(gm))["Ash"] == 15


async def test_a_parting_outside_a_fight_has_an_undo_button(ana):
    await ana("/companion add wolf", name="Ash")
    await ana.click(await ana("/companion remove Ash"), "Undo")
    assert (await ana.summary())["companions"] == ["Ash"]


async def test_it_leaves_with_a_retired_owner(gm, ana, fight):
    retired = await ana("/character retire")
    assert list(await standing(gm)) == ["Ogre"]
    await ana.click(retired, "Undo")
    assert list(await standing(gm)) == ["Ogre", "Fern", "Ash"]


async def test_erasure_leaves_nothing_of_it(table, gm, ana, fight):
    await gm("/hp -6", target="Ash")
    asked = await ana("/privacy delete")
    await ana.click(asked, next(iter(asked.controls)))
    assert list(await standing(gm)) == ["Ogre"]
    assert "Ash" not in str(table.stored())
    await gm("/fight undo")
    assert list(await standing(gm)) == ["Ogre"]


async def test_it_outlives_its_pack(gm, ana, fight):
    await gm("/homebrew add", file=("stable.toml", PACK))
    await gm("/companion add frost elk", member=ana)
    await gm.does("/homebrew remove Stable")
    assert (await standing(gm))["Frost Elk"] == 33
    await ana.imports(await ana.export())
    assert "Frost Elk HP 33/33" in await ana("/sheet")


async def test_a_full_fight_refuses_one_more(gm, ana, fight):
    await gm("/fight add 46 goblins")
    await gm("/companion add pony", member=ana)
    await gm.refused("/companion add pony", "A fight holds 50 at most", member=ana)


async def test_the_raised_dead_stay_up_to_the_casters_hit_dice(table, gm, ana, fight):
    await gm("/gm adjust", member=ana, what="Animate Dead", value=2)
    await ana.refused("/cast animate dead", "gives 5 creatures of that kind at most", choice="6 zombies")
    table.rolls(1)
    await ana("/cast animate dead", choice="3 zombies")
    assert "Zombie 3" in board(fight)
    await ana.refused("/cast animate dead", "controls 8 Hit Dice", choice="3 skeletons")
    await gm("/fight end")
    assert (await ana.summary())["companions"] == ["Ash", "Zombie", "Zombie 2", "Zombie 3"]


async def test_the_forecast_counts_it(gm, ana, fight, every_trial):
    await gm("/companion add tyrannosaurus", member=ana)
    await gm("/hp =0", target="Ash")
    assert "wins: over 99%" in await gm("/fight odds")


async def test_release_2s_stand_ins_become_wolves(ana):
    old = await ana.export()
    effects = [{"name": "Animal Companion", "wounds": [4]}, {"name": "Wild Shape", "rounds": 600}]
    await ana.imports({"format": 2, "character": old["character"] | {"effects": effects}, "summary": old["summary"]})
    now = await ana.summary()
    assert (now["companions"], now["effects"], now["speed"]) == (["Companion"], ["Wild Shape"], 50)
    assert "Companion HP 11/15" in await ana("/sheet")


def test_a_character_takes_back_the_turn_of_release_2s_wild_shape():
    shape = {"id": "m1", "side": "party", "kind": "Wild Shape", "bound_to": ["fern", "Wild Shape"]}
    old = {"id": "f", "turn": "m1", "combatants": [{"id": "fern", "side": "party", "user_id": 7}, shape]}
    upgrades.fight_game(old, upgrades.Server({}, {}))
    fight = Fight.model_validate(old)
    assert (fight.turn, [each.id for each in fight.combatants]) == ("fern", ["fern"])


async def test_it_is_lent_with_its_owner(table, gm, ana, bo, fight):
    await bo.refused("/attack", "You do not play Ash", who="Ash", target="ogre")
    await ana("/character lend", member=bo)
    table.rolls(11, 1)
    await bo("/attack", who="Ash", target="ogre")
    assert (await standing(gm))["Ogre"] == 33
    await gm("/fight end")
    assert "Ash rolls Stealth" in await bo("/check stealth", who="Ash")


async def test_the_roll_for_a_wolfs_trip_is_named(table, fight, ana):
    table.rolls(19, 2)
    bite = await ana("/attack", target="ogre", who="Ash")
    assert "Hit · the attack rolls" in bite and "Miss · Trip rolls" in bite
