"""A roll that a GM asks of everyone, and the damage for those who fail it."""

from rules.character.model import MAX_AMOUNT
from rules.engine import checks, effects, hits
from rules.engine.actions import Action
from rules.engine.character import Hero
from rules.engine.events import Defended, Happened
from rules.engine.monster import check_dc
from rules.engine.outcomes import Damage, DefenceDue, HitOutcome, PendingHit
from rules.engine.rolls import once
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.model import Model


class GroupRoll(Model):
    check: str
    """A defence, an attribute or a skill."""
    dc: int | None = None
    damage: Damage | None = None
    halves: bool = False


def ask_for(scene: Scene, check: str, dc: int | None, damage: str | None) -> GroupRoll:
    """Its damage is rolled once, for all."""
    check_dc(dc)
    words, name = scene.book.vocabulary, scene.game.character.roll_named(scene.book, check)
    if not damage:
        return GroupRoll(check=name, dc=dc)
    if dc is None:
        raise RuleError("Damage goes to those who fail, so give a dc too, as in dc:15")
    spec = words.damage_against(damage, words.defence_named(name))
    amount = min(max(0, once(spec.dice, scene.rng).total), MAX_AMOUNT)
    return GroupRoll(check=name, dc=dc, damage=Damage(amount, spec.type), halves=spec.on_miss == "half")


def undergo(scene: Scene, hero: Hero, asked: GroupRoll) -> tuple[int | None, bool | None]:
    """Returns its total, and whether it succeeded. One who cannot make the check fails it, with no total."""
    profile = hero.profile
    profile.require_playable()
    if hero.state == "dead":
        raise RuleError(f"{hero.name} is dead, and rolls nothing.")
    hit = HitOutcome((asked.damage,) if asked.damage else ())
    miss = HitOutcome(hit.damage, halved=True) if asked.halves else None
    if (defence := profile.words.defence_named(asked.check)) and profile.rolls(defence):
        if asked.dc is None:
            return checks.defend(scene, hero, Action(kind="defend", name=asked.check)).total, None
        hits.answer(scene, hero, [PendingHit("", hit, defences=(DefenceDue(defence, asked.dc),), miss=miss)])
        defended = next(event for event in scene.events if isinstance(event, Defended))
        return defended.check.total, defended.held
    needs = profile.needs_for_check(profile.check(asked.check).name)
    causes = [each.source for each in effects.forbids(profile, needs)] if needs is not None else []
    if hero.state != "up" or causes:
        why = f"under {causes[0]}" if causes else "while down"
        scene.tell(Happened(hero, f"cannot roll {asked.check} {why}, and fails"))
        total, success = None, False
    else:
        rolled = checks.check(scene, hero, Action(kind="check", name=asked.check, dc=asked.dc))
        total, success = rolled.total, bool(rolled.success)
    if asked.damage and (taken := miss if success else hit):
        hits.apply(scene, hero, taken)
    return total, None if asked.dc is None and total is not None else success
