"""An attack's options, and the round of swings that they make. The options themselves are in the book's data."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.character.effect import Effect
from rules.content.abilities import Ability
from rules.content.equipment import AttackOption
from rules.content.modifiers import Modifier
from rules.content.outcomes import DamageSpec, EffectSpec
from rules.engine.actions import Action, Grip
from rules.engine.monster import one_size_larger
from rules.engine.profile import remembered
from rules.engine.stats import stack
from rules.engine.use import Critical, Use
from rules.errors import RuleError
from rules.games.swords_and_magic import items
from rules.games.swords_and_magic.monster import maneuver_words
from rules.games.swords_and_magic.numbers import SwordsNumbers
from rules.games.swords_and_magic.weapons import Arm, Attack, at_hand, attack_with, find_weapon, ways
from rules.names import fold, listing, quoted

EXAMPLE = "power 3, sneak"
_MOST_WORDS = 12
"""In the name of what the off hand holds."""
_ALL = 99
_MANYSHOT, _MANYSHOT_ABOVE, _POINTS_AN_ARROW, _LATER_ARROW = "Manyshot", 6, 5, -2


@dataclass(slots=True)
class _Typed:
    amounts: dict[str, int] = field(default_factory=dict)
    """By option; 1 for one that takes no amount."""
    offhand: Arm | None = None
    wand: str = ""
    occasions: tuple[str, ...] = ()


class Swing(NamedTuple):
    attack: Attack
    use: Use
    sneaking: Use
    """With Sneak Attack, if the character has it."""
    offhand: bool
    arrows: int = 1


class Plan(NamedTuple):
    swings: list[Swing]
    sneaks: bool
    """The player says that Sneak Attack applies."""
    guards: list[Effect]
    """What the attacker gains until its next attack."""
    wand: str
    """One in the off hand."""
    lacking: str
    """A weapon that it needs, and that is not at hand."""
    maneuvers: list[Use]
    """Grapples, shoves and trips. Each takes the place of one of the first swings."""


def sneak_dice(hero: SwordsNumbers) -> Modifier | None:
    stat = hero.stats.of("sneak dice")
    return Modifier("damage", source=stat.parts[0].source, dice=f"+{stat.total}d6") if stat.total > 0 else None


def _read_options(hero: SwordsNumbers, main: Arm, text: str) -> _Typed:
    options, typed, rest = hero.book.attack_options, _Typed(), fold(text).strip("\"'“”‘’ .,;")
    spellings = {each.lower(): name for name, option in options.items() for each in (name, option.feat or name)}
    names = "|".join(each.replace(" ", "[- ]?") for each in sorted(spellings, key=len, reverse=True))
    while rest := rest.removeprefix("and "):
        if found := re.match(rf"({names}|knock[- ]out)(?:[ :=-]*([0-9]{{1,4}}))?\b[\s,;]*", rest):
            letters = re.sub("[- ]", "", found[1])
            name = next(name for each, name in spellings.items() if each.replace(" ", "") == letters)
            if options[name].amounts and not int(found[2] or 0):
                raise RuleError(f"Say how much, as in: {name} 2")
            typed.amounts[name], rest = int(found[2] or _ALL) if options[name].most else 1, rest[found.end() :]
        elif found := re.match(r"off[- ]?hand\b[ :=]*", rest):
            rest = _read_offhand(hero, main, typed, rest[found.end() :])
        elif found := re.match(r"(?:against|vs\.?|for|when) ([^,;]+)[\s,;]*", rest):
            typed.occasions, rest = (*typed.occasions, found[1].strip()), rest[found.end() :]
        else:
            every = [f"{name} N" if option.amounts else name for name, option in options.items()]
            raise RuleError(
                f"{quoted(rest)} is not an option. They are {listing(['offhand ITEM', *every])}, as in: {EXAMPLE}"
            )
    return typed


def _read_offhand(hero: SwordsNumbers, main: Arm, typed: _Typed, text: str) -> str:
    """Takes the longest name that the text starts with, and returns what follows it."""
    for gap in list(re.finditer(r"[\s,;]+|$", text))[:_MOST_WORDS][::-1]:
        name = text[: gap.start()]
        try:
            typed.offhand, typed.wand = find_weapon(hero, name, main), ""
        except RuleError:
            if not (wands := items.called(hero, hero.sheet.character.gear, name)):
                continue
            typed.offhand, typed.wand = None, name if wands[1:] else wands[0].name
        return text[gap.end() :]
    raise RuleError("Name the weapon in the other hand, as in: offhand dagger")


def _allowed(hero: SwordsNumbers, name: str, option: AttackOption, amount: int, attack: Attack) -> int:
    """Refuses an option that does not go with this attack. Returns its amount."""
    if option.feat and not hero.sheet.score(option.feat):
        raise RuleError(f"{name} needs {option.feat}, and {hero.sheet.name} has not learned it. Leave that out.")
    if option.made and option.made not in attack.occasions:
        made = "melee attacks" if option.made == "melee" else "ranged and thrown weapons"
        raise RuleError(f"{name} is for {made}. Leave that out.")
    adds_attacks = any(each.to == "extra attacks" for each in option.modifiers)
    if adds_attacks and attack.rules.loading and not hero.stats.can("reload", attack.occasions):
        raise RuleError(f"{attack.name} shoots once a round, short of Rapid Reload. Leave {name} out.")
    if option.only_with and attack.occasions.isdisjoint(option.only_with):
        raise RuleError(option.refusal)
    if option.unburdened and not hero.is_unburdened():
        raise RuleError(f"A {name} needs no armor on, and a light load. See /gear wear and /gear list.")
    if option.feat == _MANYSHOT:
        arrows = 2 + (attack.score - _MANYSHOT_ABOVE) // _POINTS_AN_ARROW
        if attack.score <= _MANYSHOT_ABOVE:
            raise RuleError(f"{_MANYSHOT} needs a score above {_MANYSHOT_ABOVE} in the weapon. Leave that out.")
        if not 2 <= amount <= arrows:
            raise RuleError(f"At this weapon's score, {_MANYSHOT} takes from 2 to {arrows} arrows, as in: {name} 2")
        return amount
    if isinstance(option.most, str) and option.most != "weapon":
        return min(amount, hero.stats.of(option.most).total)
    most = attack.score if option.most == "weapon" else option.most or 1
    if amount > int(most):
        limit = f"the weapon's score, which is {most}" if option.most == "weapon" else most
        raise RuleError(f"{option.feat} goes up to {limit}, as in: {name} {most}")
    return amount


def _swings(hero: SwordsNumbers, action: Action, attack: Attack, chosen: list[Modifier], offhand: bool) -> list[Swing]:
    """With the modifiers of the options, and any extra damage that was typed."""
    weapon, rules = attack.weapon, attack.rules
    is_light = weapon.hands == "light" and weapon.category != "unarmed"
    held = "light" if is_light else "both hands" if attack.two_hands and "melee" in attack.occasions else "one hand"
    by_target = {to: stack((m for m in chosen if m.to == to), [held]) for to in ("attack", "damage", "extra attacks")}
    bonus, damage_bonus = (
        attack.bonus.plus(*by_target["attack"].parts),
        attack.damage_bonus.plus(*by_target["damage"].parts),
    )
    damage = [DamageSpec.model_construct(dice=attack.dice + rules.dice)] if attack.dice else []
    if action.damage and damage:
        extra, kind = hero.words.typed_damage(action.damage, "Extra damage")
        if kind:
            damage.append(DamageSpec.model_construct(dice=extra, type=kind, extra=True))
        elif extra.lstrip("-").isdecimal():
            damage_bonus = damage_bonus.plus(Modifier("damage", int(extra), "extra"))
        else:
            damage_bonus = damage_bonus.plus(Modifier("damage", source="extra", dice=f"+{extra}"))
    size = "shot" if ways(hero, weapon) == {"shot"} else weapon.hands
    gives = [hero.book.properties[each] for each in weapon.property_names]
    riders = [each.effects.get(size) or each.effects.get("any") for each in gives if not (each.no_damage and damage)]
    ability = Ability(against=rules.against if rules.against and not damage else "ac")
    if "ranged" in attack.occasions:
        ability = ability.but(feet=attack.range_ft, long_feet=attack.range_ft * (10 if size == "shot" else 5))
    elif rules.reach:
        ability = ability.but(feet=attack.reach[1])
    is_savage = damage and weapon.is_item and "melee" in attack.occasions and hero.stats.can("strike savagely")
    savage = re.sub("^[0-9]*d", "1d", attack.dice) if is_savage else ""
    use = Use(
        attack.name,
        ability.but(damage=tuple(damage), effects=tuple(filter(None, riders))),
        critical=Critical(attack.threat, weapon.crit_multiplier, more=savage),
        occasions=attack.occasions | {hero.type},
        damage_bonus=damage_bonus,
        least_damage=1,
        least_feet=attack.reach[0],
        weapon=(*sorted(weapon.damage_types), *sorted(attack.occasions & {"magic", "adamantine"})),
        knocks_out=rules.knocks_out or any(each.to == "knock out" for each in chosen),
    )
    sneaking = use
    if damage and (dice := sneak_dice(hero)):
        crippling = [m.but(to="str", amount=-m.amount, source="") for m in hero.stats.on("crippling")]
        lamed = [EffectSpec(name="Ability Damaged").but(modifiers=tuple(crippling))] if crippling else []
        crippled = use.ability.but(effects=(*lamed, *use.ability.effects))
        sneaking = use.but(ability=crippled, damage_bonus=damage_bonus.plus(dice))
    steps = (0,) * (0 if offhand else by_target["extra attacks"].total) + attack.steps
    bonuses = [bonus.plus(Modifier("attack", step, "later attack")) for step in steps]
    return [Swing(attack, use.but(attack=each), sneaking.but(attack=each), offhand) for each in bonuses]


def _volley(swing: Swing, arrows: int) -> Swing:
    """Manyshot has one roll. The arrows after the first follow its hit, with no critical and no Sneak Attack."""
    first = swing.use
    bonus = first.attack.plus(
        Modifier("attack", source=_MANYSHOT, how="disadvantage"),
        Modifier("attack", _LATER_ARROW * (arrows - 2), _MANYSHOT),
    )
    later = (first.but(ability=Ability(damage=first.ability.damage)),) * (arrows - 1)
    plain, sneaking = (each.but(attack=bonus, riders=later) for each in (first, swing.sneaking))
    return Swing(swing.attack, plain, sneaking, False, arrows)


def _maneuver(hero: SwordsNumbers, name: str, ability: Ability) -> Use:
    athletics, largest = hero.check("Athletics").stat, one_size_larger(hero.size)
    return Use(
        name.title(),
        ability.but(up_to=largest),
        attack=athletics,
        label="Athletics",
        occasions=frozenset([name, "melee"]),
        descriptors=maneuver_words(name, ability),
    )


@remembered
def plan(hero: SwordsNumbers, action: Action, occasions: frozenset[str] = frozenset()) -> Plan:
    """Each attack of the round, in order. An option for ranged attacks throws a weapon that can be thrown."""
    arm = find_weapon(hero, action.name)
    typed = _read_options(hero, arm, action.options)
    options, other = {name: hero.book.attack_options[name] for name in typed.amounts}, typed.offhand
    throws = "thrown" in ways(hero, arm.weapon) and any(option.made == "ranged" for option in options.values())
    grip, occasions = action.grip or ("thrown" if throws else None), occasions | {*typed.occasions}
    double = other is not None and other.weapon == arm.weapon and hero.book.rules_of(arm.weapon).ends > 1
    main = attack_with(hero, arm, grip, occasions=occasions, one_end=double)
    if other and main.occasions.isdisjoint(("melee", "thrown")):
        raise RuleError("offhand is for melee attacks. Leave that out.")
    chosen, guards = list[Modifier](), dict[str, Modifier]()
    for name, option in options.items():
        amount = _allowed(hero, name, option, typed.amounts[name], main)
        chosen += [each.but(amount=each.amount * amount, source=option.feat) for each in option.modifiers]
        for each in option.guard:
            guards[option.feat] = each.but(amount=each.amount * amount)
    swings = _swings(hero, action, main, chosen, False)
    if arrows := typed.amounts.get(_MANYSHOT.lower()):
        if any(each.to == "extra attacks" for each in chosen):
            raise RuleError(f"{_MANYSHOT} is the round's only attack. Leave out what adds another.")
        swings = [_volley(swings[0], arrows)]
    if other:
        hands = ("light", "one") if hero.stats.can("hold heavier offhand weapons") else ("light",)
        if not double and other.weapon.hands not in hands:
            raise RuleError(f"{other.name} is not a light weapon, as in: offhand dagger")
        thrown: Grip | None = "thrown" if grip == "thrown" and "thrown" in ways(hero, other.weapon) else None
        swings += _swings(
            hero, action, attack_with(hero, arm if double else other, thrown, True, occasions, double), chosen, True
        )
        guards |= {each.source: Modifier("ac", each.amount, kind="shield") for each in hero.stats.on("offhand guard")}
    if (other or typed.wand) and main.two_hands:
        raise RuleError(f"{arm.name} is in both hands, so there is no off hand.")
    lasting = [Effect(name=name, rounds=1, ends_on=("attack",)).but(modifiers=(each,)) for name, each in guards.items()]
    lacking = next((each.name for each in (arm, other) if each and each not in at_hand(hero)), "")
    maneuvers = [_maneuver(hero, name, option.instead) for name, option in options.items() if option.instead]
    if len(maneuvers) > len(swings):
        raise RuleError(f"Each of those takes one attack, and {hero.sheet.name} has {len(swings)}. Leave one out.")
    return Plan(swings, any(each.to == "sneak" for each in chosen), lasting, typed.wand, lacking, maneuvers)
