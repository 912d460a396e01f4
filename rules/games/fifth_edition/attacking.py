"""The Attack action: its attacks, a light weapon's extra one, and what each hit brings with it."""

from collections.abc import Sequence
from functools import partial

from rules.character import gear
from rules.character.model import Item
from rules.content.abilities import Ability
from rules.content.equipment import UNARMED
from rules.content.formulas import mean
from rules.content.modifiers import Modifier
from rules.content.monsters import BASE_DC
from rules.content.outcomes import DamageSpec, OutcomeSpec
from rules.content.wares import Ware
from rules.engine import budget, effects, positions, protections, supplies
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Attacked, AttacksLeft, Happened, Noted
from rules.engine.fight import Progress
from rules.engine.profile import remembered
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.targets import is_held_by, require_alive
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition import features, needs, spell_slots, triggered
from rules.games.fifth_edition.attack_options import AttackOptions, read_options
from rules.games.fifth_edition.corrosion import corrode
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.hit_features import HitFeatures
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.rolls import CRITICAL, MANEUVERS
from rules.games.fifth_edition.weapons import WeaponAttack, weapon_attack, wielded
from rules.names import called

_LIGHT, _EXTRA, _CLEAVE = "light weapon", "light weapon's extra attack", "Cleave"
"""Each is for once a turn."""


@remembered
def find_weapon(hero: FifthNumbers, text: str) -> tuple[Ware, Item | None, bool]:
    """With whether it is at hand."""
    held, book = wielded(hero), hero.book
    names = [item.name for item in gear.items_called(book, hero.sheet.character.gear, text)]
    entry = book.weapons.get(text)
    fitting = [each for each in held if each[1] and each[1].name in names] or [e for e in held if e[0].weapon == entry]
    fitting = fitting or [each for each in held if called(text, [each[0].name])]
    if fitting:
        return *max(fitting, key=lambda each: each[0].plus), True
    ware = book.ware(text)
    return ware if ware and ware.weapon else Ware(book.weapons.find(text)), None, False


@remembered
def ranked(hero: FifthNumbers) -> list[WeaponAttack]:
    """Its attacks, the hardest first."""
    every = [weapon_attack(hero, ware, item) for ware, item in wielded(hero)]
    return sorted(every, key=lambda a: -a.attacks * (a.to_hit.total + 7) * (mean(a.dice or "0") + a.damage_bonus.total))


@remembered
def _plain_use(
    hero: FifthNumbers, name: str, grip: str | None, occasions: frozenset[str], extra: bool
) -> tuple[WeaponAttack, Use]:
    """An `extra` attack, of a light weapon or a Cleave, adds no modifier to its damage unless that is negative."""
    ware, item, _ = find_weapon(hero, name)
    assert ware.weapon
    weapon, properties = ware.weapon, hero.book.rules_of(ware.weapon)
    if grip == "thrown" and not properties.thrown:
        raise RuleError(f"{ware.name} is not a thrown weapon. Leave the grip out.")
    if grip == "two hands" and not (weapon.versatile or properties.two_handed):
        raise RuleError(f"{ware.name} gains nothing from two hands. Leave the grip out.")
    attack = weapon_attack(hero, ware, item, grip == "two hands", grip == "thrown", occasions)
    is_melee, bonus, dice = "melee" in attack.occasions, attack.damage_bonus, attack.dice
    if extra and hero.modifiers[attack.attribute] > 0:
        bonus = Stat(tuple(part for part in bonus.parts if part.source != attack.attribute.title()))
    if is_melee and "d" in dice and (properties.two_handed or grip == "two hands") and hero.stats.can("swing heavily"):
        dice += "mi3"
    damage = (DamageSpec.model_construct(dice=dice, type=min(weapon.damage_types)),) if dice else ()
    reach = (10 if properties.reaches else 5, None) if is_melee else (weapon.range_ft, weapon.long_range_ft)
    ability = Ability(against="ac", made="melee" if is_melee else "ranged").but(
        damage=damage, feet=reach[0], long_feet=reach[1]
    )
    use = Use(attack.name, ability, attack=attack.to_hit, critical=CRITICAL._replace(threat=attack.critical))
    use.occasions, use.damage_bonus = attack.occasions - occasions | {hero.type}, bonus
    use.weapon = hero.words.as_a_weapon(damage)
    use.dc = BASE_DC + hero.sheet.proficiency + hero.modifiers[attack.attribute]
    return attack, use


def _occasions_against(hero: Creature, target: Creature | None) -> set[str]:
    if target is None:
        return set()
    return {*target.profile.types, *["its grappler"] * is_held_by(hero, target)}


class Attacking(HitFeatures):
    """One command's attacks."""

    def __init__(
        self, scene: Scene, hero: FifthHero, action: Action, options: AttackOptions, granted_by: str = ""
    ) -> None:
        super().__init__(scene, hero, options, granted_by)
        self.action = action

    def swing(self, name: str, target: Creature | None, extra: bool = False, label: str = "") -> bool:
        """One attack. Returns whether it may have hit."""
        scene, hero, options = self.scene, self.hero, self.action.roll_options
        occasions = frozenset({*options.occasions, *self.options.occasions, *_occasions_against(hero, target)})
        attack, use = _plain_use(hero.profile, name, self.action.grip, occasions, extra)
        use = use.but(knocks_out="knockout" in self.options.words and "melee" in use.occasions)
        if self.action.damage and use.ability.damage:
            typed = hero.profile.words.damage_against(self.action.damage, "ac")
            use.ability = use.ability.but(
                damage=(*use.ability.damage, typed.but(type=typed.type or use.ability.damage[0].type))
            )
        mastery = hero.profile.book.properties.get(self.mastery(attack))
        if mastery and mastery.grazes and (force := hero.profile.modifiers[attack.attribute]) > 0:
            grazing = OutcomeSpec().but(damage=(use.ability.damage[0].but(dice=str(force), extra=True),))
            use.ability = use.ability.but(on_miss=grazing)
        self.before_the_roll(attack, use, target, options)
        use.when_it_hits = partial(self.on_hit, attack, find_weapon(hero.profile, attack.name)[:2], use)
        needs_both = self.action.grip == "two hands" or hero.profile.book.rules_of(attack.weapon).two_handed
        shield = next((each.armor.name for each in hero.profile.worn if each.armor.is_shield), "") if needs_both else ""
        aimed = (target,) if target else ()
        scene.tell(Attacked(hero, aimed, f"{attack.name}{label}", (attack.to_hit.total,), in_the_way=shield))
        unhurt, since = target and scene.now(target).health, len(scene.events)
        hit = run(scene, hero, use, [target] if target else [], options)
        if not hit and protections.is_lost(scene, since):
            return False
        if mastery and mastery.grazes and not hit and target and scene.now(target).health != unhurt:
            scene.tell(Noted(hero, mastery.summary.replace("Mastery", self.mastery(attack))))
        if target and target.profile.stats.can("corrode weapons") and scene.now(target).health != unhurt:
            corrode(scene, self.hero, *find_weapon(hero.profile, attack.name)[:2])
        supplies.shoot(scene, hero, attack.weapon.ammunition, hero.state == "up")
        effects.trigger(scene, hero, "attack")
        features.count_attack_roll(scene, hero)
        if target and scene.now(target).state != "dead":
            self._follow_up(scene.now(target), hit)
        for rider in self.afterwards:
            if not rider.ability.targets:  # It is for the attacker, and so comes after a killing blow too.
                run(scene, self.hero, rider, [self.hero])
        return hit

    def _follow_up(self, target: Creature, hit: bool) -> None:
        if not hit:
            triggered.go_off(self.scene, self.hero, "miss", target)
        for rider in [each for each in self.afterwards if each.ability.targets]:
            if not rider.ability.series:
                run(self.scene, self.hero, rider, [target])
            elif not self._is_too_large(target):
                self.maneuver(rider.ability.series[0], target)

    def _is_too_large(self, target: Creature) -> bool:
        return target.size_rank > self.hero.size_rank + 1

    def maneuver(self, name: str, target: Creature) -> None:
        """An unarmed strike that grapples or shoves. Its target may be one size larger at most."""
        profile, ability = self.hero.profile, self.hero.profile.book.powers[name]
        if self._is_too_large(target):
            raise RuleError(f"{target.name} is too large to {name}.")
        dc = Stat((Modifier("", _plain_use(profile, UNARMED, None, frozenset(), False)[1].dc or 0, "DC"),))
        self.scene.tell(Happened(self.hero, f"tries to {name} {target.name}"))
        use = Use(name.title(), ability, attack=dc, fixed=True, occasions=frozenset(["melee"]))
        run(self.scene, self.hero, use, [target])

    def series(self, names: Sequence[str], targets: Sequence[Creature], extra: bool = False) -> int:
        """Each target is attacked until it drops. Returns how many attacks were made."""
        scene, maneuvers = self.scene, [each for each in MANEUVERS if each in self.options.words]
        for made, name in enumerate(names):
            alive = [now for each in targets if (now := scene.now(each)).state != "dead"]
            standing = [each for each in alive if each.state == "up"] or alive[: not made]
            weapon = find_weapon(self.hero.profile, name)[0].weapon
            assert weapon
            is_out = supplies.shots_left(self.hero, weapon.ammunition) == 0 and not self.action.overruled
            has_dropped = self._hero.state == "up" and self.hero.state != "up"  # To a Riposte, say.
            if (targets and not standing) or is_out or has_dropped:
                return made
            if maneuvers and standing:
                self.options.words.remove(maneuvers[0])
                self.maneuver(maneuvers.pop(0), standing[0])
            else:
                has_hit = self.swing(name, standing[0] if standing else None, extra)
                if standing[1:] and self.hero.state == "up":
                    self._swing_at_others(name, standing[0], standing[1:], has_hit)
        return len(names)

    def _swing_at_others(self, name: str, first: Creature, others: Sequence[Creature], has_hit: bool) -> None:
        """With Cleave and Horde Breaker. On a map, their target has to be beside the first."""
        scene, profile = self.scene, self.hero.profile
        if positions.is_mapped(scene):
            others = [each for each in positions.near(scene, first) if each.id in [other.id for other in others]]
        if others and has_hit and self._cleaves(name):
            self.take(_CLEAVE)
            self.swing(name, scene.now(others[0]), True, f", with {_CLEAVE}")
            others = others[1:]
        second = profile.stats.source("can", "attack a second target") if others and not self.is_reaction else ""
        is_armed = "a weapon" in _plain_use(profile, name, self.action.grip, frozenset(), False)[0].occasions
        if second and is_armed and self.has(second) and scene.now(others[-1]).state == "up":
            self.take(second)
            self.swing(name, scene.now(others[-1]), False, f", with {second}")

    def _cleaves(self, name: str) -> bool:
        attack, use = _plain_use(self.hero.profile, name, self.action.grip, frozenset(), False)
        mastery = self.hero.profile.book.properties.get(self.mastery(attack))
        return bool(mastery and mastery.cleaves and "melee" in use.occasions and self.has(_CLEAVE))


def other_light_weapon(hero: FifthNumbers, main: WeaponAttack, text: str = "") -> WeaponAttack | None:
    """For the extra attack: another weapon, or a second of the same. One with Nick comes first."""

    def is_light(attack: WeaponAttack) -> bool:
        return hero.book.rules_of(attack.weapon).light

    def is_spare(attack: WeaponAttack) -> bool:
        item = find_weapon(hero, attack.name)[1]
        return attack.name != main.name or bool(item and item.quantity > 1)

    wanted = find_weapon(hero, text)[0].weapon if text else None
    fitting = [each for each in ranked(hero) if is_light(each) and is_spare(each) and wanted in (None, each.weapon)]
    return max(fitting, key=lambda each: _nicks(hero, each), default=None) if is_light(main) else None


def _nicks(hero: FifthNumbers, attack: WeaponAttack) -> bool:
    return attack.mastery in hero.book.properties and hero.book.properties[attack.mastery].nicks


def _stances(hero: FifthHero, options: AttackOptions) -> list[str]:
    """Those to take up before the attack: the ones asked for, and a free one that another option needs."""
    usable, asked = hero.profile.usable, [name for name, _ in options.features]
    needed = {need for name in asked for need in usable[name].ability.after}
    asked += [name for name, each in usable.items() if name.lower() in needed and each.ability.takes == "nothing"]
    return [name for name in dict.fromkeys(asked) if usable[name].ability.when != "hit" and not hero.effect(name)]


def _obstacle(run_of: Attacking, cost: Ability, other_cost: Ability | None) -> Question | None:
    """Whatever the attack or its options cannot pay for, before any die is rolled."""
    scene, hero, action, options = run_of.scene, run_of.hero, run_of.action, run_of.options
    costs = [("", cost), *([("", other_cost)] if other_cost else [])]
    costs += [(n, features.cost_of(hero.profile.usable[n])) for n, _ in options.features if not hero.effect(n)]
    for name in _stances(hero, options):
        if run_of.is_reaction and not (run_of.is_counted or action.overruled):
            return Question(about="overrule", text=f"{name} begins only on your own turn.", action=action)
        if question := needs.unmet(scene, hero, name, action):
            return question
    for name, each in costs:
        if question := budget.obstacle(scene, hero, name, each, action):
            return question
    if not options.spell:
        return None
    known, slot = options.spell
    effects.require_able(hero, "casting", *["spoken spells"] * known.spell.components.startswith("V"))
    if other_cost and other_cost.takes == known.spell.takes:
        raise RuleError(f"{known.spell.name} and the extra attack both take the bonus action. Leave one out.")
    paid = spell_slots.payment(scene, hero, known, slot)
    return spell_slots.obstacle(scene, hero, known.spell.name, budget.cost(known.spell.takes), paid, action)


def attack(scene: Scene, hero: FifthHero, action: Action, targets: Sequence[Creature]) -> Question | None:
    """Attacks that were left over come first. With the action spent, `offhand` makes only the extra attack."""
    profile, options = hero.profile, read_options(hero.profile, action.options)
    if not action.name:
        ready = [each.name for each in ranked(profile) if supplies.shots_left(hero, each.weapon.ammunition) != 0]
        action = action.but(name=scene.last_weapon if scene.last_weapon in ready else ready[0])
    main, use = _plain_use(profile, action.name, action.grip, frozenset(), False)
    effects.require_able(hero, "attacks", occasions=use.occasions)
    require_alive(targets)
    if options.spell and (unmet := set(options.spell[0].spell.after) - main.occasions):
        raise RuleError(f"{options.spell[0].spell.name} is for a hit with {min(unmet)}. Leave it out for {main.name}.")
    attacking, is_reaction = Attacking(scene, hero, action, options), "opportunity" in options.words
    other = other_light_weapon(profile, main, options.offhand) if "offhand" in options.words else None
    if "offhand" in options.words and not other:
        raise RuleError(f"The extra attack needs two light weapons, and {hero.name} has no such pair with {main.name}.")
    if other and attacking.is_counted and not attacking.has(_EXTRA) and not action.overruled:
        return Question(about="overrule", text=f"{hero.name} has made this turn's {_EXTRA}.", action=action)
    if not targets and not options.words.isdisjoint(MANEUVERS):
        raise RuleError("Name whom to grapple or shove, as the target.")
    done = scene.progress[hero.id].done if attacking.is_counted and hero.id in scene.progress and not is_reaction else 0
    if done >= main.attacks and not (action.overruled or profile.book.rules_of(main.weapon).loading):
        return Question(about="overrule", text=f"{hero.name}'s extra attacks are not for {main.name}.", action=action)
    only_extra = other and not done and attacking.is_counted and not budget.left(scene, hero, "action")
    if only_extra and attacking.has(_LIGHT) and not action.overruled:
        return Question(about="overrule", text=f"The {_EXTRA} follows an attack with a {_LIGHT}.", action=action)
    cost = budget.cost("reaction" if is_reaction else "nothing" if done or only_extra else "action")
    is_hastened = cost.takes == "action" and not budget.left(scene, hero, "action") and budget.can_hasten(scene, hero)
    cost = budget.HASTENED if is_hastened else cost
    is_nick = other and (_nicks(profile, other) or (_nicks(profile, main) and attacking.mastery(main)))
    other_cost = budget.cost("nothing" if is_nick else "bonus") if other else None
    lacking = "" if find_weapon(profile, action.name)[2] else main.name
    if question := supplies.obstacle(hero, action, lacking, main.weapon.ammunition) or _obstacle(
        attacking, cost, other_cost
    ):
        return question
    budget.pay(scene, hero, "", cost)
    if profile.book.rules_of(main.weapon).light and attacking.is_counted and not is_reaction:
        attacking.take(_LIGHT)
    for name in _stances(hero, options):
        features.use_feature(scene, scene.now(hero), name, Action(kind="use", overruled=True), ())
    scene.last_weapon, in_all = (
        main.name,
        1 if is_reaction or is_hastened else 0 if only_extra else max(main.attacks, done + 1),
    )
    done += attacking.series([main.name] * (1 if "single" in options.words and in_all else in_all - done), targets)
    is_able = scene.now(hero).state == hero.state
    if other and other_cost and is_able and (not targets or any(scene.now(each).state == "up" for each in targets)):
        budget.pay(scene, hero, "", other_cost)
        attacking.take(_EXTRA)
        if _nicks(profile, other):  # It has used its mastery, and so cannot give it up.
            options.features = [e for e in options.features if profile.usable[e[0]].ability.gives_up != "mastery"]
        attacking.series([other.name], targets, extra=not profile.stats.can("dual wield"))
    if attacking.is_counted and not is_reaction:
        scene.progress.pop(hero.id, None)
        scene.progress |= {hero.id: Progress(weapon=features.ANY_WEAPON, done=done)} if 0 < done < in_all else {}
    if done < in_all and is_able:
        scene.tell(AttacksLeft(hero, (), in_all - done))
    return None


def granted(
    scene: Scene, hero: FifthHero, name: str, ability: Ability, action: Action, targets: Sequence[Creature]
) -> int:
    """The `series` of a feature or a spell that is paid for. Returns how many of its attacks were made.

    `attack` is with its best weapon of the kind `made`.
    """
    hero = scene.now(hero)
    fitting = (each for each in ranked(hero.profile) if not ability.made or ability.made in each.occasions)
    ready = [each.name for each in fitting if supplies.shots_left(hero, each.weapon.ammunition) != 0]
    best = scene.last_weapon if scene.last_weapon in ready else ready[0]
    typed = action.choices if name in hero.profile.usable and not ability.choices else ()  # /use has no `options`.
    attacking = Attacking(scene, hero, action, read_options(hero.profile, ", ".join([action.options, *typed])), name)
    names = [best if each == "attack" else each for each in ability.series]
    return attacking.series(names[:1] if "single" in attacking.options.words else names, targets)
