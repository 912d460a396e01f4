"""/gm ask: one button for everyone's roll."""

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.replies import Reply, listed
from cogs.core.secret import for_gm
from cogs.core.text import bold, escape, lines, mention
from cogs.play import tickets
from cogs.play.narration import narrate
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from rules.errors import RuleError
from rules.fight.striking import check_dc, typed_harm
from rules.model import Model
from rules.play import events as ev
from rules.play.hazards import Hazard, ask_for, rolled_hazard, undergo
from rules.play.hero import Hero

_REMEMBERED = 20
"""The requests that a member is known to have answered."""


class Asked(Model):
    hazard: Hazard
    secret: bool


async def ask(interaction: Interaction, check: str, dc: int | None, secret: bool, damage: str | None) -> Reply:
    def post(table: Table) -> Reply:
        access.require_gm(interaction, table.rules)
        check_dc(dc)
        name = ask_for(table.book, check, not table.rules.xr)
        if damage and dc is None:
            raise RuleError("Damage goes to those who fail, so give a dc too, as in dc:15")
        against = "reflexes" if name == "Dex save" else name.lower()
        hazard = rolled_hazard(name, dc, typed_harm(damage, against) if damage else None, table.rng)
        ticket = tickets.issue(table, [], Asked(hazard=hazard, secret=secret))
        stakes = "" if secret or dc is None else f" against **{dc}**"
        if hazard.harm and not secret:
            half = ", or half on a success" if hazard.halves else ""
            stakes += f". A failure takes {hazard.harm.amount} {escape(hazard.harm.type)} damage{half}".replace(
                "  ", " "
            )
        text = f"{mention(table.user_id)} asks everyone for {bold(name)}{', in secret' if secret else ''}{stakes}."
        request = Reply(text, view=view([button(f"Roll {name}", actions.ASKED.id(ANYONE, ticket), Style.primary)]))
        if not secret:
            return request
        results = view([button("Results", actions.RESULTS.id(table.user_id, ticket))])
        where = " They also go to the GM's channel." if table.rules.gm_channel else ""
        return Reply(f"Only GMs see the rolls.{where}", private=True, view=results, then=[request])

    return await at_table(interaction, post)


def _whose(table: Table) -> Hero:
    """The character that the member has in the fight, or else the active one."""
    fighting = table.field.creatures.values() if table.field else ()
    own = [each for each in fighting if isinstance(each, Hero) and table.owner(each) == table.user_id]
    if table.is_gm and not own and not table.actor_if_any():
        raise RuleError(
            "That button rolls for the character of whoever taps it, and you have none. Leave it to the players."
        )
    return next((each for each in own if each.state != "dead"), None) or table.actor()


@actions.ASKED
async def _roll(interaction: Interaction, ticket: str) -> Reply:
    def roll(table: Table) -> Reply:
        asked, hero = tickets.read(table, Asked), _whose(table)
        roster = table.roster_of(hero)
        if ticket in roster.record.answered:
            raise RuleError("You have rolled for that already.")
        played = undergo(table.setting(), hero, asked.hazard)
        first = played.events[0]
        assert isinstance(first, ev.Checked | ev.Defended)
        answered = dict(list(roster.record.answered.items())[1 - _REMEMBERED :]) | {ticket: first.check.total}
        succeeded = {key: it_did for key, it_did in roster.record.succeeded.items() if key in answered}
        succeeded[ticket] = bool(first.check.lands if isinstance(first, ev.Defended) else first.check.success)
        roster.set_record(roster.record.but(answered=answered, succeeded=succeeded))
        if not asked.secret:
            return conclude(table, played, undo="none")
        reply = conclude(table, played._replace(events=played.events[1:]), "Rolled. Only the GM sees it.", undo="none")
        reply.private = True
        reply.then += for_gm(interaction, table.rules, lines(*narrate(played.events)))
        return reply

    return await at_table(interaction, roll, ticket)


@actions.RESULTS
async def _results(interaction: Interaction, ticket: str) -> Reply:
    def read(table: Table) -> Asked:
        access.require_gm(interaction, table.rules)
        return tickets.read(table, Asked)

    hazard = (await access.edit_many(interaction, lambda edit: read(Table(interaction, edit)), ticket=ticket)).hazard
    rosters = await interaction.client.db.read_server(access.guild_id(interaction))
    rolled = [each for each in rosters if ticket in each.record.answered]
    rows = []
    for roster in sorted(rolled, key=lambda each: -each.record.answered[ticket]):
        total, outcome = roster.record.answered[ticket], ""
        if hazard.dc is not None:
            outcome = ", success" if roster.record.succeeded.get(ticket, total >= hazard.dc) else ", failure"
        rows.append(f"{mention(roster.user_id)}: **{total}**{outcome}")
    against = "" if hazard.dc is None else f" against {hazard.dc}"
    return listed(f"{bold(hazard.check)}{against}:", rows or ["Nobody has rolled yet."], private=True)
