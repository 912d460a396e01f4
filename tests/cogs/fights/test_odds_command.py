"""/fight odds, as a GM reads it."""

import re

import pytest

from cogs.fights.odds import chance
from rules.forecast.trials import ENOUGH, Share
from tests.support.fighting import exported


@pytest.mark.parametrize(
    ("times", "of", "shown"),
    [
        (5000, 5000, "**over 99%**"),
        (0, 5000, "**under 1%**"),
        (50, 50, "**over 92%**"),
        (0, 50, "**under 8%**"),
        (24, 5000, "**under 1%**"),
        (2500, 5000, "**50%** ±2"),
        (25, 50, "**50%** ±14"),
    ],
)
def test_a_chance_is_never_shown_as_surer_than_it_is(times, of, shown):
    assert chance(Share(times, of)) == shown


def test_a_full_run_is_within_three_points_whatever_it_finds():
    margins = (re.search(r"±(\d+)", chance(Share(times, ENOUGH))) for times in range(ENOUGH + 1))
    assert max(int(found[1]) for found in margins if found) == 3


def wins(answer):
    return int(re.search(r"(\d+)%", answer.text)[1])


async def test_the_party_against_monsters_with_no_fight(table, gm, ana, bo, every_trial):
    await gm.refused("/fight odds", "There is no fight here")
    await gm.refused("/fight odds goblin", "Nobody on the party's side")
    await ana("/seed cleric", name="*Vex* 100%")
    await bo("/seed barbarian", name="Brakka")
    await ana.refused("/fight odds goblin", "Only a GM")
    await gm.refused("/fight odds 49 goblins", "50 at most")
    await gm.refused("/fight odds gobblin", "Goblin")
    before = table.stored()
    easy, hard = await gm("/fight odds kobold"), await gm("/fight odds 2 Trolls")
    assert easy.private and table.stored() == before
    assert wins(easy) > 90 and "wins: under" in hard and "2 against 2" in hard
    assert "Rend" not in hard and "regenerates" in hard


async def test_the_fight_under_way_is_played_as_it_stands(gm, ana, bo, every_trial):
    await ana("/seed rogue", name="Vex")
    await bo("/seed barbarian", name="Brakka")
    await gm("/fight start ogre")
    await bo("/fight join")
    fresh = await gm("/fight odds")
    await gm("/hp =1", target="ogre")
    wounded = await gm("/fight odds")
    await gm("/fight add troll", hidden=True)
    before = await exported(gm)
    ambushed = await gm("/fight odds 2 goblins")
    assert "1 against 1" in fresh and "1 against 4 (1 hidden)" in ambushed and ambushed.private
    assert wins(wounded) > wins(fresh) + 20 > wins(ambushed) + 20 and await exported(gm) == before
