"""What the items that a character carries can do, and how they are offered."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rules.character import gear
from rules.character.effect import Effect
from rules.character.model import Item
from rules.content.abilities import Ability
from rules.content.entries import Spell
from rules.content.equipment import CHARGE_POOL, Goods
from rules.content.wares import Ware
from rules.engine import budget, choosing
from rules.engine.actions import Action, Offer
from rules.engine.profile import remembered
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.gains import Gain
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.names import MAX_NAME, called, fold

ANY_DEVICE = "use any device"
"""It reads any scroll, and keeps an item's charges when a d6 shows 6."""
_OF_THE_ITEM = {"casts", "at_tier", "costs", "uses"}
"""The keys of a power that do not change the spell that it casts."""


class ItemPower(NamedTuple):
    """One thing that a carried item can do."""

    item: Item
    rules: Goods
    key: str
    """Its name among the item's powers."""
    spell: Spell | None
    is_scroll: bool = False
    again: bool = False
    """It is a spell that an item has cast, and that can be aimed again for nothing while it lasts."""

    @property
    def given(self) -> Ability:
        return self.rules.powers[self.key]

    @property
    def name(self) -> str:
        return f"{self.item.name}: {self.key}"[:MAX_NAME] if len(self.rules.powers) > 1 else self.item.name

    @property
    def tier(self) -> int:
        return self.given.at_tier or (self.spell.tier if self.spell else 0)

    @property
    def price(self) -> tuple[str, int]:
        """The item's pool that it spends from, and how much."""
        return (self.key, 1) if self.given.uses else (CHARGE_POOL, self.given.costs * bool(self.rules.charges))

    def ability(self, choice: str = "") -> Ability:
        """A spell's, with whatever the item changes. What is drunk needs no concentration."""
        found = self.given.at(1, 1, choice)
        if self.spell:
            changes = {key: getattr(self.given, key) for key in self.given.model_fields_set - _OF_THE_ITEM}
            found = self.spell.at(self.tier or 1, self.spell.tier, choice).but(**changes)
        if self.again:
            return found.but(takes=found.repeats)
        return found.but(takes="bonus", concentration=False) if self.rules.consumed == "drunk" else found


def left_in(rules: Goods, item: Item, pool: str) -> int:
    return max(0, rules.pools.get(pool, 0) * item.quantity - item.spent.get(pool, 0))


def charge_word(rules: Goods) -> str:
    return "charge" if rules.category == "magic" else "use"


def charges_text(ware: Ware, item: Item) -> str:
    rules = ware.rules
    if not (rules and rules.charges):
        return ""
    return f"{left_in(rules, item, CHARGE_POOL)} of {rules.charges * item.quantity} {charge_word(rules)}s"


def _as_goods(hero: FifthNumbers, spell: Spell) -> Goods:
    """A scroll is an item with one power."""
    dc, bonus = hero.book.pack.scrolls[spell.tier]
    powers = {spell.name: Ability(casts=spell.name, dc=dc, bonus=bonus)}
    return Goods(name=spell.name, consumed="spent", summary=spell.summary).but(powers=powers)


def _powers(hero: FifthNumbers, carried: gear.Gear) -> Iterator[ItemPower]:
    for item in carried:
        if ware := hero.book.ware(item.name):
            rules = _as_goods(hero, ware.entry) if isinstance(ware.entry, Spell) else ware.rules
            for key, each in rules.powers.items() if rules else ():
                assert rules
                yield ItemPower(item, rules, key, hero.book.spells.get(each.casts), ware.form == "Scroll")


def _kept_up(hero: FifthNumbers, lasting: Iterable[Effect]) -> Iterator[ItemPower]:
    """With the numbers of an item that casts it, or else of a scroll. A spell of its own is aimed with /cast."""
    known = {each.spell.name for each in hero.sheet.spellcasting.known}
    for effect in lasting:
        if (spell := hero.book.spells.get(effect.stem)) and spell.repeats and spell.name not in known:
            carried = (each.given for each in _powers(hero, hero.sheet.character.gear) if each.spell is spell)
            given = next(carried, _as_goods(hero, spell).powers[spell.name]).but(at_tier=effect.tier, uses=None)
            rules = Goods(name=spell.name).but(powers={spell.name: given})
            yield ItemPower(Item(name=spell.name), rules, spell.name, spell, again=True)


def to_aim(hero: FifthHero) -> Iterator[ItemPower]:
    return _kept_up(hero.profile, (each for each in hero.effects if each.source == hero.id))


def is_kept_up(hero: FifthHero, text: str) -> bool:
    is_under_it = any(fold(each.stem) == fold(text) for each in hero.effects)
    return is_under_it and any(fold(each.name) == fold(text) for each in to_aim(hero))


def reader_of(hero: FifthNumbers, spell: Spell) -> Gain | None:
    """The best of its classes that have the spell on their list."""
    casting = hero.sheet.spellcasting
    own = [gain for name, gain in casting.casters.items() if name in spell.classes]
    own += [each.gain for each in casting.known if each.spell.name == spell.name and each.gain.origin.class_name]
    return max(own, key=lambda gain: casting.highest(gain.origin.class_name), default=None)


def why_not(hero: FifthNumbers, power: ItemPower) -> str:
    if power.rules.attunement and not power.item.worn:
        return f"{power.item.name} works only once you attune to it, with /gear wear."
    if power.is_scroll and power.spell and not (reader_of(hero, power.spell) or hero.stats.can(ANY_DEVICE)):
        return f"{power.spell.name} is not on {hero.sheet.name}'s spell list, so the scroll cannot be read."
    return ""


def _gloss(power: ItemPower) -> str:
    (pool, cost), item = power.price, power.item
    stock = f"×{item.quantity:,}" if power.rules.consumed else ""
    if cost:
        stock = f"{f'costs {cost}, ' * (cost > 1)}{left_in(power.rules, item, pool)} left"
    about = power.spell.summary if power.spell and not power.rules.consumed else power.rules.summary
    return " · ".join(filter(None, [stock, budget.TURN["bonus"] * (power.ability().takes == "bonus"), about]))


@remembered
def offers(hero: FifthNumbers) -> dict[str, Offer]:
    return {
        f"i:{each.name}": Offer.of(
            Action(kind="item", name=each.name), f"🧪 {each.name}", _gloss(each), "Use", each.ability()
        )
        for each in (*_kept_up(hero, hero.sustained), *_powers(hero, hero.sheet.character.gear))
        if not why_not(hero, each)
    }


def suggestions(hero: FifthNumbers, action: Action | None) -> dict[str, str]:
    """What can be used, or with an action, that item's choices."""
    if action is None:
        return {offer.action.name: offer.gloss for offer in offers(hero).values()}
    found = powers_called(hero, hero.sheet.character.gear, action.name)
    return choosing.glosses(hero, found[0].ability(), hero.hit_dice) if found else {}


def powers_called(hero: FifthNumbers, carried: gear.Gear, text: str) -> list[ItemPower]:
    every = list(_powers(hero, carried))
    item, names = gear.carried(hero.book, carried, text), called(text, [each.name for each in every])
    if item and not any(fold(each.name) == fold(text) for each in every):
        return [each for each in every if each.item is item]
    return [each for each in every if each.name in names] or [each for each in every if fold(each.key) == fold(text)]
