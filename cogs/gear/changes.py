"""What the commands about gear and coins share: whose character is meant, storing, saying what moved, and Undo."""

from collections.abc import Callable
from typing import NamedTuple

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.controls import view
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, lines, mention
from cogs.core.undo import UndoButton
from cogs.sheets import content
from cogs.sheets.embed import figures_text
from db.edit import Edit
from db.roster import Entry, Roster
from db.undo import Restored
from rules.character.lifecycle import require_unretired
from rules.character.model import Character
from rules.character.sheet import Sheet
from rules.content.money import coins_text
from rules.engine.character import Hero
from rules.engine.sheet_text import Line
from rules.games import hero_of, text_of


def _figures(hero: Hero) -> list[Line]:
    scores = [Line(ability.title(), str(score)) for ability, score in hero.profile.scores.items()]
    return [
        Line("Purse", coins_text(hero.profile.sheet.character.coins)),
        *scores,
        Line("HP", content.hit_points(hero)),
    ]


def moved(before: Sheet, after: Sheet) -> list[str]:
    """Lines of markdown: the numbers that a change of gear or coins has moved, and then any warnings."""
    was, now = hero_of(before), hero_of(after)
    figures, warnings = text_of(now).moved_by_gear(text_of(was))
    changed = [line for line, old in zip(_figures(now), _figures(was), strict=True) if line != old]
    return [figures_text([*changed, *figures]), *(f"⚠️ {escape(warning)}." for warning in warnings)]


class GearChange(NamedTuple):
    character: Character
    note: str
    """What was done, for the reply and the history."""
    hint: str = ""


def whose(interaction: Interaction, roster: Roster) -> Entry:
    """One's own active character. For a GM, another member's that is in the party."""
    if roster.user_id == interaction.user.id:
        return roster.find()
    access.require_gm(interaction, roster.rules)
    return roster.party_character or roster.find(yours=False)


async def changed(
    interaction: Interaction,
    change: Callable[[Sheet], GearChange],
    member: access.User | None = None,
    can_undo: bool = True,
) -> Reply:
    """Stores a change. The reply is private, but a GM's change to another's character is told to its player.

    One's own character in play gets an Undo button, since /character undo is for drafts.
    """
    actor_id = interaction.user.id
    user_id = access.id_of(member) or actor_id

    def store(edit: Edit) -> Reply:
        roster, by_gm = edit.rosters[user_id], user_id != actor_id
        entry = whose(interaction, roster)
        require_unretired(entry.character)
        before = roster.sheet(entry.character)
        character, note, hint = change(before)
        roster.save(entry, character, note, actor_id if by_gm else None, final=by_gm)
        numbers = moved(before, before.after(character))
        if by_gm:
            heading = f"{mention(actor_id)} changes {access.public_name(roster, entry)}: {escape(note)}."
            return Reply(lines(heading, *(numbers if roster.is_active(entry) else ())), pings=[user_id])
        undo = (
            [_UNDO.offer(edit, user_id, note)] if can_undo and roster.entries_before and not character.is_draft else []
        )
        return Reply(lines(f"{bold(entry.name)}: {escape(note)}.", *numbers, hint), private=True, view=view(undo))

    return await access.edit_many(interaction, store, [user_id])


def _undone(_: Interaction, edit: Edit, note: str, restored: list[Restored]) -> Reply:
    [(roster, was, now)] = restored
    numbers = moved(roster.sheet(was.character), roster.sheet(now.character))
    return Reply(lines(f"Undone for {bold(now.name)}: {escape(note)}.", *numbers), replaces=True)


_UNDO = UndoButton("gear", "actor", _undone, minutes=10)
"""Long enough to see a slip, and too short to borrow a sword for an adventure."""
