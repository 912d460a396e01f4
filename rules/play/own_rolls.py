"""Rolls of a player's own numbers, and the checks, saves and attacks of a game with no XR."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rules.character.model import MAX_AMOUNT
from rules.character.numbers import AC, HP, number_name, spelled, title
from rules.content.book import Book, built_in_book
from rules.content.modifiers import SAVES, Modifier
from rules.errors import RuleError
from rules.names import Index, did_you_mean
from rules.play import effects, landing
from rules.play import hero as heroes
from rules.play.blows import Blow, Contest, Harm, Impact
from rules.play.creature import Creature
from rules.play.events import Checked, Clashed, Rolled, Threatened, Unaffected
from rules.play.hero import Hero
from rules.play.rolls import Options, mirrored, once, roll_check
from rules.play.scene import Played, Scene, Setting
from rules.play.stats import Stat
from rules.play.tactics import typed_damage
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, NAMES

SKILLS = Index(
    "skill",
    {
        name: row.key_ability
        for name, row in built_in_book(
            "freeform", Path(__file__).parents[1] / "games/freeform/data"
        ).skills.rows.items()
    },
)
SAVE_NAMES = tuple(title(f"{ability} save") for ability in ATTRIBUTES)
_SAVED_BY = {"con save": "fortitude", "dex save": "reflexes", "wis save": "will"}
_NOT_ROLLED = (HP, AC, "touch ac", "speed", "level")
_PHYSICAL = ("", "bludgeoning", "piercing", "slashing")
_NAMED = re.compile(r"(?:^(?=@?\w+ ?(?:[+-]|$))|(?<=[^ ][+-])|(?<= [+-])) ?@?([^\W\d_]{3,})\b")


class Number(NamedTuple):
    name: str
    stat: Stat


def _save(hero: Hero, name: str) -> Stat:
    if own := hero.own_name(name) or hero.own_name(_SAVED_BY.get(name, "")):
        return hero.own(own)
    return hero.roll(ATTRIBUTE_INDEX.find(name.split()[0]), Modifier(""), _SAVED_BY.get(name, name), "saves")


def number_of(hero: Hero, text: str, ability: str | None = None) -> Number | None:
    """None for what the book rolls: an ability, or one of its skills. `ability` is the one that a skill goes with."""
    name = spelled(text)
    if name in hero.sheet.numbers:
        if ability:
            raise RuleError(f"{title(name)} is a number of your own, so it takes no ability. Add to it with bonus.")
        return Number(title(name), hero.own(name))
    if not hero.sheet.scores_only or name in ATTRIBUTES:
        return None
    if title(name) in SAVE_NAMES:
        return Number(title(name), _save(hero, name))
    if name in (*SAVES, AC, "touch ac"):
        return Number(title(name), hero.defence({AC: "AC", "touch ac": "Touch AC"}.get(name, name.title())))
    if figure := {HP: hero.max_hp_parts, "initiative": hero.initiative, "speed": hero.speed_parts}.get(name):
        return Number(title(name), figure)
    if skill := SKILLS.name_of(text):
        key = ATTRIBUTE_INDEX.find(ability) if ability else SKILLS.entries[skill]
        return Number(skill, hero.roll(key, Modifier(""), skill.lower(), f"{key} checks", "checks"))
    if (known := hero.book.skills.get(text)) and known.kind == "ordinary":
        return None
    hint = did_you_mean(text, check_names(hero)) or f" Set it, as in: /character set {number_name(text)} dex+2"
    raise RuleError(f'{hero.name} has no number called "{name[:30]}".{hint}')


def with_numbers(hero: Hero, text: str) -> str:
    """`1d8+dex fire` as `1d8+3 fire`. Any other word is left for the dice to refuse."""

    def value(found: re.Match[str]) -> str:
        ability, own = ATTRIBUTE_INDEX.get(found[1]), hero.own_name(found[1])
        if not ability and not own:
            return found[0]
        amount = hero.modifiers[ability] if ability else hero.own(own or "").total
        return f"({amount})" if amount < 0 else str(amount)

    return _NAMED.sub(value, text)


def names_a_number(text: str) -> bool:
    return any(found.start() for found in _NAMED.finditer(text))


def usual_checks(book: Book) -> list[str]:
    """Those that anyone can roll in a game with no XR."""
    ordinary = [name for name in book.homebrew("skills") if name in book.skills.ordinary]
    return [*NAMES.values(), *SKILLS.entries, *ordinary, *SAVE_NAMES, "Initiative"]


def check_names(hero: Hero) -> list[str]:
    """The player's own first."""
    own = (name for name in hero.sheet.numbers if name not in (*_NOT_ROLLED, "prof"))
    names = [SKILLS.name_of(name) or title(name) for name in own]
    return list(dict.fromkeys([*names, *(usual_checks(hero.book) if hero.sheet.scores_only else ())]))


def check(setting: Setting, hero: Hero, number: Number, options: Options) -> Played:
    hero.require_playable()
    if spelled(number.name) in _NOT_ROLLED:
        raise RuleError(f"{number.name} is not rolled in this game. /why {spelled(number.name)} shows it.")
    scene = Scene(setting, [hero])
    scene.tell(Checked(hero, number.name, roll_check(number.stat, options, setting.rng)))
    effects.trigger(scene, hero, "check")
    return scene.played()


def attack_names(hero: Hero) -> list[str]:
    """The player's numbers that are for hitting."""
    return [title(name) for name in hero.sheet.numbers if name.endswith("attack") or hero.is_weapon(name)]


def _attack_with(hero: Hero, text: str | None) -> tuple[Number, str | None]:
    """With its damage, which only a pack's weapon has."""
    text = text or next(iter(attack_names(hero)), "")
    weapon = hero.book.weapons.get(text) or heroes.BUILT_IN.weapons.get(text)
    key = ATTRIBUTE_INDEX.find("dex" if weapon and weapon.hands == "ranged" else "str")
    is_homebrew = weapon and weapon.name in hero.book.homebrew("weapons") and weapon.damage != "none"
    damage = f"{weapon.damage}{hero.modifiers[key]:+} {min(weapon.damage_types)}" if weapon and is_homebrew else None
    if own := hero.own_name(f"{text} attack") or hero.own_name(text) or (weapon and hero.own_name("attack")):
        return Number(title(own), hero.own(own)), damage
    if text and not weapon:
        hint = did_you_mean(text, attack_names(hero)) or f" Set one, as in: /character set {number_name(text)} str+2"
        raise RuleError(f'{hero.name} has no attack called "{text[:30]}".{hint}')
    return Number(weapon.name if weapon else "Attack", hero.roll(key, Modifier(""), "attack")), damage


def damage_macro(hero: Hero, weapon: str | None) -> str:
    """The name of the macro that holds an attack's damage: `longbow damage`."""
    return f"{spelled(_attack_with(hero, weapon)[0].name).removesuffix(' attack')} damage"


def saved_damage(hero: Hero, weapon: str | None, macros: Mapping[str, str]) -> str | None:
    wanted = damage_macro(hero, weapon)
    return next((text for name, text in macros.items() if spelled(name) == wanted), None)


def _rolled_damage(scene: Scene, hero: Hero, damage: str | None) -> Impact:
    if not damage:
        return Impact()
    notation, kind = typed_damage(damage, "Damage")
    bonus = hero.stats.of("damage")
    added = "".join(part.dice or f"{part.amount:+}" for part in bonus.parts if part.how == "add")
    outcome = once(notation + added, scene.rng)
    amount = min(max(0, outcome.total), MAX_AMOUNT)
    scene.tell(Rolled(hero, f"{kind} damage".strip(), amount, (outcome,)))
    return Impact(damage=(Harm(amount=amount, type=kind, weapon=(kind,) if kind in _PHYSICAL else None),))


def attack(
    setting: Setting, hero: Hero, weapon: str | None, damage: str | None, targets: Sequence[Creature], options: Options
) -> Played:
    """One roll at each target's AC. What a critical hit adds differs by game, so that is left to the table."""
    hero.require_playable()
    hero.require_up(bool(targets))
    effects.require_able(hero, "attacks")
    number, usual = _attack_with(hero, weapon)
    scene, damage = Scene(setting, [hero, *targets]), with_numbers(hero, damage) if damage else usual
    if damage:
        typed_damage(damage, "Damage")  # A mistake is refused whether or not it hits.
    if targets:
        scene.tell(Threatened(hero, tuple(targets), ""))
    else:
        rolled = roll_check(number.stat, options, scene.rng)
        scene.tell(Checked(hero, number.name, rolled))
        _rolled_damage(scene, hero, None if rolled.success is False else damage)
    for target in targets:
        if target.state == "dead":
            scene.tell(Unaffected(target, "dead"))
            continue
        armor, contests = target.to_reach("ac", ()), tuple[Contest, ...]()
        if armor is None:
            rolled = roll_check(number.stat, options, scene.rng)
            scene.tell(Checked(hero, number.name, rolled))
            contests = (Contest(against="ac", dc=rolled.total),)
        else:
            dc = armor.total if options.dc is None else options.dc
            rolled = roll_check(number.stat.plus(*mirrored(armor)), replace(options, dc=dc), scene.rng)
            scene.tell(Clashed(hero, target, rolled, False, bool(rolled.lands), rolled.d20.natural == 20))
        if (contests or rolled.lands) and (hit := _rolled_damage(scene, hero, damage)).damage:
            landing.deliver(scene, target, Blow(name=number.name, source=hero.id, hit=hit, contests=contests))
    effects.trigger(scene, hero, "attack")
    return scene.played()
