"""Adding, updating and removing a pack, in one edit of the whole server."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, button, view
from cogs.core.replies import File, Reply
from cogs.core.text import bold, escape, fit, lines, mention
from cogs.gear.loot import waiting_items
from cogs.homebrew import text
from db.books import mark_of
from db.edit import Edit
from rules.character.problems import problems
from rules.content.installed import InstalledPacks, Key, Texts, label
from rules.errors import RuleError
from rules.homebrew import changing, installing
from rules.homebrew.reading import Draft
from rules.model import Model

Change = Callable[[Edit, InstalledPacks], Draft]
"""Gives the pack as it is to be. One with no entries is removed."""


class _Undo(Model):
    pack: str
    before: Texts
    after: str
    """The mark of the pack as the change left it."""


def _mark(texts: Texts) -> str:
    return mark_of(json.dumps(texts))


@dataclass(frozen=True, slots=True)
class _Outcome:
    pack: str
    before: Texts
    after: Texts
    kept: list[Key]
    troubled: list[int]
    """The members with a draft that has a new problem."""
    moved: list[int]
    """The members with a character whose scores or maximum hit points are not as they were."""


def _apply(edit: Edit, draft: Draft, gm_id: int, fighting: bool, loot: set[str]) -> _Outcome:
    old = edit.campaign.packs
    name = installing.pack_named(old, draft.name) or draft.name
    new = (
        installing.with_pack(edit.campaign.book, draft)
        if draft.entries
        else installing.without_pack(edit.campaign.book, name)
    )
    before, after = old.packs.get(name, {}), new.packs.get(draft.name, {})
    if new.packs == old.packs:
        return _Outcome(draft.name, before, after, [], [], [])
    readable = [(r, entry) for r in edit.rosters.values() for entry in r.by_recency if entry.is_readable]
    sheets = [roster.sheet(entry.character) for roster, entry in readable]
    new = changing.keeping(new, edit.campaign, sheets, fighting, loot)
    edit.set_packs(new, gm_id, f"Homebrew: {_verb(before, after)} the pack {draft.name}")
    troubled, moved, difference = {}, {}, changing.difference(before, after)
    for (roster, entry), was in zip(readable, sheets, strict=True):
        character = changing.settled(was, roster.sheet(changing.with_race_kept(was, edit.campaign.book, difference)))
        now = roster.sheet(character)
        roster.save(entry, character, "", gm_id, undoable=False)
        if (now.scores, now.max_hp) != (was.scores, was.max_hp):
            moved[roster.user_id] = True
        if character.is_draft and set(problems(now)) - set(problems(was)):
            troubled[roster.user_id] = True
    kept = [
        key
        for key in difference.removed
        if edit.campaign.book.is_withdrawn(*key) and (fighting or key[0] != "monsters")
    ]
    return _Outcome(draft.name, before, after, kept, list(troubled), list(moved))


def _verb(before: Texts, after: Texts) -> str:
    return "added" if not before else "updated" if after else "removed"


def _next_step(edit: Edit, added: list[Key]) -> str:
    tables = [name for section, name in added if section == "point_buy" and name != edit.campaign.rules.table]
    if tables:
        return f"-# Next: `/campaign set` with the table {escape(tables[0])} puts that one to use."
    return "-# Next: `/lookup` shows any of them." if added else ""


def _reply(edit: Edit, outcome: _Outcome, gm_id: int) -> Reply:
    found = changing.difference(outcome.before, outcome.after)
    if not any(found):
        return Reply(f"{bold(outcome.pack)} is as it was: nothing in it differs.", private=True)
    kept = "-# What is in use keeps working for those who have it, and in a fight under way. Nobody can pick it afresh."
    troubled = fit([*map(mention, outcome.troubled)], 200, ", ")
    moved = fit([*map(mention, outcome.moved)], 200, ", ")
    book, in_use = edit.campaign.book, set(outcome.kept)
    back = [(s, name) for s, name in found.removed if name in book.sections[s] and not book.is_withdrawn(s, name)]
    in_use |= set(back)
    gone = [key for key in found.removed if key not in in_use]
    groups = {"Added": found.added, "Changed": found.changed, "Removed": gone, "Removed, but in use": outcome.kept}
    groups["Back as it was"] = back
    said = lines(
        f"{mention(gm_id)} {_verb(outcome.before, outcome.after)} the pack {bold(outcome.pack)}.",
        *(text.entry_list(heading, keys) for heading, keys in groups.items()),
        kept if outcome.kept else "",
        "-# A character in play keeps its race as it is." if any(section == "races" for section, _ in back) else "",
        f"⚠️ Scores or maximum hit points have changed for: {moved}." if moved else "",
        f"⚠️ Drafts that now have problems: {troubled}. `/sheet` lists them." if troubled else "",
        _next_step(edit, found.added),
    )
    reply = Reply(said, pings=[*outcome.troubled, *outcome.moved])
    if any(map(text.is_cut, groups.values())):
        rows = (f"{heading}: {label(key)}" for heading, keys in groups.items() for key in keys)
        reply.file = File("changes.txt", "\n".join(rows).encode())
    if found.changed or found.removed:
        undo = _Undo(pack=outcome.pack, before=outcome.before, after=_mark(outcome.after))
        ticket = edit.add_ticket((), gm_id, undo.model_dump_json())
        reply.view = view([button("Undo", actions.UNDO_PACK.id(ANYONE, ticket))])
    return reply


async def change_pack(interaction: Interaction, change: Change, ticket: str | None = None) -> Reply:
    gm_id = interaction.user.id
    fighting = bool(await interaction.client.db.query.fight_channels(access.guild_id(interaction)))
    loot = await waiting_items(interaction)

    def apply(edit: Edit) -> Reply:
        return _reply(edit, _apply(edit, change(edit, edit.campaign.packs), gm_id, fighting, loot), gm_id)

    return await access.edit_everyone(interaction, apply, ticket)


@actions.UNDO_PACK
async def _undo(interaction: Interaction, ticket: str) -> Reply:
    def restore(edit: Edit, shelf: InstalledPacks) -> Draft:
        undo = _Undo.model_validate_json(edit.ticket.data) if edit.ticket else None
        if undo is None or undo.after != _mark(shelf.packs.get(undo.pack, {})):
            raise RuleError("That Undo is out of date, so nothing was changed. /homebrew list shows the packs.")
        edit.remove_ticket()
        return Draft(undo.pack, installing.entries_of(undo.before))

    return await change_pack(interaction, restore, ticket)
