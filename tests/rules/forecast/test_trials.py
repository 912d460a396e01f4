"""The odds of a fight, against an exact calculation where one can be made."""

import math
import pickle
from collections import Counter
from itertools import product

import pytest

from rules.character.model import Item
from rules.content.encounters import typed_monsters
from rules.engine import play
from rules.errors import RuleError
from rules.forecast.tactics import Tactics
from rules.forecast.trials import MAX_ROUNDS, Forecast, Matchup, Share, forecast
from tests.support.books import BUILT_IN
from tests.support.playing import (
    carrying,
    cast,
    fight_of,
    hero,
    named,
    seed,
    under,
)


def armed(*skills, weapon, **scores):
    return carrying(hero(*skills, **scores), [Item(name=weapon)])


def odds(scene, trials=500, monsters=()):
    return forecast(Matchup.of(scene, monsters), 1, trials=trials)


def agrees(share, chance):
    """Within 3.5 standard errors."""
    return abs(share.times / share.of - chance) <= 3.5 * math.sqrt(chance * (1 - chance) / share.of)


def duelist():
    """+4 to hit for 1d6+1, 20/x2; AC 0; 8 + 5 hit points."""
    return armed("Hit Dice 2", "Mace 3", weapon="Mace", str=12)


def exact_duel(hp, foe_hp, foe_ac, attack, damage, reduction, foe_first):
    """From the book: the chances to win and to die, and the mean rounds. The fighter is `duelist`."""
    hit = sum(face == 20 or face + 4 >= foe_ac for face in range(2, 21)) / 20
    dealt = Counter({0: 1 - hit})
    for die in range(1, 7):
        dealt[max(0, die + 1 - reduction)] += (hit - hit / 20) / 6
    for one, other in product(range(1, 7), repeat=2):
        dealt[max(0, one + other + 2 - reduction)] += hit / 20 / 36
    failed = sum(face < attack for face in range(2, 20)) / 20
    taken = {2 * damage: 1 / 20, damage: failed, 0: 19 / 20 - failed}

    def dies(successes, failures):
        if failures >= 3 or successes == 3:
            return failures >= 3
        return (
            dies(successes, failures + 2) + 8 * dies(successes, failures + 1) + 10 * dies(successes + 1, failures)
        ) / 20

    unaided, ends = dies(0, 0), Counter()

    def swing(states):
        after = Counter()
        for ((mine, its), chance), (amount, p) in product(states.items(), dealt.items()):
            (after if amount < its else ends)[(mine, its - amount) if amount < its else "won"] += chance * p
        return after

    def defend(states):
        after = Counter()
        for ((mine, its), chance), (amount, p) in product(states.items(), taken.items()):
            if amount < mine:
                after[mine - amount, its] += chance * p
            else:
                ends["died"] += chance * p * (1 if amount - mine >= hp else unaided)
        return after

    states = {(hp, foe_hp): 1.0}
    for _ in range(MAX_ROUNDS):
        ends["rounds"] += sum(states.values())
        states = swing(defend(states)) if foe_first else defend(swing(states))
    return ends["won"], ends["died"], ends["rounds"], sum(states.values())


@pytest.mark.parametrize(
    ("foe_hp", "ac", "attack", "damage", "reduction", "foe_first"),
    [
        pytest.param(12, 14, 12, 4, 0, False, id="an even fight"),
        pytest.param(12, 14, 12, 4, 0, True, id="the foe goes first"),
        pytest.param(6, 12, 9, 3, 4, False, id="damage reduction"),
        pytest.param(8, 10, 8, 14, 0, False, id="a critical kills outright"),
        pytest.param(4, 40, 0, 7, 0, False, id="only a 20 hits and only a 1 fails"),
    ],
)
def test_one_against_one_is_as_calculated(foe_hp, ac, attack, damage, reduction, foe_first, samples):
    fighter = duelist()
    scene = fight_of(fighter, monsters="Brute", stats=f"hp {foe_hp} ac {ac} attack {attack} damage {damage}")
    if reduction:
        scene.put(under(named(scene, "Brute"), "Hide", modifiers=f"resist weapons {reduction}"))
    scene.fight = scene.fight.but(last_side="party" if foe_first else "foes")
    found = odds(scene, samples(2000))
    won, died, rounds, undecided = exact_duel(fighter.max_hp, foe_hp, ac, attack, damage, reduction, foe_first)
    mean, margin = found.mean_rounds
    assert (
        agrees(found.share("won"), won)
        and agrees(found.share("dropped"), 1 - won - undecided)
        and agrees(found.share("died"), died)
    )
    assert abs(mean - rounds) < 2 * margin + 0.05


@pytest.mark.parametrize(
    ("fighter", "foes", "chosen"),
    [
        pytest.param(
            armed("hd 1", "Longsword 3", weapon="Longsword", str=14),
            "ogre",
            ("Longsword", "two hands", ""),
            id="a free hand is used",
        ),
        pytest.param(
            carrying(hero("hd 1", "Mace 3", "Longsword 3"), [Item(name="Longsword"), Item(name="Mace")]),
            "skeleton",
            ("Mace", None, ""),
            id="what gets past damage reduction",
        ),
        pytest.param(
            armed("hd 1", "Dagger 4", weapon="Dagger"),
            "ogre",
            ("Dagger", None, ""),
            id="a lone weapon is in the main hand",
        ),
        pytest.param(seed("Sorcerer"), "3 ogres", ("Lightning Bolt", None, ""), id="an area against several"),
    ],
)
def test_a_character_does_what_deals_most(fighter, foes, chosen, monkeypatch):
    scene, done, act = fight_of(fighter, monsters=foes), [], play.act
    monkeypatch.setattr(play, "act", lambda *arguments: done.append(arguments[2]) or act(*arguments))
    Tactics(scene.copy()).take_turn(scene, fighter, [fighter], scene.combatants("foes"))
    assert (done[-1].name, done[-1].grip, done[-1].options) == chosen


@pytest.mark.parametrize("name", BUILT_IN.seeds.entries)
def test_every_seed_beats_a_helpless_foe(name):
    scene = fight_of(seed(name), monsters="Rat", stats="hp 1 ac 1 attack 1 damage 1")
    assert odds(scene, 10).share("won").times > 5


def test_a_matchup_survives_the_trip_to_a_worker():
    matchup = Matchup.of(fight_of(seed("rogue"), seed("cleric", "b"), monsters="troll, wraith"))
    assert forecast(pickle.loads(pickle.dumps(matchup)), 1, trials=10) == forecast(matchup, 1, trials=10)


def test_a_stalemate_is_capped_and_is_no_win():
    fighter = under(duelist(), "Stunned")
    scene = fight_of(fighter, monsters="ogre")
    scene.put(under(named(scene, "Ogre"), "Stunned"))
    found = odds(scene, 60)
    assert (found.share("undecided").times, found.share("won").times, set(found.rounds)) == (60, 0, {MAX_ROUNDS})


def test_a_summons_leaves_with_its_spell():
    caster = hero("Hit Dice 1", "Summon Monster 20", int=12)
    caster = cast(caster, "Summon Monster", choice=next(iter(BUILT_IN.spells["Summon Monster"].choices))).now(caster)

    def wins(rounds):
        summoner = under(caster.but(effects=[each.but(rounds=rounds) for each in caster.effects]), "Stunned")
        return odds(fight_of(summoner, monsters="Rat", stats="hp 1 ac 1 attack 1 damage 1"), 100).share("won").times

    assert wins(0) == 0 and wins(20) > 90


def test_added_monsters_roll_initiative_anew_in_each_trial():
    scene = fight_of(hero("Hit Dice 1", "Magic Missile 20", int=12), order="initiative", faces=[15])
    found = odds(scene, monsters=typed_monsters(BUILT_IN, "Thing", "hp 1 attack 99 damage 99"))
    assert agrees(found.share("died"), 5 / 20 * 19 / 20)  # It beats 15 on 5 faces, and then hits on 19.


def test_time_running_out_leaves_fewer_trials_and_more_can_be_added():
    matchup = Matchup.of(fight_of(duelist(), monsters="ogre"))
    hurried = forecast(matchup, 1, until=0)
    assert len(hurried.rounds) == 10
    assert len(forecast(matchup, 2, found=hurried, trials=30).rounds) == 30


def test_what_is_not_played_is_named():
    cleric = carrying(seed("Cleric"), [Item(name="Potion of Fly"), Item(name="Potion of Cure Wounds")])
    left_out = odds(fight_of(cleric, hero(id="b"), monsters="2 trolls, ochre jelly"), 10).left_out
    assert left_out == {"Ochre Jelly": ["Split"], "Vex": ["Potion of Fly"], "Vex (2)": []}


@pytest.mark.parametrize(
    ("won", "of", "is_settled"),
    [(100, 100, False), (200, 200, True), (500, 1000, False), (800, 1600, True), (950, 1000, True)],
)
def test_a_lopsided_fight_is_settled_sooner(won, of, is_settled):
    assert Forecast(Counter(won=won), [1] * of).is_settled == is_settled


def test_a_fight_needs_two_sides():
    with pytest.raises(RuleError, match="No foe is up"):
        odds(fight_of(duelist()))
    with pytest.raises(RuleError, match="Nobody on the party's side"):
        odds(fight_of(hero(), monsters="ogre"))


@pytest.mark.parametrize(
    ("times", "of", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))]
)
def test_wilsons_interval(times, of, interval):
    """The examples of Newcombe (1998)."""
    assert Share(times, of).interval == pytest.approx(interval, abs=0.0001)
