"""The entries that a character learns: skills, feats and spells."""

from typing import Any, Literal

from pydantic import Field

from rules.content.abilities import Ability
from rules.content.modifiers import Modifiers
from rules.fields import Words, XRCost, default_by
from rules.model import Model
from rules.scores.attributes import Attribute

TOP_TIER = 9
_DEFENCES = {"ac": "AC", "touch": "Touch AC", "fortitude": "Fortitude", "reflexes": "Reflexes", "will": "Will"}


class SkillRow(Model):
    """A skill or a feat that characters buy with XR."""

    name: str
    kind: Literal["core", "ordinary", "extraordinary", "supernatural", "feat"] = "ordinary"
    """An `ordinary` skill is rolled with `/check`. An `extraordinary` or `supernatural` one is a special power. A
    `feat` is bought once. Only the book's own skills are `core`."""
    cost_xr: XRCost = default_by("kind", {"ordinary": 1}, 2)
    """The XR that one training roll costs, or the price of a feat. Left out: 1 for an ordinary skill, and 2 for any
    other."""
    key_ability: Attribute | None = default_by("kind", {"ordinary": "int"}, None)
    """The ability whose modifier is added to its checks. Left out: `int` for an ordinary skill, and none for any
    other."""
    key_ability_alt: Attribute | None = None
    """A second ability. A check uses the better of the two."""
    armor_penalty: bool = False
    """Whether the check penalty of armor applies to it."""
    repeatable: bool = False
    """Whether it can be taken several times, each with its own specialty, as in Craft (boats)."""
    requires: Words = ()
    """What a character needs first: skills or abilities, each with an optional score, as in `["str 13", "Dodge"]`."""
    summary: str = ""
    """A sentence or two, for `/lookup`."""
    scored: bool = default_by("kind", {"feat": False}, True)
    """Whether it has a score that can be raised. Left out: true, except for a feat."""
    activation_roll: bool = False
    """Whether using it takes a d20 roll at or under its score. An ordinary skill cannot have this."""
    modifiers: Modifiers = ()
    """The bonuses that a character gets for having it. An amount may be `skill`, which is its score, and
    `against specialty` means the specialty that was chosen."""


def _advance_die(spell: dict[str, Any]) -> Literal["1d4", "1d6"]:
    return "1d6" if spell.get("tier") == 0 or spell.get("self_only") == "yes" else "1d4"


class Spell(Ability):
    """A spell, which is also the skill that casts it."""

    name: str
    tier: int = Field(1, ge=0, le=TOP_TIER)
    """The lowest tier at which it can be cast."""
    self_only: Literal["yes", "optional", "no"] = "no"
    """`yes` if it works only on its caster. `optional` adds a second version, such as Fly (self), that is quicker to
    learn."""
    school: str = "universal"
    """Its school of magic, for Spell Focus and for bonuses against a school."""
    descriptors: Words = ()
    """Words such as `fire` or `poison`, which a bonus or an immunity can be against."""
    classes: Words = ()
    """In 5e, the classes that have it on their list."""
    ritual: bool = False
    """In 5e, whether it can be cast as a ritual, with no slot."""
    in_sight: bool = False
    """In 5e, whether its caster must see its target, or the place where it is put."""
    components: str = ""
    """What casting it needs, such as `V, S, M`."""
    used_up_gp: int = Field(0, ge=0)
    """In 5e, the price of the materials that each casting uses up."""
    kept_gp: int = Field(0, ge=0)
    """In 5e, the price of those that it needs and leaves whole."""
    unapplied: Literal["damage", "healing", "number", "condition"] | None = None
    """For one that is all `by_hand`: which of these four it brings, if any. The count of applied spells reads it."""
    casting_time: str = "1 action"
    """How long it takes to cast, in words. One that takes a round or more cannot be quickened."""
    range: str = "close"
    """How far it reaches, in words. A map goes by `feet`. A `personal` spell has no potion."""
    duration: str = Field(default_factory=lambda spell: spell.get("lasts") or "instantaneous")
    """How long it lasts, in words for `/lookup`. The bot goes by `lasts`, and shows that if this is left out."""
    defence: str = Field(default_factory=lambda spell: _DEFENCES.get(spell.get("against"), "none"))
    """What resists it, in words for `/lookup`. The bot goes by `against`, and shows that if this is left out."""
    attack: Literal["none", "melee", "ranged"] = "none"
    """Whether it counts as a melee or a ranged attack, for bonuses that apply only to those."""
    summary: str = ""
    """A sentence or two, for `/lookup`."""
    cost_xr: XRCost = Field(default_factory=lambda spell: max(spell.get("tier", 1), 1))
    """The XR that one training roll costs. Left out: its tier, and at least 1."""
    advance_die: Literal["1d4", "1d6"] = Field(default_factory=_advance_die)
    """What a successful training roll adds to the score. Left out: `1d6` at tier 0 or if it is for the caster only, and
    `1d4` otherwise."""

    @property
    def is_slow(self) -> bool:
        """Whether it takes too long to cast in a fight."""
        return "minute" in self.casting_time or "hour" in self.casting_time
