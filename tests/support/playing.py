"""Short ways to play by the rules alone, with no bot."""

from rules.content.encounters import with_stats
from rules.engine.fight import Combatant
from rules.fight.npc import Npc
from rules.play import by_hand, casting, checks, landing, strikes
from rules.play.arms import find_weapon
from rules.play.hero import Hero
from rules.play.rolls import Options
from rules.play.scene import Setting
from rules.play.tactics import Tactics, parse_options
from tests.support.books import BUILT_IN
from tests.support.making import hero as sheet_of
from tests.support.making import seeded
from tests.support.table import Loaded


def hero(*skills, id="hero", **more):
    return Hero(sheet_of(*skills, **more), id)


def seed(name, id="hero"):
    return Hero(seeded(name), id)


def monster(name="Dummy", stats="", side="foes", id="m1"):
    block = with_stats(BUILT_IN, None, name, stats)
    return Npc(BUILT_IN, Combatant(id=id, side=side, kind=block.name, block=block), name)


def dummy(more="", id="m1"):
    return monster(stats=f"hp 200 ac 15 attack 17 damage 6 {more}", id=id)


class Result:
    """An action's outcome. With `faces` given, the action must have rolled exactly those."""

    def __init__(self, played, dice, exact):
        assert not (exact and dice.faces), f"{dice.faces} were not rolled"
        self.played, self.events = played, played.events

    def now(self, creature):
        return next((each for each in self.played.creatures if each.id == creature.id), creature)

    def lost(self, creature):
        return creature.hp - self.now(creature).hp

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def act(action, faces=(), own=("hero",), **setting):
    dice = Loaded(*faces)
    return Result(action(Setting(dice, own=own, **setting)), dice, bool(faces))


def under(creature, name, duration=None, modifiers=None, by=None):
    def add(setting):
        blows, _ = by_hand.effect_blows(setting, by or creature, [creature], name, duration, modifiers)
        return landing.settle(setting, blows)

    return act(add, own=[creature.id]).now(creature)


def without(creature, name, present=()):
    blow = by_hand.ending_blow(creature, creature, name)
    return act(lambda s: landing.settle(s, [(creature, blow)]), own=[creature.id], present=present)


def changed(creature, text, temporary=False, faces=()):
    def change(setting):
        impact, _ = by_hand.hit_point_change(text, temporary, setting.rng)
        return landing.settle(setting, [(creature, by_hand.hit_point_blow(creature, impact, False))])

    return act(change, faces, own=[creature.id]).now(creature)


def cast(caster, spell, *targets, faces=(), tier=None, metamagic="", choice="", fighting=False, **options):
    intent = casting.Intent(spell=spell, tier=tier, metamagic=casting.parse_metamagic(metamagic), choice=choice)
    return act(lambda s: casting.cast(s, caster, intent, targets, Options(**options)), faces, fighting=fighting)


def check(actor, name, *targets, faces=(), **options):
    skill = checks.held_form(actor.sheet, name)
    return act(lambda s: checks.check(s, actor, skill, targets, Options(**options)), faces)


def attack(actor, weapon, *targets, faces=(), options="", grip=None, damage="", **more):
    tactics = parse_options(
        actor, Tactics(weapon=find_weapon(actor.sheet, weapon).name, grip=grip, damage=damage), options
    )
    return act(lambda s: strikes.attack(s, actor, tactics, targets, Options(**more))[0], faces)


def names(creature):
    return [effect.name for effect in creature.effects]
