"""The spells and features that /effect add puts on a creature, with no roll and no cost."""

from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.entries import Spell
from rules.content.modifiers import Modifier
from rules.engine.creature import Creature
from rules.engine.stats import Stat
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition import casting, features
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.names import index_of, listing, name_and_rest

_USUAL_CASTER = {"level": 1, "prof": 2, "mod": 3}
"""One who casts as a level 1 scroll does."""


def names(book: Book) -> list[str]:
    plain = (name for name, spell in book.spells.items() if spell.effects and not (spell.choices or spell.creatures))
    return [name for name in plain if not book.is_withdrawn("spells", name)]


def use_named(book: Book, maker: Creature | None, text: str) -> Use | None:
    """A choice may follow the name: `Fire Shield (warm)`. Nobody has to concentrate on it."""
    hero = maker.profile if maker and isinstance(maker.profile, FifthNumbers) else None
    spells = index_of("spell", book.spells)
    own = index_of("feature", [name for name, each in hero.usable.items() if each.ability.effects] if hero else [])
    for head, rest in name_and_rest(text):
        if (spell := book.spells.get(spells.get(head) or "")) and _goes_with(book, spell, rest):
            use = _as_cast(book, hero, spell, _choice(spell.name, spell, rest))
        elif hero and (name := own.get(head)) and _goes_with(book, hero.usable[name].ability, rest):
            use = features.use_of(hero, name, _choice(name, hero.usable[name].ability, rest))
        else:
            continue
        given = tuple(each.but(on_caster=False) for each in use.ability.effects) if not use.ability.targets else None
        return use.but(ability=use.ability.but(concentration=False, effects=given or use.ability.effects))
    return None


def _goes_with(book: Book, ability: Ability, rest: str) -> bool:
    """Any other words after its name make a name of the table's own, such as `Hex of the swamp`."""
    return bool(not rest or (book.monsters if ability.creatures else index_of("choice", ability.choices)).get(rest))


def _choice(name: str, ability: Ability, text: str) -> str:
    if ability.creatures:
        raise RuleError(f"{name} needs a creature, so use /cast or /use, which ask for one.")
    if ability.choices and not text:
        own = list(ability.choices)
        raise RuleError(f"{name} needs a choice: {listing(own, 'or')}. Type /effect add name:{name} ({own[0]})")
    return text and index_of(f"choice for {name}", ability.choices).find(text)


def _as_cast(book: Book, hero: FifthNumbers | None, spell: Spell, choice: str) -> Use:
    """At its lowest level, with the numbers of a maker who knows it, or else of a scroll."""
    for known in hero.sheet.spellcasting.known if hero else ():
        if hero and known.spell.name == spell.name:
            return casting.use_of(hero, known.gain, spell.name, spell.tier, choice, frozenset())
    dc, ability = book.pack.scrolls[spell.tier][0], spell.at(spell.tier or 1, spell.tier, choice)
    save = Stat((Modifier("", dc, "DC"),))
    return Use(spell.name, ability, spell.tier, save, True, choice=choice, tier=spell.tier, values=_USUAL_CASTER, dc=dc)
