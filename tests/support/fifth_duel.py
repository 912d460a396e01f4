"""A 5e fight in which any spell can be cast, and every d20 shows one number."""

import random

from rules.engine import hits, play, turns
from rules.engine.actions import Action
from rules.engine.events import Defended, Offered
from rules.games.fifth_edition import casting, spell_slots
from rules.games.fifth_edition.spellcasting import KnownSpell
from tests.support.fifth_play import BOOK, Bout, hero

FAILS, HITS, SAVES = 2, 15, 19


class Steady(random.Random):
    """Every d20 shows one face, and every other die 2."""

    def __init__(self, d20):
        super().__init__()
        self.d20 = d20

    def randrange(self, sides):
        return (self.d20 if sides == 20 else 2) - 1


class Duel(Bout):
    """A level 17 wizard, whose DC is 16 and who can cast any spell, against some monsters."""

    def __init__(self, monsters="ogre", **picks):
        super().__init__(hero("Wizard", 17, "Human", **picks), monsters=monsters)

    def play(self, rule, d20):
        scene = self.scene
        scene.rng, scene.events = Steady(d20), []
        question = rule(scene)
        for event in scene.events:
            if isinstance(event, Offered):
                hits.answer(scene, event.who, [event.pending])
        return question

    def _given(self, name):
        own, spell = self["Hero"].profile.sheet.spellcasting.known[0], BOOK.spells[name]
        return KnownSpell(spell, "int", own.gain), spell_slots.Payment(spell.tier)

    def aim_again(self, action, target):
        known = self._given(action.name)[0]
        assert not self.play(lambda scene: casting.aim_again(scene, self["Hero"], known, action, [self[target]]), FAILS)

    def cast(self, name, target=None, d20=FAILS, choice=None, also=None):
        given = self._given(name)
        action = Action(kind="cast", name=name, choices=(choice,) if choice else (), overruled=True)
        targets = [self[each] for each in (target, also) if each]
        assert not self.play(lambda scene: casting.cast(scene, self["Hero"], action, targets, given), d20)

    def strike(self, name, target="Hero", d20=FAILS, by=None):
        action, actor = Action(kind="strike", name=name), self[by or self.foes[0]]
        return self.play(lambda scene: play.act(scene, actor, action, [self[target]]), d20)

    def next(self, d20=FAILS, times=1):
        for _ in range(times):
            self.play(turns.next_turn, d20)

    def has(self, name, condition):
        return condition in self[name].profile.conditions

    def lost(self, name):
        return self[name].max_hp - self[name].hp

    @property
    def saves(self):
        return [each for each in self.scene.events if isinstance(each, Defended)]
