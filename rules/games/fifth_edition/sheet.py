"""What follows from a 5e character's build: its levels, scores, proficiencies and hit points."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Self

from propcache.api import cached_property

from rules.character.model import MAX_AMOUNT, Character, MemberTerms, WriteIn
from rules.character.numbers import AC, HP, title
from rules.character.sheet import Sheet, plus
from rules.content.book import Book
from rules.content.features import TOP_LEVEL, CharacterClass
from rules.content.installed import Key
from rules.content.outcomes import Size
from rules.content.seeds import Seed
from rules.errors import RuleError
from rules.games.fifth_edition import carrying, choosing, options, problems, seeding
from rules.games.fifth_edition.build_gains import Gains
from rules.games.fifth_edition.gains import Choice, Gain
from rules.games.fifth_edition.spellcasting import Spellcasting
from rules.games.fifth_edition.write_ins import read_write_in, with_write_in
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, NAMES, Attribute, modifiers_for

_TOP_INCREASE = 25
_TOP_WRITTEN_IN = 20
_FIGURES = (HP, AC, "speed", "initiative", "prof", "level", "xp", "passive perception", "spell dc", "spell attack")


class FifthSheet(Sheet):
    advances_with = "/level and /choose"

    def __init__(self, book: Book, character: Character, terms: MemberTerms | None = None) -> None:
        super().__init__(book, character, terms)
        self.gained = gained = Gains(self.book, self.build)
        self.level, self.classes = gained.level, gained.classes
        self.features, self.giving, self.choices = gained.features, gained.giving, gained.choices
        self.proficiency = gained.proficiency
        if gained.races:
            self.race = gained.races[0]
        self.scores_before: dict[str, dict[Attribute, int]] = {}
        """By the key of each choice of a feat or an increase, the scores that it is judged by."""
        self.raised_by: list[tuple[Attribute, int, str]] = []
        """Each increase, with its amount and its source."""
        self._raised_at: list[int] = []
        """The character's level at each of those."""
        self.written_in = {name for _, name in gained.write_ins}
        self._career = {key: self.gains[name] for key, name in NAMES.items() if name in self.gains}
        built = self._increased()
        self.increases = {key: built[key] - self.beneath[key] for key in ATTRIBUTES}
        self.scores = plus(built, self._career)
        self.modifiers = modifiers_for(self.scores)

    def _increased(self) -> dict[Attribute, int]:
        scores = dict(self.beneath)

        def add(key: Attribute, amount: int, top: int, source: str) -> None:
            if (amount := min(amount, top - scores[key])) > 0:
                scores[key] += amount
                self.raised_by.append((key, amount, source))
                self._raised_at.append(gain.origin.taken_at)

        for gain in self.giving["scores"]:
            for choice in gain.choices:
                if choice.kind in ("feat", "increase"):
                    self.scores_before[choice.key] = plus(scores, self._career) if self._career else scores.copy()
                picks = self.build.picks.get(choice.key, ()) if choice.kind == "increase" else ()
                for key in ATTRIBUTES if picks else ():
                    if key in picks:
                        add(key, picks.count(key), choice.spec.up_to, gain.origin.source)
            for key, amount in gain.feature.increases.items():
                add(key, amount, _TOP_WRITTEN_IN if gain.name in self.written_in else _TOP_INCREASE, gain.name)
        return scores

    def scores_at(self, level: int) -> dict[Attribute, int]:
        """Without the increases of later levels."""
        scores = dict(self.scores)
        for (key, amount, _), taken_at in zip(self.raised_by, self._raised_at, strict=True):
            scores[key] -= amount * (taken_at > level)
        return scores

    # Who it is

    @property
    def race_name(self) -> str | None:
        return self.gained.races[-1].name if self.gained.races else super().race_name

    @cached_property
    def size(self) -> Size:
        return "small" if self.race.small or self.giving["small"] else "medium"

    @property
    def class_text(self) -> str:
        """`Fighter 5 (Champion) / Rogue 2`."""
        subclasses = {name: f" ({subclass})" for name, subclass in self.gained.subclasses.items()}
        return " / ".join(f"{name} {level}{subclasses.get(name, '')}" for name, level in self.classes.items())

    def class_entry(self, name: str) -> CharacterClass:
        """One that the book lacks gives only the usual Hit Die."""
        return self.book.classes.entries.get(name) or CharacterClass(name=name)

    def write_in(self, section: str, name: str) -> WriteIn | None:
        return self.gained.write_ins.get((section, name))

    @cached_property
    def xp(self) -> int:
        """A character has at least what its campaign starts with, and in play what its level takes."""
        level = max(self.today.rules.level, 1 if self.character.is_draft else self.level)
        return max(self.awarded_xp, self.book.pack.experience[level - 1])

    @property
    def awarded_xp(self) -> int:
        return sum([step.amount for step in self.character.career if step.kind == "experience"])

    @property
    def level_earned(self) -> int:
        return bisect_right(self.book.pack.experience, self.xp, hi=TOP_LEVEL)

    @property
    def levels_due(self) -> int:
        return max(0, self.level_earned - self.level) if self.classes else 0

    # What it has

    def picked(self, kind: str) -> Sequence[str]:
        return self.gained.picked[kind]

    def picks_of(self, gain: Gain) -> list[str]:
        return [pick for choice in gain.choices for pick in self.build.picks.get(choice.key, ())]

    @cached_property
    def given_proficiencies(self) -> dict[str, str]:
        """Those that it did not pick, each with its source."""
        givers = reversed(self.giving["proficiencies"])
        return {name: gain.origin.source for gain in givers for name in gain.feature.proficiencies}

    @cached_property
    def proficiencies(self) -> set[str]:
        """Skills, tools, languages, saves, armor and weapons, as `Feature.proficiencies` names them."""
        return {*self.given_proficiencies, *self.picked("proficiency")}

    @cached_property
    def expertise(self) -> set[str]:
        return set(self.picked("expertise")) & self.proficiencies

    @cached_property
    def masteries(self) -> set[str]:
        return set(self.picked("mastery"))

    @cached_property
    def feature_names(self) -> set[str]:
        return {gain.name for gain in self.features}

    @cached_property
    def weights(self) -> tuple[float, float, float]:
        return carrying.weights(self)

    @cached_property
    def spellcasting(self) -> Spellcasting:
        return Spellcasting(self.gained, self.book.pack, self.scores)

    @cached_property
    def open_choices(self) -> list[Choice]:
        """Those with picks left to make. One with nothing left to offer holds nobody up."""
        unfilled = [each for each in self.choices if len(each.picks) < each.count]
        return [each for each in unfilled if next(options.offers(self, each), None)]

    def meets(self, prerequisite: str, scores: dict[Attribute, int] | None = None) -> bool:
        """`str 13 or dex 13`, `Warlock 5`, or the name of a feature."""
        for option in prerequisite.split(" or "):
            name, _, least = option.rpartition(" ")
            if least.isdecimal() and option not in self.feature_names:
                key = ATTRIBUTE_INDEX.get(name)
                if ((scores or self.scores)[key] if key else self.classes.get(name, 0)) >= int(least):
                    return True
            elif option in self.feature_names or option in self.spellcasting.cantrip_kinds:
                return True
        return False

    # Hit points

    @cached_property
    def _hit_sides(self) -> dict[str, int]:
        """Of each class's Hit Die."""
        return {name: self.class_entry(name).hit_die for name in self.classes}

    @cached_property
    def hit_dice(self) -> dict[int, int]:
        """How many, by their sides, the largest first."""
        found = dict.fromkeys(sorted(self._hit_sides.values(), reverse=True), 0)
        for name, level in self.classes.items():
            found[self._hit_sides[name]] += level
        return found

    @cached_property
    def hit_faces(self) -> list[int]:
        """What each level's die gave: its most at level 1, and then its roll or its fixed value."""
        sides = [self._hit_sides[name] for name in self.build.levels]
        faces = sides[:1] + [die // 2 + 1 for die in sides[1:]]
        for roll in self.character.hit_rolls:
            if 1 < roll.level <= len(sides) and roll.sides == sides[roll.level - 1]:
                faces[roll.level - 1] = min(roll.face, roll.sides)
        return faces

    def hit_dice_hp(self, con_modifier: int) -> int:
        return sum([face + con_modifier if face + con_modifier > 0 else 1 for face in self.hit_faces])

    @property
    def hp_adjustment(self) -> int:
        return sum([step.amount for step in self.character.career if step.kind == "hp"])

    @cached_property
    def max_hp(self) -> int:
        """Before features, gear and effects."""
        total = self.hit_dice_hp(self.modifiers["con"]) + self.hp_adjustment
        return min(max(1, total), MAX_AMOUNT) if self.classes else 0

    # What every game's sheet answers

    @property
    def unknown_names(self) -> list[str]:
        names = [name for name in self.classes if name not in self.book.classes.entries]
        if (background := self.build.background) and background not in self.book.backgrounds.entries:
            names.append(background)
        return super().unknown_names + names

    def game_problems(self) -> list[str]:
        return self._problems

    @cached_property
    def _problems(self) -> list[str]:
        return problems.build_problems(self)

    def entries_used(self) -> set[Key]:
        return super().entries_used() | set(options.entries_held(self))

    def own_race(self, text: str) -> tuple[str, tuple[WriteIn, ...]]:
        own = read_write_in(self.book, "races", text)
        if name := self.book.races.name_of(own.name):
            raise RuleError(f"{name} is in the rulebook already. Leave custom out, or use another name.")
        return own.name, with_write_in(self.build.write_ins, own)

    def planted(self, seed: Seed) -> Character:
        return seeding.planted(self, seed)

    def followed(self, character: Character) -> tuple[Character, list[str]]:
        return choosing.followed(self, character)

    def why_not_set(self, name: str) -> str:
        is_the_books = self.book.skills.get(name) or self.book.vocabulary.defence_named(name)
        if name not in _FIGURES and not is_the_books:
            return ""
        return (
            f"In this game {title(name)} comes from the rulebook: /choose, /level and a GM's /gm adjust change it. "
            "Set other names, as in: luck 3."
        )

    def with_build(self, **changes: object) -> Self:
        return self.after(self.character.but(build=self.build.but(**changes)))


def fifth_sheet(sheet: Sheet) -> FifthSheet:
    """For a command of this game, whose user may still have another game's character active."""
    sheet.require_this_game()
    if not isinstance(sheet, FifthSheet):
        raise RuleError(f"{sheet.name} is not a 5e character.")
    return sheet
