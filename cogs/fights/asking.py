"""/gm ask: one button for everyone's roll."""

from dataclasses import replace

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.replies import Reply, listed
from cogs.core.secret import for_gm
from cogs.core.text import bold, escape, lines, mention
from cogs.play import targets, tickets
from cogs.play.narration import narrate
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from rules.engine.character import Hero
from rules.engine.group_rolls import GroupRoll, ask_for, undergo
from rules.errors import RuleError
from rules.model import Model
from rules.names import listing

_REMEMBERED = 20
"""The requests that a member is known to have answered."""


class Asked(Model):
    roll: GroupRoll
    secret: bool


async def ask(
    interaction: Interaction,
    check: str,
    dc: int | None,
    secret: bool,
    damage: str | None,
    target: str | None,
    effect: str | None,
) -> Reply:
    def post(table: Table) -> Reply:
        table.require_gm()
        named = targets.find(table, target)
        players = [each for each in named if each.is_character]
        roll = ask_for(table.scene, check, dc, damage, effect or "").but(targets=tuple(each.id for each in players))
        for monster in (each for each in named if not each.is_character):
            undergo(table.scene, monster, roll)
        rolled = [conclude(table, secret=secret)] if len(players) < len(named) else []
        if rolled and not players:
            return rolled[0]
        name, ticket = roll.check, tickets.issue(table, [], Asked(roll=roll, secret=secret))
        stakes = "" if secret or dc is None else f" against **{dc}**"
        if roll.damage and not secret:
            taken = " ".join(filter(None, [str(roll.damage.amount), escape(roll.damage.type), "damage"]))
            stakes += f". A failure takes {taken}{', or half on a success' if roll.halves else ''}"
        if effect and not secret:
            stakes += f"{', and it brings' if roll.damage else '. A failure brings'} {escape(effect)}"
        pings = list(dict.fromkeys(filter(None, map(table.scene.player_of, players))))
        whom = listing([bold(each.name) for each in players][:20]) if players else "everyone"
        text = f"{mention(table.user_id)} asks {whom} for {bold(name)}{', in secret' if secret else ''}{stakes}."
        request = Reply(
            " ".join([text, *map(mention, pings)]),
            view=view([button(f"Roll {name}", actions.ASKED.id(ANYONE, ticket), Style.primary)]),
            pings=pings,
            then=rolled,
        )
        if not secret:
            return request
        results = view([button("Results", actions.RESULTS.id(table.user_id, ticket))])
        where = " They also go to the GM's channel." if table.rules.gm_channel else ""
        return Reply(
            f"Only GMs see the rolls.{where}", private=True, view=results, then=[replace(request, then=[]), *rolled]
        )

    return await at_table(interaction, post)


def _whose(table: Table) -> Hero:
    """The character that the member has in the fight, or else the active one."""
    roster = table.edit.rosters[table.user_id]
    own = [table.hero(roster, entry) for key, entry in roster.entries.items() if key in table.scene.places]
    if table.is_gm and not own and not table.actor_if_any():
        raise RuleError(
            "That button rolls for the character of whoever taps it, and you have none. Leave it to the players."
        )
    return next((each for each in own if each.state != "dead"), None) or table.actor()


@actions.ASKED
async def _roll(interaction: Interaction, ticket: str) -> Reply:
    def roll(table: Table) -> Reply:
        asked, hero = tickets.read(table, Asked), _whose(table)
        if asked.roll.targets and hero.id not in asked.roll.targets:
            raise RuleError(f"That roll is not for {hero.name}.")
        roster = table.place_of(hero)[0]
        if ticket in roster.record.answered:
            raise RuleError("You have rolled for that already.")
        total, success = undergo(table.scene, hero, asked.roll)
        answered = dict(list(roster.record.answered.items())[1 - _REMEMBERED :]) | {ticket: total}
        succeeded = {key: it_did for key, it_did in roster.record.succeeded.items() if key in answered}
        succeeded[ticket] = bool(success)
        roster.set_record(roster.record.but(answered=answered, succeeded=succeeded))
        if not asked.secret:
            return conclude(table)
        reply = conclude(table, "Rolled. Only the GM sees it.", skip=1)
        reply.private = True
        reply.then += for_gm(interaction, table.rules, lines(*narrate(table.scene.events)))
        return reply

    return await at_table(interaction, roll, ticket)


@actions.RESULTS
async def _results(interaction: Interaction, ticket: str) -> Reply:
    def read(table: Table) -> Asked:
        access.require_gm(interaction, table.rules)
        return tickets.read(table, Asked)

    roll = (await access.edit_many(interaction, lambda edit: read(Table(interaction, edit)), ticket=ticket)).roll
    rosters = await interaction.client.db.read_server(access.guild_id(interaction))
    rolled = [each for each in rosters if ticket in each.record.answered]
    rows = []
    for roster in sorted(rolled, key=lambda each: -(each.record.answered[ticket] or 0)):
        total, outcome = roster.record.answered[ticket], ""
        if roll.dc is not None:
            outcome = ", success" if roster.record.succeeded.get(ticket, (total or 0) >= roll.dc) else ", failure"
        rows.append(f"{mention(roster.user_id)}: **{'cannot' if total is None else total}**{outcome}")
    against = "" if roll.dc is None else f" against {roll.dc}"
    return listed(f"{bold(roll.check)}{against}:", rows or ["Nobody has rolled yet."], private=True)
