"""Checks, defences rolled on request, and the powers that are activated."""

from collections.abc import Sequence
from dataclasses import replace

from rules.content import formulas
from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.errors import RuleError
from rules.games.swords_and_magic.sheet import SwordsSheet as Sheet
from rules.names import MAX_NAME, did_you_mean, listing, tidy
from rules.play import effects, landing
from rules.play.aiming import carry_out
from rules.play.blows import Blow, Impact
from rules.play.creature import WILD_SHAPE, Creature
from rules.play.events import Checked, Defended, Used
from rules.play.hero import Hero
from rules.play.rolls import Activation, Options, once, roll_check, roll_d20
from rules.play.scene import Played, Scene, Setting
from rules.play.spellwork import Spellwork, check_targets
from rules.play.stats import Stat
from rules.scores.attributes import ATTRIBUTE_INDEX, NAMES, Attribute

_FIRST_AID_DC = 10
_RAGE_ALLOWS = ("Acrobatics", "Intimidation")
_REACTIONS = ("Perception", "Constitution", "Intelligence", "Wisdom", "Charisma")
"""Checks that one who cannot act may still make."""


def find_skill(sheet: Sheet, text: str, kind: str = "skill") -> Skill:
    """A slip is held against the character's own skills before the whole book's."""
    try:
        return sheet.book.skills.find(text)
    except RuleError:
        spells = [name for name, held in sheet.skills.items() if held.skill.spell and kind == "spell"]
        known = f" Yours are: {'; '.join(spells)}." if 0 < len(spells) <= 10 else ""
        if hint := did_you_mean(text, sheet.skills) or known:
            raise RuleError(f'There is no {kind} called "{tidy(text)[:MAX_NAME]}".{hint}') from None
        raise


def held_form(sheet: Sheet, text: str) -> Skill:
    """The skill as the character has it: `perform` finds Perform (lute), and `fly` finds Fly (self)."""
    skill = find_skill(sheet, text)
    if sheet.score(skill.name) or skill.specialty:
        return skill
    forms = [
        held.skill
        for held in sheet.skills.values()
        if (skill.row and held.skill.row is skill.row) or (skill.spell and held.skill.spell is skill.spell)
    ]
    if len(forms) > 1:
        raise RuleError(f"Say which: {listing([form.name for form in forms[:10]], 'or')}.")
    return forms[0] if forms else skill


def require_held(hero: Hero, skill: Skill) -> None:
    hero.require_playable()
    if not hero.sheet.score(skill.name):
        command = "/skill" if hero.sheet.character.is_draft else "/train"
        hint = did_you_mean(skill.name, hero.sheet.skills)
        raise RuleError(f"{hero.name} has not learned {skill.name}. Learn it with {command}.{hint}")


def defend(setting: Setting, hero: Hero, defence: str, options: Options) -> Played:
    hero.require_playable()
    check = roll_check(hero.defence(defence, options.occasions), options, setting.rng)
    return Played((), (Defended(hero, defence, check),))


def _key_ability(skill: Skill, typed: str | None) -> Attribute:
    keys = [a for a in ([skill.row.key_ability, skill.row.key_ability_alt] if skill.row else [skill.ability]) if a]
    key = ATTRIBUTE_INDEX.find(typed) if typed else keys[0]
    if key not in keys:
        raise RuleError(f"{skill.name} goes with {listing([NAMES[a] for a in keys], 'or')}, not {NAMES[key]}.")
    return key


def _first_aid(hero: Hero, targets: Sequence[Creature]) -> Blow:
    patient, *more = targets
    if more:
        raise RuleError(f"First aid is for one at a time, as in target:{patient.name}")
    if patient.state != "dying" and not effects.held(patient, "Bleeding"):
        raise RuleError(f"{patient.name} is neither dying nor bleeding. For another use, leave the target out.")
    aid = Impact(stabilizes=patient.state == "dying", ends=("Bleeding",))
    return Blow(name="Medicine", source=hero.id, hit=aid, harmless=True)


def check(
    setting: Setting,
    hero: Hero,
    skill: Skill,
    targets: Sequence[Creature],
    options: Options,
    ability: str | None = None,
) -> Played:
    """An ability or a skill of any kind but weapons and spells."""
    hero.require_playable()
    hero.require_up(bool(targets))
    if skill.spell or skill.weapon:
        raise RuleError(f"{skill.name} is rolled with {'/cast' if skill.spell else '/attack'}.")
    if skill.kind not in ("ability", "ordinary"):
        return use(setting, hero, skill, targets, options)
    aid = _first_aid(hero, targets) if targets and skill.name == "Medicine" else None
    key = _key_ability(skill, ability or ("wis" if aid else None))
    if skill.row and key in ("dex", "int", "cha") and skill.name not in _RAGE_ALLOWS:
        effects.require_able(hero, "careful skills")
    elif skill.name not in _REACTIONS:
        effects.require_able(hero)
    if aid and options.dc is None:
        options = replace(options, dc=_FIRST_AID_DC)
    scene = Scene(setting, [hero, *targets])
    occasions = options.occasions.union(*(target.types for target in targets))
    rolled = roll_check(hero.check(skill, key, occasions), options, setting.rng)
    scene.tell(Checked(hero, skill.name, rolled))
    effects.trigger(scene, hero, "check")
    if aid and rolled.success:
        landing.deliver(scene, targets[0], aid)
    return scene.played()


def power_of(hero: Hero, skill: Skill) -> Ability | None:
    """What it does at the character's score, or else at the lowest."""
    power = hero.book.powers.get(skill.name)
    return power and power.at(max(1, hero.activation_score(skill)), 1)


def _opposing(hero: Hero, skill: Skill, working: Ability, setting: Setting) -> Stat:
    if working.roll == "perform":
        performs = [held.skill for held in hero.sheet.skills.values() if held.skill.base == "Perform"]
        return hero.check(max(performs, key=hero.check_score, default=hero.book.skills.all["Perform"]))
    amount = formulas.total(working.roll or "0", {"skill": hero.activation_score(skill)}, setting.rng)
    return Stat().plus(Modifier("attack", amount, skill.name))


def use(setting: Setting, hero: Hero, skill: Skill, targets: Sequence[Creature], options: Options) -> Played:
    """A power. One that needs no roll and does nothing by itself is only shown."""
    require_held(hero, skill)
    hero.require_up(bool(targets))
    working, score = power_of(hero, skill), hero.activation_score(skill)
    if options.dc is not None and skill.activated and not (working and working.against):
        raise RuleError(f"{skill.name} works on a d20 at or under its score, so it has no dc. Leave that out.")
    check_targets(skill.name, working or Ability(targets=0), hero, () if working and working.allies else targets)
    if working or skill.activated:
        effects.require_able(hero, *(["concentration"] if working and working.song else []))
    if skill.name == WILD_SHAPE and (metal := [piece.armor.name for piece in hero.sheet.worn if piece.armor.metal]):
        raise RuleError(f"{WILD_SHAPE} fails in metal, and {hero.name} wears {metal[0]}. Take it off with /gear wear.")
    if skill.name == "Inspire Competence" and all(target.id == hero.id for target in targets):
        working = working and working.but(harmless=False)  # It is never for the singer.
        targets = ()
    scene, roll = Scene(setting, [hero, *targets]), None
    if skill.activated:
        extra = once(options.extra, setting.rng) if options.extra else None
        roll = Activation(roll_d20(setting.rng, options.mode, True), Stat().plus(Modifier("", score)), extra)
    scene.tell(Used(hero, skill, roll, working))
    if working and hero.state == "up" and not (roll and roll.margin > 0):
        for sung in hero.effects:
            if working.song and sung.sustained:
                effects.stop(scene, hero, sung)
        occasions = ("mind-affecting", "enchantment") if working.song else ()
        work = Spellwork(skill.name, working, score, _opposing(hero, skill, working, setting), occasions=occasions)
        if working.allies and hero.id not in [target.id for target in targets]:
            targets = [hero, *targets]
        carry_out(scene, hero, work, targets, replace(options, extra=None))
    return scene.played()
