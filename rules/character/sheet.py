"""What lastingly follows from a character, its book and its rules. Prices and problems go by this alone."""

from contextlib import suppress
from functools import cache, lru_cache
from inspect import getmembers
from typing import Self

from propcache.api import cached_property
from pydantic import ValidationError

from rules.character.campaign import HouseRules
from rules.character.model import MAX_AMOUNT, Character, Item, MemberTerms, Purchase, WriteIn
from rules.character.numbers import HP, worked_out
from rules.content.book import Book
from rules.content.installed import Key, with_brought
from rules.content.origins import item_entries
from rules.content.races import NO_RACE, Race
from rules.content.seeds import Seed
from rules.content.wares import Ware
from rules.errors import RuleError
from rules.model import twin
from rules.names import clean_name, listing
from rules.scores.attributes import NAMES, Attribute, by_attribute, modifiers_for
from rules.scores.cost_tables import CostTable


def plus(scores: dict[Attribute, int], changes: dict[Attribute, int]) -> dict[Attribute, int]:
    return {a: max(1, score + changes.get(a, 0)) for a, score in scores.items()} if changes else scores


_table = lru_cache(maxsize=256)(CostTable.model_validate_json)
_race = lru_cache(maxsize=256)(Race.model_validate_json)


def _kept_table(book: Book, terms: MemberTerms) -> CostTable | None:
    with suppress(ValidationError):
        if terms.table:
            return _table(terms.table)
    return book.built_in.tables.get(terms.rules.table)


def _race_of(book: Book, character: Character) -> Race:
    if character.terms and character.terms.race:
        with suppress(ValidationError):
            return _race(character.terms.race)
    return book.races.entries.get(character.build.race or "", NO_RACE)


class Sheet:
    """What every game's has. A game's subclass adds its own rules."""

    advances_with = "/character set"
    rolls_wealth = False
    """Starting wealth is part of making a character, and not a gift."""

    def __init__(self, book: Book, character: Character, terms: MemberTerms | None = None) -> None:
        """`terms` are today's; a character in play goes by its own."""
        self.book = book = with_brought(book, character.brought) if character.brought else book
        self.character = character
        self.build = build = character.build
        self.terms = character.terms or terms or MemberTerms(rules=HouseRules(game=character.game))
        self.rules = self.terms.rules
        self.today = terms or self.terms
        """For the rules that bind everyone at once: `encumbrance`, `free_gear`, and `banned` for a fresh pick."""
        self.table = _kept_table(book, character.terms) if character.terms else book.tables.get(self.rules.table)
        self.race = _race_of(book, character)
        self.seed = book.seeds.entries.get(build.seed or "")
        self.racial = self.race.modifiers if self.rules.racial_modifiers else {}
        self.bought = build.scores is not None and build.roll is None

        self.gains: dict[str, int] = {}
        """What the career has added to each skill and ability."""
        for step in character.career:
            if step.skill:
                self.gains[step.skill] = self.gains.get(step.skill, 0) + step.amount

        capped = self.table is not None and self.table.race_moves_cap and build.roll is None
        self.racial_added = {} if capped else self.racial
        start = build.scores or (self.table.start if self.table else (10,) * 6)
        self.base = by_attribute(start)
        self.beneath = plus(self.base, self.racial_added)
        """The scores under any increases."""
        self.increases = by_attribute(build.increases)
        advanced = self.gains or any(build.increases)
        added = {a: n + self.gains.get(NAMES[a], 0) for a, n in self.increases.items()} if advanced else {}
        self.scores = plus(self.beneath, added)
        self.modifiers = modifiers_for(self.scores)

    def after(self, character: Character) -> Self:
        """The sheet of a changed character, under the same book and terms."""
        return type(self)(self.book, character, self.today if character.terms else self.terms)

    def with_gear_of(self, character: Character) -> Self:
        """As `after`, for a change of gear alone. No sheet's `__init__` looks at gear, so what that made is kept."""
        made = twin(self, character=character)
        for name in self._cached_names():
            vars(made).pop(name, None)
        return made

    @classmethod
    @cache
    def _cached_names(cls) -> list[str]:
        return [name for name, each in getmembers(cls) if isinstance(each, cached_property)]

    @property
    def name(self) -> str:
        return self.character.name

    @property
    def race_name(self) -> str | None:
        return self.build.race or self.build.custom_race

    def require_this_game(self) -> None:
        if self.character.game != self.today.rules.game:
            raise RuleError(
                f"{self.name} is a {self.character.game} character, and this campaign now plays "
                f"{self.today.rules.game}. It is kept, to read and export. Start another with /character new."
            )

    def require_scores(self) -> None:
        if self.build.scores is None:
            raise RuleError(f"{self.name} has no ability scores yet. {ways_to_get_scores(self.terms)}")

    @cached_property
    def points_spent(self) -> int | None:
        return self.table.total(self.build.scores) if self.table and self.build.scores and self.bought else None

    @property
    def budget(self) -> int | None:
        return self.terms.budget if self.table and self.build.roll is None else None

    @property
    def racial_skills(self) -> dict[str, int]:
        """The scores that its race starts it with."""
        return {}

    @property
    def unknown_names(self) -> list[str]:
        """What the character has and the book lacks. It is kept, and does nothing."""
        build = self.build
        names = [build.race] if build.race and self.race is NO_RACE else []
        return names + ([build.seed] if build.seed and not self.seed and build.seed not in names else [])

    def game_problems(self) -> list[str]:
        """One sentence for each rule of its own game that it breaks."""
        return []

    def entries_used(self) -> set[Key]:
        """Those that it names itself, built in or not."""
        character = self.character
        return {
            ("races", self.race.name),
            ("seeds", self.build.seed or ""),
            *(key for item in character.gear for key in item_entries(self.book, item.name)),
            *(("effects", name) for effect in character.effects for name in (effect.name, *effect.includes)),
        }

    def seed_skills(self, seed: Seed) -> tuple[Purchase, ...]:
        """What taking a seed buys."""
        return ()

    def own_race(self, text: str) -> tuple[str, tuple[WriteIn, ...]]:
        """The name of a race of the player's own, and the build's write-ins once it has that race."""
        return clean_name(text, "A race's name"), self.build.write_ins

    def planted(self, seed: Seed) -> Character:
        """A draft that has just taken a seed's scores, skills and gear, with whatever else a seed gives."""
        return self.character

    def followed(self, character: Character) -> tuple[Character, list[str]]:
        """A change to the build with all that follows from it, and a line for each earlier choice that it drops."""
        return character, []

    def settled(self, before: Self) -> Character:
        """The character after a change of packs, with what it had paid held where it was."""
        return self.character

    def why_not_set(self, name: str) -> str:
        """Empty if the player can keep a number of that name, since the rules do not work one out."""
        return ""

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The player's own that count."""
        return {name: formula for name, formula in self.character.numbers.items() if not self.why_not_set(name)}

    @cached_property
    def max_hp(self) -> int:
        if HP not in self.numbers:
            return 0
        return min(max(1, sum(part.amount for part in worked_out(self.numbers, self.modifiers)[HP])), MAX_AMOUNT)

    @cached_property
    def wares(self) -> list[tuple[Item, Ware | None]]:
        """Its gear, each with what it is."""
        return [(item, self.book.ware(item.name)) for item in self.character.gear]

    @cached_property
    def wares_worn(self) -> list[tuple[Item, Ware]]:
        """What it wears or is attuned to, of what the book knows."""
        return [(item, ware) for item, ware in self.wares if ware and item.worn]


def ways_to_get_scores(terms: MemberTerms) -> str:
    rules = terms.rules
    ways = {
        "/seed": rules.seeds,
        "/buy": rules.point_buy,
        "/roll stats": rules.rolling != "off",
        "/assign": rules.array_scores,
        "/build": True,
    }
    return f"Use {listing([way for way, allowed in ways.items() if allowed], 'or')}."
