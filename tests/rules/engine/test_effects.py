import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import transfer
from rules.character.problems import problems
from rules.content import durations
from rules.engine import events as ev
from rules.engine import manual, rest
from rules.errors import RuleError
from rules.games import hero_of
from rules.games.swords_and_magic.weapons import attacks
from tests.support.books import BUILT_IN
from tests.support.playing import (
    act,
    attack,
    cast,
    changed,
    check,
    dummy,
    hero,
    names,
    seed,
    under,
    without,
)

CONDITIONS = """Ability Damaged, Ability Drained, Blinded, Blown Away, Checked, Confused, Cowering, Dazed, Dazzled,
Dead, Deafened, Dying, Energy Drained, Entangled, Exhausted, Fascinated, Fatigued, Flat-Footed, Frightened, Grappling,
Helpless, Incorporeal, Invisible, Knocked Down, Nauseated, Panicked, Paralyzed, Petrified, Pinned, Prone, Shaken,
Sickened, Stable, Stunned, Turned, Unconscious"""


def numbers(creature):
    profile = creature.profile
    skills = [skill for skill in BUILT_IN.skills.all.values() if skill.kind in ("ordinary", "ability")]
    return {
        **{name: profile.defence(key).total for key, name in profile.words.defences.items()},
        **creature.profile.scores,
        **{skill.name: profile.skill_check(skill).total for skill in skills},
        **{each.weapon.name: (each.bonuses, each.damage) for each in attacks(profile)},
        "hp": (creature.hp, creature.max_hp, creature.state),
        "speed": creature.profile.speed,
    }


def test_every_condition_of_the_book_is_there():
    assert all(BUILT_IN.effects.get(name) for name in CONDITIONS.split(","))


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("blinded", {"AC": 3, "speed": 15, "Stealth": 3, "Strength": -4, "Perception": 0}),
        ("cowering", {"AC": 3}),
        ("dazed", {"AC": 7}),
        ("dazzled", {"Rapier": ("+9/+4", "1d6+2"), "Perception": -1}),
        ("energy drained", {"Will": -1, "Stealth": 6, "hp": (3, 3, "up")}),
        ("entangled", {"dex": 11, "speed": 15, "Rapier": ("+6/+1", "1d6")}),
        ("exhausted", {"str": 4, "dex": 9, "speed": 15}),
        ("fatigued", {"str": 8, "dex": 13, "AC": 6}),
        ("flat footed", {"AC": 5, "Reflexes": 2}),
        ("frightened", {"Will": -2, "Stealth": 5, "Rapier": ("+8/+3", "1d6+2")}),
        ("helpless", {"dex": 0, "AC": 0}),
        ("invisible", {"AC": 12, "Rapier": ("+15/+10", "1d6+2")}),
        ("paralyzed", {"str": 0, "dex": 0, "speed": 0}),
        ("sickened", {"Fortitude": -2, "Rapier": ("+8/+3", "1d6")}),
        ("stunned", {"AC": 3, "Touch AC": 1}),
        ("dodge", {"AC": 12, "Reflexes": 7}),
        ("half cover", {"AC": 9, "Reflexes": 4}),
        ("three-quarters cover", {"AC": 12, "Reflexes": 7}),
        ("mage armor", {"AC": 9, "Touch AC": 5}),
        ("haste", {"AC": 8, "speed": 60, "Rapier": ("+11/+11/+6", "1d6+2")}),
    ],
)
def test_what_an_effect_does_to_the_rogue(name, moves):
    now = numbers(under(seed("rogue"), name))
    assert {key: now[key] for key in moves} == moves


def test_mage_armor_and_shield_do_not_stack():
    assert under(under(seed("rogue"), "mage armor"), "shield").profile.defence("ac").total == 9


def test_a_rage_that_ends_leaves_its_barbarian_dying_and_not_dead():
    raging = check(calm := seed("barbarian"), "rage", faces=[1]).now(calm)
    assert (raging.hp, raging.profile.scores["str"], raging.profile.defence("ac").total) == (19, 17, 3)
    assert raging.effects[0].rounds == 1 + 3
    wounded = changed(raging, "-18")
    ended = without(wounded, "rage")
    assert (wounded.hp, ended.now(calm).hp, ended.now(calm).state) == (1, 0, "dying") and ended.of(ev.StateChanged)


def test_a_maximum_never_falls_below_1():
    assert under(seed("rogue"), "Withered", modifiers="-50 max hp").max_hp == 1


def test_the_same_effect_twice_is_the_stronger_with_the_later_end():
    weak, strong = ("9 rounds", "+1 ac"), ("2 rounds", "+3 ac")
    for first, second in ((weak, strong), (strong, weak)):
        twice = under(under(seed("rogue"), "Ward", *first), "ward", *second)
        assert [(each.name, each.rounds) for each in twice.effects] == [("Ward", 9)] and twice.profile.defence(
            "ac"
        ).total == 10


def test_fatigue_and_energy_drain_add_up():
    assert names(under(under(hero(), "fatigued"), "fatigued")) == ["Exhausted"]
    assert under(under(hero(), "exhausted"), "fatigued").profile.scores["str"] == 4
    drained = under(under(hero("hd 5", con=12), "energy drained"), "energy drained")
    assert (drained.profile.defence("will").total, drained.max_hp) == (-2, 33 - 2 * 6)


def test_a_condition_counts_once_however_many_bring_it():
    assert under(under(seed("rogue"), "invisibility"), "invisible").profile.defence("ac").total == 12


def test_uncanny_dodge_keeps_dex():
    assert under(hero("uncanny dodge", dex=16), "surprised").profile.defence("ac").total == 3


@pytest.mark.parametrize(
    ("effect", "does"),
    [
        ("rage", lambda h: cast(h, "sleep")),
        ("rage", lambda h: check(h, "stealth")),
        ("stunned", lambda h: attack(h, "club")),
        ("stunned", lambda h: check(h, "athletics")),
        ("nauseated", lambda h: cast(h, "sleep")),
        ("prone", lambda h: attack(h, "longbow")),
        ("wild shape", lambda h: cast(h, "sleep")),
    ],
)
def test_what_an_effect_forbids_is_refused_by_name(effect, does):
    with pytest.raises(RuleError, match=rf"(?i)under {effect}.*/effect remove"):
        does(under(hero("sleep 5", int=12), effect))


def test_what_an_effect_does_not_forbid():
    assert check(under(hero(), "rage"), "intimidation").of(ev.Checked)
    assert attack(under(hero(), "prone"), "light crossbow").attacks
    assert cast(under(hero("light 20", "wild shape 1", "natural spell", wis=13), "wild shape"), "light").of(
        ev.Activated
    )


def test_prone_is_disadvantage_in_melee_and_on_a_monster_its_attackers_advantage():
    assert attack(under(hero(), "prone"), "club", faces=[15, 1]).attacks[0].check.d20.natural == 1
    down = under(dummy(), "prone")
    assert attack(hero(), "club", down, faces=[1, 15, 4]).lost(down) == 4
    assert attack(hero(), "sling", down, faces=[18]).lost(down) == 0


@pytest.mark.parametrize(
    ("name", "modifiers", "figures"),
    [
        ("Mighty", "+4 str", (19, 8, 15, 11, 11)),
        ("Quick", "+2 dex, -4 con", (17, 6, 16, 12, 9)),
        ("flat-footed", None, (17, 6, 13, 11, 11)),
        ("shaken", None, (15, 6, 15, 9, 9)),
    ],
)
def test_effects_on_a_monster(name, modifiers, figures):
    foe = under(dummy(), name, modifiers=modifiers)
    defences = (foe.profile.defence(each).total for each in ("ac", "reflexes", "fortitude"))
    assert (foe.profile.attack.total, int(foe.profile.damage), *defences) == figures


def test_help_is_spent_on_one_roll():
    helped = under(hero("club 6"), "help")
    result = attack(helped, "club", faces=[1, 1])
    assert [each.check.bonus.total for each in result.attacks] == [11, 1] and not result.now(helped).effects


def test_a_song_covers_allies_until_it_stops_and_five_rounds_more():
    bard, ally = seed("bard"), seed("rogue", "ally")
    sung = check(bard, "inspire courage", ally, faces=[6])
    bard, ally = sung.now(bard), sung.now(ally)
    assert attacks(ally.profile)[0].damage == "1d6+3" and ally.effects[0].rounds is None
    stopped = without(bard, "inspire courage", [ally])
    assert [stopped.now(each).effects[0].rounds for each in (bard, ally)] == [5, 5]


def test_damage_to_one_who_concentrates_offers_the_check():
    mage = hero("detect magic 9", "hd 3")
    mage = cast(mage, "detect magic", faces=[1]).now(mage)
    [offer] = act(lambda s: manual.change_hit_points(s, [mage], "-4"), [mage]).of(ev.Offered)
    assert [(each.against, each.dc) for each in offer.pending.defences] == [("will", 14)]
    assert not changed(mage, "=0").effects


@pytest.mark.parametrize(
    ("typed", "rounds"),
    [
        ("3 rounds", 3),
        ("1 Minute", 10),
        ("10min", 100),
        ("an hour", 600),
        ("1h 30m", 900),
        ("2 days", 28_800),
        ("until removed", None),
    ],
)
def test_durations(typed, rounds):
    assert durations.typed_rounds(typed, random.Random()) == rounds


@pytest.mark.parametrize("typed", ["3", "soon", "0 rounds", "-1 hours", "1.5 hours", "9999 days", "1+" * 39 + "x"])
def test_bad_durations_show_a_right_example(typed):
    with pytest.raises(RuleError, match="3 rounds"):
        durations.typed_rounds(typed, random.Random())


@pytest.mark.parametrize(
    ("kind", "left"),
    [("pause", {"Long": 8 * 600, "Prone": None, "Fatigued": None}), ("respite", {"Long": 600, "Prone": None})],
)
def test_a_pause_is_an_hour_and_a_respite_eight(kind, left):
    tired = under(under(under(under(seed("rogue"), "Long", "9 hours"), "mage armor"), "prone"), "exhausted")
    rested = act(lambda s: rest.rest(s, [tired], kind), [tired]).now(tired)
    assert {each.name: each.rounds for each in rested.effects} == left


def test_a_respite_ends_temporary_hit_points_and_mends_a_point():
    hurt = under(changed(seed("rogue"), "5", temporary=True), "ability damaged", modifiers="-2 str")
    paused, rested = (
        act(lambda s, kind=kind: rest.rest(s, [hurt], kind), [hurt]).now(hurt) for kind in ("pause", "respite")
    )
    assert [(each.health.temporary, each.profile.scores["str"]) for each in (paused, rested)] == [(5, 8), (0, 9)]


_LASTING = [
    *(name for name, entry in BUILT_IN.effects.entries.items() if not entry.follows_from and not entry.adds_up),
    *(name for name, power in BUILT_IN.powers.items() if not power.summons_stay),
    *(name for name, spell in BUILT_IN.spells.items() if spell.effects and not spell.choices),
]
_OWN = st.lists(
    st.builds(
        "{:+} {} {}".format,
        st.integers(-9, 9),
        st.sampled_from(["", "morale", "armor", "dodge"]),
        st.sampled_from(["ac", "attack", "saves", "checks", "str", "dex", "con", "cha", "speed", "max hp", "stealth"]),
    ),
    min_size=1,
    max_size=3,
).map(lambda parts: (f"Own {parts[0]}", ", ".join(parts)))
_EFFECTS = st.lists(st.sampled_from(_LASTING).map(lambda name: (name, None)) | _OWN, min_size=1, max_size=6)


def _under_all(creature, effects):
    for name, modifiers in effects:
        creature = under(creature, name, modifiers=modifiers)
    return creature


@settings(max_examples=120)
@given(st.sampled_from(list(BUILT_IN.seeds.entries)), st.integers(0, 9), _EFFECTS, st.randoms())
def test_effects_in_any_order_and_their_end(name, wounds, effects, rng):
    start = changed(seed(name), f"-{wounds}")
    affected = _under_all(start, effects)
    assert numbers(affected) == numbers(_under_all(start, rng.sample(effects, len(effects))))

    sheet = start.profile.sheet.after(start.profile.sheet.character.but(**affected.stored))
    assert (sheet.xr_spent, sheet.points_spent, problems(sheet)) == (30, 15, [])
    imported = transfer.import_character(BUILT_IN, transfer.export_character(sheet))
    assert imported.effects == affected.effects and numbers(hero_of(sheet.after(imported))) == numbers(affected)

    for effect in rng.sample(affected.effects, len(affected.effects)):
        affected = without(affected, effect.name).now(affected)
    assert numbers(affected) == numbers(start) and affected.stored == start.stored
