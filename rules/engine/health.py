"""Damage, healing and death saves."""

from collections.abc import Sequence
from dataclasses import replace

from rules.character.effect import Effect
from rules.character.model import MAX_AMOUNT
from rules.content import formulas
from rules.content.modifiers import Modifier
from rules.engine import auras, effects, expiring
from rules.engine.creature import DEATH_SAVES, WITHERED, Creature
from rules.engine.events import DeathSaved, Happened, Healed, HealthChanged, Hurt
from rules.engine.outcomes import Damage, DefenceDue, HitOutcome, PendingHit
from rules.engine.profile import Profile, remembered
from rules.engine.rolls import die, roll_check
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.names import count

_DEATH_SAVE_DC = 10


def require_hit_points(creature: Creature, even_dead: bool = False) -> None:
    if not creature.max_hp:
        raise RuleError(creature.profile.words.no_hit_points.format(name=creature.name))
    if creature.health.dead and not even_dead:
        raise RuleError(f"{creature.name} is dead. Only a GM's healing with /hp, or magic, brings the dead back.")


@remembered
def _protections(profile: Profile, kind: str, weapon: tuple[str, ...] | None) -> Sequence[Modifier]:
    targets = ("all", kind) if weapon is None else ("all", "weapons", *weapon[:1])
    return profile.stats.of(*targets, occasions=weapon or ()).parts


def _reduced(scene: Scene, creature: Creature, damage: Damage, halved: bool, reasons: list[str]) -> int:
    """One type of damage after halving, immunity, the best resistance, and vulnerability."""
    amount, protections = max(0, damage.amount), _protections(creature.profile, damage.type, damage.weapon)
    if not (protections or halved):
        return amount
    halving = [each.source for each in protections if each.how == "half" and not damage.is_irresistible][:1]
    before, after = ([], halving) if creature.profile.words.reduces_before_halving else (halving, [])
    for reason in ["halved", *before] if halved else before:
        amount //= 2
        reasons.append(reason)
    creature = scene.now(creature)

    def stops(shield: Modifier) -> int:
        effect = creature.effect(shield.source)
        most = effect.soaks if effect and effect.soaks is not None else amount
        return min(amount, most, shield.amount if shield.how == "resist" else amount)

    best = max((each for each in protections if each.how in ("immune", "resist")), key=stops, default=None)
    if best and (stopped := stops(best)):
        amount -= stopped
        reasons.append(best.source)
        if (effect := creature.effect(best.source)) and effect.soaks:
            left = effect.but(soaks=effect.soaks - stopped)
            scene.put(creature.but(effects=[left if each is effect else each for each in creature.effects]))
    if amount and after:
        amount //= 2
        reasons += after
    if amount and any(each.how == "vulnerable" for each in protections):
        amount = amount * creature.profile.words.vulnerable_percent // 100
        reasons.append("vulnerable")
    return amount


def felt(scene: Scene, creature: Creature, outcome: HitOutcome, kind: str) -> int:
    """How much of one type of damage would get through. Nothing is changed."""
    return sum(_reduced(scene.copy(), creature, e, outcome.halved, []) for e in outcome.damage if e.type == kind)


def _after_blocking(scene: Scene, creature: Creature, outcome: HitOutcome, reasons: list[str]) -> HitOutcome:
    """What a reaction takes off comes after a save's halving, and before any resistance."""
    own = [each for each in scene.blocked if each.target == creature.id]
    if not own:
        return outcome
    scene.blocked = tuple(each for each in scene.blocked if each not in own)
    reasons += [*["halved"] * outcome.halved, *(each.name for each in own)]
    left, halvings, kept = sum(each.amount or 0 for each in own), sum(each.amount is None for each in own), []
    odd = 0  # The whole is halved, so what is left over from one type goes with the next.
    for damage in outcome.damage:
        amount = damage.amount // 2 if outcome.halved else damage.amount
        taken, odd = divmod(max(0, amount - left) + odd, 2**halvings)
        kept.append(replace(damage, amount=taken))
        left = max(0, left - amount)
    return replace(outcome, damage=tuple(kept), halved=False)


def _is_saved_against(effect: Effect, source: str) -> bool:
    """After damage from the creature with that id."""
    moment = effect.save.at if effect.save else ""
    return moment.endswith("damage") and not (moment.endswith("another's damage") and source == effect.source)


def _raising_curse(creature: Creature) -> Effect | None:
    return next((each for each in creature.effects if each.rises_with), None)


def _rise(scene: Scene, creature: Creature, curse: Effect) -> None:
    """A lycanthrope's victim changes, in place of dropping."""
    scene.tell(Happened(creature, f"does not drop, as {curse.name} takes over. The GM now says what it does", True))
    effects.end(scene, creature, curse)
    for each in curse.worsens:
        effects.begin(scene, creature, each)


def hurt(scene: Scene, creature: Creature, outcome: HitOutcome, source: str = "") -> int:
    """Returns the damage that got through. `source` is the id of whoever dealt it."""
    before = scene.now(creature)
    reasons: list[str] = []
    arriving = _after_blocking(scene, before, outcome, reasons) if scene.blocked else outcome
    amounts = [_reduced(scene, before, damage, arriving.halved, reasons) for damage in arriving.damage]
    amount, creature = sum(amounts), scene.now(creature)
    if outcome.spares:
        amount = min(amount, max(0, creature.hp - 1) + creature.health.temporary)
    if absorbed := min(creature.health.temporary, amount):
        creature = creature.but(creature.health.but(temporary=creature.health.temporary - absorbed))
    curse = None
    if wound := amount - absorbed:
        drops = 0 < creature.hp <= wound and not (outcome.knocks_out and creature.profile.words.knocked_out_at)
        ward = creature.profile.stats.source("can", "cheat death") if drops else ""
        endured = creature.profile.endures(scene, creature, amount, outcome) if drops and not ward else 0
        if (now := scene.now(creature)) is not before:  # Enduring may have cost it something.
            creature = creature.but(creature.health.but(spent=now.health.spent), now.effects)
        if wound < creature.hp:
            health = creature.at(creature.hp - wound)
        elif ward:
            creature = creature.but(effects=[each for each in creature.effects if each.name != ward])
            health, reasons = creature.at(1), [*reasons, f"{ward}, which ends"]
        elif endured:
            health = creature.at(endured)
        elif drops and (curse := _raising_curse(creature)):
            health = creature.at(curse.rises_with)
        elif outcome.if_dropped and outcome.if_dropped.stabilizes and creature.hp and not creature.is_character:
            health = creature.at(0)
        elif outcome.knocks_out and creature.hp:
            health = creature.at(left := creature.profile.words.knocked_out_at, stable=not left)
        else:
            felt = (damage for damage, each in zip(outcome.damage, amounts, strict=True) if each)
            types = {word for damage in felt for word in (damage.type, *(damage.weapon or ()))}
            excess = 0 if outcome.never_kills else wound - creature.hp
            health = creature.profile.at_zero(creature, excess, outcome.critical, types)
        if kinds := creature.profile.lethal_types:
            new = sum(each for damage, each in zip(outcome.damage, amounts, strict=True) if damage.type in kinds)
            old = min(before.health.lethal, before.health.damage)  # Magic may have healed some.
            health = health.but(lethal=min(old + min(new, wound), health.damage))
        creature = creature.but(health)
    effects.update(scene, creature, Hurt(creature, before, "", outcome.damage, amount, tuple(dict.fromkeys(reasons))))
    if curse:
        _rise(scene, creature, curse)
    if outcome.knocks_out and before.hp and wound >= before.hp and creature.hp:
        effects.inflict(scene, creature, creature.profile.words.down)
    creature.profile.after_damage(scene, scene.now(creature), outcome, before.hp)
    for effect in scene.now(creature).effects:
        if effect.soaks == 0 or ("damage" in effect.ends_on and (amount or effect.name in reasons)):
            effects.end(scene, creature, effect)
        elif amount and effect.sustained == "concentration":
            if creature.profile.stats.can("keep concentrating", [effect.stem.lower()]):
                continue
            words = creature.profile.words
            dc = min(max(10, amount // 2), 30) if words.concentration_by_half else 10 + amount
            broken = PendingHit("Broken concentration", HitOutcome(ends=(effect.title,)))
            broken.defences, broken.occasions = (DefenceDue(words.concentration, dc),), frozenset(["concentration"])
            scene.later.append((creature.id, broken))
        elif amount and _is_saved_against(effect, source) and creature.state != "dead":
            expiring.save_again(scene, creature, effect, after_damage=True)
    return amount


def heal(scene: Scene, creature: Creature, amount: int, faces: Sequence[int] = (), sides: int = 0) -> None:
    """`faces` are the Hit Dice that it spent for this. Only a character keeps count of those."""
    before = scene.now(creature)
    if not before.health.dead and (source := before.profile.stats.source("no", "healing")):
        return scene.tell(Happened(before, f"cannot heal under {source}"))
    health = before.at(before.hp + amount) if amount else before.health
    if faces and before.is_character:
        health = health.but(hit_dice_spent=health.hit_dice_spent + len(faces))
    healed = before.but(health)
    effects.update(scene, healed, Healed(healed, before, "", tuple(faces), sides))
    if amount:
        effects.trigger(scene, creature, "healing")
    return None


def cheats_death(scene: Scene, creature: Creature) -> bool:
    """Spends its Death Ward, if it has one."""
    creature = scene.now(creature)
    if ward := creature.effect(creature.profile.stats.source("can", "cheat death")):
        scene.tell(Happened(creature, f"is kept alive by {ward.name}"))
        effects.end(scene, creature, ward)
    return ward is not None


def elapse(scene: Scene, creature: Creature, rounds: int) -> None:
    """Time passes outside a fight. What heals it each turn gives its average for each round that it lasts."""
    for effect in scene.now(creature).effects:
        lasted = rounds if effect.rounds is None else min(rounds, effect.rounds)
        if effect.regains and lasted and (now := scene.now(creature)).health.damage and not now.health.dead:
            heal(scene, now, min(int(formulas.mean(effect.regains) * lasted), now.max_hp - now.hp))
    expiring.elapse(scene, creature, rounds)


def in_place_of_0(scene: Scene, creature: Creature) -> int:
    """The hit points that a ward, a character's feature or a curse leaves it, when it is dropped with no damage."""
    if cheats_death(scene, creature):
        return 1
    left = creature.profile.endures(scene, scene.now(creature), 0, HitOutcome()) if creature.is_character else 0
    if not left and (curse := _raising_curse(creature)):
        _rise(scene, creature, curse)
        return curse.rises_with
    return left


def wither(scene: Scene, creature: Creature, amount: int) -> None:
    """Lowers its maximum, and its hit points only if they are above that. At 0 it dies, unless it is warded."""
    before = scene.now(creature)
    if amount >= before.max_hp:
        return None if cheats_death(scene, before) else effects.update(scene, before.but(before.at(0, dead=True)))
    scene.put(before.but(before.health.but(damage=max(0, before.health.damage - amount))))
    scene.put((now := scene.now(before)).but(effects=effects.with_added(now, WITHERED, Modifier("max hp", -amount))))
    return scene.tell(HealthChanged(scene.now(before), before, f"loses {amount} from its maximum hit points"))


def spend_hit_dice(scene: Scene, creature: Creature, most: int, sides: int, halves: int = 2) -> None:
    """One at a time, stopping at full health."""
    creature, faces, total = scene.now(creature), list[int](), 0
    while creature.hp + total * halves // 2 < creature.max_hp and len(faces) < min(most, creature.hit_dice_left):
        faces.append(die(sides, scene.rng))
        total += max(0, faces[-1] + creature.profile.modifiers["con"])
    heal(scene, creature, total * halves // 2, faces, sides)


def set_hit_points(scene: Scene, creature: Creature, hp: int) -> None:
    """Past every protection, temporary hit points included."""
    before = scene.now(creature)
    if hp >= before.hp:
        return heal(scene, before, min(hp, before.max_hp) - before.hp)
    lowered = before.but(before.at(hp) if hp else before.profile.at_zero(before, 0, False, set()))
    return effects.update(scene, lowered, Hurt(lowered, before, amount=before.hp - hp))


def change_temporary(scene: Scene, creature: Creature, amount: int) -> None:
    """They do not stack: the higher amount stays. A negative amount takes some away."""
    before, had = scene.now(creature), scene.now(creature).health.temporary
    if amount > 0 and not before.profile.form and (source := before.profile.stats.source("no", "temporary hit points")):
        return scene.tell(Happened(before, f"cannot gain temporary hit points under {source}"))
    has = min(max(had, amount), MAX_AMOUNT) if amount >= 0 else max(0, had + amount)
    if amount < 0:
        words = f"loses {count(had - has, 'temporary hit point')}"
    elif had and had >= amount:
        words = f"keeps {count(had, 'temporary hit point')}: they do not stack, so the higher amount stays"
    else:
        words = f"gains {count(has, 'temporary hit point')}" + (f", in place of {had}" if had else "")
    changed = before.but(before.health.but(temporary=has))
    return effects.update(scene, changed, HealthChanged(changed, before, words))


def stabilize(scene: Scene, creature: Creature) -> None:
    creature = scene.now(creature)
    if creature.state == "dying":
        effects.update(scene, creature.but(creature.at(0, stable=True)))
    else:
        scene.tell(Happened(creature, "is not dying, so nothing changes"))


def death_save(scene: Scene, creature: Creature) -> None:
    """In a fight, a character rolls one a round."""
    require_hit_points(creature)
    if creature.state != "dying":
        reason = f"has {count(creature.hp, 'hit point')}" if creature.hp else "is stable"
        raise RuleError(f"{creature.name} {reason}. Death saves are for a character dying at 0.")
    if scene.fight and creature.id in scene.places:
        if creature.id in scene.fight.saved:
            raise RuleError(f"{creature.name} has rolled this round's death save. The next is in the next round.")
        scene.fight = scene.fight.but(saved=(*scene.fight.saved, creature.id))
    bonus = auras.with_auras(scene, creature, creature.profile.death_save, frozenset())
    check = roll_check(bonus, _DEATH_SAVE_DC, scene.rng)
    effects.trigger(scene, creature, "save")
    creature = scene.now(creature)  # An answer to the roll may have cost it something.
    health, failure = creature.health, None
    d20, total = (
        check.d20.natural,
        f"{check.total}{f' (d20: {check.d20.natural})' * (check.total != check.d20.natural)}",
    )
    if d20 >= 20 - creature.profile.stats.of("rally range").total:
        health, result = creature.at(1), "1 hit point"
    elif not check.lands:
        failure = check
        health, result = (creature.failing(2), "two failures") if d20 == 1 else (creature.failing(1), "a failure")
    elif health.successes + 1 == DEATH_SAVES:
        health, result = creature.at(0, stable=True), "a success"
    else:
        health, result = creature.at(0, successes=health.successes + 1, failures=health.failures), "a success"
    after = creature.but(health)
    effects.update(scene, after, DeathSaved(after, creature, f"rolls a death save of {total}: {result}", failure))
