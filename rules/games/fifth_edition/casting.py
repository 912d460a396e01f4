"""Casting a spell: at what level, with whose numbers, and what the table is told."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rules.content.abilities import Ability
from rules.content.entries import Spell
from rules.content.modifiers import Modifier
from rules.engine import budget, choosing, effects, positions
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Activated, Happened, Noted
from rules.engine.profile import remembered
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.stats import Stat
from rules.engine.targets import check_targets, meant, require_alive, require_another
from rules.engine.use import FIRST_DAMAGE, Use
from rules.errors import RuleError
from rules.games.fifth_edition import features, metamagic, repeating, spell_features, spell_slots
from rules.games.fifth_edition.features import FifthHero
from rules.games.fifth_edition.gains import Gain
from rules.games.fifth_edition.numbers import FifthNumbers
from rules.games.fifth_edition.rolls import CRITICAL
from rules.games.fifth_edition.spell_slots import TOP_SLOT, Payment
from rules.games.fifth_edition.spellcasting import KnownSpell
from rules.model import Same
from rules.names import Index, called, did_you_mean, fold, listing, quoted

_RITUAL = "ritual"


@remembered
def best_source(hero: FifthNumbers, name: str) -> KnownSpell:
    """Of a spell that it knows."""
    return max(
        hero.sheet.spellcasting.by_name[name], key=lambda each: (each.free is None, hero.modifiers[each.attribute])
    )


@remembered
def find_spell(hero: FifthNumbers, text: str) -> tuple[KnownSpell, bool]:
    """With whether it is prepared. One that is not is a ritual in a wizard's book."""
    casting = hero.sheet.spellcasting
    rituals = [each for each in casting.spellbook if each.ritual] if hero.stats.can("read rituals") else []
    names = list(dict.fromkeys([*(each.spell.name for each in casting.known), *(each.name for each in rituals)]))
    entry = hero.book.skills.get(text)
    found = [entry.spell.name] if entry and entry.spell else called(text, names)
    if found[1:]:
        raise RuleError(f"Say which: {listing(found[:10], 'or')}.")
    if found and found[0] in casting.by_name:
        return best_source(hero, found[0]), True
    for spell in (each for each in rituals if each.name in found):
        gain = next(choice.gain for choice in hero.sheet.choices if spell.name in choice.picks)
        return KnownSpell(spell, casting.attribute_of(gain), gain), False
    if found:
        raise RuleError(f"{hero.sheet.name} has not prepared {found[0]}. /spells shows what is, and changes it.")
    hint = did_you_mean(text, names) or (" /spells lists yours." if names else "")
    raise RuleError(f"{hero.sheet.name} has no spell called {quoted(text)}.{hint}")


def at_level(hero: FifthNumbers, spell: Spell, level: int, choice: str = "") -> Ability:
    """A cantrip grows with the character's level, and any other spell with its slot's."""
    return _at_level(hero, Same(spell), level, choice)


@remembered
def _at_level(hero: FifthNumbers, entry: Same[Spell], level: int, choice: str) -> Ability:
    altered = hero.altered(spell := entry.it, spell.name, spell.school)
    return altered.at(level if spell.tier else hero.sheet.level, spell.tier, choice)


def _dice(ability: Ability) -> str:
    """Of its damage, or of the weapon that it changes."""
    if ability.damage:
        return ability.damage[0].dice.removesuffix("!")
    sides = (each.amount for effect in ability.effects for each in effect.modifiers if each.to == "weapon die")
    return next((f"1d{each}" for each in sides), "")


def summary_at(spell: Spell, character_level: int) -> str:
    """A cantrip's summary is written for level 1, and is given here with the dice that it has grown to."""
    return spell.summary if spell.tier else _grown_summary(Same(spell), character_level)


@lru_cache(maxsize=512)
def _grown_summary(entry: Same[Spell], level: int) -> str:
    spell, choice = entry.it, next(iter(entry.it.choices), "")
    first, now = (_dice(spell.at(each, 0, choice)) for each in (1, level))
    return re.sub(rf"\b{re.escape(first)}\b", now, spell.summary, count=1) if first and now else spell.summary


@remembered
def use_of(
    hero: FifthNumbers, gain: Gain, name: str, level: int, choice: str, occasions: frozenset[str], new_type: str = ""
) -> Use:
    """`occasions` are those of a target, or that the player claims. `new_type` is for transmuted damage."""
    spell = hero.sheet.gained.entry("spells", name)
    ability, owner = at_level(hero, spell, level, choice), gain.origin.class_name.lower()
    if new_type:
        ability = metamagic.transmuted(hero, ability, new_type)
    if not spell.tier and ability.against and hero.stats.can("graze by cantrip"):
        ability = ability.but(damage=tuple(each.but(on_miss="half") for each in ability.damage))
    kinds = ("spells", spell.school, *spell.descriptors, *(each.type for each in ability.damage))
    made = frozenset((*kinds, hero.type, *(ability.made or "").split()[:1]))
    own = made | occasions | {name.lower(), f"{owner} {spell.school}", *[f"{owner} cantrips"] * (not spell.tier)}
    if (
        (more := hero.stats.of("spell range", occasions=own).total)
        and (feet := ability.feet or 0) >= 10
        and spell.range != "self"
    ):
        ability = ability.but(feet=feet + more)
    is_attack = ability.against in hero.words.attacked
    dc = hero.spell_dc(gain, own) if ability.dc is None else Stat((Modifier("", ability.dc, "DC"),))
    return Use(
        name,
        ability,
        level,
        attack=hero.spell_attack(gain, own) if is_attack else dc,
        fixed=not is_attack,
        critical=CRITICAL,
        occasions=made,
        descriptors=(name.lower(), *spell.descriptors),
        damage_bonus=hero.stats.of("spell damage", FIRST_DAMAGE, occasions=own),
        choice=choice,
        tier=level,
        values=hero.values(gain),
        dc=dc.total,
        opening=hero.spell_attack(gain, own | {first.made or "ranged"}) if (first := ability.opens_with) else None,
        riders=(Use(name, ability.rider, level, dc, True),) if ability.rider else (),
    )


def _for_others(hero: FifthNumbers, known: KnownSpell) -> KnownSpell:
    """The same spell, from a source that lets it be cast on somebody else."""
    for each in hero.sheet.spellcasting.known:
        if each.spell.name == known.spell.name and not each.gain.feature.self_only:
            return each
    raise RuleError(f"{known.gain.name} casts {known.spell.name} only on yourself. Leave the target out.")


def aim_again(
    scene: Scene, hero: FifthHero, known: KnownSpell, action: Action, targets: Sequence[Creature]
) -> Question | None:
    """One that lasts, such as Spiritual Weapon, takes no slot to use again."""
    name = known.spell.name
    asked = features.chosen(name, known.spell, action) if known.spell.recast == "adds" else ""
    effect = repeating.kept_up(hero, known.spell, asked if isinstance(asked, str) else "")
    assert effect
    level = effect.tier or known.spell.tier
    ability = at_level(hero.profile, known.spell, level)
    if isinstance(choice := repeating.choice_for(name, ability, effect, action), Question):
        return choice
    is_a_change = ability.on_repeat == "new choice"
    is_a_switch = ability.on_repeat == "switch" and choice != effect.choice
    kept, new_type = metamagic.still_on(hero, effect)
    use = use_of(hero.profile, known.gain, name, level, choice, action.roll_options.occasions, new_type)
    boosts = tuple(e for e in metamagic.typed(hero.profile, action.metamagic) if e.rerolls and use.ability.damage)
    use = use.but(again=True, ability=metamagic.applied(use.ability, kept), boosts=boosts)
    ready = choosing.choose(scene, hero, use, action, targets) if is_a_change else use
    if isinstance(ready, Question):
        return ready
    slot = spell_features.slot_of_this_turn(scene, hero, name)
    use = spell_features.with_more_healing(hero.profile, repeating.once_more(ready), slot)
    cost = repeating.cost_of(scene, hero, ability if is_a_switch else use.ability)
    check_targets(name, use.ability, hero, targets)
    effects.require_able(hero)
    if question := budget.obstacle(scene, hero, name, cost, action) or repeating.too_soon(scene, hero, use, action):
        return question
    if question := repeating.caught_already(scene, hero, use, action, targets):
        return question
    for points in metamagic.prices(scene, hero, boosts):
        if question := budget.obstacle(scene, hero, "", points, action):
            return question
        budget.pay(scene, hero, "metamagic", points)
    scene.tell(Activated(hero, "changes to" if is_a_change or is_a_switch else "aims", use.effect_name, None))
    budget.pay(scene, hero, name, cost)
    repeating.note_caught(scene, hero, use, targets)
    if choice and choice != effect.choice and (left := use.ability.choices[choice].by_hand):
        scene.tell(Noted(hero, f"For the table: {left}"))
    if known.spell.duration == "instantaneous" and hero.id not in scene.places:  # No turn passes to end it.
        scene.tell(Noted(hero, "For the table: this is more of the last casting. Give a slot to cast it anew."))
    if "dash" in use.ability.restores:
        scene.tell(Happened(hero, "takes the Dash action"))
    if is_a_switch:  # Any area of the last choice goes with its name.
        effects.exchange(scene, scene.now(hero), effect, effect.but(name=use.effect_name))
    named = use if is_a_change or is_a_switch else use.but(choice=effect.choice)
    since = len(scene.events)
    run(scene, scene.now(hero), named, meant(use.ability, hero, targets), action.roll_options)
    repeating.let_go(scene, hero, effect, targets)
    spell_features.tell_defences(scene, hero, use, targets)
    features.after_any_attack(scene, hero, use.ability, since)
    return None


def _notes(
    scene: Scene, hero: FifthHero, spell: Spell, use: Use, paid: Payment, targets: Sequence[Creature]
) -> list[str]:
    """What the table is told as a spell is cast. A choice's `by_hand` comes on top of the spell's own."""
    ability, level = use.ability, use.skill
    has_figures = ability.damage or ability.heals or ability.temporary_hp or ability.series
    is_unseen = "blind" in hero.profile.states or any("invisible" in each.profile.states for each in targets)
    left = [
        "It works only on what you can see." if spell.in_sight and is_unseen else "",
        *dict.fromkeys([ability.by_hand, at_level(hero.profile, spell, level).by_hand]),
    ]
    # The summary is of its lowest slot, so with a higher one what is applied speaks for itself.
    has_grown = 0 < spell.tier < level and (use.choice or ability.effects or ability.summons or ability.summons_stay)
    is_brought_later = ability.summons and hero.id not in scene.places
    number = f"{ability.how_many} × " * (ability.how_many.isdecimal() and ability.how_many != "1")
    notes = [
        "" if has_figures or has_grown or any(each.modifiers for each in ability.effects) else spell.summary,
        f"{number}{ability.summons} will join your fights while it lasts." if is_brought_later else "",
        f"Its area grows: {ability.shape} ft." if level in spell.tiers and spell.tiers[level].shape else "",
        features.save_to_make(use, targets),
        f"For the table: {' '.join(filter(None, left))}" if any(left) else "",
        f"It uses up materials worth {spell.used_up_gp:,} gp, which are not deducted."
        if spell.used_up_gp and not paid.takes
        else "",
        repeating.how_to(ability, hero.id in scene.places and positions.is_mapped(scene)),
    ]
    return [each for each in notes if each]


def _spells_of(hero: FifthNumbers, name: str) -> dict[str, Spell]:
    """Those that a feature `casts`: one, a class's, or those that a subclass has prepared."""
    casts, highest = hero.usable[name].ability.casts, hero.usable[name].ability.at_tier or TOP_SLOT
    if spell := hero.sheet.gained.entry("spells", casts):
        return {spell.name: spell}
    every = [e.spell for e in hero.sheet.spellcasting.known if e.gain.origin.source == casts and e.spell.tier]
    if casts in hero.book.classes.entries:
        every = [each for each in hero.book.spells.values() if casts in each.classes]
    fitting = (each for each in every if each.tier <= highest and each.takes != "reaction")
    return {each.name: each for each in sorted(fitting, key=lambda each: (-each.tier, each.name))}


def cast_by_feature(
    scene: Scene, hero: FifthHero, name: str, action: Action, targets: Sequence[Creature]
) -> Question | None:
    """The feature pays in place of a slot. Where it has several spells, the first choice is the spell."""
    feature, spells, rest = hero.profile.usable[name], _spells_of(hero.profile, name), action
    if feature.ability.casts in spells:
        spell = spells[feature.ability.casts]
    elif not action.choices:
        return Question(about="choice", text=f"{name}: which spell?", action=action, answers=tuple(spells))
    else:
        spell, rest = Index(f"spell for {name}", spells).find(action.choices[0]), action.but(choices=action.choices[1:])
    known = KnownSpell(spell, hero.profile.sheet.spellcasting.attribute_of(feature.gain), feature.gain)
    level = feature.ability.at_tier or spell.tier if feature.ability.casts in spells else spell.tier
    is_a_miracle = feature.ability.casts in hero.profile.book.classes.entries
    paid = Payment(level, feature.pool, feature.ability.takes if is_a_miracle else None)
    question = cast(scene, hero, rest, targets if spell.targets else (), (known, paid))
    if not question and feature.ability.by_hand:
        scene.tell(Noted(hero, f"For the table: {feature.ability.by_hand}"))
    return question and question.but(action=action)


def _require_slot_for(spell: Spell, level: int, choices: Sequence[str]) -> None:
    """A creature that only a higher slot brings is not passed over in silence."""
    for tier, step in sorted(spell.tiers.items()) if choices else ():
        if own := [name for name in called(choices[-1], step.choices) if step.choices[name].summons]:
            if tier > level:
                raise RuleError(f"{spell.name} needs a slot of level {tier} for {own[0]}. Give it, as in slot:{tier}")
            return


def cast(
    scene: Scene,
    hero: FifthHero,
    action: Action,
    targets: Sequence[Creature],
    given: tuple[KnownSpell, Payment] | None = None,
) -> Question | None:
    """`slot:0`, or the choice `ritual`, casts a ritual. A feature's spell is `given`, with what pays for it."""
    profile, as_asked = hero.profile, action
    known, is_prepared = (given[0], True) if given else find_spell(profile, action.name)
    if known.gain.feature.self_only and any(each.id != hero.id for each in targets):
        known = _for_others(profile, known)
    spell, asked = known.spell, fold(" ".join((*action.choices, action.metamagic))).split()
    if not given and repeating.is_aimed_again(scene, hero, spell, action):
        return aim_again(scene, hero, known, action, targets)
    is_ritual = bool(spell.tier) and (action.tier == 0 or _RITUAL in asked or not is_prepared)
    if is_ritual and not spell.ritual:
        raise RuleError(f"{spell.name} is not a ritual, and takes a slot of level {spell.tier} or higher.")
    if is_ritual and hero.id in scene.places and not action.overruled:
        return Question(about="overrule", text="A ritual takes ten minutes, and this is a fight.", action=action)
    is_slow = spell.is_slow and profile.altered(spell, spell.name).casting_time != "action"
    if is_slow and not given and budget.is_counted(scene, hero, "action") and not action.overruled:
        text = f"{spell.name} takes {spell.casting_time} to cast, and this is a fight."
        return Question(about="overrule", text=text, action=action)
    if spell.revives and (living := [each.name for each in targets if not each.health.dead]):
        raise RuleError(f"{spell.name} is for the dead, and {living[0]} is alive.")
    kept = (each for each in action.choices if fold(each) != _RITUAL and not each.startswith(metamagic.TO))
    action, boosts = action.but(choices=tuple(kept)), metamagic.typed(profile, action.metamagic)
    paid = (
        given[1]
        if given
        else Payment(spell.tier)
        if is_ritual
        else spell_slots.payment(scene, hero, known, action.tier)
    )
    for boost in boosts:
        if paid.level + boost.tiers > TOP_SLOT:
            raise RuleError(f"{boost.name} cannot raise a spell above level {TOP_SLOT}. Leave it out.")
        plain, higher = (at_level(profile, spell, paid.level + more) for more in (0, 1))
        if not metamagic.fits(boost, spell, plain, higher, paid.slot):
            raise RuleError(f"{boost.name} changes nothing in {spell.name}. Leave it out.")
    level = paid.level + sum(each.tiers for each in boosts) * bool(spell.tier)
    _require_slot_for(spell, level, action.choices)
    choice = features.chosen(
        spell.name, use_of(profile, known.gain, spell.name, level, "", frozenset()).ability, action
    )
    if isinstance(choice, Question):
        return choice.but(action=as_asked)
    if isinstance(new_type := metamagic.new_type(boosts, as_asked), Question):
        return new_type
    # What it was concentrating on ends first, and so adds nothing to this spell's rolls.
    freed = profile.under(tuple(e for e in hero.effects if not e.sustained)) if spell.concentration else profile
    use = use_of(freed, known.gain, spell.name, level, choice, action.roll_options.occasions, new_type)
    ability = metamagic.with_reminders(metamagic.applied(use.ability, boosts), boosts, new_type)
    ready = choosing.choose(scene, hero, use.but(ability=ability, boosts=boosts), action, targets)
    if isinstance(ready, Question):
        return ready
    use, action = spell_features.with_more_healing(profile, ready, paid.slot), as_asked
    cost = budget.cost(paid.takes or ability.takes)
    check_targets(spell.name, ability, hero, targets)
    require_another(spell.name, ability, hero, targets)
    require_alive(() if ability.revives else targets)
    is_spoken = spell.components.startswith("V") and not any(each.silences for each in boosts)
    effects.require_able(hero, "casting", *["spoken spells"] * is_spoken, occasions=profile.learned)
    points, is_quickened = metamagic.prices(scene, hero, boosts), any(each.quickens for each in boosts)
    lacks = (budget.obstacle(scene, hero, "", each, action) for each in points)
    if question := spell_slots.obstacle(scene, hero, spell.name, cost, paid, action) or next(filter(None, lacks), None):
        return question
    if is_quickened and (question := spell_slots.quickening_obstacle(scene, hero, action)):
        return question
    how = ["as a ritual"] * is_ritual + [f"level {level}"] * (level > spell.tier) + [each.name for each in boosts]
    scene.tell(Activated(hero, "casts", f"{use.effect_name} ({', '.join(how)})" if how else use.effect_name, None))
    if hero.state == "up":
        spell_slots.pay(scene, hero, spell.name, cost, paid)
        repeating.note_casting(scene, hero, ability)
        repeating.note_caught(scene, hero, use, targets)
        for each in points:
            budget.pay(scene, hero, "metamagic", each)
        if is_quickened:
            budget.spend(scene, hero, spell_slots.QUICKENED)
    scene.events += [Noted(hero, each) for each in _notes(scene, hero, spell, use, paid, targets)]
    aimed, since = targets if ability.revives else meant(ability, hero, targets), len(scene.events)
    run(scene, scene.now(hero), use, aimed if hero.state == "up" else (), action.roll_options)
    spell_features.after_casting(scene, scene.now(hero), use, paid.slot, targets)
    features.after_any_attack(scene, hero, ability, since)
    return None


def waste(scene: Scene, hero: FifthHero, action: Action) -> None:
    """Its spell is countered. That spares a slot, but not a feature's use, a free casting or Sorcery Points."""
    profile = hero.profile
    if name := next((each for each in profile.usable if fold(each) == fold(action.name)), None):
        spell = profile.book.spells.get(profile.usable[name].ability.casts)
        takes, pool = (spell or profile.usable[name].ability).takes, profile.usable[name].pool
    else:
        known = find_spell(profile, action.name)[0]
        paid = spell_slots.payment(scene, hero, known, action.tier)
        name, takes, pool = known.spell.name, known.spell.takes, "" if paid.is_slot else paid.pool
    boosts = metamagic.typed(profile, action.metamagic)
    budget.pay(scene, hero, name, budget.cost("bonus" if any(each.quickens for each in boosts) else takes, pool))
    for each in metamagic.prices(scene, hero, boosts):
        budget.pay(scene, hero, "metamagic", each)
