"""Damage, healing and death saves."""

from collections.abc import Sequence

from rules import dice
from rules.character.model import MAX_AMOUNT
from rules.content.modifiers import Modifier
from rules.errors import RuleError
from rules.names import count
from rules.play import effects
from rules.play.blows import Blow, Contest, Harm, Impact
from rules.play.creature import Creature
from rules.play.events import Buffered, Healed, Hurt, Offered, Saved, Unaffected
from rules.play.hero import DEATH_SAVES, Hero
from rules.play.scene import Played, Scene, Setting


def require_hit_points(creature: Creature, even_dead: bool = False) -> None:
    if isinstance(creature, Hero):
        creature.require_playable()
        if not creature.max_hp and creature.sheet.scores_only:
            raise RuleError(f"{creature.name} has no hit points yet. Its player gives it some: /character set hp 24")
        if not creature.max_hp:
            raise RuleError(
                f"{creature.name} has no Hit Die, and so no hit points. Get a Hit Die with /skill or /train."
            )
    if creature.health.dead and not even_dead:
        raise RuleError(f"{creature.name} is dead. Only a GM's healing with /hp, or magic, brings the dead back.")


def _protections(creature: Creature, harm: Harm) -> Sequence[Modifier]:
    targets = (harm.type,) if harm.weapon is None else ("weapons", *harm.weapon[:1])
    return creature.stats.of(*targets, occasions=harm.weapon or ()).parts


def reduced(scene: Scene, creature: Creature, harm: Harm, halved: bool, reasons: list[str]) -> int:
    """One type of damage after halving, immunity, the best resistance, and vulnerability."""
    amount, protections = max(0, harm.amount), _protections(scene.now(creature), harm)
    halving = [each.source for each in protections if each.how == "half"][:1]
    for reason in ["halved", *halving] if halved else halving:
        amount //= 2
        reasons.append(reason)

    def stops(shield: Modifier) -> int:
        effect = effects.held(scene.now(creature), shield.source)
        most = effect.soaks if effect and effect.soaks else amount
        return min(amount, most, shield.amount if shield.how == "resist" else amount)

    best = max((each for each in protections if each.how in ("immune", "resist")), key=stops, default=None)
    if best and (stopped := stops(best)):
        amount -= stopped
        reasons.append(best.source)
        now = scene.now(creature)
        if (effect := effects.held(now, best.source)) and effect.soaks:
            left = effect.but(soaks=effect.soaks - stopped)
            scene.put(now.but(effects=[left if each is effect else each for each in now.effects]))
    if amount and any(each.how == "vulnerable" for each in protections):
        amount += amount // 2
        reasons.append("vulnerable")
    return amount


def hurt(scene: Scene, creature: Creature, impact: Impact) -> int:
    """Returns the damage that got through."""
    before, reasons = scene.now(creature), list[str]()
    amounts = [(harm, reduced(scene, creature, harm, impact.halved, reasons)) for harm in impact.damage]
    amount, creature = sum(each for _, each in amounts), scene.now(creature)
    if impact.spares:
        amount = min(amount, max(0, creature.hp - 1) + creature.health.temporary)
    absorbed = min(creature.health.temporary, amount)
    creature = creature.but(creature.health.but(temporary=creature.health.temporary - absorbed))
    if wound := amount - absorbed:
        if wound < creature.hp:
            health = creature.at(creature.hp - wound)
        elif impact.knocks_out and creature.hp:
            health = creature.at(0, stable=True)
        else:
            types = {word for harm, each in amounts if each for word in (harm.type, *(harm.weapon or ()))}
            health = creature.at_zero(0 if impact.never_kills else wound - creature.hp, impact.critical, types)
        creature = creature.but(health)
    effects.update(scene, creature, Hurt(creature, before, impact.damage, amount, tuple(dict.fromkeys(reasons))))
    effects.end_where(scene, creature, lambda effect: effect.soaks == 0 or (amount and "damage" in effect.ends_on))
    for effect in scene.now(creature).effects:
        if amount and effect.sustained == "concentration":
            test = Contest(against="will", dc=10 + amount)
            lose = Blow(name="Broken concentration", hit=Impact(ends=(effect.name,)), contests=(test,))
            scene.tell(Offered(scene.now(creature), lose))
    return amount


def heal(scene: Scene, creature: Creature, amount: int, faces: Sequence[int] = (), sides: int = 0) -> None:
    """`faces` are the Hit Dice that it spent for this."""
    before = scene.now(creature)
    health = before.at(before.hp + amount) if amount else before.health
    if isinstance(before, Hero):
        health = health.but(hit_dice_spent=health.hit_dice_spent + len(faces))
    healed = before.but(health)
    effects.update(scene, healed, Healed(healed, before, tuple(faces), sides))
    if amount:
        effects.trigger(scene, creature, "healing")


def spend_hit_dice(scene: Scene, creature: Creature, most: int, sides: int, halves: int = 2) -> None:
    """One at a time, stopping at full health."""
    creature = scene.now(creature)
    most = min(most, creature.hit_dice_left if isinstance(creature, Hero) else creature.hit_dice)
    faces, total = list[int](), 0
    while creature.hp + total * halves // 2 < creature.max_hp and len(faces) < most:
        faces.append(dice.roll(f"1d{sides}", scene.rng).total)
        total += max(0, faces[-1] + creature.modifiers["con"])
    heal(scene, creature, total * halves // 2, faces, sides)


def set_hit_points(scene: Scene, creature: Creature, hp: int) -> None:
    """Past every protection, temporary hit points included."""
    before = scene.now(creature)
    if hp >= before.hp:
        return heal(scene, before, hp - before.hp)
    lowered = before.but(before.at(hp) if hp else before.at_zero(0, False, ()))
    return effects.update(scene, lowered, Hurt(lowered, before, (), before.hp - hp))


def change_temporary(scene: Scene, creature: Creature, amount: int) -> None:
    """They do not stack: the higher amount stays. A negative amount takes some away."""
    before = scene.now(creature)
    had = before.health.temporary
    changed = before.but(
        before.health.but(temporary=min(max(had, amount), MAX_AMOUNT) if amount >= 0 else max(0, had + amount))
    )
    effects.update(scene, changed, Buffered(changed, before, amount))


def stabilize(scene: Scene, creature: Creature) -> None:
    creature = scene.now(creature)
    if creature.state == "dying":
        effects.update(scene, creature.but(creature.at(0, stable=True)))
    else:
        scene.tell(Unaffected(creature, "not dying"))


def death_save(setting: Setting, hero: Hero) -> Played:
    require_hit_points(hero)
    if hero.state != "dying":
        reason = f"has {count(hero.hp, 'hit point')}" if hero.hp else "is stable"
        raise RuleError(f"{hero.name} {reason}. Death saves are for a character dying at 0.")
    scene, d20, health = Scene(setting, [hero]), dice.roll("1d20", setting.rng).total, hero.health
    if d20 == 20:
        health = hero.at(1)
    elif d20 < 10:
        health = hero.failing(2 if d20 == 1 else 1)
    elif health.successes + 1 == DEATH_SAVES:
        health = hero.at(0, stable=True)
    else:
        health = hero.at(0, successes=health.successes + 1, failures=health.failures)
    effects.update(scene, hero.but(health), Saved(hero.but(health), hero, d20))
    return scene.played()
