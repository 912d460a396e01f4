"""Any run of changes to a fight, beside a plain account of who has had a turn and when each effect is due."""

import random
from copy import deepcopy

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from rules.engine.fight import Fight
from rules.errors import RuleError
from rules.fight import joining, turns
from rules.fight.field import Field
from rules.play import by_hand, landing
from rules.play.scene import Setting
from tests.support.books import BUILT_IN
from tests.support.playing import seed

HEROES = [seed("barbarian", f"hero{n}") for n in range(3)]
PICK = st.integers(0, 99)


class AnyFight(RuleBasedStateMachine):
    @initialize(order=st.sampled_from(["story", "initiative"]))
    def start(self, order):
        self.field = Field(BUILT_IN, Fight(id="f", order=order), {})
        self.setting = Setting(random.Random(1), own=[hero.id for hero in HEROES])
        self.had_turn, self.due, self.seen_names, self.past, self.made = set(), {}, {}, [], 0

    def _change(self, field):
        self.past.append((self.field, deepcopy((self.had_turn, self.due, self.seen_names))))
        self.field = field

    def _one(self, number):
        return list(self.field.creatures.values())[number % len(self.field.creatures)]

    def _able(self):
        return {c.id for c in self.field.creatures.values() if not c.hidden and c.state in ("up", "dying")}

    @rule(hidden=st.booleans(), names=st.sampled_from(["goblin", "2 goblins", "ogre"]))
    def add(self, hidden, names):
        if len(self.field.creatures) < 8:
            self._change(
                joining.add(self.field, joining.typed_monsters(BUILT_IN, names), self.setting.rng, hidden=hidden)
            )

    @rule(hero=st.sampled_from(HEROES))
    def join(self, hero):
        if hero.id not in self.field.creatures:
            self._change(joining.join(self.field, hero, 1, self.setting.rng))

    @precondition(lambda self: self.field.creatures)
    @rule(number=PICK)
    def remove(self, number):
        leaving = self._one(number).id
        self._change(joining.remove(self.field, [leaving]))
        self.due = {key: when for key, when in self.due.items() if key[0] != leaving}

    @precondition(lambda self: self.field.creatures)
    @rule(number=PICK)
    def reveal(self, number):
        self._change(joining.reveal(self.field, [self._one(number).id]))

    @precondition(lambda self: self.field.creatures)
    @rule(number=PICK, change=st.sampled_from(["=0", "full"]))
    def drop_or_heal(self, number, change):
        target = self._one(number)
        if change == "full" or target.hp:
            blow = by_hand.hit_point_blow(target, by_hand.hit_point_change(change, False, self.setting.rng)[0], True)
            self._change(self.field.after(landing.settle(self.setting, [(target, blow)])))

    @precondition(lambda self: self.field.creatures)
    @rule(bearer=PICK, source=PICK, rounds=st.integers(1, 2))
    def effect(self, bearer, source, rounds):
        bearer, source, self.made = self._one(bearer), self._one(source), self.made + 1
        if bearer.state != "dead":
            name = f"Mark {self.made}"
            blows, _ = by_hand.effect_blows(self.setting, source, [bearer], name, f"{rounds} rounds", None)
            self._change(self.field.after(landing.settle(self.setting, blows)))
            self.due[bearer.id, name] = (self.field.fight.round + rounds, source.id)

    @rule(who=st.none() | PICK, times=st.integers(1, 4))
    def pass_turns(self, who, times):
        for _ in range(times):
            self._pass(self._one(who) if who is not None and self.field.creatures else None)
            self.effects_end_when_they_are_due()
            who = None

    def _pass(self, who):
        able, old_round = self._able(), self.field.fight.round
        waiting = able - self.had_turn
        if not able or (who and who.id not in (waiting or able)):
            with pytest.raises(RuleError):
                turns.next_turn(self.setting, self.field, who)
            return
        self._change(turns.next_turn(self.setting, self.field, who).field)
        fight = self.field.fight
        assert fight.round == old_round + (not waiting), "a round ends when, and only when, all have acted"
        assert fight.turn in (waiting or able) and (who is None or fight.turn == who.id)
        self.had_turn = (self.had_turn if waiting else set()) | {fight.turn}
        self.due = {
            k: when for k, when in self.due.items() if when[0] >= fight.round and when != (fight.round, fight.turn)
        }

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        before, (self.had_turn, self.due, self.seen_names) = self.past.pop()
        stored = Fight.model_validate_json(before.fight.model_dump_json(exclude_defaults=True))
        self.field = before.but(stored)

    @invariant()
    def effects_end_when_they_are_due(self):
        assert {(c.id, effect.name) for c in self.field.creatures.values() for effect in c.effects} == set(self.due)

    @invariant()
    def a_number_is_never_used_again_and_leaves_no_gap(self):
        for each in self.field.fight.combatants:
            if each.kind and not each.hidden:
                assert self.seen_names.setdefault((each.kind, each.number), each.id) == each.id
                assert each.number == 1 or (each.kind, each.number - 1) in self.seen_names
        assert len(set(self.field.names.values())) == len(self.field.creatures)


TestAnyFight = AnyFight.TestCase
TestAnyFight.settings = settings(max_examples=60, stateful_step_count=40)
