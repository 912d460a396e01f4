"""What a sheet says, as plain text. The embed, the PNG and the PDF all lay out this one account."""

from cogs.sheets.effect_text import effect_words, health_text, modifier_words, speed_words, time_left
from cogs.sheets.gear_text import holdings, item_text, worth
from rules.character.effect import Effect
from rules.character.lifecycle import STATUS_TEXT
from rules.character.model import Description
from rules.character.numbers import AC, HP, named_in, title
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.content.money import coins_text
from rules.content.races import Race
from rules.engine.character import Hero
from rules.engine.profile import Profile
from rules.engine.scene import Scene
from rules.engine.sheet_text import Line, Section, SheetText
from rules.games import game_of, text_of
from rules.names import count, spent_and_left
from rules.scores.attributes import CASTING, NAMES, bonus_spells


def subtitle(hero: Hero) -> str:
    character = hero.profile.sheet.character
    parts = (*text_of(hero).identity(), character.description.pronouns, STATUS_TEXT[character.status])
    return " · ".join(filter(None, parts))


def points(sheet: Sheet, spent: int) -> str:
    budget = sheet.terms.budget
    if budget is None:
        return f"{spent} points spent, of {sheet.rules.budget} still to be rolled"
    return spent_and_left(spent, budget, "points")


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
        sources[game_of(sheet).text_class.gains_come_from] = career
    for source, changes in sources.items():
        if any(changes.values()) and sheet.build.scores:
            found.append(f"From {source}: " + ", ".join([f"{n:+} {a.title()}" for a, n in changes.items() if n]))
    return found


def under_scores(hero: Hero) -> list[str]:
    sheet, progress = hero.profile.sheet, text_of(hero).progress()
    found = origin(sheet) if sheet.build.scores else []
    return [*found, progress] if progress else found


def hit_points(hero: Hero) -> str:
    return health_text(hero) if hero.max_hp else text_of(hero).no_hit_points


def _claims(sheet: Sheet) -> list[str]:
    """What an import says of its past, which nobody here saw happen."""
    if not sheet.character.imported:
        return []
    steps = [step for step in sheet.character.career if step.claimed]
    found = ["Imported from a file" + (". Its career is claimed, not verified:" if steps else "")]
    if xr := sum(step.amount for step in steps if step.kind in ("award", "xr")):
        found.append(f"{xr:,} XR awarded")
    if xp := sum(step.amount for step in steps if step.kind == "experience"):
        found.append(f"{xp:,} XP awarded")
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
    if sheet.character.is_draft and (sheet.character.coins or worth(sheet)):
        gear = f", and gear worth {coins_text(worth(sheet))}" if worth(sheet) else ""
        found.append(f"Not verified: a purse of {coins_text(sheet.character.coins)}{gear}")
    return found


def _bonus_spell_lines(sheet: Sheet) -> list[Line]:
    if not (sheet.build.scores and sheet.table and sheet.table.shows_bonus_spells):
        return []
    found = []
    for ability in CASTING:
        spells = bonus_spells(sheet.scores[ability])
        levels = ", ".join(f"{number} of level {level}" for level, number in enumerate(spells or ()) if number)
        found.append(Line(ability.title(), detail="cannot cast" if spells is None else levels or "none"))
    return found


def traits(sheet: Sheet, race: Race, hero: Hero | None = None) -> list[str]:
    """The bonuses that a pack gives a race come first. The book's own are in the words of its traits."""
    if not race.name:
        return []
    original, words = sheet.book.built_in.races.entries.get(race.name), text_of(hero or sheet).traits(race)
    if race is original:
        return [*filter(None, words)]
    added = [each for each in race.bonuses if not original or each not in original.bonuses]
    return [*filter(None, [modifier_words(added), *words])]


def own_lines(hero: Hero) -> list[Line]:
    """A player's own numbers, but for hit points. One that adds to a roll has a sign."""
    found = []
    for name, formula in hero.profile.sheet.numbers.items():
        if name == HP:
            continue
        total = hero.profile.own(name).total
        value = str(total) if formula[0].isdigit() or name == AC else f"{total:+}"
        found.append(Line(title(name), value, formula if named_in(formula) else ""))
    return found


def _figures(creature: Profile, *names: str) -> str:
    return " · ".join(f"{name} {value}" for name, value in creature.figures().items() if name in names)


def _form_lines(hero: Hero) -> list[Line]:
    if not hero.effects or (form := hero.profile.form_profile) is None:
        return []
    about = " · ".join(filter(None, [speed_words(form.monster), ", ".join(form.monster.abilities)]))
    return [Line(form.monster.short_name, _figures(form, "Attack", "Damage"), about)]


def _companion_lines(hero: Hero) -> list[Line]:
    found = []
    for stored in hero.profile.sheet.character.companions:
        each = Scene.companion(hero, stored)
        health, figures = f"HP {each.hp}/{each.max_hp}", _figures(each.profile, "AC", "Attack", "Damage")
        kind = each.profile.monster.short_name if each.profile.monster else ""
        found.append(Line(each.name, "dead" if each.state == "dead" else health, f"{kind} · {figures}"))
    return found


def _effect_line(effect: Effect) -> Line:
    return Line(effect.title, detail=" · ".join(filter(None, [time_left(effect), effect_words(effect)])))


def _numbers(hero: Hero, vitals: list[Line]) -> list[Line]:
    """Its player's own, but for those that are among the vitals."""
    if not hero.profile.sheet.character.numbers:
        return []
    return [line for line in own_lines(hero) if line.name not in {each.name for each in vitals}]


def _holdings(text: SheetText) -> Section:
    held = holdings(text)
    return Section(" and ".join([line.name for line in held]).capitalize(), [Line(line.value) for line in held], "list")


def _prose(about: Description, notes: bool) -> list[Section]:
    prose = {"Looks": about.looks, "Background": about.background, "Notes": about.notes if notes else ""}
    return [
        Section(name, [Line(row) for row in each.splitlines() if row.strip()], "prose")
        for name, each in prose.items()
        if each
    ]


def sections(hero: Hero, notes: bool, format: str = "embed") -> list[Section]:
    """All of the sheet below the scores."""
    sheet, text, character = hero.profile.sheet, text_of(hero), hero.profile.sheet.character
    vitals = text.vitals() if sheet.build.scores else []
    if vitals or hero.max_hp:
        figure, _, more = hit_points(hero).partition(" ")
        vitals.insert(0, Line("HP", figure, more))
    own = text.sections(in_full=False) if format == "embed" else text.printed_sections(in_full=format == "pdf")
    found = [
        Section(
            "Problems (waived by a GM)" if character.waived else "Problems", [*map(Line, problems(sheet))], "warnings"
        ),
        Section("Claimed", [*map(Line, _claims(sheet))], "warnings"),
        Section("Vitals", vitals, "tiles"),
        *[each for each in own if each.style == "tiles"],
        Section("Effects", [*map(_effect_line, hero.effects)]),
        Section("Form", _form_lines(hero)),
        Section("Companions", _companion_lines(hero)),
        *[each for each in own if each.style != "tiles"],
        Section("Numbers", _numbers(hero, vitals), "columns"),
        Section("Bonus spells", _bonus_spell_lines(sheet)),
        Section("Racial traits", [*map(Line, traits(sheet, sheet.race, hero))], "list"),
        Section("Equipment", [Line(item_text(text, item)) for item in character.gear], "list"),
        _holdings(text),
        *_prose(character.description, notes),
    ]
    return [section for section in found if section.lines]
