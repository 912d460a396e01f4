"""What a roster keeps worked out is what a fresh start would work out."""

import pytest

from cogs.sheets.embed import sheet_embed
from db.roster import Roster
from rules.campaign import Campaign
from rules.character.effect import Effect
from rules.character.member import MemberRecord
from rules.character.model import Health, Item
from rules.games import hero_of
from tests.support.fifth import seeded

SHIELDED = Effect(name="Shield of Faith", modifiers="+2 ac")
CHANGES = {
    "a wound": {"health": Health(damage=3, spent={"slot 1": 1})},
    "an effect": {"effects": (SHIELDED,)},
    "gear": {"gear": (Item(name="Shield", worn=True),)},
}


@pytest.fixture
def roster():
    roster = Roster(1, 2, Campaign().set(game="5e", level=5), MemberRecord(), {})
    roster.hero(roster.create(seeded("Cleric", 5).character))
    return roster


@pytest.mark.parametrize("first", CHANGES)
@pytest.mark.parametrize("second", CHANGES)
def test_after_a_change(roster, first, second):
    entry = roster.active
    for name in (first, second):
        roster.rendered(sheet_embed, entry, False)
        entry = roster.save(entry, entry.character.but(**CHANGES[name]), "")
        kept, fresh = roster.hero(entry), hero_of(roster.sheet(entry.character))
        assert kept.profile.sheet.character is kept.profile.under(()).sheet.character is entry.character
        assert (kept.hp, kept.profile.figures()) == (fresh.hp, fresh.profile.figures())
        assert roster.rendered(sheet_embed, entry, False).to_dict() == sheet_embed(fresh).to_dict()


def test_after_the_campaign_changes(roster):
    assert roster.hero(roster.active).profile.sheet.levels_due == 0
    roster.campaign = roster.campaign.set(level=7)
    assert roster.hero(roster.active).profile.sheet.levels_due == 2


@pytest.mark.parametrize(
    ("spare_pounds", "was_slowed", "is_slowed"), [(20, False, False), (5, True, False), (0, True, True)]
)
def test_after_an_archer_has_shot(spare_pounds, was_slowed, is_slowed):
    """200 arrows weigh 10 lb, and it shoots 180 of them. A flask of oil weighs 1 lb."""
    roster = Roster(1, 2, Campaign().set(game="5e"), MemberRecord(), {})
    archer = seeded("Ranger", 1).character.but(coins=0, ammunition=("Arrows",))
    oil = Item(name="Oil", quantity=15 * roster.sheet(archer).scores["str"] - spare_pounds)
    entry = roster.create(archer.but(gear=(Item(name="Arrows", quantity=200), oil)))
    assert (roster.hero(entry).profile.figures()["Speed"] == "5 ft") == was_slowed
    offers = roster.hero(entry).profile.offers()
    entry = roster.save(entry, entry.character.but(gear=(Item(name="Arrows", quantity=20), oil)), "")
    kept, fresh = roster.hero(entry).profile, hero_of(roster.sheet(entry.character))
    assert (kept.figures()["Speed"] == "5 ft") == is_slowed and (kept.offers() is offers) != was_slowed
    assert kept.sheet.weights[0] == oil.quantity + 1
    assert roster.rendered(sheet_embed, entry, False).to_dict() == sheet_embed(fresh).to_dict()
