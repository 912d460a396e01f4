"""What follows from a Swords & Magic character: its skills, XR, hit points and armor."""

from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple, Self

from propcache.api import cached_property

from rules.character.gear import Worn, worn
from rules.character.model import MAX_AMOUNT, RACE_XR, Character, Purchase
from rules.character.numbers import AC, HP, title
from rules.character.sheet import Sheet
from rules.content.installed import Key
from rules.content.origins import skill_entries
from rules.content.seeds import Seed
from rules.content.skills import HIT_DICE, Kind, Skill
from rules.errors import RuleError
from rules.games.swords_and_magic.problems import skill_problems
from rules.scores.attributes import CASTING, NAMES, Attribute

_FIRST_HIT_DIE = 8
_UNROLLED_HIT_DIE = 5
_FIGURES = (HP, AC, "touch ac", "speed", "initiative", "xr", "passive perception")


class Held(NamedTuple):
    skill: Skill
    score: int


class SwordsSheet(Sheet):
    advances_with = "/train"
    rolls_wealth = True

    @cached_property
    def racial_skills(self) -> dict[str, int]:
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
    def by_kind(self) -> dict[Kind, list[Skill]]:
        """Its skills, in the order of their names."""
        found: dict[Kind, list[Skill]] = defaultdict(list)
        for skill, _ in sorted(self.skills.values(), key=attrgetter("skill.name")):
            found[skill.kind].append(skill)
        return found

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
        return sum([step.cost or 0 for step in self.character.career]) + sum(self.spending.values())

    @cached_property
    def xr_total(self) -> int:
        bonus = self.race.bonus_xr + self.build.settled.get(RACE_XR, 0)
        return self.xr_earned + bonus

    @property
    def xr_earned(self) -> int:
        """What it started with and was awarded."""
        return self.rules.xr + self._gained("award", "xr")

    @property
    def xr_left(self) -> int:
        return self.xr_total - self.xr_spent

    def _gained(self, *kinds: str) -> int:
        return sum([step.amount for step in self.character.career if step.kind in kinds])

    @cached_property
    def hp_adjustment(self) -> int:
        return self._gained("hp")

    @cached_property
    def max_hp(self) -> int:
        return min(max(0, self.hit_dice_hp(self.modifiers["con"]) + self.hp_adjustment), MAX_AMOUNT)

    def hp_adjustment_for(self, max_hp: int) -> int:
        return max_hp - self.hit_dice_hp(self.modifiers["con"]) - self.hp_adjustment

    def hit_dice_hp(self, con_modifier: int) -> int:
        faces = [_UNROLLED_HIT_DIE] * self.built_score(HIT_DICE)
        for step in self.character.career:
            if step.skill == HIT_DICE:
                faces += [step.hit_die or _UNROLLED_HIT_DIE] * step.amount
        faces = [_FIRST_HIT_DIE, *faces[1:]][: self.score(HIT_DICE)]
        return sum([max(1, face + con_modifier) for face in faces])

    @cached_property
    def worn(self) -> list[Worn]:
        return worn(self.book, self.character.gear)

    @cached_property
    def untrained(self) -> list[Worn]:
        """What is worn without its proficiency."""
        return [piece for piece in self.worn if not self.score(piece.armor.proficiency)]

    @property
    def unknown_names(self) -> list[str]:
        not_held = [name for name in self.purchases | self.gains if name not in self.skills]
        return super().unknown_names + [name for name in not_held if not self.book.skills.get(name)]

    def game_problems(self) -> list[str]:
        return skill_problems(self)

    def entries_used(self) -> set[Key]:
        raised = [NAMES[ability] for ability, increase in self.increases.items() if increase]
        skills = filter(None, map(self.book.skills.get, (*self.purchases, *self.gains, *self.racial_skills, *raised)))
        return super().entries_used() | {key for skill in skills for key in skill_entries(skill)}

    def seed_skills(self, seed: Seed) -> tuple[Purchase, ...]:
        find = self.book.skills.find
        return tuple(
            Purchase(name=name, score=score, paid=seed.price(find(name))) for name, score in seed.skills.items()
        )

    def settled(self, before: Self) -> Character:
        """A change that would take a skill away is refused."""
        for name in before.purchases | before.gains:
            held, now = before.skills.get(name), self.skills.get(name)
            if held and (now is None or now.skill.name != name or (held.score > 1 and not now.skill.scored)):
                raise RuleError(
                    f"A character has {held.skill.at(held.score)}, and would lose it. Leave that entry the kind of "
                    "skill that it is, and give the new one another name."
                )
        afresh = self.after(self.character.but(build=self.build.but(settled={})))
        moved = {name: xr - afresh.spending[name] for name, xr in before.spending.items()}
        moved[RACE_XR] = before.xr_total - afresh.xr_total
        return self.character.but(build=self.build.but(settled={name: xr for name, xr in moved.items() if xr}))

    def why_not_set(self, name: str) -> str:
        if name not in _FIGURES and not self.book.skills.get(name):
            return ""
        how = "/buy and /skill build" if self.character.is_draft else "/train and a GM's /gm adjust change"
        return f"In this game {title(name)} comes from the rulebook: {how} it. Set other names, as in: luck 3."


def swords_sheet(sheet: Sheet) -> SwordsSheet:
    """For a command of this game, whose user may still have another game's character active."""
    sheet.require_this_game()
    if not isinstance(sheet, SwordsSheet):
        raise RuleError(f"{sheet.name} is not a Swords & Magic character.")
    return sheet
