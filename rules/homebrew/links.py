"""The names that one entry gives of others. Each must exist, and is stored as the book spells it."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, get_args

from rules.content.abilities import CreatureType, DamageSpec
from rules.content.book import Book
from rules.content.installed import Key
from rules.content.modifiers import DAMAGE_TYPES, Modifier, modifiers_text, parse_modifiers, spelled
from rules.content.origins import item_entries, skill_entries
from rules.content.pack import MODELS
from rules.errors import RuleError
from rules.homebrew.tidying import tidy_entry
from rules.model import Model
from rules.names import Index
from rules.scores.attributes import ATTRIBUTE_INDEX

_DAMAGE = Index("type of damage", {name: name for name in DAMAGE_TYPES})
_CREATURES = Index("type of creature", {name: name for name in (*get_args(CreatureType), "living")})


class Links:
    """A `Visit` that notes what it finds."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self.found: set[Key] = set()
        self._by_key: dict[str, Callable[[str], str]] = {
            **dict.fromkeys(("skills", "innate_spells", "paid", "excused", "feat"), self._skill),
            **dict.fromkeys(("weapon", "weapon_group"), self._weapon),
            **dict.fromkeys(("includes", "twice", "after_rest"), self._effect),
            **dict.fromkeys(("name", "ends"), self._effect_or_own),
            **dict.fromkeys(("damage_type", "stopped_by"), _damage_types),
            **{
                "wand_of": self._spell,
                "gear": self._item,
                "ammunition": self._goods,
                "requires": self._requirement,
                "summons": self._monster,
            },
            **{"properties": self._property, "affects": _CREATURES.find},
        }

    def __call__(self, model: type[Model], key: str, value: Any) -> Any:
        if key in ("modifiers", "bonuses") and isinstance(value, str):
            typed = parse_modifiers(value)
            known = tuple(map(self._modifier, typed))
            return value if known == typed else modifiers_text(known)
        if model is DamageSpec and key == "type":
            return value and _DAMAGE.find(spelled(value))
        link = self._by_key.get(key)
        if link is None or not value:
            return value
        if isinstance(value, dict):
            return {link(name): each for name, each in value.items()}
        return list(dict.fromkeys(map(link, value))) if isinstance(value, list) else link(value)

    def _noted(self, section: str, name: str) -> str:
        self.found.add((section, name))
        return name

    def _skill(self, text: str) -> str:
        skill = self._book.skills.find(text)
        if skill.ability:
            raise RuleError(f"{skill.name} is an ability, and only skills go here")
        self.found.update(skill_entries(skill))
        return skill.name

    def _spell(self, text: str) -> str:
        skill = self._book.skills.get(f"{text} (spell)") or self._book.skills.find(text)
        if not skill.spell:
            raise RuleError(f"{skill.name} is not a spell")
        return self._noted("spells", skill.spell.name)

    def _requirement(self, text: str) -> str:
        skills = self._book.skills
        name, least = skills.split_score(text.replace("≥", ">="))
        if (known := ATTRIBUTE_INDEX.get(name)) is None:
            skill = skills.index.get(name) or skills.find(name)
            self.found.update(skill_entries(skill))
        spelling = known or skill.name
        return spelling if least is None else f"{spelling}>={least}"

    def _weapon(self, text: str) -> str:
        return self._noted("weapons", self._book.weapons.find(text).name)

    def _item(self, text: str) -> str:
        name = self._book.item_name(text)
        self.found.update(item_entries(self._book, name))
        return name

    def _goods(self, text: str) -> str:
        if (name := self._book.items.find(text)) not in self._book.goods:
            raise RuleError(f"{name} is not among the goods")
        return self._noted("goods", name)

    def _effect(self, text: str) -> str:
        return self._noted("effects", self._book.effects.find(text).name)

    def _effect_or_own(self, text: str) -> str:
        name = self._book.effects.name_of(text)
        return self._noted("effects", name) if name else text

    def _monster(self, text: str) -> str:
        if name := self._book.monsters.name_of(text):
            self._noted("monsters", name)
        return text

    def _property(self, text: str) -> str:
        """A game that has no properties takes any word."""
        found, known = re.fullmatch(r"(.*?) ?(\([0-9]{1,2}\))?", text), self._book.properties
        assert found
        return (
            Index("weapon property", {name: name for name in known}).find(found[1]) + (found[2] or "")
            if known
            else text
        )

    def _modifier(self, modifier: Modifier) -> Modifier:
        """Beyond what a player may type, an entry can be immune to anything, and can pierce spell resistance."""
        if modifier.how == "immune" or modifier.to == "penetration":
            return modifier
        [known] = self._book.modifiers(str(modifier))
        if skill := self._book.skills.get(known.to):
            self.found.update(skill_entries(skill))
        return known


def _damage_types(text: str) -> str:
    """`|` is either, and `;` both."""
    text = re.sub(r" and |, ?", ";", re.sub(" or |/", "|", text))
    return re.sub(r"[^|;]+", lambda each: _DAMAGE.find(spelled(each[0].strip())), text)


def with_what_they_need(book: Book, keys: Iterable[Key]) -> dict[Key, str]:
    """Of these entries and of all that they name, those that are not built in, each with its text."""
    found: dict[Key, str] = {}
    waiting = sorted(keys)
    while waiting:
        section, name = key = waiting.pop()
        layers = (each for each in (book, book.base) if each and name in each.texts.get(section, ()))
        if key not in found and (layer := next(layers, None)):
            found[key], links = layer.texts[section][name], Links(book)
            try:
                tidy_entry(MODELS[section], json.loads(found[key]), key, links)
            except (RuleError, ValueError):
                continue  # A damaged entry is kept as it is, and must not stop its pack from being mended.
            waiting += sorted(links.found)
    return found
