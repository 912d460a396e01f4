"""A fight as it stands, in the plain values from which each trial starts."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.character.model import Character, MemberTerms
from rules.content.book import Book
from rules.content.monsters import Monster
from rules.fight import joining
from rules.fight.field import Field
from rules.fight.model import Combatant, Fight
from rules.fight.npc import Npc
from rules.fight.odds.stances import Stance
from rules.fight.odds.tables import UNROLLED
from rules.games import sheet_of
from rules.play.creature import WILD_SHAPE, Creature
from rules.play.hero import Hero


class Matchup(NamedTuple):
    """A field in a form that can be sent to a worker."""

    book: Book
    fight: Fight
    characters: dict[str, tuple[Character, MemberTerms]]
    unplaced: frozenset[str] = frozenset()
    """Those whose initiative is rolled anew in each trial."""

    @classmethod
    def of(cls, field: Field, monsters: Sequence[Monster] = ()) -> "Matchup":
        """With `monsters` added as foes."""
        fight = joining.add(field, monsters, UNROLLED.rng).fight
        unplaced = {
            each.id for each in fight.combatants if fight.order == "initiative" and not field.fight.get(each.id)
        }
        heroes = (field.heroes[key] for key in fight.characters)
        characters = {hero.id: (hero.character, hero.sheet.terms) for hero in heroes}
        return cls(field.book, fight, characters, frozenset(unplaced))

    def field(self) -> Field:
        heroes = {key: Hero(sheet_of(self.book, *each), key) for key, each in self.characters.items()}
        return Field(self.book, self.fight, heroes)


class Fighter:
    """One creature in a trial. `reset` puts it back as the fight has it."""

    __slots__ = (
        *("_start", "failures", "foe", "hit_dice", "hp", "id", "initiative", "shape", "stance", "state"),
        *("successes", "summons", "temporary", "true_form"),
    )

    def __init__(self, combatant: Combatant, creature: Creature, stance: Stance) -> None:
        self.id, self.foe, self.initiative = combatant.id, combatant.side == "foes", combatant.initiative or 0
        self.summons: dict[str, list[Fighter]] = {}
        """By the effect that they leave with."""
        self.shape: Fighter | None = None
        self.true_form: Fighter | None = None
        left, health = creature.hit_dice_left if isinstance(creature, Hero) else 0, creature.health
        self._start = (stance, creature.state, creature.hp, health.temporary, left, health.successes, health.failures)
        self.reset()

    def reset(self) -> None:
        self.stance, self.state, self.hp, self.temporary, self.hit_dice, self.successes, self.failures = self._start


class Timer(NamedTuple):
    round: int
    """Counted from 0, the round under way. It runs out as `source` begins its turn in it, or else with the round."""
    source: str
    bearer: Fighter
    effect: str


class Lineup:
    def __init__(self, field: Field, unplaced: frozenset[str]) -> None:
        self.fight = fight = field.fight
        playing = [each for each in field.creatures.values() if each.max_hp and each.state != "dead"]
        toughest = max((each for each in playing if each.veiled), key=lambda each: each.max_hp)
        self._monsters: list[Stance] = []
        foil = self._stance(toughest, None)
        combatants = {each.id: each for each in fight.combatants}
        by_id = {each.id: Fighter(combatants[each.id], each, self._stance(each, foil)) for each in playing}
        self.fighters = list(by_id.values())
        self.heroes = [each for each in self.fighters if each.stance.is_hero]
        self.unplaced = [by_id[key] for key in by_id if key in unplaced]
        self.acting = by_id.get(fight.turn or "")
        self.timers: list[Timer] = []
        for each in self.fighters:
            for effect in each.stance.creature.effects:
                if effect.rounds is not None:
                    self.timers.append(Timer(effect.rounds, effect.source, each, effect.name))
                if "round" in effect.ends_on:
                    self.timers.append(Timer(0, "", each, effect.name))
            if (bond := combatants[each.id].bound_to) and (maker := by_id.get(bond[0])):
                maker.summons.setdefault(bond[1], []).append(each)
                if bond[1] == WILD_SHAPE:
                    maker.shape, each.true_form = each, maker

    def _stance(self, creature: Creature, foil: Stance | None) -> Stance:
        """Monsters that are alike share one, and so their tables."""
        if not isinstance(creature, Npc):
            return Stance(creature, foil, {})
        for stance in self._monsters:
            other = stance.creature
            if isinstance(other, Npc) and (other.monster, other.veiled) == (creature.monster, creature.veiled):
                return stance.under(creature.effects)
        self._monsters.append(Stance(creature, None, {}))
        return self._monsters[-1]
