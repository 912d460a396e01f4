"""What a skill's score does, in a few words, where the book gives a formula."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from rules.content.equipment import UNARMED_COMBAT
from rules.content.skills import Skill
from rules.games.swords_and_magic.numbers import SwordsNumbers, unarmored_bonus
from rules.games.swords_and_magic.weapons import unarmed_damage
from rules.names import count
from rules.scores.attributes import modifier

T = TypeVar("T")

_ANIMAL_SIZES = {
    1: "Medium",
    5: "Small or Medium",
    8: "Small to Large",
    11: "Tiny to Large",
    15: "Tiny to Huge",
}
_OTHER_SHAPES = {1: "", 12: " or plant", 16: ", plant or elemental", 20: ", plant or elemental (Huge too)"}
_FAMILIAR = {3: "delivers touch spells", 5: "talks to you", 7: "talks to its kind", 13: "can be scried"}


def _reached(steps: Mapping[int, T], score: int) -> T:
    return steps[max(step for step in steps if step <= score)]


def _rage(score: int, hero: SwordsNumbers) -> str:
    modifiers = hero.book.powers["Rage"].at(score, 1).effects[0].modifiers
    gives = {each.to: each.amount for each in modifiers if not each.when}
    beside = "".join(f" ({gives[each.to] + each.amount:+} {each.when})" for each in modifiers if each.when)
    rounds = count(max(1, score + modifier(hero.sheet.scores["con"] + gives["con"])), "round")
    return f"+{gives['str']} Str and Con, +{gives['will']} Will{beside}, {gives['ac']} AC for {rounds}"


def _courage(score: int, hero: SwordsNumbers) -> str:
    bonus = hero.book.powers["Inspire Courage"].at(score, 1).effects[0].modifiers[0].amount
    return f"+{bonus} on attack, damage and against charm and fear"


def _favored(one: str, many: str) -> Callable[[int, SwordsNumbers], str]:
    def does(score: int, _: SwordsNumbers) -> str:
        more = f"; +2 for {count(score // 5, f'more {one}', f'more {many}')}" if score >= 5 else ""
        return f"+{2 + score // 5 * 2} for its {one}{more}"

    return does


def _companion(score: int, hero: SwordsNumbers) -> str:
    tiers = min((score - 1) // 3, 5)
    stronger = f"; or a stronger animal, counting the score up to {3 * tiers} lower" if tiers else ""
    return f"{hero.book.powers['Animal Companion'].at(score, 1).note}{stronger}; +4 on checks to handle it"


def _familiar(score: int, hero: SwordsNumbers) -> str:
    half = (score + 1) // 2
    figures = [f"natural armor +{half}", f"Int {5 + half}", f"attack {score // 2}", f"{hero.max_hp // 2} HP"]
    if score >= 11:
        figures.append(f"spell resistance {score + 5}")
    return ", ".join(figures + [power for least, power in _FAMILIAR.items() if score >= least])


_FORMULAS: dict[str, Callable[[int, SwordsNumbers], str]] = {
    "Animal Companion": _companion,
    "Familiar": _familiar,
    "Fascinate": lambda s, _: f"{count(1 + (s - 1) // 3, 'target')} for up to {count(s, 'round')}",
    "Fast Movement": lambda s, _: f"+{s} ft speed",
    "Favored Enemy": _favored("enemy", "enemies"),
    "Favored Terrain": _favored("terrain", "terrains"),
    "Inspire Courage": _courage,
    "Rage": _rage,
    "Slow Fall": lambda s, _: f"ignores {'any fall' if s >= 20 else f'{5 * s} ft of a fall'} beside a wall",
    "Sneak Attack": lambda s, _: f"+{(s + 1) // 2}d6 damage",
    "Trap Sense": lambda s, _: f"+{s // 3} Reflexes and AC against traps",
    "Turn Undead": lambda s, _: f"Will DC {10 + s // 2}; failing by over 10 destroys or commands up to {s} HD",
    UNARMED_COMBAT: lambda s, _: f"{unarmed_damage(s)} unarmed damage",
    "Unarmored": lambda s, hero: f"+{unarmored_bonus(s, hero.modifiers['wis'])} AC without armor",
    "Wild Shape": lambda s, _: (
        f"{_reached(_ANIMAL_SIZES, s)} animal{_reached(_OTHER_SHAPES, s)} of up to {s} HD for {count(s, 'hour')}"
    ),
}


def what_it_does(hero: SwordsNumbers, skill: Skill, score: int) -> str:
    """Empty where the book has no formula."""
    formula = _FORMULAS.get(skill.base)
    return formula(score, hero) if formula and score > 0 else ""
