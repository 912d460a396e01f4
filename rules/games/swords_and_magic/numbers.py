"""A character's defences, checks and hit points, as this game works them out."""

from collections.abc import Iterable, Sequence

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


class SwordsNumbers(CharacterProfile[SwordsSheet]):
    monster_class = SwordsMonster

    def __init__(self, sheet: SwordsSheet) -> None:
        super().__init__(sheet)
        self.hit_dice, self.learned = sheet.score(HIT_DICE), frozenset(map(str.lower, sheet.skills))

    def _take_form(self, form: Monster, form_scores: FormScores) -> None:
        super()._take_form(form, form_scores)
        self.type = form.type

    def grown(self, companion: Companion, base: Monster) -> Monster:
        return companions.grown(self.sheet, companion, base)

    @cached_property
    def lasting(self) -> Sequence[Modifier]:
        of_skills = (each for skill, score in self.sheet.skills.values() for each in passives.of_skill(skill, score))
        armor = [*passives.of_armor(self.sheet)] if self.has_gear else []
        armor += [Modifier("ac", self.form.natural_armor, self.form.short_name, _HIDE)] if self.form else []
        return [*armor, *of_skills, *companions.gifts(self.sheet), *super().lasting]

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

    def roll(self, key: Attribute, *targets: str, base: Iterable[Modifier] = (), occasions: Iterable[str] = ()) -> Stat:
        if key in ("str", "dex"):
            targets += (passives.STR_AND_DEX,) + (() if passives.HINDERED in targets else (passives.UNHINDERED,))
        return super().roll(key, *targets, base=base, occasions=occasions)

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
            graces = (m.but(amount=max(0, self.modifiers["cha"]), how="add") for m in stats.on("add charisma")[:1])
            return self.roll(row.key_ability, key, "saves", base=score, occasions=occasions).plus(*graces)
        dexterity = min([self.modifiers["dex"], *(each.amount for each in stats.on("dex bonus"))])
        found = [Modifier("ac", sheet.score("Dodge"), "Dodge"), *stats.on("ac"), Modifier("ac", dexterity, "Dex")]
        for each in stats.on("unarmored")[:1] if stats.on("unarmored") and self.is_unburdened() else ():
            found.append(Modifier("ac", unarmored_bonus(each.amount, self.modifiers["wis"]), each.source))
        return stack([each for each in found if key == "ac" or each.kind not in (*ARMOR_KINDS, _HIDE)], occasions)

    def evades(self, outcome: HitOutcome, missed: bool) -> HitOutcome | None:
        return after_evasion(self, outcome, missed) if self.is_unburdened("light") else outcome

    def check_score(self, skill: Skill) -> int:
        """The Bard's Perform names no specialty, and serves for any."""
        score = self.sheet.score(skill.name)
        return max(score, self.sheet.score("Perform")) if skill.base == "Perform" else score

    def _key_attribute(self, skill: Skill, typed: str) -> Attribute:
        every = [skill.row.key_ability, skill.row.key_ability_alt] if skill.row else [skill.ability]
        keys = [each for each in every if each]
        key = ATTRIBUTE_INDEX.find(typed) if typed else keys[0]
        if key not in keys:
            raise RuleError(
                f"{skill.name} goes with {listing([NAMES[each] for each in keys], 'or')}, not {NAMES[key]}."
            )
        return key

    def skill_check(self, skill: Skill, attribute: str = "", occasions: Iterable[str] = ()) -> Stat:
        """For an attribute or an ordinary skill. `attribute` picks a skill's second key attribute."""
        key, row = self._key_attribute(skill, attribute), skill.row
        names = dict.fromkeys((skill.name.lower(), row.name.lower())) if row else ()
        targets = (*names, f"{key} checks", "checks", *([passives.HINDERED] if row and row.armor_penalty else ()))
        return self.roll(
            key, *targets, base=[Modifier("checks", self.check_score(skill), skill.name)], occasions=occasions
        )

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
        is_careful = skill.row and self._key_attribute(skill, attribute) in ("dex", "int", "cha")
        return ("careful skills",) if is_careful and name not in _NOT_CAREFUL else ()

    @property
    def passive_perception(self) -> int:
        return 10 + self.skill_check(self.book.skills.all["Perception"]).total

    def activation_score(self, skill: Skill) -> int:
        """What a d20 must not exceed. The songs that have no score use Perform's."""
        return self.sheet.score(skill.name) if skill.scored else self.sheet.best("Perform")


SwordsHero = Creature[SwordsNumbers]
