"""Many trials of a fight, counted, and how far each count can be trusted."""

import math
import random
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.character.model import Character, MemberTerms
from rules.content.book import Book
from rules.content.monsters import Monster
from rules.engine import health, hits, joining, turns
from rules.engine.creature import Creature
from rules.engine.fight import Fight
from rules.engine.rolls import die
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.forecast.moves import left_out
from rules.forecast.tactics import Tactics
from rules.games import game_named, hero_of, sheet_of

MAX_ROUNDS = 50
ENOUGH = 1600
"""Trials, for 3 points either way with the rounding to a whole one."""
_FEWEST, _FEWEST_SETTLED, _POINTS = 10, 200, 3
_under_way: dict[int, tuple[Scene, Tactics]] = {}
"""By seed. Tactics take a while to find, so a forecast that goes on keeps them."""
_MOST_UNDER_WAY = 4
_Z = statistics.NormalDist().inv_cdf(0.975)


class Matchup(NamedTuple):
    """A fight in a form that can be sent to a worker."""

    book: Book
    fight: Fight
    characters: dict[str, tuple[Character, MemberTerms]]
    added: tuple[Monster, ...] = ()
    """Foes to try it with."""

    @classmethod
    def of(cls, scene: Scene, added: Sequence[Monster] = ()) -> "Matchup":
        """Refuses a fight that lacks a side."""
        party, foes = _standing(scene)
        if not (foes or added):
            raise RuleError("No foe is up in this fight. Name some to try, as in monsters:3 goblins, ogre")
        if not party:
            raise RuleError(
                "Nobody on the party's side is up. A character needs hit points, and to join if there is a fight."
            )
        sheets = {each: each.profile.sheet for each in scene.combatants() if each.profile.sheet}
        characters = {
            each.id: (sheet.character.but(**each.stored, companions=scene.stored_companions(each)), sheet.today)
            for each, sheet in sheets.items()
        }
        return cls(scene.book, scene.stored_fight().but(map=None), characters, tuple(added))

    def scene(self, rng: random.Random) -> Scene:
        """With every hidden foe in sight, and the hits that were waiting left to be rolled."""
        players = self.fight.characters
        heroes = (hero_of(sheet_of(self.book, *each), key, players[key]) for key, each in self.characters.items())
        scene = Scene(game_named(self.fight.game), self.book, rng, heroes, self.fight)
        joining.add(scene, self.added)
        joining.reveal(scene, scene.combatants(hidden_too=True))
        scene.consenting = set(self.characters)
        return scene


class Share(NamedTuple):
    times: int
    of: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        middle = self.times + _Z**2 / 2
        spread = _Z * math.sqrt(self.times * (self.of - self.times) / self.of + _Z**2 / 4)
        return max(0, (middle - spread) / (self.of + _Z**2)), min(1, (middle + spread) / (self.of + _Z**2))

    @property
    def percent(self) -> int:
        return round(100 * self.times / self.of)

    @property
    def margin(self) -> int:
        """The points either side of `percent` that cover the whole interval."""
        return math.ceil(max(abs(100 * bound - self.percent) for bound in self.interval))


@dataclass
class Forecast:
    counts: Counter[str] = field(default_factory=Counter)
    """The trials that were `won` or `undecided`, and those in which a character `dropped` or `died`."""
    rounds: list[int] = field(default_factory=list)
    """Of each trial, counting the round under way."""
    sides: tuple[int, int] = (0, 0)
    """How many are alive in the party, and among the foes."""
    regenerating: bool = False
    """Some foe rises again."""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """By whose it is, the foes' first. Of one with no hit points the list is empty: it is left out whole."""

    def share(self, what: str) -> Share:
        return Share(self.counts[what], len(self.rounds))

    @property
    def is_settled(self) -> bool:
        """Whether each chance is known to 3 points. One that is far from even needs fewer trials for that."""
        return len(self.rounds) >= _FEWEST_SETTLED and all(
            self.share(what).margin <= _POINTS for what in ("won", "dropped", "died", "undecided")
        )

    @property
    def mean_rounds(self) -> tuple[float, float]:
        """With its margin, at 95%."""
        return statistics.fmean(self.rounds), _Z * statistics.stdev(self.rounds) / math.sqrt(len(self.rounds))


def _standing(scene: Scene) -> tuple[list[Creature], list[Creature]]:
    party: list[Creature] = []
    foes: list[Creature] = []
    for key in scene.places:
        if (creature := scene.creatures[key]).hp and not (creature.effects and scene.charmer_of(creature)):
            (foes if creature.side == "foes" else party).append(creature)
    return party, foes


def play_out(scene: Scene, tactics: Tactics) -> tuple[set[str], int]:
    """One trial, from the start of the turn under way. Returns what to count it as, and its rounds."""
    fight, happened = scene.require_fight(), set[str]()
    up = [each.id for each in scene.combatants("party") if each.is_character and each.hp]
    alive = [each.id for each in scene.combatants("party") if each.is_character and each.state != "dead"]
    for waiting in fight.waiting.values():
        hits.answer(scene, scene.creatures[waiting.target], waiting.hits)
    actor_id, round_now = fight.turn, fight.round
    party, foes = _standing(scene)
    while True:
        for key in alive:
            if not (character := scene.creatures[key]).hp:  # A death counts even if the character is raised.
                happened.update(["dropped"] * (key in up), ["died"] * (character.state == "dead"))
        if not (party and foes):
            break
        if actor_id is None:
            scene.events = []
            turns.next_turn(scene)
            if scene.events:  # Something has happened between the turns.
                tactics.roll_what_is_due(scene)
                party, foes = _standing(scene)
            now = scene.require_fight()
            if now.round >= fight.round + MAX_ROUNDS:
                happened.add("undecided")
                break
            actor_id, round_now = now.turn, now.round
            continue
        if actor_id in scene.places and (actor := scene.creatures[actor_id]).max_hp:
            tactics.take_turn(scene, actor, party, foes)
        for companion in scene.acting_now()[1:]:
            if all(sides := _standing(scene)):
                tactics.take_turn(scene, scene.now(companion), *sides)
        actor_id, (party, foes) = None, _standing(scene)
    if not foes:
        happened.add("won")
    elif not party:  # Nobody helps the dying.
        scene.fight = None
        for key in alive:
            while scene.creatures[key].state == "dying":
                health.death_save(scene, scene.creatures[key])
    if any(scene.creatures[key].state == "dead" for key in alive):
        happened.add("died")
    return happened, round_now - fight.round + 1


def forecast(
    matchup: Matchup, seed: int, until: float = math.inf, found: Forecast | None = None, trials: int = ENOUGH
) -> Forecast:
    """Plays until there are `trials`, with those `found` already, or until the time `until`."""
    found = found or Forecast()
    if not found.rounds or seed not in _under_way:
        if len(_under_way) >= _MOST_UNDER_WAY:
            del _under_way[next(iter(_under_way))]
        _under_way[seed] = (start := matchup.scene(random.Random(seed + len(found.rounds)))), Tactics(start)
    start, tactics = _under_way[seed]
    rng = start.rng
    for each in sorted(start.combatants(), key=lambda each: not each.is_foe):
        unplayed = left_out(each, tactics.repertoire(start, each).moves) if each.max_hp and each.state != "dead" else []
        if unplayed or not each.max_hp:
            found.left_out[each.profile.monster.short_name if each.profile.monster else each.name] = unplayed
    party, foes = ([c for c in start.combatants(side) if c.max_hp and c.state != "dead"] for side in ("party", "foes"))
    found.sides = len(party), len(foes)
    found.regenerating = any(each.profile.monster and each.profile.monster.regenerates for each in foes)
    unplaced = {key for key in start.places if matchup.fight.order == "initiative" and not matchup.fight.get(key)}
    while len(found.rounds) < trials and (len(found.rounds) < _FEWEST or time.time() < until):
        scene = start.copy()
        if unplaced:
            fight = start.require_fight()
            rolled = (each.but(initiative=die(20, rng)) if each.id in unplaced else each for each in fight.combatants)
            scene.recast(fight.but(combatants=tuple(rolled)))
        happened, rounds = play_out(scene, tactics)
        found.counts.update(happened)
        found.rounds.append(rounds)
    if found.is_settled:
        del _under_way[seed]
    return found
