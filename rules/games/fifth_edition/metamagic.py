"""A sorcerer's metamagic: which a spell can have, and what they make of it."""

import re
from collections.abc import Sequence

from rules.character.effect import Effect
from rules.content import durations
from rules.content.abilities import Ability
from rules.content.boosts import Boost
from rules.content.entries import Spell
from rules.content.features import Feat
from rules.content.outcomes import EffectSpec
from rules.engine import budget
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.profile import remembered
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.games.fifth_edition import needs
from rules.games.fifth_edition.numbers import FifthNumbers, UsableFeature
from rules.names import Index, count, fold, listing

_FILLERS = ("", "and", "spell", "ritual", "to")
_TOUCH_BECOMES = 30
_STEADIER = EffectSpec(modifiers="advantage con save for concentration", on_caster=True)
FREE = "free metamagic"
"""A turn has one, for a sorcerer who can shape a spell freely."""
TO = "to "
"""How the choice of a new type of damage begins."""


def known(hero: FifthNumbers) -> dict[str, Boost]:
    """By the name of their feature."""
    every, own = hero.book.metamagic, hero.usable
    return {name: boost for name, boost in every.items() if name in own and hero.keeps(own[name].gain)}


@remembered
def typed(hero: FifthNumbers, text: str) -> tuple[Boost, ...]:
    own, skipped = known(hero), (*_FILLERS, *hero.words.damage_types)
    words = [word for word in re.split(r"[\s,;+]+", fold(text)) if word not in skipped]
    if words and not own:
        raise RuleError(f"{hero.sheet.name} knows no metamagic. Leave it out.")
    index = Index(f"metamagic of {hero.sheet.name}", own, {name.split()[0]: name for name in own})
    found = tuple(own[name] for name in dict.fromkeys(index.find(word).name for word in words))
    counted, most = [each.name for each in found if not each.joins], 1 + hero.best("metamagics")
    if len(counted) > most:
        raise RuleError(f"A spell takes {count(most, 'metamagic')} of {listing(counted)}. Leave one out.")
    return found


def _types_of(effect: EffectSpec) -> list[str]:
    """Of the damage that it deals later."""
    return [effect.bleeds_type, *([effect.retorts.type] if effect.retorts else [])]


def fits(boost: Boost, spell: Spell, plain: Ability, higher: Ability, level: int) -> bool:
    """Whether it changes a spell. `higher` is that spell a level up from `level`."""
    every = [plain, *plain.choices.values()]
    types = {damage.type for each in every for damage in each.damage}
    later = {kind for each in every for effect in each.effects for kind in _types_of(effect)}
    return not (
        (boost.quickens and (plain.takes != "action" or spell.is_slow))
        or (boost.tiers and higher.targets <= plain.targets)
        or ((boost.spares or boost.hinders) and not any("save" in (each.against or "") for each in every))
        or ((boost.rerolls or boost.maximizes) and not types)
        or (boost.rerolls and plain.delayed)
        or (boost.up_to_tier and not 0 < level <= boost.up_to_tier)
        or (boost.swaps and (types | later).isdisjoint(boost.swaps))
        or (
            boost.lasts_times > 1
            and all(unit < durations.MINUTE for _, unit in durations.parts(plain.lasts or "1 round"))
        )
        or (boost.range_times > 1 and (not plain.feet or spell.range == "self"))
    )


def new_type(boosts: Sequence[Boost], action: Action) -> str | Question:
    """The type of damage that a spell is to deal in place of its own; empty if it keeps that."""
    for boost in (each for each in boosts if each.swaps):
        said = [*fold(action.metamagic).split(), *(each.removeprefix(TO) for each in action.choices if TO in each)]
        if found := next((each for each in said if each in boost.swaps), None):
            return found
        answers = tuple(TO + each for each in boost.swaps)
        return Question(about="choice", text=f"{boost.name}: to which type?", action=action, answers=answers)
    return ""


def transmuted(hero: FifthNumbers, ability: Ability, new_type: str) -> Ability:
    """With the damage that its effects deal later."""
    swapped = {kind for each in hero.book.metamagic.values() for kind in each.swaps}

    def changed(effect: EffectSpec) -> EffectSpec:
        if effect.retorts and effect.retorts.type in swapped:
            return effect.but(retorts=effect.retorts.but(type=new_type))
        return effect.but(bleeds_type=new_type) if effect.bleeds_type in swapped else effect

    damage = tuple(each.but(type=new_type) if each.type in swapped else each for each in ability.damage)
    return ability.but(damage=damage, effects=tuple(map(changed, ability.effects)))


def with_reminders(ability: Ability, boosts: Sequence[Boost], new_type: str) -> Ability:
    """What still holds when a spell is aimed again stays on its caster, as an effect."""
    lasting = [each for each in boosts if each.swaps or each.spares or each.range_times > 1]
    if not (lasting and ability.repeats and ability.concentration):
        return ability
    names = (f"{each.name} ({new_type})" if each.swaps else each.name for each in lasting)
    return ability.but(effects=(*ability.effects, *(EffectSpec(name=each, on_caster=True) for each in names)))


def still_on(hero: Creature[FifthNumbers], spell: Effect) -> tuple[list[Boost], str]:
    """Those that `with_reminders` has kept for a spell, and its new type of damage."""
    own = known(hero.profile)
    kept = [each for each in hero.effects if each.kept_by == spell.kept_by and each.stem in own and not each.modifiers]
    return [own[each.stem] for each in kept], "".join(each.choice for each in kept if own[each.stem].swaps)


def applied(ability: Ability, boosts: Sequence[Boost]) -> Ability:
    for boost in boosts:
        if boost.lasts_times > 1 and ability.concentration:
            ability = ability.but(effects=(*ability.effects, _STEADIER.but(name=boost.name)))
        if boost.spares:
            ability = ability.but(spares_allies="mod")
        if boost.quickens:
            ability = ability.but(takes="bonus")
        if boost.range_times > 1 and ability.feet:
            ability = ability.but(feet=_TOUCH_BECOMES if ability.feet <= 5 else ability.feet * boost.range_times)
    return ability


def is_one(feature: UsableFeature) -> bool:
    return isinstance(feat := feature.gain.feature, Feat) and feat.category == "metamagic"


def is_free(scene: Scene, hero: Creature[FifthNumbers]) -> bool:
    """Whether the next one costs no points."""
    can = hero.profile.stats.can("shape a spell freely")
    return can and bool(budget.left(scene, hero, FREE)) and not needs.is_anothers_turn(scene, hero)


def prices(scene: Scene, hero: Creature[FifthNumbers], boosts: Sequence[Boost]) -> list[Ability]:
    """Their points, less the dearest one's where that is free."""
    priced = [hero.profile.usable[each.name] for each in boosts if hero.profile.usable[each.name].pool]
    points, found = sorted(each.ability.costs for each in priced), []
    if points and is_free(scene, hero):
        points, found = points[:-1], [budget.cost("nothing", FREE)]
    return found + ([budget.cost("nothing", priced[0].pool).but(costs=sum(points))] if points else [])
