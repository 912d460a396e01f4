"""The working copy that every rule acts on: the creatures, their fight if they have one, and what has happened."""

import copy
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from rules.content.book import Book
from rules.content.monsters import Monster
from rules.engine.creature import Creature, P
from rules.engine.events import Event, Hurt, StateChanged
from rules.engine.fight import Combatant, Fight, Progress, Side
from rules.engine.outcomes import PendingHit
from rules.errors import RuleError
from rules.names import fold

if TYPE_CHECKING:
    from rules.engine.game import Game


class Scene:
    """Creatures and fights are values, so nothing outside a scene changes. Its caller stores what it wants of it."""

    def __init__(
        self, game: "Game", book: Book, rng: random.Random, present: Iterable[Creature] = (), fight: Fight | None = None
    ) -> None:
        self.game, self.book, self.rng = game, book, rng
        self.creatures = {each.id: each for each in present}
        """All that a rule may touch, in the fight or not."""
        self.events: list[Event] = []
        self.actor: Creature | None = None
        """Whose action this is."""
        self.consenting: Set[str] = frozenset()
        """The characters that may be harmed without asking their players."""
        self.loans: Mapping[str, int] = {}
        """By the id of a character that is lent, who plays it."""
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
        self.forms: dict[str, tuple[str, str]] = {}
        """Each combatant that stands in for a character, such as a wild shape, with what it is bound to."""
        self.progress: dict[str, Progress] = {}
        self.spent: dict[str, dict[str, int]] = {}
        self.engaged: dict[str, str] = {}
        """These two are as each Combatant has them."""
        self.later: list[tuple[str, PendingHit]] = []
        """Saves that have fallen due in the middle of a change, each with its target's id."""
        self.concentrating = ""
        """The id of one who is casting a spell, and does not have the effect that keeps it going yet."""
        if fight:
            self.spent = {each.id: each.spent for each in fight.combatants if each.spent}
            self.engaged = {each.id: each.engaged for each in fight.combatants if each.engaged}
            self.progress = {each.id: each.progress for each in fight.combatants if each.progress}
            absent = fight.characters.keys() - self.creatures.keys()  # Deleted or retired since they joined.
            self.recast(fight.without(*absent) if absent else fight)

    def now(self, creature: Creature[P]) -> Creature[P]:
        return cast(Creature[P], self.creatures[creature.id])

    def put(self, creature: Creature) -> None:
        self.creatures[creature.id] = creature

    def player_of(self, creature: Creature) -> int | None:
        """Who is asked to act for it. A loan covers what the character has brought, too."""
        place = self.places.get(creature.id)
        return self.loans.get(place.bound_to[0] if place and place.bound_to else creature.id, creature.controller)

    def is_played_by(self, creature: Creature, user_id: int) -> bool:
        """The owner of a character that is lent may still play it."""
        return user_id in (creature.controller, self.player_of(creature))

    def tell(self, event: Event) -> None:
        self.events.append(event)

    def copy(self) -> "Scene":
        """One that can be played on without changing this one."""
        twin = copy.copy(self)
        twin.creatures, twin.progress, twin.events = dict(self.creatures), dict(self.progress), []
        twin.spent, twin.engaged, twin.later = dict(self.spent), dict(self.engaged), []
        return twin

    def require_fight(self) -> Fight:
        if self.fight is None:
            raise RuleError("There is no fight in this channel. A GM starts one with /fight start.")
        return self.fight

    def combatants(self, side: Side | None = None, hidden_too: bool = False) -> list[Creature]:
        every = [self.creatures[key] for key in self.places]
        return [each for each in every if (hidden_too or not each.hidden) and side in (None, each.side)]

    def recast(self, fight: Fight) -> None:
        """Takes a fight whose combatants have changed. A monster that is new to it becomes a creature."""
        monsters = [each for each in fight.combatants if each.kind]
        kinds = {m.kind: fight.kinds.get(m.kind) or self._kind(m.kind) for m in monsters if m.kind and not m.block}
        self.fight = fight = fight if kinds.keys() == fight.kinds.keys() else fight.but(kinds=kinds)
        blocks = {each.id: each.block or fight.kinds[each.kind or ""] for each in monsters}
        self.places = {each.id: each for each in sorted(fight.combatants, key=lambda each: -(each.initiative or 0))}
        self.forms = {each.id: each.bound_to for each in monsters if each.bound_to and self.is_form(each.bound_to[1])}
        profiles = {id(block): self.game.monster(self.book, block) for block in blocks.values()}
        for key, name in self._names(fight, blocks).items():
            place, known = self.places[key], self.creatures.get(key)
            if key in blocks and (known is None or known.profile.monster is not blocks[key]):
                state = known or place
                known = Creature(key, name, profiles[id(blocks[key])], state.health, state.effects, side=place.side)
            assert known
            is_placed = (known.name, known.hidden, known.controller) == (name, place.hidden, place.user_id)
            self.put(known if is_placed else replace(known, name=name, hidden=place.hidden, controller=place.user_id))

    def is_form(self, effect_name: str) -> bool:
        return effect_name in self.book.powers and self.book.powers[effect_name].form

    def _kind(self, name: str) -> Monster:
        return self.book.monsters.entries.get(name) or Monster(name=name)

    def _names(self, fight: Fight, blocks: dict[str, Monster]) -> dict[str, str]:
        """Each different. The hidden are named last, so that nothing in the others' names tells of them."""
        found: dict[str, str] = {}
        taken: Counter[str] = Counter()
        for each in sorted(fight.combatants, key=lambda each: (each.hidden, each.kind is not None)):
            sheet = None if each.kind else self.creatures[each.id].profile.sheet
            name = stem = sheet.name if sheet else blocks[each.id].short_name
            if each.hidden and (taken[fold(stem)] or fight.numbered.get(fold(stem))):
                name = f"{stem} (hidden)"
            elif not each.hidden and each.kind and fight.numbered.get(fold(stem), 0) > 1:
                name = f"{stem} {each.number}"
            plain = name
            while taken[fold(name)]:
                taken[fold(plain)] += 1
                name = f"{plain} ({taken[fold(plain)]})"
            taken[fold(name)] += 1
            found[each.id] = name
        return found

    def stored_fight(self) -> Fight:
        """With what its monsters have become, and the damage that they took counted for the actor."""
        on_foes = [event for event in self.events if event.who.is_foe]
        dealt = sum(event.amount for event in on_foes if isinstance(event, Hurt))
        felled = sum(isinstance(event, StateChanged) and event.before.state == "up" for event in on_foes)
        fight, combatants = self.require_fight(), []
        for each in fight.combatants:
            now: dict[str, object] = {"progress": self.progress.get(each.id)}
            now |= {"spent": self.spent.get(each.id, {}), "engaged": self.engaged.get(each.id, "")}
            if each.kind:
                now |= {"health": self.creatures[each.id].health, "effects": self.creatures[each.id].effects}
            if self.actor and each.id == self.actor.id:
                now |= {"dealt": each.dealt + dealt, "felled": each.felled + felled}
            combatants.append(each.but(**now) if any(getattr(each, key) != now[key] for key in now) else each)
        return fight.but(combatants=tuple(combatants))
