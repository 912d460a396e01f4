"""The games' built-in books."""

from rules.games import game_named

BUILT_IN = game_named("swords-and-magic").book
