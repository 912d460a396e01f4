"""Using things up: potions, scrolls, and the charges of wands."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from rules.character import gear
from rules.character.gear import Gear
from rules.content.abilities import Ability
from rules.content.entries import Spell
from rules.content.modifiers import Modifier
from rules.content.wares import CHARGES, Form
from rules.engine import choosing, effects, supplies
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Checked, Happened, Noted
from rules.engine.rolls import PLAIN, RollOptions, die, roll_check
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.stats import stack
from rules.engine.targets import check_targets, meant
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.swords_and_magic import spells
from rules.games.swords_and_magic.numbers import SwordsHero, SwordsNumbers
from rules.names import count, did_you_mean, fold, listing, quoted, split_names

DEVICE_SKILL = "Use Magic Device"
_MOST_COMMAS = 5


class Device(NamedTuple):
    """A spell that a character carries in a potion, a scroll or a wand."""

    name: str
    item: str
    form: Form
    spell: Spell
    tier: int
    choice: str
    stock: tuple[int, ...]
    """Each wand's charges, or how many potions or scrolls there are."""

    @property
    def dc(self) -> int:
        return 10 + 2 * self.tier


def devices(hero: SwordsNumbers, carried: Gear) -> list[Device]:
    book, found = hero.book, []
    for item in carried:
        if (ware := book.ware(item.name)) and ware.form:
            sticks = gear.wands(book, item)
            for spell in (book.spells[name] for name in ware.spells if name in book.spells):
                stock = tuple(each.charges for each in sticks if each.spell == spell.name)
                name, tier = f"{item.name} ({spell.name})" if ware.spells[1:] else item.name, max(ware.tier, spell.tier)
                if stock or not sticks:
                    found.append(
                        Device(name, item.name, ware.form, spell, tier, ware.choice, stock or (item.quantity,))
                    )
    return found


def called(hero: SwordsNumbers, carried: Gear, text: str) -> list[Device]:
    """Those that answer to a name: their own, their item's, their spell's, or just `potion`."""
    every, ware, skill = devices(hero, carried), hero.book.ware(text), hero.book.skills.get(text)
    item = gear.carried(hero.book, carried, text) if fold(text) not in ("potion", "scroll", "wand") else None
    alike = [each for each in every if ware and (each.form, each.spell) == (ware.form, ware.entry)]
    return (
        [each for each in every if fold(each.name) == fold(text)]
        or [each for each in every if item and each.item == item.name]
        or [each for each in alike if ware and (each.tier, each.choice) == (ware.tier, ware.choice)]
        or alike
        or [each for each in every if (skill and each.spell == skill.spell) or each.form.lower() == fold(text)]
    )


def refuse(question: Question) -> NoReturn:
    raise RuleError(f"Say which: {' or '.join(question.answers[:10])}.")


def _find(hero: SwordsHero, action: Action) -> list[Device] | Question:
    """One, or with a comma, a wand for each hand."""
    profile, text = hero.profile, action.name
    if sum(map(text.count, ",;")) > _MOST_COMMAS:
        raise RuleError("Use one item at a time. With Wand Expertise, name two wands.")
    names = (
        [text] if called(profile, hero.gear, text) else split_names(text, lambda n: bool(called(profile, hero.gear, n)))
    )
    found = [called(profile, hero.gear, name) for name in names or [text]]
    for name, answering in zip(names or [text], found, strict=True):
        if not answering and (item := gear.carried(profile.book, hero.gear, name)):
            raise RuleError(
                f"{item.name} is no potion, scroll or wand that the bot knows. To use one up, try /gear remove."
            )
        if not answering:
            hint = did_you_mean(name, [each.name for each in devices(profile, hero.gear)])
            raise RuleError(f"{hero.name} carries no {quoted(name)}.{hint or ' /gear list shows what you have.'}")
    if len(found) == 2 and found[0] == found[1] and len(found[0]) == 2:
        return found[0]
    for unclear in (each for each in found if each[1:]):
        answers = (", ".join(one.name if each is unclear else each[0].name for each in found) for one in unclear)
        return Question(about="item", text="Use which?", action=action, answers=tuple(answers))
    return [answering[0] for answering in found]


def knows(hero: SwordsNumbers, device: Device) -> bool:
    return device.form == "Potion" or any(held.skill.spell == device.spell for held in hero.sheet.skills.values())


def _require_hands(hero: SwordsHero, held: Sequence[Device], cost: int) -> None:
    if cost > 2 or (cost > 1 and any(each.form != "Wand" for each in held)):
        raise RuleError("Use one item at a time. With Wand Expertise, a wand goes with another, or with a weapon.")
    if cost > 1 and not hero.profile.stats.can("pair wands"):
        raise RuleError(f"That needs Wand Expertise, and {hero.name} has not learned it. Use the wand by itself.")
    for each in (each for each in held if each.form == "Wand"):
        if len(each.stock) < held.count(each):
            raise RuleError(f"{hero.name} has one {each.name}, and a wand in each hand takes two.")
        if (left := sorted(each.stock)[-held.count(each)]) < cost:
            raise RuleError(
                f"{each.name} has {count(left, 'charge')} left, and that takes {cost}. A respite brings back 1d6."
            )


def prepare(
    scene: Scene, hero: SwordsHero, action: Action, beside_a_weapon: bool = False
) -> list[tuple[Device, Use]] | Question:
    """Refuses, or asks, before any die is rolled. The action's choices go to those that need one, in order.

    An item's casting skill is its level. Effects change its attack, and nothing else about its user does.
    """
    profile, held = hero.profile, _find(hero, action)
    if isinstance(held, Question):
        return held
    if hero.state != "up":
        raise RuleError(f"{hero.name} is down, and can use nothing. A friend can give a potion with /gear use.")
    _require_hands(hero, held, len(held) + beside_a_weapon)
    found, unused, skills = [], list(action.choices), profile.book.skills.all
    passing = [each for each in profile.stats.on("magic attack", "attack") if each not in profile.lasting]
    for each in held:
        (effects.require_able if each.form == "Potion" else spells.require_free_to_cast)(hero)
        skill, level = skills.get(f"{each.spell.name} (spell)") or skills[each.spell.name], max(1, 2 * each.tier - 1)
        use = spells.use_of(skill, each.tier, each.choice, level)
        if not isinstance(use, Use) and unused:
            use = spells.use_of(skill, each.tier, unused.pop(0), level)
        if not isinstance(use, Use):
            return Question(
                about="choice", text=f"Use {each.spell.name} with which choice?", action=action, answers=tuple(use)
            )
        chosen = choosing.choose(scene, hero, use, action.but(choices=tuple(unused[:1])))
        if isinstance(chosen, Question):
            return chosen.but(action=action)
        use, unused = chosen, unused[bool(use.ability.creatures) :]
        attack = stack((Modifier("attack", 2 * each.tier, each.form.lower()), *passing), use.occasions)
        found.append((each, use.but(attack=attack)))
    if unused:
        raise RuleError(f"{held[0].name} has no choice to make. Leave the choice out.")
    return found


def _draw(scene: Scene, hero: SwordsHero, device: Device, cost: int, used: set[tuple[str, int]]) -> None:
    """From the emptiest wand that has enough, and that is not in the other hand."""
    hero = scene.now(hero)
    item = next(each for each in hero.gear if each.name == device.item)
    if not (sticks := list(gear.wands(hero.profile.book, item))):
        return supplies.use_up(scene, hero, item.name, 1)
    fitting = (n for n, each in enumerate(sticks) if each.spell == device.spell.name and each.charges >= cost)
    index = min((n for n in fitting if (item.name, n) not in used), key=lambda n: sticks[n].charges)
    used.add((item.name, index))
    sticks[index] = sticks[index].but(charges=sticks[index].charges - cost)
    scene.put(hero := hero.but(gear=gear.replaced(hero.gear, item, item.but(wands=tuple(sticks)))))
    return scene.tell(
        Happened(hero, f"uses {count(cost, 'charge')} of {device.name}, leaving {sticks[index].charges}", True)
    )


def _why_wasted(ability: Ability, target: Creature) -> str:
    """Why what is meant to help would do nothing. A foe's health is not told."""
    if not ability.harmless or not target.is_character:
        return ""
    if target.health.dead:
        return "" if ability.revives else "is dead"
    if not ability.hit_dice or ability.effects or ability.ends:
        return ""
    if target.hp == target.max_hp:
        return "is at full health" if target.max_hp else "has no hit points to heal"
    return "" if target.hit_dice_left else "has no Hit Die left to heal with until a respite"


def _aimed(hero: SwordsHero, device: Device, use: Use, targets: Sequence[Creature]) -> Sequence[Creature]:
    """A potion works on whoever drinks it."""
    if device.form == "Potion" and targets[1:]:
        raise RuleError(f"A potion is for one to drink, as in target:{targets[0].name}")
    check_targets(device.spell.name, use.ability, hero, targets)
    reasons = {each.name: _why_wasted(use.ability, each) for each in targets or [hero]}
    if all(reasons.values()):
        why = listing(f"{name} {reason}" for name, reason in reasons.items())
        raise RuleError(f"{why}, so {device.name} would do nothing, and was not used.")
    return (targets or [hero]) if device.form == "Potion" else targets


def release(
    scene: Scene,
    hero: SwordsHero,
    uses: Sequence[tuple[Device, Use, Sequence[Creature]]],
    cost: int,
    options: RollOptions = PLAIN,
) -> None:
    """A failed Use Magic Device check spends nothing. Int activates an item, and Cha stands in for its spell."""
    used: set[tuple[str, int]] = set()
    for device, use, targets in uses:
        profile = scene.now(hero).profile
        if not knows(profile, device):
            bonuses = (profile.skill_check(profile.book.skills.all[DEVICE_SKILL], key) for key in ("int", "cha"))
            check = roll_check(max(bonuses, key=lambda each: each.total), device.dc, scene.rng, options)
            scene.tell(Checked(hero, f"{DEVICE_SKILL} for {device.name}", check))
            effects.trigger(scene, hero, "check")
            if not check.success:
                scene.tell(Noted(hero, "Nothing is used up."))
                continue
        _draw(scene, hero, device, cost, used)
        spells.footnotes(scene, hero, device.spell, use.ability)
        if device.form != "Potion":
            spells.begin_casting(scene, hero, use.ability)
        run(scene, scene.now(hero), use, meant(use.ability, hero, targets), options)


def use_item(scene: Scene, hero: SwordsHero, action: Action, targets: Sequence[Creature]) -> Question | None:
    """Two wands and two targets are one for each. A wand of the user's own spell ignores the other's target."""
    held, uses = prepare(scene, hero, action), []
    if isinstance(held, Question):
        return held
    for index, (device, use) in enumerate(held):
        own = [targets[index]] if len(held) == len(targets) == 2 else targets
        uses.append((device, use, _aimed(hero, device, use, own if use.ability.targets or not held[1:] else ())))
    release(scene, hero, uses, len(held), action.roll_options)
    return None


def recharge(scene: Scene, hero: SwordsHero) -> None:
    """Each wand regains 1d6 charges."""
    for item in scene.now(hero).gear:
        gains = [min(CHARGES - each.charges, die(6, scene.rng)) if each.charges < CHARGES else 0 for each in item.wands]
        if any(gains):
            sticks = tuple(each.but(charges=each.charges + gain) for each, gain in zip(item.wands, gains, strict=True))
            scene.put(
                now := scene.now(hero).but(gear=gear.replaced(scene.now(hero).gear, item, item.but(wands=sticks)))
            )
            scene.tell(Happened(now, f"regains {count(sum(gains), 'charge')} for {item.name}", True))
