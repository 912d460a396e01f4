"""What a character is offered on its panel and by autocomplete."""

import pytest

from rules.engine.actions import EDGES, Action
from tests.support.fifth_play import BOOK, Bout, hero, mixed


def offered(who, prefix):
    return [key[2:] for key in who.profile.offers() if key.startswith(prefix)]


def toggles(who, kind, name):
    return who.profile.toggles(Action(kind=kind, name=name))


@pytest.mark.parametrize(
    ("name", "level", "picks", "first"),
    [
        ("Wizard", 5, {}, ["w:Mace", "w:Unarmed Strike"]),
        ("Sorcerer", 1, {"cantrips": "Fire Bolt, Acid Splash, Light, Message"}, ["s:Fire Bolt", "w:Mace"]),
        (
            "Sorcerer",
            1,
            {"race": "Infernal Tiefling", "cantrips": "Acid Splash, Light, Message, Mending"},
            ["s:Acid Splash", "w:Mace"],
        ),
        ("Warlock", 5, {"cantrips": "Eldritch Blast, Chill Touch, Poison Spray"}, ["s:Poison Spray", "w:Mace"]),
        ("Paladin", 2, {"fighting_style": "Blessed Warrior"}, ["s:Sacred Flame", "w:Mace"]),
        ("Paladin", 5, {"fighting_style": "Blessed Warrior"}, ["w:Mace", "w:Unarmed Strike"]),
        ("Sorcerer", 1, {"cantrips": "Light, Message, Mending, Mage Hand"}, ["w:Mace", "w:Unarmed Strike"]),
    ],
)
def test_a_caster_with_one_attack_is_offered_its_hardest_cantrip_first(name, level, picks, first):
    """The wizard's Int is below its Str, and the others cast with a higher Cha."""
    assert list(hero(name, level, gear="Mace", **picks).profile.offers())[:2] == first


def test_each_beam_counts_towards_the_hardest_cantrip():
    assert (
        next(iter(hero("Warlock", 5, cantrips="Eldritch Blast, Mage Hand, Chill Touch").profile.offers()))
        == "s:Eldritch Blast"
    )


@pytest.mark.parametrize(
    ("level", "gloss"), [(1, "+5, 1d8+3 bludgeoning · Sap"), (5, "+6, 1d8+3 bludgeoning · ×2 · Sap")]
)
def test_a_weapons_line(level, gloss):
    offer = hero("Fighter", level, gear="Flail").profile.offers()["w:Flail"]
    assert (offer.gloss, offer.several) == (gloss, True)


@pytest.mark.parametrize(
    ("name", "level", "powers"),
    [
        ("Fighter", 5, ["Second Wind", "Action Surge"]),
        ("Wizard", 5, []),
        ("Sorcerer", 5, ["Innate Sorcery", "Font of Magic"]),
        ("Cleric", 2, ["Divine Spark (heal)", "Divine Spark (radiant)", "Divine Spark (necrotic)", "Turn Undead"]),
        ("Paladin", 3, ["Lay On Hands", "Lay On Hands (poison)", "Divine Sense", "Sacred Weapon"]),
        ("Rogue", 3, ["Steady Aim", "Fast Hands"]),
    ],
)
def test_the_panel_has_no_button_option_or_mere_pool(name, level, powers):
    assert offered(hero(name, level), "p:") == ["Stonecunning", *powers]


@pytest.mark.parametrize(
    ("name", "level", "key", "aim", "several"),
    [
        ("Monk", 2, "p:Martial Arts", "foes", True),
        ("Cleric", 10, "p:Divine Intervention", "foes", True),
        ("Fighter", 1, "p:Second Wind", "nobody", False),
        ("Warlock", 1, "s:Mage Armor", "nobody", False),
        ("Wizard", 1, "s:Mage Armor", "friends", False),
    ],
)
def test_whom_an_offer_is_for(name, level, key, aim, several):
    offer = hero(name, level).profile.offers()[key]
    assert (offer.aim, offer.several) == (aim, several)


def test_a_higher_slot_changes_only_the_chosen_spell():
    offers = hero("Cleric", 5).profile.offers(Action(kind="cast", name="Hold Person", tier=3))
    assert (offers["s:Hold Person"].ability.targets, offers["s:Command"].ability.targets) == (2, 1)


def test_spells_for_a_fight_are_offered_and_those_of_story_alone_come_last():
    cleric = offered(hero("Cleric", 5), "s:")
    assert "Prayer of Healing" not in cleric and "Shield" not in offered(hero("Wizard", 5), "s:")
    druid = offered(hero("Druid", 6, cantrips="Druidcraft, Spare the Dying, Guidance"), "s:")
    assert max(map(druid.index, ("Dispel Magic", "Revivify", "Spare the Dying"))) < druid.index("Druidcraft")
    gloss = hero("Cleric", 5).profile.offers()["s:Healing Word"].gloss
    assert gloss == f"level 1 · bonus action · {BOOK.spells['Healing Word'].summary}"


@pytest.mark.parametrize(
    ("name", "level", "weapon", "own"),
    [
        ("Fighter", 1, "Mace", []),
        ("Fighter", 5, "Javelin", ["g:thrown", "o:single", "o:no mastery"]),
        ("Fighter", 1, "Longsword", ["g:two hands"]),
        ("Rogue", 1, "Club", ["o:offhand", "o:sneak"]),
        ("Monk", 5, "Mace", ["o:Stunning Strike", "o:single"]),
        ("Monk", 5, "Longbow", ["o:single"]),
        ("Paladin", 2, "Longbow", []),
        ("Ranger", 5, "Mace", ["o:Ensnaring Strike", "o:Ensnaring Strike 2", "o:single"]),
    ],
)
def test_a_weapons_toggles(name, level, weapon, own):
    who = hero(name, level, gear="Mace, Javelin, Longsword, Club, Dagger, Longbow")
    anyones = [*EDGES, "o:opportunity", "o:knockout", "o:grapple", "o:shove", "o:trip"]
    assert sorted(toggles(who, "attack", weapon)) == sorted(own + anyones)


@pytest.mark.parametrize(("gear", "is_offered"), [("Longsword", True), ("Longsword, Shield", False)])
def test_two_hands_are_not_offered_beside_a_shield(gear, is_offered):
    assert ("g:two hands" in toggles(hero("Fighter", gear=gear), "attack", "Longsword")) == is_offered


def test_power_word_kill_is_not_story_alone():
    spells = offered(hero("Bard", 20), "s:")
    assert spells.index("Power Word Kill") < spells.index("Mage Hand")


def test_only_unarmed_strikes_give_a_feature_toggles():
    monk = hero("Monk", 5)
    flurry = {f"o:Open Hand Technique ({each})" for each in ("addle", "push", "topple")}
    assert set(toggles(monk, "use", "Martial Arts")) == {*EDGES, "o:Stunning Strike"}
    assert set(toggles(monk, "use", "Flurry of Blows")) == {*EDGES, "o:Stunning Strike", "o:single", *flurry}
    assert (
        toggles(monk, "use", "Patient Defense")
        == toggles(monk, "use", "Dash")
        == toggles(monk, "item", "Martial Arts")
        == {}
    )


@pytest.mark.parametrize(
    ("spell", "keys"),
    [
        ("Shocking Grasp", ["x:Quickened", *EDGES]),
        ("Hold Person", ["t:3", "x:Quickened", "x:Twinned"]),
        ("Shield", ["t:2", "t:3"]),
    ],
)
def test_a_spells_toggles(spell, keys):
    assert sorted(toggles(hero("Sorcerer", 5, metamagic="Quickened Spell, Twinned Spell"), "cast", spell)) == sorted(
        keys
    )


@pytest.mark.parametrize(
    ("option", "name", "suggested"),
    [
        ("metamagic", None, ["empowered", "quickened"]),
        ("tier", "Hold Person", ["2", "3"]),
        ("tier", "Detect Magic", ["0", "1", "2", "3"]),
        ("tier", "Light", []),
        ("tier", "qqq", []),
        ("choice", "Chromatic Orb", ["acid", "cold", "fire", "lightning", "poison", "thunder"]),
        ("choice", None, []),
    ],
)
def test_what_is_suggested_for_a_spell(option, name, suggested):
    assert sorted(hero("Sorcerer", 5).profile.suggestions(option, name and Action(kind="cast", name=name))) == suggested


def test_what_is_suggested_for_a_feature():
    profile = hero("Monk", 5).profile
    usable = profile.suggestions("use")
    assert usable["Martial Arts"] == "One unarmed strike." and "Stunning Strike" not in usable
    assert {"stunning strike", "knockout"} <= set(profile.suggestions("options"))
    assert "heal" in hero("Cleric", 2).profile.suggestions("choice", Action(kind="use", name="spark"))


def test_a_cantrip_comes_first_if_any_casting_modifier_is_above_the_weapons():
    bout = Bout(hero("Wizard"))
    bout.give("Hero", "As Clever As Strong", "+2 int")
    firsts = [next(iter(each.profile.offers()))[0] for each in (bout["Hero"], mixed(Wizard=1, Sorcerer=1))]
    assert firsts == ["w", "s"]
