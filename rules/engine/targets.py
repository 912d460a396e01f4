"""An action's targets: finding them by what somebody typed, and whether it may be aimed at them."""

from collections.abc import Sequence

from rules.content.abilities import Ability
from rules.engine import effects, positions
from rules.engine.creature import Creature
from rules.engine.fight import Side
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.names import MAX_NAME, called, count, first_few, fold, squashed

_SIDES: dict[str, Side] = {"foes": "foes", "enemies": "foes", "party": "party", "allies": "party"}


def named(scene: Scene, text: str, by_gm: bool, hidden_first: bool = False) -> list[Creature]:
    """By a whole name, else all of a kind (`goblins`), else all on a side (`foes`).

    A kind means those in sight if there are any, or with `hidden_first`, the hidden.
    """
    seen, typed = scene.combatants(hidden_too=by_gm), squashed(text)
    if hidden_first:
        seen = [each for each in seen if each.hidden] or seen
    if exact := [each for each in seen if fold(each.name) == fold(text)]:
        return exact
    if not typed:
        return []
    if loose := [each for each in seen if squashed(each.name) == typed]:
        return loose
    kind, numbered, of_a_kind = scene.book.monsters.name_of(text[:MAX_NAME]), [], []
    for each in seen:
        if (monster := each.profile.monster) and not each.owner:  # `wolves` spares a companion that is one.
            stem = squashed(monster.short_name)
            if not each.hidden and typed == f"{stem}{scene.places[each.id].number}":
                numbered.append(each)
            elif typed in (stem, f"{stem}s") or kind == monster.name:
                of_a_kind.append(each)
    of_a_kind = [each for each in of_a_kind if not each.hidden] or of_a_kind
    return numbered or of_a_kind or (scene.combatants(_SIDES[typed]) if typed in _SIDES else [])


def partly_named(scene: Scene, text: str, by_gm: bool) -> list[Creature]:
    """Those whose names hold every word typed, such as `pudding`. The hidden count only if none in sight do."""
    by_name = {each.name: each for each in scene.combatants(hidden_too=by_gm)}
    found = [by_name[name] for name in called(text, by_name)]
    return [each for each in found if not each.hidden] or found


def check_targets(name: str, ability: Ability, actor: Creature, targets: Sequence[Creature]) -> None:
    is_a_risk_to_its_user = ability.harmless and ability.against and ability.feet == 0 and not ability.shape
    most = 0 if is_a_risk_to_its_user else ability.shots or ability.targets
    if not most and any(target.id != actor.id for target in targets):
        is_by_hand = ability.feet and not ability.effects  # As a Message is, which does go to another.
        why = "needs no target here, as the table applies it" if is_by_hand else "is not aimed at another creature"
        raise RuleError(f"{name} {why}. Leave the target out.")
    if reason := too_many(name, ability, actor, targets):
        raise RuleError(f"{reason} Name fewer.")


def too_many(name: str, ability: Ability, actor: Creature, targets: Sequence[Creature]) -> str:
    """Why it cannot reach all who are named; empty if it can."""
    most = ability.shots or ability.targets
    if most and ability.with_user and all(each.id != actor.id for each in targets):
        most -= 1  # Its user is one of them.
    if most and not ability.area and len(targets) > most:
        return f"{name} reaches {count(most, 'target')} here, and {len(targets)} are named."
    return ""


def in_shares(targets: Sequence[Creature], shares: Sequence[str]) -> Sequence[Creature]:
    """Each as often as it was named, for darts or attacks to go to in turn."""
    by_id = {each.id: each for each in targets}
    return [by_id[key] for key in shares if key in by_id] or targets


def require_another(name: str, ability: Ability, actor: Creature, targets: Sequence[Creature]) -> None:
    """For one that never works on its user, whom a harmless one means if nobody is named."""
    if ability.others_only and (targets or ability.harmless) and all(each.id == actor.id for each in targets):
        raise RuleError(f"{name} is for somebody else. Name them as the target.")


def require_alive(targets: Sequence[Creature]) -> None:
    """Before something is spent on them."""
    if targets and all(each.health.dead for each in targets):
        raise RuleError(f"{first_few([each.name for each in targets])} {'are' if targets[1:] else 'is'} dead already.")


def meant(ability: Ability, actor: Creature, targets: Sequence[Creature]) -> Sequence[Creature]:
    """With no target named, what is harmless lands on its user."""
    if ability.with_user and all(each.id != actor.id for each in targets):
        return [actor, *targets]
    return [actor] if not ability.targets or (ability.harmless and not targets) else targets


def situations(scene: Scene, actor: Creature, target: Creature) -> frozenset[str]:
    """Those of `stats.SITUATIONS` that hold, and who and what the target is."""
    conditions, has_an_ally = target.profile.conditions, positions.has_an_ally_beside(scene, actor, target)
    states = target.profile.states
    holding = {
        "an ally beside": has_an_ally,
        "an opening": has_an_ally or (conditions and target.profile.stats.source("no", "dex bonus", "dex")),
        "bloodied": 2 * scene.now(actor).hp <= actor.max_hp,
        "a bloodied target": 2 * target.hp <= target.max_hp,
        "a hurt target": target.hp < target.max_hp,
        "a prone target": "prone" in states,
        "a grappled target": "held" in states,
        "a held target": target.effects and _is_gripped_by(target, actor),
        "a target in mundane armor": target.profile.wears_mundane_armor,
        "your mark": any(each.marks and each.source == actor.id for each in target.effects),
    }
    return target.profile.types.union([target.occasion], (name for name, holds in holding.items() if holds))


def _is_gripped_by(creature: Creature, holder: Creature) -> bool:
    own = (each for each in creature.effects if each.source == holder.id)
    return is_held_by(creature, holder) or any(effects.is_a_grip(creature.profile, each) for each in own)


def is_held_by(creature: Creature, holder: Creature) -> bool:
    return "held" in creature.profile.states_from(*(each.name for each in creature.effects if each.source == holder.id))


def sees(actor: Creature, target: Creature | None) -> bool:
    """With no target, whether it sees at all. Distance and darkness are for the table."""
    own, other = actor.profile, target and target.profile
    is_unseen = other and "invisible" in other.states and not other.stats.source("immune", "invisible")
    sees_through = own.sense("truesight") or own.stats.can("see invisible")
    return bool(own.sense("blindsight") or ("blind" not in own.states and (sees_through or not is_unseen)))


def lacks_sight(actor: Creature, ability: Ability, targets: Sequence[Creature]) -> bool:
    """For one that needs it: of its targets, or else of a place. Nobody has to see themselves."""
    if ability.area or not ability.targets:
        return not sees(actor, None)
    return not all(sees(actor, each) for each in targets if each.id != actor.id)
