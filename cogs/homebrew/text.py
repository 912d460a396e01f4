"""Packs and their changes, in words."""

from collections import Counter
from collections.abc import Sequence

from cogs.core.replies import File, Reply, listed
from cogs.core.text import bold, escape, fit, lines, mention
from rules.campaign import Campaign
from rules.content.installed import InstalledPacks, Key, keys_of, label, noun
from rules.homebrew.changing import Difference
from rules.names import count

_ROOM = 220


def tally(keys: Sequence[Key]) -> str:
    """`2 races, 1 armor`."""
    counts = Counter(noun(section) for section, _ in keys)
    return ", ".join(count(n, word, word if word in ("armor", "goods") else "") for word, n in counts.items())


def _entry_list(heading: str, keys: Sequence[Key]) -> str:
    return f"**{heading}** {fit([escape(label(key)) for key in keys], _ROOM, ', ')}" if keys else ""


def pack_list(installed: InstalledPacks) -> Reply:
    """A few packs have room for their entries' names."""
    rows = []
    for name, texts in installed.packs.items():
        rows.append(f"{bold(name)}: {tally(keys_of(texts))}")
        if len(installed.packs) <= 3:
            rows.append(f"-# {fit([escape(each) for _, each in keys_of(texts)], _ROOM, ', ')}")
    if in_use := [key for key in keys_of(installed.withdrawn) if key[0] != "monsters"]:
        rows.append(_entry_list("Removed, and still in use", in_use))
    if not installed.packs:
        rows.append("-# A GM starts one with `/homebrew new`, or from the starter in `/homebrew export`.")
    return listed("This campaign's packs:" if installed.packs else "This campaign has no packs.", rows, private=True)


def change_reply(
    heading: str, campaign: Campaign, difference: Difference, fighting: bool, moved: set[int], troubled: set[int]
) -> Reply:
    """What a change of packs did. Where the lists are too long to show, they come in a file as well."""
    book = campaign.book
    in_use = [key for key in difference.removed if book.is_withdrawn(*key) and (fighting or key[0] != "monsters")]
    back = [(s, name) for s, name in difference.removed if name in book.sections[s] and not book.is_withdrawn(s, name)]
    still_there = {*in_use, *back}
    groups = {
        "Added": difference.added,
        "Changed": difference.changed,
        "Removed": [key for key in difference.removed if key not in still_there],
        "Removed, but in use": in_use,
        "Back as it was": back,
    }
    said = [heading, *(_entry_list(title, keys) for title, keys in groups.items())]
    if in_use:
        said.append("-# What is in use keeps working where it is. Nobody can pick it afresh.")
    if any(section == "races" for section, _ in back):
        said.append("-# A character in play keeps its race as it is.")
    if moved:
        said.append(f"⚠️ Scores or maximum hit points have changed for: {fit([*map(mention, moved)], 200, ', ')}.")
    if troubled:
        said.append(
            f"⚠️ Drafts that now have problems: {fit([*map(mention, troubled)], 200, ', ')}. `/sheet` lists them."
        )
    if tables := [
        name for section, name in difference.added if section == "point_buy" and name != campaign.rules.table
    ]:
        said.append(f"-# Next: `/campaign set` with the table {escape(tables[0])} puts that one to use.")
    elif difference.added:
        said.append("-# Next: `/lookup` shows any of them.")
    reply = Reply(lines(*said), pings=[*moved, *troubled])
    if any(len(", ".join(escape(label(key)) for key in keys)) > _ROOM for keys in groups.values()):
        rows = (f"{title}: {label(key)}" for title, keys in groups.items() for key in keys)
        reply.file = File("changes.txt", "\n".join(rows).encode())
    return reply
