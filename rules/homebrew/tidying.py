"""An entry's keys as people write them, put as its model spells them. The model's types say what each key takes."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from rules.content.abilities import Ability
from rules.content.creature_lists import CreatureList
from rules.content.equipment import Goods
from rules.content.features import Feature
from rules.content.formulas import Formula
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster, MonsterAbility
from rules.content.outcomes import DamageSpec, EffectSpec
from rules.errors import RuleError
from rules.homebrew.mistakes import Mistake, Place, at, unknown
from rules.model import Model
from rules.names import clean_name, squashed, tidy, words
from rules.scores.attributes import ATTRIBUTE_INDEX

REPLACES = "replaces"
MAX_NUMBER = 1_000_000
_MAX_NAME, _MAX_PHRASE, _MAX_PROSE = 60, 80, 600
_MAX_RAW = 2000
"""Tidying a long run of accents is very slow, so longer text is refused before it is tidied."""
_MAX_ITEMS, _MAX_DEPTH = 50, 12
_FEATURE_DEPTH = 4
"""What an ability may go further down, as an option of a feature's choice."""


def _holds_a_formula(annotation: Any) -> bool:
    return any(each is get_args(Formula)[-1] or _holds_a_formula(each) for each in get_args(annotation))


FORMULAS = {
    key
    for model in (DamageSpec, EffectSpec, Ability, CreatureList, Feature, Goods, Monster)
    for key, field in model.model_fields.items()
    if _holds_a_formula(field.rebuild_annotation())
}
"""The keys whose values are amounts."""
_LOWER_CASE = (
    *FORMULAS,
    *("school", "descriptors", "damage_type", "type", "affects", "stopped_by", "group", "shape", "needs"),
    *("easy_for", "hard_for", "always_saves", "always_fails", "answers_only"),
)
_PROSE = ("summary", "description", "by_hand", "note", "traits", "modifiers", "bonuses", "summons_gain")
"""The keys that may hold long text. Any other holds a name or a few words."""
Visit = Callable[[type[Model], str, Any], Any]
"""Is given each model, key and tidy value, and returns the value to keep."""


def without_replaces(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key != REPLACES}


def _not_too_long(text: str, place: Place) -> str:
    if len(text) > _MAX_RAW:
        raise Mistake(place, f"it has {len(text):,} characters, and no text in a pack can have over {_MAX_PROSE}")
    return text


def key_of(text: str, place: Place = ()) -> str:
    """`Price GP` and `price-gp` are `price_gp`."""
    return "_".join(words(_not_too_long(text, place)))


def entry_name(text: str, place: Place) -> str:
    with at(place):
        name = clean_name(_not_too_long(text, place), "a name", _MAX_NAME)
    if not words(name) or ";" in name or "=" in name:
        raise Mistake(place, "a name needs a letter or a digit, and cannot hold ; or =")
    return name


def _options(annotation: Any) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        for argument in arguments[:1] if origin is Annotated else arguments:
            yield from _options(argument)
    elif isinstance(annotation, type) and issubclass(annotation, Model):
        yield Model, (annotation,)
    else:
        yield origin or annotation, arguments


@cache
def _types(annotation: Any) -> dict[Any, tuple[Any, ...]]:
    """Each type that an annotation allows, with that type's arguments."""
    found: dict[Any, tuple[Any, ...]] = {}
    for kind, arguments in _options(annotation):
        found[kind] = found.get(kind, ()) + arguments
    return found


def tidy_entry(model: type[Model], given: Any, place: Place, visit: Visit | None = None) -> dict[str, Any]:
    """For an entry, whose place is a section and a name, or for a group of keys inside one."""
    annotations: dict[str, Any] = {key: field.annotation for key, field in model.model_fields.items()}
    if len(place) == 2:
        annotations[REPLACES] = bool
        del annotations["name"]
    found = {}
    for typed, value in (given if isinstance(given, dict) else _written_short(model, given, place)).items():
        key = typed if typed in annotations else key_of(typed, (*place, typed))
        key = "effects" if (model, key) == (MonsterAbility, "effect") else key
        if key not in annotations:
            raise unknown((*place, typed), "key", key, annotations)
        with at((*place, key)):
            if key in found:
                raise RuleError("it is given twice")
            if key == REPLACES and not isinstance(value, bool):
                raise RuleError("it must be true or false, with no quotes")
            value = _value(value, annotations[key], (*place, key), visit)
            found[key] = visit(model, key, value) if visit else value
    return found


def _written_short(model: type[Model], given: object, place: Place) -> dict[str, Any]:
    """`damage = "2d6 fire"` and `effects = "Prone"`."""
    if model is DamageSpec and isinstance(given, str | int):
        found = re.fullmatch(r"(.*?) ([^\W\d]{4,})", _single(given, str, place))
        return (
            {"dice": found[1], "type": found[2]}
            if found and found[2] not in ("skill", "level", "prof")
            else {"dice": given}
        )
    if model is EffectSpec and isinstance(given, str) and len(place) > 2:
        return {"name": given}
    heading = f", under a heading such as [{place[0]}.Name]" if len(place) == 2 else ", in { }"
    raise Mistake(place, f"it must be a group of keys{heading}")


def _value(value: Any, annotation: Any, place: Place, visit: Visit | None) -> Any:
    types = _types(annotation)
    if len(place) > _MAX_DEPTH + _FEATURE_DEPTH * ("options" in place):
        raise Mistake(place, "it is nested too deeply")
    if Model in types:
        return tidy_entry(types[Model][0], value, place, visit)
    if isinstance(value, list | dict) and len(value) > _MAX_ITEMS:
        raise Mistake(place, f"it can have {_MAX_ITEMS} entries at most")
    if dict in types:
        return _by_name(value, types[dict][0], types[dict][1], place, visit)
    if tuple not in types:
        return _single(value, annotation, place)
    if isinstance(value, str) and place[-1] not in _PROSE:
        value = [part for part in _not_too_long(value, place).split(";") if part.strip()]
    several = value if isinstance(value, list) else [value]
    if any(isinstance(each, list) for each in several):
        raise Mistake(place, "a list cannot hold another list")
    if types[tuple][0] is Modifier:  # They are stored as one text.
        return _single(", ".join(_single(each, str, place) for each in several), str, place)
    return [_value(each, types[tuple][0], place, visit) for each in several]


def _by_name(value: Any, keys: Any, values: Any, place: Place, visit: Visit | None) -> dict[str, Any]:
    """Such as `{ Athletics = 2 }`. Where `all` can be a key, a bare value is for `all`."""
    choices = _types(keys).get(Literal, ())
    found: dict[str, Any] = {}
    if not isinstance(value, dict) and "all" not in choices:
        raise Mistake(place, "it must be a group of keys, in { }")
    for typed, each in value.items() if isinstance(value, dict) else [("all", value)]:
        key = _single(typed, keys, (*place, typed)) if choices else entry_name(typed, (*place, typed))
        if squashed(key) in map(squashed, found):
            raise Mistake((*place, typed), "it is given twice")
        found[key] = _value(each, values, (*place, key), visit)
    return found


def _single(value: Any, annotation: Any, place: Place) -> Any:
    """One number, one text, or true or false."""
    types = _types(annotation)
    if isinstance(value, bool):
        if bool not in types and "yes" not in types.get(Literal, ()):
            raise Mistake(place, "it cannot be true or false")
        return value if bool in types else "yes" if value else "no"
    if isinstance(value, int | float):
        if not abs(value) <= MAX_NUMBER:
            raise Mistake(place, f"a number is {MAX_NUMBER:,} at most")
        if types.keys() & {int, float, bool}:
            return value
    elif not isinstance(value, str):
        raise Mistake(place, "it must be one number or one text, and not a list, a group or a date")
    text, most = tidy(_not_too_long(str(value), place)), _MAX_PROSE if place[-1] in _PROSE else _MAX_PHRASE
    if len(text) > most:
        raise Mistake(place, f"it can have {most} characters at most, and has {len(text):,}")
    if Literal in types and str not in types:
        spelled = {key_of(each): each for each in types[Literal]}
        if (found := spelled.get(ATTRIBUTE_INDEX.get(text) or key_of(text))) is None:
            raise unknown(place, "choice", text, types[Literal])
        return found
    return text.lower() if place[-1] in _LOWER_CASE else text
