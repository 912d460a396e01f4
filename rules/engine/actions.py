"""What a creature is asked to do. A command, a tap and the forecast all say it with the same value."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self

from rules.content.abilities import Ability
from rules.content.formulas import plain_dice
from rules.engine.rolls import PLAIN, Mode, RollOptions
from rules.model import Model

Aim = Literal["foes", "friends", "nobody"]
Grip = Literal["two hands", "thrown"]
ASK = "?"
"""For `Action.at`: if it has an area, that is to be shown before it is done."""


class Action(Model):
    """Its text is as it was typed: the game looks each name up. A button can store it."""

    kind: Literal["attack", "cast", "check", "defend", "item", "strike", "use", "basic", "end"]
    """`strike` is a monster's; `use` is any power; `basic` is what anyone can do; `end` ends an effect."""
    name: str = ""
    mode: Mode | None = None
    bonus: str = ""
    dc: int | None = None
    occasions: tuple[str, ...] = ()
    """Those that the table says hold, such as `poison`."""
    attribute: str = ""
    grip: Grip | None = None
    options: str = ""
    damage: str = ""
    tier: int | None = None
    metamagic: str = ""
    choices: tuple[str, ...] = ()
    against: str = ""
    effect: str = ""
    cover: int = 0
    feet: int | None = None
    at: str = ""
    """On a map: the square that its area is aimed at."""
    move_to: str = ""
    """On a map: the square that its actor walks to first."""
    provoked: bool = False
    """It is one attack, on a creature that has left its actor's reach."""
    left_at: str = ""
    """For that attack: the square where its target is struck."""
    together: tuple[str, ...] = ()
    """The ids of other monsters of its kind, who strike with it."""
    shares: tuple[str, ...] = ()
    """The ids of its targets in the order typed, if one is named again for more of its darts or attacks."""
    answering: bool = False
    """It is a reaction to a roll, from the button that offered it."""
    strayed: bool = False
    """It has misfired, and its targets are whoever was nearest."""
    overruled: bool = False
    """A GM allows it, though the creature lacks what it takes, such as a weapon or a use."""

    @property
    def roll_options(self) -> RollOptions:
        is_changed = self.mode or self.bonus or self.occasions or self.cover or self.shares
        if not is_changed and self.dc is None and self.feet is None:
            return PLAIN
        extra = plain_dice(self.bonus, "A bonus") if self.bonus else None
        return RollOptions(self.mode, extra, self.dc, frozenset(self.occasions), self.cover, self.feet, self.shares)

    def toggled(self, keys: Iterable[str]) -> Self:
        """With a panel's toggles. Each key is a letter and a value, such as `o:power 3` or `t:2`."""
        given: dict[str, list[Any]] = {letter: [] for letter in "cghotvx"}
        for key in keys:
            given[key[0]].append(key[2:])
        return self.but(
            occasions=tuple(given["c"]),
            grip=next(iter(given["g"]), None),
            choices=(*self.choices, *given["h"]) if len(given["h"]) == 1 else self.choices,
            options=", ".join(given["o"]),
            tier=max(map(int, given["t"]), default=None),
            mode=given["v"][0] if len(given["v"]) == 1 else None,
            metamagic=", ".join(given["x"]),
        )


class Question(Model):
    """An action has stopped until somebody says more. It can be stored."""

    about: Literal["choice", "item", "nearest", "overrule", "aim"]
    text: str
    action: Action
    answers: tuple[str, ...] = ()
    """None for `nearest`, whose answer is a creature, or for `overrule`."""
    mend: str = ""
    """For `overrule`: the item that would make it needless, if it were carried and worn."""
    move_to: str = ""
    """For `overrule`: a square that the actor can walk to, and do it from."""
    is_too_far: bool = False
    """For `overrule`: its target is out of reach, but there is a way to it."""
    shape: str = ""
    feet: int | None = None
    """These two are for `aim`, as the ability has them. The action's `at` is the suggested answer."""

    def answered(self, answer: str = "") -> Action:
        """The action that goes on from here."""
        changes: dict[str, dict[str, object]] = {
            "choice": {"choices": (*self.action.choices, answer)},
            "item": {"name": answer},
            "nearest": {"strayed": True},
            "overrule": {"overruled": True},
            "aim": {"at": answer},
        }
        return self.action.but(**changes[self.about])


class Offer(NamedTuple):
    """An entry in a panel's menu."""

    action: Action
    label: str
    gloss: str
    verb: str
    aim: Aim = "foes"
    several: bool = False
    ability: Ability | None = None
    is_limited: bool = False
    """It spends from a pool."""

    @classmethod
    def of(cls, action: Action, label: str, gloss: str, verb: str, ability: Ability) -> "Offer":
        aim: Aim = "nobody" if not ability.targets or ability.allies else "friends" if ability.harmless else "foes"
        several = ability.area or max(ability.targets, ability.shots) > 1
        return cls(action, label, gloss, verb, aim, several, ability, ability.is_limited)


class Toggle(NamedTuple):
    label: str
    needs: Literal["nothing", "an ally", "the table"] = "nothing"
    """What must say that it applies."""
    gloss: str = ""


EDGES = {f"v:{mode}": Toggle(mode.capitalize(), "the table") for mode in ("advantage", "disadvantage")}
