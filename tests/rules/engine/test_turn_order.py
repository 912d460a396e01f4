"""Whose turn comes next, and who may pass it: see docs/fights.md. test_turns.py plays random runs of changes."""

import pytest

from rules.engine import budget, companions, health, joining, turns
from rules.engine.events import Defended, Offered
from rules.engine.fight import Progress
from rules.errors import RuleError
from tests.support.arena import SWORDS, Arena, block
from tests.support.playing import PLAYER, hero

VEX = hero("hd 1")


def story(*foes):
    arena = Arena(SWORDS, None).join(VEX)
    for name in foes:
        arena.foe(name)
    return arena


def with_initiatives(vex=None, **foes):
    arena = Arena(SWORDS, None, "initiative")
    for name, number in foes.items():
        joining.add(arena.scene, [block(name)], initiative=number)
    return arena if vex is None else arena.join(VEX, initiative=vex)


def whose(arena):
    return arena.fight.turn and arena.scene.creatures[arena.fight.turn].name


def following(arena, times):
    return [arena.run(turns.next_turn) and whose(arena) for _ in range(times)]


def with_a_wolf(arena):
    companions.add(arena.scene, arena["Vex"], block("Wolf"))
    return arena


def test_by_the_story_the_sides_take_turns_and_the_party_is_first():
    arena = Arena(SWORDS, None).foe("Orc").foe("Gob").foe("Rat").ally("Ash").ally("Bo")
    assert following(arena, 6) == ["Ash", "Orc", "Bo", "Gob", "Rat", "Ash"]
    assert (arena.fight.round, arena.fight.turns_begun) == (2, 6)


def test_one_who_comes_in_above_the_place_that_is_reached_acts_last_in_that_round():
    arena = with_initiatives(Orc=15, Gob=10, Rat=10, Imp=-1)
    assert following(arena, 2) == ["Orc", "Gob"]
    for name, number in (("Elf", 20), ("Bat", 12)):
        joining.add(arena.scene, [block(name)], initiative=number)
    arena.run(turns.next_turn, arena["Elf"])
    assert following(arena, 5) == ["Rat", "Imp", "Bat", "Elf", "Orc"]
    assert following(with_initiatives(Orc=0, Gob=0, Rat=-1), 3) == ["Orc", "Gob", "Rat"]


def test_who_gets_no_turn():
    arena = with_a_wolf(story("Orc", "Gob", "Rat", "Elf", "Bat").foe("Imp", hidden=True).foe("Troll", regenerates=5))
    arena.kill("Orc").set_hp("Gob", 0, stable=True).set_hp("Troll", 0, stable=True).give("Rat", "Surprised")
    arena.give("Elf", "Charm", control="charm", source="hero").give("Bat", "Warded")
    assert {name: turns.why_no_turn(arena.scene, arena[name]) for name in arena.names} == {
        **dict.fromkeys(("Vex", "Bat", "Troll"), ""),
        **dict.fromkeys(("Orc", "Gob"), "is down"),
        "Rat": "is surprised, and misses this round",
        "Elf": "is charmed by Vex, and stays out of the fight",
        "Imp": "is hidden. Use /fight reveal first",
        "Wolf": "acts on Vex's turn",
    }


def test_the_surprised_miss_only_the_first_round():
    assert following(story("Orc").give("Orc", "Surprised"), 3) == ["Vex", "Orc", "Vex"]


def test_a_turn_that_cannot_be_given():
    arena = story("Orc", "Ape", "Bat", "Cat", "Dog", "Eel", "Fox", "Gob").kill("Orc")
    arena.run(turns.next_turn)
    for who, cause in (
        (arena["Vex"], "Vex has had a turn this round. Yet to act: Ape, Bat, Cat, Dog, Eel and 2 more[.]"),
        (arena["Orc"], "Orc is down"),
        (hero(id="other"), "has left the fight"),
    ):
        with pytest.raises(RuleError, match=cause):
            turns.next_turn(arena.scene.copy(), who)
    with pytest.raises(RuleError, match="Nobody in this fight can act"):
        turns.next_turn(story().kill("Vex").scene)
    following(arena := story(), 1)
    with pytest.raises(RuleError, match="Nobody in this fight can act"):
        turns.next_turn(arena.kill("Vex").scene)


def test_an_effect_ends_as_its_timers_turn_begins_or_ends_or_else_with_the_round():
    arena = story("Orc", "Gob").kill("Gob")
    orc, gob = arena["Orc"].id, arena["Gob"].id
    arena.give("Vex", "Start", rounds=0, source=orc).give("Vex", "End", rounds=0, timers=[orc], at_turn_end=True)
    arena.give("Vex", "Never", rounds=0, source=gob).give("Vex", "Later", rounds=1, source=orc)
    left = []
    for step in (turns.next_turn, turns.next_turn, turns.end_turn, turns.next_turn):
        arena.run(step)
        left.append(arena.under("Vex"))
    assert left == [["Start", "End", "Never", "Later"], ["End", "Never", "Later"], ["Never", "Later"], ["Later"]]


def test_a_hidden_foes_effects_run_down_too():
    arena = story().foe("Imp", hidden=True).give("Imp", "Veil", rounds=3)
    following(arena, 2)
    assert arena["Imp"].effect("Veil").rounds == 2


POISON = {"against": "fortitude", "dc": 10, "at": "its end"}


@pytest.mark.parametrize("source", ["hero", "one who has left"])
def test_a_poisons_second_save_is_asked_for_as_it_runs_out(source):
    arena = story("Orc")
    following(arena, 0 if source == "hero" else 2)
    assert arena.give("Vex", "Poison", rounds=0, source=source, save=POISON).run(turns.next_turn).of(Offered)


def test_one_whom_a_poison_kills_as_the_round_ends_gets_no_turn_in_the_next():
    following(arena := with_initiatives(Orc=20, Gob=10), 2)
    arena.give("Orc", "Poison", rounds=0, save=POISON, bleeds="100", bleeds_at="failed save")
    arena.run(turns.next_turn, faces=[1])
    assert (arena["Orc"].state, whose(arena)) == ("dead", "Gob")


def test_nothing_runs_out_on_one_who_is_outside_the_fight():
    arena = Arena(SWORDS, None).foe("Orc")
    arena.scene.bring(VEX)
    arena.give("Vex", "Mark", rounds=0, source=arena["Orc"].id).run(turns.next_turn)
    assert arena.under("Vex") == ["Mark"]


def test_the_end_of_a_fight_rolls_what_is_due_and_leaves_the_monsters_as_they_are():
    arena = with_a_wolf(story("Orc")).give("Vex", "Poison", rounds=3, save=POISON)
    done = arena.give("Wolf", "Glow", rounds=3).give("Orc", "Glow", rounds=3).run(turns.close)
    assert (len(done.of(Defended)), arena.under("Wolf"), arena.under("Orc")) == (1, [], ["Glow"])


def test_attacks_that_are_left_go_as_a_turn_begins_and_as_it_ends():
    arena = story("Orc")
    for step in (turns.next_turn, turns.end_turn):
        arena.scene.progress["hero"] = Progress(done=1)
        arena.run(step)
        assert not arena.scene.progress


def test_those_who_share_a_turn_have_all_of_one():
    arena = story("Orc", "Gob")
    gob = arena["Gob"].id
    arena.run(turns.next_turn, arena["Orc"])
    arena.give("Gob", "Acid", bleeds="1").give("Gob", "Fire", bleeds="2", bleeds_at="turn end")
    arena.give("Vex", "Start", rounds=0, source=gob).give("Vex", "End", rounds=0, source=gob, at_turn_end=True)
    arena.run(turns.share_turn, [arena["Gob"]])
    assert (arena.wounds, arena.under("Vex"), arena.fight.acted) == ({"Gob": 3}, [], (gob,))


def test_a_companions_turn_is_its_owners():
    arena = with_a_wolf(story("Orc"))
    budget.move(arena.scene, arena["Wolf"], 30)
    assert following(arena, 3) == ["Vex", "Orc", "Vex"]
    assert budget.feet_left(arena.scene, arena["Wolf"]) == 30


def test_a_players_creatures_are_listed_by_who_has_yet_to_act():
    def listed():
        return [each.name for each in turns.of_player(arena.scene, PLAYER)]

    arena = Arena(SWORDS, None).ally("Rat", player=PLAYER).kill("Rat").ally("Ash", player=PLAYER).ally("Bo", player=8)
    joining.add(arena.join(VEX).scene, [block("Imp")], "party", True, user_id=PLAYER)
    assert listed() == ["Vex", "Ash", "Rat", "Imp"]
    arena.run(turns.next_turn, arena["Vex"])
    assert listed() == ["Ash", "Vex", "Rat", "Imp"]


def test_by_the_story_a_player_begins_and_ends_their_own_turns():
    arena, seen = story("Orc").ally("Ash", player=PLAYER).ally("Bo", player=PLAYER), []
    for who in (None, None, None, arena["Bo"], None):
        arena.run(turns.pass_turn, PLAYER, who)
        seen.append(whose(arena))
    assert seen == ["Vex", None, "Ash", "Bo", None]


def test_by_initiative_ending_a_turn_begins_the_next():
    following(arena := with_initiatives(vex=20, Orc=10), 1)
    arena.run(turns.pass_turn, PLAYER)
    assert whose(arena) == "Orc"


@pytest.mark.parametrize(
    ("acting", "user", "who", "cause"),
    [
        ("Vex", 9, None, "only their own turn. Tap Join first"),
        ("Vex", PLAYER, "Bo", "only their own turn. $"),
        ("Orc", PLAYER, None, "It is Orc's turn. A GM ends that"),
        ("Bo", PLAYER, None, "It is Bo's turn. Their player or a GM ends that"),
    ],
)
def test_a_player_cannot_pass_anothers_turn(acting, user, who, cause):
    arena = story("Orc").ally("Bo", player=8)
    arena.run(turns.next_turn, arena[acting])
    with pytest.raises(RuleError, match=cause):
        turns.pass_turn(arena.scene, user, who and arena[who])


@pytest.mark.parametrize(
    ("make", "face", "then", "begun"),
    [
        (lambda: story("Orc"), 10, None, 1),
        (lambda: story("Orc"), 20, "Vex", 2),
        (lambda: with_initiatives(vex=20, Orc=10, Gob=5).kill("Gob"), 10, "Orc", 2),
        (lambda: with_initiatives(vex=20, Orc=10), 10, "Orc", 2),
        (lambda: with_initiatives(vex=20), 1, None, 1),
    ],
)
def test_a_death_save_is_a_whole_turn_unless_it_gets_the_character_up(make, face, then, begun):
    following(arena := make().set_hp("Vex", 0, failures=1), 1)
    arena.run(lambda scene: health.death_save(scene, scene.creatures[scene.fight.turn]), faces=[face])
    arena.run(turns.after_death_save)
    assert (whose(arena), arena.fight.turns_begun) == (then, begun)
    assert arena["Vex"].health.successes == (face == 10)


def test_ending_a_turn_rolls_the_death_save_only_of_one_who_began_it_dying_and_still_is():
    for before, after, successes in ((0, 0, 1), (1, 0, 0), (0, 1, 0)):
        following(arena := story("Orc").set_hp("Vex", before), 1)
        arena.set_hp("Vex", after).run(turns.end_turn, faces=[10] * successes)
        assert (arena["Vex"].health.successes, arena["Vex"].health.failures) == (successes, 0)


def test_a_side_is_beaten_when_all_in_sight_are_down_or_charmed():
    arena = story("Orc", "Gob").foe("Imp", hidden=True).kill("Orc")
    assert not turns.is_beaten(arena.scene, "foes")
    assert turns.is_beaten(arena.give("Gob", "Charm", control="charm", source="hero").scene, "foes")


@pytest.mark.parametrize(("side", "left"), [("foes", []), ("party", ["Grappling"])])
def test_the_end_of_a_fight_parts_a_character_from_a_villain_who_holds_it_but_not_from_a_friend(side, left):
    arena = story().join(hero("hd 1", id="other", name="Mort"), side=side)
    arena.give("Vex", "Grappling", source="other", escape=15).run(turns.close)
    assert arena.under("Vex") == left
