"""Who is at the table for one edit: the actor, the channel's fight, and whomever a name or an id means."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cogs.core import access
from cogs.core.client import Interaction
from cogs.play import naming
from cogs.play.fighting import fighters
from db.edit import Edit
from db.entry import Entry
from db.roster import Roster
from db.rows import ActiveCharacter
from rules.errors import RuleError
from rules.fight.field import Field
from rules.fight.model import Fight
from rules.names import MAX_NAME, did_you_mean, fold, listing, split_names, tidy
from rules.play.creature import Creature
from rules.play.hero import Hero

MAX_TARGETS = 50


class Place(NamedTuple):
    roster: Roster
    entry: Entry


class NeedsMore(Exception):
    """Asks to start again with more members in scope, or with none given, with the party's names."""

    def __init__(self, members: Iterable[int] = ()) -> None:
        self.members = set(members)


class Company:
    """It changes nothing. `Table` does that."""

    def __init__(self, interaction: Interaction, edit: Edit, seats: Sequence[ActiveCharacter] | None) -> None:
        self.interaction, self.edit, self._seats = interaction, edit, seats
        self.user_id, self.rules, self.book = interaction.user.id, edit.campaign.rules, edit.campaign.book
        self.channel_id = edit.scope.channel or 0
        self.is_gm = access.is_gm(interaction, self.rules)
        self.discreet = False
        """A hidden foe has been named, so the reply is the GM's alone."""
        self._places: dict[str, Place] = {}
        self._heroes: dict[str, Hero] = {}
        self._field = self._field_of(edit.fight)

    def _field_of(self, fight: Fight | None) -> Field | None:
        if fight is None:
            return None
        return Field(
            self.book, fight, {entry.id: self.hero(roster, entry) for roster, entry in fighters(self.edit, fight)}
        )

    def require_field(self) -> Field:
        if self.edit.fight_damaged:
            raise RuleError("This channel's fight cannot be read. A GM clears it away with /fight end.")
        if self._field is None:
            raise RuleError("There is no fight in this channel. A GM starts one with /fight start.")
        return self._field

    @property
    def seats(self) -> Sequence[ActiveCharacter]:
        if self._seats is None:
            raise NeedsMore
        return self._seats

    def load(self, user_ids: Iterable[int]) -> None:
        if missing := set(user_ids) - self.edit.rosters.keys():
            raise NeedsMore(missing)

    def hero(self, roster: Roster, entry: Entry) -> Hero:
        if entry.id not in self._heroes:
            self._heroes[entry.id] = roster.hero(entry)
            self._places[entry.id] = Place(roster, entry)
        return self._heroes[entry.id]

    def of_member(self, user_id: int) -> Hero:
        self.load([user_id])
        roster = self.edit.rosters[user_id]
        hero = self.hero(roster, roster.find(yours=user_id == self.user_id))
        return hero.called(self._field.names.get(hero.id, hero.name)) if self._field else hero

    def actor(self) -> Hero:
        return self.of_member(self.user_id)

    def actor_if_any(self) -> Hero | None:
        roster = self.edit.rosters[self.user_id]
        return self.actor() if roster.active and roster.active.status != "retired" else None

    def by_id(self, creature_id: str) -> Creature | None:
        """For a button, whose ticket has brought the right members into scope."""
        if self._field and creature_id in self._field.creatures:
            return self._field.creatures[creature_id]
        for roster in self.edit.rosters.values():
            if entry := roster.entries.get(creature_id):
                return self.hero(roster, entry)
        return None

    def owner(self, creature: Creature) -> int | None:
        """A character's player, or whoever runs an ally."""
        if place := self._places.get(creature.id):
            return place.roster.user_id
        combatant = self._field.fight.get(creature.id) if self._field else None
        return combatant.user_id if combatant else None

    def require_control(self, creature: Creature) -> None:
        if not self.is_gm and self.owner(creature) != self.user_id:
            whose = f"{creature.name}'s player, or a GM" if self.owner(creature) else "a GM"
            raise RuleError(f"Only {whose} can do that.")

    def roster_of(self, hero: Hero) -> Roster:
        return self._places[hero.id].roster

    def party(self, of: Hero) -> list[Creature]:
        """A character's side of the fight, or else every member's active character that has scores and is alive."""
        if self._field and of.id in self._field.creatures:
            return [each for each in self._field.seen(side="party") if each.state != "dead"]
        return self._everyone()

    def _everyone(self) -> list[Creature]:
        if len(self.seats) > MAX_TARGETS:
            raise RuleError(f"This server has over {MAX_TARGETS} characters. Name those that you mean as the target.")
        self.load(seat.user_id for seat in self.seats)
        rosters = (self.edit.rosters[seat.user_id] for seat in self.seats)
        heroes = (self.hero(roster, roster.active) for roster in rosters if roster.active and not roster.record.away)
        return [hero for hero in heroes if hero.sheet.build.scores and hero.state != "dead"]

    def _in_the_fight(self, text: str, hidden_first: bool = False) -> list[Creature]:
        return self._field.called(text, self.is_gm, hidden_first) if self._field else []

    def _whole_party(self, text: str) -> list[Creature]:
        is_meant = fold(text) in naming.PARTY and not naming.seats_called(self.seats, text)
        return self._everyone() if is_meant else []

    def _names(self, text: str, is_name: Callable[[str], object]) -> list[str]:
        names = split_names(naming.MENTION.sub(r",\g<0>,", text), lambda name: bool(is_name(name)))
        if not 1 <= len(names) <= MAX_TARGETS:
            raise RuleError(f"Name 1 to {MAX_TARGETS} targets, separated by commas, as in target:me")
        return names

    def _member_meant(self, text: str) -> int | None:
        mentioned = naming.MENTION.fullmatch(text)
        return self.user_id if fold(text) in naming.ME else int(mentioned[1]) if mentioned else None

    def _noting(self, found: Iterable[Creature]) -> list[Creature]:
        distinct = list({each.id: each for each in found}.values())
        self.discreet |= any(each.hidden for each in distinct)
        return distinct

    def targets(self, text: str | None) -> list[Creature]:
        """Those in the channel's fight, `me`, `party`, members' active characters, or mentions, separated by commas."""
        if text is None:
            return []
        names = self._names(text, lambda name: self._in_the_fight(name) or naming.seats_called(self.seats, name))
        seen = [each.name for each in self._field.seen(self.is_gm)] if self._field else []
        meant = [
            self._member_meant(name)
            or self._in_the_fight(name)
            or self._whole_party(name)
            or naming.member_called(self.seats, name, self.user_id, seen)
            for name in names
        ]
        self.load(each for each in meant if isinstance(each, int))
        found = self._noting(
            one for each in meant for one in ([self.of_member(each)] if isinstance(each, int) else each)
        )
        for each in found:
            if isinstance(each, Hero):
                each.require_playable()
        return found

    def combatants(self, text: str, hidden_first: bool = False) -> list[Creature]:
        """As `targets`, among those in the fight."""
        field, found = self.require_field(), list[Creature]()
        for name in self._names(text, self._in_the_fight):
            if member := self._member_meant(name):
                called = [field.creatures[key] for key, user_id in field.fight.characters.items() if user_id == member]
            else:
                called = self._in_the_fight(name, hidden_first)
            if not called:
                hint = did_you_mean(name, [each.name for each in field.seen(self.is_gm)]) or " Pick one as you type."
                raise RuleError(f'Nobody in this fight is called "{tidy(name)[:MAX_NAME]}".{hint}')
            found += called
        return self._noting(found)

    def combatant(self, text: str) -> Creature:
        first, *more = found = self.combatants(text)
        if more:
            raise RuleError(f"Name one: {listing([each.name for each in found[:8]], 'or')}.")
        return first

    def nearby(self, hero: Hero) -> dict[str, str]:
        """Whom a spell of this character's might stray to: names by id."""
        if self._field:
            return {each.id: each.name for each in self._field.seen() if each.id != hero.id and each.state != "dead"}
        return {seat.character_id: seat.name for seat in self.seats if seat.character_id != hero.id}

    def picked(self, creature_id: str) -> Creature:
        """One that a menu offered."""
        if self._field and (found := self._field.creatures.get(creature_id)) and not found.hidden:
            return found
        for seat in self.seats:
            if seat.character_id == creature_id:
                return self.of_member(seat.user_id)
        raise RuleError("That one is no longer here. Pick another.")
