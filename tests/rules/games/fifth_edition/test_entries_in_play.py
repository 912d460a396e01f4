"""What spells and monsters do over the turns that follow, and to those who are immune. The figures are the SRD's."""

import pytest

from rules.engine import budget, play
from rules.engine.actions import Action
from rules.engine.battlefield import Battlefield
from rules.engine.events import Noted
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.squares import square_named
from rules.engine.grid.terrain import Terrain
from tests.support.fifth_duel import FAILS, HITS, SAVES, Duel
from tests.support.fifth_play import hero


@pytest.mark.parametrize(
    ("spell", "condition"),
    [
        ("Web", "Restrained"),
        ("Sleet Storm", "Prone"),
        ("Stinking Cloud", "Poisoned"),
        ("Zone of Truth", "Zone of Truth"),
    ],
)
@pytest.mark.parametrize("d20", [FAILS, SAVES])
def test_some_areas_ask_their_save_only_as_a_turn_begins(spell, condition, d20):
    duel = Duel()
    duel.cast(spell, "Ogre")
    assert not duel.saves and duel["Ogre"].profile.conditions == {spell: ()}
    duel.next(d20)
    assert duel.has("Ogre", condition) == (d20 == FAILS)
    assert duel.has("Hero", spell)
    duel.next(d20)
    assert duel.has("Ogre", condition) == (d20 == FAILS and spell != "Stinking Cloud")


@pytest.mark.parametrize(
    ("spell", "as_cast", "as_it_begins", "as_it_ends"),
    [
        ("Web", 0, 1, 0),
        ("Stinking Cloud", 0, 1, 0),
        ("Guardian of Faith", 0, 1, 0),
        ("Cloudkill", 1, 0, 1),
        ("Earthquake", 1, 0, 0),
    ],
)
def test_when_an_area_on_a_map_asks_a_save(spell, as_cast, as_it_begins, as_it_ends):
    duel = Duel()
    scene = duel.scene
    scene.fight = scene.fight.but(map=BattleMap(terrain=Terrain(width=30, height=5)))
    Battlefield(scene).put(duel["Hero"], square_named("A1"))
    Battlefield(scene).put(duel["Ogre"], square_named("W1"))
    scene.doing = Action(kind="cast", at="W1", overruled=True)
    duel.cast(spell, d20=20)
    scene.doing, saves = None, [len(duel.saves)]
    for _ in range(2):
        duel.next(20)
        saves.append(len(duel.saves))
    assert saves == [as_cast, as_it_begins, as_it_ends]


@pytest.mark.parametrize("spell", ["Hold Monster", "Phantasmal Killer", "Hideous Laughter"])
def test_a_spell_that_holds_nobody_needs_no_concentration(spell):
    duel = Duel()
    duel.cast(spell, "Ogre", SAVES)
    assert not duel.under("Hero")
    duel.cast(spell, "Ogre")
    duel.next(times=2)
    assert duel.under("Hero") == [spell]
    duel.next(SAVES, times=2)
    assert not duel.under("Hero")


def test_entangle_stays_for_its_ground():
    duel = Duel()
    duel.cast("Entangle", "Ogre", 20)
    assert duel.under("Hero") == ["Entangle"]


@pytest.mark.parametrize(
    ("spell", "foe", "choice"),
    [
        ("Charm Monster", "Animated Armor", None),
        ("Dominate Monster", "Animated Armor", None),
        ("Irresistible Dance", "Animated Armor", None),
        ("Contagion", "Earth Elemental", "strength"),
    ],
)
def test_what_comes_with_a_condition_spares_the_immune(spell, foe, choice):
    duel = Duel(foe)
    duel.cast(spell, foe, choice=choice)
    assert duel.saves and not duel.under(foe) and duel[foe].side == "foes"


def test_contact_other_plane_is_against_dc_15_and_lasts_until_a_long_rest():
    duel = Duel()
    duel.cast("Contact Other Plane")
    assert [each.check.dc for each in duel.saves] == [15] and duel.has("Hero", "Incapacitated")
    duel.rest("respite")
    assert not duel.has("Hero", "Incapacitated")


def test_harm_leaves_a_maximum_of_1():
    duel = Duel("troll limb")
    duel.cast("Harm", "Troll Limb")
    assert (duel["Troll Limb"].max_hp, duel["Troll Limb"].state) == (1, "dying")


def test_one_who_is_told_to_grovel_falls_on_its_own_turn():
    duel = Duel()
    duel.cast("Command", "Ogre", choice="grovel")
    assert not duel.has("Ogre", "Prone")
    duel.next(times=2)
    assert duel.under("Ogre") == ["Prone"]


def test_a_sleeper_wakes_prone():
    duel = Duel()
    duel.cast("Sleep", "Ogre")
    duel.next(times=2)
    duel.hp("Ogre", "-1")
    assert duel.under("Ogre") == ["Prone"]


def test_laughter_is_saved_against_with_advantage_only_after_damage():
    duel = Duel()
    duel.cast("Hideous Laughter", "Ogre")
    duel.next(times=2)
    assert [each.check.d20.mode for each in duel.saves] == [None]
    duel.cast("Fire Bolt", "Ogre", HITS)
    assert [each.check.d20.mode for each in duel.saves] == ["advantage"]


def test_divine_favor_adds_to_a_weapon_and_not_to_a_spell():
    duel = Duel(gear="Dagger")
    duel.cast("Divine Favor")
    duel.cast("Poison Spray", "Ogre", HITS)
    assert duel.lost("Ogre") == 4 * 2
    assert duel.dealt("attack", "Dagger", faces=(HITS, 1, 3), overruled=True) == 1 + 4 + 3


def test_polymorph_takes_its_targets_proficiencies():
    duel = Duel()
    duel.cast("Polymorph", choice="Wolf")
    assert duel["Hero"].profile.defence("int save").total == -4


def test_darkvision_does_not_add_to_a_dwarfs():
    duel = Duel()
    duel.scene.put(hero("Wizard", 17))
    duel.cast("Darkvision")
    assert duel["Hero"].profile.darkvision == 150


def test_jump_turns_10_ft_of_movement_into_30():
    duel = Duel()
    duel.cast("Jump")
    assert budget.feet_left(duel.scene, duel["Hero"]) == 30 - 10 + 30


def test_feather_fall_takes_the_harm_from_one_fall():
    duel = Duel()
    duel.cast("Feather Fall")
    duel.hp("Hero", "-1 bludgeoning")
    duel.hp("Hero", "fall 20", faces=(3, 3))
    assert (duel.lost("Hero"), duel.under("Hero")) == (1, [])


@pytest.mark.parametrize(
    ("foe", "steps", "one_more"),
    [
        ("Scout", ["Longbow", "Longbow"], "Longbow"),
        ("Wight", ["Necrotic Sword", "Life Drain"], "Necrotic Bow"),
        ("Adult Red Dragon", ["Rend", "Scorching Ray", "Rend"], "Rend"),
        ("Brown Bear", ["Bite"], "Bite"),
        ("Ghoul", ["Claw"], "Bite"),
        ("Young Red Dragon", ["Rend"], "Fire Breath"),
    ],
)
def test_a_multiattack_can_be_taken_step_by_step(foe, steps, one_more):
    duel = Duel(foe)
    duel.next()
    assert [duel.strike(each) for each in steps] == [None] * len(steps)
    assert "has used this turn's action" in duel.strike(one_more).text


def test_a_monster_aims_a_lasting_spell_again_for_no_more_uses():
    duel = Duel("cultist fanatic")
    for _ in range(3):
        duel.next()
        assert duel.strike("Spiritual Weapon", d20=SAVES) is None
        duel.next()
    assert (duel.lost("Hero"), duel.left("Spiritual Weapon", "Cultist Fanatic")) == (3 * (2 + 2), 1)


@pytest.mark.parametrize(
    ("foe", "ability", "need"), [("Elephant", "Trample", "Prone"), ("Behir", "Swallow", "Grappled")]
)
def test_an_ability_needs_its_target_in_a_condition(foe, ability, need):
    duel = Duel(foe)
    assert duel.strike(ability).text == f"{ability} needs a target that is {need}."
    duel.give("Hero", need)
    assert duel.strike(ability) is None and duel.saves


def test_a_monsters_spell_that_the_bot_does_not_apply_says_what_it_does():
    duel = Duel("mage")
    duel.strike("Counterspell")
    assert any("loses the spell" in each.text for each in duel.scene.events if isinstance(each, Noted))


def test_a_wisp_consumes_nobody_who_has_hit_points():
    duel = Duel("Will-o'-Wisp")
    duel.strike("Consume Life")
    assert duel["Hero"].state == "up"


@pytest.mark.parametrize(
    ("foe", "ability", "left"),
    [
        ("Behir", "Swallow", ["Prone"]),
        ("Kraken", "Swallow", ["Prone"]),
        ("Remorhaz", "Swallow", ["Prone"]),
        ("Giant Toad", "Swallow", ["Prone"]),
        ("Gelatinous Cube", "Engulf", []),
        ("Aboleth", "Dominate Mind", []),
    ],
)
def test_a_monsters_death_frees_its_victim(foe, ability, left):
    duel = Duel(foe)
    if ability == "Swallow":
        duel.give("Hero", "Grappled")
    duel.strike(ability)
    held = duel.under("Hero")
    duel.give(foe, "Stunned")
    assert duel.under("Hero") == held and held not in ([], ["Grappled"])
    duel.hp(foe, "-900")
    assert duel.under("Hero") == left


def test_a_save_makes_one_safe_from_that_monster_alone():
    duel = Duel("2 mummies")
    duel.strike("Dreadful Glare", d20=SAVES)
    duel.strike("Dreadful Glare")
    assert not duel.saves and duel["Hero"].effects[0].rounds == 24 * 600
    duel.strike("Dreadful Glare", by="Mummy 2")
    assert duel.has("Hero", "Frightened")


def test_an_aura_passes_over_one_who_has_saved():
    duel = Duel("ghast")
    duel.strike("Bite")
    duel.next(SAVES, times=2)
    assert len(duel.saves) == 1
    duel.next(times=2)
    assert not duel.saves


@pytest.mark.parametrize(
    ("foe", "kind"),
    [("Clay Golem", "acid"), ("Flesh Golem", "lightning"), ("Iron Golem", "fire"), ("Shambling Mound", "lightning")],
)
def test_damage_that_is_absorbed_heals(foe, kind):
    duel = Duel(foe)
    duel.hp(foe, "-20 force")
    duel.hp(foe, f"-7 {kind}")
    assert duel.lost(foe) == 13


def test_cold_slows_a_water_elemental_for_a_turn():
    duel = Duel("water elemental")
    duel.hp("Water Elemental", "-1 cold")
    assert duel["Water Elemental"].profile.speed == 30 - 20
    duel.next(times=2)
    assert duel["Water Elemental"].profile.speed == 30


def test_what_a_spell_sets_off_does_not_break_that_spell():
    duel = Duel("flesh golem")
    duel.cast("Heat Metal", "Flesh Golem")
    assert duel.under("Flesh Golem") == ["Aversion to Fire", "Scorched"]


@pytest.mark.parametrize(("spell", "lost"), [("Magic Missile", 0), ("Guiding Bolt", 0), ("Chill Touch", 8 * 2)])
def test_the_tarrasque_sheds_missiles_and_rays(spell, lost):
    duel = Duel("tarrasque")
    duel.cast(spell, "Tarrasque", 20)
    assert duel.lost("Tarrasque") == lost


def test_a_golem_cannot_be_polymorphed():
    duel = Duel("stone golem")
    duel.cast("Polymorph", "Stone Golem", choice="Wolf")
    assert not duel.under("Stone Golem")


def test_a_shadows_drain_adds_up_until_a_long_rest():
    duel = Duel("shadow")
    duel.strike("Draining Swipe", d20=SAVES)
    duel.strike("Draining Swipe", d20=SAVES)
    assert duel["Hero"].profile.scores["str"] == 16 - 2 - 2
    duel.rest("respite")
    assert duel["Hero"].profile.scores["str"] == 16


@pytest.mark.parametrize(
    ("foe", "ability", "d20", "label"),
    [("Giant Spider", "Web", FAILS, "The web is destroyed"), ("Stirge", "Proboscis", SAVES, "Pull it off")],
)
def test_a_monsters_effect_offers_its_own_way_out(foe, ability, d20, label):
    duel = Duel(foe)
    duel.strike(ability, d20=d20)
    assert label in [each.label for each in play.offers(duel["Hero"]).values()]


def escapes(duel):
    duel.play(lambda scene: play.act(scene, duel["Hero"], Action(kind="use", name="Escape", overruled=True), []), 20)


def test_a_caster_who_escapes_their_own_area_still_holds_the_others():
    duel, spell = Duel(), "Web"
    duel.cast(spell, "Ogre", also="Hero")
    duel.next(times=2)
    assert duel.has("Hero", "Restrained")
    escapes(duel)
    assert duel.under("Hero") == [spell] and not duel.has("Hero", "Restrained") and duel.has("Ogre", "Restrained")


@pytest.mark.parametrize("is_mapped", [True, False])
@pytest.mark.parametrize("d20", [FAILS, SAVES])
def test_a_web_outlasts_its_casters_own_save_and_escape(is_mapped, d20):
    duel = Duel()
    if is_mapped:
        duel.scene.fight = duel.scene.fight.but(map=BattleMap(terrain=Terrain(width=3, height=3)))
        duel.scene.doing = Action(kind="cast", at="B2", overruled=True)
        duel.cast("Web")
    else:
        duel.cast("Web", "Ogre", also="Hero")
    duel.scene.doing = None
    duel.next(d20, times=3)
    assert duel.has("Hero", "Restrained") == (d20 == FAILS)
    if d20 == FAILS:
        escapes(duel)
    assert duel.under("Hero") == ["Web"] and not duel.has("Hero", "Restrained")


def test_a_caster_is_freed_as_their_own_area_ends():
    duel = Duel()
    duel.cast("Web", "Hero")
    duel.next(times=2)
    assert duel.has("Hero", "Restrained")
    duel.cast("Blur")
    assert duel.under("Hero") == ["Blur"]


def test_an_area_that_holds_only_its_caster_goes_on_until_they_save():
    duel = Duel()
    duel.cast("Confusion", "Hero")
    assert sorted(duel.under("Hero")) == ["Caught in Confusion", "Confusion"]
    duel.next(SAVES, times=4)
    assert not duel.under("Hero")


def test_a_caster_whose_own_area_breaks_their_concentration_leaves_nobody_held():
    duel = Duel()
    duel.cast("Black Tentacles", "Ogre", also="Hero")
    assert duel.lost("Hero") and not duel.under("Hero") and not duel.under("Ogre")


def test_an_area_that_is_laid_on_a_map_does_not_say_that_it_waits_to_be_aimed():
    duel = Duel()
    duel.scene.fight = duel.scene.fight.but(map=BattleMap(terrain=Terrain(width=3, height=3)))
    duel.scene.doing = Action(kind="cast", at="B2", overruled=True)
    duel.cast("Spike Growth")
    assert "Spike Growth is in place, and affects nobody yet." in [getattr(e, "text", "") for e in duel.scene.events]
