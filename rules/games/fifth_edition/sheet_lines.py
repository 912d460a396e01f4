"""The lines of a 5e sheet that the chat and the printed page both show."""

from collections.abc import Iterator
from functools import lru_cache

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
    return name + WRITTEN_IN if name in sheet.written_in else name


def all_marked(sheet: FifthSheet, names: list[str]) -> list[str]:
    return [marked(sheet, name) for name in names] if sheet.written_in else names


def uses_of(creature: Creature, pool: str) -> tuple[int, int]:
    """What is left of a pool, and its most."""
    most = creature.profile.pools[pool].most
    return max(0, most - creature.health.spent.get(pool, 0)), most


def counted_pools(hero: FifthNumbers) -> list[str]:
    """The features and free spells whose uses a player keeps count of."""
    return [name for name, pool in hero.feature_pools.items() if pool.per != "turn"]


@lru_cache(maxsize=2048)
def _is_named(gain: Gain) -> bool:
    """Not a score increase, a size, or a feature that only gives a pick which the sheet lists, like Fighting Style."""
    feature, kinds = gain.feature, {each.kind for each in gain.choices}
    only_picks = kinds and kinds <= {"feat", "mastery", "spellbook"} and not (feature.use or feature.modifiers)
    return bool(gain.name and feature.summary and gain.name not in _PLAIN and not only_picks)


def named_features(sheet: FifthSheet) -> dict[str, Gain]:
    """Of Extra Attack and the features that take its place, only the last."""
    extra = {
        gain: own[0].amount
        for gain in sheet.giving["modifiers"]
        if len(own := gain.feature.modifiers) == 1 and own[0].to == "extra attacks" and _is_named(gain)
    }
    outgrown = sorted(extra, key=extra.__getitem__)[:-1]
    return {gain.name: gain for gain in filter(_is_named, sheet.features) if gain not in outgrown}


def held_of(sheet: FifthSheet, group: str) -> list[str]:
    """Its proficiencies in a group, such as `languages`."""
    return sorted([name for name in sheet.proficiencies if group in groups_of(sheet.book, name)])


def roll_line(name: str, stat: Stat, mark: str) -> Line:
    return Line(name, f"{stat.total:+}", "adv." if stat.edge > 0 else "disadv." if stat.edge else "", mark=mark)


def _mark(sheet: FifthSheet, name: str) -> str:
    return EXPERT if name in sheet.expertise else PROFICIENT if name in sheet.proficiencies else ""


def save_line(hero: FifthNumbers, key: Attribute) -> Line:
    return roll_line(key.title(), hero.defence(f"{key} save"), _mark(hero.sheet, f"{key} save"))


def check_line(hero: FifthNumbers, name: str) -> Line:
    return roll_line(name, hero.check(name).stat, _mark(hero.sheet, name))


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
    cantrips = hero.sheet.spellcasting.by_tier.get(0, ())
    for spell in [each for each in cantrips if each.against and is_damaging(each)]:
        choice = "" if spell.damage else next(name for name, each in spell.choices.items() if each.damage)
        use = casting.use_of(hero, casting.best_source(hero, spell.name).gain, spell.name, 0, choice, frozenset())
        damage, bonus, shots = use.ability.damage[0], use.damage_bonus.total, use.ability.shots
        dice = filled(damage.dice, use.values)
        notes = [
            f"{dice.removesuffix('!')}{f'{bonus:+}' if bonus else ''} {'' if choice else damage.type}".strip(),
            f"each {dice[:-1].rpartition('d')[2]} adds a die" if dice.endswith("!") else "",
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
