"""What an entry must meet beyond its model, so that every rule can rely on it. The built-in ones meet it too."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import ValidationError

from rules import dice
from rules.campaign import Campaign
from rules.content import durations
from rules.content.abilities import EffectSpec
from rules.content.book import Book
from rules.content.entries import UNARMED, SkillRow, Spell, Weapon
from rules.content.formulas import NAMED, filled, mean, plain_dice
from rules.content.installed import Key
from rules.content.modifiers import MAX_BONUS, Modifier, parse_modifiers
from rules.content.monsters import Monster
from rules.content.pack import MODELS
from rules.content.seeds import Seed
from rules.errors import RuleError
from rules.fields import first_fault
from rules.homebrew.links import Links
from rules.homebrew.mistakes import Mistake, at, unknown
from rules.homebrew.tidying import FORMULAS, key_of, tidy_entry
from rules.model import Model
from rules.names import did_you_mean

_MAX_ENTRY = 16_000
_MAX_AMOUNT = 10_000
_HIGHEST = {"skill": 99, **dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 20)}
_MOST = {"times": 20, "how_many": 20}
_RANGES = {"targets": 50, "shots": 20, "hit_dice": 1000, "lingers": 100, "dispels": 100, "soaks_most": 100_000}
_RANGES |= {"up_to_hd": 1000, "kills_up_to_hd": 1000, "max_str_con_gap": 100}
_LENGTHS = {"includes": 10, "ends_on": 4, "effects": 10, "damage": 10, "choices": 25, "traits": 10, "requires": 10}
_TABLE_SETTINGS = ("budget", "rolling", "min_total", "rerolls", "xr", "seeds", "racial_modifiers", "array", "in_order")
_TOP_TIER = 9


def text_of(keys: dict[str, Any]) -> str:
    return json.dumps(keys, ensure_ascii=False, separators=(",", ":"))


def validated(key: Key, keys: dict[str, Any]) -> Any:
    if len(text_of(keys)) > _MAX_ENTRY:
        raise Mistake(key, f"one entry can have {_MAX_ENTRY:,} characters at most")
    try:
        return MODELS[key[0]].model_validate(keys | {"name": key[1]})
    except ValidationError as error:
        place, fault = first_fault(error)
        raise Mistake((*key, *re.findall(r"\.([^.\[]+)", place)), fault) from None


def _check_amount(formula: str, most: int = _MAX_AMOUNT) -> None:
    """The model has tried it with every name at 0."""
    if re.search(r"/(?! ?[1-9][0-9]*+(?!d))", formula):
        raise RuleError(f'"{formula}" may divide only by a plain number')
    plain_dice(notation := filled(formula, _HIGHEST), "An amount")
    if abs(mean(notation)) > most:
        raise RuleError(f'"{formula}" can come to more than {most:,}')


def _check_key(key: str, value: Any) -> None:
    if key in _RANGES and not 0 <= float(value) <= _RANGES[key]:
        raise RuleError(f"it runs from 0 to {_RANGES[key]:,}")
    if isinstance(value, list | dict) and len(value) > _LENGTHS.get(key, len(value)):
        raise RuleError(f"it can have {_LENGTHS[key]} entries at most")
    if not isinstance(value, str):
        return
    if key in (*FORMULAS, "damage", "damage_small") and value.lower() not in ("", "none", "perform"):
        _check_amount(value, _MOST.get(key, _MAX_AMOUNT))
    elif key == "lasts":
        for amount, _ in durations.parts(value):
            _check_amount(amount)
    elif key in ("modifiers", "bonuses"):
        for modifier in parse_modifiers(value):
            _check_amount(modifier.dice[1:] or "0", MAX_BONUS)


def linked(book: Book, key: Key, keys: dict[str, Any]) -> dict[str, Any]:
    """Valid keys, with the names in them as the book spells them and every amount within its limits."""
    links = Links(book)

    def visit(model: type[Model], name: str, value: Any) -> Any:
        _check_key(name, value)
        return _table_defaults(key, value) if name == "defaults" else links(model, name, value)

    return tidy_entry(MODELS[key[0]], keys, key, visit)


def _table_defaults(key: Key, given: dict[str, Any]) -> dict[str, Any]:
    """They are read as /campaign set reads them."""
    typed = {}
    for name, value in given.items():
        if (setting := key_of(name)) not in _TABLE_SETTINGS:
            raise unknown((*key, "defaults", name), "setting that a table can give", name, _TABLE_SETTINGS)
        kind = type(getattr(Campaign().rules, setting))
        if (kind is bool) != isinstance(value, bool) or (setting == "min_total" and not isinstance(value, int)):
            need = "true or false" if kind is bool else "a number, or text as /campaign set takes it"
            raise Mistake((*key, "defaults", name), f"it must be {need}")
        typed[setting] = value if kind is bool or setting == "min_total" else str(value)
    parsed = Campaign().parsed(typed)
    Campaign(given=parsed).set()  # They must make sense together.
    return {name: value for name, value in parsed.items() if value is not None}


def _lasting(modifiers: Iterable[Modifier], allowed: str = "") -> Iterator[str]:
    for modifier in modifiers:
        if named := set(NAMED.findall(modifier.dice)) - {allowed}:
            yield f'"{modifier}" cannot name {min(named)} here, so give a plain amount'


def _skill(book: Book, row: SkillRow) -> Iterator[tuple[str, str]]:
    if old := book.built_in.skills.rows.get(row.name):
        fixed = ("kind", "scored", "repeatable")
        yield from (
            (key, "the rules rely on it, so it stays") for key in fixed if getattr(row, key) != getattr(old, key)
        )
    elif row.kind == "core":
        yield "kind", "only the book's own skills are core. Use ordinary, extraordinary, supernatural or feat"
    if row.kind == "ordinary" and (row.activation_roll or not row.scored):
        yield "kind", "an ordinary skill has a score, and no activation roll"
    yield from (("modifiers", fault) for fault in _lasting(row.modifiers, "skill"))


def _spell(book: Book, spell: Spell) -> Iterator[tuple[str, str]]:
    if any(not spell.tier < tier <= _TOP_TIER for tier in spell.tiers):
        yield "tiers", f"each must be above the spell's own {spell.tier}, and {_TOP_TIER} at most"
    if not all(re.fullmatch(r"\w[\w' -]{0,29}", school) for school in spell.school.split("|")):
        yield "school", "it is a word or two, such as evocation"
    for choice in ("", *spell.at(_TOP_TIER, spell.tier).choices):
        for damage in spell.at(_TOP_TIER, spell.tier, choice).damage:
            dice.parse(filled(damage.dice, _HIGHEST))
    yield from (("effects", fault) for fault in _misspelt(book, spell.effects))


def _misspelt(book: Book, grants: Iterable[EffectSpec | None]) -> Iterator[str]:
    """An effect may be a bare label, but one that is nearly another's name would silently do nothing."""
    for grant in grants:
        name = grant.name if grant and grant.model_fields_set <= {"name", "lasts"} else ""
        if name and not book.effects.name_of(name) and (hint := did_you_mean(name, book.effects.entries)):
            yield f'there is no effect called "{name}".{hint} A new one needs a summary or modifiers'


def _monster(book: Book, monster: Monster) -> Iterator[tuple[str, str]]:
    yield from _with_modifiers(book, monster)
    yield from (("abilities", fault) for fault in _misspelt(book, (each.effect for each in monster.abilities.values())))


def _with_modifiers(book: Book, entry: Any) -> Iterator[tuple[str, str]]:
    return (("modifiers", fault) for fault in _lasting(entry.modifiers))


def _weapon(book: Book, weapon: Weapon) -> Iterator[tuple[str, str]]:
    yield from _with_modifiers(book, weapon)
    if (weapon.category == "unarmed") != (weapon.name == UNARMED):
        yield "category", f"only {UNARMED} is unarmed. Use simple or martial"


def _seed(book: Book, seed: Seed) -> Iterator[tuple[str, str]]:
    for name, score in seed.skills.items():
        if score > 1 and not book.skills.find(name).scored:
            yield "skills", f"{name} has no score, so give it 1"
    for key, names in (("paid", seed.paid), ("excused", seed.excused)):
        yield from ((key, f"{name} is not among its skills") for name in names if name not in seed.skills)
    worn = [armor.is_shield for name in seed.gear if (armor := book.armor_of(name))]
    if len(worn) > len(set(worn)):
        yield "gear", "its armor is worn, so it has one suit and one shield at most"


_RULES: dict[str, Callable[[Book, Any], Iterable[tuple[str, str]]]] = {
    **{"skills": _skill, "spells": _spell, "weapons": _weapon, "seeds": _seed, "monsters": _monster},
    "races": lambda _, race: (("bonuses", fault) for fault in _lasting(race.bonuses)),
    **dict.fromkeys(("armor", "goods"), _with_modifiers),
}


def check_entry(book: Book, key: Key) -> None:
    with at(key):
        for name, fault in _RULES[key[0]](book, book.sections[key[0]][key[1]]) if key[0] in _RULES else ():
            raise Mistake((*key, name), fault)


def check_circles(book: Book) -> None:
    def needs(row: SkillRow) -> list[str]:
        named = (book.skills.index.get(name) or book.skills.get(name) for name in _required(row))
        return [skill.base for skill in named if skill]

    effects = book.effects.entries
    graphs = {
        ("skills", "requires"): {name: needs(row) for name, row in book.skills.rows.items()},
        ("effects", "includes"): {name: list(each.includes) for name, each in effects.items()},
        ("effects", "twice"): {name: [each.twice] for name, each in effects.items()},
        ("effects", "after_rest"): {name: [each.after_rest] for name, each in effects.items()},
    }
    for (section, key), graph in graphs.items():
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            own = next(name for name in circle if name in book.own(section))
            raise Mistake((section, own, key), f"it goes round in a circle: {' → '.join(circle[:8])}") from None


def _required(row: SkillRow) -> list[str]:
    return [requirement.partition(">=")[0] for requirement in row.requires]
