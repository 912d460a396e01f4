"""/fight odds: the fight is gathered here, played in a worker, and told with its margins."""

import asyncio
import math
import random
import time
from contextlib import suppress
from dataclasses import replace

import discord

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.replies import Reply, defer, send
from cogs.core.text import MESSAGE_LIMIT, clip, escape, fit, lines
from cogs.fights import awards
from cogs.play.table import scene_of
from db.entry import Entry
from db.roster import Roster
from rules.content.encounters import typed_monsters
from rules.content.monsters import Monster
from rules.engine import joining
from rules.engine.fight import MAX_COMBATANTS, Fight
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.forecast.moves import AREA_CATCHES
from rules.forecast.trials import MAX_ROUNDS, Forecast, Matchup, Share, forecast
from rules.names import count

FIRST_SECONDS, LAST_SECONDS = 2.3, 18
"""From the command's arrival to the last trial of its first answer, and of its refined one."""
_SLICE_SECONDS = 2
"""The worker is given up this often, so that other members' odds get their turn."""
_TACTICS = (
    "**Tactics:** each heals a friend who is down, and otherwise does what is worth most, with its spells, items and "
    f"reactions (an area catches {AREA_CATCHES}). The party saves nothing, and goes for the weakest foe. Foes go "
    "for anyone who is up. Nobody moves, hides or flees."
)


def _require_odds(scene: Scene) -> None:
    if refusal := scene.book.vocabulary.refusals.get("odds"):
        raise RuleError(refusal)


async def odds(interaction: Interaction, monsters: str | None) -> Reply:
    client = interaction.client
    edit = await client.db.read_fight(access.guild_id(interaction), interaction.channel_id or 0)
    access.require_gm(interaction, edit.campaign.rules)
    scene = scene_of(edit, random.Random(interaction.id), edit.fight or Fight(id="", game=edit.campaign.rules.game))
    _require_odds(scene)
    if not edit.fight and not monsters:
        raise RuleError(
            "There is no fight here. Name monsters to try the party against, as in monsters:3 goblins, ogre"
        )
    added = typed_monsters(scene.book, monsters) if monsters else []
    return await odds_of(interaction, scene, added, Reply(private=True))


async def odds_of(interaction: Interaction, scene: Scene, added: list[Monster], shown: Reply) -> Reply:
    """`shown` with the odds for its text. A fight with no id has not begun, and today's party joins it.

    If the first answer has too few trials, it is sent from here, and what is returned takes its place.
    """
    began, client = time.time(), interaction.client
    _require_odds(scene)
    if not scene.require_fight().id:
        await asyncio.to_thread(_seat, scene, await access.party_characters(interaction))
    if len(scene.places) + len(added) > MAX_COMBATANTS:
        raise RuleError(f"A fight holds {MAX_COMBATANTS} at most, and that makes more. Name fewer monsters.")
    matchup, rating = Matchup.of(scene, added), difficulty(scene, added)
    with client.workers.admit(interaction):
        await defer(interaction, private=True)
        found = await client.workers.rules.run(forecast, matchup, interaction.id, began + FIRST_SECONDS)
        if found.is_settled:
            return replace(shown, text=odds_text(found, matchup, rating=rating))
        with suppress(discord.HTTPException):
            await send(interaction, replace(shown, text=odds_text(found, matchup, " Still playing…", rating)))
        while not found.is_settled and time.time() < began + LAST_SECONDS and not client.stopping:
            until = min(time.time() + _SLICE_SECONDS, began + LAST_SECONDS)
            found = await client.workers.rules.run(forecast, matchup, interaction.id, until, found)
    return replace(shown, text=odds_text(found, matchup, rating=rating), replaces=True)


def _seat(scene: Scene, seated: list[tuple[Roster, Entry]]) -> None:
    if len(seated) >= MAX_COMBATANTS:
        raise RuleError(
            "This campaign has too many characters for one fight. Use /fight start, and add those you mean."
        )
    for roster, entry in seated:
        if entry.can_take_part:
            joining.join(scene, roster.hero(entry))


def chance(share: Share) -> str:
    """What is shown always covers the whole interval, and is never 0% or 100%."""
    low, high = (100 * bound for bound in share.interval)
    if (shown := share.percent) in (0, 100):
        return f"**over {math.floor(low)}%**" if shown else f"**under {math.ceil(high)}%**"
    return f"**{shown}%** ±{share.margin}"


def difficulty(scene: Scene, added: list[Monster]) -> str:
    """Of the foes that still stand, hidden ones too, against the characters on the party's side."""
    party = [each.profile.sheet for each in scene.combatants("party") if each.profile.sheet and each.state != "dead"]
    standing = [each for each in scene.combatants("foes", hidden_too=True) if each.state == "up"]
    return scene.game.difficulty(scene.book, party, [*awards.stat_blocks(scene, standing), *added])


def odds_text(found: Forecast, matchup: Matchup, status: str = "", rating: str = "") -> str:
    (mean, margin), rounds, fight = found.mean_rounds, sorted(found.rounds), matchup.fight
    short, long = (rounds[len(rounds) * twentieth // 20] for twentieth in (1, 19))
    hidden = sum(each.hidden and not each.health.dead for each in fight.combatants)
    sides = " against ".join(map(str, found.sides)) + f" ({hidden} hidden)" * bool(hidden)
    start = f"from round {fight.round} as it stands" if fight.id else "with the party first"
    undecided = f"Undecided after {MAX_ROUNDS} rounds, and not counted as won: {chance(found.share('undecided'))}"
    said = lines(
        f"The party wins: {chance(found.share('won'))}",
        f"A character drops: {chance(found.share('dropped'))}",
        f"A character dies: {chance(found.share('died'))}",
        f"Rounds: **{mean:.1f}** ±{math.ceil(10 * (margin + abs(mean - round(mean, 1)))) / 10 or 0.1}, "
        f"mostly {f'{short} to {long}' if short < long else short}",
        undecided if found.counts["undecided"] else None,
        "A win is all foes down at once: one that regenerates must still be finished." if found.regenerating else None,
        rating,
        f"-# {count(len(rounds), 'fight')} of {sides}, {start}. Margins are in points, 19 times in 20.{status}",
        f"-# {_TACTICS}",
    )
    omitted = [
        clip(f"{escape(name)}: {escape(', '.join(what)) or 'has no hit points'}", 200)
        for name, what in found.left_out.items()
    ]
    heading = "-# **Left out** (these need a map, or a GM to say when): "
    return lines(said, heading + fit(omitted, MESSAGE_LIMIT - len(said) - len(heading) - 1, " · ") if omitted else None)
