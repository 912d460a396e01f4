"""5e fights on maps, as a load for the kill, fault and soak tests.

A party plays one script over and over, and works out from the script and the replies what must be stored by now.
Comparing that with the database finds an action that is lost, doubled or half made.
"""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from tests.support.exchange import Message
from tests.support.maps import picture, vtt
from tests.support.payloads import Member
from tests.support.standin import StandIn

REFUSED, UNCONFIRMED = "Nothing was changed: the database", "may or may not have been saved"
FIRST_USER = 1 << 32
"""The members of parties have this id or a higher one."""
Read = Callable[[str], Sequence[tuple[Any, ...]]]
"""Gives the rows of an SQL query."""
Facts = dict[str, int | str]
"""What is stored of a party and its fight, such as `Ogre damage`. A fact that is zero is left out."""

_ROUNDS, _SLOTS, _UNDO_DEPTH = 6, 4, 20
_MAP = vtt((20, 15), walls=[[(8, 0), (8, 5)]], image=picture())
_LASTING = ("fights ended", "slots spent", "Fighter damage")
_STATE = """
SELECT m.user_id, c.id, c.data, f.data,
    (SELECT count(*) FROM fight_steps WHERE guild_id = m.guild_id),
    (SELECT count(*) FROM map_pictures AS p WHERE p.guild_id = m.guild_id AND instr(f.data, p.id) > 0),
    (SELECT count(*) FROM log WHERE guild_id = m.guild_id AND note LIKE 'A fight%')
FROM members AS m JOIN characters AS c USING (guild_id, user_id) LEFT JOIN fights AS f USING (guild_id)
WHERE m.user_id IN ({})
"""


@dataclass(frozen=True)
class Step:
    """One command of the script, and what it does to the facts."""

    who: str
    command: str
    options: dict[str, Any]
    says: str
    sets: Facts = field(default_factory=dict)
    adds: dict[str, int] = field(default_factory=dict)
    damage: Sequence[int] = (0,)
    """All that its dice can come to."""
    damage_to: tuple[str, ...] = ()
    """The facts that rise by its damage."""

    def after(self, before: Facts, damage: int) -> Facts:
        facts, added = before | self.sets, self.adds | dict.fromkeys(self.damage_to, damage)
        if self.command == "fight end":
            facts = {name: value for name, value in facts.items() if name in _LASTING}
        elif "round" in before:
            added |= {"actions": 1, "undo steps": int(before.get("undo steps", 0) != _UNDO_DEPTH)}
        facts |= {name: int(facts.get(name, 0)) + amount for name, amount in added.items()}
        return {name: value for name, value in facts.items() if value}


def _move(who: str, square: str) -> Step:
    return Step(who, "move", {"to": square}, f"to {square}", {f"{who} at": square})


def _harm(who: str, command: str, options: dict[str, Any], damage: range, **more: Any) -> Step:
    return Step(who, command, options | {"target": "Ogre"}, who, damage=damage, **more)


def _end_turn(who: str, following: str, round_: int) -> Step:
    return Step(who, "fight next", {}, f"**{following}**'s turn", {"turn": following, "round": round_})


def _round(number: int) -> Iterator[Step]:
    """The fighter stays beside the ogre, so that nobody is offered an opportunity attack."""
    by_wizard, by_fighter = (("Ogre damage", f"{who} dealt") for who in ("Wizard", "Fighter"))
    yield _move("Wizard", f"B{number}")
    if number <= _SLOTS:
        slot = {"slots spent": 1}
        yield _harm("Wizard", "cast", {"spell": "magic missile"}, range(6, 16), damage_to=by_wizard, adds=slot)
    else:
        yield _harm("Wizard", "cast", {"spell": "fire bolt"}, range(41), damage_to=by_wizard)
    yield _end_turn("Wizard", "Fighter", number)
    yield _move("Fighter", f"E{4 + number % 2}")
    yield _harm("Fighter", "attack", {}, range(57), damage_to=by_fighter)
    yield _end_turn("Fighter", "Ogre", number)
    strike = {"attacker": "Ogre", "target": "Fighter", "damage": "2"}
    yield Step("GM", "fight strike", strike, "Struck", damage=range(5), damage_to=("Fighter damage",))
    yield _end_turn("GM", "Wizard", number + 1)


def _script() -> Iterator[Step]:
    yield Step("GM", "fight start", {}, "starts a fight", {"round": 1})
    yield Step("GM", "fight add", {"monsters": "ogre", "stats": "hp 9999"}, "Ogre", adds={"combatants": 1})
    for who, initiative in (("Wizard", 40), ("Fighter", 30)):
        yield Step(who, "fight join", {"initiative": initiative}, "joins", adds={"combatants": 1})
    # Where a new map puts the tokens is its own affair, so they count only once the first turn has begun.
    yield Step("GM", "map new", {"file": _MAP}, "20×15", {"pictures": 1})
    squares = {"Ogre": "F4", "Wizard": "A1", "Fighter": "E4"}
    for who, square in squares.items():
        yield Step("GM", "map place", {"target": who, "at": square}, f"is at {square}")
    places: Facts = {f"{who} at": square for who, square in squares.items()}
    yield Step("GM", "fight next", {}, "**Wizard**'s turn", places | {"turn": "Wizard"})
    for number in range(1, _ROUNDS + 1):
        yield from _round(number)
    yield Step("GM", "fight end", {"xp": 0}, "The fight ends", adds={"fights ended": 1})
    yield Step("GM", "gm rest", {"kind": "long"}, "long rest", {"slots spent": 0, "Fighter damage": 0})


def _stored_facts(rows: Iterable[tuple[Any, ...]]) -> Facts:
    """From the rows of `_STATE` for a party's wizard and its fighter."""
    (_, wizard_id, wizard, text, steps, pictures, ended), (_, fighter_id, fighter, *_) = rows
    fight, names = json.loads(text or "{}"), {wizard_id: "Wizard", fighter_id: "Fighter"}
    facts = {
        "slots spent": sum(json.loads(wizard)["health"]["spent"].values()),
        "Fighter damage": json.loads(fighter)["health"]["damage"],
        "fights ended": ended,
        "undo steps": steps,
        "pictures": pictures,
        "round": fight and fight.get("round", 1),
        "actions": fight.get("actions"),
        "combatants": len(fight.get("combatants", ())),
    }
    for each in fight.get("combatants", ()):
        name = names.get(each["id"], "Ogre")
        if name == "Ogre":
            facts["Ogre damage"] = each.get("health", {}).get("damage")
        else:
            facts[f"{name} dealt"] = each.get("dealt")
        if each["id"] == fight.get("turn"):
            facts["turn"] = name
        if fight.get("turn"):
            x, y = fight["map"]["tokens"][each["id"]]
            facts[f"{name} at"] = f"{chr(ord('A') + x)}{y + 1}"
    return {name: value for name, value in facts.items() if value}


class Party:
    """A GM, a wizard and a fighter, in a campaign of their own. They have one command in flight at a time."""

    def __init__(self, server_id: int, number: int) -> None:
        first, channel_id = FIRST_USER + 3 * number, server_id + 1 + number
        self.members = {
            who: Member(server_id, first + n, manages=who == "GM", channel_id=channel_id)
            for n, who in enumerate(("GM", "Wizard", "Fighter"))
        }
        self.counts: Counter[str] = Counter()
        """How many of its commands were `acknowledged`, `refused` and `unsure`, and of the unsure, how many `made`."""
        self.facts: Facts = {}
        self._steps = cycle(_script())
        self._step, self._is_unsure = next(self._steps), False
        self._last_reply: Message | None = None
        self._is_checked = True

    async def gather(self, discord: StandIn) -> None:
        """Makes the campaign and the characters. No fault may strike meanwhile."""
        gm = self.members["GM"]
        await discord.ask(gm, "campaign new", name=f"Table {gm.user_id}", game="5e")
        await discord.ask(gm, "campaign set", level=5)
        for who in ("Wizard", "Fighter"):
            await discord.ask(self.members[who], "character new", name=who)
            await discord.ask(self.members[who], "seed", archetype=who)

    async def warm_up(self, discord: StandIn) -> None:
        """Has a bot that has just started read the 5e book, so that a fault does not find it busy with only that."""
        await discord.ask(self.members["Wizard"], "sheet")
        await discord.ask(self.members["Wizard"], "spells")

    @property
    def needs_check(self) -> bool:
        """It cannot tell whether its last command was made, or is about to end a fight, and the evidence with it."""
        return self._is_unsure or (self._step.command == "fight end" and not self._is_checked)

    async def _send(self, discord: StandIn) -> list[Message]:
        step, member, last = self._step, self.members[self._step.who], self._last_reply
        if step.command == "fight next" and last and "End turn" in str(last.body.get("components")):
            return [await discord.click(member, last, "End turn")]
        options = {name: discord.upload(value) if name == "file" else value for name, value in step.options.items()}
        exchange = await discord.send(member, step.command, **options)
        first = await exchange
        # A strike's options are the GM's secret, so its result is a second message.
        return [first, await exchange.message(1)] if "Struck" in first.text else [first]

    async def act(self, discord: StandIn) -> None:
        """Sends the next command of the script."""
        self._is_unsure = True
        replies = await self._send(discord)
        text = "\n".join(each.text for each in replies)
        if REFUSED in text:
            self._is_unsure = False
            self.counts["refused"] += 1
            await asyncio.sleep(0.05)
        elif self._step.says in text:
            self.counts["acknowledged"] += 1
            damage = sum(map(int, re.findall(r"\*\* takes (\d+)", text)))
            self._go_on(self._step.after(self.facts, damage), replies[-1])
        elif UNCONFIRMED not in text:
            raise AssertionError(f"A wrong reply to /{self._step.command}, after {self.facts}: {text}")

    async def play(self, discord: StandIn, until: Callable[[], object] = lambda: False) -> None:
        while not (self.needs_check or until()):
            await self.act(discord)

    async def begin_fight(self, discord: StandIn) -> None:
        """Plays up to the first turn."""
        await self.play(discord, until=lambda: "turn" in self.facts)

    def has_rested(self) -> bool:
        """It has played a fight, and the rest that follows."""
        return "fights ended" in self.facts and self._step.command == "fight start"

    def _go_on(self, facts: Facts, reply: Message | None) -> None:
        self.facts, self._last_reply, self._step = facts, reply, next(self._steps)
        self._is_unsure = self._is_checked = False

    def compare(self, stored: Facts) -> str | None:
        """Says what is wrong, if anything. A command with no sure answer has to be there whole, or not at all."""
        if self._is_unsure:
            self.counts["unsure"] += 1
            if any(stored == self._step.after(self.facts, damage) for damage in self._step.damage):
                self.counts["made"] += 1
                self._go_on(stored, None)
        self._is_unsure, self._is_checked = False, True
        wrong = [
            f"{name} is {stored.get(name, 0)}, not {self.facts.get(name, 0)}"
            for name in sorted(stored | self.facts)
            if stored.get(name) != self.facts.get(name)
        ]
        return f"The party of GM {self.members['GM'].user_id}: {'; '.join(wrong)}" if wrong else None


def check_fights(parties: Sequence[Party], read: Read) -> list[str]:
    """What is lost, doubled or half made. None of the parties may be playing."""
    users = [[party.members[who].user_id for who in ("Wizard", "Fighter")] for party in parties]
    rows = {row[0]: row for row in read(_STATE.format(", ".join(str(each) for pair in users for each in pair)))}
    found = (
        party.compare(_stored_facts(rows[each] for each in pair)) for party, pair in zip(parties, users, strict=True)
    )
    return [fault for fault in found if fault]


def boards_drawn(discord: StandIn) -> Counter[str]:
    """How many `boards` have been drawn again since the last call, and how many of them with new `pictures`."""
    drawn = [discord.edits.get_nowait() for _ in range(discord.edits.qsize())]
    drawn += [discord.posts.get_nowait()[1] for _ in range(discord.posts.qsize())]
    boards = [each for each in drawn if each.body.get("embeds")]
    return Counter(boards=len(boards), pictures=sum(bool(each.files) for each in boards))


def summary(counts: Counter[str]) -> str:
    """Of the parties' counts, added to those of `boards_drawn`."""
    return (
        f"Fights: {counts['acknowledged']:,} actions acknowledged, {counts['refused']:,} refused, "
        f"{counts['unsure']:,} unconfirmed or unanswered, of which {counts['made']:,} were made. "
        f"{counts['boards']:,} boards were drawn again, {counts['pictures']:,} with a new picture."
    )
