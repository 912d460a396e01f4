"""Turns and rounds. Nobody gets two turns in a round, and a round ends only when all who can act have."""

from collections.abc import Sequence

from rules.content.durations import MINUTE
from rules.engine import effects, expiring, health, hits, holds, joining, upkeep
from rules.engine.creature import Creature
from rules.engine.fight import Side
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.names import first_few


def _regenerates(creature: Creature) -> bool:
    monster = creature.profile.monster
    return bool(monster and monster.regenerates) or any(each.regains for each in creature.effects)


def why_no_turn(scene: Scene, creature: Creature) -> str:
    """Empty if it gets one. The dying do, for a death save or to regenerate."""
    if creature.hidden:
        return "is hidden. Use /fight reveal first"
    if creature.state == "dead" or (creature.state == "stable" and not _regenerates(creature)):
        return "is down"
    if creature.effects and creature.profile.misses_turn:
        return f"is {creature.profile.misses_turn.lower()}, and misses this round"
    if creature.effects and (charmer := scene.charmer_of(creature)):
        return f"is charmed by {charmer.name}, and stays out of the fight"
    if creature.owner and (leader := scene.leader_of(creature)):
        return f"acts on {leader.name}'s turn"
    return ""


def yet_to_act(scene: Scene) -> list[Creature]:
    """Beside the one whose turn it is, the next first."""
    fight, creatures = scene.require_fight(), scene.creatures
    now: list[Creature] = []
    later: list[Creature] = []
    done = {*fight.acted, fight.turn}
    for key, place in scene.places.items():
        if key not in done and not why_no_turn(scene, creatures[key]):
            if fight.order == "story":
                waits = place.side == fight.last_side
            else:  # Whoever has come in above the place that the round has reached acts at its end.
                waits = fight.reached is not None and (place.initiative or 0) > fight.reached
            (later if waits else now).append(creatures[key])
    return now + later


def end_turn(scene: Scene) -> None:
    """A character who began it dying, and has not rolled a death save, rolls it now."""
    fight = scene.require_fight()
    if (key := fight.turn) is None:
        return
    if fight.began_dying and key not in fight.saved and scene.creatures[key].state == "dying":
        health.death_save(scene, scene.creatures[key])
    acting = [each.id for each in scene.acting_now()]
    for each in acting:
        upkeep.as_turn_ends(scene, scene.creatures[each])
        _run_out(scene, each, True)
        scene.progress.pop(each, None)
    fight = scene.require_fight()
    scene.fight = fight.but(turn=None, acted=(*fight.acted, *acting))


def _run_out(scene: Scene, key: str, at_turn_end: bool) -> None:
    """Ends the effects that have no round left, and that go by this one's turn."""
    for bearer in [each for each in scene.creatures.values() if each.effects and each.id in scene.places]:
        for effect in bearer.effects:
            if effect.rounds == 0 and effect.at_turn_end == at_turn_end and key in (effect.timers or [effect.source]):
                expiring.expire(scene, bearer, effect)
    hits.deliver_later(scene)


def _new_round(scene: Scene) -> None:
    bearers = [each for each in scene.combatants(hidden_too=True) if each.effects]
    for each in bearers:
        expiring.elapse(scene, each, 0)
        effects.trigger(scene, each, "round")
    hits.deliver_later(scene)
    for each in bearers:
        expiring.run_down(scene, each, 1)
    fight, scene.progress = scene.require_fight(), {}
    scene.fight = fight.but(round=fight.round + 1, acted=(), saved=(), reached=None)


def _begin_turn(scene: Scene, creature: Creature) -> None:
    fight, place = scene.require_fight(), scene.places[creature.id]
    reached = min((n for n in (fight.reached, place.initiative) if n is not None), default=None)
    scene.fight = fight.but(
        turn=creature.id,
        last_side=place.side,
        reached=reached,
        turns_begun=fight.turns_begun + 1,
        began_dying=creature.is_character and creature.state == "dying",
    )
    for each in scene.acting_now():
        scene.progress.pop(each.id, None)
        _run_out(scene, each.id, False)
        upkeep.as_turn_begins(scene, each)


def share_turn(scene: Scene, others: Sequence[Creature]) -> None:
    """They have had their turn with the one whose turn it is."""
    for each in others:
        _run_out(scene, each.id, False)
        upkeep.as_turn_begins(scene, each)
        upkeep.as_turn_ends(scene, scene.now(each))
        _run_out(scene, each.id, True)
    fight = scene.require_fight()
    scene.fight = fight.but(acted=(*fight.acted, *(each.id for each in others)))


def next_turn(scene: Scene, who: Creature | None = None) -> None:
    """Ends the turn under way and begins another: that of `who`, or else of whoever is next."""
    was_dying = scene.require_fight().began_dying and scene.require_fight().turn
    end_turn(scene)
    if not (waiting := yet_to_act(scene)):
        _new_round(scene)
        waiting = yet_to_act(scene)
    if not waiting and was_dying:  # Its death save stands, though nobody is left to act.
        return
    if not waiting:
        raise RuleError("Nobody in this fight can act. Add someone with /fight add, or end it with /fight end.")
    if who and (reason := why_no_turn(scene, scene.now(who)) if who.id in scene.places else "has left the fight"):
        raise RuleError(f"{who.name} {reason}.")
    if who and who.id in scene.require_fight().acted:
        raise RuleError(f"{who.name} has had a turn this round. Yet to act: {first_few([c.name for c in waiting])}.")
    _begin_turn(scene, first := scene.now(who or waiting[0]))
    is_finished = first.state == "dying" and not first.is_character and scene.now(first).state == "dead"
    if is_finished and any(not why_no_turn(scene, each) for each in scene.combatants()):
        next_turn(scene)  # It has failed to regenerate.


def of_player(scene: Scene, user_id: int) -> list[Creature]:
    """A user's character and allies, and first of them one who has yet to act."""
    waiting = {each.id for each in yet_to_act(scene)}
    own = [each for each in scene.combatants(hidden_too=True) if scene.is_played_by(each, user_id)]
    return sorted(own, key=lambda c: (bool(why_no_turn(scene, c)), c.id not in waiting, not c.is_character))


def pass_turn(scene: Scene, user_id: int, who: Creature | None = None) -> None:
    """A player ends their own turn, or begins it between turns."""
    fight, own = scene.require_fight(), of_player(scene, user_id)
    acting = scene.creatures.get(fight.turn or "")
    if not own or (who and not scene.is_played_by(who, user_id)):
        raise RuleError("A player can end or begin only their own turn. " + ("" if own else "Tap Join first."))
    if acting and not scene.is_played_by(acting, user_id):
        raise RuleError(
            f"It is {acting.name}'s turn. {'Their player or a GM' if acting.controller else 'A GM'} ends that."
        )
    if fight.order == "initiative":
        next_turn(scene)
    elif acting and not who:
        end_turn(scene)
    else:
        next_turn(scene, who or own[0])


def after_death_save(scene: Scene) -> None:
    """That is the whole of a turn, unless it has got the character up."""
    fight = scene.require_fight()
    if scene.creatures[fight.turn or ""].state == "up":
        scene.fight = fight.but(turns_begun=fight.turns_begun + 1)
    elif fight.order == "initiative" and any(not why_no_turn(scene, each) for each in scene.combatants()):
        next_turn(scene)
    else:
        end_turn(scene)


def is_beaten(scene: Scene, side: Side) -> bool:
    """Whether nobody in sight is standing on that side, but for the charmed."""
    return all(each.state != "up" or scene.charmer_of(each) for each in scene.combatants(side))


def close(scene: Scene) -> None:
    """The end of a fight is a minute, for the characters in it."""
    for side in ("party", "foes"):  # A villain goes another way than the party.
        holds.part(scene, [each.id for each in scene.combatants(side) if each.is_character or each.owner])
    for each in scene.combatants():
        if each.is_character or each.owner:
            holds.free_from_the_absent(scene, each)
            joining.keep_wounds(scene, each)
            health.elapse(scene, each, MINUTE)
            effects.trigger(scene, each, "round")
    hits.deliver_later(scene, at_once=True)
