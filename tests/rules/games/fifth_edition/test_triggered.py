"""Features that go off by themselves. The figures are the SRD's."""

import pytest

from rules.engine.events import Defended
from rules.engine.outcomes import HitOutcome
from rules.games.fifth_edition import triggered
from tests.support.arena import Arena
from tests.support.fifth_play import Bout, hero


def go_off(bout, when, other="Hero"):
    """Returns what was announced."""
    bout.scene.events = []
    bout["Hero"].profile.react(bout.scene, bout["Hero"], when, bout[other])
    return bout.used


@pytest.mark.parametrize(("had", "has"), [(0, 2), (1, 2), (2, 2), (3, 3)])
def test_a_pool_is_topped_up_in_silence_if_it_has_enough(had, has):
    bout = Bout(hero("Bard", 18))
    bout.spend("Bardic Inspiration", 5 - had)
    assert (bool(go_off(bout, "initiative")), bout.left("Bardic Inspiration")) == (had < has, has)


def test_self_restoration_ends_one_condition_at_a_time():
    bout = Bout(hero("Monk", 10))
    for each in ("charmed", "poisoned"):
        bout.give("Hero", each)
    assert [(len(go_off(bout, "turn end")), bout.under("Hero")) for _ in range(3)] == [
        (1, ["Poisoned"]),
        (1, []),
        (0, []),
    ]


def test_inspiration_is_not_given_to_one_who_has_it():
    bout = Bout(hero("Fighter", race="Human"))
    assert [go_off(bout, "long rest") for _ in range(2)] == [["uses Resourceful"], []]


def test_only_the_rangers_own_guard_on_a_foe_counts():
    bout = Bout(hero("Ranger", 7, subclass="Hunter", tactics="Multiattack Defense"))
    bout.give("Dummy", "Multiattack Defense", "+0 ac")
    bout.give("Hero", "deafened")
    bout.scene.put(bout["Dummy"].but(effects=[each.but(source="another") for each in bout["Dummy"].effects]))
    assert [len(go_off(bout, "taking a hit", "Dummy")) for _ in range(2)] == [1, 0]


@pytest.mark.parametrize(("hp", "healed"), [(0, 0), (74, 5 + 1), (75, 0)])
def test_a_survivor_heals_while_bloodied_and_up(hp, healed):
    """Half of its hit points is 74."""
    bout = Bout(hero("Fighter", 18))
    bout.hp("Hero", f"={hp}")
    go_off(bout, "turn start")
    assert bout["Hero"].hp == hp + healed


def test_a_blessing_and_a_tireless_rest():
    warlock, ranger = Bout(hero("Warlock", 3)), Bout(hero("Ranger", 10))
    assert go_off(warlock, "felling") and warlock["Hero"].health.temporary == 5 + 3
    assert not go_off(ranger, "short rest")
    ranger.give("Hero", "exhaustion")
    assert go_off(ranger, "short rest") and ranger.under("Hero") == []


def test_a_holy_nimbus_burns_only_within_30_ft():
    arena = Arena().join(hero("Paladin", 20), "A1").foe("Near", "G1").foe("Far", "H1")
    arena.act("Hero", "Holy Nimbus", kind="use")
    for name in ("Near", "Far"):
        triggered.go_off(arena.scene, arena["Hero"], "aura", arena[name])
    assert arena.wounds == {"Near": 5 + 6}


@pytest.mark.parametrize(
    ("damage", "temporary", "never_kills", "hp"),
    [(21, 0, False, 1), (22, 0, False, 0), (26, 5, False, 1), (22, 0, True, 1)],
)
def test_nothing_is_endured_that_kills_outright(damage, temporary, never_kills, hp):
    """It has 11 hit points."""
    bout = Bout(hero("Fighter", race="Orc"))
    bout.scene.put(bout["Hero"].but(bout["Hero"].health.but(temporary=temporary)))
    assert triggered.endure(bout.scene, bout["Hero"], damage, HitOutcome(never_kills=never_kills)) == hp
    assert (bout.left("Relentless Endurance"), bout.used) == (1 - hp, ["uses Relentless Endurance"] * hp)


def test_relentless_rage_is_tried_before_relentless_endurance():
    """Its Con save is +5, against 10 and then 5 more each time."""
    bout = Bout(hero("Barbarian", 11, "Orc"))
    bout.do("use", "Rage")
    for face, held, hp, uses in ((5, True, 22, 1), (9, False, 1, 0), (1, False, 0, 0)):
        [save] = bout.hp("Hero", f"-{bout['Hero'].hp}", faces=[face]).of(Defended)
        assert (save.held, bout["Hero"].hp, bout.left("Relentless Endurance")) == (held, hp, uses)
