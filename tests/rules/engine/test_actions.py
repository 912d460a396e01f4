import pytest

from rules.content.abilities import Ability
from rules.engine.actions import Action, Offer, Question
from rules.engine.rolls import PLAIN

ATTACK = Action(kind="attack")


@pytest.mark.parametrize("given", [{}, {"mode": "advantage"}, {"dc": 0}, {"feet": 0}, {"cover": 2}])
def test_each_option_reaches_the_roll_by_itself(given):
    assert ATTACK.but(**given).roll_options == PLAIN._replace(**given)


def test_a_bonus_and_occasions_reach_the_roll():
    assert ATTACK.but(bonus="1d4").roll_options.extra.notation == "1d4"
    assert ATTACK.but(occasions=("fear",)).roll_options.occasions == {"fear"}


def test_a_panels_toggles_set_the_action():
    keys = ["c:poison", "g:thrown", "o:power 3", "o:sneak", "t:2", "t:4", "v:advantage", "x:quickened"]
    assert ATTACK.toggled(keys) == ATTACK.but(
        occasions=("poison",), grip="thrown", options="power 3, sneak", tier=4, mode="advantage", metamagic="quickened"
    )
    assert ATTACK.toggled(["v:advantage", "v:disadvantage"]) == ATTACK


@pytest.mark.parametrize(
    ("about", "change"),
    [
        ("choice", {"choices": ("fire", "B2")}),
        ("item", {"name": "B2"}),
        ("nearest", {"strayed": True}),
        ("overrule", {"overruled": True}),
        ("aim", {"at": "B2"}),
    ],
)
def test_an_answer_goes_into_the_action(about, change):
    action = ATTACK.but(choices=("fire",))
    assert Question(about=about, text="?", action=action).answered("B2") == action.but(**change)


@pytest.mark.parametrize(
    ("keys", "aim", "several"),
    [
        ({}, "foes", False),
        ({"targets": 0}, "nobody", False),
        ({"allies": True, "harmless": True}, "nobody", False),
        ({"harmless": True, "targets": 2}, "friends", True),
        ({"shots": 2}, "foes", True),
        ({"area": True}, "foes", True),
    ],
)
def test_whom_a_panel_lets_one_pick(keys, aim, several):
    offer = Offer.of(ATTACK, "", "", "", Ability(**keys))
    assert (offer.aim, offer.several) == (aim, several)
