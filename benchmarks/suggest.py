"""The slowest /suggest over every table and race and a sweep of budgets, against its 50 ms limit.

Run: python -m benchmarks.suggest
"""

import time
from itertools import product

from rules.scores.attributes import Attribute
from rules.scores.suggest import suggest
from tests.support.books import BUILT_IN

_LIMIT_MS = 50
_BUDGETS = (0, 10, 15, 27, 45, 68, 101, 150, 1000)
_ORDERS: tuple[tuple[Attribute, ...], ...] = (
    ("cha",),
    ("str", "con", "dex"),
    ("wis", "int", "cha", "dex", "con", "str"),
)


def main() -> None:
    print("| Table | Cases | Median | Slowest | Slowest ÷ 50 ms |\n|---|---|---|---|---|")
    for table in BUILT_IN.tables.values():
        times = []
        for budget, race, order in product(_BUDGETS, BUILT_IN.races.entries.values(), _ORDERS):
            start = time.process_time()
            suggest(table, budget, order, race.modifiers)
            times.append((time.process_time() - start) * 1000)
        median, slowest = sorted(times)[len(times) // 2], max(times)
        print(f"| {table.name} | {len(times)} | {median:.1f} ms | {slowest:.1f} ms | {slowest / _LIMIT_MS:.2f} |")


if __name__ == "__main__":
    main()
