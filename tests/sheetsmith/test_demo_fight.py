"""A whole fight in the demo, at a phone's width, with no typing after it starts."""

import os

import pytest

from tests.support.browser import open_demo

pytestmark = pytest.mark.usefixtures("browser_wanted")


def test_a_gm_and_two_players_finish_a_fight_by_taps(tmp_path):
    dice = tmp_path / "dice"
    dice.write_text("")
    shots = os.environ.get("SCREENSHOTS")

    with open_demo(width=390, height=844, scale=2 if shots else 1, dice=dice) as demo:

        def tap(label, rolling=(), shows=None):
            demo.idle()  # Or the last action could take these dice.
            dice.write_text(" ".join(map(str, rolling)))
            demo.tap(label)
            if shows:
                demo.shows(shows)
            if shots:
                demo.page.wait_for_timeout(400)
                demo.page.screenshot(path=f"{shots}/{len(os.listdir(shots)):02} {label}.png")  # noqa: PTH208

        def next_turn(whose):
            demo.view_as("GM")
            tap("GM")
            demo.pick("Give the turn to…", whose)
            demo.shows(f"{whose}'s turn")

        demo.enter("/seed barbarian name:Brakka")
        demo.enter("/buy con 8")  # For a short Rage.
        demo.view_as("Player 2")
        demo.enter("/seed sorcerer name:Ilse")
        demo.enter("/skill lightning bolt 0")
        demo.enter("/skill cure wounds 6")
        demo.view_as("GM")
        demo.enter("/fight start 3 goblins, ogre")
        demo.shows("Round 1")

        for player in ("Player 1", "Player 2"):
            demo.view_as(player)
            tap("Join")
        demo.view_as("GM")
        tap("GM")
        tap("Add")
        demo.pick("Challenge rating", "CR 1/2")
        demo.pick("Monster", "Orc")
        tap("Add ally", shows="Orc joins the party")

        next_turn("Brakka")
        demo.view_as("Player 1")
        tap("Act")
        demo.pick("What to do", "🔥 Rage")
        tap("Use", [1], "gains Rage (1 round)")
        tap("End turn")

        demo.view_as("Player 2")
        tap("My turn", shows="Ilse's turn")
        tap("Act")
        demo.pick("What to do", "✨ Burning Hands")
        demo.pick_more("Targets", "Goblin 2", "Goblin 3")
        tap("Cast", [2, 15, 4, 15, 15], "and is down")

        next_turn("Ogre")
        tap("Strike Brakka", shows="Ogre attacks Brakka")
        demo.view_as("Player 1")
        tap("Defend", [2], "drops, and is dying")
        demo.view_as("GM")
        tap("GM")
        tap("Undo", shows="Undone")
        demo.view_as("Player 1")
        tap("Defend", [19], "Success")

        next_turn("Orc")
        tap("Strike Ogre", [18], "Hit ·")
        for _ in range(20):
            demo.idle()
            if "no longer under Rage" in demo.chat.inner_text():
                break
            tap("Next turn")
        demo.shows("Round 2")

        tap("GM")
        demo.pick("Which monster", "Ogre")
        demo.pick_more("Targets", "Ilse", "Brakka")  # It turned to Ilse when Brakka dropped.
        tap("Strike Brakka")
        demo.view_as("Player 1")
        tap("Defend", [2], "Brakka · dying")
        demo.view_as("Player 2")
        tap("Act")
        demo.pick("What to do", "✨ Cure Wounds")
        tap("Cast", [1, 6], "Brakka is back up")

        demo.view_as("Player 1")
        tap("Act")
        tap("Attack Ogre", [20, 19, 12, 12, 12], "No foe in sight is standing")
        demo.view_as("GM")
        tap("End fight")
        demo.pick("Award", "2 XR")
        tap("End, and award 2 XR", shows="4 of 4 foes down")


def test_the_welcome_offers_a_ready_fight():
    with open_demo(width=390, height=844) as demo:
        demo.tap("Start a ready fight")
        demo.shows("Brakka's turn")
        demo.tap("Act")
        demo.tap("Attack Goblin 1")
        demo.shows("Brakka attacks Goblin 1")


def test_the_5e_channel_starts_a_fight_in_one_tap():
    with open_demo(width=390, height=844) as demo:
        demo.enter("#5e")
        demo.shows("It plays fifth edition")
        demo.tap("Start a ready fight")
        demo.shows("Torvald's turn")
        demo.tap("Act")
        demo.tap("Attack Goblin Warrior 1")
        demo.shows("Torvald attacks Goblin Warrior 1")
        board = demo.chat.inner_text().split("Initiative")[1]
        assert board.index("Torvald") < min(board.index("Goblin"), board.index("Maelis"))


def test_a_new_server_is_welcomed_and_fights_by_taps():
    with open_demo(width=390, height=800) as demo:
        demo.enter("#new-server")
        demo.shows("Which game do you play?")
        demo.tap("Fifth edition")
        demo.tap("Start a fight")
        demo.pick("Monster", "Goblin Warrior")
        demo.tap("Add foe")
        demo.view_as("Player 1")
        demo.tap("Join")
        demo.pick("Pick a ready-made character", "Fighter")
        demo.shows("Fighter joins the fight")
        demo.enter("#table")
        demo.shows("Welcome to Sheetsmith")
        demo.enter("/seed")
        demo.page.get_by_role("option", name="Barbarian").first.click()
