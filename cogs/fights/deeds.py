"""What a panel offers a combatant to do, and doing it. A deed or a toggle is a letter for its kind, and a name."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Literal, NamedTuple, TypeVar, TypeVarTuple
from weakref import WeakKeyDictionary

from cogs.core.replies import Reply
from cogs.fights import turns
from cogs.gear import using
from cogs.play import acting, tickets
from cogs.play.results import conclude
from cogs.play.table import Table
from cogs.sheets.effect_text import ability_words, modifier_words
from rules.content.abilities import Ability
from rules.content.monsters import ROLLS_LESS
from rules.errors import RuleError
from rules.fight.model import Choice
from rules.fight.npc import Npc
from rules.fight.striking import Strike
from rules.names import count
from rules.play import by_hand, casting, checks, effects, items, landing, own_rolls
from rules.play.arms import find_weapon
from rules.play.attacks import attacks, best_weapon
from rules.play.creature import Creature
from rules.play.hero import Hero
from rules.play.rolls import Mode, Options
from rules.play.tactics import FEATS, Tactics, parse_options, swings

T = TypeVar("T")
Key = TypeVarTuple("Key")
Aim = Literal["foes", "friends", "nobody"]
_MODES: tuple[Mode, ...] = ("advantage", "disadvantage")


class Deed(NamedTuple):
    label: str
    gloss: str
    verb: str
    aim: Aim = "foes"
    several: bool = False


def _kept(offers: Callable[[Hero, *Key], T]) -> Callable[[Hero, *Key], T]:
    """Worked out once for a hero, which never changes, and forgotten with it."""
    known: WeakKeyDictionary[Hero, dict[tuple[*Key], T]] = WeakKeyDictionary()

    @wraps(offers)
    def look_up(hero: Hero, *key: *Key) -> T:
        own = known.setdefault(hero, {})
        if key not in own:
            own[key] = offers(hero, *key)
        return own[key]

    return look_up


def _of_working(label: str, gloss: str, verb: str, working: Ability) -> Deed:
    aim: Aim = "nobody" if not working.targets or working.allies else "friends" if working.harmless else "foes"
    return Deed(label, gloss, verb, aim, working.area or max(working.targets, working.shots) > 1)


def _tier(choice: Choice) -> int | None:
    return max((int(each[2:]) for each in choice.toggles if each.startswith("t:")), default=None)


def _of_item(hero: Hero, name: str) -> Ability:
    device = items.find_devices(hero, name)[0]
    return device.spell.at(device.ware.tier, device.spell.tier)


@_kept
def _of_hero(hero: Hero, deed: str, chosen_tier: int | None) -> dict[str, Deed]:
    found = {}
    other_game = hero.sheet.scores_only
    if other_game:
        found = {f"n:{name}": Deed(f"🗡️ {name}", "to hit", "Attack") for name in own_rolls.attack_names(hero)}
    else:
        best = best_weapon(hero).name
        for attack in sorted(attacks(hero), key=lambda each: each.weapon.name != best):
            gloss = f"{attack.bonuses}, {attack.damage or 'no damage'}"
            found[f"w:{attack.weapon.name}"] = Deed(f"🗡️ {attack.weapon.name}", gloss, "Attack", several=True)
    for name, (skill, _) in hero.sheet.skills.items():
        if spell := skill.spell:
            tier = (chosen_tier if deed == f"s:{name}" else None) or spell.tier
            working = spell.at(tier, spell.tier, next(iter(spell.at(tier, spell.tier).choices), ""))
            working = working.but(targets=0) if name.endswith("(self)") else working
            gloss = f"on {casting.casting_skill(hero.sheet, skill).total} or less: {spell.summary}"
            found[f"s:{name}"] = _of_working(f"✨ {name}", gloss, "Cast", working)
        elif power := checks.power_of(hero, skill):
            chance = f"on {hero.activation_score(skill)} or less: " if skill.activated else ""
            found[f"p:{name}"] = _of_working(
                f"🔥 {name}", chance + (skill.row.summary if skill.row else ""), "Use", power
            )
    found |= {
        f"i:{name}": _of_working(f"🧪 {name}", gloss, "Use", _of_item(hero, name))
        for name, gloss in using.usable(hero).items()
    }
    found["e:Dodge"] = Deed(
        "🛡️ Dodge", "" if other_game else "+5 AC and Reflexes until your next turn", "Dodge", "nobody"
    )
    found["e:Help"] = Deed("🤝 Help", "" if other_game else "+5 on an ally's next attack or check", "Help", "friends")
    found["a:Medicine"] = Deed("🩹 First aid", "Medicine at DC 10, for the dying or bleeding", "Give aid", "friends")
    for effect in hero.effects:
        if effect.name == "Prone" or effect.source == hero.id:
            found[f"x:{effect.name}"] = Deed(
                "Stand up" if effect.name == "Prone" else f"End {effect.name}", "", "Do it", "nobody"
            )
    return found


def deeds(creature: Creature, choice: Choice) -> dict[str, Deed]:
    if isinstance(creature, Hero):
        return _of_hero(creature, choice.deed, _tier(choice))
    assert isinstance(creature, Npc)
    number = creature.attack().total
    attack = f"{number - ROLLS_LESS:+}" if creature.book.is_other_game else number
    plain = f"Attack {attack}, {creature.damage_roll()} damage"
    found = {"m:": Deed("🗡️ Attack", plain, "Strike", several=True)}
    for name, ability in creature.monster.abilities.items():
        if ability.against or ability.damage or ability.effect or ability.use != "constant":
            gloss = " · ".join(filter(None, [ability_words(creature.monster, ability), ability.summary]))
            found[f"m:{name}"] = Deed(f"✨ {name}", gloss, "Strike", several=True)
    return found


def _tactics(hero: Hero, weapon: str, toggles: Sequence[str]) -> Tactics:
    grip = next((each[2:] for each in toggles if each.startswith("g:")), None)
    typed = ", ".join(each[2:] for each in toggles if each.startswith("o:"))
    return parse_options(hero, Tactics.model_validate({"weapon": weapon, "grip": grip}), typed)


def _allowed(attempt: Callable[[str], object], offers: dict[str, str]) -> dict[str, str]:
    found = {}
    for key, label in offers.items():
        try:
            attempt(key)
        except RuleError:
            continue
        found[key] = label
    return found


@_kept
def _weapon_toggles(hero: Hero, weapon: str) -> dict[str, str]:
    sheet = hero.sheet
    offers = {
        f"o:{name}": FEATS[name] for name in ("sneak", "rapid", "point blank", "flurry") if sheet.score(FEATS[name])
    }
    for name, amounts in (("power", (1, 2, 3, 5, 10)), ("expertise", (2, 5))):
        offers |= {f"o:{name} {n}": f"{FEATS[name]} {n}" for n in amounts if sheet.score(FEATS[name])}
    others = [each.weapon.name for each in attacks(hero)][:4]
    if sheet.score(items.EXPERTISE):
        others += [each.name for each in items.devices(hero) if each.form == "Wand"][:4]
    offers |= {f"o:offhand {name}": f"{name} in the off hand" for name in others if name != weapon}
    offers |= {"g:thrown": "Throw it", "o:knockout": "Knock out, not kill"}
    if find_weapon(sheet, weapon).hands == "one":
        offers["g:two hands"] = "In two hands"
    found = _allowed(lambda key: swings(hero, _tactics(hero, weapon, [key])), offers)
    attack = swings(hero, Tactics(weapon=weapon))[0].attack
    return found | {
        f"c:{min(m.occasions)}": modifier_words([m]) for m in (*attack.bonus.possible, *attack.damage_bonus.possible)
    }


@_kept
def _spell_toggles(hero: Hero, name: str) -> dict[str, str]:
    skill = hero.sheet.skills[name].skill
    assert skill.spell
    spare = casting.casting_skill(hero.sheet, skill).total // 4
    found = {f"t:{n}": f"Tier {n}" for n in range(skill.spell.tier + 1, casting.top_tier(hero.sheet, skill) + 1)}
    worth_a_tap = {name: casting.METAMAGIC[name] for name in ("Empowered", "Maximized", "Extended")}
    return found | {f"x:{name}": f"{name} (+{count(n, 'tier')})" for name, n in worth_a_tap.items() if n <= spare}


def _item_rolls(hero: Hero, name: str) -> bool:
    """Whether using it takes a d20."""
    held = items.find_devices(hero, name)
    return any(not items.knows(hero, each) or each.spell.at(each.ware.tier, each.spell.tier).against for each in held)


def toggles(creature: Creature, deed: str) -> dict[str, str]:
    """Labels by key."""
    if deed[:1] == "n" or (deed[:1] == "i" and isinstance(creature, Hero) and _item_rolls(creature, deed[2:])):
        return {f"v:{mode}": mode.capitalize() for mode in _MODES}
    if not isinstance(creature, Hero) or deed[:1] not in ("w", "s"):
        return {}
    found = (_weapon_toggles if deed[0] == "w" else _spell_toggles)(creature, deed[2:])
    return dict(list(found.items())[:23]) | {f"v:{mode}": mode.capitalize() for mode in _MODES}


def _options(chosen: Sequence[str]) -> Options:
    modes = [mode for mode in _MODES if f"v:{mode}" in chosen]
    occasions = frozenset(each[2:] for each in chosen if each.startswith("c:"))
    return Options(modes[0] if len(modes) == 1 else None, occasions=occasions)


def perform(table: Table, actor: Creature, choice: Choice, targets: Sequence[Creature]) -> Reply:
    kind, name, options = choice.deed[0], choice.deed[2:], _options(choice.toggles)
    if not isinstance(actor, Hero):
        return turns.strike(table, actor, targets, Strike(name or None))
    if kind == "w":
        return acting.attack(table, actor, _tactics(actor, name, choice.toggles), targets, options)
    if kind == "n":
        return acting.own_attack(table, actor, name, None, targets, options)
    if kind == "s":
        metamagic = tuple(sorted(each[2:] for each in choice.toggles if each.startswith("x:")))
        intent = casting.Intent(spell=name, tier=_tier(choice), metamagic=metamagic)
        return acting.cast(
            table, actor, tickets.Unfinished(caster=actor.id, intent=intent, mode=options.mode), targets, options
        )
    if kind == "i":
        return using.use(table, actor, name, targets, mode=options.mode)
    if kind in ("p", "a"):
        return acting.check(table, actor, actor.book.skills.find(name), targets, options)
    actor.require_up(True)
    table.acts(actor)
    if kind == "x":
        blows = [(actor, by_hand.ending_blow(actor, actor, name))]
        return conclude(table, landing.settle(table.setting(), blows), undo="none")
    effects.require_able(actor)
    given, _ = by_hand.effect_blows(table.setting(), actor, targets or [actor], name, None, None)
    return conclude(table, landing.settle(table.setting(), given), undo="none")
