"""Evasion, and the choice among types of damage."""

import pytest

from rules.games.fifth_edition.rolls import worst_for
from tests.support.fifth_play import Bout, hero


@pytest.mark.parametrize(
    ("modifiers", "spell", "faces", "lost"),
    [
        ("can evade", "Fireball", (*[2] * 8, 20), 0),
        ("can evade", "Fireball", (*[2] * 8, 1), 8),
        ("+0 ac", "Fireball", (*[2] * 8, 20), 8),
        ("can evade, no actions", "Fireball", (*[2] * 8, 1), 16),
        ("can evade", "Thunderwave", (4, 4, 1), 8),
        ("can evade", "Magic Missile", (1, 1, 1), 6),
    ],
)
def test_evasion_is_for_a_dex_save_for_half_by_one_who_can_act(modifiers, spell, faces, lost):
    bout = Bout(hero("Wizard", 5))
    bout.give("Dummy", "Nimble", modifiers)
    assert bout.dealt("cast", spell, faces=faces) == lost


@pytest.mark.parametrize(
    ("modifiers", "worst"),
    [
        ("+0 ac", "fire"),
        ("resist fire", "cold"),
        ("immune fire, resist cold", "cold"),
        ("resist fire, immune cold", "fire"),
        ("vulnerable cold", "cold"),
        ("resist cold, vulnerable cold", "fire"),
        ("resist fire, vulnerable fire", "fire"),
    ],
)
def test_the_worst_type_is_the_first_of_those_that_hurt_most(modifiers, worst):
    bout = Bout(hero("Fighter"))
    bout.give("Dummy", "Guarded", modifiers)
    assert (worst_for(bout["Dummy"], "fire", "cold"), worst_for(None, "fire", "cold")) == (worst, "fire")
