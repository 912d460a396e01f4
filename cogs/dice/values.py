"""The active character's numbers of the moment, by the names that a roll may use."""

from functools import cached_property

from db.roster import Roster
from rules.character.macros import ability_named
from rules.character.numbers import spelled, title
from rules.engine.character import CharacterProfile
from rules.engine.stats import Stat
from rules.errors import RuleError
from rules.scores.attributes import ATTRIBUTES

Terms = list[tuple[str, int | str]]


def _terms(label: str, stat: Stat) -> Terms:
    """The sign of a modifier's dice covers all of them."""
    dice: Terms = [(part.source, f"{part.dice[0]}({part.dice[1:]})".lstrip("+")) for part in stat.parts if part.dice]
    if [part.source for part in stat.parts if part.dice] == [label] and not stat.total:  # It is dice alone.
        return [(label, stat.parts[0].dice.lstrip("+"))]
    return [(label, stat.total), *dice]


class SheetValues:
    """For `dice.parse_all`. The sheet is worked out only if a roll names something on it."""

    def __init__(self, roster: Roster | None) -> None:
        self._roster = roster
        self.character_id = ""
        """Whose numbers were used, if anyone's."""
        self.left_out: dict[str, None] = {}
        """What a number cannot carry, such as `disadvantage on Stealth`."""

    @cached_property
    def hero(self) -> CharacterProfile:
        if self._roster is None:
            raise RuleError("A sheet's values work only in the server that has the character. Type the number here.")
        entry = self._roster.find()
        hero = self._roster.hero(entry).profile
        hero.require_playable()
        self.character_id = entry.id
        return hero

    @cached_property
    def own(self) -> list[str]:
        """The names of the player's own numbers; none with no character."""
        active = self._roster and self._roster.active
        if not (self._roster and active and active.is_readable):
            return []
        return list(self._roster.sheet(active.character).numbers)

    def __call__(self, name: str, marked: bool) -> Terms:
        if ability := ability_named(name):
            return [(ability.title(), self.hero.modifiers[ability])]
        if (own := spelled(name)) in self.own:
            return self._bonus(title(own), self.hero.own(own))
        return self._bonus(*self.hero.in_dice(name)[:2]) if marked else []

    def _bonus(self, label: str, stat: Stat) -> Terms:
        if stat.has("advantage") != stat.has("disadvantage"):
            self.left_out[f"{'advantage' if stat.has('advantage') else 'disadvantage'} on {label}"] = None
        return _terms(label, stat)

    def names(self) -> list[str]:
        """Those worth offering, the character's own skills first."""
        return list(dict.fromkeys([*self.own, *self.hero.suggestions("dice"), *ATTRIBUTES]))
