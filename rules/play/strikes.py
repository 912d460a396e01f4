"""A round of weapon attacks, rolled and carried to its targets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeGuard

from rules.character.effect import Effect
from rules.content.abilities import Defence
from rules.content.entries import UNARMED, UNARMED_COMBAT
from rules.content.modifiers import Modifier
from rules.model import Model
from rules.play import effects, items, landing
from rules.play.arms import at_hand
from rules.play.attacks import Attack
from rules.play.blows import Blow, Contest, Harm, Impact
from rules.play.creature import ABILITY_DAMAGE, Creature
from rules.play.events import Attacked, AttacksLeft, Event, SneakRolled, Struck, Unaffected
from rules.play.hero import Hero
from rules.play.powers import sneak_attack_dice
from rules.play.rolls import Check, Extra, Options, mirrored, once, roll_check, roll_extras
from rules.play.scene import Played, Scene, Setting
from rules.play.tactics import Swing, Tactics, swings, typed_damage

_BLEEDS = {"light": "1d4", "one": "1d6", "two": "1d8"}
_SNEAK = "Sneak Attack"


class Progress(Model):
    """How far a turn's attacks have got, so that those left can go to another target."""

    weapon: str = ""
    """Empty once the round of attacks is complete."""
    done: int = 0
    cleave_owed: bool = False
    cleaved: bool = False
    rerolled: bool = False
    sneaked: bool = False


def attack(
    setting: Setting,
    hero: Hero,
    tactics: Tactics,
    targets: Sequence[Creature],
    options: Options,
    progress: Progress | None = None,
) -> tuple[Played, Progress]:
    """Each target is attacked until it drops. Attacks that were left over are made first, if the weapon is the same."""
    hero.require_playable()
    hero.require_up(bool(targets))
    scene = Scene(setting, [hero, *targets])
    wands = items.find_devices(hero, tactics.wand) if tactics.wand and not (progress and progress.done) else []
    works = items.prepare(hero, wands, beside_a_weapon=True) if wands else []
    progress = progress or Progress()
    if progress.weapon != tactics.weapon or (progress.done >= len(swings(hero, tactics)) + progress.cleave_owed):
        progress = progress.but(weapon=tactics.weapon, done=0, cleave_owed=False)
    left = _Round(scene, hero, tactics, options, progress).play(targets)
    fired = Counter(event.attack.weapon.ammunition for event in scene.events if _is_a_shot(event))
    for ammunition, shots in fired.items():
        items.shoot(scene, hero, ammunition, shots)
    standing = [target for target in targets if scene.now(target).state == "up"]
    if standing or not targets:
        uses = [
            (wand, work, standing[:1] if work.working.targets and not work.working.harmless else [])
            for wand, work in zip(wands, works, strict=True)
        ]
        items.release(scene, hero, uses, cost=2)
    return scene.played(), left


def _is_a_shot(event: Event) -> TypeGuard[Struck]:
    return isinstance(event, Struck) and bool(event.attack.weapon.ammunition) and event.why != "Reliable"


def _flaw(hero: Hero, attack: Attack, offhand: bool) -> Literal["not carried", "not worn", "shield"] | None:
    weapon = attack.weapon
    if weapon.name != UNARMED and weapon not in at_hand(hero.sheet):
        return "not carried" if weapon.is_item else "not worn"
    needs_the_hand = attack.two_hands or (offhand and weapon.is_item)
    shields = [piece for piece in hero.sheet.worn if piece.armor.is_shield and not piece.armor.is_buckler]
    return "shield" if needs_the_hand and shields else None


def _against(attack: Attack) -> Defence:
    """A net has only to touch."""
    return "touch" if "Entangle" in attack.weapon.properties and not attack.dice else "ac"


class _Round:
    def __init__(self, scene: Scene, hero: Hero, tactics: Tactics, options: Options, progress: Progress) -> None:
        self.scene, self.hero, self.tactics, self.options, self.progress = scene, hero, tactics, options, progress
        self.extra, self.extra_type = typed_damage(tactics.damage, "Extra damage") if tactics.damage else ("", "")
        self.sneak_open = False
        """Some attack may have hit that the bot could not give Sneak Attack to."""

    def _swings(self, target: Creature | None) -> list[Swing]:
        occasions = {*self.options.occasions, *(target.types if target else ())}
        return swings(self.scene.now(self.hero), self.tactics, occasions)

    def play(self, targets: Sequence[Creature]) -> Progress:
        scene, hero = self.scene, self.hero
        planned = self._swings(targets[0] if targets else None)
        effects.require_able(hero, "attacks", occasions=planned[0].attack.occasions)
        standing = [target for target in targets if target.state != "dead"]
        scene.events += [Unaffected(target, "dead") for target in targets if target not in standing]
        if targets and not standing:
            return self.progress
        announced = None
        while self.progress.cleave_owed or self.progress.done < len(planned):
            if targets and not standing:
                owed = planned[self.progress.done - self.progress.cleave_owed :]
                scene.tell(AttacksLeft(hero, tuple(swing.bonus for swing in owed)))
                break
            target = scene.now(standing[0]) if standing else None
            number = self.progress.done - self.progress.cleave_owed
            attack = planned[number].attack
            if announced != (heading := (attack is planned[0].attack, target and target.id)):
                bonuses = tuple(swing.bonus for swing in planned[number:] if swing.attack is attack)
                scene.tell(
                    Attacked(
                        hero,
                        target,
                        attack,
                        bonuses,
                        _flaw(hero, attack, attack is not planned[0].attack or bool(self.tactics.wand)),
                    )
                )
                announced = heading
            self._swing(self._swings(target)[number], target)
            if target and scene.now(target).state != "up" and scene.now(target).state != target.state:
                standing.pop(0)
                self._earn_cleave(attack)
        self._finish()
        return (
            self.progress
            if self.progress.cleave_owed or self.progress.done < len(planned)
            else self.progress.but(weapon="")
        )

    def _earn_cleave(self, attack: Attack) -> None:
        sheet = self.hero.sheet
        if attack.melee and sheet.score("Cleave") and (sheet.score("Cleave, Great") or not self.progress.cleaved):
            self.progress = self.progress.but(cleave_owed=True, cleaved=True)

    def _finish(self) -> None:
        scene, hero, tactics = self.scene, self.hero, self.tactics
        if self.sneak_open and not self.progress.sneaked:
            scene.tell(SneakRolled(hero, once(sneak_attack_dice(hero.sheet.score(_SNEAK)), scene.rng), tactics.sneak))
        guards = {
            "Combat Expertise": Modifier("ac", tactics.expertise, kind="dodge"),
            "Two-weapon Defense": Modifier(
                "ac", hero.sheet.score("Two-weapon Defense") if tactics.offhand else 0, kind="shield"
            ),
        }
        for name, guard in guards.items():
            if guard.amount and hero.state == "up":
                effect = Effect(name=name, source=hero.id, rounds=1, ends_on=("attack",)).but(modifiers=(guard,))
                effects.begin(scene, hero, effect)

    def _roll(self, swing: Swing, target: Creature | None) -> Check:
        bonus, dc = swing.attack.bonus.plus(Modifier("attack", swing.step, "later attack")), self.options.dc
        if target and (fixed := target.to_reach(_against(swing.attack), swing.attack.occasions)):
            bonus, dc = bonus.plus(*mirrored(fixed)), fixed.total if dc is None else dc
        return roll_check(bonus, replace(self.options, dc=dc), self.scene.rng)

    def _swing(self, swing: Swing, target: Creature | None) -> None:
        scene, attack, cleaving = self.scene, swing.attack, self.progress.cleave_owed
        self.progress = self.progress.but(cleave_owed=False, done=self.progress.done + (not cleaving))
        struck = Struck(self.hero, target, attack, self._roll(swing, target), why="Cleave" if cleaving else None)
        if struck.check.lands is False and "Reliable" in attack.weapon.properties and not self.progress.rerolled:
            scene.tell(struck)
            self.progress = self.progress.but(rerolled=True)
            struck = replace(struck, check=self._roll(swing, target), why="Reliable")
        if struck.check.lands is not False and attack.dice:
            struck = self._with_damage(struck, swing, target)
        scene.tell(struck)
        if target and struck.check.lands is not False:
            landing.deliver(scene, target, self._blow(struck))
        effects.trigger(scene, self.hero, "attack")

    def _with_damage(self, struck: Struck, swing: Swing, target: Creature | None) -> Struck:
        """A critical multiplies what is flat, and not extra dice."""
        attack, rng = swing.attack, self.scene.rng
        immune = target is not None and target.stats.source("immune", "criticals")
        threat = struck.check.d20.natural >= attack.threat and not immune
        confirmation = self._roll(swing, target) if threat else None
        times = attack.weapon.crit_multiplier if confirmation and confirmation.lands is not False else 1
        is_flat = self.extra.lstrip("-").isdecimal() and not self.extra_type
        flat = attack.damage_bonus.plus(Modifier("damage", int(self.extra) if is_flat else 0, "extra"))
        notation = attack.dice + ("ro1" if "Brutal" in attack.weapon.properties else "")
        rolls = tuple(once(f"{notation}{flat.total:+}" if flat.total else notation, rng) for _ in range(times))
        extras = list(roll_extras(flat, rng))
        if self.extra and not is_flat:
            extras.append(Extra(self.extra_type or "extra", once(self.extra, rng)))
        if (score := self.hero.sheet.score(_SNEAK)) and not self.progress.sneaked:
            off_guard = target is not None and target.stats.source("no", "dex bonus", "dex")
            if (self.tactics.sneak or off_guard) and (target or struck.check.lands):
                extras.append(Extra(_SNEAK, once(sneak_attack_dice(score), rng)))
                self.progress = self.progress.but(sneaked=True)
            self.sneak_open |= target is None
        return replace(struck, confirmation=confirmation, damage=rolls, flat=flat, extras=tuple(extras))

    def _impact(self, struck: Struck, critical: bool) -> Impact:
        attack, weapon, hero = struck.attack, struck.attack.weapon, self.hero
        typed = sum(extra.total for extra in struck.extras if extra.source == self.extra_type)
        counts_as = (*sorted(weapon.damage_types), *sorted(attack.occasions & {"magic", "adamantine"}))
        damage = [Harm(amount=struck.total(critical) - typed, weapon=counts_as)] if struck.damage else []
        if typed:
            damage.append(Harm(amount=typed, type=self.extra_type))
        gentle = "Nonlethal" in weapon.properties and not hero.sheet.score(UNARMED_COMBAT)
        return Impact(
            damage=tuple(damage),
            critical=critical,
            knocks_out=self.tactics.knockout or gentle,
            effects=tuple(self._wounds(struck, critical)),
        )

    def _wounds(self, struck: Struck, critical: bool) -> list[Effect]:
        weapon, hero, rng = struck.attack.weapon, self.hero, self.scene.rng
        properties = set(weapon.properties) if critical else set()
        found = []
        if "Entangle" in weapon.properties and not struck.damage:
            found.append(effects.from_book(hero.book, "Entangled", hero.id, rng))
        if hero.sheet.score("Crippling Strike") and any(extra.source == _SNEAK for extra in struck.extras):
            found.append(effects.from_book(hero.book, ABILITY_DAMAGE, hero.id, rng, modifiers=(Modifier("str", -2),)))
        if "Bleed" in properties:
            found.append(
                effects.from_book(hero.book, "Bleeding", hero.id, rng, bleeds=_BLEEDS.get(weapon.hands, "1d4"))
            )
        if "Stagger" in properties:
            found.append(effects.from_book(hero.book, "Staggered", hero.id, rng))
        if "Impale" in properties:
            penalty = 1 if weapon.hands == "light" or weapon.kinds == {"ranged"} else 2
            slowed = [Modifier("speed", how="half")] if penalty > 1 else []
            modifiers = (Modifier("attack", -penalty), Modifier("checks", -penalty), *slowed)
            found.append(effects.from_book(hero.book, "Impaled", hero.id, rng, modifiers=modifiers))
        return found

    def _blow(self, struck: Struck) -> Blow:
        check, confirmation = struck.check, struck.confirmation
        critical = bool(confirmation and confirmation.lands and check.lands)
        occasions = (*sorted(struck.attack.occasions & {"melee", "ranged", "weapons"}), self.hero.type)
        blow = Blow(
            name=struck.attack.weapon.name, source=self.hero.id, hit=self._impact(struck, critical), occasions=occasions
        )
        if check.dc is not None:
            return blow
        # A character defends by rolling. Against a natural 20 that only settles the threat.
        open_threat = confirmation and confirmation.lands is not False and not critical
        if check.lands and not open_threat:
            return blow
        assert confirmation or not check.lands
        if check.lands and confirmation:
            contest = Contest(against="ac", dc=confirmation.total)
            return blow.but(
                contests=(contest,), hit=self._impact(struck, True), miss=blow.hit, critical=self._impact(struck, True)
            )
        blow = blow.but(contests=(Contest(against=_against(struck.attack), dc=check.total),))
        if confirmation and open_threat:
            blow = blow.but(critical=self._impact(struck, True), confirmed_by=confirmation.total)
        return blow
