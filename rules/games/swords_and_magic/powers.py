"""Powers: the skills that are activated, or that do something by themselves."""

from collections.abc import Sequence

from rules.content import formulas
from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.engine import choosing, effects
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Activated, Noted
from rules.engine.profile import remembered
from rules.engine.rolls import RollUnder, once, roll_d20
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.stats import NOTHING, Stat
from rules.engine.targets import check_targets, meant
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.swords_and_magic.numbers import SwordsHero, SwordsNumbers, require_held
from rules.games.swords_and_magic.skill_text import what_it_does

_NOTHING_APPLIED = Ability(targets=0)


@remembered
def power_of(hero: SwordsNumbers, skill: Skill) -> Ability | None:
    """What it does at the character's score, or else at the lowest."""
    power = hero.book.powers.get(skill.name)
    return power and power.at(max(1, hero.activation_score(skill)), 1)


def _opposing(scene: Scene, hero: SwordsNumbers, skill: Skill, ability: Ability) -> Stat:
    """What is added to its d20 against a defence."""
    if ability.roll == "perform":
        performs = [held.skill for held in hero.sheet.skills.values() if held.skill.base == "Perform"]
        return hero.skill_check(max(performs, key=hero.check_score, default=hero.book.skills.all["Perform"]))
    amount = formulas.total(ability.roll, {"skill": hero.activation_score(skill)}, scene.rng) if ability.roll else 0
    return NOTHING.plus(Modifier("attack", amount, skill.name))


def _require_usable(hero: SwordsHero, skill: Skill, ability: Ability, action: Action) -> None:
    if action.tier is not None or action.metamagic or (action.choices and not ability.creatures):
        raise RuleError(f"{skill.name} is not a spell, so it has no tier, metamagic or choice.")
    if action.dc is not None and skill.activated and not ability.against:
        raise RuleError(f"{skill.name} works on a d20 at or under its score, so it has no dc. Leave that out.")
    if ability is not _NOTHING_APPLIED or skill.activated:
        effects.require_able(hero, *["concentration"] * ability.song)
    for armor in (piece.armor for piece in hero.profile.sheet.worn if piece.armor.metal and ability.fails_in_metal):
        raise RuleError(
            f"{skill.name} fails in metal, and {hero.name} wears {armor.name}. Take it off with /gear wear."
        )


def use_power(
    scene: Scene, hero: SwordsHero, skill: Skill, action: Action, targets: Sequence[Creature]
) -> Question | None:
    """One that needs no roll and does nothing by itself is only shown."""
    profile, options, roll = hero.profile, action.roll_options, None
    require_held(profile.sheet, skill)
    ability, score = power_of(profile, skill) or _NOTHING_APPLIED, profile.activation_score(skill)
    check_targets(skill.name, ability, hero, () if ability.allies else targets)
    _require_usable(hero, skill, ability, action)
    use = choosing.choose(scene, hero, Use(skill.name, ability, score, label="Magic attack"), action, targets)
    if isinstance(use, Question):
        return use
    if skill.activated:
        extra = once(options.extra, scene.rng) if options.extra else None
        roll = RollUnder(roll_d20(scene.rng, options.mode, True), NOTHING.plus(Modifier("", score)), extra)
    scene.tell(
        Activated(hero, "uses", skill.name, roll, "" if not roll else "Failure" if roll.margin > 0 else "Success")
    )
    if roll and roll.margin > 0:
        return None
    if hero.state != "up" or not any(each.modifiers and not each.modifiers[0].when for each in ability.effects):
        does = what_it_does(profile, skill, score) or (skill.row.summary if skill.row else "")
        scene.tell(Noted(hero, does[:1].upper() + does[1:]))
    if ability.by_hand:
        scene.tell(Noted(hero, f"For the table: {ability.by_hand}"))
    if ability is _NOTHING_APPLIED or hero.state != "up":
        return None
    scene.actor = hero if hero.id in scene.places else None
    for sung in (each for each in hero.effects if ability.song and each.sustained):
        effects.stop(scene, hero, sung)
    counts_as = ("mind-affecting", "enchantment") if ability.song else ()
    use.attack, use.names_defence = _opposing(scene, profile, skill, ability), True
    use.occasions, use.descriptors = frozenset(counts_as), (skill.name.lower(), *counts_as)
    others = [each for each in targets if each.id != hero.id]
    aimed = others if ability.others_only else [hero, *others] if ability.allies else meant(ability, hero, targets)
    run(scene, scene.now(hero), use, aimed, options._replace(extra=None))
    return None
