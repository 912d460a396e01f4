"""What a character can do in another form: see docs/creatures.md."""

import pytest

from rules.engine import forms, play
from rules.engine.actions import Action
from rules.errors import RuleError
from tests.support.arena import SWORDS, Arena
from tests.support.playing import hero

DRUID = hero("light 5", wis=13)


def changed_to(form, modifiers=""):
    arena = Arena(SWORDS, None).join(DRUID)
    return arena.give("Vex", "Changed", modifiers, becomes=arena.scene.book.monsters.find(form).name)["Vex"]


@pytest.mark.parametrize(
    ("form", "modifiers", "kinds"),
    [("wolf", "", {"strike", "cast"}), ("wolf", "no casting", {"strike"}), ("ogre", "", {"strike", "attack", "cast"})],
)
def test_its_panel_has_the_forms_attacks_first_and_nothing_that_the_form_prevents(form, modifiers, kinds):
    offered = [each.action.kind for each in play.offers(changed_to(form, modifiers)).values()]
    assert (offered[0], set(offered) & {"strike", "attack", "cast"}) == ("strike", kinds)


def test_with_no_hands_an_attack_is_the_forms():
    wolf, ogre, attack = changed_to("wolf"), changed_to("ogre"), Action(kind="attack")
    own = next(iter(wolf.profile.form.abilities))
    assert forms.action_in(wolf, attack) == Action(kind="strike")
    assert forms.action_in(wolf, attack.but(name=own.upper())) == Action(kind="strike", name=own)
    assert forms.action_in(ogre, attack) == forms.action_in(DRUID, attack) == attack
    assert forms.action_in(wolf, Action(kind="cast")).kind == "cast"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        *((each, "has no hands") for each in ({"kind": "item"}, {"name": "dagger"}, {"grip": "thrown"})),
        *((each, "attacks by its stat block") for each in ({"dc": 0}, {"damage": "1d6"}, {"options": "sneak"})),
    ],
)
def test_what_a_wolf_cannot_do(keys, cause):
    with pytest.raises(RuleError, match=cause):
        forms.action_in(changed_to("wolf"), Action(**{"kind": "attack"} | keys))
