"""Finishing a draft, and a GM's Approve and Send back buttons."""

import hashlib
from dataclasses import dataclass, replace

from cogs.core import access, actions, erased_rolls
from cogs.core.answering import Answer
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, TextBox, button, form, typed, view
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, lines, mention
from cogs.sheets.advice import advice
from cogs.sheets.embed import sheet_embed
from db.entry import Entry
from db.roster import Roster
from rules.character import lifecycle
from rules.character.member import Request
from rules.character.problems import problems
from rules.errors import RuleError
from rules.games import hero_of
from rules.names import tidy

_MAX_REASON = 600
_ALWAYS_SHOWN = {"table", "budget", "rolling", "min_total", "rerolls", "xr", "seeds", "racial_modifiers", "approval"}


def _version_shown(roster: Roster, entry: Entry) -> str:
    """Changes when the character does, or the rules that its sheet is worked out under."""
    terms = roster.record.terms(roster.rules)
    shown = terms.model_dump_json(include={"rules": _ALWAYS_SHOWN, "budget": True, "roll_number": True})
    # Other settings count only once they are set, so that a release that adds one outdates no button.
    others = terms.rules.model_dump(exclude=_ALWAYS_SHOWN | {"gm_role", "gm_channel"}, exclude_defaults=True)
    return hashlib.sha256(f"{entry.version} {shown}{others or ''}{terms.table or ''}".encode()).hexdigest()[:12]


def _with_erasure_warning(interaction: Interaction, roster: Roster, reply: Reply) -> Reply:
    async def warn(reply: Reply) -> None:
        reply.text = lines(reply.text, await erased_rolls.warning(interaction))

    return replace(reply, before_sending=warn) if erased_rolls.has_limited_roll(roster) else reply


def _request(roster: Roster, entry: Entry, preface: str = "") -> Reply:
    about = (roster.user_id, entry.id, _version_shown(roster, entry))
    controls = [
        button("Approve", actions.DECIDE.id(ANYONE, "yes", *about), Style.success),
        button("Send back", actions.DECIDE.id(ANYONE, "no", *about)),
        button("Ask for changes…", actions.DECIDE.id(ANYONE, "why", *about)),
    ]
    text = lines(preface, f"{mention(roster.user_id)} asks a GM to approve {bold(entry.name)}.")
    return Reply(text, embed=sheet_embed(hero_of(roster.sheet(entry.character))), view=view(controls))


def shown_again(roster: Roster, entry: Entry) -> Reply | None:
    """For a request that an undo has opened again: what takes the place of its struck-out message."""
    request = roster.record.requests.get(entry.id)
    if not request or not request.message_id:
        return None
    return replace(_request(roster, entry), channel_id=request.channel_id, message_id=request.message_id)


def _ask(interaction: Interaction, roster: Roster, entry: Entry) -> Reply:
    """Posts the request, and notes where it lands, so that it can be struck out when it ends."""

    async def note(channel_id: int, message_id: int) -> None:
        def place(roster: Roster) -> None:
            shown = Request(asked_in=interaction.channel_id, channel_id=channel_id, message_id=message_id)
            if roster.record.requests.get(entry.id) == asked:
                roster.set_request(entry, shown)
            else:
                roster.closed.append((shown, entry, False))

        await access.edit(interaction, place)

    asked = Request(asked_in=interaction.channel_id)
    roster.set_request(entry, asked)
    card = _with_erasure_warning(interaction, roster, replace(_request(roster, entry), sent=note))
    request = replace(card, channel_id=roster.rules.gm_channel)
    if request.channel_id is None:
        return request
    lost = "The GM's channel cannot be reached; a GM can set another with `/campaign set`."
    request.otherwise = replace(card, text=lines(lost, card.text))
    return Reply(f"{bold(entry.name)} now waits for a GM's approval.", private=True, then=[request])


def finish(interaction: Interaction, roster: Roster) -> Reply:
    entry = roster.find()
    if entry.id in roster.record.requests:
        raise RuleError(f"{entry.name} already waits for approval. A GM can use the request's button, or /gm approve.")
    character = lifecycle.finish(roster.sheet(entry.character))
    if roster.record.away:
        roster.activate(entry)
    if character.status == "submitted":
        return _ask(interaction, roster, roster.save(entry, character, "Sent for approval"))
    roster.save(entry, character, "Entered play")
    reply = Reply(lines(f"{access.public_name(roster, entry)} enters play.", advice(roster.sheet(character))))
    return _with_erasure_warning(interaction, roster, reply)


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a GM did with a character, for the GM to see and its player to be told."""

    roster: Roster
    entry: Entry
    verb: str
    rest: str
    asked_in: int | None

    def text(self, gm_id: int, named: bool) -> str:
        owner = mention(self.roster.user_id)
        whom = f"{owner}'s {bold(self.entry.name)}" if named else access.public_name(self.roster, self.entry)
        return f"{mention(gm_id)} {self.verb} {whom}{self.rest}"

    def notice(self, interaction: Interaction) -> Reply:
        """For the player, in the channel where they asked."""
        switch = "" if self.roster.is_active(self.entry) else "-# It is not the active one: `/character switch`."
        notice = Reply(lines(self.text(interaction.user.id, named=False), switch), pings=[self.roster.user_id])
        untold = Reply(f"{mention(self.roster.user_id)} may not see this channel, so tell them.", private=True)
        if self.asked_in not in (None, interaction.channel_id):
            notice.channel_id, notice.otherwise = self.asked_in, untold
        elif self.asked_in is None and interaction.channel_id == self.roster.rules.gm_channel:
            notice.then = [untold]
        return notice

    def reply(self, interaction: Interaction) -> Reply:
        notice = self.notice(interaction)
        if self.roster.is_active(self.entry) and notice.channel_id is None:
            return notice
        return Reply(self.text(interaction.user.id, named=True), private=True, then=[notice])


def _asked_in(roster: Roster, entry: Entry) -> int | None:
    request = roster.record.requests.get(entry.id)
    return request.asked_in if request else None


def approve(roster: Roster, entry: Entry, gm_id: int, waive: bool = False) -> Verdict:
    sheet, asked_in = roster.sheet(entry.character), _asked_in(roster, entry)
    character = lifecycle.approve(sheet, waive)
    waived = f", waiving: {' '.join(problems(sheet))}"[:1000] if character.waived else ""
    entry = roster.save(entry, character, f"Approved{waived}", gm_id)
    despite = ", waiving its problems" if character.waived else ""
    return Verdict(roster, entry, "approves", f"{despite}. It is in play.", asked_in)


def reopen(roster: Roster, entry: Entry, gm_id: int, reason: str = "") -> Verdict:
    verb, note = ("sends back", "Sent back") if entry.status == "submitted" else ("reopens", "Reopened")
    reason, asked_in = tidy(reason), _asked_in(roster, entry)
    entry = roster.save(entry, lifecycle.reopen(entry.character), f"{note}: {reason}" if reason else note, gm_id)
    then = "asks for approval" if lifecycle.needs_approval(roster.sheet(entry.character)) else "returns it to play"
    rest = lines(f". It is a draft again, and `/character finish` {then}.", reason and f"> {escape(reason)}")
    return Verdict(roster, entry, verb, rest, asked_in)


def _waiting(interaction: Interaction, roster: Roster, character_id: str) -> Entry:
    access.require_gm(interaction, roster.rules)
    entry = roster.entries.get(character_id)
    if entry is None or entry.status != "submitted":
        raise RuleError("That button is stale: the request has been decided or withdrawn. Nothing was changed.")
    return entry


@actions.DECIDE
async def _decide(interaction: Interaction, choice: str, user_id: str, character_id: str, version: str) -> Answer:
    gm_id, reason = interaction.user.id, typed(interaction).get("reason", "")
    if choice == "why":
        entry = _waiting(interaction, await access.read(interaction, int(user_id)), character_id)
        custom_id = actions.DECIDE.id(gm_id, "no", user_id, character_id, version)
        return form(f"Send back {entry.name}", custom_id, reason=TextBox(_MAX_REASON, is_tall=True))

    def decide(roster: Roster) -> Reply:
        entry = _waiting(interaction, roster, character_id)
        if version != _version_shown(roster, entry) and not reason:  # A reason that was typed is not thrown away.
            stale = (
                "That button is stale: the sheet has changed since, so nothing was decided. Here it is as it stands."
            )
            return replace(_request(roster, entry, stale), private=True)
        verdict = approve(roster, entry, gm_id) if choice == "yes" else reopen(roster, entry, gm_id, reason)
        notice = verdict.notice(interaction)
        outcome = f"{bold(entry.name)} {'is in play' if choice == 'yes' else 'was sent back'}."
        text = verdict.text(gm_id, named=True) if notice.channel_id else outcome
        return Reply(
            text, embed=sheet_embed(hero_of(roster.sheet(verdict.entry.character))), replaces=True, then=[notice]
        )

    return await access.edit(interaction, decide, int(user_id))
