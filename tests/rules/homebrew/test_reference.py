"""docs/pack-reference.md is made from the pack models. WRITE_REFERENCE=1 writes it again."""

import ast
import inspect
import json
import os
from itertools import pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import pytest
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from rules.content.durations import Duration
from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.content.pack import MODELS

REFERENCE = Path(__file__).parents[3] / "docs" / "pack-reference.md"
OPENING = """# Pack reference

This page lists every key that a pack can have. To write your first pack, read [Homebrew](homebrew.md).

A pack starts with its `name`. Each entry then has a heading made of its section and its own name, such as
`[weapons."Ice Pick"]`, followed by its keys. Any entry can also have `replaces = true`, to change one that exists.

| Type | Write it like this |
|---|---|
| text | `"Smells of wet stone"` |
| amount | A number or dice, such as `"1d8+2"`. In a spell or an effect it may name `skill`, which is the caster's score, or an ability's modifier, such as `con` |
| duration | `"3 rounds"`, `"1d4 minutes"` or `"1 hour"` |
| modifiers | As in [`/effect add`](effects.md#add-or-remove-an-effect): `"+1 luck saves, resist fire 5"` |
| list | `["Reach", "Trip"]`. A single value needs no brackets |
| names, each with a value | `{ Athletics = 2, "Ice Pick" = 6 }` |
| a link | A group of keys, listed where the link leads: `{ dice = "2d6", type = "fire" }` |

The default is what an entry gets when it has only a name. A default marked \\* can change with the entry's other keys.

For a spell or an ability, "it" means the target in the keys from `damage` to `pushes_up_to`, and the spell or ability itself
in the others. A spell *hits* a defence when its target fails to resist, so in 5e a failed save is a hit. A *tier* is a spell's level.

<!-- Made from the models' docstrings: WRITE_REFERENCE=1 uv run pytest tests/rules/homebrew/test_reference.py -->
"""  # noqa: E501
PLAIN = {bool: "true or false", int: "whole number", float: "number", str: "text"}
SPECIAL = {"amount": Formula, "duration": Duration, "modifiers": Modifiers}


def sentence(text):
    return " ".join((text or "").split()).replace("|", "\\|")


def meanings(model):
    """The docstring under each field, with those that it inherits."""
    found = {}
    for owner in reversed([each for each in model.__mro__ if issubclass(each, BaseModel) and each is not BaseModel]):
        for field, below in pairwise(ast.parse(inspect.getsource(owner)).body[0].body):
            if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
                found[field.target.id] = sentence(below.value.value)
    return found


def title(model):
    """`MonsterAbility` is `Monster ability`."""
    name = model.__name__.strip("_").removesuffix("Spec")
    section = next((section for section, each in MODELS.items() if each is model), None)
    return section or "".join(f" {c}" if c.isupper() else c for c in name).strip().capitalize()


def type_text(annotation, linked, marks=()):
    """The type in a GM's words. Each model that it links to is added to `linked`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return type_text(arguments[0], linked, [*marks, *arguments[1:]])
    if special := [name for name, kind in SPECIAL.items() if any(mark is kind.__metadata__[-1] for mark in marks)]:
        return special[0]
    if origin in (Union, UnionType):
        return ", or ".join(type_text(each, linked, marks) for each in arguments if each is not NoneType)
    if origin is Literal:
        return ", ".join(f"`{each}`" for each in arguments)
    if origin is tuple:
        return f"list: {type_text(arguments[0], linked)}"
    if origin is dict:
        keys = "numbers" if int in (arguments[0], *get_args(arguments[0])) else "names"
        return f"{keys}, each with: {type_text(arguments[1], linked)}"
    if annotation in PLAIN:
        limits = [each for mark in marks for each in (mark.metadata if isinstance(mark, FieldInfo) else [mark])]
        low, high = ([getattr(each, end) for each in limits if hasattr(each, end)] for end in ("ge", "le"))
        return PLAIN[annotation] + (f", {max(low):,} to {min(high):,}" if low and high else "")
    if annotation not in linked:
        linked.append(annotation)
    return f"[{title(annotation)}](#{title(annotation).lower().replace(' ', '-')})"


def rows(model, linked):
    said, defaults = meanings(model), {}
    for key, field in model.model_fields.items():
        if field.is_required():
            default = "*required*"
        else:
            defaults[key] = value = field.get_default(call_default_factory=True, validated_data=defaults)
            default = (
                "none" if value in (None, "", (), {}) or isinstance(value, BaseModel) else f"`{json.dumps(value)}`"
            )
            default += " \\*" if field.default_factory_takes_validated_data else ""
        if key != "name" or not field.is_required():
            yield key, type_text(field.annotation, linked, field.metadata), default, said.get(key, "")


def reference():
    linked, said, listed = [*MODELS.values()], [OPENING], []
    for model in linked:
        # What a model inherits from one that is listed already is not listed again.
        base = next((each for each in listed if issubclass(each, model)), None)
        said += [f"## {title(model)}", "", sentence(model.__doc__), ""]
        if base:
            keys = ", ".join(f"`{key}`" for key in model.model_fields)
            said += [f"It takes these keys of [{title(base)}](#{title(base).lower()}): {keys}.", ""]
        else:
            said += ["| Key | Type | Default | Meaning |", "|---|---|---|---|"]
            own = vars(model)["__annotations__"]
            ordered = sorted(rows(model, linked), key=lambda row: row[0] not in own)
            said += [*(f"| `{key}` | {' | '.join(cells)} |" for key, *cells in ordered), ""]
            listed.append(model)
    return "\n".join(said)


def test_the_reference_matches_the_models():
    if os.environ.get("WRITE_REFERENCE"):
        REFERENCE.write_text(reference(), encoding="utf-8")
    assert REFERENCE.read_text(encoding="utf-8") == reference(), "run this test with WRITE_REFERENCE=1"


@pytest.mark.parametrize("section", ["point_buy", "races", "seeds", "skills", "weapons", "armor", "goods"])
def test_every_key_has_a_meaning(section):
    assert [key for key, *_, meaning in rows(MODELS[section], []) if not meaning] == []
