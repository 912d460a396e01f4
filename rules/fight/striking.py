"""A monster attacks, or uses an ability. Characters defend by rolling; between monsters, the party's side rolls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rules.character.model import MAX_AMOUNT
from rules.content import durations
from rules.content.abilities import Ability, DamageSpec, Defence
from rules.content.modifiers import Modifier
from rules.content.monsters import ROLLS_LESS, MonsterAbility
from rules.errors import RuleError
from rules.fight.npc import Npc
from rules.names import Index
from rules.play import by_hand, effects, landing
from rules.play.blows import Blow, Contest, Harm, Impact
from rules.play.creature import Creature
from rules.play.events import Clashed, Rolled, Threatened, Unaffected
from rules.play.hero import Hero
from rules.play.rolls import Options, mirrored, roll_check
from rules.play.scene import Played, Scene, Setting
from rules.play.spellwork import Roller, Spellwork
from rules.play.stats import Stat
from rules.play.tactics import typed_damage

MAX_DC = 100
_PHYSICAL = ("", "bludgeoning", "piercing", "slashing")


@dataclass(frozen=True, slots=True)
class Strike:
    """What a GM says of it. Whatever is left out is the monster's own."""

    ability: str | None = None
    against: Defence | None = None
    dc: int | None = None
    damage: str | None = None
    effect: str | None = None
    """A name, and perhaps a length of time: `stunned 2 rounds`."""


def check_dc(dc: int | None) -> None:
    if dc is not None and not 0 <= dc <= MAX_DC:
        raise RuleError(f"A dc runs from 0 to {MAX_DC}, as in dc:15")


def typed_harm(text: str, against: str | None) -> DamageSpec:
    """`6d6 fire`. A defence of Reflexes halves it."""
    notation, kind = typed_damage(text.strip().removeprefix("-"), "Damage")
    return DamageSpec(dice="0", type=kind, on_miss="half" if against == "reflexes" else "nothing").but(dice=notation)


def _split_effect(text: str) -> tuple[str, str | None]:
    found = re.fullmatch(r"(.+?)[\s,(]+(?:for )?((?:[0-9]|d[0-9]|an? ).*?)\)?", text.strip())
    if found:
        try:
            durations.parts(found[2])
        except RuleError:
            return text, None
        return found[1], found[2]
    return text, None


def _ability(attacker: Npc, strike: Strike) -> tuple[str, MonsterAbility]:
    """Its name, and what it does with the GM's changes. A plain attack has no name."""
    name, ability = "", MonsterAbility(against="ac")
    if strike.ability and strike.ability.strip().lower() != "attack":
        if not attacker.monster.abilities:
            raise RuleError(f"{attacker.name} has no abilities. Describe one with against, dc, damage and effect.")
        name = Index(f"ability of {attacker.name}", {n: n for n in attacker.monster.abilities}).find(strike.ability)
        ability = attacker.monster.abilities[name]
    against = strike.against or ability.against
    if strike.damage:
        harm = typed_harm(strike.damage, against)
        ability = ability.but(
            damage=ability.damage.but(dice=harm.dice, type=harm.type or ability.damage.type) if ability.damage else harm
        )
    elif not name and (against in ("ac", "touch") or not strike.effect):
        ability = ability.but(damage=typed_harm(attacker.damage_roll(), against))
    return name, ability.but(against=against, dc=ability.dc if strike.dc is None else strike.dc)


def clash(rolling: Stat, standing: Stat) -> tuple[Stat, int]:
    """Between two fixed numbers: what is added to the d20, and what that must reach."""
    return rolling.plus(Modifier("", -ROLLS_LESS, "to roll it"), *mirrored(standing)), standing.total


class _Striking:
    def __init__(self, scene: Scene, attacker: Npc, strike: Strike) -> None:
        self.scene, self.attacker, self.strike = scene, attacker, strike
        self.name, self.ability = _ability(attacker, strike)
        damage, grant = self.ability.damage, self.ability.effect
        self.working = Ability().but(
            damage=(damage,) if damage else (),
            effects=(grant,) if grant and not strike.effect else (),
            kills=self.ability.kills,
        )
        self.roller = Roller(scene, attacker, Spellwork(self.name or attacker.name, self.working, attacker.hit_dice))
        self.by_weapon = self.ability.against == "ac"

    def _number(self) -> Stat:
        """What a defence against it must reach."""
        attacker, ability = self.scene.now(self.attacker), self.ability
        if ability.against in ("ac", "touch"):
            stat = attacker.attack()
            return stat if ability.dc is None else stat.plus(Modifier("", ability.dc - stat.total, "as given"))
        return Stat().plus(Modifier("", attacker.monster.dc_of(ability), "DC"))

    def _impact(self, impact: Impact) -> Impact:
        def harm(each: Harm) -> Harm:
            weapon = (each.type,) if self.by_weapon and each.type in _PHYSICAL else None
            return each.but(amount=min(each.amount, MAX_AMOUNT), weapon=weapon)

        return impact.but(damage=tuple(map(harm, impact.damage)))

    def blow(self, target: Creature) -> Blow:
        hit = self._impact(self.roller.impact(self.working, self.working, target))
        if self.strike.effect:
            name, duration = _split_effect(self.strike.effect)
            [(_, given)], _ = by_hand.effect_blows(self.scene.setting, self.attacker, [target], name, duration, None)
            hit = hit.but(effects=given.hit.effects)
        miss = self.roller.lesser(self.working, target, second=False)
        made = ("melee", "weapons") if self.by_weapon and not self.name else ()
        return Blow(
            name=f"{self.attacker.name}'s {self.name}" if self.name else self.attacker.name,
            source=self.attacker.id,
            hit=hit,
            miss=miss and self._impact(miss),
            veiled=self.attacker.veiled,
            occasions=(*made, *self.ability.descriptors, *sorted(self.attacker.types - {"living"})),
        )

    def at(self, target: Creature) -> None:
        scene, against = self.scene, self.ability.against
        target = scene.now(target)
        if target.state == "dead":
            return scene.tell(Unaffected(target, "dead"))
        if source := target.stats.source("immune", *self.ability.descriptors):
            return scene.tell(Unaffected(target, "immune", source))
        blow, number = self.blow(target), self._number()
        if against is None:
            return landing.deliver(scene, target, blow) if blow.hit != Impact() else None
        fixed = target.to_reach(against, blow.occasions)
        if fixed is None:
            edge = number.has("advantage") - number.has("disadvantage")
            return landing.deliver(
                scene, target, blow.but(contests=(Contest(against=against, dc=number.total, edge=edge),))
            )
        other_game = self.attacker.book.is_other_game or isinstance(target, Hero)
        defending = self.attacker.veiled and not other_game
        bonus, dc = clash(fixed, number) if defending else clash(number, fixed)
        if other_game:
            bonus = Stat().plus(Modifier("", bonus.total, "attack"), *(p for p in bonus.parts if p.how != "add"))
        check = roll_check(bonus, Options(dc=dc), scene.rng)
        hit = bool(check.lands) != defending
        can_be_critical = against in ("ac", "touch") and not target.stats.source("immune", "criticals")
        critical = can_be_critical and check.d20.natural == (1 if defending else 20)
        scene.tell(Clashed(self.attacker, target, check, defending, hit, critical))
        if impact := (blow.hit.doubled() if critical and not other_game else blow.hit) if hit else blow.miss:
            landing.land(scene, target, impact, blow)
        return None


def plain_blow(setting: Setting, attacker: Npc) -> Blow:
    """Its attack with no ability, which is the same for any target."""
    return _Striking(Scene(setting, [attacker]), attacker, Strike()).blow(attacker)


def strike(setting: Setting, attacker: Npc, targets: Sequence[Creature], asked: Strike) -> Played:
    check_dc(asked.dc)
    if attacker.state != "up":
        raise RuleError(f"{attacker.name} is down.")
    effects.require_able(attacker, "attacks")
    scene = Scene(setting, [attacker, *targets])
    striking = _Striking(scene, attacker, asked)
    scene.tell(Threatened(attacker, tuple(targets), striking.name))
    for target in targets:
        striking.at(target)
    effects.trigger(scene, attacker, "attack")
    played = scene.played()
    # A foe's dice are among its numbers.
    return played._replace(events=tuple(e for e in played.events if not (attacker.veiled and isinstance(e, Rolled))))
