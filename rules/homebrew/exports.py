"""The homebrew that a character uses travels in its export, so that it works on another server."""

import json
from contextlib import suppress
from typing import Any

from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.installed import Brought, text_of
from rules.errors import RuleError
from rules.homebrew.checking import checked
from rules.homebrew.installing import built_in_name, check_free, rivals, spellings
from rules.homebrew.links import with_dependencies
from rules.homebrew.reading import read_entries
from rules.homebrew.tidying import without_replaces
from rules.names import squashed


def carried(sheet: Sheet) -> dict[str, dict[str, Any]]:
    """For an export: by section and name, each entry's keys as a pack gives them. A damaged one is left out."""
    found: dict[str, dict[str, Any]] = {}
    for (section, name), text in sorted(with_dependencies(sheet.book, sheet.entries_used()).items()):
        with suppress(ValueError):
            found.setdefault(section, {})[name] = json.loads(text)
    return found


def brought_along(book: Book, given: Any, brought: Brought) -> Brought:
    """Those of a file's entries that the server does not offer, checked as a pack's are."""
    try:
        if not isinstance(given, dict):
            raise RuleError("It must be a group of sections, in { }.")
        for section, name, text in brought:
            given.setdefault(section, {}).setdefault(name, json.loads(text))
        entries, spelling = {}, spellings(book)
        for (section, name), keys in read_entries(given).items():
            if own := spelling.get((section, squashed(name))):
                is_offered = not any(book.is_withdrawn(rival, own) for rival in rivals(section))
            else:
                is_offered = any(built_in_name(book.built_in, rival, name) for rival in rivals(section))
            if not is_offered:
                check_free(book.built_in, (section, name), {})
                entries[section, name] = without_replaces(keys)
        return tuple((*key, text_of(keys)) for key, keys in checked(book, entries).items()) if entries else ()
    except (RuleError, ValueError, AttributeError) as error:
        cause = error if isinstance(error, RuleError) else "It cannot be read."
        raise RuleError(f'The file is wrong at "homebrew". {cause} Make a fresh file with /character export.') from None
