"""The rulebook's rows: skills, spells, weapons, armor and goods."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from rules.content.abilities import Ability
from rules.content.formulas import NAMED, check_formula
from rules.content.modifiers import Modifiers
from rules.errors import RuleError
from rules.fields import checked
from rules.model import Model
from rules.scores.attributes import Attribute

_AllOf = Annotated[tuple[str, ...], BeforeValidator(lambda cell: cell.split(";") if isinstance(cell, str) else cell)]
_DEFENCES = {"ac": "AC", "touch": "Touch AC", "fortitude": "Fortitude", "reflexes": "Reflexes", "will": "Will"}
UNARMED = "Unarmed Strike"
UNARMED_COMBAT = "Unarmed Combat"
WeaponKind = Literal["melee", "ranged", "thrown"]


_Cost = Annotated[int, Field(ge=0, le=100)]
_Gold = Annotated[float, Field(ge=0, le=1_000_000)]
_Pounds = Annotated[float, Field(ge=0, le=10_000)]
_Feet = Annotated[int, Field(ge=1, le=5000)]
_SMALLER = {
    **{"1d3": "1d2", "1d4": "1d3", "1d6": "1d4", "1d8": "1d6", "1d10": "1d8", "1d12": "1d10"},
    **{"2d4": "1d6", "2d6": "1d10", "2d8": "2d6", "2d10": "2d8"},
}


def _by(key: str, usual: dict[Any, Any], otherwise: Any) -> Any:
    """A default that follows an earlier field."""
    return Field(default_factory=lambda given: usual.get(given.get(key), otherwise))


def _damage(text: str) -> str:
    if text.lower() in ("", "none"):
        return ""
    if NAMED.search(text.lower()):
        raise RuleError("a weapon's damage is plain dice, such as 1d6, or none")
    return check_formula(text.lower().replace(" ", ""))


def _crit_range(text: str) -> str:
    if not (found := re.fullmatch(r"(?:(1[1-9]|20)(?: ?[-–] ?20)?)?", text)):
        raise RuleError("it must run from 11 or more to 20, such as 19-20")
    return found[1] or "" if found[1] in (None, "20") else f"{found[1]}-20"


_Damage = Annotated[str, Field(max_length=20), AfterValidator(checked(_damage))]


class SkillRow(Model):
    name: str
    kind: Literal["core", "ordinary", "extraordinary", "supernatural", "feat"] = "ordinary"
    cost_xr: _Cost = _by("kind", {"ordinary": 1}, 2)
    key_ability: Attribute | None = _by("kind", {"ordinary": "int"}, None)
    key_ability_alt: Attribute | None = None
    armor_penalty: bool = False
    repeatable: bool = False
    requires: _AllOf = ()
    summary: str = ""
    scored: bool = _by("kind", {"feat": False}, True)
    activation_roll: bool = False
    modifiers: Modifiers = ()
    """What having it gives. Amounts may name `skill`, and an occasion `specialty`."""


def _advance_die(spell: dict[str, Any]) -> Literal["1d4", "1d6"]:
    return "1d6" if spell.get("tier") == 0 or spell.get("self_only") == "yes" else "1d4"


class Spell(Ability):
    """Its casting time, range, duration, defence and attack are words to show. Its Working is what the bot does."""

    name: str
    tier: int = Field(1, ge=0, le=9)
    self_only: Literal["yes", "optional", "no"] = "no"
    school: str = "universal"
    descriptors: _AllOf = ()
    casting_time: str = "1 action"
    range: str = "close"
    duration: str = Field(default_factory=lambda spell: spell.get("lasts") or "instantaneous")
    defence: str = Field(default_factory=lambda spell: _DEFENCES.get(spell.get("against"), "none"))
    attack: Literal["none", "melee", "ranged"] = "none"
    summary: str = ""
    cost_xr: _Cost = Field(default_factory=lambda spell: max(spell.get("tier", 1), 1))
    advance_die: Literal["1d4", "1d6"] = Field(default_factory=_advance_die)


class Weapon(Model):
    name: str
    category: Literal["simple", "martial", "unarmed"] = "simple"
    cost_xr: _Cost = _by("category", {"unarmed": 0}, 1)
    advance_die: Literal["1", "1d2"] = _by("category", {"simple": "1d2"}, "1")
    hands: Literal["light", "one", "two", "ranged"] = "one"
    damage: _Damage = "1d6"
    damage_small: _Damage = Field(default_factory=lambda given: _SMALLER.get(dice := given.get("damage", ""), dice))
    group: str = ""
    crit_range: Annotated[str, AfterValidator(checked(_crit_range))] = _by("damage", {"": ""}, "20")
    crit_multiplier: Annotated[int, Field(ge=1, le=5)] = _by("damage", {"": 1}, 2)
    range_ft: _Feet | None = _by("hands", {"ranged": 30}, None)
    damage_type: str = _by("damage", {"": ""}, "bludgeoning")
    properties: _AllOf = ()
    price_gp: _Gold = 0
    weight_lb: _Pounds = 0
    ammunition: str = ""
    """The goods that it shoots."""
    modifiers: Modifiers = ()
    """Those to attack and damage count for attacks with it, and the rest while it is worn."""
    is_item: bool = True
    """False for what is not bought or carried: a fist, or a bash with the shield that is worn."""

    @property
    def base(self) -> str:
        """The book's name for it, whatever its item is called."""
        return self.name

    @property
    def skill(self) -> str:
        """The name of the skill that trains it."""
        return UNARMED_COMBAT if self.name == UNARMED else self.base

    @property
    def kinds(self) -> set[WeaponKind]:
        thrown: set[WeaponKind] = {"thrown"} if "Thrown" in self.properties else set()
        return (thrown or {"ranged"}) if self.hands == "ranged" else {"melee", *thrown}

    @property
    def damage_types(self) -> set[str]:
        return set(self.damage_type.replace(";", "|").split("|")) - {""}

    @property
    def damage_kind(self) -> str:
        return self.damage_type.replace("|", " or ").replace(";", " and ")


class Armor(Model):
    name: str
    category: Literal["light", "medium", "heavy", "shield"] = "light"
    ac_bonus: Annotated[int, Field(ge=0, le=30)] = _by("category", {"light": 2, "medium": 4, "heavy": 6}, 1)
    max_dex: Annotated[int, Field(ge=0, le=30)] | None = _by("category", {"light": 6, "medium": 3, "heavy": 1}, None)
    check_penalty: Annotated[int, Field(ge=-30, le=0)] = _by("category", {"light": 0, "medium": -4, "heavy": -6}, -1)
    speed_30: _Feet | None = _by("category", {"medium": 20, "heavy": 20}, None)
    speed_20: _Feet | None = _by("category", {"medium": 15, "heavy": 15}, None)
    metal: bool = False
    """It stops Wild Shape."""
    weapon: str = ""
    """For a shield: the weapon that it is when worn."""
    is_buckler: bool = False
    """For a shield: it leaves the hand free, though attacks with that hand take a penalty."""
    feat: str = ""
    """The feat that it needs, if that is not the usual one for its category."""
    price_gp: _Gold = 0
    weight_lb: _Pounds = 0
    modifiers: Modifiers = ()

    @property
    def is_shield(self) -> bool:
        return self.category == "shield"

    @property
    def proficiency(self) -> str:
        """The feat that lifts the untrained penalties."""
        return self.feat or ("Shield Proficiency" if self.is_shield else f"Armor Proficiency ({self.category.title()})")


class Goods(Model):
    name: str
    category: Literal[
        "adventuring gear",
        "ammunition",
        "alchemy",
        "tools",
        "clothing",
        "food and lodging",
        "mounts",
        "transport",
        "magic",
    ] = "adventuring gear"
    price_gp: _Gold | None = None
    """For one. Left out, no shop deals in it."""
    weight_lb: _Pounds = 0
    quarter_weight_if_small: bool = False
    bundle: int = Field(1, ge=1, le=1000)
    """How many are bought at a time, unless the buyer says otherwise."""
    modifiers: Modifiers = ()
    """They count while it is worn."""
    tool: bool = False
    """Its modifiers count for as long as it is carried."""
    wand_of: _AllOf = ()
    """It is a wand of a spell. With several, each of a stack holds the next."""
    summary: str = ""
