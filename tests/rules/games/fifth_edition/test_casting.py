"""What pays for a spell, and with whose numbers it is cast. The hero has Int +2, Wis +2 and Cha +5."""

import pytest

from rules.engine.actions import Action
from rules.engine.events import Defended
from rules.errors import RuleError
from rules.games import hero_of
from rules.games.fifth_edition import casting, spell_slots
from rules.games.fifth_edition.spell_slots import Payment
from tests.support.fifth_play import BOOK, Bout, hero, mixed
from tests.support.playing import PLAYER

FRIEND = hero("Fighter", 5, gear="Mace", id="friend")
MISS = 1


def use_of(who, spell, level=None):
    known = casting.find_spell(who.profile, spell)[0]
    return casting.use_of(who.profile, known.gain, spell, level or known.spell.tier, "", frozenset())


def warlock_and_wizard():
    """It has Mage Armor both from Armor of Shadows and from its book."""
    sheet, book = mixed(Warlock=1, Wizard=1).profile.sheet, "Wizard/Spellcasting"
    picks = sheet.build.picks | dict.fromkeys((f"{book}/spellbook", f"{book}/spells"), ("Mage Armor",))
    return hero_of(sheet.with_build(picks=picks), "hero", PLAYER)


@pytest.mark.parametrize(("pool", "slot"), [("slot 3", 3), ("pact slot", 3), ("", 0), ("Fireball", 0)])
def test_only_a_slot_is_a_slot(pool, slot):
    assert Payment(3, pool).slot == slot


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("Wizard", "mage", r"Say which: Mage Hand or Mage Armor\."),
        ("Wizard", "Wish", "has not prepared Wish"),
        ("Wizard", "Firebal1", "no spell called .*Fireball"),
        ("Wizard", "qqq", "/spells lists yours"),
        ("Fighter", "qqq", r"no spell called \S+\.$"),
    ],
)
def test_a_spell_that_is_not_found(name, text, why):
    with pytest.raises(RuleError, match=why):
        casting.find_spell(hero(name, 5).profile, text)


def test_a_spell_is_found_by_a_word_of_its_name():
    known, is_prepared = casting.find_spell(hero("Wizard", 5).profile, "missile")
    assert (known.spell.name, is_prepared) == ("Magic Missile", True)


def test_of_two_sources_the_free_one_and_then_the_better_modifier_is_used():
    assert casting.find_spell(mixed(Druid=3, Warlock=3).profile, "Burning Hands")[0].attribute == "cha"
    assert casting.find_spell(warlock_and_wizard().profile, "Mage Armor")[0].free is None


def test_a_pact_slot_comes_before_another_of_its_level():
    profile = mixed(Warlock=3, Sorcerer=5).profile
    assert spell_slots.slots(profile, 1) == [
        (1, "slot 1", None),
        (2, "pact slot", None),
        (2, "slot 2", None),
        (3, "slot 3", None),
    ]
    assert [each.pool for each in spell_slots.slots(profile, 3)] == ["slot 3"]


@pytest.mark.parametrize(
    ("name", "spell", "asked", "spent", "paid"),
    [
        ("Wizard", "Fire Bolt", None, "", Payment(0)),
        ("Wizard", "Fire Bolt", 0, "", Payment(0)),
        ("Wizard", "Sleep", None, "", Payment(1, "slot 1")),
        ("Wizard", "Sleep", None, "slot 1", Payment(2, "slot 2")),
        ("Wizard", "Sleep", 1, "slot 1", Payment(1, "slot 1")),
        ("Wizard", "Sleep", 3, "", Payment(3, "slot 3")),
        ("Paladin", "Divine Smite", None, "", Payment(1, "Divine Smite")),
        ("Paladin", "Divine Smite", None, "Divine Smite", Payment(1, "slot 1")),
        ("Paladin", "Divine Smite", 1, "", Payment(1, "slot 1")),
        ("Warlock", "Hex", None, "", Payment(3, "pact slot")),
        ("Warlock", "False Life", None, "", Payment(1)),
    ],
)
def test_the_cheapest_way_pays(name, spell, asked, spent, paid):
    bout = Bout(hero(name, 5))
    bout.spend(spent, 9)
    assert (
        spell_slots.payment(bout.scene, bout["Hero"], casting.find_spell(bout["Hero"].profile, spell)[0], asked) == paid
    )


@pytest.mark.parametrize(
    ("spell", "slot", "why"),
    [
        ("Fire Bolt", 1, "is a cantrip"),
        ("Fireball", 2, "a slot from 3 to 9"),
        ("Fireball", 10, "a slot from 3 to 9"),
        ("Misty Step", 9, r"no slots of level 9\. For Misty Step: 2 or 3\."),
        ("Fireball", 0, "not a ritual"),
    ],
)
def test_a_slot_that_does_not_fit(spell, slot, why):
    with pytest.raises(RuleError, match=why):
        Bout(hero("Wizard", 5)).do("cast", spell, tier=slot)


@pytest.mark.parametrize(
    ("name", "pool", "slot", "said"),
    [
        ("Wizard", "slot 3", None, "level 3 or higher left. They come back with a long rest."),
        ("Wizard", "slot 3", 3, "level 3 left. They come back with a long rest."),
        ("Warlock", "pact slot", None, "level 3 left. They come back with any rest."),
    ],
)
def test_with_no_slot_left_only_a_gm_allows_it(name, pool, slot, said):
    bout = Bout(hero(name, 5))
    bout.spend(pool, 2)
    assert bout.refusal("cast", "Fireball", "Dummy", tier=slot).endswith(said)
    assert bout.dealt("cast", "Fireball", tier=slot, overruled=True)


def test_a_turn_has_one_slot_but_any_number_of_spells_without_one():
    bout = Bout(hero("Cleric", 5))
    bout.do("cast", "Sacred Flame", "Dummy")
    assert "has used this turn's action" in bout.refusal("cast", "Sacred Flame", "Dummy")
    assert bout.do("cast", "Shield of Faith").returned is None
    bout.turn()
    bout.do("cast", "Shield of Faith")
    assert "one spell slot" in bout.refusal("cast", "Bless")
    assert bout.dealt("cast", "Sacred Flame", faces=(1, 1, 1)) == 2 and bout.left("slot 1") == 2


def test_a_slot_spent_out_of_turn_is_not_the_turns():
    bout = Bout(hero("Wizard", 5))
    bout.do("cast", "Mage Armor")
    bout.turn("Dummy")
    assert (bout.do("cast", "Shield").returned, bout.left("slot 1")) == (None, 2)


def test_a_second_action_is_not_for_magic():
    bout = Bout(mixed(Fighter=2, Cleric=1))
    bout.do("cast", "Sacred Flame", "Dummy")
    bout.do("use", "Action Surge")
    assert "cannot be for magic" in bout.refusal("cast", "Sacred Flame", "Dummy")


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("Wizard", {}),
        ("Sorcerer", {"tier": 0}),
        ("Sorcerer", {"choice": "Ritual"}),
        ("Sorcerer", {"metamagic": "ritual"}),
    ],
)
def test_the_ways_to_cast_a_ritual(name, more):
    """The wizard has it only in its book."""
    bout = Bout(hero(name, 5))
    assert "ten minutes" in bout.refusal("cast", "Detect Magic", **more)
    bout.do("cast", "Detect Magic", overruled=True, **more)
    assert (bout.used, bout.left("slot 1")) == (["casts Detect Magic (as a ritual)"], 4)


def test_a_slow_spell_is_not_for_a_fight():
    bout = Bout(hero("Cleric", 5))
    assert "takes 10 minutes" in bout.refusal("cast", "Prayer of Healing")
    assert bout.do("cast", "Prayer of Healing", overruled=True).returned is None
    bout.end()
    assert bout.do("cast", "Prayer of Healing").returned is None


def test_only_a_spell_that_revives_is_for_the_dead():
    bout = Bout(hero("Druid", 6), FRIEND)
    with pytest.raises(RuleError, match="Friend is alive"):
        bout.do("cast", "Revivify", "Friend")
    bout.hp("Friend", "-100")
    with pytest.raises(RuleError, match="dead already"):
        bout.do("cast", "Cure Wounds", "Friend")
    bout.do("cast", "Revivify", "Friend")
    assert bout["Friend"].hp == 1 and "materials worth 300 gp" in bout.notes


def test_too_many_targets_and_no_voice():
    bout = Bout(hero("Cleric", 5), dummies=2)
    with pytest.raises(RuleError, match="reaches 1 target"):
        bout.do("cast", "Hold Person", *bout.foes)
    bout.give("Hero", "Gagged", "no casting")
    with pytest.raises(RuleError, match="under Gagged"):
        bout.do("cast", "Bless")


def test_a_spells_numbers():
    wizard = hero("Wizard", 5)
    bolt, ball = use_of(wizard, "Fire Bolt"), use_of(wizard, "Fireball", 4)
    assert (bolt.attack.total, bolt.fixed, bolt.ability.damage[0].dice) == (3 + 2, False, "2d10")
    assert (ball.attack.total, ball.fixed, ball.tier, ball.values["mod"]) == (8 + 3 + 2, True, 4, 2)
    assert {"spells", "ranged", "fire", "evocation"} <= bolt.occasions


@pytest.mark.parametrize(
    ("level", "spell", "faces", "dealt"),
    [(2, "Ray of Frost", (MISS,), 0), (3, "Ray of Frost", (MISS, 6), 3), (3, "Scorching Ray", (MISS,) * 3, 0)],
)
def test_potent_cantrip_is_for_cantrips_alone(level, spell, faces, dealt):
    assert Bout(hero("Wizard", level)).dealt("cast", spell, faces=faces) == dealt


@pytest.mark.parametrize(
    ("spell", "faces", "dealt"), [("Sacred Flame", (1, 1, 1), 2 + 2), ("Guiding Bolt", (15, 1, 1, 1, 1), 4)]
)
def test_potent_spellcasting_is_for_cantrips_alone(spell, faces, dealt):
    assert Bout(hero("Cleric", 7, blessed_strikes="Potent Spellcasting")).dealt("cast", spell, faces=faces) == dealt


@pytest.mark.parametrize(
    ("spell", "feet"), [("Fire Bolt", 150), ("Find Familiar", 40), ("Mage Armor", 5), ("Thunderwave", 0)]
)
def test_only_a_range_of_10_ft_or_more_is_lengthened(spell, feet):
    bout = Bout(hero("Wizard", 5))
    bout.give("Hero", "Far", "+30 spell range")
    assert use_of(bout["Hero"], spell).ability.feet == feet


def test_a_choice_is_asked_for_before_anything_is_spent():
    bout = Bout(hero("Sorcerer", 5))
    assert "cold" in bout.do("cast", "Chromatic Orb", "Dummy").returned.answers and bout.turn_left == (1, 1, 1)
    assert bout.dealt("cast", "Chromatic Orb", choice="cold", tier=2, faces=(15, 1, 1, 1, 1)) == 4
    assert bout.used == ["casts Chromatic Orb (cold) (level 2)"]


@pytest.mark.parametrize(
    ("name", "spell", "is_summed_up"),
    [
        ("Wizard", "Mage Hand", True),
        ("Wizard", "Fireball", False),
        ("Wizard", "Mage Armor", False),
        ("Cleric", "Cure Wounds", False),
        ("Warlock", "False Life", False),
    ],
)
def test_a_spell_with_no_figures_is_summed_up(name, spell, is_summed_up):
    bout = Bout(hero(name, 5))
    bout.do("cast", spell)
    assert (bout.used, BOOK.spells[spell].summary in bout.notes) == ([f"casts {spell}"], is_summed_up)
    assert "materials" not in bout.notes and "again takes no" not in bout.notes and "area grows" not in bout.notes
    assert ("For the table" in bout.notes) == bool(BOOK.spells[spell].by_hand)


def test_the_dying_cast_nothing_and_pay_nothing():
    bout = Bout(hero("Cleric", 5))
    bout.hp("Hero", "=0")
    bout.scene.put(bout["Hero"].but(effects=()))
    bout.do("cast", "Cure Wounds")
    assert (bout["Hero"].hp, bout.left("slot 1")) == (0, 4)


@pytest.mark.parametrize(("spell", "under"), [("Guiding Bolt", []), ("Sacred Flame", ["Sap"])])
def test_only_a_spell_attack_is_an_attack(spell, under):
    bout = Bout(hero("Cleric"), hero("Fighter", gear="Flail", id="friend"))
    bout.do("attack", "Flail", "Hero", by="Friend", faces=(19, 1))
    bout.do("cast", spell)
    assert bout.under("Hero") == under


def test_concentration_ends_before_the_next_spell_that_needs_it_is_rolled():
    bout = Bout(hero("Cleric", 5))
    bout.do("cast", "Bless")
    bout.give("Hero", "Keen", "+10 attack")
    for spell, faces in (("Guiding Bolt", (MISS, 4)), ("Spiritual Weapon", (2,))):
        bout.turn()
        assert bout.do("cast", spell, "Dummy", faces=faces).attacks[0].check.total == sum(faces) + 5 + 10


def test_what_is_free_only_on_oneself_takes_a_slot_on_another():
    alone, also_a_wizard = Bout(hero("Warlock"), FRIEND), Bout(warlock_and_wizard(), FRIEND)
    with pytest.raises(RuleError, match="only on yourself"):
        alone.do("cast", "Mage Armor", "Friend")
    assert alone.do("cast", "Mage Armor", "Hero").returned is None
    also_a_wizard.do("cast", "Mage Armor", "Friend")
    assert (also_a_wizard.under("Friend"), also_a_wizard.left("pact slot")) == (["Mage Armor"], 0)


def test_a_spell_that_lasts_is_aimed_again_at_its_level_for_no_slot():
    bout = Bout(hero("Cleric", 5), dummies=2)
    bout.give("Hero", "Keen", "+1 perception")
    bout.do("cast", "Spiritual Weapon", "Dummy 1", tier=3)
    assert "casting it again takes your bonus action and no slot" in bout.notes
    assert "bonus action" in bout.refusal("cast", "Spiritual Weapon", "Dummy 1")
    bout.turn()
    with pytest.raises(RuleError, match="reaches 1 target"):
        bout.do("cast", "Spiritual Weapon", *bout.foes)
    assert bout.dealt("cast", "Spiritual Weapon", faces=(15, 1, 1)) == 2 + 2
    assert (bout.used, bout.turn_left) == (["aims Spiritual Weapon"], (1, 0, 1))
    assert (bout.left("slot 2"), bout.left("slot 3")) == (3, 1)
    bout.turn()
    bout.do("cast", "Spiritual Weapon", "Dummy 1", tier=2)
    assert bout.left("slot 2") == 2


def test_a_flame_in_the_hand_is_hurled_later_by_one_who_can_act():
    bout = Bout(hero("Druid", 1))
    bout.do("cast", "Produce Flame")
    assert bout.dealt("cast", "Produce Flame", faces=(15, 6)) == 6 and bout.turn_left == (0, 0, 1)
    bout.give("Hero", "stunned")
    with pytest.raises(RuleError, match="cannot do that"):
        bout.do("cast", "Produce Flame", "Dummy")


def test_a_zone_keeps_its_choice_and_catches_others_for_nothing():
    bout = Bout(hero("Cleric", 5))
    bout.do("cast", "Spirit Guardians", choice="necrotic")
    assert "cast it again on whoever it catches" in bout.notes
    bout.give("Dummy", "Guarded", "resist necrotic")
    assert bout.dealt("cast", "Spirit Guardians", faces=(2, 2, 2, 1)) == 3
    assert bout.turn_left == (0, 1, 1)


def test_anothers_spell_is_not_aimed_again():
    bout = Bout(hero("Ranger", 5), hero("Ranger", 5, id="friend"))
    bout.do("cast", "Hunter's Mark", "Hero", by="Friend")
    bout.do("cast", "Hunter's Mark", "Dummy")
    assert bout.used == ["casts Hunter's Mark"]


def test_divine_intervention_is_any_cleric_spell_up_to_level_5_but_a_reaction():
    bout = Bout(hero("Cleric", 10))
    answers = bout.do("use", "Divine Intervention").returned.answers
    tiers = [BOOK.spells[each].tier for each in answers]
    assert (tiers == sorted(tiers, reverse=True), set(tiers), "Fireball" in answers) == (True, set(range(6)), False)
    question = bout.do("use", "Divine Intervention", "Dummy", choice="Command").returned
    assert (question.action.name, question.action.choices) == ("Divine Intervention", ("Command",))


def test_divine_intervention_takes_one_action_and_no_materials():
    bout = Bout(hero("Cleric", 10), FRIEND)
    bout.hp("Friend", "-100")
    bout.do("use", "Divine Intervention", "Friend", choice="Raise Dead")
    assert (bout["Friend"].hp, bout.turn_left, bout.left("slot 5"), "materials" in bout.notes) == (
        1,
        (0, 1, 1),
        2,
        False,
    )


def test_a_circle_spell_is_cast_once_a_day_at_its_own_level():
    bout = Bout(hero("Druid", 6))
    assert bout.do("use", "Circle Spell").returned.answers == ("Fireball", "Blur", "Burning Hands")
    [save] = bout.do("use", "Circle Spell", "Dummy", choice="Burning Hands", faces=(1, 1, 1, 1)).of(Defended)
    assert (save.check.dc, bout["Dummy"].hp, bout.left("slot 1"), bout.left("Circle Spell")) == (8 + 3 + 2, 197, 4, 0)


def test_a_ritual_in_the_book_is_cast_with_intelligence():
    known, is_prepared = casting.find_spell(hero("Wizard").profile, "Detect Magic")
    assert (known.attribute, is_prepared) == ("int", False)


def test_ritual_can_follow_the_spells_own_choice():
    bout = Bout(hero("Wizard", 5))
    bout.end()
    bout.act(Action(kind="cast", name="Find Familiar", choices=("owl", "ritual")))
    assert [each.name for each in bout.scene.companions_of(bout["Hero"])] == ["Owl"]


def test_a_features_spell_takes_the_choice_after_its_name():
    bout = Bout(hero("Cleric", 10))
    bout.act(Action(kind="use", name="Divine Intervention", choices=("Command", "drop")), "Dummy")
    assert bout.used == ["casts Command (drop)"]
