"""Aiming a spell again while it lasts, with a map and without. The outcomes expected are the SRD's."""

import pytest

from rules.engine import play, positions, turns
from rules.engine.actions import Action
from rules.engine.events import AttackRolled, EffectChanged
from rules.games.fifth_edition import casting
from tests.support.arena import Arena
from tests.support.fifth_duel import FAILS, HITS, Duel, Steady
from tests.support.fifth_play import hero


def again(duel, spell, *targets, choice=None, d20=FAILS, overruled=True):
    action = Action(kind="cast", name=spell, choices=(choice,) if choice else (), overruled=overruled)
    known, aimed = duel._given(spell)[0], [duel[each] for each in targets]
    return duel.play(lambda scene: casting.aim_again(scene, duel["Hero"], known, action, aimed), d20)


def on_a_map(kind, spell, **foes):
    """A caster at A1, in its turn, and foes at their squares."""
    picks = {"spellbook": spell} if kind == "Wizard" else {}
    arena = Arena(size=(24, 12)).join(hero(kind, 9, **picks, spells=spell), "A1")
    for name, square in foes.items():
        arena.foe(name, square, **({"size": "large"} if name == "Ogre" else {}))
    arena.run(turns.next_turn, arena["Hero"])
    return arena


def casts(arena, spell, *targets, **more):
    """Every save fails, and every other die shows 2."""

    arena.scene.rng, arena.scene.events = Steady(FAILS), []
    action = Action(kind="cast", name=spell, **more)
    return play.act(arena.scene, arena["Hero"], action, [arena[each] for each in targets])


def a_round_later(arena):
    arena.scene.fight = arena.fight.but(turn=None, acted=())
    arena.run(turns.next_turn, arena["Hero"])


@pytest.mark.parametrize("spell", ["Flame Blade", "Spiritual Weapon", "Vampiric Touch", "Produce Flame"])
def test_it_is_an_attack(spell):
    (duel := Duel()).cast(spell, "Ogre")
    duel.give("Hero", "Hidden")
    again(duel, spell, "Ogre")
    assert not duel.has("Hero", "Hidden")


@pytest.mark.parametrize(("spell", "damage"), [("Wall of Ice", 10), ("Wall of Fire", 10), ("Wall of Thorns", 14)])
def test_a_wall_rises_only_once(spell, damage):
    (duel := Duel()).cast(spell, choice="rising")
    again(duel, spell, "Ogre")
    assert duel.lost("Ogre") == damage and "rising" not in duel.used[0]


def test_a_storm_asks_which_of_its_later_turns_it_is():
    (duel := Duel()).cast("Storm of Vengeance", choice="thunder")
    assert again(duel, "Storm of Vengeance", "Ogre").answers == ("acid", "lightning", "hail", "rain")


def test_a_change_of_control_water_takes_an_action_and_ends_the_last():
    (duel := Duel()).cast("Control Water", choice="flood")
    duel.turn()
    again(duel, "Control Water", choice="whirlpool", overruled=False)
    assert (duel.under("Hero"), duel.left("action")) == (["Control Water (whirlpool)"], 0)


@pytest.mark.parametrize(("spell", "choice"), [("Hex", "wisdom"), ("Hunter's Mark", None), ("Arcane Hand", "grasp")])
def test_a_mark_or_a_grip_leaves_whoever_had_it(spell, choice):
    (duel := Duel("ogre, troll")).cast(spell, "Ogre", choice=choice)
    held = duel.under("Ogre")
    again(duel, spell, "Troll")
    assert held and (duel.under("Ogre"), duel.under("Troll")) == ([], held)


def test_the_hand_crushes_only_what_it_holds():
    (duel := Duel()).cast("Arcane Hand", "Ogre", choice="crush")
    assert duel.lost("Ogre") == 0
    again(duel, "Arcane Hand", "Ogre", choice="grasp")
    again(duel, "Arcane Hand", "Ogre", choice="crush")
    assert duel.lost("Ogre") == 8 + 2


def test_heat_metal_burns_again_only_on_a_later_turn():
    (duel := Duel()).cast("Heat Metal", "Ogre")
    assert "later turn" in again(duel, "Heat Metal", "Ogre", overruled=False).text
    duel.turn()
    assert again(duel, "Heat Metal", "Ogre", overruled=False) is None and duel.lost("Ogre") == 8


def test_renewing_its_own_effect_is_not_news():
    (duel := Duel()).cast("Expeditious Retreat")
    again(duel, "Expeditious Retreat")
    assert not any(isinstance(each, EffectChanged) for each in duel.scene.events)


@pytest.mark.parametrize(("spell", "is_near"), [("Spiritual Weapon", False), ("Vampiric Touch", True)])
def test_a_floating_weapon_does_not_bring_its_caster_near(spell, is_near):
    (duel := Duel()).give("Ogre", "Paralyzed")
    duel.cast(spell, "Ogre", HITS)
    [attack] = [each for each in duel.scene.events if isinstance(each, AttackRolled)]
    assert attack.check.lands and ("critical" in duel.notes) == is_near
    assert bool(positions.near(duel.scene, duel["Hero"])) == is_near


def test_to_put_a_fixed_area_elsewhere_is_a_new_casting():
    arena = on_a_map("Wizard", "grease", Orc="H8")
    casts(arena, "Grease", at="C3")
    assert casts(arena, "Grease", at="H8").about == "overrule" and arena.under("Orc") == []


def test_a_fixed_area_stays_when_it_is_aimed_at_a_creature():
    arena = on_a_map("Wizard", "grease", Orc="H8")
    casts(arena, "Grease", at="C3")
    [before] = arena.field.zones()
    casts(arena, "Grease", "Orc")
    assert [each.squares for each in arena.field.zones()] == [before.squares]


def test_a_moving_area_strikes_once_a_turn():
    arena = on_a_map("Druid", "moonbeam", Orc="E5", Elf="L5")
    for square in ("E5", "L5", "E5"):
        assert casts(arena, "Moonbeam", at=square, overruled=True) is None
    assert arena.wounds == {"Orc": 4, "Elf": 4}


def test_turning_a_gust_pushes_nobody_yet():
    arena = on_a_map("Druid", "gust of wind", Orc="A4")
    casts(arena, "Gust of Wind", at="H1")
    a_round_later(arena)
    assert casts(arena, "Gust of Wind", at="A8") is None and arena.at("Orc") == "A4"
    assert arena.field.zones()[0].squares & arena.field.space(arena["Orc"]).region


def test_a_hound_bites_beyond_the_range_of_its_spell():
    arena = on_a_map("Wizard", "faithful hound", Orc="H1")
    casts(arena, "Faithful Hound")
    assert casts(arena, "Faithful Hound", "Orc") is None and arena.wounds == {"Orc": 8}


@pytest.mark.parametrize(("targets", "at"), [(["Ogre"], ""), ([], "F1")])
def test_an_ice_knife_bursts_round_all_of_its_target(targets, at):
    arena = on_a_map("Wizard", "ice knife", Ogre="F1", Orc="H2", Elf="I2")
    casts(arena, "Ice Knife", *targets, at=at)
    assert arena.wounds.keys() == {"Ogre", "Orc"}


def test_mass_cure_wounds_reaches_past_its_point():
    arena = on_a_map("Cleric", "mass cure wounds").ally("Bo", "P1").set_hp("Bo", 99)
    casts(arena, "Mass Cure Wounds", "Bo")
    assert arena.wounds == {}


@pytest.mark.parametrize(("spell", "choices", "damage"), [("Faithful Hound", (), 8), ("Dragon's Breath", ("fire",), 6)])
def test_what_is_not_at_its_casters_square_is_not_stopped_by_a_wall_before_the_caster(spell, choices, damage):
    arena = Arena(wall="C1-C12").join(hero("Wizard", 9, spellbook=spell, spells=spell), "A1").foe("Orc", "H1")
    casts(arena, spell, choices=choices)
    assert casts(arena, spell, "Orc") is None and arena.wounds == {"Orc": damage}
