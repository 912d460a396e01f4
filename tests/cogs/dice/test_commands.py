"""/roll, /odds and /macro, through the bot."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from cogs.dice import chart
from cogs.dice.completion import _EXAMPLES
from rules.dice import GAMES, odds, parse, parse_all

LONG = "+".join(["1d4[a:b]"] * 20) + " for *all* of `them` 🎲"


async def test_several_rolls_and_notes(table, ana):
    table.rolls(14, 6, 3, 4)
    assert (await ana("/roll 1d20+5 to hit; 1d8+3; 2d6 ! fire")).text.splitlines() == [
        "to hit",
        "19 = 1d20 (14) + 5",
        "9 = 1d8 (6) + 3",
        "fire",
        "7 = 2d6! (3, 4)",
        "-# The ! made the dice explode. A comment needs no mark, or starts with //.",
    ]
    await ana.refused("/roll 1d8+3 slashing plus 2d6 fire", "1d8[slashing]+3+2d6[fire]")
    await ana.refused("/odds 1d20; 1d8", "one roll at a time")
    crowded = await ana("/roll " + "; ".join(["10#200d100 a" + "*" * 80] * 5), secret=True)
    assert len(re.findall(r"^\*\*[0-9]+\*\*", crowded.message.content, re.MULTILINE)) == 50


async def test_dice_in_place_of_a_modifiers_number_are_refused(ana):
    for dice in ["5d10>1d4", "5d10 >= 1 d4", "5d10t1d3", "5d10!>1d4", "9d10r1d6", "9d10mi1d4", "9d10k8d4", "1d20>1d20"]:
        await ana.refused(f"/roll {dice}", "takes a whole number, so roll the d")
    await ana.refused("/odds 5d10>1d4", "write dl4")


async def test_worked_out_dice_and_the_better_of_two_rolls(table, ana):
    for dice, faces, says in [
        ("(2+1)d6", [1, 2, 4], "7 = 3d6 (1, 2, 4)"),
        ("1d(4+2)", [6], "6 = 1d6 (6)"),
        ("{1d8+2, 1d6}kh1", [3, 6], "6 = {~~1d8 (3) + 2~~, 1d6 (6)}kh1"),
        ("(2d6, 2d6)kh1", [3, 4, 1, 5], "7 = {2d6 (3, 4), ~~2d6 (1, 5)~~}kh1"),
        ("{2d6kh1, 1d4}kl1+1", [6, 1, 2], "3 = {~~2d6kh1 (6, 1)~~, 1d4 (2)}kl1 + 1"),
    ]:
        table.rolls(*faces)
        assert (await ana(f"/roll {dice}")).text == says
    assert "Mean 10.50" in await ana("/odds (2+1)d6")
    assert "At least 12: 5.48%" in await ana("/odds (2d6, 2d6)kh1", target=12)  # 1 - (35/36)²
    assert "At least 6: 68.75%" in await ana("/odds {1d8+2, 1d6}kh1", target=6)  # 1 - 3/8 × 5/6


async def test_odds_of_a_game_give_the_chance_of_any_success(ana):
    savage = await ana("/odds sw8")
    assert "Any success: 81.25%" in savage and "Plain success: 56.60%" in savage  # 1 - 3/8 × 3/6
    assert "Any success: 47.92%" in await ana("/odds sw8 vs 6")  # 1 - 5/8 × 5/6
    assert "Any success: 87.50%" in await ana("/odds fitd3")
    assert "Any success" not in await ana("/odds dheart")


@pytest.mark.parametrize(
    ("comment", "says"),
    [
        *((words, "At least 15: 55.00%") for words in ("vs 15", "VS. 15", "DC15 stealth", "to hit against AC 15")),
        ("vs 5 goblins", '"vs 5 goblins" is a comment'),
    ],
)
async def test_odds_take_their_target_from_the_comment(ana, comment, says):
    assert says in await ana(f"/odds 1d20+5 {comment}")


async def test_a_macro_may_leave_any_number_of_a_game_open(table, ana):
    assert "its name and 1 number" in await ana("/macro save sav", dice="sw{1}")
    table.rolls(5, 2)
    assert "5 · Success: sw8 (5; wild 2)" in await ana("/roll sav 8")
    await ana.refused("/roll sav 7", "4, 6, 8, 10 or 12")
    await ana.refused("/macro save bad", "4, 6, 8, 10 or 12", dice="sw7+{1}")


async def test_sheet_values(table, ana):
    await ana.refused("/roll 1d20+str", "no character")
    await ana.does("/seed rogue")  # Str 10, Dex 15, Stealth 5, Rapier 8, Sneak Attack 3, Dodge 3, leather
    for dice, faces, says in [
        ("1d20+DEX", [10], "12 = 1d20 (10) + 2 [Dex]\n-# With the numbers of Rogue."),
        ("1d20+@stealth", [10], "17 = 1d20 (10) + 7 [Stealth]"),
        ("1d20+@rapier", [10], "20 = 1d20 (10) + 10 [Rapier]"),
        ("1d20+@reflex", [10], "12 = 1d20 (10) + 2 [Reflexes]"),
        ("1d8+@{sneak attack}", [1, 2, 3], "6 = 1d8 (1) + 2d6 (2, 3) [Sneak Attack]"),
        ("pbta+dex", [4, 4], "10 · Full success"),
    ]:
        table.rolls(*faces)
        assert says in await ana(f"/roll {dice}")
    assert "Success: 65.00%" in await ana("/odds 1d20+@stealth>=15")
    await ana.refused("/roll 1d20+stealth", "write @stealth")
    await ana.refused("/roll 1d20+@stelth", "Did you mean Stealth")
    await ana.in_dm.refused("/roll 1d20+dex", "only in the server")
    assert list(await ana.completes("roll", "dice", "1d8+@sn")) == ["1d8+@sn", "1d8+@{sneak attack}"]


async def test_own_numbers(table, gm, ana):
    await gm("/campaign set", table="5e")
    await ana.does("/buy str 14 dex 12")
    await ana.refused("/macro save sword", "write @prof", dice="1d20+str+prof")
    await ana("/character set prof", value="3")
    await ana("/character set spell attack", value="dex+2*prof")
    await ana("/macro save sword", dice="1d20+str+prof")
    for dice, says in [
        ("sword", "15 = 1d20 (10) + 2 [Str] + 3 [Prof]"),
        ("1d20+@{Spell Attack}", "17 = 1d20 (10) + 7 [Spell attack]"),
        ("1d20+@{strength_mod}+@{pb}", "15 = "),
        ("1d20+dexterityMod", "11 = "),
    ]:
        table.rolls(10)
        assert says in await ana(f"/roll {dice}")
    await ana.refused("/roll 1d20+@porf", "no number called")
    await ana.in_dm.refused("/roll sword", "only on their own server")
    offered = await ana.completes("roll", "dice", "1d20+@")
    assert list(offered)[1:4] == ["1d20+@prof", "1d20+@{spell attack}", "1d20+@str"] and len(offered) == 1 + 2 + 6


async def test_sheet_values_are_those_of_the_moment(table, ana):
    await ana.does("/seed rogue")
    await ana("/effect add Hex", modifiers="+4 str, +1d6 stealth, -1d4+1 stealth")
    table.rolls(10, 10, 5, 3)
    answer = await ana("/roll 1d20+str; 1d20+@stealth")
    assert "12 = 1d20 (10) + 2 [Str]" in answer and f"{10 + 7 + 5 - (3 + 1)} = 1d20 (10) + (7 [Stealth]" in answer
    await ana.does("/gear add buckler", "/gear wear buckler")
    assert "without disadvantage on Stealth" in await ana("/roll 1d20+@stealth")


async def test_macros_with_more_and_with_arguments(table, ana):
    assert "its name and 2 numbers" in await ana("/macro save fire", dice="{1}d6+{2}")
    await ana("/macro save smite", dice="1d20+str radiant")
    await ana.does("/buy str 14")
    table.rolls(1, 2, 3, 17)
    assert (await ana("/roll fire 2 3; smite+2 adv")).text.splitlines()[:4] == [
        "fire, smite",
        "6 = 2d6 (1, 2) + 3",
        "radiant",
        "21 = 2d20kh1 (~~3~~, 17) + 2 [Str] + 2",
    ]
    assert "Range 5 to 15" in await ana("/odds fire 2 3")
    await ana.refused("/roll fire", "fire 8 3")
    await ana.refused("/roll smit", "Did you mean smite")
    await ana.refused("/roll fire 10001 0", "10,000 dice")
    await ana.refused("/macro save both", "cannot use another", dice="1d4+smite")
    await ana.refused("/macro save sw8", "already understands", dice="1d4")


async def test_an_old_macros_name_beats_new_notation(table, ana):
    await ana("/macro save old", dice="1d4")
    names = ["sw8", "6 4d6", "1d20+str", "a; 1d6", "`x`"]
    with closing(sqlite3.connect(table.path)) as connection, connection:
        connection.execute("UPDATE members SET record = ?", [json.dumps({"macros": dict.fromkeys(names, "1d4")})])
    await table.restart()
    for name in names:
        table.rolls(3)
        assert (await ana(f"/roll {name.upper()}")).text.endswith("\n3 = 1d4 (3)")
    assert "It was 1d4" in await ana("/macro save sw8", dice="1d6")


@pytest.mark.parametrize("dice", ["2d4 at 12:30", LONG], ids=["in the id", "too long for an id"])
async def test_roll_again_rolls_the_same_dice_after_a_restart(table, ana, bo, dice):
    await ana("/macro save zap", dice=dice)
    table.rolls(*[2] * 20)
    first = await ana("/roll zap")
    await ana("/macro save zap", dice="1d100")
    await table.restart()
    before = table.stored()
    for player in (bo, ana):
        table.rolls(*[2] * 20)
        again = await player.click(first, "Roll again")
        assert again.public and not again.pinged
        assert again.text.splitlines() == [f"<@{player.id}> rolls again", *first.text.splitlines()[1:]]
        first = again
    assert table.stored() == before


async def test_roll_again_keeps_a_secret_and_its_character(table, gm, ana, bo):
    screen = table.server.private_channel()
    await gm("/campaign set", gm_channel=screen)
    four = await ana("/roll 4d6", secret=True)
    again = await ana.click(await ana.click(four, "Roll again"), "Roll again")
    assert again.private and "= 4d6 (" in again
    assert [("Secret roll" in copy.content, bool(copy.components)) for copy in screen.history()] == [(True, False)] * 3
    await ana.does("/buy str 14")
    first = await ana("/roll 1d20+str")
    await ana.does("/buy str 16")
    assert "+ 3 [Str]" in await ana.click(first, "Roll again")
    await ana.does("/character new Other")
    for player in (ana, bo):
        refused = await player.click(first, "Roll again")
        assert refused.private and "not your active one" in refused


async def test_autocomplete_and_help_teach_the_notation(ana):
    offered = await ana.completes("roll", "dice")
    assert set(_EXAMPLES) <= set(offered)
    assert list(await ana.completes("odds", "dice", "vamp")) == ["vamp", "vtm7h2"]
    assert "Call of Cthulhu" in (await ana.completes("roll", "dice", "coc"))["coc60"]
    taught = await ana("/help dice")
    assert all(f"`{game.example}` {game.title}" in taught.markdown for game in GAMES)
    assert "coc60 Call of Cthulhu: skill 60" in await ana("/help games")
    for example in _EXAMPLES:
        assert not any(each.notes or each.comment for each in parse_all(example, lambda *_: [("", 1)])), example


@pytest.mark.parametrize(
    ("text", "target", "says", "coloured"),
    [
        ("1d20>=15", None, "Success: **30.00%**", [1]),
        ("1d20+5>=15", None, "Success: **55.00%**", range(15, 26)),
        ("1d20+5>=15", 20, "At least 20: **30.00%**", range(15, 26)),
        ("(1d6)<3", None, "Success: **33.33%**", [1, 2]),
        ("(1d6)=3", None, "Success: **16.67%**", [3]),
        ("2d10>=6", None, "At least one success: **75.00%**", [1, 2]),
        ("2d6>=7", None, "write (2d6)\\>=7", []),
        ("1d6", 5, "At least 5: **33.33%**", [5, 6]),
        ("pbta", None, "- Miss: **41.67%**\n- Partial success: **41.67%**\n- Full success: **16.67%**", range(2, 13)),
    ],
)
def test_odds_say_and_colour_what_succeeds(text, target, says, coloured):
    exact, expression = odds(text), parse(text)
    assert ("Mean" in chart.summary(exact, expression, target)) == (text not in ("1d20>=15", "2d6>=7"))
    assert says in chart.summary(exact, expression, target)
    bars = chart.bars(exact, expression, target)["bars"]
    assert [total for total, bar in enumerate(bars, exact.minimum) if bar["reached"]] == list(coloured)
