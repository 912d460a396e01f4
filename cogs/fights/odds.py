"""/fight odds: the fight is gathered here, played in a worker, and told with its margins."""

import asyncio
import math
import random
import time

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.replies import Reply, defer
from cogs.core.text import MESSAGE_LIMIT, clip, escape, fit, lines
from cogs.play.fighting import field_of
from db.entry import Entry
from db.roster import Roster
from rules.content.book import Book
from rules.errors import RuleError
from rules.fight import joining
from rules.fight.field import Field
from rules.fight.model import MAX_COMBATANTS, Fight
from rules.fight.npc import Npc
from rules.fight.odds.forecast import Forecast, Share, forecast, require_two_sides
from rules.fight.odds.lineup import Matchup
from rules.fight.odds.spells import AREA_CATCHES
from rules.fight.odds.trial import MAX_ROUNDS
from rules.names import count
from rules.play.hero import Hero

SECONDS = 2.5
"""From the command's arrival to the last trial."""
_TACTICS = (
    "**Tactics:** characters heal whoever is down if they can, or else use their best weapon or damage spell on the "
    f"weakest foe (an area catches {AREA_CATCHES}). They rage and sneak attack. Foes make their plain attack on "
    "anyone who is up. Nobody moves, flees or uses an item."
)


async def odds(interaction: Interaction, monsters: str | None) -> Reply:
    until, client = time.time() + SECONDS, interaction.client
    edit = await client.db.read_fight(access.guild_id(interaction), interaction.channel_id or 0)
    access.require_gm(interaction, edit.campaign.rules)
    book, fight = edit.campaign.book, field_of(edit)
    if not edit.campaign.rules.xr or (fight and fight.fight.other_game):
        raise RuleError("The bot does not know this game's attacks and spells, so it cannot work out a fight's odds.")
    if not fight and not monsters:
        raise RuleError(
            "There is no fight here. Name monsters to try the party against, as in monsters:3 goblins, ogre"
        )
    added = joining.typed_monsters(book, monsters) if monsters else []
    field = fight or await asyncio.to_thread(_party, book, await access.party_characters(interaction), interaction.id)
    if len(field.fight.combatants) + len(added) > MAX_COMBATANTS:
        raise RuleError(f"A fight holds {MAX_COMBATANTS} at most, and that makes more. Name fewer monsters.")
    matchup = Matchup.of(field, added)
    field = field.but(matchup.fight)
    require_two_sides(field)
    with client.workers.admit(interaction.user.id, interaction.created_at.timestamp()):
        await defer(interaction, private=True)
        found = await client.workers.odds.run(forecast, matchup, interaction.id, until)
    return Reply(odds_text(found, field, under_way=fight is not None), private=True)


def _party(book: Book, seated: list[tuple[Roster, Entry]], seed: int) -> Field:
    if len(seated) >= MAX_COMBATANTS:
        raise RuleError("This server has too many characters for one fight. Use /fight start, and add those you mean.")
    field, rng = Field(book, Fight(id=""), {}), random.Random(seed)
    for roster, entry in seated:
        if entry.is_readable and entry.character.build.scores and not entry.character.health.dead:
            field = joining.join(field, Hero(roster.sheet(entry.character), entry.id), roster.user_id, rng)
    return field


def chance(share: Share) -> str:
    """What is shown always covers the whole interval, and is never 0% or 100%."""
    low, high = (100 * bound for bound in share.interval)
    shown = round(100 * share.times / share.of)
    if shown == 100:
        return f"**over {math.floor(low)}%**"
    if shown == 0:
        return f"**under {math.ceil(high)}%**"
    return f"**{shown}%** ±{math.ceil(max(shown - low, high - shown))}"


def _what_was_played(found: Forecast, field: Field, under_way: bool) -> str:
    fight, standing = field.fight, [each for each in field.creatures.values() if each.max_hp and each.state != "dead"]
    foes = [each for each in standing if each.veiled]
    sides = f"{len(standing) - len(foes)} against {len(foes)}"
    if hidden := sum(each.hidden for each in standing):
        sides += f" ({hidden} hidden)"
    start = f"from round {fight.round} as it stands" if under_way else "with the party first"
    return f"{count(found.won.of, 'fight')} of {sides}, {start}. Margins are in points, 19 times in 20."


def odds_text(found: Forecast, field: Field, under_way: bool) -> str:
    mean, margin = found.mean_rounds
    short, long = (found.rounds[len(found.rounds) * twentieth // 20] for twentieth in (1, 19))
    usual = f"{short} to {long}" if short < long else short
    rising = any(
        isinstance(each, Npc) and each.veiled and each.monster.regenerates for each in field.creatures.values()
    )
    said = lines(
        f"The party wins: {chance(found.won)}",
        f"A character drops: {chance(found.dropped)}",
        f"A character dies: {chance(found.died)}",
        f"Rounds: **{mean:.1f}** ±{math.ceil(10 * (margin + abs(mean - round(mean, 1)))) / 10 or 0.1}, mostly {usual}",
        f"Undecided after {MAX_ROUNDS} rounds, and not counted as won: {chance(found.undecided)}"
        if found.undecided.times
        else None,
        "A win is all foes down at once: one that regenerates must still be finished." if rising else None,
        f"-# {_what_was_played(found, field, under_way)}",
        f"-# {_TACTICS}",
    )
    omitted = [
        clip(f"{escape(name)}: {escape(', '.join(what)) or 'has no hit points'}", 200) for name, what in found.left_out
    ]
    if field.fight.waiting:
        omitted.insert(0, "attacks that wait for Defend")
    heading = "-# **Left out:** "
    return lines(said, heading + fit(omitted, MESSAGE_LIMIT - len(said) - len(heading) - 1, " · ") if omitted else None)
