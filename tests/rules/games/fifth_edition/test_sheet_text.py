"""What the chat says of a character, with the lines that the printed page shares."""

import pytest

from rules.games import hero_of, text_of
from rules.games.fifth_edition import sheet_lines
from tests.support.fifth import profile
from tests.support.fifth_sheets import BOOK, bare, changed, in_play, picking, with_health, with_step, written_in


def said(lines):
    return [" ".join(filter(None, [each.mark, each.name, each.value, each.detail])) for each in lines]


def sections(sheet):
    return {each.title: said(each.lines) for each in text_of(hero_of(sheet)).sections(False)}


def test_who_it_is_with_its_write_ins_marked():
    sheet = written_in(written_in(bare("Monk 3", background="Sage"), "races", "Ox"), "subclasses", "Mist")
    sheet = picking(sheet, {"subclass (Monk)": "Mist"})
    ox, mist = sheet.build.write_ins
    sheet = sheet.with_build(write_ins=(ox.but(approved=True), mist))
    assert (text_of(sheet).identity(), text_of(sheet).progress()) == (["Ox†", "Monk 3 (Mist†)", "Sage"], "900 XP")
    assert sections(sheet)["† Written in"] == ["Ox", "Mist (not yet approved)"]
    assert {"Ox†", "Martial Arts"} <= {*sections(sheet)["Features"]}
    assert (text_of(bare()).identity(), sections(bare())) == (["", "", ""], {})


def test_vitals():
    text = text_of(with_health(bare("Fighter 3, Wizard 2", dex=14), spent={"d10": 1, "d6": 5}))
    assert said(text.vitals()) == ["AC 12", "Speed 30 ft", "Init +2", "Prof +3", "Hit Dice 2/3 d10 + 0/2 d6"]
    assert said(text.party_figures()) == ["Level 5", "AC 12", "Passive Perception 10"]


def test_saves_and_trained_skills():
    sheet = bare(
        "Rogue 1", {"skills (Rogue)": "Stealth, Insight", "expertise (Rogue)": "Stealth"}, worn="Padded Armor", dex=16
    )
    found = sections(sheet)
    assert found["Saves"] == ["Str +0", "● Dex +5", "Con +0", "● Int +2", "Wis +0", "Cha +0"]
    assert found["Skills (◆ expertise)"] == [
        *("Insight +2", "◆ Stealth +7 disadv.", "Thieves' Tools +5", "Passive Perception 10")
    ]
    assert found["Languages"] == ["Common", "Thieves' Cant"]
    assert sections(bare("Barbarian 2"))["Saves"][1] == "Dex +0 adv."


def test_a_feature_is_listed_once_and_not_if_its_pick_is_shown():
    picks = {
        "fighting style (Fighter)": "Defense",
        "feat (Fighter 4)": "Ability Score Improvement",
        "size (Human)": "Small",
    }
    found = sections(bare("Fighter 11, Ranger 1", picks, race="Human"))
    assert found["Features"] == [
        *("Resourceful", "Skillful", "Defense", "Tactical Mind", "Tactical Shift", "Tactical Master"),
        *("Two Extra Attacks", "Spellcasting", "Favored Enemy"),
    ]
    assert found["Uses left"] == [
        "Second Wind 4/4",
        "Action Surge 1/1",
        "Indomitable 1/1",
        "Hunter's Mark (no slot) 2/2",
    ]
    assert "Attacks (3 per Attack action)" in found


def test_only_the_last_extra_attack_is_listed():
    assert [name for name in sections(bare("Fighter 20"))["Features"] if "Extra" in name] == ["Three Extra Attacks"]


def test_a_cantrip_is_among_the_attacks_only_if_it_rolls_and_deals_damage():
    sheet = written_in(written_in(bare("Bard 1"), "spells", "Hush (cantrip, wis save)"), "spells", "Zap (cantrip, 1d4)")
    assert sections(picking(sheet, {"cantrips (Bard)": "Hush, Zap"}))["Attacks"] == ["Unarmed Strike +2 1 bludgeoning"]


def test_a_use_that_comes_back_each_turn_is_not_counted():
    hero = profile(bare("Rogue 19", {"feat (Rogue 19)": "Boon of Combat Prowess"}))
    assert (sheet_lines.counted_pools(hero), list(hero.feature_pools)) == ([], ["Boon of Combat Prowess"])


def attack_lines(*arguments, **more):
    return said(sheet_lines.attack_lines(profile(bare(*arguments, **more))))


def test_cantrips_that_deal_damage_come_before_weapons_until_extra_attack():
    picks = {
        "cantrips (Sorcerer)": "Light, Acid Splash, Sorcerous Burst, Fire Bolt",
        "spells (Sorcerer)": "Burning Hands",
    }
    assert attack_lines("Sorcerer 1, Rogue 3", picks, cha=16) == [
        *(
            "Acid Splash DC 13 1d6 acid · Dex save",
            "Fire Bolt +5 1d10 fire",
            "Sorcerous Burst +5 1d8 · each 8 adds a die",
        ),
        *("Unarmed Strike +2 1 bludgeoning", "Sneak Attack +2d6 once a turn"),
    ]
    picks = {"cantrips (Warlock)": "Eldritch Blast", "invocations (Warlock)": "Agonizing Blast"}
    picks |= {"cantrip (Agonizing Blast)": "Eldritch Blast", "masteries (Fighter)": "Maul"}
    assert attack_lines("Fighter 5, Warlock 2", picks, carried="Maul", str=14, cha=16) == [
        *(
            "Maul +5 2d6+2 bludgeoning · Topple",
            "Unarmed Strike +5 3 bludgeoning",
            "Eldritch Blast +6 1d10+3 force · 2 attacks",
        )
    ]


def test_spells_by_source_and_by_level():
    picks = {"spells (Bard)": "Bane, Sleep", "casting ability (Drow)": "cha"}
    sheet = with_health(bare("Bard 3, Warlock 3", picks, race="Drow", cha=16), spent={"slot 1": 1})
    assert sections(sheet)["Spells"] == [
        *("Bard / Warlock DC 14 attack +6 · Cha", "Pact slots 2/2 level 2", "Cantrips Dancing Lights"),
        *("Level 1 3/4 Bane, Faerie Fire, Sleep", "Level 2 2/2 Darkness"),
    ]
    assert sections(picking(sheet, {"casting ability (Drow)": "wis"}))["Spells"][1] == "Drow DC 11 attack +3 · Wis"


def test_untrained_armor_is_a_warning():
    sheet = bare("Wizard 1", worn="Hide Armor; Shield")
    assert sections(sheet)["Armor"] == [
        "Untrained in Hide Armor: no casting, and disadvantage on Str and Dex rolls",
        "Untrained in Shield: it adds no AC",
    ]
    glosses = [text_of(bare("Rogue 1")).armor_gloss(BOOK.armor[name]) for name in ("Leather Armor", "Ring Mail")]
    assert glosses == ["AC 11 + Dex", "AC 14, untrained"]


def test_notes_on_items():
    sheet = bare(
        worn="+1 Plate Armor; +1 Shield; Ring of Warmth",
        carried="Hide Armor; Cloak of Protection; an idol",
        race="Gnome",
    )
    text = text_of(sheet)
    notes = ["".join(text.item_notes(item)) for item in sheet.character.gear]
    assert notes == ["AC 19", "+3 AC", "", "", "not attuned", ""]
    assert said(text.holdings()) == ["Load 83 lb of 150 lb", "Attuned 1 of 3"]
    assert (text.has_small_gear, text_of(bare().with_build(scores=None)).holdings()) == (False, [])


def moved(before, after):
    lines, warnings = text_of(after).moved_by_gear(text_of(before))
    return said(lines), warnings


def test_what_a_change_of_gear_moves_and_warns_of():
    unarmored, mailed = bare("Fighter 1", carried="Chain Mail", str=12), bare("Fighter 1", worn="Chain Mail", str=12)
    noisy = "Chain Mail gives disadvantage on Stealth"
    assert moved(unarmored, mailed) == (["AC 16", "Speed 20 ft"], ["Chain Mail needs Str 13: 10 ft slower", noisy])
    assert moved(mailed, mailed) == ([], [])
    assert moved(unarmored, bare("Fighter 1", worn="Chain Mail; Shield", str=13))[1] == [noisy]
    assert moved(unarmored, bare("Fighter 1", worn="Chain Mail; Boots of Striding and Springing"))[1] == [noisy]
    full = bare("Fighter 1", carried="Chest*6")
    assert moved(unarmored, full)[1] == []
    assert moved(full, changed(full, coins=1))[1] == ["Over the 150 lb that it can carry: speed 5 ft"]


def test_the_summary_of_an_export():
    sheet = with_health(bare("Warlock 2, Wizard 3", carried="Chest*6", cha=16), spent={"pact slot": 1, "d6": 1})
    summary = text_of(sheet).summary()
    assert (summary["slots"], summary["hit_dice"], summary["spell_dc"]) == ({"1": [5, 6], "2": [2, 2]}, [4, 5], 14)
    assert (summary["load"], text_of(changed(sheet, coins=1)).summary()["load"]) == ("light", "overloaded")
    assert text_of(bare("Warlock 3")).summary()["slots"] == {"2": [2, 2]}
    assert text_of(bare("Monk 1")).summary()["slots"] == {}


@pytest.mark.parametrize(
    ("classes", "xp", "line"),
    [
        ("Monk 1", 100, "100 XP, 200 short of level 2"),
        ("Monk 1", 900, "900 XP, and 2 levels to take with `/level`"),
        ("Monk 20", 0, "355,000 XP"),
    ],
)
def test_what_follows_an_award(classes, xp, line):
    assert text_of(with_step(in_play(bare(classes)), "experience", xp)).after_award() == line


def test_advice():
    due = text_of(bare("Monk 1", rules={"level": 2}))
    assert (list(due.unspent()), due.play_advice()) == (["1 level"], "A level is due: take it with `/level`.")
    assert text_of(bare("Monk 1")).play_advice() == "Make 4 open choices with `/choose`."
