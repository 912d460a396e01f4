"""Fights among made-up creatures, on a map or with none, by the rules alone."""

from rules.character.effect import Effect
from rules.content.modifiers import parse_modifiers
from rules.content.monsters import Monster
from rules.engine import effects, joining, play
from rules.engine.actions import Action
from rules.engine.battlefield import Battlefield
from rules.engine.events import Happened, Noted
from rules.engine.fight import Fight
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.squares import square_named
from rules.engine.grid.terrain import Terrain
from rules.engine.scene import Scene
from rules.games import game_named
from tests.support.playing import Result
from tests.support.table import Loaded

FIFTH, SWORDS = "5e", "swords-and-magic"


def ground(width=12, height=12, **marks):
    """Such as `ground(wall="C1-C4")`."""
    terrain = Terrain(width=width, height=height)
    for mark, squares in marks.items():
        terrain = terrain.marked(mark, terrain.region(squares))
    return terrain


def squares(text):
    return ground(100, 100).region(text)


def block(name, **keys):
    """100 hit points, AC 10, a speed of 30 ft, and an attack at +0 that deals 1."""
    return Monster.model_validate({"name": name, "hp": 100, "ac": 10, "attack": 11, "damage": 1} | keys)


def hurting(amount, **keys):
    """An ability that needs no roll, unless `keys` give it one."""
    return {"damage": {"dice": str(amount)}} | keys


class Arena:
    """Creatures and squares go by name. With a `size` of None there is no map."""

    def __init__(self, game=FIFTH, size: tuple[int, int] | None = (12, 12), order="story", **marks):
        fight = Fight(id="f", game=game, order=order, map=size and BattleMap(terrain=ground(*size, **marks)))
        self.scene = Scene(game_named(game), game_named(game).book, Loaded(), (), fight)

    def __getitem__(self, name):
        [found] = [each for each in self.scene.creatures.values() if each.name == name]
        return found

    @property
    def field(self):
        return Battlefield(self.scene)

    @property
    def fight(self):
        return self.scene.fight

    @property
    def names(self):
        return [each.name for each in self.scene.combatants(hidden_too=True)]

    def _stand(self, creature, at):
        if at and self.fight.map:
            tokens = self.fight.map.tokens | {creature.id: square_named(at)}
            self.scene.fight = self.fight.but(map=self.fight.map.but(tokens=tokens))
        return self

    def foe(self, name, at=None, hidden=False, **keys):
        """`keys` are those of its stat block."""
        return self._stand(*joining.add(self.scene, [block(name, **keys)], "foes", hidden), at)

    def ally(self, name, at=None, player=None, **keys):
        return self._stand(*joining.add(self.scene, [block(name, **keys)], "party", user_id=player), at)

    def join(self, character, at=None, **more):
        joining.join(self.scene, character, **more)
        self.scene.consenting |= {character.id}
        return self._stand(character, at)

    def at(self, name):
        return str(self.field.space(self[name]).corner)

    def give(self, name, effect, modifiers="", **keys):
        """A condition of the book, or else an Effect with those modifiers and keys."""
        if effect in self.scene.book.effects.entries:
            effects.inflict(self.scene, self[name], effect, **keys)
        else:
            own = parse_modifiers(modifiers)
            effects.begin(self.scene, self[name], Effect(name=effect, **keys).but(modifiers=own))
        return self

    def under(self, name):
        return [each.name for each in self[name].effects]

    def set_hp(self, name, hp, **flags):
        """Nothing follows from it. At 0 it is dying, unless it is `dead` or `stable`."""
        self.scene.put(self[name].but(self[name].at(hp, **flags)))
        return self

    def kill(self, name):
        return self.set_hp(name, 0, dead=True)

    @property
    def wounds(self):
        return {each.name: each.health.damage for each in self.scene.creatures.values() if each.health.damage}

    def run(self, rule, *arguments, faces=(), **more):
        """`rule(scene, ...)`, with only its own events left in the scene."""
        return Result(self.scene, lambda scene: rule(scene, *arguments, **more), faces)

    def act(self, name, ability="", *targets, kind="strike", faces=(), **more):
        """Returns the question that it stopped at, if any."""
        action = Action(kind=kind, name=ability, **more)
        return self.run(play.act, self[name], action, [self[each] for each in targets], faces=faces).returned

    @property
    def said(self):
        """What has been told in words."""
        told = (each for each in self.scene.events if isinstance(each, Happened | Noted))
        return [each.text if isinstance(each, Noted) else f"{each.who.name} {each.words}" for each in told]
