"""Moving a character to another campaign of the server. It arrives as an import does, and is never in both."""

import asyncio

from cogs.characters.files import export, read_file
from cogs.core import access, actions, choices
from cogs.core.client import Interaction
from cogs.core.controls import Style, button, view
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, fit, lines
from db.directory import ListedCampaign
from db.entry import Entry
from db.roster import Roster
from rules.character.model import Character
from rules.character.problems import problems
from rules.errors import RuleError
from rules.games import game_named

_PROBLEMS_ROOM = 1200


async def destinations(interaction: Interaction, text: str) -> choices.Choices:
    roster, every = await access.read(interaction), (await access.directory(interaction)).campaigns.values()
    game = roster.active.character.game if roster.active else roster.rules.game
    others = (each for each in every if each.id != roster.guild_id and not each.is_archived)
    return choices.campaigns(text, [each for each in others if each.without_packs.rules.game == game])


def _require_movable(here: Roster, entry: Entry, there: Roster, name: str) -> None:
    if there.guild_id == here.guild_id:
        raise RuleError(f"{entry.name} is in {name} already. /campaign list shows the others.")
    if entry.character.game != there.rules.game:
        raise RuleError(
            f"{entry.name} is a {game_named(entry.character.game).title} character, and {name} plays "
            f"{there.campaign.game.title}. A character moves only to a campaign of its own game."
        )
    if entry.id in here.fighting:
        raise RuleError(f"{entry.name} is in a fight. It can move once that ends, or a GM uses /fight remove.")
    if entry.id in here.record.lent:
        raise RuleError(f"{entry.name} is lent. Take it back first, with /character lend alone.")


async def _on_arrival(
    interaction: Interaction, here: Roster, entry: Entry, target: ListedCampaign
) -> tuple[Roster, Character]:
    """The user's roster in that campaign, and the character as it would arrive there."""
    if target.is_archived:
        raise RuleError(f"{target.name} is archived. Its GM can bring it back, with /campaign use.")
    there = await interaction.client.db.read((target.id, here.user_id))
    _require_movable(here, entry, there, target.name)
    file = await asyncio.to_thread(export, here, entry)
    character, _ = await read_file(interaction, there.book, file.data)
    return there, character


async def ask(interaction: Interaction, campaign: str) -> Reply:
    here, target = await access.read(interaction), (await access.directory(interaction)).find(campaign)
    entry = here.find()
    there, character = await _on_arrival(interaction, here, entry, target)
    wrong = await asyncio.to_thread(problems, there.sheet(character))
    text = lines(
        f"Move {bold(entry.name)} to {bold(target.name)}? It leaves this campaign with all that it carries, and is a "
        "draft there until a GM of that campaign approves it.",
        "⚠️ By the rules there, it has problems:" if wrong else "",
        fit([f"• {escape(each)}" for each in wrong], _PROBLEMS_ROOM),
    )
    move = button("Move", actions.MOVE_CHARACTER.id(here.user_id, entry.id, target.id), Style.primary)
    return Reply(text, private=True, view=view([move]))


@actions.MOVE_CHARACTER
async def _move(interaction: Interaction, character_id: str, campaign_id: str) -> Reply:
    seen, target = await access.read(interaction), (await access.directory(interaction)).campaigns.get(int(campaign_id))
    was = seen.entries.get(character_id)
    if was is None or target is None:
        raise RuleError("That button is out of date: the character is no longer in this campaign.")
    _, character = await _on_arrival(interaction, seen, was, target)

    def move(here: Roster, there: Roster) -> Reply:
        entry = here.entries.get(character_id)
        if entry is None or entry.version != was.version:
            raise RuleError(f"{was.name} changed just now, so it was not moved. Try again.")
        _require_movable(here, entry, there, target.name)
        named = character.but(name=there.free_name(character.name))
        arrived = there.create(named, f"Moved from {here.campaign_name}")
        here.delete(entry, f"Moved to {target.name}")
        renamed = f", as {bold(arrived.name)}" if arrived.name != entry.name else ""
        text = lines(
            f"{bold(entry.name)} has moved to {bold(target.name)}{renamed}, and is your active character there.",
            "-# Next: in a channel of that campaign, `/character finish` asks its GM to let it into play.",
        )
        return Reply(text, replaces=True)

    return await access.edit_here_and_in(interaction, target.id, move)
