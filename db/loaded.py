"""What a run of edits covers: loaded once, and kept as each edit leaves it for the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from db.drafts import DraftStep
from db.edit import Edit, Scope
from db.fights import StoredFight, load_fights
from db.loading import last_undo, load
from db.queries import Queries
from db.roster import Roster
from db.rows import NOBODY, ChannelKey, Document, MemberKey, Row, Ticket

TICKET_SECONDS = 7 * 24 * 3600


@dataclass(slots=True)
class Loaded:
    fights: dict[ChannelKey, StoredFight]
    _fight_counts: dict[int, int]
    _rosters: dict[MemberKey, Roster] = field(default_factory=dict)
    _ticket: Ticket | None = None
    _undo: DraftStep | None = None
    _step: Row | None = None
    _document: Document | None = None
    _documents_of_kind: int = 0

    @classmethod
    async def of(cls, reader: Queries, scopes: Sequence[Scope], now: int) -> "Loaded":
        """Of one scope, or of any number of plain ones."""
        self = cls(*await load_fights(reader, list({(s.guild_id, s.channel) for s in scopes if s.channel})))
        first = scopes[0]
        if first.ticket:
            ticket = await reader.ticket(first.guild_id, first.ticket)
            self._ticket = ticket if ticket and ticket.at >= now - TICKET_SECONDS else None
        if first.undo:
            self._undo = await last_undo(reader, first.undo)
        if first.fight_step and first.channel:
            self._step = await reader.last_step((first.guild_id, first.channel))
        if first.document:
            self._document = await reader.document(first.guild_id, *first.document)
            self._documents_of_kind = len(await reader.document_names(first.guild_id, first.document[0]))
        keys = list({(scope.guild_id, user_id) for scope in scopes for user_id in self._users(scope) or (NOBODY,)})
        self._rosters = dict(zip(keys, await load(reader, keys), strict=True))
        return self

    def _users(self, scope: Scope) -> tuple[int, ...]:
        users = scope.members + self._ticket.members if self._ticket else scope.members
        if scope.channel and (stored := self.fights[scope.guild_id, scope.channel]).fight:
            return users + stored.users
        return users

    def edit(self, scope: Scope) -> Edit | None:
        """None if an edit before it has brought in someone who is not loaded. Never for the first."""
        guild_id, users = scope.guild_id, self._users(scope)
        try:
            rosters = {user_id: self._rosters[guild_id, user_id].copy() for user_id in users}
            campaign = self._rosters[guild_id, users[0] if users else NOBODY].campaign
        except KeyError:
            return None
        stored = self.fights[guild_id, scope.channel] if scope.channel else None
        count = self._fight_counts[guild_id] if stored else 0
        edit = Edit(scope, campaign, rosters, self._ticket, self._undo, stored, count, self._step)
        edit.document, edit.documents_of_kind = self._document, self._documents_of_kind
        return edit

    def keep(self, edit: Edit) -> None:
        guild_id = edit.scope.guild_id
        for user_id, roster in edit.rosters.items():
            self._rosters[guild_id, user_id] = roster
        if (stored := edit.stored_fight) and stored is not (old := self.fights[stored.place]):
            self.fights[stored.place] = stored
            self._fight_counts[guild_id] += stored.is_taken - old.is_taken
            if old.damaged:  # Who was in it is not known, so any roster here may be out of date.
                self._rosters.clear()
