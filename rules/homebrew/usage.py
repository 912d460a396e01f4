"""The homebrew that a character uses, which stays for it when a pack goes, and travels in its export."""

import json
from typing import Any

from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.installed import Brought
from rules.errors import RuleError
from rules.homebrew.checking import check_circles, check_entry, linked, text_of, validated
from rules.homebrew.installing import check_free, offers, spellings, texts_of
from rules.homebrew.links import with_what_they_need
from rules.homebrew.reading import REPLACES, draft_of


def carried(sheet: Sheet) -> dict[str, dict[str, Any]]:
    """For an export: by section and name, each entry's keys as a pack gives them."""
    found: dict[str, dict[str, Any]] = {}
    for (section, name), text in sorted(with_what_they_need(sheet.book, sheet.entries_used).items()):
        try:
            found.setdefault(section, {})[name] = {k: v for k, v in json.loads(text).items() if k != REPLACES}
        except (ValueError, AttributeError):
            continue
    return found


def brought_along(book: Book, given: object, brought: Brought) -> Brought:
    """Those of a file's entries that the server does not offer, checked as a pack's are."""
    try:
        if not isinstance(given, dict):
            raise RuleError("It must be a group of sections, in { }.")
        document = {section: dict(each) if isinstance(each, dict) else each for section, each in given.items()}
        for section, name, text in brought:
            document.setdefault(section, {}).setdefault(name, json.loads(text))
        entries, names = {}, spellings(book)
        for key, keys in draft_of(document | {"name": "Imported"}).entries.items():
            if not offers(book, names, key):
                check_free(book.built_in, key, {})
                entries[key] = {name: value for name, value in keys.items() if name != REPLACES}
                validated(key, entries[key])
        unlinked = Book(book, texts_of(entries))
        entries = {key: linked(unlinked, key, keys) for key, keys in entries.items()}
        own = Book(book, texts_of(entries))
        for key in entries:
            check_entry(own, key)
        if entries:
            check_circles(own)
    except (RuleError, ValueError, AttributeError) as error:
        cause = error if isinstance(error, RuleError) else "It cannot be read."
        raise RuleError(f'The file is wrong at "homebrew". {cause} Make a fresh file with /character export.') from None
    return tuple((*key, text_of(keys)) for key, keys in entries.items())
