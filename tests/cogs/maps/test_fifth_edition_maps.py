"""Where 5e differs on a map. The figures are the SRD's."""

import random

import pytest

from rules.content.modifiers import Modifier
from rules.engine import aiming, joining
from rules.engine.battlefield import Battlefield
from rules.engine.fight import Fight
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.terrain import Terrain
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.use import Use
from rules.games import game_named
from tests.support.fighting import choose, standing, tap
from tests.support.maps import arrange, places


@pytest.fixture
async def started(gm, ana, bo):
    await gm("/campaign set", game="5e")
    await ana("/seed fighter", name="Kit")
    await bo("/seed wizard", name="Mira")
    await ana.does("/gear add longbow")
    answer = await gm("/fight start 2 ogres, young red dragon", order="story")
    await ana("/fight join")
    await bo("/fight join")
    await gm("/map new 40x15")
    await arrange(gm, Kit="A1", Mira="A15", Ogre_1="K1", Ogre_2="AM1", Young_Red_Dragon="AM10")
    await gm("/fight next kit")
    return answer


async def test_diagonals_are_5_ft_and_a_dash_takes_the_action(started, gm, ana):
    assert "20 ft to E5, and has 10 ft left" in await ana("/move E5")
    await ana.click(await ana("/move E12"), "Dash")
    assert (await places(gm))["Kit"] == "E12"
    assert "used this turn's action" in await ana("/attack longbow", target="ogre 1")


async def test_long_range_a_foe_beside_and_the_dark_give_disadvantage(started, gm, ana):
    async def shot(target):
        answer = await ana("/attack longbow", target=target)
        await gm("/fight undo")
        return answer

    assert "disadvantage" not in await shot("ogre 1")
    await arrange(gm, Ogre_2="AM5")
    assert "long range (disadvantage)" in await shot("ogre 2")
    await arrange(gm, Ogre_1="B1")
    assert "a foe beside (disadvantage)" in await shot("ogre 1")
    await arrange(gm, Ogre_1="AD1")
    await gm("/map mark dark", at="AD1-AE2")
    assert "a target in the dark (disadvantage)" in await shot("ogre 1")


async def test_leaving_reach_offers_one_attack_unless_disengaged(started, gm, ana):
    await arrange(gm, Ogre_1="B1")
    left = await ana("/move A6")
    assert left.pinged == {gm.id} and "Only a GM" in await tap(ana, left, "Ogre 1 attacks")
    assert "takes its reaction" in await tap(gm, left, "Ogre 1 attacks")
    for _ in range(2):
        await gm("/fight undo")
    await ana("/use disengage")
    assert "reach" not in await ana("/move A6")
    await gm("/fight next ogre 1")
    await gm("/move kit")
    assert "takes its reaction" in await tap(ana, await gm("/move away"), "Kit attacks")


async def test_a_breath_is_a_cone_from_its_user(started, gm):
    await arrange(gm, Young_Red_Dragon="E1")
    breathed = await gm("/fight strike young red dragon", ability="fire breath", at="kit")
    assert "30-ft cone towards A1" in breathed and "Kit" in breathed and "Mira" not in breathed


async def test_a_push_stops_at_a_wall(table, started, gm, bo):
    await arrange(gm, Ogre_1="B14")
    await gm("/map mark wall", at="E13-E15")
    table.rolls(1, 1, 1)
    assert "pushed 5 ft to C14" in await bo("/cast thunderwave", at="B15")
    assert (await standing(gm))["Ogre 1"] == 68 - 2


@pytest.mark.parametrize("game", ["5e", "swords-and-magic"])
def test_every_area_in_the_book_can_be_aimed_and_stored(game):
    game = game_named(game)
    terrain = Terrain(width=30, height=30)
    scene = Scene(game, game.book, random.Random(1), (), Fight(id="1", map=BattleMap(terrain=terrain)))
    ogre = game.book.monsters.find("ogre")
    [foe], [friend] = joining.add(scene, [ogre]), joining.add(scene, [ogre], "party")
    field = Battlefield(scene)
    field.put(foe, field.space(friend).corner.plus(2, 0))
    shaped = {name: each.at(each.tier, each.tier) for name, each in game.book.spells.items() if each.shape}
    assert len(shaped) > 10
    for name, ability in shaped.items():
        area = aiming.Area.of(ability.shape, ability.feet)
        region = aiming.squares_of(field, friend, area, aiming.best_aim(field, friend, area, ability.feet))
        assert foe.id in [each.id for each in aiming.caught_in(field, region, field.present())], name
        aiming.lay_zone(field, friend, Use(name, ability, attack=Stat((Modifier("", 13),))), region, [])
        stored = Fight.model_validate_json(scene.fight.model_dump_json(exclude_defaults=True, warnings=False))
        assert stored.map.zones[-1].squares == region
        assert stored.map.zones[-1].ability.model_dump() == field.map.zones[-1].ability.model_dump(), name


async def test_an_emanation_moves_with_its_caster_and_strikes_once_a_turn(table, gm, ana):
    await gm("/campaign set", game="5e", level=5)
    await ana("/seed cleric", name="Ilse")
    await gm("/fight start ogre", order="story")
    await ana("/fight join")
    await gm("/map new")
    await arrange(gm, Ilse="A1", Ogre="F1")
    await gm("/fight next ilse")
    cast = await ana("/cast spirit guardians", choice="radiant")
    assert "15-ft emanation, which catches nobody" in cast, cast
    moved = await ana("/move C1")
    assert "Ogre is caught in Spirit Guardians" in moved and "already has" not in moved, moved
    hurt = (await standing(gm))["Ogre"]
    await ana("/move A1")
    await ana("/move C1")
    assert (await standing(gm))["Ogre"] == hurt < 68
    await gm("/fight next ogre")
    assert "Ogre ends a turn in Spirit Guardians" in await gm("/fight next")


async def test_a_breath_aimed_at_a_square_takes_a_gms_own_effect(started, gm, ana, table):
    await arrange(gm, Young_Red_Dragon="D1")
    answer = await gm("/fight strike young red dragon", ability="fire breath", at="A1", damage="2", effect="prone")
    table.rolls(1)
    assert "gains Prone" in await tap(ana, answer, "Defend")


async def test_several_of_a_kind_can_aim_at_one_square(started, gm):
    await gm("/fight add 2 hell hounds")
    await arrange(gm, Hell_Hound_1="C1", Hell_Hound_2="A3")
    answer = await gm("/fight strike", attacker="hell hounds", ability="fire breath", at="A1")
    assert "Hell Hound 1 uses Fire Breath" in answer and "Hell Hound 2 uses Fire Breath" in answer


@pytest.mark.parametrize(("faces", "ends_at"), [((2,), "A6"), ((19, 1, 1), "A6"), ((19, 8, 8), "A3")])
async def test_one_who_is_dropped_as_it_leaves_stays_there(table, started, gm, ana, faces, ends_at):
    """The ogre fills B1 to C2, so A3 is the last square in its reach."""
    await arrange(gm, Ogre_1="B1")
    left = await ana("/move A6")
    table.rolls(*faces)
    await tap(gm, left, "Ogre 1 attacks")
    assert (await places(gm))["Kit"] == ends_at


async def test_a_walk_that_provokes_comes_before_its_attack(started, gm, ana):
    await arrange(gm, Ogre_1="B1", Ogre_2="A7")
    walked = await tap(ana, await ana("/attack greatsword", target="ogre 2"), "Move and attack")
    assert "has yet to act" in walked and "left the reach of Ogre 1" in walked
    assert (await standing(gm))["Ogre 2"] == 68 and "attacks" in await ana("/attack greatsword", target="ogre 2")


async def test_the_panel_offers_no_attack_that_cannot_be_made(started, gm, ana):
    panel = await tap(ana, await ana("/move A2"), "Act")
    await ana.click(await choose(ana, panel, "What to do", "Unarmed"), "Dash towards Ogre 1")
    assert (await places(gm))["Kit"][0] == "J"
    await arrange(gm, Kit="A1")
    await gm("/map mark wall", at="C1-C15")
    panel = await tap(ana, started, "Act")
    assert not panel.enabled("No foe in sight") and "Ogre" not in str(panel.controls)


@pytest.fixture
def at_level_6(gm, ana, bo):
    async def start(seed, **squares):
        await gm("/campaign set", game="5e", level=6)
        await ana("/seed", archetype=seed, name="Ash")
        await bo("/seed fighter", name="Bram")
        await gm("/fight start ogre", order="story")
        await ana("/fight join")
        await bo("/fight join")
        await gm("/map new")
        await arrange(gm, **squares)
        await gm("/fight next ash")

    return start


async def test_an_aura_reaches_10_ft_and_covers_death_saves(table, gm, bo, at_level_6):
    await at_level_6("paladin", Ash="A1", Bram="D1", Ogre="K9")
    assert "Aura of Protection" not in await bo("/check wis save")
    await arrange(gm, Bram="C3")
    assert "+ 2 Aura of Protection" in await bo("/check wis save")
    await bo("/hp =0")
    table.rolls(8)
    assert "a success" in await bo("/deathsave")


async def test_sculpt_spells_spares_a_friend_and_not_the_caster(gm, ana, at_level_6):
    await at_level_6("wizard", Ash="D4", Bram="E4", Ogre="F4")
    cast = await ana("/cast fireball", at="E4")
    assert "Bram is spared" in cast and "defend Ash" in cast and (await standing(gm))["Ogre"] < 68


async def test_tactical_shift_provokes_nobody(bo, at_level_6, gm):
    await at_level_6("wizard", Ash="K9", Bram="A1", Ogre="B1")
    await gm("/fight next bram")
    await bo("/use second wind")
    left = await bo("/move A10")
    assert "moves 45 ft" in left and "reach" not in left


async def test_preserve_life_reaches_30_ft(gm, ana, bo, at_level_6):
    await at_level_6("cleric", Ash="A1", Bram="H1", Ogre="K9")
    await bo("/hp =1")
    assert "Nobody there" in await ana("/use preserve life")
    await arrange(gm, Bram="G1")
    assert "Bram heals" in await ana("/use preserve life")


async def test_cutting_words_reaches_60_ft(table, gm, at_level_6):
    await at_level_6("bard", Ash="A1", Bram="P1", Ogre="N1")
    for square, is_offered in (("A1", False), ("B1", True)):
        await arrange(gm, Ash=square)
        table.rolls(15, 1, 1)
        assert ("Cutting Words" in str((await gm("/fight strike ogre", target="Bram")).controls)) == is_offered


async def test_heightened_spell_hinders_a_foe_that_its_area_catches(table, ana, at_level_6):
    await at_level_6("sorcerer", Ash="A1", Bram="A2", Ogre="K1")
    await ana("/choose", what="metamagic", picks="heightened spell, subtle spell")
    table.rolls(*[1] * 8, 20, 2)
    assert "Failure" in await ana("/cast fireball", at="K1", metamagic="heightened")


async def test_misty_step_goes_30_ft_to_a_free_square_that_is_seen(started, gm, bo):
    await gm("/campaign set", level=5)
    await bo("/seed wizard", name="Wren")
    await bo("/fight join")
    await arrange(gm, Wren="H1")
    await gm("/map mark wall", at="G1-G6")
    await gm("/fight next wren")
    assert "35 ft away" in await bo("/cast misty step", at="O3")
    assert "cannot see E1" in await bo("/cast misty step", at="E1")
    await bo.refused("/cast misty step", "no room", at="K1")
    assert "teleports to N4" in await bo("/cast misty step", at="N4")
    assert "has 25 ft left" in await bo("/move N5")


async def test_the_frightened_walk_no_nearer_unless_a_gm_allows_it(started, gm, ana):
    await ana("/effect add frightened", target="ogre 1")
    await gm("/fight next ogre 1")
    refusal = await gm("/move H1")
    assert "frightened of Kit" in refusal and (await places(gm))["Ogre 1"] == "K1"
    assert "to M1" in await gm("/move M1")
    await gm.click(await gm("/move L1"), "Move anyway")
    assert (await places(gm))["Ogre 1"] == "L1"


async def test_a_monster_with_no_attack_is_not_told_to_close_in(started, gm):
    await gm("/fight add giant fly")
    panel = await tap(gm, await gm("/fight next giant fly"), "Act")
    assert "nothing for it to do" in await gm.pick(panel, "What to do", "💡 Suggest")


async def alone_against(monster, gm, player, seed, **squares):
    await gm("/campaign set", game="5e", level=7)
    await player(f"/seed {seed}", name="Wren")
    await gm(f"/fight start {monster}", order="story")
    await player("/fight join")
    await gm("/map new 20x15")
    await arrange(gm, Wren="A1", **squares)
    await gm("/fight next wren")


async def test_moving_a_moonbeam_takes_the_action(gm, bo):
    await alone_against("ogre", gm, bo, "druid", Ogre="K1")
    await bo("/cast moonbeam", at="F8")
    assert "used this turn's action" in await bo("/cast moonbeam", at="K1")
    await gm.does("/fight next ogre", "/fight next wren")
    assert "Ogre takes" in await bo("/cast moonbeam", at="K1")
    assert "used this turn's action" in await bo("/cast moonbeam", at="K4")


@pytest.mark.parametrize(("square", "burns"), [("B1", True), ("C1", False)])
async def test_fire_shield_burns_only_from_5_ft(table, gm, bo, square, burns):
    await alone_against("bugbear warrior", gm, bo, "wizard", Bugbear_Warrior=square)
    await bo.does("/effect add fire shield (warm)")
    table.rolls(19)
    struck = await gm("/fight strike", attacker="bugbear", target="Wren", ability="grab")
    assert "Wren takes" in struck and ("from Fire Shield" in struck) == burns


async def test_naming_a_target_moves_a_moonbeam_onto_it(gm, bo):
    await alone_against("2 ogres", gm, bo, "druid", Ogre_1="K1", Ogre_2="R12")
    await bo("/cast moonbeam", at="F8")
    assert "used this turn's action" in await bo("/cast moonbeam", target="ogre 1")
    await gm.does("/fight next ogre 1", "/fight next ogre 2", "/fight next wren")
    moved = await bo("/cast moonbeam", target="ogre 1, ogre 2")
    assert "Ogre 1 takes" in moved and "Ogre 2 takes" not in moved


async def test_fire_shield_burns_one_whose_hit_pushes_it_away(table, gm, bo):
    await alone_against("satyr", gm, bo, "wizard", Satyr="B3")
    await arrange(gm, Wren="C3")
    await bo.does("/effect add fire shield (warm)")
    table.rolls(19)
    struck = await gm("/fight strike", attacker="satyr", target="Wren", ability="hooves")
    assert "pushed 10 ft" in struck and "from Fire Shield" in struck


async def test_nobody_teleports_in_secret_or_while_dying(gm, bo):
    await alone_against("ogre", gm, bo, "wizard", Ogre="K1")
    await bo("/cast misty step", at="D4", secret=True)
    assert (await places(gm))["Wren"] == "A1"
    await gm.does("/fight next ogre", "/fight next wren")
    await gm("/hp =0", target="wren")
    assert "teleports" not in await bo("/cast misty step", at="D4") and (await places(gm))["Wren"] == "A1"


async def test_the_square_of_an_unseen_teleport_is_not_shown(gm, bo):
    await alone_against("mage", gm, bo, "fighter", Mage="K1")
    await gm("/map mark wall", at="G1-G15")
    struck = await gm("/fight strike", attacker="mage", ability="misty step", at="M4")
    assert struck.result.response.ephemeral and "teleports, out of sight" in struck


async def test_one_is_not_kept_from_an_ally_who_typed_its_fright(started, ana, bo):
    await bo.click(await ana("/effect add frightened", target="Mira"), "Accept")
    assert "to A12" in await bo("/move A12")
