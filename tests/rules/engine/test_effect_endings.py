"""How effects merge, what ends them, and what follows from their end."""

import pytest

from rules.character.effect import MAX_EFFECTS, Effect, RepeatedSave
from rules.content.modifiers import modifiers_text, parse_modifiers
from rules.engine import effects, expiring, hits, joining, merging, turns
from rules.engine.events import EffectChanged, StateChanged
from rules.errors import RuleError
from tests.support.arena import SWORDS, block
from tests.support.duels import deal, duel, says, told
from tests.support.fifth_play import hero as of_class
from tests.support.playing import hero


def effect(name="Gift", modifiers="", **keys):
    return Effect(name=name, **keys).but(modifiers=parse_modifiers(modifiers))


def merged(*both):
    deal(arena := duel(SWORDS), "Orc", effects=both)
    [found] = arena["Orc"].effects
    return found


def test_amounts_add_up_within_the_limit():
    summed = merging.summed(parse_modifiers("+900 ac, -900 str, +1 luck ac, +900 ac, -900 str"))
    assert modifiers_text(summed) == "+1000 ac, -1000 str, +1 luck ac"


@pytest.mark.parametrize(
    ("weak", "strong"),
    [
        (effect(modifiers="-1 ac"), effect(modifiers="-2 ac")),
        (effect(modifiers="resist fire 9"), effect(modifiers="resist fire 10")),
        (effect(modifiers="no speed"), effect(modifiers="+2 ac")),
        (effect(modifiers="+1 ac"), effect(includes=("Blinded", "Deafened"))),
        (effect(), effect(soaks=1)),
        (effect(), effect(bleeds="1d4")),
    ],
)
def test_the_stronger_stays_whichever_came_first(weak, strong):
    assert merged(weak, strong) == merged(strong, weak) == strong


def test_it_has_the_later_end_and_stays_with_whoever_keeps_it_up():
    short, long = effect(rounds=2, source="a", shared_with=("x",)), effect(rounds=5, source="b", shared_with=("y", "x"))
    assert [(each.rounds, each.source) for each in (merged(short, long), merged(long, short))] == [(5, "b")] * 2
    assert merged(short, effect()).rounds is None and merged(short, long).shared_with == ("x", "y")
    song = short.but(sustained="song")
    assert [(each.source, each.sustained) for each in (merged(song, long), merged(long, song))] == [("a", "song")] * 2


def test_a_second_fatigue_exhausts_until_the_later_end():
    arena = duel(SWORDS).give("Orc", "Fatigued", rounds=9).give("Orc", "Fatigued", rounds=2)
    assert [(each.name, each.rounds) for each in arena["Orc"].effects] == [("Exhausted", 9)]


def test_no_more_of_a_score_is_lost_than_is_left():
    arena = duel(SWORDS).join(hero("hd 1"))
    for loss, after in [("-4 str", "-4 str"), ("-9 str, -1 ac", "-10 str, -1 ac"), ("-1 str", "-10 str, -1 ac")]:
        deal(arena, "Vex", effects=(effect("Ability Damaged", loss),))
        assert modifiers_text(arena["Vex"].effects[0].modifiers) == after
    assert says(arena, "no more of that ability")


@pytest.mark.parametrize(
    ("given", "repelled"),
    [
        (effect("Prone"), "Prone"),
        (effect(includes=("Prone",)), "Prone"),
        (effect(includes=("Prone", "Blinded")), ""),
        (effect("Blinded", includes=("Prone",)), ""),
    ],
)
def test_in_5e_an_immunity_repels_what_is_that_one_condition(given, repelled):
    assert effects.repelled(duel(modifiers="immune prone")["Orc"], given) == repelled
    assert not effects.repelled(duel(SWORDS, modifiers="immune prone")["Orc"], given)


@pytest.mark.parametrize(
    ("given", "stays", "is_told"),
    [
        (effect("Shaken"), True, True),
        (effect(includes=("Shaken",)), True, True),
        (effect(modifiers="-1 ac", includes=("Shaken",)), True, False),
        (effect("Energy Drained"), False, True),
    ],
)
def test_elsewhere_it_stays_idle_but_for_a_drain(given, stays, is_told):
    events = deal(arena := duel(SWORDS, modifiers="immune shaken and energy drained"), "Orc", effects=(given,)).events
    assert (bool(arena.under("Orc")), arena.said) == (stays, ["Orc is immune"] * is_told)
    assert not is_told or events[-1].in_history


def test_the_most_effects_leave_room_only_to_renew_one():
    arena = duel()
    arena.scene.put(arena["Orc"].but(effects=[effect(f"E{number}") for number in range(MAX_EFFECTS - 1)]))
    deal(arena, "Orc", effects=(effect("Last"), effect("More"), effect("E0", "+1 ac")))
    assert arena.under("Orc")[-1] == "Last" and says(arena, "More does not take hold")
    assert arena["Orc"].effects[0].modifiers


def test_what_a_lost_concentration_would_keep_does_not_begin():
    arena = duel()
    deal(arena, "Orc", effects=(effect(kept_by="Hex", source=arena["Ash"].id),))
    assert not arena.under("Orc") and says(arena, "Hex has ended")


@pytest.mark.parametrize(
    ("name", "whose", "at_end"), [("Dodge", "Orc", False), ("Help", "Ash", False), ("Lethargic", "Orc", True)]
)
def test_a_condition_that_lasts_until_a_turn(name, whose, at_end):
    arena = duel()
    for rounds in (0, 1):
        if rounds:
            arena.run(turns.next_turn, arena[whose])
        [found] = arena.give("Orc", name, source=arena["Ash"].id)["Orc"].effects
        assert (found.rounds, found.timers, found.at_turn_end) == (rounds, (arena[whose].id,), at_end)


ENDINGS = ("incapacity", "unconsciousness", "its maker's incapacity", "its maker's death")


@pytest.mark.parametrize(
    ("change", "ended"),
    [
        ({"effects": (effect("Blinded"),)}, []),
        ({"effects": (effect(includes=("Stunned",)),)}, ["incapacity", "its maker's incapacity"]),
        ({"effects": (effect(includes=("Unconscious",)),)}, list(ENDINGS[:3])),
        ({"amount": 100}, list(ENDINGS[:3])),
        ({"kills": True}, list(ENDINGS)),
    ],
)
def test_what_ends_when_its_bearer_or_its_maker_collapses(change, ended):
    arena = duel(regenerates=1).ally("Bo")
    for ending in ENDINGS:
        arena.give("Ash" if "maker" in ending else "Orc", ending, ends_on=(ending,), source=arena["Orc"].id)
        arena.give("Bo", ending, ends_on=(ending,), source=arena["Ash"].id)
    deal(arena, "Orc", **change)
    assert [each.effect.name for each in told(arena, EffectChanged) if each.how == "ended"] == ended
    assert len(told(arena, StateChanged)) == ("effects" not in change) and arena.under("Bo") == list(ENDINGS)


def test_only_its_own_grapples_end_when_one_drops():
    arena = duel(SWORDS).ally("Bo")
    orc, ash = arena["Orc"].id, arena["Ash"].id
    arena.give("Ash", "Web", escape=9, source=orc).give("Ash", "Grappling", escape=9, source=orc)
    arena.give("Bo", "Grappling", escape=9, source=ash).give("Bo", "Vines", includes=("Grappling",), source=orc)
    deal(arena, "Orc", 100)
    assert (arena.under("Ash"), arena.under("Bo")) == (["Web"], ["Grappling", "Vines"])


@pytest.mark.parametrize("in_a_fight", [True, False])
def test_one_who_wakes_is_prone_only_in_a_fight(in_a_fight):
    arena = duel().set_hp("Ash", 0).give("Orc", "Sleep", includes=("Unconscious",))
    if not in_a_fight:
        arena.scene.fight, arena.scene.places = None, {}
    deal(arena, "Ash", heals=1)
    deal(arena, "Orc", removes="Sleep")
    assert arena.under("Ash") == arena.under("Orc") == ["Prone"] * in_a_fight


@pytest.mark.parametrize("change", [{"amount": 100}, {"effects": (effect(modifiers="no concentration"),)}])
def test_concentration_ends_with_all_that_it_keeps_and_no_more(change):
    arena = duel().ally("Bo")
    orc, shared = arena["Orc"].id, (arena["Ash"].id, arena["Bo"].id, "gone")
    arena.give("Orc", "Hex", sustained="concentration", source=orc, shared_with=shared)
    arena.give("Orc", "Glee", source=orc, kept_by="Hex").give("Ash", "Hexed", source=orc, kept_by="Hex")
    arena.give("Ash", "Bite", source=orc).give("Bo", "Hex", source=arena["Ash"].id)
    deal(arena, "Orc", **change)
    assert (arena.under("Ash"), arena.under("Bo")) == (["Bite"], ["Hex"]) and not {"Hex", "Glee"} & {
        *arena.under("Orc")
    }


def test_a_song_lingers_on_all_once_it_stops():
    arena = duel(SWORDS)
    keys = {"source": arena["Ash"].id, "lingers": 5}
    arena.give("Ash", "Song", sustained="song", shared_with=(arena["Orc"].id,), **keys).give("Orc", "Song", **keys)
    eased = deal(arena, "Ash", removes="Song").of(EffectChanged)
    assert [(each.how, each.effect.rounds, each.effect.sustained) for each in eased] == [("eased", 5, None)] * 2
    deal(arena, "Ash", removes="Song")
    assert (arena.under("Ash"), arena.under("Orc")) == ([], ["Song"])


@pytest.mark.parametrize(
    ("spell", "keys", "goes_on"),
    [
        ("Hold Person", {}, False),
        ("Hold Person", {"modifiers": "-1 ac"}, True),
        ("Hold Person", {"shared_with": ("elsewhere",)}, True),
        ("Hunter's Mark", {}, True),
    ],
)
def test_concentration_ends_with_the_last_one_held(spell, keys, goes_on):
    arena = duel().foe("Imp")
    ash, held = arena["Ash"].id, (arena["Orc"].id, arena["Imp"].id)
    arena.give("Ash", spell, sustained="concentration", source=ash, **{"shared_with": held} | keys)
    for name in ("Orc", "Imp"):
        arena.give(name, "Plain").give(name, "Held", source=ash, kept_by=spell)
    for name, stays in [("Orc", True), ("Imp", goes_on)]:
        deal(arena, name, removes="Held")
        assert bool(arena.under("Ash")) == stays


def test_easing_takes_one_level_and_the_last_leaves_what_a_rest_would():
    arena = duel().give("Orc", "Exhaustion").give("Orc", "Exhaustion")
    deal(arena, "Orc", eases="Exhaustion")
    assert modifiers_text(arena["Orc"].effects[0].modifiers) == "-2 d20, -5 speed"
    deal(arena, "Orc", eases="Exhaustion")
    assert not arena.under("Orc")
    deal(arena := duel(SWORDS).give("Orc", "Exhausted"), "Orc", eases="Exhausted")
    assert arena.under("Orc") == ["Fatigued"]


@pytest.mark.parametrize(
    ("keys", "save", "face", "under", "wounds"),
    [
        ({}, {}, 12, [], {}),
        ({"bleeds": "3"}, {}, 11, ["Venom"], {}),
        ({"bleeds": "3", "bleeds_at": "failed save"}, {}, 11, ["Venom"], {"Orc": 3}),
        ({}, {"worsens": (effect("Cursed"),)}, 11, ["Cursed"], {}),
        ({}, {"worsens": (effect("Blinded"),)}, 11, [], {}),
        ({"tier": 0}, {}, 11, [], {}),
        ({}, {"at": "its end"}, 12, ["Venom"], {}),
    ],
)
def test_a_repeated_save(keys, save, face, under, wounds):
    arena = duel(modifiers="+1 saves against spells or blinded, +1 saves against venom after damage")
    arena.give("Orc", "Venom", save=RepeatedSave(against="con save", dc=12, **save), source=arena["Ash"].id, **keys)
    arena.run(expiring.save_again, arena["Orc"], arena["Orc"].effects[0])
    [(_, pending)] = arena.scene.later
    arena.run(hits.deliver_later, faces=[face])
    assert (arena.under("Orc"), arena.wounds, pending.stats_hidden, pending.harmless) == (under, wounds, False, False)


@pytest.mark.parametrize(("at", "saves"), [("its end", 1), ("turn end", 0)])
def test_time_ends_what_has_run_out_and_a_poison_then_takes_its_second_save(at, saves):
    arena = duel().give("Orc", "Venom", rounds=2, save=RepeatedSave(against="con save", dc=12, at=at))
    arena.give("Orc", "Long", rounds=4).give("Orc", "Plain").run(expiring.elapse, arena["Orc"], 3)
    assert ([each.rounds for each in arena["Orc"].effects], len(arena.scene.later)) == ([1, None], saves)


@pytest.mark.parametrize(("points", "left"), [(1, "-1 str, -4 dex"), (3, "-2 dex"), (9, None)])
def test_mending_gives_back_points_of_each_damaged_ability_and_none_of_a_drain(points, left):
    losses = (effect("Ability Drained", "-1 wis"), effect("Ability Damaged", "-2 str, -5 dex"))
    deal(arena := duel(SWORDS), "Orc", effects=losses)
    arena.run(effects.mend, arena["Orc"], points)
    assert [modifiers_text(each.modifiers) for each in arena["Orc"].effects] == ["-1 wis", *[left] * bool(left)]


@pytest.mark.parametrize(("form_hp", "under"), [("gains", ["Shape"]), ("needs", [])])
def test_a_form_gives_its_hit_points_and_may_end_with_them(form_hp, under):
    arena = duel().give("Orc", "Shape", becomes="Wolf", form_hp=form_hp)
    deal(arena, "Orc", 10)
    assert (arena["Orc"].health.temporary, arena.under("Orc")) == (1, ["Shape"])
    deal(arena, "Orc", 1)
    assert arena.under("Orc") == under


def test_a_forms_hit_points_do_not_stack_and_go_with_it_and_nobody_has_two():
    deal(arena := duel().give("Orc", "Plain"), "Orc", temporary_hp=30)
    assert arena.give("Orc", "Shape", becomes="Wolf", form_hp="gains")["Orc"].health.temporary == 30
    arena.give("Orc", "Other", becomes="Rat")
    assert (arena.under("Orc"), arena["Orc"].health.temporary) == (["Plain", "Other"], 0)


@pytest.mark.parametrize("form_scores", ["body", "all"])
def test_in_5e_a_form_keeps_its_bearers_hit_points_and_ends_when_they_are_gone(form_scores):
    dwarf = of_class("Sorcerer", 3)  # Both its species and its subclass add to its hit points.
    arena = duel().join(dwarf).give("Hero", "Plain").give("Hero", "Shape", becomes="Wolf", form_scores=form_scores)
    assert arena["Hero"].max_hp == dwarf.max_hp
    deal(arena, "Hero", sets_hp=0)
    assert (arena.under("Hero"), arena["Hero"].state) == (["Plain"], "dying")


def test_a_refusal_names_the_rule_in_plain_words():
    with pytest.raises(RuleError, match="no Dex, Int or Cha skills"):
        effects.require_able(duel(SWORDS).give("Orc", "Fury", "no careful skills")["Orc"], "careful skills")


@pytest.mark.parametrize(("change", "under"), [({"kills": True}, []), ({"amount": 100}, ["Call"])])
def test_a_summoning_ends_when_its_creature_dies(change, under):
    arena = duel().give("Orc", "Call", sustained="concentration")
    joining.add(arena.scene, [block("Imp", regenerates=1)], bound_to=(arena["Orc"].id, "Call"))
    deal(arena, "Imp", **change)
    assert arena.under("Orc") == under


def test_exhaustion_takes_the_place_of_fatigue():
    arena = duel(SWORDS).give("Orc", "Fatigued").give("Orc", "Fatigued")
    assert arena["Orc"].profile.stats.of("str").total == -6
