"""/gear: equipment."""

import asyncio

from discord.ext import commands

from cogs.core import access
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply, listed
from cogs.core.text import bold, escape, lines
from cogs.gear import completion, shopping
from cogs.gear.changes import GearChange, changed
from cogs.play.commands import act
from cogs.play.completion import from_sheet, targets
from cogs.sheets.embed import figures_text
from cogs.sheets.gear_text import item_text, worth
from rules.character import gear, trade
from rules.character.model import Item
from rules.character.sheet import Sheet
from rules.content.money import coins_text, is_coin, pounds, read_coins
from rules.engine.sheet_text import Line, SheetText
from rules.games import text_of

_HOW_MANY = "How many; 1 if left out"
_WHOSE = "GM: whose character; yours if left out"


def _row(text: SheetText, item: Item) -> str:
    sheet = text.sheet
    ware, facts = sheet.book.ware(item.name), []
    if ware:
        weight = ware.weight(text.has_small_gear) * item.quantity
        price = ware.price_of(item.quantity)
        facts = [pounds(weight) if weight else "", coins_text(price) if price else ""]
    elif value := gear.stated_worth(sheet.book, item):
        facts = [coins_text(value * item.quantity)] if item.quantity > 1 else []
    return " · ".join(filter(None, [f"• {escape(item_text(text, item))}", *facts]))


def _inventory(sheet: Sheet) -> Reply:
    text = text_of(sheet)
    facts = [Line("Purse", coins_text(sheet.character.coins)), *text.holdings()]
    if total := worth(sheet):
        facts.append(Line("Gear worth", coins_text(total)))
    heading = lines(f"{bold(sheet.name)}'s gear", figures_text(facts), *(f"-# {f.about}" for f in facts if f.about))
    return listed(heading, [_row(text, item) for item in sheet.character.gear] or ["No items."], private=True)


class Equipment(commands.GroupCog, name="gear", description="Equipment"):
    @autocomplete(item=completion.new_items)
    @command(
        "Add equipment, without paying.",
        item="A weapon, armor, or anything else. Commas part the things in a list",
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
        def add_one(sheet: Sheet, text: str) -> GearChange:
            could_be_coins = not modifiers and (is_coin(text) or read_coins(text) is not None)
            if could_be_coins and (coins := trade.coins_meant(sheet.book, sheet.character.gear, text, quantity)):
                hint = "-# Coins go in the purse, not among the items. `/coins` shows it."
                return shopping.pay(interaction, sheet, coins, hint)
            by_another = member is not None and member.id != interaction.user.id
            return shopping.add(sheet, text, quantity, modifiers, owned=by_another or not sheet.character.is_draft)

        def add(sheet: Sheet) -> GearChange:
            access.require_free_gear(interaction, sheet.today.rules)
            return shopping.add_each(sheet, item, quantity, modifiers, add_one)

        return await changed(interaction, add, member)

    @autocomplete(item=completion.carried_items)
    @command("Remove equipment.", item="What", quantity=_HOW_MANY, member=_WHOSE)
    async def remove(
        self, interaction: Interaction, item: Text, quantity: int | None = None, member: access.User | None = None
    ) -> Reply:
        return await changed(interaction, lambda sheet: shopping.remove(sheet, item, quantity), member)

    @autocomplete(item=completion.wearable_items)
    @command("Put armor, a shield or a magic item on, or take it off. In 5e, this attunes.", item="What")
    async def wear(self, interaction: Interaction, item: Text) -> Reply:
        return await changed(interaction, lambda sheet: shopping.wear(sheet, item), can_undo=False)

    @autocomplete(item=completion.for_sale)
    @command(
        "Buy from the shop.",
        item="One thing or a list, such as: 3 torches, +1 longsword, potion of healing",
        quantity="How many; 1, or a bundle of ammunition, if left out",
    )
    async def buy(self, interaction: Interaction, item: Text, quantity: int | None = None) -> Reply:
        return await changed(interaction, lambda sheet: shopping.buy(sheet, item, quantity))

    @autocomplete(item=completion.saleable_items)
    @command("Sell to the shop, at half price.", item="What", quantity=_HOW_MANY)
    async def sell(self, interaction: Interaction, item: Text, quantity: int | None = None) -> Reply:
        return await changed(interaction, lambda sheet: shopping.sell(sheet, item, quantity))

    @autocomplete(item=from_sheet("item"), target=targets)
    @command(
        "Use a potion, a scroll, a wand or the like.",
        item="What. In Swords & Magic, with Wand Expertise, two wands with a comma between",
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
        return await act(interaction, target, secret, kind="item", name=item, choices=choice and [choice])

    @command("See what you carry, with its weight and worth.", "list", member="Whose; yours if left out")
    async def show(self, interaction: Interaction, member: access.User | None = None) -> Reply:
        roster = await access.read(interaction, access.id_of(member))
        sheet = roster.sheet(roster.find(yours=roster.user_id == interaction.user.id).character)
        return await asyncio.to_thread(_inventory, sheet)
