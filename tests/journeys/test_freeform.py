"""A 5e group, through the bot."""

import re

from cogs.help.commands import leaves
from cogs.help.manual import TOPICS, Manual
from rules.campaign import Campaign
from rules.games import all_games
from tests.support import table as tables
from tests.support.fighting import exported, standing, tap

BOOKISH = re.compile(
    r"Swords|(?-i:\bXR\b)|Experience Roll|Hit Di[ce]|respite|\bpause\b"
    r"|Fortitude|Reflexes|Touch AC|/train|/skill|/cast|/seed"
    r"|rogue|barbarian|\bRage\b|Spellcraft|Lockpicking|Mage Armor|metamagic|Sneak|\+5 (AC|on)|Energy Drain|Aboleth",
    re.IGNORECASE,
)


def bookish(texts):
    return [(found[0], text) for text in texts if (found := BOOKISH.search(text))]


async def test_a_5e_group_plays_by_its_own_numbers_and_hears_nothing_of_the_book(table, gm, ana, bo, monkeypatch):
    await gm("/campaign set", table="5e", array="standard")
    said, check = [], tables.check_limits

    def noted(message):
        check(message)
        parts = [part for control in tables.controls(message) for part in (control, *control.get("options", ()))]
        said.extend([tables.text_of(message), *(f"{part.get('label')} {part.get('description')}" for part in parts)])

    monkeypatch.setattr(tables, "check_limits", noted)
    await ana("/build")
    await ana.does("/assign dex con wis str", "/character rename Vex", "/character finish")
    await ana.refused("/hp -3", "/character set hp")
    numbers = {"hp": "24", "ac": "16", "prof": "3", "Stealth": "dex + prof", "longbow": "dex+prof", "initiative": "7"}
    for name, value in numbers.items():
        await ana(f"/character set {name}", value=value)
    await ana("/character set dex", value="18")
    assert "Set Dexterity to 18 (it was 15)" in await ana("/character history")
    for line, total in {"/check stealth": 17, "/check insight": 11, "/defend con": 12, "/attack": 17}.items():
        table.rolls(10)
        assert f": {total}\n" in await ana(line), line
    table.rolls(10)
    assert (await ana("/roll 1d20+prof+@athletics")).text.startswith("14 ")
    for line, saying in {
        **{"/check evasion": "no number called", "/check ac": "not rolled", "/cast fireball": "keeps no spells"},
        **{"/train stealth": "/character set", "/lookup fireball": "no rulebook", "/rest soon": "short or long"},
    }.items():
        await ana.refused(line, saying)
    await ana.refused("/check evasion", "no number called", target="me")
    await ana("/effect add Guided", modifiers="+2 arcana")
    table.rolls(10)
    assert "Arcana: 12" in await ana("/check arcana")
    assert "award" not in await gm("/help")
    await gm.refused("/gm award", "/character set", xr=300)

    await gm.refused("/fight start 2 goblins", "given by its stats")
    table.rolls(5, 4, 10)
    started = await gm("/fight start")
    await gm.refused("/fight add troll", "give hp", stats="cr 5")
    await gm("/fight add 2 goblins", stats="hp 7 ac 15 attack +4 damage 1d6+2")
    await ana("/fight join")
    await gm("/fight next")
    fight = await exported(gm)
    assert (fight["order"], fight["turn"], fight["combatants"][0]["initiative"]) == ("initiative", "Vex", 17)
    assert (await ana("/effect add prone")).text == "Vex gains Prone."
    await gm("/effect add stunned", target="Goblin 1")
    assert "\n" not in await ana("/effect add bull's strength")
    await table.restart()
    for d20, left in ((11, 24), (12, 19), (20, 14)):
        table.rolls(d20, 3)
        await gm("/fight strike goblin 1", target="Vex")
        assert (await standing(gm))["Vex"] == left
    assert (await ana.summary())["scores"]["str"] == 12
    struck = await gm("/fight strike goblin 2", target="Vex", against="dex", dc=14, damage="6 fire")
    table.rolls(10)
    assert "with Dex save: 14 · Success" in await tap(ana, struck, "Defend")
    for d20, left in ((7, 7), (8, 2)):
        table.rolls(d20, 1)
        await ana("/attack longbow", target="Goblin 1", damage="1d8+4")
        assert (await standing(gm))["Goblin 1"] == left
    table.rolls(8)
    assert "Hit ·" in await ana.click(await ana.click(started, "Act"), "Attack Goblin 1")
    await ana.refused("/character set longbow damage", "/macro save name:longbow damage", value="1d8+dex")
    await ana.refused("/character set class", "/character describe", value="Ranger")
    await ana("/macro save Longbow damage", dice="1d8 + dex piercing")
    panel = await ana.click(started, "Act")
    table.rolls(8, 1)
    assert "Goblin 1 takes 5 piercing damage" in await ana.click(panel, "Attack Goblin 1")
    table.rolls(10)
    assert "Insight: 13" in await ana("/check insight", bonus="prof+cha")  # Wis +1, prof 3, Cha -1.
    assert "takes 3 damage" in await ana("/hp -4+cha") and "heals 3" in await ana("/hp +1+con")
    panel = await gm.click(started, "GM")
    assert "Attack +4 · Damage 1d6+2" in panel
    await gm.click(panel, "Add")
    assert "Str save" in await gm("/fight strike goblin 2", target="Vex", against="str")
    await gm.refused("/fight odds", "cannot work out")
    asked = await gm("/gm ask dex save", dc=15, damage="4")
    table.rolls(11)
    assert "HP 9/24" in await ana.click(asked, "Roll Dex save")

    manual = Manual(leaves(table.bot.tree), Campaign().set(game="freeform"))
    for leaf in manual.every:
        said += [manual.description(leaf), *manual.options(leaf).values()]
        for option in (each.name for each in leaf.parameters if each.autocomplete and each.name not in ("xr", "game")):
            asker = gm if leaf.description.startswith("GM") else ana
            said += (await asker.completes(leaf.qualified_name, option)).values()
    await ana("/help fight strike")
    for line in ("/help", *(f"/help {topic}" for topic in TOPICS), "/sheet", "/party", "/effect list", "/why ac"):
        await ana(line)
    await gm("/fight end")
    assert "HP 9/24" in await ana("/rest short")
    assert "HP 24/24" in await gm("/gm rest long")
    assert bookish(said) == []

    await gm.click(await gm("/campaign set", xr="30"), "Play Swords & Magic")
    assert (await ana.summary())["max_hp"] == 24
    await bo("/seed rogue")
    await bo.refused("/character set hp", "comes from the rulebook", value="99")
    await bo("/character set luck", value="3")
    table.rolls(10)
    assert "Luck: 13" in await bo("/check luck")


async def test_a_packs_monster_has_an_attack_bonus_and_help_names_real_commands(table, gm, ana):
    await gm("/campaign set", table="5e")
    pack = b'name = "Ours"\n[monsters.Goblin]\nreplaces = true\nhp = 7\nattack = 4\ndamage_dice = "1d6+2"'
    await gm("/homebrew add", file=("ours.toml", pack))
    assert "Attack +4 · Damage 1d6+2" in await gm("/lookup goblin")
    await ana.does("/buy dex 14")
    await ana("/character set hp", value="20")
    await gm("/fight start goblin")
    for d20, left in ((7, 20), (8, 15)):  # With no ac set, it is 10 + Dex.
        table.rolls(*[1] * (d20 == 7), d20, 3)
        await gm("/fight strike goblin", target="Adventurer")
        assert (await ana.summary())["hp"] == left
    await gm.submit(await gm("/homebrew new monster"), name="Bandit", cr="1/8", stats="hp 11 attack +3 damage 1d6+1")
    assert "HP 11 · AC 10 · Attack +3 · Damage 1d6+1" in await gm("/lookup bandit")
    table.rolls(1, 20)
    assert "Bandit 1 and Bandit 2 join" in await gm("/fight add 2 bandits")
    real = {leaf.qualified_name: [each.name for each in leaf.parameters] for leaf in leaves(table.bot.tree)}
    for game in all_games().values():
        named = [*game.help.own_commands, *game.help.without_commands, *game.help.descriptions]
        named += [f"{name}:{option}" for name, options in game.help.without_options.items() for option in options]
        assert set(named) <= {*real, *(f"{name}:{option}" for name in real for option in real[name])}
        assert game.help.topics.keys() <= TOPICS.keys()
