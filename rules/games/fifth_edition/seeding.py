"""A ready-made character, and Choose for me."""

from typing import TYPE_CHECKING

from rules.character import bans
from rules.character.model import Character
from rules.content.seeds import Seed
from rules.games.fifth_edition import choosing, equipment

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet


def _offered(sheet: "FifthSheet", section: str, wanted: str) -> str | None:
    """The entry that is wanted, or the first other one if that is banned."""
    entries = sheet.book.sections[section]
    names = (name for name in (wanted, *entries) if name in entries)
    return next((name for name in names if not why_not_offered(sheet, section, name)), None)


def why_not_offered(sheet: "FifthSheet", section: str, name: str) -> str:
    """A ban on a species covers its lineages."""
    species = sheet.book.races.entries[name].lineage_of if section == "races" else ""
    return bans.why_not(sheet.book, sheet.today.rules, [(section, name), (section, species)])


def completed(sheet: "FifthSheet", seed: Seed | None = None) -> "FifthSheet":
    """With all but its scores chosen. What a draft lacks comes from a seed, or else from the seed of its class."""
    build = sheet.build
    if sheet.character.is_draft:
        levels = build.levels or tuple(
            filter(None, [_offered(sheet, "classes", seed.character_class if seed else "Fighter")])
        )
        seed = seed or sheet.book.seeds.entries.get("".join(levels[:1])) or Seed(name="")
        sheet = sheet.with_build(
            levels=(*levels, *levels[-1:] * (sheet.level_earned - len(levels))),
            background=build.background or _offered(sheet, "backgrounds", seed.background),
            race=build.race or (None if build.custom_race else _offered(sheet, "races", seed.race)),
        )
    return choosing.filled(sheet)


def planted(sheet: "FifthSheet", seed: Seed) -> Character:
    """Its earlier choices go, as its free gear already has."""
    bans.require_offered(sheet.book, sheet.today.rules, [("classes", seed.character_class)])
    blank = sheet.with_build(
        levels=(), background=None, race=None, custom_race=None, picks={}, swapped={}, write_ins=(), starting_gear={}
    )
    return equipment.reequipped(completed(blank, seed))
