import pytest

from rules.fight import joining, turns
from rules.fight.field import Field
from rules.play.blows import Waiting
from rules.play.scene import Setting
from tests.rules.fight.support import field_of, named
from tests.support.books import BUILT_IN
from tests.support.playing import attack, changed, hero, monster, names, under
from tests.support.table import Loaded


def ambush():
    lurking = joining.typed_monsters(BUILT_IN, "goblin, troll")
    return joining.add(field_of(hero(), hero(id="twin"), monsters="2 goblins, ogre"), lurking, Loaded(), hidden=True)


def holding(field, npc):
    return field.but(field.fight.changing(npc.id, health=npc.health, effects=npc.effects))


def order_of(field, count, *faces):
    found, setting = [], Setting(Loaded(*faces))
    for _ in range(count):
        field = turns.next_turn(setting, field).field
        found.append(field.names[field.fight.turn])
    return field, found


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
    assert [each.name for each in ambush().called(typed, by_gm)] == meant


def test_the_hidden_are_numbered_as_they_are_revealed():
    field = ambush()
    [lurker] = field.called("goblin", by_gm=True, hidden_first=True)
    assert joining.reveal(field, [lurker.id]).names[lurker.id] == "Goblin 3"


def test_damage_to_foes_is_counted_for_whoever_dealt_it():
    field = field_of(hero(), monsters="goblin, ogre")
    for name, damage in (("Ogre", 4), ("Goblin", 3), ("Ogre", 1)):
        field = field.after(attack(hero(), "mace", named(field, name), faces=[19, damage]).played, "hero")
    assert [(each.dealt, each.felled) for each in field.fight.combatants] == [(8, 1), (0, 0), (0, 0)]


@pytest.mark.parametrize(("hp", "look"), [(40, "unhurt"), (39, "hurt"), (21, "hurt"), (20, "bloodied"), (0, "down")])
def test_a_foes_health_in_words(hp, look):
    assert changed(monster("Ogre"), f"={hp}").look == look


def test_story_order_alternates_sides_while_both_have_someone():
    field, found = order_of(field_of(hero(), hero(id="twin"), monsters="3 goblins"), 6)
    assert found == ["Vex", "Goblin 1", "Vex (2)", "Goblin 2", "Goblin 3", "Vex"]
    assert (field.fight.round, field.fight.turns_begun) == (2, 6)


def test_a_latecomer_with_a_high_initiative_acts_at_the_end_of_that_round():
    field, _ = order_of(field_of(monsters="3 goblins", order="initiative", faces=[15, 10, 5]), 2)
    for key, initiative in (("quick", 11), ("level", 10)):
        field = joining.join(field, hero(id=key), 7, Loaded(), initiative)
    assert order_of(field, 6)[1] == ["Vex (2)", "Goblin 3", "Vex", "Goblin 1", "Vex", "Goblin 2"]


def test_the_surprised_miss_the_first_round():
    field = field_of(hero(), monsters="goblin")
    field, found = order_of(holding(field, under(named(field, "Goblin"), "surprised")), 2)
    assert (found, field.fight.round) == (["Vex", "Goblin"], 2)


@pytest.mark.parametrize(("damage", "hp"), [("-3", 70), ("-20", 55), ("-99", 5)])
def test_a_troll_regenerates_5_at_its_turn_unless_fire_or_acid_felled_it(damage, hp):
    field = field_of(monsters="troll")
    troll = named(field, "Troll")
    assert named(order_of(holding(field, changed(troll, damage)), 1)[0], "Troll").hp == hp
    assert [changed(troll, f"-70 {kind}").state for kind in ("fire", "acid", "cold")] == ["dead", "dead", "dying"]


def test_bleeding_is_rolled_at_the_start_of_the_turn():
    field = field_of(monsters="ogre")
    cut = attack(hero(), "kukri", ogre := named(field, "Ogre"), faces=[20, 19, 1, 1]).now(ogre)
    assert named(order_of(holding(field, cut), 1, 4)[0], "Ogre").hp == 40 - 2 - 4


def test_the_end_of_a_fight_is_a_minute():
    warded = under(under(under(hero(), "Short", "10 rounds"), "Long", "11 rounds"), "surprised")
    assert names(turns.close(Setting(Loaded()), field_of(warded)).field.heroes["hero"]) == ["Long"]


def test_who_leaves_takes_their_turn_and_their_waiting_blows_along():
    waiting = {n: Waiting(target=key, blows=(), heading="") for n, key in enumerate(("hero", "twin"))}
    fight = ambush().fight.but(turn="hero", waiting=waiting)
    left = Field(BUILT_IN, fight, {"twin": hero(id="twin")}).fight
    assert (left.characters, left.turn, left.acted, list(left.waiting)) == ({"twin": 7}, None, ("hero",), [1])


def test_an_erased_user_leaves_no_trace_and_their_ally_stays():
    field = joining.add(field_of(hero()), [monster("Ogre").monster], Loaded(), "party", user_id=7)
    fight = joining.join(field, hero(id="twin"), 8, Loaded()).fight.but(gm=7)
    left = fight.without_user(7)
    assert ([each.user_id for each in left.combatants], left.members, left.gm) == ([None, 8], (8,), None)
    assert fight.without_user(8).gm == 7
