"""/gear: equipment."""

import asyncio

from discord import app_commands
from discord.ext import commands

from cogs.core import access
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.replies import Reply, listed
from cogs.core.text import bold, escape, lines
from cogs.gear import completion, shopping, using
from cogs.gear.keeping import changed
from cogs.play.completion import targets
from cogs.play.table import Table, at_table
from cogs.sheets.gear_text import holdings, item_text, pounds, worth
from rules.character import bans, gear, trade
from rules.character.model import Character, Item
from rules.character.sheet import Sheet
from rules.content.money import coins_text, is_coin, read_coins
from rules.errors import RuleError
from rules.names import any_number, did_you_mean, words
from rules.play.hero import Hero

_HOW_MANY = "How many; 1 if left out"
_WHOSE = "GM: whose character; yours if left out"


def _row(sheet: Sheet, item: Item) -> str:
    ware, facts = gear.ware_of(sheet.book, item), []
    if ware and not sheet.scores_only:
        weight = ware.weight(sheet.race.small) * item.quantity
        facts = [pounds(weight) if weight else "", coins_text(ware.price * item.quantity) if ware.price else ""]
    elif value := gear.stated_worth(sheet.book, item):
        facts = [coins_text(value * item.quantity)] if item.quantity > 1 else []
    elif gear.is_dormant(sheet.book, item) and not sheet.scores_only:
        facts = ["mere text until `/gear wear` readies it"]
    return " · ".join(filter(None, [f"• {escape(item_text(sheet, item))}", *facts]))


def _added(
    sheet: Sheet, text: str, quantity: int | None, modifiers: str | None, owned: bool
) -> tuple[Character, str, str]:
    book, items = sheet.book, sheet.character.gear
    name, number = gear.split_quantity(book, items, text, quantity)
    bans.require_item(book, sheet.today.rules, name)
    ware = book.ware(name)
    if number is None and sheet.scores_only:
        number = 1
    is_spelled_so = ware and any_number(" ".join(words(name))) == any_number(" ".join(words(ware.name)))
    new = gear.new_item(book, name, number, as_typed=sheet.scores_only or not is_spelled_so)
    number = new.quantity
    new = new.but(owned=number if owned else 0, modifiers=book.modifiers(modifiers) if modifiers else ())
    items = gear.put(book, items, new)
    now = gear.carried(book, items, new.name) or new
    note = f"Added {now.name} ×{number:,}" + (f", making {now.quantity:,}" if now.quantity != number else "")
    hint = shopping.next_step(sheet, now)
    if (
        not hint
        and not sheet.scores_only
        and not gear.stated_worth(book, now)
        and (near := "" if ware else did_you_mean(name, book.items.entries))
    ):
        hint = f"-# It is not in the rulebook, so it changes nothing on the sheet.{near}"
    return sheet.character.but(gear=items), note, hint


def _inventory(sheet: Sheet) -> Reply:
    facts = {"Purse": coins_text(sheet.character.coins)} | holdings(Hero(sheet))
    if not sheet.scores_only and (total := worth(sheet)):
        facts["Gear worth"] = coins_text(total)
    idle = "Load" in facts and Hero(sheet).load.level != "light" and not sheet.today.rules.encumbrance
    heading = lines(
        f"{bold(sheet.name)}'s gear",
        " · ".join(f"**{name}** {value}" for name, value in facts.items()),
        "-# The load costs nothing here: `encumbrance` is off." if idle else "",
    )
    return listed(heading, [_row(sheet, item) for item in sheet.character.gear] or ["No items."], private=True)


class Equipment(commands.GroupCog, name="gear", description="Equipment"):
    @app_commands.autocomplete(item=completion.new_items)
    @command(
        "Add equipment, without paying.",
        item="A weapon, armor, or anything else",
        quantity=_HOW_MANY,
        modifiers="What it gives while worn, such as: +1 deflection ac",
        member=_WHOSE,
    )
    async def add(
        self,
        interaction: Interaction,
        item: Text,
        quantity: int | None = None,
        modifiers: Text | None = None,
        member: access.User | None = None,
    ) -> Reply:
        def add(sheet: Sheet) -> tuple[Character, str, str]:
            access.require_free_gear(interaction, sheet.today.rules)
            is_a_stack = is_coin(item) and gear.carried(sheet.book, sheet.character.gear, item)
            is_money = read_coins(item) is not None or (is_coin(item) and not is_a_stack)
            if is_money and not modifiers and (coins := trade.coins_meant(item, quantity)):
                character, note, _ = shopping.paying(interaction, coins)(sheet)
                return character, note, "-# Coins go in the purse, not among the items. `/coins` shows it."
            by_another = member is not None and member.id != interaction.user.id
            return _added(sheet, item, quantity, modifiers, owned=by_another or not sheet.character.is_draft)

        return await changed(interaction, add, member)

    @app_commands.autocomplete(item=completion.carried_items)
    @command("Remove equipment.", item="What", quantity=_HOW_MANY, member=_WHOSE)
    async def remove(
        self, interaction: Interaction, item: Text, quantity: int | None = None, member: access.User | None = None
    ) -> Reply:
        def remove(sheet: Sheet) -> tuple[Character, str, str]:
            book, items = sheet.book, sheet.character.gear
            if not gear.carried(book, items, item) and (coins := read_coins(item)):
                raise RuleError(f"Coins are in the purse. Take them out with /coins -{coins_text(abs(coins))}")
            items, gone = gear.remove(book, items, item, quantity)
            left = f", leaving {rest.quantity:,}" if (rest := gear.carried(book, items, gone.name)) else ""
            return sheet.character.but(gear=items), f"Removed {gone.name} ×{gone.quantity:,}{left}", ""

        return await changed(interaction, remove, member)

    @app_commands.autocomplete(item=completion.wearable_items)
    @command("Put armor, a shield or a magic item on, or take it off.", item="What")
    async def wear(self, interaction: Interaction, item: Text) -> Reply:
        return await changed(interaction, shopping.wearing(item), can_undo=False)

    @app_commands.autocomplete(item=completion.for_sale)
    @command(
        "Buy from the shop.",
        item="One thing or a list, such as: 3 torches, +1 chainmail, potion of cure wounds",
        quantity="How many; 1, or a bundle of ammunition, if left out",
    )
    async def buy(self, interaction: Interaction, item: Text, quantity: int | None = None) -> Reply:
        return await changed(interaction, shopping.buying(item, quantity))

    @app_commands.autocomplete(item=completion.saleable_items)
    @command("Sell to the shop, at half price.", item="What", quantity=_HOW_MANY)
    async def sell(self, interaction: Interaction, item: Text, quantity: int | None = None) -> Reply:
        return await changed(interaction, shopping.selling(item, quantity))

    @app_commands.autocomplete(item=completion.usable_items, target=targets)
    @command(
        "Use a potion, a scroll or a wand.",
        item="What. With Wand Expertise, two wands with a comma between",
        target="Who drinks it, or whom it is aimed at",
        choice="The energy, curse or creature. Left out: you are asked",
        secret="Only you and the GM see it",
    )
    async def use(
        self,
        interaction: Interaction,
        item: Text,
        target: Text | None = None,
        choice: Text | None = None,
        secret: bool = False,
    ) -> Reply:
        def use(table: Table) -> Reply:
            return using.use(table, table.actor(), item, table.targets(target), secret, [choice] if choice else [])

        return await at_table(interaction, use)

    @command("See what you carry, with its weight and worth.", "list", member="Whose; yours if left out")
    async def show(self, interaction: Interaction, member: access.User | None = None) -> Reply:
        roster = await access.read(interaction, access.id_of(member))
        sheet = roster.sheet(roster.find(yours=roster.user_id == interaction.user.id).character)
        return await asyncio.to_thread(_inventory, sheet)
