"""Keeping users' text as text in Discord's markdown, and within Discord's limits."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

MESSAGE_LIMIT, EMBED_LIMIT, FIELD_LIMIT, ALT_LIMIT = 2000, 6000, 1024, 1024

# discord.utils.escape_markdown lets links, invites, :emoji:, list markers and <...> mentions through.
_SPECIAL = re.compile(
    r"[\\*_~|`<>\[\]#]|:(?=//|[\w+-]+:)|^[-+]|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )"
    r"|(?i:(?<=discord)|(?<=discordapp))\.(?=\w)"
)


@lru_cache(maxsize=2048)
def escape(text: str) -> str:
    """One line of markdown that shows `text` as typed."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def escape_lines(text: str) -> str:
    return "\n".join(escape(line) for line in text.splitlines() if line.strip())


def lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))


@lru_cache(maxsize=2048)
def bold(text: str) -> str:
    return f"**{escape(text)}**"


def mention(user_id: int) -> str:
    return f"<@{user_id}>"


def block(rows: Iterable[str]) -> str:
    """A code block, for figures in columns. It holds no users' text, and must have its lines to itself."""
    return "\n".join(["```", *rows, "```"])


def file_name(name: str, extension: str) -> str:
    """Letters and digits only, whatever the name holds."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return f"{'-'.join(re.findall('[a-z0-9]+', plain))[:60] or 'character'}.{extension}"


def clip(markdown: str, limit: int) -> str:
    """At most `limit` characters, never ending on half of an escape."""
    if len(markdown) <= limit:
        return markdown
    return markdown[: limit - 1].rstrip("\\") + "…"


def fit(entries: Sequence[str], limit: int, separator: str = "\n") -> str:
    """As many whole entries as fit in `limit`, then a count of the rest."""
    whole = separator.join(entries)
    if len(whole) <= limit:
        return whole
    room = limit - len(f"…and {len(entries)} more")
    kept = 0
    while (room := room - len(entries[kept]) - len(separator)) >= 0:
        kept += 1
    return separator.join([*entries[:kept], f"…and {len(entries) - kept} more"])


def chunks(entries: Iterable[str], limit: int, separator: str = "\n") -> list[str]:
    """Whole entries, joined into as many texts of up to `limit` characters as they need."""
    found: list[str] = []
    for entry in filter(None, entries):
        if found and len(found[-1]) + len(separator) + len(entry) <= limit:
            found[-1] += separator + entry
        else:
            found.append(entry)
    return found
