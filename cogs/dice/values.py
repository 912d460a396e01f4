"""The active character's numbers of the moment, by the names that a roll may use."""

from functools import cached_property

from db.roster import Roster
from rules.character.macros import ability_named
from rules.character.numbers import spelled, title
from rules.errors import RuleError
from rules.games import text_of
from rules.play import own_rolls
from rules.play.arms import find_weapon
from rules.play.attacks import attack_with
from rules.play.checks import held_form
from rules.play.hero import DEFENCE_INDEX, Hero
from rules.play.powers import sneak_attack_dice
from rules.play.stats import Stat
from rules.scores.attributes import ATTRIBUTES

Terms = list[tuple[str, int | str]]
_SNEAK_ATTACK = "Sneak Attack"


def _terms(label: str, stat: Stat) -> Terms:
    """The sign of a modifier's dice covers all of them."""
    dice = [(part.source, f"{part.dice[0]}({part.dice[1:]})".lstrip("+")) for part in stat.parts if part.dice]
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
    def hero(self) -> Hero:
        if self._roster is None:
            raise RuleError("A sheet's values work only in the server that has the character. Type the number here.")
        entry = self._roster.find()
        hero = Hero(self._roster.sheet(entry.character))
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
        if not marked:
            return []
        hero = self.hero
        if number := own_rolls.number_of(hero, name):
            return self._bonus(*number)
        if defence := DEFENCE_INDEX.get(name):
            return self._bonus(defence, hero.defence(defence))
        skill = held_form(hero.sheet, name)
        score = hero.sheet.score(skill.name)
        if skill.weapon:
            return self._bonus(skill.weapon.name, attack_with(hero, find_weapon(hero.sheet, skill.weapon.name)).bonus)
        if skill.kind == "ordinary":
            return self._bonus(skill.name, hero.check(skill))
        return [(skill.name, sneak_attack_dice(score) if score and skill.name == _SNEAK_ATTACK else score)]

    def _bonus(self, label: str, stat: Stat) -> Terms:
        if stat.has("advantage") != stat.has("disadvantage"):
            self.left_out[f"{'advantage' if stat.has('advantage') else 'disadvantage'} on {label}"] = None
        return _terms(label, stat)

    def names(self) -> list[str]:
        """Those worth offering, the character's own skills first."""
        return list(dict.fromkeys([*self.own, *text_of(self.hero).dice_names(), *ATTRIBUTES]))
