"""A pack's file, read as far as it can be without knowing the server's book."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from rules.content.installed import Key
from rules.content.pack import MODELS
from rules.errors import RuleError
from rules.homebrew.mistakes import Mistake, Place, unknown
from rules.homebrew.tidying import MAX_DEPTH, MAX_NUMBER, MAX_TEXT, entry_name, key_of, tidy_entry
from rules.names import any_number, words

MAX_BYTES = 2**20
MAX_ENTRIES = 2000
"""On one server."""
REPLACES = "replaces"
_SECTIONS = {any_number(name): name for name in MODELS} | {"armour": "armor"}
_LONG_KEY = re.compile(r"""[ \t\[]*+(?:(?:[A-Za-z0-9_-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+\.[ \t]*+){16}""")
"""tomllib takes time and memory by the square of the length of a dotted key that opens a line."""
_MAX_DOTS = 2000
"""On one line, for a key within braces."""
_MAX_RAW = 2000
"""Tidying takes time by the square of a run of accents, so no longer text gets that far."""
_TOML_HINTS = {
    "[“”‘’]": "Its quotes must be straight, not curly.",
    "^ *```": "Take out the lines of ``` round it.",
    "[\u00a0\u200b]": "That line has a no-break or invisible space. Type its spaces again.",
    "\r.": "Its lines end in CR alone. Save it with Windows or Unix line ends.",
    r"= *(?:True|False|TRUE|FALSE)\b": "Write true and false in small letters.",
    r"^[ \t]*+\w++ *+:": "A key takes = where that line has a colon.",
    "": "Text, and a name with a space, go in quotes.",
}


@dataclass(frozen=True, slots=True)
class Draft:
    name: str
    entries: dict[Key, dict[str, Any]]
    """Tidy keys, and `replaces` where it is true."""
    source: str = ""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RuleError(f"That file has {size:,} bytes, and a pack can have 1 MB at most. Split it into two packs.")


def check_count(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise RuleError(f"That makes {entries:,} entries, and a server can have {MAX_ENTRIES:,} at most.")


def read_pack(data: bytes) -> Draft:
    check_size(len(data))
    try:
        source = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise RuleError("That file is not text in UTF-8. Save it as UTF-8, and add it again.") from None
    try:
        draft = draft_of(_parsed(source), source)
    except Mistake as mistake:
        raise RuleError(mistake.told(source)) from None
    if not draft.entries:
        raise RuleError("That pack has no entries. /homebrew export gives a starter; /homebrew remove takes one out.")
    return draft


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


def _check_sizes(value: object, place: Place) -> None:
    """Before anything is made text or tidied. Python cannot print every number that TOML can give in hex."""
    if isinstance(value, str) and len(value) > _MAX_RAW:
        raise Mistake(place, f"it has {len(value):,} characters, and no text in a pack can have over {MAX_TEXT}")
    if isinstance(value, int) and value.bit_length() > 64:
        raise Mistake(place, f"a number is {MAX_NUMBER:,} at most")
    if isinstance(value, dict | list) and len(place) > MAX_DEPTH:
        raise Mistake(place, "it is nested too deeply")
    if isinstance(value, dict):
        for key, each in value.items():
            _check_sizes(key, (*place, key))
            _check_sizes(each, (*place, key))
    elif isinstance(value, list):
        for each in value:
            if isinstance(each, list):
                raise Mistake(place, "a list cannot hold another list")
            _check_sizes(each, place)


def draft_of(document: dict[str, Any], source: str = "") -> Draft:
    _check_sizes(document, ())
    name, given = None, []
    for typed, entries in document.items():
        if key_of(typed) == "name":
            if name is not None:
                raise Mistake((typed,), "it is given twice")
            name = entries
        elif (section := _SECTIONS.get(any_number(key_of(typed)))) is None:
            raise unknown((typed,), "section", key_of(typed), ["name", *MODELS])
        elif not isinstance(entries, dict):
            raise Mistake((typed,), f"each entry goes under a heading of its own, such as [{section}.Name]")
        else:
            given += [(section, heading, keys) for heading, keys in entries.items()]
    if name is not None and not isinstance(name, str):
        raise Mistake(("name",), 'it must be text in quotes, as in: name = "Frostmarch"')
    if name is None:
        raise RuleError('A pack needs a name on its first line, above any heading, as in: name = "Frostmarch"')
    check_count(len(given))
    draft, seen = Draft(entry_name(name, ("name",)), {}, source), set()
    for section, heading, keys in given:
        key = section, entry_name(heading, (section, heading))
        if (squashed := (section, "".join(words(heading)))) in seen:
            raise Mistake(key, "the pack has that name twice")
        seen.add(squashed)
        draft.entries[key] = _entry(key, keys)
    return draft


def _entry(key: Key, keys: Any) -> dict[str, Any]:
    replaces = False
    if isinstance(keys, dict):
        replaces, *again = [value for name, value in keys.items() if key_of(name) == REPLACES] or [False]
        if again:
            raise Mistake((*key, REPLACES), "it is given twice")
        keys = {name: value for name, value in keys.items() if key_of(name) != REPLACES}
    if not isinstance(replaces, bool):
        raise Mistake((*key, REPLACES), "it must be true or false, with no quotes")
    return ({REPLACES: True} if replaces else {}) | tidy_entry(MODELS[key[0]], keys, key)
