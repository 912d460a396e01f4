"""The names that one entry gives of others. Each must exist, and is stored as the book spells it."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, get_args

from rules.content.book import Book
from rules.content.features import GROUPS
from rules.content.installed import Key
from rules.content.modifiers import Modifier, modifiers_text, parse_modifiers
from rules.content.origins import item_entries, skill_entries
from rules.content.outcomes import CreatureType, DamageSpec
from rules.content.pack import MODELS
from rules.errors import RuleError
from rules.homebrew.tidying import tidy_entry
from rules.model import Model
from rules.names import Index, did_you_mean, fold, index_of
from rules.scores.attributes import ATTRIBUTE_INDEX

_CREATURES = index_of("type of creature", (*get_args(CreatureType), "living"))
_WEAPONS = re.compile(r"(simple|martial) ([\w-]+ )?weapons")


class Linker:
    """A `Visit` that looks up each name in an entry, and keeps in `found` the entries that they mean."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self.found: set[Key] = set()

    def __call__(self, model: type[Model], key: str, value: Any) -> Any:
        if key in ("modifiers", "bonuses") and isinstance(value, str):
            typed = parse_modifiers(value)
            known = tuple(map(self._modifier, typed))
            return value if known == typed else modifiers_text(known)
        if (model is DamageSpec and key == "type") or key == "bleeds_type":
            return value and self._damage_type(value)
        if key in ("spells", "grows") and isinstance(value, dict):  # These are by level.
            return {level: self(model, key.replace("grows", "modifiers"), each) for level, each in value.items()}
        if key == "on_top_of" and isinstance(value, dict):
            return {self._name("includes", had): self._name("includes", worse) for had, worse in value.items()}
        if isinstance(value, dict):
            return {self._name(key, name): each for name, each in value.items()}
        if (
            isinstance(value, list)
            and key not in ("series", "summons_more")
            and all(isinstance(each, str) for each in value)
        ):
            return list(dict.fromkeys(self._name(key, each) for each in value))
        return self._name(key, value) if value and isinstance(value, str) else value

    def _name(self, key: str, text: str) -> str:
        """The book's spelling of a text, if it is under a key that holds names."""
        book = self._book
        match key:
            case "skills" | "innate_spells" | "paid" | "excused" | "feat":
                if (skill := book.skills.find(text)).ability:
                    raise RuleError(f"{skill.name} is an ability, and only skills go here")
                self.found.update(skill_entries(skill))
                return skill.name
            case "requires":
                text, least = book.skills.split_score(text.replace("≥", ">="))
                name: str = ATTRIBUTE_INDEX.get(text) or ""
                if not name:
                    skill = book.skills.index.get(text) or book.skills.find(text)
                    self.found.update(skill_entries(skill))
                    name = skill.name
                return name if least is None else f"{name}>={least}"
            case "gear":
                self.found.update(item_entries(book, name := book.item_name(text)))
                return name
            case "ammunition":
                if (name := book.items.find(text)) not in book.goods:
                    raise RuleError(f"{name} is not among the goods")
                return self._note("goods", name)
            case "weapon" | "weapon_group":
                return self._note("weapons", book.weapons.find(text).name)
            case "includes" | "twice" | "after_rest" | "leaves" | "eases" | "target_must_be":
                return self._note("effects", book.effects.find(text).name)
            case "name" | "ends" if effect := book.effects.name_of(text):
                return self._note("effects", effect)
            case "basic_actions":
                return index_of("action", book.actions).find(text)
            case "escape_by":
                return book.skills.find(text).name
            case "summons" if monster := book.monsters.name_of(text):
                self._note("monsters", monster)
            case "becomes" if fold(text) == "choice":
                return "choice"
            case "becomes":
                return self._note("monsters", book.monsters.find(text).name)
            case "names":
                self._note("monsters", book.monsters.find(text).name)
            case "damage_type" | "stopped_by":  # In stored text, | is "or" and ; is "and".
                text = re.sub(r" and |, ?", ";", re.sub(" or |/", "|", text))
                return re.sub(r"[^|;]+", lambda each: self._damage_type(each[0].strip()), text)
            case "properties" | "mastery" if book.properties and (
                parts := re.fullmatch(r"(.*?) ?(\([0-9]{1,2}\))?", text)
            ):
                properties = index_of("weapon property", book.properties)
                return properties.find(parts[1]) + (parts[2] or "")
            case "against" | "then" | "unwilling" | "save":
                return book.vocabulary.defence(text)
            case "made_from":
                self.found.update(item_entries(book, name := book.items.find(text)))
                return name
            case "casts" if owner := book.classes.name_of(text) or book.subclasses.name_of(text):
                return owner
            case "spells" | "wand_of" | "casts":
                return self._note("spells", self._spell(text))
            case "subclass_of" | "character_class" | "spell_lists" | "classes" if book.classes.entries:
                return self._note("classes", book.classes.find(text).name)
            case "race" | "lineage_of":
                return self._note("races", book.races.find(text).name)
            case "background":
                return self._note("backgrounds", book.backgrounds.find(text).name)
            case "feats":
                return self._note("feats", book.feats.find(text).name)
            case "proficiencies" | "among" | "recommended":
                return self._listed(text, must_exist=key != "recommended")
            case "affects":
                return _CREATURES.find(text)
        return text

    def _spell(self, text: str) -> str:
        skill = self._book.skills.get(f"{text} (spell)") or self._book.skills.find(text)
        if not skill.spell:
            raise RuleError(f"{skill.name} is not a spell")
        return skill.spell.name

    def _listed(self, text: str, must_exist: bool) -> str:
        """A group, or any name that a feature can give or offer."""
        book, word = self._book, fold(text)
        word = word if word in GROUPS else book.vocabulary.spelled(word)
        if word in GROUPS or ATTRIBUTE_INDEX.get(word.removesuffix(" save")) or _WEAPONS.fullmatch(word):
            return word
        languages = [name for names in book.pack.languages.values() for name in names if fold(name) == word]
        indexes: list[Index[Any]] = [book.classes, book.feats, book.skills.index, book.monsters, book.items]
        if name := next(filter(None, [*languages, *(index.name_of(text) for index in indexes)]), None):
            self.found.update((section, name) for section in book.sections if name in book.sections[section])
        elif must_exist:
            raise RuleError(
                f'there is nothing called "{text}".{did_you_mean(text, [*GROUPS, *book.contents.offered()])}'
            )
        return name or text

    def _damage_type(self, text: str) -> str:
        """A game that lists no types takes any."""
        name, types = self._book.vocabulary.spelled(fold(text)), self._book.vocabulary.damage_types
        return index_of("type of damage", types).find(name) if types else name

    def _note(self, section: str, name: str) -> str:
        self.found.add((section, name))
        return name

    def _modifier(self, modifier: Modifier) -> Modifier:
        """Beyond what a player may type, an entry can be immune to anything."""
        if modifier.how == "immune":
            return modifier
        [known] = self._book.modifiers(str(modifier))
        if skill := self._book.skills.get(known.to):
            self.found.update(skill_entries(skill))
        return known


def with_dependencies(book: Book, keys: Iterable[Key]) -> dict[Key, str]:
    """Of these entries and of all that they name, those that are homebrew, each with its stored text."""
    found: dict[Key, str] = {}
    waiting = sorted(keys)
    while waiting:
        section, name = key = waiting.pop()
        layers = (each for each in (book, book.base) if each and name in each.texts.get(section, ()))
        if key not in found and (layer := next(layers, None)):
            found[key], linker = layer.texts[section][name], Linker(book)
            with suppress(RuleError, ValueError):  # A damaged entry must not stop its pack from being mended.
                tidy_entry(MODELS[section], json.loads(found[key]), key, linker)
            waiting += sorted(linker.found)
    return found
