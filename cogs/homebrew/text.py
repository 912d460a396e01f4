"""Packs and their changes, in words."""

from collections import Counter
from collections.abc import Sequence

from cogs.core.text import bold, escape, fit
from rules.content.installed import InstalledPacks, Key, keys_of
from rules.names import count

_NOUNS = {
    **{"point_buy": "table", "races": "race", "seeds": "seed", "skills": "skill", "spells": "spell"},
    **{"weapons": "weapon", "armor": "armor", "goods": "goods", "effects": "effect", "monsters": "monster"},
}
_ROOM = 380


def tally(keys: Sequence[Key]) -> str:
    """`2 races, 1 armor`."""
    counts = Counter(_NOUNS[section] for section, _ in keys)
    return ", ".join(count(n, noun, noun if noun in ("armor", "goods") else "") for noun, n in counts.items())


def named(keys: Sequence[Key]) -> list[str]:
    return [f"{name} ({_NOUNS[section]})" for section, name in keys]


def entry_list(label: str, keys: Sequence[Key]) -> str:
    return f"**{label}** {fit([*map(escape, named(keys))], _ROOM, ', ')}" if keys else ""


def is_cut(keys: Sequence[Key]) -> bool:
    return len(", ".join(map(escape, named(keys)))) > _ROOM


def shelf_rows(shelf: InstalledPacks) -> list[str]:
    """A few packs have room for their entries' names."""
    rows = []
    for name, texts in shelf.packs.items():
        keys = keys_of(texts)
        rows.append(f"{bold(name)}: {tally(keys)}")
        if len(shelf.packs) <= 3:
            rows.append(f"-# {fit([escape(each) for _, each in keys], _ROOM, ', ')}")
    return rows
