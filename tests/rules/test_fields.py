"""The store checks only what an edit has changed, so whatever was read once must be written and read back the same."""

import random

import pytest
from pydantic import TypeAdapter, ValidationError

from rules.character.numbers import Numbers
from rules.content.formulas import Formula
from rules.content.modifiers import Modifiers
from rules.fields import Name

OF_MODIFIERS = (
    "+1 -2 1d4 +0 (1d6) bonus penalty to on armor class morale attacks ac resist fire 5 no half and , . ' against with"
)
OF_FORMULAS = "1 0 d 6 d4 + - * / ( ) dex prof Level − DEX skill"
OF_NAMES = "a Z e \u0301 \u09df \u200b \u200d \u00a0 \x00 \u202e \ufe0f \u3164 😀 ß \u0344 \t " + "x" * 38
KINDS = {
    "modifiers": (Modifiers, lambda text: text(OF_MODIFIERS, " ")),
    "a formula": (Formula, lambda text: text(OF_FORMULAS, "")),
    "numbers": (
        Numbers,
        lambda text: {"prof": "2", text("hp Hit points Dex save AC _ stealth", " "): text(OF_FORMULAS, "")},
    ),
    "a name": (Name, lambda text: text(OF_NAMES, "")),
}


@pytest.mark.parametrize(("kind", "make"), KINDS.values(), ids=KINDS)
def test_what_is_accepted_reads_back_as_itself(kind, make):
    adapter, rng, accepted = TypeAdapter(kind), random.Random(9), 0

    def text(pieces, between):
        return between.join(rng.choices(pieces.split(" "), k=rng.randint(1, 5)))

    for _ in range(2000):
        try:
            value = adapter.validate_python(given := make(text))
        except ValidationError:
            continue
        accepted += 1
        assert adapter.validate_json(adapter.dump_json(value)) == value, given
    assert accepted > 20
