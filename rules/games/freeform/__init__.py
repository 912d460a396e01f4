"""Freeform: six scores and a player's own numbers, for any d20 game."""
