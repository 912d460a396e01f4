"""Where a monster's abilities stop, and what stops them. The rules are the SRD's."""

import pytest

from rules.engine import holds, turns
from rules.engine.targets import sees
from rules.errors import RuleError
from tests.support.fifth_play import Bout, hero

FIGHTER = ("Fighter", 9)


def against(monsters, *who, **picks):
    return Bout(hero(*(who or FIGHTER), **picks), monsters=monsters)


def strike(bout, ability, target="Hero", by=None, **more):
    return bout.do("strike", ability, *filter(None, [target]), by=by or bout.foes[0], **more)


def resistances(bout, name=None):
    return bout.left("Legendary Resistance", name or bout.foes[0])


@pytest.mark.parametrize(("spell", "left"), [("Fear", 3), ("Slow", 2)])
def test_legendary_resistance_is_kept_against_what_it_is_immune_to(spell, left):
    bout = against("Balor", "Sorcerer", 5, spells=spell)
    bout.do("cast", spell, "Balor", faces=[1, 1])
    assert (resistances(bout), bout.under("Balor")) == (left, [])


def test_legendary_resistance_answers_a_save_that_fails_by_itself():
    bout = against("Adult Green Dragon", "Sorcerer", 5, spells="Fireball")
    bout.give(dragon := bout.foes[0], "Stunned")
    bout.hp(dragon, "=5")
    bout.do("cast", "Fireball", dragon, faces=[1] * 8)
    assert (resistances(bout), bout[dragon].hp) == (2, 1)


def test_legendary_resistance_answers_a_death_that_follows_the_save():
    bout = against("Solar, Unicorn")
    strike(bout, "Slaying Bow", "Unicorn", by="Solar", faces=[1])
    assert (resistances(bout, "Unicorn"), bout["Unicorn"].state) == (2, "up")


def test_legendary_resistance_answers_a_repeated_save():
    bout = against("Aboleth")
    bout.give("Aboleth", "Dread", "wis 30 ends")
    bout.turn("Aboleth")
    bout.turn("Hero", faces=[1])
    assert (resistances(bout), bout.under("Aboleth")) == (2, [])


def test_a_legendary_action_is_not_for_its_own_turn():
    bout = against("Adult Red Dragon")
    assert strike(bout, "Pounce").returned is None
    bout.turn(bout.foes[0])
    assert "another creature's turn" in strike(bout, "Pounce").returned.text


@pytest.mark.parametrize(
    ("monster", "before", "allowed", "refused"),
    [
        ("Barbed Devil", None, ["Claws"], "Hurl Flame"),
        ("Barbed Devil", None, ["Hurl Flame", "Hurl Flame"], "Tail"),
        ("Medusa", None, ["Snake Hair", "Claw"], "Poison Ray"),
        ("Clay Golem", None, ["Slam"] * 2, "Slam"),
        ("Clay Golem", "Hasten", ["Slam"] * 3, "Slam"),
    ],
)
def test_steps_keep_to_one_multiattack(monster, before, allowed, refused):
    bout = against(monster)
    bout.turn(monster)
    if before:
        strike(bout, before, None)
    assert [strike(bout, each, faces=[1]).returned for each in allowed] == [None] * len(allowed)
    assert "has used this turn's action" in strike(bout, refused).returned.text


def test_a_stand_in_says_how_many_steps_it_replaces():
    bout = against("Young Brass Dragon")
    bout.turn(bout.foes[0])
    strike(bout, "Sleep Breath")
    assert "may take the place of two" in bout.notes


def test_the_second_save_waits_for_the_end_of_the_next_turn():
    bout = against("Cockatrice")
    strike(bout, "Petrifying Bite", faces=[19, 1, 1])
    bout.turn("Cockatrice")
    bout.turn("Hero")
    assert bout.under("Hero") == ["Restrained"]
    bout.turn("Cockatrice", faces=[1])
    assert bout.under("Hero") == ["Petrified"]


def test_the_charmed_ignore_another_harpy():
    bout = against("2 Harpy")
    for harpy in bout.foes:
        strike(bout, "Luring Song", by=harpy, faces=[1] * (harpy == "Harpy 1"))
    assert [each.source for each in bout["Hero"].effects] == [bout["Harpy 1"].id]
    assert not any(hasattr(each, "check") for each in bout.scene.events)


def test_a_rug_is_too_small_for_an_ogre():
    bout = against("Rug of Smothering, Ogre")
    strike(bout, "Smother (wrap)", "Ogre", by="Animated Rug of Smothering")
    assert "cannot breathe" not in bout.notes and bout.scene.events[-1].words == "is too large"


@pytest.mark.parametrize(
    ("devil", "ability", "faces", "dice"),
    [("Bearded Devil", "Infernal Glaive", [19, 1, 1], 1), ("Horned Devil", "Infernal Tail", [1, 1], 3)],
)
def test_an_infernal_wound_goes_past_temporary_hit_points(devil, ability, faces, dice):
    bout = against(devil)
    bout.turn(devil)
    strike(bout, ability, faces=faces)
    bout.hp("Hero", "+20", temporary=True)
    before = bout["Hero"].hp
    bout.turn("Hero", faces=[2] * dice)
    assert (before - bout["Hero"].hp, bout["Hero"].health.temporary) == (2 * dice, 20)


def test_possession_lasts_until_the_body_drops():
    bout = against("Ghost")
    strike(bout, "Possession", faces=[1])
    bout.give("Hero", "Unconscious")
    assert "Incapacitated" in bout.under("Hero")
    bout.hp("Hero", "=0")
    assert "Incapacitated" not in bout.under("Hero")


def test_a_troll_at_0_dies_if_it_cannot_heal():
    bout = against("Troll")
    bout.give("Troll", "Chilled", "no healing")
    bout.hp("Troll", "=0")
    bout.turn("Troll")
    assert bout["Troll"].state == "dead"


@pytest.mark.parametrize("spell", ["Acid Arrow", "Ice Knife", "Magic Missile"])
def test_a_tarrasque_is_untouched_by_all_of_a_ranged_spell(spell):
    bout = against("Tarrasque", "Wizard", 3, spellbook=spell, spells=spell)
    assert bout.dealt("cast", spell) == 0 and "roll a d6" in bout.notes


def test_a_rakshasa_makes_a_save_that_waits_for_its_turn():
    bout = against("Rakshasa", "Sorcerer", 5, spells="Web")
    bout.do("cast", "Web", "Rakshasa")
    bout.turn("Rakshasa")
    assert not any(hasattr(each, "check") for each in bout.scene.events)
    assert bout.under("Rakshasa") == []


def test_a_web_does_not_hold_a_spider():
    bout = against("Giant Spider", "Sorcerer", 5, spells="Web")
    bout.do("cast", "Web", "Giant Spider")
    assert bout.under("Giant Spider") == []


def test_an_invisible_stalker_is_not_seen():
    bout = against("Invisible Stalker")
    assert not sees(bout["Hero"], bout["Invisible Stalker"])


def test_a_unicorn_does_not_bless_itself():
    with pytest.raises(RuleError, match="for somebody else"):
        strike(against("Unicorn"), "Cure Wounds", None)


def test_a_phase_spider_leaves_a_monster_alive_too():
    bout = against("Phase Spider, Commoner")
    strike(bout, "Bite", "Commoner", by="Phase Spider", faces=[15])
    assert bout["Commoner"].state == "stable" and "Paralyzed" in bout["Commoner"].profile.conditions


@pytest.mark.parametrize(("monster", "ability"), [("Roper", "Tentacle"), ("Stirge", "Proboscis")])
@pytest.mark.parametrize("only_it_leaves", [False, True])
def test_a_hold_ends_as_the_two_are_parted(monster, ability, only_it_leaves):
    bout = against(monster)
    strike(bout, ability, faces=[19])
    assert bout.under("Hero")
    holds.part(bout.scene, [bout[monster].id]) if only_it_leaves else turns.close(bout.scene)
    assert bout.under("Hero") == []


def test_a_second_bite_of_a_worg_exposes_its_target_again():
    bout = against("Worg, Ogre")
    for _ in range(2):
        strike(bout, "Bite", "Ogre", by="Worg", faces=[19, 1] if not bout.under("Ogre") else [19, 19, 1])
        assert bout.under("Ogre") == ["Bite"]


def test_a_dryad_charms_one_at_a_time():
    bout = against("Dryad, 2 Ogre")
    for ogre in ("Ogre 1", "Ogre 2"):
        strike(bout, "Charm Monster", ogre, by="Dryad", faces=[1])
    assert (bout.under("Ogre 1"), bout.under("Ogre 2")) == ([], ["Charm Monster"])


@pytest.mark.parametrize(("name", "feet"), [("Hunter Shark", 40), ("Giant Octopus", 60), ("Crocodile", 20)])
def test_a_beast_that_barely_walks_goes_by_its_swimming(name, feet):
    assert against(name)[name].profile.speed == feet
