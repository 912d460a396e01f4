"""What keeps an ability from its target, apart from a defence."""

import pytest

from rules.engine.events import AttackRolled, Defended
from rules.engine.use import Critical
from tests.support.arena import FIFTH, SWORDS, hurting
from tests.support.duels import FREEFORM, duel, says, told, zap

BLOW = hurting(3, against="ac")


def is_hurt(arena, ability=None, target="Orc", **more):
    before = arena[target].hp
    zap(arena, hurting(3) | (ability or {}), target, critical=Critical(confirmed=False), **more)
    return arena[target].hp < before


@pytest.mark.parametrize(
    ("keys", "orc", "hurt"),
    [
        ({"affects": ["undead"]}, {}, False),
        ({"affects": ["undead"]}, {"type": "undead"}, True),
        ({"affects": ["living"]}, {"type": "construct"}, False),
        ({"never_affects": ["undead"]}, {}, True),
        ({"never_affects": ["undead"]}, {"type": "undead"}, False),
        ({"never_affects": ["immune to charmed"]}, {}, True),
        ({"never_affects": ["immune to charmed"]}, {"modifiers": "immune charmed"}, False),
        ({"never_affects": ["unwilling"]}, {}, False),
        ({"never_affects": ["alive"]}, {}, False),
        ({"never_affects": ["deafened"]}, {}, False),
        ({"never_affects": ["blinded"]}, {}, True),
    ],
)
def test_whom_an_ability_is_not_for(keys, orc, hurt):
    assert is_hurt(arena := duel(**orc).give("Orc", "Deafened"), keys) == hurt != says(arena, "is unaffected")


def test_nobody_else_gets_at_one_who_is_out_of_reach():
    assert not is_hurt(arena := duel().give("Orc", "Out of Reach")) and says(arena, "out of reach")
    assert is_hurt(arena, by="Orc")


def test_a_save_keeps_one_safe_from_that_user_alone():
    arena, fear = duel(), {"against": "wis save", "safe_for": "1 day"}
    assert not is_hurt(arena, fear, against_dc=10, faces=[10])
    assert not is_hurt(arena, fear, against_dc=99) and says(arena, "saved against it before")
    assert is_hurt(arena.ally("Bo"), fear, against_dc=99, by="Bo")


@pytest.mark.parametrize(("tier", "hurt"), [(None, True), (0, False), (3, False), (4, True)])
def test_a_globe_shuts_out_spells_up_to_its_tier(tier, hurt):
    arena = duel(SWORDS).give("Orc", "Globe", "+3 tiers shut out")
    assert is_hurt(arena, tier=tier) == hurt != says(arena, "immune, by Globe")


def test_an_immunity_to_a_descriptor_stops_all_of_it_unless_that_is_a_type_of_its_damage():
    def lands(keys, descriptor):
        arena = duel(modifiers="immune fear and fire")
        zap(arena, {"effects": {"name": "Prone"}} | keys, "Orc", descriptors=(descriptor,))
        assert says(arena, "is immune") != bool(arena.under("Orc"))
        return bool(arena.under("Orc"))

    assert [lands({}, "fear"), lands(hurting(1), "fear"), lands({}, "fire")] == [False] * 3
    assert [lands({}, "sleep"), lands(hurting(1), "fire"), lands({"harmless": True}, "fire")] == [True] * 3
    assert lands({"targets": 0}, "fear")


@pytest.mark.parametrize("on_objects", [False, True])
def test_the_undead_ignore_what_is_against_fortitude_unless_it_works_on_objects(on_objects):
    arena, keys = duel(SWORDS, type="undead"), {"against": "fortitude", "works_on_objects": on_objects}
    assert is_hurt(arena, keys, bonus=50, faces=[5] * on_objects) == on_objects != says(arena, "is immune")


@pytest.mark.parametrize(("face", "hurt"), [(9, False), (10, True)])
def test_the_best_spell_resistance_is_reached_by_a_d20_and_the_casting_skill(face, hurt):
    arena = duel(SWORDS, {"modifiers": "+1 penetration"}, modifiers="resist spells 15, resist spells 12")
    assert is_hurt(arena, tier=1, skill=4, faces=[face]) == hurt
    assert [(each.kind, each.check.dc) for each in told(arena, AttackRolled)] == [("resistance", 15)]


@pytest.mark.parametrize(
    ("keys", "more"),
    [({}, {"tier": None}), ({"harmless": True}, {}), ({"ignores_resistance": True}, {}), ({}, {"by": "Orc"})],
)
def test_what_spell_resistance_lets_by(keys, more):
    assert is_hurt(duel(SWORDS, modifiers="resist spells 99"), keys, **{"tier": 1} | more)


@pytest.mark.parametrize(
    ("own", "faces", "hurt"),
    [
        ("+1 ac", [20], False),
        ("+1 ac", [21], True),
        ("+1 ac", [100], True),
        ("+50 blind chance", [50], False),
        ("+50 blind chance, can ignore concealment", [50], False),
        ("can ignore concealment", [], True),
    ],
)
def test_the_worst_miss_chance_is_rolled(own, faces, hurt):
    arena = duel(SWORDS, {"modifiers": own}).give("Orc", "Blur", "+20 miss chance")
    assert is_hurt(arena, BLOW, faces=[15, *faces]) == hurt != says(arena, "is missed")
    assert arena.scene.rng.sides[1:] == [100] * len(faces)


@pytest.mark.parametrize(("game", "found", "real"), [(SWORDS, [[3], [2]], [1]), (FIFTH, [[1, 3], [3]], [2, 2])])
def test_each_image_takes_one_attack_and_the_spell_ends_with_the_last(game, found, real):
    arena = duel(game).give("Orc", "Mirror Image", "+2 images").give("Orc", "Marked")
    assert is_hurt(arena, BLOW, faces=[15, *real]) and arena.scene.rng.sides[-1] == (3 if game == SWORDS else 6)
    for faces, left in zip(found, (1, 0), strict=True):
        assert not is_hurt(arena, BLOW, faces=[15, *faces]) and says(arena, f"has {left} left")
        assert (arena["Orc"].profile.stats.of("images").total, len(arena.under("Orc"))) == (left, left + 1)


@pytest.mark.parametrize(
    ("keys", "faces", "hurt"),
    [
        (BLOW, [12], False),
        (BLOW, [13, 15], True),
        ({}, [], True),  # It is neither an attack nor a spell.
        ({"area": True}, [], True),
        ({"when": "hit"}, [], True),
    ],
)
@pytest.mark.parametrize("game", [FIFTH, FREEFORM])
def test_a_sanctuary_turns_away_whoever_fails_a_save_but_not_an_area(game, keys, faces, hurt):
    arena = duel(game, {"poor_save": 11}).give("Orc", "Sanctuary", "+13 ward")
    assert is_hurt(arena, keys, faces=faces) == hurt
    assert (says(arena, "turned away"), says(arena, "gets past")) == (not hurt, hurt and bool(faces))


@pytest.mark.parametrize(
    ("keys", "mode"),
    [
        ({"easy_for": ["foes"]}, "advantage"),
        ({"hard_for": ["large"]}, "disadvantage"),
        ({"hard_for": ["goblinoid"]}, "disadvantage"),
        ({"hard_for": ["undead", "its kind"]}, None),
        ({"hard_for": ["large"], "easy_for": ["humanoid"]}, None),
    ],
)
def test_who_saves_with_an_edge(keys, mode):
    is_hurt(arena := duel(size="large", subtypes=["goblinoid"]), {"against": "wis save"} | keys, against_dc=10)
    assert told(arena, Defended)[0].check.d20.mode == mode


def test_who_saves_or_fails_with_no_roll():
    def outcome(target, dc, **keys):
        arena = duel().foe("Imp").ally("Bo")
        hurt = is_hurt(arena, {"against": "wis save"} | keys, target, against_dc=dc)
        assert says(arena, "with no roll") != bool(told(arena, Defended))
        return hurt

    assert [outcome(name, 99, always_saves=["foes"]) for name in ("Orc", "Bo")] == [False, True]
    assert [outcome(name, 99, always_saves=["its kind"]) for name in ("Ash", "Bo")] == [False, True]
    assert [outcome(name, 1, always_fails=["foes"]) for name in ("Orc", "Bo")] == [True, False]


def test_what_foils_spells_foils_nothing_else():
    arena = duel(modifiers="can foil spells")
    assert not is_hurt(arena, BLOW, occasions=frozenset({"spells"})) and says(arena, "is missed, with no roll")
    assert is_hurt(arena, BLOW, faces=[15])
