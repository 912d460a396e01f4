"""What a character is offered: on its panel in a fight, and by autocomplete."""

from contextlib import suppress

from rules.content.skills import Skill
from rules.engine import choosing
from rules.engine.actions import EDGES, Action, Offer, Toggle
from rules.engine.profile import remembered
from rules.errors import RuleError
from rules.games.swords_and_magic import items, spells
from rules.games.swords_and_magic.attack_plan import plan
from rules.games.swords_and_magic.numbers import SwordsNumbers
from rules.games.swords_and_magic.powers import power_of
from rules.games.swords_and_magic.weapons import at_hand, attack_with, attacks, best_weapon, find_weapon
from rules.names import count
from rules.scores.attributes import NAMES

_MOST_PAIRS = 3
_LONGEST = 98
"""A menu's value has 100 characters, and an offer's key puts two before the name."""


def _devices(hero: SwordsNumbers) -> list[items.Device]:
    return items.devices(hero, hero.sheet.character.gear)


def _items(hero: SwordsNumbers) -> dict[str, tuple[items.Device, str]]:
    """By name, each with a gloss. With Wand Expertise, some name a wand for each hand."""
    found = {}
    for each in (held := _devices(hero)):
        stock = count(sum(each.stock), "charge") if each.form == "Wand" else f"{each.stock[0]:,} left"
        found[each.name] = each, stock if items.knows(hero, each) else f"{stock}, {items.DEVICE_SKILL} DC {each.dc}"
    if hero.stats.can("pair wands"):
        wands = [each for each in held if each.form == "Wand" for charges in each.stock[:2] if charges >= 2][:4]
        pairs = {f"{one.name}, {other.name}": one for n, one in enumerate(wands) for other in wands[n + 1 :]}
        fitting = [name for name in pairs if len(name) <= _LONGEST][:_MOST_PAIRS]
        found |= {name: (pairs[name], "both, 2 charges each") for name in fitting}
    return found


@remembered
def offers(hero: SwordsNumbers, chosen: Action | None) -> dict[str, Offer]:
    found, ready = {}, {arm.name for arm in at_hand(hero)}
    for attack in (best_weapon(hero), *(each for each in attacks(hero) if each.name in ready)):
        action, gloss = Action(kind="attack", name=attack.name), f"{attack.bonuses}, {attack.damage or 'no damage'}"
        found[f"w:{attack.name}"] = Offer(action, f"🗡️ {attack.name}", gloss, "Attack", several=True)
    kept = {each.bond for each in hero.sheet.character.companions if not each.health.dead}
    for name, (skill, _) in hero.sheet.skills.items():
        if spell := skill.spell:
            tier = (chosen.tier if chosen and (chosen.kind, chosen.name) == ("cast", name) else None) or spell.tier
            ability = spells.aimed_version(spell, tier)
            ability = ability.but(targets=0) if name.endswith("(self)") else ability
            gloss = f"on {spells.casting_skill(hero, skill).total} or less: {spell.summary}"
            found[f"s:{name}"] = Offer.of(Action(kind="cast", name=name), f"✨ {name}", gloss, "Cast", ability)
        elif (power := power_of(hero, skill)) and skill.row and name not in kept:
            gloss = (f"on {hero.activation_score(skill)} or less: " if skill.activated else "") + skill.row.summary
            found[f"p:{name}"] = Offer.of(Action(kind="check", name=name), f"🔥 {name}", gloss, "Use", power)
    for name, (device, gloss) in _items(hero).items():
        ability = device.spell.at(device.tier, device.spell.tier)
        found[f"i:{name}"] = Offer.of(Action(kind="item", name=name), f"🧪 {name}", gloss, "Use", ability)
    return found


def _off_hand(hero: SwordsNumbers) -> list[str]:
    wands = [each.name for each in _devices(hero) if each.form == "Wand"] if hero.stats.can("pair wands") else []
    return [*[arm.name for arm in at_hand(hero) if arm.weapon.is_item][:4], *wands[:4]]


def _weapon_toggles(hero: SwordsNumbers, action: Action) -> dict[str, Toggle]:
    offered = {}
    for name, option in hero.book.attack_options.items():
        for amount in [f" {each}" for each in option.amounts] or [""]:
            offered[f"o:{name}{amount}"] = Toggle(f"{option.label or option.feat}{amount}", option.needs)
    offered |= {
        f"o:offhand {name}": Toggle(f"{name} in the off hand") for name in _off_hand(hero) if name != action.name
    }
    offered["g:thrown"] = Toggle("Throw it", "the table")
    shields = [piece.armor for piece in hero.sheet.worn if piece.armor.is_shield]
    if find_weapon(hero, action.name).weapon.hands == "one" and all(each.is_buckler for each in shields):
        offered["g:two hands"] = Toggle("In two hands", "the table" if shields else "nothing")
    found = {}
    for key, toggle in offered.items():
        with suppress(RuleError):
            plan(hero, action.toggled([key]))
            found[key] = toggle
    attack = attack_with(hero, find_weapon(hero, action.name))
    possible = (*attack.bonus.possible, *attack.damage_bonus.possible)
    return found | {f"c:{min(each.occasions)}": Toggle(str(each), "the table") for each in possible}


@remembered
def toggles(hero: SwordsNumbers, action: Action) -> dict[str, Toggle]:
    if action.kind == "attack":
        return dict(list(_weapon_toggles(hero, action).items())[:23]) | EDGES
    if action.kind == "item":
        device = _items(hero)[action.name][0]
        takes_a_d20 = not items.knows(hero, device) or device.spell.at(device.tier, device.spell.tier).against
        return EDGES if takes_a_d20 else {}
    skill = hero.sheet.skills[action.name].skill if action.kind == "cast" else None
    if not (skill and skill.spell):
        return {}
    spare = spells.casting_skill(hero, skill).total // spells.PER_TIER
    found = {f"t:{n}": Toggle(f"Tier {n}") for n in range(skill.spell.tier + 1, spells.top_tier(hero, skill) + 1)}
    for name, boost in hero.book.metamagic.items():
        if boost.tiers <= spare and (boost.maximizes or boost.percent != 100 or boost.lasts_times != 1):
            found[f"x:{name}"] = Toggle(f"{name} (+{count(boost.tiers, 'tier')})")
    return found | EDGES


def _is_usable(hero: SwordsNumbers, skill: Skill) -> bool:
    return skill.activated or skill.name in hero.book.powers


def _for_a_spell(hero: SwordsNumbers, option: str, action: Action) -> dict[str, str]:
    """Its tiers, or its choices."""
    with suppress(RuleError):
        if spell := (skill := spells.find_spell(hero, action.name)).spell:
            if option == "choice":
                ability = spell.at(spell.tier if action.tier is None else action.tier, spell.tier)
                return choosing.glosses(hero, ability, spells.casting_skill(hero, skill).total)
            tiers = range(spell.tier, spells.top_tier(hero, skill) + 1)
            return {
                str(n): f"works on {spells.casting_skill(hero, skill, n - spell.tier).total} or less" for n in tiers
            }
        if option == "choice" and (power := power_of(hero, skill)):
            return choosing.glosses(hero, power, hero.activation_score(skill))
    return {}


def suggestions(hero: SwordsNumbers, option: str, action: Action | None) -> dict[str, str]:
    book, held, banned = hero.book, hero.sheet.skills, hero.sheet.today.rules.banned
    ordinary = [name for name, each in held.items() if each.skill.kind == "ordinary"]
    anyones = [*NAMES.values(), *(name for name in book.skills.ordinary if name not in banned)]
    match option:
        case "check":
            return dict.fromkeys(
                [*ordinary, *(n for n, each in held.items() if _is_usable(hero, each.skill)), *anyones], ""
            )
        case "weapon":
            return {
                offer.action.name: offer.gloss for offer in offers(hero, None).values() if offer.action.kind == "attack"
            }
        case "options":
            own = {name: each for name, each in book.attack_options.items() if not each.feat or each.feat in held}
            found = {name + " 1" * bool(each.amounts): each.label or each.feat for name, each in own.items()}
            heavy = {arm.name for arm in at_hand(hero) if arm.weapon.hands != "light"}
            return found | {f"offhand {name.lower()}": "" for name in _off_hand(hero) if name not in heavy}
        case "spell":
            castable = (each for each in held.values() if each.skill.spell or _is_usable(hero, each.skill))
            return {each.skill.name: f"score {each.score}" if each.skill.scored else "" for each in castable}
        case "use":
            return {name: "" for name, each in held.items() if _is_usable(hero, each.skill)}
        case "metamagic":
            return {name.lower(): f"+{count(each.tiers, 'tier')}" for name, each in book.metamagic.items()}
        case "tier" | "choice" if action:
            return _for_a_spell(hero, option, action)
        case "item":
            return {name: gloss for name, (_, gloss) in _items(hero).items()}
        case "effect":
            return dict.fromkeys(held, "")
        case "why" | "dice":
            weapons = [each.name if option == "why" else each.weapon.skill for each in attacks(hero)]
            known = (name for name, each in held.items() if each.skill.spell)
            rolled = known if option == "why" else (each.source for each in hero.stats.on("sneak dice"))
            vitals = ("Hit points", "Speed", "Passive Perception", "Initiative") if option == "why" else ()
            defences = hero.words.defences.values()
            return dict.fromkeys([*defences, *vitals, *ordinary, *weapons, *rolled, *anyones], "")
    return {}
