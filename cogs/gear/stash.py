"""The party's stash: all the treasure that nobody has taken, and what members have put by."""

from collections.abc import Iterable
from dataclasses import replace

import discord

from cogs.core import access, actions, admission
from cogs.core.client import Interaction
from cogs.core.controls import (
    ANYONE,
    Control,
    Style,
    TextBox,
    button,
    chosen,
    form,
    menu,
    option,
    turned_to,
    typed,
    view,
)
from cogs.core.replies import COLOUR, Reply
from cogs.core.text import bold, escape, fit, lines, mention
from cogs.gear import loot
from cogs.gear.changes import moved
from cogs.gear.money import numbers_of
from db.edit import Edit
from rules.character import trade
from rules.content.money import coins_text
from rules.errors import RuleError

_GONE = "That pile is all taken. /party shows what is left."


def summary(hoards: Iterable[loot.Hoard]) -> discord.Embed | None:
    """None if it is empty."""
    lots = [lot for hoard in hoards for lot in hoard.left]
    coins = sum(lot.coins for lot in lots)
    things = [coins_text(coins)] * bool(coins) + [escape(str(lot)) for lot in lots if lot.item]
    return discord.Embed(title="The stash", description=fit(things, 3000, " · "), colour=COLOUR) if lots else None


def open_button() -> Control:
    return button("Stash", actions.STASH.id(ANYONE))


@actions.STASH
async def _open(interaction: Interaction) -> Reply:
    """The button opens it in private. Its menu shows a pile, or turns a page."""
    hoards, picked = await loot.hoards(interaction), chosen(interaction)
    if picked:
        if picked not in hoards:
            raise RuleError(_GONE)
        pile = replace(loot.shown(picked, hoards[picked]), private=True)
        if await access.is_from_gm(interaction):
            discard = view([button("Discard that pile", actions.DISCARD.id(ANYONE, picked), Style.danger)])
            pile.then = [Reply("A GM can also throw it away, for good.", private=True, view=discard)]
        return pile
    piles = [option(", ".join(map(str, hoard.left)), key) for key, hoard in hoards.items()]
    page = turned_to(interaction)
    take = [menu("Take from…", actions.STASH.id(ANYONE), piles, page)] if piles else []
    controls = view(take, [button("Put something in", actions.STOW.id(ANYONE))])
    text = "" if piles else "The stash is empty."
    return Reply(text, private=True, embed=summary(hoards.values()), view=controls, replaces=page is not None)


@actions.STOW
async def _stow(interaction: Interaction) -> Reply | discord.ui.Modal:
    """The button opens a form, which comes back here."""
    if not (boxes := typed(interaction)):
        return form("Put in coins or an item, such as 25 gp", actions.STOW.id(interaction.user.id), what=TextBox(100))

    def stow(edit: Edit) -> Reply:
        roster = edit.rosters[interaction.user.id]
        entry = roster.find()
        admission.require_admitted(interaction, roster, entry)
        loot.require_room(edit)
        before = roster.sheet(entry.character)
        character, lot = trade.hand_over(before, boxes["what"])
        roster.save(entry, character, f"Put {lot} in the stash")
        loot.put_up(edit, [lot])
        said = f"{access.public_name(roster, entry)} puts {bold(str(lot))} in the stash."
        numbers = moved(before, before.after(character)) if roster.is_active(entry) else []
        return Reply(lines(said, numbers_of(entry.name, numbers)))

    return await access.edit_many(interaction, stow, [interaction.user.id], document=loot.COUNTED)


@actions.DISCARD
async def _discard(interaction: Interaction, key: str) -> Reply:
    def discard(edit: Edit) -> Reply:
        access.require_gm(interaction, edit.campaign.rules)
        if edit.document is None:
            raise RuleError(_GONE)
        lots = [escape(str(lot)) for lot in loot.Hoard.model_validate_json(edit.document.data).left]
        edit.remove_document()
        told = Reply(f"{mention(interaction.user.id)} discards from the stash: {fit(lots, 1800, ' · ')}")
        return Reply("Discarded.", replaces=True, then=[told])

    return await access.edit_many(interaction, discard, document=("loot", key))
