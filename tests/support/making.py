"""Short ways to make a sheet."""

import json

from rules.campaign import Campaign
from rules.character import building, gear
from rules.character.member import MemberRecord
from rules.character.model import Build, Character
from rules.content.installed import InstalledPacks, installed_packs
from rules.content.skills import split_score
from rules.games import sheet_of
from rules.games.swords_and_magic import building as skill_buying
from rules.scores.attributes import ATTRIBUTES
from tests.support.books import BUILT_IN


def book_with(**sections):
    """The built-in book and these entries, which are not checked as a pack's are."""
    texts = {key: {n: json.dumps(each) for n, each in own.items()} for key, own in sections.items()}
    return InstalledPacks(packs={"Ours": texts}).over(BUILT_IN)


def terms(book=BUILT_IN, **settings):
    return MemberRecord().terms(Campaign(installed_packs(book)).set(**settings).rules)


def blank(book=BUILT_IN, **settings):
    today = terms(book, **settings)
    return sheet_of(book, Character(name="Vex", game=today.rules.game), today)


def after(sheet, rule, *arguments):
    return sheet.after(rule(sheet, *arguments))


def seeded(name, **settings):
    return after(blank(**settings), building.plant, BUILT_IN.seeds.find(name))


def learn(sheet, *skills):
    for text in skills:
        name, score = split_score(text)
        sheet = after(sheet, skill_buying.set_skill, sheet.book.skills.find(name), score)
    return sheet


def hero(*skills, race=None, wearing=(), **scores):
    """With XR to spare, no racial modifiers, and 10 in every score not given."""
    build = Build(scores=tuple(scores.get(ability, 10) for ability in ATTRIBUTES), race=race)
    items = ()
    for name in wearing:
        items = gear.wear(BUILT_IN, gear.add(BUILT_IN, items, name, 1), name)
    character = Character(name="Vex", build=build, gear=items)
    return learn(sheet_of(BUILT_IN, character, terms(xr="5000", budget="200", racial_modifiers=False)), *skills)
