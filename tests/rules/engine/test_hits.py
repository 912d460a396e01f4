"""A hit reaching its target."""

import pytest

from rules.character.effect import Effect
from rules.content.modifiers import parse_modifiers
from rules.content.outcomes import DamageSpec
from rules.engine import budget, hits, joining
from rules.engine.events import Defended, Healed, Offered, Rolled, Withheld
from rules.engine.outcomes import Damage, DefenceDue, HitOutcome, PendingHit
from tests.support.arena import SWORDS, Arena, block, hurting
from tests.support.duels import FREEFORM, deal, duel, says, told, typed_in
from tests.support.fifth_play import hero as of_class
from tests.support.playing import hero


def blow(amount=4, against=None, dc=12, outcome=None, **keys):
    defences = (DefenceDue(against, dc),) if against else ()
    return PendingHit("Zap", HitOutcome((Damage(amount),), **outcome or {}), **{"defences": defences} | keys)


def answer(arena, pending, *faces, name="Orc"):
    before = arena[name]
    return arena.run(hits.answer, before, [pending], faces=faces).lost(before)


def with_vex():
    return duel(SWORDS).join(hero("hd 9"))


@pytest.mark.parametrize(
    ("name", "pending", "consents", "waits"),
    [
        ("Orc", blow(against="will"), False, False),
        ("Vex", blow(), False, True),
        ("Vex", blow(), True, False),
        ("Vex", blow(harmless=True), False, False),
        ("Vex", blow(against="will"), True, True),
    ],
)
def test_what_waits_for_a_player_and_what_for_a_gm(name, pending, consents, waits):
    arena = with_vex()
    arena.scene.consenting = {"hero"} if consents else set()
    assert bool(arena.run(hits.deliver, arena[name], pending).of(Offered)) == waits
    arena.scene.withhold = True
    assert [type(each) for each in arena.run(hits.deliver, arena[name], pending).events] == [Withheld]


@pytest.mark.parametrize(("at_once", "hurt"), [({}, ["Orc"]), ({"at_once": True}, ["Vex", "Orc"])])
def test_what_has_fallen_due_is_taken_in_order(at_once, hurt):
    arena = with_vex()
    arena.scene.later = [(arena[name].id, blow()) for name in ("Vex", "Orc")]
    events = arena.run(hits.deliver_later, **at_once).events
    assert [each.who.name for each in events] == ["Vex", "Orc"] and set(arena.wounds) == set(hurt)


@pytest.mark.parametrize(
    ("against", "dc", "face", "lost"),
    [
        ("ac", 99, 20, 0),
        ("ac", -9, 1, 8),
        ("ac", 12, 2, 4),
        ("will", -9, 1, 4),
        ("contest", 99, 20, 4),
        ("contest", -9, 1, 0),
    ],
)
def test_a_natural_20_defends_and_a_1_takes_a_critical_hit_but_neither_decides_a_contest(against, dc, face, lost):
    assert answer(arena := with_vex(), blow(4, against, dc), face, name="Vex") == lost
    assert told(arena, Defended)[0].critical == (lost == 8)


def test_no_critical_hit_comes_of_a_second_defence_of_no_damage_or_on_the_immune():
    twice = blow(defences=(DefenceDue("ac", 12), DefenceDue("touch", 12)))
    assert answer(with_vex(), twice, 5, 1, name="Vex") == 4
    assert answer(with_vex().give("Vex", "Stone", "immune criticals"), blow(4, "ac"), 1, name="Vex") == 4
    answer(arena := with_vex(), PendingHit("Net", HitOutcome(), defences=(DefenceDue("ac", 12),)), 1, name="Vex")
    assert not told(arena, Defended)[0].critical


def test_in_5e_no_natural_roll_decides_a_save_and_the_paralyzed_fail_with_none():
    assert [answer(duel(), blow(4, "dex save", dc), face) for dc, face in [(21, 20), (1, 1)]] == [4, 0]
    assert answer(arena := duel().give("Orc", "Paralyzed"), blow(4, "dex save", 1)) == 4
    assert says(arena, "fails a Dex save under Paralyzed") and not told(arena, Defended)


@pytest.mark.parametrize(("edge", "mode"), [(1, "disadvantage"), (0, None), (-1, "advantage")])
def test_the_attackers_edge_is_the_reverse_for_a_defence(edge, mode):
    answer(arena := with_vex(), blow(defences=(DefenceDue("ac", 12, edge),)), name="Vex")
    assert told(arena, Defended)[0].check.d20.mode == mode


def test_the_table_is_not_asked_whether_a_blow_is_ranged():
    arena = with_vex().give("Vex", "Wind", "+4 ac against ranged, +1 ac against evil")
    vex, due = arena["Vex"], DefenceDue("ac", 12)
    for occasions, open_to_claim in [({"melee"}, [1]), (set(), [4, 1])]:
        found = hits.defence_against(arena.scene, vex, blow(occasions=frozenset(occasions)), due)
        assert [each.amount for each in found.possible] == open_to_claim


@pytest.mark.parametrize(
    ("modifiers", "hp", "ac"),
    [
        ("+2 ac when bloodied", 51, 10),
        ("+2 ac when bloodied", 50, 12),
        ("+17 least ac, +2 ac", 100, 17),
        ("+17 least ac, +9 ac", 100, 19),
    ],
)
def test_a_defence_for_the_bloodied_and_one_with_a_floor(modifiers, hp, ac):
    assert (
        hits.defence_of(duel().give("Orc", "Bark", modifiers).set_hp("Orc", hp)["Orc"], "ac", frozenset()).total == ac
    )


def test_only_a_character_who_is_down_defends_as_the_unconscious_do():
    arena = with_vex().set_hp("Vex", 0).set_hp("Orc", 0)
    down = ["Unconscious" in hits.defending(each).conditions for each in (arena["Vex"], arena["Orc"], hero("hd 1"))]
    assert down == [True, False, False]


@pytest.mark.parametrize(("against", "ends"), [("will", True), ("ac", False)])
def test_what_is_for_one_save_outlasts_a_defence_against_an_attack(against, ends):
    answer(arena := with_vex().give("Vex", "Luck", ends_on=("save",)), blow(4, against), name="Vex")
    assert arena.under("Vex") == ([] if ends else ["Luck"])


@pytest.mark.parametrize(
    ("pending", "resists"),
    [
        (blow(99, "con save"), False),
        (blow(100, "con save"), True),
        (blow(1, "con save", outcome={"kills": True}), True),
        (blow(1, "con save", outcome={"effects": (Effect(name="Held"),)}), True),
        (blow(100, "con save", dc=2), None),
        (blow(100, "ac"), False),
    ],
)
def test_a_legendary_resistance_is_kept_for_a_failed_save_that_matters(pending, resists):
    arena = duel(modifiers="+1 legendary resistances")
    assert (answer(arena, pending, 2) == 0) == (resists is not False)
    assert says(arena, "succeeds instead") == bool(resists)
    assert budget.left(arena.scene, arena["Orc"], "Legendary Resistance") == (not resists)
    assert not resists or answer(arena, pending, 2)


def test_evasion_is_for_one_who_is_up():
    fireball = blow(8, "reflexes", miss=HitOutcome((Damage(8),), halved=True))
    arena = duel(SWORDS, modifiers="can evade")
    assert answer(arena, fireball, 20) == 0 and says(arena, "evades it")
    answer(arena.set_hp("Orc", 0), fireball, 20)
    assert not says(arena, "evades it")


@pytest.mark.parametrize(
    ("by", "occasion", "face", "burnt"),
    [("Ash", "melee", 2, 2 + 5), ("Ash", "ranged", 2, 0), ("Ash", "melee", 19, 0), ("Orc", "melee", 2, 0)],
)
def test_only_another_who_hits_in_melee_is_struck_back(by, occasion, face, burnt):
    arena = duel(abilities={"Spines": hurting(5, when="struck")} if by == "Ash" else {})
    arena.give("Orc", "Plain").give("Orc", "Fire Shield", retorts=DamageSpec(dice="2"))
    keys = {"source": arena[by].id, "occasions": frozenset({occasion}), "miss": HitOutcome((Damage(4),))}
    answer(arena, blow(4, "dex save", **keys), face)
    assert (arena.wounds.get("Ash", 0), arena.wounds["Orc"], len(told(arena, Rolled))) == (burnt, 4, bool(burnt))


def test_a_rider_needs_no_second_consent_and_spares_the_dead():
    (arena := with_vex()).scene.consenting = set()
    assert answer(arena, blow(outcome={"follows": (blow(1),)}), name="Vex") == 5
    answer(arena, blow(100, outcome={"follows": (blow(1),)}))
    assert not says(arena, "unaffected")


def test_the_dead_gain_nothing_but_life_and_lose_effects_by_hand():
    arena = duel().give("Orc", "Mark")
    deal(arena, "Orc", 100, effects=(Effect(name="Held"),))
    assert arena.under("Orc") == ["Mark"]
    deal(arena, "Orc", heals=5)
    assert says(arena, "is dead") and arena["Orc"].hp == 0
    deal(arena, "Orc", removes="Mark")
    assert arena.under("Orc") == []
    for keys, hp in [({}, 1), ({"heals": 5}, 5), ({"sets_hp": 7}, 7)]:
        deal(arena.kill("Orc"), "Orc", revives=True, **keys)
        assert (arena["Orc"].hp, len(told(arena, Healed))) == (hp, 1)
    deal(arena, "Orc", revives=True)
    assert arena["Orc"].hp == 7


@pytest.mark.parametrize("keys", [{"amount": 1}, {"heals": 0}, {"sets_hp": 0}, {"hit_dice": 1}, {}])
def test_one_with_no_hit_points_is_told_that_none_change(keys):
    deal(arena := duel(FREEFORM).join(typed_in()), "Vex", **keys)
    assert says(arena, "no hit points to change") == bool(keys)


def test_what_kills_outright_can_be_held_to_a_fall():
    for never_kills, state in [(False, "dead"), (True, "dying")]:
        deal(arena := with_vex(), "Vex", kills=True, never_kills=never_kills)
        assert (arena["Vex"].state, arena["Vex"].hp) == (state, 0)


@pytest.mark.parametrize(
    ("amount", "keys", "hp", "temporary"),
    [
        (7, {"drains": True}, 50, 7),
        (40, {"drains": True}, 50, 20 + 10),
        (7, {"leeches": True}, 53, 0),
        (2, {"leeches": True}, 51, 0),
        (1, {"leeches": True}, 50, 0),
        (7, {"feeds": 4}, 50, 4),
        (7, {}, 50, 0),
    ],
)
def test_what_its_dealer_gains(amount, keys, hp, temporary):
    deal(arena := duel().set_hp("Ash", 50).set_hp("Orc", 20), "Orc", amount, by="Ash", **keys)
    assert (arena["Ash"].hp, arena["Ash"].health.temporary, len(told(arena, Healed))) == (hp, temporary, hp > 50)


def test_nobody_drains_itself_and_the_fallen_leech_nothing():
    deal(arena := duel().set_hp("Ash", 0), "Orc", 8, by="Orc", drains=True)
    deal(arena, "Orc", 8, by="Ash", leeches=True)
    deal(arena, "Orc", 8, leeches=True, drains=True, feeds=1)
    assert (arena["Orc"].health.temporary, arena["Ash"].hp) == (0, 0)


@pytest.mark.parametrize(
    ("amount", "withers", "after"),
    [
        (7, True, ("up", 93, 93)),
        (99, True, ("up", 1, 1)),
        (100, True, ("dead", 0, 100)),
        (100, "to 1", ("dying", 0, 1)),
    ],
)
def test_withering_takes_the_damage_off_the_maximum(amount, withers, after):
    deal(arena := duel(regenerates=5), "Orc", amount, withers=withers)
    assert (arena["Orc"].state, arena["Orc"].hp, arena["Orc"].max_hp) == after
    assert bool(arena.under("Orc")) == (after[0] != "dead")


def test_a_warding_bond_hurts_its_maker_until_that_drops():
    arena = duel().ally("Bo").set_hp("Bo", 9)
    arena.give("Ash", "Bless", "+1 ac", source=arena["Orc"].id)
    arena.give("Ash", "Bond", "+1 ac, can share damage", source=arena["Bo"].id)
    for hp, under in [(4, ["Bless", "Bond"]), (0, ["Bless"])]:
        deal(arena, "Ash", 5)
        assert (arena["Bo"].hp, arena.under("Ash"), arena["Orc"].hp) == (hp, under, 100)
    deal(arena.give("Orc", "Bond", "can share damage", source=arena["Orc"].id), "Orc", 5)
    assert arena["Orc"].hp == 95


@pytest.mark.parametrize(
    ("keys", "ended"),
    [
        ({"ends": ("Poisoned",)}, ["Venom"]),
        ({"ends": ("Bless",)}, ["Bless (great)"]),
        ({"removes": "Hex"}, ["Hex"]),
        ({"removes": "Bless"}, []),
        ({"dispels": 0}, []),
        ({"dispels": 1}, ["Bless (great)"]),
        ({"dispels": 9}, ["Bless (great)", "Hex", "Fly"]),
        ({"dispels": 1, "dispels_only": ("enchantment",)}, ["Bless (great)"]),
        ({"dispels": 9, "dispels_only": ("enchantment",)}, ["Bless (great)", "Hex"]),
        ({"dispels": 4, "dispels_only": ("Geas",)}, []),
        ({"dispels": 5, "dispels_only": ("Geas",)}, ["Geas"]),
        ({"eases": "Exhaustion"}, []),
        ({"mends": 1}, []),
    ],
)
def test_which_effects_end(keys, ended):
    arena = duel().give("Orc", "Venom", includes=("Poisoned",)).give("Orc", "Bless (great)", tier=1)
    arena.give("Orc", "Hex", tier=3).give("Orc", "Geas").give("Orc", "Fly", tier=9, source=arena["Ash"].id)
    before = arena.under("Orc")
    deal(arena, "Orc", by="Ash", **keys)
    assert [name for name in before if name not in arena.under("Orc")] == ended
    assert says(arena, "nothing that it ends") == (not ended)


def test_what_also_heals_does_not_say_that_it_ended_nothing():
    deal(arena := duel(), "Orc", heals=1, ends=("Poisoned",), for_the_table="It glows.")
    assert arena.said == ["For the table: It glows."]


def test_restoration_mends_the_most_damaged_ability_alone():
    arena = with_vex().give("Vex", "Ability Damaged").give("Vex", "Plain")
    loss = Effect(name="Ability Damaged").but(modifiers=parse_modifiers("-2 str, -5 dex"))
    deal(arena, "Vex", effects=(loss,))
    deal(arena, "Vex", mends=3)
    assert [arena["Vex"].profile.scores[key] for key in ("str", "dex")] == [8, 8]


@pytest.mark.parametrize(("never_kills", "state"), [(False, "dead"), (True, "up")])
def test_as_many_drains_as_hit_dice_kill_unless_given_by_hand(never_kills, state):
    drain = Effect(name="Energy Drained").but(modifiers=parse_modifiers("-1 attack"))
    deal(arena := duel(SWORDS, hit_dice=2).give("Orc", "Dazzled"), "Orc", effects=(drain,))
    assert arena["Orc"].state == "up"
    deal(arena, "Orc", effects=(drain,), never_kills=never_kills)
    deal(arena, "Orc", effects=(Effect(name="Shaken"),))
    assert (arena["Orc"].state, arena["Orc"].hp > 0) == (state, never_kills)


def test_a_condition_does_not_take_hold_of_the_immune():
    deal(arena := duel(modifiers="immune prone"), "Orc", effects=(Effect(name="Prone"),))
    assert not arena.under("Orc") and says(arena, "immune to being Prone")


@pytest.mark.parametrize(("by", "beside", "gains"), [("Ash", "", 5), ("Bo", "", 0), ("Bo", "Ash", 5), ("Bo", "Bo", 0)])
def test_felling_a_foe_rewards_whoever_did_it_and_its_other_foes_nearby(by, beside, gains):
    glee = {"Glee": {"when": "felling", "targets": 0, "temporary_hp": "5"}}
    arena = duel(ash={"abilities": glee}, regenerates=1).ally("Bo").foe("Imp", abilities=glee)
    arena.scene.engaged = {arena[name].id: arena["Orc"].id for name in ("Imp", beside) if name}
    for amount, has in [(99, 0), (1, gains)]:
        deal(arena, "Orc", amount, by=by)
        assert [arena[name].health.temporary for name in ("Ash", "Imp")] == [has, 0]
    assert not deal(arena, "Orc", 1, by=by).of(Offered) and not says(arena, "Glee")


def test_an_aura_keeps_a_condition_off_an_ally_beside_it():
    arena = Arena().join(of_class("Paladin", 10), "A1").ally("Ash", "A2")
    deal(arena, "Ash", effects=(Effect(name="Frightened"),))
    assert not arena.under("Ash") and says(arena, "immune, by Aura of Courage")


@pytest.mark.parametrize(("beaten", "stays"), [(1, True), (2, False)])
def test_a_dispelling_of_a_summons_ends_its_summoners_spell(beaten, stays):
    arena = duel().give("Orc", "Call", tier=2)
    joining.add(arena.scene, [block("Imp")], bound_to=(arena["Orc"].id, "Call"))
    deal(arena, "Imp", by="Ash", dispels=beaten)
    assert ("Imp" in arena.names, bool(arena.under("Orc"))) == (stays, stays)


def test_an_opportunity_attack_that_stops_its_target_leaves_it_where_it_was_struck():
    arena = Arena().foe("Orc", "F1")
    for amount, square in [(1, "F1"), (99, "B1")]:
        answer(arena, blow(amount, left_at="B1"))
        assert arena.at("Orc") == square


@pytest.mark.parametrize(("against", "bonus"), [("dex save", 5), ("ac", 10 - 11)])
def test_an_aura_adds_to_saves_alone(against, bonus):
    answer(arena := Arena().join(of_class("Paladin", 6), "A1").ally("Ash", "A2"), blow(1, against), name="Ash")
    assert told(arena, Defended)[0].check.bonus.total == bonus
