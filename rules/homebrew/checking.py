"""What an entry must meet beyond its model, so that every rule can rely on it. The built-in ones meet it too."""

import re
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import ValidationError

from rules import dice
from rules.campaign import Campaign
from rules.content import durations
from rules.content.book import Book
from rules.content.entries import TOP_TIER, SkillRow, Spell
from rules.content.equipment import UNARMED, Weapon
from rules.content.features import TOP_LEVEL, Feature
from rules.content.formulas import NAMED, check_divisors, filled, mean, plain_dice
from rules.content.installed import Entries, Key, text_of, texts_of
from rules.content.modifiers import MAX_BONUS, parse_modifiers
from rules.content.monsters import Monster
from rules.content.outcomes import EffectSpec
from rules.content.pack import MODELS
from rules.content.seeds import Seed
from rules.errors import RuleError
from rules.fields import first_fault
from rules.homebrew.links import Linker
from rules.homebrew.mistakes import Mistake, at
from rules.homebrew.tidying import FORMULAS, tidy_entry
from rules.model import Model
from rules.names import did_you_mean, index_of
from rules.scores.attributes import ATTRIBUTES

_MAX_ENTRY = 16_000
_MAX_AMOUNT = 10_000
_HIGHEST = {"skill": 99, "level": TOP_LEVEL, "prof": 9, "mod": 20, **dict.fromkeys(map(str, ATTRIBUTES), 20)}
_NO_AMOUNTS = ("", "none", "perform", "at will", "reroll")
"""Words that may stand in place of an amount."""
_MOST = {"times": 20, "how_many": 20}
_RANGES = {"targets": 50, "shots": 20, "hit_dice": 1000, "lingers": 100, "dispels": 100, "soaks_most": 100_000}
_RANGES |= {"up_to_hd": 1000, "kills_up_to_hd": 1000, "max_str_con_gap": 100}
_LENGTHS = {"includes": 10, "ends_on": 4, "effects": 10, "damage": 10, "choices": 25, "traits": 10, "requires": 10}
_SETTINGS = ("budget", "rolling", "min_total", "rerolls", "xr", "seeds", "racial_modifiers", "array", "in_order")
_TABLE_SETTINGS = index_of("setting that a table can give", _SETTINGS)


def checked(base: Book, entries: Entries) -> Entries:
    """Entries that can be laid over `base`, with each name in them as the book spells it. Or the first `Mistake`."""
    for key, keys in entries.items():
        validated(key, keys)
    linker = Linker(Book(base, texts_of(entries)))

    def visit(model: type[Model], name: str, value: Any) -> Any:
        _check_limits(name, value)
        return _table_defaults(value) if name == "defaults" else linker(model, name, value)

    entries = {key: tidy_entry(MODELS[key[0]], keys, key, visit) for key, keys in entries.items()}
    book = Book(base, texts_of(entries))
    for section, name in entries:
        with at((section, name)):
            for wrong, fault in _faults(book, book.sections[section][name]):
                raise Mistake((section, name, wrong), fault)
    _check_circles(book)
    return entries


def validated(key: Key, keys: dict[str, Any]) -> Model:
    if len(text_of(keys)) > _MAX_ENTRY:
        raise Mistake(key, f"one entry can have {_MAX_ENTRY:,} characters at most")
    try:
        return MODELS[key[0]].model_validate(keys | {"name": key[1]})
    except ValidationError as error:
        place, fault = first_fault(error)
        raise Mistake((*key, *re.findall(r"\.([^.\[]+)", place)), fault) from None


def _check_amount(formula: str, most: int = _MAX_AMOUNT) -> None:
    """The model has tried it with every name at 0. This tries it with every name at its highest."""
    check_divisors(formula)
    plain_dice(notation := filled(formula, _HIGHEST), "An amount")
    if abs(mean(notation)) > most:
        raise RuleError(f'"{formula}" can come to more than {most:,}')


def _check_limits(key: str, value: Any) -> None:
    if key in _RANGES and not 0 <= float(value) <= _RANGES[key]:
        raise RuleError(f"it runs from 0 to {_RANGES[key]:,}")
    if isinstance(value, list | dict) and len(value) > _LENGTHS.get(key, len(value)):
        raise RuleError(f"it can have {_LENGTHS[key]} entries at most")
    for modifiers in value.values() if key == "grows" else ():
        _check_limits("modifiers", modifiers)
    if key in FORMULAS and isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            _check_limits(key, each)
    if not isinstance(value, str):
        return
    if (key in FORMULAS or key in ("damage", "damage_small")) and value.lower() not in _NO_AMOUNTS:
        _check_amount(value, _MOST.get(key, _MAX_AMOUNT))
    elif key == "lasts":
        for amount, _ in durations.parts(value):
            _check_amount(amount)
    elif key in ("modifiers", "bonuses"):
        for modifier in parse_modifiers(value):
            _check_amount(modifier.dice[1:] or "0", MAX_BONUS)


def _table_defaults(given: dict[str, Any]) -> dict[str, Any]:
    """They are read as /campaign set reads them."""
    campaign, typed = Campaign(), {}
    for name, value in given.items():
        setting = _TABLE_SETTINGS.find(name)
        is_switch = isinstance(getattr(campaign.rules, setting), bool)
        if is_switch != isinstance(value, bool) or (setting == "min_total" and not isinstance(value, int)):
            need = "true or false" if is_switch else "a number, or text as /campaign set takes it"
            raise RuleError(f"{setting} must be {need}")
        typed[setting] = value if is_switch or setting == "min_total" else str(value)
    parsed = campaign.parsed(typed)
    Campaign(given=parsed).set()  # They must make sense together.
    return {name: value for name, value in parsed.items() if value is not None}


def _faults(book: Book, entry: Model) -> Iterator[tuple[str, str]]:
    """Each key that does not fit with the entry's others or with the book, and why."""
    match entry:
        case SkillRow() if old := book.built_in.skills.rows.get(entry.name):
            for key in ("kind", "scored", "repeatable"):
                if getattr(entry, key) != getattr(old, key):
                    yield key, "the rules rely on it, so it stays"
        case SkillRow(kind="core"):
            yield "kind", "only the book's own skills are core. Use ordinary, extraordinary, supernatural or feat"
        case Weapon() if (entry.category == "unarmed") != (entry.name == UNARMED):
            yield "category", f"only {UNARMED} is unarmed. Use simple or martial"
        case Monster():
            yield from _misspelt(
                book, "abilities", (effect for each in entry.abilities.values() for effect in each.effects)
            )
        case Spell():
            yield from _spell_faults(book, entry)
        case Seed():
            yield from _seed_faults(book, entry)
    if isinstance(entry, SkillRow) and entry.kind == "ordinary" and (entry.activation_roll or not entry.scored):
        yield "kind", "an ordinary skill has a score, and no activation roll"
    # Only an effect has a caster whose numbers it can name. A skill can name its own score.
    key = "bonuses" if hasattr(entry, "bonuses") and not isinstance(entry, Monster) else "modifiers"
    for modifier in () if isinstance(entry, EffectSpec | Feature) else getattr(entry, key, ()):
        if named := set(NAMED.findall(modifier.dice)) - ({"skill"} if isinstance(entry, SkillRow) else set()):
            yield key, f'"{modifier}" cannot name {min(named)} here, so give a plain amount'


def _spell_faults(book: Book, spell: Spell) -> Iterator[tuple[str, str]]:
    if any(not spell.tier < tier <= TOP_TIER for tier in spell.tiers):
        yield "tiers", f"each must be above the spell's own {spell.tier}, and {TOP_TIER} at most"
    if not all(re.fullmatch(r"\w[\w' -]{0,29}", school) for school in spell.school.split("|")):
        yield "school", "it is a word or two, such as evocation"
    for choice in ("", *spell.at(TOP_TIER, spell.tier).choices):
        for damage in spell.at(TOP_TIER, spell.tier, choice).damage:
            dice.parse(filled(damage.dice, _HIGHEST))
    yield from _misspelt(book, "effects", spell.effects)


def _misspelt(book: Book, key: str, effects: Iterable[EffectSpec | None]) -> Iterator[tuple[str, str]]:
    """An effect may be a bare label, but one that is nearly another's name would silently do nothing."""
    for effect in effects:
        name = effect.name if effect and effect.model_fields_set <= {"name", "lasts"} else ""
        if name and not book.effects.name_of(name) and (hint := did_you_mean(name, book.effects.entries)):
            yield key, f'there is no effect called "{name}".{hint} A new one needs a summary or modifiers'


def _seed_faults(book: Book, seed: Seed) -> Iterator[tuple[str, str]]:
    for name, score in seed.skills.items():
        if score > 1 and not book.skills.find(name).scored:
            yield "skills", f"{name} has no score, so give it 1"
    for key, names in (("paid", seed.paid), ("excused", seed.excused)):
        yield from ((key, f"{name} is not among its skills") for name in names if name not in seed.skills)
    worn = [armor.is_shield for name in seed.gear if (armor := book.armor_of(name))]
    if len(worn) > len(set(worn)):
        yield "gear", "its armor is worn, so it has one suit and one shield at most"


def _check_circles(book: Book) -> None:
    def needs(row: SkillRow) -> list[str]:
        names = (requirement.partition(">=")[0] for requirement in row.requires)
        return [skill.base for name in names if (skill := book.skills.index.get(name) or book.skills.get(name))]

    effects = book.effects.entries
    graphs = {
        ("skills", "requires"): {name: needs(row) for name, row in book.skills.rows.items()},
        ("effects", "includes"): {name: list(each.includes) for name, each in effects.items()},
        ("effects", "twice"): {name: [each.twice] for name, each in effects.items()},
        ("effects", "leaves"): {name: [each.leaves] for name, each in effects.items()},
        ("effects", "after_rest"): {name: [each.after_rest] for name, each in effects.items()},
    }
    for (section, key), graph in graphs.items():
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            own = next(name for name in circle if name in book.own(section))
            raise Mistake((section, own, key), f"it goes round in a circle: {' → '.join(circle[:8])}") from None
