"""Answering a choice, changing it in play, and what follows from a change."""

from itertools import pairwise

import pytest

from rules.games.fifth_edition import choosing
from tests.support.fifth_sheets import bare, changed, choice, held, in_play, picking, refusal, written_in

SEVEN_SPELLS = "Alarm, Grease, Jump, Sleep, Shield, Identify, Fog Cloud"


def answered(sheet, label, picks):
    return choosing.answer(sheet, choice(sheet, label), picks.split(", ") if picks else [])


def can_change(sheet, label):
    return choosing.can_change(sheet, choice(sheet, label))


def test_an_answer_has_up_to_so_many_picks_each_of_them_allowed():
    sheet, label = bare("Monk 1", background="Soldier"), "skills (Monk)"
    assert held(answered(sheet, label, "History, Insight"), label) == "History, Insight"
    assert answered(answered(sheet, label, "History"), label, "").build.picks == {}
    assert "takes 2 picks, and that makes 3" in refusal(answered, sheet, label, "History, Insight, Stealth")
    assert "takes 3 points, and that makes 4" in refusal(answered, sheet, "boosts (Soldier)", "str, str, dex, dex")
    assert refusal(answered, sheet, label, "History, History").endswith(
        "History is picked already. Pick from Acrobatics, Insight, Stealth or Religion."
    )


def test_a_long_list_is_cut_to_the_four_best():
    def way_out(*picks):
        sheet = bare("Bard 1", {"skills (Bard)": ", ".join(picks)})
        return choosing.offers_text(sheet, choice(sheet, "skills (Bard)"))

    five = ("Arcana", "History", "Nature", "Religion", "Survival")  # Of the 18 skills.
    assert way_out(*five) == "Try Persuasion, Performance, Deception or Perception; /choose has the whole list."
    assert way_out(*five, "Medicine").startswith("Pick from Persuasion, ")
    wizard = bare("Wizard 1")
    assert choosing.offers_text(wizard, choice(wizard, "spells (Wizard)")) == "There is nothing else to pick."


def test_in_play_a_wizard_copies_any_number_of_spells_into_the_spellbook_alone():
    sheet = bare("Wizard 1")
    assert "takes 6 picks" in refusal(answered, sheet, "spellbook (Wizard)", SEVEN_SPELLS)
    assert held(answered(in_play(sheet), "spellbook (Wizard)", SEVEN_SPELLS), "spellbook (Wizard)") == SEVEN_SPELLS
    evoker = in_play(bare("Wizard 3", {"subclass (Wizard)": "Evoker"}))
    assert "takes 2 picks" in refusal(answered, evoker, "evocations (Evoker)", "Shatter, Thunderwave, Magic Missile")


def test_in_play_a_settled_choice_can_only_be_finished():
    label = "skills (Monk)"
    draft = bare("Monk 1", {label: "History"})
    assert held(answered(draft, label, "Insight"), label) == "Insight"
    assert held(answered(in_play(draft), label, "History, Insight"), label) == "History, Insight"
    assert "is settled" in refusal(answered, in_play(draft), label, "Insight")
    assert (can_change(draft, label), can_change(in_play(draft), label)) == (True, False)


def test_after_a_rest_a_cleric_changes_all_and_a_fighter_one_at_a_time():
    sheet = in_play(
        bare("Cleric 1, Fighter 1", {"spells (Cleric)": "Bane, Bless", "masteries (Fighter)": "Club, Mace"})
    )
    assert held(answered(sheet, "spells (Cleric)", "Command"), "spells (Cleric)") == "Command"
    assert "and that is 2" in refusal(answered, sheet, "masteries (Fighter)", "Maul, Pike")
    twice = answered(answered(sheet, "masteries (Fighter)", "Club, Maul"), "masteries (Fighter)", "Maul, Pike")
    assert (held(twice, "masteries (Fighter)"), twice.build.swapped) == ("Maul, Pike", {})


def test_each_choice_has_one_swap_a_level():
    picks = {"spells (Bard)": "Bane", "cantrips (Bard)": "Light", "spells (Sorcerer)": "Jump"}
    sheet = answered(in_play(bare("Bard 1, Sorcerer 1", picks)), "spells (Bard)", "Sleep")
    assert [can_change(sheet, label) for label in picks] == [False, True, True]
    assert "this level's swap is made" in refusal(answered, sheet, "spells (Bard)", "Bane")
    assert can_change(sheet.with_build(levels=("Bard", "Sorcerer", "Bard")), "spells (Bard)")


def test_a_warlocks_arcana_share_one_swap_and_two_choices_of_one_name_do_not():
    sheet = in_play(bare("Warlock 13", {"arcanum 6 (Warlock)": "Eyebite"}))
    swapped = answered(sheet, "arcanum 6 (Warlock)", "Circle of Death")
    assert [can_change(swapped, f"{name} (Warlock)") for name in ("arcanum 7", "spells")] == [False, True]


def test_an_invocation_that_another_needs_stays():
    label = "invocations (Warlock)"
    sheet = in_play(bare("Warlock 5", {label: "Pact of the Blade, Thirsting Blade, Eldritch Mind, Gone"}))
    assert "Thirsting Blade needs Pact of the Blade" in refusal(
        answered, sheet, label, "Thirsting Blade, Eldritch Mind, Gone"
    )
    assert "Eldritch Mind" not in held(answered(sheet, label, "Pact of the Blade, Thirsting Blade, Gone"), label)


def test_a_write_in_can_give_way_until_it_is_approved():
    sheet = written_in(written_in(in_play(bare("Monk 4")), "feats", "Hardy"), "spells", "Grave Bell")
    sheet = picking(sheet, {"feat (Monk 4)": "Hardy"})
    assert held(answered(sheet, "feat (Monk 4)", "Alert"), "feat (Monk 4)") == "Alert"
    approved = sheet.with_build(write_ins=(sheet.build.write_ins[0].but(approved=True),))
    assert "is settled" in refusal(answered, approved, "feat (Monk 4)", "Alert")


def test_what_is_recommended():
    sheet = bare("Fighter 1", background="Soldier", str=19)
    assert choosing.recommended(sheet, choice(sheet, "skills (Fighter)")) == ["Perception", "Survival"]
    assert choosing.recommended(sheet, choice(sheet, "boosts (Soldier)")) == ["str"]
    assert (
        held(choosing.with_recommended(sheet, choice(sheet, "boosts (Soldier)")), "boosts (Soldier)") == "str, con, con"
    )


def test_a_recommended_spellbook_could_have_been_gained_level_by_level():
    sheet = bare("Wizard 3", {"spellbook (Wizard)": "Alarm"})
    found = choosing.recommended(sheet, choice(sheet, "spellbook (Wizard)"))
    assert sorted(sheet.book.spells[name].tier for name in found) == [1] * 8 + [2]
    banned = bare("Wizard 3", rules={"banned": ("Sleep", "Shield")})
    found = choosing.recommended(banned, choice(banned, "spellbook (Wizard)"))
    assert sorted(sheet.book.spells[name].tier for name in found) == [1] * 8 + [2] * 2


@pytest.mark.parametrize(
    "order",
    [
        ("origin feat (Custom)", "skills (Wizard)", "skills (Custom)", "expertise (Wizard)", "spellbook (Wizard)"),
        ("spellbook (Wizard)", "spells (Wizard)", "spells (Magic Initiate, Cleric)"),
        ("lineage (Elf)", "cantrips (Magic Initiate, Cleric)", "invocations (Warlock)"),
        ("boosts (Custom)", "origin feat (Custom)"),
        ("cantrips (Warlock)", "invocations (Warlock)"),
    ],
)
def test_the_order_of_asking(order):
    sheet = bare(
        "Wizard 2, Warlock 1", {"origin feat (Custom)": "Magic Initiate (Cleric)"}, race="Elf", background="Custom"
    )
    assert all(first < then for first, then in pairwise(choosing.asking_order(choice(sheet, each)) for each in order))


def test_filling_keeps_what_is_picked_and_picks_again_for_what_a_later_choice_gives():
    sheet = choosing.filled(bare("Cleric 3", {"spells (Cleric)": "Bane, Bless"}))
    spells = choice(sheet, "spells (Cleric)").picks
    assert (len(spells), "Bane" in spells, "Bless" in spells) == (6, True, False)  # The Life Domain has Bless.
    assert not any(each.left for each in sheet.choices)


def followed(before, after):
    character, dropped = before.followed(after.character)
    return before.after(character), dropped


def test_a_change_drops_the_picks_that_no_longer_hold():
    before = bare("Fighter 1", {"skills (Fighter)": "History, Athletics"})
    sheet, dropped = followed(before, before.with_build(background="Sage"))
    assert held(sheet, "skills (Fighter)") == "Athletics"
    assert dropped == ["History from skills (Fighter), as it already comes from Sage"]
    sheet, dropped = followed(before, before.with_build(levels=("Monk",), swapped={"Fighter/skills": 1}))
    assert (sheet.build.picks, sheet.build.swapped, dropped) == ({}, {}, ["skills (Fighter): History, Athletics"])


def test_a_lower_level_drops_the_last_picks_but_none_of_a_spellbooks():
    picks = {"cantrips (Wizard)": "Light, Message, Mending, Fire Bolt", "spellbook (Wizard)": SEVEN_SPELLS}
    before = bare("Wizard 4", picks | {"subclass (Wizard)": "Evoker"})
    sheet, dropped = followed(before, before.with_build(levels=("Wizard",)))
    assert dropped == ["Fire Bolt from cantrips (Wizard), as it is one too many"]
    assert [held(sheet, label) for label in picks] == ["Light, Message, Mending", SEVEN_SPELLS]
    assert sheet.build.picks["Wizard/subclass"] == ("Evoker",)


def test_a_write_in_goes_once_nothing_holds_it():
    before = bare("Monk 4")
    after = written_in(written_in(written_in(before, "feats", "Hardy"), "races", "Ox"), "subclasses", "Mist")
    after = picking(after, {"subclass (Monk)": "Mist"}).with_build(levels=("Monk",))
    assert [each.name for each in followed(before, after)[0].build.write_ins] == ["Ox", "Mist"]


def test_only_a_drafts_equipment_follows_its_picks():
    before = bare("Monk 1")
    after = picking(before, {"equipment (Monk)": "B"})
    assert [followed(before, each)[0].character.coins for each in (after, in_play(after))] == [5000, 0]
    assert followed(after, changed(after, name="Bo"))[0].character.coins == 0  # Its build is as it was.
