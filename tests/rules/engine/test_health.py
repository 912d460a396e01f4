import pytest

from rules.engine import health, rest
from rules.errors import RuleError
from tests.support.playing import (
    act,
    changed,
    hero,
    monster,
    names,
    under,
)


def cleric():
    """The book's example: 12 hit points at most."""
    return hero("hd 1", con=18)


def saved(who, *faces):
    for face in faces:
        who = act(lambda s, who=who: health.death_save(s, who), [who], [face]).now(who)
    return who


def standing(who):
    return who.state, who.hp, who.health.successes, who.health.failures


@pytest.mark.parametrize(
    ("faces", "after"),
    [
        pytest.param([10], ("dying", 0, 1, 0), id="10 succeeds"),
        pytest.param([9], ("dying", 0, 0, 1), id="9 fails"),
        pytest.param([1], ("dying", 0, 0, 2), id="a 1 is two failures"),
        pytest.param([10, 2, 19, 2], ("dying", 0, 2, 2), id="they need not be in a row"),
        pytest.param([10, 2, 10, 10], ("stable", 0, 0, 0), id="the third success"),
        pytest.param([2, 2, 2], ("dead", 0, 0, 0), id="the third failure"),
        pytest.param([2, 2, 1], ("dead", 0, 0, 0), id="or a fourth"),
        pytest.param([10, 2, 20], ("up", 1, 0, 0), id="a 20"),
    ],
)
def test_death_saves(faces, after):
    assert standing(saved(changed(cleric(), "=0"), *faces)) == after


@pytest.mark.parametrize(
    ("changes", "after"),
    [
        pytest.param(["=6", "-18"], ("dead", 0, 0, 0), id="what remains equals the maximum"),
        pytest.param(["=6", "-17"], ("dying", 0, 0, 0), id="one less"),
        pytest.param(["-12"], ("dying", 0, 0, 0), id="exactly to 0"),
        pytest.param(["=0", "-1", "-11"], ("dying", 0, 0, 2), id="each blow at 0 is a failure"),
        pytest.param(["=0", "-12"], ("dead", 0, 0, 0), id="or death"),
        pytest.param(["=0", "-1", "+0"], ("dying", 0, 0, 1), id="no healing is no help"),
        pytest.param(["=0", "-1", "+3"], ("up", 3, 0, 0), id="healing starts from 0"),
        pytest.param(["-3", "+30"], ("up", 12, 0, 0), id="and stops at the maximum"),
        pytest.param(["-3", "=50"], ("up", 12, 0, 0), id="as does setting them"),
    ],
)
def test_damage_and_healing(changes, after):
    who = cleric()
    for change in changes:
        who = changed(who, change)
    assert standing(who) == after


def test_only_the_dying_save_and_damage_unsettles_the_stable():
    stable = saved(changed(cleric(), "=0"), 10, 10, 10)
    for who, cause in ((cleric(), "has 12 hit points"), (stable, "is stable"), (changed(cleric(), "-24"), "is dead")):
        with pytest.raises(RuleError, match=cause):
            saved(who, 10)
    assert standing(changed(stable, "-1")) == ("dying", 0, 0, 1)


def test_temporary_hit_points_go_first_do_not_stack_and_wake_nobody():
    buffered = changed(cleric(), "5", temporary=True)
    assert [changed(buffered, n, temporary=True).health.temporary for n in ("3", "8", "-2", "-9")] == [5, 8, 3, 0]
    assert [(c.hp, c.health.temporary) for c in (changed(buffered, n) for n in ("-4", "-7", "=3"))] == [
        (12, 1),
        (10, 0),
        (3, 5),
    ]
    assert changed(changed(cleric(), "=0"), "5", temporary=True).state == "dying"


def rested(who, kind, hit_dice=None, faces=()):
    rest.check_rest(who, kind, hit_dice)
    return act(lambda s: rest.rest(s, [who], kind, hit_dice), [who], faces).now(who)


@pytest.mark.parametrize(
    ("con", "wounds", "hit_dice", "faces", "healed"),
    [
        pytest.param(14, 20, None, [8], 10, id="one die, with Con"),
        pytest.param(14, 20, 3, [1, 2, 3], 12, id="Con on each"),
        pytest.param(14, 6, 3, [1, 1], 6, id="none is spent at full health"),
        pytest.param(6, 9, 2, [1, 5], 3, id="no die wounds"),
        pytest.param(14, 9, 0, [], 0, id="or none at all"),
    ],
)
def test_a_pause_spends_hit_dice(con, wounds, hit_dice, faces, healed):
    hurt = changed(hero("hd 3", con=con), f"-{wounds}")
    after = rested(hurt, "pause", hit_dice, faces)
    assert (after.hp - hurt.hp, after.hit_dice_left) == (healed, 3 - len(faces))


@pytest.mark.parametrize(("dice", "spent", "left"), [(1, 1, 1), (5, 5, 2), (8, 7, 5), (8, 1, 8)])
def test_a_respite_brings_back_half_the_hit_dice_and_heals_nothing(dice, spent, left):
    hurt = changed(hero(f"hd {dice}"), "-3")
    after = rested(hurt.but(hurt.health.but(hit_dice_spent=spent)), "respite")
    assert (after.hit_dice_left, after.hp) == (left, hurt.hp)


def test_the_stable_wake_after_1d4_hours():
    stable = saved(changed(cleric(), "=0"), 10, 10, 10)
    assert rested(stable, "pause", 0, [4]).hp == 1
    waits = [act(lambda s: rest.pass_time(s, [stable], 2 * 600), [stable], [hours]) for hours in (2, 3)]
    assert [each.now(stable).hp for each in waits] == [1, 0] and "after 2 hours" in waits[0].events[0].words


def test_time_passes_for_effects():
    warded = under(under(monster(), "Short", "10 rounds"), "Long", "11 rounds")
    assert names(act(lambda s: rest.pass_time(s, [warded], 10), [warded]).now(warded)) == ["Long"]


@pytest.mark.parametrize(
    ("change", "kind", "hit_dice", "cause"),
    [
        ("=0", "respite", None, "needs 1 hit point"),
        ("=0", "pause", None, "is dying"),
        ("-99", "pause", None, "is dead"),
        ("-1", "pause", 2, "has 1 Hit Die left"),
        ("-1", "pause", -1, "0 or more"),
        ("-1", "respite", 1, "Leave hit_dice out"),
    ],
)
def test_rests_refused(change, kind, hit_dice, cause):
    with pytest.raises(RuleError, match=cause):
        rested(changed(cleric(), change), kind, hit_dice)
