"""A round of weapon attacks: which swing goes to which target, and what it uses up."""

from collections.abc import Sequence

from rules.engine import effects, positions, supplies
from rules.engine.actions import Action, Question
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.events import AlreadyDead, Attacked, AttacksLeft, Happened, Noted, Rolled
from rules.engine.fight import Progress
from rules.engine.rolls import once
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.games.swords_and_magic import items
from rules.games.swords_and_magic.attack_plan import Plan, Swing, plan, sneak_dice
from rules.games.swords_and_magic.numbers import SwordsHero
from rules.games.swords_and_magic.weapons import at_hand, best_weapon

_FRESH = Progress()
_SNEAK_FEET = 30


def attack(scene: Scene, hero: SwordsHero, action: Action, targets: Sequence[Creature]) -> Question | None:
    """Each target is attacked until it drops. Attacks that were left over are made first, if the weapon is the same."""
    if not action.name:
        usable = (arm.name for arm in at_hand(hero.profile) if supplies.shots_left(hero, arm.weapon.ammunition) != 0)
        action = action.but(name=scene.last_weapon if scene.last_weapon in usable else best_weapon(hero.profile).name)
    planned = plan(hero.profile, action)
    effects.require_able(hero, "attacks", occasions=planned.swings[0].attack.occasions)
    for use in planned.maneuvers:
        if not targets:
            raise RuleError(f"Name whom to {use.name.lower()}, as the target.")
        if targets[0].is_larger_than(use.ability.up_to):
            raise RuleError(f"{targets[0].name} is too large to {use.name.lower()}: the limit is one size above yours.")
    if question := supplies.obstacle(hero, action, planned.lacking, planned.swings[0].attack.weapon.ammunition):
        return question
    counts = hero.id in scene.places and bool(targets) and not scene.withhold
    progress, name = scene.progress.get(hero.id, _FRESH) if counts else _FRESH, planned.swings[0].attack.name
    goes_on = (
        not action.provoked and progress.weapon == name and progress.done < len(planned.swings) + progress.cleave_owed
    )
    wands = items.prepare(scene, hero, action.but(name=planned.wand), True) if planned.wand and not goes_on else []
    if isinstance(wands, Question):
        return wands.but(action=action) if wands.about == "choice" else items.refuse(wands)
    scene.last_weapon = name
    swinging = _Swinging(scene, hero, action, progress, goes_on)
    is_done = swinging.at(targets)
    if counts and (not is_done or scene.require_fight().turn == hero.id):
        scene.progress[hero.id] = swinging.progress("" if is_done else name)
    elif counts:
        scene.progress.pop(hero.id, None)
    for guard in planned.guards if hero.state == "up" else ():
        effects.begin(scene, hero, guard.but(source=hero.id))
    standing = [target for target in targets if scene.now(target).state == "up"]
    for device, use in wands if standing or not targets else ():
        aimed = standing[:1] if use.ability.targets and not use.ability.harmless else []
        items.release(scene, hero, [(device, use, aimed)], cost=2)
    return None


class _Swinging:
    def __init__(self, scene: Scene, hero: SwordsHero, action: Action, progress: Progress, goes_on: bool) -> None:
        self.scene, self.hero, self.action, self.options = scene, hero, action, action.roll_options
        self.done, self.cleave_owed = (progress.done, progress.cleave_owed) if goes_on else (0, False)
        self.cleaved, self.rerolled, self.sneaked = progress.cleaved, progress.rerolled, progress.sneaked
        self.shots = 0
        self.may_have_hit = False

    def progress(self, weapon: str) -> Progress:
        flags = {key: getattr(self, key) for key in ("done", "cleave_owed", "cleaved", "rerolled", "sneaked")}
        return Progress(weapon=weapon, **flags)

    def _plan(self, target: Creature | None) -> Plan:
        occasions = self.options.occasions | target.profile.types if target else self.options.occasions
        return plan(self.scene.now(self.hero).profile, self.action, occasions)

    def at(self, targets: Sequence[Creature]) -> bool:
        """Returns whether the round of attacks is over."""
        scene, hero = self.scene, self.hero
        standing = [target for target in targets if target.state != "dead"]
        scene.events += [AlreadyDead(target) for target in targets if target not in standing]
        if targets and not standing:
            return False
        first, announced = self._plan(standing[0] if standing else None), None
        swings = first.swings[:1] if self.action.provoked else first.swings
        ammunition = swings[0].attack.weapon.ammunition
        left = supplies.shots_left(hero, ammunition) if hero.state == "up" else None
        for maneuver in first.maneuvers[: len(swings) - self.done]:
            scene.tell(Happened(hero, f"tries to {maneuver.name.lower()} {standing[0].name}"))
            positions.engage(scene, hero, standing[0])
            run(scene, scene.now(hero), maneuver, standing[:1], self.options)
            effects.trigger(scene, hero, "attack")
            self.done += 1
        while (self.cleave_owed or self.done < len(swings)) and (standing or not targets):
            if left is not None and self.shots + swings[0].arrows > left and not self.action.overruled:
                lack = "That was the last of the" if self.shots == left else "There are too few"
                scene.tell(Noted(hero, f"{lack} {ammunition}, so the other shots are not made."))
                self.done = len(swings)
                break
            target, number = scene.now(standing[0]) if standing else None, self.done - self.cleave_owed
            now = self._plan(target)
            swing = (now.swings if len(now.swings) == len(swings) else swings)[number]
            if announced != (heading := (swing.offhand, target and target.id)):
                self._announce(swing, [each for each in swings[number:] if each.offhand == swing.offhand], target)
                announced = heading
            self._swing(swing, first.sneaks, target)
            if target and scene.now(target).state not in ("up", target.state):
                standing.pop(0)
                cleaves = hero.profile.stats.of("cleaves").total if "melee" in swing.attack.occasions else 0
                if cleaves > self.cleaved:
                    self.cleave_owed = self.cleaved = True
        if owed := swings[self.done - self.cleave_owed :]:
            scene.tell(AttacksLeft(hero, tuple(swing.use.attack.total for swing in owed)))
        if not targets and self.may_have_hit and not self.sneaked and (dice := sneak_dice(hero.profile)):
            rolled = once(dice.dice[1:], scene.rng)
            when = f"on the first hit, for {dice.source}" if first.sneaks else f"if it is a {dice.source}"
            scene.tell(Rolled(hero, "more", rolled.total, (rolled,), condition=when))
        supplies.shoot(scene, hero, ammunition, self.shots if left else 0)
        return not owed

    def _announce(self, swing: Swing, to_come: list[Swing], target: Creature | None) -> None:
        attack, hero = swing.attack, self.hero
        shields = [p.armor.name for p in hero.profile.sheet.worn if p.armor.is_shield and not p.armor.is_buckler]
        needs_the_hand = attack.two_hands or (swing.offhand and attack.weapon.is_item) or self._plan(target).wand
        bonuses = tuple([each.use.attack.total for each in to_come])
        aimed, in_the_way = (target,) if target else (), shields[0] if shields and needs_the_hand else ""
        self.scene.tell(Attacked(hero, aimed, attack.name, bonuses, in_the_way=in_the_way))
        if not target:
            self.scene.tell(Noted(hero, " · ".join(filter(None, [attack.detail, attack.about]))))

    def _swing(self, swing: Swing, says_sneak: bool, target: Creature | None) -> None:
        """Sneak Attack goes with the first hit. With no target or dc, nobody can tell which that is."""
        off_guard = bool(target and target.profile.stats.source("no", "dex bonus", "dex"))
        if target and (field := Battlefield.of(self.scene, self.hero, target)):
            is_close = field.feet(field.space(self.hero), field.space(target)) <= _SNEAK_FEET
            off_guard = is_close and (off_guard or positions.has_an_ally_beside(self.scene, self.hero, target))
        sneaks = not self.sneaked and (says_sneak or off_guard) and (target or self.options.dc is not None)
        use, targets = swing.sneaking if sneaks else swing.use, [target] if target else []
        hit = run(self.scene, self.hero, use.but(label="Cleave") if self.cleave_owed else use, targets, self.options)
        if not hit and swing.attack.rules.rerolls and not self.rerolled:
            self.rerolled = True
            hit = run(self.scene, self.hero, use.but(label="Reliable"), targets, self.options)
        self.done, self.cleave_owed = self.done + (not self.cleave_owed), False
        self.sneaked |= bool(hit and use is not swing.use and sneaks)
        self.may_have_hit |= hit
        self.shots += 0 if swing.offhand else swing.arrows
        if swing.arrows > 1 and not target:
            self.scene.tell(Noted(self.hero, f"That is the first of {swing.arrows} arrows. Name a target to roll all."))
        effects.trigger(self.scene, self.hero, "attack")
