"""Which characters may play with others. Where a campaign has approval on, a draft needs a GM to let it in.

Call `require_admitted` before a character joins or acts in a fight, acts on another creature, or gets loot or a gift.
"""

import hashlib

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.replies import Reply, announce
from cogs.core.text import mention
from db.entry import Entry
from db.roster import Roster
from rules.errors import RuleError


def _build_digest(entry: Entry) -> str:
    return hashlib.sha256(entry.character.build.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:12]


def is_admitted(roster: Roster, entry: Entry) -> bool:
    if not (roster.rules.approval and entry.character.is_draft):
        return True
    return roster.record.admitted.get(entry.id) == _build_digest(entry)


def admit(roster: Roster, entry: Entry, gm_id: int) -> None:
    """It stays a draft, and plays with the others until its build changes."""
    if not is_admitted(roster, entry):
        others = {key: digest for key, digest in roster.record.admitted.items() if key in roster.entries}
        record = roster.record.but(admitted=others | {entry.id: _build_digest(entry)})
        roster.set_record(record, "Had a draft let in without approval", gm_id)


def require_admitted(interaction: Interaction, roster: Roster, entry: Entry) -> None:
    """A GM is never refused. A refusal also posts the button with which a GM lets the character in."""
    if is_admitted(roster, entry) or access.is_gm(interaction, roster.rules):
        return
    origin = ", which was imported from a file," if entry.character.imported else ""
    text = f"{access.public_name(roster, entry)}{origin} is not approved. A GM can read its `/sheet`, and let it in."
    let_in = button(
        "Let it in", actions.ADMIT.id(ANYONE, roster.user_id, entry.id, _build_digest(entry)), Style.success
    )
    announce(interaction, Reply(text, view=view([let_in])))
    name = entry.name if access.sees_everything(interaction, roster) else "That member's character"
    raise RuleError(
        f"{name} is not approved, so it takes no part in fights, loot or gifts, and cannot act on others. "
        "Nothing was changed. /character finish asks for approval, or a GM can tap Let it in."
    )


def require_only_character(roster: Roster, entry: Entry, channel_id: int) -> None:
    """For a character that would be drawn into the channel's fight, though nobody asked for it to join."""
    for other in roster.entries.values():
        in_the_fight = other.id != entry.id and not roster.is_npc(other) and roster.fighting.get(other.id) == channel_id
        if in_the_fight and other.status != "retired" and other.is_readable and not other.character.health.dead:
            raise RuleError(
                f"{other.name} is in this fight, and {entry.name}, the same player's active character, is not. "
                f"Its player can go back to {other.name} with /character switch, or bring both with /fight join."
            )


@actions.ADMIT
async def _let_in(interaction: Interaction, user_id: str, character_id: str, digest: str) -> Reply:
    def let_in(roster: Roster) -> Reply:
        access.require_gm(interaction, roster.rules)
        entry = roster.entries.get(character_id)
        if entry is None or _build_digest(entry) != digest:
            raise RuleError("That character has been changed or deleted since, so it was not let in.")
        if is_admitted(roster, entry):
            return Reply(f"{access.public_name(roster, entry)} can play already.", replaces=True)
        admit(roster, entry, interaction.user.id)
        text = f"{mention(interaction.user.id)} lets {access.public_name(roster, entry)} in, until its build changes."
        told = Reply(f"{mention(roster.user_id)}, you can try that again now.", pings=[roster.user_id])
        return Reply(text, replaces=True, then=[told])

    return await access.edit(interaction, let_in, int(user_id))
