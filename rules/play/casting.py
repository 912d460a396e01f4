"""Casting a spell: the casting skill, the casting roll, and what a failure does."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rules import dice
from rules.content.abilities import Ability
from rules.content.entries import Spell
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.errors import RuleError
from rules.games.swords_and_magic.sheet import SwordsSheet as Sheet
from rules.model import Model
from rules.names import Index, count, fold
from rules.play import effects
from rules.play.aiming import Aim, carry_out
from rules.play.checks import find_skill, held_form, require_held
from rules.play.creature import Creature
from rules.play.events import Cast, Failure
from rules.play.hero import Hero
from rules.play.rolls import Activation, Options, roll_d20
from rules.play.scene import Played, Scene, Setting
from rules.play.spellwork import ChoiceNeeded, Spellwork, check_targets
from rules.play.stats import Stat

TOP_TIER = 9
METAMAGIC = {
    **{"Empowered": 2, "Enlarged": 1, "Extended": 1, "Maximized": 3},
    **{"Quickened": 4, "Silent": 1, "Still": 1, "Widened": 3},
}
"""The tiers that each adds."""
_VERBS = ("Empower", "Enlarge", "Extend", "Maximize", "Quicken", "Silence", "Stilled", "Widen")
_METAMAGIC_INDEX = Index(
    "metamagic",
    {name: name for name in METAMAGIC},
    dict(zip(_VERBS, METAMAGIC, strict=True)) | dict.fromkeys(("Maximise", "Maximised"), "Maximized"),
)
STUN_ROUNDS = "1d4"
_PER_TIER = 4
_FAILURES: tuple[Failure, ...] = ("fizzle", "distortion", "misfire", "backfire")


class Intent(Model):
    """How a spell is to be cast. A button can store it."""

    spell: str
    tier: int | None = None
    metamagic: tuple[str, ...] = ()
    choice: str = ""


def parse_metamagic(text: str) -> tuple[str, ...]:
    typed = [word for word in re.split(r"[\s,;+]+", fold(text)) if word not in ("", "and", "spell")]
    try:
        return tuple(sorted({_METAMAGIC_INDEX.find(word) for word in typed}))
    except RuleError as error:
        raise RuleError(f"{error} For example: empowered, silent") from None


def find_spell(sheet: Sheet, text: str) -> Skill:
    """A spell as the character has it, or a power."""
    skills = sheet.book.skills
    skill = find_skill(sheet, text, "spell")
    skill = held_form(sheet, skills.all.get(f"{skill.name} (spell)", skill).name)
    if not skill.spell and skill.name not in sheet.book.powers and not skill.activated:
        raise RuleError(f"{skill.name} is not a spell. Try /check or /attack.")
    return skill


def keywords(spell: Spell) -> set[str]:
    return {word for each in spell.descriptors for word in each.split("|")}


@lru_cache(maxsize=512)
def _families_of(skill: Skill) -> list[tuple[str, str]]:
    assert skill.spell
    schools = [("school", school) for school in skill.spell.school.split("|")]
    return schools + [("keyword", word) for word in keywords(skill.spell)]


@lru_cache(maxsize=1)
def _families(sheet: Sheet) -> dict[tuple[str, str], dict[str, int]]:
    """Each school and keyword with two or more spells that score over 5. A sheet asks once for each of its spells."""
    found: dict[tuple[str, str], dict[str, int]] = {}
    for skill, score in sheet.skills.values():
        if (spell := skill.spell) and score > 5:
            for family in _families_of(skill):
                scores = found.setdefault(family, {})
                scores[spell.name] = max(score, scores.get(spell.name, 0))
    return {family: scores for family, scores in found.items() if len(scores) > 1}


def synergy(sheet: Sheet, spell: Spell) -> int:
    """Each two other spells of its school, and each three with one of its keywords, add 1 for every 5 that all pass."""
    families = _families(sheet)
    if not families:
        return 0

    def bonus(family: tuple[str, str], size: int) -> int:
        scores = [score for name, score in families.get(family, {}).items() if name != spell.name]
        return sum(min((score - 1) // 5, 3) for score in sorted(scores, reverse=True)[size - 1 :: size])

    schools = (bonus(("school", school), 2) for school in spell.school.split("|"))
    return max(schools) + sum(bonus(("keyword", word), 3) for word in keywords(spell))


def casting_skill(sheet: Sheet, skill: Skill, tiers_above: int = 0) -> Stat:
    assert skill.spell
    return Stat().plus(
        Modifier("casting", sheet.score(skill.name), skill.name),
        Modifier("casting", synergy(sheet, skill.spell), "synergy"),
        Modifier("casting", -_PER_TIER * tiers_above, f"for {count(tiers_above, 'tier')}"),
    )


def top_tier(sheet: Sheet, skill: Skill) -> int:
    assert skill.spell
    return min(TOP_TIER, skill.spell.tier + casting_skill(sheet, skill).total // _PER_TIER)


def working_of(skill: Skill, tier: int, choice: str) -> tuple[Ability, str]:
    """With the choice as the book spells it."""
    spell = skill.spell
    assert spell
    if not spell.tier <= tier <= TOP_TIER:
        example = min(spell.tier + 1, TOP_TIER)
        raise RuleError(f"{spell.name} is cast at a tier from {spell.tier} to {TOP_TIER}, as in tier:{example}")
    choices = list(spell.at(tier, spell.tier).choices)
    if choices and not choice:
        raise ChoiceNeeded(spell.name, choices)
    if choice and not choices:
        raise RuleError(f"{spell.name} has no choice to make at tier {tier}. Leave the choice out.")
    if choice:
        aliases = {"lightning": "electricity"} if "electricity" in choices else {}
        choice = Index(f"choice for {spell.name}", {each: each for each in choices}, aliases).find(choice)
    working = spell.at(tier, spell.tier, choice)
    return working.but(targets=0, area=False) if skill.name.endswith("(self)") else working, choice


def choices_of(hero: Hero, intent: Intent) -> list[str]:
    spell = find_spell(hero.sheet, intent.spell).spell
    assert spell
    return list(spell.at(spell.tier if intent.tier is None else intent.tier, spell.tier).choices)


def spell_occasions(spell: Spell, choice: str = "") -> tuple[str, ...]:
    """What it counts as. A keyword that a choice decides counts only if chosen."""
    words = {word for each in spell.descriptors for word in each.split("|") if "|" not in each or word in choice}
    return ("spells", *spell.school.split("|"), *sorted(words), *({spell.attack} - {"none"}))


def magic_attack(hero: Hero, skill: Skill, casting: Stat | None = None, occasions: Sequence[str] = ()) -> Stat:
    assert skill.spell
    score = Modifier("attack", (casting or casting_skill(hero.sheet, skill)).total, skill.name)
    every = {*spell_occasions(skill.spell), *occasions}
    return hero.roll(hero.sheet.casting_ability(skill.name), score, "magic attack", "attack", occasions=every)


def prepared(hero: Hero, skill: Skill, intent: Intent, options: Options) -> tuple[Spellwork, Stat]:
    spell = skill.spell
    assert spell
    tier = spell.tier if intent.tier is None else intent.tier
    raised = tier + sum(METAMAGIC[name] for name in intent.metamagic)
    casting = casting_skill(hero.sheet, skill, raised - spell.tier)
    if casting.total < 0 and tier <= TOP_TIER:
        have, need = casting_skill(hero.sheet, skill).total, _PER_TIER * (raised - spell.tier)
        what, most = " with that metamagic" if intent.metamagic else "", top_tier(hero.sheet, skill)
        raise RuleError(
            f"{spell.name} at tier {tier}{what} needs a casting skill of {need}, at {_PER_TIER} for each tier above "
            f"{spell.tier}, and {hero.name} has {have}. Without metamagic, the most is tier:{most}"
        )
    if "Quickened" in intent.metamagic and re.search("round|minute|hour|day|varies", spell.casting_time):
        raise RuleError(f"{spell.name} takes too long to quicken (casting time: {spell.casting_time}).")
    working, choice = working_of(skill, tier, intent.choice)
    attack = magic_attack(hero, skill, casting, tuple(options.occasions))
    occasions = spell_occasions(spell, choice)
    return Spellwork(spell.name, working, casting.total, attack, choice, raised, occasions, intent.metamagic), casting


def require_free_to_cast(hero: Hero) -> None:
    effects.require_able(hero, "casting", occasions={name.lower() for name in hero.sheet.skills})


def require_ready(hero: Hero, skill: Skill) -> None:
    require_held(hero, skill)
    if hero.sheet.untrained:
        armor = hero.sheet.untrained[0].armor
        raise RuleError(
            f"{hero.name} cannot cast in {armor.name} without {armor.proficiency}. Take it off with /gear wear."
        )
    require_free_to_cast(hero)


def mishap(roll: Activation, second: int | None) -> tuple[Failure | None, bool]:
    """How a casting roll fails, if it does, and whether it stuns. `second` is the d20 that follows a natural 20."""
    if second == 20:
        return "blackout", False
    failure = _FAILURES[min((roll.margin - 1) // 5, 3)] if roll.margin > 0 else None
    return failure, second is not None and second > roll.score.total


def cast(setting: Setting, hero: Hero, intent: Intent, targets: Sequence[Creature], options: Options) -> Played:
    skill, rng = find_spell(hero.sheet, intent.spell), setting.rng
    require_ready(hero, skill)
    hero.require_up(bool(targets))
    work, casting = prepared(hero, skill, intent, options)
    check_targets(skill.name, work.working, hero, targets)

    scene = Scene(setting, [hero, *targets])
    roll = Activation(roll_d20(rng, options.mode, low_is_good=True), hero.stats.of("casting", base=casting.parts))
    second = dice.roll("1d20", rng).total if roll.d20.natural == 20 else None
    failure, stuns = mishap(roll, second)
    stunned = dice.roll(STUN_ROUNDS, rng).total if stuns else 0
    tier = (work.tier or 0) - sum(METAMAGIC[name] for name in work.metamagic)
    scene.tell(Cast(hero, skill, tier, work.metamagic, work.working, roll, failure, second))
    if hero.state != "up":
        if failure in (None, "distortion"):
            carry_out(scene, hero, replace(work, halved=bool(failure)), (), options, "nowhere")
        return scene.played()
    effects.end_where(scene, hero, lambda effect: effect.sustained == "concentration")
    _resolve(scene, hero, work, targets, options, failure)
    if failure == "blackout":
        effects.begin(scene, hero, effects.from_book(hero.book, "Unconscious", hero.id, rng))
    elif stunned:
        effects.begin(scene, hero, effects.from_book(hero.book, "Stunned", hero.id, rng, rounds=stunned))
    return scene.played()


def count_as_attack(scene: Scene, hero: Hero, working: Ability) -> None:
    """A hostile spell ends what an attack would."""
    if working.targets and not working.harmless:
        effects.end_where(scene, hero, lambda each: "attack" in each.ends_on and (working.against or each.includes))


def _resolve(
    scene: Scene, hero: Hero, work: Spellwork, targets: Sequence[Creature], options: Options, failure: Failure | None
) -> None:
    if failure in ("fizzle", "misfire", "blackout"):
        return
    if work.working.travel and failure:
        name, length = ("Dazed", 1) if failure == "distortion" else ("Stunned", dice.roll("1d4", scene.rng).total)
        effects.begin(scene, hero, effects.from_book(hero.book, name, hero.id, scene.rng, rounds=length))
        return
    aim: Aim = "backfire" if failure == "backfire" and work.working.targets else "as meant"
    if aim == "as meant":
        count_as_attack(scene, hero, work.working)
    carry_out(scene, hero, replace(work, halved=failure == "distortion"), targets, options, aim)


def can_go_astray(working: Ability) -> bool:
    """A misfire with no other creature to strike is a fizzle."""
    return bool(working.targets) and not working.travel


def misfire(setting: Setting, hero: Hero, intent: Intent, nearest: Sequence[Creature]) -> Played:
    """A spell that misfired, once the table has said who was nearest. With nobody, it is only rolled."""
    work, _ = prepared(hero, find_spell(hero.sheet, intent.spell), intent, Options())
    scene = Scene(setting, [hero, *nearest])
    carry_out(scene, hero, work, nearest, Options(), "as meant" if nearest else "nowhere")
    return scene.played()
