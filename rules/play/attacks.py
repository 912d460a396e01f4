"""What a character can do with a weapon."""

from bisect import bisect_right
from collections.abc import Collection
from functools import lru_cache
from typing import Literal, NamedTuple

from rules.content import formulas
from rules.content.entries import UNARMED, UNARMED_COMBAT, Weapon
from rules.content.modifiers import Modifier
from rules.errors import RuleError
from rules.games.swords_and_magic.sheet import SwordsSheet as Sheet
from rules.play.arms import at_hand, find_weapon
from rules.play.hero import Hero
from rules.play.powers import unarmed_damage
from rules.play.stats import Stat, stack
from rules.scores.attributes import Attribute

Grip = Literal["two hands", "thrown"]
_EXTRA_ATTACKS_AT = (6, 11, 16)
_ATTACK_STEP = 5


class Attack(NamedTuple):
    weapon: Weapon
    score: int
    bonus: Stat
    """For the first attack of a round."""
    steps: tuple[int, ...]
    """What each attack of a round adds to that."""
    dice: str
    """Empty for a weapon that deals no damage."""
    damage_bonus: Stat
    threat: int
    melee: bool
    two_hands: bool
    occasions: frozenset[str]
    """How it is made, and what its damage counts as."""

    @property
    def bonuses(self) -> str:
        return "/".join(f"{self.bonus.total + step:+}" for step in self.steps)

    @property
    def damage(self) -> str:
        """Without any dice that effects add."""
        return f"{self.dice}{self.damage_bonus.total:+}" if self.dice and self.damage_bonus.total else self.dice

    @property
    def critical(self) -> str:
        threat = "20" if self.threat == 20 else f"{self.threat}–20"
        return f"{threat}/×{self.weapon.crit_multiplier}" if self.dice else ""


@lru_cache(maxsize=2)
def _trained(sheet: Sheet) -> dict[str, int]:
    scores = {held.skill.weapon.name: held.score for held in sheet.skills.values() if held.skill.weapon}
    return scores | ({UNARMED: score} if (score := sheet.score(UNARMED_COMBAT)) else {})


def _share(sheet: Sheet, lender: Weapon, weapon: Weapon) -> int:
    """By how much a score is divided when it is lent to another weapon; 0 if it is not."""
    if (lender.group and lender.group == weapon.group) or {lender.name, weapon.base} <= set(sheet.race.weapon_group):
        return 2
    return 3 if lender.damage_types & weapon.damage_types else 4 if lender.kinds & weapon.kinds else 0


def _weapon_score(sheet: Sheet, weapon: Weapon) -> tuple[str, int]:
    """Its own score or the best borrowed one, with where it comes from."""
    best = (weapon.skill, sheet.score(weapon.skill))
    for name, score in _trained(sheet).items():
        lender = sheet.book.weapons.entries[name]
        if score > best[1] and (share := _share(sheet, lender, weapon)) and (borrowed := -(-score // share)) > best[1]:
            best = (f"({'½⅓¼'[share - 2]} of {lender.skill} {score})", borrowed)
    return best


def _steps(hero: Hero, weapon: Weapon, score: int, offhand: bool) -> tuple[int, ...]:
    number = 1 + bisect_right(_EXTRA_ATTACKS_AT, score)
    if offhand:
        number = number if hero.sheet.score("Two Weapon Fighting, Improved") else 1
    elif "Loading" in weapon.properties:
        if not hero.sheet.score(f"Rapid Reload ({weapon.base})"):
            return (0,)
        if weapon.category != "simple":  # The heavy crossbow gains just one more.
            return (0, -_ATTACK_STEP)[:number]
    extra = hero.stats.on("extra attacks")
    hastened = min(max(0, stack(extra).total), 4) if extra and not offhand else 0
    return (0,) * hastened + tuple(range(0, -_ATTACK_STEP * number, -_ATTACK_STEP))


def _ability_damage(hero: Hero, ability: Attribute, two_hands: bool, offhand: bool) -> Modifier:
    amount = hero.modifiers[ability]
    if two_hands:
        return Modifier("damage", amount * 3 // 2, "Str × 1.5")
    if offhand and amount > 0 and not hero.sheet.score("Two Weapon Fighting"):
        return Modifier("damage", amount // 2, f"{ability.title()} ÷ 2")
    return Modifier("damage", amount, ability.title())


def attack_with(
    hero: Hero,
    weapon: Weapon,
    grip: Grip | None = None,
    offhand: bool = False,
    occasions: Collection[str] = (),
    double: bool = False,
) -> Attack:
    """With `double`, it is one end of a double weapon, and counts as held in one hand."""
    sheet, kinds, finesse = hero.sheet, weapon.kinds, "Finesse" in weapon.properties
    if grip == "thrown" and "thrown" not in kinds:
        raise RuleError(f"{weapon.name} is not a thrown weapon. Leave the grip out.")
    if grip == "two hands" and (weapon.hands not in ("one", "two") or finesse):
        raise RuleError(f"{weapon.name} gains nothing from two hands. Leave the grip out.")
    melee = "melee" in kinds and grip != "thrown"
    ability: Attribute = "dex" if kinds == {"ranged"} else "str"
    bare = weapon.name == UNARMED
    unarmed = sheet.score(UNARMED_COMBAT) if bare else 0
    if (finesse or unarmed) and hero.modifiers["dex"] > hero.modifiers["str"]:
        ability = "dex"
    source, score = _weapon_score(sheet, weapon)
    two_hands = melee and not double and (weapon.hands == "two" or grip == "two hands")
    made = {"weapons", "natural weapons" if bare else "held weapons", "melee" if melee else "ranged", *occasions}
    if unarmed:  # Trained hands count as either, for Magic Weapon and Magic Fang.
        made.add("held weapons")
    if not melee and "Loading" not in weapon.properties:
        made.add("thrown" if "thrown" in kinds else "drawn")
    own: dict[str, list[Modifier]] = {"attack": [], "damage": []}
    for each in weapon.modifiers:
        own.setdefault(each.to, []).append(each)
    if (two_hands or offhand) and any(piece.armor.is_buckler for piece in sheet.worn):
        own["attack"].append(Modifier("attack", -1, "buckler"))
    strength = _ability_damage(hero, ability, two_hands, offhand)
    damage = hero.stats.of("damage", base=[strength, *own["damage"]], occasions=made)
    if bare:
        made |= {each for each in ("magic", "adamantine") if sheet.score(f"Unarmed Strike ({each})")}
    made |= {"magic" for part in damage.parts if part.kind == "enhancement"}
    threats = 21 - int(weapon.crit_range.split("-")[0]) if weapon.crit_range else 0
    return Attack(
        weapon=weapon,
        score=score,
        bonus=hero.roll(ability, Modifier("attack", score, source), "attack", occasions=made, own=own["attack"]),
        steps=_steps(hero, weapon, score, offhand),
        dice=unarmed_damage(unarmed) if unarmed else weapon.damage_small if sheet.race.small else weapon.damage,
        damage_bonus=damage,
        threat=21 - threats * (2 if sheet.score(f"Improved Critical ({weapon.base})") else 1),
        melee=melee,
        two_hands=two_hands or "Two-Handed" in weapon.properties,
        occasions=frozenset(made),
    )


def range_of(hero: Hero, weapon: Weapon) -> int:
    """One increment. Far Shot doubles it for what is thrown, and adds half for what is shot."""
    feet = weapon.range_ft or 0
    if not hero.sheet.score("Far Shot"):
        return feet
    return 2 * feet if "thrown" in weapon.kinds else feet * 3 // 2


def attacks(hero: Hero) -> list[Attack]:
    """With each weapon that is trained or carried, best first; bare hands if there is none.

    A plain weapon is left out beside a better one of its kind, which its name would find.
    """
    sheet = hero.sheet
    carried = [weapon for weapon in at_hand(sheet) if weapon.is_item]
    best: dict[str, Weapon] = {}
    for weapon in carried:
        best.setdefault(weapon.base, weapon)
    lacking = [find_weapon(sheet, name) for name in _trained(sheet) if name not in best]
    fine = [each for each in carried if each.name != each.base and each is not best[each.base]]
    weapons = [*best.values(), *lacking, *fine] or [find_weapon(sheet, UNARMED)]
    return sorted([attack_with(hero, weapon) for weapon in weapons], key=lambda attack: -attack.bonus.total)


def best_weapon(hero: Hero) -> Weapon:
    """Of what is at hand, the likeliest to hit, and then the hardest."""
    ready = [attack_with(hero, weapon) for weapon in (*at_hand(hero.sheet), hero.book.weapons.entries[UNARMED])]
    armed = [each for each in ready if each.weapon.name != UNARMED or hero.sheet.score(UNARMED_COMBAT)] or ready
    return max(armed, key=lambda each: (bool(each.dice), each.bonus.total, formulas.mean(each.damage or "0"))).weapon
