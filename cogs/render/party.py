"""The server's characters, a page at a time."""

from collections.abc import Sequence

import discord

from cogs.render import content
from cogs.render.embed import COLOUR
from cogs.render.text import escape, mention
from db.roster import Entry, Roster
from rules.abilities import scores_text
from rules.bonuses import defence_bonus, passive_perception
from rules.lifecycle import STATUS_TEXT
from rules.names import count
from rules.problems import problems

PAGE_SIZE = 8


def _summary(roster: Roster, entry: Entry) -> str:
    sheet = roster.sheet(entry.character)
    status = STATUS_TEXT[entry.character.status] + ", imported" * entry.character.imported
    found = [f"{mention(roster.user_id)} · {status}"]
    if sheet.build.scores:
        found.append(f"`{scores_text(tuple(sheet.scores.values())).replace(',', '')}`")
        if not sheet.scores_only:
            found.append(
                f"**HP** {content.hit_points(sheet)} · **AC** {defence_bonus(sheet, 'AC').total:+} · "
                f"**Passive Perception** {passive_perception(sheet)}"
            )
    tail = [] if sheet.scores_only else [f"**XR** {sheet.xr_left} left of {sheet.xr_total}"]
    if roster.record.rolls_made:
        tail.append(f"{count(roster.record.rolls_made, 'ability roll')} made")
    if wrong := problems(sheet):
        tail.append(f"⚠️ {count(len(wrong), 'problem')}{' (waived)' * entry.character.waived}")
    return "\n".join(filter(None, [*found, " · ".join(tail)]))


def party_embed(party: Sequence[tuple[Roster, Entry]], page: int, last: int) -> discord.Embed:
    embed = discord.Embed(title=f"The party: {count(len(party), 'character')}", colour=COLOUR)
    for roster, entry in party[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]:
        embed.add_field(name=escape(entry.name), value=_summary(roster, entry), inline=False)
    return embed.set_footer(text=f"Page {page + 1} of {last + 1}") if last else embed
