import random
from unittest.mock import Mock

from cogs.core.answering import refusal_text
from tests.journeys.test_making import SIX_ROLLS, scores

SEED_MENU = "Pick a ready-made character"


async def test_a_finished_seed_in_four_taps(ana):
    panel = await ana.refused("/build", "Make a character")
    assert not panel.enabled("Finish") and not panel.enabled("Undo") and not panel.enabled("Skills")
    preview = await ana.pick(panel, SEED_MENU, "Cleric")  # One tap opens the menu, and one picks.
    assert "Cure Wounds" in preview and not ana.table.stored()["characters"]
    done = await ana.click(await ana.click(preview, "Take the Cleric"), "Finish")
    assert done.message.id == panel.message.id and "enters play" in done.public[0].content
    assert [(await ana.summary())[key] for key in ("name", "status", "problems")] == ["Cleric", "playing", []]


async def test_it_offers_only_what_the_campaign_allows(gm, ana):
    await gm("/campaign set 5e", seeds=False, rolling="off")
    assert list((await ana("/build")).controls) == ["Buy scores", "Name", "Undo", "Finish"]


async def test_buying_disables_what_cannot_be_paid(gm, ana):
    await gm("/campaign set", budget="3")
    panel = await ana.click(await ana("/build"), "Buy scores")
    for label in ["Str +"] * 3:
        panel = await ana.click(panel, label)
    assert "3 of 3 points spent, 0 left" in panel and not panel.enabled("Dex +")
    for label in ["Cha −"] * 3:
        panel = await ana.click(panel, label)
    assert panel.enabled("Dex +") and not panel.enabled("Cha −") and await scores(ana) == [13, 10, 10, 10, 10, 7]


async def test_rolling_in_the_panel_is_public_and_the_rolls_button_assigns(table, ana, bo):
    table.rolls(*SIX_ROLLS)
    [posted] = (await ana.click(await ana("/build"), "Roll scores")).public
    assert "another member" in await bo.click(posted, "Assign scores")
    panel = await ana.click(posted, "Assign scores")
    assert panel.private and "gets the 18" in panel
    for label in ("Wisdom", "Charisma", "Strength", "Dexterity", "Intelligence"):
        panel = await ana.click(panel, label)
    assert await scores(ana) == [13, 12, 9, 9, 18, 15] and not panel.enabled("Constitution")


async def test_skills_name_and_race(ana):
    await ana.does("/buy int 14 wis 12")
    panel = await ana.pick(await ana("/build"), "Pick a race (optional)", "Human")
    panel = await ana.click(await ana.submit(await ana.click(panel, "Name"), name=" Wren "), "Skills")
    panel = await ana.click(await ana.pick(panel, "Pick one", "Hit Dice"), "+ (2 XR)")
    panel = await ana.pick(await ana.pick(panel, "Pick a kind", "Weapons"), "Pick one", "More ▸")
    panel = await ana.pick(await ana.pick(panel, "Pick one", "Shortbow"), "Jump to a score", "Shortbow 8")
    panel = await ana.pick(await ana.pick(panel, "Pick a kind", "Feats"), "Pick one", "Cleave")
    listed = [option["label"] for option in panel.controls["Pick one"]["options"]]
    assert [label for label in listed if "Critical" in label] == ["Improved Critical (Shortbow)"]
    assert "It needs Strength 13" in panel and not panel.enabled("Take (2 XR)")
    panel = await ana.pick(await ana.pick(panel, "Pick a kind", "Spells of tier 1"), "Pick one", "Charm")
    panel = await ana.click(panel, "+ (1 XR)")
    assert not panel.enabled("Cha")
    panel = await ana.click(panel, "Wis")
    assert "✓ Wis" in panel.controls
    panel = await ana.pick(await ana.pick(panel, "Pick a kind", "Ordinary skills"), "Pick one", "Craft")
    panel = await ana.click(await ana.submit(await ana.click(panel, "Specialty…"), specialty="Bows"), "+ (1 XR)")
    await ana.click(panel, "Undo")
    summary = await ana.summary()
    assert (summary["name"], summary["race"]) == ("Wren", "Human")
    assert summary["skills"] == {"Hit Dice": 1, "Shortbow": 8, "Charm": 1, "Craft (bows)": 1}


async def test_an_old_panel_outlives_a_restart_an_edit_and_new_rules(table, gm, ana):
    panel = await ana.click(await ana.click(await ana("/build"), "Buy scores"), "Dex +")
    await table.restart()
    await ana.does("/buy str 14")
    panel = await ana.click(panel, "Str +")
    assert await scores(ana) == [15, 11, 10, 10, 10, 10]
    await ana.does("/character new Other")
    panel = await ana.click(panel, "Str +")
    assert "another character" in panel and (await ana.export())["character"]["build"]["scores"] is None
    await gm("/campaign set off")
    panel = await ana.click(panel, "Str +")
    assert "no point buy" in panel and SEED_MENU in panel.controls


async def test_at_random_every_enabled_control_works_and_a_double_tap_changes_nothing(
    table, gm, ana, monkeypatch, samples
):
    refused = Mock(wraps=refusal_text)
    for module in ("panel", "panel_pages"):
        monkeypatch.setattr(f"cogs.building.{module}.refusal_text", refused)
    await gm("/campaign set", xr="60")
    rng, panel, tapped = random.Random(4), await ana("/build"), set()
    wanted = {"Take", "Undo", "Finish", "Make", "Reroll", "Str", "Jump"}
    for number in range(250):
        if wanted <= tapped and number >= samples(250):
            break
        label, control = rng.choice([each for each in panel.controls.items() if not each[1].get("disabled")])
        if label in ("Name", "Specialty…") or (label == "Finish" and rng.random() < 0.8):
            continue
        values = [rng.choice(control["options"])["value"]] if "options" in control else []
        panel = await ana.replay(panel, control, *values)
        assert not refused.called, f"{label}: {panel}"
        once = table.stored()
        panel = await ana.replay(panel, control, *values)
        assert table.stored() == once, label
        refused.reset_mock()
        tapped.add(label.split()[0])
    assert wanted <= tapped


def beside_the_controls(panel):
    return panel.message.embeds[0].fields[-1].value


async def test_warnings_and_undo_speak_beside_the_controls(gm, ana):
    await gm("/campaign set", approval=True)
    await ana.does("/seed rogue", "/character finish")
    panel = await ana.pick(await ana("/build"), "Pick a race (optional)", "Elf")
    assert "withdraws it from approval" in beside_the_controls(panel)
    panel = await ana.click(panel, "Undo")
    assert "Undone for **Rogue**: Race: Elf" in beside_the_controls(panel)
    assert "replaces your scores" in beside_the_controls(await ana.pick(panel, SEED_MENU, "Cleric"))
    await gm("/campaign set", budget="10")
    for page in ("Buy scores", "Skills"):
        panel = await ana("/build")
        assert "5 over the budget" in beside_the_controls(panel)
        assert "5 over the budget" in beside_the_controls(await ana.click(panel, page))


async def test_undo_on_the_assign_page_takes_back_the_pick(table, ana):
    table.rolls(*SIX_ROLLS)
    panel = await ana.click(await ana("/build"), "Roll scores")
    for label in ("Wisdom", "Charisma", "Undo"):
        panel = await ana.click(panel, label)
    assert "gets the 15" in panel and panel.enabled("Charisma") and not panel.enabled("Wisdom")
    panel = await ana.click(panel, "Undo")
    assert "gets the 18" in panel and panel.enabled("Wisdom")
    assert "Use my roll" in (await ana.click(panel, "Undo")).controls


async def test_a_specialty_takes_the_place_of_the_plain_skill(gm, ana):
    await gm("/campaign set", xr="3")
    await ana.does("/buy str 10", "/skill craft 3")
    panel = await ana.pick(await ana.click(await ana("/build"), "Skills"), "Pick a kind", "Ordinary skills")
    panel = await ana.pick(panel, "Pick one", "✓ Craft 3")
    await ana.submit(await ana.click(panel, "Specialty…"), specialty="Bows")
    assert (await ana.summary())["skills"] == {"Craft (bows)": 3}


async def test_finish_asks_first_when_something_is_amiss(ana):
    await ana.does("/buy str 16")
    panel = await ana("/build")
    finish = panel.controls["Finish"]
    question = await ana.replay(await ana.click(panel, "Finish"), finish)
    assert "no hit points" in question and "5 points to spend" in question and question.private
    await ana.does("/skill hit dice 1")
    question = await ana.click(question, "Finish anyway")
    assert "no hit points" not in question and (await ana.summary())["status"] == "draft"
    assert "enters play" in await ana.click(question, "Finish anyway")
