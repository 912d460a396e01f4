"""Each change to gear or coins, and its words. Commands and the /build panel both go through these."""

from collections.abc import Callable

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.dice_text import working
from cogs.core.replies import Reply
from cogs.core.text import escape, fit, lines
from cogs.gear.changes import GearChange, whose
from db.roster import Roster
from rules.character import bans, gear, trade
from rules.character.model import Item
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.money import STARTING_WEALTH, coins_text, read_coins
from rules.errors import RuleError
from rules.games import game_of, why_not_command
from rules.names import any_number, did_you_mean, words


def wealth_dice(kind: str) -> str:
    notation, gold = STARTING_WEALTH[kind]
    return f"{notation} × {gold} gp"


def usual_wealth(sheet: Sheet) -> str:
    return sheet.seed.wealth if sheet.seed else "average"


def roll_wealth(interaction: Interaction, roster: Roster, kind: str) -> Reply:
    """In public, with how often this member has rolled here, since a new character rolls afresh."""
    entry = whose(interaction, roster)
    sheet, number = roster.sheet(entry.character), roster.record.wealth_rolls + 1
    if refusal := sheet.book.vocabulary.refusals.get("wealth"):
        raise RuleError(refusal)
    if not sheet.rolls_wealth:
        access.require_free_gear(interaction, roster.rules)
    character, outcome = trade.roll_wealth(entry.character, kind, interaction.client.rng)
    assert character.wealth
    amount, actor_id = coins_text(character.wealth.coins), interaction.user.id
    again = f", this member's roll #{number}" if number > 1 else ""
    note = f"Starting wealth ({kind}, {wealth_dice(kind)}{again}): {amount}"
    roster.save(entry, character, note, None if actor_id == roster.user_id else actor_id, undoable=False)
    roster.set_record(roster.record.but(wealth_rolls=number))
    shop = "`/gear buy`, or the Shop in `/build`" if character.is_draft else "`/gear buy`"
    return Reply(
        lines(
            f"{access.public_name(roster, entry)} rolls starting wealth ({kind}{again}): **{amount}**",
            f"{working(outcome)} × {STARTING_WEALTH[kind][1]} gp · **Purse** {coins_text(character.coins)}",
            f"-# Next: spend it with {shop}." if sheet.rolls_wealth else "",
        )
    )


def _next_step(sheet: Sheet, item: Item) -> str:
    ware = sheet.book.ware(item.name)
    if ware and ware.goods and ware.goods.contains:
        return f"-# Unpacked: {fit([escape(name) for name in ware.goods.contains], 600, ' · ')}"
    if ware and ware.needs_attuning and not item.worn:
        return f"-# Next: attune to {escape(item.name)} with `/gear wear`."
    has_powers = ware and ware.rules and ware.rules.powers and not gear.is_wearable(sheet.book, item)
    if ware and (ware.form or has_powers) and not why_not_command(game_of(sheet), "gear use"):
        return "-# Next: `/gear use` uses it."
    own = (*item.modifiers, *(ware.magic.modifiers if ware and ware.magic else ()))
    if ware and ware.weapon and all(each.to in ("attack", "damage") for each in own):
        return ""
    is_to_wear = gear.is_wearable(sheet.book, item) and not item.worn
    return f"-# Next: put on {escape(item.name)} with `/gear wear`." if is_to_wear else ""


def _stack(sheet: Sheet, items: gear.Gear, item: Item) -> Item:
    """The stack that a new item has joined."""
    return gear.carried(sheet.book, items, item.name) or item


def _making(stack: Item, new: Item) -> str:
    return f", making {stack.quantity:,}" if stack.quantity > new.quantity else ""


def _leaving(sheet: Sheet, items: gear.Gear, gone: Item) -> str:
    return f", leaving {rest.quantity:,}" if (rest := gear.carried(sheet.book, items, gone.name)) else ""


def add(sheet: Sheet, text: str, quantity: int | None, modifiers: str | None, owned: bool) -> GearChange:
    """An item keeps the player's own word for it, such as `rope`. What is `owned` stays when the seed changes."""
    book = sheet.book
    name, number = gear.split_quantity(book, sheet.character.gear, text, quantity)
    bans.require_item(book, sheet.today.rules, name)
    ware = book.ware(name)
    is_spelled_so = ware and any_number(" ".join(words(name))) == any_number(" ".join(words(ware.name)))
    new = gear.new_item(book, name, number, as_typed=not is_spelled_so)
    new = new.but(owned=new.quantity if owned else 0, modifiers=book.modifiers(modifiers) if modifiers else ())
    items = gear.put(book, sheet.character.gear, new)
    stack = _stack(sheet, items, new)
    hint = _next_step(sheet, stack)
    is_unknown = not (hint or ware or gear.stated_worth(book, stack))
    if is_unknown and (near := did_you_mean(name, book.items.entries)):
        hint = f"-# It is not in the rulebook, so it changes nothing on the sheet.{near}"
    return GearChange(
        sheet.character.but(gear=items), f"Added {stack.name} ×{new.quantity:,}{_making(stack, new)}", hint
    )


def add_each(
    sheet: Sheet, text: str, quantity: int | None, modifiers: str | None, add_one: Callable[[Sheet, str], GearChange]
) -> GearChange:
    """All the things in a list, as one change. The name of one that is carried is no list, whatever it holds."""
    is_carried = gear.carried(sheet.book, sheet.character.gear, text)
    pieces = [text] if is_carried else trade.listed(sheet.book, text, quantity, "Add")
    if not pieces[1:]:
        return add_one(sheet, text)
    if modifiers:
        raise RuleError(f"That is a list of {len(pieces)} things, and modifiers are for one. Name it with no comma.")
    changes = []
    for piece in pieces:
        changes.append(add_one(sheet, piece))
        sheet = sheet.after(changes[-1].character)
    notes = [changes[0].note, *(each.note.removeprefix("Added ") for each in changes[1:])]
    return GearChange(sheet.character, fit(notes, 300, " · "), next((each.hint for each in changes if each.hint), ""))


def remove(sheet: Sheet, text: str, quantity: int | None) -> GearChange:
    if not gear.carried(sheet.book, sheet.character.gear, text) and (coins := read_coins(text)):
        raise RuleError(f"Coins are in the purse. Take them out with /coins -{coins_text(abs(coins))}")
    items, gone = gear.remove(sheet.book, sheet.character.gear, text, quantity)
    note = f"Removed {gone.name} ×{gone.quantity:,}{_leaving(sheet, items, gone)}"
    return GearChange(sheet.character.but(gear=items), note)


def buy(sheet: Sheet, text: str, quantity: int | None = None) -> GearChange:
    character, bought, price = trade.buy(sheet, text, quantity)
    stacks = [_stack(sheet, character.gear, item) for item in bought]
    what = fit([str(trade.Lot(item=item)) for item in bought], 300, " · ")
    more = "" if bought[1:] else _making(stacks[0], bought[0])
    hinted = [stack for stack in stacks if not bought[1:] or sheet.book.armor_of(stack.name)]
    hint = next(filter(None, (_next_step(sheet, stack) for stack in hinted)), "")
    return GearChange(character, f"Bought {what} for {coins_text(price) if price else 'nothing'}{more}", hint)


def sell(sheet: Sheet, text: str, quantity: int | None) -> GearChange:
    character, [item], price = trade.sell(sheet, text, quantity)
    rate = "its full worth" if gear.stated_worth(sheet.book, item) else "half price"
    left = _leaving(sheet, character.gear, item)
    what = f"{item.name} ×{item.quantity:,}" if left else trade.Lot(item=item)
    return GearChange(character, f"Sold {what} for {coins_text(price)}, at {rate}{left}")


def wearing_words(book: Book, item: Item) -> tuple[str, str]:
    """What /gear wear would do with it, and the same once it is done."""
    if (ware := book.ware(item.name)) and ware.needs_attuning and not ware.armor:
        return ("End attunement to", "Ended attunement to") if item.worn else ("Attune to", "Attuned to")
    return ("Take off", "Took off") if item.worn else ("Put on", "Put on")


def wear(sheet: Sheet, text: str) -> GearChange:
    book, items = sheet.book, sheet.character.gear
    piece = gear.to_wear(book, items, text)
    character = sheet.character.but(gear=gear.wear(book, items, text))
    if not piece.worn:
        game_of(sheet).require_wearable(sheet.after(character), piece)
    return GearChange(character, f"{wearing_words(book, piece)[1]} {piece.name}")


def pay(interaction: Interaction, sheet: Sheet, amount: int, hint: str = "") -> GearChange:
    """Puts coins in the purse, or takes them out if the amount is negative."""
    if not amount:
        raise RuleError(f"That changes nothing: the purse holds {coins_text(sheet.character.coins)}.")
    if amount > 0:
        access.require_free_gear(interaction, sheet.today.rules)
    note = f"Put {coins_text(amount)} in the purse" if amount > 0 else f"Took {coins_text(-amount)} from the purse"
    return GearChange(trade.with_coins(sheet.character, amount), note, hint)
