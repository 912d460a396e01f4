"""The weapons that a character has at hand, and its numbers with each."""

from bisect import bisect_right
from collections.abc import Collection
from functools import lru_cache

from rules.character import gear
from rules.content import formulas
from rules.content.book import Book
from rules.content.equipment import UNARMED, UNARMED_COMBAT, Weapon, WeaponProperty
from rules.content.modifiers import Modifier
from rules.content.wares import Ware
from rules.engine.actions import Grip
from rules.engine.character import WIELDING
from rules.engine.profile import remembered
from rules.engine.stats import Stat
from rules.errors import RuleError
from rules.games.swords_and_magic.numbers import SwordsNumbers
from rules.model import Same, Value
from rules.names import fold
from rules.scores.attributes import Attribute

_EXTRA_ATTACKS_AT = (6, 11, 16)
_ATTACK_STEP = 5
_UNARMED_DICE = {1: "1d6", 4: "1d8", 8: "1d10", 12: "2d6", 16: "2d8", 20: "2d10"}
_SMALL_FISTS = {"1d6": "1d4", "1d8": "1d6", "1d10": "1d8", "2d6": "1d10", "2d8": "2d6", "2d10": "2d8"}
_TINY_AND_LARGE = {
    **{"1d3": ("1", "1d4"), "1d4": ("1d2", "1d6"), "1d6": ("1d3", "1d8"), "1d8": ("1d4", "2d6")},
    **{"1d10": ("1d6", "2d8"), "1d12": ("1d8", "3d6"), "2d4": ("1d4", "2d6"), "2d6": ("1d8", "3d6")},
    **{"2d8": ("1d10", "3d8"), "2d10": ("2d6", "4d8")},
}
"""A weapon's dice at those sizes, by its dice at Medium."""


class Arm(Value, frozen=True):
    """One of the book's weapons, as an item makes it."""

    name: str
    weapon: Weapon
    modifiers: tuple[Modifier, ...] = ()
    """To attack and to damage, for attacks with it."""


class Attack(Value, frozen=True):
    name: str
    weapon: Weapon
    rules: WeaponProperty
    """All of its properties, as one."""
    score: int
    bonus: Stat
    """For the first attack of a round."""
    steps: tuple[int, ...]
    """What each attack of a round adds to that."""
    dice: str
    """Empty for a weapon that deals no damage."""
    damage_bonus: Stat
    threat: int
    two_hands: bool
    range_ft: int
    """One increment."""
    occasions: frozenset[str]
    """How it is made, and what its damage counts as."""

    @property
    def reach(self) -> tuple[int, int]:
        """In melee: the least and the most feet."""
        return self.rules.reach.get(self.weapon.name) or self.rules.reach.get("any", (0, 5))

    @property
    def bonuses(self) -> str:
        return "/".join([f"{self.bonus.total + step:+}" for step in self.steps])

    @property
    def damage(self) -> str:
        """Without any dice that effects add."""
        return f"{self.dice}{self.damage_bonus.total:+}" if self.dice and self.damage_bonus.total else self.dice

    @property
    def critical(self) -> str:
        threat = "20" if self.threat == 20 else f"{self.threat}–20"
        return f"{threat}/×{self.weapon.crit_multiplier}" if self.dice else ""

    @property
    def detail(self) -> str:
        return f"{self.damage} {self.weapon.damage_kind}, {self.critical}" if self.dice else "no damage"

    @property
    def about(self) -> str:
        return ", ".join([*([f"{self.range_ft} ft"] if self.range_ft else []), *self.weapon.properties])


def unarmed_damage(score: int) -> str:
    return _UNARMED_DICE[max(step for step in _UNARMED_DICE if step <= score)]


def _dice(hero: SwordsNumbers, weapon: Weapon, trained_hands: int, is_thrown: bool) -> str:
    """For its wielder's size. What is thrown goes back to its own size as it leaves the hand."""
    grown = 0 if is_thrown else max(-1, min(hero.stats.of("weapon size").total, 1))
    if trained_hands:
        medium, size = unarmed_damage(trained_hands), grown
        small = _SMALL_FISTS[medium]
    else:
        medium, small, size = weapon.damage, weapon.damage_small, grown - hero.sheet.race.small
    if size in (-1, 0):
        return small if size else medium
    tiny, large = _TINY_AND_LARGE.get(medium, (small, medium))
    return large if size > 0 else tiny


def _arm(ware: Ware, name: str, modifiers: tuple[Modifier, ...]) -> Arm:
    assert ware.weapon
    if not (modifiers or ware.is_special or ware.title):
        return Arm(ware.weapon.name, ware.weapon)
    quality = "magic" if ware.plus else "masterwork"
    found = [
        Modifier("attack", ware.plus or int(ware.masterwork), quality, "enhancement"),
        Modifier("damage", ware.plus, quality, "enhancement"),
        *(each.but(source=ware.title or ware.entry.name) for each in modifiers if each.to in WIELDING),
    ]
    own = tuple(each for each in found if each.amount or each.dice or each.how != "add")
    return Arm(name if own or ware.title else ware.weapon.name, ware.weapon, own)


@remembered
def _carried(hero: SwordsNumbers) -> list[tuple[int, Ware, Arm]]:
    """With how many there are of each, the best first."""
    found = [
        (item.quantity, ware, _arm(ware, item.name, gear.modifiers_as(ware, item)))
        for item, ware in hero.sheet.wares
        if ware and ware.weapon
    ]
    return sorted(found, key=lambda each: -sum([part.size for part in each[2].modifiers if not part.when]))


def _plain(hero: SwordsNumbers, text: str) -> Arm:
    weapon = hero.book.weapons.find(text)
    return Arm(weapon.name, weapon)


def at_hand(hero: SwordsNumbers) -> list[Arm]:
    """The weapons that are carried, the best first; a worn shield; and bare hands."""
    shields = (piece.armor.weapon for piece in hero.sheet.worn if piece.armor.weapon)
    return [*(arm for _, _, arm in _carried(hero)), *(_plain(hero, name) for name in (*shields, UNARMED))]


def find_weapon(hero: SwordsNumbers, text: str, besides: Arm | None = None) -> Arm:
    """By its own name, by its kind, or by the shield that serves as it. `besides` is in the other hand."""
    asked, kind = hero.book.ware(text), hero.book.weapons.get(text)
    carried = sorted(_carried(hero), key=lambda each: each[2] == besides and each[0] == 1)
    for _, ware, arm in carried:
        if (ware.weapon == kind) if kind else (ware == asked or fold(text) == fold(ware.title) != ""):
            return arm
    if asked and asked.weapon:
        untitled = (
            arm for _, ware, arm in carried if asked.plus and (ware.weapon, ware.plus) == (asked.weapon, asked.plus)
        )
        return next(untitled, _arm(asked, asked.name, asked.weapon.modifiers))
    worn = (piece.armor.weapon for piece in hero.sheet.worn if piece.armor.weapon and fold(text) == "shield")
    return _plain(hero, next(worn, asked.armor.weapon if asked and asked.armor and asked.armor.weapon else text))


@remembered
def _trained(hero: SwordsNumbers) -> dict[str, int]:
    scores = {held.skill.weapon.name: held.score for held in hero.sheet.skills.values() if held.skill.weapon}
    return scores | ({UNARMED: score} if (score := hero.sheet.score(UNARMED_COMBAT)) else {})


def _share(hero: SwordsNumbers, lender: Weapon, weapon: Weapon) -> int:
    """By how much a score is divided when it is lent to another weapon; 0 if it is not."""
    if (lender.group and lender.group == weapon.group) or {lender.name, weapon.name} <= set(
        hero.sheet.race.weapon_group
    ):
        return 2
    return 3 if lender.damage_types & weapon.damage_types else 4 if ways(hero, lender) & ways(hero, weapon) else 0


def _weapon_score(hero: SwordsNumbers, weapon: Weapon) -> Modifier:
    """Its own score, or the best borrowed one."""
    best = Modifier("attack", hero.sheet.score(weapon.skill), weapon.skill)
    for name, score in _trained(hero).items():
        lender = hero.book.weapons.entries[name]
        if score > best.amount and (share := _share(hero, lender, weapon)) and -(-score // share) > best.amount:
            best = Modifier("attack", -(-score // share), f"({'½⅓¼'[share - 2]} of {lender.skill} {score})")
    return best


class _Handling(Value, frozen=True):
    """What follows from a weapon's entry, whoever holds it."""

    rules: WeaponProperty
    ways: frozenset[str]
    occasions: frozenset[str]
    """Those of every attack with it."""
    threats: int
    """How many faces of the d20 threaten a critical hit."""


@lru_cache(maxsize=256)
def _handling(built_in: Book, entry: Same[Weapon]) -> _Handling:
    weapon, rules = entry.it, built_in.rules_of(entry.it)
    thrown = {"thrown"} if rules.thrown else set()
    can_be = (thrown or {"shot"}) if weapon.hands == "ranged" else {"melee", *thrown}
    held = "natural weapons" if weapon.category == "unarmed" else "held weapons"
    occasions = ("weapons", weapon.name.lower(), f"{weapon.category} {weapon.hands}", held)
    threats = 21 - int(weapon.crit_range.split("-")[0]) if weapon.crit_range else 0
    return _Handling(rules, frozenset(can_be), frozenset(occasions), threats)


def ways(hero: SwordsNumbers, weapon: Weapon) -> frozenset[str]:
    """`melee`, `thrown` or `shot`."""
    return _handling(hero.book.built_in, Same(weapon)).ways


def _steps(hero: SwordsNumbers, weapon: Weapon, rules: WeaponProperty, score: int, offhand: bool) -> tuple[int, ...]:
    number = 1 + bisect_right(_EXTRA_ATTACKS_AT, score)
    if offhand:
        return tuple(
            range(0, -_ATTACK_STEP * (number if hero.stats.can("repeat offhand attacks") else 1), -_ATTACK_STEP)
        )
    if rules.loading:
        if not hero.stats.can("reload", [weapon.name.lower()]):
            return (0,)
        if weapon.category != "simple":  # The heavy crossbow gains just one more.
            return (0, -_ATTACK_STEP)[:number]
    hastened = min(max(0, hero.stats.of("extra attacks").total), 4)
    return (0,) * hastened + tuple(range(0, -_ATTACK_STEP * number, -_ATTACK_STEP))


def _attribute_damage(hero: SwordsNumbers, key: Attribute, two_hands: bool, offhand: bool) -> Modifier:
    amount = hero.modifiers[key]
    if two_hands:
        return Modifier("damage", amount * 3 // 2, "Str × 1.5")
    if offhand and amount > 0 and not hero.stats.can("deal full offhand damage"):
        return Modifier("damage", amount // 2, f"{key.title()} ÷ 2")
    return Modifier("damage", amount, key.title())


def attack_with(
    hero: SwordsNumbers,
    arm: Arm,
    grip: Grip | None = None,
    offhand: bool = False,
    occasions: Collection[str] = (),
    one_end: bool = False,
) -> Attack:
    """With `one_end`, it is one end of a double weapon, and counts as held in one hand."""
    weapon, stats, handling = arm.weapon, hero.stats, _handling(hero.book.built_in, Same(arm.weapon))
    rules, can_be = handling.rules, handling.ways
    if grip == "thrown" and "thrown" not in can_be:
        raise RuleError(f"{arm.name} is not a thrown weapon. Leave the grip out.")
    if grip == "two hands" and (weapon.hands not in ("one", "two") or rules.attribute):
        raise RuleError(f"{arm.name} gains nothing from two hands. Leave the grip out.")
    melee, score = "melee" in can_be and grip != "thrown", _weapon_score(hero, weapon)
    trained_hands = hero.sheet.score(weapon.skill) if weapon.category == "unarmed" else 0
    key: Attribute = "dex" if can_be == {"shot"} else "str"
    key = max(key, "dex" if trained_hands else rules.attribute or key, key=hero.modifiers.__getitem__)
    two_hands = melee and not one_end and (weapon.hands == "two" or grip == "two hands")
    made = {*handling.occasions, *occasions}
    made |= (
        {"melee"} if melee else {"ranged"} if rules.loading else {"ranged", "thrown" if "thrown" in can_be else "drawn"}
    )
    if trained_hands:  # They count as held too, for Magic Weapon as well as Magic Fang.
        made.add("held weapons")
    aim, force = [score], [_attribute_damage(hero, key, two_hands, offhand)]
    for each in arm.modifiers:
        (aim if each.to == "attack" else force).append(each)
    if (two_hands or offhand) and any(piece.armor.is_buckler for piece in hero.sheet.worn):
        aim.append(Modifier("attack", -1, "buckler"))
    damage = stats.of("damage", base=force, occasions=made)
    made |= {each for each in ("magic", "adamantine") if stats.can(f"strike as {each}", made)}
    made |= {"magic" for part in damage.parts if part.kind == "enhancement"}
    return Attack(
        name=arm.name,
        weapon=weapon,
        rules=rules.but(knocks_out=False) if trained_hands else rules,
        score=score.amount,
        bonus=hero.roll(key, "attack", base=aim, occasions=made),
        steps=_steps(hero, weapon, rules, score.amount, offhand),
        dice=_dice(hero, weapon, trained_hands, "thrown" in made),
        damage_bonus=damage,
        threat=21 - handling.threats * (2 if stats.can("double threats", made) else 1),
        two_hands=two_hands or (rules.two_handed and not one_end),
        range_ft=(weapon.range_ft or 0) * (100 + stats.of("percent range", occasions=can_be).total) // 100,
        occasions=frozenset(made),
    )


@remembered
def attacks(hero: SwordsNumbers) -> list[Attack]:
    """With each weapon that is trained or carried, best first; bare hands if there is none.

    A plain weapon is left out beside a better one of its kind, which its name would find.
    """
    carried, best = [arm for _, _, arm in _carried(hero)], dict[str, Arm]()
    for arm in carried:
        best.setdefault(arm.weapon.name, arm)
    lacking = [find_weapon(hero, name) for name in _trained(hero) if name not in best]
    fine = [arm for arm in carried if arm.name != arm.weapon.name and arm is not best[arm.weapon.name]]
    arms = [*best.values(), *lacking, *fine] or [_plain(hero, UNARMED)]
    return sorted([attack_with(hero, arm) for arm in arms], key=lambda attack: -attack.bonus.total)


@remembered
def best_weapon(hero: SwordsNumbers) -> Attack:
    """Of what is at hand, the likeliest to hit, and then the hardest. Untrained hands come last."""
    ready = [attack_with(hero, arm) for arm in at_hand(hero)]
    armed = ready if UNARMED in _trained(hero) else ready[:-1] or ready
    return max(armed, key=lambda each: (bool(each.dice), each.bonus.total, formulas.mean(each.damage or "0")))
