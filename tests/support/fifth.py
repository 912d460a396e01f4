"""5e characters made without the bot."""

from functools import cache

from rules.campaign import Campaign
from rules.character.building import plant
from rules.character.model import Character, MemberTerms
from rules.games import hero_of, sheet_of
from rules.games.fifth_edition import building, choosing, typed_picks


def draft(level=1, book=None, **settings):
    campaign = Campaign().set(game="5e", level=level, **settings)
    terms = MemberTerms(rules=campaign.rules, budget=campaign.rules.fixed_budget)
    return sheet_of(book or campaign.book, Character(name="Ash", game="5e"), terms)


def saved(before, after):
    """As a command stores a change, with all that follows from it."""
    return before.after(before.followed(after.character)[0])


@cache
def seeded(name, level=1):
    sheet = draft(level)
    return sheet.after(plant(sheet, sheet.book.seeds.find(name)))


def built(levels, scores, race="Orc", background="Soldier", **picks):
    """`levels` is such as {"Fighter": 3, "Rogue": 2}. What `picks` leaves open is chosen as recommended."""
    sheet = draft(sum(levels.values()))
    first, *rest = [name for name, number in levels.items() for _ in range(number)]
    sheet = sheet.with_build(scores=scores, race=race, background=background, levels=(first,))
    for name in rest:
        sheet = building.take_level(sheet, name)
    for what, text in picks.items():
        sheet = chose(sheet, what.replace("_", " "), text)
    return saved(sheet, choosing.filled(sheet))


def chose(sheet, what, picks, custom=False):
    return saved(sheet, typed_picks.choose(sheet, what, picks, custom).sheet)


def profile(sheet):
    return hero_of(sheet).profile
