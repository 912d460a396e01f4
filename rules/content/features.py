"""Classes, subclasses, backgrounds and feats, and the features that they and a race give as levels are gained."""

from typing import Annotated, Literal

from pydantic import Field

from rules.content.abilities import Ability
from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.fields import Name
from rules.model import Model
from rules.scores.attributes import Attribute

TOP_LEVEL = 20
LevelNumber = Annotated[int, Field(ge=1, le=TOP_LEVEL)]
_Count = Annotated[int, Field(ge=0, le=50)]
_Tier = Annotated[int, Field(ge=0, le=9)]
ChoiceKind = Literal[
    "option",
    "proficiency",
    "expertise",
    "mastery",
    "weapon",
    "feat",
    "increase",
    "casting",
    "cantrip",
    "spell",
    "spellbook",
    "known cantrip",
    "beast",
    "subclass",
    "lineage",
]
GROUPS = (
    *("skills", "tools", "artisan's tools", "gaming sets", "musical instruments", "other tools", "spellbook", "melee"),
    *("languages", "standard languages", "rare languages", "light armor", "medium armor", "heavy armor", "shields"),
    *("origin", "general", "fighting style", "epic boon", "invocation", "metamagic"),
)
"""The words that stand for many things in `among` and `proficiencies`."""


class ChoiceSpec(Model):
    """Something that a player picks with `/choose`. Its heading is what they type, such as `skills`."""

    kind: ChoiceKind = "option"
    """What is picked. An `option` is one of its own `options`, an `increase` is +1 to a score, `casting` is the ability
    that its feature's spells use, and a `known cantrip` is one of the character's that deals damage."""
    count: _Count = 1
    """How many are picked."""
    counts: dict[LevelNumber, _Count] = Field(default_factory=dict)
    """How many are picked in all from each later level on, as in `{ 4 = 3, 10 = 4 }`."""
    among: tuple[str, ...] = ()
    """What may be picked: names, or groups. Those of a proficiency are `skills`, `tools`, `artisan's tools`, `gaming
    sets`, `musical instruments`, `languages` and `standard languages`; of a feat, its categories; of a spell,
    classes or `spellbook`; of a mastery or a weapon, `melee`. Left out: any."""
    recommended: tuple[str, ...] = ()
    """What **Choose for me** takes, best first."""
    options: dict[str, "Feature"] = Field(default_factory=dict)
    """For an `option`: each by its name, with what it gives."""
    changes: Literal["never", "one a level", "one after a rest", "after a rest"] = "never"
    """When a character in play may change its picks."""
    lowest: _Tier = 1
    """For a spell: its lowest level."""
    highest: _Tier | None = None
    """For a spell: its highest level. Left out: the highest that the class has slots for."""
    school: str = ""
    """For a spell: the school that it must be of."""
    only: Literal["rituals", "actions", "attacks", "ranged"] | None = None
    """For a spell: it must be a ritual, take an action to cast, have an attack roll, or reach 10 ft or more."""
    up_to: int = Field(20, ge=1, le=30)
    """For an increase: the score that it cannot pass. One choice adds 2 at most to a score."""
    ratings: dict[LevelNumber, float] = Field(default_factory=dict)
    """For a beast: the highest challenge rating from each level on."""
    flies_at: LevelNumber = 1
    """For a beast: the level from which it may have a fly speed."""


class Feature(Model):
    """One thing that a class, a subclass, a race, a background or a feat gives.

    In a class or a subclass, a level is the class's level. Elsewhere it is the character's.
    """

    level: LevelNumber = 1
    """The level at which it is gained. For a feat, the lowest character level at which it can be taken."""
    summary: str = ""
    """A line for the sheet."""
    modifiers: Modifiers = ()
    """Bonuses that always count. An amount may name `level`, `prof` or an ability. `with armor`, `unless heavy armor`
    and `unless armor or shield` go by what is worn, and `with choice` means what its choice picked."""
    grows: dict[LevelNumber, Modifiers] = Field(default_factory=dict)
    """The modifiers that take the place of those, from each later level on."""
    least: int | None = None
    """The least that an ability modifier counts for, in its modifiers and its dice."""
    proficiencies: tuple[str, ...] = ()
    """Skills, tools, languages, saves such as `dex save`, `light armor`, `medium armor`, `heavy armor`, `shields`,
    `simple weapons`, `martial weapons`, those with a property as in `martial light weapons`, or a weapon's name."""
    unarmored: Formula | None = None
    """The base AC that it gives in no armor, such as `10+dex+con`."""
    allows_shield: bool = True
    """Whether that AC holds with a shield."""
    increases: dict[Attribute, Annotated[int, Field(ge=1, le=10)]] = Field(default_factory=dict)
    """What it adds to scores, up to 25."""
    small: bool = False
    """Whether it makes the character Small."""
    feats: tuple[str, ...] = ()
    """Feats that come with it."""
    choices: dict[str, ChoiceSpec] = Field(default_factory=dict)
    """What the player picks, each under its own heading."""
    slots: Literal["full", "half", "third", "pact"] | None = None
    """It makes its class a caster, whose spell slots grow at this pace."""
    casting: Attribute | None = None
    """The ability for its spells and its DC. Left out: the one that its class casts with."""
    spells: dict[LevelNumber, tuple[str, ...]] = Field(default_factory=dict)
    """Spells that are always prepared from each level on, as in `{ 3 = ["Bless"] }`."""
    spell_lists: tuple[str, ...] = ()
    """More classes from whose lists its class prepares spells."""
    free: Formula | Literal["at will"] | None = None
    """How often each of its spells, given or picked, can be cast with no slot."""
    free_per: Literal["short rest", "day"] = "day"
    """When those castings come back."""
    only_free: bool = False
    """Whether those are its only castings, so that no slot can pay for more."""
    self_only: bool = False
    """Whether its spells can be cast only on the character."""
    use: Ability | None = None
    """What it does when it is used. Its `tiers` go by level, and its `uses` are at least 1."""
    more_uses: dict[str, Ability] = Field(default_factory=dict)
    """Other things that it does, each under a name of its own."""
    alters: dict[str, Ability] = Field(default_factory=dict)
    """The keys that it changes in other features or in spells, by their name, by a school, or as `choice` for the
    spell that it picked. Choices are added, and so are an effect's modifiers."""
    aura: bool = False
    """Whether allies within 10 ft share its bonuses to saves and its immunities, while its owner can act."""
    by_hand: str = ""
    """What it does that the bot does not apply. `/lookup`, `/level` and `/use` give this for the table."""
    gear: dict[Name, Annotated[int, Field(ge=1, le=1000)]] = Field(default_factory=dict)
    """Starting equipment, each with how many. `chosen tool` is the tool that was picked with it."""
    gold: int = Field(0, ge=0, le=100_000)
    """Starting gold pieces."""

    @property
    def described(self) -> str:
        """Its summary, and then what it leaves to the table."""
        uses = [each for each in (self.use, *self.more_uses.values(), *self.alters.values()) if each]
        parts = [part for each in uses for part in (each, *each.choices.values())]
        left = " ".join(dict.fromkeys(filter(None, [self.by_hand, *(each.by_hand for each in parts)])))
        return f"{self.summary} For the table: {left}".strip() if left else self.summary


class Feat(Feature):
    """In 5e: a feat, a fighting style, an invocation or a metamagic."""

    name: str
    category: Literal["origin", "general", "fighting style", "epic boon", "invocation", "metamagic", "class"] = (
        "general"
    )
    """Which choices offer it. One of the category `class` is offered only where it is named."""
    prerequisites: tuple[str, ...] = ()
    """Scores, levels in a class, features or feats, as in `["str 13 or dex 13", "Warlock 5", "Spellcasting"]`."""
    repeatable: bool = False
    """Whether it can be taken more than once."""


class Background(Feature):
    """In 5e: a background that players pick with `/background`."""

    name: str
    boosts: tuple[Attribute, ...] = ()
    """The three abilities among which it places +2 and +1, or three +1s. Left out: any."""


class Subclass(Model):
    """In 5e: a subclass."""

    name: str
    subclass_of: str
    """The name of its class."""
    summary: str = ""
    """A line that is shown when a player picks a subclass."""
    features: dict[str, Feature] = Field(default_factory=dict)
    """Each under its name."""


class CharacterClass(Model):
    """In 5e: a class that players pick with `/class`."""

    name: str
    summary: str = ""
    """A line that is shown when a player picks a class."""
    hit_die: int = Field(8, ge=4, le=12, multiple_of=2)
    """The sides of its Hit Die."""
    prerequisites: tuple[str, ...] = ()
    """The scores needed to multiclass into it or out of it, as in `["dex 13", "wis 13"]`."""
    start: Feature = Feature()
    """The proficiencies, skills and equipment of a character who begins in it."""
    multiclass: Feature = Feature()
    """What a character who enters it later gets instead."""
    features: dict[str, Feature] = Field(default_factory=dict)
    """Each under its name."""
    subclass_level: LevelNumber = 3
    """The level at which a subclass is picked."""
    feat_levels: tuple[LevelNumber, ...] = (4, 8, 12, 16, 19)
    """The levels that give a feat or a score increase."""
    recommended: tuple[str, ...] = ()
    """What **Choose for me** takes where a choice recommends nothing: abilities, skills, weapons and feats."""


ChoiceSpec.model_rebuild()
