"""A player's own numbers."""

from cogs.core import access
from cogs.core.choices import Choices, active_sheet, narrowed, offer
from cogs.core.client import Interaction
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, fit, lines
from cogs.sheets import content
from db.roster import Entry, Roster
from rules.character.campaign import DEFENDING
from rules.character.numbers import AC, HP, spelled
from rules.character.setting import set_number
from rules.engine.character import Hero
from rules.games import hero_of, text_of
from rules.names import fold, tidy
from rules.scores.attributes import ATTRIBUTES

_USUAL = {HP: "maximum hit points", AC: "armor class", "prof": "proficiency bonus", "initiative": "", "speed": ""}


def _figures(hero: Hero) -> dict[str, str]:
    scores = {a.title(): f"{hero.profile.scores[a]} ({hero.profile.modifiers[a]:+})" for a in ATTRIBUTES}
    return scores | {"HP": content.hit_points(hero)} | {line.name: line.value for line in content.own_lines(hero)}


def _next(hero: Hero, name: str) -> str:
    if hero.state != "up":
        return "-# Its wounds stay when the maximum moves: `/hp` heals them."
    if advice := text_of(hero).number_advice(name):
        return f"-# {advice}"
    is_rolled = name in hero.profile.sheet.numbers and name not in (*_USUAL, "level")
    return (
        f"-# Roll it with `/check {name}`, or in dice as `@{name if name.isalpha() else f'{{{name}}}'}`."
        if is_rolled
        else ""
    )


def _choose_defending(roster: Roster, entry: Entry, is_auto: bool) -> Reply:
    others = tuple(key for key in roster.record.auto_defend if key in roster.entries and key != entry.id)
    roster.set_record(roster.record.but(auto_defend=(*others, entry.id) if is_auto else others))
    if not is_auto and roster.rules.defend == "auto":
        return Reply(f"{bold(entry.name)} follows the campaign, whose `defend` setting is auto.", private=True)
    how = "are rolled at once, without asking you" if is_auto else "wait for your tap"
    return Reply(f"{bold(entry.name)}'s defences and saves {how}.", private=True)


def keep(roster: Roster, name: str, value: str) -> Reply:
    entry = roster.find()
    if fold(name) == "defend" and fold(value) in DEFENDING:
        return _choose_defending(roster, entry, fold(value) == "auto")
    before = roster.sheet(entry.character)
    character, note = set_number(before, name, value)
    roster.save(entry, character, note)
    hero, was = hero_of(before.after(character)), _figures(hero_of(before))
    moved = [f"{bold(label)} {now}" for label, now in _figures(hero).items() if now != was.get(label)]
    return Reply(
        lines(f"{bold(entry.name)}: {escape(note)}.", fit(moved, 900, " · "), _next(hero, spelled(name))), True
    )


async def names(interaction: Interaction, text: str) -> Choices:
    sheet = active_sheet(await access.read(interaction))
    usual = _USUAL | {ability: f"now {sheet.scores[ability]}" for ability in ATTRIBUTES}
    usual = {} if sheet.why_not_set(HP) else usual
    own = {name: f"now {formula}" for name, formula in sheet.character.numbers.items()}
    return offer({tidy(text): ""} | narrowed(text, own | usual | own))
