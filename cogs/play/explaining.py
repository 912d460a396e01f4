"""A number on the sheet, part by part."""

from cogs.core.text import bold, escape, fit, lines
from cogs.sheets.effect_text import modifier_words
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.errors import RuleError
from rules.names import Index, fold
from rules.play import casting, checks, own_rolls
from rules.play.arms import find_weapon
from rules.play.attacks import Attack, attack_with, best_weapon
from rules.play.hero import DEFENCE_INDEX, Hero
from rules.play.powers import what_it_does
from rules.play.stats import Stat

VITALS = Index(
    "number",
    {name: name for name in ("Hit points", "Speed", "Passive Perception", "Initiative")},
    dict.fromkeys(("HP", "Max HP", "Maximum hit points"), "Hit points"),
)


def _part(part: Modifier) -> str:
    if part.how != "add":
        return f"{modifier_words([part])}, from {part.source}"
    kind = f" ({part.kind})" if part.kind else ""
    source = f"from {part.source}" if part.source[:1].isdigit() or part.source == "a GM" else part.source
    return f"{part.dice or f'{part.amount:+}'} {source}{kind}"


def _parts(title: str, value: str, stat: Stat) -> str:
    rows = [f"• {escape(_part(part))}" for part in stat.parts]
    rows += [f"• ~~{escape(_part(part))}~~ only the best of a type counts" for part in stat.outdone]
    rows += [f"• only at times: {escape(modifier_words([part]))} ({escape(part.source)})" for part in stat.possible]
    return lines(f"{escape(title)}: **{value}**", fit(rows, 850) or "• Nothing adds to it.")


def _bonus(title: str, stat: Stat) -> str:
    return _parts(title, f"{stat.total:+}" + "".join(part.dice for part in stat.parts), stat)


def _weapon(attack: Attack) -> str:
    name = attack.weapon.name
    damage = _parts(f"{name} damage", attack.damage, attack.damage_bonus) if attack.dice else ""
    return lines(_parts(f"{name} to hit", attack.bonuses, attack.bonus), damage)


def _skill(hero: Hero, skill: Skill) -> str:
    if skill.ability:
        score = f"{hero.scores[skill.ability]} ({hero.modifiers[skill.ability]:+})"
        return lines(_parts(skill.name, score, hero.ability(skill.ability)), _bonus("Its check", hero.check(skill)))
    if skill.kind == "ordinary":
        return _bonus(skill.name, hero.check(skill))
    checks.require_held(hero, skill)
    if skill.spell:
        stat = hero.stats.of("casting", base=casting.casting_skill(hero.sheet, skill).parts)
        attack = _bonus("Magic attack", casting.magic_attack(hero, skill)) if skill.spell.against else ""
        return lines(_parts(f"{skill.name} casting skill", str(stat.total), stat), attack)
    assert skill.row
    held = hero.sheet.score(skill.name)
    return f"{escape(skill.at(held))}: {escape(what_it_does(hero, skill, held) or skill.row.summary)}"


def _number(hero: Hero, text: str) -> str:
    if not (VITALS.get(text) and hero.sheet.scores_only) and (own := own_rolls.number_of(hero, text)):
        return _parts(own.name, str(own.stat.total), own.stat) if own.name.endswith("AC") else _bonus(*own)
    if defence := DEFENCE_INDEX.get(text):
        capped = [each for each in hero.stats.on("dex bonus") if each.amount < hero.modifiers["dex"]]
        note = f"-# {escape(capped[0].source)} caps the Dex bonus." if capped and "AC" in defence else ""
        return lines(_bonus(defence, hero.defence(defence)), note)
    match VITALS.get(text):
        case "Hit points":
            return _parts("Maximum hit points", str(hero.max_hp), hero.max_hp_parts)
        case "Speed":
            return _parts("Speed", f"{hero.speed} ft", hero.speed_parts)
        case "Initiative":
            return _bonus("Initiative", hero.initiative)
        case "Passive Perception":
            perception = hero.check(hero.book.skills.all["Perception"])
            stat = perception._replace(parts=(Modifier("", 10, "to start with"), *perception.parts))
            return _parts("Passive Perception", str(hero.passive_perception), stat)
    if fold(text) in ("attack", "attacks", "to hit", "damage"):
        return _weapon(attack_with(hero, best_weapon(hero)))
    try:
        return _weapon(attack_with(hero, find_weapon(hero.sheet, text)))
    except RuleError:
        return _skill(hero, checks.held_form(hero.sheet, text))


def explain(hero: Hero, text: str) -> str:
    hero.sheet.require_scores()
    return f"{bold(hero.name)}'s {_number(hero, text)}"
