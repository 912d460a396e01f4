"""Making and advancing a 5e character, through the bot."""

import subprocess
import sys

import pytest

from tests.support.fighting import choose

PACK = """
name = "Far Shores"

[classes.Tinker]
hit_die = 8
start.proficiencies = ["int save", "con save", "simple weapons", "tinker's tools"]
start.choices.skills = { kind = "proficiency", count = 2, among = ["arcana", "history", "investigation"] }
[classes.Tinker.features.Gadgets]
slots = "half"
casting = "int"
choices.spells = { kind = "spell", count = 2, among = ["wizard", "cure wounds"] }

[subclasses."Storm Knight"]
subclass_of = "fighter"
features."Storm Magic" = { level = 3, slots = "third", casting = "int", spells = { 3 = ["thunderwave"] } }
features.Squall = { level = 3, modifiers = "+5 speed", use = { uses = "prof", damage = "1d6 thunder" } }

[races."Sea Elf"]
lineage_of = "elf"
features.Gills = { summary = "You breathe water.", modifiers = "resist cold" }

[backgrounds.Sailor]
boosts = ["str", "dex", "wis"]
feats = ["hardy"]
proficiencies = ["acrobatics", "perception", "navigator's tools"]

[feats.Hardy]
category = "origin"
modifiers = "+2*level max hp"
"""


@pytest.fixture(autouse=True)
async def fifth(gm):
    await gm("/campaign set", game="5e")


async def figures(player, *keys):
    summary = await player.summary()
    return tuple(summary[key] for key in keys)


async def test_the_worked_fighter_from_level_1_to_5(gm, ana):
    await ana.does("/class fighter", "/race dwarf", "/buy str 15 dex 14 con 13 int 8 wis 10 cha 12")
    assert "Str +2, Con +1" in await ana("/background soldier", boosts="str 2, con 1")
    await ana.refused("/character finish", "yet to choose")
    await ana("/choose equipment (Fighter)", picks="a")
    assert await figures(ana, "max_hp", "ac") == (13, 16)
    left = await ana("/choose fighting style", picks="defense")
    assert left.private and "skills (Fighter)" in left
    await ana.click(left, "Choose for me")
    await ana.does("/character finish")
    summary = await ana.summary()
    assert list(summary["scores"].values()) == [17, 14, 14, 8, 10, 12] and summary["ac"] == 17
    assert (summary["saves"]["str"], summary["saves"]["con"], summary["skills"]["Athletics"]) == (5, 4, 5)
    why = await ana("/why greatsword")
    assert "+5" in why and "2d6+3 slashing" in why
    why = await ana("/why ac")
    assert "Chain Mail" in why and "Defense" in why

    await ana.refused("/level", "has 0 XP, and level 2 takes 300")
    await ana.refused("/gm award", "GM", xp=300)
    await gm.refused("/gm award", "/gm award xp:300 or level:2", xr=5)
    assert "1 short of level 2" in await gm("/gm award", xp=299)
    award = await gm("/gm award", xp=1)
    second = await ana.click(award, "Level up")
    assert award.pinged == {ana.id} and second.public and "Action Surge" in second and "22 (+9" in second
    assert "No level is due" in await ana.click(award, "Level up")
    await gm("/gm award", level=5)
    assert "Left to choose: subclass (Fighter)" in await ana("/level")
    await ana.does("/level", "/level")
    await ana("/choose feat", picks="str 2")
    assert await figures(ana, "max_hp", "proficiency", "xp", "hit_dice") == (49, 3, 6500, [5, 5])
    assert await figures(ana, "open_choices") == (["masteries (Fighter)", "subclass (Fighter)"],)
    assert "+7" in await ana("/why greatsword")
    await ana("/class fighter", subclass="champion")
    await ana.refused("/class wizard", "its build is fixed")
    await ana.refused("/choose feat", "is settled", picks="alert")


@pytest.mark.parametrize(
    "settings", [{}, {"level": 20}, {"table": "weighted"}, {"table": "off"}, {"budget": "20", "seeds": False}]
)
async def test_three_taps_make_a_legal_character(gm, ana, settings):
    if settings:
        await gm("/campaign set", **settings)
    panel = await ana.pick(await ana("/build"), "Pick a class", "Wizard")
    panel = await ana.click(await ana.click(panel, "Choose for me"), "Finish")
    if "Finish anyway" in panel.controls:
        await ana.click(panel, "Finish anyway")
    summary = await ana.summary()
    assert (summary["status"], summary["classes"]) == ("playing", {"Wizard": settings.get("level", 1)})
    assert max(summary["scores"], key=summary["scores"].get) == "int"
    for line in ("/sheet", "/spells", "/choose", "/party"):
        assert "Wizard" in await ana(line)


async def test_a_character_of_ones_own_by_taps(ana):
    """A menu counts one tap to open it, one for each pick, and one to close it if it takes several."""
    panel, taps = await ana("/build"), 0
    for step in [
        *(("Pick a class", "Fighter"), ("Pick a background", "Criminal"), ("Pick a species", "Goliath")),
        *("Use the array", "Dexterity", "Constitution", "Wisdom", "Strength", "Charisma", "◂ Back", "Choices (8)"),
        *(("Pick lineage", "Frost Goliath"), ("Pick boosts", "Dexterity +2", "Intelligence +1"), "B"),
        *("B", "Archery", ("Pick masteries", "Longbow", "Dagger", "Dart"), ("Pick skills", "History", "Insight")),
        *(("Pick languages", "Giant", "Orc"), "Finish"),
    ]:
        panel = await (ana.click(panel, step) if isinstance(step, str) else choose(ana, panel, *step))
        taps += 1 if isinstance(step, str) else len(step) + (len(step) > 2)
        assert "⚠️" not in panel.message.embeds[0].fields[-1].value if panel.message.embeds else True
    summary = await ana.summary()
    assert taps < 40 and (summary["status"], summary["race"], summary["speed"]) == ("playing", "Frost Goliath", 35)
    assert (summary["scores"]["dex"], summary["ac"], summary["initiative"], summary["coins_cp"]) == (17, 15, 5, 6100)


async def test_the_panel_pages_takes_picks_back_and_ignores_an_old_tap(table, gm, ana):
    await gm("/campaign set", level=3)
    await ana("/seed wizard")
    panel = await ana.pick(await ana("/choose spellbook"), "Take a pick back", "Scorching Ray")
    assert "Scorching Ray from spells (Wizard), as it is not in the spellbook" in panel
    panel = await ana.pick(panel, "Pick spellbook", "More ▸")
    menu = panel.controls["Pick spellbook"]
    await table.restart()
    await ana.pick(panel, "Pick spellbook", menu["options"][2]["label"])
    before = table.stored()
    assert "has changed since" in await ana.replay(panel, menu, menu["options"][3]["value"])
    assert table.stored() == before
    assert "Nothing is left to choose" in await ana.click(await ana("/choose"), "⭐ Take recommended")


async def test_a_change_says_what_it_drops_and_can_be_undone(gm, ana):
    await gm("/campaign set", level=4)
    await ana("/seed rogue")
    await ana("/choose feat", picks="grappler")
    before = await ana.export()
    changed = await ana("/class wizard")
    assert "This drops skills (Rogue)" in changed and "starts again at level 1" in changed
    gear, coins = await figures(ana, "gear", "coins_cp")
    assert ("Shortbow" in gear, gear["Dagger"], coins) == (False, 2, 1600)  # What the background gave stays.
    await ana.click(changed, "Undo")
    assert await ana.export() == before
    lower = await ana("/buy dex 10")
    assert "Grappler from feat (Rogue 4), as it needs Strength 13 or Dexterity 13" in lower
    await ana.click(lower, "Undo")
    await ana.does("/seed rogue", "/seed cleric", "/seed rogue")
    assert await figures(ana, "gear", "coins_cp") == (before["summary"]["gear"], 2400)


async def test_starting_gold_that_is_spent_cannot_be_traded_for_the_kit(ana):
    await ana("/seed fighter")
    await ana("/choose equipment (Fighter)", picks="gold")
    await ana.does("/gear buy longbow")
    await ana.refused("/choose equipment (Fighter)", "32 gp short", picks="A")


@pytest.mark.parametrize("in_play", [False, True])
async def test_undo_never_buys_a_second_roll(table, gm, ana, in_play):
    await ana.does("/seed fighter", *(["/character finish"] if in_play else []))
    await gm("/gm award", level=2)
    table.rolls(1, 10)
    rolled = await ana("/level", hp="roll")
    assert rolled.public and "a roll of 1 on a d10" in rolled
    for hp in ("roll", "fixed"):
        await ana.click(rolled, "Undo")
        assert await figures(ana, "level") == (1,)
        await ana.refused("/level barbarian", "a level has one roll", hp="roll")
        rolled = await ana("/level", hp=hp)
        assert "its earlier roll of 1" in rolled and await figures(ana, "max_hp") == (17,)


async def test_a_level_7_character_from_other_books(gm, ana, bo):
    await gm("/campaign set", level=7)
    await ana("/seed cleric")
    await ana("/race Starborn (resist radiant, +5 speed, heals 3d4, 1 use)", custom=True)
    await ana("/class cleric", subclass="Dusk Domain (+1 ac, prof uses per short rest)", custom=True)
    await ana("/choose feat", picks="Hardy (+2*level max hp)", custom=True)
    await ana("/choose cantrips", picks="-thaumaturgy, Grave Bell (1d8 necrotic, wis save)", custom=True)
    await ana.refused("/choose spells", "this takes level 1 to 4", picks="-command, Doom (level 5)", custom=True)
    await ana.refused("/choose spells", "is not a modifier", picks="-command, Doom (very big)", custom=True)
    await ana("/choose spells", picks="-command, Sharp Word (level 1, reaction)", custom=True)
    form = await ana.click(await ana.pick(await ana("/choose spells"), "Take a pick back", "Hold Person"), "Write in…")
    await ana.submit(form, name="Mending Aura", details="level 3, heals 2d6, concentration")
    # 8 and six 5s, Con +1 seven times, and 14. Chain shirt 13, Dex -1, shield 2, and 1.
    assert await figures(ana, "problems", "max_hp", "ac", "speed", "race") == ([], 59, 15, 35, "Starborn")
    assert (await figures(ana, "uses"))[0].items() >= {"Dusk Domain": [3, 3], "Starborn": [1, 1]}.items()
    spells = await ana("/spells")
    assert all(name in spells for name in ("Grave Bell", "Sharp Word", "Mending Aura"))
    request = await ana("/character finish")
    assert "asks a GM to approve" in request and "not yet approved" in request
    await gm.click(request, "Approve")
    assert "not yet approved" not in await ana("/sheet")

    await gm("/gm award", level=8)
    await ana("/level")
    asked = (await ana("/choose feat", picks="Fleet (+10 speed)", custom=True)).public[0]
    assert await figures(ana, "speed") == (45,) and "not yet approved" in await ana("/sheet")
    assert "GM" in await bo.click(asked, "Approve")
    assert "approves Fleet (+10 speed)" in await gm.click(asked, "Approve")

    await bo.imports(await ana.export())
    assert await figures(bo, "max_hp", "speed", "level") == (67, 45, 8)
    assert "not yet approved" in await bo("/sheet")


async def test_a_subclass_that_is_named_early_waits_for_its_level(gm, ana):
    await ana("/seed wizard")
    await ana.refused("/class wizard", "Thief is for a Rogue", subclass="thief")
    assert "takes Evoker at level 3" in await ana("/class wizard", subclass="evoker")
    await gm("/gm award", level=3)
    await ana("/level")
    assert "Potent Cantrip" in await ana("/level")


async def test_a_pack_adds_to_every_list_and_travels_with_an_export(table, gm, ana):
    added = await gm("/homebrew add", file=("shores.toml", PACK.encode()))
    assert "Tinker" in added, added
    await gm("/campaign set", level=3)
    await ana("/seed fighter")
    await ana("/class fighter", subclass="storm knight")
    await ana("/race elf")
    await ana("/choose lineage", picks="sea elf")
    await ana.click(await ana("/background sailor", boosts="str 2, dex 1"), "Choose for me")
    keys = ("race", "max_hp", "speed", "slots", "spell_dc", "uses")
    expected = ("Sea Elf", 31, 35, {"1": [2, 2]}, 9, {"Second Wind": [2, 2], "Action Surge": [1, 1], "Squall": [2, 2]})
    assert await figures(ana, *keys) == expected
    elsewhere = table.another_server()
    await elsewhere.gm("/campaign set", game="5e", level=3)
    await elsewhere.ana.imports(await ana.export())
    assert await figures(elsewhere.ana, *keys) == expected
    await ana("/class tinker")
    assert "Cure Wounds, Shield" in await ana("/choose spells", picks="cure wounds, shield")
    wrong = PACK.replace("thunderwave", "thunder wafer").encode()
    assert "Thunderwave" in await gm("/homebrew add", file=("shores.toml", wrong))


async def test_bans(gm, ana):
    await ana("/seed wizard")
    assert "Drafts that now have problems" in await gm("/campaign set", banned="elf, sleep, monk, sage, alert")
    await ana.refused("/character finish", "Sleep is banned")
    for line in ("/class monk", "/seed monk", "/race wood elf"):
        await ana.refused(line, "banned")
    await ana("/seed wizard")
    assert await figures(ana, "problems") == ([],) and "Sleep" not in await ana("/spells")
    await ana("/seed rogue")
    assert await figures(ana, "problems") == ([],)
    assert "Monk" not in await ana.completes("class", "name")


async def test_autocomplete_offers_what_can_be_sent(ana):
    await ana.does("/class wizard", "/background sage")
    assert "skills (Wizard)" in await ana.completes("choose", "what", "sk")
    offered = await ana.completes("choose", "picks", "insight, na", what="skills")
    assert "Insight, Nature" in await ana("/choose skills", picks=offered["insight, Nature"])
    assert "Arcana" not in await ana.completes("choose", "picks", what="skills")
    assert "Int +2" in await ana(
        "/choose boosts", picks=next(iter(await ana.completes("choose", "picks", what="boosts")))
    )
    assert list(await ana.completes("level", "class")) == ["Wizard"]


async def test_lookup(ana):
    for name, saying in {
        "rogue": "Sneak Attack",
        "life domain": "Cleric subclass",
        "sage": "Magic Initiate (Wizard)",
        "grappler": "Needs level 4",
        "wood elf": "Fey Ancestry",
        "second wind": "regain 1d10",
        "longsword": "or 1d10 in two hands",
        "half plate": "15 + Dex (up to 2)",
    }.items():
        assert saying in await ana(f"/lookup {name}")


async def test_another_game_has_none_of_these_commands(table):
    other = table.another_server()
    await other.ana.refused("/class fighter", "which has no /class")
    await other.ana("/seed rogue")
    await other.gm.refused("/gm award", "/gm award xr:5", xp=300)


def test_a_process_that_serves_no_5e_campaign_does_not_read_its_book(tmp_path):
    script = """
import asyncio, pathlib, sys
from rules.content.book import _read
from tests.support.table import open_table

async def play():
    async with open_table(pathlib.Path(sys.argv[1])) as table:
        for line in ("/seed rogue", "/sheet", "/help", "/lookup elf", "/class fighter", "/campaign list"):
            await table.gm(line)
        await table.gm.completes("campaign set", "game")
        print("5e" in _read)
        await table.another_server().gm("/campaign set", game="5e")
        print("5e" in _read)

asyncio.run(play())
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "own.db"], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["False", "True"]


async def test_a_lineages_entry_gives_its_own_speed(gm):
    await gm("/campaign set", game="5e")
    entry = await gm("/lookup wood elf")
    assert "35 ft" in entry and "30 ft" not in entry
