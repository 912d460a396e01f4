"""The sections of a 5e character's PNG and PDF. Each names its place in cogs/sheets/fifth_edition.typ."""

from collections.abc import Iterator

from rules.content.entries import Spell
from rules.engine.creature import Creature
from rules.engine.sheet_text import Line, Section
from rules.games.fifth_edition import sheet_lines
from rules.games.fifth_edition.casting import summary_at
from rules.games.fifth_edition.gains import Gain
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.sheet import FifthSheet
from rules.games.fifth_edition.sheet_lines import marked, uses_of
from rules.games.fifth_edition.spellcasting import PACT_SLOT
from rules.games.fifth_edition.weapons import attacks
from rules.scores.attributes import NAMES

_CLASS, _SPECIES, _FEATS, _FREE = "Class features", "Species traits", "Feats", "Cast with no slot"
_ARMOR = ("light armor", "medium armor", "heavy armor", "shields")


def printed_sections(creature: Creature, hero: FifthNumbers, in_full: bool) -> list[Section]:
    """`in_full` is for the PDF, which says what each feature and spell does."""
    return [
        *_scores(hero),
        Section(sheet_lines.attacks_title(hero), sheet_lines.attack_lines(hero), place="attacks"),
        Section("Masteries", _masteries(hero) if in_full else [], place="features"),
        *_features(creature, hero),
        Section("Proficiencies", _training(hero), "prose", "training"),
        Section("Spellcasting", sheet_lines.casting_lines(hero), place="casting"),
        *_spells(creature, hero),
    ]


def _scores(hero: FifthNumbers) -> Iterator[Section]:
    """What is rolled with each score: its save, and its skills."""
    skills = hero.book.skills
    keys = {name: skill.row.key_ability for name in skills.ordinary if (skill := skills.get(name)) and skill.row}
    for key, title in NAMES.items():
        checks = [sheet_lines.check_line(hero, name) for name, own in keys.items() if own == key]
        yield Section(title, [sheet_lines.save_line(hero, key).but(name="Save"), *checks], "list", "scores")


def _masteries(hero: FifthNumbers) -> list[Line]:
    names = dict.fromkeys(each.mastery for each in attacks(hero) if each.mastery)
    said = {name: entry.summary for name in names if (entry := hero.book.properties.get(name))}
    said = {name: summary.removeprefix("Mastery: ") for name, summary in said.items()}
    return [Line(name, about=summary[:1].upper() + summary[1:]) for name, summary in said.items()]


def _heading(sheet: FifthSheet, gain: Gain) -> str:
    if gain.origin.class_name:
        return _CLASS
    return _SPECIES if any(race.name == gain.origin.source for race in sheet.gained.races) else _FEATS


def _features(creature: Creature, hero: FifthNumbers) -> list[Section]:
    """Those with uses come first under each heading."""
    sheet, pools = hero.sheet, sheet_lines.counted_pools(hero)
    gains = sheet_lines.named_features(sheet)
    owners = {each.pool: each.gain for each in hero.usable.values() if each.ability.uses}
    found: dict[str, list[Line]] = {heading: [] for heading in (_CLASS, _SPECIES, _FEATS, _FREE)}
    for name in dict.fromkeys([*pools, *gains]):
        gain = gains.get(name) or owners.get(name)
        is_explained = name not in gains and gain in gains.values()  # As Sorcery Points are, by Font of Magic.
        line = Line(marked(sheet, name), about=gain.feature.summary if gain and not is_explained else "")
        if name in pools:
            per = hero.pools[name].per
            line = line.but(uses=uses_of(creature, name), detail=per.replace("day", "long rest"))
        found[_heading(sheet, gain) if gain else _FREE].append(line)
    if sheet.race_name:
        found[_SPECIES].append(Line(f"{sheet.size.title()} size"))
    return [Section(title, lines, "list", "free" if title == _FREE else "features") for title, lines in found.items()]


def _training(hero: FifthNumbers) -> list[Line]:
    sheet = hero.sheet
    weapons = [name for name in sheet.proficiencies if name.endswith(" weapons") or name in hero.book.weapons.entries]
    groups = {
        "Armor": [name.removesuffix(" armor") for name in _ARMOR if name in sheet.proficiencies],
        "Weapons": sorted(name.removesuffix(" weapons") for name in weapons),
        "Tools": [f"{name} {sheet_lines.check_line(hero, name).value}" for name in hero.tools],
        "Languages": sheet_lines.held_of(sheet, "languages"),
    }
    return [Line(group, detail=", ".join(names)) for group, names in groups.items() if names]


def _spell_line(sheet: FifthSheet, spell: Spell) -> Line:
    """A write-in has no range or components to show."""
    is_own = sheet.write_in("spells", spell.name)
    facts = (
        [] if is_own else [spell.casting_time, spell.range.replace(" feet", " ft"), spell.components.replace(",", "")]
    )
    signs = " ".join(sign for sign, holds in (("C", spell.concentration), ("R", spell.ritual)) if holds)
    return Line(marked(sheet, spell.name), signs, " · ".join(filter(None, facts)), summary_at(spell, sheet.level))


def _spells(creature: Creature, hero: FifthNumbers) -> Iterator[Section]:
    """The slots, the prepared spells of each level, and the rest of a spellbook."""
    sheet, spellcasting = hero.sheet, hero.sheet.spellcasting
    pools = {f"Level {tier}": f"slot {tier}" for tier in spellcasting.slots}
    if PACT_SLOT in hero.pools:
        pools[f"Pact, level {spellcasting.pact_slots[1]}"] = PACT_SLOT
    yield Section("Slots", [Line(name, uses=uses_of(creature, pool)) for name, pool in pools.items()], "list", "slots")
    for tier, spells in spellcasting.by_tier.items():
        yield Section(sheet_lines.tier_title(tier), [_spell_line(sheet, each) for each in spells], "list", "spells")
    ready = {each.spell.name for each in spellcasting.known}
    others = sorted((each for each in spellcasting.spellbook if each.name not in ready), key=lambda e: (e.tier, e.name))
    lines = [Line(f"{marked(sheet, each.name)} ({each.tier}{', R' * each.ritual})") for each in others]
    yield Section("Also in the spellbook", lines, "list", "spellbook")
