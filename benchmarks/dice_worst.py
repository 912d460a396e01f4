"""The slowest rolls that the limits allow: `python -m benchmarks.dice_worst`.

Each is read, rolled and formatted, or refused, as `/roll` would do it for a member with 200 macros.
Times are CPU milliseconds, and every try starts with an empty parse cache.
"""

import gc
import time
from contextlib import suppress
from statistics import median

from cogs.core.dice_text import roll_text
from rules.character.macros import naming_unknown_words, written_out
from rules.dice import SystemDice, parse, parse_all, roll_all
from rules.errors import RuleError

MACROS = {f"{'m' * (number % 78)}{number}z": "1d4" for number in range(197)}
MACROS |= {"m": "1", "n": "1+" * 240 + "{1}", "o": "200d6k1"}
CASES = [
    "10000d6" + "mi2" * 164,
    "10000d1000000mi999999ma2kh5000",
    "10000d1000000kh9999kl9998kh9997",
    "5000d1000000ro>0kh4000mi999999",
    "4900d2!mi2kh9000>=2",
    "4900d2!!mi2kh4000",
    "1000d1000u",
    "50#60cod8",
    "50#3d6" + "mi5ma2" * 80,
    "50#" + "+".join(["1d6"] * 120),
    "50#" + "+".join(["2d6kh1"] * 70),
    "50#" + "+".join(["1"] * 248),
    "50#" + "+".join(["-(-(1))"] * 62),
    "50#{" + ",".join(["1d6"] * 120) + "}kh60",
    "+".join(["((1)+1)d(1+1)"] * 35),
    ";".join(["o"] * 50),
    "+".join(["m"] * 250),
    ";".join(["m"] * 250),
    "+".join(["n 1"] * 125),
    ";".join(["d2r1ro2e1"] * 50),
    "m " * 249 + "x",
]


def milliseconds(text: str) -> float:
    parse.cache_clear()
    rng, start = SystemDice(), time.process_time()
    with suppress(RuleError), naming_unknown_words(MACROS):
        roll_text(*roll_all(parse_all(written_out(MACROS, text)[0]), rng))
    return (time.process_time() - start) * 1000


def main() -> None:
    gc.freeze()  # As the bot does once it has started.
    for text in CASES:
        times = [milliseconds(text) for _ in range(9)]
        print(f"{text[:40]:42}median {median(times):5.1f}  slowest {max(times):5.1f}")


if __name__ == "__main__":
    main()
