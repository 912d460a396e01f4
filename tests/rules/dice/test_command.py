"""Several rolls, named values and macros."""

import random

import pytest

from rules.dice import DiceError, check_macro, expand, parse_all, roll_all
from tests.rules.dice.support import MACROS, values


def read(text):
    return parse_all(expand(text, MACROS).text, values)


@pytest.mark.parametrize(
    ("text", "rolls"),
    [
        ("1d20+5; 1d8+3", ["1d20+5", "1d8+3"]),
        ("1d20 to hit;2#d8 damage; sw8", ["1d20 to hit", "2#1d8 damage", "sw8"]),
        ("1d20 hit; 5 goblins; then run", ["1d20 hit; 5 goblins; then run"]),
        ("1d8[a; 2d6]; 3+1d4;", ["1d8", "3+1d4"]),
        ("`[[1d20]]`; `[[1d8]]`", ["1d20", "1d8"]),
        ("1d20+STR", ["1d20+3"]),
        ("1d20+dex-dex", ["1d20+-1--1"]),
        ("str + d20 adv shove", ["3+2d20kh1 shove"]),
        ("1d20+@stealth; @str+1d8+@{sneak attack}*2", ["1d20+7", "3+1d8+2*2"]),
        ("1d20-@blessed", ["1d20-(2+1d4)"]),
        ("pbta+str>=9", ["pbta+3>=9"]),
        ("1d20[str] dex save", ["1d20 dex save"]),
        ("SMITE", ["2d8+3 radiant"]),
        ("smite+2", ["2d8+3+2 radiant"]),
        ("smite + burn on the orc", ["2d8+3+2d6 on the orc, radiant"]),
        ("smite*2", ["(2d8+3)*2 radiant"]),
        ("20-smite", ["20-(2d8+3) radiant"]),
        ("3 smite; 2#burn", ["3#2d8+3 radiant", "2#2d6"]),
        ("hit adv", ["2d20kh1+3>=15 to hit"]),
        ("hit+1d4", ["1d20+3+1d4>=15 to hit"]),
        ("pool+1", ["(5d10>=8)+1"]),
        ("pool>=2", ["(5d10>=8)>=2"]),
        ("both dis", ["2d20kl1+5", "1d8+3"]),
        ("smite big+1", ["4d8+1"]),
        ("fire 8 3", ["8d6+3"]),
        ("fire 2 -1 hot", ["2d6+(-1) hot"]),
        ("fire 2 @str+fire 1 1d4", ["2d6+(3)+1d6+(1d4)"]),
        ("fire @str 2", ["3d6+2"]),
        ("1d20; (str+1)d6+dex", ["1d20", "4d6+-1"]),
        ("1d20; {smite, pool} kh1 + str", ["1d20", "{2d8+3,5d10>=8}kh1+3 radiant"]),
        ("old", ["1d20 attack {1}"]),
        ("sw6+1", ["1d4+1"]),
        ("1d20 (smite) fire/burn", ["1d20 (smite) fire/burn"]),
    ],
)
def test_what_is_rolled(text, rolls):
    assert [f"{expression.notation} {expression.comment}".strip() for expression in read(text)] == rolls


def test_a_value_is_labelled_and_the_macros_used_are_named():
    assert [step.operand.label for step in read("1d20+str+@stealth[sly]")[0].root.steps] == ["Str", "sly"]
    assert expand("smite+BURN; smite", MACROS).names == ("smite", "burn")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("smiter", "number or dice"),
        ("str check", "number or dice"),
        ("1d20+stealth", "number or dice"),
        ("smite 5", "dice notation"),
        ("fire 8", "fire 8 3"),
        ("fire -8 3", "whole number"),
        ("fire foo 3", "number or dice"),
        ("fire 8 3 1", "dice notation"),
        ("both+1", "several rolls"),
        ("1d4+hit", "start the roll"),
        ("2#six", "start the roll"),
        ("loop", "number or dice"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(DiceError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("allowed", "refused", "limit"),
    [
        ("44#1d6; six", "45#1d6; six", "50 rolls"),
        ("9998d6; burn", "9999d6; burn", "10,000 dice"),
        ("2500d1ro1; 2500d1ro1", "2500d1ro1; 2501d1ro1", "10,000 dice"),
        ("5000d6mi2mi2mi2; 5000d6mi2mi2mi2", "5000d6mi2mi2mi2; 5000d6mi2mi2mi2mi2", "30,000"),
        ("+".join(["burn"] * 50), "+".join(["burn"] * 51), "500 characters"),
        ("1" + "+str" * 71, "1" + "+str" * 72, "500 characters"),
        ("(" * 19 + "smite*2" + ")" * 19, "(" * 20 + "smite*2" + ")" * 20, "20 levels"),
    ],
    ids=lambda text: text[:16],
)
def test_limits_cover_the_whole_command(allowed, refused, limit):
    roll_all(read(allowed), random.Random(1))
    with pytest.raises(DiceError, match=limit):
        roll_all(read(refused), random.Random(1))


@pytest.mark.parametrize(
    "text",
    [
        "{1}d6+{2}",
        "1d{1}!",
        "{1}d6dl{2}",
        "{1}d{2}u",
        "{1}#vtm{2}h{3}",
        "1d20+str; 1d8",
        "sw{1}",
        "4cod{1}",
        "sw{1}+2d6dl{2}; coc{3}b{4}",
        "{{1}d6, {2}}kh1",
    ],
)
def test_a_macro_is_checked_with_arguments_that_suit_it(text):
    check_macro(text, values)
    with pytest.raises(DiceError):
        check_macro(text + "+", values)
