"""A character's defences, checks and hit points, as this game works them out."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from propcache.api import cached_property

from rules.character.model import Companion
from rules.content.modifiers import ARMOR_KINDS, Modifier
from rules.content.monsters import Monster
from rules.content.outcomes import FormScores
from rules.content.skills import HIT_DICE, Skill
from rules.content.vocabulary import CONTEST
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
from rules.engine.outcomes import HitOutcome
from rules.engine.profile import NamedStat, remembered
from rules.engine.stats import Stat, Stats, stack
from rules.errors import RuleError
from rules.games.swords_and_magic import companions, passives
from rules.games.swords_and_magic.load import Load, is_encumbered, load_of
from rules.games.swords_and_magic.monster import SwordsMonster, after_evasion
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.names import count, did_you_mean, listing, quoted
from rules.scores.attributes import ATTRIBUTE_INDEX, NAMES, Attribute

_NOT_CAREFUL = ("Acrobatics", "Intimidation")
"""Dex, Int and Cha skills are careful ones, but for these."""
_REACTIONS = ("Perception", "Constitution", "Intelligence", "Wisdom", "Charisma")
"""Checks that one who cannot act may still make."""

_HIDE = "hide"
"""The kind of a form's natural armor, which Barkskin adds to."""
_PAST_TOUCH = (*ARMOR_KINDS, _HIDE)
"""The kinds of bonus that do not count against a touch."""
_WRESTLES = ("Athletics", "Acrobatics")
_TOPPLES = frozenset(("shove", "prone"))


def unarmored_bonus(score: int, wis_modifier: int) -> int:
    return min(max(0, wis_modifier), score) + score // 5


def find_skill(sheet: SwordsSheet, text: str, kind: str = "skill") -> Skill:
    """A slip is held against the character's own skills before the whole book's."""
    try:
        return sheet.book.skills.find(text)
    except RuleError:
        spells = [name for name, held in sheet.skills.items() if held.skill.spell and kind == "spell"]
        known = f" Yours are: {'; '.join(spells)}." if 0 < len(spells) <= 10 else ""
        if hint := did_you_mean(text, sheet.skills) or known:
            raise RuleError(f"There is no {kind} called {quoted(text)}.{hint}") from None
        raise


def held_form(sheet: SwordsSheet, text: str) -> Skill:
    """The skill as the character has it: `perform` finds Perform (lute), and `fly` finds Fly (self)."""
    skill = find_skill(sheet, text)
    if sheet.score(skill.name) or skill.specialty:
        return skill
    held = (each.skill for each in sheet.skills.values())
    forms = [s for s in held if (skill.row and s.row is skill.row) or (skill.spell and s.spell is skill.spell)]
    if len(forms) > 1:
        raise RuleError(f"Say which: {listing([form.name for form in forms[:10]], 'or')}.")
    return forms[0] if forms else skill


def require_held(sheet: SwordsSheet, skill: Skill) -> None:
    if not sheet.score(skill.name):
        command, hint = "/skill" if sheet.character.is_draft else "/train", did_you_mean(skill.name, sheet.skills)
        raise RuleError(f"{sheet.name} has not learned {skill.name}. Learn it with {command}.{hint}")


def _key_attribute(skill: Skill, typed: str) -> Attribute:
    every = [skill.row.key_ability, skill.row.key_ability_alt] if skill.row else [skill.ability]
    keys = [each for each in every if each]
    key = ATTRIBUTE_INDEX.find(typed) if typed else keys[0]
    if key not in keys:
        raise RuleError(f"{skill.name} goes with {listing([NAMES[each] for each in keys], 'or')}, not {NAMES[key]}.")
    return key


@lru_cache(maxsize=512)
def _how_rolled(skill: Skill, attribute: str) -> tuple[Attribute, tuple[str, ...]]:
    """The key attribute of a check, and the names by which modifiers reach it."""
    key, row = _key_attribute(skill, attribute), skill.row
    names = dict.fromkeys((skill.name.lower(), row.name.lower())) if row else ()
    return key, (*names, f"{key} checks", "checks", *([passives.HINDERED] if row and row.armor_penalty else ()))


class SwordsNumbers(CharacterProfile[SwordsSheet]):
    monster_class = SwordsMonster

    def __init__(self, sheet: SwordsSheet) -> None:
        super().__init__(sheet)
        self.hit_dice = sheet.score(HIT_DICE)

    @cached_property
    def learned(self) -> frozenset[str]:
        return frozenset(map(str.lower, self.sheet.skills))

    def _take_form(self, form: Monster, form_scores: FormScores) -> None:
        super()._take_form(form, form_scores)
        self.type = form.type

    def grown(self, companion: Companion, base: Monster) -> Monster:
        return companions.grown(self.sheet, companion, base)

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        sheet = self.sheet
        found = passives.of_armor(sheet) if self.has_gear else []
        if self.form:
            found.append(Modifier("ac", self.form.natural_armor, self.form.short_name, _HIDE))
        for skill, score in sheet.skills.values():
            found += passives.of_skill(skill, score)
        return [*found, *companions.gifts(sheet), *super().lasting]

    @cached_property
    def stats(self) -> Stats:
        """The load comes last, since whatever changes Strength changes it."""
        stats = super().stats
        if not (self.sheet.today.rules.encumbrance and self.has_gear):
            return stats
        strength = stats.of("str", base=[Modifier("str", self.sheet.scores["str"])])
        burden = passives.of_load(self.sheet, 0 if strength.has("no") else max(1, strength.total))
        return Stats([*stats.all, *burden], self.words.spellings)

    @property
    def load(self) -> Load:
        return load_of(self.sheet, self.scores["str"])

    def is_unburdened(self, *armor: str) -> bool:
        """It carries a light load, and wears nothing but a shield or those categories of armor."""
        lightly_armored = all(piece.armor.category in ("shield", *armor) for piece in self.sheet.worn)
        return not self.has_gear or (lightly_armored and not is_encumbered(self.sheet, self.scores["str"]))

    @property
    def max_hp_parts(self) -> Stat:
        dice = self.sheet.hit_dice_hp(0)
        parts = {
            count(self.hit_dice, "Hit Die", HIT_DICE): dice,
            "Con": self.sheet.hit_dice_hp(self.modifiers["con"]) - dice,
            "a GM": self.sheet.hp_adjustment,
        }
        return self.stats.of("max hp", base=[Modifier("max hp", amount, source) for source, amount in parts.items()])

    def roll(
        self, key: Attribute, *targets: str, base: Sequence[Modifier] = (), occasions: Collection[str] = ()
    ) -> Stat:
        if key in ("str", "dex"):
            targets += (passives.STR_AND_DEX,) + (() if passives.HINDERED in targets else (passives.UNHINDERED,))
        return self._roll(key, targets, base, occasions)

    def rolls(self, defence: str) -> bool:
        return True

    @remembered
    def defence(self, key: str, occasions: frozenset[str] = frozenset()) -> Stat:
        sheet, stats = self.sheet, self.stats
        if key == CONTEST:
            occasions |= frozenset(["being pushed", "tripped"]) if occasions & _TOPPLES else frozenset()
            return max((self.check(name, occasions).stat for name in _WRESTLES), key=lambda stat: stat.total)
        if key not in self.words.attacked:
            row = self.book.skills.rows[self.words.defences[key]]
            score = [Modifier("saves", sheet.score(row.name), row.name)]
            save = self.roll(row.key_ability, key, "saves", base=score, occasions=occasions)
            graces = stats.on("add charisma")
            return save.plus(graces[0].but(amount=max(0, self.modifiers["cha"]), how="add")) if graces else save
        dexterity = self.modifiers["dex"]
        for cap in stats.on("dex bonus"):
            dexterity = min(dexterity, cap.amount)
        found = [Modifier("ac", sheet.score("Dodge"), "Dodge"), *stats.on("ac"), Modifier("ac", dexterity, "Dex")]
        if (unarmored := stats.on("unarmored")) and self.is_unburdened():
            found.append(
                Modifier("ac", unarmored_bonus(unarmored[0].amount, self.modifiers["wis"]), unarmored[0].source)
            )
        return stack(found if key == "ac" else [each for each in found if each.kind not in _PAST_TOUCH], occasions)

    def evades(self, outcome: HitOutcome, missed: bool) -> HitOutcome | None:
        return after_evasion(self, outcome, missed) if self.is_unburdened("light") else outcome

    def check_score(self, skill: Skill) -> int:
        """The Bard's Perform names no specialty, and serves for any."""
        score = self.sheet.score(skill.name)
        return max(score, self.sheet.score("Perform")) if skill.base == "Perform" else score

    def skill_check(self, skill: Skill, attribute: str = "", occasions: Collection[str] = ()) -> Stat:
        """For an attribute or an ordinary skill. `attribute` picks a skill's second key attribute."""
        key, targets = _how_rolled(skill, attribute)
        score = Modifier("checks", self.check_score(skill), skill.name)
        return self.roll(key, *targets, base=[score], occasions=occasions)

    def check(self, text: str, occasions: frozenset[str] = frozenset(), attribute: str = "") -> NamedStat:
        if self.own_name(text):
            return super().check(text, occasions, attribute)
        skill = held_form(self.sheet, text)
        if skill.kind not in ("ability", "ordinary"):
            raise RuleError(f"{skill.name} is rolled with {'/cast' if skill.spell else '/attack'}.")
        return NamedStat(skill.name, self.skill_check(skill, attribute, occasions))

    def needs_for_check(self, name: str, attribute: str = "") -> tuple[str, ...] | None:
        skill = self.book.skills.get(name)
        if skill is None or name in _REACTIONS:
            return None
        is_careful = skill.row and _key_attribute(skill, attribute) in ("dex", "int", "cha")
        return ("careful skills",) if is_careful and name not in _NOT_CAREFUL else ()

    @property
    def passive_perception(self) -> int:
        return 10 + self.skill_check(self.book.skills.all["Perception"]).total

    def activation_score(self, skill: Skill) -> int:
        """What a d20 must not exceed. The songs that have no score use Perform's."""
        return self.sheet.score(skill.name) if skill.scored else self.sheet.best("Perform")


SwordsHero = Creature[SwordsNumbers]
