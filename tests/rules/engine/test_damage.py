"""What damage comes to, and what follows from it."""

import pytest

from rules.character.effect import RepeatedSave
from rules.engine import health, hits
from rules.engine.events import Defended, Healed, HealthChanged, Hurt, Offered
from rules.engine.outcomes import Blocking, Damage, HitOutcome
from rules.errors import RuleError
from tests.support.arena import FIFTH, SWORDS
from tests.support.duels import FREEFORM, deal, duel, says, told, typed_in
from tests.support.fifth_play import hero as of_class
from tests.support.playing import hero


def with_vex(hp=20, modifiers=""):
    arena = duel(FREEFORM).join(typed_in(hp=20)).set_hp("Vex", hp)
    return arena.give("Vex", "Gift", modifiers) if modifiers else arena


@pytest.mark.parametrize(
    ("game", "modifiers", "keys", "taken", "reasons"),
    [
        (FIFTH, "resist cold", {}, 23, ()),
        (FIFTH, "resist cold", {"halved": True}, 11, ("halved",)),
        (FIFTH, "resist fire, resist all", {}, 11, ("Ward",)),
        (FIFTH, "resist fire, vulnerable fire", {"halved": True}, 10, ("halved", "Ward", "vulnerable")),
        (FIFTH, "immune fire, vulnerable fire", {}, 0, ("Ward",)),
        (SWORDS, "resist fire 5, resist fire 10, vulnerable fire", {}, 19, ("Ward", "vulnerable")),
        (SWORDS, "resist fire 30", {}, 0, ("Ward",)),
        (SWORDS, "vulnerable fire", {"amount": 200}, 300, ("vulnerable",)),
        (SWORDS, "resist fire 5", {"amount": -3}, 0, ()),
        (SWORDS, "resist weapons 5 unless magic", {"weapon": ("slashing",)}, 18, ("Ward",)),
        (SWORDS, "resist weapons 5 unless magic", {"weapon": ("slashing", "magic")}, 23, ()),
        (SWORDS, "resist slashing 5, immune magic", {"weapon": ("slashing", "magic")}, 18, ("Ward",)),
    ],
)
def test_halving_then_the_best_resistance_then_vulnerability(game, modifiers, keys, taken, reasons):
    [hurt] = deal(duel(game).give("Orc", "Ward", modifiers), "Orc", **{"amount": 23, "type": "fire"} | keys).of(Hurt)
    assert (hurt.amount, hurt.reasons) == (taken, reasons)


def test_a_ward_stops_so_much_in_all_and_then_ends():
    arena = duel(SWORDS).give("Orc", "Plain").give("Orc", "Ward", "immune fire", soaks=12)
    for wounds, under in [({}, ["Plain", "Ward"]), ({"Orc": 2}, ["Plain"])]:
        deal(arena, "Orc", 7, "fire")
        assert (arena.wounds, arena.under("Orc")) == (wounds, under)


@pytest.mark.parametrize(
    ("blocks", "halved", "taken"),
    [
        ([3], False, 7 + 10),
        ([3, 10], False, 0 + 8),
        ([None], False, 5 + 5),
        ([None, None], False, 2 + 2),
        ([None, 4], False, 3 + 5),
        ([3], True, 2 + 5),
    ],
)
def test_a_reaction_takes_its_share_once_after_a_saves_halving_and_before_resistance(blocks, halved, taken):
    arena = duel(modifiers="resist cold")
    others = (Blocking(arena["Ash"].id, "Dodge", 50),)
    arena.scene.blocked = (*others, *(Blocking(arena["Orc"].id, "Parry", each) for each in blocks))
    [hurt] = arena.run(hits.apply, arena["Orc"], HitOutcome((Damage(10), Damage(21, "cold")), halved=halved)).of(Hurt)
    assert (hurt.amount, hurt.reasons[:-1]) == (taken + (blocks == [3, 10]), ("halved",) * halved + ("Parry",))
    assert arena.scene.blocked == others


@pytest.mark.parametrize(
    ("hp", "amount", "keys", "after"),
    [
        (5, 24, {}, ("dying", 0, 0)),
        (5, 25, {}, ("dead", 0, 0)),
        (5, 99, {"never_kills": True}, ("dying", 0, 0)),
        (5, 99, {"spares": True}, ("up", 1, 0)),
        (1, 99, {"spares": True}, ("up", 1, 0)),
        (0, 99, {"spares": True}, ("dying", 0, 0)),
        (5, 99, {"knocks_out": True}, ("stable", 0, 0)),
        (0, 1, {"knocks_out": True}, ("dying", 0, 1)),
        (0, 1, {"critical": True}, ("dying", 0, 2)),
        (0, 1, {"never_kills": True}, ("dying", 0, 0)),
        (0, 20, {}, ("dead", 0, 0)),
    ],
)
def test_damage_that_reaches_0(hp, amount, keys, after):
    deal(arena := with_vex(hp), "Vex", amount, **keys)
    assert (arena["Vex"].state, arena["Vex"].hp, arena["Vex"].health.failures) == after and not arena.under("Vex")


def test_what_spares_takes_temporary_hit_points_too():
    deal(arena := with_vex(5), "Vex", temporary_hp=3)
    deal(arena, "Vex", 99, spares=True)
    assert (arena["Vex"].hp, arena["Vex"].health.temporary) == (1, 0)


@pytest.mark.parametrize(("amount", "under"), [(99, []), (100, ["Unconscious"])])
def test_in_5e_one_who_is_knocked_out_is_unconscious_with_1_hit_point(amount, under):
    deal(arena := duel(), "Orc", amount, knocks_out=True)
    assert (arena["Orc"].hp, arena["Orc"].health.stable, arena.under("Orc")) == (1, False, under)


@pytest.mark.parametrize(("hp", "amount", "left", "is_spent"), [(5, 4, 1, 0), (5, 5, 1, 1), (1, 9, 1, 1), (0, 1, 0, 0)])
def test_a_death_ward_is_spent_to_leave_1_hit_point(hp, amount, left, is_spent):
    deal(arena := with_vex(hp, "can cheat death").give("Vex", "Plain"), "Vex", amount)
    assert (arena["Vex"].hp, arena.under("Vex")) == (left, ["Gift", "Plain"][is_spent:])


@pytest.mark.parametrize(
    ("hp", "amount", "faces", "left"), [(5, 4, [], 1), (5, 5, [10], 1), (5, 5, [9], 0), (1, 5, [10], 1), (0, 5, [], 0)]
)
def test_undead_fortitude_is_rolled_only_for_what_would_drop_it(hp, amount, faces, left):
    deal(arena := duel(modifiers="can endure").set_hp("Orc", hp), "Orc", amount, faces=faces)
    assert (arena["Orc"].hp, len(told(arena, Defended))) == (left, len(faces))


@pytest.mark.parametrize(
    ("damage", "state"),
    [(Damage(1, "fire"), "dead"), (Damage(0, "fire"), "dying"), (Damage(1, "", ("silver",)), "dead")],
)
def test_only_what_gets_through_finishes_one_that_regenerates(damage, state):
    arena = duel(SWORDS, regenerates=5, stopped_by=["fire", "silver"])
    arena.run(hits.apply, arena["Orc"], HitOutcome((Damage(100), damage)))
    assert arena["Orc"].state == state


@pytest.mark.parametrize(
    ("game", "amount", "dcs"),
    [(FIFTH, 0, []), (FIFTH, 21, [10]), (FIFTH, 23, [11]), (FIFTH, 70, [30]), (SWORDS, 7, [17])],
)
def test_the_save_to_keep_concentrating(game, amount, dcs):
    for face, is_kept in [(20, dcs != [30]), (2, not dcs)]:
        arena = duel(game).give("Orc", "Bless", sustained="concentration").give("Orc", "Plain")
        deal(arena, "Orc", amount, faces=[face] * len(dcs))
        assert [each.check.dc for each in told(arena, Defended)] == dcs and ("Bless" in arena.under("Orc")) == is_kept


def test_a_character_is_asked_for_that_save_unless_a_feature_keeps_that_spell():
    for spell, asked in [("Hex", 0), ("Bless", 1)]:
        arena = with_vex(20, "can keep concentrating with hex").give("Vex", spell, sustained="concentration")
        assert len(deal(arena, "Vex", 1).of(Offered)) == asked


@pytest.mark.parametrize(
    ("at", "amount", "rolls"), [("damage", 1, 1), ("turn end", 1, 0), ("damage", 0, 0), ("damage", 100, 0)]
)
def test_damage_gives_the_living_another_save_against_what_says_so(at, amount, rolls):
    arena = duel(modifiers="+3 saves against laughter after damage")
    arena.give("Orc", "Laughter", save=RepeatedSave(against="wis save", dc=12, at=at))
    deal(arena.give("Orc", "Sleep", ends_on=("damage",)), "Orc", amount, faces=[9] * rolls)
    assert arena.under("Orc") == ["Laughter"] * (not rolls) + ["Sleep"] * (not amount)


def test_what_forbids_healing_does_not_stop_a_raising():
    deal(arena := duel().give("Orc", "Chill", "no healing").set_hp("Orc", 5), "Orc", heals=3)
    assert arena["Orc"].hp == 5 and says(arena, "cannot heal under Chill")
    deal(arena.kill("Orc"), "Orc", heals=3, revives=True)
    assert arena["Orc"].hp == 3


def test_healing_of_nothing_wakes_nobody_and_stops_no_bleeding():
    arena = duel().give("Orc", "Bleeding").set_hp("Orc", 0, failures=1)
    [healed] = deal(arena, "Orc", heals=0).of(Healed)
    assert (arena["Orc"].health.failures, arena.under("Orc"), healed.sides) == (1, ["Bleeding"], 0)
    deal(arena, "Orc", heals=1)
    assert "Bleeding" not in arena.under("Orc")


@pytest.mark.parametrize(
    ("wounds", "halves", "faces", "healed"),
    [(5, 2, [6], 5), (6, 2, [6, 1], 5), (20, 2, [1, 2, 8], 8), (3, 1, [6, 2], 3), (20, 1, [8, 8, 8], 10)],
)
def test_hit_dice_heal_one_at_a_time_until_full_health(wounds, halves, faces, healed):
    arena = duel(SWORDS).join(vex := hero("hd 9", con=8)).set_hp("Vex", vex.max_hp - wounds)
    most = 2 if faces == [6, 1] else 3
    [event] = deal(arena, "Vex", hit_dice=most, healing_halves=halves, faces=faces).of(Healed)
    assert (event.sides, event.who.hp - event.before.hp, event.who.health.hit_dice_spent) == (8, healed, len(faces))


def test_out_of_a_fight_those_are_d10s_and_a_monster_keeps_no_count():
    (arena := duel(SWORDS, hit_dice=1).set_hp("Orc", 1)).scene.fighting = False
    [event] = deal(arena, "Orc", hit_dice=3, faces=[10]).of(Healed)
    assert (event.sides, event.who.hp, event.who.health.hit_dice_spent) == (10, 11, 0)


@pytest.mark.parametrize(
    ("hp", "kind", "after"), [(99, Healed, 20), (9, Healed, 9), (1, Hurt, 1), (4, Hurt, 4), (0, Hurt, 0)]
)
def test_setting_hit_points_goes_past_every_protection(hp, kind, after):
    [event] = deal(with_vex(9, "immune all"), "Vex", sets_hp=hp).of(kind)
    assert (event.who.hp, event.who.health.dead) == (after, False) and (kind is Healed or event.amount == 9 - hp)


@pytest.mark.parametrize(
    ("had", "amount", "has", "words"),
    [
        (0, 0, 0, "gains 0 temporary hit points"),
        (0, 1, 1, "gains 1 temporary hit point"),
        (5, 8, 8, "gains 8 temporary hit points, in place of 5"),
        (5, 5, 5, "keeps 5 temporary hit points"),
        (5, 0, 5, "keeps 5 temporary hit points"),
        (5, -2, 3, "loses 2 temporary hit points"),
        (5, -9, 0, "loses 5 temporary hit points"),
    ],
)
def test_a_change_of_temporary_hit_points_is_told_as_it_is(had, amount, has, words):
    deal(arena := duel(), "Orc", temporary_hp=had)
    [event] = arena.run(health.change_temporary, arena["Orc"], amount).of(HealthChanged)
    assert (arena["Orc"].health.temporary, event.words.partition(":")[0]) == (has, words)


@pytest.mark.parametrize(("hp", "state"), [(0, "stable"), (5, "up")])
def test_only_the_dying_are_stabilized(hp, state):
    deal(arena := with_vex(hp), "Vex", stabilizes=True)
    assert (arena["Vex"].state, says(arena, "is not dying")) == (state, bool(hp))


@pytest.mark.parametrize(
    ("modifiers", "face", "result"), [("", 19, "19: a success"), ("+2 rally range", 18, "18: 1 hit point")]
)
def test_a_death_save_comes_once_a_round(modifiers, face, result):
    arena = with_vex(0, modifiers)
    assert arena.run(health.death_save, arena["Vex"], faces=[face]).of(HealthChanged)[0].words.endswith(result)
    with pytest.raises(RuleError, match="this round's death save"):
        arena.set_hp("Vex", 0).run(health.death_save, arena["Vex"])
    with pytest.raises(RuleError, match="is dead"):
        arena.kill("Vex").run(health.death_save, arena["Vex"])


def test_setting_hit_points_to_0_kills_no_character_however_frail():
    deal(arena := duel(FREEFORM).join(typed_in(hp=1)), "Vex", sets_hp=0)
    assert arena["Vex"].state == "dying"


def test_withering_leaves_hit_points_where_the_damage_put_them():
    arena = duel().set_hp("Orc", 95)
    [event] = arena.run(health.wither, arena["Orc"], 10).of(HealthChanged)
    assert (event.who.hp, event.who.max_hp, event.who.health.damage) == (90, 90, 0)


def test_one_outside_the_fight_saves_against_death_as_often_as_the_table_says():
    (arena := duel(FREEFORM)).scene.bring(typed_in(hp=20))
    arena.set_hp("Vex", 0)
    for _ in range(2):
        arena.run(health.death_save, arena["Vex"], faces=[10])
    assert arena["Vex"].health.successes == 2


def test_what_it_costs_to_endure_stays_spent():
    arena = duel().join(of_class("Fighter", race="Orc"))
    hit_points = [deal(arena, "Hero", arena["Hero"].hp).now(arena["Hero"]).hp for _ in range(2)]
    assert hit_points == [1, 0]


def test_a_natural_20_on_a_death_save_gives_1_hit_point():
    arena = with_vex(0)
    assert arena.run(health.death_save, arena["Vex"], faces=[20]).now(arena["Vex"]).hp == 1
