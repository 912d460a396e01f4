"""The odds of a fight, against an exact calculation and against fights played through the rules."""

import math
import pickle
import random
import statistics
from collections import Counter
from itertools import product

import pytest

from rules.character.model import Item
from rules.engine.fight import Fight
from rules.errors import RuleError
from rules.fight import joining, striking, turns
from rules.fight.field import Field
from rules.fight.odds.forecast import FEWEST_TRIALS, Share, forecast
from rules.fight.odds.lineup import Lineup, Matchup
from rules.fight.odds.stances import Wielding
from rules.fight.odds.trial import MAX_ROUNDS
from rules.play import casting, checks, effects, health, landing, strikes
from rules.play.events import Offered, StateChanged
from rules.play.hero import Hero
from rules.play.rolls import PLAIN
from rules.play.scene import Setting
from rules.play.tactics import Tactics
from tests.support import playing
from tests.support.books import BUILT_IN
from tests.support.playing import changed, seed, under


def hero(*skills, carrying=(), id="hero", **scores):
    sheet = playing.hero(*skills, **scores).sheet
    return Hero(sheet.after(sheet.character.but(gear=tuple(Item(name=name) for name in carrying))), id)


def field_of(heroes, *foes, order="story", ally=None):
    """Each foe is a name and its stats."""
    field, rng = Field(BUILT_IN, Fight(id="", order=order), {}), random.Random(3)
    for number, each in enumerate(heroes):
        field = joining.join(field, each, number + 1, rng)
    for name, stats in foes:
        field = joining.add(field, joining.typed_monsters(BUILT_IN, name, stats), rng)
    return joining.add(field, joining.typed_monsters(BUILT_IN, "Hound", ally), rng, "party") if ally else field


def odds(field, trials=2000, monsters=()):
    return forecast(Matchup.of(field, monsters), 1, trials=trials)


def agrees(share, chance, samples=math.inf):
    """Within 3.5 standard errors, counting those of `chance` if it comes from `samples`."""
    found = share.times / share.of
    pooled = chance if samples == math.inf else (share.times + chance * samples) / (share.of + samples)
    return abs(found - chance) <= 3.5 * math.sqrt(pooled * (1 - pooled) * (1 / share.of + 1 / samples))


def duelist():
    """+4 to hit for 1d6+1, 20/x2; AC 0; 8 + 5 hit points."""
    return hero("Hit Dice 2", "Mace 3", carrying=["Mace"], str=12)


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
    field = field_of([fighter], ("Brute", f"hp {foe_hp} ac {ac} attack {attack} damage {damage}"))
    tough = BUILT_IN.modifiers(f"resist weapons {reduction}") if reduction else ()
    fight = field.fight.changing("m1", block=field.creatures["m1"].monster.but(modifiers=tough))
    found = odds(field.but(fight.but(last_side="party" if foe_first else "foes")), samples(8000))
    won, died, rounds, undecided = exact_duel(fighter.max_hp, foe_hp, ac, attack, damage, reduction, foe_first)
    mean, margin = found.mean_rounds
    assert agrees(found.won, won) and agrees(found.dropped, 1 - won - undecided) and agrees(found.died, died)
    assert abs(mean - rounds) < 2 * margin + 0.05


class RealFight:
    """The stated tactics, through the rules that a table plays by. `deeds` says what each character does."""

    def __init__(self, field, deeds, rng):
        self.field, self.deeds, self.rng = field, deeds, rng
        self.dropped = False
        while self.up("foes") and self.up("party") and self.field.fight.round <= MAX_ROUNDS:
            self.field, played = turns.next_turn(self.setting, self.field)
            self.note(played)
            self.field = joining.follow(self.field, played, rng)
            if self.up("foes") and self.up("party"):
                self.act(self.field.creatures[self.field.fight.turn])
        self.won, self.rounds = not self.up("foes"), self.field.fight.round
        for key in [] if self.up("party") else deeds:
            while self.field.creatures[key].state == "dying":
                self.keep(health.death_save(self.setting, self.field.creatures[key]))
        self.died = any(self.field.creatures[key].state == "dead" for key in deeds)

    @property
    def setting(self):
        return Setting(self.rng, list(self.field.creatures.values()), self.deeds, fighting=True)

    def up(self, side):
        return sorted((each for each in self.field.seen(True, side) if each.hp), key=lambda each: each.hp)

    def note(self, played):
        falls = (event for event in played.events if isinstance(event, StateChanged) and event.before.state == "up")
        self.dropped |= any(event.who.id in self.deeds for event in falls)

    def keep(self, played):
        self.note(played)
        self.field = self.field.after(played)
        for event in played.events:
            if isinstance(event, Offered):
                self.keep(landing.answer(self.setting, self.field.creatures[event.who.id], [event.blow], PLAIN))

    def act(self, who):
        if who.state == "dying" and who.id in self.deeds:
            self.keep(health.death_save(self.setting, who))
        elif not who.hp or who.stats.source("no", "actions"):
            return
        elif who.id in self.deeds:
            self.choose(who, self.deeds[who.id])
        else:
            target = self.rng.choice(self.up("party")) if who.veiled else self.up("foes")[0]
            self.keep(striking.strike(self.setting, who, [target], striking.Strike()))

    def choose(self, who, deed):
        party = [self.field.creatures[key] for key in self.deeds]
        down = [each for state in ("dying", "stable") for each in party if each.state == state and each.hit_dice_left]
        if down and who.sheet.score("Cure Wounds"):
            self.keep(casting.cast(self.setting, who, casting.Intent(spell="Cure Wounds"), down[:1], PLAIN))
        elif isinstance(deed, casting.Intent):
            caught = self.up("foes")[: 3 if BUILT_IN.spells[deed.spell].area else 1]
            self.keep(casting.cast(self.setting, who, deed, caught, PLAIN))
        else:
            if who.sheet.score("Rage") and not effects.held(who, "Rage"):
                self.keep(checks.use(self.setting, who, BUILT_IN.skills.all["Rage"], [], PLAIN))
            tactics = deed.but(sneak=bool(who.sheet.score("Sneak Attack")) and len(self.up("party")) > 1)
            self.keep(strikes.attack(self.setting, self.field.creatures[who.id], tactics, self.up("foes"), PLAIN)[0])


def a_band():
    raging = hero("Hit Dice 2", "Rage 8", "Longsword 6", carrying=["Longsword"], str=14, id="a")
    rogue = hero("Hit Dice 1", "Dagger 4", "Sneak Attack 3", carrying=["Dagger"], id="b")
    healer = hero("Hit Dice 2", "Cure Wounds 12", "Dagger 2", carrying=["Dagger"], id="c", int=12)
    deeds = {"a": Tactics(weapon="Longsword", grip="two hands"), "b": Tactics(weapon="Dagger")}
    field = field_of([raging, rogue, healer], ("3 Thugs", "hp 17 ac 14 attack 15 damage 7"))
    return field, deeds | {"c": Tactics(weapon="Dagger")}


def casters():
    field = field_of(
        [hero("Hit Dice 2", "Fireball 3", id="a", int=14), hero("Hit Dice 2", "Scorching Ray 3", id="b", int=12)],
        ("3 Thugs", "hp 9 attack 8 damage 3"),
        order="initiative",
    )
    return field, {"a": casting.Intent(spell="Fireball"), "b": casting.Intent(spell="Scorching Ray")}


def under_way():
    fighter = changed(under(duelist(), "Blessed", "2 rounds", "+1d4 attack, +4 damage"), "-3")
    field = field_of([fighter], ("Thing", "hp 22 ac 12 attack 13 damage 6"), ally="hp 8 ac 13 attack 15 damage 4")
    thing = under(field.creatures["m1"], "Stunned", "1 round", by=fighter)
    fight = field.fight.changing("m1", effects=thing.effects, block=thing.monster.but(regenerates=3))
    return field.but(fight.but(acted=("hero",), last_side="party")), {"hero": Tactics(weapon="Mace")}


REAL_FIGHTS = 120


@pytest.mark.parametrize("scene", [a_band, casters, under_way])
def test_the_odds_are_those_of_fights_played_through_the_rules(scene, samples):
    (field, deeds), rng = scene(), random.Random(12)
    real, found = [RealFight(field, deeds, rng) for _ in range(samples(REAL_FIGHTS))], odds(field, samples(2000))
    for name in ("won", "dropped", "died"):
        assert agrees(getattr(found, name), statistics.fmean(getattr(each, name) for each in real), len(real)), name
    rounds = [each.rounds for each in real]
    assert abs(found.mean_rounds[0] - statistics.fmean(rounds)) < 3.5 * statistics.stdev(rounds) / math.sqrt(len(real))
    assert 0.15 < found.won.times / found.won.of < 0.9, "A foregone fight would show no fault."


def stances(field):
    return [each.stance for each in Lineup(field, frozenset()).fighters]


@pytest.mark.parametrize(
    ("spell", "foe"),
    [
        pytest.param("Fireball", "Troll", id="half on a miss"),
        pytest.param("Ice Storm", "Babau", id="two types, resistance, spell resistance"),
        pytest.param("Scorching Ray", "Frost Giant", id="a critical, vulnerability"),
        pytest.param("Inflict Wounds", "Ogre", id="two rolls"),
        pytest.param("Vampiric Touch", "Zombie", id="the wrong type"),
    ],
)
def test_a_spells_table_has_the_mean_of_real_castings(spell, foe):
    caster = hero("Hit Dice 1", f"{spell} 12", int=14, wis=14, cha=14)
    field = field_of([caster], (foe, "hp 500"))
    (mine, its), target, rng = stances(field), field.creatures["m1"], random.Random(5)
    [deed] = [each for each in mine.deeds if not isinstance(each, Wielding)]
    intent, setting = casting.Intent(spell=spell, tier=deed.work.tier), Setting(rng, own=["hero"])
    casts = (casting.cast(setting, caster, intent, [target], PLAIN) for _ in range(400))
    lost = [500 - field.after(each).creatures["m1"].hp for each in casts]
    ways = [(None, False), ("distortion", True)]
    mean = sum(deed.roll.chances[how] * mine.bursts[deed, halved, its].worth for how, halved in ways)
    mean *= deed.work.working.shots or 1
    assert abs(mean - statistics.fmean(lost)) <= 3.5 * statistics.stdev(lost) / math.sqrt(len(lost))


@pytest.mark.parametrize(
    ("fighter", "foe", "chosen"),
    [
        pytest.param(
            hero("Hit Dice 1", "Longsword 3", carrying=["Longsword"], str=14),
            "Ogre",
            Tactics(weapon="Longsword", grip="two hands"),
            id="a free hand is used",
        ),
        pytest.param(
            hero("Hit Dice 1", "Mace 3", "Longsword 3", carrying=["Longsword", "Mace"]),
            "Skeleton",
            Tactics(weapon="Mace"),
            id="what gets past damage reduction",
        ),
        pytest.param(
            hero("Hit Dice 1", "Dagger 4", carrying=["Dagger"]),
            "Ogre",
            Tactics(weapon="Dagger"),
            id="a lone weapon is in the main hand",
        ),
        pytest.param(seed("Sorcerer"), "3 Ogres", "Lightning Bolt", id="an area against several"),
    ],
)
def test_a_character_does_what_deals_most(fighter, foe, chosen):
    mine, its, *_ = stances(field_of([fighter], (foe, None)))
    deed = mine.plans[its][-1]
    assert (deed.tactics if isinstance(deed, Wielding) else deed.skill.name) == chosen


def test_a_critical_hit_leaves_its_wounds():
    mine, its = stances(field_of([hero("Hit Dice 1", "Longsword 3", carrying=["Longsword"])], ("Ogre", None)))
    wounded = mine.wounded[mine.plans[its][0], 0, its]
    assert wounded.bleeds == ["1d6"] and wounded.creature.attack().total == its.creature.attack().total - 2


def test_every_seed_fights_and_a_matchup_survives_the_trip_to_a_worker():
    field = field_of([seed(name, name) for name in BUILT_IN.seeds.entries], ("3 Trolls, 2 wraiths, 3 babaus", None))
    matchup = Matchup.of(field)
    assert forecast(pickle.loads(pickle.dumps(matchup)), 1, trials=60) == forecast(matchup, 1, trials=60)


def test_a_stalemate_is_capped_and_is_no_win():
    fighter = under(duelist(), "Stunned")
    field = field_of([fighter], ("Ogre", None))
    found = odds(field.but(field.fight.changing("m1", effects=fighter.effects)), 60)
    assert (found.undecided.times, found.won.times, set(found.rounds)) == (60, 0, {MAX_ROUNDS})


def test_a_summons_leaves_with_its_spell():
    caster = hero("Hit Dice 1", "Summon Monster 20", int=12)
    choice = casting.choices_of(caster, casting.Intent(spell="Summon Monster"))[:1]
    caster = playing.cast(caster, "Summon Monster", choice="".join(choice)).now(caster)

    def wins(rounds):
        summoner = under(caster.but(effects=[each.but(rounds=rounds) for each in caster.effects]), "Stunned")
        return odds(field_of([summoner], ("Rat", "hp 1 ac 1 attack 1 damage 1")), 100).won.times

    assert wins(0) == 0 and wins(20) > 90


def test_added_monsters_roll_initiative_anew_in_each_trial():
    field = field_of([hero("Hit Dice 1", "Magic Missile 20", int=12)], order="initiative")
    field = field.but(field.fight.changing("hero", initiative=15))
    found = odds(field, monsters=joining.typed_monsters(BUILT_IN, "Thing", "hp 1 attack 99 damage 99"))
    assert 0.2 < found.died.times / found.died.of < 0.3  # It beats 15 on 5 faces, and then hits on 19.


def test_time_running_out_leaves_fewer_trials(monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr("rules.fight.odds.forecast.time", type("Clock", (), {"time": lambda: next(clock)}))
    assert forecast(Matchup.of(field_of([duelist()], ("Ogre", None))), 1, until=0).won.of == FEWEST_TRIALS


def test_what_is_not_played_is_named():
    field = field_of([under(seed("Cleric"), "Marked", "3 rounds", "+1 ac"), hero(id="b")], ("2 trolls", None))
    named = dict(odds(field, 50).left_out)
    assert named["Troll"] == ["Rend"] and named["Vex (2)"] == []
    assert {"Turn Undead", "Protection"} <= set(named["Vex"]) and not {"Cure Wounds", "Marked"} & set(named["Vex"])


def test_a_fight_needs_two_sides():
    with pytest.raises(RuleError, match="No foe is up"):
        odds(field_of([duelist()]))
    with pytest.raises(RuleError, match="Nobody on the party's side"):
        odds(field_of([hero()], ("Ogre", None)))


@pytest.mark.parametrize(
    ("times", "of", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))]
)
def test_wilsons_interval(times, of, interval):
    """The examples of Newcombe (1998)."""
    assert Share(times, of).interval == pytest.approx(interval, abs=0.0001)
