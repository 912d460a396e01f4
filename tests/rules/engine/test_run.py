"""Running an ability: who is reached, and what stays with its user."""

import pytest

from rules.content.boosts import Boost
from rules.content.modifiers import Modifier
from rules.engine import budget, expiring
from rules.engine.events import AttackRolled, Defended, EffectChanged, Hurt, Rolled, Unaimed
from rules.engine.run import backfire, run_unseen
from rules.engine.stats import Stat
from rules.engine.use import FIRST_DAMAGE
from tests.support.arena import FIFTH, SWORDS, Arena, hurting
from tests.support.duels import deal, duel, says, told, zap, zap_of
from tests.support.fifth_play import hero as of_class
from tests.support.playing import hero

HOLD = {"against": "wis save", "effects": {"name": "Paralyzed"}, "concentration": True, "ends_with_effects": True}
BLESS = {"effects": {"modifiers": "+1 attack"}, "concentration": True, "lasts": "1 minute"}
WEB = {"against": "dex save", "effects": {"name": "Restrained"}, "zone": True, "zone_acts": ["turn start"]}


@pytest.mark.parametrize(("faces", "may_have_hit"), [([2, 2], False), ([15, 2], True)])
def test_it_says_whether_it_missed_them_all(faces, may_have_hit):
    assert zap(duel().foe("Imp"), hurting(1, against="ac"), "Orc", "Imp", faces=faces).returned is may_have_hit


@pytest.mark.parametrize(("area", "wounds"), [(False, {"Orc": 2, "Imp": 1}), (True, {"Orc": 3, "Imp": 3})])
def test_shots_are_shared_out_unless_each_fills_an_area(area, wounds):
    zap(arena := duel().foe("Imp"), hurting(1, shots=3, area=area), "Orc", "Imp")
    assert arena.wounds == wounds and len(zap(arena, hurting(1, shots=3, area=area)).of(Unaimed)) == 3


def test_each_shot_is_rolled_by_itself_and_a_bonus_to_one_roll_goes_to_the_first_that_hits():
    bonus = Stat((Modifier(FIRST_DAMAGE, 10), Modifier("damage", 1)))
    rays = {"against": "ac", "damage": {"dice": "1d6"}, "shots": 3}
    result = zap(duel(), rays, "Orc", faces=[2, 15, 3, 15, 5], damage_bonus=bonus)
    assert [each.total for each in result.of(Rolled)] == [3 + 10 + 1, 5 + 1]
    unaimed = zap(duel(), {"damage": {"dice": "1d6"}, "shots": 2}, faces=[3, 5], damage_bonus=bonus)
    assert [each.total for each in unaimed.of(Rolled)] == [3 + 10 + 1, 5 + 1]


@pytest.mark.parametrize(("names", "hindered"), [(["Bo", "Orc", "Imp"], "Orc"), (["Bo", "Cy"], "Bo")])
def test_heightened_spell_hinders_the_first_foe(names, hindered):
    arena, boosts = duel().foe("Imp").ally("Bo").ally("Cy"), (Boost(name="Far"), Boost(name="High", hinders=True))
    saves = zap(arena, {"against": "wis save"}, *names, against_dc=10, boosts=boosts).of(Defended)
    assert [each.who.name for each in saves if each.check.d20.mode == "disadvantage"] == [hindered]


@pytest.mark.parametrize(("keys", "ends"), [({"tier": 0}, True), ({}, False), ({"tier": 1, "again": True}, False)])
def test_only_a_new_casting_gives_away_the_hidden(keys, ends):
    zap(arena := duel().give("Ash", "Hidden"), {}, "Orc", **keys)
    assert bool(arena.under("Ash")) != ends


def test_a_delayed_spell_does_nothing_until_it_is_aimed_and_that_renews_nothing():
    arena, trap = duel(), hurting(4, delayed=True, repeats="action", lasts="1 minute")
    zap(arena, trap, "Orc")
    assert (arena.wounds, arena.under("Ash"), says(arena, "is ready")) == ({}, ["Zap"], True)
    arena.run(expiring.run_down, arena["Ash"], 3)
    zap(arena, trap | {"concentration": True}, "Orc", again=True)
    assert (arena.wounds, arena["Ash"].effects[0].rounds, told(arena, EffectChanged)) == ({"Orc": 4}, 7, [])


def test_a_new_concentration_ends_the_last_on_everyone():
    zap(arena := duel().ally("Bo").give("Ash", "Plain"), BLESS, "Ash", "Bo", name="Bless")
    assert [(each.sustained, each.shared_with) for each in arena["Ash"].effects[1:]] == [
        ("concentration", (arena["Bo"].id,))
    ]
    assert arena["Ash"].profile.stats.of("attack").total == 1 and not arena.scene.concentrating
    zap(arena, BLESS, "Orc", name="Aid")
    assert [arena.under(name) for name in ("Ash", "Bo", "Orc")] == [["Plain", "Aid"], [], ["Aid"]]
    assert arena["Ash"].profile.stats.of("attack").total == 0


def test_a_casting_that_needs_no_concentration_ends_only_that_of_the_same_spell():
    zap(arena := duel(), BLESS, "Orc", tier=1)
    zap(arena, {}, "Orc", tier=1, name="Other")
    zap(arena, {}, "Orc", tier=1, again=True)
    assert arena.under("Ash") == ["Zap"]
    zap(arena, BLESS | {"concentration": False}, "Orc", tier=5)
    assert (arena.under("Ash"), arena["Orc"].effects[0].kept_by) == ([], "")


@pytest.mark.parametrize(("faces", "goes_on"), [([12, 12], False), ([12, 11], True)])
def test_a_spell_that_holds_nobody_ends(faces, goes_on):
    zap(arena := duel().foe("Imp"), HOLD, "Orc", "Imp", against_dc=12, faces=faces)
    assert bool(arena.under("Ash")) == goes_on != says(arena, "holds nobody")


def test_it_goes_on_while_a_players_save_is_awaited():
    zap(arena := duel().join(of_class("Rogue")), HOLD, "Hero", by="Orc", against_dc=12)
    assert arena.under("Orc") == ["Zap"] and not says(arena, "holds nobody")
    zap(arena.foe("Imp"), HOLD, "Hero", "Imp", by="Ash", against_dc=12, faces=[12])
    assert arena.under("Ash") == ["Zap"]


@pytest.mark.parametrize(("game", "under"), [(FIFTH, ["Zap"]), (SWORDS, [])])
def test_with_no_target_concentration_begins_only_in_5e(game, under):
    zap(arena := duel(game), BLESS)
    assert arena.under("Ash") == under


def test_a_spell_that_breaks_its_own_casters_concentration_is_not_renewed():
    storm = hurting(4, concentration=True, repeats="action")
    zap(arena := duel(), storm, "Orc")
    zap(arena, storm | {"against": "dex save"}, "Ash", again=True, against_dc=12, faces=[2, 2])
    assert not arena.under("Ash")


def test_what_is_for_one_attack_ends_with_it():
    vex = {"effects": {"name": "Vex", "on_caster": True, "modifiers": "+1 attack against the target"}}
    vex["effects"]["until"] = "my turn ends"
    arena = duel().foe("Imp").give("Orc", "Plain").give("Orc", "Guided", ends_on=("attacked",))
    arena.give("Ash", "Grudge", "+1 attack against orc")
    for name in ("Orc", "Imp"):
        zap(arena, vex, name)
    assert (arena.under("Ash"), arena.under("Orc")) == (["Grudge", "Vex", "Vex (imp)"], ["Plain", "Guided"])
    zap(arena, {"against": "ac"}, "Orc")
    assert (arena.under("Ash"), arena.under("Orc")) == (["Grudge", "Vex (imp)"], ["Plain"])
    zap(arena, {"against": "ac"}, "Imp")
    assert arena.under("Ash") == ["Grudge"]


def test_an_opening_attack_is_on_the_first_target_at_the_dc_less_8():
    knife = hurting(1, against="dex save", opens_with=hurting(10, against="ac"))
    arena = duel(ash={"modifiers": "+1 attack with ranged"}).foe("Imp")
    zap(arena, knife, "Orc", "Imp", against_dc=13, faces=[4, 2, 2])
    assert [each.check.total for each in told(arena, AttackRolled)] == [10] and arena.wounds == {"Orc": 11, "Imp": 1}


def test_with_no_map_a_webs_save_waits_for_the_turn():
    zap(arena := duel(), WEB, "Orc", against_dc=12)
    [waiting] = arena["Orc"].effects
    assert (waiting.save.at, waiting.save.dc, waiting.save.worsens[0].name) == ("turn start", 12, "Restrained")
    assert not told(arena, Defended) and arena.under("Ash") == ["Zap"]
    for ability, keys in [(WEB, {"again": True}), (WEB | {"zone_acts": ["entering"]}, {})]:
        assert zap(duel(), ability, "Orc", against_dc=12, **keys).of(Defended)
    (arena := duel().join(of_class("Rogue"))).scene.consenting = set()
    zap(arena, WEB, "Hero", against_dc=12)
    assert arena.under("Hero") == ["Zap"]


def test_a_move_that_it_gives_is_its_users():
    zap(arena := duel(), {"moves": "half speed"}, "Orc")
    assert [budget.feet_left(arena.scene, arena[name]) for name in ("Ash", "Orc")] == [45, 30]


def test_nothing_tells_of_a_hidden_foe_that_an_area_has_caught():
    arena = Arena(size=None).ally("Ash").foe("Orc", hidden=True).set_hp("Ash", 50)
    use = zap_of(hurting(8, drains=True, leeches=True, concentration=True, effects={"name": "Poisoned"}))
    assert not arena.run(run_unseen, arena["Ash"], use, [arena["Orc"]]).events
    assert (arena.wounds, arena["Ash"].health.temporary) == ({"Ash": 50, "Orc": 8}, 0)
    assert not arena["Orc"].effect("Poisoned").kept_by


def test_a_backfire_hits_with_every_shot_and_never_kills():
    arena = duel(SWORDS).join(hero("hd 1"))
    for ability, wounds in [(hurting(1), 1), (hurting(1, shots=3), 4), (hurting(1, affects=["undead"]), 4)]:
        arena.run(backfire, arena["Vex"], zap_of(ability))
        assert arena.wounds == {"Vex": wounds}
    arena.run(backfire, arena["Vex"], zap_of(hurting(99)))
    assert arena["Vex"].state == "dying" and deal(arena, "Vex", 99) and arena["Vex"].state == "dead"


def test_an_area_on_a_map_catches_the_hidden_in_silence():
    blast = {"Blast": hurting(4, area=True, shape="sphere 10", feet=60)}
    arena = Arena().ally("Ash", "A1", abilities=blast).foe("Orc", "H8").foe("Imp", "H9", hidden=True)
    arena.act("Ash", "Blast", at="H8")
    assert arena.wounds == {"Orc": 4, "Imp": 4} and {each.who.name for each in told(arena, Hurt)} == {"Orc"}
    assert "Imp" not in {each.who.name for each in arena.scene.events}


def test_a_zone_with_no_target_still_shows_its_save():
    assert zap(duel(), WEB, bonus=3).attacks


def test_a_new_casting_says_what_stays_with_its_caster():
    began = zap(duel(), BLESS, "Orc").of(EffectChanged)
    assert [each.who.name for each in began] == ["Orc", "Ash"]


def test_a_boost_that_does_not_hinder_gives_no_edge():
    [save] = zap(duel(), {"against": "wis save"}, "Orc", against_dc=10, boosts=(Boost(name="Far"),)).of(Defended)
    assert save.check.d20.mode is None
