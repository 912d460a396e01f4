"""Monsters, and the figures that follow from a challenge rating, a role and a type."""

import math
import re
import tomllib
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field

from rules.content.abilities import Ability
from rules.content.formulas import Formula
from rules.content.modifiers import Modifier, Modifiers, parse_modifiers
from rules.content.outcomes import CreatureType, EffectSpec, OneOrMore, Size
from rules.content.vocabulary import CONTEST
from rules.fields import EntryName
from rules.model import Model
from rules.names import fold, squashed

TABLES_FILE = Path(__file__).parents[1] / "games/swords_and_magic/data/monster_tables.toml"
_TABLES = tomllib.loads(TABLES_FILE.read_text(encoding="utf-8"))
_ROWS = [dict(zip(_TABLES["columns"], row, strict=True)) for row in _TABLES["rows"]]
FIGURES: tuple[str, ...] = tuple(_TABLES["columns"][1:])
TEMPLATES: dict[str, dict[str, str]] = _TABLES["templates"]
LEFT_TO_THE_TABLE: dict[str, str] = _TABLES["by_hand"]
MAX_CR = 30
Role = Literal["balanced", "artillery", "bard", "brute", "caster", "controller", "lurker", "skirmisher", "soldier"]
Sense = Literal["darkvision", "blindsight", "blindsense", "tremorsense", "truesight", "scent", "low-light vision"]
_ANY_CASE = BeforeValidator(lambda given: fold(given) if isinstance(given, str) else given)
MAX_FIGURE = 100
BASE_DC = 8
"""In 5e, a spell's save DC is this much more than its attack bonus."""
_BARELY_WALKS = 10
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


class MonsterAbility(Ability):
    """One of a monster's abilities. With no `against`, it needs no roll. If it does nothing, the table plays it."""

    use: Annotated[str, Field(max_length=40)] = ""
    """A note on when it is used, which is only shown. The bot goes by `uses`, `recharge` and `when`."""
    effects: Annotated[tuple[EffectSpec, ...], OneOrMore] = Field(
        (), validation_alias=AliasChoices("effects", "effect")
    )
    """The effects that a hit gives. The key can also be written `effect`."""
    usual_damage: Annotated[int, Field(ge=0, le=10)] = 0
    """It deals the monster's own `damage`, so many times over."""
    casting_skill: _Number | None = None
    """For a spell in Swords & Magic: the skill with which it is cast. Left out: the monster's Hit Dice."""
    knocks_out: bool = False
    """Whether its damage knocks out, and never kills."""
    by_its_user: bool = False
    """Whether the condition of `target_must_be` has to be one that its user gave."""
    holds: Annotated[int, Field(ge=0, le=20)] = 0
    """How many its user can grapple, swallow or cling to at a time. Past that, a hit gives no effect. With 0, any
    number."""
    needs_room: bool = False
    """Whether it cannot be aimed at anybody new, once it `holds` as many as it can, or its effect has no `room`."""
    not_while: Annotated[str, Field(max_length=100)] = ""
    """One of the monster's abilities. While that holds anybody, this cannot be used."""
    strikes_back: Annotated[str, Field(max_length=100)] = ""
    """For a 5e parry: the monster's attack that follows it, if the attacker is in reach."""
    follows_up: Annotated[str, Field(max_length=100)] = ""
    """The monster's attack that follows a hit, on a target that is small enough for this one's effects."""
    from_hp: Annotated[int, Field(ge=0, le=1000)] = 0
    """For one that goes off when a 5e monster is `damaged`: the hit points that it must have left."""
    basic_actions: tuple[str, ...] = ()
    """Actions of the game, such as `Dash` and `Hide`, of which it takes one."""
    modifiers: Modifiers = ()
    """For a trait: what it always gives the monster."""
    descriptors: tuple[str, ...] = ()
    """Words such as `poison`, which a bonus or an immunity can be against. With `injury`, it follows only a hit that
    deals damage."""
    summary: Annotated[str, Field(max_length=300)] = ""
    """A sentence or two, for the GM."""


class Monster(Model):
    """A foe or an ally. Each figure that is left out comes from its `cr` and `role`."""

    name: EntryName
    short_name: EntryName = Field(default_factory=lambda monster: monster.get("name", ""))
    """What a fight calls it, such as Frost Giant for Giant (Frost). Left out: its name."""
    aliases: tuple[EntryName, ...] = ()
    """Other names that it can be typed by."""
    cr: Annotated[float, BeforeValidator(_fraction), Field(ge=0, le=MAX_CR)] = 0.5
    """Its challenge rating, such as `2` or `"1/2"`."""
    role: Annotated[Role, _ANY_CASE] = "balanced"
    """How it fights. This moves its figures, and decides which save is its good one."""
    size: Annotated[Size, _ANY_CASE] = "medium"
    """Its size."""
    type: Annotated[CreatureType, _ANY_CASE] = "humanoid"
    """Its type. Some types bring immunities."""
    subtypes: tuple[Annotated[str, _ANY_CASE], ...] = ()
    """Words such as `fire` or `evil`, which a bonus can be against. Some bring immunities."""
    hp: Annotated[_Points, Field(ge=1)] = Field(default_factory=_usual("hp"))
    """Its hit points."""
    ac: _Number = Field(default_factory=_usual("ac"))
    """What an attack on it must reach."""
    attack: _Number = Field(default_factory=_usual("attack"))
    """What a defence against its attack must reach. In 5e and freeform, the bonus that it adds to its d20."""
    damage: _Points = Field(default_factory=_usual("damage"))
    """The damage of its attack."""
    damage_dice: Formula | None = None
    """In 5e and freeform, dice that are rolled in place of `damage`."""
    good_save: _Number = Field(default_factory=_usual("good_save"))
    """What a magic attack on its good save must reach."""
    poor_save: _Number = Field(default_factory=_usual("poor_save"))
    """What a magic attack on its other saves, or a touch attack, must reach."""
    primary_dc: _Number = Field(default_factory=_usual("primary_dc"))
    """What a save against its abilities must reach."""
    secondary_dc: _Number = Field(default_factory=_usual("secondary_dc"))
    """A lower DC, for the GM's use."""
    scores: Annotated[tuple[_Number, ...], Field(min_length=6, max_length=6)] | None = None
    """Its Str, Dex, Con, Int, Wis and Cha."""
    bonuses: Annotated[dict[EntryName, Annotated[int, Field(ge=-20, le=100)]], Field(max_length=30)] = Field(
        default_factory=dict
    )
    """Its whole bonus for a save, a skill or initiative, as in `{ "dex save" = 5, stealth = 6, initiative = 2 }`."""
    hit_dice: _Number | None = None
    """Its Hit Dice. Left out: its `cr`, rounded up."""
    natural_armor: _Number = 0
    """What a character who takes its form adds to AC."""
    speed: _Points = 30
    """Its speed on land, in feet."""
    speeds: dict[Literal["fly", "swim", "climb", "burrow"], _Points] = Field(default_factory=dict)
    """Its other speeds."""
    senses: dict[Sense, _Points] = Field(default_factory=dict)
    """How far each of its senses reaches, in feet. 0 is for one that has no range."""
    languages: Annotated[tuple[str, ...], OneOrMore, Field(max_length=10)] = ()
    """What it speaks and understands, with any telepathy. It is only shown."""
    xp: Annotated[int, Field(ge=0, le=1_000_000)] | None = None
    """In 5e, the experience that it is worth. Left out: that of its `cr`."""
    legendary: _Number = 0
    """The legendary actions that it has each round."""
    modifiers: Modifiers = ()
    """Its resistances, immunities and bonuses, beside those of its type."""
    regenerates: _Points = 0
    """The hit points that it regains each round, even from 0."""
    stopped_by: tuple[str, ...] = ()
    """The types of damage that finish it in spite of `regenerates`."""
    heals: _Points = 0
    """The hit points that it regains each round while it is up."""
    abilities: Annotated[dict[EntryName, MonsterAbility], Field(max_length=50)] = Field(default_factory=dict)
    """Its abilities, by name."""

    @property
    def cr_text(self) -> str:
        return str(Fraction(self.cr).limit_denominator(10)) if self.cr < 1 else f"{self.cr:g}"

    @property
    def level(self) -> int:
        """Its Hit Dice, whether they are given or not."""
        return self.hit_dice or max(1, math.ceil(self.cr))

    @property
    def has_hands(self) -> bool:
        """Whether a character in its form can use weapons and gear."""
        return self.type in ("humanoid", "monstrous humanoid", "giant", "fey")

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
        return (*_with_traits(self.modifiers, (self.type, *self.subtypes)), *self._of_abilities)

    @property
    def top_speed(self) -> int:
        """The fastest of its speeds in the open. One that only swims, or a beast that barely walks, is met in water."""
        if self.type == "beast" and self.speed <= _BARELY_WALKS:
            return max(self.speed, self.speeds.get("fly", 0), self.speeds.get("swim", 0))
        return max(self.speed, self.speeds.get("fly", 0)) or self.speeds.get("swim", 0)

    @property
    def own_modifiers(self) -> tuple[Modifier, ...]:
        return (*_with_traits(self.modifiers, ()), *self._of_abilities)

    @property
    def _of_abilities(self) -> list[Modifier]:
        return [each.but(source=name) for name, trait in self.abilities.items() for each in trait.modifiers]

    @property
    def athletics(self) -> int:
        """Its side of a grapple, a shove or a trip, as a fixed number."""
        return self.good_save if self.role in ("soldier", "brute") else self.poor_save

    def dc_of(self, ability: Ability) -> int:
        """What a defence against it must reach."""
        if ability.dc is not None:
            return ability.dc
        if ability.against == CONTEST:
            return self.athletics
        return self.attack if ability.against in ("ac", "touch") else self.primary_dc


def _source(modifier: Modifier) -> str:
    if modifier.how == "resist":
        return {"weapons": "damage reduction", "spells": "spell resistance"}.get(modifier.to, "resistance")
    return {"immune": "immunity", "vulnerable": "vulnerability"}.get(modifier.how, "its nature")


@lru_cache(maxsize=512)
def _with_traits(own: tuple[Modifier, ...], types: tuple[str, ...]) -> tuple[Modifier, ...]:
    traits = [each for name in types for each in parse_modifiers(_TABLES["types"].get(name, ""))]
    return tuple(each.but(source=_source(each)) for each in dict.fromkeys((*own, *traits)))


def monster_aliases(names: Collection[str], monsters: Iterable[Monster]) -> dict[str, str]:
    """A name outranks another monster's alias, and a later monster's alias an earlier one's."""
    aliases = {
        squashed(alias): (alias, monster.name)
        for monster in monsters
        for alias in (monster.short_name, *monster.aliases)
    }
    taken = {squashed(name) for name in names}
    return dict(pair for key, pair in aliases.items() if key not in taken)
