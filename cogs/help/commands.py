"""/help."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from cogs.core import access, actions, choices
from cogs.core.answering import ANYWHERE, Text, command
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, chosen, menu, option, view
from cogs.core.labels import autocomplete
from cogs.core.replies import COLOUR, Reply
from cogs.core.text import lines
from cogs.help.manual import TOPICS, Manual, root_of
from cogs.help.search import Leaf, search
from cogs.sheets.advice import members_next_step
from rules.dice import GAMES
from rules.errors import RuleError
from rules.names import Index, did_you_mean, index_of, listing, quoted, words

_TOPIC_INDEX = index_of(
    "help topic",
    TOPICS,
    {word: name for name in TOPICS for word in TOPICS[name]["also"]}
    | {word: "games" for game in GAMES for word in game.names},
)
_GAMES = lines(
    *(f"`{game.example}` {game.title}: {game.means}" for game in GAMES),
    "Each takes a bonus and a difficulty: `vtm7h2+1>=3`.",
)
_INSTALL_WORDS = Index("word", dict.fromkeys(["install", "account", "anywhere", "invite", "user install", "dm"], True))
_MOST_FOUND = 10


def leaves(tree: app_commands.CommandTree[Any]) -> Iterator[Leaf]:
    return (each for each in tree.walk_commands() if isinstance(each, app_commands.Command))


async def _manual(interaction: Interaction) -> Manual:
    return Manual(leaves(interaction.client.tree), await access.campaign(interaction))


def _overview(listed: list[Leaf]) -> str:
    """`/roll` `/odds`, then a line for each group: `/macro` save, list, delete."""
    groups = dict.fromkeys(leaf.parent for leaf in listed if leaf.parent)
    return lines(
        " ".join(f"`/{leaf.name}`" for leaf in listed if not leaf.parent),
        *(f"`/{group.name}` {', '.join(each.name for each in listed if each.parent is group)}" for group in groups),
    )


def _asked_about(text: str, manual: Manual) -> tuple[str | None, list[Leaf]]:
    """A topic and its commands; or the commands that answer to some words, with their topic if it is plain which."""
    every = manual.every
    if topic := _TOPIC_INDEX.get(text):
        topic = topic if topic in manual.titles else "games"
        return topic, manual.under(topic)
    if found := search(every, text):
        shown = found if len({root_of(leaf) for leaf in found}) == 1 else found[:_MOST_FOUND]
        meant = [leaf for leaf in shown if words(leaf.qualified_name) == words(text)] or shown
        return next((name for name in TOPICS if set(meant) <= set(manual.under(name))), None), meant
    names = dict.fromkeys([*manual.titles, *(leaf.name for leaf in every)])
    hint = did_you_mean(text, names) or f" The topics are {listing(manual.titles)}."
    raise RuleError(f"There is no help on {quoted(text)}.{hint}")


def _works_anywhere(leaf: Leaf) -> bool:
    return (leaf.root_parent or leaf).allowed_contexts is not None


def _elsewhere(every: list[Leaf]) -> str:
    roots = dict.fromkeys(leaf.root_parent or leaf for leaf in every if _works_anywhere(leaf))
    said = f"{listing([f'`/{root.name}`' for root in roots])} work in a direct message with the bot."
    if any(root.allowed_installs and root.allowed_installs.user for root in roots):
        said += " To use them in any server or group, open the bot's profile, tap **Add App**, and add it to your apps."
    else:
        said += " Whoever hosts it has not let people add it to their own accounts."
    return f"{said} Macros and a sheet's values work in rolls only on their own server."


async def _front_page(interaction: Interaction, manual: Manual) -> discord.Embed:
    if access.server_id(interaction):
        step = members_next_step(roster := await access.read(interaction))
        if not roster.entries and access.is_gm(interaction, roster.rules):
            step = f"**To run a fight:** `/fight start`, and the rest is taps.\n**To play:** {step}"
    else:
        step = "Make a character in your server with `/build`. Here, `/sheet` shows yours, and `/roll` rolls dice."
        manual.every = list(filter(_works_anywhere, manual.every))
    embed = discord.Embed(title="Your next step", description=step, colour=COLOUR)
    for name, about in TOPICS.items():
        if listed := manual.under(name):
            embed.add_field(name=about["title"], value=_overview(listed), inline=False)
    return embed.set_footer(text="Ask about anything: /help undo, /help 5e, /help install")


def _page(text: str, manual: Manual) -> discord.Embed:
    """What was asked for comes first."""
    if _INSTALL_WORDS.get(text):
        return discord.Embed(title="Away from this server", description=_elsewhere(manual.every), colour=COLOUR)
    topic, listed = _asked_about(text, manual)
    found, about = [], []
    for start in range(0, len(listed), 5):
        rows = [f"`{manual.usage(leaf)}`\n{manual.description(leaf)}" for leaf in listed[start : start + 5]]
        found.append(("\u200b" if start else "Commands", lines(*rows)))
    if len(listed) == 1:
        rows = [f"`{name}` {means}" for name, means in manual.options(listed[0]).items()]
        found += [("\u200b" if at else "Options", lines(*rows[at : at + 7])) for at in range(0, len(rows), 7)]
    if topic and manual.text(topic):
        about.append((TOPICS[topic]["title"], manual.text(topic)))
    if topic in ("dice", "games"):
        about.append(("Other games' dice", _GAMES))
    embed = discord.Embed(colour=COLOUR)
    for name, value in about + found if _TOPIC_INDEX.get(text) else found + about:
        embed.add_field(name=name, value=value, inline=False)
    return embed


async def _help(interaction: Interaction, text: str | None) -> Reply:
    manual = await _manual(interaction)
    embed = _page(text, manual) if text else await _front_page(interaction, manual)
    options = [option(title, name) for name, title in manual.titles.items()]
    return Reply(private=True, embed=embed, view=view([menu("Read about…", actions.HELP.id(ANYONE), options)]))


async def _topics(interaction: Interaction, text: str) -> choices.Choices:
    manual, meant = await _manual(interaction), _TOPIC_INDEX.get(text)
    every = manual.every
    topics = {name: title for name, title in manual.titles.items() if name.startswith(text.lower()) or name == meant}
    begun = [leaf for leaf in every if text and text.lower().lstrip("/") in leaf.qualified_name]
    found = {leaf.qualified_name: manual.description(leaf) for leaf in (*search(every, text), *begun)}
    return choices.offer(topics | {name: about for name, about in found.items() if name not in topics})


class Help(commands.Cog, description="Help"):
    @ANYWHERE
    @autocomplete(topic=_topics)
    @command("See your next step, and how everything works.", topic="A topic or a command")
    async def help(self, interaction: Interaction, topic: Text | None = None) -> Reply:
        return await _help(interaction, topic)


@actions.HELP
async def _read_topic(interaction: Interaction) -> Reply:
    return replace(await _help(interaction, chosen(interaction)), replaces=True)
