import pytest

from rules.content.encounters import typed_monsters
from rules.engine import hits, joining, play, targets, turns
from rules.engine.actions import Action
from rules.engine.outcomes import Waiting
from rules.engine.scene import Scene
from rules.games import hero_of
from tests.support.books import BUILT_IN
from tests.support.playing import (
    Result,
    attack,
    changed,
    fight_of,
    hero,
    monster,
    named,
    names,
    seed,
    under,
)


def ambush():
    scene = fight_of(hero(), hero(id="twin"), monsters="2 goblins, ogre")
    joining.add(scene, typed_monsters(BUILT_IN, "goblin, troll"), hidden=True)
    return scene


def order_of(scene, count, *faces):
    def take_turns(scene):
        for _ in range(count):
            turns.next_turn(scene)
            yield scene.creatures[scene.fight.turn].name

    return Result(scene, lambda scene: list(take_turns(scene)), faces).returned


@pytest.mark.parametrize(
    ("typed", "by_gm", "meant"),
    [
        ("VEX", False, ["Vex"]),
        ("vex 2", False, ["Vex (2)"]),
        ("goblin2", False, ["Goblin 2"]),
        ("ogre 1", False, ["Ogre"]),
        ("goblins", True, ["Goblin 1", "Goblin 2"]),
        ("goblin hidden", True, ["Goblin (hidden)"]),
        ("goblin hidden", False, []),
        ("trolls", True, ["Troll"]),
        ("troll", False, []),
        ("enemies", True, ["Goblin 1", "Goblin 2", "Ogre"]),
        ("party", False, ["Vex", "Vex (2)"]),
        ("?", True, []),
    ],
)
def test_who_is_meant(typed, by_gm, meant):
    assert [each.name for each in targets.named(ambush(), typed, by_gm)] == meant


def test_the_hidden_are_numbered_as_they_are_revealed():
    scene = ambush()
    [lurker] = targets.named(scene, "goblin", by_gm=True, hidden_first=True)
    joining.reveal(scene, [lurker])
    assert scene.now(lurker).name == "Goblin 3"


def test_damage_to_foes_is_counted_for_whoever_dealt_it():
    scene, swing = fight_of(hero(), monsters="goblin, ogre"), Action(kind="attack", name="mace", overruled=True)
    for name, damage in (("Ogre", 4), ("Goblin", 3), ("Ogre", 1)):
        Result(scene, lambda s, name=name: play.act(s, named(s, "Vex"), swing, [named(s, name)]), [19, damage])
        scene.recast(scene.stored_fight())
    assert [(each.dealt, each.felled) for each in scene.fight.combatants] == [(8, 1), (0, 0), (0, 0)]


@pytest.mark.parametrize(("hp", "look"), [(40, "unhurt"), (39, "hurt"), (21, "hurt"), (20, "bloodied"), (0, "down")])
def test_a_foes_health_in_words(hp, look):
    assert changed(monster("Ogre"), f"={hp}").look == look


def test_story_order_alternates_sides_while_both_have_someone():
    found = order_of(scene := fight_of(hero(), hero(id="twin"), monsters="3 goblins"), 6)
    assert found == ["Vex", "Goblin 1", "Vex (2)", "Goblin 2", "Goblin 3", "Vex"]
    assert (scene.fight.round, scene.fight.turns_begun) == (2, 6)


def test_a_latecomer_with_a_high_initiative_acts_at_the_end_of_that_round():
    order_of(scene := fight_of(monsters="3 goblins", order="initiative", faces=[15, 10, 5]), 2)
    for key, initiative in (("quick", 11), ("level", 10)):
        joining.join(scene, hero(id=key), initiative)
    assert order_of(scene, 6) == ["Vex (2)", "Goblin 3", "Vex", "Goblin 1", "Vex", "Goblin 2"]


def test_the_surprised_miss_the_first_round():
    scene = fight_of(hero(), monsters="goblin")
    scene.put(under(named(scene, "Goblin"), "surprised"))
    found = order_of(scene, 2)
    assert (found, scene.fight.round) == (["Vex", "Goblin"], 2)


@pytest.mark.parametrize(("damage", "hp"), [("-3", 70), ("-20", 55), ("-99", 5)])
def test_a_troll_regenerates_5_at_its_turn_unless_fire_or_acid_felled_it(damage, hp):
    scene = fight_of(monsters="troll")
    troll = named(scene, "Troll")
    scene.put(changed(troll, damage))
    order_of(scene, 1)
    assert scene.now(troll).hp == hp
    assert [changed(troll, f"-70 {kind}").state for kind in ("fire", "acid", "cold")] == ["dead", "dead", "dying"]


def test_bleeding_is_rolled_at_the_start_of_the_turn():
    scene = fight_of(monsters="ogre")
    cut = attack(hero(), "kukri", ogre := named(scene, "Ogre"), faces=[20, 19, 1, 1]).now(ogre)
    scene.put(cut)
    order_of(scene, 1, 4)
    assert scene.now(ogre).hp == 40 - 2 - 4


def test_the_end_of_a_fight_is_a_minute():
    warded = under(under(under(hero(), "Short", "10 rounds"), "Long", "11 rounds"), "surprised")
    assert names(Result(fight_of(warded), turns.close).now(warded)) == ["Long"]


def test_who_leaves_takes_their_turn_and_their_waiting_hits_along():
    waiting = {n: Waiting(target=key, hits=(), heading="") for n, key in enumerate(("hero", "twin"))}
    scene = ambush()
    fight = scene.fight.but(turn="hero", waiting=waiting)
    left = Scene(scene.game, BUILT_IN, scene.rng, [hero(id="twin")], fight).fight
    assert (left.characters, left.turn, left.acted, list(left.waiting)) == ({"twin": 7}, None, ("hero",), [1])


def test_an_erased_user_leaves_no_trace_and_their_ally_stays():
    joining.add(scene := fight_of(hero()), [monster("Ogre").profile.monster], "party", user_id=7)
    joining.join(scene, hero_of(hero().profile.sheet, "twin", 8))
    fight = scene.fight.but(gm=7)
    left = fight.without_user(7)
    assert ([each.user_id for each in left.combatants], left.members, left.gm) == ([None, 8], (8,), None)
    assert fight.without_user(8).gm == 7


def test_a_death_save_stands_though_it_leaves_nobody_to_act():
    fallen = changed(changed(hero("hd 1"), "=0"), "-1")
    order_of(scene := fight_of(fallen), 1)
    assert Result(scene, turns.next_turn, [1]).now(fallen).state == "dead"


def test_a_whole_fight_is_played_by_the_rules_alone():
    """The barbarian has 17 hit points, AC +4, and 1d12+3 at +10 and +5. Each thug has 9, AC 12 and deals 5."""
    scene = fight_of(seed("barbarian"), monsters="2 Thugs", stats="hp 9 ac 12 attack 15 damage 5")
    vex, one, two = scene.combatants()

    def turn(actor, action, aimed, *faces):
        assert order_of(scene, 1) == [actor.name]
        return Result(scene, lambda s: play.act(s, s.now(actor), action, aimed), faces)

    assert turn(vex, Action(kind="attack"), [one], 10, 2, 1).lost(one) == 5
    for thug, face, hp in ((one, 10, 12), (two, 11, 12)):
        pending = turn(thug, Action(kind="strike"), [vex]).pending
        assert Result(scene, lambda s, pending=pending: hits.answer(s, vex, [pending]), [face]).now(vex).hp == hp
    assert not turns.is_beaten(scene, "foes")
    turn(vex, Action(kind="attack"), [one, two], 10, 2, 10, 6)
    assert (turns.is_beaten(scene, "foes"), turns.is_beaten(scene, "party"), scene.fight.round) == (True, False, 2)
