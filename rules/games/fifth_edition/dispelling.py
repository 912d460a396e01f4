"""Which of the effects that spells leave are open to Dispel Magic."""

from rules.character.effect import Effect
from rules.content.book import Book
from rules.content.entries import Spell


def _is_elsewhere(spell: Spell, effect: Effect) -> bool:
    """A caster bears an effect for a spell that lies on another creature or on a place, to keep its time."""
    if spell.range == "self":
        return False
    if not spell.harmless:
        return bool(effect.sustained or spell.repeats or not spell.targets)
    changes_its_caster = effect.modifiers or effect.includes or effect.becomes
    return not changes_its_caster and bool(effect.sustained or not spell.targets)


def is_a_spell_on(book: Book, effect: Effect, target: str) -> bool:
    """What an instantaneous spell has done is no longer magic, and neither is lying Prone after a Grease."""
    if (spell := book.spells.get(effect.stem)) is None:
        return effect.name not in book.effects.entries or effect.rounds is not None
    return spell.duration != "instantaneous" and not (effect.source == target and _is_elsewhere(spell, effect))
