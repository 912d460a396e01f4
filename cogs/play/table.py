"""One edit at the table: the scene that the rules act on, made from what is stored, and stored again afterwards."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from cogs.core import access, admission
from cogs.core.client import Interaction
from cogs.core.locating import locate
from cogs.core.replies import Reply
from cogs.play.change_text import history_note
from cogs.play.reminders import Reminder, remind, waiting_mark
from db.edit import Edit
from db.entry import Entry
from db.heavy import work_on
from db.roster import Roster
from db.rows import ActiveCharacter
from db.undo import save_fight_with_step
from rules.engine.battlefield import Battlefield
from rules.engine.character import Hero
from rules.engine.creature import Creature
from rules.engine.events import Happened, Joined
from rules.engine.fight import MONSTER_ID, Fight
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.games import game_named

T = TypeVar("T")


class NeedsMore(Exception):
    """Asks to start again with more members in scope, or with none given, with the party's names."""

    def __init__(self, members: Iterable[int] = ()) -> None:
        self.members = set(members)


def scene_of(edit: Edit, rng: random.Random, fight: Fight | None) -> Scene:
    """With the fight's characters, but for those deleted or retired since they joined."""
    heroes = []
    for character_id, user_id in fight.characters.items() if fight else ():
        entry = (roster := edit.rosters[user_id]).entries.get(character_id)
        if entry and entry.status != "retired" and entry.is_readable:
            heroes.append(roster.hero(entry))
    scene = Scene(game_named(edit.campaign.rules.game), edit.campaign.book, rng, heroes, fight)
    loans: dict[str, int] = {}
    for roster in edit.rosters.values():
        if roster.record.away and fight and fight.gm:  # The GM is asked in place of a member who has left.
            loans |= dict.fromkeys(roster.entries, fight.gm)
        loans |= roster.record.lent
    scene.loans = loans
    return scene


class Table:
    def __init__(self, interaction: Interaction, edit: Edit, seats: Sequence[ActiveCharacter] | None = None) -> None:
        self.interaction, self.edit, self._seats = interaction, edit, seats
        self.user_id, self.rules, self.channel_id = interaction.user.id, edit.campaign.rules, edit.scope.channel or 0
        self.is_gm = access.is_gm(interaction, self.rules)
        self.discreet = False
        """A hidden foe has been named, so the reply is the GM's alone."""
        self.note = ""
        """What an undo calls this action, if its reply's first line will not do."""
        self.redraw = False
        """The board is out of date."""
        self.old_board: Reply | None = None
        """What takes the board's place, once the fight has ended."""
        self.open(edit.fight)

    def open(self, fight: Fight | None) -> None:
        """Makes the scene afresh from the edit. What happens from here on is what an undo would take back."""
        self.scene = scene = scene_of(self.edit, self.interaction.client.rng, fight)
        self._opened_with, self._touched_the_fight = scene.fight, False
        self._as_stored = dict(scene.creatures)
        scene.consenting = set(scene.creatures) if self.is_gm else {each.id for each in scene.played_by(self.user_id)}

    @property
    def fight(self) -> Fight:
        return self.scene.fight or self.require_fight()

    def require_fight(self) -> Fight:
        if self.edit.fight_damaged:
            raise RuleError("This channel's fight cannot be read. A GM clears it away with /fight end.")
        return self.scene.require_fight()

    @property
    def seats(self) -> Sequence[ActiveCharacter]:
        self.load_party()
        return self._seats or ()

    def load_party(self) -> None:
        if self._seats is None:
            raise NeedsMore

    def load(self, user_ids: Iterable[int]) -> None:
        if missing := set(user_ids) - self.edit.rosters.keys():
            raise NeedsMore(missing)

    def hero(self, roster: Roster, entry: Entry) -> Hero:
        """Brings a character into the scene, with whoever shares a song or a spell that it keeps up."""
        scene, hero = self.scene, roster.hero(entry)
        if entry.id not in scene.creatures:
            scene.bring(hero)
            self._as_stored |= {each.id: each for each in (hero, *scene.companions_of(hero))}
            scene.consenting |= {hero.id} if self.controls(hero) else set()
            scene.fighting |= hero.id in roster.fighting
        self.bring_sharers([hero])
        return scene.now(hero)

    def bring_sharers(self, keepers: Iterable[Creature]) -> None:
        """Brings in whoever shares a song or a spell that those keep up, so that its end can reach them.

        It comes before any die is rolled, since it may have to start the edit again.
        """
        shared = [key for each in keepers for effect in each.effects if effect.sustained for key in effect.shared_with]
        absent = []
        for key in (each.partition("-")[0] for each in shared):  # A companion's id starts with its owner's.
            if key in self.scene.creatures or key.startswith(MONSTER_ID) or self.edit.scope.everyone:
                continue
            roster = next((each for each in self.edit.rosters.values() if key in each.entries), None)
            if roster is None:
                absent.append(key)
            elif roster.entries[key].is_readable:
                self.hero(roster, roster.entries[key])
        if absent:
            self.load(seat.user_id for seat in self.seats if seat.character_id in absent)

    def of_member(self, user_id: int) -> Hero:
        self.load([user_id])
        roster = self.edit.rosters[user_id]
        return self.hero(roster, roster.find(yours=user_id == self.user_id))

    def actor(self, for_a_gm: str = "") -> Hero:
        """`for_a_gm` is what a GM who has no character is told to do instead."""
        if for_a_gm and self.is_gm and not (roster := self.edit.rosters[self.user_id]).record.recent:
            raise RuleError(f"You have no character {roster.where}. {for_a_gm}")
        return self.of_member(self.user_id)

    def actor_if_any(self) -> Hero | None:
        active = self.edit.rosters[self.user_id].active
        return self.actor() if active and active.status != "retired" else None

    def by_id(self, creature_id: str) -> Creature | None:
        """For a button, whose ticket has brought the right members into scope."""
        for roster in self.edit.rosters.values():
            if entry := roster.entries.get(creature_id):
                return self.hero(roster, entry)
            if entry := roster.entries.get(creature_id.partition("-")[0]):  # A companion's id starts with its owner's.
                self.hero(roster, entry)
                return self.scene.creatures.get(creature_id)
        return self.scene.creatures[creature_id] if creature_id in self.scene.places else None

    def place_of(self, character: Creature) -> tuple[Roster, Entry]:
        roster = self.edit.rosters[character.controller or 0]
        return roster, roster.entries[character.id]

    def is_npc(self, creature: Creature) -> bool:
        """It is a GM's non-player character, or a companion of one."""
        roster = self.edit.rosters.get(creature.controller or 0)
        return roster is not None and (creature.owner or creature.id) in roster.record.roles

    def is_offstage(self, creature: Creature) -> bool:
        """Players are not to hear of it: a hidden foe, or a non-player character that is not in the fight."""
        return creature.hidden or (creature.id not in self.scene.places and self.is_npc(creature))

    def controls(self, creature: Creature) -> bool:
        return self.is_gm or self.plays(creature)

    def plays(self, creature: Creature) -> bool:
        """It is the user's own, or is lent to them."""
        return self.scene.is_played_by(creature, self.user_id)

    def require_control(self, creature: Creature) -> None:
        if not self.controls(creature):
            whose = f"{creature.name}'s player, or a GM," if creature.controller else "a GM"
            raise RuleError(f"Only {whose} can do that.")

    def require_gm(self) -> None:
        access.require_gm(self.interaction, self.rules)

    def require_admitted(self, character: Creature | None, others: Iterable[Creature]) -> None:
        """Before it acts on them."""
        if character and character.is_character and any(each.id != character.id for each in others):
            admission.require_admitted(self.interaction, *self.place_of(character))

    def check_joiners(self, asked: bool = False) -> None:
        """`asked` is for a request to join, and not for an attack that draws a character in."""
        for event in self.scene.events:
            if isinstance(event, Joined):
                roster, entry = self.place_of(event.who)
                admission.require_admitted(self.interaction, roster, entry)
                if not asked:
                    admission.require_only_character(roster, entry, self.channel_id)
                elif self.is_gm:
                    admission.admit(roster, entry, self.user_id)
                if roster.fighting.get(entry.id, self.channel_id) != self.channel_id:
                    raise RuleError(f"{event.who.name} is in a fight in another channel, and is in one at a time.")

    def _store_companions(self) -> list[Creature]:
        """Returns the characters who have gained or lost one."""
        scene, found = self.scene, []
        for key in {each.owner for each in (*scene.creatures.values(), *self._as_stored.values()) if each.owner}:
            owner = scene.creatures[key]
            roster, entry = self.place_of(owner)
            now, was = scene.stored_companions(owner), entry.character.companions
            is_news = [each.key for each in now] != [each.key for each in was]
            own = [event for event in scene.events if event.who.id == key and isinstance(event, Happened)]
            actor_id = None if roster.user_id == self.user_id else self.user_id
            note = history_note(owner, own) if is_news else ""
            roster.save(entry, entry.character.but(companions=now), note, actor_id)
            found += [owner] * is_news
        return found

    def store(self) -> list[Creature]:
        """Saves the characters that have changed, each with a line for its history. Returns all who have changed."""
        if self.scene.creatures == self._as_stored:
            return []
        scene, changed = self.scene, self._store_companions()
        for now in list(scene.creatures.values()):
            was = self._as_stored.get(now.id, now)
            if now is not was and now.stored != was.stored:
                changed.append(now)
                if now.is_character:
                    roster, entry = self.place_of(now)
                    note = history_note(now, [event for event in scene.events if event.who.id == now.id])
                    actor_id = None if roster.user_id == self.user_id else self.user_id
                    saved = roster.save(
                        entry, entry.character.but(**now.stored), note, actor_id, final=now.gear != was.gear
                    )
                    if now.gear != was.gear:
                        scene.put(now := replace(roster.hero(saved), name=now.name, side=now.side, hidden=now.hidden))
            self._as_stored[now.id] = now
        self._touched_the_fight |= any(each.id in scene.places for each in changed)
        return changed

    def close(self, reply: Reply) -> None:
        """Stores the fight, with a step to undo if anything happened in it."""
        edit, opened_with = self.edit, self._opened_with
        self.store()
        if self.scene.fight is None:
            return edit.end_fight() if edit.fight else None
        if field := Battlefield.of(self.scene):
            field.settle()
        fight = self.scene.stored_fight()
        if self.rules.nudge_seconds and waiting_mark(fight) != (edit.fight and waiting_mark(edit.fight)):
            remind(edit, Reminder(channel_id=self.channel_id, mark=waiting_mark(fight)))
        moved = self._touched_the_fight or (opened_with and fight.has_moved_since(opened_with))
        self.redraw |= bool(moved) and not reply.sent
        answered = edit.ticket_before and (
            edit.ticket is not edit.ticket_before or any(roster.writes for roster in edit.rosters.values())
        )
        if edit.fight and (moved or self.scene.actor or answered):
            # A step is known by the first line of what the channel was told, or else of what was said in private.
            here = [each for each in (reply, *reply.then) if not each.channel_id]
            told = next((each for each in here if not each.private), here[-1] if reply.replaces else reply)
            save_fight_with_step(edit, fight, self.note or next(iter(told.text.splitlines()), ""), told.private)
        elif fight != edit.fight:
            edit.save_fight(fight)
        return None


async def at_table(
    interaction: Interaction,
    act: Callable[[Table], Reply],
    ticket: str | None = None,
    fight_step: bool = False,
    channel: int | None = None,
    is_heavy: bool = False,
) -> Reply:
    """Runs `act` in one edit, with the fight of this channel or another, widened to whomever it turns out to need."""
    members, channel = {interaction.user.id}, channel or interaction.channel_id
    seats: list[ActiveCharacter] | None = None

    def change(edit: Edit) -> tuple[Reply, Table]:
        table = Table(interaction, edit, seats)
        table.bring_sharers(table.scene.creatures.values())
        reply = act(table)
        table.close(reply)
        return reply, table

    while True:
        try:
            reply, table = await access.edit_many(
                interaction, change, members, ticket, None, channel, fight_step, is_heavy=is_heavy
            )
        except NeedsMore as more:
            members |= more.members
            seats = seats if more.members else await access.party(interaction)
        else:
            if table.redraw or table.old_board:
                access.fight_changed(interaction, table.channel_id, table.old_board, edit=table.edit)
            return reply


async def look(interaction: Interaction, see: Callable[[Table], T]) -> T:
    """As `at_table`, for what only reads: nothing that `see` does is stored."""
    await locate(interaction)
    members, db = {interaction.user.id}, interaction.client.db
    seats: list[ActiveCharacter] | None = None

    def seen(edit: Edit) -> T:
        return see(Table(interaction, edit, seats))

    while True:
        edit = await db.read_fight(access.guild_id(interaction), interaction.channel_id or 0, members)
        try:
            return await work_on(edit, partial(seen, edit))
        except NeedsMore as more:
            members |= more.members
            seats = seats if more.members else await access.party(interaction)
