"""Packs put together on one shelf: whose each name is, what replaces what, and whether it all holds."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from rules.character.campaign import DEFAULT_GAME
from rules.content.book import Book
from rules.content.installed import InstalledPacks, Key, Texts, installed_packs, keys_of, label, united
from rules.errors import RuleError
from rules.games import all_games
from rules.homebrew.checking import check_circles, check_entry, linked, text_of, validated
from rules.homebrew.mistakes import Mistake, unknown
from rules.homebrew.reading import REPLACES, Draft, check_count
from rules.homebrew.writing import fits_a_file
from rules.model import Model
from rules.names import MAX_NAME, Index, did_you_mean, listing, tidy, words
from rules.play.hero import DEFENCE_INDEX

MAX_PACKS = 25
Entries = dict[Key, dict[str, Any]]
_SHARED = (("skills", "spells", "weapons"), ("weapons", "armor", "goods"))
"""The sections whose names are typed into one option, and so must differ."""
_COMMAND_WORDS = {"point_buy": ("off",), "races": ("none",), "skills": ("hp", "xr", "hitpoints")}
_INDEXES = {"armor": "items", "goods": "items"}


def rivals(section: str) -> list[str]:
    """Itself first."""
    return list(dict.fromkeys([section, *(each for group in _SHARED if section in group for each in group)]))


def _squashed(name: str) -> str:
    return "".join(words(name))


def built_in_name(base: Book, section: str, text: str) -> str | None:
    """The entry of that section that the text already means."""
    if section in ("skills", "spells"):
        skill = base.skills.index.get(f"{text} (spell)" if section == "spells" else text)
        name = skill.spell.name if skill and skill.spell else skill.name if skill else base.contents.name_of(text)
    else:
        index = Index("table", base.tables) if section == "point_buy" else getattr(base, _INDEXES.get(section, section))
        name = index.name_of(text)
    return name if name in base.sections[section] else None


def spellings(book: Book) -> dict[Key, str]:
    """A server's own names, by each section that they bar and their squashed form."""
    return {(rival, _squashed(name)): name for section, name in keys_of(book.texts) for rival in rivals(section)}


def offers(book: Book, own: Mapping[Key, str], key: Key) -> bool:
    """Whether a name means something already. `own` are the book's `spellings`."""
    section, text = key
    if name := own.get((section, _squashed(text))):
        return not any(book.is_withdrawn(rival, name) for rival in rivals(section))
    return any(built_in_name(book.built_in, rival, text) for rival in rivals(section))


def check_free(base: Book, key: Key, defined: Mapping[Key, tuple[str, str]]) -> None:
    """`defined` has the pack and the name, by section and squashed name."""
    section, name = key
    for rival in rivals(section):
        holder, taken = defined.get((rival, _squashed(name))) or (None, built_in_name(base, rival, name))
        if taken:
            whose = f"the pack {holder}" if holder else "the book"
            way_out = "To change that one, add replaces = true" if rival == section else "Pick another name"
            raise Mistake(key, f"{whose} already has {taken}, under {rival}. {way_out}")
    is_skill, skills = "skills" in rivals(section), base.skills
    means_more = is_skill and (skills.index.get(name) or DEFENCE_INDEX.get(name) or ("(" in name and skills.get(name)))
    if means_more or _squashed(name) in _COMMAND_WORDS.get("skills" if is_skill else section, ()):
        raise Mistake(key, "the bot's commands use that name already. Pick another")


def _keys_of_entry(entry: Model) -> dict[str, Any]:
    """With the figures that followed from others, so that a replacement changes only the keys that it gives."""
    follow = {name for name, field in type(entry).model_fields.items() if field.default_factory}
    keys = entry.model_dump(mode="json", include=follow) | entry.model_dump(mode="json", exclude_unset=True)
    return {name: value for name, value in _without_nulls(keys).items() if name != "name"}


def _without_nulls(keys: dict[str, Any]) -> dict[str, Any]:
    return {k: _without_nulls(v) if isinstance(v, dict) else v for k, v in keys.items() if v is not None}


def texts_of(entries: Entries) -> Texts:
    return united(*({section: {name: text_of(keys)}} for (section, name), keys in entries.items()))


def entries_of(texts: Texts) -> Entries:
    return {(section, name): json.loads(texts[section][name]) for section, name in keys_of(texts)}


def _named(packs: dict[str, Entries], last: str, before: Book, base: Book) -> dict[str, Entries]:
    """With each name as it is spelled already, since characters hold it so. A clash is `last`'s mistake."""
    spelling = spellings(before)
    defined: dict[Key, tuple[str, str]] = {}
    for pack in sorted(packs, key=lambda pack: pack == last):
        for (section, name), keys in packs[pack].items():
            if REPLACES not in keys:
                check_free(base, (section, name), defined)
                defined[section, _squashed(name)] = (pack, spelling.get((section, _squashed(name)), name))

    def meant(pack: str, key: Key, keys: dict[str, Any]) -> Key:
        section, typed = key
        holder, name = defined.get((section, _squashed(typed))) or (None, built_in_name(base, section, typed))
        if name is None or (REPLACES in keys and holder == pack):
            known = [
                *base.sections[section],
                *(name for (each, _), (_, name) in defined.items() if each == section),
            ]
            raise _blamed(pack, last, unknown(key, "entry to replace", typed, known))
        return section, name

    return {pack: {meant(pack, key, keys): keys for key, keys in entries.items()} for pack, entries in packs.items()}


def _blamed(pack: str, changed: str, mistake: Mistake) -> RuleError:
    if pack == changed:
        return mistake
    return RuleError(f"The pack {pack} relies on {changed} as it is, so change or remove that one first. {mistake}")


def _whole(base: Book, packs: dict[str, Entries]) -> Iterator[tuple[str, Key, dict[str, Any]]]:
    """Each pack's entries, a replacement with the keys that it leaves alone."""
    whole: Entries = {}
    for replacing in (False, True):
        for pack, entries in packs.items():
            for key, keys in entries.items():
                if (REPLACES in keys) == replacing:
                    old = validated(key, whole[key]) if key in whole else base.sections[key[0]].get(key[1])
                    inherited = _keys_of_entry(old) if replacing and old else {}
                    whole[key] = inherited | {name: value for name, value in keys.items() if name != REPLACES}
                    yield pack, key, whole[key]


def _shelved(packs: dict[str, Entries], changed: str, before: Book) -> InstalledPacks:
    """A pack that was added under another game stays as it is, since it may name that game's entries."""
    check_count(sum(map(len, packs.values())))
    old = installed_packs(before)
    games = {name: before.game if name == changed else old.games.get(name, DEFAULT_GAME) for name in packs}
    kept = {name: old.packs[name] for name in packs if games[name] != before.game}
    held = {key for texts in kept.values() for key in keys_of(texts)}
    kept_whole = texts_of({key: keys for key, keys in entries_of(old.replaced).items() if key in held})
    base = InstalledPacks(packs=kept, replaced=kept_whole).over(before.built_in)
    packs = _named({name: each for name, each in packs.items() if name not in kept}, changed, before, base)
    pack = changed
    try:
        whole: Entries = {}
        for pack, key, whole[key] in _whole(base, packs):  # noqa: B007 - a mistake names the pack.
            validated(key, whole[key])
        unlinked = Book(base, texts_of(whole))
        for pack in sorted(packs, key=lambda pack: pack != changed):
            for key, keys in packs[pack].items():
                keys |= linked(unlinked, key, {name: value for name, value in keys.items() if name != REPLACES})
        replaced = {key: keys for pack, key, keys in _whole(base, packs) if REPLACES in packs[pack][key]}
        shelf = InstalledPacks(
            packs={name: kept.get(name) or texts_of(packs[name]) for name in games},
            replaced=united(kept_whole, texts_of(replaced)),
            games=games,
        )
        for pack in sorted(packs, key=lambda pack: pack != changed):
            for key in packs[pack]:
                check_entry(shelf.over(before.built_in), key)
    except Mistake as mistake:
        raise _blamed(pack, changed, mistake) from None
    check_circles(shelf.over(before.built_in))
    return shelf


def pack_named(shelf: InstalledPacks, text: str) -> str | None:
    return next((name for name in shelf.packs if _squashed(name) == _squashed(text)), None)


def find_pack(shelf: InstalledPacks, text: str) -> str:
    if name := pack_named(shelf, text):
        return name
    hint = did_you_mean(text, shelf.packs) or " /homebrew list shows this server's."
    raise RuleError(f'There is no pack called "{tidy(text)[:MAX_NAME]}".{hint}')


def without(shelf: InstalledPacks, text: str) -> Draft:
    """What is left of a pack once the pack or the one entry that the text names is taken out."""
    if pack := pack_named(shelf, text):
        return Draft(pack, {})
    holders = {key: pack for pack, texts in shelf.packs.items() for key in keys_of(texts)}
    found = [key for key in holders if _squashed(text) in (_squashed(key[1]), _squashed(label(key)))]
    if len(found) > 1:
        raise RuleError(f"Which one? Give {listing(map(label, found), 'or')}.")
    if not found:
        hint = did_you_mean(text, [*shelf.packs, *(name for _, name in holders)]) or " /homebrew list shows them."
        raise RuleError(f'There is no pack or entry called "{tidy(text)[:MAX_NAME]}".{hint}')
    entries = entries_of(shelf.packs[pack := holders[found[0]]])
    del entries[found[0]]
    return Draft(pack, entries)


def _as_new(book: Book, key: Key, keys: dict[str, Any]) -> dict[str, Any]:
    """What replaces an entry that only another game has is a new entry in this one."""
    if (
        REPLACES in keys
        and not built_in_name(book.built_in, *key)
        and any(built_in_name(game.book, *key) for game in all_games().values())
    ):
        return {name: value for name, value in keys.items() if name != REPLACES}
    return keys


def with_pack(book: Book, draft: Draft) -> InstalledPacks:
    """The packs of a campaign's book, with all of this one or none. It keeps nothing withdrawn: see `keeping`."""
    shelf, entries = installed_packs(book), {key: _as_new(book, key, keys) for key, keys in draft.entries.items()}
    old = pack_named(shelf, draft.name)
    if old is None and len(shelf.packs) >= MAX_PACKS:
        raise RuleError(f"A server can have {MAX_PACKS} packs at most. Join two, or use /homebrew remove.")
    packs = {draft.name if name == old else name: entries_of(texts) for name, texts in shelf.packs.items()}
    try:
        new = _shelved(packs | {draft.name: entries}, draft.name, book)
    except Mistake as mistake:
        raise RuleError(mistake.told(draft.source)) from None
    if not fits_a_file(draft.name, new.packs[draft.name]):
        raise RuleError("Written out in full, that pack is over 1 MB, so its export would not load. Split it in two.")
    return new


def without_pack(book: Book, pack: str) -> InstalledPacks:
    shelf = installed_packs(book)
    return _shelved({name: entries_of(texts) for name, texts in shelf.packs.items() if name != pack}, pack, book)
