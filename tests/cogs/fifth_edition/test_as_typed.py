"""A 5e character, as someone who knows the game and not the bot makes one."""

import pytest

from tests.support.fighting import choose


@pytest.fixture(autouse=True)
async def level_7(gm):
    await gm("/campaign set", game="5e")
    await gm("/campaign set", level=7)


async def figures(player, *keys):
    summary = await player.summary()
    return tuple(summary[key] for key in keys)


async def test_a_class_is_given_with_its_levels(ana):
    assert "/class cleric 7" in await ana("/class cleric")
    for typed, classes in {
        "Level 7 Cleric": {"Cleric": 7},
        "paladin 2 / warlock 5": {"Paladin": 2, "Warlock": 5},
        "fighter1 and wizard3": {"Fighter": 1, "Wizard": 3},
    }.items():
        await ana.does(f"/class {typed}")
        assert await figures(ana, "classes") == (classes,)
    await ana.refused("/class cleric 8", "has earned level 7")
    for typed in ("cleric, rogue", "cleric 2, rogue", "cleric 0", "cleric 2, cleric 3"):
        await ana.refused(f"/class {typed}", "Name each class once, with its levels")
    await ana.refused("/class artificer 3", "A GM can add a class as a pack")
    await ana("/seed paladin")
    await ana.refused("/class paladin 2, wizard 5", "Wizard needs Intelligence 13")
    both = await ana("/class paladin 2, warlock 5", subclass="Fiend Patron")
    assert "Paladin 2 / Warlock 5 (Fiend Patron)" in both and "This drops" in both
    await ana.click(both, "Undo")
    assert await figures(ana, "classes", "problems") == ({"Paladin": 7}, [])


async def test_multiclassing_and_rolling_by_taps(table, gm, ana, bo):
    await ana.does("/seed paladin", "/character finish")
    award = await gm("/gm award", level=9)
    page = await ana.click(award, "Multiclass or roll…")
    offered = [each["label"] for each in page.controls["With fixed hit points"]["options"]]
    assert page.private and offered == ["Paladin 8", "Barbarian 1", "Bard 1", "Fighter 1", "Sorcerer 1", "Warlock 1"]
    table.rolls(3)
    rolled = await ana.pick(page, "With hit points rolled in public", "Warlock 1")
    assert rolled.public and "a roll of 3 on a d8" in rolled
    assert "has changed since" in await ana.pick(page, "With fixed hit points", "Bard 1")
    fixed = await ana.pick(await ana.click(rolled, "Multiclass or roll…"), "With fixed hit points", "Paladin 8")
    assert "a fixed 6" in fixed and await figures(ana, "classes") == ({"Paladin": 8, "Warlock": 1},)
    assert "No level is due" in await ana.click(award, "Multiclass or roll…")

    await bo.does("/class fighter", "/buy str 15 dex 14")
    page = await bo.click(await bo("/build"), "Multiclass or roll…")
    assert "Pick a species" in (await bo.pick(page, "With fixed hit points", "Rogue 1")).controls
    assert await figures(bo, "classes") == ({"Fighter": 1, "Rogue": 1},)


async def test_a_species_is_called_one_and_can_be_written_in_by_taps(ana):
    assert "no traits" not in await ana.refused("/race aasimar", 'no species called "aasimar"')
    elf = await ana("/race elf")
    assert "the species Elf" in elf and "Left to choose: lineage (Elf)" in elf and "Choose…" in elf.controls
    form = await ana.pick(await ana("/build"), "Pick a species", "Write in…")
    written = await ana.submit(form, name="Starborn", details="Speed 35 ft\n60 ft darkvision\nPerception proficiency")
    assert "Starborn (+5 speed, +60 darkvision, proficient in Perception)" in written
    assert await figures(ana, "race", "speed") == ("Starborn", 35)


@pytest.mark.parametrize(
    ("what", "typed", "read"),
    [
        ("spells", "-bless, Barbs (1st-level, 1 reaction, 60 feet)", "level 1, reaction, range 60 ft"),
        ("spells", "-bless, Ray (lvl 2, action, ritual, ranged spell attack)", "level 2, ritual, attack"),
        ("spells", "-bless, Knell (Wisdom saving throw, 2d8 necrotic damage)", "level 1, 2d8 necrotic, wis save"),
        ("feat", "Steady (advantage on concentration)", "advantage con save for concentration"),
        (
            "feat",
            "Sly (proficient in stealth, insight, and con saves, 2 uses)",
            "proficient in Stealth and Insight and con save, 2 uses per day",
        ),
        ("feat", "Warded (resistance to fire, cold)", "resist fire, resist cold"),
        ("feat", "Lucky (prof/long rest)", "prof uses per day"),
        ("feat", "Lucky (once per short rest)", "1 uses per short rest"),
        (
            "feat",
            "Wary (casts protection from evil and good and sleep)",
            "casts Protection from Evil and Good and Sleep",
        ),
    ],
)
async def test_a_write_in_is_read_in_its_books_words(ana, what, typed, read):
    await ana("/seed cleric")
    await ana("/class cleric", subclass="Dusk Domain", custom=True)
    await ana("/choose spells (Cleric)", picks="none")
    await ana("/choose spells (Cleric)", picks="bless, bane")
    assert f"({read})" in await ana(f"/choose {what}", picks=typed, custom=True)


async def test_what_a_write_in_gives_counts_as_the_books_does(ana, bo):
    await ana.does("/class paladin 7", "/race orc", "/buy str 15 dex 10 con 13 int 8 wis 10 cha 15")
    await ana("/background soldier", boosts="str 2, con 1")
    await ana("/choose feat", picks="Poised (+1 cha, proficient in dex saves, casts misty step)", custom=True)
    await ana.refused("/choose feat", "is a second", picks="Twin (1d8 fire, 1d8 cold)", custom=True)
    await bo.imports(await ana.export())
    for player in (ana, bo):
        scores, saves = await figures(player, "scores", "saves")
        assert (scores["cha"], saves["dex"]) == (16, 0 + 3 + 3)  # Dex, proficiency, and an aura of Charisma 16.
        assert "Misty Step" in await player("/spells")
    await ana("/choose feat", picks="Huge (+4 str)", custom=True)
    assert (await ana.summary())["scores"]["str"] == 20


async def test_a_written_in_cantrip_grows(ana):
    await ana("/seed wizard")
    await ana("/choose cantrips (Wizard)", picks="swap ray of frost for Knell (d8+1 necrotic, wis save)", custom=True)
    assert "2d8+1 necrotic" in await ana("/sheet")
    await ana("/choose cantrips (Wizard)", picks="-knell, Boom (90d8 fire, dex save)", custom=True)
    assert "90d8 fire" in await ana("/sheet")


async def test_the_recommendation_shown_is_the_one_taken(ana):
    await ana.does("/class wizard", "/background sage")
    panel = await ana("/choose boosts")
    assert "Recommended: Int +2, Con +1" in panel
    assert "boosts (Sage): Int +2, Con +1" in await ana.click(panel, "⭐ Take recommended")


async def test_one_spell_too_many_does_not_replace_a_feats_spell(ana):
    await ana.does("/seed cleric", "/character finish")
    await ana.refused("/choose spells", "or swap one", picks="bane")
    swapped = await ana("/choose prepared spells", picks="Replace Command with Speak with Dead")
    assert "Speak with Dead" in swapped and "Command" not in swapped
    swapped = await ana("/choose spells", picks="replace speak with dead with bane")
    assert "Bane" in swapped and "Dead" not in swapped
    assert "Magic Initiate" in await ana("/choose spells (Magic Initiate, Cleric)", picks="inflict wounds")


async def test_a_choice_that_is_not_there_has_a_way_out(ana):
    await ana("/class paladin")
    await ana.refused("/choose feat", "/level brings more choices", picks="alert")
    await ana.refused("/choose species", "/race", picks="elf")
    await ana("/class paladin 3")
    assert "Oath of Devotion" in await ana("/choose oath", picks="devotion")


async def test_a_new_wizards_book_holds_only_what_its_levels_could_have_added(ana):
    """Levels 3 to 7 add ten spells that may be of level 2 or more, and level 7 two that may be of level 4."""
    await ana("/class wizard 7")
    await ana.refused("/choose spellbook", "only 2 of its spells", picks="polymorph, banishment, blight")
    await ana("/choose spellbook", picks="polymorph, banishment, fireball, fly, haste, slow")
    await ana.refused("/choose spellbook", "only 6 of its spells can be above level 2", picks="counterspell")
    panel = await choose(ana, await ana("/choose spellbook"), "Pick spellbook", "Misty Step")
    await ana.click(panel, "Choose for me")
    assert await figures(ana, "problems") == ([],)


async def test_a_warlock_swaps_one_arcanum_a_level(gm, ana):
    await gm("/campaign set", level=13)
    await ana.does("/seed warlock", "/character finish")
    assert "Eyebite" in await ana("/choose arcanum 6", picks="eyebite")
    await ana.refused("/choose arcanum 7", "this level's swap is made", picks="forcecage")


async def test_an_import_names_the_experience_that_it_claims(gm, ana, bo):
    await ana.does("/seed rogue", "/character finish")
    await gm("/gm award", level=8)
    assert "34,000 XP awarded" in await bo.imports(await ana.export())
