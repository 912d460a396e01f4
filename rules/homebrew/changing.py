"""What a change of packs means for those who play by them. Nobody loses anything, and nothing is priced again."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from rules.campaign import Campaign
from rules.character.model import Character, Health
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.installed import InstalledPacks, Key, Texts, keys_of, united
from rules.content.origins import item_entries
from rules.engine.character import Hero
from rules.games import hero_of
from rules.homebrew.installing import rivals
from rules.homebrew.links import with_dependencies
from rules.homebrew.reading import MAX_ENTRIES


class Difference(NamedTuple):
    added: list[Key]
    changed: list[Key]
    removed: list[Key]


def difference(old: Texts, new: Texts) -> Difference:
    before, after = dict.fromkeys(keys_of(old)), dict.fromkeys(keys_of(new))
    return Difference(
        [key for key in after if key not in before],
        [(s, n) for s, n in after if (s, n) in before and json.loads(old[s][n]) != json.loads(new[s][n])],
        [key for key in before if key not in after],
    )


def keep_in_use(
    new: InstalledPacks, campaign: Campaign, sheets: Iterable[Sheet], fighting: bool, loot: Iterable[str]
) -> InstalledPacks:
    """With the entries that are gone and in use, as withdrawn ones.

    A monster stays until a later change finds no fight, since a fight's undo can bring any of them back.
    """
    old, live = campaign.book, new.over(campaign.game.book).sections
    gone = [(s, name) for s, name in keys_of(old.texts) if not any(name in live[rival] for rival in rivals(s))]
    if not gone:
        return new
    monsters = [key for key in gone if key[0] == "monsters" and (fighting or not old.is_withdrawn(*key))]
    used = {("point_buy", campaign.rules.table), *monsters[-MAX_ENTRIES:]}
    used |= {key for name in loot for key in item_entries(old, name)}
    by_book: dict[Book, set[Key]] = {old: used}
    for sheet in sheets:
        by_book.setdefault(sheet.book, set()).update(sheet.entries_used())
    needed = {key for book, keys in by_book.items() for key in with_dependencies(book, keys)}
    withdrawn = united(*({s: {name: old.texts[s][name]}} for s, name in gone if (s, name) in needed))
    return InstalledPacks(packs=new.packs, replaced=new.replaced, games=new.games, withdrawn=withdrawn)


def with_race_kept(before: Sheet, book: Book, change: Difference) -> Character:
    """A character in play keeps the race that it was built with, when the pack that changed that race goes."""
    character, key = before.character, ("races", before.race.name)
    if character.terms is None:
        return character
    if key in change.added or key in change.changed:
        return character.but(terms=character.terms.but(race=None))
    if key in change.removed and not book.is_withdrawn(*key):
        return character.but(terms=character.terms.but(race=before.race.model_dump_json(exclude_unset=True)))
    return character


def settled(before: Sheet, after: Sheet) -> Character:
    """The character after a change of packs, with what it has paid and whether it is up as they were."""
    health = _health(hero_of(before), hero_of(after)) if before.character.health.damage else after.character.health
    return after.settled(before).but(health=health)


def _health(before: Hero, after: Hero) -> Health:
    """A new maximum neither drops a character nor stands one up."""
    if before.state == after.state or not after.max_hp:
        return after.health
    return after.health.but(damage=after.max_hp - (before.state == "up"))
