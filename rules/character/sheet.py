"""What lastingly follows from a character, its book and its rules. Prices and problems go by this alone."""

from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple, Self

from propcache.api import cached_property
from pydantic import ValidationError

from rules.character.campaign import HouseRules
from rules.character.gear import Worn, ware_of, worn
from rules.character.model import MAX_AMOUNT, RACE_XR, Character, Item, MemberTerms, Purchase, Step
from rules.character.numbers import AC, HP, worked_out
from rules.content.book import BUILT_IN, Book
from rules.content.installed import Key, with_brought
from rules.content.origins import item_entries, skill_entries
from rules.content.races import NO_RACE, Race
from rules.content.skills import HIT_DICE, Skill
from rules.content.wares import Ware
from rules.errors import RuleError
from rules.scores.attributes import CASTING, NAMES, Attribute, by_attribute, modifiers_for
from rules.scores.cost_tables import CostTable

_FIRST_HIT_DIE = 8
_UNROLLED_HIT_DIE = 5


class Held(NamedTuple):
    skill: Skill
    score: int


def _plus(scores: dict[Attribute, int], changes: dict[Attribute, int]) -> dict[Attribute, int]:
    return {a: max(1, score + changes.get(a, 0)) for a, score in scores.items()} if changes else scores


def _cost(step: Step) -> int:
    if step.cost is not None or step.kind != "training":
        return step.cost or 0
    skill = BUILT_IN.skills.get(step.skill or "")
    return skill.cost if skill else 0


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
    scores_only = False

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
        self.xr_awarded = self.xr_trained = self.hp_adjustment = 0
        for step in character.career:
            if step.skill:
                self.gains[step.skill] = self.gains.get(step.skill, 0) + step.amount
                self.xr_trained += _cost(step)
            elif step.kind == "hp":
                self.hp_adjustment += step.amount
            else:
                self.xr_awarded += step.amount

        capped = self.table is not None and self.table.race_moves_cap and build.roll is None
        self.racial_added = {} if capped else self.racial
        start = build.scores or (self.table.start if self.table else (10,) * 6)
        self.base = by_attribute(start)
        self.beneath = _plus(self.base, self.racial_added)
        """The scores under any increases."""
        self.increases = by_attribute(build.increases)
        advanced = self.gains or any(build.increases)
        added = {a: n + self.gains.get(NAMES[a], 0) for a, n in self.increases.items()} if advanced else {}
        self.scores = _plus(self.beneath, added)
        self.modifiers = modifiers_for(self.scores)

    def after(self, character: Character) -> Self:
        """The sheet of a changed character, under the same book and terms."""
        return type(self)(self.book, character, self.today if character.terms else self.terms)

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

    @cached_property
    def racial_skills(self) -> dict[str, int]:
        if self.scores_only:
            return {}
        return self.race.skills | (self.race.innate_spells if self.scores["cha"] >= 10 else {})

    @cached_property
    def purchases(self) -> dict[str, Purchase]:
        return {purchase.name: purchase for purchase in self.build.skills}

    def built_score(self, name: str) -> int:
        """A skill's score before the career."""
        purchase = self.purchases.get(name)
        return max(purchase.score if purchase else 0, self.racial_skills.get(name, 0))

    @cached_property
    def skills(self) -> dict[str, Held]:
        """Every skill, spell, weapon and feat with a score."""
        if self.scores_only:
            return {}
        scores = {purchase.name: purchase.score for purchase in self.build.skills}
        for name in (*self.racial_skills, *self.gains):
            scores[name] = self.built_score(name) + self.gains.get(name, 0)
        held, find = {}, self.book.skills.get
        for name, score in scores.items():
            skill = find(name)
            if skill and score > 0 and not skill.ability:
                held[name] = Held(skill, score if skill.scored else 1)
        return held

    @cached_property
    def skills_by_name(self) -> list[Held]:
        return sorted(self.skills.values(), key=attrgetter("skill.name"))

    @property
    def unknown_names(self) -> list[str]:
        """What the character has and the book lacks. It is kept, and does nothing."""
        build, find = self.build, self.book.skills.get
        names = [build.race] if build.race and self.race is NO_RACE else []
        if build.seed and not self.seed and build.seed not in names:
            names.append(build.seed)
        return names + [name for name in self.purchases | self.gains if not (find(name) or self.scores_only)]

    @cached_property
    def entries_used(self) -> set[Key]:
        """Those that it names itself, built in or not."""
        book, character = self.book, self.character
        raised = [NAMES[ability] for ability, increase in self.increases.items() if increase]
        skills = filter(None, map(book.skills.get, (*self.purchases, *self.gains, *self.racial_skills, *raised)))
        return {
            ("races", self.race.name),
            ("seeds", self.build.seed or ""),
            *(key for skill in skills for key in skill_entries(skill)),
            *(key for item in character.gear for key in item_entries(book, item.name)),
            *(("effects", name) for effect in character.effects for name in (effect.name, *effect.includes)),
        }

    def book_has(self, name: str) -> bool:
        """Whether the rules work out a number of that name, so that the player cannot set it."""
        figures = (HP, AC, "touch ac", "speed", "initiative", "xr", "passive perception")
        return not self.scores_only and (name in figures or self.book.skills.get(name) is not None)

    @cached_property
    def numbers(self) -> dict[str, str]:
        """The player's own that count."""
        return {name: formula for name, formula in self.character.numbers.items() if not self.book_has(name)}

    def score(self, name: str) -> int:
        held = self.skills.get(name)
        return held.score if held else 0

    def score_of(self, skill: Skill) -> int:
        return self.scores[skill.ability] if skill.ability else self.score(skill.name)

    def best(self, base: str) -> int:
        """The highest score in a skill, over all its specialties."""
        return max((held.score for held in self.skills.values() if held.skill.base == base), default=0)

    @cached_property
    def _casting_choices(self) -> dict[str | None, Attribute | None]:
        bought: dict[str | None, Attribute | None] = {each.name: each.ability for each in self.build.skills}
        return bought | {step.skill: step.ability for step in self.character.career if step.ability}

    def casting_ability(self, spell: str) -> Attribute:
        return self._casting_choices.get(spell) or max(CASTING, key=self.scores.__getitem__)

    def spent_on(self, purchase: Purchase | None) -> int:
        if purchase is None:
            return 0
        racial = self.racial_skills.get(purchase.name)
        spent = max(0, purchase.paid - self.book.skills.find(purchase.name).price(racial)) if racial else purchase.paid
        return max(0, spent + self.build.settled.get(purchase.name, 0))

    @cached_property
    def spending(self) -> dict[str, int]:
        """The XR in the build, by skill and ability."""
        if self.scores_only:
            return {}
        repriced = self.racial_skills or self.build.settled
        spent = {name: self.spent_on(each) if repriced else each.paid for name, each in self.purchases.items()}
        for ability, increase in self.increases.items():
            if increase:
                name, beneath = NAMES[ability], self.beneath[ability]
                price = self.book.skills.all[name].price
                spent[name] = max(0, price(beneath + increase) - price(beneath) + self.build.settled.get(name, 0))
        return spent

    @cached_property
    def xr_spent(self) -> int:
        return self.xr_trained + sum(self.spending.values())

    @property
    def xr_total(self) -> int:
        bonus = self.race.bonus_xr + self.build.settled.get(RACE_XR, 0)
        return 0 if self.scores_only else self.rules.xr + bonus + self.xr_awarded

    @property
    def xr_left(self) -> int:
        return self.xr_total - self.xr_spent

    @cached_property
    def max_hp(self) -> int:
        if HP in self.numbers:
            return min(max(1, sum(part.amount for part in worked_out(self.numbers, self.modifiers)[HP])), MAX_AMOUNT)
        return min(max(0, self.hit_dice_hp(self.modifiers["con"]) + self.hp_adjustment), MAX_AMOUNT)

    def hp_adjustment_for(self, max_hp: int) -> int:
        return max_hp - self.hit_dice_hp(self.modifiers["con"]) - self.hp_adjustment

    def hit_dice_hp(self, con_modifier: int) -> int:
        faces = [_UNROLLED_HIT_DIE] * self.built_score(HIT_DICE)
        for step in self.character.career:
            if step.skill == HIT_DICE:
                faces += [step.hit_die or _UNROLLED_HIT_DIE] * step.amount
        faces = [_FIRST_HIT_DIE, *faces[1:]][: self.score(HIT_DICE)]
        return sum(max(1, face + con_modifier) for face in faces)

    @cached_property
    def wares(self) -> list[tuple[Item, Ware | None]]:
        """Its gear, each with what it is."""
        return [(item, ware_of(self.book, item)) for item in self.character.gear]

    @cached_property
    def worn(self) -> list[Worn]:
        return worn(self.book, self.character.gear)

    @cached_property
    def untrained(self) -> list[Worn]:
        """What is worn without its proficiency."""
        return [piece for piece in self.worn if not self.score(piece.armor.proficiency)]


def ways_to_get_scores(terms: MemberTerms) -> str:
    rules = terms.rules
    seeds = rules.seeds and (rules.xr or not rules.has_own_scores)
    ways = {
        "/seed": seeds,
        "/buy": rules.point_buy,
        "/roll stats": rules.rolling != "off",
        "/assign": rules.array_scores,
    }
    return f"Use {', '.join(way for way, allowed in ways.items() if allowed)} or /build."
