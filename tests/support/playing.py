"""Short ways to play by the rules alone, with no bot."""

from rules.character.model import Health
from rules.content.encounters import typed_monsters, with_stats
from rules.engine import hits, joining, manual, play
from rules.engine.actions import Action
from rules.engine.creature import Creature
from rules.engine.events import AttackRolled, Offered
from rules.engine.fight import Fight
from rules.engine.rolls import RollOptions
from rules.engine.scene import Scene
from rules.forecast import playing
from rules.games import game_named, hero_of
from tests.support import making
from tests.support.books import BUILT_IN
from tests.support.table import Loaded

PLAYER = 7
"""The user whose characters these are."""


def hero(*skills, id="hero", **more):
    return hero_of(making.hero(*skills, **more), id, PLAYER)


def seed(name, id="hero"):
    return hero_of(making.seeded(name), id, PLAYER)


def carrying(who, gear):
    """A character's numbers follow from its sheet, so other gear needs another sheet."""
    sheet = who.profile.sheet
    return hero_of(sheet.after(sheet.character.but(**who.stored | {"gear": tuple(gear)})), who.id, who.controller)


def monster(name="Dummy", stats="", side="foes", id="m1", book=BUILT_IN):
    profile = game_named(book.game).monster(book, with_stats(book, None, name, stats))
    return Creature(id, name, profile, Health(), side=side)


def dummy(more="", id="m1"):
    return monster(stats=f"hp 200 ac 15 attack 17 damage 6 {more}", id=id)


def fight_of(*heroes, monsters=None, stats=None, order="story", faces=(), book=BUILT_IN):
    """A scene with a fight, which the characters have joined, and then the monsters."""
    scene = Scene(game_named(book.game), book, Loaded(*faces), (), Fight(id="f", game=book.game, order=order))
    for each in heroes:
        joining.join(scene, each)
    if monsters:
        joining.add(scene, typed_monsters(book, monsters, stats))
    assert not scene.rng.faces
    scene.consenting, scene.events = {each.id for each in heroes}, []
    return scene


def named(scene, name):
    return next(each for each in scene.combatants(hidden_too=True) if each.name == name)


class Result:
    """What a rule did to a scene. With `faces` given, it must have rolled exactly those."""

    def __init__(self, scene, rule, faces=()):
        self.scene, before = scene, dict(scene.creatures)
        scene.rng, scene.events = Loaded(*faces), []
        self.returned, self.events = rule(scene), scene.events
        assert not scene.rng.faces, f"{scene.rng.faces} were not rolled"
        self.changed = [each for each in scene.creatures.values() if each.stored != before.get(each.id, each).stored]

    def now(self, creature):
        return self.scene.creatures.get(creature.id, creature)

    def lost(self, creature):
        return creature.hp - self.now(creature).hp

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def attacks(self):
        """The attack rolls, without those that confirm a threat or overcome spell resistance."""
        return [each for each in self.of(AttackRolled) if each.kind in ("attack", "only roll")]

    @property
    def pending(self):
        """The one hit that waits for a player."""
        [offered] = self.of(Offered)
        return offered.pending


def act(rule, present, faces=(), fighting=False, own=("hero",)):
    """Runs `rule(scene)` among some creatures, outside any fight. Those in `own` are harmed without asking."""
    book = present[0].profile.book
    scene = Scene(game_named(book.game), book, Loaded(), present)
    scene.consenting, scene.fighting = set(own), fighting
    return Result(scene, rule, faces)


def does(actor, kind, name="", *targets, faces=(), fighting=False, **more):
    """`more` are further fields of the Action."""
    action = Action(kind=kind, name=name, **more)
    return act(lambda s: play.act(s, actor, action, targets), [actor, *targets], faces, fighting)


def cast(caster, spell, *targets, choice="", **more):
    return does(caster, "cast", spell, *targets, choices=(choice,) if choice else (), **more)


def check(actor, name, *targets, **more):
    return does(actor, "check", name, *targets, **more)


def attack(actor, weapon, *targets, overruled=True, **more):
    """A GM allows it by default, so that a test's character need not carry the weapon."""
    return does(actor, "attack", weapon, *targets, overruled=overruled, **more)


def strike(attacker, *targets, ability="", **more):
    return does(attacker, "strike", ability, *targets, **more)


def aimed(offer, foes, friends):
    """The first of those that an offer is for, and three for an area."""
    ability = offer.ability
    if ability is None or ability.series:
        return foes if offer.action.kind == "attack" else foes[:1]
    if ability.allies:
        return friends
    whom = () if offer.aim == "nobody" else foes if offer.aim == "foes" else friends
    return whom[: 3 if ability.area else 1 if ability.shots else ability.targets]


def do(scene, actor, action, targets):
    """With every choice made and every defence rolled. Returns whether the rules allowed it."""
    refusal, scene.events = playing.do(scene, actor, action, targets), []
    return refusal is None


def answered(target, pending, faces=(), **options):
    """Its player defends against a hit, or accepts it."""
    return act(lambda s: hits.answer(s, target, [pending], RollOptions(**options)), [target], faces)


def under(creature, name, duration="", modifiers="", by=None):
    def add(scene):
        manual.add_effect(scene, by or creature, [creature], name, duration or "", modifiers or "")

    return act(add, [by or creature, creature], own=[creature.id]).now(creature)


def without(creature, name, present=()):
    return act(lambda s: manual.remove_effect(s, creature, [creature], name), [creature, *present], own=[creature.id])


def changed(creature, text, temporary=False, faces=()):
    def change(scene):
        manual.change_hit_points(scene, [creature], text, temporary)

    return act(change, [creature], faces, own=[creature.id]).now(creature)


def names(creature):
    return [effect.name for effect in creature.effects]
