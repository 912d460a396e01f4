"""Any text gives a result or a refusal. For a longer run: `python -m tests.rules.dice.test_fuzz SECONDS`."""

import random
import sys
import time

from cogs.core.dice_text import error_text, roll_text
from rules.dice import DiceError, check_odds, expand, parse, parse_all, roll, roll_all
from tests.rules.dice.support import MACROS, values

PIECES = [
    *["0", "1", "2", "3", "6", "20", "100", "d", "d6", "2d6", "1d20", "4dF", "d%", "k", "kh", "kl2", "dl", "w6", "Д6"],
    *["dh1", "p", "pl", "r", "ro1", "rr<3", "!", "!!", "!p", "e", "e6", "!>4", "mi2", "ma", "mi-9", "u"],
    *[" t8", "tl", "f1", "f>", " ie", "ie5", "ir1", "rg", "cod", "h2", "b1", "sw8", "ex", "pbta", "coc60", "cpr"],
    *"+-*/x×÷−–—()[]{}#<>=≤≥.,;`\\@_ \t\n\0٣²½３ſıİK\u200b\u200d\ud800🎲",
    *[
        " adv",
        " dis",
        " fire",
        "[a]",
        ">=3",
        "3#",
        "; ",
        "//",
        "[[",
        "]]",
        "/r ",
        " and ",
        "{1}",
        "str",
        "@{",
        "@stealth",
    ],
    *["smite", "+burn", "fire 2 ", "hit", "pool", "both", "9" * 18, "1000000", "9999d2", "mi999999999999999999"],
]
STARTS = [
    *["", "1d20", "4d6", "3d6!kh2", "2#(1d8+2)*3", "5d10>=8", "4dF-1d4[a] hi", "((2d6r1))/1d4>2", "4d10 t8 ie10 f1"],
    *["vtm7h2>=3", "4cod+1", "1d20+str; 1d8", "smite+2", "fire 8 3", "6 4d6k3", "[[1d6]] a", "50#3d6!!"],
    *["{1d8+2, 1d6!}kh1", "(2d6, burn, 5)dl1>=9", "(2+str)d(3*2)kh2"],
]


def any_text(rng):
    text = rng.choice(STARTS)
    for piece in rng.choices(PIECES, k=rng.randint(1, 4)):
        at = rng.choice([len(text), rng.randint(0, len(text))])
        if rng.random() < 0.06:  # Long runs are what make a pattern backtrack.
            piece += rng.choice(["", *rng.choices(PIECES, k=1)])
            piece *= rng.choice([20, max(480 - len(text), 0) // len(piece)])
        text = text[:at] + piece + text[at:]
    return text


def answer(text):
    """What /roll does with it. Returns the rolls, if there are any."""
    try:
        rolls = roll_all(parse_all(expand(text, MACROS).text, values), random.Random(1))
    except DiceError as error:
        assert error.position is None or 0 <= error.position <= len(error.text), text
        assert str(error).endswith(".") and len(error_text(error)) < 2000, text
        return ()
    assert 0 < len(roll_text(*rolls)) <= 2000, text
    return rolls


def check(text, rolls):
    try:
        check_odds(parse(text))
    except DiceError as error:
        assert error.text == text
    for first in rolls[:1]:
        again = roll(first.expression.notation, random.Random(1))
        assert again.expression.notation == first.expression.notation, text
        assert [outcome[1:] for outcome in again.outcomes] == [outcome[1:] for outcome in first.outcomes], text


def test_any_text_gives_a_result_or_a_refusal(samples):
    rng, accepted = random.Random(5), 0
    for _ in range(samples(4000)):
        rolls = answer(text := any_text(rng))
        check(text, rolls)
        accepted += bool(rolls)
    assert accepted > samples(400)


def main(seconds):
    rng, end, tried, accepted, slowest = random.Random(), time.monotonic() + seconds, 0, 0, (0, "")
    while time.monotonic() < end:
        text, start = any_text(rng), time.process_time()
        try:
            rolls = answer(text)
            slowest = max(slowest, (time.process_time() - start, text))
            check(text, rolls)
        except Exception as error:
            error.add_note(f"For {text!r}")
            raise
        tried, accepted = tried + 1, accepted + bool(rolls)
    print(f"{tried:,} texts, {accepted:,} rolled. The slowest took {slowest[0] * 1000:.0f} ms: {slowest[1]!r}")


if __name__ == "__main__":
    main(float(sys.argv[1]))
