"""A campaign's characters, a page at a time."""

import asyncio
from dataclasses import replace

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, pager
from cogs.core.replies import Reply
from cogs.core.text import MESSAGE_LIMIT, clip, escape, fit, mention
from cogs.gear import loot, stash
from cogs.sheets import content
from cogs.sheets.embed import figures_text
from db.entry import Entry
from db.roster import Roster
from rules.character.lifecycle import STATUS_TEXT
from rules.character.problems import problems
from rules.engine.sheet_text import Line
from rules.errors import RuleError
from rules.games import hero_of, text_of
from rules.names import count
from rules.scores.attributes import scores_text

_PAGE_SIZE = 6
_ROOM = MESSAGE_LIMIT // _PAGE_SIZE - 20
_EFFECTS_ROOM = 60


def _summary(roster: Roster, entry: Entry) -> str:
    if not entry.is_readable:
        return f"{mention(roster.user_id)} · ⚠️ damaged, and cannot be read"
    sheet = roster.sheet(entry.character)
    hero = hero_of(sheet)
    status = STATUS_TEXT[entry.character.status] + (", imported" if entry.character.imported else "")
    found = [f"{mention(roster.user_id)} · {status}"]
    if sheet.build.scores:
        found.append(f"`{scores_text(tuple(hero.profile.scores.values())).replace(',', '')}`")
        figures = text_of(hero).party_figures()
        found.append(
            figures_text([*([Line("HP", content.hit_points(hero))] if figures or hero.max_hp else []), *figures])
        )
    if hero.effects:
        found.append(f"**Under** {fit([escape(each.title) for each in hero.effects], _EFFECTS_ROOM, ', ')}")
    tail = []
    if roster.record.rolls_made:
        tail.append(f"{count(roster.record.rolls_made, 'ability roll')} made")
    if wrong := problems(sheet):
        tail.append(f"⚠️ {count(len(wrong), 'problem')}{' (waived)' if entry.character.waived else ''}")
    return "\n".join(filter(None, [*found, " · ".join(tail)]))


def _member_text(roster: Roster, entry: Entry) -> str:
    """Not for an embed, where Discord shows a bare id for a member whom the reader's app has not loaded."""
    summary = _summary(roster, entry)
    return f"**{clip(escape(entry.name), _ROOM - len(summary))}** · {summary}"


def _unnamed_text(roster: Roster, entry: Entry) -> str:
    about = f"{STATUS_TEXT[entry.status]}, but not active"
    return f"{access.public_name(roster, entry)} · {about}\n-# It shows here after `/character switch`."


async def party_page(interaction: Interaction, page: int) -> Reply:
    """A character that is not active is shown, in a second message, only to its owner or a GM."""
    party = await access.party_characters(interaction)
    if not party:
        raise RuleError("Nobody here has a character at the table yet. /build makes one.")
    last = (len(party) - 1) // _PAGE_SIZE
    page = min(max(page, 0), last)
    title = f"The party of {escape(name)}" if (name := party[0][0].campaign_name) else "The party"
    said = [f"**{title}:** {count(len(party), 'character')}{f', page {page + 1} of {last + 1}' if last else ''}"]
    unseen = []
    for roster, entry in party[page * _PAGE_SIZE : (page + 1) * _PAGE_SIZE]:
        text = await asyncio.to_thread(_member_text, roster, entry)
        said.append(text if roster.is_active(entry) else _unnamed_text(roster, entry))
        if not roster.is_active(entry) and access.sees_everything(interaction, roster):
            unseen.append(text)
    then = [Reply("\n\n".join(["Not active, so shown only to you:", *unseen]), private=True)] if unseen else []
    controls = pager(actions.PARTY, ANYONE, page, page < last, also=[stash.open_button()])
    stashed = stash.summary((await loot.hoards(interaction)).values())
    return Reply("\n\n".join(said), embed=stashed, view=controls, then=then)


@actions.PARTY
async def _turn(interaction: Interaction, page: str) -> Reply:
    return replace(await party_page(interaction, int(page)), replaces=True)
