"""/gm ask: one button for everyone's roll."""

from collections.abc import Iterable
from dataclasses import replace

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.replies import Reply, listed
from cogs.core.secret import for_gm
from cogs.core.text import bold, escape, lines, mention
from cogs.play import reactions, targets, tickets
from cogs.play.narration import narrate
from cogs.play.reminders import Reminder, remind
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from db.roster import Entry, Roster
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
        players = [each for each in named if each.is_character and not table.is_npc(each)]
        roll = ask_for(table.scene, check, dc, damage, effect or "").but(targets=tuple(each.id for each in players))
        for other in (each for each in named if each not in players):
            undergo(table.scene, other, roll)
        rolled = [conclude(table, secret=secret)] if len(players) < len(named) else []
        if rolled and not players:
            return rolled[0]
        name, ticket = roll.check, tickets.issue(table, [], Asked(roll=roll, secret=secret))
        remind(table.edit, Reminder(channel_id=table.channel_id, ticket=ticket))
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
        if not secret:  # Discord shows a public reply's options, which may name a hidden foe.
            return (
                Reply("Asked.", private=True, then=[replace(request, then=[]), *rolled]) if table.discreet else request
            )
        results = view([button("Results", actions.RESULTS.id(table.user_id, ticket))])
        where = " They also go to the GM's channel." if table.rules.gm_channel else ""
        return Reply(
            f"Only GMs see the rolls.{where}", private=True, view=results, then=[replace(request, then=[]), *rolled]
        )

    return await at_table(interaction, post)


def _is_due(roster: Roster, entry: Entry, ticket: str, asked: Asked) -> bool:
    if ticket in roster.record.answered or not entry.can_take_part or entry.status == "retired":
        return False
    return not roster.is_set_aside(entry) and (not asked.roll.targets or entry.id in asked.roll.targets)


def yet_to_roll(rosters: Iterable[Roster], ticket: str, asked: Asked) -> list[tuple[Roster, Entry]]:
    """Of those named, or else of the party: at most one character for each member."""
    found = []
    for roster in rosters:
        among = roster.by_recency if asked.roll.targets else filter(None, [roster.party_character])
        found += [(roster, entry) for entry in among if _is_due(roster, entry, ticket, asked)][:1]
    return found


def _lent_and_due(table: Table, ticket: str, asked: Asked) -> Hero | None:
    """A character that is lent to the user rolls once their own has no roll to make."""
    own = table.edit.rosters[table.user_id]
    if not own.record.borrowed or yet_to_roll([own], ticket, asked):
        return None
    played = (table.place_of(each) for each in targets.playable(table) if each.id in own.record.borrowed)
    return next((table.hero(*each) for each in played if _is_due(*each, ticket, asked)), None)


def _answer(table: Table, hero: Hero, ticket: str, asked: Asked) -> None:
    roster = table.place_of(hero)[0]
    if ticket in roster.record.answered:
        raise RuleError("You have rolled for that already.")
    total, success = undergo(table.scene, hero, asked.roll)
    answered = dict(list(roster.record.answered.items())[1 - _REMEMBERED :]) | {ticket: total}
    succeeded = {key: it_did for key, it_did in roster.record.succeeded.items() if key in answered}
    succeeded[ticket] = bool(success)
    roster.set_record(roster.record.but(answered=answered, succeeded=succeeded))


def _whose(table: Table) -> Hero:
    """The character that the member has in the fight, or else the active one."""
    roster = table.edit.rosters[table.user_id]
    own = [
        table.hero(roster, entry)
        for key, entry in roster.entries.items()
        if key in table.scene.places and not roster.is_npc(entry)
    ]
    active = table.actor_if_any()
    if not own and (table.is_npc(active) if active else table.is_gm):
        raise RuleError(
            "That button rolls for the character of whoever taps it, and you have none. Leave it to the players."
        )
    living = next((each for each in own if each.state != "dead"), None)
    return living or (own[0] if active and table.is_npc(active) else table.actor())


class _OpenAnswer(Model):
    asked: Asked
    ticket: str
    hero: str


@reactions.replayer("asked")
def _in_the_open(table: Table, data: str) -> Reply:
    answer = _OpenAnswer.model_validate_json(data)
    hero, watched = table.hero(*table.place_of(tickets.creature(table, answer.hero))), reactions.watch(table)
    _answer(table, hero, answer.ticket, answer.asked)
    return conclude(table, controls=reactions.buttons(table, watched, "asked", answer))


@actions.ASKED
async def _roll(interaction: Interaction, ticket: str) -> Reply:
    def roll(table: Table) -> Reply:
        asked = tickets.read(table, Asked)
        hero = _lent_and_due(table, ticket, asked) or _whose(table)
        if asked.roll.targets and hero.id not in asked.roll.targets:
            raise RuleError(f"That roll is not for {hero.name}.")
        if not asked.secret:
            return _in_the_open(table, _OpenAnswer(asked=asked, ticket=ticket, hero=hero.id).model_dump_json())
        _answer(table, hero, ticket, asked)
        table.note = f"{bold(hero.name)}'s secret roll of {escape(asked.roll.check)}. Its player can roll again."
        reply = conclude(table, "Rolled. Only the GM sees it.", skip=1)
        reply.private = True
        reply.then += for_gm(interaction, table.rules, lines(*narrate(table.scene.events)))
        return reply

    return await at_table(interaction, roll, ticket)


@actions.ROLL_FOR
async def _roll_for_them(interaction: Interaction, ticket: str, verb: str) -> Reply:
    """The GM's buttons on a reminder."""
    members = await interaction.client.db.query.user_ids(access.guild_id(interaction))

    def roll(table: Table) -> Reply:
        table.require_gm()
        asked = tickets.read(table, Asked)
        if verb == "skip":
            return Reply(
                f"{mention(table.user_id)} goes on without the rest of the {bold(asked.roll.check)} rolls.",
                replaces=True,
            )
        table.load(members)
        if not (late := yet_to_roll(table.edit.rosters.values(), ticket, asked)):
            raise RuleError("Everyone has rolled for that by now.")
        for roster, entry in late[: targets.MAX_TARGETS]:
            _answer(table, table.hero(roster, entry), ticket, asked)
        table.discreet = asked.secret
        return conclude(table)

    return await at_table(interaction, roll, ticket)


@actions.RESULTS
async def _results(interaction: Interaction, ticket: str) -> Reply:
    await access.campaign_for_gm(interaction)
    asked = await access.edit_many(
        interaction, lambda edit: tickets.read(Table(interaction, edit), Asked), ticket=ticket
    )
    roll = asked.roll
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
