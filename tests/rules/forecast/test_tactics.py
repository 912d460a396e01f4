"""What a sensible table does with its reactions, items and slots, and what that does to the odds."""

import random

import pytest

from rules.character.model import Item
from rules.engine import budget, effects, play
from rules.engine.actions import Action
from rules.forecast.playing import do, with_reactions
from rules.forecast.tactics import Tactics
from rules.forecast.trials import Matchup, forecast
from rules.games import game_named, hero_of
from tests.support import fifth
from tests.support.playing import carrying, fight_of, hero, named, under
from tests.support.table import Loaded

FIFTH = game_named("5e").book


def character(name, level=5, id="hero"):
    return hero_of(fifth.seeded(name, level), id, 7)


def fight(*heroes, monsters):
    """It is the first one's turn."""
    scene = fight_of(*heroes, monsters=monsters, book=FIFTH)
    scene.rng, scene.fight = random.Random(1), scene.fight.but(turn=heroes[0].id, turns_begun=1)
    return scene


def wins(scene, trials=60):
    return forecast(Matchup.of(scene), 1, trials=trials).share("won").times / trials


@pytest.fixture
def turn(monkeypatch):
    """Plays a creature's turn, and returns the actions that the rules allowed."""
    act = play.act

    def take(scene, actor, tactics=None):
        done = []

        def noted(played, who, action, *more):
            question = act(played, who, action, *more)
            done.extend([action] * (played is scene and who.id == actor.id and not question))
            return question

        monkeypatch.setattr(play, "act", noted)
        sides = ([each for each in scene.combatants(side) if each.hp] for side in ("party", "foes"))
        (tactics or Tactics(scene.copy())).take_turn(scene, scene.now(actor), *sides)
        return done

    return take


def names(actions):
    return [each.name for each in actions]


def test_uncanny_dodge_raises_a_rogues_odds():
    rogue = character("Rogue")
    slow = under(rogue, "Sluggish", modifiers="no reactions")
    assert wins(fight(rogue, monsters="ogre, berserker"), 60) > wins(fight(slow, monsters="ogre, berserker"), 60) + 0.15


def test_a_wand_raises_the_odds():
    user = hero("Hit Dice 1", "Use Magic Device 19")
    armed = carrying(user, [Item(name="Wand of Magic Missile")])
    bare, with_it = (fight_of(each, monsters="Thing", stats="hp 8 ac 30 attack 12 damage 2") for each in (user, armed))
    assert wins(with_it) > wins(bare) + 0.4


def test_a_potion_that_does_not_heal_raises_the_odds():
    fighter = character("Fighter")
    ready = carrying(fighter, [*fighter.gear, Item(name="Potion of Invulnerability")])
    assert wins(fight(ready, monsters="3 ogres")) > wins(fight(fighter, monsters="3 ogres")) + 0.2


def answered(scene, actor, action, target, *faces):
    scene.rng = Loaded(*faces)
    with_reactions(scene, lambda: do(scene, actor, action, [target]), action)


@pytest.mark.parametrize(("over", "is_cast"), [(4, True), (5, False)], ids=["it turns the hit", "it would not"])
def test_shield_is_cast_only_when_it_helps(over, is_cast):
    scene = fight(wizard := character("Wizard"), monsters="ogre")
    face = wizard.profile.defence("ac").total + over - 6  # An ogre has +6.
    answered(scene, named(scene, "Ogre"), Action(kind="strike", name="Greatclub"), wizard, face, 1, 1)
    assert (scene.now(wizard).hp == wizard.hp, budget.left(scene, wizard, "slot 1")) == (is_cast, 4 - is_cast)


@pytest.mark.parametrize(("weapon", "is_parried"), [("Shortsword", True), ("Shortbow", False)])
def test_a_knight_parries_in_melee_alone(weapon, is_parried):
    scene = fight(rogue := character("Rogue", 1), monsters="knight")
    knight = named(scene, "Knight")
    answered(scene, rogue, Action(kind="attack", name=weapon), knight, 13, 3, 3)  # 18 meets its AC.
    assert (scene.now(knight).hp == knight.hp) == is_parried and not scene.now(knight).effect("Parry")


def test_either_side_counters_a_spell(monkeypatch):
    monkeypatch.setattr(Loaded, "randrange", lambda *_: 1)
    scene = fight(wizard := character("Wizard"), monsters="mage")
    mage, other = named(scene, "Mage"), scene.copy()
    answered(scene, wizard, Action(kind="cast", name="Fireball"), mage)
    assert scene.now(mage).hp == mage.hp and not budget.left(scene, wizard, "action")
    answered(other, mage, Action(kind="strike", name="Fireball"), wizard)
    assert other.now(wizard).hp == wizard.hp and budget.left(other, wizard, "slot 3") == 1


def test_no_slot_is_spent_on_a_foe_that_is_nearly_dead(turn):
    scene = fight(wizard := character("Wizard"), monsters="ogre")
    ogre, fresh = named(scene, "Ogre"), scene.copy()
    scene.put(ogre.but(ogre.at(2)))
    assert turn(scene, wizard) and not scene.now(wizard).health.spent
    assert turn(fresh, wizard) and fresh.now(wizard).health.spent


def test_the_dying_are_healed_and_the_unhurt_are_not(turn):
    scene = fight(cleric := character("Cleric"), friend := character("Fighter", id="b"), monsters="ogre")
    assert not {"Healing Word", "Cure Wounds", "Mass Healing Word"} & set(names(turn(scene.copy(), cleric)))
    scene.put(scene.now(friend).but(friend.at(0)))
    assert len(turn(scene, cleric)) > 1 and scene.now(friend).hp


def test_paralysis_is_lifted(turn):
    scene = fight(cleric := character("Cleric"), friend := character("Fighter", id="b"), monsters="ghoul")
    effects.inflict(scene, friend, "Paralyzed")
    assert "Lesser Restoration" in names(turn(scene, cleric)) and not scene.now(friend).effect("Paralyzed")


def test_a_fighter_stands_up_and_surges(turn):
    scene = fight(fighter := character("Fighter"), monsters="hill giant")
    effects.inflict(scene, fighter, "Prone")
    done = turn(scene, fighter)
    assert [each.kind for each in done] == ["end", "use", "attack", "attack"] and done[1].name == "Action Surge"


def test_a_paladin_smites(turn):
    scene = fight(paladin := character("Paladin"), monsters="hill giant")
    assert any("Smite" in each.options for each in turn(scene, paladin))


def test_a_sorcerer_with_no_slots_makes_one(turn):
    scene = fight(sorcerer := character("Sorcerer"), monsters="3 ogres")
    for level in (1, 2, 3):
        budget.spend(scene, sorcerer, f"slot {level}", 9)
    assert names(turn(scene, sorcerer)) == ["Font of Magic", "Fireball"]


def test_an_elephant_tramples_only_the_prone(turn):
    scene = fight(under(character("Barbarian", 11), "Steady", modifiers="immune prone"), monsters="elephant")
    [elephant], [steady] = scene.combatants("foes"), scene.combatants("party")
    scene.fight, other = scene.fight.but(turn=elephant.id), scene.copy()
    assert "Trample" not in names(turn(scene, elephant))
    other.fight = scene.fight
    other.put(under(steady.but(effects=()), "Prone"))
    assert "Trample" in names(turn(other, elephant))


def test_a_lasting_spell_is_aimed_once_a_turn_with_no_slot(turn):
    scene = fight(cleric := character("Cleric"), monsters="3 ogres")
    assert names(turn(scene, cleric)).count("Spirit Guardians") == 1
    budget.begin_turn(scene, cleric)
    assert names(turn(scene, cleric)).count("Spirit Guardians") == 1 and budget.left(scene, cleric, "slot 3") == 1


def test_a_scrolls_spell_is_aimed_again_once_the_scroll_is_gone(turn):
    cleric = character("Cleric", 1)
    scene = fight(cleric := carrying(cleric, [Item(name="Scroll of Spirit Guardians")]), monsters="3 ogres")
    scene.rng = Loaded(20)  # To read it.
    tactics = Tactics(scene.copy())
    assert names(turn(scene, cleric, tactics)).count("Scroll of Spirit Guardians") == 1
    budget.begin_turn(scene, cleric)
    assert "Spirit Guardians" in names(turn(scene, cleric, tactics))


def test_a_wisp_can_finish_one_who_is_down():
    scene = fight(character("Fighter"), down := character("Wizard", id="b"), monsters="will-o'-wisp")
    scene.put(scene.now(down).but(down.at(0, stable=True)))
    scene.fight = scene.fight.but(turn=(wisp := scene.combatants("foes")[0]).id)
    options = Tactics(scene).options(scene, wisp, [wisp], scene.combatants("party")[:1])
    aimed = {plan.move.action.name: [each.id for each in targets] for plan, targets in options.each(set())}
    assert (aimed["Consume Life"], aimed["Shock"]) == (["b"], ["hero"])
