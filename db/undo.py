"""Undo. A step is taken from an edit: all that the edit changed as it was before, and a digest of what it became.

A step is kept with its channel's fight, for /fight undo, or in a ticket, for an Undo button. Restoring it puts all of
it back, or refuses if any of it has changed again. It is not for an edit that creates or deletes a character.
"""

import re
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, Field, ValidationError

from db.edit import Edit
from db.entry import Entry, changed_fields, with_key
from db.patches import ChangedSince, Patch, digest, digest_of, patch, reverted
from db.roster import Roster
from db.rows import NOBODY, Ticket
from rules.campaign import Campaign
from rules.character.model import ON_RECORD, Character
from rules.engine.fight import Fight
from rules.model import Model

_AFTER_ERASURE = "an action from before a member erased their data"
_AT_ONE_GO = 4


class CharacterBefore(Model):
    user_id: int
    id: str
    fields: Annotated[dict[str, Any], AfterValidator(lambda fields: fields)]
    """Those that changed. The validator lets other threads run while a step of thousands of characters is read."""
    became: str
    """A digest of the whole character, and not a version, so that undoing a later step makes this one good again."""


class UndoStep(Model):
    note: str
    """What was done."""
    private: bool = False
    characters: tuple[CharacterBefore, ...] = ()
    records: dict[int, Patch] = Field(default_factory=dict)
    """By user id."""
    settings: tuple[dict[str, Any], str] | None = None
    """The campaign's, with the digest of what they became."""
    fight: Fight | None = None
    """For /fight undo, which takes steps back in order: the whole fight."""
    fight_patch: Patch = ()
    """For a button, which may be pressed after others have acted: only what changed in the fight."""
    tickets_issued: tuple[str, ...] = ()
    ticket_used: Ticket | None = None
    then: str = ""
    """For a button that undoes a step in order to play it differently: what that needs, as JSON."""
    log_mark: str = ""

    @classmethod
    def read(cls, text: str) -> Self | None:
        """None if the text is damaged, or is some other button's ticket."""
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            return None

    @property
    def text(self) -> str:
        """Of many characters it is made in pieces, since no other thread runs during one call to pydantic."""
        if len(self.characters) <= _AT_ONE_GO:
            return self.model_dump_json(exclude_defaults=True, warnings=False)
        pieces = ",".join(each.model_dump_json(warnings=False) for each in self.characters)
        return with_key(self.but(characters=()).text, "characters", f"[{pieces}]")

    @property
    def users(self) -> list[int]:
        """Whose data it holds, beside the fight's."""
        on_ticket = (*self.ticket_used.members, self.ticket_used.actor_id) if self.ticket_used else ()
        return [*(each.user_id for each in self.characters), *self.records, *filter(None, on_ticket)]

    def without_user(self, user_id: int) -> Self:
        """A fight's step loses its note too, since that may name their character."""
        return self.but(
            note=_AFTER_ERASURE if self.fight else self.note,
            characters=tuple(each for each in self.characters if each.user_id != user_id),
            records={key: each for key, each in self.records.items() if key != user_id},
            fight=self.fight and self.fight.without_user(user_id),
            ticket_used=self.ticket_used and ticket_without_user(self.ticket_used, user_id),
        )

    def own_part(self, user_id: int) -> list[dict[str, Any]]:
        """For a user's export: their own characters as they were, and nothing else."""
        return [{"id": each.id, "before": each.fields} for each in self.characters if each.user_id == user_id]


class Restored(NamedTuple):
    """A character that an undo has put back."""

    roster: Roster
    was: Entry
    now: Entry


def fingerprint(character: Character) -> str:
    """Defaults are left out, so that a release that adds a field puts no step out of date."""
    return digest(character.model_dump_json(exclude=ON_RECORD, exclude_defaults=True, warnings=False))


def _numbers_in(text: str) -> set[int]:
    return set(map(int, re.findall(r"\b\d{1,20}\b", text)))


def ticket_without_user(ticket: Ticket, user_id: int) -> Ticket | None:
    """What is left for others of a ticket, after a user's erasure. None if it was the user's own."""
    members = tuple(each for each in ticket.members if each != user_id)
    if user_id in ticket.members and (step := UndoStep.read(ticket.data)):
        ticket = ticket._replace(data=step.without_user(user_id).text)
        if not (members or step.settings) or (str(user_id) in ticket.data and user_id in _numbers_in(ticket.data)):
            return None
    elif user_id in ticket.members and (not members or user_id == ticket.actor_id):
        return None
    return ticket._replace(members=members, actor_id=NOBODY if ticket.actor_id == user_id else ticket.actor_id)


def _character_before(user_id: int, was: Entry, now: Entry) -> CharacterBefore:
    fields = was.character.model_dump(mode="json", include=changed_fields(was.character, now.character) - ON_RECORD)
    return CharacterBefore(user_id=user_id, id=was.id, fields=fields, became=fingerprint(now.character))


def _step_of(edit: Edit, note: str, private: bool = False) -> UndoStep:
    """All that the edit has changed so far, but for the fight."""
    rosters, given = edit.rosters.items(), edit.campaign_before.given
    return UndoStep(
        note=note,
        private=private,
        characters=tuple(
            _character_before(user_id, was, roster.entries[key])
            for user_id, roster in rosters
            for key, was in roster.entries_before.items()
        ),
        records={user_id: patch(was, roster.record) for user_id, roster in rosters if (was := roster.record_before)},
        settings=None if given == edit.campaign.given else (given, digest_of(edit.campaign.given)),
        tickets_issued=edit.tickets_issued,
        ticket_used=None if edit.ticket is edit.ticket_before else edit.ticket_before,
        log_mark=edit.log_mark,
    )


def save_fight_with_step(edit: Edit, fight: Fight, note: str, private: bool = False) -> None:
    """Saves the fight, with a step for /fight undo. Call it last: the step holds what the edit has done so far."""
    step = _step_of(edit, note, private)
    edit.save_fight(fight.involving(*step.users).but(actions=fight.actions + 1))
    edit.add_fight_step(with_key(step.text, "fight", edit.fight_text_before))


def fill_undo_ticket(edit: Edit) -> None:
    """Once an edit has done its work, stores the step for the Undo button that it has offered, if any."""
    if not edit.undo_offer:
        return
    ticket_id, actor_id, note, then = edit.undo_offer
    step, before, after = _step_of(edit, note).but(then=then), edit.fight_before, edit.fight
    if before and after:
        step = step.but(fight_patch=patch(before.with_counters_of(after), after))
    # The parts of a fight can name users too, and an erasure has to find them.
    named = _numbers_in(repr(step.fight_patch) + then) & edit.rosters.keys()
    edit.add_ticket([*step.users, *named], actor_id, step.text, ticket_id)


def restore(edit: Edit, step: UndoStep, actor_id: int, note: str) -> tuple[list[Restored], Fight | None]:
    """Puts back all but the fight, and returns that as it is to be saved. `note` is for the history."""
    if step.settings:
        if digest_of(edit.campaign.given) != step.settings[1]:
            raise ChangedSince("the campaign")
        edit.set_campaign(Campaign(edit.campaign.packs, step.settings[0]), actor_id, note)
    restored = []
    for before in step.characters:
        roster = edit.rosters[before.user_id]
        entry = roster.entries.get(before.id)
        if entry is None or fingerprint(entry.character) != before.became:
            raise ChangedSince(entry.name if entry else "the party")
        character = Character.model_validate(entry.character.model_dump() | before.fields)
        by = None if actor_id == before.user_id else actor_id
        restored.append(Restored(roster, entry, roster.save(entry, character, note, by, undoable=False)))
    for user_id, parts in step.records.items():
        roster = edit.rosters[user_id]
        roster.set_record(reverted(roster.record, parts, "a member's record"))
    edit.undo_log(step.log_mark)
    edit.restore_tickets(step.tickets_issued, step.ticket_used)
    if (now := edit.fight) is None:
        if step.fight_patch:
            raise ChangedSince("the fight")
        return restored, None
    fight = step.fight.with_counters_of(now) if step.fight else reverted(now, step.fight_patch, "the fight")
    return restored, fight.but(turns_begun=now.turns_begun + (not fight.is_same_turn(now)))
