"""A character's numbers with each weapon."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from rules.character import gear
from rules.character.model import Item
from rules.content.book import Book
from rules.content.equipment import UNARMED, Weapon, WeaponProperty
from rules.content.formulas import mean
from rules.content.modifiers import Modifier
from rules.content.wares import Ware
from rules.engine.character import WIELDING
from rules.engine.stats import Stat
from rules.games.fifth_edition.options import is_proficient
from rules.model import Same, Value
from rules.scores.attributes import Attribute

if TYPE_CHECKING:
    from rules.games.fifth_edition.numbers import FifthNumbers

_MAY_CAST, _MUST_CAST = "wield by magic", "wield only by magic"
"""With these, a weapon may go by a casting attribute, or has to."""


class WeaponAttack(Value, frozen=True):
    name: str
    weapon: Weapon
    attribute: Attribute
    to_hit: Stat
    dice: str
    damage_bonus: Stat
    mastery: str
    """Empty unless the character has mastered the weapon."""
    attacks: int
    """How many the Attack action makes with it."""
    critical: int
    """The least on the d20 that is a critical hit."""
    occasions: frozenset[str]
    """What it is, for modifiers that name a kind of attack: `melee`, `ranged weapons`, `str`, `pact weapon`."""

    @property
    def damage_text(self) -> str:
        """`2d6+3 slashing`."""
        bonus, more = self.damage_bonus.total, "".join([part.dice for part in self.damage_bonus.parts])
        if self.dice.isdecimal():
            return f"{max(0, int(self.dice) + bonus)}{more} {self.weapon.damage_kind}"
        return f"{self.dice}{more}{f'{bonus:+}' if bonus else ''} {self.weapon.damage_kind}".strip()


class _WeaponHandling(Value, frozen=True):
    """What follows from a weapon's entry, whoever holds it."""

    properties: WeaponProperty
    name: str
    """In lower case, as a modifier names it."""
    is_ranged: bool
    is_monks: bool
    attributes: tuple[Attribute, ...]
    """Those that it can go by, its usual one first."""
    occasions: frozenset[str]


@lru_cache(maxsize=256)
def _handling(built_in: Book, entry: Same[Weapon]) -> _WeaponHandling:
    weapon, properties = entry.it, built_in.rules_of(entry.it)
    name, is_ranged = weapon.name.lower(), weapon.hands == "ranged"
    is_monks = not is_ranged and (weapon.category != "martial" or properties.light)
    attributes: tuple[Attribute, ...] = ("dex" if is_ranged else "str",)
    if properties.attribute:
        attributes += ("str", properties.attribute)
    occasions = {"weapons", name, "ranged weapons" if is_ranged else "melee weapons"}
    occasions |= {*["a weapon"] * weapon.is_item, *["monk weapon"] * is_monks}
    return _WeaponHandling(properties, name, is_ranged, is_monks, attributes, frozenset(occasions))


def _casting_attributes(hero: "FifthNumbers", talent: str, weapon: str) -> list[Attribute]:
    """Those with which it casts the spells that give a talent. For a spell that it does not know, any of its own."""
    casting = hero.sheet.spellcasting
    names = [part.source.partition(" (")[0] for part in hero.stats.of(talent, occasions=[weapon]).parts]
    own = [each.attribute for name in names for each in casting.by_name.get(name, ())]
    return own or [casting.attribute_of(gain) for gain in hero.spell_sources.values()]


def weapon_attack(
    hero: "FifthNumbers",
    ware: Ware,
    item: Item | None = None,
    two_handed: bool = False,
    thrown: bool = False,
    occasions: Iterable[str] = (),
) -> WeaponAttack:
    """`occasions` are those that the target or the player adds."""
    weapon, sheet, ware = ware.weapon, hero.sheet, gear.as_held(ware, item)
    assert weapon
    handling, is_pact = _handling(hero.book.built_in, Same(weapon)), weapon.name in sheet.picked("weapon")
    properties, martial_die = handling.properties, hero.best("martial arts die") if handling.is_monks else 0

    keys = [*handling.attributes]
    if martial_die:
        keys.append("dex")
    if is_pact:
        keys.append("cha")
    if hero.stats.can(_MAY_CAST, [handling.name]):
        keys += _casting_attributes(hero, _MAY_CAST, handling.name)
    is_bound = hero.stats.can(_MUST_CAST, [handling.name])
    allowed = (_casting_attributes(hero, _MUST_CAST, handling.name) or keys) if is_bound else keys
    key = max(allowed, key=hero.modifiers.__getitem__)
    dice = (weapon.versatile if two_handed else "") or weapon.damage
    sides = max(martial_die, hero.best("weapon die", [handling.name]))
    if sides and mean(f"1d{sides}") > mean(dice or "0"):
        dice = f"1d{sides}"

    made = "ranged" if handling.is_ranged or thrown else "melee"
    counted = handling.occasions.union((made, key), ["pact weapon"] if is_pact else (), occasions)
    # A weapon that deals a plain number, as a blowgun does, adds no modifier to it.
    adds_modifier = "d" in dice or weapon.name == UNARMED
    aim, force = [], [Modifier("damage", hero.modifiers[key] * adds_modifier, key.title())]
    enchantment = [Modifier(to, ware.plus) for to in WIELDING] if ware.plus else []
    for each in (*gear.modifiers_as(ware, item), *enchantment):
        if each.to == "attack":
            aim.append(each.but(source=ware.name))
        elif each.to == "damage":
            force.append(each.but(source=ware.name))
    if is_pact or is_proficient(sheet, weapon):
        aim.append(Modifier("attack", sheet.proficiency, "proficiency"))
    if hero.scores[keys[0]] < properties.needs_score:
        source = f"{weapon.name} needs {keys[0].title()} {properties.needs_score}"
        aim.append(Modifier("attack", source=source, how="disadvantage"))
    return WeaponAttack(
        name=item.name if item else ware.name,
        weapon=weapon,
        attribute=key,
        to_hit=hero.roll(key, "attack", base=aim, occasions=counted),
        dice=dice,
        damage_bonus=hero.stats.of("damage", base=force, occasions=counted),
        mastery=weapon.mastery if weapon.name in sheet.masteries else "",
        attacks=1 if properties.loading else 1 + hero.best("extra attacks", counted),
        critical=20 - hero.stats.of("critical range").total,
        occasions=counted,
    )


@lru_cache(maxsize=64)
def _plain(weapon: Same[Weapon]) -> Ware:
    return Ware(weapon.it)


def wielded(hero: "FifthNumbers") -> list[tuple[Ware, Item | None]]:
    """The weapons that it carries, its pact weapon, and its bare hands."""
    carried: list[tuple[Ware, Item | None]] = [(ware, item) for item, ware in hero.sheet.wares if ware and ware.weapon]
    held, weapons = {ware.entry.name for ware, _ in carried}, hero.book.weapons.entries
    conjured = [name for name in (*hero.sheet.picked("weapon"), UNARMED) if name not in held and name in weapons]
    return carried + [(_plain(Same(weapons[name])), None) for name in conjured]


def attacks(hero: "FifthNumbers") -> list[WeaponAttack]:
    return [weapon_attack(hero, ware, item) for ware, item in wielded(hero)]


def attack_named(hero: "FifthNumbers", text: str) -> WeaponAttack | None:
    """With one of its own weapons, or else with any of the book's."""
    book = hero.book
    for item in gear.items_called(book, hero.sheet.character.gear, text):
        if (ware := book.ware(item.name)) and ware.weapon:
            return weapon_attack(hero, ware, item)
    weapon = book.weapons.get(text)
    return weapon_attack(hero, Ware(weapon)) if weapon else None
