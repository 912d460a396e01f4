"""What an effect is worth to its bearer, in hit points. These are a player's rules of thumb, and decide no roll."""

from collections.abc import Set

from rules.character.effect import Effect
from rules.content.book import Book
from rules.content.formulas import mean
from rules.content.modifiers import Modifier
from rules.content.outcomes import EffectSpec
from rules.engine.creature import Creature
from rules.engine.use import completed

ROUNDS = 3
"""How long a fight is taken to last. A shorter effect is worth less."""
_OUT_OF_ACTION, _DIE = 0.6, 0.06
"""Shares of a creature's hit points."""
_SHAKEN_OFF = 0.6
"""What is left of an effect that a roll or a blow can end."""
_FOR_EACH_POINT = {
    **{"attack": 0.07, "d20": 0.08, "ac": 0.04, "spell dc": 0.05, "casting": 0.04, "extra attacks": 0.4},
    **{"str": 0.04, "dex": 0.03, "con": 0.03, "int": 0.01, "wis": 0.01, "cha": 0.01, "saves": 0.015},
    **{"images": 0.06, "miss chance": 0.005, "blind chance": -0.005, "ward": 0.002},
    **{"least ac": 0.004, "least str": 0.005, "weapon die": 0.004},
}
"""The share of a creature's hit points that +1 is worth."""
_HIT_POINTS_FOR_EACH = {"damage": 2.0, "max hp": 0.75}
_ONE_SAVE, _ONE_TYPE = 0.005, 0.1
"""For +1 to one kind of save; and for a guard against one type of damage, or one condition, that the foes have."""
_AS_POINTS = {"advantage": 4, "disadvantage": -4}
_FORBIDDEN = {"actions": 1, "attacks": 1, "casting": 0.1, "bonus actions": 0.1, "reactions": 0.05, "dex bonus": 0.1}
"""How much of being out of action it is."""
_FORBIDDEN |= {"main action": 0.9}
_ALLOWED = {"take an extra action": 0.35, "blink": 0.25, "cheat death": 0.1, "suffer criticals": -0.1}
_ALLOWED |= {"heal fully": 0.03, "share damage": 0.01}
_GUARDS = {"half": 1, "resist": 0.7, "immune": 1.5, "vulnerable": -1}
_BARE_HANDED = {"natural weapons", "unarmed strike"}
_EXTRAS = ("bleeds", "regains", "bolsters", "adds", "retorts", "die", "control", "becomes")


def _share(modifier: Modifier, book: Book, size: float, threats: Set[str] | None) -> float:
    """With `threats` None, anything may be met."""
    to, how = modifier.to, modifier.how
    if how == "no":
        return -_OUT_OF_ACTION * _FORBIDDEN.get(to, 0)
    if how == "can":
        return _ALLOWED.get(to, 0)
    if how in _GUARDS:
        is_met = to != "speed" and (threats is None or to in threats)
        return _GUARDS[how] * _ONE_TYPE * (3 if to in ("all", "weapons") else is_met)
    to = to.removeprefix("spell ") if to == "spell attack" else to
    return _FOR_EACH_POINT.get(to, _ONE_SAVE * (to in book.vocabulary.defences)) * _AS_POINTS.get(how, size)


def matters(book: Book, spec: EffectSpec) -> bool:
    """Whether it can change a fight that has no map."""
    spec = completed(book, spec)
    counted = (each for each in spec.modifiers if not each.when.startswith(("for ", "when ", "in ")))
    included = (book.effects.entries[name] for name in spec.includes if name in book.effects.entries)
    return (
        any(each.to in _HIT_POINTS_FOR_EACH or _share(each, book, 1, None) for each in counted)
        or any(getattr(spec, key) for key in (*_EXTRAS, "misses_turn"))
        or any(matters(book, each) for each in (*included, *spec.worsens))
    )


def _modifiers(effect: Effect, bearer: Creature, threats: Set[str]) -> list[Modifier]:
    """Its own and its conditions', without those that do nothing here."""
    profile, every = bearer.profile, list(effect.modifiers)
    for entry in profile.included(effect):
        every += () if profile.stats.source("immune", entry.name.lower()) else entry.modifiers
        every += [Modifier("actions", how="no")] * entry.misses_turn
    if any(each.source == effect.name for each in profile.defence("ac").outdone):
        every = [each for each in every if each.to != "ac"]
    if bearer.is_character and not profile.form:
        every = [each for each in every if not (each.occasions and each.occasions <= _BARE_HANDED)]
    return [m for m in every if not m.when or m.when.startswith(("with ", "unless ")) or m.occasions & threats]


def _rounds(effect: Effect, book: Book) -> float:
    """Those that it is likely to count for."""
    if (entry := book.effects.entries.get(effect.name)) and entry.ended_by:
        return 0.5
    if not {"attack", "attacked"}.isdisjoint(effect.ends_on):
        return 1
    rounds = ROUNDS if effect.rounds is None else min(effect.rounds or 1, ROUNDS)
    is_fragile = effect.save or effect.escape is not None or "damage" in effect.ends_on
    return max(1, rounds * _SHAKEN_OFF) if is_fragile else rounds


def effect_worth(effect: Effect, bearer: Creature, threats: Set[str]) -> float:
    """Below 0 if it harms. `threats` are the words for what the other side is and does, such as `undead` or `fire`."""
    if bearer.profile.stats.source("immune", effect.name.lower()):
        return 0
    modifiers, book = _modifiers(effect, bearer, threats), bearer.profile.book
    share = sum(_share(each, book, each.size, threats) for each in modifiers)
    if effect.control:
        share = -1 if effect.control == "dominate" else -_OUT_OF_ACTION
    else:
        share = min(max(share + _DIE * bool(effect.die), -_OUT_OF_ACTION), _OUT_OF_ACTION)
    flat = sum(_HIT_POINTS_FOR_EACH.get(each.to, 0) * each.size for each in modifiers if each.how == "add")
    each_round = sum(mean(each) for each in (effect.regains, effect.bolsters) if each) - mean(effect.bleeds or "0")
    each_round += mean(effect.retorts.dice) / 2 if effect.retorts else 0
    each_round += mean(effect.adds.dice) * (-1 if effect.marks else 1) if effect.adds else 0
    worse = sum(effect_worth(each, bearer, threats) for each in effect.save.worsens) / 2 if effect.save else 0
    own = ((share * bearer.max_hp + flat) / ROUNDS + each_round) * _rounds(effect, book)
    return max(own, worse, key=abs)
