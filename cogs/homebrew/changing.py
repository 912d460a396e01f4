"""Adding, updating and removing a pack, in one edit of the whole server."""

import json
from collections.abc import Callable

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, button, view
from cogs.core.replies import Reply
from cogs.core.text import bold, mention
from cogs.gear.loot import waiting_items
from cogs.homebrew import text
from db.books import mark_of
from db.edit import Edit
from db.entry import Entry
from db.roster import Roster
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.content.installed import Texts, entries_of
from rules.errors import RuleError
from rules.homebrew import changing, installing
from rules.homebrew.reading import ParsedPack
from rules.model import Model

NewPack = Callable[[Edit], ParsedPack]
"""Gives the pack as it is to be. One with no entries is removed."""


class _PackUndo(Model):
    """Undo installs the old pack again, so that whatever players have picked since is kept too."""

    pack: str
    before: Texts
    after: str
    """The mark of the pack as the change left it."""


async def change_pack(interaction: Interaction, change: NewPack, ticket: str | None = None) -> Reply:
    gm_id = interaction.user.id
    fighting = bool(await access.fight_channels(interaction))
    loot = await waiting_items(interaction)

    def apply(edit: Edit) -> Reply:
        pack, old = change(edit), edit.campaign.packs
        new = installing.with_pack(edit.campaign.book, pack)
        before, after = old.packs.get(installing.pack_named(old, pack.name) or "", {}), new.packs.get(pack.name, {})
        difference = changing.difference(before, after)
        if not any(difference):
            return Reply(f"{bold(pack.name)} is as it was: nothing in it differs.", private=True)
        characters = [
            (roster, entry, roster.sheet(entry.character))
            for roster in edit.rosters.values()
            for entry in roster.by_recency
            if entry.is_readable
        ]
        verb = "added" if not before else "updated" if after else "removed"
        new = changing.keep_in_use(new, edit.campaign, (sheet for _, _, sheet in characters), fighting, loot)
        edit.set_packs(new, gm_id, f"Homebrew: {verb} the pack {pack.name}")
        moved, troubled = _update_characters(characters, difference, gm_id)
        heading = f"{mention(gm_id)} {verb} the pack {bold(pack.name)}."
        reply = text.change_reply(heading, edit.campaign, difference, fighting, moved, troubled)
        if difference.changed or difference.removed:
            undo = _PackUndo(pack=pack.name, before=before, after=mark_of(json.dumps(after))).model_dump_json()
            reply.view = view([button("Undo", actions.UNDO_PACK.id(ANYONE, edit.add_ticket((), gm_id, undo)))])
        return reply

    return await access.edit_everyone(interaction, apply, ticket)


def _update_characters(
    characters: list[tuple[Roster, Entry, Sheet]], difference: changing.Difference, gm_id: int
) -> tuple[set[int], set[int]]:
    """Returns the members whose scores or maximum hit points have moved, and those whose draft has a new problem."""
    moved, troubled = set(), set()
    for roster, entry, was in characters:
        now = roster.sheet(changing.settled(was, roster.sheet(changing.with_race_kept(was, roster.book, difference))))
        roster.save(entry, now.character, "", gm_id, undoable=False)
        if (now.scores, now.max_hp) != (was.scores, was.max_hp):
            moved.add(roster.user_id)
        if now.character.is_draft and set(problems(now)) - set(problems(was)):
            troubled.add(roster.user_id)
    return moved, troubled


@actions.UNDO_PACK
async def _undo(interaction: Interaction, ticket: str) -> Reply:
    def restore(edit: Edit) -> ParsedPack:
        undo = _PackUndo.model_validate_json(edit.ticket.data) if edit.ticket else None
        if undo is None or undo.after != mark_of(json.dumps(edit.campaign.packs.packs.get(undo.pack, {}))):
            raise RuleError("That Undo is out of date, so nothing was changed. /homebrew list shows the packs.")
        edit.remove_ticket()
        return ParsedPack(undo.pack, entries_of(undo.before))

    return await change_pack(interaction, restore, ticket)
