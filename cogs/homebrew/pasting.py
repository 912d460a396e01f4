"""A pasted stat block: shown first, and added on a tap."""

import asyncio
from collections.abc import Sequence

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import Style, button, view
from cogs.core.replies import Reply, defer
from cogs.core.text import bold, clip, escape, fit, lines
from cogs.homebrew.changing import change_pack
from cogs.rulebook.monsters import monster_embed
from db.edit import Edit
from rules.campaign import Campaign
from rules.content.monsters import Monster
from rules.content.pasted import Keys, Reading
from rules.errors import RuleError
from rules.homebrew import forms, installing
from rules.homebrew.reading import ParsedPack
from rules.model import Model
from rules.names import squashed


class _PastedMonster(Model):
    name: str
    keys: Keys


def _read(campaign: Campaign, text: str, name: str) -> tuple[Reading, Monster]:
    """It is tried in the campaign's book, so that the tap has nothing to refuse. The book's monsters all stay."""
    reading = campaign.game.read_stat_block(campaign.book, text)
    reading = reading._replace(name=name.strip() or reading.name)
    if squashed(reading.name) in map(squashed, campaign.book.built_in.sections["monsters"]):
        reading = reading._replace(name=f"{reading.name} (homebrew)")
    pack = forms.with_entry(campaign.book, "monster", reading.name, reading.keys)
    book = installing.with_pack(campaign.book, pack).over(campaign.game.book)
    return reading, book.monsters.find(reading.name)


async def preview(interaction: Interaction, campaign: Campaign, text: str, name: str, unused: Sequence[str]) -> Reply:
    """`unused` are the form's other boxes that were filled in."""
    await defer(interaction, private=True)
    try:
        reading, monster = await asyncio.to_thread(_read, campaign, text, name)
    except RuleError as error:
        raise RuleError(f"{error} Nothing was added.") from None
    kept, gm_id = _PastedMonster(name=reading.name, keys=reading.keys).model_dump_json(), interaction.user.id
    ticket = await access.edit_many(interaction, lambda edit: edit.add_ticket((), gm_id, kept))
    unread = [f"- Line {number}, {clip(escape(said), 160)}" for number, said in reading.unread]
    replaces = (
        " It takes the place of yours of that name." if monster.name in campaign.book.homebrew("monsters") else ""
    )
    said = lines(
        f"{bold(monster.name)} is not added yet.{replaces}",
        "⚠️ Not understood, so left to you at the table:" if unread else "All of it was understood.",
        fit(unread, 1500),
        f"-# The block's own figures are used, and not these boxes: {', '.join(unused)}." if unused else "",
    )
    add = button("Add it", actions.ADD_PASTED.id(gm_id, ticket), Style.primary)
    return Reply(said, private=True, embed=monster_embed(monster, True, campaign.game), view=view([add]))


@actions.ADD_PASTED
async def _add(interaction: Interaction, ticket: str) -> Reply:
    def with_it(edit: Edit) -> ParsedPack:
        if edit.ticket is None:
            raise RuleError("That monster has been added already, or was pasted over a week ago.")
        pasted = _PastedMonster.model_validate_json(edit.ticket.data)
        edit.remove_ticket()
        return forms.with_entry(edit.campaign.book, "monster", pasted.name, pasted.keys)

    return await change_pack(interaction, with_it, ticket)
