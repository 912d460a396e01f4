"""Autocomplete for equipment and coins."""

from cogs.core import access
from cogs.core.choices import Choices, active_sheet, narrowed, offer, plain
from cogs.core.client import Interaction
from cogs.gear.shopping import usual_wealth, wealth_dice, wearing_words
from cogs.sheets.gear_text import price_text
from rules.character import bans, gear, trade
from rules.character.sheet import Sheet
from rules.content.money import STARTING_WEALTH, coins_text
from rules.content.shop import suggested
from rules.content.wares import Ware
from rules.names import fold, tidy


async def _sheet(interaction: Interaction) -> Sheet:
    return active_sheet(await access.read(interaction))


def _suggested(sheet: Sheet, text: str) -> list[Ware]:
    return [ware for ware in suggested(sheet.book, text) if bans.offers_item(sheet, ware.name)]


async def new_items(interaction: Interaction, text: str) -> Choices:
    sheet = await _sheet(interaction)
    wares = _suggested(sheet, text)
    is_listed = any(ware == sheet.book.ware(text) for ware in wares)
    return plain([*([] if is_listed else [tidy(text)]), *(ware.name for ware in wares)])


async def for_sale(interaction: Interaction, text: str) -> Choices:
    sheet = await _sheet(interaction)
    coins, glosses = sheet.character.coins, {}
    for ware in _suggested(sheet, text):
        if ware.price is not None:
            short = ware.price_of(ware.bundle) - coins
            glosses[ware.name] = price_text(ware) + (f", {coins_text(short)} short" if short > 0 else "")
    return offer(glosses)


async def carried_items(interaction: Interaction, text: str) -> Choices:
    """For a GM who has named a member, that member's."""
    member = interaction.namespace.member
    roster = await access.read(interaction, access.id_of(member))
    entry = roster.active if not member or member.id == interaction.user.id else roster.party_character
    items = entry.character.gear if entry and access.sees_everything(interaction, roster) else ()
    return offer(narrowed(text, {item.name: f"×{item.quantity}" for item in items}))


async def gifts(interaction: Interaction, text: str) -> Choices:
    character = (await _sheet(interaction)).character
    purse = {coins_text(character.coins): "the whole purse"} if character.coins and not text else {}
    return _amounts(text) or offer(purse | narrowed(text, {item.name: f"×{item.quantity}" for item in character.gear}))


async def saleable_items(interaction: Interaction, text: str) -> Choices:
    sheet = await _sheet(interaction)
    glosses = {}
    for item in sheet.character.gear:
        if whole := trade.offer_for(sheet.book, item):
            one = trade.offer_for(sheet.book, item.but(quantity=1))
            stack = f"all {item.quantity:,} for {coins_text(whole)}" if item.quantity > 1 else ""
            glosses[item.name] = ", ".join(filter(None, [f"sells for {coins_text(one)}" if one else "", stack]))
    return offer(narrowed(text, glosses))


async def wearable_items(interaction: Interaction, text: str) -> Choices:
    sheet = await _sheet(interaction)
    book, items = sheet.book, sheet.character.gear
    glosses = {
        item.name: wearing_words(book, item)[0].lower().removesuffix(" to")
        for item in items
        if gear.is_wearable(book, item)
    }
    return offer(narrowed(text, glosses))


def _amounts(text: str) -> Choices:
    """A bare number is offered in each coin."""
    typed = tidy(text)
    return plain(f"{typed} {coin}" for coin in ("gp", "sp", "cp", "pp")) if typed.lstrip("+-=").isdecimal() else []


async def coin_changes(interaction: Interaction, text: str) -> Choices:
    sheet = await _sheet(interaction)
    usual, kinds = usual_wealth(sheet), {}
    if not sheet.character.wealth and sheet.rolls_wealth:
        for kind in sorted(STARTING_WEALTH, key=lambda kind: kind != usual):
            seeds = f", as for the {sheet.seed.name}" if sheet.seed and kind == usual else ""
            kinds[kind] = f"roll {wealth_dice(kind)} of starting wealth{seeds}"
    fitting = {kind: gloss for kind, gloss in kinds.items() if kind.startswith(fold(text))}
    return _amounts(text) or offer(fitting) or plain([tidy(text)])
