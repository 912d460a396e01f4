"""A 5e fight by taps."""

import random

import pytest

from tests.support.fighting import choose, exported, standing, tap
from tests.support.table import controls, text_of


@pytest.fixture
def panel(gm, ana):
    async def start(seed, monsters="ogre", level=5):
        await gm("/campaign set", game="5e", level=level)
        await ana("/seed", archetype=seed, name="Ash")
        await gm(f"/fight start {monsters}")
        await ana("/fight join", initiative=50)
        return await tap(ana, await gm("/fight next"), "Act")

    return start


async def go(player, panel):
    return await tap(player, panel, next(each["label"] for each in controls(panel.message) if each.get("style") == 1))


async def test_the_panel_shows_the_slots_that_are_left(ana, panel):
    chosen = await choose(ana, await panel("wizard"), "What to do", "Fireball")
    assert "Slots: 1st ●●●● · 2nd ●●● · 3rd ●●" in chosen
    assert "3rd ●○" in await go(ana, chosen)


async def test_a_damage_type_picked_on_the_panel_is_not_asked_for_again(table, gm, ana, panel):
    first = await choose(ana, await panel("sorcerer", level=1), "What to do", "Sorcerous Burst")
    assert "which choice?" in await go(ana, first)
    await choose(ana, await tap(ana, await gm("/fight show"), "Act"), "Options", "Cold damage")
    for _ in range(2):
        await gm("/fight next")
        shown = await tap(ana, await gm("/fight next"), "Act")
        table.rolls(15, 3)
        assert "takes 3 cold damage" in await go(ana, shown)


async def test_a_fireball_on_20_has_a_line_for_each_fate(table, ana, panel):
    """An ogre's Dex save is -1, and the DC is 15."""
    await panel("wizard", "20 ogres")
    table.rolls(*[5] * 8, *[15, 16] * 10)
    [message] = (await ana("/cast fireball", target="ogres")).messages
    cast, rolled, failed, made, slots = text_of(message).replace("**", "").splitlines()
    assert failed.startswith("Ogre 1 (14), Ogre 3 (14)") and failed.endswith(
        "failed · takes 40 fire damage · bloodied."
    )
    assert made.count("(15)") == 10 and "takes 20 fire damage" in made
    assert ("Fireball" in cast, "40 fire" in rolled, slots) == (True, True, "-# Slot 3: 1 of 2 left.")


async def test_divine_spark_heals_a_friend_and_harms_a_foe_by_default(table, gm, ana, bo, panel):
    first = await panel("cleric")
    await bo("/seed fighter", name="Bram")
    await bo("/fight join", initiative=1)
    healing = await choose(ana, first, "What to do", "Divine Spark (heal)")
    assert [each["label"] for each in healing.controls["Target"]["options"] if each.get("default")] == ["Bram"]
    table.rolls(6, 1)
    await go(ana, await choose(ana, healing, "What to do", "Divine Spark (radiant)"))
    assert (await standing(gm))["Ogre"] == 68 - 6 - 4


@pytest.mark.parametrize("seed", ["barbarian", "cleric", "monk", "paladin", "warlock"])
async def test_undo_restores_everything(gm, ana, panel, seed):
    rng, shown, done = random.Random(seed), await panel(seed, "ogre, troll"), 0
    await ana("/hp -9")
    turn = await ana("/use disengage")
    await gm("/fight undo")

    async def state():
        """The panel has what is left of the turn."""
        return await ana.summary(), await exported(gm), text_of((await tap(ana, turn, "Act")).message)

    before = await state()
    labels = [each["label"] for each in shown.controls["What to do"]["options"] if "More" not in each["label"]]
    for label in labels[:3] + rng.sample(labels, 5):
        name = label.partition(" ")[2].partition(" (")[0]
        command = {"🗡️": "/attack", "✨": "/cast"}.get(label.split()[0], "/use")
        for target in ({"target": "troll"}, {}):
            await ana(f"{command} {name}", **target)
            if await state() != before:
                done += 1
                await gm("/fight undo")
                assert await state() == before, label
    assert done > 2


async def test_a_toppled_monster_stands_up_from_its_panel(gm, panel):
    await panel("fighter")
    await gm("/effect add prone", target="ogre")
    shown = await choose(gm, await tap(gm, await gm("/fight next"), "Act"), "What to do", "Stand up")
    assert "no longer under Prone" in await go(gm, shown)


async def test_an_ally_claims_a_paladins_aura_as_it_defends(table, gm, bo, panel):
    await panel("paladin", level=6)
    await bo("/seed fighter", name="Bram")
    await bo("/fight join", initiative=1)
    struck = await gm("/fight strike ogre", target="Bram", against="wis", dc=15, damage="5")
    claimed = await tap(bo, struck, "☐ +2 saves in the aura")
    table.rolls(10)
    assert "+ 2 Aura of Protection" in await tap(bo, claimed, "Defend")


async def test_what_a_feature_leaves_to_the_table_is_said(ana, panel):
    await panel("paladin")
    assert "For the table: That the second target" in await ana("/lookup words of creation")
    assert "For the table: With no map, the GM gives" in await ana("/lookup defensive tactics")
    assert "Uses 2, 3 from level 4, 4 from level 10 · per day, and one at a short rest" in await ana(
        "/lookup second wind"
    )
    assert "For the table: That it is for one weapon" in await ana("/use sacred weapon")


async def test_healing_is_for_the_worst_off_and_then_the_panel_is_back_at_an_attack(ana, bo, panel):
    first = await panel("bard")
    await bo("/seed fighter", name="Bram")
    await bo("/fight join", initiative=1)
    await bo("/hp -20")
    healed = await go(ana, await choose(ana, first, "What to do", "Healing Word"))
    assert "Bram heals" in healed and "casts Vicious Mockery" in await go(ana, healed)


async def test_lookup_says_whose_turn_and_has_every_class_and_spell(ana, panel):
    await panel("fighter")
    assert "frightened (until its user's next turn)" in await ana("/lookup conjure fey")
    assert "Spellcasting (Wizard" in await ana("/lookup spellcasting")
    assert "Level 5 Mass Healing Word, Revivify" in await ana("/lookup life domain spells")
    assert "one creature at a time" in await ana("/lookup quivering palm")


async def test_a_higher_slots_area_targets_and_time_are_told(ana, panel):
    await panel("wizard")
    assert "Level 3 Area: sphere 60 ft" in await ana("/lookup fog cloud")
    assert "Level 4 Targets: 3" in await ana("/lookup hold person")
    assert "Level 6 Lasts: 10 minutes" in await ana("/lookup dominate person")
    await ana("/race", race="Mistborn (casts fog cloud)", custom=True)
    assert "sphere 40 ft" in await ana("/cast fog cloud", slot=2)


async def test_a_summons_acts_right_after_its_caster(gm, ana, bo, panel):
    await panel("sorcerer", level=9)
    await bo("/seed fighter", name="Bram")
    await bo("/fight join", initiative=50)
    await ana("/cast summon dragon", choice="fire")
    assert list((await standing(gm, "initiative")).items())[:3] == [("Ash", 50), ("Draconic Spirit", 50), ("Bram", 50)]
    assert "Draconic Spirit's turn" in await gm("/fight next")
    await ana("/fight join", initiative=-9)
    assert (await standing(gm, "initiative"))["Draconic Spirit"] == -9


async def test_lookup_gives_both_the_save_and_the_hit_point_limit(gm):
    await gm("/campaign set", game="5e")
    assert "Con save DC 10 at 0 hit points or fewer" in await gm("/lookup Will-o'-Wisp")


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("mystic arcanum", "A level 9 spell"),
        ("Magic Initiate", "Two Druid cantrips"),
        ("colossus slayer", "1d8 more"),
        ("Fighter Subclass", "At level 3"),
        ("giant ancestry", "Stone's Endurance"),
    ],
)
async def test_a_feature_is_looked_up_by_the_name_that_the_rules_give_it(gm, name, says):
    await gm("/campaign set", game="5e")
    assert says in await gm(f"/lookup {name}")


async def test_a_monsters_own_ability_needs_no_target_and_its_parry_no_tap(table, gm, ana, panel):
    await panel("fighter", "goblin warrior, knight", level=1)
    asked = await gm("/fight strike", attacker="goblin", ability="nimble escape")
    assert "gains Disengage" in await gm.click(asked, "Disengage")
    await gm.refused("/fight strike", "Say whom it strikes", attacker="goblin")
    table.rolls(13)
    answer = await ana("/attack", weapon="javelin", target="knight")
    assert "Miss" in answer and "turns the hit with Parry" in answer
