"""Effects beginning, changing and ending."""

from collections.abc import Callable, Collection, Iterable
from typing import Literal

from rules.character.effect import MAX_EFFECTS, Effect
from rules.content import durations
from rules.content.modifiers import Modifier
from rules.content.outcomes import EffectKeys, Trigger
from rules.engine import joining, merging
from rules.engine.creature import Creature
from rules.engine.events import EffectChanged, Event, Happened, StateChanged
from rules.engine.profile import Profile, remembered
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.names import listing
from rules.scores.attributes import ATTRIBUTES

AS_WRITTEN = ("includes", "ends_on", "lingers", *(key for key in EffectKeys.model_fields if "form" not in key))
"""The keys that an Effect takes from its EffectSpec. Those of a form come only with the form."""
_OF_UPKEEP = ("source", "by", "rounds", "timers", "tier", "kept_by", "sustained", "shared_with")
"""The keys that keep a spell going, and do nothing to its caster."""


def is_a_grapple(profile: Profile, effect: Effect) -> bool:
    """It ends when whoever holds on drops."""
    return effect.escape is not None and "held" in profile.states_from(effect.name, *effect.includes)


def is_a_grip(profile: Profile, effect: Effect) -> bool:
    """It needs its maker's body, as a grapple, a swallowing or a stirge's bite does."""
    is_bodily = effect.escape is not None or effect.ended_by or effect.bleeds_at.startswith("my")
    clings = is_bodily and "its maker's death" in effect.ends_on
    return bool(clings or effect.spits_out or is_a_grapple(profile, effect))


def _let_go(scene: Scene, holder: Creature, of: Callable[[Profile, Effect], bool]) -> None:
    for held in list(scene.creatures.values()):
        end_where(scene, held, lambda each: each.source == holder.id and of(holder.profile, each))


def update(scene: Scene, creature: Creature, event: Event | None = None) -> None:
    """Puts a changed creature in the scene, with whatever follows from the change."""
    before = scene.now(creature)
    scene.put(creature)
    if event:
        scene.tell(event)
    if creature.state != before.state:
        scene.tell(StateChanged(creature, before))
        if before.state == "up":
            _let_go(scene, creature, is_a_grapple)
        if creature.state == "dead" and (spent := joining.vanish(scene, creature)):
            end(scene, *spent)
    if creature.state != before.state or (creature.effects and creature.profile is not before.profile):
        _after_collapse_or_waking(scene, creature, before)
        creature = scene.now(creature)
    if creature.profile.form:
        end_where(scene, creature, lambda each: each.becomes and _loses_form(creature, each))
        creature = scene.now(creature)
    for effect in creature.effects:
        if effect.sustained and (creature.state != "up" or forbids(creature.profile, ("concentration",))):
            return stop(scene, creature, effect)
    return None


def _loses_form(creature: Creature, form: Effect) -> bool:
    """A character loses one as it drops, but keeps one that `gains` hit points until it dies."""
    is_gone = creature.state == "dead" if form.form_hp == "gains" else creature.state != "up"
    return (is_gone and creature.is_character) or (form.form_hp == "needs" and not creature.health.temporary)


def _after_collapse_or_waking(scene: Scene, creature: Creature, before: Creature) -> None:
    """What needs it able to act ends. In a fight, one who wakes has what its unconsciousness `leaves`."""
    profile = creature.profile
    if creature.state != "up" or profile.stats.source("no", "actions"):
        trigger(scene, creature, "incapacity")
        if creature.state != "up" or profile.words.down in profile.conditions:
            trigger(scene, creature, "unconsciousness")
        if creature.state != "up":
            trigger(scene, creature, "dropping")
        fates = {"its maker's incapacity", *["its maker's death"] * (creature.state == "dead")}
        for other in [each for each in scene.creatures.values() if each.effects]:
            end_where(scene, other, lambda e: e.source == creature.id and fates.intersection(e.ends_on))
    if before.state != "up" and creature.state == "up" and creature.id in scene.places:
        down = profile.book.effects.entries.get(profile.words.down)
        if down and down.leaves and not scene.now(creature).effect(down.leaves):
            inflict(scene, creature, down.leaves)


def _change(
    scene: Scene, creature: Creature, old: Effect | None, new: Effect | None, how: Literal["began", "eased", "ended"]
) -> None:
    kept = [new if each == old else each for each in creature.effects] if old else [*creature.effects, new]
    changed, about = creature.but(effects=list(filter(None, kept))), new or old
    assert about
    if about.form_hp and how != "eased":  # A form's hit points come and go with it.
        form = changed.profile.form if new else None
        changed = changed.but(changed.health.but(temporary=max(form.hp, changed.health.temporary) if form else 0))
    if not new and (creature.profile.book.effects.entries.get(about.name) or about).keeps_hp:
        changed = changed.but(changed.health.but(damage=max(0, changed.max_hp - creature.hp)))
    update(scene, changed, EffectChanged(changed, creature, about, how))
    if creature.id in scene.places and how != "eased":
        for dismissed in joining.after_effect(scene, changed, about, began=new is not None):
            _let_go(scene, dismissed, is_a_grip)


def _replaced(creature: Creature, old: Effect, new: Effect) -> Creature:
    return creature.but(effects=[new if each == old else each for each in creature.effects])


def exchange(scene: Scene, creature: Creature, old: Effect, new: Effect) -> None:
    """One takes the other's place. Nothing follows from the end of the old, and a new form brings no hit points."""
    changed = _replaced(creature, old, new)
    update(scene, changed, EffectChanged(changed, creature, new, "began"))
    if creature.id in scene.places:
        joining.after_effect(scene, changed, new, began=True)


def _down_to_zero(profile: Profile, losses: Iterable[Modifier]) -> tuple[Modifier, ...]:
    """No more is lost of a score than is left of it, or it would take too long to come back."""
    left: dict[str, int] = {key: n for key in ATTRIBUTES if (n := profile.score_left(key)) is not None}
    capped = (each.but(amount=max(each.amount, -left[each.to])) if each.to in left else each for each in losses)
    return tuple(each for each in capped if each.amount or each.to not in left)


def condition_of(profile: Profile, effect: Effect) -> str:
    """The one condition that an effect comes to, or else its name."""
    if effect.stem in profile.book.effects.entries:
        return effect.stem
    return effect.includes[0] if len(effect.includes) == 1 else effect.name


def repelled(creature: Creature, effect: Effect) -> str:
    """The condition that an effect is, if an immunity keeps it off. Empty if it takes hold."""
    profile = creature.profile
    if not profile.words.immunity_repels:
        return ""
    name = condition_of(profile, effect)
    is_only_outlined = "invisible" in profile.states_from(name)  # It is unseen once the glow has gone.
    return name if profile.stats.source("immune", name.lower()) and not is_only_outlined else ""


def _worse_for_both(creature: Creature, new: Effect, on_top_of: dict[str, str]) -> Effect | None:
    """What a fear makes of one that is there already, until the first of the two ends."""
    for name, worse in on_top_of.items():
        if old := creature.effect(name):
            modifiers = creature.profile.book.effects.entries[worse].modifiers
            return min(new, old, key=merging.time_left).but(name=worse, modifiers=modifiers)
    return None


def begin(scene: Scene, creature: Creature, effect: Effect) -> None:
    if effect.becomes:  # Nobody has two forms.
        renewed = merging.same_as(scene.now(creature), effect)
        end_where(scene, creature, lambda each: each.becomes and each != renewed)
    creature = scene.now(creature)
    keeper = scene.creatures.get(effect.source) if effect.kept_by and effect.source != scene.concentrating else None
    if keeper and not keeper.effect(effect.kept_by):
        return scene.tell(Happened(creature, f"is spared, as {effect.kept_by} has ended"))
    entry, old = creature.profile.book.effects.entries.get(effect.name), merging.same_as(creature, effect)
    if entry and entry.drains and (source := creature.profile.stats.source("immune", entry.name.lower())):
        return tell_immune(scene, creature, source)  # Or the loss would come once the immunity ended.
    if entry and entry.drains == "scores":
        effect = effect.but(modifiers=_down_to_zero(creature.profile, effect.modifiers))
        if not effect.modifiers:
            return scene.tell(Happened(creature, "has no more of that ability to lose"))
    if old and entry and entry.twice:
        end(scene, creature, old)
        return inflict(scene, creature, entry.twice, effect.source, rounds=merging.merged(old, effect).rounds)
    worse = _worse_for_both(creature, effect, entry.on_top_of) if entry and entry.on_top_of else None
    if old:
        effect = merging.merged(old, effect, bool(entry and entry.adds_up))
    elif len(creature.effects) >= MAX_EFFECTS:
        return scene.tell(
            Happened(creature, f"has {MAX_EFFECTS} effects, the most, so {effect.name} does not take hold")
        )
    else:
        creature, effect = merging.told_apart(scene, creature, effect)
    _change(scene, creature, old, effect, "began")
    if worse and len((now := scene.now(creature)).effects) < MAX_EFFECTS:
        had = now.effect(worse.name)
        return _change(scene, now, had, merging.merged(had, worse) if had else worse, "began")
    names = (effect.name, *(() if effect.modifiers else effect.includes))
    if source := creature.profile.stats.source("immune", *map(str.lower, names)):
        tell_immune(scene, scene.now(creature), source)
    return None


def with_added(creature: Creature, name: str, modifier: Modifier) -> list[Effect]:
    """Its effects, with one amount added to the effect of that name."""
    old = creature.effect(name) or Effect(name=name)
    return [
        *(e for e in creature.effects if e is not old),
        old.but(modifiers=merging.summed((*old.modifiers, modifier))),
    ]


def tell_immune(scene: Scene, creature: Creature, source: str) -> None:
    scene.tell(Happened(creature, "is immune" if source == "immunity" else f"is immune, by {source}", True))


def inflict(scene: Scene, creature: Creature, name: str, source: str = "", **changes: object) -> None:
    """Begins one of the book's conditions, which depends on nobody's numbers."""
    entry = creature.profile.book.effects.entries[name]
    length = durations.rounds(entry.lasts, {}, scene.rng) if entry.lasts else None
    effect = Effect(name=name, source=source, rounds=length).but(**{key: getattr(entry, key) for key in AS_WRITTEN})
    if entry.until:
        whose = creature.id if entry.until.startswith("its") else source
        effect = until_next_turn(scene, effect, whose, entry.until.endswith("ends"))
    begin(scene, creature, effect.but(modifiers=entry.modifiers, **changes))


def end(scene: Scene, creature: Creature, effect: Effect) -> None:
    creature = scene.now(creature)
    # It may have been given its maker's name since the caller found it.
    effect = next((each for each in creature.effects if each.by and each == effect.but(by=each.by)), effect)
    if effect in creature.effects:
        _change(scene, creature, effect, None, "ended")
        _release(scene, effect)
        entries = creature.profile.book.effects.entries
        for each in (effect, *(entries[name] for name in effect.includes if name in entries)):
            if each.leaves in entries and creature.id in scene.places and creature.state != "dead":
                inflict(scene, creature, each.leaves, effect.source)
        if effect.kept_by and not effect.sustained:
            _end_spent_spell(scene, effect.source, effect.kept_by)


def is_kept_on(scene: Scene, keys: Iterable[str], source: str, spell: str) -> bool:
    """Whether any of those creatures has an effect of that caster's spell. One who is not in the scene may."""
    return any(
        key not in scene.creatures
        or any((e.source, e.kept_by) == (source, spell) and not e.sustained for e in scene.creatures[key].effects)
        for key in keys
    )


def _end_spent_spell(scene: Scene, source: str, name: str) -> None:
    """Nobody goes on concentrating on a Hold Person that holds nobody."""
    upkeep = scene.creatures[source].effect(name) if source in scene.creatures else None
    spell = upkeep and scene.book.spells.get(upkeep.stem)
    if upkeep and upkeep.sustained and spell and spell.ends_with_effects:
        is_a_target = upkeep.modifiers or upkeep.includes
        if not is_a_target and not is_kept_on(scene, (*upkeep.shared_with, source), source, name):
            end(scene, scene.creatures[source], upkeep)


def ease(scene: Scene, creature: Creature, name: str) -> None:
    """Takes away one of a condition that adds up. The last gives way to its `after_rest`, if it has one."""
    creature = scene.now(creature)
    if not (old := creature.effect(name)):
        return
    if creature.profile.levels_of(name) <= 1:
        end(scene, creature, old)
        if (entry := creature.profile.book.effects.entries.get(name)) and entry.after_rest:
            inflict(scene, creature, entry.after_rest)
        return
    less = (each.but(amount=-each.amount) for each in creature.profile.book.effects.entries[name].modifiers)
    _change(scene, creature, old, old.but(modifiers=merging.summed((*old.modifiers, *less))), "eased")


def stop(scene: Scene, creature: Creature, effect: Effect) -> None:
    """Ends an effect. A song that its singer stops goes on for a while."""
    if effect.sustained and effect.lingers:
        fading = effect.but(sustained=None, shared_with=(), rounds=effect.lingers)
        _change(scene, scene.now(creature), effect, fading, "eased")
        _release(scene, effect)
    else:
        end(scene, creature, effect)


def cure(scene: Scene, creature: Creature, effect: Effect, conditions: Collection[str]) -> None:
    """Takes conditions out of an effect. It ends if it is no condition itself, and includes no other."""
    creature, left = scene.now(creature), tuple(name for name in effect.includes if name not in conditions)
    entry = creature.profile.book.effects.entries.get(effect.stem)
    if not (set(entry.includes).isdisjoint(conditions) if entry else left):
        stop(scene, creature, effect)
    elif effect in creature.effects:
        changed = _replaced(creature, effect, effect.but(includes=left))
        words = f"is no longer {listing([name.lower() for name in conditions], 'or')}, but {effect.name} goes on"
        update(scene, changed, Happened(changed, words, True))


def _release(scene: Scene, sustained: Effect) -> None:
    for key in (*sustained.shared_with, sustained.source) if sustained.sustained else ():
        for shared in scene.creatures[key].effects if key in scene.creatures else ():
            is_a_copy = shared.name == sustained.name and not shared.by  # A potion's namesake has been told apart.
            is_kept = (is_a_copy or shared.kept_by == sustained.name) and shared.source == sustained.source
            if is_kept and shared.lingers and key != sustained.source:
                _change(scene, scene.creatures[key], shared, shared.but(rounds=shared.lingers), "eased")
            elif is_kept and not shared.sustained and not shared.lingers:
                end(scene, scene.creatures[key], shared)


def end_where(scene: Scene, creature: Creature, ends: Callable[[Effect], object]) -> None:
    for effect in scene.creatures[creature.id].effects:
        if ends(effect):
            end(scene, creature, effect)


def lift(scene: Scene, creature: Creature, effect: Effect) -> None:
    """Ends an effect for its bearer alone. A caster who is one of several targets keeps its spell up for the rest."""
    creature = scene.now(creature)
    spell = scene.book.spells.get(effect.stem) if effect.sustained == "concentration" else None
    is_one_of_several = spell and spell.harmless and spell.feet and effect in creature.effects
    if not (is_one_of_several and is_kept_on(scene, effect.shared_with, effect.source, effect.name)):
        return end(scene, creature, effect)
    upkeep = Effect(name=effect.name).but(**{key: getattr(effect, key) for key in _OF_UPKEEP})
    changed = _replaced(creature, effect, upkeep)
    return update(scene, changed, Happened(changed, f"loses {effect.name}, but keeps it up for the others", True))


def trigger(scene: Scene, creature: Creature, what: Trigger) -> None:
    for effect in scene.creatures[creature.id].effects:
        if what in effect.ends_on:
            lift(scene, creature, effect)


def until_next_turn(scene: Scene, effect: Effect, whose: str, at_end: bool) -> Effect:
    """One that lasts until a creature's next turn begins, or ends."""
    fight = scene.fight
    is_this_round = fight and whose in scene.places and whose not in (*fight.acted, fight.turn)
    return effect.but(rounds=0 if is_this_round else 1, timers=(whose,), at_turn_end=at_end)


def mend(scene: Scene, creature: Creature, points: int, only_the_worst: bool = False) -> None:
    """Gives back up to so many points of each damaged attribute, or of the one that has lost most."""
    for spec in scene.now(creature).profile.specs:
        if spec.can_mend and (old := scene.now(creature).effect(spec.name)):
            lost = sorted((each for each in old.modifiers if each.to in ATTRIBUTES), key=lambda each: each.amount)
            lost = lost[:1] if only_the_worst else lost
            mended = [m.but(amount=min(0, m.amount + points)) if m in lost else m for m in old.modifiers]
            if left := tuple(each for each in mended if each.amount):
                _change(scene, scene.now(creature), old, old.but(modifiers=left), "eased")
            else:
                end(scene, creature, old)


@remembered
def forbids(profile: Profile, doing: tuple[str, ...], occasions: frozenset[str] = frozenset()) -> list[Modifier]:
    """The modifiers that forbid any action at all, or one of `doing`, such as `casting`."""
    return [each for each in profile.stats.of("actions", *doing, occasions=occasions).parts if each.how == "no"]


def require_able(creature: Creature, *doing: str, occasions: Collection[str] = frozenset()) -> None:
    for each in forbids(creature.profile, doing, frozenset(occasions)):
        rule = f"no {creature.profile.words.titles[each.to]}" if each.to in creature.profile.words.titles else each
        raise RuleError(
            f"{creature.name} cannot do that under {each.source} ({rule}). "
            f"If it has ended, use /effect remove name:{each.source}"
        )
