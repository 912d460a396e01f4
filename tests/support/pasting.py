"""Pastes parts of a made-up 5e monster, a reaver with Wis 14 and Cha 19."""

from rules.games import game_named

GAME = game_named("5e")
FIGURES = {
    "name": "Fen Reaver",
    "kind": "Large Monstrosity, Neutral",
    "ac": "AC 15",
    "hp": "HP 68",
    "speed": "Speed 30 ft.",
    "scores": "Str 18 Dex 12 Con 16 Int 7 Wis 14 Cha 19",
    "more": "Languages None",
    "cr": "CR 5",
}
HIT = "Melee Attack Roll: +5, reach 5 ft. Hit: 3 (1d6) Fire damage"
FIRE = {"dice": "1d6", "type": "fire"}


def pasted(*lines, **figures):
    """The figures are lines 1 to 8."""
    return GAME.read_stat_block(GAME.book, "\n".join([*(FIGURES | figures).values(), *lines]))


def abilities(*lines, **figures):
    return pasted(*lines, **figures).keys["abilities"]


def ability(text, heading="Actions"):
    return abilities(heading, f"Try. {text}")["Try"]
