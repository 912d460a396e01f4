"""What an item is, read from its name: `rope`, `+1 chainmail`, `Sting (+1 dagger)`, `wand of fireball (tier 4)`."""

import math
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from propcache.api import cached_property

from rules.content.entries import TOP_TIER, Spell
from rules.content.equipment import Armor, Goods, Weapon
from rules.content.modifiers import Modifier
from rules.content.money import GP
from rules.names import MAX_NAME, any_number, fold, tidy, words

if TYPE_CHECKING:
    from rules.content.book import Book

Form = Literal["Potion", "Scroll", "Wand"]
FORM_PRICES: dict[Form, int] = {"Potion": 50 * GP, "Scroll": 25 * GP, "Wand": 750 * GP}
"""At tier 1."""
CHARGES = 25
TOP_PLUS = 5
_FORMS = {form.lower(): form for form in FORM_PRICES}
_MASTERWORK = re.compile(r"(?:^|,? )\(?(?:masterwork|mwk?)\b\)?")
_PLUS = re.compile(r"(?:^|,? ?)\(?\+ ?([0-9]+)\b\)?")
_TIER = re.compile(r"[ ,(]+(?:at )?tier:? ?([0-9])\b")
_MEASURED = re.compile(r"(?:([0-9]{1,9}) ?-? ?|an? |one )?([a-z]+|['’])[.'’]? (?:worth )?(?:of )?(.+)")
_UNITS = {**dict.fromkeys(("feet", "foot", "'", "’"), "ft"), "pound": "lb", "night": "day", "week": "day"}
_HEALING = dict.fromkeys(("healing", "health"), "Cure Wounds")
"""What other games call the spell in a potion."""


@dataclass(frozen=True)
class Ware:
    entry: Weapon | Armor | Goods | Spell
    masterwork: bool = False
    plus: int = 0
    ends: int = 1
    """How many of them are masterwork or magic."""
    title: str = ""
    """A name of its own."""
    form: Form | None = None
    tier: int = 0
    choice: str = ""
    """For a spell that has one to make. Left out, its user makes it."""
    magic: Goods | None = None
    """The magic item that a weapon or armor is, such as a Flame Tongue."""
    magic_gp: float | None = None
    """What its magic costs, in a game that lists that."""

    @cached_property
    def name(self) -> str:
        name = self.entry.name
        if isinstance(self.entry, Spell):
            how = filter(None, [f"tier {self.tier}" if self.tier != self.entry.tier else "", self.choice])
            return f"{self.form} of {name} ({', '.join(how)})".removesuffix(" ()")
        if self.magic:
            return f"{self.magic.name} ({name})" if self.magic.made_from[1:] else self.magic.name
        name = f"+{self.plus} {name}" if self.plus else f"Masterwork {name}" if self.masterwork else name
        return f"{self.title} ({name})" if self.title else name

    @cached_property
    def weapon(self) -> Weapon | None:
        return self.entry if type(self.entry) is Weapon else None

    @cached_property
    def armor(self) -> Armor | None:
        return self.entry if type(self.entry) is Armor else None

    @cached_property
    def goods(self) -> Goods | None:
        return self.entry if type(self.entry) is Goods else None

    @cached_property
    def rules(self) -> Goods | None:
        """The entry that says what it does beyond a plain weapon's or armor's figures."""
        return self.magic or self.goods

    @cached_property
    def needs_attuning(self) -> bool:
        return bool(self.rules and self.rules.attunement)

    @property
    def is_special(self) -> bool:
        """A weapon or armor that is better than the plain one."""
        return bool(self.masterwork or self.plus or self.magic)

    @property
    def spells(self) -> tuple[str, ...]:
        """Each of a stack holds the next one of these."""
        return (self.entry.name,) if isinstance(self.entry, Spell) else self.goods.wand_of if self.goods else ()

    @property
    def bundle(self) -> int:
        return self.goods.bundle if self.goods else 1

    @property
    def price(self) -> int | None:
        """Of one, in copper. None for what no shop deals in."""
        if self.magic and self.magic.price_gp is None:
            return None
        if self.magic_gp is not None:
            return round((self.magic_gp + getattr(self.entry, "price_gp", 0)) * GP)
        if isinstance(self.entry, Spell):
            assert self.form
            return FORM_PRICES[self.form] * (2 * self.tier - 1) if self.tier else FORM_PRICES[self.form] // 2
        if self.entry.price_gp is None:
            return None
        craft, magic = (300, 2000) if self.weapon else (150, 1000)
        return round(self.entry.price_gp * GP) + self.ends * (self.masterwork * craft + self.plus**2 * magic) * GP

    def price_of(self, number: int) -> int:
        """Sling bullets cost less than a copper each, and a part of one is rounded up."""
        if self.goods and 0 < (copper := (self.goods.price_gp or 0) * GP) < 1:
            return math.ceil(round(copper * number, 6))
        return (self.price or 0) * number

    @cached_property
    def pounds(self) -> float:
        return 0 if isinstance(self.entry, Spell) else self.entry.weight_lb

    def weight(self, small: bool = False) -> float:
        if small and self.goods:
            return self.pounds / (4 if self.goods.quarter_weight_if_small else 1)
        return self.pounds / 2 if small else self.pounds

    @cached_property
    def holds_lb(self) -> float:
        """For a bag in which things weigh nothing."""
        return self.goods.holds_lb if self.goods else 0

    @cached_property
    def has_charges(self) -> bool:
        return bool(self.rules and self.rules.charges)

    @cached_property
    def is_carried(self) -> bool:
        """A cart, or a saddle, is owned and not carried."""
        return not (self.goods and self.goods.category in ("mounts", "transport"))

    @cached_property
    def modifiers(self) -> tuple[Modifier, ...]:
        """Those that the book gives its kind."""
        entry = self.weapon or self.armor or self.goods
        return (entry.modifiers if entry else ()) + (self.magic.modifiers if self.magic else ())

    @cached_property
    def tool_modifiers(self) -> tuple[Modifier, ...]:
        """Those that count while it is carried."""
        return self.goods.modifiers if self.goods and self.goods.tool else ()


def _made(book: "Book", magic: Goods, base: str) -> Ware | None:
    entry = book.armor.get(base) or book.weapons.entries.get(base)
    if isinstance(entry, Armor) and magic.unhindering:
        entry = entry.but(strength=0, modifiers=tuple(each for each in entry.modifiers if each.to != "stealth"))
    return Ware(entry, plus=magic.plus, magic=magic, magic_gp=magic.price_gp) if entry else None


def _made_from(book: "Book", text: str) -> Ware | None:
    """`Flame Tongue (Rapier)`, `flame tongue rapier`, and `vicious dagger` for a Vicious Weapon."""
    typed = words(text) if book.pack.magic_prices else []
    for cut in range(1, min(len(typed), 6)):
        name, base = " ".join(typed[:cut]), book.items.get(" ".join(typed[cut:]))
        for each in (name, f"{name} weapon", f"{name} armor") if base else ():
            if base and (magic := book.goods.get(book.items.get(each) or "")) and base in magic.made_from:
                return _made(book, magic, base)
    return None


def _listed(book: "Book", text: str) -> Ware | None:
    name = book.items.get(text) or ""
    entry = book.armor.get(name) or book.goods.get(name) or book.weapons.entries.get(name)
    if isinstance(entry, Goods) and entry.made_from:
        return _made(book, entry, entry.made_from[0])
    return Ware(entry, form="Wand" if isinstance(entry, Goods) and entry.wand_of else None) if entry else None


def _crafted(book: "Book", text: str) -> Ware | None:
    if not ("+" in text or "mw" in text or "masterwork" in text):
        return None
    plus = _PLUS.search(text)
    bare = _MASTERWORK.sub(" ", _PLUS.sub(" ", text, 1))
    ware = _listed(book, bare) if bare != text else None
    if ware is None or ware.rules or (plus and not 1 <= int(plus[1]) <= TOP_PLUS):
        return None
    if listed := book.pack.magic_prices:  # Such a game has no masterwork.
        prices = listed["weapon" if not ware.armor else "shield" if ware.armor.is_shield else "armor"]
        number = int(plus[1]) if plus and not _MASTERWORK.search(text) else 0
        return replace(ware, plus=number, magic_gp=prices[number - 1]) if 1 <= number <= len(prices) else None
    ends = book.rules_of(ware.weapon).ends if ware.weapon else 1
    return replace(ware, masterwork=True, plus=int(plus[1]) if plus else 0, ends=ends)


def scroll_of(book: "Book", spell: Spell) -> Ware:
    """In a game that lists its prices."""
    return Ware(spell, form="Scroll", tier=spell.tier, magic_gp=book.pack.magic_prices["scroll"][spell.tier])


def _scroll(book: "Book", text: str) -> Ware | None:
    """Such a game's potions and wands are among its goods."""
    found = re.fullmatch(r"(?:spell )?scrolls?[ ,:(]+(?:of )?(.+?)\)?|(.+?) (?:spell )?scrolls?", text)
    skill = found and (book.skills.get(f"{found[1] or found[2]} (spell)") or book.skills.get(found[1] or found[2]))
    return scroll_of(book, skill.spell) if skill and skill.spell else None


def _of_a_spell(book: "Book", text: str) -> Ware | None:
    if not any(form in text for form in _FORMS):
        return None
    if book.pack.magic_prices:
        return _scroll(book, text)
    tier = _TIER.search(text)
    text = text.replace(tier[0], " (") if tier else text
    name, _, choice = (part.strip(" ,()") for part in text.partition("("))
    found = re.fullmatch(r"(potion|scroll|wand)s? (?:of )?(.+)|(.+) (potion|scroll|wand)s?", name)
    if not found:
        return None
    typed = found[2] or found[3]
    skill = book.skills.get(f"{typed} (spell)") or book.skills.get(_HEALING.get(typed, typed))
    if not skill or not (spell := skill.spell):
        return None
    level = int(tier[1]) if tier else spell.tier
    if not spell.tier <= level <= TOP_TIER:
        return None
    choices = {"": "", **{fold(each): each for each in spell.at(level, spell.tier).choices}}
    form = _FORMS[found[1] or found[4]]
    return Ware(spell, form=form, tier=level, choice=choices[choice]) if choice in choices else None


def _titled(book: "Book", text: str) -> Ware | None:
    """`Boots (leather)` is no suit of armor: that takes a title only if it is masterwork or magic."""
    found = re.fullmatch(r"([^(),;]*[^(),; ]) ?\((.+)\)", text)
    ware = found and (_crafted(book, fold(found[2])) or _listed(book, found[2]))
    return (
        replace(ware, title=found[1])
        if found and ware and not ware.magic and (ware.weapon or ware.is_special)
        else None
    )


def read_measure(book: "Book", text: str) -> tuple[Ware, int] | None:
    """`100 ft of rope` is two of `Rope, hempen (50 ft.)`: the unit, and how much one holds, are in the book's name."""
    if not (found := _MEASURED.fullmatch(fold(text))):
        return None
    typed, thing = any_number(found[2]) or found[2], found[3]
    unit, amount = _UNITS.get(typed, typed), int(found[1] or 1) * (7 if typed == "week" else 1)
    ware = _listed(book, thing) or _listed(book, f"{thing} {unit}")
    name = any_number(" ".join(words(ware.name))) if ware else ""
    sold_by = re.search(rf" (?:([1-9][0-9]*) )?{unit}\b", name)
    number, rest = divmod(amount, int(sold_by[1] or 1)) if sold_by else (0, 0)
    return (ware, number) if ware and number and not rest else None


def _one_measure(book: "Book", text: str) -> Ware | None:
    ware, number = read_measure(book, text) or (None, 0)
    return ware if number == 1 else None


def read_ware(book: "Book", text: str) -> Ware | None:
    """None for a name that means nothing to the book."""
    folded = fold(text)
    ware = _listed(book, text) or _crafted(book, folded) or _of_a_spell(book, folded) or _made_from(book, folded)
    ware = ware or _titled(book, tidy(text)) or _one_measure(book, folded)
    return ware if ware and len(ware.name) <= MAX_NAME else None
