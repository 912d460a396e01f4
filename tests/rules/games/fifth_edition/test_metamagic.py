"""Which metamagic a spell can have, and what it costs. The figures are the SRD's."""

import pytest

from rules.engine.actions import Action
from rules.errors import RuleError
from rules.games.fifth_edition import metamagic
from tests.support.fifth_play import BOOK, Bout, hero


def boost(word):
    return BOOK.metamagic.get(f"{word} Spell") or BOOK.metamagic[word]


def sorcerer(*words, level=5):
    return hero("Sorcerer", level, metamagic=", ".join(f"{each} Spell" for each in words))


@pytest.mark.parametrize(
    ("word", "fitting", "unfitting"),
    [
        ("Quickened", "Fire Bolt", "Misty Step"),
        ("Quickened", "Fireball", "Identify"),
        ("Twinned", "Hold Person", "Fireball"),
        ("Careful", "Fireball", "Fire Bolt"),
        ("Heightened", "Command", "Magic Missile"),
        ("Empowered", "Chromatic Orb", "Hold Person"),
        ("Overchannel", "Magic Missile", "Fire Bolt"),
        ("Overchannel", "Cone of Cold", "Chain Lightning"),
        ("Overchannel", "Fireball", "Fly"),
        ("Transmuted", "Chromatic Orb", "Magic Missile"),
        ("Extended", "Hold Person", "Shield"),
        ("Extended", "Mage Armor", "Fireball"),
        ("Distant", "Shocking Grasp", "Burning Hands"),
    ],
)
def test_what_each_fits(word, fitting, unfitting):
    def fits(name):
        spell = BOOK.spells[name]
        plain, higher = (spell.at(spell.tier + more, spell.tier) for more in (0, 1))
        return metamagic.fits(boost(word), spell, plain, higher, spell.tier)

    assert (fits(fitting), fits(unfitting)) == (True, False)


@pytest.mark.parametrize(
    ("word", "spell", "feet", "takes", "more_effects"),
    [
        ("Distant", "Fireball", 300, "action", 0),
        ("Distant", "Fly", 30, "action", 0),
        ("Distant", "Find Familiar", 20, "action", 0),
        ("Quickened", "Fly", 5, "bonus", 0),
        ("Extended", "Fly", 5, "action", 1),
        ("Extended", "Mage Armor", 5, "action", 0),
    ],
)
def test_what_each_changes(word, spell, feet, takes, more_effects):
    plain = BOOK.spells[spell]
    changed = metamagic.applied(plain, [boost(word)])
    assert (changed.feet, changed.takes, len(changed.effects) - len(plain.effects)) == (feet, takes, more_effects)


def test_a_spell_takes_one_metamagic_and_empowered_beside_it():
    typed = metamagic.typed(sorcerer("Quickened", "Empowered").profile, "Quickened Spell + empowered, quickened")
    assert [each.name for each in typed] == ["Quickened Spell", "Empowered Spell"]
    with pytest.raises(RuleError, match="takes 1 metamagic"):
        metamagic.typed(sorcerer("Quickened", "Subtle").profile, "quickened and subtle")
    with pytest.raises(RuleError, match="knows no metamagic"):
        metamagic.typed(hero("Wizard").profile, "subtle")


@pytest.mark.parametrize(("text", "choices"), [("transmuted to Cold", ()), ("transmuted", ("fire", "to cold"))])
def test_the_new_type_is_typed_or_chosen(text, choices):
    assert metamagic.new_type([boost("Transmuted")], Action(kind="cast", metamagic=text, choices=choices)) == "cold"


def test_a_transmuted_spell_deals_the_new_type():
    bout = Bout(sorcerer("Transmuted", "Twinned"))
    bout.give("Dummy", "Guarded", "immune fire")
    assert "to acid" in bout.do("cast", "Burning Hands", "Dummy", metamagic="transmuted").returned.answers
    assert bout.dealt("cast", "Burning Hands", metamagic="transmuted", choice="to acid", faces=(1, 1, 1, 1)) == 3


def test_a_twinned_spell_is_a_level_higher_for_the_same_slot():
    bout = Bout(sorcerer("Transmuted", "Twinned"), dummies=2)
    with pytest.raises(RuleError, match="changes nothing"):
        bout.do("cast", "Fireball", metamagic="twinned")
    bout.do("cast", "Hold Person", *bout.foes, metamagic="twinned", faces=(1, 1))
    assert bout.used == ["casts Hold Person (level 3, Twinned Spell)"]
    assert (bout.left("slot 2"), bout.left("Sorcery Points"), bout.under("Dummy 2")) == (2, 4, ["Hold Person"])


@pytest.mark.parametrize(("points", "is_cast"), [(3, True), (2, False)])
def test_the_points_add_up(points, is_cast):
    bout = Bout(sorcerer("Quickened", "Empowered"))
    bout.spend("Sorcery Points", 5 - points)
    done = bout.do("cast", "Fireball", "Dummy", metamagic="quickened, empowered")
    assert (done.returned is None, bout.left("Sorcery Points")) == (is_cast, 0 if is_cast else points)


def test_a_quickened_spell_and_one_above_a_cantrip_never_share_a_turn():
    bout, quickened = Bout(sorcerer("Quickened", "Empowered")), {"metamagic": "quickened"}
    bout.do("cast", "Shocking Grasp", "Dummy", **quickened)
    assert "only cantrips" in bout.refusal("cast", "Fireball") and not bout.do("cast", "Light").returned
    bout.turn()
    bout.do("cast", "Fireball")
    assert "not quickened" in bout.refusal("cast", "Light", **quickened)
    assert bout.do("cast", "Light", overruled=True, **quickened).returned is None
    bout.spend("Sorcery Points", -5)
    bout.turn()
    bout.do("cast", "Light")
    assert bout.do("cast", "Fireball", **quickened).returned is None


def test_arcane_apotheosis_frees_one_metamagic_a_turn():
    bout = Bout(sorcerer("Quickened", "Empowered", level=20))
    bout.do("use", "Innate Sorcery")
    for left in (20 - 1, 20 - 1 - 3):
        bout.do("cast", "Shocking Grasp", "Dummy", metamagic="quickened, empowered", overruled=True)
        assert bout.left("Sorcery Points") == left


def test_a_lone_metamagic_is_free_under_arcane_apotheosis():
    bout = Bout(sorcerer("Quickened", "Empowered", level=20))
    bout.do("use", "Innate Sorcery")
    assert bout.dealt("cast", "Fireball", metamagic="empowered") and bout.left("Sorcery Points") == 20
