"""What abilities use up: a turn's actions and movement, and the uses that come back with a turn, a rest or a d6."""

from functools import lru_cache

from rules.content.abilities import Ability, Cost
from rules.engine import holds
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Happened, Noted
from rules.engine.profile import UsePool
from rules.engine.rolls import die
from rules.engine.scene import Scene
from rules.names import count

TURN = {"action": "action", "bonus": "bonus action", "reaction": "reaction", "legendary": "legendary actions"}
"""What a turn has, each with its name in replies."""
_FORBIDDEN_AS = {"action": "main action", "bonus": "bonus actions", "reaction": "reactions"}
"""The word of a modifier that takes one of them away. `no actions` is more: it incapacitates."""
_MOVE_OR_ACT = "only move or act"
_ONE_A_TURN = UsePool(1, "turn")


@lru_cache(maxsize=1024)
def cost(takes: Cost, pool: str = "") -> Ability:
    """A cost alone, for what is not paid for as its own data says."""
    return Ability(takes=takes, pool=pool)


HASTENED = cost("nothing", "extra action")
"""What Haste gives each turn: one attack, or a Dash, Disengage or Hide."""


def _pool(creature: Creature, name: str) -> UsePool:
    """Whatever its profile does not list can be used once a turn."""
    return creature.profile.pools.get(name, _ONE_A_TURN)


def left(scene: Scene, creature: Creature, name: str) -> int:
    pool = _pool(creature, name)
    spent = scene.spent.get(creature.id, {}) if pool.per == "turn" else scene.now(creature).health.spent
    return max(0, pool.most - spent.get(name, 0))


def spend(scene: Scene, creature: Creature, name: str, amount: int = 1) -> None:
    """A negative amount gives some back. A turn's are counted only in a fight, and can go above their usual number."""
    pool, creature = _pool(creature, name), scene.now(creature)
    if pool.per != "turn":
        spent = creature.health.spent | {name: min(max(0, pool.most - left(scene, creature, name) + amount), pool.most)}
        scene.put(creature.but(creature.health.but(spent={key: each for key, each in spent.items() if each})))
    elif creature.id in scene.places:
        spent = scene.spent.get(creature.id, {})
        scene.spent[creature.id] = spent | {name: min(spent.get(name, 0) + amount, max(pool.most, amount))}


def is_counted(scene: Scene, creature: Creature, takes: str) -> bool:
    """An action out of turn is for the table to judge, and so is not counted."""
    fight = scene.fight
    if takes == "nothing" or not (fight and fight.turns_begun and creature.id in scene.places):
        return False
    return creature.profile.words.counts_actions and (takes in ("reaction", "legendary") or scene.has_turn(creature))


def can_hasten(scene: Scene, creature: Creature) -> bool:
    """Whether it has this turn's `HASTENED` action."""
    has_one = creature.profile.stats.can("take an extra action") and is_counted(scene, creature, "action")
    return has_one and bool(left(scene, creature, HASTENED.pool))


def pool_of(name: str, ability: Ability) -> str:
    """Empty for one that is used at will."""
    return (ability.pool or name) if ability.is_limited else ""


def _of_a_turn(ability: Ability) -> int:
    return ability.costs if ability.takes == "legendary" and not (ability.uses or ability.pool) else 1


def _bar(scene: Scene, creature: Creature, takes: str) -> str:
    """Why an effect keeps it from spending this part of its turn; empty if none does."""
    stats, other = creature.profile.stats, {"action": "bonus", "bonus": "action"}.get(takes)
    if (word := _FORBIDDEN_AS.get(takes)) and (source := stats.source("no", word)):
        return f"{creature.name} has no {TURN[takes]} under {source}."
    if other and (source := stats.source("no", "second action")) and not left(scene, creature, other):
        return f"Under {source}, {creature.name} has an action or a bonus action, and not both."
    has_moved = takes == "action" and scene.spent.get(creature.id, {}).get("feet")
    if has_moved and (source := stats.source("can", _MOVE_OR_ACT)):
        return f"Under {source}, {creature.name} moves or takes an action, and not both."
    return ""


def lacking(scene: Scene, creature: Creature, name: str, ability: Ability) -> str:
    """Why it cannot pay for an ability; empty if it can."""
    if is_counted(scene, creature, ability.takes):
        if creature.effects and (reason := _bar(scene, creature, ability.takes)):
            return reason
        if left(scene, creature, ability.takes) < _of_a_turn(ability):
            return f"{creature.name} has used this turn's {TURN[ability.takes]}."
    if (key := pool_of(name, ability)) and (has := left(scene, creature, key)) < ability.costs:
        pool = _pool(creature, key)
        back = {"turn": "with its next turn", "day": "with a long rest"}.get(pool.per, "with any rest")
        back = f"on a d6 of {pool.recharge} or more, as its turn begins" if pool.recharge else back
        return f"{creature.name} has {has or 'no'} {key} left. That comes back {back}."
    return ""


def obstacle(scene: Scene, creature: Creature, name: str, ability: Ability, action: Action) -> Question | None:
    reason = "" if action.overruled else lacking(scene, creature, name, ability)
    return Question(about="overrule", text=reason, action=action) if reason else None


def _tell_left(scene: Scene, creature: Creature, name: str, pool: UsePool, only_to_correct: bool = False) -> None:
    """In place of what an earlier payment in the same reply said."""
    is_a_free_casting = name in scene.book.spells and any("slot" in key for key in creature.profile.pools)
    title = f"{name[0].upper()}{name[1:]}{' without a slot' * is_a_free_casting}: "
    notes = (each for each in scene.events if isinstance(each, Noted) and each.who.id == creature.id)
    earlier = [each for each in notes if each.text.startswith(title)]
    for each in earlier:
        each.text = ""
    if earlier or not only_to_correct:
        scene.tell(Noted(creature, f"{title}{left(scene, creature, name)} of {pool.most} left."))


def pay(scene: Scene, creature: Creature, name: str, ability: Ability) -> None:
    """A foe's uses are among its numbers, and are not told."""
    if is_counted(scene, creature, ability.takes):
        spend(scene, creature, ability.takes, _of_a_turn(ability))
    if key := pool_of(name, ability):
        spend(scene, creature, key, ability.costs)
        if (pool := _pool(creature, key)).per != "turn" and not creature.is_foe:
            _tell_left(scene, creature, key, pool)
            scene.tell(Happened(scene.now(creature), f"uses {name}", True, quiet=True))


def refund(scene: Scene, creature: Creature, name: str, ability: Ability) -> None:
    """Gives back the uses that `pay` took, and corrects what it told."""
    key = pool_of(name, ability)
    spend(scene, creature, key, -ability.costs)
    _tell_left(scene, creature, key, _pool(creature, key))


def _so_many(amount: int, pool: str) -> str:
    """`2 level 1 slots`, `1 pact slot` or `3 Focus Points`."""
    if pool.startswith("slot "):
        return count(amount, f"level {pool.removeprefix('slot ')} slot")
    return count(amount, pool) if pool.islower() else f"{amount} {pool.removesuffix('s' * (amount == 1))}"


def restore(scene: Scene, creature: Creature, name: str, amount: int) -> None:
    had = left(scene, creature, name)
    spend(scene, creature, name, -amount)
    if name in creature.profile.pools:
        scene.tell(Happened(scene.now(creature), f"regains {_so_many(left(scene, creature, name) - had, name)}", True))
        _tell_left(scene, creature, name, _pool(creature, name), only_to_correct=True)
    elif name in TURN:
        scene.tell(Happened(creature, f"gains {count(amount, TURN[name])}"))


def begin_turn(scene: Scene, creature: Creature) -> None:
    """A foe's recharge is rolled in silence, and shows on the GM's panel."""
    scene.spent.pop(creature.id, None)
    for name, spent in creature.health.spent.items():
        if (pool := _pool(creature, name)).recharge and die(6, scene.rng) >= pool.recharge:
            spend(scene, creature, name, -spent)


def after_rest(scene: Scene, creature: Creature, is_long: bool) -> None:
    for name, spent in scene.now(creature).health.spent.items():
        pool = _pool(creature, name)
        if name not in creature.profile.pools:  # It has lost the ability since.
            now = scene.now(creature)
            scene.put(now.but(now.health.but(spent={k: n for k, n in now.health.spent.items() if k != name})))
        elif is_long or pool.recharge or pool.per == "short rest":
            spend(scene, creature, name, -spent)
        elif pool.per == "day, and one at a short rest":
            spend(scene, creature, name, -1)


def feet_left(scene: Scene, creature: Creature) -> int:
    """Of this turn's movement. Each Dash adds its speed again, and a `leap` adds its feet once."""
    spent, speed = scene.spent.get(creature.id, {}), creature.profile.speed
    if creature.effects and spent.get("action") and creature.profile.stats.can(_MOVE_OR_ACT):
        return 0
    if creature.profile.stats.can("ride along") and holds.gripped_by(scene, creature):
        return 0
    leap = creature.profile.stats.of("leap").total if speed and creature.effects else 0
    return max(0, speed * (1 - spent.get("dash", 0)) + leap + spent.get("given feet", 0) - spent.get("feet", 0))


def give_move(scene: Scene, creature: Creature, how: str) -> None:
    """Half of its speed, beside the turn's movement: see `Ability.moves`."""
    if creature.id in scene.places and (feet := creature.profile.speed // 2):
        spent, is_safe = scene.spent.get(creature.id, {}), how.endswith("safely")
        safe = {"safe until": spent.get("feet", 0) + feet} if is_safe else {}
        scene.spent[creature.id] = spent | {"given feet": spent.get("given feet", 0) + feet} | safe
        scene.tell(Noted(creature, f"{creature.name} may move {feet} ft now{', and provoke no attack' * is_safe}."))


def safe_feet(scene: Scene, creature: Creature) -> int:
    """How far it can go from here, and provoke nobody."""
    spent = scene.spent.get(creature.id, {})
    return spent.get("safe until", 0) - spent.get("feet", 0)


def move(scene: Scene, creature: Creature, feet: int) -> None:
    spent = scene.spent.get(creature.id, {})
    scene.spent[creature.id] = spent | {"feet": spent.get("feet", 0) + feet}
