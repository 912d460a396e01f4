"""Modifiers, effects and hit points in plain words."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rules.character.effect import Effect, RepeatedSave
from rules.content.durations import duration_text
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.engine.creature import Creature
from rules.engine.stats import Stat
from rules.names import count, listing
from rules.scores.attributes import ATTRIBUTES

_NAMES = {
    "ac": "AC",
    "spell dc": "spell DC",
    "max hp": "max HP",
    "miss chance": "percent miss chance",
    "blind chance": "percent chance that its attacks miss",
    "all damage": "on damage rolls",
    "second action": "bonus action together with an action",
    "dex bonus": "Dex bonus",
    "stay out of reach": "be reached by nothing",
    "wield by magic": "attack by its casting attribute",
    "wield only by magic": "attack only by its casting attribute",
    "careful skills": "Dex, Int or Cha skills",
    "pass on damage": "pass half of its damage to one that it has wrapped",
}
_OCCASIONS = {
    "with melee": "in melee",
    "with sorcerer": "for Sorcerer spells",
    "with str": "with Strength",
    "with escape": "to escape",
    "with ranged": "at range",
    "against melee": "against melee attacks",
    "against ranged": "against ranged attacks",
    "with drawn or thrown": "with drawn or thrown weapons",
    "unless natural spell": "without Natural Spell",
}
_PLAIN = ("attack", "damage", "saves", "checks", "initiative", "magic attack", "casting", "extra attacks", "speed")
"""Whatever else is added to is a skill or a save, and has a capital."""
_SAVES = ("fortitude", "reflexes", "will")
ENDINGS = {
    "attack": "an attack",
    "attacked": "an attack on it",
    "attacked by another": "such an attack",
    "cast": "a spell",
    "save": "a save",
    "check": "a check",
    "dealing damage": "dealing damage",
    "damage": "damage",
    "healing": "healing",
    "a healing spell": "a healing spell",
    "round": "the round",
    "incapacity": "being incapacitated",
    "unconsciousness": "falling unconscious",
    "dropping": "dropping to 0 hit points",
    "its maker's incapacity": "its maker being incapacitated",
    "its maker's death": "its maker's death",
}
_SAID = {
    "tiers shut out": "shuts out spells up to tier {}",
    "sizes": "{:+} size",
    "weapon die": "a d{} for damage",
    "ward": "whoever aims at it needs a Wis save against {}",
    "weapon size": "{:+} size for weapon damage",
    "exposure": "{:+} to an attack on it by anyone but its maker",
}
_WITH_UNITS = ("speed", "extra attacks", *_SAID)

BLEEDS_AT = {"failed save": "on a failed save", "removal": "when it is removed"}


def _target(modifier: Modifier) -> str:
    to = modifier.to
    if to in _NAMES:
        return _NAMES[to]
    if to == "speed" and modifier.how in ("add", "no"):
        return "ft speed" if modifier.how == "add" and not modifier.kind else "speed" if modifier.kind else "movement"
    if to == "all" and modifier.how == "half":
        return "of all damage"
    if to == "extra attacks" and modifier.amount == 1:
        return "extra attack"
    is_a_name = to not in _PLAIN and (modifier.how == "add" or to in _SAVES)
    return to.capitalize() if is_a_name or to.split()[0] in ATTRIBUTES else to


def _phrase(alike: list[Modifier]) -> str:
    first, names = alike[0], [_target(each) for each in alike]
    if first.how == "no" and first.to in ATTRIBUTES:
        return f"{listing(names)} 0"
    if first.to.startswith("least ") and first.how == "add":
        names = [_target(each.but(to=each.to.removeprefix("least "), kind="least")) for each in alike]
        return f"{listing(names)} at least {first.amount}"
    if first.to.startswith("slot ") and first.how == "add":
        return ", ".join(f"{each.amount:+} of level {each.to.removeprefix('slot ')}" for each in alike)
    if first.how == "add" and first.to in _SAID and (not first.dice or "{}" in _SAID[first.to]):
        return _SAID[first.to].format(first.dice or first.amount) + (f" {first.when}" if first.when else "")
    words = {
        "advantage": "advantage on",
        "disadvantage": "disadvantage on",
        "immune": "immune to",
        "vulnerable": "vulnerable to",
    }
    whole = first.but(
        to=listing(names, "or" if first.how == "no" else "and"), when=_OCCASIONS.get(first.when, first.when)
    )
    return str(whole).replace(first.how, words.get(first.how, first.how), 1)


def _apart(modifier: Modifier) -> bool | str:
    """Tells those that read badly in a list with their neighbours."""
    return (
        modifier.to in ATTRIBUTES
        if modifier.how == "no"
        else (modifier.to in _WITH_UNITS or modifier.to.startswith("least ")) and modifier.to
    )


def modifier_words(modifiers: Iterable[Modifier]) -> str:
    """Neighbours that differ only in what they change are said once: `+2 morale Str and Con`."""
    every = list(modifiers)
    edges = [{e.to for e in every if e.how == how and not e.when} for how in ("advantage", "disadvantage")]
    cancelled = [each for each in every if "advantage" in each.how and each.to in edges[0] & edges[1] and not each.when]
    runs = groupby((e for e in every if e not in cancelled), lambda e: (e.but(to="", source=""), _apart(e)))
    said = [_phrase(list(alike)) for _, alike in runs]
    if cancelled:
        said.append(f"advantage and disadvantage cancel on {listing(dict.fromkeys(map(_target, cancelled)))}")
    return ", ".join(said)


def health_text(hero: Creature) -> str:
    """`5/12 +3 temporary`, with its death saves if it is dying."""
    health, fallen = hero.health, {"stable": " (unconscious, stable)", "dead": " (dead)"}.get(hero.state, "")
    if hero.state == "dying":
        fallen = f" (dying: {count(health.successes, 'success', 'successes')}, {count(health.failures, 'failure')})"
    return f"{hero.hp}/{hero.max_hp}{f' +{health.temporary} temporary' if health.temporary else ''}{fallen}"


def time_left(effect: Effect) -> str:
    """Empty for one that lasts until it is removed."""
    kept_up = {"song": "singing", "concentration": "concentrating"}.get(effect.sustained or "")
    return ", ".join(filter(None, [kept_up, "" if effect.rounds is None else duration_text(effect.rounds)]))


def effect_name(effect: Effect) -> str:
    return f"{effect.title} ({left})" if (left := time_left(effect)) else effect.title


def speed_words(monster: Monster) -> str:
    """`speed 10 ft, fly 80 ft`."""
    return ", ".join(f"{way} {feet} ft" for way, feet in [("speed", monster.speed), *monster.speeds.items()] if feet)


def as_met(ac_is_rolled: bool, modifiers: Iterable[Modifier]) -> Iterator[Modifier]:
    """An edge on an AC that is not rolled is said as the attacker's."""
    for each in modifiers:
        if each.to == "ac" and "advantage" in each.how and not ac_is_rolled:
            when = each.when.replace("against", "with" if each.occasions & {"melee", "ranged"} else "from")
            each = Stat((each,)).mirrored[0].but(to="attacks against it", when=when)
        yield each


def _save_words(effect: Effect, save: RepeatedSave) -> str:
    name = effect.name
    moments = {"its end": "as it ends", "damage": "after damage", "turn start": "as each turn begins"}
    when = moments.get(save.at, "as each turn ends" + save.at.removeprefix("turn end").replace(" or", " and after"))
    when += " with disadvantage" * save.is_hard
    if not save.worsens or (save.at == "its end" and not effect.at_turn_end):
        return f"{save.against.capitalize()} again {when}"
    worse = [one.lower() for each in save.worsens for one in (each.includes if each.name == name else [each.name])]
    return f"{save.against.capitalize()} {when.replace('each', 'its')}, or else {listing(worse or ['affected'])}"


def effect_words(effect: Effect, bearer: Creature | None = None, ac_is_rolled: bool = True) -> str:
    """What it does. With its bearer, that includes what its conditions do."""
    ac_is_rolled = bearer.profile.rolls("ac") if bearer else ac_is_rolled
    said = [modifier_words(as_met(ac_is_rolled, effect.modifiers))]
    if bearer is None:
        said += [name.lower() for name in effect.includes]
    else:
        for entry in bearer.profile.included(effect):
            does = modifier_words(as_met(ac_is_rolled, entry.modifiers))
            if bearer.profile.stats.source("immune", entry.name.lower()):
                does = "to no effect"
            said.append(f"{entry.name.lower()} ({does})" if does else entry.name.lower())
    if effect.becomes and (form := bearer and bearer.profile.form):
        said.insert(0, f"has the form of a {form.size} {form.type}, with {speed_words(form)}")
    if effect.control and not (bearer and bearer.is_character):
        said.append("stays out of the fight" if effect.control == "charm" else "obeys whoever made this")
    if effect.bleeds:
        when, lost = (
            BLEEDS_AT.get(effect.bleeds_at, "each round"),
            "hit points lost" if effect.bleeds_as_loss else "damage",
        )
        if effect.bleeds_at == "turn end" and effect.at_turn_end and not effect.save:
            when = "as its next turn ends"
        said.append(" ".join(filter(None, [effect.bleeds, effect.bleeds_type, lost, when])))
    if effect.regains:
        said.append(f"heals {effect.regains} each round")
    if effect.die:
        said.append(f"a button on a failed roll {'rolls it again' if effect.die == 'reroll' else f'adds {effect.die}'}")
    if effect.bolsters:
        said.append(f"{effect.bolsters} temporary hit points each round")
    if effect.adds:
        own = "its weapon hits" if effect.adds.when in ("weapons", "a weapon") else "its hits"
        hits = "its maker's hits on it" if effect.marks else own
        said.append(" ".join(filter(None, [f"+{effect.adds.dice}", effect.adds.type, "damage on", hits])))
    if effect.retorts:
        said.append(f"{effect.retorts.dice} {effect.retorts.type} damage to whoever hits it in melee")
    if effect.escape is not None:
        said.append(f"it can try {effect.escape_by} to end it" if effect.escape_by else "it can try to escape")
    if effect.save:
        said.append(_save_words(effect, effect.save))
    if effect.withers_again:
        said.append(f"each later failure costs {effect.withers_again} maximum hit points")
    if effect.rises_with:
        said.append(f"in place of dropping to 0, it changes form and has {effect.rises_with} hit points")
    if effect.soaks:
        said.append(f"stops {effect.soaks} more damage")
    if effect.ends_on:
        said.append(f"ends with {listing([ENDINGS[each] for each in effect.ends_on], 'or')}")
        if effect.ended_by:
            said.append(f"or with another's action ({effect.ended_by}, on its panel)")
    return ", ".join(filter(None, said))
