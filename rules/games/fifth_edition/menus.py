"""What a character is offered: on its panel in a fight, and by autocomplete."""

import re
from contextlib import suppress

from rules.content.abilities import Ability
from rules.content.equipment import UNARMED
from rules.content.formulas import filled, mean
from rules.engine import choosing
from rules.engine.actions import EDGES, Action, Offer, Toggle
from rules.engine.profile import remembered
from rules.errors import RuleError
from rules.games.fifth_edition import casting, features, metamagic, needs, spell_features, spell_slots
from rules.games.fifth_edition.attack_options import WORDS, optional_features, smites
from rules.games.fifth_edition.attacking import other_light_weapon, ranked
from rules.games.fifth_edition.numbers import FifthNumbers, UsableFeature
from rules.games.fifth_edition.rolls import MANEUVERS

_TAKES = {"bonus": "bonus action", "reaction": "reaction"}
_IN_A_FIGHT = ("action", "bonus action", "reaction")
"""The casting times that a fight has room for."""
_POINTS = re.compile(r"^\d+ points?: ")


def _gloss(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def _level(tier: int) -> str:
    return f"level {tier}" if tier else "cantrip"


def _summary(feature: UsableFeature) -> str:
    return feature.ability.note or feature.gain.feature.summary


def _is_for_the_panel(hero: FifthNumbers, name: str) -> bool:
    """Not what is a button, an option, a mere pool of uses, or for between fights."""
    ability, pool = hero.usable[name].ability, hero.usable[name].pool
    is_a_pool = (
        ability.uses and not features.is_applied(ability) and sum(e.pool == pool for e in hero.usable.values()) > 1
    )
    is_elsewhere = ability.when or ability.answers or name in metamagic.known(hero)
    return not (is_a_pool or is_elsewhere or needs.NO_FIGHT in ability.after)


def _offer(action: Action, emoji: str, gloss: str, verb: str, ability: Ability) -> Offer:
    offer = Offer.of(action, f"{emoji} {action.name}", gloss, verb, ability)
    return offer._replace(aim="foes", several=True) if ability.series or ability.casts else offer


def _feature_offers(hero: FifthNumbers, name: str) -> dict[str, Offer]:
    """Its choices are listed apart if some help and some harm, their areas differ, or it would not ask for one."""
    feature = hero.usable[name]
    ability, action = features.cost_of(feature), Action(kind="use", name=name)
    gloss = _gloss(_TAKES.get(ability.takes), _summary(feature).removeprefix("Bonus action: "))
    is_mixed = len({(each.harmless, each.shape) for each in ability.choices.values()}) > 1
    found = {} if is_mixed else {f"p:{name}": _offer(action, "🔥", gloss, "Use", ability)}
    for choice in ability.choices if is_mixed or not ability.costs else ():
        chosen = features.use_of(hero, name, choice).ability.but(pool=ability.pool)
        offer = Offer.of(action.but(choices=(choice,)), f"🔥 {name} ({choice})", gloss, "Use", chosen)
        found[f"p:{name} ({choice})"] = offer
    return found


def _changes_something(ability: Ability) -> bool:
    is_for_life = ability.revives or ability.stabilizes or ability.kills
    return features.is_applied(ability) or bool(ability.against or ability.dispels is not None or is_for_life)


@remembered
def offers(hero: FifthNumbers, chosen: Action | None) -> dict[str, Offer]:
    """A caster's best damaging cantrip comes before its weapons, unless it has more than one attack.

    Spells that are story alone come last.
    """
    weapons, spells, powers = (dict[str, Offer]() for _ in range(3))
    for attack in ranked(hero):
        gloss = _gloss(
            f"{attack.to_hit.total:+}, {attack.damage_text}",
            f"×{attack.attacks}" * (attack.attacks > 1),
            attack.mastery,
        )
        action = Action(kind="attack", name=attack.name)
        weapons[f"w:{attack.name}"] = Offer(action, f"🗡️ {attack.name}", gloss, "Attack", several=True)
    for name in (each for each in hero.usable if _is_for_the_panel(hero, each)):
        powers |= _feature_offers(hero, name)
    for_others = {each.spell.name for each in hero.sheet.spellcasting.known if not each.gain.feature.self_only}
    for spell in (
        each.spell
        for each in hero.sheet.spellcasting.known
        if each.spell.casting_time.endswith(_IN_A_FIGHT) and not each.spell.answers
    ):
        level = (chosen.tier if chosen and (chosen.kind, chosen.name) == ("cast", spell.name) else None) or spell.tier
        ability = casting.at_level(hero, spell, level, next(iter(casting.at_level(hero, spell, level).choices), ""))
        if spell.name not in for_others:
            ability = ability.but(targets=0)
        beams = f"×{ability.shots}" * (ability.shots > 1 and not spell.tier)
        gloss = _gloss(_level(spell.tier), _TAKES.get(spell.takes), beams, casting.summary_at(spell, hero.sheet.level))
        spells[f"s:{spell.name}"] = _offer(Action(kind="cast", name=spell.name), "✨", gloss, "Cast", ability)
    best = ranked(hero)[0]
    is_a_caster = best.attacks == 1 and any(
        hero.modifiers[e.attribute] > hero.modifiers[best.attribute] for e in hero.sheet.spellcasting.known
    )
    own = {each.spell.name for each in hero.sheet.spellcasting.known if each.gain.origin.class_name}
    abilities = {key: each.ability for key, each in spells.items() if each.ability}
    cantrips = [
        (spells[key].action.name in own, mean(filled(each.damage[0].dice, {})) * (each.shots or 1), key)
        for key, each in abilities.items()
        if each.damage and not each.delayed and spells[key].gloss.startswith(_level(0))
    ]
    first = [key for *_, key in sorted(cantrips, reverse=True)[: int(is_a_caster)]]
    applied = [key for key, each in abilities.items() if _changes_something(each)]
    return {key: spells[key] for key in first} | weapons | powers | {key: spells[key] for key in applied} | spells


def option_pools(hero: FifthNumbers) -> list[str]:
    names = (*metamagic.known(hero), *(name for name, _ in optional_features(hero).values()))
    return list(dict.fromkeys(pool for name in names if (pool := hero.usable[name].pool) in hero.feature_pools))


def _price(feature: UsableFeature) -> str:
    """Such as `2 Sorcery Points`, for one that draws on another feature's pool."""
    pool, costs = feature.pool, feature.ability.costs
    return f"{costs} {pool if costs > 1 else pool.removesuffix('s')}" if feature.ability.pool and costs else ""


def _metamagic_toggle(hero: FifthNumbers, name: str) -> Toggle:
    feature = hero.usable[name]
    return Toggle(name, "the table", _gloss(_price(feature), _POINTS.sub("", _summary(feature))))


def _feature_toggles(hero: FifthNumbers, holding: frozenset[str]) -> dict[str, Toggle]:
    """Without those that are for another kind of attack than `holding` says."""
    kinds = {name.lower() for name, each in hero.usable.items() if each.ability.series}
    kinds |= {"melee", "ranged", "pact weapon", "monk weapon", UNARMED.lower()}
    found = {}
    for label, (name, _) in optional_features(hero).items():
        ability = hero.usable[name].ability
        if kinds.intersection((*ability.after, ability.made)) <= holding:
            found[f"o:{label}"] = Toggle(label, gloss=_price(hero.usable[name]))
    return found


def _weapon_toggles(hero: FifthNumbers, action: Action) -> dict[str, Toggle]:
    attack = next(each for each in ranked(hero) if each.name == action.name)
    properties, found = hero.book.rules_of(attack.weapon), {}
    if other := other_light_weapon(hero, attack):
        found["o:offhand"] = Toggle(f"Extra attack with {other.name}")
    if hero.best("sneak attack dice"):
        found["o:sneak"] = Toggle(f"Sneak Attack: {WORDS['sneak'].lower()}", "an ally")
    found |= _feature_toggles(hero, attack.occasions)
    for name, known in smites(hero).items():
        if not attack.occasions.issuperset(known.spell.after):
            continue
        higher = dict.fromkeys(each.level for each in spell_slots.slots(hero, known.spell.tier + 1))
        found |= {f"o:{name}": Toggle(name)} | {f"o:{name} {n}": Toggle(f"{name}, slot {n}") for n in higher}
    if attack.weapon.versatile and "shield" not in hero.wearing:
        found["g:two hands"] = Toggle("In two hands")
    if properties.thrown:
        found["g:thrown"] = Toggle("Throw it", "the table")
    words = [
        *["single"] * (attack.attacks > 1),
        "opportunity",
        "knockout",
        *MANEUVERS,
        *["no mastery"] * bool(attack.mastery),
    ]
    return found | {f"o:{word}": Toggle(WORDS[word], "the table") for word in words}


@remembered
def toggles(hero: FifthNumbers, action: Action) -> dict[str, Toggle]:
    if action.kind == "attack":
        return EDGES | dict(list(_weapon_toggles(hero, action).items())[:23])
    if action.kind != "cast":
        if action.name not in hero.usable or UNARMED not in hero.usable[action.name].ability.series:
            return {}
        on_hits = _feature_toggles(hero, frozenset(("melee", "monk weapon", UNARMED.lower(), action.name.lower())))
        found = {k: each for k, each in on_hits.items() if hero.usable[optional_features(hero)[k[2:]][0]].ability.when}
        if hero.usable[action.name].ability.series[1:]:
            found["o:single"] = Toggle(WORDS["single"], "the table")
        return EDGES | found
    known = casting.find_spell(hero, action.name)[0]
    spell, can_rise = known.spell, known.spell.tier and spell_slots.takes_slots(hero, known)
    levels = dict.fromkeys(each.level for each in spell_slots.slots(hero, spell.tier + 1)) if can_rise else {}
    found = {f"t:{level}": Toggle(f"Slot {level}") for level in levels}
    plain, higher = (casting.at_level(hero, spell, spell.tier + more) for more in (0, 1))
    fitting = (
        name for name, boost in metamagic.known(hero).items() if metamagic.fits(boost, spell, plain, higher, spell.tier)
    )
    for name, each in () if spell.repeats else spell.choices.items():  # One that is aimed again keeps its own.
        if name in [part.type for part in each.damage]:
            found[f"h:{name}"] = Toggle(f"{name.capitalize()} damage", "the table")
    found |= {f"x:{name.split()[0]}": _metamagic_toggle(hero, name) for name in fitting}
    if spell.against not in hero.words.attacked and not spell.series:
        return found
    return found | {f"o:{name}": Toggle(name) for name in spell_features.after_any_hit(hero)} | EDGES


def suggestions(hero: FifthNumbers, option: str, action: Action | None) -> dict[str, str]:
    match option:
        case "spell":
            return {each.spell.name: _level(each.spell.tier) for each in hero.sheet.spellcasting.known}
        case "use":
            return {name: _summary(each) for name, each in hero.usable.items() if features.can_be_typed(each.ability)}
        case "options":
            return {name.lower(): "" for name in (*optional_features(hero), *smites(hero))} | WORDS
        case "metamagic":
            return {name.split()[0].lower(): hero.usable[name].gain.feature.summary for name in metamagic.known(hero)}
        case "choice" if action and (name := features.feature_named(hero, action.name)):
            return choosing.glosses(hero, hero.usable[name].ability, hero.hit_dice)
        case "tier" | "choice" if action:
            with suppress(RuleError):
                spell = casting.find_spell(hero, action.name)[0].spell
                if option == "choice":
                    ability = casting.at_level(hero, spell, action.tier or spell.tier)
                    return choosing.glosses(hero, ability, hero.hit_dice)
                found = (
                    {str(each.level): "a slot" for each in spell_slots.slots(hero, spell.tier)} if spell.tier else {}
                )
                return found | ({"0": "as a ritual"} if spell.ritual else {})
    return {}
