"""The working copy that every rule acts on: the creatures, their fight if they have one, and what has happened."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from rules.character.model import Companion
from rules.content.book import Book
from rules.content.monsters import Monster
from rules.engine.actions import Action
from rules.engine.creature import Creature, P
from rules.engine.events import Event, Hurt, StateChanged
from rules.engine.fight import Combatant, Fight, Progress, Side
from rules.engine.grid.squares import Space
from rules.engine.outcomes import Blocking, PendingHit
from rules.engine.profile import Profile
from rules.errors import RuleError
from rules.model import Same, twin
from rules.names import fold

if TYPE_CHECKING:
    from rules.engine.character import CharacterProfile
    from rules.engine.game import Game


@lru_cache(maxsize=256)
def _monster(game: "Game", book: Book, block: Same[Monster]) -> Profile:
    """Each tap in a fight needs every monster's numbers, so they stay worked out."""
    return game.monster(book, block.it)


@lru_cache(maxsize=256)
def _told_apart(
    combatants: tuple[tuple[bool, bool, bool, str, str, int], ...], numbered: tuple[tuple[str, int], ...]
) -> list[tuple[str, str]]:
    """Each id with a different name. The hidden are named last, so that nothing in the others' names tells of them."""
    found, seen, taken = [], dict(numbered), Counter[str]()
    for hidden, is_monster, _, key, stem, number in sorted(combatants, key=lambda each: each[:3]):
        name = stem
        if hidden and (taken[fold(stem)] or seen.get(fold(stem))):
            name = f"{stem} (hidden)"
        elif not hidden and is_monster and seen.get(fold(stem), 0) > 1:
            name = f"{stem} {number}"
        plain = name
        while taken[fold(name)]:
            taken[fold(plain)] += 1
            name = f"{plain} ({taken[fold(plain)]})"
        taken[fold(name)] += 1
        found.append((key, name))
    return found


class Scene:
    """Creatures and fights are values, so nothing outside a scene changes. Its caller stores what it wants of it."""

    def __init__(
        self, game: "Game", book: Book, rng: random.Random, present: Iterable[Creature] = (), fight: Fight | None = None
    ) -> None:
        self.game, self.book, self.rng = game, book, rng
        self.creatures: dict[str, Creature] = {}
        """All that a rule may touch, in the fight or not."""
        for each in present:
            self.bring(each)
        self.events: list[Event] = []
        self.actor: Creature | None = None
        """Whose action this is."""
        self.consenting: Set[str] = frozenset()
        """The characters that may be harmed without asking their players."""
        self.loans: Mapping[str, int] = {}
        """By the id of a character that is lent, who plays it."""
        self.secret = False
        """The action is made in secret, so a hidden foe stays hidden."""
        self.withhold = False
        """Nothing lands on a target until a GM says so."""
        self.macros: Mapping[str, str] = {}
        """The saved rolls of the actor's player."""
        self.last_weapon = ""
        """The one that the actor attacked with last."""
        self.fighting = fight is not None
        """It is also true of a character whose fight is in another channel."""
        self.fight = fight
        self.places: dict[str, Combatant] = {}
        """Those in the fight, in the order of turns if it has one."""
        self.progress: dict[str, Progress] = {}
        self.spent: dict[str, dict[str, int]] = {}
        self.engaged: dict[str, str] = {}
        """These two are as each Combatant has them."""
        self.later: list[tuple[str, PendingHit]] = []
        """Saves that have fallen due in the middle of a change, each with its target's id."""
        self.blocked: tuple[Blocking, ...] = ()
        self.concentrating = ""
        """The id of one who is casting a spell, and does not have the effect that keeps it going yet."""
        self.doing: Action | None = None
        """On a map: the action under way, whose reach is to be checked."""
        self.doing_since = 0
        """How many events came before it."""
        self.area_from: Space | None = None
        """Where the area that is being run starts."""
        if fight:
            self._open(fight)

    def _open(self, fight: Fight) -> None:
        absent = []  # A character may have been deleted or retired since it joined, or a companion let go.
        for each in fight.combatants:
            if each.spent:
                self.spent[each.id] = each.spent
            if each.engaged:
                self.engaged[each.id] = each.engaged
            if each.progress:
                self.progress[each.id] = each.progress
            if not each.kind and each.id not in self.creatures:
                absent.append(each.id)
        self.recast(fight.without(*absent) if absent else fight)

    def now(self, creature: Creature[P]) -> Creature[P]:
        return self.creatures[creature.id]  # type: ignore[return-value]  # Its id keeps its kind of profile.

    def bring(self, creature: Creature) -> None:
        """Puts in one that is not here yet, with its companions."""
        if creature.id not in self.creatures:
            self.put(creature)
            for each in creature.profile.sheet.character.companions if creature.profile.sheet else ():
                self.put(self.companion(creature, each))

    @staticmethod
    def companion(owner: Creature, stored: Companion) -> Creature:
        """A character's companion as a creature."""
        profile = cast("CharacterProfile", owner.profile).companion_profile(stored)
        made = Creature(f"{owner.id}-{stored.key}", stored.name, profile, stored.health, stored.effects)
        return replace(made, controller=owner.controller, owner=owner.id, companion=stored)

    def companions_of(self, owner: Creature) -> list[Creature]:
        return [each for each in self.creatures.values() if each.owner == owner.id]

    def stored_companions(self, owner: Creature) -> tuple[Companion, ...]:
        own = self.companions_of(owner)
        return tuple(each.companion.but(health=each.health, effects=each.effects) for each in own if each.companion)

    def _controlling(self, creature: Creature, how: str) -> Creature | None:
        """Whoever in the fight has charmed or dominated a monster."""
        sources = (each.source for each in reversed(creature.effects) if each.control == how)
        found = (self.creatures[key] for key in sources if key in self.places and key != creature.id)
        return None if creature.is_character else next(found, None)

    def charmer_of(self, creature: Creature) -> Creature | None:
        """One of the other side, against whom it does not fight."""
        charmer = self._controlling(creature, "charm") if creature.effects else None
        return charmer if charmer and charmer.side != creature.side else None

    def master_of(self, creature: Creature) -> Creature | None:
        """Whoever has dominated it, summoned it, or keeps it."""
        place = self.places.get(creature.id)
        brought_by = self.creatures.get((place.master if place else creature.owner) or "")
        return (self._controlling(creature, "dominate") if creature.effects else None) or brought_by

    def leader_of(self, creature: Creature) -> Creature | None:
        """The owner on whose turn a companion acts. While its owner cannot act, it has turns of its own."""
        owner = self.creatures[creature.owner] if creature.owner and creature.id in self.places else None
        leads = owner and owner.state == "up" and owner.side == creature.side and not owner.profile.misses_turn
        return owner if leads else None

    def acting_now(self) -> list[Creature]:
        """The one whose turn it is, and its companions that have yet to act."""
        if self.fight is None or self.fight.turn is None:
            return []
        first, acted = self.creatures[self.fight.turn], self.fight.acted
        if not (first.is_character and (companions := self.companions_of(first))):
            return [first]
        following = (each for each in companions if self.leader_of(each) and each.id not in acted)
        return [first, *(each for each in following if each.state != "dead")]

    def has_turn(self, creature: Creature) -> bool:
        if not creature.owner:
            return self.fight is not None and self.fight.turn == creature.id
        return any(each.id == creature.id for each in self.acting_now())

    def put(self, creature: Creature) -> None:
        self.creatures[creature.id] = creature

    def player_of(self, creature: Creature) -> int | None:
        """Who is asked to act for it. A loan covers what the character has brought, too."""
        key = (self.master_of(creature) or creature).id if self.loans else ""
        return self.loans.get(key, creature.controller)

    def is_played_by(self, creature: Creature, user_id: int) -> bool:
        """The owner of a character that is lent may still play it."""
        return user_id in (creature.controller, self.player_of(creature))

    def played_by(self, user_id: int) -> list[Creature]:
        """In the fight or not."""
        return [each for each in self.creatures.values() if self.is_played_by(each, user_id)]

    def tell(self, event: Event) -> None:
        self.events.append(event)

    def copy(self) -> "Scene":
        """One that can be played on without changing this one."""
        made = twin(self)
        made.creatures, made.progress, made.events = dict(self.creatures), dict(self.progress), []
        made.spent, made.engaged, made.later = dict(self.spent), dict(self.engaged), []
        return made

    def require_fight(self) -> Fight:
        if self.fight is None:
            raise RuleError("There is no fight in this channel. A GM starts one with /fight start.")
        return self.fight

    def combatants(self, side: Side | None = None, hidden_too: bool = False) -> list[Creature]:
        every = map(self.creatures.__getitem__, self.places)
        found = list(every) if hidden_too else [each for each in every if not each.hidden]
        return [each for each in found if each.side == side] if side else found

    def recast(self, fight: Fight) -> None:
        """Takes a fight whose combatants have changed. A monster that is new to it becomes a creature."""
        creatures, kinds, blocks, listed = self.creatures, dict[str, Monster](), dict[str, Monster](), []
        for each in fight.combatants:
            key, kind = each.id, each.kind
            if not kind:
                own = creatures[key].companion or creatures[key].profile.sheet
                stem = own.name if own else ""
            elif each.block:
                blocks[key], stem = each.block, each.block.short_name
            else:
                blocks[key] = kinds[kind] = kinds.get(kind) or fight.kinds.get(kind) or self._kind(kind)
                stem = blocks[key].short_name
            listed.append((each.hidden, bool(kind), bool(each.owner), key, stem, each.number))
        self.fight = fight if kinds.keys() == fight.kinds.keys() else fight.but(kinds=kinds)
        self.places = places = {each.id: each for each in sorted(fight.combatants, key=lambda c: -(c.initiative or 0))}
        for key, name in _told_apart(tuple(listed), tuple(fight.numbered.items())):
            place, known, block = places[key], creatures.get(key), blocks.get(key)
            if block and (known is None or known.profile.monster is not block):
                profile, state = _monster(self.game, self.book, Same(block)), known or place
                creatures[key] = Creature(
                    key, name, profile, state.health, state.effects, (), (), place.side, place.user_id, place.hidden
                )
            elif creatures[key].name != name:
                self.put(replace(creatures[key], name=name))
        for key, place in list(places.items()):
            self._place(creatures[key], place)

    def _place(self, creature: Creature, place: Combatant) -> None:
        """One that is dominated has its master's side and player. The fight keeps its own for afterwards."""
        if creature.effects and (master := self._controlling(creature, "dominate")):
            theirs = self.places[master.id]
            self.places[creature.id] = place = place.but(side=theirs.side, user_id=theirs.user_id)
        if creature.side != place.side or creature.hidden != place.hidden or creature.controller != place.user_id:
            self.put(replace(creature, side=place.side, hidden=place.hidden, controller=place.user_id))

    def _kind(self, name: str) -> Monster:
        return self.book.monsters.entries.get(name) or Monster(name=name)

    def stored_fight(self) -> Fight:
        """With what its monsters have become, and the damage that they took counted for the actor."""
        dealt = felled = 0
        for event in self.events if self.actor else ():
            if isinstance(event, Hurt) and event.who.is_foe:
                dealt += event.amount
            elif isinstance(event, StateChanged) and event.who.is_foe:
                felled += event.before.state == "up"
        fight, combatants = self.require_fight(), []
        for each in fight.combatants:
            key = each.id
            progress, spent, engaged = self.progress.get(key), self.spent.get(key, {}), self.engaged.get(key, "")
            if (progress, spent, engaged) != (each.progress, each.spent, each.engaged):
                each = each.but(progress=progress, spent=spent, engaged=engaged)
            if each.kind and ((now := self.creatures[key]).health, now.effects) != (each.health, each.effects):
                each = each.but(health=now.health, effects=now.effects)
            if (dealt or felled) and self.actor and key == self.actor.id:
                each = each.but(dealt=each.dealt + dealt, felled=each.felled + felled)
            combatants.append(each)
        return fight.but(combatants=tuple(combatants))
