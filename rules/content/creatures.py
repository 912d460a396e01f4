"""Which of a book's creatures an ability can summon, keep or turn someone into."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rules.content import formulas
from rules.content.book import Book
from rules.content.creature_lists import CreatureList
from rules.content.modifiers import parse_modifiers
from rules.content.monsters import TEMPLATES, Monster


class Chooser(NamedTuple):
    """What a list of creatures goes by."""

    score: int
    """In the skill or spell, or in a game with levels, the level."""
    type: str = "humanoid"
    """This and the next two are of whoever is to take the form."""
    hit_dice: int = 0
    cr: float = 0
    talents: frozenset[str] = frozenset()


def creature_named(book: Book, name: str) -> Monster | None:
    """One of the book's, or one of those under a template, such as `Fiendish Wolf`."""
    template, _, rest = name.partition(" ")
    if (monster := book.monsters.get(name)) or template.lower() not in TEMPLATES:
        return monster
    if (base := book.monsters.get(rest)) is None:
        return None
    steps = TEMPLATES[template.lower()]
    gains = steps[max((least for least in steps if int(least) <= base.level), key=int)]
    modifiers = (*base.modifiers, *parse_modifiers(f"{gains}, resist spells {min(base.level + 5, 25)}"))
    kind = "magical beast" if base.type in ("animal", "vermin") else base.type
    return base.but(name=name, short_name=name, aliases=(), type=kind, modifiers=modifiers)


def most_hit_dice(listed: CreatureList, chooser: Chooser) -> int | None:
    limits = [formulas.mean(formulas.filled(each, {"skill": chooser.score})) for each in listed.most_hit_dice]
    limits += [chooser.hit_dice] if listed.up_to_target == "hit dice" else []
    return int(min(limits)) if limits else None


def is_on(book: Book, listed: CreatureList, monster: Monster, chooser: Chooser) -> bool:
    """Whether it is of the kinds that a list has, however strong it is."""
    if listed.names:
        return monster.name in map(book.monsters.name_of, listed.names)
    types = [chooser.type if each == "own" else each for each in listed.types]
    is_barred = not {"swarm", "summoned"}.isdisjoint(monster.subtypes) or monster.name.startswith("Swarm")
    return (not types or monster.type in types) and monster.size in (listed.sizes or [monster.size]) and not is_barred


def why_not(listed: CreatureList, monster: Monster, chooser: Chooser) -> str:
    """For one that is on the list. It follows the creature's name, and is empty if nothing is in the way."""
    most, most_cr = most_hit_dice(listed, chooser), chooser.cr if listed.up_to_target == "cr" else listed.most_cr
    if chooser.score < listed.from_score:
        return f"needs a score of {listed.from_score}, and yours is {chooser.score}"
    if listed.needs and listed.needs.lower() not in chooser.talents:
        return f"needs {listed.needs}"
    if most is not None and monster.level > most:
        return f"has {monster.level} Hit Dice, and the most is {most}"
    if most_cr is not None and monster.cr > most_cr:
        return f"is CR {monster.cr_text}, and the most is {monster.but(cr=float(most_cr)).cr_text}"
    return ""


def allowed(book: Book, lists: Iterable[CreatureList], chooser: Chooser) -> Iterator[Monster]:
    for listed in (each for each in lists if chooser.score >= each.from_score):
        if listed.names:
            found = [monster for name in listed.names if (monster := book.monsters.get(name))]
        else:
            offered = (book.monsters.entries[name] for name in book.monsters.offered())
            found = [each for each in offered if is_on(book, listed, each, chooser)]
        yield from (each for each in found if not why_not(listed, each, chooser))
