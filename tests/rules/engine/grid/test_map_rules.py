"""Rules on a map, with no bot. The figures are from the SRD's glossary, `CombatI` and `SkillsMagical`."""

import random
from fractions import Fraction

import pytest

from rules.content.vocabulary import GridRules
from rules.engine import budget, checks, joining, manual, movement, play, positions
from rules.engine.actions import Action
from rules.engine.battlefield import Battlefield
from rules.engine.events import AttackRolled
from rules.engine.fight import Fight
from rules.engine.grid.areas import Area
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.squares import Space, Square, square_named
from rules.engine.grid.terrain import Terrain
from rules.engine.rolls import RollOptions
from rules.engine.scene import Scene
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games import game_named

BOTH = pytest.mark.parametrize("game", ["5e", "swords-and-magic"])


class Bout:
    """`own` is with the party, and `foe` against it. Each is a monster's name and its square."""

    def __init__(self, game, own, foe, **marks):
        game, terrain = game_named(game), Terrain(width=12, height=12)
        for mark, squares in marks.items():
            terrain = terrain.marked(mark, terrain.region(squares))
        self.scene = Scene(game, game.book, random.Random(1), (), Fight(id="1", map=BattleMap(terrain=terrain)))
        self.ids = [
            joining.add(self.scene, [game.book.monsters.find(name)], side)[0].id
            for (name, _), side in ((own, "party"), (foe, "foes"))
        ]
        self.field = Battlefield(self.scene)
        self.field.put(self.own, square_named(own[1]))
        self.field.put(self.foe, square_named(foe[1]))

    own = property(lambda self: self.scene.creatures[self.ids[0]])
    foe = property(lambda self: self.scene.creatures[self.ids[1]])

    def give(self, creature, effect, modifiers=""):
        manual.add_effect(self.scene, creature, [creature], effect, "", modifiers)

    def way(self, to):
        return movement.way_to(self.field, self.own, square_named(to))

    def provokes(self, to):
        movement.walk(self.field, self.own, self.way(to))
        return any(isinstance(each, movement.Provoked) for each in self.scene.events)

    def placement(self, use):
        return positions.placement(self.scene, self.own, self.foe, use, RollOptions())


@BOTH
def test_crawling_is_double_and_triple_on_difficult_ground(game):
    bout = Bout(game, ("wolf", "A1"), ("wolf", "L12"), difficult="C1-C12")
    bout.give(bout.own, "Prone")
    assert [step.feet for step in bout.way("D1")] == [0, 10, 25, 35]


@BOTH
@pytest.mark.parametrize(("walked", "stands"), [(0, True), (25, False)])
def test_standing_up_needs_half_of_its_speed(game, walked, stands):
    bout = Bout(game, ("ogre", "A1"), ("wolf", "L12"))
    bout.give(bout.own, "Prone")
    budget.move(bout.scene, bout.own, walked)
    [offer] = checks.ways_out(bout.own).values()
    if stands:
        play.act(bout.scene, bout.own, offer.action)
    else:
        with pytest.raises(RuleError, match="half of its speed"):
            play.act(bout.scene, bout.own, offer.action)
    assert ("Prone" not in bout.own.profile.conditions) == stands


@BOTH
def test_a_large_creature_squeezes_through_a_5_ft_gap_at_double_cost(game):
    bout = Bout(game, ("ogre", "A3"), ("wolf", "H3"), wall="D1-D2, D4-D12")
    assert [step.feet for step in bout.way("E3")] == [0, 5, 15, 25, 30]
    assert str(movement.way_beside(bout.field, bout.own, bout.foe)[-1].square) == "F3"
    with pytest.raises(RuleError, match="no way"):
        Bout(game, ("ogre", "A3"), ("wolf", "H3"), wall="D1-D12").way("E3")


def test_a_huge_creature_does_not_fit_a_5_ft_gap():
    with pytest.raises(RuleError, match="no way"):
        Bout("5e", ("hill giant", "A3"), ("wolf", "L3"), wall="E1-E2, E4-E12").way("F3")


@pytest.mark.parametrize(
    ("foe", "on_foe", "on_mover", "dark", "provokes"),
    [
        ("bandit", (), (), "L12", True),
        ("bandit", ("Blinded",), (), "L12", False),
        ("bandit", (), ("Invisible",), "L12", False),
        ("bandit", ("Keen", "can see invisible"), ("Invisible",), "L12", True),
        ("bandit", ("Shocked", "no opportunity attacks"), (), "L12", False),
        ("bandit", (), (), "B1-B3", False),
        ("skeleton", (), (), "B1-B3", True),
        ("animated armor", (), ("Invisible",), "L12", True),
    ],
)
def test_an_opportunity_attack_is_on_a_creature_that_is_seen(foe, on_foe, on_mover, dark, provokes):
    bout = Bout("5e", ("bandit", "B1"), (foe, "A1"), dark=dark)
    for creature, effect in ((bout.foe, on_foe), (bout.own, on_mover)):
        if effect:
            bout.give(creature, *effect)
    assert bout.provokes("E1") == provokes


def test_a_blind_foe_beside_does_not_spoil_a_shot():
    bout = Bout("5e", ("bandit", "B1"), ("bandit", "A1"))
    shot = bout.own.profile.use_of(Action(kind="strike", name="Light Crossbow"))
    assert [each.how for each in bout.placement(shot).attack] == ["disadvantage"]
    bout.give(bout.foe, "Blinded")
    assert not bout.placement(shot).attack


@pytest.mark.parametrize(("square", "mode"), [("D1", "advantage"), ("E1", "disadvantage")])
def test_the_prone_are_easier_to_hit_only_from_5_ft(square, mode):
    bout = Bout("5e", ("hill giant", "A1"), ("ogre", square))
    bout.give(bout.foe, "Prone")
    play.act(bout.scene, bout.own, Action(kind="strike", name="Tree Club"), [bout.foe])
    assert next(each for each in bout.scene.events if isinstance(each, AttackRolled)).check.d20.mode == mode


@pytest.mark.parametrize(("square", "met"), [("B1", "melee"), ("C1", "ranged")])
def test_a_shot_from_5_ft_is_met_as_a_blow_is(square, met):
    bout = Bout("5e", ("bandit", "A1"), ("ogre", square))
    shot = bout.own.profile.use_of(Action(kind="strike", name="Light Crossbow"))
    assert positions.as_met(bout.scene, bout.own, bout.foe, shot) & {"melee", "ranged"} == {met}


@pytest.mark.parametrize(("provoked", "mode"), [(True, "disadvantage"), (False, None)])
def test_escape_the_horde_hinders_an_opportunity_attack(provoked, mode):
    bout = Bout("5e", ("bandit", "A1"), ("ogre", "B1"))
    bout.give(bout.foe, "Escaping", "advantage ac against opportunity attacks")
    play.act(bout.scene, bout.own, Action(kind="strike", name="Scimitar", provoked=provoked), [bout.foe])
    assert next(each for each in bout.scene.events if isinstance(each, AttackRolled)).check.d20.mode == mode


@pytest.mark.parametrize(("provoked", "made"), [(True, "melee"), (False, "ranged")])
def test_an_opportunity_attack_with_a_javelin_is_not_thrown(provoked, made):
    bout = Bout("5e", ("ogre", "A1"), ("bandit", "H1"))
    bout.scene.doing = Action(kind="strike", name="Javelin", provoked=provoked)
    assert positions.how_made(bout.scene, bout.own, bout.foe, 5, RollOptions()) == made


@pytest.mark.parametrize(("dark", "change"), [("A1", -5), ("B1", 5)])
def test_the_dark_is_worth_5_in_swords_and_magic(dark, change):
    bout = Bout("swords-and-magic", ("wolf", "B1"), ("wolf", "A1"), dark=dark)
    [part] = bout.placement(bout.own.profile.use_of(Action(kind="strike"))).attack
    assert (part.amount, part.how) == (change, "add")


@pytest.mark.parametrize(("spell", "cover"), [("Sacred Flame", 0), ("Disintegrate", 2)])
def test_sacred_flame_ignores_cover(spell, cover):
    bout = Bout("5e", ("bandit", "A1"), ("bandit", "E1"), cover="C1")
    assert bout.placement(Use(spell, bout.scene.book.spells[spell])).cover == cover


@pytest.mark.parametrize("aim", [(1, 0), (1, 1), (2, 1), (-3, 1), (2, -5), (-7, -3)])
def test_a_swords_and_magic_line_takes_every_square_that_it_crosses(aim):
    user, along = Square(20, 20), (Fraction(2 * n + 1, 424 * max(map(abs, aim))) for n in range(3000))
    crossed = {tuple(round(step * far) for step in aim) for far in along} - {(0, 0)}
    expected = {user.plus(x, y) for x, y in crossed if max(abs(x), abs(y)) + min(abs(x), abs(y)) // 2 <= 12}
    rules = GridRules(long_diagonals=True, areas_by_steps=True)
    found = Area.of("line 60", 0).squares(Terrain(width=40, height=40), Space(user), user.plus(*aim), rules)
    assert set(found) == expected


@pytest.mark.parametrize(("modifiers", "feet"), [("+1 ac", None), ("can slip past", 15)])
def test_a_halfling_slips_through_a_bigger_foe(modifiers, feet):
    bout = Bout("5e", ("goblin warrior", "A1"), ("bandit", "B1"), wall="A2-L2")
    bout.give(bout.own, "Nimble", modifiers)
    if feet:
        assert bout.way("C1")[-1].feet == feet
    else:
        with pytest.raises(RuleError, match="no way"):
            bout.way("C1")
