"""What a character is offered: on its panel in a fight, and by autocomplete."""

from contextlib import suppress

from rules.content.entries import UNARMED
from rules.engine import choosing
from rules.engine.actions import EDGES, Action, Offer, Toggle
from rules.engine.profile import remembered
from rules.errors import RuleError
from rules.games.fifth_edition import casting, features
from rules.games.fifth_edition.attack_options import MANEUVERS, WORDS, optional_features, smites
from rules.games.fifth_edition.attacking import other_light_weapon, ranked
from rules.games.fifth_edition.numbers import FifthNumbers

_TAKES = {"bonus": "bonus action", "reaction": "reaction"}
_IN_A_FIGHT = ("action", "bonus action", "reaction")
"""The casting times that a fight has room for."""


def _gloss(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def _level(tier: int) -> str:
    return f"level {tier}" if tier else "cantrip"


@remembered
def offers(hero: FifthNumbers, chosen: Action | None) -> dict[str, Offer]:
    """A caster's best damaging cantrip comes before its weapons, unless it has more than one attack."""
    weapons, spells, powers = (dict[str, Offer]() for _ in range(3))
    for attack in ranked(hero):
        gloss = _gloss(
            f"{attack.to_hit.total:+}, {attack.damage_text}",
            f"×{attack.attacks}" * (attack.attacks > 1),
            attack.mastery,
        )
        action = Action(kind="attack", name=attack.name)
        weapons[f"w:{attack.name}"] = Offer(action, f"🗡️ {attack.name}", gloss, "Attack", several=True)
    for name, feature in hero.usable.items():
        ability = feature.ability
        if ability.when != "hit" and not ability.answers and name not in casting.metamagic(hero):
            is_a_pool = (
                ability.uses
                and not features.is_applied(ability)
                and sum(e.pool == feature.pool for e in hero.usable.values()) > 1
            )
            gloss = _gloss(_TAKES.get(ability.takes), feature.gain.feature.summary.removeprefix("Bonus action: "))
            offer = Offer.of(Action(kind="use", name=name), f"🔥 {name}", gloss, "Use", features.cost_of(feature))
            powers |= {} if is_a_pool else {f"p:{name}": offer}
    for spell in (
        each.spell
        for each in hero.sheet.spellcasting.known
        if each.spell.casting_time.endswith(_IN_A_FIGHT) and not each.spell.answers
    ):
        level = (chosen.tier if chosen and (chosen.kind, chosen.name) == ("cast", spell.name) else None) or spell.tier
        ability = casting.at_level(hero, spell, level, next(iter(casting.at_level(hero, spell, level).choices), ""))
        gloss = _gloss(_level(spell.tier), _TAKES.get(spell.takes), spell.summary)
        spells[f"s:{spell.name}"] = Offer.of(
            Action(kind="cast", name=spell.name), f"✨ {spell.name}", gloss, "Cast", ability
        )
    best = ranked(hero)[0]
    is_a_caster = best.attacks == 1 and any(
        hero.modifiers[e.attribute] > hero.modifiers[best.attribute] for e in hero.sheet.spellcasting.known
    )
    cantrips = [
        (key, each)
        for key, each in spells.items()
        if each.ability and each.ability.damage and each.gloss.startswith(_level(0))
    ]
    return dict(cantrips[: int(is_a_caster)]) | weapons | powers | spells


def _weapon_toggles(hero: FifthNumbers, action: Action) -> dict[str, Toggle]:
    attack = next(each for each in ranked(hero) if each.name == action.name)
    properties, found = hero.book.rules_of(attack.weapon), {}
    if other := other_light_weapon(hero, attack):
        found["o:offhand"] = Toggle(f"Extra attack with {other.name}")
    if hero.best("sneak attack dice"):
        found["o:sneak"] = Toggle(f"Sneak Attack: {WORDS['sneak'].lower()}", "an ally")
    found |= {f"o:{name}": Toggle(name) for name in optional_features(hero)}
    for name, known in smites(hero).items():
        higher = dict.fromkeys(each.level for each in casting.slots(hero, known.spell.tier + 1))
        found |= {f"o:{name}": Toggle(name)} | {f"o:{name} {n}": Toggle(f"{name}, slot {n}") for n in higher}
    if attack.weapon.versatile:
        found["g:two hands"] = Toggle("In two hands", "the table" if "shield" in hero.wearing else "nothing")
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
        return EDGES if action.name in hero.usable and UNARMED in hero.usable[action.name].ability.series else {}
    spell = casting.find_spell(hero, action.name)[0].spell
    levels = dict.fromkeys(each.level for each in casting.slots(hero, spell.tier + 1)) if spell.tier else {}
    found = {f"t:{level}": Toggle(f"Slot {level}") for level in levels}
    found |= {f"x:{name.split()[0]}": Toggle(name, "the table") for name in casting.metamagic(hero)}
    return found | (EDGES if spell.against in hero.words.attacked else {})


def suggestions(hero: FifthNumbers, option: str, action: Action | None) -> dict[str, str]:
    match option:
        case "spell":
            return {each.spell.name: _level(each.spell.tier) for each in hero.sheet.spellcasting.known}
        case "use":
            return {name: each.gain.feature.summary for name, each in hero.usable.items()}
        case "options":
            return {name.lower(): "" for name in (*optional_features(hero), *smites(hero))} | WORDS
        case "metamagic":
            return {name.split()[0].lower(): hero.usable[name].gain.feature.summary for name in casting.metamagic(hero)}
        case "choice" if action and (name := features.feature_named(hero, action.name)):
            return choosing.glosses(hero, hero.usable[name].ability, hero.hit_dice)
        case "tier" | "choice" if action:
            with suppress(RuleError):
                spell = casting.find_spell(hero, action.name)[0].spell
                if option == "choice":
                    ability = casting.at_level(hero, spell, action.tier or spell.tier)
                    return choosing.glosses(hero, ability, hero.hit_dice)
                found = {str(each.level): "a slot" for each in casting.slots(hero, spell.tier)} if spell.tier else {}
                return found | ({"0": "as a ritual"} if spell.ritual else {})
    return {}
