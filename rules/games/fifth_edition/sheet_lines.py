"""The lines of a 5e sheet that the chat and the printed page both show."""

from collections.abc import Iterator

from rules.content.entries import Spell
from rules.content.formulas import filled
from rules.engine.creature import Creature
from rules.engine.sheet_text import Line
from rules.engine.stats import Stat
from rules.games.fifth_edition import casting
from rules.games.fifth_edition.attacking import ranked
from rules.games.fifth_edition.gains import INCREASE_FEAT, Gain
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.options import groups_of
from rules.games.fifth_edition.sheet import FifthSheet
from rules.games.fifth_edition.spellcasting import is_damaging
from rules.scores.attributes import Attribute

PROFICIENT, EXPERT, WRITTEN_IN = "●", "◆", "†"
_PLAIN = (INCREASE_FEAT, "Small", "Medium")


def marked(sheet: FifthSheet, name: str) -> str:
    """A name, with a dagger if it is a write-in's."""
    return (
        name + WRITTEN_IN if sheet.gained.write_ins and any(own == name for _, own in sheet.gained.write_ins) else name
    )


def uses_of(creature: Creature, pool: str) -> tuple[int, int]:
    """What is left of a pool, and its most."""
    most = creature.profile.pools[pool].most
    return max(0, most - creature.health.spent.get(pool, 0)), most


def counted_pools(hero: FifthNumbers) -> list[str]:
    """The features and free spells whose uses a player keeps count of."""
    return [name for name, pool in hero.feature_pools.items() if pool.per != "turn"]


def _is_shown_elsewhere(gain: Gain) -> bool:
    """A score increase, a size, or a feature that only gives a pick which the sheet lists, such as a Fighting Style."""
    if not (feature := gain.feature).choices:
        return gain.name in _PLAIN
    kinds = {each.kind for each in feature.choices.values()}
    only_picks = kinds <= {"feat", "mastery", "spellbook"} and not (feature.use or feature.modifiers)
    return only_picks or gain.name in _PLAIN


def named_features(sheet: FifthSheet) -> dict[str, Gain]:
    """Of Extra Attack and the features that take its place, only the last."""
    gains = [gain for gain in sheet.features if gain.name and gain.feature.summary and not _is_shown_elsewhere(gain)]
    extra = [gain for gain in gains if len(own := gain.feature.modifiers) == 1 and own[0].to == "extra attacks"]
    outgrown = sorted(extra, key=lambda gain: gain.feature.modifiers[0].amount)[:-1]
    return {gain.name: gain for gain in gains if gain not in outgrown}


def held_of(sheet: FifthSheet, group: str) -> list[str]:
    """Its proficiencies in a group, such as `languages`."""
    return sorted(name for name in sheet.proficiencies if group in groups_of(sheet.book, name))


def _roll_line(sheet: FifthSheet, name: str, stat: Stat) -> Line:
    mark = EXPERT if name in sheet.expertise else PROFICIENT if name in sheet.proficiencies else ""
    return Line(name, f"{stat.total:+}", "adv." if stat.edge > 0 else "disadv." if stat.edge else "", mark=mark)


def save_line(hero: FifthNumbers, key: Attribute) -> Line:
    return _roll_line(hero.sheet, f"{key} save", hero.defence(f"{key} save")).but(name=key.title())


def check_line(hero: FifthNumbers, name: str) -> Line:
    return _roll_line(hero.sheet, name, hero.check(name).stat)


def attacks_title(hero: FifthNumbers) -> str:
    more = hero.best("extra attacks")
    return f"Attacks ({more + 1} per Attack action)" if more else "Attacks"


def attack_lines(hero: FifthNumbers) -> list[Line]:
    """Its weapons from the best down, with their masteries. Cantrips come first, unless it has Extra Attack."""
    weapons = [
        Line(each.name, f"{each.to_hit.total:+}", " · ".join(filter(None, [each.damage_text, each.mastery])))
        for each in ranked(hero)
    ]
    if dice := hero.best("sneak attack dice"):
        weapons.append(Line("Sneak Attack", f"+{dice}d6", "once a turn"))
    return [*weapons, *_cantrips(hero)] if hero.best("extra attacks") else [*_cantrips(hero), *weapons]


def _cantrips(hero: FifthNumbers) -> Iterator[Line]:
    """Those that attack or force a save, with their damage at the character's level."""
    cantrips = prepared_spells(hero.sheet).get(0, ())
    for spell in (each for each in cantrips if is_damaging(each) and each.against):
        choice = "" if spell.damage else next(name for name, each in spell.choices.items() if each.damage)
        use = casting.use_of(hero, casting.best_source(hero, spell.name).gain, spell.name, 0, choice, frozenset())
        damage, bonus, shots = use.ability.damage[0], use.damage_bonus.total, use.ability.shots
        notes = [
            f"{filled(damage.dice, use.values)}{f'{bonus:+}' if bonus else ''} {'' if choice else damage.type}".strip(),
            str(spell.against).capitalize() if use.fixed else "",
            f"{shots} attacks" if shots > 1 else "",
        ]
        aim = f"DC {use.dc}" if use.fixed else f"{use.attack.total:+}"
        yield Line(marked(hero.sheet, spell.name), aim, " · ".join(filter(None, notes)))


def casting_lines(hero: FifthNumbers) -> list[Line]:
    """Its DC and spell attack. A feat or a species is named only if its figures differ from those before it."""
    spellcasting = hero.sheet.spellcasting
    sources: dict[tuple[str, str], list[str]] = {}
    for source, gain in hero.spell_sources.items():
        attack = f"attack {hero.spell_attack(gain).total:+} · {spellcasting.attribute_of(gain).title()}"
        alike = sources.setdefault((f"DC {hero.spell_dc(gain).total}", attack), [])
        if source in spellcasting.casters or not alike:
            alike.append(source)
    return [Line(" / ".join(names), dc, attack) for (dc, attack), names in sources.items()]


def tier_title(tier: int) -> str:
    return f"Level {tier}" if tier else "Cantrips"


def prepared_spells(sheet: FifthSheet) -> dict[int, list[Spell]]:
    """By level, each once."""
    found: dict[int, list[Spell]] = {}
    for spell in (sources[0].spell for sources in sheet.spellcasting.by_name.values()):
        found.setdefault(spell.tier, []).append(spell)
    return found
