"""A ready-made character, and Choose for me."""

from typing import TYPE_CHECKING

from rules.character import bans
from rules.character.model import Character
from rules.content.seeds import Seed
from rules.games.fifth_edition import choosing, equipment

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet

_SIMPLEST_CLASS = "Fighter"


def _offered(sheet: "FifthSheet", section: str, wanted: str) -> str | None:
    """The entry that is wanted, or the first other one if that is banned."""
    entries = sheet.book.sections[section]
    names = (name for name in (wanted, *entries) if name in entries)
    return next((name for name in names if not why_not_offered(sheet, section, name)), None)


def why_not_offered(sheet: "FifthSheet", section: str, name: str) -> str:
    """A ban on a species covers its lineages, and one on a feat the backgrounds that give it."""
    entry = sheet.book.sections[section][name]
    parts = [entry.lineage_of] if section == "races" else entry.feats if section == "backgrounds" else []
    return bans.why_not(sheet.book, sheet.today.rules, [(section, name), *(("", each) for each in parts)])


def seed_of(sheet: "FifthSheet") -> Seed:
    """That of its first class."""
    return sheet.book.seeds.entries.get("".join(sheet.build.levels[:1])) or Seed(name="")


def with_origins(sheet: "FifthSheet", seed: Seed | None = None) -> "FifthSheet":
    """A draft with the class, levels, background and species that it lacks: a seed's, or else its class's seed's."""
    build = sheet.build
    if not sheet.character.is_draft:
        return sheet
    first = None if build.levels else _offered(sheet, "classes", seed.character_class if seed else _SIMPLEST_CLASS)
    levels = (first,) if first else build.levels
    sheet = sheet.with_build(levels=(*levels, *levels[-1:] * (sheet.level_earned - len(levels))))
    seed = seed or seed_of(sheet)
    return sheet.with_build(
        background=build.background or _offered(sheet, "backgrounds", seed.background),
        race=build.race or (None if build.custom_race else _offered(sheet, "races", seed.race)),
    )


def planted(sheet: "FifthSheet", seed: Seed) -> Character:
    """Its earlier choices go, as its free gear already has."""
    bans.require_offered(sheet.book, sheet.today.rules, [("classes", seed.character_class)])
    blank = sheet.with_build(
        levels=(), background=None, race=None, custom_race=None, picks={}, swapped={}, write_ins=(), starting_gear={}
    )
    return equipment.reequipped(choosing.filled(with_origins(blank, seed)))
