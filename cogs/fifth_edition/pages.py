"""The 5e pages of the /build panel: the first page, the one that asks each choice in turn, and a level's."""

from collections.abc import Sequence

import discord

from cogs.building.panel_pages import prompt_for, ways_to_scores
from cogs.building.panel_parts import Page, Panel, token
from cogs.core import actions
from cogs.core.controls import Control, Style, button, menu, option
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, fit, lines
from cogs.sheets.embed import sheet_embed
from rules.games import hero_of
from rules.games.fifth_edition import building, choosing, options
from rules.games.fifth_edition.gains import Choice
from rules.games.fifth_edition.seeding import why_not_offered
from rules.games.fifth_edition.sheet import FifthSheet, fifth_sheet
from rules.games.fifth_edition.typed_picks import takes_write_ins
from rules.names import count

CHOICES, LEVEL = "choices", "level"
MENUS = {"classes": "class", "backgrounds": "background", "races": "species"}
"""The sections that the first page has a menu for."""
WRITE_IN = "write in"
"""The last entry of the menu of species."""
_MOST_BUTTONS = 5
_NO_ROWS: list[list[Control]] = [[], [], []]


def _id(panel: Panel, step: str, value: str = "", to: Page | None = None) -> str:
    """For a control that takes `step` and then shows `to`, or this page again."""
    entry, to = panel.roster.active, to or panel.page
    drawn_for = (entry.id, entry.version) if entry else ("", "")
    return actions.CHOICES.id(panel.roster.user_id, *drawn_for, step, to.name, to.subject, value)


def _section_menu(panel: Panel, sheet: FifthSheet, section: str, held: Sequence[str | None]) -> list[Control]:
    entries = sheet.book.sections[section]
    offered = [
        option(name, token(name), entry.summary, name in held)
        for name, entry in entries.items()
        if not getattr(entry, "lineage_of", "") and (name in held or not why_not_offered(sheet, section, name))
    ]
    if section == "races":
        offered.append(option("Write in…", WRITE_IN, "A species from another book"))
    return [menu(f"Pick a {MENUS[section]}", _id(panel, section), offered, panel.page.menu_page)] if offered else []


def _level_button(panel: Panel, sheet: FifthSheet) -> list[Control]:
    return [button(f"Take level {sheet.level + 1}", _id(panel, "level"), Style.primary)] if sheet.levels_due else []


def _ways_button(panel: Panel, sheet: FifthSheet) -> list[Control]:
    return [button("Multiclass or roll…", _id(panel, "go", to=Page(LEVEL)))] if sheet.levels_due else []


def _auto_button(panel: Panel, sheet: FifthSheet, to: Page) -> Control:
    is_draft = sheet.character.is_draft
    has_work = bool(sheet.open_choices or (is_draft and (building.lacks(sheet) or sheet.levels_due)))
    return button("Choose for me", _id(panel, "auto", to=to), Style.primary, has_work)


def home(panel: Panel) -> Reply:
    sheet = fifth_sheet(panel.sheet)
    lacking, left = building.lacks(sheet), len(sheet.open_choices)
    rest = "or let **Choose for me** do the rest."
    if lacking:
        prompt = f"**Make a character.** Pick its {lacking[0]}, {rest}"
    elif left or sheet.levels_due:
        prompt = (
            f"Tap **Choices** to make {count(left, 'open choice')}, {rest}" if left else f"Take its next level, {rest}"
        )
    else:
        prompt = prompt_for(sheet).replace(" or a race", "")
    shop = panel.link("Shop", Page("shop"), sheet.build.scores is not None)
    label = f"Choices ({left})" if left else "Choices"
    choices = button(label, _id(panel, "go", to=Page(CHOICES)), enabled=bool(sheet.choices))
    return panel.reply(
        prompt,
        sheet_embed(hero_of(sheet)) if sheet.build.scores else None,
        _section_menu(panel, sheet, "classes", sheet.build.levels[:1]),
        _section_menu(panel, sheet, "backgrounds", [sheet.build.background]),
        _section_menu(panel, sheet, "races", [sheet.race.name]),
        [*ways_to_scores(panel), choices, *_level_button(panel, sheet)],
        [
            _auto_button(panel, sheet, Page()),
            *(_ways_button(panel, sheet) or [shop]),  # A row has room for five.
            panel.naming(),
            panel.undo(),
            panel.finish(),
        ],
    )


def level(panel: Panel) -> Reply:
    """The class of the next level, in one menu for fixed hit points and in another for rolled ones."""
    sheet = fifth_sheet(panel.sheet)
    building.require_level_due(sheet)
    entries = [*map(sheet.class_entry, building.next_classes(sheet))]
    classes = [
        option(
            f"{each.name} {sheet.classes.get(each.name, 0) + 1}", token(each.name), f"d{each.hit_die}. {each.summary}"
        )
        for each in entries
    ]
    back = Page() if sheet.character.is_draft else Page(CHOICES)
    return panel.reply(
        f"Pick the class of {bold(sheet.name)}'s **level {sheet.level + 1}**. "
        "Only those that it qualifies for are here: to multiclass takes 13 in the main abilities of all its classes.",
        None,
        [menu("With fixed hit points", _id(panel, "level"), classes, panel.page.menu_page)],
        [menu("With hit points rolled in public", _id(panel, "roll"), classes, panel.page.menu_page)],
        [button("◂ Back", _id(panel, "go", to=back))],
    )


def choice_of(sheet: FifthSheet, subject: str) -> Choice | None:
    return next((choice for choice in sheet.choices if token(choice.key) == subject), None)


def offered(sheet: FifthSheet, choice: Choice) -> dict[str, list[str]]:
    """By its label, what each entry of a choice's menu picks, the most recommended first.

    Where one pick is all that it takes, another replaces it.
    """
    if choice.count == 1 and choice.picks and not choosing.is_copying(sheet, choice):
        sheet = choosing.with_picks(sheet, choice, ())
        choice = choosing.choice_at(sheet, choice.key)
    if not choice.left and not choosing.is_copying(sheet, choice):
        return {}
    names = options.ranked(sheet, choice, options.offers(sheet, choice))
    if choice.spec.kind != "increase":
        return {options.shown(choice, name): [name] for name in names}
    found = {}
    for name in names:
        once = choosing.with_picks(sheet, choice, [*choice.picks, name])
        if choice.left > 1 and not options.why_not(once, choosing.choice_at(once, choice.key), name, fresh=True):
            found[f"{options.shown(choice, name)} +2"] = [name, name]
        found[f"{options.shown(choice, name)} +1"] = [name]
    return found


def _asked(panel: Panel, sheet: FifthSheet, choice: Choice) -> tuple[str, list[list[Control]]]:
    """A choice's question, and its three rows of controls."""
    here, can_change = Page(CHOICES, token(choice.key)), choosing.can_change(sheet, choice)
    entries = offered(sheet, choice) if choice.left or can_change or choosing.is_copying(sheet, choice) else {}
    abouts = {label: options.about(sheet, choice, picks[0]) for label, picks in entries.items()}
    advised = choosing.choice_at(choosing.with_recommended(sheet, choice), choice.key).picks[len(choice.picks) :]
    todo = (
        f"add {count(choice.left, 'point')} to your scores" if choice.spec.kind == "increase" else f"pick {choice.left}"
    )
    todo = todo if choice.left else "done" if can_change else "settled"
    # What a class or a background asks for itself has no feature's name, and its summary is not about the choice.
    about = choice.gain.feature.summary if choice.gain.name else ""
    said = [f"▶️ {bold(choice.label)}: {todo}. {escape(about)}"]
    said += [f"⭐ Recommended: {escape(options.picks_text(choice, advised))}"] if advised else []
    picking = []
    if choice.count == 1 and len(entries) <= _MOST_BUTTONS:
        said += [f"{bold(label)} {escape(about)}" for label, about in abouts.items() if about]
        picking = [button(label, _id(panel, "pick", token(label), here), Style.primary) for label in entries]
    elif entries:
        listed = [option(label, token(label), about) for label, about in abouts.items()]
        picking = [
            menu(
                f"Pick {choice.name}",
                _id(panel, "pick", to=here),
                listed,
                panel.page.menu_page,
                most=max(1, choice.left),
            )
        ]
    held = [option(options.shown(choice, pick), token(pick)) for pick in dict.fromkeys(choice.picks)]
    can_drop = held and can_change and choice.count > 1
    dropping = [menu("Take a pick back", _id(panel, "drop", to=here), held, panel.page.menu_page)] if can_drop else []
    helping = [button("⭐ Take recommended", _id(panel, "advised", to=here), enabled=bool(advised))]
    if takes_write_ins(choice):
        helping.append(button("Write in…", _id(panel, "ask", to=here), enabled=bool(entries or choice.left)))
    return lines(*said), [picking, dropping, helping]


def _in_order(sheet: FifthSheet) -> list[Choice]:
    """The open ones as they will be asked, and then the rest."""
    return [*sorted(sheet.open_choices, key=choosing.asking_order), *(each for each in sheet.choices if not each.left)]


def _overview(panel: Panel, sheet: FifthSheet) -> discord.Embed:
    rows = [
        f"{'⬜' if each.left else '✅'} {bold(each.label)} {escape(options.picks_text(each))}"
        for each in _in_order(sheet)
    ]
    left = len(sheet.open_choices)
    return panel.embed(f"{count(left, 'choice')} open" if left else "its choices", fit(rows, 3500))


def choices(panel: Panel, undo: Sequence[Control] = ()) -> Reply:
    """It asks the page's choice, or else the first that is open. `undo` is for a character in play."""
    sheet = fifth_sheet(panel.sheet)
    choice = choice_of(sheet, panel.page.subject) or min(sheet.open_choices, key=choosing.asking_order, default=None)
    prompt, rows = _asked(panel, sheet, choice) if choice else ("**Nothing is left to choose.**", _NO_ROWS)
    picking, dropping, helping = map(list, rows)
    every = [option(each.label, token(each.key), options.picks_text(each) or "Open") for each in _in_order(sheet)]
    others = [menu("Go to another choice", _id(panel, "show"), every, panel.page.menu_page)] if every else []
    is_draft = sheet.character.is_draft
    helping += [_auto_button(panel, sheet, Page() if is_draft else Page(CHOICES)), *_level_button(panel, sheet)]
    if is_draft and not choice and sheet.character.default_name:
        prompt += " Give it a name if you like."
        helping.insert(0, panel.naming())
    footer = panel.footer() if is_draft else list(undo)
    return panel.reply(prompt, _overview(panel, sheet), picking, dropping, others, helping, footer)
