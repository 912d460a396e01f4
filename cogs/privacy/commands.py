"""/privacy: all of a user's data, out or gone."""

from discord.ext import commands

from cogs.core import access, actions, erased_rolls, lost_replies
from cogs.core.answering import ANYWHERE, command
from cogs.core.client import Interaction
from cogs.core.controls import Style, button, view
from cogs.core.replies import Reply, defer
from cogs.core.text import lines
from cogs.privacy.export import everything
from db.store import Erasure
from rules.names import count


async def _ask(interaction: Interaction, remark: str = "") -> Reply:
    """The button stands for the data as it is now."""
    store, user_id = interaction.client.db, interaction.user.id
    mark, owned = await store.mark(user_id), await store.query.owned(user_id)
    servers = count(len({one.server_id for one in owned}), "server")
    whose = f"{count(len(owned), 'character')} on {servers}, and your " if owned else ""
    controls = [
        button("Delete everything", actions.ERASE.id(user_id, mark), Style.danger),
        button("Keep", actions.DISMISS.id(user_id)),
    ]
    text = (
        f"Erase your {whose}rolls, macros and history? What you did to others' characters stays on record, "
        "without your name. This cannot be undone. `/privacy export` gets you a copy first."
    )
    return Reply(lines(remark, text), private=True, view=view(controls), replaces=bool(remark))


@ANYWHERE
class Privacy(commands.GroupCog, name="privacy", description="Your data"):
    @command("Get everything that the bot keeps about you, from every server.")
    async def export(self, interaction: Interaction) -> Reply:
        client, user_id = interaction.client, interaction.user.id
        with client.workers.admit(interaction):
            await defer(interaction, private=True)
            first, *others = await everything(client.db, user_id)
        text = "Everything that the bot keeps about you, from every server."
        if others:
            text += f" It comes in {len(others) + 1} parts: join them in order, or open the first with 7-Zip."
        return Reply(text, private=True, file=first, then=[Reply(private=True, file=part) for part in others])

    @command("Erase everything that the bot keeps about you, on every server, after asking.")
    async def delete(self, interaction: Interaction) -> Reply:
        return await _ask(interaction)


@actions.ERASE
async def _erase(interaction: Interaction, mark: str) -> Reply:
    store, user_id = interaction.client.db, interaction.user.id
    fights = await store.query.fights_of(user_id)
    rosters = [await store.read((guild_id, user_id)) for guild_id in await store.query.guild_ids(user_id)]
    outcome = await store.erase_user(user_id, mark)
    if outcome is Erasure.CHANGED:
        return await _ask(interaction, "Your data may have changed since you were asked, so nothing was erased.")
    lost_replies.forget(interaction.client, user_id)
    for roster in filter(erased_rolls.has_limited_roll, rosters):
        await erased_rolls.note_erasure(interaction, roster.guild_id)
    for guild_id, channel_id in fights:
        access.fight_changed(interaction, channel_id, server=guild_id)
    text = "Your data is erased. A backup made before now keeps it until that backup is deleted."
    if outcome is Erasure.TRACES_LEFT:
        text += " Something is still reading the database, and the last traces leave its files when that ends."
    return Reply(text, replaces=True)
