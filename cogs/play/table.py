"""One edit at the table: what play does to the fight and the creatures, and storing it."""

from collections.abc import Callable, Sequence

from cogs.core import access, admission
from cogs.core.client import Interaction
from cogs.core.replies import Reply
from cogs.core.text import bold
from cogs.play.change_text import history_note
from cogs.play.company import Company, NeedsMore, Place
from db.edit import Edit
from db.rows import ActiveCharacter
from db.undo import save_fight_with_step
from rules.errors import RuleError
from rules.fight import joining
from rules.fight.field import Field
from rules.fight.model import Choice, Fight
from rules.names import listing
from rules.play.creature import Creature
from rules.play.hero import Hero
from rules.play.scene import Played, Setting


class Table(Company):
    """What is done at it: to the fight, and to the creatures."""

    def __init__(self, interaction: Interaction, edit: Edit, seats: Sequence[ActiveCharacter] | None = None) -> None:
        super().__init__(interaction, edit, seats)
        self.rng = interaction.client.rng
        self.remarks: list[str] = []
        """Who has come into the fight or left it, for the reply."""
        self.acting: Creature | None = None
        self.note = ""
        """What an undo calls this action, if its reply's first line will not do."""
        self.redraw = False
        """The board is out of date."""
        self.old_board: Reply | None = None
        """What takes its place, once the fight has ended."""
        self._can_be_undone = False

    @property
    def field(self) -> Field | None:
        return self._field

    @field.setter
    def field(self, field: Field | None) -> None:
        """A change that the board shows and that a GM can undo. None ends the fight."""
        self._field, self.redraw, self._can_be_undone = field, field is not None, True

    def set_choice(self, creature: Creature, choice: Choice) -> None:
        field = self.require_field()
        self._field = field.but(field.fight.changing(creature.id, choice=choice))

    def restore(self, fight: Fight) -> None:
        """After an undo, which has put the characters back."""
        self._heroes.clear()
        self._field, self.redraw = self._field_of(fight), True

    def require_admitted(self, creature: Creature | None, others: Sequence[Creature]) -> None:
        """Before it acts on them."""
        if creature and creature.id in self._places and any(each.id != creature.id for each in others):
            admission.require_admitted(self.interaction, *self._places[creature.id])

    def enlist(self, hero: Hero, initiative: int | None = None, asked: bool = False) -> None:
        """`asked` is for a request to join, and not for an attack that draws it in."""
        (roster, entry), before = self._places[hero.id], self.require_field()
        admission.require_admitted(self.interaction, roster, entry)
        if not asked:
            admission.require_only_character(roster, entry, self.channel_id)
        elif self.is_gm:
            admission.admit(roster, entry, self.user_id)
        if roster.fighting.get(hero.id, self.channel_id) != self.channel_id:
            raise RuleError(f"{hero.name} is in a fight in another channel, and is in one at a time.")
        self.field = field = joining.join(before, hero, roster.user_id, self.rng, initiative)
        joined = field.fight.get(hero.id)
        rolled = f", with initiative **{joined.initiative}**" if joined and joined.initiative is not None else ""
        brought = [bold(name) for key, name in field.names.items() if key not in (*before.names, hero.id)]
        beside = f" {listing(brought)} {'come' if brought[1:] else 'comes'} too." if brought else ""
        self.remarks.append(f"{bold(field.names[hero.id])} joins the fight{rolled}.{beside}")

    def acts(self, creature: Creature) -> None:
        """It takes an action, which counts as one of the fight's even if it changes nothing."""
        if self._field and creature.id in self._field.creatures:
            self.require_admitted(creature, list(self._field.creatures.values()))
            self.acting = creature

    def setting(self, withhold: bool = False) -> Setting:
        """For those who have been looked up so far, and for whoever shares a song or a spell that they keep up."""
        shared = {key for hero in self._heroes.values() for effect in hero.effects for key in effect.shared_with}
        fighting = self._field.creatures if self._field else {}
        if absent := [key for key in shared if key not in fighting and not self.by_id(key)]:
            self.load(seat.user_id for seat in self.seats if seat.character_id in absent)
        own = [key for key, place in self._places.items() if self.is_gm or place.roster.user_id == self.user_id]
        in_a_fight = any(key in place.roster.fighting for key, place in self._places.items()) or bool(fighting)
        return Setting(self.rng, list((self._heroes | fighting).values()), own, in_a_fight, withhold)

    def keep(self, played: Played) -> None:
        """Stores the creatures that changed, each character with a line for its history."""
        events = played.by_creature()
        for creature in played.creatures:
            if isinstance(creature, Hero):
                roster, entry = self._places[creature.id]
                actor_id = None if roster.user_id == self.user_id else self.user_id
                character = entry.character.but(health=creature.health, effects=creature.effects, gear=creature.gear)
                note = history_note(creature, events.get(creature.id, ()))
                saved = roster.save(entry, character, note, actor_id, final=creature.gear != entry.character.gear)
                self._heroes[creature.id], self._places[creature.id] = creature, Place(roster, saved)
        before = self._field
        if before and any(each.id in before.creatures for each in played.creatures):
            self.field = field = joining.follow(
                before.after(played, self.acting.id if self.acting else None), played, self.rng
            )
            self.remarks += [
                f"{bold(name)} joins the party." for key, name in field.names.items() if key not in before.names
            ]
            self.remarks += [f"{bold(name)} is gone." for key, name in before.names.items() if key not in field.names]

    def close(self, reply: Reply) -> None:
        """Stores the fight, with a step to undo if anything happened in it."""
        edit, was = self.edit, self.edit.fight
        if self._field is None:
            if was:
                edit.end_fight()
            return
        fight = self._field.fight
        answered = edit.ticket_before and (
            edit.ticket is not edit.ticket_before or any(roster.writes for roster in edit.rosters.values())
        )
        if was and (self._can_be_undone or self.acting or answered):
            # A step is known by the first line of what the channel was told, or else of what was said in private.
            here = [each for each in (reply, *reply.then) if not each.channel_id]
            told = next((each for each in here if not each.private), here[-1] if reply.replaces else reply)
            save_fight_with_step(edit, fight, self.note or next(iter(told.text.splitlines()), ""), told.private)
        elif fight != was:
            edit.save_fight(fight)


async def at_table(
    interaction: Interaction,
    act: Callable[[Table], Reply],
    ticket: str | None = None,
    fight_step: bool = False,
    channel: int | None = None,
) -> Reply:
    """Runs `act` in one edit, with the fight of this channel or another, widened to whomever it turns out to need."""
    members, channel = {interaction.user.id}, channel or interaction.channel_id
    seats: list[ActiveCharacter] | None = None

    def change(edit: Edit) -> tuple[Reply, Table]:
        table = Table(interaction, edit, seats)
        reply = act(table)
        table.close(reply)
        return reply, table

    while True:
        try:
            reply, table = await access.edit_many(interaction, change, members, ticket, None, channel, fight_step)
        except NeedsMore as more:
            members |= more.members
            seats = seats if more.members else await access.party(interaction)
        else:
            if table.redraw or table.old_board:
                access.fight_changed(interaction, table.channel_id, table.old_board)
            return reply
