"""Starting wealth, buying and selling. Commands and the /build panel both go through these."""

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.dice_text import working
from cogs.core.replies import Reply
from cogs.core.text import escape, fit, lines
from cogs.gear.keeping import Change, whose
from db.roster import Roster
from rules.character import gear, trade
from rules.character.model import Character, Item
from rules.character.sheet import Sheet
from rules.content.money import STARTING_WEALTH, coins_text
from rules.errors import RuleError


def wealth_dice(kind: str) -> str:
    notation, gold = STARTING_WEALTH[kind]
    return f"{notation} × {gold} gp"


def roll_wealth(interaction: Interaction, roster: Roster, kind: str) -> Reply:
    """In public, with how often this member has rolled here, since a new character rolls afresh."""
    entry = whose(interaction, roster)
    sheet, number = roster.sheet(entry.character), roster.record.wealth_rolls + 1
    if sheet.scores_only:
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
            "" if sheet.scores_only else f"-# Next: spend it with {shop}.",
        )
    )


def next_step(sheet: Sheet, item: Item) -> str:
    ware = gear.ware_of(sheet.book, item)
    if ware and ware.form and not sheet.scores_only:
        return "-# Next: `/gear use` uses it."
    if ware and ware.weapon and all(each.to in ("attack", "damage") for each in item.modifiers):
        return ""
    return "-# Next: put it on with `/gear wear`." if gear.is_wearable(sheet.book, item) and not item.worn else ""


def _to_put_on(sheet: Sheet, items: list[Item]) -> str:
    armor = next((item for item in items if sheet.book.armor_of(item.name) and not item.worn), None)
    return f"-# Next: put on {escape(armor.name)} with `/gear wear`." if armor else ""


def buying(text: str, quantity: int | None = None) -> Change:
    def buy(sheet: Sheet) -> tuple[Character, str, str]:
        character, bought, price = trade.buy(sheet, text, quantity)
        now = [gear.carried(sheet.book, character.gear, item.name) or item for item in bought]
        more = f", making {now[0].quantity:,}" if not now[1:] and now[0].quantity > bought[0].quantity else ""
        what = fit([str(trade.Lot(item=item)) for item in bought], 300, " · ")
        note = f"Bought {what} for {coins_text(price) if price else 'nothing'}{more}"
        return character, note, next_step(sheet, now[0]) if not now[1:] else _to_put_on(sheet, now)

    return buy


def selling(text: str, quantity: int | None = None) -> Change:
    def sell(sheet: Sheet) -> tuple[Character, str, str]:
        character, [item], price = trade.sell(sheet, text, quantity)
        rate = "its full worth" if gear.stated_worth(sheet.book, item) else "half price"
        rest = gear.carried(sheet.book, character.gear, item.name)
        what, left = (
            (f"{item.name} ×{item.quantity:,}", f", leaving {rest.quantity:,}") if rest else (trade.Lot(item=item), "")
        )
        return character, f"Sold {what} for {coins_text(price)}, at {rate}{left}", ""

    return sell


def wearing(text: str) -> Change:
    def wear(sheet: Sheet) -> tuple[Character, str, str]:
        book, items = sheet.book, sheet.character.gear
        piece = gear.to_wear(book, items, text)
        verb = "Readied" if gear.is_dormant(book, piece) else "Took off" if piece.worn else "Put on"
        return sheet.character.but(gear=gear.wear(book, items, text)), f"{verb} {piece.name}", ""

    return wear


def paying(interaction: Interaction, change: int, exactly: bool = False) -> Change:
    def pay(sheet: Sheet) -> tuple[Character, str, str]:
        amount = change - sheet.character.coins if exactly else change
        if not amount:
            raise RuleError(f"That changes nothing: the purse holds {coins_text(sheet.character.coins)}.")
        if amount > 0:
            access.require_free_gear(interaction, sheet.today.rules)
        note = f"Put {coins_text(amount)} in the purse" if amount > 0 else f"Took {coins_text(-amount)} from the purse"
        return trade.with_coins(sheet.character, amount), note, ""

    return pay
