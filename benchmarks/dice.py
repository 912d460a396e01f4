"""Parse, roll and format, beside d20 1.1.2: `python -m benchmarks.dice` (needs uv).

The two take turns on the same batches, timed in CPU seconds on the same Python. Ours uses the
production generator; d20 runs with its defaults. An unseen expression is the repeated one plus a
constant that no earlier batch used, so neither parse cache can hold it.
"""

import json
import os
import random
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median, quantiles

from cogs.core.dice_text import roll_text
from rules.dice import SystemDice, parse, roll

# Each expression, and the pattern for its unseen forms.
CASES = {
    "1d20+5": "1d20+{}",
    "4d6kh3": "4d6kh3+{}",
    "8d6+2d8+5": "8d6+2d8+{}",
    "100d6": "100d6+{}",
    "(2d6ro1+3)*2": "(2d6ro1+{})*2",  # The others are plain sums, which skip the grammar.
}
ROUNDS = 41
BATCH = 150

Timer = Callable[[list[str]], float]


@contextmanager
def peer() -> Iterator[Timer]:
    script = Path(__file__).with_name("dice_peer.py")
    environment = ["--quiet", "--no-project", "--isolated", "--python", sys.executable, "--with", "d20==1.1.2"]
    command = ["uv", "run", *environment, "python", "-I", str(script)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def timer(texts: list[str]) -> float:
            assert process.stdin and process.stdout
            print(json.dumps(texts), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            if not answer:
                raise SystemExit("d20 did not run.")
            return float(answer)

        yield timer


def ours(texts: list[str]) -> float:
    rng = SystemDice()
    start = time.process_time()
    for text in texts:
        roll_text(roll(parse(text), rng))  # As in /roll, where no earlier result is shared.
    return time.process_time() - start


def compare(name: str, batches: list[list[str]], theirs: Timer) -> None:
    """Print one row. The first batch only warms both sides up."""
    times = [(ours(batch), theirs(batch)) for batch in batches][1:]
    mine, other = (median(side) / BATCH * 1e6 for side in zip(*times, strict=True))
    low, middle, high = quantiles(b / a for a, b in times)
    print(f"{name:24}{mine:9.1f}{other:9.1f}{middle:7.2f}x  (quartiles {low:.2f} to {high:.2f})")


def forecast(text: str) -> float:
    """Microseconds for one roll of `text` as a fight's forecast makes it: again and again, and with no wording."""
    rng = random.Random(1)
    return median(timeit.Timer(lambda: roll(text, rng), timer=time.process_time).repeat(ROUNDS, 2000)) / 2000 * 1e6


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # The peer inherits it: cores can differ in speed.
    constants = count(100)
    with peer() as theirs:
        print(f"{'':24}{'ours µs':>9}{'d20 µs':>9}{'ratio':>8}")
        for text in CASES:
            compare(f"repeated {text}", [[text] * BATCH] * (ROUNDS + 1), theirs)
        for text, pattern in CASES.items():
            batches = [[pattern.format(next(constants)) for _ in range(BATCH)] for _ in range(ROUNDS + 1)]
            compare(f"unseen {text}", batches, theirs)
    for text in ("1d20", "1d8+3", "2d6[fire]+1d4"):
        print(f"{'forecast ' + text:24}{forecast(text):9.1f}")


if __name__ == "__main__":
    main()
