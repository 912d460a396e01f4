"""5e sheets that hold only what a test names. Nothing is checked, and nothing is chosen for them."""

import pytest

from rules.character.effect import Effect
from rules.character.model import Item, Step
from rules.errors import RuleError
from rules.games import game_named
from rules.games.fifth_edition import choosing
from rules.games.fifth_edition.write_ins import read_write_in
from rules.homebrew import installing, reading
from rules.scores.attributes import ATTRIBUTES
from tests.support.fifth import draft, profile

GAME = game_named("5e")
BOOK = GAME.book
_START = draft()


def with_pack(text):
    return installing.with_pack(BOOK, reading.read_pack(f'name = "Ours"\n{text}'.encode())).over(BOOK)


def _items(text, worn):
    """`Shield; Chest*6`."""
    stacks = (each.partition("*") for each in text.split("; ") if each)
    return [Item(name=name, quantity=int(number or 1), worn=worn) for name, _, number in stacks]


def bare(classes="", picks=None, *, race=None, background=None, worn="", carried="", book=BOOK, rules=None, **scores):
    """A draft, in a campaign that starts at its level. `classes` is such as `Fighter 3, Rogue 2`, and a score is 10.

    `picks` is by label, as in `{"skills (Fighter)": "History, Insight"}`. `rules` are the campaign's settings.
    """
    parts = (each.split() for each in classes.split(", ") if each)
    levels = tuple(name for name, number in parts for _ in range(int(number)))
    settings = _START.rules.but(**{"level": len(levels) or 1} | (rules or {}))
    scores = tuple(scores.get(key, 10) for key in ATTRIBUTES)
    build = _START.build.but(levels=levels, scores=scores, race=race, background=background)
    character = _START.character.but(build=build, gear=(*_items(worn, True), *_items(carried, False)))
    return picking(GAME.sheet(book, character, _START.terms.but(rules=settings, budget=settings.fixed_budget)), picks)


def choice(sheet, label):
    return {each.label: each for each in sheet.choices}[label]


def picking(sheet, picks):
    for label, names in (picks or {}).items():
        sheet = choosing.with_picks(sheet, choice(sheet, label), names.split(", ") if names else ())
    return sheet


def held(sheet, label):
    return ", ".join(choice(sheet, label).picks)


def changed(sheet, **changes):
    return sheet.after(sheet.character.but(**changes))


def in_play(sheet):
    return changed(sheet, status="playing")


def with_health(sheet, **health):
    return changed(sheet, health=sheet.character.health.but(**health))


def with_step(sheet, kind, amount, skill=None):
    return changed(sheet, career=(*sheet.character.career, Step(kind=kind, amount=amount, skill=skill)))


def written_in(sheet, section, text):
    """A species is also taken. Anything else has yet to be picked."""
    own = read_write_in(sheet.book, section, text)
    sheet = sheet.with_build(write_ins=(*sheet.build.write_ins, own))
    return sheet.with_build(custom_race=own.name) if section == "races" else sheet


def under(sheet, modifiers="", **keys):
    """Its profile with one effect on it."""
    return profile(sheet).under((Effect(name="Spell", modifiers=modifiers, **keys),))


def refusal(rule, *arguments, **more):
    with pytest.raises(RuleError) as caught:
        rule(*arguments, **more)
    return str(caught.value)
