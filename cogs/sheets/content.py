"""What a sheet says, as plain text. The embed, the PNG and the PDF all lay out this one account."""

from typing import NamedTuple

from cogs.sheets.effect_text import bonus_traits, effect_words, time_left
from cogs.sheets.gear_text import worth
from rules.character.lifecycle import STATUS_TEXT
from rules.character.numbers import AC, HP, named_in, title
from rules.character.sheet import Held, Sheet
from rules.content.book import BUILT_IN
from rules.content.money import coins_text
from rules.content.races import Race
from rules.content.skills import HIT_DICE
from rules.names import count
from rules.play.attacks import Attack, attacks, range_of
from rules.play.casting import magic_attack, synergy
from rules.play.hero import Hero
from rules.play.powers import what_it_does
from rules.scores.attributes import CASTING, NAMES, bonus_spells


class Line(NamedTuple):
    name: str
    value: str = ""
    detail: str = ""
    about: str = ""
    """What the book says it does; the printed sheet has room for this."""


def subtitle(sheet: Sheet) -> str:
    character = sheet.character
    seed = sheet.build.seed and f"{sheet.build.seed} seed"
    parts = (sheet.race_name, seed, character.description.pronouns, STATUS_TEXT[character.status])
    return " · ".join(filter(None, parts))


def _left(spent: int, total: int) -> str:
    return f"{total - spent} left" if spent <= total else f"{spent - total} over"


def points(sheet: Sheet, spent: int) -> str:
    budget = sheet.terms.budget
    if budget is None:
        return f"{spent} points spent, of {sheet.rules.budget} still to be rolled"
    return f"{spent} of {budget} points spent, {_left(spent, budget)}"


def experience(sheet: Sheet) -> str:
    spent, total = sheet.xr_spent, sheet.xr_total
    return f"{spent} of {total} XR spent, {_left(spent, total)}"


def origin(sheet: Sheet) -> list[str]:
    """How the scores were got."""
    roll = sheet.build.roll
    if roll and roll.is_array:
        found = [f"Array: {', '.join(map(str, roll.totals))}"]
    elif roll:
        claimed = ", as claimed" if roll.claimed else ""
        found = [f"Roll #{roll.number} ({roll.dice}){claimed}: {', '.join(map(str, roll.totals))}"]
    elif sheet.table and sheet.points_spent is not None:
        found = [f"Point buy ({sheet.table.name}): {points(sheet, sheet.points_spent)}"]
    else:
        found = ["Scores from a seed"] if sheet.seed else []
    sources = {"race": sheet.racial_added, "increases": sheet.increases}
    if sheet.gains:
        career = {ability: sheet.gains.get(name, 0) for ability, name in NAMES.items()}
        sources["levels" if sheet.scores_only else "career"] = career
    for source, changes in sources.items():
        if any(changes.values()) and sheet.build.scores:
            found.append(f"From {source}: " + ", ".join(f"{n:+} {a.title()}" for a, n in changes.items() if n))
    return found


def state(hero: Hero) -> str:
    """Empty for a character on its feet."""
    if hero.state != "dying":
        return {"up": "", "stable": "unconscious, stable", "dead": "dead"}[hero.state]
    return f"dying: {count(hero.health.successes, 'success', 'successes')}, {count(hero.health.failures, 'failure')}"


def hit_points(hero: Hero) -> str:
    if not hero.max_hp:
        return "not set" if hero.sheet.scores_only else "0 (no Hit Die)"
    temporary, condition = hero.health.temporary, state(hero)
    extra = f" +{temporary} temporary" if temporary else ""
    return f"{hero.hp}/{hero.max_hp}{extra}{f' ({condition})' if condition else ''}"


def hit_dice(hero: Hero) -> str:
    return f"{hero.hit_dice_left}/{hero.hit_dice}"


def effect_lines(hero: Hero) -> list[Line]:
    return [Line(effect.name, time_left(effect), effect_words(effect)) for effect in hero.effects]


def claims(sheet: Sheet) -> list[str]:
    """What an import says of its past, which nobody here saw happen."""
    if not sheet.character.imported:
        return []
    steps = [step for step in sheet.character.career if step.claimed]
    found = ["Imported from a file" + (". Its career is claimed, not verified:" if steps else "")]
    if xr := sum(step.amount for step in steps if step.kind in ("award", "xr")):
        found.append(f"{xr:,} XR awarded")
    if hp := sum(step.amount for step in steps if step.kind == "hp"):
        found.append(f"{hp:+} hit points by a GM")
    for kind, how in (("adjustment", "by hand"), ("training", "by training")):
        amounts: dict[str | None, list[int]] = {}
        for step in steps:
            if step.kind == kind:
                amounts.setdefault(step.skill, []).append(step.amount)
        for name, each in amounts.items():
            rolls = f" ({count(len(each), 'roll')})" if kind == "training" else ""
            found.append(f"{name} {sum(each):+} {how}{rolls}")
    if sheet.character.is_draft and (sheet.character.coins or (worth(sheet) and not sheet.scores_only)):
        gear = "" if sheet.scores_only else f", and gear worth {coins_text(worth(sheet))}"
        found.append(f"Not verified: a purse of {coins_text(sheet.character.coins)}{gear}")
    return found


def combat_scores(sheet: Sheet) -> list[str]:
    """The scores behind the defences and attacks, which a player needs in order to raise them."""
    return [held.skill.at(held.score) for held in _held(sheet, "core", "weapon") if held.skill.name != HIT_DICE]


def attack_line(hero: Hero, attack: Attack) -> Line:
    weapon = attack.weapon
    damage = f"{attack.damage} {weapon.damage_kind}, {attack.critical}" if attack.dice else "no damage"
    reach = [f"{feet} ft"] if (feet := range_of(hero, weapon)) else []
    return Line(weapon.name, attack.bonuses, damage, ", ".join([*reach, *weapon.properties]))


def attack_lines(hero: Hero) -> list[Line]:
    return [attack_line(hero, attack) for attack in attacks(hero)]


def _held(sheet: Sheet, *kinds: str) -> list[Held]:
    return [held for held in sheet.skills_by_name if held.skill.kind in kinds]


def skill_lines(hero: Hero, untrained_too: bool = False) -> list[Line]:
    sheet = hero.sheet
    skills = {held.skill.name: held.skill for held in _held(sheet, "ordinary")}
    if untrained_too:
        specialised = {skill.base for skill in skills.values()}
        skills |= {n: sheet.book.skills.all[n] for n in sheet.book.skills.ordinary if n not in specialised}
    return [
        Line(
            name,
            f"{hero.check(skill).total:+}",
            f"score {score}" if (score := hero.check_score(skill)) else "",
        )
        for name, skill in sorted(skills.items())
    ]


def power_lines(hero: Hero) -> list[Line]:
    sheet, found = hero.sheet, []
    for held in _held(sheet, "extraordinary", "supernatural"):
        skill, row = held.skill, held.skill.row
        assert row
        activation = f"works on d20 ≤ {hero.activation_score(skill)}" if row.activation_roll else ""
        detail = "; ".join(filter(None, [what_it_does(hero, skill, held.score), activation]))
        found.append(Line(skill.name, str(held.score) if skill.scored else "", detail, row.summary))
    return found


def spell_lines(hero: Hero) -> list[Line]:
    sheet, found = hero.sheet, []
    for held in sorted(_held(sheet, "spell"), key=lambda held: held.skill.spell.tier if held.skill.spell else 0):
        skill, spell = held.skill, held.skill.spell
        assert spell
        aimed = spell.against and not skill.name.endswith("(self)")
        bonus = synergy(sheet, spell)
        attack = f", attack {magic_attack(hero, skill).total:+}" if aimed else ""
        detail = f"tier {spell.tier}, {sheet.casting_ability(skill.name).title()}{attack}" + (
            f", synergy {bonus:+}" if bonus else ""
        )
        found.append(Line(skill.name, str(held.score), detail, spell.summary))
    return found


def feat_lines(sheet: Sheet) -> list[Line]:
    return [Line(h.skill.name, about=h.skill.row.summary) for h in _held(sheet, "feat") if h.skill.row]


def bonus_spell_lines(sheet: Sheet) -> list[Line]:
    if not (sheet.table and sheet.table.shows_bonus_spells):
        return []
    found = []
    for ability in CASTING:
        spells = bonus_spells(sheet.scores[ability])
        levels = ", ".join(f"{number} of level {level}" for level, number in enumerate(spells or ()) if number)
        found.append(Line(ability.title(), detail="cannot cast" if spells is None else levels or "none"))
    return found


def traits(sheet: Sheet) -> list[str]:
    return traits_of(sheet, sheet.race) if sheet.race.name else []


def traits_of(sheet: Sheet, race: Race) -> list[str]:
    """Another game's elf is not the book's, so it shows only what its GM wrote."""
    if not sheet.scores_only:
        return [*bonus_traits(race), *race.all_traits]
    return [] if race is BUILT_IN.races.entries.get(race.name) else [*bonus_traits(race), *race.traits]


def own_lines(hero: Hero) -> list[Line]:
    """A player's own numbers, but for hit points. One that adds to a roll has a sign."""
    found = []
    for name, formula in hero.sheet.numbers.items():
        if name == HP:
            continue
        total = hero.own(name).total
        value = str(total) if formula[0].isdigit() or name == AC else f"{total:+}"
        found.append(Line(title(name), value, formula if named_in(formula) else ""))
    return found


def armor_warnings(sheet: Sheet) -> list[str]:
    return [
        f"Untrained in {piece.armor.name}: no casting" + (f", and {cost} on Str and Dex rolls" if cost else "")
        for piece in sheet.untrained
        if not sheet.scores_only
        for cost in ["disadvantage" if piece.armor.is_shield else piece.penalty]
    ]


def description_lines(sheet: Sheet, notes: bool) -> list[Line]:
    about = sheet.character.description
    texts = {"Looks": about.looks, "Background": about.background, "Notes": about.notes if notes else ""}
    return [Line(name, detail=text) for name, text in texts.items() if text]
