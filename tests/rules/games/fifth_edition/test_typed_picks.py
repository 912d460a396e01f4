"""/choose as people type it."""

import pytest

from rules.games.fifth_edition import typed_picks
from tests.support.fifth_sheets import bare, choice, held, in_play, refusal


def chosen(sheet, what, text, **more):
    """The label of the choice that it answers, and its picks."""
    sheet, key = typed_picks.choose(sheet, what, text, **more)
    label = next(each.label for each in sheet.choices if each.key == key)
    return f"{label}: {held(sheet, label)}"


def called(sheet, text):
    return [each.label for each in typed_picks.choices_called(sheet, text)]


def test_a_name_means_open_choices_first_and_then_a_classs():
    sheet = bare("Fighter 4", race="Human")
    assert called(sheet, "skill") == ["skills (Fighter)", "skills (Human)"]
    assert called(sheet, "ASI") == ["feat (Fighter 4)", "origin feat (Human)"]
    assert called(sheet, "skills (human)") == ["skills (Human)"]
    assert (
        called(bare("Fighter 1", {"skills (Fighter)": "History, Insight"}, race="Human"), "skills")[0]
        == "skills (Human)"
    )
    assert called(bare("Warlock 1", {"invocations (Warlock)": "Pact of the Tome"}), "cantrip") == [
        *("cantrips (Warlock)", "cantrips (Pact of the Tome)")
    ]


def test_a_name_that_means_no_choice():
    assert refusal(called, bare("Monk 1"), "species") == "Pick that with /race."
    assert "nothing to choose yet" in refusal(called, bare(), "skills")
    assert refusal(called, bare("Monk 1"), "skils").endswith("Did you mean skills?")
    assert refusal(called, bare("Monk 1"), "feat").endswith("It has skills, tools, equipment and languages.")
    assert refusal(called, bare("Monk 1", rules={"level": 4}), "feat").endswith(
        "level 4, and /level brings more choices."
    )


@pytest.mark.parametrize(
    ("text", "picks"),
    [
        ("str 2, con 1", ["str", "str", "con"]),
        ("+2 to Wisdom", ["wis", "wis"]),
        ("dex and cha", ["dex", "cha"]),
        *(("alert", None), ("str, alert", None), ("2", None)),
    ],
)
def test_increases(text, picks):
    assert typed_picks.read_increases(text) == picks


@pytest.mark.parametrize("text", ["str 2, con", "str 1, con 4", "str -1", "str 0"])
def test_increases_that_cannot_be_read(text):
    assert "what it rises by" in refusal(typed_picks.read_increases, text)


@pytest.mark.parametrize(
    ("text", "picks"),
    [
        ("bane", "Sleep, Speak with Animals, Bane"),
        ("sleep, bane", "Sleep, Speak with Animals, Bane"),
        ("bane; and heroism", "Sleep, Speak with Animals, Bane, Heroism"),
        ("bane, heroism, command, identify", "Bane, Heroism, Command, Identify"),
        ("-sleep", "Speak with Animals"),
        ("−Sleep, +bane", "Speak with Animals, Bane"),
        ("Swap sleep for faerie", "Speak with Animals, Faerie Fire"),
        ("replace speak with animals with bane", "Sleep, Bane"),
        ("None", ""),
    ],
)
def test_picks_replace_join_or_swap(text, picks):
    sheet = bare("Bard 1", {"spells (Bard)": "Sleep, Speak with Animals"})
    assert chosen(sheet, "spells", text) == f"spells (Bard): {picks}"


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("bane, heroism, command", "takes 4, and has Sleep, Jump. Give all 4, or swap one, as in: -Jump, Bane."),
        ("-bane", "Bane is not among the picks for spells (Bard): Sleep, Jump."),
        ("swap bane for speak with animals", "Bane is not among the picks"),
        ("-sleep, bane, heroism, command, identify", "takes 4 picks, and that makes 5"),
        ("swap sleep", 'there is no "swap sleep"'),
        (" , ", "Name the picks for spells (Bard). Try "),
        ("heroisn", "Did you mean Heroism? For one from another book, add custom:True."),
        ("zzz", "/choose has the whole list."),
        ("animal", "Say which: Animal Friendship or Speak with Animals."),
        ("fireball", "Fireball is a level 3 spell"),
    ],
)
def test_picks_that_are_refused(text, saying):
    assert saying in refusal(chosen, bare("Bard 1", {"spells (Bard)": "Sleep, Jump"}), "spells", text)


def test_a_whole_name_wins_and_a_part_means_what_is_allowed_or_held():
    assert chosen(bare("Wizard 1"), "spellbook", "shield, missile") == "spellbook (Wizard): Shield, Magic Missile"
    assert chosen(bare("Bard 1"), "spells", "healing") == "spells (Bard): Healing Word"
    bard = bare("Bard 1", {"spells (Bard)": "Healing Word"})
    assert chosen(bard, "spells", "-healing") == "spells (Bard): "
    assert chosen(bare("Druid 2"), "forms", "horse, riding; rat").endswith("Riding Horse, Rat")


def test_gold_scores_and_casting_abilities():
    sheet = bare("Fighter 4", race="Drow", background="Soldier")
    assert chosen(sheet, "gear", "Gold") == "equipment (Fighter): C"
    assert chosen(sheet, "casting ability", "Wisdom") == "casting ability (Drow): wis"
    assert chosen(sheet, "feat", "str 1, con 1") == "increase (Fighter 4): str, con"
    assert chosen(sheet, "feat", "alert") == "feat (Fighter 4): Alert"
    boosted = bare("", {"boosts (Soldier)": "str"}, background="Soldier")
    assert chosen(boosted, "boosts", "str") == "boosts (Soldier): str, str"
    assert refusal(
        chosen, bare("", {"boosts (Soldier)": "str, str"}, background="Soldier"), "boosts", "con 2"
    ).endswith("has Str +2. Give all 3.")


def test_in_play_spells_join_a_full_spellbook():
    six = "Alarm, Grease, Jump, Sleep, Shield, Identify"
    sheet = in_play(bare("Wizard 1", {"spellbook (Wizard)": six}))
    more = "Fog Cloud, Thunderwave, Longstrider, False Life, Mage Armor, Color Spray"
    assert chosen(sheet, "spellbook", more) == f"spellbook (Wizard): {six}, {more}"


def test_a_write_in_is_made_only_with_custom_and_where_a_choice_takes_one():
    sheet, text = bare("Bard 1"), "Bell (1d8 necrotic, wis save)"
    assert "add custom:True" in refusal(chosen, sheet, "cantrips", text)
    assert "add custom:True" in refusal(typed_picks.answer_typed, sheet, choice(sheet, "cantrips (Bard)"), text)
    assert "custom" not in refusal(chosen, sheet, "skills", "Baking", custom=True)
    assert "Light is in the rulebook already" in refusal(chosen, sheet, "cantrips", "light (1d4 fire)", custom=True)
    assert chosen(sheet, "cantrips", "light, Mockery", custom=True) == "cantrips (Bard): Light, Mockery"
    sheet = typed_picks.choose(sheet, "cantrips", text, custom=True).sheet
    sheet = typed_picks.choose(sheet, "cantrips", "BELL (1d6 cold)", custom=True).sheet
    sheet = typed_picks.choose(sheet, "spells", "Toll", custom=True).sheet
    assert [(each.name, each.tier, each.damage) for each in sheet.build.write_ins] == [
        ("Bell", 0, "1d6"),
        ("Toll", 1, None),
    ]


DONE = {"skills (Fighter)": "History, Insight", "skills (Human)": "Arcana"}


@pytest.mark.parametrize(
    ("picks", "text", "answer"),
    [
        pytest.param({}, "nature", "skills (Human): Nature", id="the one that takes so many"),
        pytest.param({}, "history, survival", "skills (Fighter): History, Survival"),
        pytest.param({"skills (Fighter)": "History"}, "insight", "skills (Fighter): History, Insight", id="a class's"),
        pytest.param({"skills (Fighter)": "History"}, "nature", "skills (Human): Nature", id="or else the next"),
        pytest.param(DONE, "-arcana, nature", "skills (Human): Nature", id="the one that holds what is dropped"),
        pytest.param(DONE, "survival, athletics", "skills (Fighter): Survival, Athletics"),
    ],
)
def test_which_of_two_choices_is_answered(picks, text, answer):
    assert chosen(bare("Fighter 1", picks, race="Human"), "skills", text) == answer


def test_an_answered_choice_is_not_changed_by_a_guess():
    human = bare("Fighter 1", DONE, race="Human")
    assert "skills (Fighter) takes 2" in refusal(chosen, human, "skills", "survival")
    assert chosen(human, "skills (Human)", "survival") == "skills (Human): Survival"
    feats = {"feat (Fighter 4)": "Alert", "feat (Fighter 6)": "Skilled"}
    assert "Say which to change: feat (Fighter 4) or feat (Fighter 6)." in refusal(
        chosen, bare("Fighter 6", feats), "feat", "grappler"
    )
    assert chosen(bare("Fighter 6", {"feat (Fighter 4)": "Alert"}), "feat", "str 2") == "increase (Fighter 6): str, str"
    assert "needs Strength 13" in refusal(chosen, bare("Fighter 6", {"feat (Fighter 4)": "Alert"}), "feat", "grappler")
    origin = bare("Fighter 4", {"feat (Fighter 4)": "Alert", "origin feat (Human)": "Skilled"}, race="Human")
    assert chosen(origin, "feat", "savage attacker") == "feat (Fighter 4): Savage Attacker"


def test_a_subclass_can_be_named_before_its_level_and_changed_until_then():
    early = typed_picks.set_subclass(in_play(bare("Cleric 1")), "Cleric", "Dusk Domain", custom=True)
    early = typed_picks.set_subclass(early, "Cleric", "life", custom=False)
    assert (early.classes, early.gained.subclasses) == ({"Cleric": 1}, {})
    assert early.with_build(levels=("Cleric",) * 3).gained.subclasses == {"Cleric": "Life Domain"}
    settled = in_play(bare("Cleric 3", {"subclass (Cleric)": "Life Domain"}))
    assert "is settled" in refusal(typed_picks.set_subclass, settled, "Cleric", "Dusk Domain", custom=True)


def test_an_increase_is_one_feat_and_as_many_picks_as_it_has_points():
    feats = {"feat (Fighter 4)": "Grappler", "feat (Fighter 6)": "Ability Score Improvement"}
    assert "Say which to change" in refusal(chosen, bare("Fighter 6", feats), "feat", "str 2")
    assert chosen(bare("Fighter 6", feats), "increase", "str 2") == "increase (Fighter 6): str, str"


def test_the_swap_that_is_suggested_is_of_the_last_pick():
    sheet = bare("Bard 1", {"spells (Bard)": "Sleep, Command, Identify"})
    assert refusal(chosen, sheet, "spells", "bane, heroism").endswith("as in: -Identify, Bane.")
