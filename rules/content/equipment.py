"""The entries that a character carries: weapons, armor and goods."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.content.abilities import Ability
from rules.content.formulas import NAMED, Formula, check_formula, filled, mean
from rules.content.modifiers import Modifiers
from rules.content.outcomes import EffectSpec
from rules.errors import RuleError
from rules.fields import Name, Words, XRCost, checked, default_by
from rules.model import Model
from rules.scores.attributes import Attribute

CHARGE_POOL = "charges"
UNARMED = "Unarmed Strike"
UNARMED_COMBAT = "Unarmed Combat"

_Gold = Annotated[float, Field(ge=0, le=1_000_000)]
_Pounds = Annotated[float, Field(ge=0, le=10_000)]
_Feet = Annotated[int, Field(ge=1, le=5000)]
_SMALLER = {
    **{"1d3": "1d2", "1d4": "1d3", "1d6": "1d4", "1d8": "1d6", "1d10": "1d8", "1d12": "1d10"},
    **{"2d4": "1d6", "2d6": "1d10", "2d8": "2d6", "2d10": "2d8"},
}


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


class Weapon(Model):
    """A weapon, which is also the skill that trains it."""

    name: str
    category: Literal["simple", "martial", "unarmed"] = "simple"
    """A `simple` weapon is quicker to learn than a `martial` one. Only Unarmed Strike is `unarmed`."""
    cost_xr: XRCost = default_by("category", {"unarmed": 0}, 1)
    """The XR that one training roll costs."""
    advance_die: Literal["1", "1d2"] = default_by("category", {"simple": "1d2"}, "1")
    """What a successful training roll adds to the score. Left out: `1d2` for a simple weapon, and `1` for any other."""
    hands: Literal["light", "one", "two", "ranged"] = "one"
    """How it is held: a `light` weapon, in `one` hand, in `two` hands, or a `ranged` weapon."""
    damage: _Damage = "1d6"
    """Its damage as plain dice, or `none`."""
    damage_small: _Damage = Field(default_factory=lambda given: _SMALLER.get(dice := given.get("damage", ""), dice))
    """Its damage for a Small character. Left out: one die size smaller."""
    group: str = ""
    """A name that similar weapons share. A score in one of them counts half for the others."""
    crit_range: Annotated[str, AfterValidator(checked(_crit_range))] = default_by("damage", {"": ""}, "20")
    """The d20 rolls that can be a critical hit, such as `19-20`."""
    crit_multiplier: Annotated[int, Field(ge=1, le=5)] = default_by("damage", {"": 1}, 2)
    """How many times its damage a critical hit deals."""
    range_ft: _Feet | None = default_by("hands", {"ranged": 30}, None)
    """Its range increment in feet. Left out: 30 for a ranged weapon, and none for any other."""
    long_range_ft: _Feet | None = None
    """In 5e, the furthest that it reaches, with disadvantage."""
    versatile: _Damage = ""
    """In 5e, its damage in two hands."""
    mastery: str = ""
    """In 5e, its mastery property, such as `Vex`."""
    damage_type: str = default_by("damage", {"": ""}, "bludgeoning")
    """Its type of damage. For two, write `piercing or slashing`, or `bludgeoning and piercing`."""
    properties: Words = ()
    """Weapon properties from the book, such as `Finesse`, `Reach` or `Thrown`. `/lookup` explains each."""
    price_gp: _Gold = 0
    """Its price in gold pieces: `0.5` is 5 sp."""
    weight_lb: _Pounds = 0
    """Its weight in pounds."""
    ammunition: str = ""
    """The name of the goods that it shoots, such as `Arrows`."""
    modifiers: Modifiers = ()
    """Its bonuses. Those to attack and damage count for attacks with it, and the others while it is worn."""
    is_item: bool = True
    """False for what is not bought or carried: a fist, or a bash with the shield that is worn."""

    @property
    def skill(self) -> str:
        """The name of the skill that trains it."""
        return UNARMED_COMBAT if self.name == UNARMED else self.name

    @property
    def property_names(self) -> list[str]:
        """Without the number that one may have in brackets."""
        return [each.partition("(")[0] for each in self.properties]

    @property
    def damage_types(self) -> set[str]:
        return set(self.damage_type.replace(";", "|").split("|")) - {""}

    @property
    def damage_kind(self) -> str:
        return self.damage_type.replace("|", " or ").replace(";", " and ")


class WeaponProperty(Model):
    summary: str = ""
    attribute: Attribute | None = None
    """One that may stand in for Strength."""
    needs_score: int = 0
    """The Strength, or for a ranged weapon the Dexterity, without which it attacks with disadvantage."""
    dice: str = ""
    """Notation that follows its damage dice."""
    ends: int = 1
    """How many of them attack."""
    reach: dict[str, tuple[int, int]] = Field(default_factory=dict)
    """The least and the most feet that it strikes at on a map, by the weapon's name or else by `any`."""
    thrown: bool = False
    two_handed: bool = False
    light: bool = False
    """Another such weapon makes an extra attack."""
    nicks: bool = False
    """That extra attack takes no bonus action."""
    reaches: bool = False
    grazes: bool = False
    """A miss deals the attribute's modifier."""
    cleaves: bool = False
    """Once a turn, a hit goes on to a second creature."""
    loading: bool = False
    """It shoots once a round."""
    rerolls: bool = False
    """One miss a round is rolled again."""
    knocks_out: bool = False
    no_damage: bool = False
    """`against` and `effects` count only for a weapon that deals none."""
    against: str = ""
    effects: dict[str, EffectSpec] = Field(default_factory=dict)
    """What a hit gives, by the weapon's `hands`, by `shot`, or else by `any`."""


class AttackOption(Model):
    feat: str = ""
    label: str = ""
    """Left out, the feat's name."""
    made: Literal["melee", "ranged"] | None = None
    needs: Literal["nothing", "an ally", "the table"] = "nothing"
    """What must say that it applies."""
    most: int | str = 0
    """Its highest amount: a number, the `weapon`'s score, or a talent's total. With 0 it takes no amount."""
    amounts: tuple[int, ...] = ()
    """Those that a panel offers. With none, the amount may be left out."""
    modifiers: Modifiers = ()
    """For each point of its amount."""
    guard: Modifiers = ()
    """As `modifiers`, until the attacker's next attack."""
    only_with: tuple[str, ...] = ()
    """Weapons, by name or as `category hands`. Any other gets the `refusal`."""
    refusal: str = ""
    unburdened: bool = False
    """It needs no armor on, and a light load."""
    instead: Ability | None = None
    """What it does in place of one attack, to a target at most one size larger."""


class Armor(Model):
    """A suit of armor or a shield."""

    name: str
    category: Literal["light", "medium", "heavy", "shield"] = "light"
    """It decides which proficiency is needed, and the figures that are left out."""
    ac_bonus: Annotated[int, Field(ge=0, le=30)] = default_by("category", {"light": 2, "medium": 4, "heavy": 6}, 1)
    """What it adds to AC. Left out: 2 if light, 4 if medium, 6 if heavy, and 1 for a shield."""
    max_dex: Annotated[int, Field(ge=0, le=30)] | None = default_by(
        "category", {"light": 6, "medium": 3, "heavy": 1}, None
    )
    """The highest Dexterity modifier that counts for AC. Left out: 6 if light, 3 if medium, 1 if heavy, and no limit
    for a shield."""
    check_penalty: Annotated[int, Field(ge=-30, le=0)] = default_by(
        "category", {"light": 0, "medium": -4, "heavy": -6}, -1
    )
    """The penalty to skills that armor hinders. Left out: 0 if light, -4 if medium, -6 if heavy, and -1 for a
    shield."""
    speed_30: _Feet | None = default_by("category", {"medium": 20, "heavy": 20}, None)
    """The speed of a wearer who usually moves 30 feet. Left out: 20 if medium or heavy."""
    speed_20: _Feet | None = default_by("category", {"medium": 15, "heavy": 15}, None)
    """The speed of a wearer who usually moves 20 feet. Left out: 15 if medium or heavy."""
    strength: int = Field(0, ge=0, le=30)
    """In 5e, the Strength without which its wearer is 10 feet slower."""
    metal: bool = False
    """Whether it is made of metal, which stops Wild Shape."""
    weapon: str = ""
    """For a shield: the name of the weapon that it counts as while it is worn."""
    is_buckler: bool = False
    """For a shield: it leaves the hand free, though attacks with that hand take a penalty."""
    feat: str = ""
    """The feat that it needs, if that is not the usual one for its category."""
    price_gp: _Gold = 0
    """Its price in gold pieces: `0.5` is 5 sp."""
    weight_lb: _Pounds = 0
    """Its weight in pounds."""
    modifiers: Modifiers = ()
    """Bonuses that count while it is worn."""

    @property
    def is_shield(self) -> bool:
        return self.category == "shield"

    @property
    def proficiency(self) -> str:
        """The feat that lifts the untrained penalties."""
        return self.feat or ("Shield Proficiency" if self.is_shield else f"Armor Proficiency ({self.category.title()})")


class Goods(Model):
    """Any item that is not a weapon or armor."""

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
    """The part of the shop in which it is listed."""
    price_gp: _Gold | None = None
    """The price of one, in gold pieces. Left out, it cannot be bought or sold."""
    weight_lb: _Pounds = 0
    """The weight of one, in pounds."""
    quarter_weight_if_small: bool = False
    """Whether it weighs a quarter as much for a Small character, as clothes do."""
    bundle: int = Field(1, ge=1, le=1000)
    """How many are bought at a time, unless the buyer gives a number."""
    modifiers: Modifiers = ()
    """Bonuses that count while it is worn."""
    tool: bool = False
    """Whether its modifiers count while it is only carried."""
    tool_group: Literal["artisan's tools", "gaming sets", "musical instruments", "other tools"] | None = None
    """In 5e, it makes it a tool that one can be proficient with."""
    tool_ability: Attribute = "dex"
    """In 5e, the ability of a check with that tool."""
    contains: dict[Name, Annotated[int, Field(ge=1, le=1000)]] = Field(default_factory=dict)
    """In 5e, the items that a pack of equipment unpacks into, each with how many."""
    rarity: Literal["common", "uncommon", "rare", "very rare", "legendary", "artifact"] | None = None
    """In 5e, for a magic item."""
    attunement: bool = False
    """In 5e, whether it works only for one who has attuned to it, with `/gear wear`."""
    attuned_by: Words = ()
    """Who can attune to it: classes, species, or `spellcaster`. Left out: anyone."""
    made_from: Words = ()
    """In 5e, the weapons or armor that it can be, the usual one first. That one's price is added to its own."""
    plus: int = Field(0, ge=0, le=5)
    """For one that is `made_from` a weapon or armor: its bonus to attack and damage, or to AC."""
    unhindering: bool = False
    """For armor: it needs no Strength, and does not hinder Stealth."""
    on_hit: tuple[Ability, ...] = ()
    """For a weapon: what follows each of its hits. Damage with no type is of the weapon's."""
    on_20: tuple[Ability, ...] = ()
    """For a weapon: what also follows a hit whose d20 shows 20."""
    raises: Attribute | None = None
    """In 5e, a score that is 2 higher while it is worn, up to 20."""
    holds_lb: _Pounds = 0
    """In 5e, the pounds of other gear that weigh nothing inside it."""
    powers: dict[Name, Ability] = Field(default_factory=dict)
    """In 5e, what `/gear use` does with it, each under a name. One `costs` charges, or has its own `uses` a day."""
    consumed: Literal["drunk", "thrown", "spent"] | None = None
    """In 5e, using it uses it up. What is `drunk` takes a bonus action, and what is `thrown` takes one attack."""
    charges: int = Field(0, ge=0, le=100)
    """In 5e, how many it holds."""
    regains: Formula | None = None
    """The charges that come back at dawn, which a long rest brings."""
    when_empty: Literal["stays", "may break", "is gone"] = "stays"
    """What its last charge does to it. One that `may break` does so when a d20 shows 1."""
    wand_of: Words = ()
    """Makes it a wand of this spell. If several are listed, the first wand of a stack has the first, and so on."""
    summary: str = ""
    """A sentence or two, for `/lookup`."""

    @property
    def pools(self) -> dict[str, int]:
        """What one of it has to spend: its `charges`, and the daily uses of each power that has its own."""
        daily = {name: int(mean(filled(each.uses, {}))) or 1 for name, each in self.powers.items() if each.uses}
        return ({CHARGE_POOL: self.charges} if self.charges else {}) | daily
