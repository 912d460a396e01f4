"""Turns and rounds. Nobody gets two turns in a round, and a round ends only when all who can act have."""

from rules.content.durations import MINUTE
from rules.errors import RuleError
from rules.fight.field import Field, Moved
from rules.fight.joining import shape_of
from rules.fight.model import Fight
from rules.fight.npc import Npc
from rules.names import listing
from rules.play import effects, health, landing
from rules.play.blows import Blow, Harm, Impact
from rules.play.creature import Creature
from rules.play.events import Rolled
from rules.play.rolls import once
from rules.play.scene import Scene, Setting


def why_not(field: Field, creature: Creature) -> str:
    """Why it gets no turn; empty if it does. The dying get one, for a death save or to regenerate."""
    if creature.hidden:
        return "is hidden. Use /fight reveal first"
    regenerates = isinstance(creature, Npc) and creature.monster.regenerates
    if creature.state == "dead" or (creature.state == "stable" and not regenerates):
        return "is down"
    if "Surprised" in creature.conditions:
        return "is surprised, and misses this round"
    if shape := shape_of(field, creature.id):
        return f"acts as {shape.name}"
    return ""


def yet_to_act(field: Field) -> list[Creature]:
    """Beside the one whose turn it is, the next first."""
    fight = field.fight
    waiting = [c for c in field.creatures.values() if c.id not in (*fight.acted, fight.turn) and not why_not(field, c)]
    if fight.order == "story":
        return sorted(waiting, key=lambda each: field.side_of(each) == fight.last_side)
    # Whoever has come in above the place that the round has reached acts at its end.
    above = {c.id for c in fight.combatants if fight.reached is not None and (c.initiative or 0) > fight.reached}
    return sorted(waiting, key=lambda each: each.id in above)


def end_turn(fight: Fight) -> Fight:
    if fight.turn is None:
        return fight
    return fight.changing(fight.turn, progress=None).but(turn=None, acted=(*fight.acted, fight.turn))


def _new_round(scene: Scene, field: Field) -> Field:
    for creature in field.creatures.values():
        effects.end_where(scene, creature, lambda effect: effect.rounds == 0 or "round" in effect.ends_on)
    for creature in field.creatures.values():
        effects.run_down(scene, creature, 1)
    fight = field.fight
    fresh = tuple(each.but(progress=None) if each.progress else each for each in fight.combatants)
    begun = fight.but(round=fight.round + 1, acted=(), reached=None, combatants=fresh)
    return field.but(begun).after(scene.played())


def _begin_turn(scene: Scene, field: Field, creature: Creature) -> Field:
    for each in field.creatures.values():
        effects.end_where(scene, each, lambda effect: effect.rounds == 0 and effect.source == creature.id)
    if isinstance(creature, Npc):
        regained = max(creature.monster.regenerates, creature.monster.heals if creature.hp else 0)
        if regained and scene.now(creature).hp < scene.now(creature).max_hp:
            health.heal(scene, creature, regained)
    for effect in scene.now(creature).effects:
        if effect.bleeds and scene.now(creature).state != "dead":
            lost = once(effect.bleeds, scene.rng)
            scene.tell(Rolled(creature, f"from {effect.name}", lost.total, (lost,)))
            bleeding = Blow(name=effect.name, hit=Impact(damage=(Harm(amount=lost.total),)))
            landing.land(scene, creature, bleeding.hit, bleeding)
    fight, combatant = field.fight, field.fight.get(creature.id)
    assert combatant
    reached = min((n for n in (fight.reached, combatant.initiative) if n is not None), default=None)
    fight = fight.changing(creature.id, progress=None).but(
        turn=creature.id, last_side=combatant.side, reached=reached, turns_begun=fight.turns_begun + 1
    )
    return field.but(fight).after(scene.played())


def next_turn(setting: Setting, field: Field, who: Creature | None = None) -> Moved:
    """Ends the turn under way and begins another: that of `who`, or else of whoever is next."""
    scene = Scene(setting, field.creatures.values())
    field = field.but(end_turn(field.fight))
    if not yet_to_act(field):
        field = _new_round(scene, field)
    waiting = yet_to_act(field)
    if not waiting:
        raise RuleError("Nobody in this fight can act. Add someone with /fight add, or end it with /fight end.")
    if who and (reason := why_not(field, scene.now(who))):
        raise RuleError(f"{who.name} {reason}.")
    if who and who.id in field.fight.acted:
        raise RuleError(f"{who.name} has had a turn this round. Yet to act: {listing([c.name for c in waiting[:5]])}.")
    return Moved(_begin_turn(scene, field, scene.now(who or waiting[0])), scene.played())


def close(setting: Setting, field: Field) -> Moved:
    """The end of a fight is a minute, for the characters in it."""
    scene = Scene(setting, field.creatures.values())
    for hero in field.heroes.values():
        if hero.id in scene.creatures:
            effects.elapse(scene, hero, MINUTE)
            effects.end_where(scene, hero, lambda effect: "round" in effect.ends_on)
    return Moved(field.after(scene.played()), scene.played())
