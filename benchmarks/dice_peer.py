"""The d20 side of `benchmarks.dice`. It runs in an environment of its own, since d20 pins an old lark.

Each line of input is a JSON list of expressions, and the answer is the CPU seconds that they took.
"""

import importlib
import json
import sys
import time


def main() -> None:
    d20 = importlib.import_module("d20")
    for line in sys.stdin:
        texts = json.loads(line)
        start = time.process_time()
        for text in texts:
            str(d20.roll(text))
        print(time.process_time() - start, flush=True)


if __name__ == "__main__":
    main()
