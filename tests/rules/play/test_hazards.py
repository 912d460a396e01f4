import pytest

from rules.errors import RuleError
from rules.fight.striking import typed_harm
from rules.play import hazards
from tests.support.books import BUILT_IN
from tests.support.playing import act, hero
from tests.support.table import Loaded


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
    scout, name = hero("hd 3", "stealth 3", dex=14), hazards.ask_for(BUILT_IN, asked)
    hazard = hazards.rolled_hazard(name, dc, dc and typed_harm("2d6 fire", name.lower()), Loaded(3, 4))
    result = act(lambda s: hazards.undergo(s, scout, hazard), [face])
    assert (result.events[0].check.total, result.events[0].check.dc, result.lost(scout)) == (total, dc, lost)
    assert not dc or hazard.harm.type == "fire"


def test_only_what_anyone_can_roll_is_asked_for():
    with pytest.raises(RuleError, match="not something that anyone can roll"):
        hazards.ask_for(BUILT_IN, "rage")
