import random

import pytest

from rules.character.effect import Effect
from rules.character.model import Character
from rules.engine import events as ev
from rules.errors import RuleError
from rules.games import hero_of
from rules.games.swords_and_magic import spells
from tests.support.books import BUILT_IN
from tests.support.playing import (
    answered,
    attack,
    cast,
    changed,
    check,
    dummy,
    hero,
    monster,
    names,
    seed,
    under,
)

SPELLS = BUILT_IN.spells


def mage(*skills, **more):
    """+3 to magic attacks."""
    return hero("hd 5", *skills, **{"int": 16} | more)


def master(spell):
    """Trained far past 20, so that it can reach every tier."""
    sheet = mage(int=30).profile.sheet
    step = {"kind": "adjustment", "skill": BUILT_IN.skills.find(f"{spell} (spell)").name, "amount": 56}
    character = Character.model_validate(sheet.character.model_dump() | {"career": [step]})
    return hero_of(sheet.after(character))


WEAK_CREATURES = {"Alter Self": "elf", "Polymorph": "elf", "Baleful Polymorph": "toad", "Animate Dead": "skeleton"}
WEAK_CREATURES |= {"Wild Shape": "baboon", "Animal Companion": "dog", "Familiar": "cat"}
"""For what needs a creature to be chosen."""


@pytest.mark.parametrize("name", SPELLS)
def test_every_spell_at_every_tier(name):
    spell, caster = SPELLS[name], master(name)
    foe, ally = dummy(), changed(seed("barbarian", "ally"), "=0")
    for tier in range(spell.tier, 10):
        for choice in list(spell.at(tier, spell.tier).choices)[:3] or [WEAK_CREATURES.get(name, "")]:
            ability = spell.at(tier, spell.tier, choice)
            for targets in ([], [foe], [ally]) if ability.targets else ([],):
                result = cast(caster, f"{name} (spell)", *targets, faces=[1], tier=tier, choice=choice)
                assert result.of(ev.Activated)[0].verdict == "Success"
                for each in result.changed:  # It can be stored.
                    assert [Effect.model_validate_json(e.model_dump_json()) for e in each.effects] == list(each.effects)
                if ability.lasts and not targets and (ability.harmless or not ability.targets):
                    assert result.now(caster).effects
                if ability.damage and targets == [foe] and not ability.affects:
                    assert (
                        result.lost(foe) or any(not each.check.lands for each in result.attacks) or result.of(ev.Hurt)
                    )


def test_magic_missile_does_not_roll_to_hit_and_shares_its_darts():
    one, two = dummy(), dummy(id="m2")
    result = cast(mage("magic missile 17"), "magic missile", one, two, faces=[1, 4, 1, 2], tier=5)
    assert (result.lost(one), result.lost(two), result.attacks) == (5 + 3, 2, [])
    assert not cast(mage("magic missile 9"), "magic missile", faces=[1, 4], dc=30).attacks


def test_an_area_is_rolled_once_and_a_missed_fireball_does_half():
    hit, missed = dummy(), dummy(id="m2")
    result = cast(mage("fireball 5"), "fireball", hit, missed, faces=[5, 3, 6, 5, 4, 3, 1, 2])
    assert (result.lost(hit), result.lost(missed)) == (19, 9)


@pytest.mark.parametrize(
    ("faces", "stats", "lost"), [([1, 1], "poor 1", 0), ([1, 20, 2, 3], "poor 90", 3), ([1, 20, 19, 3, 2], "", 5)]
)
def test_a_natural_1_misses_and_a_20_hits_and_may_be_critical(faces, stats, lost):
    foe = dummy(stats)
    assert cast(mage("ray of frost 5"), "ray of frost", foe, faces=faces).lost(foe) == lost


@pytest.mark.parametrize(
    ("tier", "metamagic", "needs", "dice", "total"),
    [
        (4, "", 16, 7, 14),
        (3, "empower", 12, 5, 15),
        (3, "Maximized", 8, 5, 30),
        (3, "silent, still", 12, 5, 10),
        (3, "enlarged extended", 12, 5, 10),
        (3, "quickened", 4, 5, 10),
        (4, "widened", 4, 7, 14),
        (3, "maximized; empowered", 0, 0, 0),
    ],
)
def test_tiers_and_metamagic(tier, metamagic, needs, dice, total):
    faces = [1, 10, *[2] * dice] if dice else [1]
    result = cast(mage("fireball 20"), "fireball", faces=faces, tier=tier, metamagic=metamagic)
    assert result.of(ev.Activated)[0].roll.score.total == needs
    assert [each.total for each in result.of(ev.Rolled)] == ([total] if dice else [])
    assert [each.check.bonus.total for each in result.attacks] == ([needs + 3] if dice else [])


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"tier": 5}, "casting skill of 8.*most is tier:4"),
        ({"tier": 2}, "from 3 to 9, as in tier:4"),
        ({"tier": 10}, "from 3 to 9"),
        ({"metamagic": "empowered"}, "casting skill of 8"),
        ({"metamagic": "louder"}, "For example: empowered"),
        ({"choice": "cold"}, "no choice"),
    ],
)
def test_refusals(more, cause):
    with pytest.raises(RuleError, match=cause):
        cast(mage("fireball 7"), "fireball", **more)


@pytest.mark.parametrize(
    ("others", "bonus"),
    [
        pytest.param(["magic missile 6"], 0, id="one is not enough, and it does not count itself"),
        pytest.param(["magic missile 6", "light 6"], 1, id="two of its school above 5"),
        pytest.param(["magic missile 5", "light 6"], 0, id="5 is not above 5"),
        pytest.param(["magic missile 10", "light 16"], 1, id="10 is not above 10"),
        pytest.param(["magic missile 11", "light 16"], 2, id="above 10"),
        pytest.param(["magic missile 16", "light 16"], 3, id="above 15"),
        pytest.param(["magic missile 6", "light 6", "darkness 6", "daylight 6"], 2, id="each two"),
        pytest.param(["burning hands 6", "scorching ray 6", "fire shield 6"], 2, id="a school and a keyword"),
    ],
)
def test_synergy(others, bonus):
    assert spells.synergy(mage("fireball 9", *others).profile, SPELLS["Fireball"]) == bonus


def test_advantage_on_a_casting_roll_keeps_the_lower_die():
    rolls = [
        cast(mage("light 5"), "light", faces=[9, 3], mode=mode).of(ev.Activated)[0]
        for mode in ("advantage", "disadvantage")
    ]
    assert [each.verdict for each in rolls] == ["Success", "Fizzle."]


def test_the_four_failures():
    caster, foe = mage("shocking grasp 1", "mage armor 1", "fireball 1"), dummy()
    fizzle = cast(caster, "mage armor", faces=[6])
    assert len(fizzle.events) == 1 and not fizzle.changed
    assert cast(caster, "shocking grasp", foe, faces=[7, 15, 5]).lost(foe) == 2
    assert cast(caster, "mage armor", faces=[11]).now(caster).effects[0].rounds == 300
    assert not cast(caster, "shocking grasp", foe, faces=[12]).changed
    frail = changed(caster, "=1")
    backfire = cast(frail, "fireball", foe, faces=[17, 6, 6, 6, 6, 6])
    assert (backfire.now(frail).state, backfire.lost(foe)) == ("dying", 0)


@pytest.mark.parametrize(("face", "condition"), [(7, "Dazed"), (17, "Stunned")])
def test_travel_that_goes_wrong(face, condition):
    caster = mage("dimension door 1")
    assert names(cast(caster, "dimension door", faces=[face]).now(caster)) == [condition]


def test_extended_doubles_the_duration():
    caster = mage("mage armor 9")
    assert cast(caster, "mage armor", faces=[1], metamagic="extend").now(caster).effects[0].rounds == 1200


@pytest.mark.parametrize(("fighting", "face", "healed"), [(True, 8, 10), (False, 10, 12)])
def test_cure_wounds_spends_the_targets_hit_dice(fighting, face, healed):
    ally = changed(seed("barbarian", "ally"), "=0")
    cured = cast(seed("cleric"), "cure wounds", ally, faces=[1, face], fighting=fighting).now(ally)
    assert (cured.hp, cured.hit_dice_left) == (healed, 1)
    spent = ally.but(ally.health.but(hit_dice_spent=2))
    assert cast(seed("cleric"), "cure wounds", spent, faces=[1]).now(spent).hp == 0


def test_cure_wounds_hurts_the_undead():
    zombie = dummy("type undead")
    assert cast(seed("cleric"), "cure wounds", zombie, faces=[1, 19, 7]).lost(zombie) == 7


def test_stabilize_and_first_aid():
    ally = changed(seed("barbarian", "ally"), "=0")
    assert cast(mage("stabilize 5"), "stabilize", ally, faces=[1]).now(ally).state == "stable"
    assert [check(hero(wis=14), "medicine", ally, faces=[n]).now(ally).state for n in (7, 8)] == ["dying", "stable"]


@pytest.mark.parametrize(
    ("feats", "face", "lost"), [([], 8, 0), ([], 9, 3), (["spell focus illusion", "spell penetration"], 7, 3)]
)
def test_spell_resistance_is_reached_by_d20_and_casting_skill(feats, face, lost):
    foe = under(dummy(), "Warded", modifiers="resist spells 18")
    assert (
        cast(mage("magic missile 9", *feats), "magic missile", foe, faces=[1, face, *([2] if lost else [])]).lost(foe)
        == lost
    )


def test_sleep_takes_the_weakest_first_and_spares_the_undead():
    weak, strong, bones = monster(stats="cr 1", id="a"), monster(stats="cr 4", id="b"), monster("Skeleton", id="c")
    result = cast(mage("sleep 19"), "sleep", strong, weak, bones, faces=[1, 15])
    assert [names(result.now(each)) for each in (weak, strong, bones)] == [["Sleep"], [], []]
    assert not changed(result.now(weak), "-1").effects


def test_a_choice_is_asked_for_and_names_the_effect():
    caster = mage("resist energy 9")
    assert "fire" in cast(caster, "resist energy").returned.answers
    warded = cast(caster, "resist energy", faces=[1], choice="Lightning").now(caster)
    assert names(warded) == ["Resist Energy (electricity)"] and changed(warded, "-14 lightning").hp == warded.hp - 4


def test_dispel_magic_ends_spells_up_to_its_roll_and_nothing_else():
    foe = under(under(under(dummy(), "mage armor"), "haste"), "prone")
    assert names(cast(mage("dispel magic 12"), "dispel magic", foe, faces=[1, 5]).now(foe)) == ["Haste", "Prone"]


def test_vampiric_touch_feeds_its_caster():
    caster = mage("vampiric touch 9")
    assert cast(caster, "vampiric touch", dummy(), faces=[1, 10, 1, 2, 3]).now(caster).health.temporary == 6


def test_turn_undead():
    bones, living = dummy("type undead"), dummy(id="m2")
    # DC 11 rolls d20 + 0 against the good save of 15.
    outcomes = [check(seed("cleric"), "turn undead", bones, living, faces=[2, face]) for face in (14, 15)]
    assert [(names(each.now(bones)), names(each.now(living))) for each in outcomes] == [([], []), (["Turned"], [])]
    brittle = dummy("type undead good 5")
    assert check(seed("cleric"), "turn undead", brittle, faces=[2, 16]).now(brittle).state == "dead"


@pytest.mark.parametrize(
    ("skills", "face", "lost"),
    [([], 17, 10), ([], 18, 5), (["evasion"], 17, 10), (["evasion"], 18, 0), (["evasion", "improved evasion"], 17, 5)],
)
def test_a_character_defends_against_the_magic_attack(skills, face, lost):
    other = hero("hd 5", *skills, id="other")
    result = cast(mage("fireball 5"), "fireball", other, faces=[1, 10, 2, 2, 2, 2, 2])
    [offer] = result.of(ev.Offered)
    assert not result.changed
    assert answered(other, offer.pending, [face]).lost(other) == lost


def test_one_who_is_down_rolls_but_changes_nothing():
    fallen = changed(mage("mage armor 9"), "=0")
    assert not cast(fallen, "mage armor", faces=[1]).changed
    with pytest.raises(RuleError, match="is dying"):
        cast(fallen, "mage armor", fallen)


@pytest.mark.parametrize("name", BUILT_IN.seeds.entries)
def test_a_seed_can_use_all_that_it_comes_with(name):
    actor, rng = seed(name), random.Random(0)
    for skill, _ in actor.profile.sheet.skills.values():
        if skill.spell:
            choice = rng.choice(list(skill.spell.choices) or [WEAK_CREATURES.get(skill.spell.name, "")])
            assert cast(actor, skill.name, faces=[1], choice=choice).of(ev.Activated)[0].verdict == "Success"
        elif skill.weapon:
            assert attack(actor, skill.name).attacks
        elif skill.kind != "core":
            choices = [WEAK_CREATURES[skill.name]] if skill.name in WEAK_CREATURES else []
            result = check(actor, skill.name, faces=[1] if skill.activated else [], choices=choices)
            lasts = skill.name in ("Rage", "Wild Shape", "Inspire Courage")
            assert result.events and [each.stem for each in result.now(actor).effects] == [skill.name] * lasts
