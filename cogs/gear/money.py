"""/coins and /give."""

from discord.ext import commands

from cogs.core import access, admission
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, lines
from cogs.gear import completion, shopping
from cogs.gear.changes import GearChange, changed, moved, whose
from db.edit import Edit
from db.roster import Entry, Roster
from rules.character import trade
from rules.character.sheet import Sheet
from rules.content.money import STARTING_WEALTH, coins_text, parse_coins
from rules.errors import RuleError
from rules.names import fold


def _purse(interaction: Interaction, roster: Roster) -> Reply:
    own = roster.user_id == interaction.user.id
    entry = whose(interaction, roster) if access.sees_everything(interaction, roster) else roster.find(yours=False)
    sheet, hint = roster.sheet(entry.character), ""
    if own and entry.status != "retired" and not sheet.character.wealth and sheet.rolls_wealth:
        hint = f"-# Next: roll starting wealth with `/coins {shopping.usual_wealth(sheet)}` (poor, average or rich)."
    return Reply(lines(f"{bold(entry.name)} has **{coins_text(sheet.character.coins)}**.", hint), private=True)


def receiver(roster: Roster, yours: bool = False) -> Entry:
    """The character that stands for a member in the party."""
    entry = roster.party_character
    if entry is None or entry.character.health.dead:
        who, way_out = ("You have", "Make one with /build.") if yours else ("That member has", "Nothing was changed.")
        raise RuleError(f"{who} no living character in /party to take that. {way_out}")
    return entry


def hand_to(roster: Roster, entry: Entry, lot: trade.Lot, note: str, actor_id: int | None = None) -> list[str]:
    """Returns what it moved, for a character that others may see."""
    character = trade.receive(roster.book, entry.character, lot)
    roster.save(entry, character, note, actor_id, final=True)
    return moved(roster.sheet(entry.character), roster.sheet(character)) if roster.is_active(entry) else []


def numbers_of(name: str, numbers: list[str]) -> str:
    return f"-# {escape(name)}: {' · '.join(filter(None, numbers))}" if any(numbers) else ""


class Money(commands.Cog):
    @autocomplete(change=completion.coin_changes)
    @command(
        "See or change your purse.",
        change="Such as +12 gp, -3 sp 5 cp or =100 gp. Swords & Magic rolls wealth by poor, average or rich",
        member="Whose; yours if left out. Only a GM changes another's",
    )
    async def coins(
        self, interaction: Interaction, change: Text | None = None, member: access.User | None = None
    ) -> Reply:
        user_id = access.id_of(member)
        if change is None:
            return _purse(interaction, await access.read(interaction, user_id))
        if (typed := fold(change)) in STARTING_WEALTH:
            return await access.edit(
                interaction, lambda roster: shopping.roll_wealth(interaction, roster, typed), user_id
            )
        amount = 0 if typed.replace(" ", "") == "=0" else parse_coins(typed.removeprefix("=").strip())

        def pay(sheet: Sheet) -> GearChange:
            return shopping.pay(interaction, sheet, amount - sheet.character.coins if typed[0] == "=" else amount)

        return await changed(interaction, pay, member)

    @autocomplete(what=completion.gifts)
    @command(
        "Hand coins or an item to another member's character.",
        member="To whom",
        what="Such as 25 gp, or something that you carry",
        quantity="How many; 1 if left out",
    )
    async def give(
        self, interaction: Interaction, member: access.User, what: Text, quantity: int | None = None
    ) -> Reply:
        user_id = interaction.user.id
        if member.id == user_id:
            raise RuleError("A gift goes to another member, not to yourself. Nothing was changed.")

        def give(edit: Edit) -> Reply:
            mine, theirs = edit.rosters[user_id], edit.rosters[member.id]
            if not mine.entries and access.is_gm(interaction, mine.rules):
                raise RuleError("A gift comes from a character. A GM uses /gm loot, or member in /coins or /gear add.")
            giver = mine.find()
            before = mine.sheet(giver.character)
            character, lot = trade.hand_over(before, what, quantity)
            taker = receiver(theirs)
            admission.require_admitted(interaction, theirs, taker)
            try:
                gained = hand_to(theirs, taker, lot, f"Received {lot}", user_id)
            except RuleError as why:
                raise RuleError(f"That member's character cannot take it, so nothing was given. {why}") from None
            mine.save(giver, character, f"Gave away {lot}")
            said = f"{access.public_name(mine, giver)} gives {bold(str(lot))} to {access.public_name(theirs, taker)}."
            lost = moved(before, before.after(character)) if mine.is_active(giver) else []
            return Reply(lines(said, numbers_of(giver.name, lost), numbers_of(taker.name, gained)), pings=[member.id])

        return await access.edit_many(interaction, give, [user_id, member.id])
