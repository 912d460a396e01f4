"""What one fight of a forecast costs, and how soon /fight odds answers: `python -m benchmarks.fight_odds`."""

import asyncio
import random
import time
from itertools import cycle, islice

from cogs.core.worker import Worker
from cogs.fights.odds import FIRST_SECONDS, chance
from rules.campaign import Campaign
from rules.character import building
from rules.character.model import Character, MemberTerms
from rules.content.encounters import typed_monsters
from rules.engine import joining
from rules.engine.fight import Fight
from rules.engine.scene import Scene
from rules.forecast.trials import Matchup, forecast
from rules.games import game_named, hero_of, sheet_of
from tests.support.books import BUILT_IN

_TARGET_MS, _LIMIT_SECONDS, _TRIALS = 4, 3, 400
_FIRST = ("Barbarian", "Rogue", "Sorcerer", "Cleric", "Melee Fighter", "Martial Artist")
_CLASSES = ("Fighter", "Rogue", "Wizard", "Cleric")
_TEN_KINDS = "goblin, orc, kobold, skeleton, zombie, gnoll, hobgoblin, bugbear, troll, ogre"
FIGHTS: dict[str, tuple[int, str, int]] = {
    "4 against 6, easy": (4, "6 goblins", 0),
    "4 against 6, close": (4, "4 goblins, 2 orcs", 0),
    "6 against 10 of ten kinds": (6, _TEN_KINDS, 0),
    "20 against 30": (20, ", ".join([_TEN_KINDS] * 3), 0),
    "5e, level 1, against 6 goblins": (4, "6 goblin warriors", 1),
    "5e, level 5, against 2 ogres and 4 bugbears": (4, "2 ogres, 4 bugbear warriors", 5),
    "5e, level 11, against a dragon": (4, "adult red dragon", 11),
}


def matchup(characters: int, monsters: str, level: int = 0) -> Matchup:
    """With a `level`, it is in fifth edition."""
    book = game_named("5e").book if level else BUILT_IN
    scene = Scene(game_named(book.game), book, random.Random(1), fight=Fight(id="", game=book.game))
    terms = MemberTerms(rules=Campaign().set(game="5e", level=level).rules) if level else MemberTerms()
    blank = sheet_of(book, Character(name="Vex", game=book.game), terms)
    for number, name in enumerate(islice(cycle(_CLASSES if level else [*_FIRST, *book.seeds.entries]), characters), 1):
        sheet = blank.after(building.plant(blank, book.seeds.find(name)))
        joining.join(scene, hero_of(sheet, f"h{number}", number))
    return Matchup.of(scene, typed_monsters(book, monsters))


def _milliseconds(fight: Matchup) -> float:
    """Of the processor's time, for each trial, with its share of choosing the tactics."""
    start = time.process_time()
    forecast(fight, 1, trials=_TRIALS)
    return 1000 * (time.process_time() - start) / _TRIALS


async def main() -> None:
    print(
        "| Fight | ms a fight | ÷ 4 ms | First answer, with a new worker | Seconds | ÷ 3 s |",
        "|---" * 6 + "|",
        sep="\n",
    )
    for name, sides in FIGHTS.items():
        worker, fight, start = Worker(seconds=15), matchup(*sides), time.time()
        won = (await worker.run(forecast, fight, 1, start + FIRST_SECONDS)).share("won")
        took = time.time() - start
        worker.stop()
        each, answer = _milliseconds(fight), f"{chance(won)} from {won.of:,}"
        print(
            f"| {name} | {each:.1f} | {each / _TARGET_MS:.2f} | {answer} | {took:.1f} | {took / _LIMIT_SECONDS:.2f} |"
        )


if __name__ == "__main__":
    asyncio.run(main())
