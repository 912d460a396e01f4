"""Using gear: potions, scrolls, flasks that are thrown, and the powers and charges of magic items."""

from collections.abc import Sequence

from rules.character import gear
from rules.character.model import Item
from rules.content import formulas
from rules.content.abilities import Ability
from rules.content.equipment import CHARGE_POOL
from rules.content.modifiers import Modifier
from rules.content.monsters import BASE_DC
from rules.content.wares import Ware
from rules.engine import budget, choosing, effects, supplies
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Activated, Checked, Happened, Noted
from rules.engine.rolls import die, roll_check
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.targets import check_targets, meant, require_alive
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition import features
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.item_powers import (
    ANY_DEVICE,
    ItemPower,
    charge_word,
    left_in,
    powers_called,
    reader_of,
    suggestions,
    to_aim,
    why_not,
)
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.rolls import CRITICAL
from rules.names import count, did_you_mean, fold, listing, quoted

_SCROLL_DC = 10


def _find(hero: FifthHero, action: Action) -> ItemPower | Question:
    profile, text = hero.profile, action.name
    found = [each for each in to_aim(hero) if fold(each.name) == fold(text)] or powers_called(profile, hero.gear, text)
    if found[1:]:
        return Question(about="item", text="Use which?", action=action, answers=tuple(each.name for each in found))
    if found:
        return found[0]
    for item in gear.items_called(profile.book, hero.gear, text):
        ware = profile.book.ware(item.name)
        about = f" {ware.rules.summary}" if ware and ware.rules and ware.rules.summary else ""
        how = "/gear wear puts it on." if gear.is_wearable(profile.book, item) else "To use one up, try /gear remove."
        raise RuleError(f"{item.name} has nothing for the bot to roll.{about} {how}")
    hint = did_you_mean(text, suggestions(profile, None)) or " /gear list shows what you have."
    raise RuleError(f"{hero.name} carries no {quoted(text)}.{hint}")


def _fixed(amount: int, source: str) -> Stat:
    return Stat((Modifier("", amount, source),))


def _use_of(hero: FifthNumbers, power: ItemPower, choice: str) -> Use:
    """With the item's own DC and attack bonus, or else its user's."""
    ability, spell, sheet = power.ability(choice), power.spell, hero.sheet
    gain = max(hero.spell_sources.values(), key=lambda each: hero.spell_dc(each).total, default=None)
    mod = hero.modifiers[sheet.spellcasting.attribute_of(gain)] if gain else 0
    own = hero.spell_dc(gain).total if gain else BASE_DC + sheet.proficiency
    dc = ability.dc or (
        BASE_DC + sheet.proficiency + hero.modifiers["dex"] if power.rules.consumed == "thrown" else own
    )
    is_attack, is_cast = ability.against in hero.words.attacked, spell and power.rules.consumed != "drunk"
    kinds = ("spells", spell.school, *spell.descriptors) if spell else ()
    occasions = frozenset(
        (*kinds, hero.type, *(each.type for each in ability.damage), *(ability.made or "").split()[:1])
    )
    bonus = Modifier("attack", dc - BASE_DC if ability.bonus is None else ability.bonus, power.item.name)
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
        again=power.again,
    )


def _require_a_need(name: str, ability: Ability, targets: Sequence[Creature]) -> None:
    """So that nothing is wasted by a slip. A foe's health is not told."""
    for target in targets if len(targets) == 1 and not targets[0].is_foe and not ability.effects else ():
        if ability.heals and not ability.ends and target.hp == target.max_hp:
            raise RuleError(f"{target.name} is at full health, so {name} would do nothing, and was not used.")
        if ability.restores and target.health.spent.keys().isdisjoint(ability.restores):
            raise RuleError(f"{target.name} has spent no {listing(ability.restores, 'or')}, so {name} was not used.")
        if ability.stabilizes and not ability.heals and target.state != "dying":
            raise RuleError(f"{target.name} is not dying, so {name} would do nothing, and was not used.")


def _spend(scene: Scene, hero: FifthHero, power: ItemPower) -> None:
    """One of a stack is emptied before the next is begun."""
    (pool, cost), rules, item, hero = power.price, power.rules, power.item, scene.now(hero)
    if rules.consumed:
        supplies.use_up(scene, hero, item.name, 1)
    if rules.consumed or not cost:
        return
    if (
        pool == CHARGE_POOL
        and rules.category == "magic"
        and hero.profile.stats.can(ANY_DEVICE)
        and die(6, scene.rng) == 6
    ):
        scene.tell(Happened(hero, f"rolls 6 on a d6, and spends no charge of {item.name}"))
        return
    spent = item.spent.get(pool, 0) + cost
    now = item.but(spent=item.spent | {pool: spent})
    is_empty = pool == CHARGE_POOL and not spent % rules.charges and rules.when_empty != "stays"
    face = die(20, scene.rng) if is_empty and rules.when_empty == "may break" else None
    what = f"{count(cost, charge_word(rules) if pool == CHARGE_POOL else 'daily use')} of {item.name}"
    said = f"spends {what}, leaving {left_in(rules, now, pool)}" + (
        f", and rolls {face} for it on a d20" if face else ""
    )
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
    gain = reader_of(profile, power.spell)
    if power.tier <= (casting.highest(gain.origin.class_name) if gain else 1):
        return True
    name, bonus, *_ = profile.check(casting.attribute_of(gain) if gain else "Arcana")
    check = roll_check(bonus, _SCROLL_DC + power.tier, scene.rng, action.roll_options)
    scene.tell(Checked(hero, f"{name} for {power.name}", check))
    effects.trigger(scene, hero, "check")
    if not check.success:
        scene.tell(Noted(hero, "The spell fades from the scroll, and does nothing."))
    return bool(check.success)


def use_item(scene: Scene, hero: FifthHero, action: Action, targets: Sequence[Creature]) -> Question | None:
    profile, power = hero.profile, _find(hero, action)
    if isinstance(power, Question):
        return power
    if hero.state != "up":
        raise RuleError(f"{hero.name} is down, and can use nothing. A friend can give a potion with /gear use.")
    if why := why_not(profile, power):
        raise RuleError(why)
    (pool, cost), rules = power.price, power.rules
    if (has := left_in(rules, power.item, pool)) < cost:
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
    is_quick = ability.takes == "action" and not is_an_attack and profile.stats.can("use items quickly")
    takes = budget.cost(
        "nothing" if done else "bonus" if is_quick and budget.left(scene, hero, "bonus") else ability.takes
    )
    if question := budget.obstacle(scene, hero, "", takes, action):
        return question
    if use.tier is not None or len(rules.powers) > 1 or not (rules.consumed or cost):
        level = f" (level {power.tier})" if power.spell and power.tier > power.spell.tier else ""
        scene.tell(
            Activated(
                hero, "aims" if power.again else "casts" if power.spell else "uses", use.effect_name + level, None
            )
        )
    budget.pay(scene, hero, "", takes)
    _spend(scene, hero, power)
    if _is_read(scene, hero, power, action):
        about = power.spell.summary if power.spell else rules.summary
        is_told = (
            ability.damage
            or ability.heals
            or ability.stabilizes
            or ability.restores
            or ability.summons
            or any(e.modifiers for e in ability.effects)
        )
        notes = ["" if is_told else about, ability.by_hand and f"For the table: {ability.by_hand}"]
        scene.events += [Noted(hero, each) for each in (*notes, features.save_to_make(use, aimed)) if each]
        since = len(scene.events)
        run(scene, scene.now(hero), use, aimed, action.roll_options)
        features.after_any_attack(scene, hero, ability, since)
    if is_an_attack:
        features.count_an_attack(scene, hero, done)
    return None


def waste(scene: Scene, hero: FifthHero, action: Action) -> None:
    """Its spell is countered, and the scroll or the charges are spent all the same."""
    if isinstance(power := _find(hero, action), ItemPower):
        budget.pay(scene, hero, "", budget.cost(power.ability().takes))
        _spend(scene, hero, power)


def riders(hero: FifthNumbers, ware: Ware, item: Item | None, natural: int) -> list[Use]:
    """What a magic weapon adds to a hit whose d20 showed `natural`."""
    magic = gear.as_held(ware, item).magic
    if magic is None:
        return []
    every = (*magic.on_hit, *(magic.on_20 if natural == 20 else ()))
    usual = BASE_DC + hero.sheet.proficiency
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
