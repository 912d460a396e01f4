"""Using gear: potions, scrolls, flasks that are thrown, and the powers and charges of magic items."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.character import gear
from rules.character.model import Item
from rules.content import formulas
from rules.content.abilities import Ability
from rules.content.entries import CHARGE_POOL, Goods, Spell
from rules.content.modifiers import Modifier
from rules.content.wares import Ware
from rules.engine import budget, choosing, effects, supplies
from rules.engine.actions import Action, Offer, Question
from rules.engine.creature import Creature
from rules.engine.events import Activated, Checked, Happened, Noted
from rules.engine.fight import Progress
from rules.engine.profile import remembered
from rules.engine.rolls import die, roll_check
from rules.engine.run import check_targets, meant, require_alive, run
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition import features
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.gains import Gain
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.rolls import CRITICAL
from rules.names import MAX_NAME, called, count, did_you_mean, fold, tidy

_BASE_DC, _SCROLL_DC = 8, 10
_ANY_DEVICE = "use any device"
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
        return found.but(takes="bonus", concentration=False) if self.rules.consumed == "drunk" else found


def _left(rules: Goods, item: Item, pool: str) -> int:
    return max(0, rules.pools.get(pool, 0) * item.quantity - item.spent.get(pool, 0))


def charges_text(ware: Ware, item: Item) -> str:
    rules = ware.rules
    if not (rules and rules.charges):
        return ""
    return (
        f"{_left(rules, item, CHARGE_POOL)} of {rules.charges * item.quantity} {'charges' if rules.rarity else 'uses'}"
    )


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


def _reader(hero: FifthNumbers, spell: Spell) -> Gain | None:
    """The best of its classes that have the spell on their list."""
    casting = hero.sheet.spellcasting
    own = [gain for name, gain in casting.casters.items() if name in spell.classes]
    own += [each.gain for each in casting.known if each.spell.name == spell.name and each.gain.origin.class_name]
    return max(own, key=lambda gain: casting.highest(gain.origin.class_name), default=None)


def _why_not(hero: FifthNumbers, power: ItemPower) -> str:
    if power.rules.attunement and not power.item.worn:
        return f"{power.item.name} works only once you attune to it, with /gear wear."
    if power.is_scroll and power.spell and not (_reader(hero, power.spell) or hero.stats.can(_ANY_DEVICE)):
        return f"{power.spell.name} is not on {hero.sheet.name}'s spell list, so the scroll cannot be read."
    return ""


def _gloss(power: ItemPower) -> str:
    (pool, cost), item = power.price, power.item
    stock = f"×{item.quantity:,}" if power.rules.consumed else ""
    if cost:
        stock = f"{f'costs {cost}, ' * (cost > 1)}{_left(power.rules, item, pool)} left"
    about = power.spell.summary if power.spell and not power.rules.consumed else power.rules.summary
    return " · ".join(filter(None, [stock, budget.TURN["bonus"] * (power.ability().takes == "bonus"), about]))


@remembered
def offers(hero: FifthNumbers) -> dict[str, Offer]:
    return {
        f"i:{each.name}": Offer.of(
            Action(kind="item", name=each.name), f"🧪 {each.name}", _gloss(each), "Use", each.ability()
        )
        for each in _powers(hero, hero.sheet.character.gear)
        if not _why_not(hero, each)
    }


def suggestions(hero: FifthNumbers, action: Action | None) -> dict[str, str]:
    """What can be used, or with an action, that item's choices."""
    if action is None:
        return {offer.action.name: offer.gloss for offer in offers(hero).values()}
    found = _called(hero, hero.sheet.character.gear, action.name)
    return choosing.glosses(hero, found[0].ability(), hero.hit_dice) if found else {}


def _called(hero: FifthNumbers, carried: gear.Gear, text: str) -> list[ItemPower]:
    every = list(_powers(hero, carried))
    item, names = gear.carried(hero.book, carried, text), called(text, [each.name for each in every])
    if item and not any(fold(each.name) == fold(text) for each in every):
        return [each for each in every if each.item is item]
    return [each for each in every if each.name in names] or [each for each in every if fold(each.key) == fold(text)]


def _find(hero: FifthHero, action: Action) -> ItemPower | Question:
    profile, text = hero.profile, action.name
    found = _called(profile, hero.gear, text)
    if found[1:]:
        return Question(about="item", text="Use which?", action=action, answers=tuple(each.name for each in found))
    if found:
        return found[0]
    if item := gear.carried(profile.book, hero.gear, text):
        ware = profile.book.ware(item.name)
        about = f" {ware.rules.summary}" if ware and ware.rules and ware.rules.summary else ""
        how = "/gear wear puts it on." if gear.is_wearable(profile.book, item) else "To use one up, try /gear remove."
        raise RuleError(f"{item.name} has nothing for the bot to roll.{about} {how}")
    hint = did_you_mean(text, suggestions(profile, None)) or " /gear list shows what you have."
    raise RuleError(f'{hero.name} carries no "{tidy(text)[:MAX_NAME]}".{hint}')


def _fixed(amount: int, source: str) -> Stat:
    return Stat((Modifier("", amount, source),))


def _use_of(hero: FifthNumbers, power: ItemPower, choice: str) -> Use:
    """With the item's own DC and attack bonus, or else its user's."""
    ability, spell, sheet = power.ability(choice), power.spell, hero.sheet
    gain = max(hero.spell_sources.values(), key=lambda each: hero.spell_dc(each).total, default=None)
    mod = hero.modifiers[sheet.spellcasting.attribute_of(gain)] if gain else 0
    own = hero.spell_dc(gain).total if gain else _BASE_DC + sheet.proficiency
    dc = ability.dc or (_BASE_DC + sheet.proficiency + hero.modifiers["dex"] if power.rules.consumed else own)
    is_attack, is_cast = ability.against in hero.words.attacked, spell and power.rules.consumed != "drunk"
    kinds = ("spells", spell.school, *spell.descriptors) if spell else ()
    occasions = frozenset(
        (*kinds, hero.type, *(each.type for each in ability.damage), *(ability.made or "").split()[:1])
    )
    bonus = Modifier("attack", dc - _BASE_DC if ability.bonus is None else ability.bonus, power.item.name)
    return Use(
        spell.name if spell else power.key if len(power.rules.powers) > 1 else power.rules.name,
        ability,
        power.tier or 1,
        attack=hero.stats.of("attack", base=[bonus], occasions=occasions) if is_attack else _fixed(dc, "DC"),
        fixed=not is_attack,
        critical=CRITICAL,
        occasions=occasions,
        descriptors=(spell.name.lower(), *spell.descriptors) if spell else (),
        choice=choice,
        tier=power.tier if is_cast else None,
        values={str(key): n for key, n in hero.modifiers.items()}
        | {"level": sheet.level, "prof": sheet.proficiency, "mod": mod},
        dc=dc,
    )


def _require_a_need(name: str, ability: Ability, targets: Sequence[Creature]) -> None:
    """So that nothing is wasted by a slip. A foe's health is not told."""
    for target in targets if len(targets) == 1 and not targets[0].is_foe and not ability.effects else ():
        if ability.heals and not ability.ends and target.hp == target.max_hp:
            raise RuleError(f"{target.name} is at full health, so {name} would do nothing, and was not used.")
        if ability.stabilizes and not ability.heals and target.state != "dying":
            raise RuleError(f"{target.name} is not dying, so {name} would do nothing, and was not used.")


def _spend(scene: Scene, hero: FifthHero, power: ItemPower) -> None:
    """One of a stack is emptied before the next is begun."""
    (pool, cost), rules, item, hero = power.price, power.rules, power.item, scene.now(hero)
    if rules.consumed:
        supplies.use_up(scene, hero, item.name, 1)
    if rules.consumed or not cost:
        return
    if pool == CHARGE_POOL and rules.rarity and hero.profile.stats.can(_ANY_DEVICE) and die(6, scene.rng) == 6:
        scene.tell(Happened(hero, f"rolls 6 on a d6, and spends no charge of {item.name}"))
        return
    spent = item.spent.get(pool, 0) + cost
    now = item.but(spent=item.spent | {pool: spent})
    is_empty = pool == CHARGE_POOL and not spent % rules.charges and rules.when_empty != "stays"
    face = die(20, scene.rng) if is_empty and rules.when_empty == "may break" else None
    what = f"{count(cost, 'charge' if rules.rarity else 'use')} of {item.name}" if pool == CHARGE_POOL else power.name
    said = f"spends {what}, leaving {_left(rules, now, pool)}" + (f", and rolls {face} for it on a d20" if face else "")
    is_gone = is_empty and face in (None, 1)
    rest = now.but(quantity=item.quantity - 1, owned=max(0, item.owned - 1), spent={pool: spent - rules.charges})
    left = (rest if rest.quantity else None) if is_gone else now
    scene.put(
        hero := hero.but(gear=gear.replaced(hero.gear, gear.find_item(hero.profile.book, hero.gear, item.name), left))
    )
    scene.tell(Happened(hero, said + (": it is destroyed" if face else ": it is used up") * is_gone, True))


def _is_read(scene: Scene, hero: FifthHero, power: ItemPower, action: Action) -> bool:
    """A scroll above what its reader can cast takes a check. For a reader with no such class, that is above level 1."""
    profile, casting = hero.profile, hero.profile.sheet.spellcasting
    if not (power.is_scroll and power.spell):
        return True
    gain = _reader(profile, power.spell)
    if power.tier <= (casting.highest(gain.origin.class_name) if gain else 1):
        return True
    name, bonus, *_ = profile.check(casting.attribute_of(gain) if gain else "Arcana")
    check = roll_check(bonus, _SCROLL_DC + power.tier, scene.rng, action.roll_options)
    scene.tell(Checked(hero, f"{name} for {power.name}", check))
    effects.trigger(scene, hero, "check")
    if not check.success:
        scene.tell(Noted(hero, "The spell fades from the scroll, and does nothing."))
    return bool(check.success)


def _take_an_attack(scene: Scene, hero: FifthHero, done: int) -> None:
    """What is thrown takes the place of one attack of the Attack action."""
    scene.progress.pop(hero.id, None)
    if (left := hero.profile.best("extra attacks") - done) > 0:
        scene.progress[hero.id] = Progress(weapon="Attack", done=done + 1)
        scene.tell(Noted(hero, f"{count(left, 'attack')} left this turn."))


def use_item(scene: Scene, hero: FifthHero, action: Action, targets: Sequence[Creature]) -> Question | None:
    profile, power = hero.profile, _find(hero, action)
    if isinstance(power, Question):
        return power
    if hero.state != "up":
        raise RuleError(f"{hero.name} is down, and can use nothing. A friend can give a potion with /gear use.")
    if why := _why_not(profile, power):
        raise RuleError(why)
    (pool, cost), rules = power.price, power.rules
    if (has := _left(rules, power.item, pool)) < cost:
        back = " A long rest brings the dawn, and some back." if rules.regains else ""
        raise RuleError(
            f"{power.item.name} has {count(has, 'charge')} left, and that takes {cost}.{back}"
            if pool == CHARGE_POOL
            else f"{power.name} is spent until dawn, which a long rest brings."
        )
    if isinstance(choice := features.chosen(power.name, power.ability(), action), Question):
        return choice
    if isinstance(use := choosing.choose(scene, hero, _use_of(profile, power, choice), action, targets), Question):
        return use
    ability, aimed = use.ability, meant(use.ability, hero, targets)
    aimed = aimed or [hero] * (rules.consumed == "drunk" and not power.spell)
    check_targets(power.name, ability, hero, targets)
    require_alive(() if ability.revives else targets)
    _require_a_need(power.name, ability, aimed)
    effects.require_able(hero, *["casting"] * (use.tier is not None), occasions=profile.learned)
    is_an_attack = rules.consumed == "thrown" and budget.is_counted(scene, hero, "action")
    done = scene.progress[hero.id].done if is_an_attack and hero.id in scene.progress else 0
    takes = budget.cost("nothing" if done else ability.takes)
    if question := budget.obstacle(scene, hero, "", takes, action):
        return question
    if use.tier is not None or len(rules.powers) > 1 or not (rules.consumed or cost):
        level = f" (level {power.tier})" if power.spell and power.tier > power.spell.tier else ""
        scene.tell(Activated(hero, "casts" if power.spell else "uses", use.effect_name + level, None))
    budget.pay(scene, hero, "", takes)
    _spend(scene, hero, power)
    if _is_read(scene, hero, power, action):
        about = power.spell.summary if power.spell else rules.summary
        is_told = ability.damage or ability.heals or ability.stabilizes or any(e.modifiers for e in ability.effects)
        notes = ["" if is_told else about, ability.by_hand and f"For the table: {ability.by_hand}"]
        scene.events += [Noted(hero, each) for each in notes if each]
        run(scene, scene.now(hero), use, aimed, action.roll_options)
        if ability.against in profile.words.attacked:
            effects.trigger(scene, hero, "attack")
    if is_an_attack:
        _take_an_attack(scene, hero, done)
    return None


def riders(hero: FifthNumbers, ware: Ware, item: Item | None, natural: int) -> list[Use]:
    """What a magic weapon adds to a hit whose d20 showed `natural`."""
    magic = gear.as_held(ware, item).magic
    if magic is None:
        return []
    every = (*magic.on_hit, *(magic.on_20 if natural == 20 else ()))
    usual = _BASE_DC + hero.sheet.proficiency
    return [Use(magic.name, each, attack=_fixed(each.dc or usual, "DC"), fixed=True) for each in every]


def at_dawn(scene: Scene, hero: FifthHero) -> None:
    """Daily powers come back, and each item that has lost charges rolls for those that it regains."""
    for item in (each for each in scene.now(hero).gear if each.spent):
        ware, lost, gain = hero.profile.book.ware(item.name), item.spent.get(CHARGE_POOL, 0), 0
        if ware and (rules := ware.rules) and rules.regains and rules.charges:
            each_lost = (min(rules.charges, lost - start) for start in range(0, lost, rules.charges))
            gain = sum(min(number, formulas.total(rules.regains, {}, scene.rng)) for number in each_lost)
        rested, now = item.but(spent={CHARGE_POOL: lost - gain} if lost > gain else {}), scene.now(hero)
        scene.put(now := now.but(gear=gear.replaced(now.gear, item, rested)))
        if gain:
            scene.tell(Happened(now, f"regains {count(gain, 'charge')} for {item.name}", True))
