"""Each of the book's archetypes uses every power and spell on its sheet through the bot, with taps alone."""

import pytest

from tests.support.books import BUILT_IN
from tests.support.fighting import choose, tap

pytestmark = pytest.mark.slow

# For each: whom to aim at, what to pick when asked, and the words of the result. The figures are the book's.
USES = {
    "Acid Splash": ("Ogre", "", "Ogre takes 3 acid damage"),
    "Alarm": ("", "", "Wards a 20-ft radius"),
    "Animal Companion": ("", "Wolf", "Wolf fights beside Vex"),
    "Burning Hands": ("Ogre", "", "Ogre takes 3 fire damage"),
    "Charm": ("Orc", "", "Orc gains Charm (1 hour): stays out of the fight"),
    "Cure Wounds": ("Vex", "", "Vex spends 1 Hit Die and heals 5"),
    "Enlarge Person": ("Vex", "", "Str 15 → 17"),
    "Fly (self)": ("", "", "Speed 30 ft → 60 ft"),
    "Identify": ("", "", "Learn one magic item's powers"),
    "Inspire Courage": ("", "", "+1 morale attack and damage"),
    "Invisibility": ("Vex", "", "Vex gains Invisibility (1 minute): invisible"),
    "Lightning Bolt": ("Ogre", "", "Ogre takes 15 electricity damage"),
    "Mage Armor": ("Vex", "", "AC +1 → +5"),
    "Magic Fang": ("Vex", "", "+1 enhancement attack and damage with natural weapons"),
    "Magic Missile": ("Ogre", "", "Ogre takes 4 force damage"),
    "Magic Weapon": ("Vex", "", "+1 enhancement attack and damage with held weapons"),
    "Protection": ("Vex", "Evil", "+2 deflection AC against evil"),
    "Rage": ("", "", "+2 Str and Con, +1 Will, -1 AC"),
    "Shield": ("", "", "+4 armor AC, immune to magic missile"),
    "Shield, Deflecting": ("Vex", "", "Vex gains Shield, Deflecting (1 minute): +2 deflection AC"),
    "Summon Nature's Ally": ("", "Wolf", "Wolf joins the party"),
    "Telekinesis": ("Ogre", "Trip", "Ogre gains Prone"),
    "Turn Undead": ("Ghoul", "", "Ghoul gains Turned (1 minute)"),
    "Wild Shape": ("", "Wolf", "has the form of a medium animal"),
}
ROLLED_TO_HIT = ("Acid Splash", "Burning Hands", "Charm", "Lightning Bolt", "Telekinesis", "Turn Undead")
DICE = {"Acid Splash": [3], "Burning Hands": [3], "Cure Wounds": [3], "Lightning Bolt": [3] * 5, "Magic Missile": [3]}


def usable(seed):
    skills = map(BUILT_IN.skills.find, BUILT_IN.seeds.entries[seed].skills)
    return [each.name for each in skills if each.spell or each.activated or each.name in BUILT_IN.powers]


@pytest.mark.parametrize("seed", BUILT_IN.seeds.entries)
async def test_every_power_and_spell_is_used_from_the_panel(table, gm, ana, seed):
    await ana(f"/seed {seed}", name="Vex")
    await ana("/hp -6")
    started = await gm("/fight start ogre, orc, ghoul")
    await ana.click(started, "Join")
    panel = await ana.click(started, "Act")
    listed = [each["label"] for each in panel.controls["What to do"]["options"]]
    assert {label[2:] for label in listed if label[0] in "✨🔥"} == set(usable(seed))
    for name in usable(seed):
        target, choice, result = USES[name]
        label = next(each for each in listed if each[2:] == name)
        panel = await ana.pick(await ana.click(started, "Act"), "What to do", label)
        if target:
            panel = await choose(ana, panel, next(each for each in panel.controls if each.startswith("Target")), target)
        table.rolls(*[1] * (name != "Animal Companion"), *[19] * (name in ROLLED_TO_HIT), *DICE.get(name, ()))
        done = await ana.click(panel, next(each for each in panel.controls if each.startswith(("Cast", "Use"))))
        done = await tap(ana, done, choice) if choice else done

        assert result in done and done.public, (name, done)
        await gm("/fight undo")


@pytest.mark.parametrize(
    ("choice", "result"),
    [
        ("Force", "Vex concentrates on Telekinesis (force)"),
        ("Maneuver", "Vex concentrates on Telekinesis (maneuver)"),
        ("Shove", "Ogre is pushed 5 ft"),
        ("Grapple", "Ogre gains Grappling"),
        ("Hurl objects", "Ogre takes 4 bludgeoning damage"),
        ("Hurl creatures", "Ogre takes 4 bludgeoning damage"),
    ],
)
async def test_choices_with_and_without_a_target_work_from_one_panel(table, gm, ana, choice, result):
    await ana("/seed mystic duelist", name="Vex")
    started = await gm("/fight start ogre")
    await ana.click(started, "Join")
    asked = await ana.click(await choose(ana, await ana.click(started, "Act"), "What to do", "Telekinesis"), "Cast")
    table.rolls(1, 18, 4)
    assert result in await tap(ana, asked, choice)
