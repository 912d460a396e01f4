"""Answers to a roll. An ogre's Greatclub is +6, for 2d8+4. A mage's Con save is +0."""

import pytest

from tests.support.fighting import offering, standing, tap


@pytest.fixture
def fight(table, gm, ana):
    async def start(seed, monsters="ogre", level=5):
        await gm("/campaign set", game="5e", level=level)
        await ana("/seed", archetype=seed, name="Ash")
        await gm(f"/fight start {monsters}")
        await ana("/fight join", initiative=-5)
        await gm("/fight next")
        return await ana.summary()

    return start


def labels(answer):
    return [c.get("label") for m in answer.messages for row in m.components for c in row["components"]]


@pytest.mark.parametrize(("over", "is_offered"), [(0, True), (4, True), (5, False)])
async def test_shield_is_offered_only_if_it_turns_the_hit(table, gm, ana, bo, fight, over, is_offered):
    ash = await fight("wizard")
    table.rolls(ash["ac"] - 6 + over, 1, 1)
    struck = await gm("/fight strike ogre", target="Ash")
    assert (await ana.summary())["hp"] == ash["hp"] - 6 and ("Shield" in labels(struck)) == is_offered
    if is_offered:
        await table.restart()
        assert "Only Ash's player" in await tap(bo, struck, "Shield")
        assert "Miss on Ash" in await tap(ana, struck, "Shield")
        now = await ana.summary()
        assert (now["hp"], now["ac"], now["slots"]["1"]) == (ash["hp"], ash["ac"] + 5, [3, 4])
        assert "has used this turn's action" in await gm("/fight strike ogre", target="Ash")
        await gm("/fight undo")
        now = await ana.summary()
        assert (now["hp"], now["slots"]["1"]) == (ash["hp"] - 6, [4, 4])


async def test_a_reaction_that_is_ignored_holds_nobody_up_and_then_is_too_late(table, gm, ana, fight):
    ash = await fight("wizard")
    table.rolls(ash["ac"] - 6, 1, 1)
    struck = await gm("/fight strike ogre", target="Ash")
    assert "Ash's turn" in await gm("/fight next")
    assert "too late" in await tap(ana, struck, "Shield") and (await ana.summary())["hp"] == ash["hp"] - 6


async def test_uncanny_dodge_halves_the_worst_hit_and_the_other_dice_stay(table, gm, ana, fight):
    """An owlbear rends twice at +7, for 2d8+5."""
    ash = await fight("rogue", "owlbear")
    table.rolls(18, 1, 1, 18, 8, 7)
    struck = await gm("/fight strike owlbear", target="Ash")
    assert (await ana.summary())["hp"] == ash["hp"] - 7 - 20
    await tap(ana, struck, "Uncanny Dodge")
    now = await ana.summary()
    assert (now["hp"], now["effects"]) == (ash["hp"] - 7 - 10, [])


@pytest.mark.parametrize(("d20", "countered"), [(2, True), (20, False)])
async def test_counterspell(table, gm, ana, fight, d20, countered):
    await fight("wizard", "mage")
    cast = await gm("/fight strike mage", target="Ash", ability="Fireball")
    old = offering(cast, "Defend")
    table.rolls(d20)
    answered = await tap(ana, cast, "Counterspell")
    assert ("Mage loses the spell" in answered, "defend Ash" in answered) == (countered, not countered), answered
    assert "out of date" in await ana.click(old, "Defend") and (await ana.summary())["slots"]["3"] == [1, 2]


async def test_an_inspiration_die_turns_a_miss_into_a_hit(table, gm, ana, bo, fight):
    """The fighter has +7, and the ogre AC 11."""
    await fight("fighter")
    await bo("/seed bard", name="Lyra")
    await bo("/use bardic inspiration", target="Ash")
    table.rolls(2)
    missed = await ana("/attack flail", target="ogre", options="single")
    assert (await standing(gm))["Ogre"] == 68
    table.rolls(2, 5, 5)
    assert "Bardic Inspiration 1d8 (2)" in await tap(ana, missed, "Bardic Inspiration")
    assert (await standing(gm))["Ogre"] == 68 - 9 and (await ana.summary())["effects"] == []


async def test_heroic_inspiration_rerolls_a_save_and_an_asked_check(table, gm, ana, fight):
    ash = await fight("cleric")
    for is_asked in (False, True):
        await gm("/effect add heroic inspiration", target="Ash")
        if is_asked:
            rolled, face = await gm("/gm ask dex save", dc=15, damage="10"), "Roll Dex save"
        else:
            rolled, face = await gm("/fight strike ogre", target="Ash", against="dex", dc=15, damage="10"), "Defend"
        table.rolls(2, 19)
        failed = await tap(ana, rolled, face)
        assert (await ana.summary())["hp"] == ash["hp"] - 10
        assert "Success" in await tap(ana, failed, "Heroic Inspiration")
        assert (await ana.summary())["hp"] == ash["hp"] - 5
        await ana("/hp full")


@pytest.mark.parametrize(("monster", "faces", "lost"), [("ogre", (15, 8, 8), 20), ("specter", (15, 6, 6), None)])
async def test_deflect_attacks_is_for_a_weapons_damage(table, gm, ana, fight, monster, faces, lost):
    """It takes off 1d10, the monk's Dex of +4 and its level."""
    ash = await fight("monk", monster)
    table.rolls(*faces)
    struck = await gm(f"/fight strike {monster}", target="Ash")
    assert ("Deflect Attacks" in labels(struck)) == bool(lost)
    if lost:
        table.rolls(3)
        await tap(ana, struck, "Deflect Attacks")
        assert (await ana.summary())["hp"] == ash["hp"] - (lost - 3 - 4 - 5)


@pytest.mark.parametrize(("over", "is_offered"), [(7, True), (8, False)])
async def test_cutting_words_turns_a_hit_on_a_friend(table, gm, ana, bo, fight, over, is_offered):
    ash = await fight("cleric")
    await bo("/seed bard", name="Lyra")
    await bo("/fight join", initiative=-6)
    table.rolls(ash["ac"] - 6 + over, 1, 1)
    struck = await gm("/fight strike ogre", target="Ash")
    assert ("Cutting Words" in labels(struck)) == is_offered
    if is_offered:
        table.rolls(8)
        assert "Miss on Ash" in await tap(bo, struck, "Cutting Words") and (await ana.summary())["hp"] == ash["hp"]


async def test_a_stone_goliath_shrugs_off_part_of_a_save_that_it_made(table, gm, ana):
    """Its Con is +2."""
    await gm("/campaign set", game="5e", level=5)
    await ana("/seed fighter", name="Ash")
    await ana("/race stone goliath")
    await gm("/fight start ogre")
    await ana("/fight join")
    before, struck = await ana.summary(), await gm("/fight strike ogre", target="Ash", against="dex", dc=5, damage="21")
    table.rolls(15)
    saved = await tap(ana, struck, "Defend")
    table.rolls(5)
    await tap(ana, saved, "Stone's Endurance")
    assert (await ana.summary())["hp"] == before["hp"] - (10 - 5 - 2)


async def test_seeking_spell_rerolls_a_spell_attack_and_no_other(table, gm, ana):
    await gm("/campaign set", game="5e", level=2)
    await ana("/seed sorcerer", name="Ash")
    await ana("/choose", what="metamagic", picks="seeking spell, subtle spell")
    await gm("/fight start ogre")
    table.rolls(10, 2)
    assert "Seeking Spell" not in labels(await ana("/attack dagger", target="ogre"))
    table.rolls(2, 15, 7)
    await tap(ana, await ana("/cast shocking grasp", target="ogre"), "Seeking Spell")
    assert (await standing(gm))["Ogre"] == 68 - 7


async def test_retaliation_strikes_back_once(table, gm, ana, fight):
    await fight("barbarian", level=10)
    table.rolls(15, 1, 1)
    struck = await gm("/fight strike ogre", target="Ash")
    table.rolls(10, 3, 7)
    await tap(ana, struck, "Retaliation")
    assert (await standing(gm))["Ogre"] == 68 - 7 - 5


@pytest.mark.parametrize(("against", "is_offered"), [("Frightened", True), ("charmed", True), ("poisoned", False)])
async def test_countercharm_answers_a_typed_save(table, ana, fight, against, is_offered):
    await fight("bard", level=7)
    table.rolls(2)
    failed = await ana("/check", name=f"wis save against {against}", dc=15)
    assert ("Countercharm" in labels(failed)) == is_offered
    if is_offered:
        table.rolls(3, 19)
        assert "Success" in await tap(ana, failed, "Countercharm")


async def test_countercharm_rerolls_a_friends_save_with_advantage(table, gm, ana, bo, fight):
    await fight("fighter", "lion", level=7)
    await bo("/seed bard", name="Lyra")
    await bo("/fight join", initiative=-6)
    roared = await gm("/fight strike lion", target="Ash", ability="Roar")
    table.rolls(2)
    failed = await tap(ana, roared, "Defend")
    table.rolls(3, 19)
    assert "Success" in await tap(bo, failed, "Countercharm") and (await ana.summary())["effects"] == []


@pytest.fixture
def with_a_friend(gm, bo, fight):
    async def start(seed, friend, monsters):
        await fight(seed, monsters)
        await bo("/seed", archetype=friend, name="Bram")
        await bo("/fight join", initiative=-6)
        return await bo.summary()

    return start


@pytest.mark.parametrize("ash_first", [True, False])
async def test_two_shields_answer_one_volley(table, gm, ana, bo, with_a_friend, ash_first):
    """An owlbear rends twice at +7."""
    whole = await with_a_friend("wizard", "wizard", "owlbear")
    table.rolls(*[whole["ac"] - 7, 1, 1] * 2)
    struck = await gm("/fight strike owlbear", target="Ash, Bram")
    (first, name), (second, _) = [(ana, "Ash"), (bo, "Bram")][:: 1 if ash_first else -1]
    once = await tap(first, struck, f"Shield ({name})")
    assert (await second.summary())["hp"] == whole["hp"] - 7
    await table.restart()
    twice = await tap(second, once, "Shield")
    assert "Shield" not in labels(twice)
    for now in (await ana.summary(), await bo.summary()):
        assert (now["hp"], now["slots"]["1"]) == (whole["hp"], [3, 4])
    await gm("/fight undo")
    assert ((await first.summary())["hp"], (await second.summary())["hp"]) == (whole["hp"], whole["hp"] - 7)


async def test_a_second_counterspell_follows_one_that_failed(table, gm, ana, bo, with_a_friend):
    await with_a_friend("wizard", "wizard", "mage")
    cast = await gm("/fight strike mage", target="Ash", ability="Fireball")
    table.rolls(20)
    failed = await tap(ana, cast, "Counterspell (Ash)")
    table.rolls(2)
    assert "Mage loses the spell" in await tap(bo, failed, "Counterspell")
    assert [(await each.summary())["slots"]["3"] for each in (ana, bo)] == [[1, 2]] * 2


async def test_a_rebuke_leaves_a_friend_its_shield(table, gm, ana, bo, with_a_friend):
    """A tiefling's free casting deals 2d10."""
    whole = await with_a_friend("warlock", "wizard", "owlbear")
    table.rolls(18, 1, 1, whole["ac"] - 7, 1, 1)
    struck = await gm("/fight strike owlbear", target="Ash, Bram")
    table.rolls(2, 2, 2)
    rebuked = await tap(ana, struck, "Hellish Rebuke (Ash)")
    await tap(bo, rebuked, "Shield")
    assert ((await standing(gm))["Owlbear"], (await bo.summary())["hp"]) == (59 - 4, whole["hp"])


async def test_a_rebuke_is_not_too_late_after_healing_but_a_shield_is(table, gm, ana, bo, with_a_friend):
    whole = await with_a_friend("warlock", "wizard", "owlbear")
    table.rolls(18, 1, 1, whole["ac"] - 7, 1, 1)
    struck = await gm("/fight strike owlbear", target="Ash, Bram")
    await ana("/hp +1")
    assert "too late" in await tap(bo, struck, "Shield (Bram)")
    table.rolls(2, 2, 2)
    await tap(ana, struck, "Hellish Rebuke (Ash)")
    assert (await standing(gm))["Owlbear"] == 59 - 4


async def test_two_inspirations_answer_one_miss(table, gm, ana, bo, with_a_friend):
    """The fighter has +7, and the ogre AC 11."""
    await with_a_friend("fighter", "bard", "ogre")
    await bo("/use bardic inspiration", target="Ash")
    await gm("/effect add heroic inspiration", target="Ash")
    table.rolls(2)
    missed = await ana("/attack flail", target="ogre", options="single")
    table.rolls(3)
    rerolled = await tap(ana, missed, "Heroic Inspiration")
    table.rolls(1, 5, 5)
    await tap(ana, rerolled, "Bardic Inspiration")
    assert (await standing(gm))["Ogre"] == 68 - 9 and (await ana.summary())["effects"] == []


async def test_a_save_that_needs_no_tap_can_be_answered(table, gm, ana, fight):
    ash = await fight("cleric")
    await gm("/campaign set", defend="auto")
    await gm("/effect add heroic inspiration", target="Ash")
    table.rolls(2, 19)
    await tap(
        ana, await gm("/fight strike ogre", target="Ash", against="dex", dc=15, damage="10"), "Heroic Inspiration"
    )
    assert (await ana.summary())["hp"] == ash["hp"] - 5


async def test_shield_stops_magic_missile(gm, ana, fight):
    ash = await fight("wizard", "night hag")
    cast = await gm("/fight strike night hag", target="Ash", ability="Magic Missile")
    assert "immune" in await tap(ana, cast, "Shield") and (await ana.summary())["hp"] == ash["hp"]


async def test_uncanny_dodge_and_resistance_each_halve(table, gm, ana, fight):
    ash = await fight("rogue")
    await gm("/effect add", name="Stony", target="Ash", modifiers="resist bludgeoning")
    table.rolls(15, 8, 8)
    await tap(ana, await gm("/fight strike ogre", target="Ash"), "Uncanny Dodge")
    assert (await ana.summary())["hp"] == ash["hp"] - 20 // 4


async def test_cutting_words_comes_off_a_friends_damage(table, gm, ana, bo, with_a_friend):
    await with_a_friend("cleric", "bard", "ogre")
    table.rolls(19, 8, 8, 6)
    await tap(bo, await gm("/fight strike ogre", target="Ash"), "Cutting Words (damage)")
    now = await ana.summary()
    assert now["max_hp"] - now["hp"] == 20 - 6


async def test_combat_prowess_turns_even_a_1_into_a_hit(table, gm, ana, fight):
    await fight("fighter", level=19)
    table.rolls(1)
    hit = await tap(ana, await ana("/attack flail", target="ogre", options="single"), "Boon of Combat Prowess")
    assert "Hit on Ogre ·" in hit and (await standing(gm))["Ogre"] < 68


async def test_a_counterspell_stops_only_the_spell_of_a_multiattack(table, gm, ana, fight):
    """A dryad's Vine Lash is +6, for 1d8+4."""
    ash = await fight("wizard", "dryad")
    table.rolls(19, 1)
    struck = await gm("/fight strike dryad", target="Ash", ability="Multiattack")
    table.rolls(1)
    answered = await tap(ana, struck, "Counterspell")
    assert "Dryad loses Charm Monster" in answered and "defend Ash" not in answered
    assert (await ana.summary())["hp"] == ash["hp"] - 5
