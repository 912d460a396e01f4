"""What the replies of a first fight say. A goblin warrior has AC 15 and 10 hit points, and the wizard has 8."""

import pytest

from cogs.play.narration import narrate
from tests.support.fifth_duel import Duel
from tests.support.fighting import tap


@pytest.fixture(autouse=True)
async def fight(gm, ana, bo):
    await gm("/campaign set", game="5e")
    await gm("/fight start goblin warrior")
    for player, seed in ((ana, "fighter"), (bo, "wizard")):
        await player(f"/seed {seed}")
        await player("/fight join")


async def test_a_hit_names_its_target_twice(table, ana):
    table.rolls(10, 4, 5, 2, 2)
    hit = await ana("/attack greatsword", target="goblin")
    assert "Hit · the attack rolls 15" in hit and "Goblin Warrior takes 12 slashing damage, and is down." in hit
    assert hit.text.count("Goblin Warrior") == 2 and "kh1" not in hit and "Graze" not in hit


async def test_a_miss_that_wounds_says_why(table, ana):
    table.rolls(2)
    missed = await ana("/attack greatsword", target="goblin")
    assert "takes 3 slashing damage.\nHurt." in missed and "Graze: a miss still deals" in missed


async def test_darts_are_summed_for_each_target(table, gm, bo):
    table.rolls(1, 2, 3)
    cast = await bo("/cast magic missile", target="goblin")
    assert cast.text.count("↳") == 3 and cast.text.count("takes") == 1 and "takes 9 force damage" in cast
    await gm("/fight add 2 ogres")
    await gm("/fight next wizard")
    table.rolls(1, 2, 3)
    cast = await bo("/cast magic missile", target="ogre 1, ogre 2")
    assert "Ogre 2 takes 3 force" in cast and "Ogre 1: Hurt" in cast and "Ogre 2: Hurt" in cast


async def test_a_free_casting_is_not_taken_for_the_last(table, gm, bo):
    table.rolls(9, 1)
    shielded = await tap(bo, await gm("/fight strike goblin", target="wizard"), "Shield")
    assert "Shield without a slot: 0 of 1 left" in shielded


async def test_a_death_is_explained_and_the_end_says_what_is_next(table, gm, bo):
    await bo("/hp =0")
    table.rolls(11, 7, 6, 6, 1, 1)
    killed = await gm("/fight strike goblin", target="wizard")
    assert "and dies." in killed and "makes the hit critical" in killed and "kills outright" in killed
    await gm("/hp -99", target="goblin")
    ended = await gm("/fight end")
    assert "50 XP to each survivor" in ended and "/gm loot" in ended.message.embeds[0].footer.text


async def test_no_loot_is_spoken_of_while_foes_stand(gm):
    assert not (await gm("/fight end")).message.embeds[0].footer.text


async def test_darts_left_for_the_fallen_go_untold(table, gm, bo):
    await gm("/hp -8", target="goblin")
    table.rolls(3)
    cast = await bo("/cast magic missile", target="goblin")
    assert "takes 4 force damage, and is down" in cast and "unaffected" not in cast


@pytest.mark.parametrize(("monster", "menu", "several"), [("ogre", "Target", False), ("owlbear", "Targets", True)])
async def test_a_monster_with_one_attack_is_offered_one_target(gm, monster, menu, several):
    await gm(f"/fight add {monster}")
    panel = await tap(gm, await gm(f"/fight next {monster}"), "Act")
    assert (panel.controls[menu]["max_values"] > 1) == several


@pytest.mark.parametrize(
    ("monster", "ability", "name"),
    [("ogre", "attack", "Greatclub"), ("lion", "roar", "Roar"), ("priest", "healing word", "Healing Word")],
)
async def test_what_has_one_target_is_not_typed_at_two(gm, monster, ability, name):
    await gm(f"/fight add {monster}")
    asked = await gm(f"/fight strike {monster}", target="fighter, wizard", ability=ability)
    assert f"{name} reaches 1 target here, and 2 are named." in asked and asked.private


async def test_a_gm_may_allow_a_sweep(table, gm):
    asked = await gm("/fight strike goblin", target="fighter, wizard")
    table.rolls(2, 2)
    assert (await tap(gm, asked, "Do it anyway")).text.count("Miss on") == 2


@pytest.mark.parametrize(
    ("monster", "options"),
    [
        ("owlbear", {}),
        ("hell hound", {"ability": "fire breath"}),
        ("priest", {"ability": "bless"}),
        ("ogre", {"against": "dex save", "dc": 12, "damage": "1d4"}),
    ],
)
async def test_what_reaches_several_still_does(gm, monster, options):
    await gm(f"/fight add {monster}")
    done = await gm(f"/fight strike {monster}", target="fighter, wizard", **options)
    assert "Fighter" in done and "Wizard" in done and not done.private


@pytest.mark.parametrize("who", ["goblin", "wizard"])
async def test_what_runs_out_on_the_dead_goes_untold(gm, who):
    await gm("/fight next fighter")
    await gm("/effect add poisoned", target=f"{who}, fighter", duration="1 round")
    await gm("/hp -99", target=who)
    told = "\n".join([(await gm("/fight next")).text for _ in range(6)])
    assert "Fighter is no longer under Poisoned" in told and told.count("no longer") == 1


async def test_what_is_taken_off_the_dead_by_hand_is_told(gm):
    await gm("/effect add poisoned", target="wizard")
    await gm("/hp -99", target="wizard")
    assert "Wizard is no longer under Poisoned" in await gm("/effect remove poisoned", target="wizard")


@pytest.mark.parametrize(
    ("line", "instead"),
    [("/rest long", "/gm rest"), ("/hp -3", "target:"), ("/deathsave", "who:"), ("/attack", "who:")],
)
async def test_a_gm_with_no_character_is_told_what_a_gm_types(table, gm, line, instead):
    assert "/seed" not in await gm.refused(line, instead)
    await table.keeper.refused(line, "Use /seed")


@pytest.mark.parametrize("monster", ["giant fly", "seahorse"])
async def test_a_monster_with_no_attack_has_a_panel_and_makes_none_up(table, gm, monster):
    await gm(f"/fight add {monster}")
    assert "Strike" not in (await tap(gm, await gm(f"/fight next {monster}"), "Act")).controls
    await gm.refused("/fight strike", "has no attack", attacker=monster, target="goblin")
    assert "Dodge" in await tap(gm, await tap(gm, await gm("/fight show"), "Act"), "Dodge")
    await gm("/fight next goblin")
    table.rolls(19)
    assert "takes 3 damage" in await gm("/fight strike", attacker=monster, target="goblin", damage="3")


def test_a_web_that_takes_hold_is_not_said_to_end():
    (duel := Duel()).cast("Web", "Ogre")
    duel.next()
    told = "\n".join(narrate(duel.scene.events))
    assert "gains Web" in told and "no longer" not in told


async def test_fog_says_that_its_edges_cancel(gm):
    assert "advantage and disadvantage cancel on attack and" in await gm("/lookup fog cloud")


async def test_a_target_that_is_named_again_gets_more_of_the_darts(table, gm, bo):
    await gm("/fight add ogre, troll")
    await bo.refused("/cast magic missile", "has 3 shots here, and 4 are aimed", target="ogre, troll, troll, troll")
    table.rolls(1, 1, 1)
    cast = await bo("/cast magic missile", target="ogre, troll, troll")
    assert "Ogre takes 2 force" in cast and "Troll takes 4 force" in cast


async def test_a_target_that_is_named_again_gets_more_of_a_multiattack(table, gm):
    await gm("/fight add ogre, troll, bulette")
    table.rolls(1, 1, 1)
    struck = await gm("/fight strike", attacker="troll", target="ogre, bulette, bulette")
    assert (struck.text.count("Ogre"), struck.text.count("Bulette")) == (1, 2)


async def test_a_feature_that_is_only_a_choice_lists_its_options(gm):
    assert "Size Medium or Small" in await gm("/lookup human")


async def test_a_spell_whose_choices_grow_alike_says_how(gm):
    assert "Each level above +1d8 damage" in await gm("/lookup chromatic orb")
