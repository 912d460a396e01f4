"""What each kind of choice offers, refuses and recommends."""

import pytest

from rules.content.installed import InstalledPacks
from rules.games.fifth_edition import options
from tests.support.fifth_sheets import BOOK, bare, choice, in_play, picking, with_pack, written_in

HOMEBREW = with_pack("""
weapons.Cudgel.damage = "1d6"
feats.Polymath.choices.lore = { kind = "proficiency" }
feats.Scion.choices.gift = { kind = "feat" }
""")
NOT_LISTED = "is not on its list"
ASI = "Ability Score Improvement"


def why(sheet, label, *picks, fresh=True):
    found = [options.why_not(sheet, choice(sheet, label), pick, fresh) for pick in picks]
    return found if len(picks) > 1 else found[0]


def offered(sheet, label):
    return list(options.offers(sheet, choice(sheet, label)))


def test_groups():
    groups = [options.groups_of(BOOK, name) for name in ("Arcana", "Lute", "Sylvan", "Rope")]
    assert groups == [{"skills"}, {"tools", "musical instruments"}, {"languages", "rare languages"}, set()]


def test_weapon_proficiency_goes_by_category_and_property():
    rogue, names = bare("Rogue 1"), ("Mace", "Rapier", "Hand Crossbow", "Longsword", "Unarmed Strike")
    assert [options.is_proficient(rogue, BOOK.weapons.entries[name]) for name in names] == [
        True,
        True,
        True,
        False,
        True,
    ]


def test_a_proficiency_is_on_its_list_and_new():
    sheet = bare(
        "Fighter 1", {"skills (Elf)": "Insight", "skills (Fighter)": "History"}, race="Elf", background="Soldier"
    )
    assert why(sheet, "skills (Fighter)", "Survival", "Arcana", "Athletics", "Insight", "History") == [
        *("", NOT_LISTED, "already comes from Soldier", "is already picked for skills (Elf)", "is picked already")
    ]
    assert why(sheet, "tools (Soldier)", "Dice Set", "Lute") == ["", NOT_LISTED]
    assert why(sheet, "languages (origin)", "Giant", "Sylvan") == ["", NOT_LISTED]
    anything = bare("Monk 4", {"feat (Monk 4)": "Polymath"}, book=HOMEBREW)
    assert why(anything, "lore (Polymath)", "Sylvan", "Rope") == ["", NOT_LISTED]


def test_of_two_choices_with_one_pick_the_earlier_keeps_it():
    sheet = bare("Fighter 1", {"skills (Fighter)": "Insight"}, race="Elf")
    assert why(sheet, "skills (Elf)", "Insight") == "is already picked for skills (Fighter)"
    both = picking(sheet, {"skills (Elf)": "Insight"})
    assert options.why_not(both, choice(both, "skills (Elf)"), "Insight") == ""
    assert why(both, "skills (Fighter)", "Insight", fresh=False) == "is already picked for skills (Elf)"


def test_expertise_needs_proficiency():
    sheet = bare("Wizard 2, Rogue 1", {"skills (Wizard)": "Arcana, Insight", "expertise (Wizard)": "Arcana"})
    assert offered(sheet, "expertise (Rogue)") == ["Insight"]
    assert why(sheet, "expertise (Wizard)", "Insight", "History") == [NOT_LISTED, "needs proficiency first"]


def test_masteries_and_pact_weapons():
    picks = {"masteries (Rogue)": "Dagger", "invocations (Warlock)": "Pact of the Blade"}
    sheet = bare("Rogue 1, Warlock 1", picks, book=HOMEBREW)
    assert why(sheet, "masteries (Rogue)", "Sling", "Maul", "Cudgel", "Unarmed Strike", "Gone") == [
        *("", "needs proficiency first", "has no mastery", NOT_LISTED, "is not in this campaign's rulebook")
    ]
    assert why(sheet, "pact weapon (Pact of the Blade)", "Maul", "Sling") == ["", NOT_LISTED]


def test_a_feat_has_a_category_a_level_and_prerequisites():
    sheet = bare("Monk 8", {"feat (Monk 4)": "Alert"}, background="Soldier", dex=13)
    assert why(sheet, "feat (Monk 8)", "Grappler", "Subtle Spell", "Boon of Fate", "Alert", "Savage Attacker") == [
        *("", NOT_LISTED, "needs level 19", "is already picked for feat (Monk 4)", "already comes from Soldier")
    ]
    assert why(bare("Monk 4"), "feat (Monk 4)", "Grappler", ASI) == ["needs Strength 13 or Dexterity 13", ""]
    assert why(bare("Paladin 2"), "fighting style (Paladin)", "Blessed Warrior", "Druidic Warrior") == ["", NOT_LISTED]
    assert why(bare("Monk 4", {"feat (Monk 4)": "Scion"}, book=HOMEBREW), "gift (Scion)", "Subtle Spell") == ""
    assert why(written_in(bare("Paladin 2"), "feats", "Duelist"), "fighting style (Paladin)", "Duelist") == ""


def test_only_a_repeatable_feat_is_picked_twice():
    sheet = bare("Warlock 2", {"invocations (Warlock)": "Lessons of the First Ones, Eldritch Mind"})
    assert why(sheet, "invocations (Warlock)", "Lessons of the First Ones", "Eldritch Mind") == [
        "",
        "is picked already",
    ]


def test_an_increase_adds_2_at_most_and_stops_at_20():
    sheet = bare("", {"boosts (Soldier)": "str, str, dex"}, background="Soldier", dex=19, con=19)
    assert why(sheet, "boosts (Soldier)", "str", "dex", "con", "int", "luck") == [
        *("can rise by 2 at most", "cannot pass 20", "", NOT_LISTED, NOT_LISTED)
    ]
    assert why(sheet, "boosts (Soldier)", "str", "dex", fresh=False) == ["", ""]
    assert offered(bare(background="Custom"), "boosts (Custom)") == ["str", "dex", "con", "int", "wis", "cha"]


@pytest.mark.parametrize(
    ("classes", "label", "spell", "saying"),
    [
        ("Bard 1", "cantrips (Bard)", "Light", ""),
        ("Bard 1", "cantrips (Bard)", "Sleep", "is a level 1 spell, and this takes cantrips"),
        ("Bard 1", "cantrips (Bard)", "Fire Bolt", "is no Bard spell"),
        ("Bard 1", "spells (Bard)", "Light", "is a cantrip, and this takes level 1"),
        ("Bard 3", "spells (Bard)", "Shatter", ""),
        ("Bard 3, Wizard 5", "spells (Bard)", "Fear", "is a level 3 spell, and this takes level 1 to 2"),
        ("Bard 9", "spells (Bard)", "Fireball", "is no Bard spell"),
        pytest.param("Bard 10", "spells (Bard)", "Fireball", "", id="Magical Secrets"),
        ("Bard 10", "spells (Bard)", "Hex", "is no Bard spell"),
        ("Bard 10", "cantrips (Bard)", "Fire Bolt", "is no Bard spell"),
        ("Bard 10, Sorcerer 1", "spells (Sorcerer)", "Bless", "is no Sorcerer spell"),
        ("Warlock 11", "arcanum 6 (Warlock)", "Eyebite", ""),
        ("Warlock 11", "arcanum 6 (Warlock)", "Hex", "is a level 1 spell, and this takes level 6"),
        ("Wizard 1", "spells (Wizard)", "Sleep", "is not in the spellbook"),
        ("Ranger 1", "spells (Ranger)", "Hunter's Mark", "is always prepared, from Favored Enemy"),
        pytest.param("Druid 1, Bard 1", "spells (Bard)", "Speak with Animals", "", id="another class's is apart"),
    ],
)
def test_a_spell_is_of_its_class_and_level(classes, label, spell, saying):
    assert why(bare(classes), label, spell) == saying


def test_a_spell_that_takes_an_hour_is_not_mastered():
    wizard = bare("Wizard 18", {"spellbook (Wizard)": "Find Familiar"})
    assert why(wizard, "mastered spell 1 (Wizard)", "Find Familiar") == "does not take an action to cast"


def test_spells_of_a_school_a_kind_or_the_spellbook():
    picks = {"subclass (Wizard)": "Evoker", "spellbook (Wizard)": "Shield, Sleep, Shatter", "spells (Wizard)": "Sleep"}
    wizard = written_in(bare("Wizard 18", picks), "spells", "Grave Bell")
    assert why(wizard, "evocations (Evoker)", "Fireball", "Fly", "Shatter", "Grave Bell") == [
        *("", "is not of the evocation school", "is already picked for spellbook (Wizard)", "")
    ]
    assert why(wizard, "mastered spell 1 (Wizard)", "Sleep", "Shield") == ["", "does not take an action to cast"]
    assert (offered(wizard, "spells (Wizard)"), why(wizard, "spells (Wizard)", "Sleep", fresh=False)) == (
        ["Shatter", "Shield"],
        "",
    )
    tome = bare("Warlock 1", {"invocations (Warlock)": "Pact of the Tome"})
    assert why(tome, "rituals (Pact of the Tome)", "Alarm", "Bless") == ["", "is not a ritual"]


def test_a_drafts_spellbook_gained_only_two_spells_a_level():
    label, second = "spellbook (Wizard)", "Shatter, Web"
    sheet = bare("Wizard 3", {label: second})
    assert why(bare("Wizard 3", {label: "Sleep, Web"}), label, "Blur") == ""
    assert why(sheet, label, "Blur", "Sleep") == [
        "is too high: by this level, only 2 of its spells can be above level 1",
        "",
    ]
    assert why(in_play(sheet), label, "Blur") == ""
    over = bare("Wizard 3", {label: f"{second}, Blur"})
    assert (why(over, label, "Sleep"), why(over, label, "Blur", fresh=False)) == ("", "")


def test_an_invocation_takes_a_warlock_cantrip_that_suits_it_once():
    picks = {"cantrips (Warlock)": "Eldritch Blast, Sacred Flame, Mage Hand"}
    picks |= {"invocations (Warlock)": "Agonizing Blast, Agonizing Blast, Repelling Blast, Agonizing Blast"}
    sheet = bare("Warlock 5", picks | {"cantrip (Agonizing Blast)": "Eldritch Blast"})
    assert why(sheet, "cantrip (Agonizing Blast 2)", "Eldritch Blast", "Sacred Flame", "Mage Hand", "Fire Bolt") == [
        *("already has that invocation", "", *["is not one of its cantrips that deals damage"] * 2)
    ]
    assert why(sheet, "cantrip (Repelling Blast)", "Eldritch Blast", "Sacred Flame") == [
        *("", "is not one of its cantrips that has an attack roll")
    ]


@pytest.mark.parametrize(
    ("level", "beast", "saying"),
    [
        (2, "Wolf", ""),
        (2, "Skeleton", "is not a beast"),
        (2, "Swarm of Rats", "is not a beast"),
        (3, "Ape", "has a challenge rating of 1/2, and this takes up to 0.25"),
        (4, "Ape", ""),
        (7, "Owl", "flies, which needs level 8"),
        (8, "Owl", ""),
    ],
)
def test_wild_shapes(level, beast, saying):
    assert why(bare(f"Druid {level}"), "forms (Druid)", beast) == saying


def test_subclasses_lineages_and_options():
    sheet = written_in(bare("Rogue 3", race="Gnome", background="Sage"), "subclasses", "Spy")
    assert offered(sheet, "subclass (Rogue)") == ["Spy", "Thief"]
    assert why(sheet, "subclass (Rogue)", "Champion") == "is for a Fighter"
    assert offered(sheet, "lineage (Gnome)") == ["Forest Gnome", "Rock Gnome"]
    assert offered(sheet, "casting ability (Magic Initiate, Wizard)") == ["int", "wis", "cha"]
    assert why(sheet, "equipment (Rogue)", "B", "C") == ["", NOT_LISTED]


def test_a_ban_stops_only_a_fresh_pick():
    sheet = bare("Bard 1", {"cantrips (Bard)": "Light"}, rules={"banned": ("Light", "Message")})
    assert why(sheet, "cantrips (Bard)", "Message") == "is banned in this campaign"
    assert why(sheet, "cantrips (Bard)", "Light", fresh=False) == ""


def test_homebrew_that_was_removed_is_not_picked_afresh():
    sheet = bare("Monk 4", book=InstalledPacks(withdrawn={"feats": {"Hardy": "{}"}}).over(BOOK))
    assert why(sheet, "feat (Monk 4)", "Hardy") == "is no longer in the homebrew"


def ranked(sheet, label, *names):
    return options.ranked(sheet, choice(sheet, label), names)


@pytest.mark.parametrize(
    ("classes", "picks", "label", "order"),
    [
        pytest.param(
            "Bard 5", {}, "spells (Bard)", ["Healing Word", "Shatter", "Fear", "Aid", "Bane"], id="then highest"
        ),
        pytest.param("Bard 1, Rogue 1", {}, "skills (Rogue)", ["Stealth", "Deception", "Persuasion"], id="its class's"),
        pytest.param("Rogue 1", {}, "skills (Elf)", ["Perception", "Insight"], id="the first class's"),
        pytest.param("Fighter 4", {}, "feat (Fighter 4)", [ASI, "Alert", "Defense"], id="a style is a poor feat"),
        ("Fighter 1", {}, "fighting style (Fighter)", ["Defense", "Archery"]),
        pytest.param("Wizard 1", {}, "casting ability (Drow)", ["cha", "int", "wis"], id="the best score"),
        pytest.param("Bard 1", {}, "cantrips (Bard)", ["Message", "Dancing Lights"], id="what it has comes last"),
        ("Bard 1", {"cantrips (Bard)": "Mage Hand"}, "cantrips (Bard)", ["Mage Hand", "Message"]),
        (
            "Warlock 2",
            {"invocations (Warlock)": "Agonizing Blast"},
            "invocations (Warlock)",
            ["Witch Sight", "Agonizing Blast"],
        ),
        ("Wizard 18", {"spells (Wizard)": "Magic Missile"}, "mastered spell 1 (Wizard)", ["Magic Missile", "Jump"]),
    ],
)
def test_what_is_recommended_first(classes, picks, label, order):
    assert ranked(bare(classes, picks, race="Drow", cha=16), label, *reversed(order)) == order


@pytest.mark.parametrize(
    ("label", "pick", "line"),
    [
        ("equipment (Criminal)", "A", "2 × Dagger, Thieves' Tools, Crowbar, 2 × Pouch, Clothes, Traveler's, 16 gp"),
        ("primal order (Druid)", "Warden", "Martial weapons and medium armor."),
        ("affinity (Draconic Sorcery)", "Acid", "half acid, +cha first spell damage with acid"),
        ("boosts (Criminal)", "dex", "Now 13"),
        ("skills (Druid)", "Arcana", "An Intelligence skill"),
        ("skills (Druid)", "Insight", "A Wisdom skill"),
        ("languages (origin)", "Orc", ""),
        ("masteries (Fighter)", "Maul", "Topple: a hit forces a Con save against falling prone."),
        ("pact weapon (Pact of the Blade)", "Maul", "2d6 bludgeoning"),
        ("forms (Druid)", "Wolf", "CR 1/4, AC 12, 40 ft"),
        ("spells (Druid)", "Moonbeam", f"Level 2. {BOOK.spells['Moonbeam'].summary}"),
        ("cantrips (Druid)", "Guidance", BOOK.spells["Guidance"].summary),
        ("fighting style (Fighter)", "Defense", "+1 AC in armor."),
    ],
)
def test_a_line_on_each_pick(label, pick, line):
    picks = {"invocations (Warlock)": "Pact of the Blade", "subclass (Sorcerer)": "Draconic Sorcery"}
    sheet = bare("Druid 2, Fighter 1, Warlock 1, Sorcerer 6", picks, background="Criminal", dex=13)
    assert options.about(sheet, choice(sheet, label), pick) == line


def test_picks_in_words():
    sheet = bare("", {"boosts (Sage)": "int, con, int"}, race="Drow", background="Sage")
    assert options.picks_text(choice(sheet, "boosts (Sage)")) == "Int +2, Con +1"
    assert options.picks_text(choice(sheet, "casting ability (Drow)"), ["wis"]) == "Wisdom"


def test_the_entries_that_it_holds():
    picks = {"skills (Bard)": "Arcana", "tools (Bard)": "Lute", "cantrips (Bard)": "Light"}
    assert set(options.entries_held(bare("Bard 1", picks, race="Drow", background="Criminal"))) == {
        *(("classes", "Bard"), ("races", "Elf"), ("races", "Drow"), ("backgrounds", "Criminal"), ("feats", "Alert")),
        *(("spells", "Dancing Lights"), ("spells", "Light"), ("skills", "Arcana"), ("goods", "Lute")),
    }
