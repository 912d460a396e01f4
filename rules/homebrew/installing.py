"""A server's packs put together: whose each name is, what replaces what, and whether it all holds."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from rules.character.campaign import DEFAULT_GAME
from rules.content.book import Book
from rules.content.installed import (
    Entries,
    InstalledPacks,
    Key,
    Texts,
    entries_of,
    installed_packs,
    keys_of,
    label,
    texts_of,
    united,
)
from rules.errors import RuleError
from rules.games import all_games
from rules.homebrew.checking import checked, validated
from rules.homebrew.mistakes import Mistake, unknown
from rules.homebrew.reading import ParsedPack, check_count
from rules.homebrew.tidying import REPLACES, without_replaces
from rules.homebrew.writing import check_export_size
from rules.model import Model
from rules.names import Index, did_you_mean, listing, quoted, squashed

MAX_PACKS = 25
_SHARED = (("skills", "spells", "weapons"), ("weapons", "armor", "goods"))
"""The sections whose names are typed into one option, and so must differ."""
_COMMAND_WORDS = {"point_buy": ("off",), "races": ("none",), "skills": ("hp", "xr", "hitpoints")}
_INDEXES = {"armor": "items", "goods": "items"}


def rivals(section: str) -> list[str]:
    """The sections that cannot share a name with this one, itself first."""
    return list(dict.fromkeys([section, *(each for group in _SHARED if section in group for each in group)]))


def built_in_name(base: Book, section: str, text: str) -> str | None:
    """The built-in entry of that section that the text already means."""
    if section in ("skills", "spells"):
        skill = base.skills.index.get(f"{text} (spell)" if section == "spells" else text)
        name = skill.spell.name if skill and skill.spell else skill.name if skill else base.contents.name_of(text)
    else:
        index = Index("table", base.tables) if section == "point_buy" else getattr(base, _INDEXES.get(section, section))
        name = index.name_of(text)
    return name if name in base.sections[section] else None


def spellings(book: Book) -> dict[Key, str]:
    """A server's own names, by each of their rival sections and their squashed form."""
    return {(rival, squashed(name)): name for section, name in keys_of(book.texts) for rival in rivals(section)}


def check_free(base: Book, key: Key, defined: Mapping[Key, tuple[str, str]]) -> None:
    """Refuses a name that is taken. `defined` has a pack and its name for an entry, by section and squashed name."""
    section, name = key
    for rival in rivals(section):
        holder, taken = defined.get((rival, squashed(name))) or (None, built_in_name(base, rival, name))
        if taken:
            whose = f"the pack {holder}" if holder else "the book"
            way_out = "To change that one, add replaces = true" if rival == section else "Pick another name"
            raise Mistake(key, f"{whose} already has {taken}, under {rival}. {way_out}")
    is_skill, skills = "skills" in rivals(section), base.skills
    means_more = is_skill and (
        skills.index.get(name) or base.vocabulary.defence_named(name) or ("(" in name and skills.get(name))
    )
    if means_more or squashed(name) in _COMMAND_WORDS.get("skills" if is_skill else section, ()):
        raise Mistake(key, "the bot's commands use that name already. Pick another")


def _respelled(base: Book, packs: dict[str, Entries], changed: str, spelling: dict[Key, str]) -> dict[str, Entries]:
    """With each name as the server spells it already, since characters store it so. A clash is `changed`'s mistake."""
    defined: dict[Key, tuple[str, str]] = {}
    for pack in sorted(packs, key=lambda pack: pack == changed):
        for (section, name), keys in packs[pack].items():
            if REPLACES not in keys:
                check_free(base, (section, name), defined)
                defined[section, squashed(name)] = (pack, spelling.get((section, squashed(name)), name))

    def meant(pack: str, section: str, typed: str) -> Key:
        holder, name = defined.get((section, squashed(typed))) or (None, built_in_name(base, section, typed))
        if name is None or (holder == pack and REPLACES in packs[pack][section, typed]):
            others = (name for (each, _), (_, name) in defined.items() if each == section)
            raise unknown((section, typed), "entry to replace", typed, [*base.sections[section], *others])
        return section, name

    return {pack: {meant(pack, *key): keys for key, keys in entries.items()} for pack, entries in packs.items()}


def all_keys(entry: Model) -> dict[str, Any]:
    """With the figures that followed from others, so that a replacement changes only the keys that it gives."""
    follow = {name for name, field in type(entry).model_fields.items() if field.default_factory}
    keys = entry.model_dump(mode="json", include=follow, exclude_none=True)
    return keys | entry.model_dump(mode="json", exclude={"name"}, exclude_unset=True, exclude_none=True)


def _combined(base: Book, packs: dict[str, Entries]) -> tuple[dict[str, Texts], Texts]:
    """The packs as they are stored, and the entries that they replace, once all have been checked together."""
    every = [(key, keys) for entries in packs.values() for key, keys in entries.items()]
    whole = {key: keys for key, keys in every if REPLACES not in keys}
    replacements = [(key, keys) for key, keys in every if REPLACES in keys]
    for key, keys in replacements:
        old = validated(key, whole[key]) if key in whole else base.sections[key[0]][key[1]]
        whole[key] = all_keys(old) | without_replaces(keys)
    whole = checked(base, whole)
    replaced = {key: whole.pop(key) for key in dict(replacements)}
    stored = {pack: texts_of({key: whole.get(key, keys) for key, keys in own.items()}) for pack, own in packs.items()}
    return stored, texts_of(replaced)


def _is_another_games(book: Book, key: Key) -> bool:
    """An entry that replaces one of these is a new entry in this game."""
    others = (game.book for game in all_games().values())
    return not built_in_name(book.built_in, *key) and any(built_in_name(other, *key) for other in others)


def with_pack(book: Book, pack: ParsedPack) -> InstalledPacks:
    """A campaign's packs with this one added or updated, or removed if it has no entries.

    A pack that was written for the default game, as the starter is, can be added in any game.
    """
    try:
        return _with_pack(book, pack)
    except Mistake as mistake:
        if book.game != DEFAULT_GAME:
            with suppress(RuleError):
                return _with_pack(installed_packs(book).over(all_games()[DEFAULT_GAME].book), pack)
        raise RuleError(mistake.located(pack.source)) from None


def _with_pack(book: Book, pack: ParsedPack) -> InstalledPacks:
    """A pack that was added under another game is not checked again, since it may name that game's entries."""
    old = installed_packs(book)
    old_name = pack_named(old, pack.name)
    if old_name is None and len(old.packs) >= MAX_PACKS:
        raise RuleError(f"A campaign can have {MAX_PACKS} packs at most. Join two, or use /homebrew remove.")
    # An update keeps its place, since the later of two replacements counts.
    packs = dict.fromkeys([pack.name if name == old_name else name for name in old.packs], pack.entries)
    packs |= {name: entries_of(texts) for name, texts in old.packs.items() if name != old_name}
    packs[pack.name] = {
        key: without_replaces(keys) if REPLACES in keys and _is_another_games(book, key) else keys
        for key, keys in pack.entries.items()
    }
    check_count(sum(map(len, packs.values())))
    games = {
        name: book.game if name == pack.name else old.games.get(name, DEFAULT_GAME) for name in packs if packs[name]
    }
    foreign = {name: old.packs[name] for name, game in games.items() if game != book.game}
    their_keys = {key for name in foreign for key, keys in packs[name].items() if REPLACES in keys}
    their_replaced = texts_of({key: keys for key, keys in entries_of(old.replaced).items() if key in their_keys})
    base = InstalledPacks(packs=foreign, replaced=their_replaced).over(book.built_in)
    packs = {name: packs[name] for name in games if name not in foreign}
    try:
        packs = _respelled(base, packs, pack.name, spellings(book))
        stored, replaced = _combined(base, packs)
    except Mistake as mistake:
        holders = [name for name, entries in packs.items() if mistake.place[:2] in entries]
        if pack.name in holders:
            raise
        relies = f"The pack {holders[-1]} relies on {pack.name} as it is, so change or remove that one first."
        raise RuleError(f"{relies} {mistake}") from None
    check_export_size(pack.name, stored.get(pack.name, {}))
    return InstalledPacks(packs=foreign | stored, replaced=united(their_replaced, replaced), games=games)


def pack_named(installed: InstalledPacks, text: str) -> str | None:
    return next((name for name in installed.packs if squashed(name) == squashed(text)), None)


def without(installed: InstalledPacks, text: str) -> ParsedPack:
    """What is left of a pack once the pack, or the one entry, that the text names is taken out."""
    if pack := pack_named(installed, text):
        return ParsedPack(pack, {})
    holders = {key: pack for pack, texts in installed.packs.items() for key in keys_of(texts)}
    found = [key for key in holders if squashed(text) in (squashed(key[1]), squashed(label(key)))]
    if len(found) > 1:
        raise RuleError(f"Which one? Give {listing(map(label, found), 'or')}.")
    if not found:
        raise not_found("pack or entry", text, [*installed.packs, *(name for _, name in holders)])
    entries = entries_of(installed.packs[pack := holders[found[0]]])
    del entries[found[0]]
    return ParsedPack(pack, entries)


def not_found(what: str, text: str, names: Iterable[str]) -> RuleError:
    hint = did_you_mean(text, names) or " /homebrew list shows this campaign's."
    return RuleError(f"There is no {what} called {quoted(text)}.{hint}")
