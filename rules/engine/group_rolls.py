"""A roll that a GM asks of everyone, and the damage for those who fail it."""

from rules.character.model import MAX_AMOUNT, Health
from rules.content.monsters import Monster
from rules.engine import checks, effects, hits, manual
from rules.engine.actions import Action
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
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
    targets: tuple[str, ...] = ()
    """For a trap: the ids of those who roll. With none, everyone does."""
    effect: str = ""
    """What a failure brings, as it was typed."""


def ask_for(scene: Scene, check: str, dc: int | None, damage: str | None, effect: str = "") -> GroupRoll:
    """Its damage is rolled once, for all."""
    check_dc(dc)
    words, name = scene.book.vocabulary, scene.game.character.roll_named(scene.book, check)
    if (damage or effect) and dc is None:
        raise RuleError(f"{'Damage' if damage else 'The effect'} goes to those who fail, so give a dc too, as in dc:15")
    if effect:  # A slip in it is for the GM to hear of, and not for whoever rolls.
        anyone = Creature("", "Anyone", scene.game.monster(scene.book, Monster(name="Anyone")), Health())
        manual.effects_for(scene.copy(), None, [anyone], *manual.split_effect(effect))
    if not damage:
        return GroupRoll(check=name, dc=dc, effect=effect)
    spec = words.damage_against(damage, words.defence_named(name))
    amount = min(max(0, once(spec.dice, scene.rng).total), MAX_AMOUNT)
    return GroupRoll(check=name, dc=dc, damage=Damage(amount, spec.type), halves=spec.on_miss == "half", effect=effect)


def undergo(scene: Scene, hero: Creature, asked: GroupRoll) -> tuple[int | None, bool | None]:
    """Returns its total, and whether it succeeded. One who cannot make the check fails it, with no total."""
    profile = hero.profile
    if isinstance(profile, CharacterProfile):
        profile.require_playable()
    if hero.state == "dead":
        raise RuleError(f"{hero.name} is dead, and rolls nothing.")
    hit = HitOutcome((asked.damage,) if asked.damage else ())
    if asked.effect:
        hit.effects = manual.effects_for(scene, None, [hero], *manual.split_effect(asked.effect))[0].hit.effects
    miss = HitOutcome(hit.damage, halved=True) if asked.halves else None
    if (defence := profile.words.defence_named(asked.check)) and (profile.rolls(defence) or not hero.is_character):
        if asked.dc is None:
            return checks.defend(scene, hero, Action(kind="defend", name=asked.check)).total, None
        hits.answer(scene, hero, [PendingHit("", hit, defences=(DefenceDue(defence, asked.dc),), miss=miss)])
        rolls = (event for event in scene.events if isinstance(event, Defended) and event.who.id == hero.id)
        return next(((each.check.total, each.held) for each in rolls), (None, False))
    needs = profile.needs_for_check(profile.check(asked.check).name)
    causes = [each.source for each in effects.forbids(profile, needs)] if needs is not None else []
    if hero.state != "up" or causes:
        why = f"under {causes[0]}" if causes else "while down"
        scene.tell(Happened(hero, f"cannot roll {asked.check} {why}, and fails"))
        total, success = None, False
    else:
        rolled = checks.check(scene, hero, Action(kind="check", name=asked.check, dc=asked.dc))
        total, success = rolled.total, bool(rolled.success)
    if (asked.damage or asked.effect) and (taken := miss if success else hit):
        hits.apply(scene, hero, taken)
    return total, None if asked.dc is None and total is not None else success
