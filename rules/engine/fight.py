"""A fight as it is stored. Characters are in it by id: their hit points and effects stay their own."""

from typing import Literal, Self

from pydantic import ConfigDict, Field

from rules.character.campaign import DEFAULT_GAME
from rules.character.effect import MAX_EFFECTS, Effect
from rules.character.model import Health
from rules.character.trade import MAX_LOTS, Lot
from rules.content.monsters import Monster
from rules.engine.grid.battle_map import BattleMap
from rules.engine.outcomes import Waiting
from rules.fields import EntryName
from rules.model import Model

MAX_COMBATANTS = 50
MAX_FIGHTS = 25
"""On one server."""
MONSTER_ID = "m"
"""How a monster's id begins, and no character's."""
UNDO_DEPTH = 20
MAX_WAITING = 100

Side = Literal["party", "foes"]
Order = Literal["story", "initiative"]


class PanelChoice(Model):
    """What a panel was last set to."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    offer: str = Field("", alias="deed")
    """A key of `Profile.offers`. A user's export calls it `deed`."""
    targets: tuple[str, ...] = ()
    toggles: tuple[str, ...] = ()
    is_picked: bool = False
    """The offer was chosen by whoever runs it, and not by the bot."""
    fallen: tuple[str, ...] = ()
    """The targets that were shown to be down. A monster turns from any other that drops."""
    serial: int = 0
    """Rises when it is changed or used, so that a button acts once, and as it was drawn."""


class Progress(Model):
    """How far a turn's attacks have got, so that those left can go to another target."""

    weapon: str = ""
    """Empty once the round of attacks is complete."""
    done: int = 0
    cleave_owed: bool = False
    cleaved: bool = False
    rerolled: bool = False
    sneaked: bool = False


class Combatant(Model):
    id: str
    """A character's, or for a monster, a random one, so that no gap in a series tells of a hidden foe."""
    side: Side
    user_id: int | None = None
    """A character's player, or whoever runs an ally."""
    number: int = 0
    """Among those of the same name, once it is in sight."""
    initiative: int | None = None
    progress: Progress | None = None
    spent: dict[str, int] = Field(default_factory=dict)
    """What it has used since its last turn began, such as its `action` or `feet` of movement."""
    engaged: str = ""
    """Whom it last attacked in melee."""
    choice: PanelChoice = PanelChoice()
    dealt: int = 0
    felled: int = 0

    kind: EntryName | None = None
    """For a monster: its name in the book."""
    block: Monster | None = None
    """For a monster whose figures are not those of its kind."""
    hidden: bool = False
    health: Health = Health()
    effects: tuple[Effect, ...] = Field((), max_length=MAX_EFFECTS)
    bound_to: tuple[str, str] | None = None
    """For a summons: its maker's id, and the effect that it leaves with."""
    owner: str | None = None
    """For a companion: the id of the character with which its hit points and effects are stored."""

    @property
    def master(self) -> str | None:
        """The id of whoever brought it."""
        return self.bound_to[0] if self.bound_to else self.owner


class Fight(Model):
    id: str
    """Tells its buttons from those of an earlier fight in the channel."""
    game: str = DEFAULT_GAME
    order: Order = "story"
    round: int = Field(1, ge=1)
    turn: str | None = None
    """A combatant's id; None between turns."""
    acted: tuple[str, ...] = ()
    """Those whose turn in this round has ended, even if they have left since."""
    saved: tuple[str, ...] = ()
    """Those who have rolled this round's death save."""
    began_dying: bool = False
    """The turn under way began at 0 hit points, and so needs a death save."""
    last_side: Side = "foes"
    """That of the turn that began last."""
    reached: int | None = None
    """How far down the initiatives this round has come."""
    turns_begun: int = 0
    """It never goes back, so a button can tell its own turn from any other."""
    actions: int = 0
    """How many things have been done or undone."""
    combatants: tuple[Combatant, ...] = Field((), max_length=MAX_COMBATANTS)
    kinds: dict[EntryName, Monster] = Field(default_factory=dict)
    """Each kind of monster as it was when it joined, so that no change of packs touches a fight."""
    serial: int = 0
    """How many monsters have been added."""
    numbered: dict[str, int] = Field(default_factory=dict)
    """By a monster's name, how many have been seen."""
    waiting: dict[int, Waiting] = Field(default_factory=dict, max_length=MAX_WAITING)
    map: BattleMap | None = None
    gm: int | None = None
    """Who started it, and is told when it is a GM's move."""
    board: int | None = None
    """The id of the message that shows it."""
    board_turn: int = 0
    """`turns_begun` when that message was posted."""
    loot: tuple[Lot, ...] = Field((), max_length=MAX_LOTS)
    """What a prepared fight's foes leave, if they are beaten."""
    members: tuple[int, ...] = ()
    """Every user who has had a hand in it, since an undo may bring one back."""

    @property
    def characters(self) -> dict[str, int]:
        """The ids of those in it, each with its player's."""
        return {each.id: each.user_id for each in self.combatants if each.user_id and not (each.kind or each.owner)}

    def get(self, combatant_id: str | None) -> Combatant | None:
        for each in self.combatants:
            if each.id == combatant_id:
                return each
        return None

    def changing(self, combatant_id: str, **changes: object) -> Self:
        return self.but(combatants=tuple([c.but(**changes) if c.id == combatant_id else c for c in self.combatants]))

    def involving(self, *user_ids: int | None) -> Self:
        members = tuple(dict.fromkeys(filter(None, (*self.members, *user_ids))))
        return self if members == self.members else self.but(members=members)

    def without(self, *ids: str) -> Self:
        """What they brought goes with them."""
        gone = {*ids, *(each.id for each in self.combatants if each.master in ids)}
        return self.but(
            combatants=tuple(each for each in self.combatants if each.id not in gone),
            map=self.map and self.map.without(gone),
            turn=None if self.turn in gone else self.turn,
            acted=(*self.acted, self.turn) if self.turn in gone else self.acted,
            waiting={key: each for key, each in self.waiting.items() if each.target not in gone},
        )

    def with_counters_of(self, later: "Fight") -> Self:
        """What an undo leaves as it is: counters only rise and panels stay, so that no used button is good again."""
        choices = {each.id: each.choice for each in later.combatants}
        kept = (c.but(choice=choices[c.id]) if choices.get(c.id, c.choice) != c.choice else c for c in self.combatants)
        counters = {
            name: getattr(later, name)
            for name in ("board", "board_turn", "members", "serial", "turns_begun", "actions")
        }
        return self.but(combatants=tuple(kept), **counters)

    def has_moved_since(self, earlier: "Fight") -> bool:
        """Whether anything has happened that an undo would take back."""
        is_new_turn = self.turns_begun != earlier.turns_begun
        return is_new_turn or self.with_counters_of(earlier) != earlier

    def is_same_turn(self, other: "Fight") -> bool:
        return (self.turn, self.round) == (other.turn, other.round)

    def without_user(self, user_id: int) -> Self:
        """With nothing left of a user who has had their data erased. A GM runs their allies."""
        left = self.without(*(key for key, player in self.characters.items() if player == user_id))
        combatants = tuple(each.but(user_id=None) if each.user_id == user_id else each for each in left.combatants)
        members = tuple(each for each in self.members if each != user_id)
        return left.but(combatants=combatants, members=members, gm=None if self.gm == user_id else self.gm)
