"""One member's characters and record in one campaign, as a working copy that notes its changes."""

import time
from collections.abc import Callable, Mapping
from itertools import count
from typing import TypeVar, cast

from msgspec import Struct, field

from db.drafts import DraftStep
from db.entry import Entry, changed_fields, new_entry, valid_text
from db.rows import Writes
from rules.campaign import Campaign
from rules.character.campaign import HouseRules
from rules.character.member import MemberRecord, Request
from rules.character.model import UNDOABLE, Character
from rules.character.sheet import Sheet, ways_to_get_scores
from rules.content.book import Book
from rules.engine.character import Hero
from rules.errors import RuleError
from rules.games import hero_of, sheet_of
from rules.names import MAX_NAME, called, clean_name, did_you_mean, fold, tidy

__all__ = ["MAX_CHARACTERS", "Entry", "Roster"]

T = TypeVar("T")
MAX_CHARACTERS = 100
MAX_TEXT = 5_000_000
"""Past this much stored text, a member adds no character. Each of their commands loads all of it."""


_UNKNOWN = (None, MemberRecord(), None)


def _is_alive(entry: Entry) -> bool:
    return entry.is_readable and not entry.character.health.dead


class Roster(Struct):
    guild_id: int
    user_id: int
    campaign: Campaign
    record: MemberRecord
    entries: dict[str, Entry]
    damaged_settings: str | None = None
    """The campaign's stored text, if some of it could not be read."""
    damaged_record: str | None = None
    fighting: Mapping[str, int] = field(default_factory=dict)
    """By id, the characters that are in a fight, each with its channel. It is replaced, never changed."""
    campaign_name: str | None = None
    """None if its server has no other campaign."""
    shared_macros: dict[str, str] | None = None
    """Outside a server's first campaign, the macros of the member's record there."""
    writes: Writes = field(default_factory=Writes)
    """The rows for its changes so far."""
    closed: list[tuple[Request, Entry, bool]] = field(default_factory=list)
    """Requests for approval that have ended: each with the character as it asked, and whether a GM ended it."""
    entries_before: dict[str, Entry] = field(default_factory=dict)
    """For an undo: the characters that these changes have saved, as they were."""
    record_before: MemberRecord | None = None

    def copy(self) -> "Roster":
        """With no changes noted, and free to change without touching this one."""
        rest = self.damaged_settings, self.damaged_record, self.fighting, self.campaign_name, self.shared_macros
        return Roster(self.guild_id, self.user_id, self.campaign, self.record, dict(self.entries), *rest)

    @property
    def book(self) -> Book:
        return self.campaign.book

    @property
    def rules(self) -> HouseRules:
        return self.campaign.rules

    @property
    def macros(self) -> dict[str, str]:
        """The same in every campaign of a server. The record in the first holds them."""
        return self.shared_macros or self.record.macros

    @property
    def where(self) -> str:
        return f"in {self.campaign_name}" if self.campaign_name else "on this server"

    @property
    def by_recency(self) -> list[Entry]:
        return [self.entries[key] for key in self.record.recent]

    @property
    def active(self) -> Entry | None:
        """None too if it is damaged, so that only a command which needs it is refused."""
        entry = self.entries[self.record.recent[0]] if self.record.recent else None
        return entry if entry and entry.is_readable else None

    def is_npc(self, entry: Entry) -> bool:
        """A GM's non-player character is out of the party, and of players' sight."""
        return entry.id in self.record.roles

    def is_active(self, entry: Entry) -> bool:
        """As the table sees it, which is never so of a non-player character."""
        return self.record.recent[:1] == (entry.id,) and not self.is_npc(entry)

    @property
    def shown(self) -> Entry | None:
        """The one that is open to other members."""
        return self.active if self.active and self.is_active(self.active) else None

    @property
    def party_character(self) -> Entry | None:
        """The character that this member means to the party and the GM. It need not be the active one.

        The one in play, else the one awaiting approval, else the active draft. Of several, the last active. The dead
        count only while they are active.
        """
        entries = [] if self.record.away else [each for each in self.by_recency if not self.is_npc(each)]
        for status, among in (("playing", entries), ("submitted", entries), ("draft", entries[:1])):
            for entry in among:
                if (
                    entry.status == status
                    and (entry is entries[0] or _is_alive(entry))
                    and not self.is_set_aside(entry)
                ):
                    return entry
        return None

    def is_set_aside(self, entry: Entry) -> bool:
        """It is of a game that the campaign no longer plays."""
        return entry.is_readable and entry.character.game != self.rules.game

    def blank(self, name: str, default_name: bool = False) -> Character:
        """A new character of the campaign's game, not yet stored."""
        return Character(name=name, game=self.rules.game, default_name=default_name)

    def sheet(self, character: Character) -> Sheet:
        return sheet_of(self.book, character, self.record.terms(self.rules))

    def rendered(self, render: Callable[[Hero, bool], T], entry: Entry, notes: bool) -> T:
        """The same version under the same rules gets the same object again, so it must not be changed."""

        def lay_out() -> T:  # A hero takes much memory, so none is kept for a sheet alone.
            return render(
                self.hero(entry) if self.user_id in entry.kept.derived else hero_of(self.sheet(entry.character)), notes
            )

        return self._derived(entry, (render, notes), lay_out)

    def hero(self, entry: Entry) -> Hero:
        """The same version under the same rules keeps its numbers worked out: each tap in a fight needs everyone's."""
        return self._derived(entry, self.user_id, lambda: hero_of(self.sheet(entry.character), entry.id, self.user_id))

    def _derived(self, entry: Entry, key: object, work_out: Callable[[], T]) -> T:
        """It is kept with the entry, for as long as the campaign and the member's record are the same."""
        derived = entry.kept.derived
        campaign, record, found = derived.get(key, _UNKNOWN)
        if campaign is not self.campaign or not (record is self.record or self._has_same_terms(record)):
            found = work_out()
        derived[key] = self.campaign, self.record, found
        return cast(T, found)

    def _has_same_terms(self, record: MemberRecord) -> bool:
        return record.terms(self.rules) == self.record.terms(self.rules)

    def find(self, name: str | None = None, yours: bool = True) -> Entry:
        """A character by name, or the active one."""
        who = "You have" if yours else "That member has"
        if name is None:
            if not self.record.recent or (not yours and self.record.recent[0] in self.record.roles):
                hint = f" {ways_to_get_scores(self.record.terms(self.rules))}" if yours else ""
                raise RuleError(f"{who} no character {self.where} yet.{hint}")
            return self.entries[self.record.recent[0]]
        by_name = {entry.name: entry for entry in self.entries.values()}
        found = called(name, by_name)
        if len(found) != 1:
            hint = did_you_mean(name, by_name) or " Pick one from the list as you type."
            raise RuleError(f'{who} no character called "{tidy(name)[:MAX_NAME]}" {self.where}.{hint}')
        return by_name[found[0]]

    def get(self, character_id: str) -> Entry:
        """The character that a button or a form was made for."""
        if character_id not in self.entries:
            raise RuleError("That character has been deleted.")
        return self.entries[character_id]

    def _taken(self, besides: Entry | None) -> set[str]:
        return {fold(entry.name) for entry in self.entries.values() if not besides or entry.id != besides.id}

    def checked_name(self, text: str, besides: Entry | None = None) -> str:
        name = clean_name(text)
        if fold(name) in self._taken(besides):
            raise RuleError(f'You already have a character called "{name}". Pick another name.')
        return name

    def free_name(self, stem: str, besides: Entry | None = None) -> str:
        """`Rogue`, or else `Rogue 2`."""
        taken = self._taken(besides)
        names = (f"{stem[: MAX_NAME - 4].rstrip()} {n}" if n > 1 else stem for n in count(1))
        return next(name for name in names if fold(name) not in taken)

    def _add_history(self, note: str, actor_id: int | None, about: tuple[str | None, str | None]) -> None:
        """`about` is a character's id and name. A change that needs no line of history has no note."""
        if note:
            self.writes.add("history", (self.guild_id, self.user_id, *about, actor_id, int(time.time()), note))

    def _store(self, entry: Entry, note: str, actor_id: int | None = None) -> None:
        self.entries[entry.id] = entry
        row = entry.id, self.guild_id, self.user_id, entry.name, entry.status, entry.version, entry.data
        self.writes.add("characters", row)
        self._add_history(note, actor_id, (entry.id, entry.name))

    def set_record(self, record: MemberRecord, note: str = "", actor_id: int | None = None) -> None:
        self.writes.add("records", (self.guild_id, self.user_id, valid_text(record)))
        self.record_before, self.record = self.record_before or self.record, record
        if self.damaged_record is not None:  # A line with a character's id is only for the member and the GM.
            self._add_history(f"Replaced a damaged record: {self.damaged_record}", None, ("private", None))
            self.damaged_record = None
        self._add_history(note, actor_id, (None, None))

    def activate(self, entry: Entry) -> None:
        recent = (entry.id, *(key for key in self.record.recent if key != entry.id))
        self.set_record(self.record.but(recent=recent, away=False))

    def set_request(self, entry: Entry, request: Request) -> None:
        self.set_record(self.record.but(requests=self.record.requests | {entry.id: request}))

    def _close_request(self, entry: Entry, by_gm: bool = False) -> None:
        requests = dict(self.record.requests)
        if request := requests.pop(entry.id, None):
            self.closed.append((request, entry, by_gm))
            self.set_record(self.record.but(requests=requests))

    def create(self, character: Character, note: str = "") -> Entry:
        """Adds a character and makes it the active one."""
        self._require_room()
        entry = new_entry(character)
        self._store(entry, note)
        self.activate(entry)
        return entry

    def take_over(self, giver: "Roster", old: Entry, character: Character) -> Entry:
        """Another member's character becomes this one's active character, with its history and without its undo."""
        self._require_room()
        giver._close_request(old)
        del giver.entries[old.id]
        giver.set_record(giver.record.but(recent=tuple(key for key in giver.record.recent if key != old.id)))
        giver._add_history("Given to another member", None, (f"given {old.id}", old.name))
        self.writes.add("given", (old.id, self.guild_id, giver.user_id, self.user_id))
        self.writes.add("undone", (old.id, 0))
        self._store(entry := new_entry(character, old), "Received as a gift", giver.user_id)
        self.activate(entry)
        return entry

    def _require_room(self) -> None:
        if len(self.entries) >= MAX_CHARACTERS:
            raise RuleError(f"You can keep {MAX_CHARACTERS} characters {self.where}. Make room with /character delete.")
        if sum(len(entry.data) for entry in self.entries.values()) > MAX_TEXT:
            raise RuleError(
                f"Your characters {self.where} fill their {MAX_TEXT // 10**6} MB. Make room with /character delete."
            )

    def save(
        self,
        old: Entry,
        character: Character,
        note: str,
        actor_id: int | None = None,
        undoable: bool | None = None,
        final: bool = False,
    ) -> Entry:
        """Stores the next version. A change to a draft's build, gear or words can be undone, unless told otherwise.

        Nothing before a `final` change can be: an undo would bring back what it used up, or drop what it gave.
        """
        before = old.character
        changed = changed_fields(before, character)
        if not changed:
            return old
        if note and character.game != self.rules.game and changed - {"status"}:
            self.sheet(before).require_this_game()
        entry = new_entry(character, old, changed)
        if self.user_id in old.kept.derived and (was := self.hero(old).profile.carried_over(character, changed)):
            self._derived(entry, self.user_id, lambda: was.creature(entry.id, self.user_id))
        self.entries_before.setdefault(entry.id, old)
        self._store(entry, note, actor_id)
        if undoable is None:
            undoable = not changed.isdisjoint(UNDOABLE)
        if before.is_draft and (final or not character.is_draft):
            self.writes.add("undone", (entry.id, 0))
        elif undoable and not final and character.is_draft:
            self.writes.add(
                "undo_steps", (entry.id, entry.version, note, DraftStep.text_for(before, character, changed))
            )
        if old.status == "submitted" and entry.status != "submitted":
            self._close_request(old, by_gm=actor_id is not None)
            if entry.status == "draft" and actor_id is None:
                self._add_history("Withdrawn from approval", None, (entry.id, entry.name))
        return entry

    def delete(self, entry: Entry, note: str = "Deleted") -> None:
        self._close_request(entry)
        del self.entries[entry.id]
        self.fighting = {key: channel for key, channel in self.fighting.items() if key != entry.id}
        self.writes.add("deleted", (entry.id,))
        self._add_history(note, None, (entry.id, entry.name))
        self.set_record(self.record.but(recent=tuple(k for k in self.record.recent if k != entry.id)))
