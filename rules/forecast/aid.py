"""The moves that answer a need: healing the hurt, lifting an effect, breaking free, and refilling an empty pool."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rules.character.effect import Effect
from rules.content.abilities import Ability
from rules.engine import budget, checks
from rules.engine.actions import Action
from rules.engine.creature import DEATH_SAVES, Creature
from rules.engine.scene import Scene
from rules.forecast.effect_worth import effect_worth
from rules.forecast.moves import Move
from rules.forecast.ranking import Ranking, RatedMove, Repertoire
from rules.forecast.worth import Rating

Aid = tuple[RatedMove, Sequence[Creature]]
_LOW = 3
"""A creature needs healing at this fraction of its hit points: a third."""
_RESCUE, _FIRST_AID = 1000, 500
"""More than any attack is worth."""
_HEALED, _FOR_EACH_TIER = 0.75, 2
"""What a healed hit point is worth, and how many of them a higher spell must heal to be chosen for the dying."""
_ESCAPES = 0.5
"""The chance to break free."""
_ESCAPE = Move(Action(kind="use", name=checks.ESCAPE), Ability(targets=0), "nobody", "action", "cleanse")


def _healing(scene: Scene, actor: Creature, known: Repertoire, move: Move, side: Sequence[Creature]) -> Aid | None:
    """The dying come first. First aid is for one who is a roll from death."""
    ability = move.ability
    able = [each for each in ([actor] if move.is_on_itself else side) if move.suits(scene, actor, each)]
    if ability.revives:
        dead = [each for each in able if each.state == "dead" and each.is_character]
        return (RatedMove(_FIRST_AID, move, Rating()), dead[:1]) if dead else None
    if not (ability.heals or ability.hit_dice or ability.shares):
        dying = [each for each in able if each.state == "dying" and each.health.failures == DEATH_SAVES - 1]
        return (RatedMove(_FIRST_AID - bool(ability.dc), move, Rating()), dying[:1]) if dying else None
    hurt = (each for each in able if each.hp < each.max_hp and each.state != "dead" and (each.hp or each.is_character))
    hurt = (each for each in hurt if each.hit_dice_left or not ability.hit_dice)
    patients = sorted(hurt, key=lambda each: (each.hp / each.max_hp, each.state))[: move.most_targets]
    if not patients or _LOW * patients[0].hp > patients[0].max_hp:
        return None
    if (rating := known.rating(scene, actor, move, patients[:1])) is None:
        return None
    spell = scene.book.spells.get(move.action.name)
    rescue = _RESCUE - _FOR_EACH_TIER * (spell.tier if spell else 0)
    worth = sum(_HEALED * min(rating.now, each.max_hp - each.hp) + rescue * (not each.hp) for each in patients)
    return RatedMove(worth, move, rating), patients


def _lifts(ability: Ability, effect: Effect, bearer: Creature) -> bool:
    entry = bearer.profile.book.effects.entries.get(effect.name)
    return (
        not {effect.name, effect.stem, *effect.includes}.isdisjoint((*ability.ends, ability.eases))
        or (ability.dispels is not None and effect.tier is not None)
        or bool(ability.mends and entry and entry.can_mend)
    )


def _cleansing(scene: Scene, actor: Creature, known: Repertoire, move: Move) -> Aid | None:
    """For whoever it makes the most difference to: a friend who is hindered, or a foe who is helped."""
    best, patient = 0.0, actor
    for each in [actor] if move.aim == "nobody" else scene.creatures.values():
        if each.effects and each.hp and (lifted := [e for e in each.effects if _lifts(move.ability, e, each)]):
            gain = sum(effect_worth(effect, each, known.threats[each.side]) for effect in lifted)
            if (gain := -gain if each.side == actor.side else gain) > best and move.suits(scene, actor, each):
                best, patient = gain, each
    if not best:
        return None
    return RatedMove(best, move, known.rating(scene, actor, move, [patient]) or Rating(spends=True)), [patient]


def _refilling(scene: Scene, actor: Creature, move: Move, ranking: Ranking) -> Aid | None:
    """If the pool is empty, and is for something better than the one that pays."""

    def best_use(pool: str) -> float:
        alone = (each for each in ranking.plans if each.rating.needs.keys() & actor.profile.pools.keys() == {pool})
        return max((each.worth for each in alone), default=0)

    pool, payer = next(iter(move.ability.restores)), move.ability.pool or move.action.name
    if pool not in actor.health.spent or budget.left(scene, actor, pool):
        return None
    gain = best_use(pool) - best_use(payer)
    return (
        (RatedMove(gain, move, Rating(needs={payer: move.ability.costs}, spends=True)), [actor]) if gain > 0 else None
    )


def _escaping(actor: Creature, known: Repertoire) -> Aid | None:
    """By a check, or by what the effect says ends it, such as cutting a web."""
    hold = next((each for each in actor.effects if each.escape is not None or each.ended_by), None)
    if hold is None:
        return None
    move = _ESCAPE if hold.escape is not None else _ending(hold.name)
    return RatedMove(-_ESCAPES * effect_worth(hold, actor, known.threats[actor.side]), move, Rating()), [actor]


@lru_cache(maxsize=64)
def _ending(name: str) -> Move:
    return replace(_ESCAPE, action=Action(kind="end", name=name))


def aid(scene: Scene, actor: Creature, known: Repertoire, ranking: Ranking) -> list[Aid]:
    """What it could do about each need that there is now, and to whom."""
    found = [_escaping(actor, known)] if actor.effects else []
    everyone = scene.creatures.values() if known.aid else ()
    side = [each for each in everyone if each.side == actor.side and each.max_hp and each.id in scene.places]
    is_anyone_low = any(_LOW * each.hp <= each.max_hp for each in side)
    names = {name for c in everyone for e in c.effects for name in (e.name, e.stem, *e.includes)}
    for move in known.aid if is_anyone_low or names or actor.health.spent else ():
        if move.again and not actor.effect(move.spell):
            continue
        if move.purpose == "heal" and is_anyone_low:
            found.append(_healing(scene, actor, known, move, side))
        elif move.purpose == "cleanse" and names and (not move.ability.ends or names.intersection(move.ability.ends)):
            found.append(_cleansing(scene, actor, known, move))
        elif move.purpose == "refill" and actor.health.spent:
            found.append(_refilling(scene, actor, move, ranking))
    return [each for each in found if each]
