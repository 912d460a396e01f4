"""Using a feature of a class, a species or a feat. What it does is its `use`, in the book's data."""

from collections.abc import Sequence

from rules.content.abilities import Ability
from rules.engine import budget, choosing, effects
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Activated, Noted
from rules.engine.run import check_targets, meant, run
from rules.engine.scene import Scene
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games.fifth_edition.numbers import FifthNumbers, UsableFeature
from rules.games.fifth_edition.rolls import CRITICAL
from rules.names import Index, called

FifthHero = Creature[FifthNumbers]


def feature_named(hero: FifthNumbers, text: str) -> str | None:
    found = called(text, hero.usable)
    return found[0] if len(found) == 1 else None


def cost_of(feature: UsableFeature) -> Ability:
    """Its ability, with the pool that this character pays from."""
    return feature.ability.but(pool=feature.pool)


def is_applied(ability: Ability) -> bool:
    numbers = ability.damage or ability.heals or ability.temporary_hp or ability.restores or ability.pushes
    brings = ability.summons or ability.summons_stay
    return bool(numbers or ability.effects or ability.ends or ability.series or brings or ability.choices)


def chosen(name: str, ability: Ability, action: Action) -> str | Question:
    """The choice as the book spells it; empty for an ability that has none."""
    if not ability.choices:
        return ""
    if not action.choices:
        return Question(about="choice", text=f"{name}: which choice?", action=action, answers=tuple(ability.choices))
    return Index(f"choice for {name}", {each: each for each in ability.choices}).find(action.choices[-1])


def use_of(hero: FifthNumbers, name: str, choice: str = "") -> Use:
    gain, ability, _ = hero.usable[name]
    if choice and gain.feature.use:
        ability = gain.feature.use.at(gain.origin.level, 1, choice)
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
        values=hero.sheet.values(gain),
        dc=dc.total,
    )


def _amount(scene: Scene, hero: FifthHero, name: str, action: Action, targets: Sequence[Creature]) -> int:
    """For one that costs as much as its user likes: the number typed, or else what its target lacks."""
    typed, patient = "".join(action.choices[-1:]).strip(), (targets or [hero])[0]
    if typed and not (typed.isdecimal() and 0 < int(typed[:6]) < 10_000):
        raise RuleError(f"The choice for {name} is how much to spend, as in choice:5")
    if not typed and patient.hp == patient.max_hp:
        raise RuleError(f"{patient.name} is at full health, so {name} would do nothing, and was not used.")
    return (
        int(typed)
        if typed
        else max(1, min(patient.max_hp - patient.hp, budget.left(scene, hero, hero.profile.usable[name].pool)))
    )


def use_feature(
    scene: Scene, hero: FifthHero, name: str, action: Action, targets: Sequence[Creature]
) -> Question | None:
    """One that the bot cannot apply is paid for, and its line is shown."""
    feature = hero.profile.usable[name]
    changes_a_roll = feature.ability.adds_to_roll or feature.ability.rerolls or feature.ability.sets_roll
    if changes_a_roll and not action.answering:
        raise RuleError(f"{name} is a button, on the reply to a roll that it can change.")
    is_an_amount = (
        not feature.ability.costs and feature.pool and "".join(action.choices).strip() not in feature.ability.choices
    )
    choice = "" if is_an_amount else chosen(name, feature.ability, action)
    if isinstance(choice, Question):
        return choice
    use = choosing.choose(scene, hero, use_of(hero.profile, name, choice), action, targets)
    if isinstance(use, Question):
        return use
    ability, cost = use.ability, cost_of(feature._replace(ability=use.ability))
    if is_an_amount:
        use.skill = _amount(scene, hero, name, action, targets)
        cost = cost.but(costs=use.skill)
    if is_applied(ability):
        check_targets(name, ability, hero, () if ability.allies else targets)
    if ability.others_only and ability.harmless and all(each.id == hero.id for each in targets):
        raise RuleError(f"{name} is for somebody else. Name them as the target.")
    effects.require_able(hero)
    if question := budget.obstacle(scene, hero, name, cost, action):
        return question
    scene.tell(Activated(hero, "uses", use.effect_name, None))
    budget.pay(scene, hero, name, cost)
    if not (is_applied(ability) or changes_a_roll) or ability.by_hand:
        scene.tell(Noted(hero, f"For the table: {ability.by_hand or feature.gain.feature.summary}"))
    if is_applied(ability) or ability.lasts:
        run(scene, scene.now(hero), use, meant(ability, hero, targets), action.roll_options)
    return None
