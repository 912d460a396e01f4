"""Effects beginning, ending and running down."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Mapping

from rules.character.effect import MAX_EFFECTS, Effect
from rules.content import durations, formulas
from rules.content.abilities import EffectSpec, Trigger
from rules.content.book import Book
from rules.content.modifiers import FIGURES, MAX_BONUS, MAX_MODIFIERS, Modifier, modifiers_text
from rules.errors import RuleError
from rules.names import fold
from rules.play.creature import ABILITY_DAMAGE, Creature
from rules.play.events import Began, Change, Eased, Ended, Event, StateChanged, Unaffected
from rules.play.scene import Scene
from rules.scores.attributes import ATTRIBUTES


def completed(book: Book, grant: EffectSpec) -> EffectSpec:
    """One that names an effect of the book, with all that the book gives that effect."""
    entry = book.effects.entries.get(grant.name)
    if entry is None or entry is grant:
        return grant
    given = {key: getattr(grant, key) for key in grant.model_fields_set}
    return entry.but(**given | {"modifiers": (*entry.modifiers, *grant.modifiers)})


def fixed(modifier: Modifier, values: Mapping[str, int], roll: Callable[[str], int]) -> Modifier:
    """Dice stay dice on what is rolled. On an ability, a speed or a resistance they are rolled now."""
    if not modifier.dice:
        return modifier
    sign, formula = modifier.dice[0], formulas.filled(modifier.dice[1:], values)
    if "d" in formula and modifier.how == "add" and modifier.to not in FIGURES:
        return modifier._replace(dice=sign + formula)
    amount = min(max(0, roll(formula)), MAX_BONUS)
    return modifier._replace(amount=-amount if sign == "-" else amount, dice="")


def summed(modifiers: Collection[Modifier]) -> tuple[Modifier, ...]:
    """Amounts for the same thing as one."""
    totals: Counter[Modifier] = Counter()
    for each in modifiers:
        totals[each._replace(amount=0)] += each.amount
    return tuple(each._replace(amount=min(max(total, -MAX_BONUS), MAX_BONUS)) for each, total in totals.items())


def from_book(book: Book, name: str, source: str, rng: random.Random, **changes: object) -> Effect:
    """One of the book's effects that depends on nobody's numbers."""
    entry = book.effects.entries[name]
    length = durations.rounds(entry.lasts, {}, rng) if entry.lasts else None
    effect = Effect(name=name, source=source, includes=entry.includes, ends_on=entry.ends_on, rounds=length)
    return effect.but(**{"modifiers": entry.modifiers} | changes)


def update(scene: Scene, creature: Creature, event: Event | None = None) -> None:
    """Puts a changed creature in the scene, with whatever follows from the change."""
    before = scene.now(creature)
    scene.put(creature)
    if event:
        scene.tell(event)
    if creature.state != before.state:
        scene.tell(StateChanged(creature, before))
    for effect in creature.effects:
        broken_by = ("actions", "concentration") if effect.sustained else ()
        if broken_by and (creature.state != "up" or creature.stats.source("no", *broken_by)):
            stop(scene, creature, effect)
            break


def _change(scene: Scene, creature: Creature, effects: list[Effect], event: type[Change], effect: Effect) -> None:
    changed = creature.but(effects=effects)
    update(scene, changed, event(changed, creature, effect))  # type: ignore[call-arg]


def _strength(effect: Effect) -> tuple[float, int, str]:
    size = sum(abs(each.size) if each.how in ("add", "resist") else 1 for each in effect.modifiers)
    return size + len(effect.includes), effect.soaks or 0, modifiers_text(effect.modifiers)


def _merged(old: Effect, new: Effect, adds_up: bool) -> Effect:
    """The stronger, with the later end."""
    later = max(new, old, key=lambda effect: float("inf") if effect.rounds is None else effect.rounds)
    kept = max(new, old, key=_strength)
    if adds_up:
        kept = new.but(modifiers=summed((*old.modifiers, *new.modifiers))[:MAX_MODIFIERS])
    singer = new if new.sustained else old if old.sustained else later
    return kept.but(
        name=old.name,
        rounds=later.rounds,
        lingers=later.lingers,
        source=singer.source,
        sustained=singer.sustained,
        shared_with=tuple(dict.fromkeys((*old.shared_with, *new.shared_with)))[-100:],
    )


def held(creature: Creature, name: str) -> Effect | None:
    return next((effect for effect in creature.effects if fold(effect.name) == fold(name)), None)


def begin(scene: Scene, creature: Creature, effect: Effect) -> None:
    creature = scene.now(creature)
    entry, old = creature.book.effects.entries.get(effect.name), held(creature, effect.name)
    if old and entry and entry.twice:
        end(scene, creature, old)
        worse = from_book(
            creature.book, entry.twice, effect.source, scene.rng, rounds=_merged(old, effect, False).rounds
        )
        return begin(scene, creature, worse)
    if old:
        effect = _merged(old, effect, bool(entry and entry.adds_up))
    elif len(creature.effects) >= MAX_EFFECTS:
        raise RuleError(f"{creature.name} has {MAX_EFFECTS} effects, the most. Make room with /effect remove.")
    effects = [effect if each is old else each for each in creature.effects] if old else [*creature.effects, effect]
    _change(scene, creature, effects, Began, effect)
    names = effect.includes if effect.includes and not effect.modifiers else ()
    if source := creature.stats.source("immune", *(name.lower() for name in (effect.name, *names))):
        scene.tell(Unaffected(scene.now(creature), "immune", source))
    return None


def end(scene: Scene, creature: Creature, effect: Effect) -> None:
    creature = scene.now(creature)
    if effect in creature.effects:
        _change(scene, creature, [each for each in creature.effects if each != effect], Ended, effect)
        _release(scene, effect)


def _ease(scene: Scene, creature: Creature, old: Effect, new: Effect) -> None:
    _change(scene, creature, [new if each == old else each for each in creature.effects], Eased, new)


def stop(scene: Scene, creature: Creature, effect: Effect) -> None:
    """Ends an effect. A song that its singer stops goes on for a while."""
    if effect.sustained and effect.lingers:
        _ease(scene, scene.now(creature), effect, effect.but(sustained=None, shared_with=(), rounds=effect.lingers))
        _release(scene, effect)
    else:
        end(scene, creature, effect)


def _release(scene: Scene, sustained: Effect) -> None:
    for key in sustained.shared_with:
        other = scene.creatures.get(key)
        copy = other and held(other, sustained.name)
        if other and copy and copy.source == sustained.source and not copy.sustained:
            if copy.lingers:
                _ease(scene, other, copy, copy.but(rounds=copy.lingers))
            else:
                end(scene, other, copy)


def end_where(scene: Scene, creature: Creature, ends: Callable[[Effect], object]) -> bool:
    """Returns whether any ended."""
    ending = [effect for effect in scene.now(creature).effects if ends(effect)]
    for effect in ending:
        end(scene, creature, effect)
    return bool(ending)


def trigger(scene: Scene, creature: Creature, what: Trigger) -> None:
    end_where(scene, creature, lambda effect: what in effect.ends_on)


def run_down(scene: Scene, creature: Creature, rounds: int) -> None:
    """Takes rounds off each effect's time, and ends none."""
    creature = scene.now(creature)
    if any(effect.rounds for effect in creature.effects):
        left = [each.but(rounds=max(0, each.rounds - rounds)) if each.rounds else each for each in creature.effects]
        scene.put(creature.but(effects=left))


def elapse(scene: Scene, creature: Creature, rounds: int) -> None:
    run_down(scene, creature, rounds)
    end_where(scene, creature, lambda effect: effect.rounds == 0)


def mend(scene: Scene, creature: Creature, points: int) -> None:
    """Gives back up to so many points of each damaged ability."""
    creature = scene.now(creature)
    if damaged := held(creature, ABILITY_DAMAGE):
        mended = [m._replace(amount=min(0, m.amount + points)) if m.to in ATTRIBUTES else m for m in damaged.modifiers]
        if left := tuple(each for each in mended if each.amount):
            _ease(scene, creature, damaged, damaged.but(modifiers=left))
        else:
            end(scene, creature, damaged)


def require_able(creature: Creature, *doing: str, occasions: Collection[str] = ()) -> None:
    """Refuses what an effect forbids. `doing` is among FORBIDDEN."""
    for each in creature.stats.of("actions", *doing, occasions=occasions).parts:
        if each.how == "no":
            rule = "no Dex, Int or Cha skills" if each.to == "careful skills" else each
            raise RuleError(
                f"{creature.name} cannot do that under {each.source} ({rule}). "
                f"If it has ended, use /effect remove name:{each.source}"
            )
