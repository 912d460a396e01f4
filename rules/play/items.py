"""Using things up: potions, scrolls, the charges of wands, and ammunition."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rules import dice
from rules.character import gear
from rules.character.model import Item
from rules.content.abilities import Ability
from rules.content.entries import Spell
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.content.wares import CHARGES, Form, Ware
from rules.errors import RuleError
from rules.names import MAX_NAME, count, did_you_mean, fold, listing, split_names, tidy
from rules.play import effects
from rules.play.aiming import carry_out
from rules.play.casting import count_as_attack, require_free_to_cast, spell_occasions, working_of
from rules.play.creature import Creature
from rules.play.events import Cast, Checked, Recharged, Spent
from rules.play.hero import Hero
from rules.play.rolls import PLAIN, Options, roll_check
from rules.play.scene import Played, Scene, Setting
from rules.play.sources import lasting
from rules.play.spellwork import ChoiceNeeded, Spellwork, check_targets
from rules.play.stats import stack
from rules.scores.attributes import Attribute

EXPERTISE = "Wand Expertise"
DEVICE = "Use Magic Device"
_DEVICE_KEYS: tuple[Attribute, ...] = ("int", "cha")
"""One activates an item, and the other stands in for its spell."""
_MOST_COMMAS = 5


class Device(NamedTuple):
    """A spell that a character carries in a potion, a scroll or a wand."""

    name: str
    item: str
    ware: Ware
    """As the plain potion, scroll or wand of that spell."""
    stock: tuple[int, ...]
    """Each wand's charges, or how many potions or scrolls there are."""

    @property
    def spell(self) -> Spell:
        assert isinstance(self.ware.entry, Spell)
        return self.ware.entry

    @property
    def form(self) -> Form:
        assert self.ware.form
        return self.ware.form

    @property
    def dc(self) -> int:
        return 10 + 2 * self.ware.tier


def devices(hero: Hero) -> list[Device]:
    book, found = hero.book, []
    for item in hero.gear:
        ware = book.ware(item.name)
        if ware and ware.form and not hero.sheet.scores_only:
            sticks = gear.wands(book, item)
            for spell in (book.spells[name] for name in ware.spells if name in book.spells):
                stock = tuple(each.charges for each in sticks if each.spell == spell.name)
                plain = Ware(spell, form=ware.form, tier=spell.tier) if ware.goods else ware
                name = f"{item.name} ({spell.name})" if ware.spells[1:] else item.name
                if stock or not sticks:
                    found.append(Device(name, item.name, plain, stock or (item.quantity,)))
    return found


def called(hero: Hero, text: str) -> list[Device]:
    """Those that answer to a name: their own, their item's, their spell's, or just `potion`."""
    every, ware, typed = devices(hero), hero.book.ware(text), fold(text)
    item, skill = gear.carried(hero.book, hero.gear, text), hero.book.skills.get(text)
    return (
        [each for each in every if fold(each.name) == typed]
        or [each for each in every if item and each.item == item.name]
        or [each for each in every if ware and each.ware == ware]
        or [each for each in every if ware and (each.form, each.spell) == (ware.form, ware.entry)]
        or [each for each in every if (skill and each.spell == skill.spell) or each.form.lower() == typed]
    )


class WhichOne(RuleError):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(f"Say which: {' or '.join(names[:10])}.")
        self.names = names


def _unknown(hero: Hero, text: str) -> RuleError:
    if hero.sheet.scores_only:
        return RuleError("In this game the bot does not know what items do. To use one up, try /gear remove.")
    if item := gear.carried(hero.book, hero.gear, text):
        return RuleError(
            f"{item.name} is no potion, scroll or wand that the bot knows. To use one up, try /gear remove."
        )
    hint = did_you_mean(text, [each.name for each in devices(hero)]) or " /gear list shows what you have."
    return RuleError(f'{hero.name} carries no "{tidy(text)[:MAX_NAME]}".{hint}')


def find_devices(hero: Hero, text: str) -> list[Device]:
    """One, or with a comma, a wand for each hand."""
    if sum(map(text.count, ",;")) > _MOST_COMMAS:
        raise RuleError(f"Use one item at a time. With {EXPERTISE}, name two wands.")
    names = [text] if called(hero, text) else split_names(text, lambda name: bool(called(hero, name)))
    found = [called(hero, name) for name in names]
    for name, answering in zip(names or [text], found or [[]], strict=True):
        if not answering:
            raise _unknown(hero, name)
    if len(found) == 2 and found[0] == found[1] and len(found[0]) == 2:
        return found[0]
    for answering in found:
        if answering[1:]:
            raise WhichOne(
                [", ".join(one.name if each is answering else each[0].name for each in found) for one in answering]
            )
    return [answering[0] for answering in found]


def knows(hero: Hero, device: Device) -> bool:
    return device.form == "Potion" or any(held.skill.spell == device.spell for held in hero.sheet.skills.values())


def _skill(hero: Hero, spell: Spell) -> Skill:
    skills = hero.book.skills.all
    return skills.get(f"{spell.name} (spell)") or skills[spell.name]


def _work(hero: Hero, device: Device, choice: str) -> Spellwork:
    """Its casting skill is the item's level. Effects change its attack, and nothing else about its user does."""
    spell, tier = device.spell, device.ware.tier
    working, choice = working_of(_skill(hero, spell), tier, device.ware.choice or choice)
    own, occasions = lasting(hero.sheet), spell_occasions(spell, choice)
    passing = (each for each in hero.stats.on("magic attack", "attack") if each not in own)
    attack = stack((Modifier("attack", 2 * tier, device.form.lower()), *passing), occasions)
    return Spellwork(spell.name, working, max(1, 2 * tier - 1), attack, choice, tier, occasions)


def _require_hands(hero: Hero, held: Sequence[Device], beside_a_weapon: bool) -> None:
    if len(held) + beside_a_weapon > 1:
        if len(held) + beside_a_weapon > 2 or any(each.form != "Wand" for each in held):
            raise RuleError(f"Use one item at a time. With {EXPERTISE}, a wand goes with another, or with a weapon.")
        if not hero.sheet.score(EXPERTISE):
            raise RuleError(f"That needs {EXPERTISE}, and {hero.name} has not learned it. Use the wand by itself.")
    cost = len(held) + beside_a_weapon
    for each in held:
        if each.form == "Wand" and len(each.stock) < held.count(each):
            raise RuleError(f"{hero.name} has one {each.name}, and a wand in each hand takes two.")
        if each.form == "Wand" and sum(charges >= cost for charges in each.stock) < held.count(each):
            left = sorted(each.stock)[-held.count(each)]
            raise RuleError(
                f"{each.name} has {count(left, 'charge')} left, and that takes {cost}. A respite brings back 1d6."
            )


def prepare(
    hero: Hero, held: Sequence[Device], choices: Sequence[str] = (), beside_a_weapon: bool = False
) -> list[Spellwork]:
    """Refuses, or asks for a choice, before any die is rolled. `choices` go to those that need one, in order."""
    hero.require_playable()
    if hero.state != "up":
        raise RuleError(f"{hero.name} is down, and can use nothing. A friend can give a potion with /gear use.")
    _require_hands(hero, held, beside_a_weapon)
    works, unused = [], list(choices)
    for each in held:
        if each.form == "Potion":
            effects.require_able(hero)
        else:
            require_free_to_cast(hero)
        try:
            works.append(_work(hero, each, ""))
        except ChoiceNeeded:
            if not unused:
                raise
            works.append(_work(hero, each, unused.pop(0)))
    if unused:
        raise RuleError(f"{held[0].name} has no choice to make. Leave the choice out.")
    return works


def _carry(scene: Scene, hero: Hero, old: Item, new: Item | None) -> Hero:
    now = scene.now(hero)
    changed = now.carrying(gear.replaced(now.gear, old, new))
    scene.put(changed)
    return changed


def _use_up(scene: Scene, hero: Hero, item: Item, number: int) -> None:
    now = scene.now(hero)
    changed = now.carrying(gear.take(hero.book, now.gear, item, number)[0])
    scene.put(changed)
    scene.tell(Spent(changed, item.name, number, item.quantity - number))


def _draw(scene: Scene, hero: Hero, device: Device, cost: int, used: set[tuple[str, int]]) -> None:
    """From the emptiest wand that has enough, and that is not in the other hand."""
    item = next(each for each in scene.now(hero).gear if each.name == device.item)
    sticks = list(gear.wands(hero.book, item))
    if not sticks:
        return _use_up(scene, hero, item, 1)
    _, index = min(
        (each.charges, index)
        for index, each in enumerate(sticks)
        if each.spell == device.spell.name and each.charges >= cost and (item.name, index) not in used
    )
    used.add((item.name, index))
    sticks[index] = sticks[index].but(charges=sticks[index].charges - cost)
    changed = _carry(scene, hero, item, item.but(wands=tuple(sticks)))
    return scene.tell(Spent(changed, device.name, cost, sticks[index].charges, charges=True))


def _no_good(working: Ability, target: Creature) -> str:
    """Why what is meant to help would be wasted. A foe's health is not told."""
    if not working.harmless or not isinstance(target, Hero) or (working.undead and target.type == "undead"):
        return ""
    if target.health.dead:
        return "" if working.revives else "is dead"
    if not working.hit_dice or working.effects or working.ends:
        return ""
    if target.hp == target.max_hp:
        return "is at full health" if target.max_hp else "has no hit points to heal"
    return "" if target.hit_dice_left else "has no Hit Die left to heal with until a respite"


def aimed_at(hero: Hero, device: Device, work: Spellwork, targets: Sequence[Creature]) -> Sequence[Creature]:
    """A potion works on whoever drinks it."""
    if device.form == "Potion" and targets[1:]:
        raise RuleError(f"A potion is for one to drink, as in target:{targets[0].name}")
    check_targets(device.spell.name, work.working, hero, targets)
    reasons = {each.name: _no_good(work.working, each) for each in targets or [hero]}
    if all(reasons.values()):
        why = listing(f"{name} {reason}" for name, reason in reasons.items())
        raise RuleError(f"{why}, so {device.name} would do nothing, and was not used.")
    return (targets or [hero]) if device.form == "Potion" else targets


def release(
    scene: Scene,
    hero: Hero,
    uses: Sequence[tuple[Device, Spellwork, Sequence[Creature]]],
    cost: int,
    options: Options = PLAIN,
) -> None:
    """A failed Use Magic Device check spends nothing."""
    used: set[tuple[str, int]] = set()
    for device, work, targets in uses:
        if not knows(hero, device):
            ways = (scene.now(hero).check(hero.book.skills.all[DEVICE], key) for key in _DEVICE_KEYS)
            bonus = max(ways, key=lambda way: way.total)
            check = roll_check(bonus, replace(options, dc=device.dc), scene.rng)
            scene.tell(Checked(hero, f"{DEVICE} for {device.name}", check, "Nothing is used up."))
            effects.trigger(scene, hero, "check")
            if not check.success:
                continue
        _draw(scene, hero, device, cost, used)
        scene.tell(Cast(scene.now(hero), _skill(hero, device.spell), device.ware.tier, (), work.working, None))
        if device.form != "Potion":
            effects.end_where(scene, hero, lambda effect: effect.sustained == "concentration")
            count_as_attack(scene, hero, work.working)
        carry_out(scene, scene.now(hero), work, [scene.now(each) for each in targets], options)


def use(
    setting: Setting,
    hero: Hero,
    held: Sequence[Device],
    targets: Sequence[Creature],
    choices: Sequence[str] = (),
    options: Options = PLAIN,
) -> Played:
    """Two wands and two targets are one for each. A wand of the user's own spell ignores the other's target."""
    works, uses = prepare(hero, held, choices), []
    for index, (device, work) in enumerate(zip(held, works, strict=True)):
        own = [targets[index]] if len(held) == len(targets) == 2 else targets
        uses.append((device, work, aimed_at(hero, device, work, own if work.working.targets or not held[1:] else ())))
    scene = Scene(setting, [hero, *targets])
    release(scene, hero, uses, len(held), options)
    return scene.played()


def shoot(scene: Scene, hero: Hero, ammunition: str, shots: int) -> None:
    """Only one who lists it runs out."""
    item = gear.carried(hero.book, scene.now(hero).gear, ammunition)
    if item and hero.state == "up" and not hero.sheet.scores_only:
        _use_up(scene, hero, item, min(shots, item.quantity))


def recharge(scene: Scene, hero: Hero) -> None:
    for item in scene.now(hero).gear:
        sticks = tuple(
            each.but(charges=min(CHARGES, each.charges + dice.roll("1d6", scene.rng).total))
            if each.charges < CHARGES
            else each
            for each in item.wands
        )
        if gained := sum(each.charges for each in sticks) - sum(each.charges for each in item.wands):
            scene.tell(Recharged(_carry(scene, hero, item, item.but(wands=sticks)), item.name, gained))
