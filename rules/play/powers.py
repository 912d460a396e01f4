"""What a skill's score does, where the book gives a formula."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from rules.content.entries import UNARMED_COMBAT
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.names import count
from rules.play.hero import Hero, unarmored_bonus
from rules.scores.attributes import modifier

T = TypeVar("T")

_UNARMED = {1: "1d6", 4: "1d8", 8: "1d10", 12: "2d6", 16: "2d8", 20: "2d10"}
_ANIMAL_SIZES = {
    1: "Medium",
    5: "Small or Medium",
    8: "Small to Large",
    11: "Tiny to Large",
    15: "Tiny to Huge",
}
_OTHER_SHAPES = {1: "", 12: " or plant", 16: ", plant or elemental", 20: ", plant or elemental (Huge too)"}
# XR, attack, Reflexes, Fortitude and Will, for every three points of score.
_COMPANION = (
    (2, 1, 3, 0, 3),
    (6, 2, 4, 1, 4),
    (8, 3, 5, 2, 4),
    (12, 5, 6, 2, 5),
    (14, 7, 7, 3, 6),
    (18, 8, 8, 4, 8),
)
_COMPANION_GIFTS = {3: "Evasion", 6: "Devotion", 9: "Multiattack", 15: "Improved Evasion"}
_FAMILIAR = {3: "delivers touch spells", 5: "talks to you", 7: "talks to its kind", 13: "can be scried"}


def _reached(steps: Mapping[int, T], score: int) -> T:
    return steps[max(step for step in steps if step <= score)]


def sneak_attack_dice(score: int) -> str:
    return f"{(score + 1) // 2}d6"


def unarmed_damage(score: int) -> str:
    return _reached(_UNARMED, score)


def _rage(score: int, hero: Hero) -> str:
    modifiers = hero.book.powers["Rage"].at(score, 1).effects[0].modifiers
    gives = {each.to: each.amount for each in modifiers if not each.when}
    beside = "".join(f" ({gives[each.to] + each.amount:+} {each.when})" for each in modifiers if each.when)
    rounds = count(max(1, score + modifier(hero.sheet.scores["con"] + gives["con"])), "round")
    return f"+{gives['str']} Str and Con, +{gives['will']} Will{beside}, {gives['ac']} AC for {rounds}"


def _courage(score: int, hero: Hero) -> str:
    bonus = hero.book.powers["Inspire Courage"].at(score, 1).effects[0].modifiers[0].amount
    return f"+{bonus} on attack, damage and against charm and fear"


def _favored(one: str, many: str) -> Callable[[int, Hero], str]:
    def does(score: int, _: Hero) -> str:
        more = f"; +2 for {count(score // 5, f'more {one}', f'more {many}')}" if score >= 5 else ""
        return f"+{2 + score // 5 * 2} for its {one}{more}"

    return does


def _companion(score: int, _: Hero) -> str:
    step = min(score // 3, len(_COMPANION))
    if not step:
        return "an ordinary animal, which improves at score 3; +4 on checks to handle it"
    xr, attack, reflexes, fortitude, will = _COMPANION[step - 1]
    tiers = min((score - 1) // 3, 5)
    stronger = f"; or a stronger animal, counting the score up to {3 * tiers} lower" if tiers else ""
    gifts = "".join(f", {gift}" for least, gift in _COMPANION_GIFTS.items() if score >= least)
    return (
        f"+{2 * step} HD, +{2 * step} AC, +{step} Str and Dex, {xr} XR, attack {attack}, "
        f"Reflexes {reflexes}, Fortitude {fortitude}, Will {will}{gifts}{stronger}; +4 on checks to handle it"
    )


def companion_gains(score: int) -> tuple[Modifier, ...]:
    """What a companion's figures gain in a fight. Each bonus Hit Die counts 4.5."""
    step = min(score // 3, len(_COMPANION))
    if not step:
        return ()
    _, attack, reflexes, fortitude, will = _COMPANION[step - 1]
    gains = {"max hp": 9 * step, "ac": 2 * step, "str": step, "dex": step, "attack": attack}
    gains |= {"reflexes": reflexes, "fortitude": fortitude, "will": will}
    return tuple(Modifier(to, amount) for to, amount in gains.items() if amount)


def _familiar(score: int, hero: Hero) -> str:
    half = (score + 1) // 2
    figures = [f"natural armor +{half}", f"Int {5 + half}", f"attack {score // 2}", f"{hero.max_hp // 2} HP"]
    if score >= 11:
        figures.append(f"spell resistance {score + 5}")
    return ", ".join(figures + [power for least, power in _FAMILIAR.items() if score >= least])


_FORMULAS: dict[str, Callable[[int, Hero], str]] = {
    "Animal Companion": _companion,
    "Familiar": _familiar,
    "Fascinate": lambda s, _: f"{count(1 + (s - 1) // 3, 'target')} for up to {count(s, 'round')}",
    "Fast Movement": lambda s, _: f"+{s} ft speed",
    "Favored Enemy": _favored("enemy", "enemies"),
    "Favored Terrain": _favored("terrain", "terrains"),
    "Inspire Courage": _courage,
    "Rage": _rage,
    "Slow Fall": lambda s, _: f"ignores {'any fall' if s >= 20 else f'{5 * s} ft of a fall'} beside a wall",
    "Sneak Attack": lambda s, _: f"+{sneak_attack_dice(s)} damage",
    "Trap Sense": lambda s, _: f"+{s // 3} Reflexes and AC against traps",
    "Turn Undead": lambda s, _: f"Will DC {10 + s // 2}; failing by over 10 destroys or commands up to {s} HD",
    UNARMED_COMBAT: lambda s, _: f"{unarmed_damage(s)} unarmed damage",
    "Unarmored": lambda s, hero: f"+{unarmored_bonus(s, hero.modifiers['wis'])} AC without armor",
    "Wild Shape": lambda s, _: (
        f"{_reached(_ANIMAL_SIZES, s)} animal{_reached(_OTHER_SHAPES, s)} of up to {s} HD for {count(s, 'hour')}"
    ),
}


def what_it_does(hero: Hero, skill: Skill, score: int) -> str:
    """Empty where the book has no formula."""
    formula = _FORMULAS.get(skill.base)
    return formula(score, hero) if formula and score > 0 else ""
