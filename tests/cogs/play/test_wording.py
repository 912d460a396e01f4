"""What replies say in an evening outside a fight."""

import pytest

from cogs.sheets.effect_text import modifier_words
from rules.errors import RuleError
from rules.games.swords_and_magic.spells import find_spell
from tests.support.books import BUILT_IN
from tests.support.playing import seed


def test_modifiers_read_as_english():
    assert modifier_words(BUILT_IN.spells["Haste"].effects[0].modifiers) == (
        "+1 extra attack, +1 attack, +1 dodge AC, +1 Reflexes, +30 ft speed, can at most double speed"
    )
    prone = modifier_words(BUILT_IN.effects.find("prone").modifiers)
    assert "disadvantage on attack in melee" in prone and "+4 AC against ranged attacks" in prone


def test_an_unknown_spell_is_answered_with_the_casters_own():
    with pytest.raises(RuleError, match=r"Yours are: Cure Wounds; Protection\.$"):
        find_spell(seed("cleric").profile, "bless me")


async def test_an_evening_is_told_once_and_truly(table, gm, ana, bo):
    await ana("/seed bard", name="Lute")
    await bo("/seed barbarian", name="Grok")
    table.rolls(1, 1)
    sung = await ana("/check inspire courage")
    assert sung.text.count("morale attack") == 1 and "Grok gains Inspire Courage" in sung and "/effect remove" in sung
    assert "5 rounds more" not in await ana("/check inspire courage")
    await bo("/effect add Lucky", modifiers="+2 attack", duration="1 round")
    weaker = await bo("/effect add Lucky", modifiers="+1 attack", duration="1 round")
    assert "already has Lucky (1 round): +2 attack" in weaker and "the stronger" in weaker
    assert "a reminder. Did you mean Poison" in await bo("/effect add poisoned", duration="2 rounds")
    assert "Under Inspire Courage, Lucky, poisoned" in await gm("/party")
    assert "Grok is no longer under Lucky and poisoned." in await gm("/gm pass 1 minute")
    assert "Greataxe to hit: +13/+8" in await bo("/why attack")
    assert "Initiative: +1" in await bo("/why initiative")
    assert "+13 from 2 Hit Dice" in await bo("/why hp")
    await bo.refused("/attack", "leave the target out", target="goblin")
    await bo.refused("/hp -1", "commas", target="Lute and Grok")
    assert "Empowered +2 tiers" in await bo("/lookup empowered") and "Three successes" in await bo(
        "/lookup death saves"
    )
    rested = await gm("/gm rest short rest")
    assert "Grok is no longer under Inspire Courage; is at full health already: HP 17/17." in rested
    assert "defends with Will" in await bo("/check will save")
    await ana.refused("/cast inspire", 'no spell called "inspire". Did you mean Inspire Courage?')
    assert "`/check rage`" in (await bo("/lookup rage")).markdown
    assert "only a reminder" in await bo("/effect add restrained")
    assert "misses half of its attacks" in await bo("/effect add blind")
    assert (await bo("/effect add prone", target="Lute")).text.count("Prone") == 1
    assert "kills outright" not in await bo("/hp -33")
    assert "Grok is dying, so nothing is applied" in await bo("/check str")
    assert "8 or more past 0" in await ana("/hp -16")


async def test_the_party_is_a_target_outside_a_fight_too(gm, ana, bo):
    await ana("/seed bard", name="Lute")
    await bo("/seed barbarian", name="Grok")
    await gm("/effect add prone", target="The Party")
    assert [(await player.summary())["effects"] for player in (ana, bo)] == [["Prone"], ["Prone"]]
