"""The book's monsters using their abilities, and grapples, shoves and trips. Figures are the book's."""

import random

import pytest

from rules.content.encounters import with_stats
from rules.engine import expiring, hits, play
from rules.engine.actions import Action
from rules.engine.events import Defended, Offered
from rules.errors import RuleError
from scripts.coverage import applied_share
from tests.support import playing
from tests.support.books import BUILT_IN
from tests.support.playing import Result, attack, do, does, dummy, fight_of, hero, monster, named, names, strike

MONSTERS = BUILT_IN.monsters.entries


def sturdy(*skills, **more):
    return hero("Hit Dice 10", *skills, **more)


def defends(result, *faces):
    """Its player answers the one hit that waits."""
    [offered] = result.of(Offered)
    return Result(result.scene, lambda scene: hits.answer(scene, offered.who, [offered.pending]), faces)


def test_well_over_nine_in_ten_abilities_are_applied():
    assert applied_share(MONSTERS, BUILT_IN.spells)[1] >= 0.93


def test_every_ability_of_every_monster_can_be_used():
    for name, entry in MONSTERS.items():
        scene = fight_of(sturdy())
        playing.joining.add(scene, [entry])
        [foe] = scene.combatants("foes")
        for offer in foe.profile.offers().values():
            trial = scene.copy()
            trial.rng = random.Random(1)
            targets = [] if offer.aim == "nobody" else [trial.creatures["hero"]]
            assert do(trial, foe, offer.action, targets), (name, offer.label)


def test_a_poison_follows_the_bite_and_has_a_second_save_even_after_a_first_that_held():
    vex = sturdy(str=18)
    bitten = defends(strike(monster("athach"), vex, faces=[2, 5, 6]), 2)  # 1d6 Str, and then 2d6.
    held = defends(bitten, 20)
    assert names(held.now(vex)) == ["Poison"]

    def a_minute_passes(scene):
        expiring.elapse(scene, vex, 10)
        hits.deliver_later(scene)

    failed = defends(Result(held.scene, a_minute_passes), 2)
    assert failed.of(Defended)[0].check.dc == 22
    assert [str(m) for each in failed.now(vex).effects for m in each.modifiers] == ["-11 str"]


@pytest.mark.parametrize(("face", "held"), [(17, True), (18, False)], ids=["beaten", "a tie changes nothing"])
def test_a_chuul_grabs_and_crushes_by_its_good_save(face, held):
    vex, chuul = sturdy(), monster("chuul")
    struck = defends(strike(chuul, vex, faces=[1, 1, 1]), 2)
    grabbed = defends(struck, face)
    assert names(grabbed.now(vex)) == ["Grappling"] * held
    assert grabbed.lost(vex) == chuul.profile.monster.damage + (3 + 5) * held


def test_a_swallowing_waits_for_a_target_that_is_held():
    worm = monster("purple worm")
    free, held = sturdy(), playing.under(sturdy(), "grappling")
    follows = [[e.name for e in strike(worm, who, faces=[1, 1, 1]).pending.hit.follows] for who in (free, held)]
    assert [any("Swallow" in name for name in each) for each in follows] == [False, True]


def test_a_thrown_rock_deals_the_giants_damage_and_a_charge_twice_that():
    for name, ability, times in (("hill giant", "rock throwing", 1), ("minotaur", "powerful charge", 2)):
        [damage] = strike(foe := monster(name), sturdy(), ability=ability).pending.hit.damage
        assert damage.amount == times * foe.profile.monster.damage


@pytest.mark.parametrize(("option", "gains"), [("grapple", ["Grappling"]), ("trip", ["Prone"]), ("shove", [])])
@pytest.mark.parametrize(("face", "wins"), [(9, True), (8, False)], ids=["12 beats 11", "a tie changes nothing"])
def test_a_maneuver_is_athletics_against_the_poor_save(option, gains, face, wins):
    foe = dummy()
    done = attack(sturdy("Athletics 3"), "dagger", foe, options=option, faces=[face])
    assert names(done.now(foe)) == gains * wins and not done.lost(foe)
    assert any("pushed 5 ft" in getattr(each, "words", "") for each in done.events) == (wins and option == "shove")


def test_a_maneuver_replaces_one_attack_and_a_natural_20_does_not_win_it():
    foe = dummy("poor 30")
    done = attack(sturdy("Dagger 6"), "dagger", foe, options="grapple", faces=[20, 18, 3])
    assert not names(done.now(foe)) and done.lost(foe) == 3


@pytest.mark.parametrize(("targets", "says"), [([], "Name whom"), ([dummy("size huge")], "too large")])
def test_a_grapple_needs_a_target_at_most_one_size_larger(targets, says):
    with pytest.raises(RuleError, match=says):
        attack(sturdy(), "dagger", *targets, options="grapple")


@pytest.mark.parametrize(("face", "stays"), [(11, True), (10, False)], ids=["a tie keeps the hold", "beaten"])
def test_the_player_rolls_when_a_monster_tries_to_escape(face, stays):
    vex, foe = sturdy(), dummy()
    scene = attack(vex, "dagger", foe, options="grapple", faces=[19]).scene
    tried = Result(scene, lambda s: play.act(s, s.now(foe), Action(kind="use", name="escape")), [face])
    assert names(tried.now(foe)) == ["Grappling"] * stays


@pytest.mark.parametrize(("face", "stays"), [(15, True), (16, False)], ids=["a tie keeps the hold", "16 beats 15"])
def test_a_character_escapes_by_beating_the_grapplers_number(face, stays):
    vex = sturdy()
    scene = defends(strike(dummy("role brute"), vex, ability="grapple"), 2).scene
    tried = Result(scene, lambda s: play.act(s, s.now(vex), Action(kind="use", name="escape")), [face])
    assert names(tried.now(vex)) == ["Grappling"] * stays


def test_a_grapple_ends_when_the_grappler_drops():
    scene = fight_of(vex := sturdy(), monsters="ogre")
    ogre = named(scene, "Ogre")
    defends(Result(scene, lambda s: play.act(s, ogre, Action(kind="strike", name="grapple"), [vex])), 2)
    assert names(scene.now(vex)) == ["Grappling"]
    assert not names(Result(scene, lambda s: playing.manual.change_hit_points(s, [ogre], "-999", False)).now(vex))


def test_manyshot_has_one_roll_and_damage_reduction_counts_for_each_arrow():
    archer, foe = sturdy("Longbow 7", "Point Blank Shot", "Precise Shot", "Manyshot"), dummy("dr 2")
    assert attack(archer, "longbow", foe, options="manyshot 2", faces=[19, 12, 8, 5]).lost(foe) == (8 - 2) + (5 - 2)
    with pytest.raises(RuleError, match="from 2 to 2 arrows"):
        attack(archer, "longbow", foe, options="manyshot 3")


def test_a_half_orc_adds_a_die_to_a_critical():
    foe = dummy()
    assert attack(sturdy(race="Half-orc"), "club", foe, faces=[20, 19, 1, 2, 4]).lost(foe) == 1 + 2 + 4


def test_a_half_orc_stays_up_once_unless_killed_outright():
    orc = sturdy(race="Half-orc")
    once = playing.changed(orc, f"-{orc.hp}")
    assert (once.hp, playing.changed(once, "-1").state) == (1, "dying")
    assert playing.changed(orc, f"-{2 * orc.hp}").state == "dead"


def test_pulling_out_a_weapon_deals_its_damage():
    foe = dummy()
    impaled = attack(sturdy(), "shortbow", foe, faces=[20, 19, 1, 1, 1]).now(foe)
    pulled = does(impaled, "end", "Impaled", faces=[4])
    assert pulled.lost(impaled) == 4 and "Impaled" not in names(pulled.now(foe))


def test_an_image_takes_a_blow():
    vex = sturdy("Mirror Image 10", int=13)
    vex = playing.cast(vex, "mirror image", faces=[5, 3]).now(vex)
    struck = strike(dummy(), vex, faces=[2])
    assert not struck.of(Offered) and struck.now(vex).profile.stats.of("images").total == 2


@pytest.mark.parametrize(("roll", "lost"), [([50], 0), ([51, 4], 4)])
def test_the_blind_miss_half_of_the_time(roll, lost):
    foe = dummy()
    assert attack(playing.under(sturdy(), "blinded"), "club", foe, faces=[18, *roll]).lost(foe) == lost


@pytest.mark.parametrize(("spell", "speed"), [("Haste", 40), ("Fly", 60)])
def test_haste_at_most_doubles_a_dwarfs_speed_and_fly_replaces_it(spell, speed):
    dwarf = sturdy(f"{spell} 10", race="Dwarf", int=13)
    assert playing.cast(dwarf, spell, faces=[5]).now(dwarf).profile.speed == speed


def test_stats_take_protections_size_and_speed():
    made = with_stats(
        BUILT_IN, None, "Brute", "DR 5/cold iron, hp 30; Resist Fire 10 immune to poison size large speed 40 ft"
    )
    assert (made.hp, made.size, made.speed) == (30, "large", 40)
    assert [*map(str, made.modifiers)] == ["resist weapons 5 unless cold iron", "resist fire 10", "immune poison"]
    with pytest.raises(RuleError, match="fier"):
        with_stats(BUILT_IN, None, "Brute", "hp 30 resist fier 5")


def test_an_ability_that_is_all_choices_is_on_the_panel():
    assert "Moan" in [each.action.name for each in monster("cloaker").profile.offers().values()]
