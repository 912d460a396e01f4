"""Any run of changes to a fight, beside a plain account of who has had a turn and when each effect is due."""

from copy import deepcopy

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rules.content.encounters import typed_monsters
from rules.engine import joining, manual, turns
from rules.engine.fight import Fight
from rules.engine.scene import Scene
from rules.errors import RuleError
from tests.support.books import BUILT_IN
from tests.support.playing import (
    fight_of,
    seed,
)

HEROES = [seed("barbarian", f"hero{n}") for n in range(3)]
PICK = st.integers(0, 99)


class AnyFight(RuleBasedStateMachine):
    @initialize(order=st.sampled_from(["story", "initiative"]))
    def start(self, order):
        self.scene = fight_of(order=order)
        self.scene.consenting = {each.id for each in HEROES}
        self.had_turn, self.due, self.seen_names, self.past, self.made = set(), {}, {}, [], 0

    def _change(self, rule, *arguments, **more):
        self.past.append((self.scene.copy(), deepcopy((self.had_turn, self.due, self.seen_names))))
        rule(self.scene, *arguments, **more)

    def _one(self, number):
        return self.scene.combatants(hidden_too=True)[number % len(self.scene.places)]

    def _able(self):
        return {c.id for c in self.scene.combatants(hidden_too=True) if not c.hidden and c.state in ("up", "dying")}

    @rule(hidden=st.booleans(), names=st.sampled_from(["goblin", "2 goblins", "ogre"]))
    def add(self, hidden, names):
        if len(self.scene.places) < 8:
            self._change(joining.add, typed_monsters(BUILT_IN, names), hidden=hidden)

    @rule(hero=st.sampled_from(HEROES))
    def join(self, hero):
        if hero.id not in self.scene.places:
            self.scene.put(hero)
            self._change(joining.join, hero)

    @precondition(lambda self: self.scene.places)
    @rule(number=PICK)
    def remove(self, number):
        leaving = self._one(number)
        self._change(joining.remove, [leaving])
        self.due = {key: when for key, when in self.due.items() if key[0] != leaving.id}

    @precondition(lambda self: self.scene.places)
    @rule(number=PICK)
    def reveal(self, number):
        self._change(joining.reveal, [self._one(number)])

    @precondition(lambda self: self.scene.places)
    @rule(number=PICK, change=st.sampled_from(["=0", "full"]))
    def drop_or_heal(self, number, change):
        target = self._one(number)
        if change == "full" or target.hp:
            self._change(manual.change_hit_points, [target], change, by_gm=True)

    @precondition(lambda self: self.scene.places)
    @rule(bearer=PICK, source=PICK, rounds=st.integers(1, 2))
    def effect(self, bearer, source, rounds):
        bearer, source, self.made = self._one(bearer), self._one(source), self.made + 1
        if bearer.state != "dead":
            name = f"Mark {self.made}"
            self._change(manual.add_effect, source, [bearer], name, f"{rounds} rounds")
            # It covers that many of its bearer's turns, and in its last round ends as one of these begins a turn.
            fight = self.scene.fight
            is_to_come = bearer.id not in self.had_turn or bearer.id == fight.turn
            ends = {bearer.id} if is_to_come else set()
            ends |= {fight.turn} if fight.turn and (is_to_come or fight.order == "initiative") else set()
            self.due[bearer.id, name] = (fight.round + rounds, ends)

    @rule(who=st.none() | PICK, times=st.integers(1, 4))
    def pass_turns(self, who, times):
        for _ in range(times):
            self._pass(self._one(who) if who is not None and self.scene.places else None)
            self.effects_end_when_they_are_due()
            who = None

    def _pass(self, who):
        if self.scene.fight.began_dying and self.scene.fight.turn:  # Its death save may change who can act.
            self._change(turns.end_turn)
        able, old_round = self._able(), self.scene.fight.round
        waiting = able - self.had_turn
        if not able or (who and who.id not in (waiting or able)):
            with pytest.raises(RuleError):
                turns.next_turn(self.scene.copy(), who)
            return
        self._change(turns.next_turn, who)
        fight = self.scene.fight
        assert fight.round == old_round + (not waiting), "a round ends when, and only when, all have acted"
        assert fight.turn in (waiting or able) and (who is None or fight.turn == who.id)
        self.had_turn = (self.had_turn if waiting else set()) | {fight.turn}
        self.due = {
            k: when
            for k, when in self.due.items()
            if when[0] > fight.round or (when[0] == fight.round and fight.turn not in when[1])
        }

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        before, (self.had_turn, self.due, self.seen_names) = self.past.pop()
        stored = Fight.model_validate_json(before.stored_fight().model_dump_json(exclude_defaults=True))
        heroes = [each for each in before.creatures.values() if each.is_character]
        self.scene = Scene(before.game, BUILT_IN, before.rng, heroes, stored)
        self.scene.consenting = before.consenting

    @invariant()
    def effects_end_when_they_are_due(self):
        assert {(c.id, effect.name) for c in self.scene.combatants(hidden_too=True) for effect in c.effects} == set(
            self.due
        )

    @invariant()
    def a_number_is_never_used_again_and_leaves_no_gap(self):
        for each in self.scene.fight.combatants:
            if each.kind and not each.hidden:
                assert self.seen_names.setdefault((each.kind, each.number), each.id) == each.id
                assert each.number == 1 or (each.kind, each.number - 1) in self.seen_names
        assert len({each.name for each in self.scene.combatants(hidden_too=True)}) == len(self.scene.places)


TestAnyFight = AnyFight.TestCase
TestAnyFight.settings = settings(max_examples=30, stateful_step_count=40)
