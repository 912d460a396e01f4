import pytest

from rules.engine.group_rolls import ask_for, undergo
from rules.errors import RuleError
from tests.support.playing import (
    act,
    fight_of,
    hero,
)


@pytest.mark.parametrize(
    ("asked", "dc", "face", "total", "lost"),
    [
        pytest.param("ref", 12, 10, 12, 3, id="Reflexes halves"),
        pytest.param("ref", 12, 9, 11, 7, id="or fails"),
        pytest.param("will", 12, 12, 12, 0, id="another defence stops it all"),
        pytest.param("will", None, 2, 2, 0, id="with no dc it is only rolled"),
        pytest.param("stealth", 12, 7, 12, 0, id="a skill"),
        pytest.param("stealth", 12, 6, 11, 7, id="that fails"),
        pytest.param("dex", 30, 20, 22, 7, id="a natural 20 does not pass a check"),
    ],
)
def test_a_roll_that_a_gm_asks_for(asked, dc, face, total, lost):
    scout = hero("hd 3", "stealth 3", dex=14)
    roll = act(lambda s: ask_for(s, asked, dc, dc and "2d6 fire"), [scout], [3, 4] if dc else []).returned
    result = act(lambda s: undergo(s, scout, roll), [scout], [face])
    assert (result.events[0].check.total, result.events[0].check.dc, result.lost(scout)) == (total, dc, lost)
    assert not dc or roll.damage.type == "fire"


def test_only_what_anyone_can_roll_is_asked_for():
    with pytest.raises(RuleError, match="not something that anyone can roll"):
        ask_for(fight_of(), "rage", None, None)
