"""A 5e character in play."""

from rules.games.fifth_edition.numbers import FifthNumbers


class FifthCharacter(FifthNumbers):
    """Its numbers, and what it does with them."""
