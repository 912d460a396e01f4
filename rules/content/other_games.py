"""The book as a game with no XR plays by it: conditions are labels, and the only monsters are a server's own."""

from functools import cache, cached_property

from rules.content.abilities import EffectSpec
from rules.content.book import BUILT_IN, Book
from rules.content.layered import layered
from rules.content.monsters import MAX_FIGURE, ROLLS_LESS, Monster, monster_aliases
from rules.names import Index


@cache
def _labels() -> Index[EffectSpec]:
    """A pack may name any effect of the book, so each has a label, though not all are offered."""
    usual, effects = BUILT_IN.other_games, BUILT_IN.effects.entries
    labels = {name: EffectSpec(name=name) for name in (*usual.conditions, *effects)}
    for name in usual.timed:
        labels[name] = labels[name].but(
            **{key: getattr(effects[name], key) for key in ("lasts", "ends_on", "harmless")}
        )
    index = Index("effect", labels)
    index.withdrawn = labels.keys() - usual.conditions
    return index


class _OtherGame(Book):
    is_other_game = True

    def __init__(self, whole: Book) -> None:
        super().__init__(whole)
        self.whole, self.powers = whole, {}

    def _gone(self, section: str) -> list[str]:
        return [name for name in self.homebrew(section) if self.is_withdrawn(section, name)]

    @cached_property
    def effects(self) -> Index[EffectSpec]:
        own, whole = self.homebrew("effects"), self.whole.effects.entries
        aliases = {alias: each.name for each in self.homebrew_with("effects", "aliases") for alias in each.aliases}
        return _labels().plus(layered(_labels().entries, own, whole.__getitem__), own, aliases, self._gone("effects"))

    def _monster(self, name: str) -> Monster:
        """A pack's `attack` is a bonus here. A fight keeps it as it does any: as what a defence must reach."""
        monster = self.whole.monsters.entries[name]
        base = BUILT_IN.monsters.entries.get(name)
        if "attack" in monster.model_fields_set and not (base and base.attack == monster.attack):
            return monster.but(attack=min(monster.attack + ROLLS_LESS, MAX_FIGURE))
        return monster

    @cached_property
    def monsters(self) -> Index[Monster]:
        own = self.homebrew("monsters")
        aliases = monster_aliases(own, self.homebrew_with("monsters", "aliases", "short_name"))
        return Index[Monster]("monster", {}).plus(layered({}, own, self._monster), own, aliases, self._gone("monsters"))


def for_other_games(book: Book) -> Book:
    """It is kept with the book that it is made from, and goes when that does."""
    if book.is_other_game:
        return book
    book.other_game = book.other_game or _OtherGame(book)
    return book.other_game
