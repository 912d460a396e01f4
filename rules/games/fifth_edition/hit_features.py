"""What a character's features and spells add to its weapon's hits, within one command's attacks."""

from collections.abc import Iterator

from rules.character.model import Item
from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.wares import Ware
from rules.engine import budget, health, hits, positions
from rules.engine.creature import Creature
from rules.engine.events import Activated, Noted
from rules.engine.rolls import Check, RollOptions, die
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.targets import situations
from rules.engine.use import Use
from rules.games.fifth_edition import casting, features, items, needs, spell_slots
from rules.games.fifth_edition.attack_options import AttackOptions, automatic_features
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.rolls import worst_for
from rules.games.fifth_edition.weapons import WeaponAttack

_SNEAK, _SAVAGE = "Sneak Attack", "damage reroll"
"""Each is for once a turn."""
_ARMED = "a weapon or a form"
"""What holds for a weapon's attack, and for that of a beast whose form it has."""
_OTHER_TYPES = ("deal radiant", "deal force", "deal psychic", "deal necrotic")


def _overwhelming(hero: FifthNumbers) -> Iterator[Modifier]:
    """What a natural 20 adds to damage: the score that the feat which allows it has raised."""
    if feat := hero.stats.source("can", "overwhelm"):
        for choice in hero.sheet.choices:
            if choice.gain.name == feat and choice.kind == "increase":
                yield from (Modifier("damage", n, feat) for key, n in hero.scores.items() if key in choice.picks)


def _deals_nothing(hero: Creature, use: Use, target: Creature | None) -> bool:
    """Whether the target is immune to all of a hit's damage, with what a mark or another effect may add."""
    if not (target and target.profile.stats.source("immune", use.ability.damage[0].type)):
        return False
    added = (each.adds for each in (*hero.effects, *target.effects) if each.adds)
    return all(target.profile.stats.source("immune", each.type) for each in (*use.ability.damage, *added))


class HitFeatures:
    """`granted_by` is the feature whose attacks these are, if they are not the Attack action's."""

    def __init__(self, scene: Scene, hero: FifthHero, options: AttackOptions, granted_by: str = "") -> None:
        self.scene, self._hero, self.options, self._granted_by = scene, hero, options, granted_by
        self.is_counted = budget.is_counted(scene, hero, "action")
        self._once = needs.once_prefix(scene, hero, self.is_counted)
        granting = hero.profile.usable.get(granted_by)
        self.is_reaction = "opportunity" in options.words or bool(granting and granting.ability.takes == "reaction")
        self._used: set[str] = set()
        self._gambled: list[Use] = []
        """Those for which the attack under way gave up its advantage."""
        self.afterwards: list[Use] = []
        """What follows the attack under way, once its damage is dealt."""

    @property
    def hero(self) -> FifthHero:
        return self.scene.now(self._hero)

    def has(self, name: str) -> bool:
        """Whether something that is for once a turn is still there."""
        is_spent = self._once and not budget.left(self.scene, self._hero, self._once + name)
        return name not in self._used and not is_spent

    def take(self, name: str) -> None:
        self._used.add(name)
        if self._once:
            budget.spend(self.scene, self._hero, self._once + name)

    def _fitting(self, attack: WeaponAttack | None, target: Creature | None, *more: str) -> Iterator[Use]:
        """The features that this attack can have: those that were asked for, and those that need no asking."""
        scene, hero = self.scene, self.hero
        if not (wanted := [*automatic_features(hero.profile), *self.options.features]):
            return
        holding = {*needs.holding(scene, hero), needs.DAMAGE, self._granted_by.lower(), *more}
        holding |= {*attack.occasions, *["mastery"] * bool(attack.mastery)} if attack else set()
        holding |= {_ARMED} if "a weapon" in holding else set()
        holding |= set() if self.is_reaction else {"your turn", *["the attack action"] * (not self._granted_by)}
        holding |= situations(scene, hero, target) if target else set()
        for name, choice in wanted:
            use, cost = features.use_of(hero.profile, name, choice), features.cost_of(hero.profile.usable[name])
            needed = (*use.ability.after, *(use.ability.made or "").split()[:1])
            is_there = self.has(name) and not budget.lacking(scene, hero, name, cost)
            if use.ability.when == "hit" and holding.issuperset(needed) and is_there:
                yield use

    def _pay(self, use: Use) -> None:
        """One that has uses follows only the first hit of a command."""
        feature = self.hero.profile.usable[use.name]
        if use.ability.once_a_turn:
            self.take(use.name)
        elif feature.pool:
            self._used.add(use.name)
        budget.pay(self.scene, self.hero, use.name, features.cost_of(feature))

    def before_the_roll(self, attack: WeaponAttack, use: Use, target: Creature | None, options: RollOptions) -> None:
        """A feature that gives up advantage does so hit or miss, and only on a roll that has no disadvantage."""
        self.afterwards, self._gambled = [], []
        if not self.options.features:
            return
        is_hindered = use.attack.has("disadvantage") or options.mode == "disadvantage"
        if target and not is_hindered:
            met = positions.as_met(self.scene, self.hero, target, use)
            met |= positions.sight(self.scene, target, self.hero, use, options)
            is_hindered = hits.defence_of(target, "ac", met).has("advantage")
        if is_hindered:
            return
        wanted = [each for each in self._fitting(attack, target) if each.ability.gives_up == "advantage"]
        place = positions.placement(self.scene.copy(), self.hero, target, use, options) if wanted and target else None
        if place and Stat(place.attack).has("disadvantage"):
            return
        self._gambled = wanted[: 1 + self.hero.profile.best("brutal effects")]
        for each in self._gambled[:1]:
            self._pay(each)
            self.scene.tell(Activated(self.hero, "gives up advantage for", each.name, None))
            use.attack = use.attack.plus(Modifier("attack", source=each.name, how="disadvantage"))

    def _sneak_dice(self, attack: WeaponAttack, target: Creature | None, check: Check) -> int:
        profile = self.hero.profile
        dice = profile.best("sneak attack dice")
        is_subtle = profile.book.rules_of(attack.weapon).attribute or attack.weapon.hands == "ranged"
        if not (dice and is_subtle and self.has(_SNEAK)):
            return 0
        has_an_ally = "sneak" in self.options.words or (
            target and positions.has_an_ally_beside(self.scene, self.hero, target)
        )
        if check.d20.mode == "advantage" or (has_an_ally and check.d20.mode is None):
            self.take(_SNEAK)
            return dice
        if check.d20.mode is None and not positions.is_mapped(self.scene):
            self.scene.tell(Noted(self.hero, f"No {_SNEAK}. If an ally is beside the target, add the option sneak."))
        return 0

    def _add(self, use: Use, rider: Use, target: Creature | None) -> None:
        """Damage that needs no save joins the attack's own, so that a critical hit doubles it."""
        ability = rider.ability
        if ability.by_hand:
            self.scene.tell(Noted(self.hero, f"For the table: {ability.by_hand}"))
        if ability.hit_dice:
            sides = int(ability.pool.removeprefix("d"))
            face = die(sides, self.scene.rng)
            health.heal(self.scene, self.hero, max(1, face + self.hero.profile.modifiers["con"]), [face], sides)
        if ability.moves:
            budget.give_move(self.scene, self.hero, ability.moves)
        if not ability.against and ability.damage:
            usual = use.ability.damage[0].type
            own = (each.but(type=worst_for(target, each.type or usual, *each.or_types)) for each in ability.damage)
            use.ability, ability = use.ability.but(damage=(*use.ability.damage, *own)), ability.but(damage=())
            use.values = rider.values
        if ability.concentration or ability.series or any(each.on_caster for each in ability.effects):
            self.afterwards.append(rider.but(ability=ability))
        elif ability.against or ability.effects or ability.pushes:
            use.riders += (rider.but(ability=ability),)

    def _smite(self, use: Use, target: Creature | None) -> None:
        if not self.options.spell:
            return
        (known, slot), hero, self.options.spell = self.options.spell, self.hero, None
        paid, name = spell_slots.payment(self.scene, hero, known, slot), known.spell.name
        self.scene.tell(Activated(hero, "casts", f"{name} (level {paid.level})", None))
        spell_slots.pay(self.scene, hero, name, budget.cost(known.spell.takes), paid)
        self._add(use, casting.use_of(hero.profile, known.gain, name, paid.level, "", frozenset()), target)

    def mastery(self, attack: WeaponAttack) -> str:
        """The one that it uses, unless a feature is to take its place."""
        usable = self.hero.profile.usable
        is_replaced = any(usable[name].ability.gives_up == "mastery" for name, _ in self.options.features)
        return "" if is_replaced or "no mastery" in self.options.words else attack.mastery

    def on_a_forms_hit(self, plain: Use, target: Creature | None, check: Check) -> Use:
        """As `on_hit`, for an attack from the stat block of its form."""
        use, profile = plain.but(), self.hero.profile
        for rider in self._fitting(None, target, _ARMED, *use.occasions & {"str"}) if use.ability.damage else ():
            if profile.keeps(profile.usable[rider.name].gain):
                self.scene.tell(Activated(self.hero, "adds", rider.effect_name, None))
                self._pay(rider)
                self._add(use, rider, target)
        return use

    def on_hit(
        self, attack: WeaponAttack, held: tuple[Ware, Item | None], plain: Use, target: Creature | None, check: Check
    ) -> Use:
        """The attack with all that this hit adds, which is now paid for."""
        use, profile = plain.but(), self.hero.profile
        if not use.ability.damage:
            return use
        first, *more = use.ability.damage
        if ways := profile.stats.of(*_OTHER_TYPES, occasions=attack.occasions).parts:
            first = first.but(type=worst_for(target, first.type, *(each.to.removeprefix("deal ") for each in ways)))
            use.ability, use.weapon = use.ability.but(damage=(first, *more)), profile.words.as_a_weapon([first])
        if "d" in first.dice and attack.weapon.is_item and profile.stats.can("reroll damage") and self.has(_SAVAGE):
            self.take(_SAVAGE)
            feat = profile.stats.source("can", "reroll damage")
            self.scene.tell(Noted(self.hero, f"{feat}: the higher of two damage rolls counts."))
            use.ability = use.ability.but(damage=(first.but(dice=f"{{{first.dice},{first.dice}}}kh1"), *more))
        for rider in items.riders(profile, *held, check.d20.natural):
            self._add(use, rider, target)
        dice, tricks = self._sneak_dice(attack, target, check), 1 + profile.best("sneak attack effects")
        added, is_critical = set(), check.d20.natural >= attack.critical
        for rider in self._fitting(attack, target, *[_SNEAK.lower()] * bool(dice), *["a critical hit"] * is_critical):
            costs = rider.ability.sneak_dice
            has_room = tricks and costs <= dice if costs else rider.name not in added
            if target and target.is_larger_than(rider.ability.up_to):
                self.scene.tell(Noted(self.hero, f"{target.name} is too large for {rider.effect_name}."))
            elif needs.DAMAGE in rider.ability.after and _deals_nothing(self.hero, use, target):
                self.scene.tell(Noted(self.hero, f"{rider.name} needs a hit that deals damage."))
            elif has_room and rider.ability.gives_up != "advantage":
                added.add(rider.name)
                dice, tricks = dice - costs, tricks - bool(costs)
                self.scene.tell(Activated(self.hero, "adds", rider.effect_name, None))
                self._pay(rider)
                self._add(use, rider, target)
            elif costs:
                why = f"takes {costs} of the {_SNEAK} dice, with {dice} left" if tricks else "is one effect too many"
                self.scene.tell(Noted(self.hero, f"Left out: {rider.effect_name} {why}."))
        for number, rider in enumerate(self._gambled):  # Their damage counts once.
            self._add(use, rider.but(ability=rider.ability.but(damage=())) if number else rider, target)
        if dice:
            use.damage_bonus = use.damage_bonus.plus(Modifier("damage", source=_SNEAK, dice=f"+{dice}d6"))
        if check.d20.natural == 20:
            use.damage_bonus = use.damage_bonus.plus(*_overwhelming(profile))
        self._smite(use, target)
        mastery: Ability | None = profile.book.powers.get(self.mastery(attack))
        if mastery and target and not (mastery.after and _deals_nothing(self._hero, use, target)):
            dc = Stat((Modifier("", use.dc or 0, "DC"),))
            self._add(use, Use(attack.mastery, mastery, attack=dc, fixed=True), target)
        return use
