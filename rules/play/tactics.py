"""The options of an attack, and the round of swings that they make."""

import re
from collections.abc import Collection
from typing import NamedTuple

from rules.content.entries import UNARMED
from rules.content.formulas import plain_dice
from rules.content.modifiers import DAMAGE_TYPES, Modifier, spelled
from rules.errors import RuleError
from rules.games.swords_and_magic.load import is_encumbered
from rules.model import Model
from rules.names import MAX_NAME, fold
from rules.play import items
from rules.play.arms import find_weapon
from rules.play.attacks import Attack, Grip, attack_with
from rules.play.hero import Hero

EXAMPLE = "power 3, sneak"
FEATS = {
    "sneak": "Sneak Attack",
    "power": "Power Attack",
    "expertise": "Combat Expertise",
    "rapid": "Rapid Shot",
    "flurry": "Flurry of Blows",
    "point blank": "Point Blank Shot",
}
"""The options that need a skill or a feat."""
_MOST_EXPERTISE = 5
_MOST_WORDS = 12
"""In the name of what the off hand holds."""
_OPTION = re.compile(
    r"(?:(sneak)(?: attack)?|(rapid)(?: shot)?|(point)[- ]?blank(?: shot)?|(knock)[- ]?out"
    r"|(?:(power)(?: attack)?|(?:combat )?(expertise)|(flurry)(?: of blows)?)(?:[ :=-]*([0-9]{1,4}))?)\b[\s,;]*"
)


class Tactics(Model):
    """How a round of attacks is made. A fight keeps the last, to repeat it."""

    weapon: str
    grip: Grip | None = None
    offhand: str = ""
    wand: str = ""
    """One in the off hand."""
    knockout: bool = False
    sneak: bool = False
    power: int = 0
    expertise: int = 0
    rapid: bool = False
    flurry: int = 0
    """The extra attacks; more than the character has means all of them."""
    point_blank: bool = False
    damage: str = ""
    """Extra dice or a number, perhaps with a type."""


class Swing(NamedTuple):
    attack: Attack
    step: int

    @property
    def bonus(self) -> int:
        return self.attack.bonus.total + self.step


def parse_options(hero: Hero, tactics: Tactics, text: str) -> Tactics:
    rest = fold(text).strip("\"'“”‘’ .,;")
    while rest := rest.removeprefix("and "):
        if found := _OPTION.match(rest):
            name, number = next(filter(None, found.groups())), found[8]
            if name in ("power", "expertise") and not int(number or 0):
                raise RuleError(f"Say how much, as in: {name} 2")
            key = {"point": "point_blank", "knock": "knockout"}.get(name, name)
            value = int(number or 2) if name in ("power", "expertise", "flurry") else True
            tactics, rest = tactics.but(**{key: value}), rest[found.end() :]
        elif found := re.match(r"off[- ]?hand\b[ :=]*", rest):
            tactics, rest = _with_offhand(hero, tactics, rest[found.end() :])
        else:
            raise RuleError(
                f'"{rest[:MAX_NAME]}" is not an option. They are offhand ITEM, knockout, sneak, power N, expertise N, '
                f"rapid, flurry and point blank, as in: {EXAMPLE}"
            )
    return tactics


def _with_offhand(hero: Hero, tactics: Tactics, text: str) -> tuple[Tactics, str]:
    """Takes the longest name that the text starts with, and gives what follows it."""
    main = find_weapon(hero.sheet, tactics.weapon)
    for gap in list(re.finditer(r"[\s,;]+|$", text))[:_MOST_WORDS][::-1]:
        name, rest = text[: gap.start()], text[gap.end() :]
        try:
            return tactics.but(offhand=find_weapon(hero.sheet, name, main).name, wand=""), rest
        except RuleError:
            if items.called(hero, name):
                return tactics.but(offhand="", wand=items.find_devices(hero, name)[0].name), rest
    raise RuleError("Name the weapon in the other hand, as in: offhand dagger")


def typed_damage(text: str, what: str) -> tuple[str, str]:
    """`2d6 fire` as its dice and its type."""
    found = re.fullmatch(r"(.*?[0-9)!%])\s*\[?([^\W\d][^\d\]]{2,})\]?", fold(text))
    if found and (kind := spelled(found[2].removesuffix("damage").strip())) in (*DAMAGE_TYPES, ""):
        return plain_dice(found[1], what).notation, kind
    return plain_dice(text, what).notation, ""


def _require(allowed: object, refusal: str) -> None:
    if not allowed:
        raise RuleError(refusal)


def _check(hero: Hero, tactics: Tactics, attack: Attack) -> None:
    sheet, weapon = hero.sheet, attack.weapon
    for option, feat in FEATS.items():
        if getattr(tactics, option.replace(" ", "_")):
            _require(sheet.score(feat), f"{option} needs {feat}, and {hero.name} has not learned it. Leave that out.")
    for option in ("power", "expertise", "knockout", "offhand", "flurry"):
        _require(
            attack.melee or not getattr(tactics, option) or (option == "offhand" and "thrown" in attack.occasions),
            f"{option} is for melee attacks. Leave that out.",
        )
    _require(
        not (attack.melee and (tactics.rapid or tactics.point_blank)),
        "rapid and point blank are for ranged and thrown weapons. Leave them out.",
    )
    loads = "Loading" in weapon.properties and not sheet.score(f"Rapid Reload ({weapon.base})")
    _require(
        not (tactics.rapid and loads), f"{weapon.name} shoots once a round, short of Rapid Reload. Leave rapid out."
    )
    _require(
        tactics.power <= attack.score,
        f"Power Attack goes up to the weapon's score, which is {attack.score}, as in: power {attack.score}",
    )
    _require(tactics.expertise <= _MOST_EXPERTISE, f"Combat Expertise goes up to 5, as in: expertise {_MOST_EXPERTISE}")
    if tactics.flurry:
        simple = weapon.category == "simple" and weapon.hands != "two"
        _require(
            simple or weapon.base in (UNARMED, "Shortsword", "Quarterstaff"),
            "A flurry is made unarmed, or with a shortsword, a quarterstaff or a one-handed simple weapon.",
        )
        _require(all(p.armor.is_shield for p in sheet.worn), "A flurry needs no armor on. Take it off with /gear wear.")
        _require(not is_encumbered(sheet, hero.scores["str"]), "A flurry needs a light load. /gear list shows yours.")


def _with_tactics(hero: Hero, tactics: Tactics, attack: Attack, extra_swings: int) -> Attack:
    light = attack.weapon.hands == "light" and attack.weapon.name != UNARMED
    power = 0 if light else tactics.power * (2 if attack.two_hands and not tactics.offhand else 1)
    close = int(tactics.point_blank and not attack.melee)
    return attack._replace(
        bonus=attack.bonus.plus(
            Modifier("attack", -tactics.power, FEATS["power"]),
            Modifier("attack", -tactics.expertise, FEATS["expertise"]),
            Modifier("attack", -2 * extra_swings, FEATS["rapid" if tactics.rapid else "flurry"]),
            Modifier("attack", close, FEATS["point blank"]),
        ),
        damage_bonus=attack.damage_bonus.plus(
            Modifier("damage", power, FEATS["power"]), Modifier("damage", close, FEATS["point blank"])
        ),
    )


def swings(hero: Hero, tactics: Tactics, occasions: Collection[str] = ()) -> list[Swing]:
    """Each attack of the round, in order. Rapid Shot or Point Blank Shot throws a weapon that can be thrown."""
    sheet, weapon = hero.sheet, find_weapon(hero.sheet, tactics.weapon)
    grip = tactics.grip
    if grip is None and (tactics.rapid or tactics.point_blank) and "thrown" in weapon.kinds:
        grip = "thrown"
    in_the_off_hand = find_weapon(sheet, tactics.offhand).base if tactics.offhand else None
    double = "Double" in weapon.properties and in_the_off_hand == weapon.base
    main = attack_with(hero, weapon, grip, occasions=occasions, double=double)
    _check(hero, tactics, main)
    extra = 1 if tactics.rapid else min(tactics.flurry, 1 + sheet.score("Flurry of Blows, Improved"))
    main = _with_tactics(hero, tactics, main, extra)._replace(steps=(0,) * extra + main.steps)
    found = [Swing(main, step) for step in main.steps]
    _require(not (tactics.wand and main.two_hands), f"{weapon.name} is in both hands, so there is no off hand.")
    if tactics.offhand:
        other = weapon if double else find_weapon(sheet, tactics.offhand, weapon)
        hands = ("light", "one") if sheet.score("Two Weapon Fighting, Greater") else ("light",)
        _require(double or other.hands in hands, f"{other.name} is not a light weapon, as in: offhand dagger")
        _require(double or not main.two_hands, f"{weapon.name} is in both hands, so there is no off hand.")
        thrown: Grip | None = "thrown" if grip == "thrown" and "thrown" in other.kinds else None
        second = _with_tactics(hero, tactics, attack_with(hero, other, thrown, True, occasions, double), extra)
        found += [Swing(second, step) for step in second.steps]
    return found
