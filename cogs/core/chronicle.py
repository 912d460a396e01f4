"""What an edit's changes to characters put in the campaign's log."""

from collections.abc import Iterator

from db.edit import Edit
from db.entry import Entry
from db.roster import Roster


def _news(roster: Roster, before: Entry, now: Entry) -> Iterator[str]:
    was, character = before.character, now.character
    if character.health.dead != was.health.dead:
        yield "died" if character.health.dead else "came back to life"
    elif character.health.damage > was.health.damage and roster.hero(before).hp and not roster.hero(now).hp:
        yield "fell"
    if now.status != before.status and now.status in ("playing", "retired"):
        yield "retired" if now.status == "retired" else "entered play"
    if (character.build.levels, character.career) != (was.build.levels, was.career):
        yield from roster.campaign.game.milestones(roster.sheet(was), roster.sheet(character))


def log_changes(edit: Edit) -> None:
    """Only of the characters that everyone can see. An undo takes lines out, and adds none."""
    for roster in () if edit.is_undo else edit.rosters.values():
        for key, before in roster.entries_before.items():
            now = roster.entries.get(key)
            if now and not roster.is_npc(now) and (roster.is_active(now) or key in roster.fighting):
                for news in _news(roster, before, now):
                    edit.log(f"{now.name} {news}.", roster.user_id)
