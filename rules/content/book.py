"""Everything that exists in a campaign, as one value that is passed to whatever needs it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from rules.content.entries import Spell
from rules.content.equipment import UNARMED, UNARMED_COMBAT, Armor, Goods, Weapon, WeaponProperty
from rules.content.features import Background, CharacterClass, Feat, Subclass
from rules.content.layered import layered
from rules.content.modifiers import EXAMPLE, Modifier, parse_modifiers
from rules.content.monsters import MAX_FIGURE, ROLLS_LESS, Monster, monster_aliases
from rules.content.outcomes import EffectSpec
from rules.content.pack import MODELS, Aliases, Pack, Sections, read_built_in, stored_entry
from rules.content.races import Race
from rules.content.seeds import Seed
from rules.content.skills import INCREASE, Skills
from rules.content.wares import Ware, read_ware
from rules.errors import RuleError
from rules.names import Index, clean_name, index_of, listing, quoted, tidy
from rules.scores.attributes import NAMES
from rules.scores.cost_tables import CostTable

T = TypeVar("T")
_NO_ALIASES = Aliases()


class Book:
    """A game's built-in pack, or another book and some entries over it. Nothing of that other book is copied.

    A `withdrawn` entry, by section and name, works for those who have it and is offered to nobody.
    """

    game: str
    """The name of the game that it is for."""
    pack: Pack
    """That game's own data."""

    def __init__(self, base: "Book | None", texts: Sections, withdrawn: Collection[tuple[str, str]] = ()) -> None:
        self.base, self.texts, self._withdrawn = base, texts, withdrawn
        if base:
            self.game, self.pack = base.game, base.pack
        self.built_in: Book = base.built_in if base else self
        pack = self.pack
        self.vocabulary, self.powers, self.actions = pack.vocabulary, pack.powers, pack.actions
        self.properties, self.attack_options, self.metamagic = pack.properties, pack.attack_options, pack.metamagic
        self.aliases = _NO_ALIASES if base else self.pack.aliases
        self.sections: dict[str, Mapping[str, Any]] = {section: self._section(section) for section in MODELS}
        self.tables: Mapping[str, CostTable] = self.sections["point_buy"]
        self.spells: Mapping[str, Spell] = self.sections["spells"]
        self.armor: Mapping[str, Armor] = self.sections["armor"]
        self.goods: Mapping[str, Goods] = self.sections["goods"]

    def _section(self, section: str) -> Any:
        if self.base is None:
            return getattr(self.pack, section)
        own = self.texts.get(section, {})
        return layered(self.base.sections[section], own, partial(stored_entry, section, own))

    def __reduce__(self) -> tuple[Any, ...]:
        return Book, (self.base, self.texts, self._withdrawn)

    def own(self, section: str) -> Collection[str]:
        """The names that this book adds to its base, or replaces."""
        return self.texts.get(section, {}) if self.base else self.sections[section]

    def own_with(self, section: str, *keys: str, but: str | None = None) -> Iterator[Any]:
        """Its own entries that may give one of these keys, with any value `but` that. The others are not parsed."""
        texts = self.texts.get(section, {}) if self.base or section != "monsters" else self.pack.monster_texts
        for name in self.own(section):
            text = texts.get(name)
            if text is None or any(f'"{key}"' in text and not (but and f'"{key}":"{but}"' in text) for key in keys):
                yield self.sections[section][name]

    def homebrew(self, section: str) -> Collection[str]:
        """The names that packs have added or replaced."""
        return {**dict.fromkeys(self.base.homebrew(section)), **self.texts.get(section, {})} if self.base else ()

    def homebrew_with(self, section: str, *keys: str) -> list[Any]:
        return [*self.base.homebrew_with(section, *keys), *self.own_with(section, *keys)] if self.base else []

    def is_withdrawn(self, section: str, name: str) -> bool:
        return (section, name) in self._withdrawn or bool(self.base and self.base.is_withdrawn(section, name))

    def _index(
        self, kind: str, section: str, of: Callable[["Book"], Index[T]], aliases: Mapping[str, str] | None = None
    ) -> Index[T]:
        if self.base is None:
            return Index(kind, self.sections[section], aliases)
        gone = [name for each, name in self._withdrawn if each == section]
        return of(self.base).plus(self.sections[section], self.own(section), aliases or {}, gone)

    def _names(
        self, kind: str, names: Collection[str], of: Callable[["Book"], Index[str]], aliases: Mapping[str, str]
    ) -> Index[str]:
        """For names of several sections."""
        if self.base is None:
            return index_of(kind, names, aliases)
        base, own = of(self.base), dict.fromkeys(names)
        gone = [name for _, name in self._withdrawn if name in own and name not in base.entries]
        return base.plus(layered(base.entries, own, str), own, aliases, gone)

    @cached_property
    def races(self) -> Index[Race]:
        return self._index("race", "races", lambda book: book.races)

    @cached_property
    def seeds(self) -> Index[Seed]:
        return self._index("seed", "seeds", lambda book: book.seeds)

    @cached_property
    def classes(self) -> Index[CharacterClass]:
        return self._index("class", "classes", lambda book: book.classes)

    @cached_property
    def subclasses(self) -> Index[Subclass]:
        return self._index("subclass", "subclasses", lambda book: book.subclasses)

    @cached_property
    def backgrounds(self) -> Index[Background]:
        return self._index("background", "backgrounds", lambda book: book.backgrounds)

    @cached_property
    def feats(self) -> Index[Feat]:
        return self._index("feat", "feats", lambda book: book.feats)

    @cached_property
    def weapons(self) -> Index[Weapon]:
        bare_hands = dict.fromkeys(("Unarmed", UNARMED_COMBAT, "Punch", "Kick", "Fist"), UNARMED)
        has_them = UNARMED in self.sections["weapons"]
        return self._index("weapon", "weapons", lambda book: book.weapons, bare_hands if has_them else None)

    @cached_property
    def effects(self) -> Index[EffectSpec]:
        aliases = {alias: each.name for each in self.own_with("effects", "aliases") for alias in each.aliases}
        return self._index("effect", "effects", lambda book: book.effects, aliases)

    @cached_property
    def monsters(self) -> Index[Monster]:
        aliases = monster_aliases(self.own("monsters"), self.own_with("monsters", "aliases", "short_name"))
        index = self._index("monster", "monsters", lambda book: book.monsters, aliases)
        if "cr" not in self.vocabulary.monster_stats and self.own("monsters"):
            index.entries = layered(index.entries, self.own("monsters"), self._with_attack_bonus)
        return index

    def _with_attack_bonus(self, name: str) -> Monster:
        """In a game with no challenge ratings a pack's `attack` is a bonus. A fight keeps it as a number to reach."""
        monster: Monster = self.sections["monsters"][name]
        is_given = "attack" in monster.model_fields_set
        return monster.but(attack=min(monster.attack + ROLLS_LESS, MAX_FIGURE)) if is_given else monster

    @cached_property
    def skills(self) -> Skills:
        adds = any(map(self.own, ("skills", "spells", "weapons")))
        return Skills(self) if adds or not self.base else self.base.skills

    @cached_property
    def items(self) -> Index[str]:
        not_items = {weapon.name for weapon in self.own_with("weapons", "is_item") if not weapon.is_item}
        names = [name for kind in ("weapons", "armor", "goods") for name in self.own(kind) if name not in not_items]
        aliases = {f"{name} armor": name for name in self.own("armor")} | self.aliases.items
        if self.base is None:
            names += [name for seed in self.seeds.entries.values() for name in seed.gear]
            aliases |= {f"{name}s": name for name in names}
        return self._names("item", names, lambda book: book.items, aliases)

    @cached_property
    def contents(self) -> Index[str]:
        """What can be looked up."""
        listed: tuple[str, ...] = ("skills", "weapons", "armor", "goods", "effects", "races", "seeds")
        listed += ("classes", "subclasses", "backgrounds", "feats")
        names = [name for section in listed for name in self.own(section)]
        names += [f"{name} (spell)" if name in self.sections["skills"] else name for name in self.own("spells")]
        if self.base is None:
            names += [*(NAMES.values() if INCREASE in names else ()), *self.properties]
        return self._names("entry in the rulebook", names, lambda book: book.contents, {})

    @cached_property
    def ware(self) -> Callable[[str], Ware | None]:
        """What an item of some name is."""
        return lru_cache(maxsize=1024 if self.base else 2048)(partial(read_ware, self))

    def item_name(self, text: str) -> str:
        """The book's name for an item, or else the text as typed."""
        ware = self.ware(text)
        return ware.name if ware else clean_name(tidy(text).strip(" ,"), "An item's name")

    def modifiers(self, text: str) -> tuple[Modifier, ...]:
        """As a player types them. Each must name something that there is to change."""
        found = tuple(map(self._known, parse_modifiers(text)))
        if not found:
            raise RuleError(f"Give an amount and what it changes, as in: {EXAMPLE}.")
        return found

    def _known(self, modifier: Modifier) -> Modifier:
        """Where a game has no list of damage types, anything can be resisted."""
        words, how = self.vocabulary, modifier.how
        to = words.spelled(modifier.to)
        if how in ("add", "advantage", "disadvantage", "can"):
            known = (
                words.talents
                if how == "can"
                else (*words.all_rolls, *words.talents, *words.all_figures * (how == "add"))
            )
            if to not in known and how != "can" and (skill := self.skills.get(to)) and skill.kind == "ordinary":
                return modifier.but(to=skill.name.lower())
            could = "attack, damage, ac, saves, a defence, checks, a skill, an ability, speed or max hp"
        elif how == "no":
            known, could = words.all_forbidden, listing(words.all_forbidden, "or")
        else:
            more = {"half": ("speed",), "resist": ("spells",), "immune": self._immunities}.get(how, ())
            known, could = (
                (*(words.damage_types or [to]), "weapons", "all", *more),
                listing((*words.damage_types, "weapons"), "or"),
            )
        if to not in known:
            raise RuleError(f"In {quoted(str(modifier))}, name one of {could}. For example: {EXAMPLE}.")
        return modifier.but(to=to)

    def rules_of(self, weapon: Weapon) -> WeaponProperty:
        """All of its properties, as one."""
        return self.built_in._combined(weapon.properties)

    @cached_property
    def _combined(self) -> Callable[[tuple[str, ...]], WeaponProperty]:
        def combined(names: tuple[str, ...]) -> WeaponProperty:
            every = filter(None, (self.properties.get(name.partition("(")[0]) for name in names))
            return WeaponProperty().but(**{key: getattr(each, key) for each in every for key in each.model_fields_set})

        return lru_cache(maxsize=256)(combined)

    @cached_property
    def _immunities(self) -> set[str]:
        kinds = {
            word
            for spell in self.spells.values()
            for each in (spell.school, *spell.descriptors)
            for word in each.split("|")
        }
        others = ("criticals", "disease", *self.vocabulary.defences, *self.vocabulary.immunities)
        return kinds | {name.lower() for name in (*self.effects.entries, *self.spells, *others)}

    def armor_of(self, item_name: str) -> Armor | None:
        ware = self.ware(item_name)
        return ware.armor if ware else None

    def warm(self) -> None:
        """Parses and indexes everything now, for a caller in a thread, so that no command has to."""
        for section in self.sections:
            for name in self.own(section):
                with suppress(RuleError):
                    self.sections[section][name]
        with suppress(RuleError):
            for feat in self.pack.specialties:
                if choices := self.skills.specialties(feat):
                    choices.learn()
            self.skills.index.learn()
            for index in ("races", "seeds", "weapons", "effects", "monsters", "items", "contents"):
                getattr(self, index).learn()


class _BuiltInBook(Book):
    def __init__(self, game: str, folder: Path) -> None:
        self.game, self.pack, self._folder = game, read_built_in(folder), folder
        super().__init__(None, {})

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process reads the files for itself, once."""
        return built_in_book, (self.game, self._folder)


_read: dict[str, Book] = {}
_reading = Lock()


def built_in_book(game: str, folder: Path) -> Book:
    """It is read once, however many threads ask at once: each reading takes memory that is never given back."""
    if game not in _read:
        with _reading:
            if game not in _read:
                _read[game] = _BuiltInBook(game, folder)
    return _read[game]
