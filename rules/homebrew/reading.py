"""A pack's file, read as far as it can be without knowing the server's book."""

import re
import tomllib
from typing import Any, NamedTuple

from rules.content.installed import Entries
from rules.content.pack import MODELS
from rules.errors import RuleError
from rules.homebrew.mistakes import Mistake, unknown
from rules.homebrew.tidying import MAX_NUMBER, REPLACES, entry_name, key_of, tidy_entry, without_replaces
from rules.names import any_number, squashed

MAX_BYTES = 2**20
MAX_ENTRIES = 2000
"""On one server."""
_SECTIONS = {any_number(name): name for name in MODELS} | {"armour": "armor"}
_LONG_KEY = re.compile(r"""[ \t\[]*+(?:(?:[A-Za-z0-9_-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+\.[ \t]*+){16}""")
_MAX_DOTS = 2000
"""tomllib's time and memory grow with the square of the dots in a key, so such lines are refused unread."""
_TOML_HINTS = {
    "[“”‘’]": "Its quotes must be straight, not curly.",
    "^ *```": "Take out the lines of ``` round it.",
    "[\u00a0\u200b]": "That line has a no-break or invisible space. Type its spaces again.",
    "\r.": "Its lines end in CR alone. Save it with Windows or Unix line ends.",
    r"= *(?:True|False|TRUE|FALSE)\b": "Write true and false in small letters.",
    r"^[ \t]*+\w++ *+:": "A key takes = where that line has a colon.",
    "": "Text, and a name with a space, go in quotes.",
}


class ParsedPack(NamedTuple):
    name: str
    entries: Entries
    """An entry has the key `replaces` only where that is true."""
    source: str = ""
    """The file's text, for finding the line of a mistake."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RuleError(f"That file has {size:,} bytes, and a pack can have 1 MB at most. Split it into two packs.")


def check_count(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise RuleError(f"That makes {entries:,} entries, and a campaign can have {MAX_ENTRIES:,} at most.")


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RuleError("That file is not text in UTF-8. Save it as UTF-8, and add it again.") from None


def read_pack(data: bytes) -> ParsedPack:
    check_size(len(data))
    source = decoded(data)
    try:
        document = _parsed(source)
        pack = ParsedPack(_take_name(document), read_entries(document), source)
    except Mistake as mistake:
        raise RuleError(mistake.located(source)) from None
    if not pack.entries:
        raise RuleError("That pack has no entries. /homebrew export gives a starter; /homebrew remove takes one out.")
    return pack


def _parsed(source: str) -> dict[str, Any]:
    for number, text in enumerate(source.split("\n"), 1):
        if _LONG_KEY.match(text) or text.count(".") > _MAX_DOTS:
            raise RuleError(f"Line {number} of that file is nested too deeply: it has too many dots.")
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line ([0-9]+)", str(error))
        text = source.split("\n")[int(line[1]) - 1] if line else ""
        hint = next(hint for sign, hint in _TOML_HINTS.items() if re.search(sign, text))
        if re.match("Cannot (declare|overwrite|redefine|mutate)|Duplicate", str(error)):
            hint = "A heading or a key is given twice. Take one out, or give it another name."
        raise RuleError(f"That file is not valid TOML: {str(error)[-300:]}. {hint}") from None
    except RecursionError:
        raise RuleError("That file is nested too deeply.") from None
    except ValueError:
        raise RuleError(f"That file has a number that is too long. A number is {MAX_NUMBER:,} at most.") from None


def _take_name(document: dict[str, Any]) -> str:
    keys = [key for key in document if key_of(key, (key,)) == "name"]
    if not keys:
        raise RuleError('A pack needs a name on its first line, above any heading, as in: name = "Frostmarch"')
    if keys[1:]:
        raise Mistake((keys[1],), "it is given twice")
    if not isinstance(name := document.pop(keys[0]), str):
        raise Mistake(("name",), 'it must be text in quotes, as in: name = "Frostmarch"')
    return entry_name(name, ("name",))


def read_entries(sections: dict[str, Any]) -> Entries:
    """The tidy keys of each entry, from the sections of a pack, a form or an export."""
    check_count(sum(len(given) for given in sections.values() if isinstance(given, dict)))
    entries, seen = {}, set()
    for typed, given in sections.items():
        if (section := _SECTIONS.get(any_number(key_of(typed, (typed,))))) is None:
            raise unknown((typed,), "section", key_of(typed), ["name", *MODELS])
        if not isinstance(given, dict):
            raise Mistake((typed,), f"each entry goes under a heading of its own, such as [{section}.Name]")
        for heading, keys in given.items():
            key = section, entry_name(heading, (section, heading))
            if (section, squashed(heading)) in seen:
                raise Mistake(key, "the pack has that name twice")
            seen.add((section, squashed(heading)))
            keys = tidy_entry(MODELS[section], keys, key)
            entries[key] = keys if keys.get(REPLACES) else without_replaces(keys)
    return entries
