"""Casting a spell: the casting skill, the casting roll, and what a failure does."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rules.content.abilities import Ability
from rules.content.boosts import Boost
from rules.content.entries import TOP_TIER, Spell
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.engine import choosing, effects, positions
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Activated, Noted
from rules.engine.profile import remembered
from rules.engine.rolls import RollUnder, die, roll_d20
from rules.engine.run import backfire, run
from rules.engine.scene import Scene
from rules.engine.stats import NOTHING, Stat
from rules.engine.targets import check_targets, meant
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.swords_and_magic.numbers import SwordsHero, SwordsNumbers, find_skill, held_form, require_held
from rules.games.swords_and_magic.problems import unmet
from rules.names import Index, count, fold, index_of, listing

PER_TIER = 4
"""What each tier above a spell's own takes off the casting skill."""
_SLOW = re.compile("round|minute|hour|day")
"""In a casting time that is longer than an action."""
_FAILURES = {
    "Fizzle": "Nothing happens.",
    "Distortion": "It comes out twisted, at half strength.",
    "Misfire": "It strikes whoever is nearest instead.",
    "Backfire": "It turns on the caster.",
    "Blackout": "The spell ends, and the caster faints.",
}
"""For a roll that misses by up to 5, 10, 15, or more; and for two natural 20s."""
_TRAVEL_FAILURES = {
    "Distortion": "It goes half as far, or off target.",
    "Misfire": "It arrives at the nearest other place, safe or not.",
    "Backfire": "It goes only part of the way, and hurts.",
}


def find_spell(hero: SwordsNumbers, text: str) -> Skill:
    """A spell as the character has it, or a power."""
    skill = find_skill(hero.sheet, text, "spell")
    skill = held_form(hero.sheet, hero.book.skills.all.get(f"{skill.name} (spell)", skill).name)
    if not skill.spell and skill.name not in hero.book.powers and not skill.activated:
        raise RuleError(f"{skill.name} is not a spell. Try /check or /attack.")
    return skill


def _metamagic(hero: SwordsNumbers, text: str) -> tuple[Boost, ...]:
    every = hero.book.metamagic
    index = Index("metamagic", every, {alias: name for name, each in every.items() for alias in each.aliases})
    typed = [word for word in re.split(r"[\s,;+]+", fold(text)) if word not in ("", "and", "spell")]
    try:
        return tuple(every[name] for name in sorted({index.find(word).name for word in typed}, reverse=True))
    except RuleError as error:
        raise RuleError(f"{error} For example: empowered, silent") from None


@lru_cache(maxsize=512)
def _families(schools: str, descriptors: tuple[str, ...]) -> list[tuple[int, str]]:
    """A spell's schools and keywords, each with how many spells of it make a synergy."""
    keywords = {word for each in descriptors for word in each.split("|")}
    return [(2, school) for school in schools.split("|")] + [(3, word) for word in keywords]


@remembered
def _scores_by_family(hero: SwordsNumbers) -> dict[tuple[int, str], dict[str, int]]:
    found: dict[tuple[int, str], dict[str, int]] = {}
    for skill, score in hero.sheet.skills.values():
        if (spell := skill.spell) and score > 5:
            for family in _families(spell.school, spell.descriptors):
                scores = found.setdefault(family, {})
                scores[spell.name] = max(score, scores.get(spell.name, 0))
    return found


def synergy(hero: SwordsNumbers, spell: Spell) -> int:
    """Each two other spells of its school, and each three with one of its keywords, add 1 for every 5 that all pass."""
    bonuses: dict[int, list[int]] = {2: [], 3: []}
    every = _scores_by_family(hero)
    for size, name in _families(spell.school, spell.descriptors):
        if len(scores := every.get((size, name), {})) >= size:
            others = sorted([score for other, score in scores.items() if other != spell.name], reverse=True)
            bonuses[size].append(sum([min((score - 1) // 5, 3) for score in others[size - 1 :: size]]))
    return max(bonuses[2], default=0) + sum(bonuses[3])


def casting_skill(hero: SwordsNumbers, skill: Skill, tiers_above: int = 0) -> Stat:
    """Before any effect."""
    assert skill.spell
    return NOTHING.plus(
        Modifier("casting", hero.sheet.score(skill.name), skill.name),
        Modifier("casting", synergy(hero, skill.spell), "synergy"),
        Modifier("casting", -PER_TIER * tiers_above, f"for {count(tiers_above, 'tier')}"),
    )


def top_tier(hero: SwordsNumbers, skill: Skill) -> int:
    assert skill.spell
    return min(TOP_TIER, skill.spell.tier + casting_skill(hero, skill).total // PER_TIER)


def _occasions(spell: Spell, choice: str = "") -> tuple[str, ...]:
    """What it counts as. A keyword that a choice decides counts only if chosen."""
    words = {word for each in spell.descriptors for word in each.split("|") if "|" not in each or word in choice}
    return ("spells", *spell.school.split("|"), *sorted(words), *({spell.attack} - {"none"}))


def magic_attack(hero: SwordsNumbers, skill: Skill, casting: Stat | None = None, occasions: Sequence[str] = ()) -> Stat:
    assert skill.spell
    score = Modifier("attack", (casting or casting_skill(hero, skill)).total, skill.name)
    key, every = hero.sheet.casting_ability(skill.name), (*_occasions(skill.spell), *occasions)
    return hero.roll(key, "magic attack", "attack", base=[score], occasions=every)


def aimed_version(spell: Spell, tier: int) -> Ability:
    """Its first choice that has targets, if any has. A panel asks for the targets before it asks for the choice."""
    plain = spell.at(tier, spell.tier)
    aimed = (
        name for name, each in plain.choices.items() if (each if "targets" in each.model_fields_set else plain).targets
    )
    return spell.at(tier, spell.tier, next(aimed, next(iter(plain.choices), "")))


def use_of(skill: Skill, tier: int, choice: str, score: int) -> Use | list[str]:
    """A spell at a tier, with no attack bonus yet; or the choices, if it needs one and has none."""
    spell = skill.spell
    assert spell
    if not spell.tier <= tier <= TOP_TIER:
        example = min(spell.tier + 1, TOP_TIER)
        raise RuleError(f"{spell.name} is cast at a tier from {spell.tier} to {TOP_TIER}, as in tier:{example}")
    choices = list(spell.at(tier, spell.tier).choices)
    if choices and not choice:
        return choices
    if choice and not choices and not spell.at(tier, spell.tier).creatures:
        raise RuleError(f"{spell.name} has no choice to make at tier {tier}. Leave the choice out.")
    if choices:
        aliases = {"lightning": "electricity"} if "electricity" in choices else {}
        aliases |= {each.replace("×", "x"): each for each in choices if "×" in each}
        choice = index_of(f"choice for {spell.name}", choices, aliases).find(choice)
    ability, counts_as = spell.at(tier, spell.tier, choice), _occasions(spell, choice)
    return Use(
        spell.name,
        ability.but(targets=0, area=False) if skill.name.endswith("(self)") else ability,
        score,
        label="Magic attack",
        names_defence=True,
        occasions=frozenset(counts_as),
        descriptors=(spell.name.lower(), *counts_as),
        choice=choice,
        tier=tier,
    )


@remembered
def _prepared(hero: SwordsNumbers, skill: Skill, action: Action) -> tuple[Use | list[str], Stat]:
    """With the casting skill as effects leave it."""
    spell, boosts = skill.spell, _metamagic(hero, action.metamagic) if action.metamagic else ()
    assert spell
    tier = spell.tier if action.tier is None else action.tier
    above = tier + sum(boost.tiers for boost in boosts) - spell.tier
    casting = casting_skill(hero, skill, above)
    if casting.total < 0 and tier <= TOP_TIER:
        raise RuleError(
            f"{spell.name} at tier {tier}{' with that metamagic' if boosts else ''} needs a casting skill of "
            f"{PER_TIER * above}, at {PER_TIER} for each tier above {spell.tier}, and {hero.sheet.name} has "
            f"{casting_skill(hero, skill).total}. Without metamagic, the most is tier:{top_tier(hero, skill)}"
        )
    time = spell.at(tier, spell.tier).casting_time
    if any(boost.quickens for boost in boosts) and (_SLOW.search(time) or time == "varies"):
        raise RuleError(f"{spell.name} takes too long to quicken (casting time: {time}).")
    use = use_of(skill, tier, action.choices[-1] if action.choices else "", casting.total)
    if isinstance(use, Use):
        use = use.but(
            attack=magic_attack(hero, skill, casting, action.occasions), tier=spell.tier + above, boosts=boosts
        )
        use.skill = casting_skill(hero, skill).total if use.ability.keeps_skill else use.skill
    return use, hero.stats.of("casting", base=casting.parts)


def require_free_to_cast(hero: SwordsHero) -> None:
    effects.require_able(hero, "casting", occasions=hero.profile.learned)


def begin_casting(scene: Scene, hero: SwordsHero, ability: Ability | None) -> None:
    """A new spell ends the one that is concentrated on, and a hostile one ends what an attack would."""
    effects.end_where(scene, hero, lambda effect: effect.sustained == "concentration")
    if ability and ability.targets and not ability.harmless:
        effects.end_where(scene, hero, lambda each: "attack" in each.ends_on and (ability.against or each.includes))


def footnotes(scene: Scene, hero: SwordsHero, spell: Spell, ability: Ability, is_cast: bool = False) -> None:
    """What the book says, where the numbers do not say it all. A tier's or a choice's note replaces the summary."""
    has_numbers = ability.damage or ability.hit_dice or ability.heals or any(each.modifiers for each in ability.effects)
    about = ability.note[:1].upper() + ability.note[1:]
    if not has_numbers:
        about = f"{about or spell.summary} Range: {ability.range or spell.range}."
    wait = f"Casting it takes {ability.casting_time}." if is_cast and _SLOW.search(ability.casting_time) else ""
    left = f"{wait} {ability.by_hand}".strip()
    scene.events += [Noted(hero, each) for each in (about, left and f"For the table: {left}") if each]


def _casting_roll(
    scene: Scene, hero: SwordsHero, skill: Skill, action: Action, use: Use, casting: Stat
) -> tuple[str, bool]:
    """Returns how it failed, if it did, and whether it stuns."""
    assert skill.spell
    roll = RollUnder(roll_d20(scene.rng, action.mode, low_is_good=True), casting)
    failure, stuns, details = list(_FAILURES)[min((roll.margin - 1) // 5, 3)] if roll.margin > 0 else "", False, []
    if roll.d20.natural == 20:
        second = die(20, scene.rng)
        failure, stuns = ("Blackout", False) if second == 20 else (failure, second > casting.total)
        result = "blacked out" if second == 20 else "stunned (1d4 rounds)" if stuns else "not stunned"
        details.append(f"Natural 20, so a second d20 ({second}): {result}")
    explanation = (_FAILURES | _TRAVEL_FAILURES if use.ability.travel else _FAILURES).get(failure, "")
    if failure == "Misfire" and not use.ability.targets and not use.ability.travel:
        explanation = "It lands at the nearest other place if it can, and on nobody."
    how = [f"tier {action.tier}"] * (action.tier not in (None, skill.spell.tier)) + sorted(b.name for b in use.boosts)
    name = f"{skill.name} ({', '.join(how)})" if how else skill.name
    scene.tell(
        Activated(hero, "casts", name, roll, f"{failure}." if failure else "Success", explanation, tuple(details))
    )
    if missing := unmet(hero.profile.sheet, skill, hero.profile.sheet.score(skill.name)):
        scene.tell(Noted(hero, f"⚠️ It needs {missing}."))
    if failure not in ("Fizzle", "Blackout"):
        footnotes(scene, hero, skill.spell, use.ability, is_cast=True)
    return failure, stuns


def _is_ever_aimed(skill: Skill, action: Action) -> bool:
    """Whether targets may have been picked for another of its choices."""
    assert skill.spell
    return bool(aimed_version(skill.spell, action.tier or skill.spell.tier).targets)


def cast(scene: Scene, hero: SwordsHero, skill: Skill, action: Action, targets: Sequence[Creature]) -> Question | None:
    """It asks for a choice before any roll, and after a misfire, asks who was nearest."""
    sheet = hero.profile.sheet
    require_held(sheet, skill)
    use, casting = _prepared(hero.profile, skill, action)
    if not action.strayed:
        for piece in sheet.untrained if hero.profile.has_gear else ():
            armor = piece.armor
            raise RuleError(
                f"{hero.name} cannot cast in {armor.name} without {armor.proficiency}. Take it off with /gear wear."
            )
        require_free_to_cast(hero)
    if not isinstance(use, Use):
        return Question(about="choice", text=f"Cast {skill.name} with which choice?", action=action, answers=tuple(use))
    chosen = choosing.choose(scene, hero, use, action, () if action.strayed else targets)
    if isinstance(chosen, Question):
        return chosen
    use = chosen
    if action.strayed:
        run(scene, hero, use, targets)
        return None
    ability = use.ability
    if targets and not ability.targets and use.choice and _is_ever_aimed(skill, action):
        targets = ()
    check_targets(skill.name, ability, hero, targets)
    positions.require_reach(scene, hero, use, targets)
    failure, stuns = _casting_roll(scene, hero, skill, action, use, casting)
    stunned, works = die(4, scene.rng) if stuns else 0, failure in ("", "Distortion")
    use = use.but(halved=True) if failure == "Distortion" else use
    if hero.state != "up":
        if works:
            run(scene, hero, use, (), action.roll_options)
        return None
    begin_casting(scene, hero, ability if works and not (failure and ability.travel) else None)
    if ability.travel and failure in ("Distortion", "Backfire"):
        name, rounds = ("Dazed", 1) if works else ("Stunned", die(4, scene.rng))
        effects.inflict(scene, hero, name, hero.id, rounds=rounds)
    elif failure == "Backfire" and ability.targets:
        backfire(scene, hero, use)
    elif works or failure == "Backfire":
        run(scene, scene.now(hero), use, meant(ability, hero, targets), action.roll_options)
    if failure == "Blackout":
        effects.inflict(scene, hero, hero.profile.words.down, hero.id)
    elif stunned:
        effects.inflict(scene, hero, "Stunned", hero.id, rounds=stunned)
    if failure == "Misfire" and ability.targets and not ability.travel:
        return Question(about="nearest", text=f"misfired {skill.name}", action=action)
    return None


def lasting_use(hero: SwordsNumbers | None, skill: Skill, choice: str) -> Use:
    """For /effect add: at its maker's own score, or else the lowest."""
    assert skill.spell
    use = use_of(skill, skill.spell.tier, choice, max(1, casting_skill(hero, skill).total if hero else 1))
    if isinstance(use, Use):
        return use
    name = skill.spell.name
    raise RuleError(f"{name} needs a choice: {listing(use, 'or')}. Type /effect add name:{name} ({use[0]})")
