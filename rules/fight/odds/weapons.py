"""Tables for a character's weapons, and for a monster's attack."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rules.character.effect import Effect
from rules.content.entries import UNARMED
from rules.content.modifiers import Modifier
from rules.errors import RuleError
from rules.fight.npc import Npc
from rules.fight.odds.tables import Chances, Hide, Showing, Table, added, dice_of, landing_of, rolled, table
from rules.fight.striking import clash
from rules.play import effects, landing, strikes
from rules.play.arms import at_hand
from rules.play.attacks import Grip, attack_with
from rules.play.blows import Blow, Contest, Harm
from rules.play.creature import Creature
from rules.play.events import Withheld
from rules.play.hero import Hero
from rules.play.powers import sneak_attack_dice
from rules.play.rolls import PLAIN, mirrored
from rules.play.scene import Setting
from rules.play.strikes import _flaw
from rules.play.tactics import FEATS, Swing, Tactics, swings

_POWER_STEPS = 5


class Stroke(NamedTuple):
    """One attack of a round."""

    plain: Table
    sneaking: Table
    critical: float
    """A hit drawn at this or over is one."""
    reliable: bool
    cleaves: bool


def ways_to_attack(hero: Hero) -> Iterator[list[Tactics]]:
    """For each weapon at hand, the sets of options that the rules allow and that need no map, the plainest first."""
    sheet, held = hero.sheet, at_hand(hero.sheet)
    light = [each.name for each in held if each.is_item and "melee" in each.kinds]
    for weapon in dict.fromkeys([*held, hero.book.weapons.entries[UNARMED]]):
        name, score = weapon.name, attack_with(hero, weapon).score if sheet.score(FEATS["power"]) else 0
        powers = sorted({score * step // _POWER_STEPS for step in range(_POWER_STEPS + 1)})
        grips: list[Grip | None] = [None, "two hands"] if weapon.hands == "one" else [None]
        pair = "Double" in weapon.properties or any(i.name == name and i.quantity > 1 for i in sheet.character.gear)
        styles = [Tactics(weapon=name, grip=grip) for grip in grips]
        styles += [Tactics(weapon=name, offhand=other) for other in light if pair or name not in (other, UNARMED)]
        faster: list[dict[str, int]] = [{}, {"rapid": True}, {"flurry": 1}, {"flurry": 2}]
        allowed = [each for style, more in product(styles, faster) if _can(hero, each := style.but(**more))]
        strong = (each.but(power=power) for each, power in product(allowed, powers[1:]))
        yield allowed + [each for each in strong if _can(hero, each)]


def _can(hero: Hero, tactics: Tactics) -> bool:
    try:
        planned = swings(hero, tactics)
        first, last = planned[0], planned[-1]
        effects.require_able(hero, "attacks", occasions=first.attack.occasions)
    except RuleError:
        return False
    return not _flaw(hero, first.attack, False) and not _flaw(hero, last.attack, bool(tactics.offhand))


@lru_cache(maxsize=1024)
def _damage(notation: str, times: int, extras: str) -> Chances:
    least: defaultdict[int, float] = defaultdict(float)
    for amount, chance in rolled("+".join([f"({notation})"] * times)).items():
        least[max(1, amount)] += chance
    return added(least, rolled(extras))


def stroke(hero: Hero, swing: Swing, target: Creature, hide: Hide) -> Stroke:
    attack, weapon = swing.attack, swing.attack.weapon
    fixed = target.to_reach("ac", attack.occasions)
    assert fixed is not None
    roll = landing_of(attack.bonus.plus(Modifier("attack", swing.step), *mirrored(fixed)), fixed.total)
    critical = 0 if target.stats.source("immune", "criticals") else sum(roll.lands[attack.threat - 1 :]) * roll.chance
    counts_as = (*sorted(weapon.damage_types), *sorted(attack.occasions & {"magic", "adamantine"}))
    harm = Harm(amount=0, weapon=counts_as)
    notation = f"{attack.dice}{'ro1' if 'Brutal' in weapon.properties else ''}{attack.damage_bonus.total:+}"

    def dealing(extras: str) -> Table:
        hits = [(roll.chance - critical, 1), (critical, weapon.crit_multiplier)] if attack.dice else []
        parts = [(chance, hide.through(harm, _damage(notation, times, extras))) for chance, times in hits if chance]
        return table(parts, counts_as, target.max_hp)

    extras, sneak = dice_of(attack.damage_bonus), hero.sheet.score(FEATS["sneak"])
    plain = dealing(extras)
    sneaking = dealing(f"{extras}+{sneak_attack_dice(sneak)}") if sneak else plain
    return Stroke(
        plain,
        sneaking,
        roll.chance - critical,
        "Reliable" in weapon.properties,
        attack.melee and bool(hero.sheet.score("Cleave")),
    )


def wounds(hero: Hero, tactics: Tactics, target: Creature) -> list[tuple[Effect, ...]]:
    """For each attack of the round, what a critical hit leaves that changes a number."""
    played, _ = strikes.attack(Setting(Showing(20), withhold=True), hero, tactics, [target], PLAIN)
    blows = (event.blow for event in played.events if isinstance(event, Withheld))
    return [tuple(each for each in blow.hit.effects if each.bleeds or each.modifiers) for blow in blows]


def worth_of(strokes: list[Stroke]) -> float:
    """With Sneak Attack on the first hit."""
    total, unspent = 0.0, 1.0
    for each in strokes:
        total += unspent * each.sneaking.worth + (1 - unspent) * each.plain.worth
        unspent *= 1 - each.plain.reach
    return total


def monsters_attack(attacker: Npc, blow: Blow, target: Creature, hide: Hide) -> Table:
    number = attacker.attack()
    if isinstance(target, Hero):
        edge = number.has("advantage") - number.has("disadvantage")
        contest = Contest(against="ac", dc=number.total, edge=edge)
        roll, defending = landing_of(landing.defence_against(target, blow, contest), contest.dc), True
    else:
        fixed, defending = target.to_reach("ac", blow.occasions), attacker.veiled
        assert fixed is not None
        roll = landing_of(*(clash(fixed, number) if defending else clash(number, fixed)))
    hit, critical = (1 - roll.chance, roll.shows[0]) if defending else (roll.chance, roll.shows[-1])
    critical = 0 if target.stats.source("immune", "criticals") else critical
    harms = [(hit - critical, blow.hit.damage[0]), (critical, blow.hit.doubled().damage[0])]
    return table([(chance, hide.through(harm, {harm.amount: 1})) for chance, harm in harms], (), target.max_hp)
