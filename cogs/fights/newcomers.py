"""Join, for a member who has no character to play: they pick a ready-made one, and are in the fight."""

from cogs.building import drafts
from cogs.building.panel_parts import seed_of, token
from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import button, chosen, menu, option, turned_to, view
from cogs.core.replies import Reply, announce
from cogs.core.text import bold, mention
from cogs.fights import joining
from cogs.play.table import Table, at_table, look
from db.roster import Roster


def _has_none(roster: Roster) -> bool:
    """A draft in which nothing is chosen, such as the one that replaces the dead, counts as none."""
    entry = roster.active
    is_a_draft = entry and entry.status == "draft" and not roster.is_set_aside(entry)
    is_blank = entry and is_a_draft and entry.character.build == roster.blank(entry.name).build
    return bool(is_blank or not roster.entries) and not roster.record.borrowed


def offer(table: Table, page: int | None = None) -> Reply | None:
    """None for a member who has a character, and in a campaign that has none ready-made."""
    roster = table.edit.rosters[table.user_id]
    if not (_has_none(roster) and table.rules.seeds):
        return None
    seeds = roster.book.seeds
    options = [option(name, token(name), seeds.entries[name].description) for name in seeds.offered(table.rules.banned)]
    if not options:
        return None
    picker = menu("Pick a ready-made character", actions.READY_MADE.id(table.user_id, table.fight.id), options, page)
    build = button("Build my own", actions.OPEN_PANEL.id(table.user_id, "home"))
    return Reply("Pick a character, and it joins the fight.", True, view=view([picker], [build]))


@actions.READY_MADE
async def _take(interaction: Interaction, fight_id: str) -> Reply:
    """The character is made in an edit of its own, so that it is there for a GM to let in if it needs approval."""

    def menu_again(table: Table) -> Reply | None:
        joining.require_same_fight(table, fight_id)
        return offer(table, turned_to(interaction))

    def take(roster: Roster) -> str | None:
        if not _has_none(roster):  # One that was made since the menu was sent is not written over.
            return None
        drafts.plant(roster, seed := seed_of(roster.book, chosen(interaction)))
        return f"{mention(roster.user_id)} plays the ready-made {bold(seed.name)}."

    def join(table: Table) -> Reply:
        joining.require_same_fight(table, fight_id)
        joined = joining.join(table, table.user_id)
        hint = "-# Tap **Act** on your turn. `/sheet` shows your character, and `/character rename` names it."
        return Reply(hint, private=True, replaces=True, then=[joined])

    if (drawn := await look(interaction, menu_again)) and not chosen(interaction):
        drawn.replaces = True
        return drawn
    if taken := await access.edit(interaction, take):
        announce(interaction, taken)
    return await at_table(interaction, join)
