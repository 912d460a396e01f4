"""Monsters that hold, cling, swallow, corrode or strike back. The rules and figures are the SRD's."""

import pytest

from rules.content.encounters import typed_monsters
from rules.engine import budget, companions, effects, holds, reactions
from rules.engine.actions import Action
from rules.engine.rolls import Recording
from rules.errors import RuleError
from tests.support.fifth_play import BOOK, Bout, hero
from tests.support.table import Loaded

RUG = "Animated Rug of Smothering"


def against(monsters, *who, **picks):
    return Bout(hero(*(who or ("Fighter", 9)), **picks), monsters=monsters)


def strike(bout, by, ability, *targets, **more):
    return bout.do("strike", ability, *targets or ["Hero"], by=by, **more)


def test_a_stirge_that_clings_makes_no_attack_until_it_is_pulled_off():
    bout = against("Stirge, Ogre")
    strike(bout, "Stirge", "Proboscis", faces=[19, 1])
    for target in ("Hero", "Ogre"):
        assert "as it holds Hero" in strike(bout, "Stirge", "Proboscis", target).returned.text
    bout.do("end", "Proboscis")
    assert strike(bout, "Stirge", "Proboscis", "Ogre", faces=[1]).returned is None


@pytest.mark.parametrize(("monster", "ability"), [("Cloaker", "Attach"), ("Darkmantle", "Crush")])
def test_one_that_is_attached_attacks_only_that_target_with_it(monster, ability):
    bout = against(f"{monster}, Ogre")
    strike(bout, monster, ability, faces=[19])
    assert "as it holds Hero" in strike(bout, monster, ability, "Ogre").returned.text
    [again] = strike(bout, monster, ability).attacks
    assert again.check.d20.mode == "advantage"  # A darkmantle's own, or a cloaker's on the Blinded.


@pytest.mark.parametrize(
    ("target", "faces", "mode", "is_blinded"),
    [("Hero", [19], None, False), ("Hero", [19, 19], "advantage", True), ("Ogre", [19, 19], "advantage", False)],
)
def test_a_darkmantle_with_advantage_covers_the_medium(target, faces, mode, is_blinded):
    bout = against("Darkmantle, Ogre")
    strike(bout, "Darkmantle", "Crush", target, faces=faces, mode=mode)
    assert [(each.escape, each.escape_by) for each in bout[target].effects] == [(13, "Athletics")]
    assert ("Blinded" in bout[target].profile.conditions) == is_blinded


@pytest.mark.parametrize(("monster", "ability"), [("Cloaker", "Attach"), (RUG, "Smother (wrap)")])
def test_what_is_wrapped_around_somebody_shares_its_damage(monster, ability):
    bout = against(f"{monster}, Ogre")
    club = {"by": "Ogre", "faces": [19, 2, 3]}  # 2d8+4
    assert bout.dealt("strike", "Greatclub", monster, **club) == 9
    strike(bout, monster, ability, faces=[19])
    before = bout["Hero"].hp
    assert (bout.dealt("strike", "Greatclub", monster, **club), before - bout["Hero"].hp) == (4, 4)


@pytest.mark.parametrize("ability", ["Smother", "Smother (wrap)"])
def test_a_rug_that_smothers_makes_no_attack(ability):
    bout = against(RUG)
    strike(bout, RUG, "Smother (wrap)", faces=[19])
    assert "as it holds Hero" in strike(bout, RUG, ability).returned.text


def test_a_frog_digests_as_its_next_turn_ends_and_does_not_bite_meanwhile():
    bout = against("Giant Frog", "Fighter", 9, "Halfling")
    strike(bout, "Giant Frog", "Bite", faces=[19])
    bout.turn("Giant Frog")
    strike(bout, "Giant Frog", "Swallow")
    before = bout["Hero"].hp
    bout.turn("Hero")
    bout.turn("Giant Frog")
    assert bout["Hero"].hp == before and "as it holds Hero" in strike(bout, "Giant Frog", "Bite").returned.text
    bout.turn("Hero", faces=[2, 3])
    assert (before - bout["Hero"].hp, bout.under("Hero")) == (5, ["Prone"])


@pytest.mark.parametrize(
    ("monster", "room"), [("Behir", 1), ("Remorhaz", 2), ("Purple Worm", 3), ("Kraken", 4), ("Tarrasque", 6)]
)
def test_a_gullet_holds_so_many(monster, room):
    bout = against(f"{monster}, {room + 1} Ogre")
    for number in range(1, room + 2):
        bout.give(ogre := f"Ogre {number}", "Grappled")
        refusal = strike(bout, monster, "Swallow", ogre, faces=[1] * (number <= room)).returned
        assert ("Swallow" in bout.under(ogre), bool(refusal)) == (number <= room, number > room)


@pytest.mark.parametrize("save", [1, 20])
def test_a_kraken_lets_go_of_the_one_that_it_flings(save):
    bout = against("Kraken, Ogre", "Rogue", 20)
    for each in ("Hero", "Ogre"):
        bout.give(each, "Grappled")
    strike(bout, "Kraken", "Fling", "Hero", "Ogre", faces=[1, 1, 1, 1, 1, save])
    assert (bout.under("Hero"), bout.under("Ogre")) == (["Prone"] * (save == 1), ["Grappled", "Prone"])


def test_an_erinyes_has_one_rope():
    bout = against("Erinyes, 2 Ogre")
    for ogre in ("Ogre 1", "Ogre 2"):
        strike(bout, "Erinyes", "Entangling Rope", ogre, faces=[1] * 5)
    assert ["Restrained" in bout[each].profile.conditions for each in ("Ogre 1", "Ogre 2")] == [False, True]


@pytest.mark.parametrize(("ooze", "ability"), [("Gray Ooze", "Pseudopod"), ("Black Pudding", "Dissolving Pseudopod")])
@pytest.mark.parametrize(
    ("gear", "lost"), [("Chain Mail", 2), ("Leather Armor", 1), ("+1 Chain Mail", 0), ("Shield", 0), ("", 0)]
)
def test_an_ooze_eats_mundane_armor_down_to_ac_10(ooze, ability, gear, lost):
    bout = against(ooze, "Fighter", 20, gear=gear)
    before = bout["Hero"].profile.defence("ac").total
    for _ in range(2):
        strike(bout, ooze, ability, faces=[20])
    assert before - bout["Hero"].profile.defence("ac").total == lost


@pytest.mark.parametrize(
    ("hp", "weapon", "can_split"),
    [(52, "Club", False), (28, "Club", True), (26, "Club", False), (52, "Sickle", True), (9, "Sickle", False)],
)
def test_a_jelly_with_10_hit_points_splits_when_it_is_cut_or_bloodied(hp, weapon, can_split):
    bout = against("Ochre Jelly", "Fighter", 1, gear=weapon)
    bout.hp("Ochre Jelly", f"={hp}")
    bout.do("attack", weapon, "Ochre Jelly", faces=[19, 1])
    assert ("into two" in bout.notes) == can_split


@pytest.mark.parametrize(
    ("devil", "ability", "faces"),
    [("Bearded Devil", "Infernal Glaive", [19, 1, 1]), ("Horned Devil", "Infernal Tail", [1, 1])],
)
def test_only_a_spells_healing_closes_an_infernal_wound(devil, ability, faces):
    bout = against(devil, "Paladin", 9, spells="Cure Wounds")
    strike(bout, devil, ability, faces=faces)
    bout.hp("Hero", "+1")
    assert bout.under("Hero") == ["Bleeding"]
    bout.do("cast", "Cure Wounds")
    assert bout.under("Hero") == []


@pytest.mark.parametrize(("by", "ability", "saves"), [("Harpy", "Claw", 0), ("Ogre", "Greatclub", 1)])
def test_the_lured_save_again_when_another_hurts_them(by, ability, saves):
    bout = against("Harpy, Ogre")
    strike(bout, "Harpy", "Luring Song", faces=[1])
    strike(bout, by, ability, faces=[19, 1, 1, *[20] * saves])
    assert bout.under("Hero") == ["Charmed"] * (not saves)


@pytest.mark.parametrize("moves_first", [False, True])
def test_an_ice_spear_leaves_a_move_or_an_action(moves_first):
    bout = against("Ice Devil")
    strike(bout, "Ice Devil", "Ice Spear", faces=[19])
    assert budget.feet_left(bout.scene, bout["Hero"]) == 20
    if moves_first:
        budget.move(bout.scene, bout["Hero"], 5)
        assert "and not both" in bout.refusal("use", "Dodge")
    else:
        bout.do("use", "Dodge")
        assert budget.feet_left(bout.scene, bout["Hero"]) == 0


@pytest.mark.parametrize(
    ("monster", "ability", "faces"), [("Invisible Stalker", "Vortex", [1] * 2), ("Gelatinous Cube", "Engulf", [1] * 4)]
)
def test_no_spell_is_spoken_inside(monster, ability, faces):
    bout = against(f"{monster}, Mage", "Sorcerer", 9, spells="Mage Armor", metamagic="Subtle Spell")
    strike(bout, monster, ability, faces=faces)
    with pytest.raises(RuleError, match="no spoken spells"):
        bout.do("cast", "Mage Armor")
    bout.do("cast", "Mage Armor", metamagic="subtle")
    assert "Mage Armor" in bout.under("Hero")
    strike(bout, monster, ability, "Mage", faces=faces)
    with pytest.raises(RuleError, match="has to be spoken"):
        strike(bout, "Mage", "Fireball")


def test_a_pirate_captain_strikes_back_after_a_riposte():
    bout = against("Pirate Captain", "Fighter", 1, gear="Club")
    before = bout["Hero"]
    done = bout.do("attack", "Club", "Pirate Captain", faces=[12, 19, 1, 2])  # 17 hits AC 17, and misses 20.
    assert (done.lost(before), bout["Pirate Captain"].health.damage) == (1 + 2 + 4, 0)


def test_a_rampage_gives_half_of_its_speed():
    bout = against("Gnoll Warrior")
    strike(bout, "Gnoll Warrior", "Rampage", faces=[1])
    assert budget.feet_left(bout.scene, bout["Gnoll Warrior"]) == 30 + 15


def test_a_counterspell_leaves_the_rest_of_a_multiattack():
    bout = against("Dryad", "Sorcerer", 5, spells="Counterspell")
    action, before = Action(kind="strike", name="Multiattack"), bout["Hero"]
    answer = reactions.Reaction(before.id, "Counterspell", "", bout["Dryad"].id)
    assert reactions.prepare(bout.scene, Recording(Loaded(1)), [answer], action)
    done = bout.act(action, "Hero", by="Dryad", faces=[19, 1])
    assert (done.lost(before), bout.under("Hero")) == (1 + 4, [])
    assert done.events[-1].words == "loses Charm Monster, which does nothing"
    strike(bout, "Dryad", "Charm Monster", faces=[1, 1])
    assert bout.under("Hero") == ["Charm Monster"]


def test_sleep_breath_is_no_magic_and_so_works_on_an_elf():
    bout = against("Brass Dragon Wyrmling", "Fighter", 1, "High Elf")
    strike(bout, "Brass Dragon Wyrmling", "Sleep Breath", faces=[1])
    assert bout.under("Hero") == ["Incapacitated"]


def test_a_tarrasque_that_must_save_against_an_ice_knife_is_its_target():
    bout = against("Ogre, Tarrasque", "Sorcerer", 1, spells="Ice Knife")
    bout.do("cast", "Ice Knife", "Ogre", "Tarrasque", faces=[19, 1, 1, 1, 1])
    assert (bout["Ogre"].health.damage, bout["Tarrasque"].health.damage) == (3, 0)


@pytest.mark.parametrize("how", ["released", "with its owner"])
def test_a_companion_lets_go_as_it_leaves(how):
    bout = against("Goblin")
    [block] = typed_monsters(BOOK, "Giant Crab", None)
    crab = companions.add(bout.scene, bout["Hero"], block)
    strike(bout, crab.name, "Claw", bout.foes[0], faces=[19, 1])
    assert bout.under(bout.foes[0]) == ["Grappled"]
    companions.release(bout.scene, crab) if how == "released" else holds.part(bout.scene, ["hero"])
    assert bout.under(bout.foes[0]) == []


def test_a_hold_by_one_who_is_nowhere_ends_as_the_turn_begins():
    bout = Bout(hero("Fighter"), hero("Fighter", id="other"), monsters="Goblin")
    bout.do("attack", "unarmed", goblin := bout.foes[0], options="grapple", faces=[1])
    assert bout.under(goblin) == ["Grappled"]
    bout.scene.recast(bout.scene.fight.without("hero"))
    del bout.scene.creatures["hero"]
    bout.turn(goblin)
    assert bout.under(goblin) == []


def test_a_stirge_whose_victim_is_dead_bites_another():
    bout = against("Stirge, Bandit")
    strike(bout, "Stirge", "Proboscis", "Bandit", faces=[19, 1])
    bout.hp("Bandit", "-20")
    assert strike(bout, "Stirge", "Proboscis", faces=[1]).returned is None


@pytest.mark.parametrize(("monster", "ability"), [("Behir", "Swallow"), ("Gelatinous Cube", "Engulf")])
def test_a_gm_can_overfill_a_gullet(monster, ability):
    bout = against(f"{monster}, 2 Ogre")
    for ogre in ("Ogre 1", "Ogre 2"):
        bout.give(ogre, "Grappled")
        strike(bout, monster, ability, ogre, faces=[1] * (1 if monster == "Behir" else 4), overruled=True)
        assert ability in bout.under(ogre)


def test_a_cloaker_clings_to_one_that_it_cannot_blind():
    bout = against("Cloaker, Gray Ooze")
    strike(bout, "Cloaker", "Attach", "Gray Ooze", faces=[19, 1, 1, 1])
    assert bout.under("Gray Ooze") == ["Attach"]


def test_curing_blindness_does_not_pull_a_cloaker_off():
    bout = against("Cloaker", "Cleric", 9, spells="Lesser Restoration")
    strike(bout, "Cloaker", "Attach", faces=[19])
    bout.do("cast", "Lesser Restoration", choice="blinded")
    assert bout.under("Hero") == ["Attach"]


def test_a_phantasm_is_no_hold():
    bout = against("Ogre", "Sorcerer", 5, spells="Phantasmal Force")
    bout.do("cast", "Phantasmal Force", "Ogre", choice="dangerous", faces=[1])
    assert bout.under("Ogre") and not holds.gripped_by(bout.scene, bout["Hero"])


def test_one_whom_a_riposte_drops_makes_no_more_attacks():
    bout = against("Pirate Captain", "Fighter", 5, gear="Club")
    bout.hp("Hero", "=1")
    done = bout.do("attack", "Club", "Pirate Captain", faces=[11, 19, 1, 1])
    assert [each.who.name for each in done.attacks] == ["Hero", "Pirate Captain"]


def test_a_smite_has_to_be_spoken():
    bout = against("Gelatinous Cube", "Paladin", 5, gear="Club")
    strike(bout, "Gelatinous Cube", "Engulf", faces=[1] * 4)
    with pytest.raises(RuleError, match="no spoken spells"):
        bout.do("attack", "Club", "Gelatinous Cube", options="divine smite")


def test_a_multiattack_goes_on_without_a_spell_that_cannot_be_spoken():
    bout = against("Invisible Stalker, Dryad")
    strike(bout, "Invisible Stalker", "Vortex", "Dryad", faces=[1, 1])
    assert strike(bout, "Dryad", "Multiattack", faces=[1, 1]).events[-1].words == "cannot use Charm Monster now"


def test_a_countered_first_step_leaves_the_other_steps():
    bout = against(dragon := "Adult Red Dragon", "Sorcerer", 5, spells="Counterspell")
    bout.turn(dragon)
    budget.spend(bout.scene, bout[dragon], "Legendary Resistance", 3)
    action, answer = (
        Action(kind="strike", name="Scorching Ray"),
        reactions.Reaction("hero", "Counterspell", "", bout[dragon].id),
    )
    assert reactions.prepare(bout.scene, Recording(Loaded(1)), [answer], action)
    assert not bout.act(action, "Hero", by=dragon).attacks
    assert [bool(strike(bout, dragon, "Rend").attacks) for _ in range(3)] == [True, True, False]


def test_a_darkmantle_has_no_speed_while_it_clings():
    bout = against("Darkmantle")
    assert budget.feet_left(bout.scene, bout["Darkmantle"])
    strike(bout, "Darkmantle", "Crush", faces=[19])
    assert budget.feet_left(bout.scene, bout["Darkmantle"]) == 0


@pytest.mark.parametrize(
    ("monster", "ability", "dice", "foes", "held"),
    [
        ("Water Elemental", "Whelm", 4, "3 Gladiator", 2),
        ("Water Elemental", "Whelm", 4, "Ogre, Gladiator", 1),
        ("Water Elemental", "Whelm", 4, "Gladiator, Ogre", 1),
        ("Gelatinous Cube", "Engulf", 3, "5 Gladiator", 4),
        ("Gelatinous Cube", "Engulf", 3, "2 Ogre", 1),
    ],
)
def test_there_is_room_for_one_large_creature_or_several_smaller(monster, ability, dice, foes, held):
    bout = against(f"{monster}, {foes}")
    others = bout.foes[1:]
    strike(bout, monster, ability, *others, faces=[1] * (dice + len(others)))
    assert [each for each in others if bout.under(each)] == others[:held]


def test_a_full_cube_engulfs_nobody():
    bout = against("Gelatinous Cube, Ogre")
    strike(bout, "Gelatinous Cube", "Engulf", "Ogre", faces=[1] * 4)
    assert "as it holds Ogre" in strike(bout, "Gelatinous Cube", "Engulf").returned.text


@pytest.mark.parametrize(
    ("ooze", "weapon", "lost"),
    [
        ("Gray Ooze", "Club", 2),
        ("Black Pudding", "Club", 2),
        ("Black Pudding", "Sickle", 0),  # It is immune to slashing.
        ("Gray Ooze", "+1 Club", 0),
        ("Gray Ooze", "Shortbow", 0),
        ("Gray Ooze", "unarmed", 0),
    ],
)
def test_an_ooze_corrodes_the_mundane_weapon_that_hurts_it(ooze, weapon, lost):
    bout = against(ooze, "Fighter", 4, gear=f"Mace, {weapon.replace('unarmed', 'Club')}")

    def bonus(name, faces):
        return bout.do("attack", name, ooze, faces=faces, overruled=True).attacks[0].check.bonus.total

    before = [bonus(each, [1]) for each in (weapon, "Mace")]
    for _ in range(2):
        bonus(weapon, [19])
        bout.hp(ooze, "+50")
    assert [was - bonus(each, [1]) for was, each in zip(before, (weapon, "Mace"), strict=True)] == [lost, 0]


def test_the_fifth_corrosion_ruins_a_weapon():
    bout = against("Gray Ooze", "Fighter", 1, gear="Club")
    for number in range(1, 6):
        bout.do("attack", "Club", "Gray Ooze", faces=[19, 1], overruled=True)
        assert ("Club is ruined" in bout.notes) == (number == 5)


def test_a_death_dogs_later_bites_lower_the_maximum_until_the_poison_ends():
    bout = against("Death Dog", "Fighter", 9, "High Elf")
    whole = bout["Hero"].max_hp
    strike(bout, "Death Dog", "Multiattack", faces=[19, 1, 19, 1, 1, 1, 7])
    assert (bout["Hero"].hp, bout["Hero"].max_hp) == (whole - 7, whole - 7)
    bout.rest("respite")
    assert bout["Hero"].max_hp == whole - 7
    effects.end(bout.scene, bout["Hero"], bout["Hero"].effect("Poisoned"))
    bout.rest("respite")
    assert bout["Hero"].max_hp == whole


@pytest.mark.parametrize(("die", "lost", "is_turned"), [(1, 3, False), (4, 0, True)])
def test_a_stone_giant_deflects_one_missile(die, lost, is_turned):
    bout = against(giant := "Stone Giant", "Monk", 1, gear="Shortbow")
    shot, before = {"overruled": True}, bout["Hero"]
    faces = [19, 6, die, *[2, 1] * is_turned]  # 1d6+4, less 1d10+6. Then 1d10+6 force, and a Dex save.
    assert bout.dealt("attack", "Shortbow", giant, faces=faces, **shot) == lost
    assert before.hp - bout["Hero"].hp == 8 * is_turned
    assert (bout.left("reaction", giant), bout.left("Deflect Missile", giant)) == (0, 0)
    assert bout.dealt("attack", "Shortbow", giant, faces=[19, 6], **shot) == 10


def test_a_stone_giant_deflects_no_club():
    assert against("Stone Giant", "Fighter", 1, gear="Club").dealt("attack", "Club", faces=[19, 1]) == 4


@pytest.mark.parametrize("beast", ["Werebear", "Wereboar", "Wererat", "Weretiger", "Werewolf"])
def test_the_cursed_change_in_place_of_dropping(beast):
    bout = against(beast)
    strike(bout, beast, "Gore" if beast == "Wereboar" else "Bite", faces=[19, 1, 1, 1])
    bout.hp("Hero", "-500")
    assert (bout["Hero"].hp, bout["Hero"].profile.form.name) == (10, beast)
    bout.hp("Hero", "-10")
    assert (bout["Hero"].state, bout["Hero"].profile.form) == ("dying", None)


@pytest.mark.parametrize(
    ("target", "faces", "modes"),
    [("Ogre", [19, 1], [None, "advantage"]), ("Ogre", [1], [None]), ("Hill Giant", [19, 1], [None])],
)
def test_an_allosaurus_bites_the_one_that_its_charge_knocks_down(target, faces, modes):
    bout = against(f"Allosaurus, {target}")
    done = strike(bout, "Allosaurus", "Claws (charge)", target, faces=faces)
    assert [each.check.d20.mode for each in done.attacks] == modes
