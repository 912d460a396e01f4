import os
from pathlib import Path

from cogs.help.commands import leaves
from cogs.help.manual import TOPICS, Manual
from cogs.help.search import OTHER_WORDS, search
from cogs.rulebook.entries import lookup_embed
from rules.campaign import Campaign
from tests.support.books import BUILT_IN

REFERENCE = Path(__file__).parents[3] / "docs" / "commands.md"
usage = Manual([], Campaign()).usage


def full_usage(leaf):
    """With the options of every game."""
    options = (each.display_name if each.required else f"[{each.display_name}]" for each in leaf.parameters)
    return " ".join([f"/{leaf.qualified_name}", *options])


def reference(tree):
    said = [
        "# Commands",
        "",
        "`[x]` is optional. *DM* marks the commands that also work in a direct message with the bot.",
        "",
        "Discord shows these commands in every game. `/help` lists only those that your game has, in its words.",
    ]
    for topic in (each for each in TOPICS.values() if each["commands"]):
        said += ["", f"## {topic['title']}", "", "| Command | Does | Options |", "|---|---|---|"]
        for name in topic["commands"]:
            for leaf in leaves(tree):
                root = leaf.root_parent or leaf
                if root.name == name:
                    dm = " *DM*" if root.allowed_contexts else ""
                    options = "<br>".join(f"`{each.display_name}`: {each.description}" for each in leaf.parameters)
                    said.append(f"| `{full_usage(leaf)}` | {leaf.description}{dm} | {options} |")
    return "\n".join(said) + "\n"


async def test_the_reference_matches_the_command_tree(table):
    if os.environ.get("WRITE_REFERENCE"):
        REFERENCE.write_text(reference(table.bot.tree), encoding="utf-8")
    assert REFERENCE.read_text(encoding="utf-8") == reference(table.bot.tree), "run this test with WRITE_REFERENCE=1"


async def test_help_covers_every_command(table, gm, ana):
    assert "/gm award [xr] [member] [character]" in await ana("/help /gm award")
    pages, unread = "", {topic["title"] for topic in TOPICS.values()}
    for game in ("swords-and-magic", "5e"):
        await gm("/campaign set", game=game)
        answer = await ana("/help")
        for title in [each["label"] for each in answer.controls["Read about…"]["options"]]:
            answer = await ana.pick(answer, "Read about…", title)
            pages += answer.text
            unread.discard(title)
    assert not unread and "System Reference Document 5.2.1" in pages
    # These two have options that each game leaves out.
    assert {leaf.qualified_name for leaf in leaves(table.bot.tree) if usage(leaf) not in pages} <= {
        "gm award",
        "campaign set",
    }
    assert "/gm award [member] [character] [xp] [level]" in pages and "/campaign set [table]" in pages


async def test_help_finds_commands_by_the_words_that_people_try(table, ana):
    every = list(leaves(table.bot.tree))
    assert set(OTHER_WORDS) <= {leaf.qualified_name for leaf in every}
    for leaf in every:
        assert search(every, leaf.qualified_name)[0] is leaf and leaf in search(every, leaf.name)
    for words, meant in {
        "undo": "/character undo",
        "DELETING": "/privacy delete",
        "how do I delete my character?": "/character delete",
        "finish": "/character finish",
        "reroll": "/character reroll",
        "pdf": "/sheet",
        "print": "/sheet",
        "level up": "/train",
        "healing": "/hp",
        "saving throws": "/defend",
        "pronouns": "/character describe",
        "erase": "/privacy delete",
        "approval": "/gm approve",
        "Shadowrun": "/campaign set game:freeform",
        "D&D": "/character set",
        "Avrae": "1d20+5 adv",
    }.items():
        assert meant in (await ana(f"/help {words}")).message.embeds[0].fields[0].value, words
    assert "4d6kh3" in await ana("/help roll") and "4d6kh3" not in await ana("/help delete")
    assert "sheet" in await ana.completes("help", "topic", "pdf")
    assert "skill 60" in await ana("/help call of cthulhu") and "not let people add" in await ana("/help install")
    settings = table.bot.tree.get_command("campaign").get_command("set").parameters
    page = await ana("/help campaign set")
    assert (
        all(each.description in page.markdown for each in settings if each.name != "level") and "next step" not in page
    )
    alone = await ana.in_dm("/help")
    assert "/odds" in alone and "/macro" not in alone and "/fight" not in alone
    await ana.refused("/help rerol", "Did you mean reroll")
    await ana.refused("/help zzz", "The topics are")


async def test_commands_fit_discords_limits(table):
    def texts(part):
        yield from (part["name"], part["description"], *(str(c["value"]) + c["name"] for c in part.get("choices", [])))
        assert 0 < len(part["description"]) <= 100 and not part["description"].endswith("…"), part
        for option in part.get("options", []):
            yield from texts(option)

    for command in table.bot.tree.get_commands():
        assert sum(map(len, texts(command.to_dict(table.bot.tree)))) <= 8000


async def test_help_begins_with_this_members_next_step(gm, ana):
    async def step():
        return (await ana("/help")).message.embeds[0].description

    await gm("/campaign set", seeds=False, rolling="off")
    assert "/buy" in await step() and "/seed" not in await step() and "/roll" not in await step()
    for line, says in [("/buy str 16", "5 points"), ("/buy dex 14", "30 XR"), ("/character finish", "/train")]:
        await ana.does(line)
        assert says in await step()


async def test_lookup(ana):
    for name, says in [
        ("FIREBALL", "casting ability of 13"),
        ("heavy crossbow", "Piercing(4)"),
        ("full plate", "+8, with Dex up to +1"),
        ("half orc", "+2 Str, -2 Int, -2 Cha"),
        ("the rogue", "Rapier 8"),
        ("great cleave", "Strength 13, Power Attack and Cleave"),
        ("darkvision", "Darkvision (spell)"),
        ("craft (alchemy)", "Intelligence"),
        ("elf", "Elf (race)"),
        ("ELF (Monster)", "figures are for the GM"),
        ("dire wolves", "Dire Wolf (monster)"),
    ]:
        assert says in await ana(f"/lookup {name}")
    await ana.refused("/lookup firebal", "Did you mean Fireball")
    await ana.refused("/lookup gobblin", "Did you mean Goblin")
    for name in BUILT_IN.contents.entries:
        assert name.removesuffix(" (spell)").lower() in str(lookup_embed(BUILT_IN, name).to_dict()).lower()
