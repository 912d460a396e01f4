"""The numbers of spells and features, and numbers by name."""

import pytest

from tests.support.fifth import profile
from tests.support.fifth_sheets import BOOK, bare, refusal, under


def pools(sheet):
    return {name: (each.most, each.per) for name, each in profile(sheet).pools.items()}


def explained(hero, text):
    return [(each.name, each.stat.total, each.value) for each in hero.explain(text)]


def test_each_source_of_spells_has_its_dc_and_attack():
    picks = {"casting ability (Drow)": "int"}
    hero = under(bare("Sorcerer 3, Paladin 2", picks, race="Drow", cha=18, int=12), "+1 spell dc with sorcerer")
    assert explained(hero, "spell dc") == [
        *(("Spell DC (Sorcerer)", 16, "16"), ("Spell DC (Paladin)", 15, "15"), ("Spell DC (Drow)", 12, "12"))
    ]
    assert [total for _, total, _ in explained(hero, "spell attack")] == [7, 7, 4]
    assert "casts no spells" in refusal(profile(bare("Monk 1")).explain, "dc")


def test_the_pools_of_slots_hit_dice_and_features():
    assert pools(bare("Warlock 1, Bard 3", cha=8)) == {
        **{"slot 1": (4, "day"), "slot 2": (2, "day"), "pact slot": (1, "short rest"), "d8": (4, "day")},
        "Bardic Inspiration": (1, "day"),  # At least one.
    }
    assert pools(bare("Monk 2")) == {
        "d8": (2, "day"),
        "Focus Points": (2, "short rest"),
        "Uncanny Metabolism": (1, "day"),
    }


def test_the_free_castings_of_one_spell_add_up():
    picks = {"spells (Magic Initiate, Wizard)": "Detect Magic"}
    assert pools(bare("Monk 3", picks, race="High Elf", background="Sage"))["Detect Magic"] == (2, "day")


def spends_from(classes):
    return {name: each.pool for name, each in profile(bare(classes)).usable.items()}


def test_each_class_has_its_own_channel_divinity():
    assert spends_from("Cleric 2") == dict.fromkeys(
        ["Channel Divinity", "Divine Spark", "Turn Undead"], "Channel Divinity"
    )
    assert spends_from("Cleric 2, Paladin 3") == {
        **dict.fromkeys(["Channel Divinity (Cleric)", "Divine Spark", "Turn Undead"], "Channel Divinity (Cleric)"),
        **dict.fromkeys(["Channel Divinity (Paladin)", "Divine Sense"], "Channel Divinity (Paladin)"),
        "Lay On Hands": "Lay On Hands",
    }
    assert spends_from("Monk 1, Rogue 3") == {"Martial Arts": "", "Steady Aim": ""}


def test_a_use_is_as_its_level_its_choice_and_other_features_make_it():
    cleric = profile(bare("Cleric 7"))
    assert cleric.ability_of(cleric.usable["Divine Spark"].gain, "Divine Spark", "heal").heals == "2d8+wis"
    assert [len(profile(bare(each)).usable["Turn Undead"].ability.damage) for each in ("Cleric 4", "Cleric 5")] == [
        0,
        1,
    ]
    assert not cleric.usable["Divine Spark"].ability.damage
    druid = profile(bare("Druid 5", {"forms (Druid)": "Wolf, Rat"}))
    assert [list(each.names) for each in druid.usable["Wild Shape"].ability.creatures] == [["Wolf"], ["Rat"]]
    assert not druid.usable["Wild Slot"].ability.creatures
    assert druid.usable["Wild Slot"].ability.restores == {"slot 1": "1"}


def test_repelling_blast_alters_only_its_cantrip():
    picks = {"invocations (Warlock)": "Repelling Blast", "cantrips (Warlock)": "Chill Touch"}
    hero = profile(bare("Warlock 2", picks | {"cantrip (Repelling Blast)": "Eldritch Blast"}))
    blast, touch = (hero.altered(BOOK.spells[name], name) for name in ("Eldritch Blast", "Chill Touch"))
    assert (blast.rider.pushes, touch.rider) == (10, None)


def fighter():
    return profile(bare("Fighter 5", background="Criminal", carried="Mace", str=16, wis=12))


def test_why():
    assert explained(fighter(), "proficiency") == [("Proficiency", 3, "")]
    assert explained(fighter(), "passive insight") == [("Passive Insight", 11, "11")]
    assert explained(fighter(), "mace") == [("Mace attack", 6, ""), ("Damage", 3, "1d6+3 bludgeoning")]


@pytest.mark.parametrize(("name", "total"), [("level", 5), ("str", 3), ("mace", 6), ("stealth", 3), ("prof", 3)])
def test_a_name_in_a_roll(name, total):
    assert fighter().in_dice(name).stat.total == total


def test_its_figures():
    figures = fighter().figures()
    assert list(figures.values()) == ["10", "30 ft", "+6", "+0", "+3", "+0", "+1", "+0"]


def test_what_is_suggested():
    hero, names = fighter(), {"Mace", "Passive Perception", "Thieves' Tools", "Stealth", "Spell DC"}
    assert hero.suggestions("weapon") == {"Mace": "+6, 1d6+3 bludgeoning", "Unarmed Strike": "+6, 4 bludgeoning"}
    assert names & {*hero.suggestions("why")} == names - {"Spell DC"}
    assert names & {*hero.suggestions("check")} == {"Thieves' Tools", "Stealth"}
    assert not names & {*hero.suggestions("defend")}
    assert "Spell DC" in profile(bare("Bard 1")).suggestions("why")
