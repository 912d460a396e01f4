"""The Attack action. The hero has Str +3 and Dex +4, and a proficiency bonus of +2 up to level 4."""

import pytest

from rules.character.model import Item
from rules.engine.events import Attacked, AttacksLeft, Defended, Happened, Hurt
from rules.errors import RuleError
from rules.games.fifth_edition import attacking
from tests.support.arena import Arena
from tests.support.fifth_play import Bout, hero
from tests.support.playing import carrying

MISS = 1


def fighter(gear, level=1, mastered="Blowgun", **picks):
    masteries = f"{mastered}, Musket, Pistol" + ", Lance" * (level > 3)
    return hero("Fighter", level, gear=gear, masteries=masteries, **picks)


def swings(done):
    return [(each.name, *(target.name for target in each.targets)) for each in done.of(Attacked)]


def left_over(done):
    return [each.number for each in done.of(AttacksLeft)]


@pytest.mark.parametrize(
    ("text", "found", "is_at_hand"),
    [("longsword", "Longsword +2", True), ("crossbow", "Light Crossbow", True), ("Mace +2", "Mace +2", False)],
)
def test_the_best_weapon_of_that_name_is_meant(text, found, is_at_hand):
    ware, _, has_it = attacking.find_weapon(fighter("Longsword +1, Longsword +2, Light Crossbow").profile, text)
    assert (sorted(ware.name.split()), has_it) == (sorted(found.split()), is_at_hand)


def test_what_is_no_weapon_does_not_attack():
    with pytest.raises(RuleError):
        attacking.find_weapon(fighter("Mace").profile, "Shield")


def test_a_weapon_that_is_not_carried_needs_a_gm():
    assert Bout(fighter("Mace")).do("attack", "Whip", "Dummy").returned.mend == "Whip"


@pytest.mark.parametrize(
    ("level", "order"),
    [
        (1, ["Heavy Crossbow", "Greatsword", "Dagger", "Mace", "Unarmed Strike"]),
        (5, ["Greatsword", "Dagger", "Mace", "Heavy Crossbow", "Unarmed Strike"]),
    ],
)
def test_weapons_rank_by_what_an_action_deals(level, order):
    """At level 1, against AC 14: 0.65 × 9.5, 0.6 × 10, 0.65 × 6.5, 0.6 × 6.5 and 0.6 × 4. A crossbow shoots once."""
    profile = fighter("Mace, Dagger, Greatsword, Heavy Crossbow", level).profile
    assert [each.name for each in attacking.ranked(profile)] == order


def test_with_no_weapon_named_it_is_the_last_one_or_else_the_best():
    bout = Bout(fighter("Mace, Greatsword"))
    used = [swings(bout.do("attack", each, overruled=True)) for each in ("", "Mace", "")]
    assert used == [[("Greatsword",)], [("Mace",)], [("Mace",)]]


def test_the_last_arrow_ends_the_shooting():
    bout = Bout(carrying(fighter("", 5), [Item(name="Longbow"), Item(name="Arrows"), Item(name="Club")]))
    done = bout.do("attack", "", "Dummy")
    assert (swings(done), left_over(done)) == ([("Longbow", "Dummy")], [1])
    assert "no Arrows" in bout.refusal("attack", "Longbow", "Dummy")
    assert swings(bout.do("attack", "", "Dummy")) == [("Club", "Dummy")]
    assert len(bout.do("attack", "Longbow", "Dummy", overruled=True).attacks) == 2


@pytest.mark.parametrize(
    ("weapon", "more", "why"),
    [
        ("Mace", {"grip": "thrown"}, "not a thrown weapon"),
        ("Mace", {"grip": "two hands"}, "nothing from two hands"),
        ("Mace", {"options": "offhand"}, "two light weapons"),
        ("Dagger", {"options": "offhand"}, "two light weapons"),
        ("Mace", {"options": "grapple"}, "Name whom"),
    ],
)
def test_what_a_weapon_cannot_do(weapon, more, why):
    with pytest.raises(RuleError, match=why):
        Bout(fighter("Mace, Dagger")).do("attack", weapon, **more)


@pytest.mark.parametrize(
    ("style", "weapon", "grip", "dealt"),
    [
        ("Great Weapon Fighting", "Greataxe", None, 3 + 3),
        ("Great Weapon Fighting", "Longsword", "two hands", 3 + 3),
        ("Great Weapon Fighting", "Longsword", None, 1 + 3),
        ("Great Weapon Fighting", "Longbow", None, 1 + 4),
        ("Defense", "Greataxe", "two hands", 1 + 3),
    ],
)
def test_great_weapon_fighting_counts_a_1_as_3_in_melee_with_both_hands(style, weapon, grip, dealt):
    bout = Bout(fighter("Greataxe, Longsword, Longbow", fighting_style=style))
    assert bout.dealt("attack", weapon, grip=grip, faces=(15, 1)) == dealt


@pytest.mark.parametrize(
    ("weapon", "grip", "in_the_way"),
    [("Longsword", None, ""), ("Longsword", "two hands", "Shield"), ("Maul", None, "Shield")],
)
def test_a_shield_is_in_the_way_of_two_hands(weapon, grip, in_the_way):
    [swing] = Bout(fighter("Longsword, Maul, Shield")).do("attack", weapon, grip=grip).of(Attacked)
    assert swing.in_the_way == in_the_way


@pytest.mark.parametrize(
    ("weapon", "grip", "feet"),
    [
        ("Spear", None, (5, None)),
        ("Spear", "thrown", (20, 60)),
        ("Whip", None, (10, None)),
        ("Longbow", None, (150, 600)),
    ],
)
def test_reach_and_range(weapon, grip, feet):
    ability = attacking._plain_use(fighter("Mace").profile, weapon, grip, frozenset(), False)[1].ability
    assert (ability.feet, ability.long_feet) == feet


@pytest.mark.parametrize(("typed", "kind"), [("2 fire", "fire"), ("2", "bludgeoning")])
def test_added_damage_is_of_the_weapons_type_unless_it_names_one(typed, kind):
    [hurt] = Bout(fighter("Mace")).do("attack", "Mace", "Dummy", damage=typed, faces=(15, 1)).of(Hurt)
    assert (hurt.amount, {each.type for each in hurt.dealt}) == (1 + 3 + 2, {"bludgeoning", kind})


@pytest.mark.parametrize(
    ("weapon", "options", "hp"), [("Mace", "knockout", 1), ("Mace", "", 0), ("Dart", "knockout", 0)]
)
def test_only_a_melee_attack_knocks_out(weapon, options, hp):
    bout = Bout(fighter("Mace, Dart"), monsters="rat")
    bout.do("attack", weapon, "Rat", options=options, faces=[15])
    assert bout["Rat"].hp == hp


@pytest.mark.parametrize(
    ("mastered", "strength", "options", "dealt"),
    [
        ("Greatsword", "+0 str", "", 3),
        ("Greatsword", "-4 str", "", 1),
        ("Greatsword", "-6 str", "", 0),
        ("Greatsword", "+0 str", "no mastery", 0),
        ("Maul", "+0 str", "", 0),
    ],
)
def test_a_graze_deals_the_modifier_and_no_other_bonus(mastered, strength, options, dealt):
    bout = Bout(fighter(mastered, mastered=mastered))
    bout.give("Hero", "Changed", f"{strength}, +2 damage")
    done = bout.do("attack", mastered, "Dummy", options=options, faces=[MISS])
    assert [each.amount for each in done.of(Hurt)] == [dealt] * bool(dealt)


def test_an_attack_ends_hiding():
    bout = Bout(fighter("Mace"))
    bout.do("use", "Hide", faces=[20])
    bout.do("attack", "Mace", "Dummy", overruled=True)
    assert bout.under("Hero") == []


def test_neither_the_stunned_attack_nor_the_dead_are_attacked():
    bout = Bout(fighter("Mace"))
    bout.hp("Dummy", "=0")
    with pytest.raises(RuleError, match="dead already"):
        bout.do("attack", "Mace", "Dummy")
    bout.give("Hero", "stunned")
    with pytest.raises(RuleError, match="cannot do that"):
        bout.do("attack", "Mace")


@pytest.mark.parametrize(("monster", "face", "defence"), [("ogre", 8, "str save"), ("goblin warrior", 10, "dex save")])
@pytest.mark.parametrize("holds", [False, True])
def test_a_grapple_is_against_the_better_save(monster, face, defence, holds):
    """The DC is 8 + 2 + 3. An ogre has Str +4, and a goblin Dex +2."""
    bout = Bout(fighter("Mace"), monsters=monster)
    done = bout.do("use", "Grapple", *bout.foes, faces=[face + holds])
    assert ([each.defence for each in done.of(Defended)], bout.under(*bout.foes)) == (
        [defence],
        ["Grappled"] * (not holds),
    )
    assert f"tries to grapple {bout.foes[0]}" in [each.words for each in done.of(Happened)]


def test_nothing_two_sizes_larger_is_grappled():
    bout = Bout(hero("Barbarian", 4, feat="Grappler"), monsters="hill giant")
    assert not bout.do("attack", "Unarmed Strike", "Hill Giant", options="grappler", faces=[15]).of(Defended)
    with pytest.raises(RuleError, match="too large to shove"):
        bout.do("use", "shove", "Hill Giant", overruled=True)


def test_a_grappler_grabs_what_it_punches():
    bout = Bout(hero("Barbarian", 4, feat="Grappler"))
    bout.do("attack", "Unarmed Strike", "Dummy", options="grappler", faces=(15, 1))
    assert bout.under("Dummy") == ["Grappled"]


def test_a_maneuver_takes_the_place_of_one_attack_on_the_first_target():
    bout = Bout(fighter("Mace", 5), dummies=2)
    done = bout.do("attack", "Mace", *bout.foes, options="trip", faces=[1])
    assert ([bout.under(each) for each in bout.foes], swings(done)) == ([["Prone"], []], [("Mace", "Dummy 1")])


def test_two_maneuvers_take_two_attacks():
    bout = Bout(fighter("Mace", 5))
    done = bout.do("attack", "Mace", "Dummy", options="trip, grapple", faces=(1, 1))
    assert (bout.under("Dummy"), swings(done)) == (["Grappled", "Prone"], [])


def test_a_maneuver_is_not_made_again_with_the_extra_attack():
    bout = Bout(fighter("Club, Dagger"))
    assert swings(bout.do("attack", "Club", "Dummy", options="trip, offhand")) == [("Dagger", "Dummy")]


def test_attacks_go_on_to_the_next_target_and_are_kept_when_none_stands():
    bout = Bout(fighter("Mace", 5), monsters="3 rats")
    assert swings(bout.do("attack", "Mace", "Rat 1", "Rat 2", faces=(15, 1, 15, 1))) == [
        ("Mace", "Rat 1"),
        ("Mace", "Rat 2"),
    ]
    bout.turn()
    assert left_over(bout.do("attack", "Mace", "Rat 3", faces=(15, 1))) == [1]
    done = bout.do("attack", "Mace")
    assert (len(done.attacks), left_over(done), bout.scene.progress) == (1, [], {})
    assert "action" in bout.refusal("attack", "Mace")


def test_the_dying_are_struck_once_and_not_with_the_extra_attack():
    bout = Bout(fighter("Club, Dagger", 5), hero("Fighter", 5, id="one"), hero("Fighter", 5, id="two"))
    for name in ("One", "Two"):
        bout.hp(name, "=0")
    done = bout.do("attack", "Club", "One", "Two", options="offhand", faces=(MISS, MISS))
    assert (swings(done), bout.left("bonus")) == ([("Club", "One")], 1)


def test_a_loading_weapon_finishes_an_action_begun_with_another():
    bout = Bout(fighter("Mace, Light Crossbow", 5))
    assert left_over(bout.do("attack", "Mace", "Dummy", options="single")) == [1]
    assert len(bout.do("attack", "Light Crossbow", "Dummy").attacks) == 1 and not bout.scene.progress


def test_an_opportunity_attack_is_one_attack_and_leaves_the_action_as_it_was():
    bout = Bout(fighter("Mace", 5))
    bout.do("attack", "Mace", "Dummy", options="single")
    done = bout.do("attack", "Mace", "Dummy", options="opportunity")
    assert (len(done.attacks), left_over(done), bout.turn_left) == (1, [], (0, 1, 0))
    assert len(bout.do("attack", "Mace", "Dummy").attacks) == 1


def test_haste_gives_one_more_attack_after_the_action():
    bout = Bout(fighter("Mace", 5))
    bout.give("Hero", "Quick", "can take an extra action")
    assert [len(bout.do("attack", "Mace", "Dummy").attacks) for _ in range(3)] == [2, 1, 0]


@pytest.mark.parametrize(
    ("style", "dexterity", "dealt"),
    [("Defense", "+0", 4), ("Defense", "-6", 4), ("Defense", "-10", 4 - 1), ("Two-Weapon Fighting", "+0", 4 + 4)],
)
def test_the_extra_attack_adds_only_a_negative_modifier(style, dexterity, dealt):
    bout = Bout(fighter("Club, Hand Crossbow", fighting_style=style))
    bout.give("Hero", "Changed", f"{dexterity} dex")
    assert bout.dealt("attack", "Club", options="offhand", faces=(MISS, 15, 4)) == dealt


@pytest.mark.parametrize(
    ("main", "options", "other", "bonus"),
    [
        ("Club", "offhand", "Sickle", 1),
        ("Club", "offhand shortsword", "Shortsword", 0),
        ("Sickle", "offhand", "Shortsword", 1),
    ],
)
def test_nick_on_either_weapon_saves_the_bonus_action(main, options, other, bonus):
    bout = Bout(fighter("Club, Shortsword, Sickle", mastered="Sickle"))
    assert (swings(bout.do("attack", main, options=options)), bout.left("bonus")) == ([(main,), (other,)], bonus)


def test_two_of_a_kind_are_a_pair():
    bout = Bout(carrying(fighter(""), [Item(name="Dagger", quantity=2)]))
    assert swings(bout.do("attack", "Dagger", options="offhand")) == [("Dagger",)] * 2


@pytest.mark.parametrize("options", ["offhand", "offhand, single"])
def test_the_extra_attack_can_come_later_and_only_once(options):
    bout = Bout(fighter("Club, Dagger"))
    bout.do("attack", "Club", "Dummy")
    done = bout.do("attack", "Club", "Dummy", options=options)
    assert (swings(done), left_over(done), bout.scene.progress) == ([("Dagger", "Dummy")], [], {})
    assert "has made this turn's" in bout.refusal("attack", "Club", "Dummy", options=options)
    assert bout.do("attack", "Club", "Dummy", options=options, overruled=True).attacks


@pytest.mark.parametrize(("weapon", "options"), [("Mace", ""), ("Club", "opportunity")])
def test_the_extra_attack_needs_an_attack_action_with_a_light_weapon(weapon, options):
    bout = Bout(fighter("Club, Dagger, Mace"))
    bout.do("attack", weapon, "Dummy", options=options)
    bout.spend("action")
    assert "follows an attack" in bout.refusal("attack", "Club", "Dummy", options="offhand")
    assert bout.do("attack", "Club", "Dummy", options="offhand", overruled=True).attacks


def test_the_extra_attack_needs_the_bonus_action():
    bout = Bout(fighter("Club, Dagger"))
    bout.spend("bonus")
    assert "bonus action" in bout.refusal("attack", "Club", "Dummy", options="offhand")


@pytest.mark.parametrize(
    ("weapon", "level", "faces", "lost"),
    [
        ("Greataxe", 1, (15, 1, 15, 2), [1 + 3, 2, 0]),
        ("Greataxe", 1, (MISS,), [0, 0, 0]),
        ("Greataxe", 5, (15, 1, 15, 2, 15, 1), [2 * (1 + 3), 2, 0]),
        ("Mace", 1, (15, 1), [1 + 3, 0, 0]),
    ],
)
def test_cleave_follows_one_hit_a_turn(weapon, level, faces, lost):
    bout = Bout(fighter(weapon, level, weapon), dummies=3)
    done = bout.do("attack", weapon, *bout.foes, faces=faces)
    assert [bout[each].health.damage for each in bout.foes] == lost
    assert len(done.attacks) == 1 + (level == 5) + bool(lost[1])


@pytest.mark.parametrize(("square", "lost"), [("C3", {"First": 4, "Second": 2}), ("A1", {"First": 4})])
def test_on_a_map_cleave_needs_a_second_target_beside_the_first(square, lost):
    arena = Arena().join(fighter("Greataxe", 1, "Greataxe"), "B2").foe("First", "C2").foe("Bystander", "C1")
    arena.foe("Second", square).act(
        "Hero", "Greataxe", "First", "Second", kind="attack", faces=(15, 1, 15, 2)[: 2 * len(lost)]
    )
    assert arena.wounds == lost


@pytest.mark.parametrize(
    ("weapon", "options", "attacked"),
    [
        ("Mace", "", ["Dummy 1", "Dummy 3", "Dummy 1"]),
        ("Unarmed Strike", "", ["Dummy 1"] * 2),
        ("Mace", "opportunity", ["Dummy 1"]),
    ],
)
def test_horde_breaker_is_one_weapon_attack_in_the_rangers_turn(weapon, options, attacked):
    bout = Bout(hero("Ranger", 5, gear="Mace", subclass="Hunter", prey="Horde Breaker"), dummies=3)
    done = bout.do(
        "attack", weapon, *bout.foes, options=options, faces=(MISS, 15, 2)[: len(attacked) if attacked[2:] else 1]
    )
    assert [target for _, target in swings(done)] == attacked
    assert bout["Dummy 3"].health.damage == (2 + 3) * ("Dummy 3" in attacked)


def test_a_stance_is_taken_up_before_the_attack_and_paid_once():
    bout = Bout(hero("Barbarian", gear="Mace"))
    bout.spend("Rage")
    for _ in range(2):
        assert bout.dealt("attack", "Mace", options="rage", faces=(15, 1)) == 1 + 3 + 2
        assert bout.left("Rage") == 0
        bout.turn()


@pytest.mark.parametrize(
    ("gear", "spent", "why"), [("Mace", 2, "no Rage left"), ("Mace, Chain Mail", 0, "heavy armor")]
)
def test_a_stance_that_cannot_be_had_stops_the_attack(gear, spent, why):
    bout = Bout(hero("Barbarian", gear=gear))
    bout.spend("Rage", spent)
    assert why in bout.refusal("attack", "Mace", "Dummy", options="rage") and bout.left("action") == 1


def test_a_smite_that_cannot_be_cast_stops_the_attack():
    bout = Bout(hero("Paladin", 2, gear="Club, Dagger, Longbow"))
    with pytest.raises(RuleError, match="both take the bonus action"):
        bout.do("attack", "Club", "Dummy", options="smite, offhand")
    with pytest.raises(RuleError, match="for a hit with melee weapons"):
        bout.do("attack", "Longbow", "Dummy", options="smite")
    bout.spend("slot 1", 2)
    assert "no slot of level 1" in bout.refusal("attack", "Club", "Dummy", options="smite 1")
    bout.give("Hero", "Gagged", "no casting")
    with pytest.raises(RuleError, match="under Gagged"):
        bout.do("attack", "Club", "Dummy", options="smite")


def test_retaliation_is_with_the_last_melee_weapon_or_else_the_best():
    bout = Bout(hero("Barbarian", 10, gear="Longbow, Mace, Club"))
    for last, used in (("Longbow", "Mace"), ("Club", "Club")):
        bout.do("attack", last)
        assert swings(bout.do("use", "Retaliation", "Dummy")) == [(used, "Dummy")]
        bout.turn()


def test_a_miss_is_studied_and_a_hit_is_not():
    bout = Bout(hero("Fighter", 13, gear="Club"))
    attacks = bout.do("attack", "Club", "Dummy", faces=(15, 1, MISS)).attacks
    assert [each.check.d20.mode for each in attacks] == [None, None, "advantage"]


def test_a_weapons_whole_name_means_that_very_one():
    assert attacking.find_weapon(fighter("Longsword, Longsword +1").profile, "Longsword")[0].plus == 0


def test_a_versatile_weapon_rolls_its_larger_die_in_two_hands():
    assert Bout(fighter("Longsword")).dealt("attack", "Longsword", grip="two hands", faces=(15, 10)) == 10 + 3


def test_the_extra_attack_goes_to_whoever_still_stands():
    done = Bout(fighter("Club, Dagger"), monsters="2 rats").do(
        "attack", "Club", "Rat 1", "Rat 2", options="offhand", faces=[15]
    )
    assert swings(done) == [("Club", "Rat 1"), ("Dagger", "Rat 2")]


def test_a_granted_attack_can_shoot_the_last_arrow():
    caster = hero("Sorcerer", cantrips="True Strike, Light, Mage Hand, Message")
    bout = Bout(carrying(caster, [Item(name="Shortbow"), Item(name="Arrows")]))
    assert swings(bout.do("cast", "True Strike", "Dummy")) == [("Shortbow", "Dummy")]


def test_horde_breaker_needs_only_two_targets():
    bout = Bout(hero("Ranger", 3, gear="Mace", subclass="Hunter", prey="Horde Breaker"), dummies=2)
    assert swings(bout.do("attack", "Mace", *bout.foes))[1:] == [("Mace, with Horde Breaker", "Dummy 2")]
