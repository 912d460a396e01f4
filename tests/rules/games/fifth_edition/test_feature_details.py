"""The small print of features. The hero has Str +3, Dex +4, Wis +2 and Cha +5. The figures are the SRD's."""

import pytest

from rules.content.durations import HOUR
from rules.engine import budget, health, joining
from rules.engine.actions import Action
from rules.engine.events import Defended, Noted
from rules.errors import RuleError
from rules.games.fifth_edition import casting
from tests.support.fifth_play import BOOK, Bout, hero
from tests.support.playing import Result

FRIEND = hero("Fighter", 5, gear="Mace", id="friend")


def notes(bout):
    return " ".join(each.text for each in bout.scene.events if isinstance(each, Noted))


@pytest.mark.parametrize(
    ("name", "level", "pool", "had", "has"),
    [
        ("Bard", 18, "Bardic Inspiration", 1, 2),
        ("Bard", 18, "Bardic Inspiration", 3, 3),
        ("Monk", 15, "Focus Points", 3, 4),
        ("Druid", 20, "Wild Shape", 0, 1),
    ],
)
def test_initiative_tops_a_pool_up(name, level, pool, had, has):
    bout = Bout(hero(name, level))
    bout.spend(pool, bout.left(pool) - had)
    joining.remove(bout.scene, [bout["Hero"]])
    joining.join(bout.scene, bout["Hero"])
    assert bout.left(pool) == has


def test_frenzy_is_for_its_barbarians_own_turn():
    bout = Bout(hero("Barbarian", 3, gear="Mace"))
    assert bout.dealt("attack", "Mace", options="rage, reckless attack", faces=(15, 15, 1, 1, 1)) == 1 + 3 + 2 + 2
    bout.turn("Dummy")
    assert bout.dealt("attack", "Mace", options="opportunity", faces=(15, 15, 1)) == 1 + 3 + 2


def test_reckless_attack_is_decided_with_the_first_attack():
    bout = Bout(hero("Barbarian", 5, gear="Mace"))
    bout.do("attack", "Mace", "Dummy", options="single")
    assert "first attack roll" in bout.refusal("attack", "Mace", "Dummy", options="reckless attack")


def test_a_rage_lends_strength_to_five_skills():
    bout = Bout(hero("Barbarian", 3))
    before = [bout["Hero"].profile.check(each).stat.total for each in ("Perception", "Insight")]
    bout.do("use", "Rage")
    assert [bout["Hero"].profile.check(each).stat.total for each in ("Perception", "Insight")] == [
        before[0] + 1,
        before[1],
    ]


@pytest.mark.parametrize(
    ("name", "level", "feature", "feet", "safe"),
    [("Fighter", 5, "Second Wind", 45, 15), ("Barbarian", 7, "Rage", 60, 0)],
)
def test_a_feature_gives_a_move(name, level, feature, feet, safe):
    bout = Bout(hero(name, level))
    bout.do("use", feature)
    assert (budget.feet_left(bout.scene, bout["Hero"]), budget.safe_feet(bout.scene, bout["Hero"])) == (feet, safe)


@pytest.mark.parametrize(("face", "safe"), [(18, 0), (19, 15)])
def test_a_champion_moves_after_a_critical_hit(face, safe):
    bout = Bout(hero("Fighter", 3, gear="Mace"))
    bout.do("attack", "Mace", "Dummy", faces=[face])
    assert budget.safe_feet(bout.scene, bout["Hero"]) == safe


def test_a_save_against_stunning_strike_leaves_the_speed_halved_after_the_next_attack():
    bout = Bout(hero("Monk", 5))
    bout.do("attack", "Unarmed Strike", "Dummy", options="stunning strike", faces=(15, 1, 20, 15, 15, 1))
    assert (bout["Dummy"].profile.speed, bout["Dummy"].profile.defence("ac").edge) == (15, 0)


@pytest.mark.parametrize(("weapon", "grip", "left"), [("Dagger", "thrown", 4), ("Greatsword", None, 5)])
def test_stunning_strike_needs_a_monk_weapon(weapon, grip, left):
    bout = Bout(hero("Monk", 5, gear=weapon))
    bout.do("attack", weapon, "Dummy", grip=grip, options="stunning strike, single", faces=[15])
    assert bout.left("Focus Points") == left


@pytest.mark.parametrize(
    ("fighter", "weapon", "guard", "dealt"),
    [
        (("Monk", 6, {}), "Unarmed Strike", "resist bludgeoning", 2 + 4),
        (("Monk", 5, {}), "Unarmed Strike", "resist bludgeoning", (2 + 4) // 2),
        (("Warlock", 1, {"invocations": "pact of the blade"}), "Longsword", "vulnerable psychic", (2 + 5) * 2),
        (("Cleric", 7, {"blessed_strikes": "divine strike"}), "Mace", "immune radiant", 2 + 3 + 2),
    ],
)
def test_of_its_types_of_damage_a_hit_takes_the_worst(fighter, weapon, guard, dealt):
    name, level, picks = fighter
    bout = Bout(hero(name, level, gear="Mace", **picks))
    bout.give("Dummy", "Guarded", guard)
    assert bout.dealt("attack", weapon, options="single", faces=(15, 2, 2)[: 2 + (name == "Cleric")]) == dealt


def test_a_smite_needs_a_melee_weapon():
    bout = Bout(hero("Paladin", 2, gear="Longbow, Mace"))
    with pytest.raises(RuleError, match="melee weapons"):
        bout.do("attack", "Longbow", "Dummy", options="divine smite")
    toggles = [bout["Hero"].profile.toggles(Action(kind="attack", name=each)) for each in ("Longbow", "Mace")]
    assert ["o:Divine Smite" in each for each in toggles] == [False, True]


def test_one_touch_both_cures_and_heals():
    bout = Bout(hero("Paladin", 3), FRIEND)
    bout.give("Friend", "poisoned")
    bout.hp("Friend", "-4")
    bout.hp("Hero", "-4")
    bout.do("use", "Lay On Hands", "Friend", choice="poison")
    assert bout.dealt("use", "Lay On Hands", "Friend", choice="4") == -4 and bout.left("Lay On Hands") == 15 - 5 - 4
    assert "bonus action" in bout.refusal("use", "Lay On Hands", "Hero", choice="4")


def test_a_holy_nimbus_burns_a_foe_as_its_turn_begins():
    bout = Bout(hero("Paladin", 20, gear="Mace"))
    bout.do("attack", "Mace", "Dummy", options="single", faces=[1])
    bout.do("use", "Holy Nimbus")
    assert bout.turn("Dummy") and bout["Dummy"].hp == 200 - 5 - 6


@pytest.mark.parametrize(("level", "saves"), [(12, 1), (13, 0)])
def test_a_relentless_hunter_makes_no_save_for_its_mark(level, saves):
    bout = Bout(hero("Ranger", level), monsters="skeleton")
    bout.do("cast", "Hunter's Mark", "Skeleton")
    assert "is vulnerable to bludgeoning" in notes(bout)
    bout.hp("Hero", "-5")
    assert sum(isinstance(each, Defended) for each in bout.scene.events) == saves


def test_superior_hunters_prey_is_for_once_a_turn():
    bout = Bout(hero("Ranger", 11), dummies=2)
    bout.do("cast", "Hunter's Mark", "Dummy 1")
    assert bout.dealt("use", "Superior Hunter's Prey", "Dummy 2", faces=[4]) == 4
    assert "once a turn" in bout.refusal("use", "Superior Hunter's Prey", "Dummy 2")


@pytest.mark.parametrize(("name", "level", "bonus"), [("Sorcerer", 6, 5), ("Wizard", 10, 2)])
def test_a_bonus_to_one_damage_roll_goes_to_the_first_ray_that_hits(name, level, bonus):
    bout = Bout(hero(name, level))
    assert bout.dealt("cast", "Scorching Ray", faces=(1, 15, 1, 1, 15, 1, 1)) == 4 + bonus


def test_overchannel_hurts_from_its_second_use():
    """Fireball's most is 48, and Empowered Evocation adds Int. The harm is 2d12 and then 3d12 for each level."""
    bout = Bout(hero("Wizard", 14))
    for dice in (0, 6, 9):
        before, bout.scene.spent = bout["Hero"].hp, {}
        assert bout.dealt("cast", "Fireball", metamagic="overchannel", faces=[1] * (9 + dice)) == 48 + 2
        assert before - bout["Hero"].hp == dice
    with pytest.raises(RuleError, match="changes nothing"):
        bout.do("cast", "Fireball", "Dummy", metamagic="overchannel", tier=6)


@pytest.mark.parametrize("quickened_first", [True, False])
def test_a_quickened_spell_shares_its_turn_only_with_cantrips(quickened_first):
    bout = Bout(hero("Sorcerer", 3))
    casts = [{"name": "Shocking Grasp", "metamagic": "quickened"}, {"name": "Magic Missile"}][
        :: 1 if quickened_first else -1
    ]
    asked = [bout.do("cast", each.pop("name"), "Dummy", **each).returned for each in casts]
    assert asked[0] is None and "quickened" in asked[1].text


def test_an_extended_spell_steadies_concentration_while_it_lasts():
    bout = Bout(hero("Sorcerer", 5, metamagic="extended spell, subtle spell"))
    with pytest.raises(RuleError, match="changes nothing"):
        bout.do("cast", "Shield", metamagic="extended")
    bout.do("cast", "Fly", metamagic="extended")
    assert bout["Hero"].effect("Fly").rounds == HOUR // 3
    assert bout["Hero"].profile.defence("con save", frozenset(["concentration"])).edge == 1
    bout.do("end", "Fly")
    assert bout.under("Hero") == []


def test_arcane_apotheosis_frees_the_dearer_metamagic():
    bout = Bout(hero("Sorcerer", 20))
    bout.do("use", "Innate Sorcery")
    bout.do("cast", "Fireball", "Dummy", metamagic="heightened, careful")
    assert bout.left("Sorcery Points") == 20 - 1


@pytest.mark.parametrize(("face", "left"), [(1, 4), (2, 3)])
def test_spell_recall(face, left):
    bout = Bout(hero("Wizard", 19, feat="int 2"))
    bout.do("cast", "Mage Armor", faces=[face])
    assert bout.left("slot 1") == left


def test_eldritch_spear_adds_30_ft_a_level():
    own = hero(
        "Warlock",
        2,
        cantrips="eldritch blast, mage hand",
        invocations="eldritch spear, eldritch mind, armor of shadows",
    ).profile
    gain = casting.find_spell(own, "Eldritch Blast")[0].gain
    assert casting.use_of(own, gain, "Eldritch Blast", 0, "", frozenset()).ability.feet == 120 + 60


def test_two_kinds_of_darkvision_do_not_add_up():
    assert hero("Warlock", 2, invocations="devil's sight, eldritch mind, armor of shadows").profile.darkvision == 120


def test_divine_intervention_takes_the_action_whatever_its_spell():
    bout = Bout(hero("Cleric", 10))
    bout.do("use", "Divine Intervention", choice="Shield of Faith")
    assert (bout.left("action"), bout.left("bonus")) == (0, 1)


def test_leaving_a_wild_shape_takes_a_bonus_action():
    bout = Bout(hero("Druid", 2))
    bout.do("use", "Wild Shape", choice="wolf")
    assert "bonus action" in bout.refusal("end", bout.under("Hero")[0])


def test_fast_hands_uses_an_item_as_a_bonus_action():
    bout = Bout(hero("Rogue", 3, gear="Wand of Magic Missiles"))
    bout.do("item", bout.do("item", "Wand of Magic Missiles", "Dummy").returned.answers[0], "Dummy")
    assert (bout.left("action"), bout.left("bonus")) == (1, 0)


def test_fleet_step_follows_a_bonus_action():
    bout = Bout(hero("Monk", 11))
    assert "follows a bonus action" in bout.refusal("use", "Fleet Step", choice="dash")
    bout.do("use", "Martial Arts", "Dummy")
    bout.do("use", "Fleet Step", choice="dash and disengage")
    assert (budget.feet_left(bout.scene, bout["Hero"]), bout.left("Focus Points")) == (100, 10)


@pytest.mark.parametrize(("face", "state"), [(17, "dying"), (18, "up")])
def test_a_survivor_rallies_on_18(face, state):
    bout = Bout(hero("Fighter", 18))
    bout.hp("Hero", "=0")
    Result(bout.scene, lambda scene: health.death_save(scene, bout["Hero"]), (face, 2))
    assert bout["Hero"].state == state


def test_cutting_words_on_a_check_is_paid_and_rolled():
    bout = Bout(hero("Bard", 3))
    bout.do("use", "Cutting Words", faces=[4])
    assert bout.left("Bardic Inspiration") == 4 and any(getattr(e, "total", 0) == 4 for e in bout.scene.events)


def test_a_features_entry_has_all_that_its_uses_leave_to_the_table():
    assert "Poisoner's Kit" in BOOK.classes.find("Rogue").features["Cunning Strike"].described


def test_a_readied_attack_is_one_attack_for_the_reaction():
    bout = Bout(hero("Fighter", 5, gear="Mace"))
    bout.do("use", "Ready")
    bout.turn("Dummy")
    assert bout.dealt("attack", "Mace", faces=(15, 1)) == 1 + 3
    assert (bout.left("reaction"), bout.under("Hero")) == (0, [])


def test_casting_ends_hiding():
    bout = Bout(hero("Cleric"))
    bout.do("use", "Hide", faces=[20])
    bout.do("cast", "Shield of Faith")
    assert bout.under("Hero") == ["Shield of Faith"]


def test_the_extra_attack_follows_an_attack_with_a_light_weapon():
    bout = Bout(hero("Fighter", gear="Dagger, Shortsword"))
    bout.do("use", "Dodge")
    assert "follows an attack" in bout.refusal("attack", "Shortsword", "Dummy", options="offhand")


def test_no_sneak_die_is_spent_on_tripping_what_is_huge():
    bout = Bout(hero("Rogue", 5, gear="Mace, Rapier"), monsters="hill giant")
    assert bout.dealt("attack", "Rapier", options="sneak, cunning trip", faces=(15, 1, 1, 1, 1)) == 1 + 4 + 3


def test_a_bless_that_a_new_spell_ends_adds_nothing_to_it():
    """The cleric has +5 to hit, and the dummy AC 10."""
    bout = Bout(hero("Cleric", 5))
    bout.do("cast", "Bless")
    bout.turn()
    assert bout.dealt("cast", "Spiritual Weapon", faces=[4]) == 0


def test_a_beast_has_none_of_its_druids_species_traits():
    bout = Bout(hero("Druid", 2, race="Red Dragonborn"))
    bout.do("use", "Wild Shape", choice="wolf")
    assert "in this form" in bout.refusal("use", "Breath Weapon", "Dummy", choice="cone")


def test_a_shield_is_in_the_way_of_a_greatsword():
    bout = Bout(hero("Fighter", gear="Greatsword, Shield"))
    assert bout.do("attack", "Greatsword", "Dummy").events[0].in_the_way == "Shield"


def test_a_spell_that_takes_minutes_is_not_quickened():
    bout = Bout(hero("Sorcerer", 5, spells="Clairvoyance"))
    with pytest.raises(RuleError, match="changes nothing"):
        bout.do("cast", "Clairvoyance", metamagic="quickened", overruled=True)
