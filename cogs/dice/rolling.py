"""Reading what was typed into /roll or /odds, the reply to a roll, and its button."""

from typing import NamedTuple

import discord

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, button, view
from cogs.core.dice_text import roll_text
from cogs.core.replies import Reply
from cogs.core.secret import rolled
from cogs.core.text import MESSAGE_LIMIT, bold, escape, fit, lines, mention
from cogs.dice.values import SheetValues
from db.roster import Roster
from rules import dice
from rules.character import macros
from rules.errors import RuleError
from rules.names import listing, tidy

_ROOM = MESSAGE_LIMIT - 100
"""What is left is for the line that a secret roll gains."""
_LONGEST_ID = 100


class TypedRoll(NamedTuple):
    """`text` has its macros written out. `above` and `below` are lines for the reply."""

    text: str
    expressions: tuple[dice.Expression, ...]
    roster: Roster | None
    character_id: str = ""
    above: str = ""
    below: str = ""


async def read(interaction: Interaction, typed: str, secret: bool = False, with_macros: bool = True) -> TypedRoll:
    """Plain dice, rolled in public, need nothing that is stored."""
    is_plain = dice.is_plain(typed)
    roster = await access.read(interaction) if (secret or not is_plain) and access.server_id(interaction) else None
    if is_plain:
        return TypedRoll(typed, (dice.parse(typed),), roster)
    saved = roster.macros if roster and with_macros else {}
    text, names = macros.written_out(saved, tidy(typed))
    values = SheetValues(roster)
    with macros.naming_unknown_words(saved if roster else None):
        expressions = dice.parse_all(text, values)
    above, below = fit([bold(name) for name in names], 200, ", "), ""
    if values.character_id:
        left_out = f", without {listing(list(values.left_out)[:2])}" if values.left_out else ""
        is_npc = roster is not None and values.character_id in roster.record.roles
        whose = "a non-player character" if is_npc else values.hero.sheet.name + left_out
        below = f"-# With the numbers of {escape(whose)}."
    return TypedRoll(text, expressions, roster, values.character_id, above, below)


def roll(interaction: Interaction, reading: TypedRoll, secret: bool) -> Reply:
    rolls = dice.roll_all(reading.expressions, interaction.client.rng)
    shown = roll_text(*rolls, limit=_ROOM - len(reading.above) - len(reading.below))
    rules = reading.roster.rules if reading.roster else None
    reply = rolled(interaction, lines(reading.above, shown, reading.below), secret, rules)
    custom_id = actions.ROLL_AGAIN.id(ANYONE, int(secret), reading.character_id, "")
    if len((custom_id + reading.text).encode("utf-16-le")) // 2 <= _LONGEST_ID:
        custom_id += reading.text
    else:  # The message itself keeps it, so that nothing need be stored. A zero-width space lets a line wrap.
        reply.embed = discord.Embed().set_footer(text=reading.text.replace("+", "+\u200b"))
    reply.view = view([button("Roll again", custom_id)])
    return reply


@actions.ROLL_AGAIN
async def _again(interaction: Interaction, secret: str, character_id: str, *pieces: str) -> Reply:
    """The same dice, whatever has become of a macro since, with the same character's numbers as they are now."""
    embeds = interaction.message.embeds if interaction.message else []
    text = ":".join(pieces) or (embeds[0].footer.text if embeds else None)
    if not text:
        raise RuleError("The dice are no longer under that message. Type them into /roll.")
    if character_id:
        active = (await access.read(interaction)).active
        if active is None or active.id != character_id:
            raise RuleError("That roll used the numbers of a character who is not your active one. Use /roll.")
    reading = await read(interaction, text, secret == "1", with_macros=False)
    return roll(interaction, reading._replace(above=f"{mention(interaction.user.id)} rolls again"), secret == "1")
