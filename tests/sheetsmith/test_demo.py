import pytest
from playwright.sync_api import expect

from tests.support.browser import open_demo

pytestmark = pytest.mark.usefixtures("browser_wanted")


def test_the_welcome_is_true():
    with open_demo(height=600) as demo:
        for line, reply in [
            ("/roll 4d6", "rolls ability scores"),
            ("/buy str 16", "Strength 16 costs 10 points"),
            ("/Seed rogue", "takes the Rogue seed"),
        ]:
            demo.enter(line)
            demo.shows(reply)
        assert demo.chat.get_by_text("Sneak Attack").count() == 1
        demo.enter("/sheet")
        expect(demo.chat.get_by_text("Sneak Attack")).to_have_count(2)
        expect(demo.page.locator("#channel-composer-input")).to_be_focused()

        demo.page.locator("#channel-timeline").evaluate("timeline => timeline.scrollTop = 0")
        demo.type("skill", "stealth 2")
        demo.shows("Stealth 2 refunds")
        expect(demo.chat.get_by_text("refunds")).to_be_in_viewport()

        for line, reply in [
            ("/sheet member:@player 2 private:true", "That member has no character"),
            ("/fly away", "There is no such command"),
            ("/skill stealth score:two", "score takes a whole number"),
            ("/sheet dm:true format:pdf", "Your direct message"),
        ]:
            demo.enter(line)
            demo.shows(reply)
        demo.shows("rogue.pdf")
        demo.view_as("GM")
        expect(demo.chat).not_to_contain_text("Your direct message")


def test_a_mistyped_line_is_shown_to_its_writer_alone():
    with open_demo() as demo:
        demo.view_as("GM")
        demo.enter("/fight add monsters:lacedon hidden:yes")
        demo.shows("hidden takes one of: true, false")
        demo.shows("monsters:lacedon")
        demo.view_as("Player 1")
        demo.enter("/roll 1d1")
        demo.shows("1d1")
        expect(demo.chat).not_to_contain_text("lacedon")


def test_a_character_built_by_clicks_on_a_phone():
    with open_demo(width=390, height=844) as demo:
        demo.type("build")
        demo.shows("Make a character")
        demo.tap("Buy scores")
        demo.shows("0 of 15 points spent")
        demo.tap("Str +")
        demo.shows("1 of 15 points spent")
        demo.tap("◂ Back")
        demo.pick("Pick a ready-made character", "Cleric")
        demo.shows("Preview")
        demo.tap("Take the Cleric")
        demo.shows("Ready")
        expect(demo.chat.get_by_role("combobox", name="Pick a ready-made character")).not_to_contain_text("Cleric")
        demo.pick("Pick a race", "Dwarf")
        demo.shows("Darkvision 60 ft")
        demo.tap("Finish")
        demo.shows("Cleric enters play")


def test_another_channel_plays_another_campaign():
    with open_demo() as demo:
        demo.enter("/seed rogue")
        demo.shows("takes the Rogue seed")
        demo.enter("#one-shot")
        demo.shows("This channel plays another campaign")
        expect(demo.chat).not_to_contain_text("Rogue")
        for line, reply in [
            ("/sheet", "no character in The Sunken Crypt"),
            ("/roll stats", "rolls ability scores"),
            ("/character set name:hp value:12", "12"),
            ("/sheet", "Campaign: The Sunken Crypt"),
            ("#table", "takes the Rogue seed"),
            ("/party", "The party of Main"),
        ]:
            demo.enter(line)
            demo.shows(reply)
        demo.tap("Start a ready fight")
        demo.shows("bar the road")


def test_lines_typed_before_the_last_is_answered_are_all_run():
    with open_demo(width=390, height=844) as demo:
        demo.view_as("GM")
        demo.enter("/seed rogue")
        demo.shows("takes the Rogue seed")
        for line in ("/fight start goblin", "/fight join", "/fight end", "/rest short"):
            demo.page.keyboard.type(line)
            demo.page.keyboard.press("Enter")
        demo.page.keyboard.type("half a li")
        demo.shows("pauses for an hour")
        expect(demo.chat.get_by_text("pauses for an hour")).to_be_in_viewport()
        demo.idle()
        expect(demo.page.locator("#channel-composer-input")).to_have_value("half a li")
