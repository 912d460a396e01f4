"""Two effects of one name on one creature: whether they become one, and what that one is."""

import itertools
from collections import Counter
from collections.abc import Iterable

from rules.character.effect import LATER_CASTING, MAX_MAKER, Effect
from rules.content.modifiers import MAX_BONUS, MAX_MODIFIERS, Modifier, modifiers_text
from rules.engine.creature import Creature
from rules.engine.scene import Scene

_NOT_ITS_TERMS = ("source", "by", "rounds", "timers", "at_turn_end")


def summed(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """Amounts for the same thing as one."""
    totals: Counter[Modifier] = Counter()
    for each in modifiers:
        totals[each.but(amount=0)] += each.amount
    return tuple(each.but(amount=min(max(total, -MAX_BONUS), MAX_BONUS)) for each, total in totals.items())


def _strength(effect: Effect) -> tuple[float, int, str, str]:
    size = sum(abs(each.size) if each.how in ("add", "resist") else 1 for each in effect.modifiers)
    return size + len(effect.includes), effect.soaks or 0, effect.bleeds or "", modifiers_text(effect.modifiers)


def time_left(effect: Effect) -> float:
    return float("inf") if effect.rounds is None else effect.rounds


def merged(old: Effect, new: Effect, adds_up: bool = False) -> Effect:
    """The stronger, with the later end."""
    later = max(new, old, key=time_left)
    kept = max(new, old, key=_strength)
    if adds_up:
        kept = new.but(modifiers=summed((*old.modifiers, *new.modifiers))[:MAX_MODIFIERS])
    singer = new if new.sustained else old if old.sustained else later
    return kept.but(
        name=old.name,
        by=old.by,
        **{key: getattr(later, key) for key in ("rounds", "lingers", "timers", "at_turn_end")},
        source=singer.source,
        sustained=singer.sustained,
        shared_with=tuple(dict.fromkeys((*old.shared_with, *new.shared_with)))[-100:],
        wounds=old.wounds,
    )


def _needs_its_maker(effect: Effect) -> bool:
    """It is its maker's to keep up or to gain by, or its bearer has to get free of each one."""
    is_kept = effect.kept_by or effect.sustained or effect.control or effect.bleeds_at.startswith("my")
    is_fought = effect.save or effect.escape is not None
    return bool(is_kept or is_fought or any("maker" in each for each in effect.ends_on))


def _are_one(creature: Creature, old: Effect, new: Effect) -> bool:
    entry = creature.profile.book.effects.entries.get(old.name)
    if not creature.profile.words.keeps_effects_apart or new.die:  # Nobody holds two dice of a kind.
        return True
    is_kept_alike = bool(old.kept_by or old.sustained) == bool(new.kept_by or new.sustained)  # A potion's is not kept.
    is_renewed = (old.source == new.source and is_kept_alike) or not (old.source and new.source)  # A GM's has none.
    if (entry.adds_up or entry.makes == "prone") if entry else is_renewed:
        return True
    is_alike = old == new.but(name=old.name, **{key: getattr(old, key) for key in _NOT_ITS_TERMS})
    return is_alike and (old.source == new.source or not _needs_its_maker(new))


def same_as(creature: Creature, new: Effect) -> Effect | None:
    """The effect that a new one merges with, if there is one."""
    return next((old for old in creature.effects_called(new.name) if _are_one(creature, old, new)), None)


def name_apart(creature: Creature, name: str) -> str:
    """For a casting that is not to merge with an earlier one."""
    numbered = (f"{name}{LATER_CASTING}{number})" if number > 1 else name for number in itertools.count(1))
    return next(each for each in numbered if not creature.effect(each))


def _with_its_maker(scene: Scene, effect: Effect, others: Iterable[Effect]) -> Effect:
    maker, taken = scene.creatures.get(effect.source), {each.by for each in others}
    name = maker.name[: MAX_MAKER - 5] if maker and not maker.hidden else "another" if effect.source else "hand"
    names = (f"{name} ({number})" if number > 1 else name for number in itertools.count(1))
    return effect.but(by=next(each for each in names if each not in taken))


def told_apart(scene: Scene, creature: Creature, new: Effect) -> tuple[Creature, Effect]:
    """A creature and its new effect, with each effect of that name saying who made it."""
    if not (others := creature.effects_called(new.name)):
        return creature, new
    named = [
        _with_its_maker(scene, each, others) if each in others and not each.by else each for each in creature.effects
    ]
    creature = creature.but(effects=named)
    return creature, _with_its_maker(scene, new.but(name=others[0].name), creature.effects_called(new.name))
