"""5e fights by the rules alone, with figures that are easy to check."""

from functools import cache

from rules.character.model import Item
from rules.engine import budget, hits, manual, play, rest, turns
from rules.engine.actions import Action
from rules.engine.events import Activated, Happened, Noted, Offered
from rules.games import game_named, hero_of
from tests.support import fifth
from tests.support.playing import PLAYER, Result, fight_of

BOOK = game_named("5e").book


@cache
def hero(name, level=1, race="Dwarf", gear="", id="hero", **picks):
    """Str +3, Dex +4, Con +1, Int +2, Wis +2 and Cha +5 at every level. It has only `gear`, and wears any armor."""
    sheet = fifth.built({name: level}, (16, 18, 12, 14, 14, 20), race, "Criminal", **picks)
    raising = ("/boosts", "/increase", *(() if "feat" in picks else ("/feat",)))
    sheet = sheet.with_build(picks={key: each for key, each in sheet.build.picks.items() if not key.endswith(raising)})
    items = tuple(Item(name=each, worn=bool(BOOK.armor_of(each))) for each in gear.split(", ") if each)
    return hero_of(sheet.after(sheet.character.but(name=id.title(), gear=items)), id, PLAYER)


def mixed(**levels):
    """Of several classes, with at least the scores of `hero`."""
    sheet = fifth.built(levels, (16, 18, 12, 14, 14, 20), "Dwarf", "Criminal")
    return hero_of(sheet.after(sheet.character.but(name="Hero", gear=())), "hero", PLAYER)


class Bout:
    """A fight, in the first one's turn. Creatures go by name. A dummy has AC 10, 200 hit points and saves of +0."""

    def __init__(self, *heroes, monsters=None, dummies=1):
        stats = None if monsters else "hp 200 ac 10 attack 0 damage 1"
        self.scene = fight_of(*heroes, monsters=monsters or f"{dummies} Dummy", stats=stats, book=BOOK)
        self.foes = [each.name for each in self.scene.combatants("foes")]
        self.turn(self.scene.combatants()[0].name)

    def __getitem__(self, name):
        return next(each for each in self.scene.creatures.values() if each.name == name)

    def _do(self, rule, faces=()):
        def with_defences(scene):
            returned = rule(scene)
            for event in scene.events:
                if isinstance(event, Offered):
                    hits.answer(scene, event.who, [event.pending])
            return returned

        return Result(self.scene, with_defences, faces)

    def turn(self, name="Hero", faces=()):
        """Its next turn. Anyone who comes between does nothing."""

        def pass_on(scene):
            turns.end_turn(scene)
            while self[name].id in scene.fight.acted and turns.yet_to_act(scene):
                turns.next_turn(scene)
                turns.end_turn(scene)
            turns.next_turn(scene, self[name])

        return self._do(pass_on, faces)

    def do(self, kind, name="", *targets, by="Hero", faces=(), choice=None, **more):
        action = Action(kind=kind, name=name, choices=(choice,) if choice else (), **more)
        return self.act(action, *targets, by=by, faces=faces)

    def act(self, action, *targets, by="Hero", faces=()):
        return self._do(lambda scene: play.act(scene, self[by], action, [self[each] for each in targets]), faces)

    def dealt(self, kind, name, target=None, **more):
        """The hit points that one action takes from its target, the first foe if none is named."""
        before = self[target := target or self.foes[0]]
        done = self.do(kind, name, target, **more)
        assert done.returned is None, done.returned.text
        return done.lost(before)

    def refusal(self, *arguments, **more):
        return self.do(*arguments, **more).returned.text

    def hp(self, name, text, faces=(), temporary=False):
        return self._do(lambda scene: manual.change_hit_points(scene, [self[name]], text, temporary), faces)

    def give(self, name, effect, modifiers=""):
        return self._do(lambda scene: manual.add_effect(scene, self[name], [self[name]], effect, "", modifiers))

    def left(self, pool, name="Hero"):
        return budget.left(self.scene, self[name], pool)

    def spend(self, pool, amount=1):
        budget.spend(self.scene, self["Hero"], pool, amount)

    def under(self, name):
        return [each.name for each in self[name].effects]

    @property
    def notes(self):
        """The foot of the last reply."""
        return " ".join(each.text for each in self.scene.events if isinstance(each, Noted) and each.text)

    @property
    def used(self):
        """What the last reply says was cast or used."""
        return [f"{each.verb} {each.name}" for each in self.scene.events if isinstance(each, Activated)]

    @property
    def history(self):
        return [each.words for each in self.scene.events if isinstance(each, Happened) and each.in_history]

    @property
    def turn_left(self):
        """The hero's action, bonus action and reaction."""
        return tuple(self.left(each) for each in ("action", "bonus", "reaction"))

    def end(self):
        """Its creatures stay in the scene."""
        self.scene.fight, self.scene.fighting, self.scene.places = None, False, {}

    def rest(self, kind, hit_dice=0, faces=()):
        self.end()
        return self._do(lambda scene: rest.rest(scene, [self["Hero"]], kind, hit_dice), faces)
