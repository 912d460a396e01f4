"""What every game's reader of pasted stat blocks shares: plain numbered lines in, and a pack's monster out."""

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from rules.content.monsters import Monster
from rules.errors import RuleError
from rules.fields import first_fault
from rules.names import quoted, tidy

MAX_CHARACTERS = 12_000
Keys = dict[str, Any]
"""Part of an entry, as a pack would write it."""
_MARKUP = re.compile(r"</?[a-z][^<>]*>|\]\([^()]*\)|[][*_`#|{}]|^[\s>•-]+(?![0-9])|:?-{2,}:?", re.IGNORECASE)
_PLAIN = str.maketrans({**dict.fromkeys("−–‐‑", "-"), "’": "'", "‘": "'", "⁄": "/", "\u00ad": ""})


class PastedLine(NamedTuple):
    number: int
    text: str

    def fault(self, what: str) -> RuleError:
        return RuleError(f"Line {self.number}, {quoted(self.text)}: {what}.")


class Reading(NamedTuple):
    """A stat block, as far as it was understood."""

    name: str
    keys: Keys
    unread: list[PastedLine]
    """What the bot will not apply, each with the line on which its part begins."""

    @property
    def monster(self) -> Monster:
        return Monster.model_validate({"name": self.name, **self.keys})


def plain_lines(text: str) -> list[PastedLine]:
    """Without Markdown, tags, ligatures and blank lines, and numbered as they were pasted."""
    if len(text) > MAX_CHARACTERS:
        raise RuleError(f"A stat block has {MAX_CHARACTERS:,} characters at most. Paste one monster at a time.")
    lines = []
    for number, typed in enumerate(text.splitlines(), 1):
        plain = unicodedata.normalize("NFKC", html.unescape(re.sub("\u00ad *$", "-", typed))).translate(_PLAIN)
        plain = _MARKUP.sub(lambda mark: " " if mark[0][0] in "<|" else "", plain)
        if plain := tidy(plain):
            lines.append(PastedLine(number, plain))
    if not lines:
        raise RuleError("There is no stat block in that text.")
    return lines


def joined(lines: Sequence[PastedLine]) -> PastedLine:
    """Lines that a page's edge broke. A hyphen there splits a word, unless it is part of one like `60-foot-long`."""
    text = "\n".join(line.text for line in lines)
    text = re.sub(r"(?<=[a-z])(?<!foot)-\n(?=[a-z])", "", text)
    return PastedLine(lines[0].number, re.sub(r"(?<=\w-)\n", "", text).replace("\n", " "))


def labelled(lines: Sequence[PastedLine], labels: Mapping[str, str]) -> Iterator[tuple[str, PastedLine]]:
    """Each label's key, and the text up to the next label. `labels` holds a pattern for each key."""
    text = "\n".join(line.text for line in lines)
    pattern = "|".join(rf"(?P<{key}>\b(?:{label})\b)" for key, label in labels.items())
    found = list(re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE))
    for label, end in zip(found, [*(each.start() for each in found[1:]), len(text)], strict=False):
        number = lines[text.count("\n", 0, label.start())].number
        parts = [PastedLine(number, part) for part in text[label.end() : end].split("\n")]
        yield str(label.lastgroup), PastedLine(number, joined(parts).text.strip(" :;,"))


def monster_name(line: PastedLine) -> str:
    return line.text.title() if line.text.isupper() else line.text


def checked_reading(name: PastedLine, keys: Keys, unread: list[PastedLine], lines: Mapping[str, PastedLine]) -> Reading:
    """Refuses what no pack could hold. `lines` has the line that each key or ability came from."""
    reading = Reading(monster_name(name), keys, sorted(unread))
    try:
        _ = reading.monster
    except ValidationError as error:
        place, fault = first_fault(error)
        path = [str(part) for part in error.errors()[0]["loc"]]
        line = next((lines[part] for part in reversed(path[:2]) if part in lines), name)
        raise line.fault(f"{place.rpartition('.')[2]} cannot be stored: {fault.rstrip('.')}") from None
    return reading
