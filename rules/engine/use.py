"""One use of an ability, with its user's numbers."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Self

from msgspec import Struct, field, structs

from rules.character.effect import Effect
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.boosts import Boost
from rules.content.monsters import Monster
from rules.content.outcomes import EffectSpec
from rules.engine.creature import Creature
from rules.engine.rolls import Check
from rules.engine.stats import NOTHING, Stat
from rules.names import MAX_NAME

FIRST_DAMAGE = "first spell damage"
"""What a modifier changes if it is for only one of a spell's damage rolls."""
ALL_DAMAGE = "all damage"
"""What a modifier changes if it is for every damage roll, whatever makes it."""


class Critical(NamedTuple):
    threat: int = 20
    """The lowest natural roll that makes one."""
    multiplier: int = 2
    confirmed: bool = True
    """It takes a second roll that hits."""
    dice_only: bool = False
    """It doubles every die, and no number that is added to them."""
    more: str = ""
    """Dice that it adds once."""


class Use(Struct):
    """A swing of a sword, a spell, a power, a wand's charge or a monster's bite, as `run` takes it."""

    name: str
    ability: Ability
    skill: int = 1
    """What `skill` stands for in the ability's formulas."""
    attack: Stat = field(default_factory=lambda: NOTHING)
    fixed: bool = False
    """`attack` is not rolled: it is what a defence must reach."""
    label: str = ""
    """What the attack's line starts with."""
    names_defence: bool = False
    critical: Critical = Critical()
    occasions: frozenset[str] = frozenset()
    """What it counts as, for bonuses against it."""
    descriptors: tuple[str, ...] = ()
    """An immunity to any of these stops it."""
    damage_bonus: Stat = field(default_factory=lambda: NOTHING)
    """For its first damage. A critical hit multiplies the amounts, and not the dice."""
    least_damage: int = 0
    weapon: tuple[str, ...] | None = None
    """For a weapon: what gets its first damage past damage reduction."""
    knocks_out: bool = False
    effects: tuple[Effect, ...] = ()
    """Those that a hit gives beside its ability's, as they are."""
    choice: str = ""
    creatures: tuple[Monster, ...] = ()
    """Those that are chosen, to stay as companions."""
    tier: int | None = None
    """For a spell."""
    boosts: tuple[Boost, ...] = ()
    halved: bool = False
    for_the_table: str = ""
    """Said when it hits."""
    values: Mapping[str, int] = field(default_factory=dict)
    """What `level`, `prof` and `mod` stand for."""
    dc: int | None = None
    """For saves that its effects repeat. Left out, it is what `attack` comes to."""
    riders: tuple["Use", ...] = ()
    """What follows each of its hits."""
    when_it_hits: "Callable[[Creature | None, Check], Use] | None" = None
    """Gives the use as it is for a hit, with whatever is paid for only then."""
    opening: Stat | None = None
    """The bonus of the attack that it `opens_with`. Left out, that follows from its DC."""
    least_feet: int = 0
    """For a reach weapon, which cannot strike what is nearer."""
    again: bool = False
    """It is aimed once more while it lasts, and is not a new casting."""
    casting_name: str = ""
    """For a spell that its caster can have several of: the name of the effect that keeps this one going."""

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed."""
        return structs.replace(self, **changes)

    @property
    def effect_name(self) -> str:
        return self.casting_name or (f"{self.name} ({self.choice})" if self.choice else self.name)[:MAX_NAME]

    @property
    def name_on_its_user(self) -> str:
        """For what a lasting area does to its own user, which can end while the effect that keeps it going stays."""
        ability = self.ability
        lasts = ability.zone or (ability.area and not ability.harmless and (ability.concentration or ability.repeats))
        return f"Caught in {self.effect_name}"[:MAX_NAME] if lasts else self.effect_name

    def safety_from(self, actor: Creature) -> str:
        """The name of the effect that `safe_for` gives."""
        whose = "" if self.ability.safe_from_all else f"{actor.name}'s "
        return f"Saved against {whose}{self.name}"[:MAX_NAME]

    def after_first_damage(self) -> "Use":
        kept = tuple(part for part in self.damage_bonus.parts if part.to != FIRST_DAMAGE)
        return self.but(damage_bonus=Stat(kept))


def completed(book: Book, spec: EffectSpec) -> EffectSpec:
    """One that names an effect of the book, with all that the book gives that effect."""
    entry = book.effects.entries.get(spec.name)
    if entry is None or entry is spec:
        return spec
    given = {key: getattr(spec, key) for key in spec.model_fields_set}
    return entry.but(**given | {"modifiers": (*entry.modifiers, *spec.modifiers)})
