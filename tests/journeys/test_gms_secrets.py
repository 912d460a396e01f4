"""What a GM does with a villain or a hidden foe, the channel does not hear of."""

import pytest

from tests.support.fighting import standing, tap
from tests.support.table import text_of


@pytest.fixture(autouse=True)
async def party(gm, ana):
    await ana("/seed rogue", name="Vex")
    await ana.does("/character finish")
    await gm("/character new Morgra")
    await gm.click(await gm("/sheet", private=True), "Make it a non-player character")
    assert (await gm("/seed cleric")).private


def heard(answer):
    return "\n".join(map(text_of, answer.public))


async def test_a_villain_outside_a_fight_is_played_in_private(gm, ana):
    for line in (
        *("/coins rich", "/character finish", "/hp -1", "/hp -1d2", "/effect add prone", "/effect list"),
        *("/check stealth", "/attack", "/defend will", "/use dodge", "/rest pause", "/companion add wolf"),
    ):
        assert (await gm(line)).private, line
    for answer in (await gm("/roll 1d20+str"), await gm("/give", member=ana, what="chainmail")):
        assert answer.public and "Morgra" not in heard(answer), answer
    assert "Morgra attacks Vex" in heard(await gm("/attack", target="Vex")).replace("**", "")
    assert (await gm("/character retire")).private


async def test_a_hidden_villain_is_not_given_away_by_an_asked_roll_or_a_change_by_hand(gm, ana):
    await gm("/fight start goblin")
    await gm("/fight add morgra", hidden=True)
    tapped = await gm.click(await gm("/gm ask perception"), "Roll Perception")
    assert tapped.private and "you have none" in tapped
    asked = await gm("/gm ask perception", target="morgra, vex")
    assert asked.message.ephemeral, "Discord shows the options of a public first reply"
    assert "Morgra rolls Perception" in asked and "Morgra" not in heard(asked)
    assert "Vex rolls Perception" in await tap(ana, asked, "Roll Perception")
    for line in ("/hp -1", "/effect add prone", "/effect list"):
        answer = await gm(line)
        assert answer.private and "Morgra" in answer, line


async def test_a_hidden_foes_secret_attack_reveals_it_only_when_applied(gm, ana):
    await gm("/fight start goblin")
    await ana("/fight join")
    await gm("/fight add ogre", hidden=True)
    attack = await gm("/attack", who="ogre", target="Vex", secret=True)
    assert attack.private and "Ogre attacks Vex" in attack and "No GM saw this" not in attack
    assert (await standing(gm, "hidden"))["Ogre"]
    applied = await gm.click(attack, "Apply")
    assert "Ogre appears" in applied and not (await standing(gm, "hidden"))["Ogre"]
    assert "the applying of a secret roll" in await gm("/fight undo") and (await standing(gm, "hidden"))["Ogre"]
    applied = await gm.click(attack, "Apply")
    assert "Vex defends against Ogre" in await tap(ana, applied, "Defend")


async def test_an_undone_secret_roll_says_whose_it_was(gm, ana):
    await gm("/fight start goblin")
    asked = await gm("/gm ask perception", secret=True)
    await tap(ana, asked, "Roll Perception")
    undone = await gm("/fight undo")
    assert undone.private and "Vex's secret roll of Perception" in undone
    assert "Rolled" in await tap(ana, asked, "Roll Perception")


async def test_its_gm_alone_can_name_a_villain_between_fights(gm, ana):
    await gm("/character new Another")
    hurt = await gm("/hp -3", target="morgra")
    assert hurt.private and "Morgra takes 3" in hurt
    assert (await gm("/hp -1", target="morgra, vex")).private
    await ana.refused("/hp -3", "Nobody here is called", target="morgra")


async def test_a_prepared_fight_typed_as_monsters_is_pointed_out_to_gms_alone(gm, ana):
    await gm("/fight prepare Bridge", monsters="goblin")
    await gm.refused("/fight start bridge", "/fight start prepared:Bridge")
    assert "prepared" not in await ana.refused("/fight start bridge", "Only a GM")


async def test_a_5e_villain_is_built_and_levelled_in_private(table):
    gm = table.another_server().gm
    await gm("/campaign set", game="5e", level=3)
    await gm("/character new Morgra")
    await gm.click(await gm("/sheet", private=True), "Make it a non-player character")
    for line in ("/seed wizard", "/character finish", "/spells"):
        answer = await gm(line)
        assert not answer.public, answer
    await gm("/gm award", level=4, member=gm, character="Morgra")
    answer = await gm("/level")
    assert "reaches level 4" in answer and not answer.public, answer
