import pickle
import random

import pytest

from rules.dice import DiceError, is_plain, parse, roll
from rules.errors import RuleError


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("d20", "1d20"),
        ("4D6 K3", "4d6kh3"),
        (" 2 d 6 kh 1\u00a0+\n03 ", "2d6kh1+3"),
        ("d%", "1d100"),
        ("4dFkh2", "4dfkh2"),
        ("4d6d1", "4d6dl1"),
        ("4d6pl1ph1", "4d6dl1dh1"),
        ("2d20kl", "2d20kl1"),
        ("2d20khx2", "2d20kh1*2"),
        ("2d6rr1RO<=2", "2d6r1ro<=2"),
        ("4dFr−1", "4dfr=-1"),
        ("2d6e5", "2d6!5"),
        ("2d6!-1", "2d6!-1"),
        ("1d6 × 2 ÷ 3 X 4 – 1", "1d6*2/3*4-1"),
        ("1d20+-+-2", "1d20+2"),
        ("5d10 ≥ 8", "5d10>=8"),
        ("5d10==8", "5d10=8"),
        ("5d10![fire]>=8", "5d10!10>=8"),
        ("1+1d6![fire]>=5", "1+1d6!6>=5"),
        ("1d20+5 adv", "2d20kh1+5"),
        ("1d20DIS", "2d20kl1"),
        ("1d20 disadvantage", "2d20kl1"),
        ("1d4+(1d20ro1)+1d20 adv", "1d4+(2d20ro1kh1)+1d20"),
        ("1d20! adv", "2d20kh1!"),
        ("1d20+5 adv >= 15", "2d20kh1+5>=15"),
        ("1d20+5>=15 adv", "2d20kh1+5>=15"),
        ("4d10 t8 ie10", "4d10!10>=8"),
        ("4d10 f1 t8 + 2", "(4d10>=8f1)+2"),
        ("((5d10>=8)[a])[b]", "5d10>=8"),
        ("4d10t8>=3", "(4d10>=8)>=3"),
        ("6d10>=8!>=9", "6d10!>=9>=8"),
        ("3d6!p t4", "3d6!p6>=4"),
        ("5d10!!k3", "5d10!!kh3"),
        ("3d8 U", "3d8u"),
        ("4d6 IR1", "4d6r<=1"),
        ("2W6+1д4+1К8", "2d6+1d4+1d8"),
        ("6 4d6k3", "6#4d6kh3"),
        ("2 VTM7H2 + 1", "2#vtm7h2+1"),
        ("`1d20+5`", "1d20+5"),
        ("```\n/roll 1d20 adv\n```", "2d20kh1"),
        ("/r [[1d20+5>=15]]", "1d20+5>=15"),
        ("/roll dice:1d8", "1d8"),
        ("[[1d6+[[1d4[a]]]]]*2", "(1d6+(1d4))*2"),
        ("1d20 —3", "1d20-3"),
        ("\ufeff1d2\u200b0\u200d+\u20605", "1d20+5"),
        ("1d20;", "1d20"),
        ("(2+1)d6kh2", "3d6kh2"),
        ("(1)+(2x(1+1))D(7/2)!", "(1)+4d3!"),
        ("( 2d6 , 3 ) K", "{2d6,3}kh1"),
        ("{5d10>=8, {1d4, 2}pl1 }kl1[a]", "{5d10>=8,{1d4,2}dl1}kl1"),
        ("{1d20, 5}kh1 adv", "{2d20kh1,5}kh1"),
        ("4d6r1d1", "4d6r1dl1"),
        ("5d6r1d2", "5d6r1dl2"),
        ("9d10 t8 d4", "9d10dl4>=8"),
        ("6 # 4d6k3", "6#4d6kh3"),
        ("1#1d8[fire] + 2 [str] ouch", "1d8+2"),
    ],
)
def test_canonical_notation_reads_back_the_same(text, notation):
    assert parse(text).notation == notation
    assert parse(notation).notation == notation


@pytest.mark.parametrize(
    ("text", "repeats", "dice", "is_test"),
    [
        ("7", 1, 0, False),
        ("6#4d6+1d4!", 6, 5, False),
        ("1d20 adv", 1, 2, False),
        ("5d10>=8", 1, 5, False),
        ("(5d10>=8)+1", 1, 5, False),
        ("(3d6)<=12", 1, 3, True),
        ("2#1d20+5>=15", 2, 1, True),
    ],
)
def test_what_an_expression_knows(text, repeats, dice, is_test):
    expression = parse(text)
    assert (expression.repeats, expression.dice, expression.is_test) == (repeats, dice, is_test)


@pytest.mark.parametrize("dice", ["1d20", "1d20+2", "2d20kh", "1d6!", "1d8[fire]", "7", "2d20kh1+1>=9"])
def test_a_comment_stays_whole(dice):
    comments = (
        "dodge the trap|kick|Disarm|advance|red dragon|extra damage|xorn|mire|magic missile|fire|drop 2"
        "|d'Artagnan|roll for it|dex save|(stealth)|# stealth|<@123> look|@everyone `|ends in \\|🔥 hot"
        '|удар|"quoted"|goblin2|attack 1d6+2|a|plan b'
    )
    for comment in comments.split("|"):
        expression = parse(f"{dice} {comment} ")
        assert (expression.notation, expression.comment) == (parse(dice).notation, comment)


def test_a_comment_may_start_with_an_ordinal():
    assert parse("1d20+5 2nd attack").comment == "2nd attack"


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("", None, "nothing to roll"),
        ("2d6+", 4, "must come next"),
        ("2d6 + ", 5, "must come next"),
        ("2d6+ fire", 5, "number or dice"),
        ("fire", 0, "number or dice"),
        ("2d6**2", 4, "no remainders or powers"),
        ("4d6kk3", 3, "dice notation"),
        ("4d6 kk3", 4, "dice notation"),
        ("4d6 khh3", 4, "dice notation"),
        ("2d6fire", 3, "dice notation"),
        ("1d20 5", 5, "dice notation"),
        ("1d20 1d6", 5, "dice notation"),
        ("1d20 ^2", 5, "powers"),
        ("1d6*1.5", 5, "whole"),
        ("1d6 r", 4, "dice notation"),
        ("1d20 adv dis", 9, "dice notation"),
        ("1d20+٣", 5, "number or dice"),
        ("(1d6", 4, "never closed"),
        ("1d6)", 3, "no opening"),
        ("1d6[fire", 3, "label"),
        ("1d20+1>=1d20", 9, "dice notation"),
        ("1d20+1>5<9", 8, "one comparison"),
        ("(1d20+1>5)+1", 7, "outside the brackets"),
        ("2d1!", 3, "explode"),
        ("1d6!>0", 3, "explode"),
        ("1d6!!!", 5, "one explosion"),
        ("7d6u", 3, "more dice than faces"),
        ("3d6kh2u", 6, "straight after"),
        ("3d6u!", 4, "must all differ"),
        ("4d10 f1", 5, "needs a target"),
        ("4d10 t8 t9", 8, "one target"),
        ("2d6!!dl2", 5, "every die"),
        ("1d20+5 d4", 6, r"5\+1d4, or 5d4"),
        ("1d20; 1d8", 4, "several rolls"),
        ("1d20; fire", 4, "after a ;"),
        ("1d20+@str", 5, "sheet"),
        ("\u200b1d\u200b6+?", 6, "number or dice"),
        ("/roll 1d6+?", 10, "number or dice"),
        ("1d4rr<5", 3, "rerolled"),
        ("1d1r1", 3, "rerolled"),
        ("4dFr<=1", 3, "rerolled"),
        ("3d0", 0, "1 side"),
        ("1+(1-1)d6", 2, "comes to 0"),
        ("1+1d(2-3)", 2, "comes to -1"),
        ("1+(1/(1-1))d6", 4, "zero"),
        ("1+(1+)d6", 5, "character 6"),
        ("(100*101)d6", 0, "10,000 dice"),
        ("{1d8, 1d6}dl2", 10, "every roll"),
        ("{sw8, 1}kh1", 1, "come first"),
        ("1+0d6", 2, "1 die"),
        ("1d6/0", 3, "zero"),
        ("1d20 d6", 5, "every die"),
        ("4d6kh0", 3, "every die"),
        ("4d6kh2dl2", 6, "every die"),
        ("4d6!kh2dl2", 7, "every die"),
        ("2d6 adv", 4, "single d20"),
        ("2d20 adv", 5, "single d20"),
        ("0#1d6", 0, "50 repeats"),
        ("50000000d1000", 0, "10,000 dice"),
    ],
)
def test_a_refusal_names_the_cause_and_the_place(text, position, cause):
    with pytest.raises(DiceError, match=cause) as caught:
        parse(text)
    assert (caught.value.text, caught.value.position) == (text, position)


@pytest.mark.parametrize(
    ("allowed", "refused", "limit"),
    [
        ("1d6 " + "a" * 496, "1d6 " + "a" * 497, "500 characters"),
        ("+".join(["d6"] * 125), "+".join(["d6"] * 126), "500 characters"),
        ("(" * 20 + "1" + ")" * 20, "(" * 21 + "1" + ")" * 21, "20 levels"),
        ("(1)+" * 30 + "1[" + "(" * 30 + "] a" + "(" * 30, "-(" * 160 + "1" + ")" * 160, "20 levels"),
        ("{" * 20 + "1" + ",1}k" * 20, "{" * 21 + "1" + ",1}k" * 21, "20 levels"),
        ("{5000d6,5000d4}kh1", "{5000d6,5001d4}kh1", "10,000 dice"),
        ("50#1d6", "51#1d6", "50 repeats"),
        ("1d1000000", "1d1000001", "1,000,000 sides"),
        ("10000d6", "10001d6", "10,000 dice"),
        ("5000d6+5000d4", "5000d6+5001d4", "10,000 dice"),
        ("50#200d6", "50#201d6", "10,000 dice"),
        ("9" * 18, "1" + "0" * 18, "18 digits"),
        ("9" * 17 + "8+1d1", "9" * 18 + "+1d1", "18 digits"),
        ("-999999999*1000000000", "-1000000000*1000000000", "18 digits"),
        ("5000d1ro1", "5001d1ro1", "10,000 dice"),
        ("2#2500d1ro1", "2#2501d1ro1", "10,000 dice"),
        ("10000d6" + "mi2" * 3, "10000d6" + "mi2" * 164, "30,000"),
        ("50#100d6" + "kh99" * 6, "50#100d6" + "kh99" * 7, "30,000"),
        ("100d2!", "9000d2!", "10,000 dice"),
    ],
    ids=lambda text: text[:16],
)
def test_limits(allowed, refused, limit):
    roll(allowed, random.Random(1))
    with pytest.raises(DiceError, match=limit):
        roll(refused, random.Random(1))


def test_errors_and_expressions_cross_to_another_process():
    error = pickle.loads(pickle.dumps(DiceError("No.", "2d6+", 4)))
    assert isinstance(error, RuleError)
    assert (str(error), error.text, error.position) == ("No.", "2d6+", 4)
    expression = parse("2#-(4d6r1kh3[a]+1)>=2 hm")
    assert pickle.loads(pickle.dumps(expression)) == expression


def test_a_plain_sum_is_read_as_the_grammar_reads_it():
    """A space at the end sends the same roll through the grammar."""
    rng = random.Random(4)
    terms = ["d20", "1d20", "999d999", "4d6k3", "2d20kl1", "1d1kh9", "0", "007", "999999999"]
    for _ in range(300):
        text = "".join(rng.choice("+-") + term for term in rng.choices(terms, k=rng.randint(1, 8)))[1:]
        assert is_plain(text) and not is_plain(text + " ")
        assert parse(text) == parse(text + " ")
        assert parse(text + " ").notes == ()
