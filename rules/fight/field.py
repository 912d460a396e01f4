"""A fight with its creatures: who is called what, and who can be seen."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from propcache.api import cached_property

from rules.content.book import Book
from rules.fight.model import Combatant, Fight, Side
from rules.fight.npc import Npc, monster_of
from rules.names import MAX_NAME, fold, words
from rules.play.creature import Creature
from rules.play.events import Hurt, StateChanged
from rules.play.hero import Hero
from rules.play.scene import Played


class Field:
    """A character that has been deleted or has retired is not among `heroes`, and so leaves the fight."""

    def __init__(self, book: Book, fight: Fight, heroes: Mapping[str, Hero]) -> None:
        gone = fight.characters.keys() - heroes.keys()
        gone |= {each.id for each in fight.combatants if each.bound_to and each.bound_to[0] in gone}
        self.book, self.heroes = book, heroes
        self.fight = fight.without(*gone) if gone else fight

    def but(self, fight: Fight, joining: Iterable[Hero] = ()) -> "Field":
        return Field(self.book, fight, {**self.heroes, **{hero.id: hero for hero in joining}})

    def stem(self, combatant: Combatant) -> str:
        """Its name without a number."""
        return monster_of(self.book, combatant).short_name if combatant.kind else self.heroes[combatant.id].sheet.name

    @cached_property
    def names(self) -> dict[str, str]:
        """Each different. The hidden are named last, so that nothing in the others' names tells of them."""
        found: dict[str, str] = {}
        taken: Counter[str] = Counter()
        for each in sorted(self.fight.combatants, key=lambda each: (each.hidden, each.kind is not None)):
            name = stem = self.stem(each)
            if each.hidden and (taken[fold(stem)] or self.fight.numbered.get(fold(stem))):
                name = f"{stem} (hidden)"
            elif not each.hidden and each.kind and self.fight.numbered.get(fold(stem), 0) > 1:
                name = f"{stem} {each.number}"
            plain = name
            while taken[fold(name)]:
                taken[fold(plain)] += 1
                name = f"{plain} ({taken[fold(plain)]})"
            taken[fold(name)] += 1
            found[each.id] = name
        return found

    @cached_property
    def creatures(self) -> dict[str, Creature]:
        """In the order of turns, if there is one."""
        ordered = sorted(self.fight.combatants, key=lambda each: -(each.initiative or 0))
        return {
            each.id: Npc(self.book, each, self.names[each.id])
            if each.kind
            else self.heroes[each.id].called(self.names[each.id])
            for each in ordered
        }

    def seen(self, by_gm: bool = False, side: Side | None = None) -> list[Creature]:
        sides = {each.id: each.side for each in self.fight.combatants}
        return [
            each for each in self.creatures.values() if (by_gm or not each.hidden) and side in (None, sides[each.id])
        ]

    def side_of(self, creature: Creature) -> Side:
        combatant = self.fight.get(creature.id)
        return combatant.side if combatant else "party"

    def called(self, text: str, by_gm: bool, hidden_first: bool = False) -> list[Creature]:
        """By a whole name, else all of a kind (`goblins`), else all on a side (`foes`).

        A kind means those in sight if there are any, or with `hidden_first`, the hidden.
        """
        seen, typed = self.seen(by_gm), _letters(text)
        if hidden_first:
            seen = [each for each in seen if each.hidden] or seen
        if exact := [each for each in seen if fold(each.name) == fold(text)]:
            return exact
        if not typed:
            return []
        if loose := [each for each in seen if _letters(each.name) == typed]:
            return loose
        kind = self.book.monsters.get(text[:MAX_NAME])
        numbered, of_a_kind = [], []
        for each in filter(lambda each: each.kind and self.creatures[each.id] in seen, self.fight.combatants):
            stem = _letters(self.stem(each))
            if not each.hidden and typed == f"{stem}{each.number}":
                numbered.append(self.creatures[each.id])
            elif typed in (stem, f"{stem}s") or (kind and kind.name == each.kind):
                of_a_kind.append(self.creatures[each.id])
        of_a_kind = [each for each in of_a_kind if not each.hidden] or of_a_kind
        sides: dict[str, Side] = {"foes": "foes", "enemies": "foes", "party": "party", "allies": "party"}
        return numbered or of_a_kind or (self.seen(side=sides[typed]) if typed in sides else [])

    def after(self, played: Played, actor_id: str | None = None) -> "Field":
        """With an action's changes, and its damage counted for whoever dealt it."""
        changed = {each.id: each for each in played.creatures}
        foes = {each.id for each in self.fight.combatants if each.side == "foes"}
        blows = [event for event in played.events if event.who.id in foes]
        dealt = sum(event.amount for event in blows if isinstance(event, Hurt))
        felled = sum(isinstance(event, StateChanged) and event.before.state == "up" for event in blows)
        combatants = []
        for each in self.fight.combatants:
            if each.kind and each.id in changed:
                each = each.but(health=changed[each.id].health, effects=changed[each.id].effects)
            if each.id == actor_id and (dealt or felled):
                each = each.but(dealt=each.dealt + dealt, felled=each.felled + felled)
            combatants.append(each)
        heroes = [each for each in played.creatures if isinstance(each, Hero) and each.id in self.heroes]
        return self.but(self.fight.but(combatants=tuple(combatants)), heroes)


def _letters(text: str) -> str:
    return "".join(words(text))


class Moved(NamedTuple):
    """A fight after a step of its own, and what that did to its creatures."""

    field: Field
    played: Played = Played((), ())
