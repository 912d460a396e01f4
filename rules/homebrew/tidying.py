"""An entry's keys as people write them, put as its model spells them. The models' own types lead the way."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from rules.content.abilities import DamageSpec, EffectSpec
from rules.content.modifiers import Modifier
from rules.homebrew.mistakes import Mistake, Place, at, unknown
from rules.model import Model
from rules.names import clean_name, tidy, words
from rules.scores.attributes import ATTRIBUTE_INDEX

MAX_ENTRY_NAME = 60
MAX_TEXT = 400
MAX_NUMBER = 1_000_000
_MAX_ITEMS = 50
MAX_DEPTH = 12
FORMULAS = (
    "dice",
    "per_tier",
    "heals",
    "temporary_hp",
    "mends",
    "times",
    "soaks",
    "hit_dice_pool",
    "roll",
    "how_many",
    "damage_dice",
)
_LOWER_CASE = (*FORMULAS, "school", "descriptors", "damage_type", "type", "affects", "stopped_by", "group")
_PROSE = ("summary", "description", "by_hand", "note", "traits", "modifiers", "bonuses")
"""Any other text is a name or a few words."""
_MAX_WORDS = 80
Visit = Callable[[type[Model], str, Any], Any]
"""Is given each model, key and tidy value, and returns the value to keep."""


def key_of(text: str) -> str:
    """`Price GP` and `price-gp` are `price_gp`."""
    return "_".join(words(text))


def entry_name(text: str, place: Place) -> str:
    with at(place):
        name = clean_name(text, "a name", MAX_ENTRY_NAME)
    if not words(name) or ";" in name or "=" in name:
        raise Mistake(place, "a name needs a letter or a digit, and cannot hold ; or =")
    return name


@cache
def _kinds(annotation: Any) -> dict[Any, tuple[Any, ...]]:
    """Each type that it allows, with that type's arguments."""

    def each(annotation: Any) -> Iterator[tuple[Any, tuple[Any, ...]]]:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin in (Annotated, Union, UnionType):
            for argument in arguments[:1] if origin is Annotated else arguments:
                yield from each(argument)
        elif isinstance(annotation, type) and issubclass(annotation, Model):
            yield Model, (annotation,)
        else:
            yield origin or annotation, arguments

    found: dict[Any, tuple[Any, ...]] = {}
    for kind, arguments in each(annotation):
        found[kind] = found.get(kind, ()) + arguments
    return found


def tidy_entry(model: type[Model], given: Any, place: Place, visit: Visit | None = None) -> dict[str, Any]:
    if not isinstance(given, dict):
        given = _written_short(model, given, place)
    fields, found = model.model_fields, {}
    known = [name for name in fields if name != "name" or len(place) > 2]
    for typed, value in given.items():
        key = typed if typed in fields else key_of(typed)
        if key not in known:
            raise unknown((*place, typed), "key", key, [*known, *(["replaces"] if len(place) == 2 else [])])
        if key in found:
            raise Mistake((*place, typed), "it is given twice")
        found[key] = _value(value, fields[key].annotation, (*place, key), visit)
        if visit:
            with at((*place, key)):
                found[key] = visit(model, key, found[key])
    return found


def _written_short(model: type[Model], given: object, place: Place) -> dict[str, Any]:
    """`damage = "2d6 fire"` and `effects = "Prone"`."""
    if model is DamageSpec and isinstance(given, str | int):
        found = re.fullmatch(r"(.*?) ([^\W\d]{4,})", tidy(str(given)))
        return {"dice": found[1], "type": found[2]} if found and found[2] != "skill" else {"dice": given}
    if model is EffectSpec and isinstance(given, str) and len(place) > 2:
        return {"name": given}
    heading = f", under a heading such as [{place[0]}.Name]" if len(place) == 2 else ", in { }"
    raise Mistake(place, f"it must be a group of keys{heading}")


def _value(value: Any, annotation: Any, place: Place, visit: Visit | None) -> Any:
    kinds = _kinds(annotation)
    if len(place) > MAX_DEPTH:
        raise Mistake(place, "it is nested too deeply")
    if isinstance(value, list | dict) and len(value) > _MAX_ITEMS and Model not in kinds:
        raise Mistake(place, f"it can have {_MAX_ITEMS} entries at most")
    if Model in kinds:
        return tidy_entry(kinds[Model][0], value, place, visit)
    if tuple in kinds and kinds[tuple][0] is Modifier:
        return _plain(", ".join(map(str, value)) if isinstance(value, list) else value, _kinds(str), place)
    if tuple in kinds:
        several = value if isinstance(value, list) else [value]
        if isinstance(value, str) and place[-1] not in _PROSE:
            several = [part for part in value.split(";") if part.strip()]
        return [_value(each, kinds[tuple][0], place, visit) for each in several]
    if dict in kinds:
        return _table(value, kinds[dict][0], kinds[dict][1], place, visit)
    return _plain(value, kinds, place)


def _table(value: Any, keys: Any, values: Any, place: Place, visit: Visit | None) -> dict[str, Any]:
    kinds, found, seen = _kinds(keys), {}, set()
    if not isinstance(value, dict) and "all" not in kinds.get(Literal, ()):
        raise Mistake(place, "it must be a group of keys, in { }")
    for typed, each in value.items() if isinstance(value, dict) else [("all", value)]:
        key = _plain(typed, kinds, (*place, typed)) if Literal in kinds else entry_name(typed, (*place, typed))
        if (squashed := "".join(words(key))) in seen:
            raise Mistake((*place, typed), "it is given twice")
        seen.add(squashed)
        found[key] = _value(each, values, (*place, key), visit)
    return found


def _plain(value: Any, kinds: dict[Any, tuple[Any, ...]], place: Place) -> Any:
    if isinstance(value, bool):
        if bool not in kinds and "yes" not in kinds.get(Literal, ()):
            raise Mistake(place, "it cannot be true or false")
        return value if bool in kinds else "yes" if value else "no"
    if isinstance(value, int | float):
        if not abs(value) <= MAX_NUMBER:
            raise Mistake(place, f"a number is {MAX_NUMBER:,} at most")
        if not kinds.keys().isdisjoint((int, float, bool)):
            return value
    elif not isinstance(value, str):
        raise Mistake(place, "it must be one number or one text, and not a list, a group or a date")
    text, most = tidy(str(value)), MAX_TEXT if place[-1] in _PROSE else _MAX_WORDS
    if len(text) > most:
        raise Mistake(place, f"it can have {most} characters at most, and has {len(text):,}")
    if Literal in kinds and str not in kinds:
        spelled = {key_of(each): each for each in kinds[Literal]}
        if (found := spelled.get(ATTRIBUTE_INDEX.get(text) or key_of(text))) is None:
            raise unknown(place, "choice", text, kinds[Literal])
        return found
    return text.lower() if place[-1] in _LOWER_CASE else text
