"""The GM's panel: running the monsters, passing turns, and adding to the fight or ending it."""

from cogs.core.controls import Control, Style, button, menu, option, view
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, fit, lines
from cogs.fights import awards, odds, panel
from cogs.fights.board import health_words
from cogs.fights.panel import Turned, page_of, panel_id
from cogs.play.roll_text import bold_names
from cogs.play.table import Table
from cogs.play.turn_buttons import turn_token
from rules.content.monsters import Monster
from rules.engine import turns
from rules.engine.creature import Creature
from rules.games import game_named

_FIRST_RATING = 0.3
"""The list of monsters opens near this challenge rating, which has the goblins. The lowest has rats and toads."""


def _monsters(table: Table) -> list[Creature]:
    return [each for each in table.scene.combatants(hidden_too=True) if not each.is_character and each.state == "up"]


def likeliest(table: Table) -> Creature | None:
    """The monster whose turn it is, or else the next to have one. The hidden come last: a slip would reveal one."""
    monsters = _monsters(table)
    order = [table.fight.turn, *(each.id for each in turns.yet_to_act(table.scene)), *(each.id for each in monsters)]

    def rank(each: Creature) -> tuple[int, ...]:
        return each.id != table.fight.turn, each.hidden, not each.is_foe, order.index(each.id)

    return min(monsters, key=rank, default=None)


def _brief(foe: Creature) -> str:
    state = "down, regenerating" if foe.state == "dying" else health_words(foe, True) + ", hidden" * foe.hidden
    return f"{escape(foe.name)}: {state}"


def draw(table: Table, monster: Creature | None, turned: Turned = None) -> Reply:
    fight, key = table.fight, monster.id if monster else ""

    others = [
        option(each.name, each.id, health_words(each, True) + (", hidden" if each.hidden else ""), each.id == key)
        for each in _monsters(table)
    ]
    rows: list[list[Control]] = [
        [menu("Which monster", panel_id(table, "run", key), others, page_of(turned, "run"))] if others[1:] else []
    ]
    text, strike = "No monster is standing.", []
    if monster:
        text, menus, go = panel.rows(table, monster, turned)
        rows, strike = [*rows, *menus], [go]
    waiting = [option(each.name, each.id, health_words(each, True)) for each in turns.yet_to_act(table.scene)]
    if waiting and fight.order == "story" and sum(map(bool, rows)) < 4:  # The last of five rows is for buttons.
        rows.append(
            [
                menu(
                    "Give the turn to…",
                    panel_id(table, "give", key, turn_token(fight)),
                    waiting,
                    page_of(turned, "give"),
                )
            ]
        )
    if monster and sum(map(bool, rows)) < 4:  # A message has five rows. Suggest is in the menu of actions too.
        rows, strike = [*rows, [*strike, button("Suggest", panel_id(table, "suggest", key))]], []
    controls = [
        *strike,
        button("Reveal", panel_id(table, "show", key), Style.success)
        if monster and monster.hidden
        else button("Next turn", panel_id(table, "pass", turn_token(fight)), Style.success),
        button("Add", panel_id(table, "adding", "", "")),
        button("Undo", panel_id(table, "undo", fight.actions)),
        button("End fight", panel_id(table, "ending", 0), Style.danger),
    ]
    foes = [
        _brief(each)
        for each in table.scene.combatants("foes", hidden_too=True)
        if each.state != "dead" and each.id != key
    ]
    return Reply(lines(text, f"-# {fit(foes, 900, ' · ')}" if foes else ""), private=True, view=view(*rows, controls))


def by_rating(table: Table) -> dict[str, list[Monster]]:
    found: dict[str, list[Monster]] = {}
    index = table.scene.book.monsters
    for monster in sorted(map(index.entries.__getitem__, index.offered()), key=lambda each: (each.cr, each.short_name)):
        found.setdefault(monster.cr_text, []).append(monster)
    return found


def _kind(monster: Monster) -> str:
    """A monster that is given no role is `balanced`, which says nothing."""
    return f"{monster.size} {monster.type}" + ("" if monster.role == "balanced" else f", {monster.role}")


def adding(table: Table, rating: str, place: str, turned: Turned = None, said: str = "") -> Reply:
    """A challenge rating, then one of its monsters by its place in that list."""
    ratings = by_rating(table)
    if rating not in ratings:
        rating = min(ratings, key=lambda each: abs(ratings[each][0].cr - _FIRST_RATING), default="")
    listed = ratings.get(rating, [])
    picked = listed[int(place)] if place and int(place) < len(listed) else None

    def picker(which: str, placeholder: str, options: list[tuple[str, object, str, bool]]) -> list[Control]:
        page = page_of(turned, which)
        return (
            [menu(placeholder, panel_id(table, which, rating), [option(*each) for each in options], page)]
            if options
            else []
        )

    hidden = [each for each in table.scene.combatants(hidden_too=True) if each.hidden]
    sides = {"foe": "Add foe", "hidden": "Add hidden", "ally": "Add ally"}
    fight = table.fight
    controls = [
        button(label, panel_id(table, "add", rating, place, side, fight.serial), Style.primary, picked is not None)
        for side, label in sides.items()
    ]
    figures = (
        f"{bold(picked.short_name)} · {escape(game_named(table.rules.game).stat_block(picked)[0])}" if picked else ""
    )
    if not ratings:
        figures = f"Add one with `/fight add` and its `stats`, such as {table.scene.book.vocabulary.stats_example}."
    onward = [
        button("◂ Back", panel_id(table, "back")),
        button("Add a map", panel_id(table, "map", rating, place), enabled=not fight.map),
    ]
    notes = [odds.difficulty(table.scene, [])]
    if not fight.turns_begun and table.scene.combatants("foes"):
        onward.append(button("Next turn", panel_id(table, "pass", turn_token(fight)), Style.success))
        notes.append("When the players have joined, tap **Next turn**.")
    return Reply(
        lines(
            said, figures or "Pick a monster, or name one with `/fight add`.", *(f"-# {each}" for each in notes if each)
        ),
        private=True,
        view=view(
            picker("rating", "Challenge rating", [(f"CR {key}", key, "", key == rating) for key in ratings]),
            picker(
                "monster",
                "Monster",
                [(m.short_name, n, _kind(m), m is picked) for n, m in enumerate(listed)],
            ),
            picker("reveal", "Reveal…", [(each.name, each.id, "", False) for each in hidden]),
            controls if ratings else [],
            onward,
        ),
    )


def ending(table: Table, amount: int) -> Reply:
    """`amount` is the award for each who fought."""
    label = f"End, and award {amount:,} {awards.unit(table).upper()}" if amount else "End the fight"
    controls = [
        button(label, panel_id(table, "finish", amount), Style.danger),
        button("◂ Back", panel_id(table, "back")),
    ]
    amounts = [option(words, each, chosen=each == amount) for each, words in awards.offered(table).items()]
    award = [menu("Award", panel_id(table, "award"), amounts)] if amounts[1:] else []
    rising = [each for each in table.scene.combatants("foes", hidden_too=True) if each.state == "dying"]
    hidden = [each for each in table.scene.combatants("foes", hidden_too=True) if each.hidden and each.state == "up"]
    due = {each.target: table.scene.creatures[each.target] for each in table.fight.waiting.values()}
    loose_ends = {"Regenerating": rising, "Still hidden": hidden, "Yet to defend": list(due.values())}
    warnings = [f"⚠️ {what}: {bold_names(who, 500)}" for what, who in loose_ends.items() if who]
    usual = "-# The book's adventure gives 3 to 5 XR a session." if awards.unit(table) == "xr" else ""
    return Reply(
        lines("End the fight? That cannot be undone.", *warnings, usual), private=True, view=view(award, controls)
    )
