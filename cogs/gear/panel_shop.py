"""The shop page of the /build panel. Its subject is a shelf, and the page of that shelf's menu."""

from dataclasses import replace

from cogs.building.panel_parts import Page, Panel
from cogs.core.client import Interaction
from cogs.core.controls import Control, Style, button, menu, option
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, fit, lines
from cogs.gear import shopping
from cogs.gear.changes import moved
from cogs.sheets.gear_text import item_text, price_text
from db.roster import Roster
from rules.character import bans, gear
from rules.content.entries import Spell
from rules.content.equipment import Goods
from rules.content.modifiers import modifiers_text
from rules.content.money import STARTING_WEALTH, coins_text, pounds
from rules.content.shop import SHELVES, shelf
from rules.content.wares import Ware
from rules.engine.sheet_text import SheetText
from rules.errors import RuleError
from rules.games import text_of


def _about(text: SheetText, ware: Ware) -> str:
    entry, sheet = ware.magic or ware.entry, text.sheet
    small = text.has_small_gear
    if isinstance(entry, Spell) or (isinstance(entry, Goods) and entry.summary and not entry.modifiers):
        does = entry.summary
    elif ware.weapon:
        does = f"{ware.weapon.damage_small if small else ware.weapon.damage} {ware.weapon.damage_kind}".strip()
    elif ware.armor:
        does = text.armor_gloss(ware.armor)
    else:
        does = modifiers_text(entry.modifiers)
    weight, short = ware.weight(small) * ware.bundle, ware.price_of(ware.bundle) - sheet.character.coins
    facts = [f"{coins_text(short)} short" if short > 0 else "", pounds(weight) if weight else "", does]
    return " · ".join(filter(None, facts))


def _wealth(panel: Panel) -> list[Control]:
    usual = shopping.usual_wealth(panel.sheet)
    return [
        button(kind.title(), panel.id("wealth", kind), Style.primary if kind == usual else Style.secondary)
        for kind in STARTING_WEALTH
    ]


def take_step(interaction: Interaction, roster: Roster, step: str, page: Page, value: str, then: list[Reply]) -> Page:
    """Rolls starting wealth, buys an item, or puts one on or takes it off."""
    if step == "wealth":
        then.append(shopping.roll_wealth(interaction, roster, value))
        return page
    (version, name), entry = value.split(" ", 1), roster.find()
    if not entry.character.is_draft or str(entry.version) != version:
        raise RuleError("The character has changed since that menu was drawn, so that pick changed nothing.")
    before = roster.sheet(entry.character)
    character, note, _ = shopping.buy(before, name) if step == "purchase" else shopping.wear(before, name)
    roster.save(entry, character, note)
    warnings = moved(before, before.after(character))[1:]
    return replace(page, notice=lines(f"{bold(entry.name)}: {escape(note)}.", *warnings))


def draw(panel: Panel) -> Reply:
    """A pick names the version that it was offered to, so that a second tap buys nothing."""
    sheet = panel.sheet
    sheet.require_scores()
    name, _, turned = panel.page.subject.partition("/")
    number = int(turned or 0) if panel.page.menu_page is None else panel.page.menu_page
    items, version = sheet.character.gear, panel.roster.find().version
    stocked, text = [each for each in SHELVES if shelf(sheet.book, each)], text_of(sheet)
    shelves = [option(each.capitalize(), each, chosen=each == name) for each in stocked]
    wares = [
        option(f"{ware.name} · {price_text(ware)}", f"{version} {ware.name}", _about(text, ware))
        for ware in (shelf(sheet.book, name) if name in stocked else ())
        if bans.offers_item(sheet, ware.name)
    ]
    wearable = [
        option(f"{shopping.wearing_words(sheet.book, item)[0]} {item.name}", f"{version} {item.name}")
        for item in items
        if gear.is_wearable(sheet.book, item)
    ]
    here, is_to_roll = (
        Page("shop", f"{name}/{number}"),
        "wealth" not in sheet.book.vocabulary.refusals and not sheet.character.wealth,
    )
    embed = panel.embed(
        "shop",
        fit([escape(item_text(text, item)) for item in items], 1500, " · ") or "No items yet.",
        f"**AC** {text.profile.figures()['AC']} · **Load** {text.holdings()[0].value}",
    )
    prompt = (
        f"You have **{coins_text(sheet.character.coins)}** left. {'A pick buys it.' if wares else 'Pick a category.'}"
    )
    if is_to_roll:
        dice = "\n".join(f"{kind.title()}: {shopping.wealth_dice(kind)}" for kind in STARTING_WEALTH)
        prompt = (
            f"{prompt if sheet.character.coins else ''}\n**Roll your starting wealth**, once and in public.\n{dice}"
        )
    return panel.reply(
        prompt.strip(),
        embed,
        _wealth(panel) if is_to_roll else [],
        [menu("Pick a category", panel.id("pick", to=Page("shop")), shelves)],
        [menu("Buy", panel.id("purchase", to=here), wares, number)] if wares else [],
        [menu("Put on or take off", panel.id("wear", to=here), wearable[:25])] if wearable else [],
        panel.footer(),
    )
