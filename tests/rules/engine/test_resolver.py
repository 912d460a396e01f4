"""One use at one target: who rolls, and what reaches it."""

import pytest

from rules.content.modifiers import parse_modifiers
from rules.content.outcomes import DamageSpec
from rules.engine.events import AttackRolled, Defended, Noted, Rolled, Unaimed
from rules.engine.rolls import RollOptions
from rules.engine.stats import stack
from rules.engine.use import Critical
from tests.support.arena import FIFTH, SWORDS, Arena, hurting
from tests.support.duels import FREEFORM, duel, says, stat, told, zap, zap_of
from tests.support.fifth_play import hero as of_class
from tests.support.playing import answered, hero

BLOW = hurting(4, against="ac")
AT_ONCE = Critical(confirmed=False)
MELEE = frozenset({"melee", "weapons"})


def dealt(arena, ability, *faces, target="Orc", **keys):
    before = arena[target]
    return zap(arena, ability, target, faces=faces, **keys).lost(before)


def first_roll(arena, ability=BLOW, target="Orc", **keys):
    return zap(arena, ability, *[target] * bool(target), **keys).of(AttackRolled)[0].check


def with_vex():
    return duel(SWORDS).join(hero("hd 9"))


@pytest.mark.parametrize(
    ("critical", "faces", "lost"),
    [
        (Critical(), [9], 0),
        (Critical(), [19], 4),
        (Critical(), [20, 9], 4),
        (Critical(), [20, 10], 8),
        (Critical(threat=19, multiplier=3), [19, 10], 12),
        (Critical(threat=5), [9], 0),
        (AT_ONCE, [19], 4),
        (AT_ONCE, [20], 8),
    ],
)
def test_a_threat_is_a_critical_hit_once_it_is_confirmed(critical, faces, lost):
    arena = duel()
    assert dealt(arena, BLOW, *faces, critical=critical) == lost
    rolls = told(arena, AttackRolled)
    assert len(rolls) == len(faces) and rolls[0].critical == (lost > 4 and not critical.confirmed)
    assert not arena.said and not told(arena, Defended)


def test_what_makes_no_threat():
    assert dealt(duel(SWORDS, type="undead"), BLOW, 20, critical=AT_ONCE) == 4
    assert dealt(duel(SWORDS), hurting(4, against="will"), 20, critical=AT_ONCE) == 4
    assert dealt(duel(SWORDS), hurting(4, against="ac", then="touch"), 15, 20, critical=AT_ONCE) == 4
    assert len(zap(duel(), {"against": "ac"}, "Orc", faces=[20]).of(AttackRolled)) == 1
    assert zap(duel(), {"against": "ac"}, "Orc", faces=[20], critical=AT_ONCE).attacks[0].critical


def test_a_hit_in_melee_on_the_helpless_is_critical():
    for arena in (duel().give("Orc", "Paralyzed"), duel().give("Orc", "Unconscious")):
        assert dealt(arena, BLOW, 15, 2, critical=AT_ONCE, occasions=MELEE) == 8
    assert dealt(duel().give("Orc", "Paralyzed"), BLOW, 15, 2, critical=AT_ONCE) == 4


def test_where_a_critical_hit_adds_nothing_the_table_is_told_to():
    for face, is_told in [(19, False), (20, True)]:
        assert dealt(arena := duel(FREEFORM), BLOW, face, critical=Critical(multiplier=1, confirmed=False)) == 4
        assert bool(told(arena, Noted)) == is_told


def test_a_roll_names_its_defence_unless_that_goes_without_saying():
    def named(against, **keys):
        roll = zap(duel(SWORDS), {"against": against}, "Orc", **keys).of(AttackRolled)[0]
        return roll.label, roll.against

    assert [named("ac", critical=AT_ONCE), named("will", critical=AT_ONCE)] == [("Zap", None), ("Zap", "will")]
    assert [named("will", label="Ray"), named("will", names_defence=True)] == [("Ray", None), ("", "will")]


@pytest.mark.parametrize(("face", "bonus", "lost"), [(20, -50, 0), (1, 50, 4)])
def test_no_natural_roll_decides_a_contest(face, bonus, lost):
    assert dealt(duel(SWORDS), hurting(4, against="contest"), face, bonus=bonus) == lost


@pytest.mark.parametrize(("face", "lost"), [(9, 1), (10, 4), (15, 4), (16, 9)])
def test_a_hit_by_more_than_10_crushes(face, lost):
    ability = BLOW | {"crushing": hurting(9), "on_miss": hurting(1)}
    assert dealt(duel(), ability, face, bonus=5 * (face > 10)) == lost


@pytest.mark.parametrize(("faces", "lost"), [([9], 0), ([10, 11], 4), ([10, 12], 9)])
def test_half_damage_is_for_the_second_of_two_defences(faces, lost):
    ability = {"against": "ac", "then": "will", "damage": {"dice": "9", "on_miss": "half"}}
    assert dealt(duel(SWORDS, good_save=12), ability, *faces) == lost


@pytest.mark.parametrize(("faces", "lost"), [([12], 1), ([11, 12], 2), ([11, 11], 4)])
def test_a_target_that_rolls_two_defences(faces, lost):
    ability = hurting(4, against="dex save", then="con save", on_miss=hurting(1), partial=hurting(2))
    assert dealt(duel(), ability, *faces, against_dc=12) == lost


@pytest.mark.parametrize(("faces", "lost"), [([9], 1), ([10, 12], 2), ([10, 11], 4)])
def test_an_attack_that_is_followed_by_a_save(faces, lost):
    ability = hurting(4, against="ac", then="con save", on_miss=hurting(1), partial=hurting(2))
    assert dealt(duel(), ability, *faces, against_dc=12, bonus=0, attack=stat(12) if faces[1:] else stat(11)) == lost


def test_what_a_miss_deals_of_its_own_replaces_the_half_and_half_still_knocks_out_or_spares():
    half = {"against": "dex save", "damage": {"dice": "400", "on_miss": "half"}}
    assert dealt(duel(), half | {"on_miss": hurting(1)}, 20, against_dc=5) == 1
    assert dealt(duel(), half | {"spares": True}, 20, against_dc=5) == 99
    assert dealt(arena := duel(), half, 20, against_dc=5, knocks_out=True) == 99 and arena.under("Orc")


def test_a_typed_dc_is_for_the_first_defence_and_cover_is_for_attacks_and_reflexes():
    def dcs(first, then=None, **options):
        arena = duel(SWORDS, good_save=12, poor_save=11)
        zap(arena, {"against": first, "then": then}, "Orc", bonus=50, faces=[5], options=RollOptions(**options))
        return [each.check.dc for each in told(arena, AttackRolled)]

    assert dcs("ac", "will", dc=17) == [17, 12]
    assert [dcs(first, cover=2) for first in ("ac", "reflexes", "will")] == [[12], [13], [12]]


def test_cover_adds_to_a_dex_save():
    ability, options = hurting(4, against="dex save"), RollOptions(cover=2)
    assert [dealt(duel(), ability, face, against_dc=12, options=options) for face in (9, 10)] == [4, 0]


def test_between_two_fixed_numbers_the_partys_side_rolls_d20_and_its_number_less_11():
    check = first_roll(duel(SWORDS), attack=stat(15, "advantage attack"), fixed=True, faces=[3, 8])
    assert (check.total, check.dc) == (8 + 15 - 11, 10)
    arena = duel(SWORDS)
    assert dealt(arena, BLOW, 12, by="Orc", target="Ash", against_dc=12) == 4
    assert not told(arena, AttackRolled) and told(arena, Defended)[0].check.total == 12 + 10 - 11


@pytest.mark.parametrize(
    ("ash", "orc", "mode"),
    [
        ("", "advantage ac", "disadvantage"),
        ("", "advantage ac unless seen", "disadvantage"),
        ("can see invisible", "advantage ac unless seen", None),
        ("", "advantage ac unless seen, immune invisible", None),
        ("advantage attack unless seen", "", "advantage"),
        ("advantage attack unless seen", "can see invisible", None),
        ("advantage attack unless seen, immune invisible", "", None),
        ("advantage attack against humanoid", "", "advantage"),
        ("advantage attack against a hurt target", "", None),
    ],
)
def test_the_edge_that_two_creatures_states_give(ash, orc, mode):
    arena = duel().give("Ash", "Mine", ash).give("Orc", "Theirs", orc)
    assert first_roll(arena, attack=arena["Ash"].profile.stats.of("attack")).d20.mode == mode


def test_a_claimed_bonus_is_for_attacks_alone():
    bonus = stack(parse_modifiers("+2 attack against evil"))
    keys = {"attack": bonus, "options": RollOptions(occasions=frozenset({"evil"}))}
    assert [first_roll(duel(SWORDS), {"against": each}, **keys).bonus.total for each in ("ac", "will")] == [2, 0]


@pytest.mark.parametrize(
    ("more", "mode", "kept"),
    [("", "advantage", None), ("", None, None), (", no actions", "advantage", "advantage")],
)
def test_no_attack_has_advantage_on_the_elusive_while_they_can_act(more, mode, kept):
    arena = duel().join(of_class("Rogue")).give("Hero", "Elusive", f"can elude{more}")
    assert first_roll(arena, target="Hero", by="Orc", options=RollOptions(mode)).d20.mode == kept


@pytest.mark.parametrize(("feet", "made"), [(None, "melee"), (10, "melee"), (15, "ranged")])
def test_a_spear_is_thrown_at_what_it_cannot_reach(feet, made):
    arena, spear = duel().give("Orc", "Prone"), BLOW | {"reach": 10, "feet": 20}
    check = first_roll(arena, spear, occasions=MELEE, options=RollOptions(feet=feet))
    assert (check.d20.mode == "advantage") == (check.d20.mode != "disadvantage") == (made == "melee")
    assert bool(arena.scene.engaged) == (made == "melee")


def test_added_damage_is_for_its_bearers_hits_and_a_marks_for_its_makers():
    arena = duel().ally("Bo")
    for bearer, name, amount, marks, maker in [
        ("Ash", "Favor", 1, False, "Ash"),
        ("Ash", "Hunted", 2, True, "Ash"),
        ("Orc", "Fury", 8, False, "Ash"),
        ("Orc", "Mark", 16, True, "Ash"),
        ("Orc", "Hex", 32, True, "Bo"),
    ]:
        arena.give(bearer, name, adds=DamageSpec(dice=str(amount)), marks=marks, source=arena[maker].id)
    assert [dealt(arena, BLOW, 15), dealt(arena, {"against": "ac"}, 15), dealt(arena, hurting(4))] == [21, 0, 4]


@pytest.mark.parametrize(
    ("keys", "mode", "is_dealt"),
    [
        ({"when": "advantage"}, "advantage", True),
        ({"when": "advantage"}, None, False),
        ({"unless": "advantage"}, "advantage", False),
        ({"unless": "advantage"}, None, True),
        ({"when": "weapons"}, None, True),
        ({"when": "a bloodied target"}, None, True),
        ({"when": "bloodied"}, None, False),
        ({"up_to": "medium"}, None, True),
        ({"up_to": "small"}, None, False),
    ],
)
def test_damage_for_an_occasion(keys, mode, is_dealt):
    arena, ability = duel().set_hp("Orc", 50), {"against": "ac", "damage": [{"dice": "4"}, {"dice": "1"} | keys]}
    faces = [15] * (1 + bool(mode))
    assert dealt(arena, ability, *faces, options=RollOptions(mode), occasions=MELEE) == 4 + is_dealt


def test_a_rider_follows_only_a_hit_on_a_fit_target_and_says_why_it_does_nothing():
    riders = (
        zap_of({"damage": {"dice": "1d6"}}),
        zap_of(hurting(10, only_for="a grappled target")),
        zap_of(hurting(20, up_to="small"), name="Swallow"),
    )
    assert dealt(arena := duel(), BLOW, 15, 2, riders=riders) == 6
    assert arena.said == ["Orc is too large (Swallow)"] and told(arena, Rolled)[0].total == 2
    assert dealt(arena, BLOW, 9, riders=riders) == 0 and not arena.said
    assert dealt(duel().give("Orc", "Grappled"), BLOW, 15, 2, riders=riders) == 16


@pytest.mark.parametrize(
    ("keys", "lost", "words"),
    [
        ({"hp_at_most": 100}, 4, None),
        ({"hp_at_most": 99, "on_miss": hurting(1), "partial": hurting(2)}, 1, "too many hit points"),
        ({"up_to": "medium"}, 4, None),
        ({"up_to": "small"}, 0, "too large"),
        ({"only_for": "an ally beside"}, 0, "only with an ally beside"),
        ({"undead": hurting(9)}, 4, None),
        ({"against": "wis save", "always_saves": ["foes"], "on_miss": hurting(1)}, 1, "saves, with no roll"),
    ],
)
def test_limits_on_a_target(keys, lost, words):
    assert dealt(arena := duel(), hurting(4) | keys) == lost
    assert says(arena, words) if words else not arena.said


def test_the_undead_the_dead_and_the_unwilling_have_their_own_versions():
    assert dealt(duel(type="undead"), {"heals": "4", "undead": hurting(9)}) == 9
    assert dealt(arena := duel().kill("Orc"), BLOW) == 0 and says(arena, "is dead") and not told(arena, AttackRolled)
    assert dealt(duel().kill("Orc"), {"revives": True}) == -1
    shrink = {"harmless": True, "unwilling": "con save", "effects": {}}
    zap(arena := duel().ally("Bo"), shrink, "Orc", "Bo", against_dc=10, faces=[10])
    assert (arena.under("Orc"), arena.under("Bo"), told(arena, Defended)[0].pending.harmless) == ([], ["Zap"], False)


@pytest.mark.parametrize(
    ("keys", "wounds"),
    [
        ({"on_others": hurting(1)}, {"Orc": 4, "Bo": 1, "Cy": 1, "Di": 1}),
        ({"on_ally": hurting(1)}, {"Orc": 4, "Bo": 1}),
        ({"spares_allies": "2", "against": "dex save"}, {"Orc": 4, "Di": 4}),
        ({"spares_allies": "0", "against": "dex save"}, {"Orc": 4, "Cy": 4, "Di": 4}),
        ({"spares_allies": "2"}, {"Orc": 4, "Bo": 4, "Cy": 4, "Di": 4}),
    ],
)
def test_what_later_targets_and_allies_get(keys, wounds):
    arena = duel().ally("Bo").ally("Cy").ally("Di")
    zap(arena, hurting(4) | keys, "Orc", "Bo", "Cy", "Di", against_dc=99)
    assert arena.wounds == wounds and len([line for line in arena.said if "is spared" in line]) == 4 - len(wounds)


def test_a_caster_does_not_spare_itself():
    assert dealt(duel(), hurting(4, spares_allies="2", against="dex save"), target="Ash", against_dc=99) == 4


@pytest.mark.parametrize(
    ("pool", "halved", "hurt"), [(6, False, "Imp Rat Orc"), (5, False, "Imp Rat"), (5, True, "Imp")]
)
def test_a_pool_of_hit_dice_takes_the_weakest_first_and_nothing_for_those_it_cannot_affect(pool, halved, hurt):
    arena = duel(hit_dice=3).foe("Imp", hit_dice=1).foe("Rat", hit_dice=2).foe("Ghoul", type="undead", hit_dice=1)
    ability = hurting(4, hit_dice_pool=str(pool), affects=["living"])
    zap(arena.foe("Bat", hit_dice=1).kill("Bat"), ability, "Ghoul", "Bat", "Orc", "Rat", "Imp", halved=halved)
    assert set(arena.wounds) == {"Bat", *hurt.split()} and says(arena, "too many Hit Dice") == ("Orc" not in hurt)


def test_what_has_no_targets_is_rolled_but_never_at_its_user():
    ability = hurting(4, against="ac", targets=0, kills=True, effects={})
    assert dealt(arena := duel(), ability, 20, target="Ash", critical=AT_ONCE) == 0 and arena.under("Ash") == ["Zap"]
    assert [(each.target, each.critical) for each in told(arena, AttackRolled)] == [(None, True)]


def test_with_no_target_the_outcome_is_shown():
    def shown(ability, *faces, dc=None):
        arena = duel(SWORDS)
        result = zap(arena, ability, faces=faces, options=RollOptions(dc=dc))
        assert len(result.attacks) == len(faces)
        return [(each.outcome.damage[0].amount, each.missed, each.kills_up_to) for each in result.of(Unaimed)]

    ability = BLOW | {"kills_up_to_hd": 5, "on_miss": hurting(1, kills_up_to_hd=2)}
    assert shown(ability, 5) == shown(ability, 12, dc=12) == [(4, False, 5)]
    assert (shown(ability, 11, dc=12), shown(BLOW, 11, dc=12)) == ([(1, True, 2)], [])
    assert shown(hurting(4)) == shown(hurting(4), 3, dc=12) == [(4, False, None)]
    assert shown(hurting(4, shots=1), dc=12) == [(4, False, None)]


def test_with_no_target_a_player_rolls_a_fixed_number_and_a_gm_does_not():
    arena = with_vex()
    assert first_roll(arena, {"against": "will"}, None, by="Vex", against_dc=15, faces=[8]).total == 8 + 15 - 11
    assert not zap(arena, BLOW, against_dc=15).attacks
    assert not zap(duel(FIFTH).join(of_class("Rogue")), {"against": "wis save"}, by="Hero", against_dc=15).attacks


@pytest.mark.parametrize(
    ("attack", "defence", "lost"),
    [
        ([12], 12, 0),
        ([12], 11, 4),
        ([12], 1, 8),
        ([19, 10], 19, 0),
        ([19, 10], 10, 4),
        ([19, 10], 9, 8),
        ([19, 1], 2, 4),
        ([20, 10], 10, 4),
        ([20, 10], 9, 8),
    ],
)
def test_a_rolled_attack_on_a_character_waits_for_a_defence_that_also_settles_the_threat(attack, defence, lost):
    arena = with_vex()
    pending = zap(arena, BLOW, "Vex", faces=attack, critical=Critical(threat=19)).pending
    assert answered(arena["Vex"], pending, [defence]).lost(arena["Vex"]) == lost


def test_a_waiting_hit_says_whose_it_is_and_what_is_at_stake():
    arena, ability = with_vex(), {"against": "will", "effects": {"includes": ["Dazed"]}}
    pending = zap(arena, ability, "Vex", by="Orc", against_dc=12, occasions=frozenset({"spells"})).pending
    assert (pending.name, pending.stats_hidden, pending.occasions) == ("Orc's Zap", True, {"spells", "zap", "dazed"})
    assert zap(arena, BLOW, "Vex", by="Orc", against_dc=12, name="").pending.name == "Orc"


def test_a_hit_in_melee_on_a_character_who_is_down_is_critical():
    arena = duel().join(of_class("Rogue")).set_hp("Hero", 0)
    assert zap(arena, BLOW, "Hero", faces=[19, 2], critical=AT_ONCE, occasions=MELEE).attacks[0].critical


@pytest.mark.parametrize(("square", "mode"), [("B1", None), ("D1", "disadvantage")])
def test_on_a_map_the_edge_on_the_prone_goes_by_distance(square, mode):
    arena = Arena().ally("Ash", "A1").foe("Orc", square).give("Orc", "Prone")
    assert first_roll(arena, occasions=frozenset({"ranged"})).d20.mode == mode  # From 5 ft, the foe beside cancels it.


def test_half_damage_is_half_of_the_same_roll_and_never_critical():
    blast = {"against": "dex save", "damage": {"dice": "1d8", "on_miss": "half"}}
    assert dealt(duel(), blast, 8, 20, against_dc=12, critical=Critical(dice_only=True)) == 4
