"""A character as stored and exported: its build, its career, its gear and its wounds."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from rules.character.campaign import DEFAULT_GAME, MAX_XR, HouseRules
from rules.character.effect import MAX_EFFECTS, Effect
from rules.character.numbers import MAX_NUMBERS, Numbers
from rules.content.durations import Duration
from rules.content.features import TOP_LEVEL, LevelNumber
from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.content.money import MAX_COINS
from rules.content.monsters import Monster
from rules.content.pack import Section
from rules.content.wares import CHARGES
from rules.fields import EntryName, Name
from rules.model import Model
from rules.scores.attributes import MAX_BASE_SCORE, Scores
from rules.scores.cost_tables import TOP_SCORE

MAX_ITEMS = 500
MAX_QUANTITY = 1_000_000
MAX_WANDS = 20
"""Of one kind."""
MAX_COMPANIONS = 10
MAX_SKILLS = 600
MAX_CAREER = 3000
MAX_AMOUNT = 100_000
MAX_SCORE = 99
MAX_GIVEN = 12
"""The proficiencies, or the spells, that one write-in gives."""
MAX_WRITE_INS = 60
MAX_PICKS = 250
ARRAY = "array"
RACE_XR = "XR from race"
DESCRIPTION_LIMITS = {"pronouns": 40, "looks": 500, "background": 1000, "notes": 2000}

Status = Literal["draft", "submitted", "playing", "retired"]
CastingAbility = Literal["int", "wis", "cha"]
_Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
_ChoiceKey = Annotated[str, Field(max_length=1000)]
_Picks = Annotated[tuple[EntryName, ...], Field(max_length=MAX_PICKS)]


class AbilityRoll(Model):
    number: int = Field(ge=1, le=MAX_AMOUNT * 1000)
    dice: str = Field(max_length=600)
    totals: Scores
    claimed: bool = False
    """It came in an import, and cannot be verified."""

    @property
    def is_array(self) -> bool:
        """The campaign's array is arranged as a roll is, and has ARRAY for its dice."""
        return self.dice == ARRAY

    @property
    def label(self) -> str:
        return "the array" if self.is_array else f"roll #{self.number}"


class Purchase(Model):
    name: EntryName
    score: int = Field(ge=1, le=TOP_SCORE)
    paid: _Amount
    """XR, before a racial starting score's price comes off."""
    ability: CastingAbility | None = None
    """None casts with whichever is best."""


class WriteIn(Model):
    """Something from a book that the bot does not have, as its player describes it."""

    section: Literal["subclasses", "races", "feats", "spells"]
    name: Name
    modifiers: Modifiers = ()
    lasts: Duration | None = None
    uses: Formula | None = None
    per: Literal["short rest", "day"] = "day"
    damage: Formula | None = None
    damage_type: str = Field("", max_length=30)
    heals: Formula | None = None
    against: str | None = Field(None, max_length=30)
    tier: int = Field(1, ge=0, le=9)
    """For a spell."""
    concentration: bool = False
    ritual: bool = False
    feet: int | None = Field(None, ge=1, le=999)
    """Its range."""
    proficiencies: tuple[Name, ...] = Field((), max_length=MAX_GIVEN)
    spells: tuple[Name, ...] = Field((), max_length=MAX_GIVEN)
    """Those that it keeps always prepared."""
    takes: Literal["action", "bonus", "reaction"] = "action"
    approved: bool = False


class HitRoll(Model):
    """The Hit Die that was rolled for a level."""

    level: LevelNumber
    sides: int = Field(ge=4, le=12)
    face: int = Field(ge=1, le=12)


class Build(Model):
    scores: Scores | None = None
    """As rolled or bought, before race and increases."""
    roll: AbilityRoll | None = None
    """None for bought scores."""
    seed: EntryName | None = None
    race: EntryName | None = None
    custom_race: Name | None = None
    skills: tuple[Purchase, ...] = Field((), max_length=MAX_SKILLS)
    increases: tuple[Annotated[int, Field(ge=0, le=MAX_BASE_SCORE)], ...] = Field((0,) * 6, min_length=6, max_length=6)
    settled: dict[EntryName, int] = Field(default_factory=dict, max_length=MAX_SKILLS + 7)
    """By skill, ability or RACE_XR: the XR that keep it at what was paid, where a pack has moved its price since."""
    background: EntryName | None = None
    levels: tuple[EntryName, ...] = Field((), max_length=TOP_LEVEL)
    """The class of each level, in the order taken."""
    picks: dict[_ChoiceKey, _Picks] = Field(default_factory=dict, max_length=300)
    """The answer to each choice."""
    swapped: dict[_ChoiceKey, LevelNumber] = Field(default_factory=dict, max_length=300)
    """For a choice that can change once a level: the level at which it last did."""
    starting_gear: dict[Name, _Amount] = Field(default_factory=dict, max_length=MAX_ITEMS)
    starting_coins: int = Field(0, ge=0, le=MAX_COINS)
    """What its picks have put in its gear and purse, which other picks would take back."""
    write_ins: tuple[WriteIn, ...] = Field((), max_length=MAX_WRITE_INS)


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One event of a career. A character can have thousands, and as a `Model` each would take far more memory."""

    __pydantic_config__ = ConfigDict(extra="forbid", hide_input_in_errors=True)

    kind: Literal["award", "training", "adjustment", "hp", "xr", "experience"]
    """`hp` and `xr` are a GM's adjustments to maximum hit points and to unspent XR. `experience` is points."""
    amount: Annotated[int, Field(ge=-MAX_XR * MAX_CAREER, le=MAX_XR * MAX_CAREER)]
    """XR awarded, or the change to a score."""
    skill: EntryName | None = None
    cost: _Amount | None = None
    """For training: the XR that it took."""
    d20: Annotated[int, Field(ge=1, le=20)] | None = None
    hit_die: Annotated[int, Field(ge=1, le=8)] | None = None
    ability: CastingAbility | None = None
    claimed: bool = False

    def but(self, **changes: Any) -> "Step":
        return replace(self, **changes)


class Wand(Model):
    spell: EntryName
    charges: int = Field(ge=0, le=CHARGES)


class Item(Model):
    name: Name
    quantity: int = Field(1, ge=1, le=MAX_QUANTITY)
    worn: bool = False
    modifiers: Modifiers = ()
    owned: int = Field(0, ge=0, le=MAX_QUANTITY)
    """How many were paid for or received. A new seed keeps those."""
    wands: tuple[Wand, ...] = Field((), max_length=MAX_WANDS)
    """For a stack of wands. Those that are left out are full."""
    spent: dict[Name, _Amount] = Field(default_factory=dict, max_length=50)
    """What the whole stack has used, by the names in its `Goods.pools`."""


class Wealth(Model):
    """The roll for starting wealth."""

    kind: Literal["poor", "average", "rich"]
    coins: int = Field(ge=0, le=MAX_COINS)


class Health(Model):
    damage: _Amount = 0
    lethal: _Amount = 0
    """For a monster that regenerates: how much of that damage it cannot, as it came from fire or the like."""
    temporary: _Amount = 0
    hit_dice_spent: _Amount = 0
    successes: int = Field(0, ge=0, le=2)
    failures: int = Field(0, ge=0, le=2)
    stable: bool = False
    dead: bool = False
    spent: dict[Name, _Amount] = Field(default_factory=dict, max_length=200)
    """The uses that are gone, by the name of their pool, such as `Rage` or `slot 1`."""


class Companion(Model):
    """A lasting creature that belongs to a character."""

    key: str = Field(pattern=r"^[0-9a-f]{4}$")
    """With its owner's id, this makes its own."""
    name: Name
    kind: EntryName
    """Its name among the monsters."""
    block: Monster | None = None
    """For one from a pack: its figures as they were, so that no change of packs takes it away."""
    bond: EntryName | None = None
    """The skill or spell that gave it. None for a GM's gift."""
    tier: int | None = Field(None, ge=0, le=99)
    """That spell's, as it was cast."""
    health: Health = Health()
    effects: tuple[Effect, ...] = Field((), max_length=MAX_EFFECTS)


class Description(Model):
    pronouns: str = Field("", max_length=DESCRIPTION_LIMITS["pronouns"])
    looks: str = Field("", max_length=DESCRIPTION_LIMITS["looks"])
    background: str = Field("", max_length=DESCRIPTION_LIMITS["background"])
    notes: str = Field("", max_length=DESCRIPTION_LIMITS["notes"])


class MemberTerms(Model):
    """The campaign's rules as they apply to one member."""

    rules: HouseRules = HouseRules()
    budget: int | None = 15
    """None until the member has rolled a budget that is dice."""
    roll_number: int | None = None
    """The member's recorded ability roll."""
    table: str | None = None
    """For a character in play: a pack's point-buy table as it then was, as JSON."""
    race: str | None = None
    """For a character in play: its race as a pack had changed it, as JSON, once that pack is removed."""


class Character(Model):
    name: Name
    game: str = Field(DEFAULT_GAME, max_length=40)
    default_name: bool = False
    """The name was given by the bot, so a seed may replace it."""
    status: Status = "draft"
    build: Build = Build()
    career: tuple[Step, ...] = Field((), max_length=MAX_CAREER)
    hit_rolls: tuple[HitRoll, ...] = Field((), max_length=TOP_LEVEL)
    """They are apart from the build, so that undoing a level brings no second roll."""
    gear: tuple[Item, ...] = Field((), max_length=MAX_ITEMS)
    ammunition: tuple[EntryName, ...] = Field((), max_length=MAX_ITEMS)
    """The kinds that it has shot from its gear, and so can run out of."""
    coins: int = Field(0, ge=0, le=MAX_COINS)
    """In copper."""
    wealth: Wealth | None = None
    health: Health = Health()
    effects: tuple[Effect, ...] = Field((), max_length=MAX_EFFECTS)
    companions: tuple[Companion, ...] = Field((), max_length=MAX_COMPANIONS)
    description: Description = Description()
    terms: MemberTerms | None = None
    """The rules that it was finished under."""
    waived: bool = False
    imported: bool = False
    numbers: Numbers = Field(default_factory=dict, max_length=MAX_NUMBERS)
    brought: tuple[tuple[Section, EntryName, str], ...] = Field((), max_length=2000)
    """Homebrew that came with its import, and that the server did not have: see `rules.content.installed.Brought`."""

    @property
    def is_draft(self) -> bool:
        return self.status in ("draft", "submitted")


UNDOABLE = ("name", "default_name", "build", "gear", "coins", "wealth", "description")
"""What a draft's undo restores. Its career, and wounds that it has taken since, stay."""
OFF_THE_SHEET = {"health", "effects", "ammunition"}
"""Nothing that a `Sheet` works out depends on these."""
ON_RECORD = {"hit_rolls"}
"""What no undo takes back."""


def undone(now: Character, before: Character) -> Character:
    """Starting wealth that was rolled since stays, and so do its coins."""
    rolled = now.wealth.coins if now.wealth and not before.wealth else 0
    restored = now.but(**{name: getattr(before, name) for name in UNDOABLE})
    return restored.but(wealth=now.wealth, coins=before.coins + rolled)
