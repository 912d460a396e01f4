"""The pages of the /build panel, drawn from the roster alone. What cannot be done is disabled."""

from dataclasses import replace

from cogs.building import drafts, panel_assign, point_buy
from cogs.building.panel_parts import GAME_PAGES, Page, Panel, seed_of, token
from cogs.core.answering import refusal_text
from cogs.core.controls import Control, Style, button, menu, option
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, lines
from cogs.sheets import content
from cogs.sheets.advice import loose_ends, next_step, problem_list, unspent
from cogs.sheets.embed import sheet_embed
from db.roster import Roster
from rules.character import building
from rules.character.campaign import OFF
from rules.character.lifecycle import STATUS_TEXT, needs_approval
from rules.character.model import ARRAY
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.errors import RuleError
from rules.games import hero_of, sheet_of, text_of
from rules.names import listing


def _seed_menu(panel: Panel) -> list[Control]:
    book, shown = panel.roster.book, panel.page.subject if panel.page.name == "seed" else ""
    offered = book.seeds.offered(panel.roster.rules.banned) if panel.roster.rules.seeds else {}
    options = [option(n, token(n), book.seeds.entries[n].description, token(n) == shown) for n in offered]
    custom_id = panel.id("pick", panel.page.name, Page("seed"))
    return [menu("Pick a ready-made character", custom_id, options, panel.page.menu_page)] if options else []


def _race_menu(panel: Panel) -> Control:
    sheet, races = panel.sheet, panel.sheet.book.races
    options = [option("No race", "none")]
    for name in races.offered(sheet.rules.banned) | ({sheet.race.name: ""} if sheet.race.name else {}):
        race = races.entries[name]
        about = [race.modifiers_text if sheet.rules.racial_modifiers else "", *content.traits(sheet, race)[:2]]
        options.append(option(name, name, "; ".join(filter(None, about)), race is sheet.race))
    return menu("Pick a race (optional)", panel.id("race"), options, panel.page.menu_page)


def prompt_for(sheet: Sheet) -> str:
    if sheet.build.scores is None:
        return "**Make a character.** First, its ability scores: pick a way to get them."
    if sheet.character.status == "submitted":
        return "**Waiting for a GM's approval.** A change now withdraws it."
    if found := problems(sheet):
        which = "it" if len(found) == 1 else f"the {len(found)} problems"
        return f"{problem_list(found[:1])}\n**Mend {which}**, and then you can finish."
    left, missing = unspent(sheet), text_of(sheet).missing()
    if left or missing:
        return lines(f"You have **{listing(left)}** to spend." if left else "", missing or "Finish when you like.")
    shop = " Its starting money is in the Shop." if sheet.rolls_wealth and not sheet.character.wealth else ""
    return f"**Ready.** Give it a name or a race if you like, then tap Finish.{shop}"


def ways_to_scores(panel: Panel) -> list[Control]:
    sheet, rules = panel.sheet, panel.roster.rules
    ways = []
    if rules.point_buy:
        ways.append(panel.link("Buy scores", Page("buy")))
    if rules.array_scores:
        ways.append(panel.link("Use the array", Page(ARRAY)))
    if sheet.build.roll and not sheet.build.roll.is_array and rules.rolling != OFF:
        ways.append(panel.link("My roll" if rules.in_order else "Assign scores", Page("assign")))
    elif rules.rolling != OFF:
        label = "Use my roll" if panel.roster.record.roll else "Roll scores"
        ways.append(button(label, panel.id("roll", to=Page("assign"))))
    return ways


def _home(panel: Panel) -> Reply:
    sheet, own_pages = panel.sheet, GAME_PAGES[panel.roster.rules.game]
    if own := own_pages.get(Page().name):
        return own.draw(panel)
    ways = ways_to_scores(panel)
    ways += [panel.link(name.title(), Page(name), sheet.build.scores is not None) for name in own_pages]
    return panel.reply(
        prompt_for(sheet),
        sheet_embed(hero_of(sheet)) if sheet.build.scores else None,
        _seed_menu(panel),
        ways,
        [_race_menu(panel)] if sheet.book.races.entries else [],
        [panel.naming(), panel.undo(), panel.finish()],
    )


def _finished(panel: Panel) -> Reply:
    sheet = panel.sheet
    prompt = f"{bold(sheet.name)} is {STATUS_TEXT[sheet.character.status]}. {next_step(sheet, [])}"
    another = button("Make another character", panel.id("new", to=Page()))
    naming = [panel.naming()] if sheet.character.default_name else []
    return panel.reply(prompt, sheet_embed(hero_of(sheet)), [*naming, another])


def _seed(panel: Panel) -> Reply:
    seed = seed_of(panel.roster.book, panel.page.subject)
    sheet = panel.sheet
    # A budget still to be rolled is rolled when the seed is taken, not for a look at it.
    character = building.plant(
        sheet_of(sheet.book, sheet.character, sheet.terms.but(budget=sheet.terms.budget or 0)), seed
    )
    preview = panel.roster.sheet(character.but(name=seed.name) if character.default_name else character)
    replaces = (
        "\nTaking it replaces your scores, skills and equipment, but for what you paid for."
        if sheet.build.scores
        else ""
    )
    take = button(f"Take the {seed.name}", panel.id("seed", token(seed.name), to=Page()), Style.success)
    return panel.reply(
        f"**Preview.** {escape(seed.description)}{replaces}",
        sheet_embed(hero_of(preview)),
        _seed_menu(panel),
        [take, panel.link("◂ Back", Page())],
    )


def _finish(panel: Panel) -> Reply:
    sheet, entry = panel.sheet, panel.roster.find()
    then = (
        "A GM is asked to approve it as it is." if needs_approval(sheet) else "Once it is in play, its build is fixed."
    )
    anyway = button("Finish anyway", panel.id("finish", entry.version, to=Page()), Style.danger)
    question = lines(*(f"⚠️ {end}" for end in loose_ends(sheet)), f"**Finish {escape(sheet.name)} now?** {then}")
    return panel.reply(question, None, [panel.link("◂ Keep building", Page()), anyway])


_PAGES = {
    "finish": _finish,
    "seed": _seed,
    "buy": point_buy.draw,
    "assign": panel_assign.draw,
    ARRAY: panel_assign.draw,
}


def draw(roster: Roster, page: Page, undo_version: int) -> Reply:
    """The page asked for, or the first page if today's rules no longer have it."""
    if roster.active and not (roster.active.character.is_draft or roster.is_set_aside(roster.active)):
        return _finished(Panel(roster, roster.sheet(roster.active.character), page))
    panel = Panel(roster, drafts.sheet_to_price(roster), page, undo_version)
    try:
        own = GAME_PAGES[roster.rules.game].get(page.name)
        return own.draw(panel) if own else _PAGES.get(page.name, _home)(panel)
    except RuleError as error:
        return _home(replace(panel, page=Page(notice=page.notice or f"⚠️ {refusal_text(error)}")))
