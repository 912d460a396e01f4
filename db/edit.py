"""One edit: what it covers, and the working value that its change is handed."""

import json
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from db.books import mark_of
from db.drafts import DraftStep
from db.fights import StoredFight
from db.roster import Roster
from db.rows import NOBODY, Document, DocumentKind, Row, Ticket, Writes
from rules.campaign import Campaign
from rules.content.installed import InstalledPacks
from rules.engine.fight import MAX_FIGHTS, Fight
from rules.errors import RuleError


@dataclass(slots=True)
class Scope:
    """What an edit loads and may change, in one campaign."""

    guild_id: int
    """The campaign's id."""
    members: tuple[int, ...] = ()
    everyone: bool = False
    """Every member with anything stored. It runs in a thread, while this campaign's other edits wait.

    Only such an edit may change the campaign or its packs.
    """
    ticket: str | None = None
    """A ticket's id. Its members are loaded too."""
    undo: str | None = None
    """The id of a member's character, whose last undo step is loaded."""
    channel: int | None = None
    """A channel or a thread. Its fight is loaded, with the fight's members."""
    fight_step: bool = False
    """The fight's newest undo step is loaded."""
    document: tuple[DocumentKind, str] | None = None
    """A document's kind and id. It is loaded, and those of its kind are counted."""
    is_heavy: bool = False
    """It runs in a thread, as any edit of very large characters or on a very large map does."""

    @property
    def is_plain(self) -> bool:
        """It can be loaded and written together with others."""
        return not (self.everyone or self.ticket or self.undo or self.fight_step or self.document)


@dataclass(slots=True)
class Delivery:
    """One arrival of an interaction. The first to change anything owns it, and may go on to make more edits."""

    interaction_id: int
    owns: bool = False


@dataclass(slots=True)
class Edit:
    scope: Scope
    campaign: Campaign
    rosters: dict[int, Roster]
    """By user id."""
    ticket: Ticket | None = None
    """None if the scope's ticket is gone: used, too old, or erased."""
    undo: DraftStep | None = None
    stored_fight: StoredFight | None = field(default=None, repr=False)
    _fights_on_server: int = field(default=0, repr=False)
    _step: Row | None = field(default=None, repr=False)
    _writes: Writes = field(default_factory=Writes, repr=False)
    undo_offer: tuple[str, int, str, str] | None = None
    """An Undo button's ticket id, who acted, a note, and `UndoStep.then`. db/undo.py writes the ticket last."""
    tickets_issued: tuple[str, ...] = ()
    document: Document | None = None
    """None if there is no such document as the scope names."""
    documents_of_kind: int = 0
    is_undo: bool = False
    _log_mark: str = field(default="", repr=False)
    campaign_before: Campaign = field(init=False)
    ticket_before: Ticket | None = field(init=False)
    fight_before: Fight | None = field(init=False)
    fight_text_before: str = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.campaign_before, self.ticket_before, self.fight_before = self.campaign, self.ticket, self.fight
        self.fight_text_before = self.stored_fight.json.text if self.stored_fight and self.stored_fight.json else "null"

    def set_campaign(self, campaign: Campaign, actor_id: int, note: str) -> None:
        settings = json.dumps(campaign.given)
        self._change_campaign(Campaign(campaign.packs, json.loads(settings)), actor_id, note)
        self._writes.add("campaigns", (self.scope.guild_id, settings))

    def set_packs(self, packs: InstalledPacks, actor_id: int, note: str) -> None:
        data = packs.model_dump_json()
        self._change_campaign(Campaign(packs, self.campaign.given), actor_id, note)
        self._writes.add("homebrew", (self.scope.guild_id, mark_of(data), data))

    def _change_campaign(self, campaign: Campaign, actor_id: int, note: str) -> None:
        assert self.scope.everyone, "The campaign and its packs concern every member."
        self.campaign = campaign
        for roster in self.rosters.values():
            roster.campaign = campaign
        self.add_note(note, actor_id)

    def add_note(self, note: str, actor_id: int | None = None) -> None:
        """A line of the campaign's own history."""
        self._writes.add("history", (self.scope.guild_id, NOBODY, None, None, actor_id, int(time.time()), note))

    @property
    def log_mark(self) -> str:
        """What this edit's lines in the log are found by."""
        self._log_mark = self._log_mark or secrets.token_urlsafe(6)
        return self._log_mark

    def log(self, note: str, user_id: int = NOBODY) -> None:
        """A line of plain text that anyone may read. If it names a character, `user_id` is its player."""
        self._writes.add("log", (self.scope.guild_id, user_id, self.log_mark, int(time.time()), note))

    def undo_log(self, mark: str) -> None:
        """For an undo: the lines of the edit that had this mark go."""
        self.is_undo = True
        self._writes.add("unlogged", (self.scope.guild_id, mark))

    def save_document(
        self, kind: DocumentKind, key: str, data: str, name: str = "", user_id: int = NOBODY, due: int | None = None
    ) -> None:
        """One that is there already keeps its name, its writer and its place in lists."""
        self._writes.add(
            "documents", Document(self.scope.guild_id, kind, key, name, user_id, int(time.time()), due, data)
        )

    def remove_document(self) -> None:
        assert self.document, "There is no document to remove."
        self._writes.add("used_documents", self.document[:3])
        self.document = None

    def _new_ticket_id(self) -> str:
        self.tickets_issued += (secrets.token_urlsafe(9),)
        return self.tickets_issued[-1]

    def add_ticket(self, members: Iterable[int], actor_id: int, data: str, ticket_id: str | None = None) -> str:
        """Returns its id: 12 characters, none of them a colon."""
        json.loads(data, object_hook=lambda _: None)  # The hook keeps nothing, and lets other threads run.
        about, ticket_id = tuple(dict.fromkeys(members)), ticket_id or self._new_ticket_id()
        self._writes.add("tickets", Ticket(ticket_id, self.scope.guild_id, about, actor_id, int(time.time()), data))
        return ticket_id

    def offer_undo(self, actor_id: int, note: str, then: str = "") -> str:
        """The id of the ticket that will undo this edit."""
        self.undo_offer = self.undo_offer or (self._new_ticket_id(), actor_id, note, then)
        return self.undo_offer[0]

    def restore_tickets(self, issued: Iterable[str], used: Ticket | None) -> None:
        """For an undo: the tickets that an edit issued go, and the one that it used comes back."""
        self._writes.add("used_tickets", *((each,) for each in issued))
        if used:
            self._writes.add("used_tickets", (used.id,))
            self._writes.add("tickets", used)

    def remove_ticket(self) -> None:
        assert self.ticket, "There is no ticket to remove."
        self._writes.add("used_tickets", (self.ticket.id,))
        self.ticket = None

    def remove_undo(self) -> None:
        assert self.undo, "There is no undo step to remove."
        self._writes.add("undone", (self.scope.undo, self.undo.version))
        self.undo = None

    @property
    def fight(self) -> Fight | None:
        return self.stored_fight.fight if self.stored_fight else None

    @property
    def fight_version(self) -> int:
        """It rises with each save of a fight. The next fight in the channel may start again from 1."""
        return self.stored_fight.version if self.stored_fight else 0

    @property
    def fight_damaged(self) -> bool:
        """The channel has a fight that cannot be read."""
        return bool(self.stored_fight and self.stored_fight.damaged)

    @property
    def fight_step(self) -> str | None:
        return self._step[1] if self._step else None

    def save_fight(self, fight: Fight) -> None:
        """Creates or replaces the channel's. The players of its characters must be among this edit's members."""
        assert self.stored_fight, "There is no channel in this edit's scope."
        if not self.stored_fight.is_taken and self._fights_on_server >= MAX_FIGHTS:
            raise RuleError(f"A campaign can have {MAX_FIGHTS} fights at once. End one first, with /fight end.")
        saved = self.stored_fight.saving(fight)
        if saved.has_cast_of(self.stored_fight.json):
            self.stored_fight = saved
            return
        for character_id, user_id in (characters := fight.characters).items():
            roster = self.rosters[user_id]
            if roster.fighting.get(character_id) not in (None, self.scope.channel):
                raise RuleError(f"{roster.entries[character_id].name} is in a fight in another channel.")
        self._move_to(saved, characters)

    def end_fight(self) -> None:
        """Deletes the channel's fight, readable or not, with its undo steps."""
        assert self.stored_fight, "There is no channel in this edit's scope."
        if self.stored_fight.is_taken:
            self._move_to(self.stored_fight.ending(), {})
            self._step = None
            self.drop_unused_pictures()

    def _move_to(self, stored: StoredFight, characters: dict[str, int]) -> None:
        assert self.stored_fight
        self._fights_on_server += stored.is_taken - self.stored_fight.is_taken
        self.stored_fight, here = stored, stored.place[1]
        for roster in self.rosters.values():
            elsewhere = {key: channel for key, channel in roster.fighting.items() if channel != here}
            roster.fighting = elsewhere | {key: here for key in roster.entries if key in characters}

    def save_map_picture(self, picture_id: str, data: str) -> None:
        """It is kept for as long as a fight, an undo step or a prepared fight has its id."""
        self._writes.add("map_pictures", (self.scope.guild_id, picture_id, data))
        self.drop_unused_pictures()

    def drop_unused_pictures(self) -> None:
        self._writes.add("unused_pictures", (self.scope.guild_id,))

    def add_fight_step(self, text: str) -> None:
        """JSON, which means nothing to the store. The newest `UNDO_DEPTH` are kept."""
        assert self.stored_fight and self.fight, "There is no fight to keep a step for."
        self.stored_fight = self.stored_fight.with_step(text)

    def remove_fight_step(self) -> None:
        assert self._step, "There is no step to remove."
        self._writes.add("used_steps", (self._step[0],))
        self._step = None

    def add_to(self, writes: Writes) -> bool:
        """Adds the rows that this edit changes, but for its fight's. Returns whether there are any."""
        own = [*filter(None, [self._writes, *[roster.writes for roster in self.rosters.values()]])]
        for each in own:
            writes.merge(each)
        return bool(own)
