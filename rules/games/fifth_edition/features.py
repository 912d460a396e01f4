"""Using a feature of a class, a species or a feat. What it does is its `use`, in the book's data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.content.outcomes import EffectSpec
from rules.engine import budget, choosing, effects, hits, positions, protections
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Activated, AttacksLeft, Noted
from rules.engine.fight import Progress
from rules.engine.outcome_roller import OutcomeRoller
from rules.engine.outcomes import HitOutcome, PendingHit
from rules.engine.profile import remembered
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.targets import check_targets, lacks_sight, meant, require_alive, require_another
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition import metamagic, needs
from rules.games.fifth_edition.numbers import FifthNumbers, UsableFeature
from rules.games.fifth_edition.rolls import CRITICAL
from rules.games.fifth_edition.spellcasting import PACT_SLOT
from rules.names import called, count, index_of, listing

FifthHero = Creature[FifthNumbers]
ANY_WEAPON = "Attack"
"""The attacks that are left of an Attack action can be made with any weapon."""
ANY_SLOT = "any slot"
"""As a `pool`: the lowest spell slot that is left."""
_TOP_RECOVERED = 5
_USUAL_AMOUNTS = (10, 5, 1)
_EXTRA_SLOTS = "Extra Slots"


@remembered
def feature_named(hero: FifthNumbers, text: str) -> str | None:
    found = called(text, hero.usable)
    return found[0] if len(found) == 1 else None


def cost_of(feature: UsableFeature) -> Ability:
    """Its ability, with the pool that this character pays from."""
    return feature.ability if feature.ability.pool == feature.pool else feature.ability.but(pool=feature.pool)


def is_applied(ability: Ability) -> bool:
    numbers = ability.damage or ability.heals or ability.temporary_hp or ability.restores or ability.pushes
    brings = ability.summons or ability.summons_stay or ability.casts or ability.shares or ability.recovers_slots
    return bool(
        numbers or ability.effects or ability.ends or ability.series or brings or ability.choices or ability.moves
    )


def can_be_typed(ability: Ability) -> bool:
    """With /use. One that can follow any hit at all is added to a spell's in that way."""
    return not ability.when or bool(ability.when == "hit" and ability.uses and set(ability.after) <= {needs.DAMAGE})


@remembered
def _minds_attack_rolls(hero: FifthNumbers) -> bool:
    return any(needs.NO_ROLL in each.ability.after for each in hero.usable.values())


def count_attack_roll(scene: Scene, hero: FifthHero) -> None:
    """Only for one who has a feature that must come before it."""
    if _minds_attack_rolls(hero.profile):
        budget.spend(scene, hero, needs.ATTACK_ROLL)


def after_any_attack(scene: Scene, hero: FifthHero, ability: Ability, since: int) -> None:
    """For a spell or an item, whose events begin at `since`."""
    if (ability.opens_with or ability).against in hero.profile.words.attacked and not protections.is_lost(scene, since):
        effects.trigger(scene, hero, "attack")
        count_attack_roll(scene, hero)


def chosen(name: str, ability: Ability, action: Action) -> str | Question:
    """The choice as the book spells it; empty for an ability that has none."""
    if not ability.choices:
        return ""
    if not action.choices:
        return Question(about="choice", text=f"{name}: which choice?", action=action, answers=tuple(ability.choices))
    return index_of(f"choice for {name}", ability.choices).find(action.choices[-1])


@remembered
def use_of(hero: FifthNumbers, name: str, choice: str = "") -> Use:
    gain, ability, _, own_name = hero.usable[name]
    if choice:
        ability = hero.ability_of(gain, own_name, choice)
    is_attack, dc = ability.against in hero.words.attacked, hero.feature_dc(gain)
    return Use(
        name,
        ability,
        gain.origin.level,
        attack=hero.spell_attack(gain) if is_attack else dc,
        fixed=not is_attack,
        critical=CRITICAL,
        occasions=frozenset([hero.type, *filter(None, [ability.made])]),
        descriptors=(name.lower(),),
        choice=choice,
        values=hero.values(gain),
        dc=dc.total,
    )


def _price(scene: Scene, hero: FifthHero, feature: UsableFeature, ability: Ability) -> Ability:
    """`ability` is the feature's with a choice made, which may be paid from another pool."""
    pool = feature.pool if ability.pool == feature.ability.pool else ability.pool
    if metamagic.is_one(feature) and metamagic.is_free(scene, hero):
        return budget.cost(ability.takes, metamagic.FREE)
    if pool == ANY_SLOT:
        slots = [name for name in hero.profile.pools if name.startswith("slot ") or name == PACT_SLOT]
        pool = next((name for name in slots if budget.left(scene, hero, name)), slots[0] if slots else PACT_SLOT)
    return ability.but(pool=pool)


def save_to_make(use: Use, targets: Sequence[Creature]) -> str:
    """With no target, the table rolls the save."""
    against = use.ability.against
    return (
        f"The {against.capitalize()} is against DC {use.attack.total}." if against and use.fixed and not targets else ""
    )


def _other_costs(ability: Ability) -> list[Ability]:
    return [budget.cost("nothing", pool).but(costs=number) for pool, number in ability.also_spends.items()]


def _slot_made(hero: FifthHero, ability: Ability) -> str:
    return next((name for name in ability.restores if name.startswith("slot ") and name in hero.profile.pools), "")


def _why_useless(scene: Scene, hero: FifthHero, ability: Ability, pool: str) -> str:
    """For one that pays from a pool which it lacks, or that only brings back what is not spent."""
    pools = hero.profile.pools
    if pool not in ("", metamagic.FREE, *pools):
        return f"has no {pool}"
    if ability.overfills and _slot_made(hero, ability):
        return ""
    if ability.overfills and (slot := next((each for each in ability.restores if each.startswith("slot ")), "")):
        return f"has no level {slot.removeprefix('slot ')} slots yet"
    regained = [name for name in ability.restores if name not in (*budget.TURN, "dash")]
    is_full = all(name not in pools or budget.left(scene, hero, name) == pools[name].most for name in regained)
    if regained and is_full and not (ability.heals and hero.hp < hero.max_hp):
        return f"has spent no {listing(regained, 'or')}"
    return ""


def _slot_sets(spent: Counter[int], levels: int) -> Iterator[tuple[int, ...]]:
    """Each set of spent slots that fits in so many levels, the highest slots first."""
    for level in sorted((each for each in +spent if each <= levels), reverse=True):
        lower = Counter({each: number - (each == level) for each, number in spent.items() if each <= level})
        yield from ((level, *rest) for rest in _slot_sets(lower, levels - level))
    yield ()


def _recovering(scene: Scene, hero: FifthHero, use: Use, action: Action) -> Use | Question:
    """It asks which slots, if there is more than one way to get the most back."""
    gain, spent = hero.profile.usable[use.name].gain, hero.health.spent
    levels = hero.profile.worked_out(use.ability.recovers_slots or "0", gain)
    sets = list(_slot_sets(Counter({n: spent.get(f"slot {n}", 0) for n in range(1, _TOP_RECOVERED + 1)}), levels))[:-1]
    if not sets:
        raise RuleError(f"{hero.name} has spent no slot that {use.name} can bring back, so it was not used.")
    most = max(map(sum, sets))
    best = [each for each in sets if sum(each) == most]
    typed = tuple(sorted(map(int, re.findall("[0-9]", " ".join(action.choices))), reverse=True))
    if not action.choices and best[1:]:
        answers = tuple(" + ".join(f"level {level}" for level in each) for each in best)
        return Question(about="choice", text=f"{use.name}: which slots?", action=action, answers=answers)
    if action.choices and typed not in sets:
        example = " ".join(map(str, best[0]))
        raise RuleError(f"{use.name} brings back spent slots of {levels} levels in all, as in choice:{example}")
    restores = {f"slot {level}": str(number) for level, number in Counter(typed or best[0]).items()}
    return use.but(ability=use.ability.but(restores=restores))


def suggest_recovery(scene: Scene, hero: FifthHero) -> None:
    """After a short rest, names each feature like Arcane Recovery that has something to bring back."""
    for name, feature in hero.profile.usable.items():
        ability, pools = feature.ability, set(feature.ability.restores)
        if ability.recovers_slots:
            levels = min(hero.profile.worked_out(ability.recovers_slots, feature.gain), _TOP_RECOVERED)
            pools |= {f"slot {level}" for level in range(1, levels + 1)}
        if (
            needs.NO_FIGHT in ability.after
            and pools & set(hero.health.spent)
            and budget.left(scene, hero, feature.pool)
        ):
            scene.tell(Noted(hero, f"To get more back: /use {name}"))


def _amount(scene: Scene, hero: FifthHero, name: str, action: Action, targets: Sequence[Creature]) -> int | Question:
    """For one that costs as much as its user likes. It asks how much, and offers first all that would do some good."""
    feature, patient = hero.profile.usable[name], (targets or [hero])[0]
    if typed := "".join(action.choices[-1:]).strip():
        if not (found := re.fullmatch(r"(?i)([1-9][0-9]{0,3}) ?(?:hp|(?:hit )?points?)?", typed)):
            raise RuleError(f"The choice for {name} is how much to spend, as in choice:5")
        return int(found[1])
    lacking, conditions = patient.max_hp - patient.hp, patient.profile.conditions.keys()
    cures = [choice for choice, each in feature.ability.choices.items() if not conditions.isdisjoint(each.ends)]
    if not (lacking or cures):
        raise RuleError(f"{patient.name} is at full health, so {name} would do nothing, and was not used.")
    most = min(lacking, budget.left(scene, hero, feature.pool))
    if most <= 1 and not cures:
        return 1
    amounts = [count(each, "hit point") for each in dict.fromkeys((most, *_USUAL_AMOUNTS)) if 0 < each <= most]
    text = f"{name}: how much? For another amount, type it, as in choice:7"
    return Question(about="choice", text=text, action=action, answers=(*amounts, *cures))


def _overfilled(scene: Scene, hero: FifthHero, ability: Ability) -> Ability:
    """A slot that it would bring back, where none is spent, becomes an extra one."""
    if not (ability.overfills and (slot := _slot_made(hero, ability))) or slot in scene.now(hero).health.spent:
        return ability
    return ability.but(restores={}, effects=(EffectSpec(name=_EXTRA_SLOTS).but(modifiers=(Modifier(slot, 1),)),))


def _shared_out(hero: FifthHero, use: Use, targets: Sequence[Creature]) -> Counter[str]:
    """By id. Each point goes to whoever has the fewest."""
    given = Counter[str]()
    for _ in range(hero.profile.worked_out(use.ability.shares or "0", hero.profile.usable[use.name].gain)):
        if needy := [each for each in targets if each.state != "dead" and each.hp + given[each.id] < each.max_hp // 2]:
            given[min(needy, key=lambda each: each.hp + given[each.id]).id] += 1
    if not given:
        raise RuleError(f"Nobody there is under half their hit points, so {use.name} was not used.")
    return given


def _prepared(scene: Scene, hero: FifthHero, name: str, action: Action, targets: Sequence[Creature]) -> Use | Question:
    """With its choice made. Only choices that would do something and can be paid for are offered."""
    profile, feature = hero.profile, hero.profile.usable[name]
    ability = feature.ability
    if not ability.costs and feature.pool and not called("".join(action.choices) or "0", ability.choices):
        if isinstance(amount := _amount(scene, hero, name, action, targets), Question):
            return amount
        return use_of(profile, name).but(skill=amount, ability=ability.but(costs=amount))

    def is_open(choice: str) -> bool:
        price = _price(scene, hero, feature, use_of(profile, name, choice).ability)
        lacks = any(budget.lacking(scene, hero, name, each) for each in (price, *_other_costs(price)))
        return not (lacks or _why_useless(scene, hero, price, price.pool))

    choice = chosen(name, ability, action)
    if isinstance(choice, Question):
        if not (answers := tuple(filter(is_open, choice.answers))) and not ability.targets:
            raise RuleError(f"{name} has nothing to give now that {hero.name} lacks and can pay for.")
        return choice.but(answers=answers or choice.answers)
    use = use_of(profile, name, choice)
    if use.ability.pool == PACT_SLOT:
        use = use.but(skill=profile.sheet.spellcasting.pact_slots[1])
    if ability.recovers_slots:
        return _recovering(scene, hero, use, action)
    return choosing.choose(scene, hero, use.but(ability=_overfilled(scene, hero, use.ability)), action, targets)


def count_an_attack(scene: Scene, hero: FifthHero, done: int) -> None:
    """For what takes the place of one attack: the rest of the Attack action stays open."""
    left = hero.profile.best("extra attacks") - done
    scene.progress.pop(hero.id, None)
    if left > 0:
        scene.progress[hero.id] = Progress(weapon=ANY_WEAPON, done=done + 1)
        scene.tell(AttacksLeft(hero, (), left))


def use_feature(
    scene: Scene, hero: FifthHero, name: str, action: Action, targets: Sequence[Creature]
) -> Question | None:
    """One that the bot cannot apply is paid for, and its line is shown."""
    feature = hero.profile.usable[name]
    own = feature.ability
    changes_a_roll = own.adds_to_roll or own.rerolls or own.sets_roll or own.blocks or own.halves or own.succeeds
    given = feature.gain.feature
    if changes_a_roll and not (action.answering or given.by_hand):
        raise RuleError(f"{name} is a button, on the reply to a roll that it can change.")
    if own.when == "hit" and not can_be_typed(own):
        raise RuleError(f"{name} follows a hit. If it costs anything, pick it among the options of an attack.")
    if not can_be_typed(own):
        raise RuleError(f"{name} works by itself, so there is nothing to use.")
    use = needs.unmet(scene, hero, name, action) or _prepared(scene, hero, name, action, targets)
    if isinstance(use, Question):
        return use
    ability, cost = use.ability, _price(scene, hero, feature, use.ability)
    if reason := _why_useless(scene, hero, ability, cost.pool):
        raise RuleError(f"{hero.name} {reason}, so {name} was not used.")
    if is_applied(ability):
        check_targets(name, ability, hero, () if ability.allies else targets)
        require_alive(() if ability.revives else targets)
    require_another(name, ability, hero, targets)
    needed = ability.target_must_be
    if needed and not action.overruled and any(each.profile.conditions.keys().isdisjoint(needed) for each in targets):
        return Question(about="overrule", text=f"{name} needs a target under {listing(needed, 'or')}.", action=action)
    if own.needs_sight and not action.overruled and lacks_sight(hero, ability, targets):
        return Question(about="overrule", text=f"{name} is only for what {hero.name} can see.", action=action)
    if ability.shares and scene.doing and targets:
        targets = positions.reached(scene, hero, use, targets) or ()
    shares = _shared_out(hero, use, targets or [hero]) if ability.shares else {}
    is_an_attack = ability.gives_up == "an attack" and budget.is_counted(scene, hero, "action")
    done = scene.progress[hero.id].done if is_an_attack and hero.id in scene.progress else 0
    # One that spends as much as its user likes can do several things with one touch.
    touch = f"touch: {(targets or [hero])[0].id}" if not own.costs and budget.is_counted(scene, hero, own.takes) else ""
    cost = cost.but(takes="nothing") if done or (touch and not budget.left(scene, hero, touch)) else cost
    if not (changes_a_roll and ability.takes == "nothing"):  # Even the stunned can try a save again.
        effects.require_able(hero)
    costs = (cost, *_other_costs(ability))
    for each in costs:
        if question := budget.obstacle(scene, hero, name, each, action):
            return question
    scene.tell(Activated(hero, "uses", use.effect_name, None))
    for each in costs:
        budget.pay(scene, hero, name, each)
    for mark in filter(None, (touch, needs.once_pool(scene, hero, name))):
        budget.spend(scene, hero, mark)
    if (dice := own.adds_to_roll or own.blocks) and not action.answering:
        OutcomeRoller(scene, hero, use).amount(f"for {name}", dice.lstrip("-"), hero)
    unapplied = "" if action.answering else given.by_hand if is_applied(ability) or changes_a_roll else given.summary
    if left := ability.by_hand or ("" if feature.name in given.more_uses and is_applied(ability) else unapplied):
        scene.tell(Noted(hero, f"For the table: {left}"))
    if save := save_to_make(use, targets):
        scene.tell(Noted(hero, save))
    for key, amount in shares.items():
        hits.deliver(scene, scene.creatures[key], PendingHit(name, HitOutcome(heals=amount), hero.id, True))
    if not shares and (is_applied(ability) or ability.lasts):
        run(scene, scene.now(hero), use, meant(ability, hero, targets), action.roll_options)
    if is_an_attack:
        count_an_attack(scene, hero, done)
    return None
