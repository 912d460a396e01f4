"""What foes are worth in experience, and how hard that makes them for a party."""

from collections.abc import Sequence

from rules.content.book import Book
from rules.content.monsters import Monster
from rules.names import count

_GRADES = ("low", "moderate", "high")


def worth(book: Book, foes: Sequence[Monster]) -> int:
    """One that gives no `xp` is worth what its challenge rating is."""
    by_rating = book.pack.rating_xp

    def usual(monster: Monster) -> int:
        return by_rating[max(rating for rating in by_rating if rating <= monster.cr)]

    return sum(usual(each) if each.xp is None else each.xp for each in foes)


def difficulty(book: Book, levels: Sequence[int], foes: Sequence[Monster]) -> str:
    """The lowest grade whose budget covers the foes. Each character adds that of its own level."""
    xp, rows = worth(book, foes), [book.pack.xp_budgets[max(1, level) - 1] for level in levels]
    budgets = dict(zip(_GRADES, map(sum, zip(*rows, strict=True)), strict=True))
    grade = next((name for name, budget in budgets.items() if xp <= budget), "beyond high")
    listed = ", ".join(f"{name} {budget:,}" for name, budget in budgets.items())
    return f"SRD difficulty: **{grade}**, at {xp:,} XP. Budgets for {count(len(levels), 'character')}: {listed}"
