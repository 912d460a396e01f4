"""The purse, the shop, gifts and treasure. Each rule returns new characters, and all or nothing changes."""

import random
import re
from typing import NamedTuple

from rules import dice
from rules.character import bans, gear
from rules.character.lifecycle import require_unretired
from rules.character.model import Character, Item, Wealth
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.money import GP, MAX_COINS, STARTING_WEALTH, coins_text, is_coin, read_coins, refuse_unclear_amount
from rules.content.shop import nearest
from rules.errors import RuleError
from rules.model import Model
from rules.names import fold, quoted, split_names

MAX_LOTS = 20


class Lot(Model):
    """Coins, or so many of one item."""

    coins: int = 0
    item: Item | None = None

    def __str__(self) -> str:
        if self.item is None:
            return coins_text(self.coins)
        return self.item.name + (f" ×{self.item.quantity:,}" if self.item.quantity > 1 else "")


class Deal(NamedTuple):
    """A character after buying or selling, what changed hands, and for how much."""

    character: Character
    items: list[Item]
    price: int


def _require_alive(character: Character) -> None:
    require_unretired(character)
    if character.health.dead:
        raise RuleError(f"{character.name} is dead. What it carried can still be handed on with /give.")


def _require_in_play(character: Character, deed: str) -> None:
    require_unretired(character)
    if character.is_draft:
        way_in = "A GM has yet to approve it" if character.status == "submitted" else "Use /character finish first"
        undo = (
            ", or take a purchase back with /character undo" if deed == "sell" and character.status == "draft" else ""
        )
        raise RuleError(f"{character.name} is not in play yet, and a draft cannot {deed}. {way_in}{undo}.")


def with_coins(character: Character, change: int) -> Character:
    require_unretired(character)
    coins = character.coins + change
    if coins < 0:
        raise RuleError(
            f"That takes {coins_text(-change)}, and the purse holds {coins_text(character.coins)}: "
            f"{coins_text(-coins)} short."
        )
    if coins > MAX_COINS:
        raise RuleError(f"A purse holds {coins_text(MAX_COINS)} at most, and has no room for that.")
    return character.but(coins=coins)


def roll_wealth(character: Character, kind: str, rng: random.Random) -> tuple[Character, dice.Outcome]:
    _require_alive(character)
    if rolled := character.wealth:
        raise RuleError(
            f"{character.name} has rolled its starting wealth: {coins_text(rolled.coins)} ({rolled.kind}). "
            "That is once a character."
        )
    notation, gold = STARTING_WEALTH[kind]
    outcome = dice.roll(notation, rng).outcomes[0]
    wealth = Wealth.model_validate({"kind": kind, "coins": outcome.total * gold * GP})
    return with_coins(character, wealth.coins).but(wealth=wealth), outcome


def _from_the_shop(sheet: Sheet, text: str, quantity: int | None) -> Item:
    book = sheet.book
    name, number = gear.split_quantity(book, (), text, quantity)
    if (ware := book.ware(name)) is None:
        hint = nearest(book, name, sheet.today.rules.banned) or " Pick something from the list as you type."
        raise RuleError(f"The shop has no {quoted(name)}.{hint}")
    bans.require_item(book, sheet.today.rules, name)
    if ware.price is None:
        raise RuleError(f"{ware.name} has no price, so the shop does not deal in it.")
    item = gear.new_item(book, name, number)
    return item.but(owned=item.quantity)


def listed(book: Book, text: str, quantity: int | None, verb: str) -> list[str]:
    """Each thing in a list, or else the one thing as it was typed. `verb` begins a refusal."""
    pieces = [text] if (ware := book.ware(text)) and not ware.title else _pieces(book, text)
    if len(pieces) > MAX_LOTS:
        raise RuleError(f"{verb} {MAX_LOTS} things at a time, at most.")
    if pieces[1:] and quantity is not None:
        raise RuleError("In a list, each thing has its own number, as in: rope, 3 torches. Leave the quantity out.")
    return pieces if pieces[1:] else [text]


def buy(sheet: Sheet, text: str, quantity: int | None = None) -> Deal:
    """One thing, or the whole of a list."""
    book, character = sheet.book, sheet.character
    _require_alive(character)
    items = [_from_the_shop(sheet, piece, quantity) for piece in listed(book, text, quantity, "Buy")]
    price = sum(gear.price_of(book, item) for item in items)
    if price > character.coins:
        wealth = (
            "" if character.wealth or not sheet.rolls_wealth else " Starting wealth is yet to be rolled, with /coins."
        )
        raise RuleError(
            f"{'All that' if items[1:] else Lot(item=items[0])} costs {coins_text(price)}, and {character.name} has "
            f"{coins_text(character.coins)}: {coins_text(price - character.coins)} short.{wealth}"
        )
    character = with_coins(character, -price)
    for item in items:
        character = receive(book, character, Lot(item=item))
    return Deal(character, items, price)


def offer_for(book: Book, item: Item) -> int:
    """What the shop pays for a stack. A valuable is as good as cash, as the book's trade goods are."""
    return gear.stated_worth(book, item) * item.quantity or gear.price_of(book, item) // 2


def sell(sheet: Sheet, text: str, quantity: int | None = None) -> Deal:
    _require_in_play(sheet.character, "sell")
    _require_alive(sheet.character)
    left, item = gear.remove(sheet.book, sheet.character.gear, text, quantity)
    if not gear.price_of(sheet.book, item):
        raise RuleError(f"{item.name} has no price, so the shop will not buy it. /give and /gear remove still work.")
    if not (price := offer_for(sheet.book, item)):
        raise RuleError(f"Half the price of one {item.name} is less than 1 cp. Sell two at a time, or keep it.")
    return Deal(with_coins(sheet.character, price).but(gear=left), [item], price)


def coins_meant(book: Book, items: gear.Gear, text: str, quantity: int | None = None) -> int | None:
    """`50 gp`, or `gp` with a quantity of 50. None for an item, even one that is called `gp`."""
    if is_coin(text) and gear.carried(book, items, text):
        return None
    refuse_unclear_amount(text)
    coins = read_coins(f"1 {text}" if quantity is not None and is_coin(text) else text)
    if coins is None:
        return None
    if coins <= 0 or (quantity is not None and quantity < 1):
        raise RuleError("That amount must be more than nothing. /coins takes money out of your own purse.")
    return coins * (quantity or 1)


def hand_over(sheet: Sheet, text: str, quantity: int | None = None) -> tuple[Character, Lot]:
    """The dead can, so that nothing is buried with them."""
    character = sheet.character
    _require_in_play(character, "give")
    if coins := coins_meant(sheet.book, character.gear, text, quantity):
        return with_coins(character, -coins), Lot(coins=coins)
    if not gear.items_called(sheet.book, character.gear, text) and _pieces(sheet.book, text)[1:]:
        raise RuleError("A gift is coins, or one kind of item. Give each by itself.")
    left, item = gear.remove(sheet.book, character.gear, text, quantity)
    return character.but(gear=left), Lot(item=item)


def receive(book: Book, character: Character, lot: Lot) -> Character:
    _require_alive(character)
    character = with_coins(character, lot.coins)
    return character.but(gear=gear.put(book, character.gear, lot.item)) if lot.item else character


def _pieces(book: Book, text: str) -> list[str]:
    def bare(piece: str) -> str:
        return re.sub(r"(?i)^(?:and )?(?:an? )?", "", piece)

    def is_known(piece: str) -> bool:
        return bool(read_coins(bare(piece)) or book.ware(gear.split_quantity(book, (), bare(piece))[0]))

    found: list[str] = []
    for piece in split_names(re.sub(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))", "", text).replace("\n", ";"), is_known):
        cuts = [(piece[: at.start()], piece[at.end() :]) for at in re.finditer(" and ", piece)][:2]
        halves = next((cut for cut in cuts if is_known(cut[0])), None)
        ware = book.ware(piece)
        is_one = is_known(piece) and not (ware and ware.title)  # Any words at all can be a title.
        found += halves if halves and not is_one else [piece]
    return [bare(piece) for piece in found]


def read_loot(book: Book, text: str) -> list[Lot]:
    """`300 gp, +1 longsword, 2 potions of cure wounds`. All the coins make one lot, which comes first."""
    coins, lots = 0, []
    for piece in _pieces(book, text):
        if amount := coins_meant(book, (), piece):
            coins += amount
        else:
            name, number = gear.split_quantity(book, (), piece)
            item = gear.new_item(book, name, number)
            gear.put(book, (), item)  # Refuses a stack that nobody could take.
            is_unclear = item.quantity > 1 and re.search(r"worth (?!.*(?:each|apiece))", fold(name))
            if is_unclear and gear.stated_worth(book, item):
                raise RuleError(f"Is {quoted(piece)} the worth of each, or of all? Give it for one, and add: each")
            lots.append(Lot(item=item.but(owned=item.quantity)))
    if coins > MAX_COINS:
        raise RuleError(f"A purse holds {coins_text(MAX_COINS)} at most.")
    lots = [Lot(coins=coins), *lots] if coins else lots
    if not 1 <= len(lots) <= MAX_LOTS:
        raise RuleError(f"List 1 to {MAX_LOTS} things, separated by commas, as in: 300 gp, +1 longsword, 2 rubies")
    return lots


def shares(coins: int, people: int) -> list[int]:
    """The odd copper goes to the first."""
    each, odd = divmod(coins, people)
    return [each + (place < odd) for place in range(people)]


def estate(sheet: Sheet) -> tuple[Character, list[list[Lot]]]:
    """A character with nothing, and all that it had, in piles that are small enough to lay out."""
    character = sheet.character
    lots = [Lot(coins=character.coins)] if character.coins else []
    lots += [Lot(item=gear.take(sheet.book, (item,), item, item.quantity)[1]) for item in character.gear]
    if not lots:
        raise RuleError(f"{character.name} has nothing left.")
    return character.but(gear=(), coins=0), [lots[at : at + MAX_LOTS] for at in range(0, len(lots), MAX_LOTS)]
