"""Packs and their changes, in words."""

from collections import Counter
from collections.abc import Sequence

from cogs.core.text import bold, escape, fit
from rules.content.installed import InstalledPacks, Key, keys_of, label, noun
from rules.names import count

_ROOM = 220


def tally(keys: Sequence[Key]) -> str:
    """`2 races, 1 armor`."""
    counts = Counter(noun(section) for section, _ in keys)
    return ", ".join(count(n, word, word if word in ("armor", "goods") else "") for word, n in counts.items())


def entry_list(heading: str, keys: Sequence[Key]) -> str:
    return f"**{heading}** {fit([escape(label(key)) for key in keys], _ROOM, ', ')}" if keys else ""


def is_cut(keys: Sequence[Key]) -> bool:
    return len(", ".join(escape(label(key)) for key in keys)) > _ROOM


def shelf_rows(shelf: InstalledPacks) -> list[str]:
    """A few packs have room for their entries' names."""
    rows = []
    for name, texts in shelf.packs.items():
        keys = keys_of(texts)
        rows.append(f"{bold(name)}: {tally(keys)}")
        if len(shelf.packs) <= 3:
            rows.append(f"-# {fit([escape(each) for _, each in keys], _ROOM, ', ')}")
    return rows
