"""Using gear. The hero has Dex +4, Int +2, Wis +2 and Cha +5. The figures are the SRD's."""

import pytest

from rules.character.effect import Effect
from rules.character.model import Item
from rules.content.equipment import Goods
from rules.engine.actions import Action
from rules.engine.events import AttacksLeft, Checked, Defended
from rules.errors import RuleError
from rules.games.fifth_edition import item_powers, items
from tests.support.fifth_play import BOOK, Bout, hero, mixed
from tests.support.playing import carrying

FRIEND = hero("Fighter", 5, gear="Mace", id="friend")
MISSILES = "Wand of Magic Missiles"
ATTUNED = {name for name, each in BOOK.goods.items() if each.attunement}
FIGHTER, WIZARD, THIEF = ("Fighter", 5), ("Wizard", 5), ("Rogue", 13)


def holding(name, who=FIGHTER, spent=0, dummies=1, **more):
    """It has attuned to the item, if that is needed."""
    item = Item(name=name, spent={"charges": spent} if spent else {}, **{"worn": name in ATTUNED} | more)
    return Bout(carrying(hero(*who), [item]), FRIEND, dummies=dummies)


def stock(bout):
    return [(each.quantity, each.spent.get("charges", 0)) for each in bout["Hero"].gear]


@pytest.mark.parametrize(
    ("carried", "typed", "why"),
    [
        ("Rope", "rope", r"nothing for the bot to roll.*try /gear remove"),
        ("Cloak of Protection", "cloak", r"to roll\. .+ /gear wear puts it on"),
        ("Mace", "mace", r"nothing for the bot to roll\. "),
        ("Acid", "acdi", "carries no .*Did you mean Acid"),
        ("Acid", "qqq", "carries no .*/gear list"),
        ("Wand of Web", "web", "only once you attune"),
        ("Scroll of Fireball", "fireball", "not on Hero's spell list"),
    ],
)
def test_what_cannot_be_used(carried, typed, why):
    with pytest.raises(RuleError, match=why):
        holding(carried, worn=False).do("item", typed)


def test_of_several_powers_it_asks_which():
    bout = holding("Gem of Brightness")
    assert bout.do("item", "gem").returned.answers == ("Gem of Brightness: Beam", "Gem of Brightness: Flare")
    [save] = bout.do("item", "Gem of Brightness: Flare", "Dummy", faces=[1]).of(Defended)
    assert (save.check.dc, bout.used, stock(bout)) == (15, ["uses Flare"], [(1, 5)])
    assert bout.history[0] == "spends 5 charges of Gem of Brightness, leaving 45"


def test_a_potion_is_a_bonus_action_and_is_used_up():
    bout = holding("Potion of Healing", quantity=2)
    bout.hp("Hero", "-20")
    bout.do("item", "potion", faces=(1, 2))
    assert (bout["Hero"].hp, stock(bout), bout.turn_left, bout.used, bout.notes) == (
        24 + 5,
        [(1, 0)],
        (1, 0, 1),
        [],
        "",
    )
    assert "bonus action" in bout.refusal("item", "potion")


def test_a_potion_that_harms_is_drunk_by_its_user():
    bout = holding("Potion of Poison")
    bout.do("item", "potion", faces=[1] * 6)  # 4d6, and a dwarf saves with advantage.
    assert bout.under("Hero") == ["Poisoned"]


def test_a_potion_needs_no_concentration_and_is_not_cast():
    bout = holding("Potion of Gaseous Form")
    bout.give("Hero", "Gagged", "no casting")
    bout.do("item", "potion")
    assert not bout["Hero"].effect("Gaseous Form").sustained and not bout.used


@pytest.mark.parametrize(
    ("name", "who", "more", "why"),
    [
        ("Potion of Healing", FIGHTER, {}, "Hero is at full health"),
        ("Healer's Kit", FIGHTER, {}, "Hero is not dying"),
        ("Pearl of Power", WIZARD, {"choice": "slot 1"}, "has spent no slot 1"),
    ],
)
def test_nothing_is_wasted_by_a_slip(name, who, more, why):
    with pytest.raises(RuleError, match=why):
        holding(name, who).do("item", name, **more)


def test_a_foes_health_is_not_given_away():
    assert holding("Potion of Healing").do("item", "potion", "Dummy").returned is None


def test_a_healers_kit_has_ten_uses():
    bout = holding("Healer's Kit", spent=9)
    bout.hp("Friend", "=0")
    bout.do("item", "kit", "Friend")
    assert (bout["Friend"].state, stock(bout), bout.used, bout.notes) == ("stable", [], [], "")
    assert bout.history[0] == "spends 1 use of Healer's Kit, leaving 0: it is used up"


def test_who_can_use_an_item_and_on_whom():
    bout = holding("Wand of Paralysis", WIZARD, dummies=2)
    with pytest.raises(RuleError, match="reaches 1 target"):
        bout.do("item", "wand", *bout.foes)
    bout.hp("Dummy 1", "=0")
    with pytest.raises(RuleError, match="dead already"):
        bout.do("item", "wand", "Dummy 1")
    bout.hp("Hero", "=0")
    with pytest.raises(RuleError, match="is down"):
        bout.do("item", "wand")


def test_a_wands_spell_is_cast_at_its_level():
    bout = holding(MISSILES)
    assert bout.dealt("item", f"{MISSILES}: Magic Missile, level 2", faces=[1] * 4) == 4 * 2
    assert (bout.used, stock(bout), bout.turn_left) == (["casts Magic Missile (level 2)"], [(1, 2)], (0, 1, 1))
    bout.give("Hero", "Gagged", "no casting")
    with pytest.raises(RuleError, match="under Gagged"):
        bout.do("item", f"{MISSILES}: Magic Missile", "Dummy")


@pytest.mark.parametrize(
    ("quantity", "spent", "faces", "left", "ending"),
    [
        (1, 5, [], [(1, 6)], "leaving 1"),
        (1, 6, [2], [(1, 7)], "leaving 0, and rolls 2 for it on a d20"),
        (1, 6, [20], [(1, 7)], "leaving 0, and rolls 20 for it on a d20"),
        (1, 6, [1], [], "leaving 0, and rolls 1 for it on a d20: it is destroyed"),
        (2, 6, [1], [(1, 0)], "leaving 7, and rolls 1 for it on a d20: it is destroyed"),
    ],
)
def test_a_wands_last_charge_destroys_it_on_a_1(quantity, spent, faces, left, ending):
    bout = holding("Wand of Enemy Detection", spent=spent, quantity=quantity, owned=quantity)
    bout.do("item", "wand", faces=faces)
    assert stock(bout) == left and bout.history[0].endswith(ending)
    assert [each.owned for each in bout["Hero"].gear] == [number for number, _ in left]


@pytest.mark.parametrize(
    ("name", "charges", "why"),
    [
        ("Wand of Secrets", 3, r"0 charges left, and that takes 1\. A long rest"),
        ("Ring of Three Wishes", 3, r"takes 1\.$"),
    ],
)
def test_an_empty_item_stays_and_does_nothing(name, charges, why):
    bout = holding(name, spent=charges - 1)
    bout.do("item", name)
    with pytest.raises(RuleError, match=why):
        bout.do("item", name)


def test_a_daily_power_comes_back_at_dawn():
    bout = holding("Pearl of Power", WIZARD)
    bout.spend("slot 2")
    assert "slot 2" in bout.do("item", "pearl").returned.answers
    bout.do("item", "pearl", choice="slot 2")
    assert (bout.left("slot 2"), bout.history[0]) == (3, "spends 1 daily use of Pearl of Power, leaving 0")
    with pytest.raises(RuleError, match="spent until dawn"):
        bout.do("item", "pearl", choice="slot 2")
    bout.rest("respite")
    assert bout["Hero"].gear[0].spent == {} and not any("charge" in each for each in bout.history)


@pytest.mark.parametrize(
    ("name", "quantity", "spent", "faces", "still_spent"),
    [
        (MISSILES, 1, 5, [3], 1),
        (MISSILES, 1, 2, [6], 0),
        (MISSILES, 2, 8, [1, 6], 8 - 2 - 1),
        (MISSILES, 2, 9, [6, 1], 0),
        ("Gem of Brightness", 1, 5, [], 5),
    ],
)
def test_at_dawn_each_wand_regains_its_own_roll(name, quantity, spent, faces, still_spent):
    bout = holding(name, spent=spent, quantity=quantity)
    bout.rest("respite", faces=faces)
    assert bout["Hero"].gear[0].spent == ({"charges": still_spent} if still_spent else {})
    told = [each for each in bout.history if "charges" in each]
    assert told == [f"regains {spent - still_spent} charges for {name}"] * bool(faces)


def test_a_power_at_will_is_announced_and_spends_nothing():
    bout = holding("Ring of Invisibility")
    bout.do("item", "ring")
    assert (bout.used, stock(bout)) == (["uses Ring of Invisibility"], [(1, 0)])
    assert (
        not any("spends" in each for each in bout.history) and BOOK.goods["Ring of Invisibility"].summary in bout.notes
    )


@pytest.mark.parametrize(
    ("name", "faces", "spent"), [("Wand of Secrets", [6], 0), ("Wand of Secrets", [5], 1), ("Healer's Kit", [], 1)]
)
def test_a_thief_keeps_a_magic_charge_on_a_6(name, faces, spent):
    bout = holding(name, THIEF)
    bout.hp("Friend", "=0")
    bout.do("item", name, *["Friend"] * (not faces), faces=faces)
    assert (stock(bout), bout.turn_left) == ([(1, spent)], (1, 0, 1))
    assert any("spends no charge" in getattr(each, "words", "") for each in bout.scene.events) == (not spent)


def test_fast_hands_falls_back_on_the_action_and_does_not_throw():
    wand, flask = holding("Wand of Secrets", ("Rogue", 3)), holding("Acid", ("Rogue", 3))
    wand.spend("bonus")
    wand.do("item", "wand")
    flask.do("item", "acid", "Dummy")
    assert (wand.turn_left, flask.turn_left) == ((0, 0, 1), (0, 1, 1))


def test_a_flask_takes_one_attack_and_its_dc_goes_by_dex():
    bout = holding("Acid", quantity=3)
    for left in ([1], []):
        done = bout.do("item", "acid", "Dummy", faces=(1, 2, 14))
        assert ([each.number for each in done.of(AttacksLeft)], done.of(Defended)[0].check.dc) == (left, 8 + 3 + 4)
    assert bout["Dummy"].hp == 200 - 6 and "action" in bout.refusal("item", "acid", "Dummy")


def test_a_wand_is_no_part_of_the_attack_action():
    bout = holding("Wand of Secrets")
    bout.do("attack", "Unarmed Strike", "Dummy", options="single")
    assert "action" in bout.refusal("item", "wand")


@pytest.mark.parametrize(
    ("who", "dc"),
    [
        (lambda: hero(*FIGHTER), 8 + 3),
        (lambda: hero(*WIZARD), 8 + 3 + 2),
        (lambda: mixed(Wizard=4, Sorcerer=1), 8 + 3 + 5),
    ],
)
def test_a_staff_casts_with_its_users_best_dc(who, dc):
    caster = who()
    bout = Bout(carrying(caster, [Item(name="Staff of Fire", worn=True)]))
    bout.do("item", "Staff of Fire: Fireball")
    assert f"against DC {dc}." in bout.notes and bout.used == ["casts Fireball"]


@pytest.mark.parametrize(("who", "modifier"), [(FIGHTER, 0), (WIZARD, 2)])
def test_a_staff_heals_with_its_users_modifier(who, modifier):
    bout = holding("Staff of Healing", who)
    bout.hp("Friend", "-20")
    assert bout.dealt("item", "Staff of Healing: Cure Wounds", "Friend", faces=(1, 1)) == -(2 + modifier)


@pytest.mark.parametrize(("name", "bonus"), [("Ring of the Ram: 1 charge", 7), ("Circlet of Blasting", 5)])
def test_an_items_attack_has_its_own_bonus_and_is_an_attack(name, bonus):
    bout = holding(name.partition(":")[0])
    bout.do("use", "Hide", faces=[20])
    assert bout.do("item", name, "Dummy", overruled=True).attacks[0].check.bonus.total == bonus
    assert bout.under("Hero") == []


@pytest.mark.parametrize(
    ("who", "spell", "face", "dc", "is_cast"),
    [
        (WIZARD, "Fireball", None, None, True),
        (WIZARD, "Ice Storm", 12, 14, True),
        (WIZARD, "Ice Storm", 11, 14, False),
        (THIEF, "Burning Hands", None, None, True),
        (THIEF, "Shatter", 1, 12, False),
    ],
)
def test_a_scroll_above_its_reader_takes_a_check_against_10_and_its_level(who, spell, face, dc, is_cast):
    bout = holding(f"Scroll of {spell}", who)
    done = bout.do("item", spell, "Dummy", faces=[face] if face else [])
    assert [each.check.dc for each in done.of(Checked)] == [dc] * bool(dc)
    assert (bool(done.of(Defended)), "fades" not in bout.notes, stock(bout)) == (is_cast, is_cast, [])


def test_a_scroll_is_read_by_the_class_that_casts_highest():
    profile = mixed(Sorcerer=1, Wizard=5).profile
    assert item_powers.reader_of(profile, BOOK.spells["Fireball"]).origin.class_name == "Wizard"
    assert item_powers.reader_of(hero("Warlock", 5).profile, BOOK.spells["Fireball"]).origin.class_name == "Warlock"
    assert item_powers.reader_of(hero("Fighter", race="Infernal Tiefling").profile, BOOK.spells["Fire Bolt"]) is None


@pytest.mark.parametrize(
    ("spell", "is_summed_up"), [("Knock", True), ("Fireball", False), ("Mage Armor", False), ("Phantom Steed", False)]
)
def test_a_scroll_with_no_figures_is_summed_up(spell, is_summed_up):
    bout = holding(f"Scroll of {spell}", WIZARD)
    bout.do("item", spell)
    assert (BOOK.spells[spell].summary in bout.notes) == is_summed_up
    assert ("For the table" in bout.notes) == bool(BOOK.spells[spell].by_hand)


@pytest.mark.parametrize("kind", ["item", "cast"])
def test_a_scrolls_spell_that_lasts_is_aimed_again_with_the_scrolls_numbers(kind):
    bout = Bout(hero("Druid", 6, gear="Scroll of Flame Blade, Potion of Healing"))
    bout.give("Hero", "deafened")
    bout.do("item", "scroll")
    assert "i:Flame Blade" in bout["Hero"].profile.offers()
    done = bout.do(kind, "flame blade", "Dummy", faces=(15, 1, 1, 1))
    assert (done.attacks[0].check.bonus.total, bout["Dummy"].hp) == (5, 200 - 3 - 2)
    assert (bout.used, bout.turn_left) == (["aims Flame Blade"], (0, 0, 1))


def test_only_a_spell_that_repeats_and_is_not_its_own_is_kept_up():
    for who, spell in ((("Druid", 6), "Moonbeam"), (WIZARD, "Blur")):
        bout = holding(f"Scroll of {spell}", who)
        bout.do("item", "scroll")
        assert bout.under("Hero") == [spell] and not item_powers.is_kept_up(bout["Hero"], spell)


@pytest.mark.parametrize(
    ("name", "faces", "dealt"),
    [
        ("Mace of Smiting", (19, 1), 1 + 3 + 1),
        ("Mace of Smiting", (20, 1, 1), 2 + 3 + 1 + 7),
        ("Vicious Weapon", (15, 1, 2, 2), 1 + 3 + 4),
    ],
)
def test_a_magic_weapon_adds_to_a_hit_or_to_a_20(name, faces, dealt):
    assert holding(name, ("Fighter", 1)).dealt("attack", "", options="no mastery", faces=faces) == dealt


def test_a_magic_weapons_save_is_against_its_own_dc():
    done = holding("Sword of Wounding", ("Fighter", 1)).do("attack", "", "Dummy", faces=(15, 1, 1, 1, 14))
    assert [(each.check.dc, each.held) for each in done.of(Defended)] == [(15, False)]


@pytest.mark.parametrize(
    ("name", "more", "power", "stocked"),
    [
        ("Potion of Healing", {"quantity": 3}, "", "×3 · bonus action · "),
        ("Scroll of Fireball", {}, "", "×1 · "),
        ("Gem of Brightness", {"spent": 2}, ": Beam", "48 left · "),
        ("Gem of Brightness", {"quantity": 2}, ": Flare", "costs 5, 100 left · "),
        (MISSILES, {}, ": Magic Missile, level 2", "costs 2, 7 left · "),
        ("Ring of Invisibility", {}, "", ""),
    ],
)
def test_the_menu_says_what_is_left(name, more, power, stocked):
    about = BOOK.spells["Magic Missile"] if name == MISSILES else BOOK.goods.get(name) or BOOK.spells["Fireball"]
    assert holding(name, WIZARD, **more)["Hero"].profile.suggestions("item")[name + power] == stocked + about.summary


def test_what_cannot_be_used_is_not_offered():
    assert holding("Wand of Web", worn=False)["Hero"].profile.suggestions("item") == {}


@pytest.mark.parametrize(("typed", "choices"), [("pearl", ["pact slot", "slot 1", "slot 2", "slot 3"]), ("qqq", [])])
def test_an_items_choices_are_suggested(typed, choices):
    profile = holding("Pearl of Power", WIZARD)["Hero"].profile
    assert sorted(profile.suggestions("choice", Action(kind="item", name=typed))) == choices


@pytest.mark.parametrize(
    ("name", "text"), [(MISSILES, "11 of 14 charges"), ("Healer's Kit", "17 of 20 uses"), ("Acid", ""), ("Mace", "")]
)
def test_a_stacks_charges_are_told_together(name, text):
    assert item_powers.charges_text(BOOK.ware(name), Item(name=name, quantity=2, spent={"charges": 3})) == text


def test_a_flask_with_no_target_does_not_land_on_its_thrower():
    bout = holding("Acid")
    bout.do("item", "acid")
    assert "against DC 15" in bout.notes and bout["Hero"].health.damage == 0


def test_an_item_with_no_bonus_of_its_own_attacks_with_its_users():
    rules = Goods(name="Rod", powers={"Bolt": {"casts": "Guiding Bolt", "at_tier": 3}})
    power = item_powers.ItemPower(Item(name="Rod"), rules, "Bolt", BOOK.spells["Guiding Bolt"])
    use = items._use_of(hero(*WIZARD).profile, power, "")
    assert (use.attack.total, use.skill, use.ability.damage[0].type) == (3 + 2, 3, "radiant")


def test_a_wand_that_was_not_paid_for_leaves_none_owned():
    bout = holding("Wand of Enemy Detection", spent=6, quantity=2)
    bout.do("item", "wand", faces=[1])
    assert [(each.quantity, each.owned) for each in bout["Hero"].gear] == [(1, 0)]


def test_the_check_for_a_scroll_uses_up_what_lasts_for_one_check():
    bout = holding("Scroll of Ice Storm", WIZARD)
    bout.scene.put(bout["Hero"].but(effects=[Effect(name="Helped", ends_on=("check",))]))
    bout.do("item", "scroll")
    assert bout.under("Hero") == []


def test_a_cleric_cannot_read_a_wizards_scroll():
    assert item_powers.reader_of(hero("Cleric", 5).profile, BOOK.spells["Fireball"]) is None


@pytest.mark.parametrize(
    ("typed", "keys"),
    [("Gem of Brightness", ["Beam", "Flare"]), ("potions of healing", ["Drink"]), ("flare", ["Flare"])],
)
def test_an_items_name_means_its_powers_and_no_others(typed, keys):
    carried = tuple(Item(name=each) for each in ("Acid", "Gem of Brightness", "Potion of Healing"))
    assert [each.key for each in item_powers.powers_called(hero(*FIGHTER).profile, carried, typed)] == keys
