"""Monsters, and the figures that follow from a challenge rating, a role and a type."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rules.content.abilities import CreatureType, DamageSpec, Defence, EffectSpec
from rules.content.formulas import Formula
from rules.content.modifiers import Modifier, Modifiers, parse_modifiers
from rules.fields import EntryName
from rules.model import Model
from rules.names import fold, words

TABLES_FILE = Path(__file__).parents[1] / "games/swords_and_magic/data/monster_tables.toml"
_TABLES = tomllib.loads(TABLES_FILE.read_text(encoding="utf-8"))
_ROWS = [dict(zip(_TABLES["columns"], row, strict=True)) for row in _TABLES["rows"]]
FIGURES: tuple[str, ...] = tuple(_TABLES["columns"][1:])
MAX_CR = 30
Role = Literal["balanced", "artillery", "bard", "brute", "caster", "controller", "lurker", "skirmisher", "soldier"]
Size = Literal["fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"]
_ANY_CASE = BeforeValidator(lambda given: fold(given) if isinstance(given, str) else given)
MAX_FIGURE = 100
ROLLS_LESS = 11
"""Where a fixed number has to roll, it is d20 + that number − 11."""
_Number = Annotated[int, Field(ge=0, le=MAX_FIGURE)]
_Points = Annotated[int, Field(ge=0, le=9999)]


def _fraction(given: object) -> object:
    found = isinstance(given, str) and re.fullmatch(r"1 ?[/⁄] ?([1-9])", fold(given))
    return 1 / int(found[1]) if found else given


def _usual(figure: str) -> Callable[[dict[str, Any]], int]:
    """The figure of a monster that leaves it out: its CR's, as its role moves it."""

    def look_up(monster: dict[str, Any]) -> int:
        row = int(monster.get("cr", 0))
        change: int = _TABLES["roles"].get(monster.get("role"), {}).get(figure, 0)
        if figure not in ("hp", "damage"):
            return int(_ROWS[row][figure]) + change
        if figure == "hp" and row + change < 0:
            return int(_TABLES["hp_below"][-1 - row - change])
        return int(_ROWS[min(max(row + change, 0), MAX_CR)][figure])

    return look_up


class MonsterAbility(Model):
    """With no `against`, its damage and effect need no roll. With none of the three, it is for the table to play."""

    use: Annotated[str, Field(max_length=40)] = ""
    """When or how often, such as `3/day` or `on hit`."""
    against: Defence | None = None
    dc: _Number | None = None
    """Only one that it has of its own: see `Monster.dc_of`."""
    area: bool = False
    damage: DamageSpec | None = None
    effect: EffectSpec | None = None
    """With no `lasts`, it stays until removed."""
    kills: bool = False
    descriptors: tuple[str, ...] = ()
    """What a bonus or an immunity may be against, such as `poison`."""
    summary: Annotated[str, Field(max_length=300)] = ""


class Monster(Model):
    name: EntryName
    short_name: EntryName = Field(default_factory=lambda monster: monster.get("name", ""))
    """What a fight calls it: Frost Giant, for the book's Giant (Frost)."""
    aliases: tuple[EntryName, ...] = ()
    cr: Annotated[float, BeforeValidator(_fraction), Field(ge=0, le=MAX_CR)] = 0.5
    role: Annotated[Role, _ANY_CASE] = "balanced"
    size: Annotated[Size, _ANY_CASE] = "medium"
    type: Annotated[CreatureType, _ANY_CASE] = "humanoid"
    subtypes: tuple[Annotated[str, _ANY_CASE], ...] = ()
    hp: Annotated[_Points, Field(ge=1)] = Field(default_factory=_usual("hp"))
    ac: _Number = Field(default_factory=_usual("ac"))
    attack: _Number = Field(default_factory=_usual("attack"))
    damage: _Points = Field(default_factory=_usual("damage"))
    damage_dice: Formula | None = None
    """Rolled in place of `damage`, in a game with no XR."""
    good_save: _Number = Field(default_factory=_usual("good_save"))
    poor_save: _Number = Field(default_factory=_usual("poor_save"))
    primary_dc: _Number = Field(default_factory=_usual("primary_dc"))
    secondary_dc: _Number = Field(default_factory=_usual("secondary_dc"))
    modifiers: Modifiers = ()
    """Its own. `all_modifiers` adds those of its type."""
    regenerates: _Points = 0
    """Hit points a round, even from 0, unless a type of damage in `stopped_by` finished it."""
    stopped_by: tuple[str, ...] = ()
    heals: _Points = 0
    """Hit points a round, while it is up."""
    abilities: Annotated[dict[EntryName, MonsterAbility], Field(max_length=25)] = Field(default_factory=dict)

    @property
    def cr_text(self) -> str:
        return str(Fraction(self.cr).limit_denominator(10)) if self.cr < 1 else f"{self.cr:g}"

    @property
    def good_defence(self) -> Literal["fortitude", "reflexes", "will"]:
        if self.type != "undead" and self.role in ("soldier", "brute"):
            return "fortitude"
        if self.type != "undead" and self.role in ("skirmisher", "lurker", "artillery"):
            return "reflexes"
        return "will"

    @property
    def all_modifiers(self) -> tuple[Modifier, ...]:
        """Its own and those of its type and subtypes, each with a source that a reply can name."""
        return _with_traits(self.modifiers, (self.type, *self.subtypes))

    def dc_of(self, ability: MonsterAbility) -> int:
        """What a defence against it must reach."""
        if ability.dc is not None:
            return ability.dc
        return self.attack if ability.against in ("ac", "touch") else self.primary_dc


def _source(modifier: Modifier) -> str:
    if modifier.how == "resist":
        return {"weapons": "damage reduction", "spells": "spell resistance"}.get(modifier.to, "resistance")
    return {"immune": "immunity", "vulnerable": "vulnerability"}.get(modifier.how, "its nature")


@lru_cache(maxsize=512)
def _with_traits(own: tuple[Modifier, ...], types: tuple[str, ...]) -> tuple[Modifier, ...]:
    traits = [each for name in types for each in parse_modifiers(_TABLES["types"].get(name, ""))]
    return tuple(each._replace(source=_source(each)) for each in dict.fromkeys((*own, *traits)))


def monster_aliases(names: Collection[str], monsters: Iterable[Monster]) -> dict[str, str]:
    """A name outranks another monster's alias, and a later monster's alias an earlier one's."""
    aliases = {
        "".join(words(alias)): (alias, monster.name)
        for monster in monsters
        for alias in (monster.short_name, *monster.aliases)
    }
    taken = {"".join(words(name)) for name in names}
    return dict(pair for key, pair in aliases.items() if key not in taken)
