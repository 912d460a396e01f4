"""Rolling what an ability's data leaves to the dice."""

import re
from dataclasses import replace

from rules import dice
from rules.character.effect import Effect, RepeatedSave
from rules.character.model import MAX_AMOUNT
from rules.content import durations, formulas
from rules.content.abilities import Ability
from rules.content.boosts import Boost
from rules.content.modifiers import MAX_BONUS, Modifier
from rules.content.monsters import ROLLS_LESS
from rules.content.outcomes import DamageSpec, EffectSpec, OutcomeSpec
from rules.engine import effects, merging
from rules.engine.creature import Creature
from rules.engine.events import Rolled
from rules.engine.outcomes import Damage, HitOutcome
from rules.engine.rolls import ExtraDice, capped, die, once, roll_extras
from rules.engine.scene import Scene
from rules.engine.stats import NOTHING, Stat
from rules.engine.use import ALL_DAMAGE, Use, completed


def _doubled(notation: str) -> str:
    if notation.startswith("-"):  # A critical hit makes no penalty worse.
        return notation
    return re.sub(r"([0-9]*)d(?=[0-9])", lambda found: f"{2 * int(found[1] or 1)}d", notation)


class OutcomeRoller:
    """Turns an OutcomeSpec into a HitOutcome. Each of its dice is rolled once, for all targets."""

    __slots__ = ("_actor", "_rolls", "_scene", "_totals", "_use", "aimed_at")

    def __init__(self, scene: Scene, actor: Creature, use: Use) -> None:
        self._scene, self._actor, self._use = scene, actor, use
        self._rolls: dict[object, tuple[tuple[dice.Outcome, ...], tuple[ExtraDice, ...]]] = {}
        self._totals: dict[object, int] = {}
        self.aimed_at = ""
        """What `the target` stands for in a modifier: see `Creature.occasion`."""

    def _filled(self, formula: str, target: Creature | None) -> str:
        if not formulas.NAMED.search(formula):
            return formula
        modifiers = (target or self._actor).profile.modifiers
        values = {"skill": self._use.skill, **{str(key): n for key, n in modifiers.items()}, **self._use.values}
        return formulas.filled(formula, values)

    def amount(self, what: str, formula: str, target: Creature | None, halves: bool = False) -> int:
        """With the use's boosts, and where `halves`, with its halving."""
        return self._total(what, self._filled(formula, target), halves)

    def _total(
        self,
        what: str,
        notation: str,
        halves: bool,
        times: tuple[int, int] = (1, 1),
        bonus: Stat = NOTHING,
        place: int = 0,
        **more: str,
    ) -> int:
        """`times` is how often the dice are rolled, and how many of those count. `place` tells like dice apart."""
        use, key = self._use, (what, notation, times, place)
        if notation.isdecimal() and not (use.halved or bonus.parts) and "condition" not in more:
            return int(notation) * times[1]
        if key in self._totals:
            return self._totals[key]
        if (rolled := self._rolls.get((what, notation, times[0], place))) is None:
            whole = f"{notation}{bonus.total:+}" if bonus.total else notation
            every = tuple([once(whole, self._scene.rng) for _ in range(times[0])])
            if most := use.ability.most_extra_dice:
                every = tuple(capped(each, formulas.total(most, use.values, self._scene.rng)) for each in every)
            extras = roll_extras(bonus, self._scene.rng) if bonus.has_dice else ()
            rolled = self._rolls[what, notation, times[0], place] = every, extras
        outcomes, extras = rolled[0][: times[1]], rolled[1]
        altered: list[str] = []
        total = sum([outcome.total for outcome in outcomes])
        if not place and what.endswith("damage"):
            total = max(total, use.least_damage) + sum([extra.total for extra in extras])
        for boost in use.boosts if "d" in notation else ():
            if boost.rerolls and what.endswith("damage"):
                total += self._reroll(boost, notation, outcomes[0], altered)
            if boost.maximizes or boost.percent != 100:
                total = times[1] * (dice.odds(notation).maximum + bonus.total) if boost.maximizes else total
                total = total * boost.percent // 100
                is_plain = not boost.maximizes or boost.name.startswith("Maxim")
                altered.append(boost.name if is_plain else f"every die at its highest by {boost.name}")
        if halves and use.halved:
            total //= 2
            altered.append("halved")
        self._totals[key] = total = min(max(0, total), MAX_AMOUNT)
        if ("d" in notation or altered or extras or "condition" in more) and not self._actor.is_foe:
            self._scene.tell(Rolled(self._actor, what, total, outcomes, tuple(altered), bonus, extras, **more))
        return total

    def _reroll(self, boost: Boost, notation: str, outcome: dice.Outcome, altered: list[str]) -> int:
        """The lowest dice, if they are under the average. Returns what that adds. The boost is then spent."""
        use, sides = self._use, int(re.findall("d([0-9]+)", notation)[0])
        low = sorted(each.value for each in outcome.dice if 2 * each.value <= sides)[: max(1, use.values.get("mod", 1))]
        again = [die(sides, self._scene.rng) for _ in low]
        if low:
            use.boosts = tuple(each for each in use.boosts if each is not boost)
            altered.append(f"{boost.name} ({', '.join(f'{old} → {new}' for old, new in zip(low, again, strict=True))})")
        return sum(again) - sum(low)

    def _damage(
        self, specs: tuple[DamageSpec, ...], target: Creature | None, rolls: int, critical: bool
    ) -> list[Damage]:
        use = self._use
        found: list[Damage] = []
        doubles = critical and use.critical.dice_only
        for place, spec in enumerate(specs):
            if spec.only and not (target and target.profile.type in spec.only):
                continue
            times = (1, 1) if spec.extra or doubles else (rolls, rolls if critical else 1)
            # With no target, nothing else shows a fixed amount.
            more = {} if target else {"condition": ""}
            bonus, what = (
                NOTHING if place or spec.extra else use.damage_bonus,
                f"{spec.type} damage" if spec.type else "damage",
            )
            if self._actor.effects and not found:
                bonus = bonus.plus(*self._actor.profile.stats.on(ALL_DAMAGE))
            notation = self._filled(spec.dice, target)
            if doubles and not spec.extra:
                notation, bonus = (
                    _doubled(notation),
                    Stat(tuple(m.but(dice=_doubled(m.dice)) for m in bonus.parts)),
                )
            elif critical and (what, notation, (rolls, 1), place) in self._totals:
                more = {"condition": "if confirmed"}
            amount = self._total(what, notation, True, times, bonus, place, **more)
            if critical and use.critical.more and not place:
                amount += self._total("more for the critical", use.critical.more, False)
            if alike := next((each for each in found if each.type == spec.type != ""), None):
                alike.amount += amount  # A resistance counts once against each type.
            else:
                is_irresistible = self._actor.profile.stats.can("ignore resistance", (spec.type,))
                found.append(Damage(amount, spec.type, None if place else use.weapon, is_irresistible))
        return found

    def _fixed(self, modifier: Modifier, target: Creature | None) -> Modifier:
        """Dice stay dice on what is rolled. On an attribute, a speed or a resistance they are rolled now."""
        if modifier.when == "against the target":
            modifier = modifier.but(when=f"against {self.aimed_at}")
        elif modifier.when == "against its maker":
            modifier = modifier.but(when=f"against {self._actor.occasion}")
        if not modifier.dice:
            return modifier
        sign, formula = modifier.dice[0], self._filled(modifier.dice[1:], target)
        if "d" in formula and modifier.how == "add" and modifier.to not in self._actor.profile.words.all_figures:
            return modifier.but(dice=sign + formula)
        amount = min(self._total(modifier.to.title(), formula, False), MAX_BONUS)
        return modifier.but(amount=-amount if sign == "-" else amount, dice="")

    def _rounds(self, lasts: str, bearer: Creature) -> int | None:
        if not (parts := durations.parts(lasts)):
            return None
        length = sum(self.amount(durations.UNIT_NAMES[unit], amount, bearer) * unit for amount, unit in parts)
        for boost in self._use.boosts:
            most = boost.lasts_most_hours * durations.HOUR or durations.MAX_ROUNDS
            length = max(length, min(length * boost.lasts_times, most))
        return min(max(1, length // (2 if self._use.halved else 1)), durations.MAX_ROUNDS)

    def _extras(self, spec: EffectSpec, ability: Ability, target: Creature | None) -> dict[str, object]:
        """An effect's other keys, with its maker's numbers filled in."""
        use, keys = self._use, {key: getattr(spec, key) for key in effects.AS_WRITTEN}
        dc = use.attack.total + ROLLS_LESS * (not use.fixed) if use.dc is None else use.dc
        for key in ("bleeds", "regains", "bolsters"):
            keys[key] = (formula := getattr(spec, key)) and self._filled(formula, None)
        for key in ("adds", "retorts"):
            keys[key] = (damage := getattr(spec, key)) and damage.but(dice=self._filled(damage.dice, None))
        if ability.concentration and spec.lasts != durations.UNTIL_REMOVED:  # One who has fallen stays down.
            keys["kept_by"] = use.effect_name
        if spec.control:
            keys["ends_on"] = spec.ends_on or ("damage",) * (spec.control == "charm")
        if form := use.choice if spec.becomes == "choice" else spec.becomes:
            keys["becomes"] = self._scene.book.monsters.find(form).name
            keys |= {"form_scores": spec.form_scores, "form_hp": spec.form_hp, "form_skills": spec.form_skills}
        if spec.escape is not None:
            keys["escape"] = spec.escape or dc
        worse = tuple(self.effect(each, ability, target) for each in spec.worsens)
        if spec.save:
            is_hard = bool(target and target.id in ability.hard_for)
            keys["save"] = RepeatedSave(against=spec.save, dc=dc, at=spec.save_at, worsens=worse, is_hard=is_hard)
        elif worse:
            keys["worsens"] = worse
        return keys

    def _name(self, spec: EffectSpec, bearer: Creature) -> str:
        """Effects of one name merge. So one that is between two creatures, as a Vex or a Hunter's Mark is, gets the
        other's name as well if its bearer already has one with a third."""
        is_caught = bearer.id == self._actor.id and spec.model_fields_set and not spec.on_caster
        name = spec.name or (self._use.name_on_its_user if is_caught else self._use.effect_name)
        if self._use.ability.recast == "adds" and not self._use.casting_name:
            return merging.name_apart(self._scene.now(bearer), name)
        occasions = {each.when for each in spec.modifiers}
        if "against the target" in occasions and self._scene.now(self._actor).effect(name):
            return f"{name[:45]} ({self.aimed_at[:30]})"
        old = self._scene.now(bearer).effect(name) if spec.marks or "against its maker" in occasions else None
        return f"{name[:45]} ({self._actor.name[:30]})" if old and old.source != self._actor.id else name

    def effect(self, spec: EffectSpec, ability: Ability, target: Creature | None) -> Effect:
        use, bearer = self._use, target or self._actor
        spec = completed(bearer.profile.book, spec)
        modifiers = [self._fixed(each, target) for each in spec.modifiers]
        times = self.amount(spec.name or use.name, spec.times, target)
        soaks = min(self.amount("points to stop", spec.soaks, target), spec.soaks_most) if spec.soaks else None
        lasts = spec.lasts or ability.lasts
        is_upheld = lasts or spec.name not in bearer.profile.book.effects.entries
        can_be_dispelled = ability.dispellable and is_upheld and not spec.drains
        effect = Effect(
            name=self._name(spec, bearer),
            source=self._actor.id,
            tier=use.tier if can_be_dispelled else None,
            soaks=None if soaks is None else max(1, soaks),
        ).but(
            modifiers=merging.summed(modifiers * times) if times > 1 else tuple(modifiers),
            **self._extras(spec, ability, target),
        )
        if spec.until == "this turn ends":
            # One that waits for a save is made now, and begins in its bearer's turn.
            turn = (self._scene.fight and self._scene.fight.turn) or bearer.id
            return effect.but(rounds=0, timers=tuple(dict.fromkeys((turn, bearer.id))), at_turn_end=True)
        if spec.until and spec.leaves and bearer.id not in self._scene.places:  # It has no turn to wait for.
            return self.effect(EffectSpec(name=spec.leaves), ability, target)
        if spec.until:
            whose = bearer if spec.until.startswith("its") else self._actor
            return effects.until_next_turn(self._scene, effect, whose.id, spec.until.endswith("ends"))
        # A Rage lasts by the Con that it gives.
        return (
            effect.but(rounds=self._rounds(lasts, bearer.but(effects=[*bearer.effects, effect]))) if lasts else effect
        )

    def _dispelling(self, most: int) -> int:
        """A check is no effect of the spell, so nothing boosts it."""
        if "dispel" not in self._totals:
            rolled, self._totals["dispel"] = self._scene.game.dispelling(self._actor, self._use, most, self._scene.rng)
            self._scene.tell(rolled)
        return self._totals["dispel"]

    def outcome(
        self, spec: OutcomeSpec, ability: Ability, target: Creature | None, rolls: int = 1, critical: bool = False
    ) -> HitOutcome:
        """Damage is rolled `rolls` times. All of those count for a critical hit, and otherwise the first."""
        use, hit_dice = self._use, target.profile.hit_dice if target else None
        damage = tuple(self._damage(spec.damage, target, rolls, critical))
        found = HitOutcome(damage, critical, False, spec.spares, False, use.knocks_out, spec.drains)
        if spec.heals and target and target.profile.stats.can("heal fully"):
            found.heals = int(dice.odds(self._filled(spec.heals, target)).maximum)
        elif spec.heals:
            found.heals = max(spec.at_least, self.amount("healing", spec.heals, target, halves=True))
        if spec.hit_dice:
            found.hit_dice, found.healing_halves = spec.hit_dice, 1 if use.halved else 2
        if spec.temporary_hp:
            rolled = self.amount("temporary hit points", spec.temporary_hp, target, halves=True)
            found.temporary_hp = max(spec.at_least, rolled)
        leaves_a_reminder = (
            spec is ability and ability.lasts and not (ability.effects or ability.repeats or ability.zone)
        )
        for each in (EffectSpec(),) if leaves_a_reminder else spec.effects:
            too_strong = each.up_to_hd is not None and target is not self._actor and (hit_dice or 0) > each.up_to_hd
            too_big = target and target.is_larger_than(each.up_to)
            too_weak = (hit_dice or 0) < each.from_hd
            if not (each.on_caster or too_strong or too_weak or too_big) and (critical or not each.on_critical):
                found.effects += (self.effect(each, ability, target),)
        if spec.one_of:
            found.effects += (self.effect(spec.one_of[die(len(spec.one_of), self._scene.rng) - 1], ability, target),)
        if spec.mends:
            found.mends = self.amount("points mended", spec.mends, target, halves=True)
        if spec.dispels is not None:
            found.dispels, found.dispels_only = self._dispelling(spec.dispels), spec.dispels_only
        found.ends, found.stabilizes, found.revives = spec.ends, spec.stabilizes, bool(spec.revives)
        if spec.revives == "with its hit dice":
            found.heals = max(1, hit_dice or 1)
        found.leeches, found.withers, found.pushes = spec.leeches, spec.withers, spec.pushes
        if target and target.is_larger_than(spec.pushes_up_to):
            found.pushes = 0
        found.eases, found.feeds, found.drained_type = spec.eases, spec.feeds, spec.drained_type
        if spec.heals_user:
            found.heals_user = self.amount("healing", spec.heals_user, None)
        if spec.drops:
            found.sets_hp = 0
        if spec.if_dropped:
            found.if_dropped = self.outcome(spec.if_dropped, ability, target)
        if spec.restores:
            found.restores = tuple((name, self.amount(name, each, target)) for name, each in spec.restores.items())
        found.kills = spec.kills or (hit_dice is not None and hit_dice <= (spec.kills_up_to_hd or -1))
        if spec is ability:
            found.for_the_table, found.effects = use.for_the_table, found.effects + use.effects
        return found

    def lesser(self, ability: Ability, target: Creature | None, second: bool) -> HitOutcome | None:
        """What a miss does: of the `second` roll, or of the first."""
        spec = ability.partial if second else ability.on_miss
        found = self.outcome(spec, ability, target) if spec else None
        if ability.safe_for and target:
            name, rounds = self._use.safety_from(self._actor), self._rounds(ability.safe_for, target)
            found = found or HitOutcome()
            found.effects += (Effect(name=name, source=self._actor.id, rounds=rounds),)
        halves = tuple([each for each in ability.damage if each.on_miss == "half"])
        if halves and second == bool(ability.then) and not (found and found.damage):
            damage = tuple(self._damage(halves, target, 1, False))
            found = found or HitOutcome(knocks_out=self._use.knocks_out)
            return replace(found, damage=damage, halved=True, spares=ability.spares)
        return found
