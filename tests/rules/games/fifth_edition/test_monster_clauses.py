"""The limits, exceptions and side effects in the SRD's stat blocks. The figures are the SRD's."""

import pytest

from rules.character.effect import Effect
from rules.engine import budget, effects, hits, rest, turns
from rules.engine.events import Defended, Noted
from rules.engine.outcomes import Damage, HitOutcome
from rules.errors import RuleError
from tests.support.fifth_play import BOOK, Bout, hero
from tests.support.playing import Result, names


def facing(monsters, *heroes):
    """In the first monster's turn. A level 5 fighter has AC 14, and +4 to its Con save."""
    bout = Bout(*heroes or [hero("Fighter", 5)], monsters=monsters)
    bout.turn(bout.foes[0])
    return bout


def uses(bout, ability, *targets, **more):
    return bout.do("strike", ability, *targets, by=bout.foes[0], **more)


def at(bout, name, hp):
    bout.scene.put(bout[name].but(bout[name].at(hp)))


def give(bout, name, condition, by=""):
    effects.inflict(bout.scene, bout[name], condition, by and bout[by].id)


@pytest.mark.parametrize(("face", "is_parried"), [(11, True), (12, True), (13, False), (20, False)])
def test_a_knight_parries_a_hit_that_2_more_ac_turns(face, is_parried):
    bout = Bout(hero("Fighter", gear="Rapier"), monsters="knight")  # +6, against AC 18.
    face += face < 20
    damage = () if is_parried else (1,) * (1 + (face == 20))
    done = bout.do("attack", "Rapier", "Knight", faces=(face, *damage))
    assert (bout["Knight"].hp == 52, done.attacks[0].check.lands) == (is_parried, not is_parried)
    assert budget.left(bout.scene, bout["Knight"], "reaction") == (not is_parried)


@pytest.mark.parametrize(("name", "reactions"), [("Knight", 0), ("Marilith", 1)])
def test_only_a_marilith_has_its_reaction_back_on_anothers_turn(name, reactions):
    bout = Bout(hero("Fighter"), hero("Fighter", id="friend"), monsters=name)
    budget.spend(bout.scene, bout[name], "reaction")
    bout.turn("Friend")
    assert budget.left(bout.scene, bout[name], "reaction") == reactions


def test_weakening_takes_its_die_off_a_spell_once_even_on_a_critical_hit():
    bout = facing("gold dragon wyrmling", hero("Wizard"))
    uses(bout, "Weakening Breath", "Hero", faces=(1,))
    assert not uses(bout, "Weakening Breath", "Hero", overruled=True).of(Defended)
    bout.turn("Hero")
    assert bout.dealt("cast", "Ray of Frost", faces=(20, 8, 8, 3), overruled=True) == 8 + 8 - 3


@pytest.mark.parametrize(
    ("victim", "attack", "mode"), [("Ogre", "Greatclub", "disadvantage"), ("Spy", "Shortsword", None)]
)
def test_weakening_hinders_only_attacks_by_strength(victim, attack, mode):
    bout = facing(f"gold dragon wyrmling, {victim}")
    uses(bout, "Weakening Breath", victim, faces=(1,))
    done = bout.do("strike", attack, "Hero", by=victim, faces=(1, 1) if mode else (1,))
    assert done.attacks[0].check.d20.mode == mode


def test_the_slowed_have_an_action_or_a_bonus_action():
    bout = facing("copper dragon wyrmling")
    uses(bout, "Slowing Breath", "Hero", faces=(1,))
    bout.turn("Hero")
    at(bout, "Hero", 5)
    bout.do("basic", "Dash")
    assert "not both" in bout.do("use", "Second Wind").returned.text


@pytest.mark.parametrize(("holder", "is_refused"), [("Chuul", False), ("Ogre", True)])
def test_it_must_be_the_one_that_holds_its_target(holder, is_refused):
    bout = facing("chuul, ogre")
    give(bout, "Hero", "Grappled", holder)
    assert bool(uses(bout, "Paralyzing Tentacles", "Hero", faces=() if is_refused else (20, 20)).returned) == is_refused


@pytest.mark.parametrize(("who", "condition"), [("Hero", "Invisible"), ("Satyr", "Blinded")])
def test_what_needs_sight_waits_for_a_gm(who, condition):
    bout = facing("satyr")
    give(bout, who, condition)
    assert uses(bout, "Mockery", "Hero").returned.text == "Mockery needs a target that Satyr can see."


def test_a_grick_holds_one_at_a_time():
    bout = facing("grick", hero("Fighter", 5), hero("Fighter", 5, id="friend"))
    for name in ("Hero", "Friend"):
        uses(bout, "Tentacles", name, faces=(19, 1), overruled=True)
    assert (names(bout["Hero"]), names(bout["Friend"])) == (["Grappled"], [])


def test_a_crocodiles_tail_passes_over_the_one_in_its_jaws():
    bout = facing("giant crocodile")
    give(bout, "Hero", "Grappled", "Giant Crocodile")
    assert len(uses(bout, "Multiattack", "Hero", faces=(1,)).attacks) == 1


def test_nothing_outside_reaches_the_swallowed_but_the_acid_does():
    bout = facing("giant toad, ogre")
    give(bout, "Hero", "Grappled", "Giant Toad")
    uses(bout, "Swallow", "Hero")
    assert not bout.do("strike", "Greatclub", "Hero", by="Ogre").attacks
    before = bout["Hero"]
    assert bout.turn("Ogre", faces=(1, 2, 3)).lost(before) == 6


@pytest.mark.parametrize(("damage", "save", "is_out"), [(29, (), False), (30, (9,), True), (30, (10,), False)])
def test_enough_damage_from_inside_makes_a_remorhaz_save(damage, save, is_out):
    bout = facing("remorhaz")  # +5, against DC 15.
    give(bout, "Hero", "Grappled", "Remorhaz")
    uses(bout, "Swallow", "Hero", faces=(1,))
    bout.turn("Hero")
    hits.apply(bout.scene, bout["Remorhaz"], HitOutcome((Damage(damage),)), "hero")
    Result(bout.scene, turns.end_turn, save)
    assert (names(bout["Hero"]) == ["Prone"]) == is_out


@pytest.mark.parametrize(
    ("name", "attack", "dice", "hp", "state", "has"),
    [
        ("Mummy", "Rotting Fist", 4, 7, "dead", []),
        ("Mummy", "Rotting Fist", 4, 8, "up", ["Rotting Fist"]),
        ("Gibbering Mouther", "Bite", 2, 2, "dead", []),
        ("Phase Spider", "Bite", 3, 2, "stable", ["Poisoned"]),
    ],
)
def test_what_follows_a_drop_to_0(name, attack, dice, hp, state, has):
    bout = facing(name)
    at(bout, "Hero", hp)
    uses(bout, attack, "Hero", faces=(19, *[1] * dice))
    assert (bout["Hero"].state, names(bout["Hero"])) == (state, has)


def test_a_death_glare_drops_one_with_20_hit_points():
    bout = facing("sea hag")
    at(bout, "Hero", 20)
    uses(bout, "Death Glare", "Hero", faces=(1,), overruled=True)
    assert bout["Hero"].state == "dying"


@pytest.mark.parametrize(("face", "sleeps"), [(3, True), (4, False)])
def test_a_sting_puts_to_sleep_on_a_failure_by_5(face, sleeps):
    bout = facing("pseudodragon", hero("Fighter", 5, "Orc"))  # DC 12.
    uses(bout, "Sting", "Hero", faces=(1, 1, face))
    has = bout["Hero"].profile.conditions
    assert "Poisoned" in has and ("Unconscious" in has) == sleeps


def test_a_bite_drains_and_feeds_by_its_necrotic_damage_alone():
    bout = facing("vampire spawn")
    at(bout, "Vampire Spawn", 10)
    before = bout["Hero"]
    assert uses(bout, "Bite", "Hero", faces=(4, 2, 2, 2, 1), overruled=True).lost(before) == 4 + 3 + 6
    assert (bout["Hero"].max_hp, bout["Vampire Spawn"].hp) == (before.max_hp - 6, 10 + 6)


def test_a_wisp_feeds_on_the_life_that_it_ends():
    bout = facing("will-o'-wisp")
    at(bout, "Hero", 0)
    at(bout, wisp := bout.foes[0], 1)
    uses(bout, "Consume Life", "Hero", faces=(2, 2, 2, 1))
    assert (bout["Hero"].state, bout[wisp].hp) == ("dead", 1 + 6)


def test_a_shadow_kills_at_strength_0():
    bout = facing("shadow")
    for left in (12, 8, 4, 0):
        uses(bout, "Draining Swipe", "Hero", faces=(19, 1, 4), overruled=True)
        assert bout["Hero"].state == ("up" if left else "dead")


@pytest.mark.parametrize(("race", "saves"), [("Wood Elf", 0), ("Dwarf", 1)])
def test_a_ghoul_paralyzes_no_elf(race, saves):
    bout = facing("ghoul", hero("Fighter", 5, race))
    assert len(uses(bout, "Claw", "Hero", faces=(19, 1, *[20] * saves)).of(Defended)) == saves


def test_each_hit_of_a_rapier_gives_the_next_attack_advantage():
    done = uses(facing("pirate captain"), "Multiattack", "Hero", faces=(19, 1, 1, 19, 1, 1, 1, 1, 1))
    assert [each.check.d20.mode for each in done.attacks] == [None, "advantage", "advantage"]


def test_a_doppelganger_has_advantage_in_the_first_round_alone():
    bout = facing("doppelganger")
    assert uses(bout, "Slam", "Hero", faces=(1, 1)).attacks[0].check.d20.mode == "advantage"
    bout.turn("Hero")
    bout.turn("Doppelganger")
    assert uses(bout, "Slam", "Hero", faces=(1,)).attacks[0].check.d20.mode is None


def test_a_save_that_deals_no_damage_leaves_it_invisible():
    bout = facing("quasit")
    uses(bout, "Invisibility")
    uses(bout, "Scare", "Hero", faces=(20,), overruled=True)
    assert "invisible" in bout["Quasit"].profile.states


def test_a_nimble_escape_takes_the_bonus_action():
    bout = facing("goblin warrior")
    assert uses(bout, "Nimble Escape").returned.answers == ("Disengage", "Hide")
    uses(bout, "Nimble Escape", choice="hide", faces=(9,))
    goblin = bout[bout.foes[0]]
    assert "Hidden" in goblin.profile.conditions
    assert [budget.left(bout.scene, goblin, each) for each in ("action", "bonus")] == [1, 0]


def test_a_sphinx_roars_in_order():
    bout = facing("sphinx of valor")
    for condition in ("Frightened", "Paralyzed"):
        uses(bout, "Multiattack", "Hero", faces=(1, 1, 1), overruled=True)
        assert names(bout["Hero"])[-1] == condition


@pytest.mark.parametrize(("name", "burned"), [("Remorhaz", 3), ("Salamander", 0)])
def test_an_aura_on_each_creature_reaches_allies(name, burned):
    bout = facing(f"{name}, ogre")
    bout.scene.engaged[bout["Ogre"].id] = bout[name].id
    before = bout["Ogre"]
    assert bout.turn("Ogre", faces=(1,) * burned).lost(before) == burned


def test_a_trait_can_stop_while_incapacitated():
    bout = facing("steam mephit")
    assert bout["Steam Mephit"].profile.defence("ac").edge == 1
    give(bout, "Steam Mephit", "Incapacitated")
    assert bout["Steam Mephit"].profile.defence("ac").edge == 0


def test_a_shock_wave_breaks_concentration_and_gibbering_does_not():
    for name, ability, faces, lasts in [
        ("tarrasque", "World-Shaking Movement", (), False),
        ("gibbering mouther", "Gibbering", (1, 1), True),
    ]:
        bout = facing(name)
        effects.begin(bout.scene, bout["Hero"], Effect(name="Bless", source="hero", sustained="concentration"))
        uses(bout, ability, "Hero", faces=faces, overruled=True)
        assert bool(bout["Hero"].effect("Bless")) == lasts


@pytest.mark.parametrize(("face", "bleeds"), [(14, True), (15, False)])
def test_an_infernal_wound_takes_its_own_dc_to_close(face, bleeds):
    bout = facing("horned devil", hero("Fighter", 5), hero("Fighter", id="friend"))  # Medicine +2, against DC 17.
    uses(bout, "Infernal Tail", "Hero", faces=(1, 1))
    bout.do("check", "Medicine", "Hero", by="Friend", faces=(face,))
    assert bool(bout["Hero"].effect("Bleeding")) == bleeds


def test_a_curse_can_spoil_one_kind_of_rest():
    bout = facing("incubus")
    uses(bout, "Restless Touch", "Hero", faces=(19, 1, 1, 1))
    rest.check_rest(bout["Hero"], "respite")
    with pytest.raises(RuleError, match="nothing from a short rest under Restless Curse"):
        rest.check_rest(bout["Hero"], "pause")


def test_a_vampires_escape_is_told_as_it_falls():
    bout = facing("ogre, vampire")
    at(bout, "Vampire", 1)
    done = uses(bout, "Greatclub", "Vampire", faces=(19, 1, 1))
    assert any("turns to mist" in each.text for each in done.of(Noted))


def test_telepathy_is_among_the_languages():
    assert BOOK.monsters.find("Aboleth").languages == ("Deep Speech", "telepathy 120 ft")
