"""The experience that a fight's end gives to those who fought."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cogs.core.text import bold, fit, lines, mention
from cogs.play.table import Table
from rules.character import career
from rules.content.monsters import Monster
from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.games import text_of
from rules.names import count

_USUAL_XR = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20)


class Award(NamedTuple):
    said: str
    standings: dict[str, str]
    """By character, what it now has."""
    due: list[int]
    """The players who have a level to take."""


def unit(table: Table) -> str:
    """`xr` or `xp`. Empty in a campaign that has no awards."""
    first = table.scene.game.awards[:1]
    return first[0] if first and (first[0] != "xr" or table.rules.xr) else ""


def stat_blocks(scene: Scene, foes: Iterable[Creature]) -> list[Monster]:
    """What another has summoned is part of its maker's worth."""
    return [each.profile.monster for each in foes if each.profile.monster and not scene.places[each.id].master]


def _earners(table: Table) -> dict[int, Creature]:
    """By player. One with two characters in the fight is paid for the first to join."""
    found: dict[int, Creature] = {}
    for key, user_id in table.fight.characters.items():
        roster, entry = table.place_of(creature := table.scene.creatures[key])
        if not roster.is_npc(entry) and not career.why_no_award(entry.character):
            found.setdefault(user_id, creature)
    return found


def _beaten(scene: Scene) -> list[Creature]:
    return [each for each in scene.combatants("foes") if each.state != "up" or scene.charmer_of(each)]


def _worth(table: Table, foes: Iterable[Creature]) -> int:
    scene = table.scene
    return scene.game.worth(scene.book, stat_blocks(scene, foes))


def _share(table: Table, foes: Iterable[Creature]) -> int:
    return _worth(table, foes) // earners if (earners := len(_earners(table))) else 0


def earned(table: Table) -> int:
    """What each gets unless the GM says otherwise."""
    return _share(table, _beaten(table.scene))


def offered(table: Table) -> dict[int, str]:
    """The amounts on the GM's panel, each with its words."""
    name = unit(table).upper()
    if name == "XR":
        return {0: "No XR"} | {each: f"{each} XR each" for each in _USUAL_XR}
    shares = {_share(table, table.scene.combatants("foes")): "all foes in sight", earned(table): "the beaten foes"}
    return {0: f"No {name}"} | {
        each: f"{each:,} {name} each, for {why}" for each, why in sorted(shares.items()) if each
    }


def decided(table: Table, given: Mapping[str, int | None]) -> tuple[int, str]:
    """The amount for each, and words on where it comes from. It refuses another game's unit."""
    own = unit(table)
    for name in (name for name, amount in given.items() if amount and name != own):
        if not own:
            raise RuleError(f"This game has no awards. Leave {name} out; after a level, players use /character set.")
        raise RuleError(f"This game awards {own.upper()}, not {name.upper()}. Give {own} instead, or leave it out.")
    if (amount := given.get(own)) is not None and amount != earned(table):
        if amount and own == "xr":
            career.check_award(amount)
        return amount, ""
    beaten = _beaten(table.scene)
    total = f": {_worth(table, beaten):,} for {count(len(stat_blocks(table.scene, beaten)), 'foe')} beaten, shared"
    return earned(table), total


def give(table: Table, amount: int, source: str) -> Award:
    game, name, standings, due = table.scene.game, unit(table).upper(), {}, {}
    for user_id, creature in _earners(table).items() if amount else ():
        roster, entry = table.place_of(creature)
        character = game.award(roster.sheet(entry.character), amount)
        roster.save(entry, character, f"Awarded {amount} {name}", table.user_id)
        text = text_of(roster.sheet(character))
        standings[creature.id] = text.after_award()
        if "level" in game.awards and text.unspent():
            due[user_id] = f"⬆️ {bold(creature.name)} can `/level`. {mention(user_id)}"
    whom = "each who fought" if name == "XP" else "those who fought"
    if any(table.scene.creatures[key].state == "dead" for key in table.fight.characters if key not in standings):
        whom = "each survivor"
    said = f"{mention(table.user_id)} awards **{amount:,} {name}** to {whom}{source}{game.award_advice}."
    return Award(lines(said if standings else "", fit(list(due.values()), 400)), standings, list(due))
