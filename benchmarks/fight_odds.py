"""/fight odds from the command to its answer, the worker's start included: `python -m benchmarks.fight_odds`."""

import asyncio
import random
import time
from itertools import cycle, islice

from cogs.core.worker import Worker
from cogs.fights.odds import SECONDS, chance
from rules.character import building
from rules.character.model import Character
from rules.fight import joining
from rules.fight.field import Field
from rules.fight.model import Fight
from rules.fight.odds.forecast import forecast
from rules.fight.odds.lineup import Matchup
from rules.games import sheet_of
from rules.play.hero import Hero
from tests.support.books import BUILT_IN

_LIMIT_SECONDS = 3
_FIRST = ("Barbarian", "Melee Fighter", "Rogue", "Sorcerer", "Cleric", "Martial Artist")
_TEN_KINDS = "goblin, orc, kobold, skeleton, zombie, gnoll, hobgoblin, bugbear, troll, ogre"
_FIGHTS = {
    "6 against 10 of three kinds": (6, "6 goblins, 3 bugbears, ogre"),
    "6 against 10 of ten kinds": (6, _TEN_KINDS),
    "20 against 30": (20, ", ".join([_TEN_KINDS] * 3)),
}


def _matchup(characters: int, monsters: str) -> Matchup:
    field, rng = Field(BUILT_IN, Fight(id=""), {}), random.Random(1)
    blank = sheet_of(BUILT_IN, Character(name="Vex"))
    for number, name in enumerate(islice(cycle([*_FIRST, *BUILT_IN.seeds.entries]), characters), 1):
        sheet = blank.after(building.plant(blank, BUILT_IN.seeds.find(name)))
        field = joining.join(field, Hero(sheet, f"h{number}"), number, rng)
    return Matchup.of(field, joining.typed_monsters(BUILT_IN, monsters))


async def main() -> None:
    print("| Fight | Worker | Trials | Wins | Seconds | ÷ 3 s |\n|---|---|---|---|---|---|")
    for name, sides in _FIGHTS.items():
        worker, matchup = Worker(seconds=15), _matchup(*sides)
        for state in ("new", "running"):
            start = time.time()
            won = (await worker.run(forecast, matchup, 1, start + SECONDS)).won
            took = time.time() - start
            print(f"| {name} | {state} | {won.of:,} | {chance(won)} | {took:.1f} | {took / _LIMIT_SECONDS:.2f} |")
        worker.stop()


if __name__ == "__main__":
    asyncio.run(main())
