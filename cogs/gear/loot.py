"""Treasure that a GM lays out. What nobody takes is kept, as the party's stash."""

import asyncio
import secrets
from collections.abc import Sequence

from cogs.core import access, actions, admission
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, MOST_BUTTONS, Style, button, in_rows
from cogs.core.replies import Reply, listed
from cogs.core.text import bold, escape, fit, lines
from cogs.gear.money import hand_to, numbers_of, receiver
from db.edit import Edit
from db.roster import Entry, Roster
from db.rows import NOBODY, DocumentKind
from rules.campaign import Campaign
from rules.character import bans, gear, trade
from rules.content.book import Book
from rules.content.money import coins_text
from rules.errors import RuleError
from rules.model import Model

MAX_HOARDS = 200
COUNTED: tuple[DocumentKind, str] = ("loot", "")
"""For an edit that adds a hoard: it loads none, and counts them."""
_MOST_SHARES = 50
_MOST_SINGLY = 10
"""A larger stack, such as of arrows, goes whole."""
_SPLIT = "split"
_ONE = "one"


class Hoard(Model):
    """What was laid out at one time. It names nobody who took from it."""

    lots: tuple[trade.Lot, ...]
    gone: tuple[int, ...] = ()

    @property
    def left(self) -> list[trade.Lot]:
        return [lot for at, lot in enumerate(self.lots) if at not in self.gone]

    def text(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


def shown(key: str, hoard: Hoard) -> Reply:
    """A Take button names the size of its stack, so that a second tap or an old label takes nothing."""
    rows, buttons = [], []
    spare = MOST_BUTTONS - sum(1 + bool(lot.coins) for at, lot in enumerate(hoard.lots) if at not in hoard.gone)
    for number, lot in enumerate(hoard.lots):
        rows.append(f"• ~~{escape(str(lot))}~~" if number in hoard.gone else f"• {escape(str(lot))}")
        if number not in hoard.gone:
            if lot.coins:
                buttons.append(button(f"Split {lot}", actions.LOOT.id(ANYONE, key, _SPLIT), Style.primary))
            size = lot.item.quantity if lot.item else 1
            if lot.item and spare and 1 < size <= _MOST_SINGLY:
                spare -= 1
                buttons.append(
                    button(f"Take one: {lot.item.name}", actions.LOOT.id(ANYONE, key, f"{number}/{size}/{_ONE}"))
                )
            buttons.append(button(f"Take {lot}", actions.LOOT.id(ANYONE, key, f"{number}/{size}")))
    waits = "-# What nobody takes stays in the stash, which `/party` shows."
    reply = listed(lines("**Treasure**", waits if buttons else "-# All of it is taken."), rows)
    reply.view = in_rows(buttons)
    return reply


def _mere_text(book: Book, hoard: Hoard) -> str:
    things = [lot.item for lot in hoard.lots if lot.item]
    unknown = [item.name for item in things if not book.ware(item.name) and not gear.stated_worth(book, item)]
    if not unknown:
        return ""
    return lines(
        f"Not in the rulebook, so with no price, weight or effect: {fit(list(map(escape, unknown)), 1500, ', ')}.",
        "-# A gem sells for the worth in its name: `ruby (50 gp)`. For an effect, use `modifiers` in `/gear add`.",
    )


def read(campaign: Campaign, what: str) -> tuple[trade.Lot, ...]:
    """Treasure as a GM types it."""
    lots = tuple(trade.read_loot(campaign.book, what))
    for item in filter(None, (lot.item for lot in lots)):
        bans.require_item(campaign.book, campaign.rules, item.name)
    return lots


def put_up(edit: Edit, lots: Sequence[trade.Lot], gm_id: int = NOBODY) -> Reply:
    """Stores a hoard, and returns its buttons. One that a GM wrote goes if they erase their data."""
    key, hoard = secrets.token_urlsafe(9), Hoard(lots=tuple(lots))
    edit.save_document("loot", key, hoard.text(), user_id=gm_id)
    return shown(key, hoard)


def found(edit: Edit, lots: Sequence[trade.Lot], gm_id: int) -> Reply:
    """As `put_up`, for new treasure, which the log tells of."""
    edit.log(f"Treasure: {'; '.join(map(str, lots))}.", gm_id)
    return put_up(edit, lots, gm_id)


def require_room(edit: Edit) -> None:
    """In an edit whose scope has COUNTED."""
    if edit.documents_of_kind >= MAX_HOARDS:
        raise RuleError(f"The stash holds {MAX_HOARDS} piles at most. From /party, take some, or a GM discards some.")


async def lay_out(interaction: Interaction, what: str) -> Reply:
    def lay(edit: Edit) -> Reply:
        access.require_gm(interaction, edit.campaign.rules)
        require_room(edit)
        hoard = Hoard(lots=read(edit.campaign, what))
        reply = found(edit, hoard.lots, interaction.user.id)
        if edit.campaign.book.built_in.goods and (warning := _mere_text(edit.campaign.book, hoard)):
            reply.then = [Reply(warning, private=True)]
        return reply

    return await access.edit_many(interaction, lay, [interaction.user.id], document=COUNTED)


async def hoards(interaction: Interaction) -> dict[str, Hoard]:
    """The stash, by id, oldest first."""
    stored = await interaction.client.db.query.documents(access.guild_id(interaction), "loot")
    return {each.id: Hoard.model_validate_json(each.data) for each in stored}


async def waiting_items(interaction: Interaction) -> set[str]:
    """The names of the items that are laid out on this server, and that nobody has taken yet."""
    return {lot.item.name for each in (await hoards(interaction)).values() for lot in each.left if lot.item}


def _take(interaction: Interaction, edit: Edit, lot: trade.Lot) -> Reply:
    roster = edit.rosters[interaction.user.id]
    entry = receiver(roster, yours=True)
    admission.require_admitted(interaction, roster, entry)
    numbers = hand_to(roster, entry, lot, f"Took {lot} from treasure")
    if roster.is_active(entry):
        edit.log(f"{entry.name} took {lot}.", roster.user_id)
    return Reply(lines(f"{access.public_name(roster, entry)} takes {bold(str(lot))}.", numbers_of(entry.name, numbers)))


def _sharer(roster: Roster) -> Entry | None:
    """A member's living character in the party, unless it is a draft with no scores yet."""
    entry = roster.party_character
    return entry if entry and entry.can_take_part else None


def _split(interaction: Interaction, edit: Edit, lot: trade.Lot) -> Reply:
    party = [(roster, entry) for _, roster in sorted(edit.rosters.items()) if (entry := _sharer(roster))]
    user_id = interaction.user.id
    for roster, entry in party:
        if roster.user_id == user_id:
            admission.require_admitted(interaction, roster, entry)
    party = [each for each in party if admission.is_admitted(*each)]
    if not party:
        raise RuleError("Nobody has a living character in /party that may share that.")
    if all(roster.user_id != user_id for roster, _ in party) and not access.is_gm(interaction, edit.campaign.rules):
        raise RuleError("A GM, or someone with a living character in /party, splits the coins.")
    rows = []
    for (roster, entry), share in zip(party, trade.shares(lot.coins, len(party)), strict=True):
        note = f"Got {coins_text(share)} as a share of treasure"
        hand_to(roster, entry, trade.Lot(coins=share), note, None if roster.user_id == user_id else user_id)
        rows.append(f"{access.public_name(roster, entry)}: {coins_text(share)}")
    edit.log(f"The party split {lot}.")
    return listed(f"{bold(str(lot))} is split:", rows)


@actions.LOOT
async def _claim(interaction: Interaction, key: str, which: str) -> Reply:
    place, size, one_only = (*which.split("/"), "", "")[:3]
    members, number = {interaction.user.id}, 0 if which == _SPLIT else int(place)
    if which == _SPLIT:
        party = await access.party_characters(interaction)
        sharers = await asyncio.to_thread(lambda: {roster.user_id for roster, _ in party if _sharer(roster)})
        if len(sharers) > _MOST_SHARES:
            raise RuleError(f"Over {_MOST_SHARES} characters are in /party. Take the coins, and use /give.")
        members |= sharers

    def claim(edit: Edit) -> Reply:
        if edit.document is None:
            raise RuleError("That treasure is all taken, or was left behind. A GM can lay it out again with /gm loot.")
        hoard = Hoard.model_validate_json(edit.document.data)
        lot = hoard.lots[number]
        if number in hoard.gone:
            raise RuleError(f"Too late: {lot} is taken. Nothing was changed.")
        left: gear.Gear = ()
        if lot.item and int(size) != lot.item.quantity:
            raise RuleError(f"Some were just taken, which leaves {lot}, so that tap took nothing.")
        if lot.item and one_only:
            left, one = gear.take(edit.campaign.book, (lot.item,), lot.item, 1)
            lot = trade.Lot(item=one)
        said = _split(interaction, edit, lot) if which == _SPLIT else _take(interaction, edit, lot)
        if left:
            hoard = hoard.but(lots=(*hoard.lots[:number], trade.Lot(item=left[0]), *hoard.lots[number + 1 :]))
        else:
            hoard = hoard.but(gone=(*hoard.gone, number))
        if len(hoard.gone) < len(hoard.lots):
            edit.save_document("loot", key, hoard.text())
        else:
            edit.remove_document()
        reply = shown(key, hoard)
        reply.replaces, reply.then = True, [said]
        return reply

    return await access.edit_many(interaction, claim, members, document=("loot", key))
