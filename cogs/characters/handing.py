"""A character changing hands: given for good, or lent while its player is away."""

import json

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.replies import Reply
from cogs.core.text import bold, lines, mention
from db.edit import Edit
from db.entry import Entry
from db.roster import Roster
from rules.character import lifecycle
from rules.errors import RuleError
from rules.names import listing


def _require_another_player(interaction: Interaction, member: access.User) -> None:
    if member.id == interaction.user.id or member.bot:
        raise RuleError("Name another member, who is not a bot. Nothing was changed.")


def _require_free_to_go(roster: Roster, entry: Entry) -> None:
    lifecycle.require_unretired(entry.character)
    if roster.is_npc(entry):
        raise RuleError(f"{entry.name} is a non-player character. First make it a player's, with its /sheet's button.")


def _require_givable(roster: Roster, entry: Entry) -> None:
    _require_free_to_go(roster, entry)
    roll = entry.character.build.roll
    if entry.character.is_draft and roll and not roll.is_array:
        raise RuleError(
            f"{entry.name} is a draft with rolled scores, and a roll stays its roller's. Use /character finish first."
        )
    if entry.id in roster.fighting:
        raise RuleError(f"{entry.name} is in a fight, and can be given after it. Until then, there is /character lend.")
    if entry.id in roster.record.lent:
        raise RuleError(f"{entry.name} is lent. Its owner takes it back first, with /character lend alone.")


async def offer(interaction: Interaction, member: access.User) -> Reply:
    _require_another_player(interaction, member)
    user_id = interaction.user.id

    def post(edit: Edit) -> Reply:
        roster = edit.rosters[user_id]
        _require_givable(roster, entry := roster.find())
        ticket = edit.add_ticket([user_id], user_id, json.dumps({"gift": entry.id}))
        controls = [
            button("Accept", actions.GIFT.id(ANYONE, ticket, member.id, "yes"), Style.success),
            button("Cancel", actions.GIFT.id(ANYONE, ticket, member.id, "no")),
        ]
        text = lines(
            f"{mention(member.id)}, {mention(user_id)} offers you {bold(entry.name)}, for good.",
            "-# Its history and gear go with it. Its private notes are erased.",
        )
        return Reply(text, view=view(controls), pings=[member.id])

    return await access.edit_many(interaction, post, [user_id])


@actions.GIFT
async def _answer(interaction: Interaction, ticket: str, receiver_id: str, verdict: str) -> Reply:
    user_id = interaction.user.id

    def answer(edit: Edit) -> Reply:
        if edit.ticket is None:
            raise RuleError("That offer has been answered, or is over a week old. Nothing was changed.")
        giver, key = edit.rosters[edit.ticket.actor_id], json.loads(edit.ticket.data)["gift"]
        if user_id != int(receiver_id) and (verdict, user_id) != ("no", giver.user_id):
            raise RuleError("That offer is for another member.")
        edit.remove_ticket()
        if verdict == "no":
            return Reply(f"{mention(user_id)} cancels the offer. The character stays where it is.", replaces=True)
        if key not in giver.entries:
            raise RuleError("That character is no longer theirs to give. Nothing was changed.")
        old, receiver = giver.entries[key], edit.rosters[user_id]
        _require_givable(giver, old)
        character = lifecycle.reopen(old.character) if old.status == "submitted" else old.character
        described = character.description.but(notes="")
        entry = receiver.take_over(giver, old, character.but(name=receiver.free_name(old.name), description=described))
        edit.log(f"{entry.name} went to another player.", user_id)
        renamed = f", as {bold(entry.name)}" if entry.name != old.name else ""
        text = f"{mention(giver.user_id)}'s {bold(old.name)} is now {mention(user_id)}'s active character{renamed}."
        return Reply(text, replaces=True)

    return await access.edit_many(interaction, answer, [user_id], ticket)


def _end_loans(edit: Edit, owner: Roster, keys: list[str]) -> None:
    for key in keys:
        if (borrower := edit.rosters.get(owner.record.lent[key])) is None:
            raise RuleError("Your loans changed just then, so nothing was changed. Try again.")
        borrowed = {each: whose for each, whose in borrower.record.borrowed.items() if each != key}
        borrower.set_record(borrower.record.but(borrowed=borrowed))
        owner.set_record(owner.record.but(lent={each: to for each, to in owner.record.lent.items() if each != key}))


def _take_back(edit: Edit, owner: Roster) -> Reply:
    lent = [entry for entry in owner.by_recency if entry.id in owner.record.lent]
    if not lent:
        raise RuleError("You have lent no character. To lend your active one, name a member.")
    _end_loans(edit, owner, list(owner.record.lent))
    names = listing([bold(entry.name) for entry in lent[:10]])
    return Reply(f"{mention(owner.user_id)} takes {names} back.")


def _lend(edit: Edit, owner: Roster, borrower: Roster) -> Reply:
    _require_free_to_go(owner, entry := owner.find())
    _end_loans(edit, owner, [key for key in owner.record.lent if key == entry.id or key not in owner.entries])
    owner.set_record(owner.record.but(lent=owner.record.lent | {entry.id: borrower.user_id}))
    borrower.set_record(borrower.record.but(borrowed=borrower.record.borrowed | {entry.id: owner.user_id}))
    text = lines(
        f"{mention(borrower.user_id)}, {mention(owner.user_id)} lends you {bold(entry.name)}.",
        "You get its turns and its Defend buttons, and play it with `who`, as in `/attack` and `/sheet`.",
        "-# `/character lend` alone takes it back.",
    )
    return Reply(text, pings=[borrower.user_id])


async def lend(interaction: Interaction, member: access.User | None) -> Reply:
    """With no member, it takes back all that the user has lent."""
    user_id, members = interaction.user.id, set((await access.read(interaction)).record.lent.values())
    if member is None:
        return await access.edit_many(interaction, lambda e: _take_back(e, e.rosters[user_id]), [user_id, *members])
    _require_another_player(interaction, member)
    return await access.edit_many(
        interaction, lambda e: _lend(e, e.rosters[user_id], e.rosters[member.id]), [user_id, member.id, *members]
    )
