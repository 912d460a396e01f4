import discord
import pytest

from tests.support import printed

SIX_ROLLS = [6, 5, 4, 1, 3, 3, 3, 3, 6, 6, 6, 2, 1, 2, 3, 4, 5, 5, 2, 2, 4, 4, 5, 1]
TOTALS = [15, 9, 18, 9, 12, 13]


async def scores(player):
    return list((await player.summary())["scores"].values())


async def test_the_four_commands_and_a_restart(table, ana):
    table.rolls(*SIX_ROLLS)
    rolled = await ana("/roll 4d6")
    assert rolled.public and "first four dice sum to 16" in rolled and await scores(ana) == TOTALS
    bought = await ana("/buy str 16")
    assert bought.private and "costs 10 points" in bought and "5 left" in bought and "Undo" in bought.controls
    assert await scores(ana) == [16, 10, 10, 10, 10, 10]
    assert (await ana("/seed rogue")).public
    sheet = await ana("/sheet")
    assert sheet.public and "Rapier +10/+5 · 1d6+2" in sheet and "Stealth +7" in sheet and "Spells" not in sheet
    await table.restart()
    assert (await ana("/sheet")).text == sheet.text
    assert await ana.summary() == {
        "name": "Rogue",
        "game": "swords-and-magic",
        "status": "draft",
        "race": None,
        "companions": [],
        "scores": {"str": 10, "dex": 15, "con": 10, "int": 14, "wis": 10, "cha": 13},
        "modifiers": {"str": 0, "dex": 2, "con": 0, "int": 2, "wis": 0, "cha": 1},
        "points_spent": 15,
        "budget": 15,
        "xr_spent": 30,
        "xr_total": 30,
        "hp": 8,
        "max_hp": 8,
        "ac": 7,
        "temp_hp": 0,
        "touch_ac": 5,
        "speed": 30,
        "effects": [],
        "coins_cp": 0,
        "gear": {"Rapier": 1, "Leather": 1, "Thieves' Tools": 1},
        "weight_lb": 18.0,
        "load": "light",
        "skills": {
            "Hit Dice": 1,
            "Dodge": 3,
            "Sneak Attack": 3,
            "Rapier": 8,
            "Stealth": 5,
            "Armor Proficiency (Light)": 1,
        },
        "problems": [],
    }


# What the tables charge beyond 30 XR for the printed scores, and the spells that only a seed is excused.
REPRICED = {
    "Holy Warrior": 2,
    "Arcane Gish": -1,
    "Arcane Wand-Duelist": 1 - 1,
    "Mystic Duelist": 1 - 5,
    "Titan Barbarian": -3,
}
EXCUSED = {"Titan Barbarian": "Enlarge Person", "Mystic Duelist": "Telekinesis"}


@pytest.mark.parametrize("name", printed.SEEDS)
async def test_a_seed_is_as_printed_and_can_be_rebuilt_from_nothing(gm, ana, bo, name):
    abilities, skills, equipment, ac, hp = printed.SEEDS[name]
    await ana.does(f"/seed The {name.upper()}")
    seed = await ana.summary()
    assert [seed[key] for key in ("points_spent", "xr_spent", "ac", "max_hp", "problems")] == [15, 30, ac, hp, []]

    await gm("/campaign set", xr="32")
    await bo.does(f"/character new {name}", f"/buy {abilities}")
    for skill in skills.split("; "):
        if skill.startswith(EXCUSED.get(name, "-")):
            await bo.refused(f"/skill {skill}", "casting ability")
            del seed["skills"][EXCUSED[name]]
        else:
            await bo.does(f"/skill {skill}")
    for item in equipment.split("; "):
        if "/gear wear" in await bo.does(f"/gear add {item}"):
            await bo.does(f"/gear wear {item}")
    assert await bo.summary() == seed | {"xr_total": 32, "xr_spent": 30 + REPRICED.get(name, 0)}
    fields = [{f.name: f.value for f in (await player("/sheet")).message.embeds[0].fields} for player in (ana, bo)]
    if name in EXCUSED:
        fields = [{title: value for title, value in each.items() if not title.startswith("Spells")} for each in fields]
    assert fields[0] == fields[1]


async def test_a_refusal_names_the_numbers_and_starts_no_draft(ana):
    await ana.refused(
        "/buy str 18", "Strength 18 costs 17 points and you have 15. Lower another score, or buy up to 17."
    )
    await ana.refused("/buy str 16 dex 16", "20 points in all")
    await ana.refused("/buy str", "7 to 18", score=19)
    await ana.refused("/buy dex", "◂ now")
    await ana.refused("/seed rouge", "Did you mean Rogue")
    await ana.refused("/race orc", "custom:True")
    await ana.refused("/assign dex", "/roll stats")
    await ana.refused("/sheet", "no character on this server yet")


async def test_a_damage_roll_never_touches_a_character(table, ana):
    await ana.does("/seed wizard")
    before = table.stored()
    table.rolls(1, 2, 3, 4)
    answer = await ana("/roll 4D6")
    assert answer.text.startswith("10 = 4d6") and "/roll stats" in answer and table.stored() == before


async def test_the_recorded_roll_outlives_everything_but_a_reroll(table, gm, ana):
    await gm("/campaign set", rerolls="1")
    table.rolls(*SIX_ROLLS)
    await ana.does("/roll stats", "/assign Dex, con wis")
    assert await scores(ana) == [12, 18, 15, 9, 13, 9]
    await ana.does("/character undo", "/character undo", "/character new Second", "/roll stats", "/character finish")
    await ana.click(await ana("/character delete adventurer"), "Delete")
    await table.restart()
    again = await ana("/roll stats")
    assert "recorded roll #1" in again and await scores(ana) == TOTALS
    assert "roll #2" in await ana.click(again, "Reroll (1 left)")
    assert "already been replaced" in await ana.click(again, "Reroll (1 left)")
    await ana.refused("/character reroll", "none left")
    await ana.does("/character undo")
    await ana.refused("/character finish", "roll #1, which was replaced")
    await gm("/gm reroll", member=ana)
    assert "roll #3" in await ana("/roll stats")


async def test_min_total_draws_again(table, gm, ana):
    await gm("/campaign set", rolling="2d6 + 6", min_total=70)
    table.rolls(*[1] * 12, *[4] * 12)
    assert "drawn 2 times" in await ana("/roll stats") and await scores(ana) == [14] * 6


async def test_a_rolled_budget_is_public_and_kept_even_when_the_buy_is_refused(table, gm, ana):
    await gm("/campaign set weighted", budget="20+1d6")
    table.rolls(2)
    refused = await ana("/buy str 18")
    assert refused.message.ephemeral and "you have 22" in refused and "22 points" in refused.public[0].content
    table.rolls(6)
    bought = await ana("/buy str 16")
    assert bought.private and "22 of 22" in bought and "differ by 11" in bought
    await ana.refused("/character finish", "differ by 11")
    assert "Bonus spells" in await ana("/sheet")
    await gm("/gm reroll", what="budget")
    assert "of 26" in await ana("/buy con 6")


async def test_new_rules_judge_drafts_and_leave_characters_in_play_alone(gm, ana, bo):
    await ana.does("/seed rogue")
    await bo.does("/seed bard", "/character finish")
    before = await bo.summary(), (await ana.export())["character"]
    changed = await gm("/campaign set", budget="low", xr="20")
    assert changed.public and f"<@{ana.id}>" in changed and f"<@{bo.id}>" not in changed
    assert (await bo.summary(), (await ana.export())["character"]) == before
    assert len((await ana.summary())["problems"]) == 2
    await gm("/campaign reset")
    assert (await ana.summary())["problems"] == []


async def test_a_game_of_scores_only(gm, ana):
    await gm("/campaign set 5e")
    await ana.does("/race human", "/buy dex 15")
    await ana.refused("/seed rogue", "has no seed")
    sheet = await ana("/sheet")
    assert "DEX 15" in sheet and not any(word in sheet for word in ("XR spent", "HP", "Defences", "Stealth"))
    await ana.refused("/skill stealth", "scores only")


async def test_several_characters(ana):
    await ana.does("/seed rogue", "/character finish")
    await ana.refused("/buy str 12", "/train")
    await ana.does("/seed rogue", "/race elf", "/character rename Vex", "/seed wizard")
    assert [(await ana.summary())[key] for key in ("name", "race")] == ["Vex", "Elf"]
    await ana.refused("/character new  vex ", "already have")
    await ana.refused(f"/character rename {'x' * 81}", "80 characters")
    await ana.does("/character switch the rogue", "/character retire")
    await ana.refused("/hp -1", "retired")
    assert "Rogue 2" in await ana("/seed rogue")
    assert list(await ana.completes("character switch", "character", "ve")) == ["Vex"]
    assert (await ana("/character list")).text.count("\n") == 3


async def test_a_hundred_characters_at_most(ana):
    for number in range(100):
        await ana(f"/character new {'*' * 70}{number}")
    await ana.refused("/character new", "100 characters")
    assert (await (await ana("/character list")).file()).count(b"\n") == 99


async def test_deleting_asks_first_and_hands_back_the_file(ana):
    await ana.does("/seed rogue")
    export = await (await ana("/character export")).file()
    question = await ana.refused("/character delete rogue", "Delete Rogue?")
    assert question.controls["Delete"]["style"] == discord.ButtonStyle.danger.value
    assert "Nothing was deleted" in await ana.click(question, "Keep")
    assert await (await ana.click(await ana("/character delete rogue"), "Delete")).file() == export
    await ana.refused("/sheet", "no character")


async def test_an_undo_button_takes_back_only_its_own_change(table, ana, bo):
    await ana.does("/buy str 16")
    seed = await ana("/seed rogue")
    assert "another member" in await bo.click(seed, "Undo")
    await ana.does("/race elf")
    assert "nothing was undone" in await ana.click(seed, "Undo")
    await ana.does("/character undo")
    await table.restart()
    await ana.click(seed, "Undo")
    assert "nothing was undone" in await ana.click(seed, "Undo")
    assert await scores(ana) == [16, 10, 10, 10, 10, 10]


async def test_skill_options_and_autocomplete(gm, ana):
    await gm("/campaign set", xr="level 5")
    await ana.does("/buy int 14 cha 13")
    assert (await ana.completes("skill", "name", "rapi 8"))["Rapier 8"] == "Rapier 8\xa0· 9 XR"
    assert (await ana.completes("skill", "name", "fireb", score=6))["Fireball"] == "Fireball\xa0· to 6: 9 XR"
    assert "Spell Focus (evocation)" in await ana.completes("skill", "name", "spell focus")
    assert "Craft (basket weaving)" in await ana.completes("skill", "name", "craft basket weaving")
    assert "cast with Charisma" in await ana("/skill fireball", score=6, ability="CHA")
    assert "cast with Charisma" in await ana("/skill fireball")
    await ana.refused("/skill ice storm", "Charisma is 13", ability="cha")
    await ana.refused("/skill stealth", "not a spell", ability="int")
    await ana.refused("/skill hd 20", "costs 144 XR and you have 88. Lower another skill, or go up to 18.")
    assert "refunds 12 XR" in await ana("/skill fireball 0")


async def test_suggestions_apply(gm, ana):
    await gm("/campaign set", budget="20")
    offered = await ana.refused("/suggest str con dex", "Specialist")
    assert list(offered.controls) == ["Apply Specialist", "Apply Balanced", "Apply No weakness"]
    await ana.click(offered, "Apply No weakness")
    assert await scores(ana) == [18, 10, 13, 10, 10, 10]
    await gm("/campaign set", budget="10")
    assert "your budget is 10" in await ana.click(offered, "Apply Specialist")


async def test_every_autocomplete_answers_within_limits(table, ana):
    await ana.does("/seed bard", f"/character rename {'é' * 80}", f"/gear add {'x' * 80}")
    commands = [c for c in table.bot.tree.walk_commands() if isinstance(c, discord.app_commands.Command)]
    answered = set()
    for command in commands:
        for option in (each for each in command.parameters if each.autocomplete):
            for typed in ("", "s", "str 16", "(((", "y" * 150, "9" * 30):
                if await ana.completes(command.qualified_name, option.display_name, typed):
                    answered.add((command.qualified_name, option.display_name))
    assert {("seed", "archetype"), ("cast", "spell"), ("gear remove", "item"), ("gm adjust", "what")} <= answered
    assert all((c.qualified_name, "character") in answered for c in commands if c.get_parameter("character"))
