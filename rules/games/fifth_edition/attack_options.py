"""What /attack takes as options in this game, and what a character can add to a hit."""

import re
from dataclasses import dataclass, field

from rules.content.abilities import Ability
from rules.engine.profile import remembered
from rules.errors import RuleError
from rules.games.fifth_edition.numbers import FifthNumbers, UsableFeature
from rules.games.fifth_edition.spellcasting import KnownSpell
from rules.names import called, fold, listing, quoted

WORDS = {
    "offhand": "The extra attack of a light weapon",
    "single": "One attack, keeping the others",
    "sneak": "An ally is beside the target",
    "opportunity": "One attack, for your reaction",
    "knockout": "Knock out, not kill",
    "no mastery": "Without the weapon's mastery",
    "grapple": "Grapple, in place of an attack",
    "shove": "Shove 5 ft, in place of an attack",
    "trip": "Knock prone, in place of an attack",
}
_SPELLINGS = {
    **{"off hand": "offhand", "off-hand": "offhand", "light": "offhand", "nick": "offhand", "one": "single"},
    **{"sneak attack": "sneak", "ally": "sneak", "reaction": "opportunity", "opportunity attack": "opportunity"},
    **{"knock out": "knockout", "nonlethal": "knockout", "prone": "trip", "push": "shove", "smite": "divine smite"},
}


@dataclass(slots=True)
class AttackOptions:
    words: set[str] = field(default_factory=set)
    """Of WORDS."""
    offhand: str = ""
    """The other light weapon, if it was named."""
    features: list[tuple[str, str]] = field(default_factory=list)
    """Those used before the attack, or added to a hit, each with its choice."""
    spell: tuple[KnownSpell, int | None] | None = None
    """One that is cast on its first hit, with its slot."""
    occasions: set[str] = field(default_factory=set)


def is_automatic(feature: UsableFeature) -> bool:
    """It is added to a hit unasked, since it costs nothing that lasts and leaves nothing to choose."""
    ability = feature.ability
    is_free = ability.takes == "nothing" and (not feature.pool or ability.per == "turn")
    return ability.when == "hit" and is_free and not (ability.optional or ability.choices)


@remembered
def automatic_features(hero: FifthNumbers) -> list[tuple[str, str]]:
    """As `AttackOptions.features` has them."""
    return [(name, "") for name, each in hero.usable.items() if is_automatic(each)]


def _is_stance(ability: Ability) -> bool:
    moved = {modifier.to for each in ability.effects for modifier in each.modifiers}
    is_quick = ability.takes in ("nothing", "bonus") and not (ability.targets or ability.when)
    return is_quick and not moved.isdisjoint(("attack", "damage"))


@remembered
def optional_features(hero: FifthNumbers) -> dict[str, tuple[str, str]]:
    """What a hit can be given, and the stances that change an attack: by label, a feature's name and its choice."""
    found: dict[str, tuple[str, str]] = {}
    for name, each in hero.usable.items():
        if _is_stance(each.ability) or (each.ability.when == "hit" and not is_automatic(each)):
            found |= {f"{name} ({c})" if c else name: (name, c) for c in each.ability.choices or [""]}
    return found


def smites(hero: FifthNumbers) -> dict[str, KnownSpell]:
    return {each.spell.name: each for each in hero.sheet.spellcasting.known if each.spell.when == "hit"}


def read_options(hero: FifthNumbers, text: str) -> AttackOptions:
    """A copy, since an attack crosses off the options that it has used."""
    read = _read_options(hero, text)
    return AttackOptions(set(read.words), read.offhand, list(read.features), read.spell, set(read.occasions))


@remembered
def _read_options(hero: FifthNumbers, text: str) -> AttackOptions:
    found = AttackOptions()
    for part in filter(None, map(str.strip, re.split(r"[,;]| and ", fold(text).strip("\"'“”‘’ .")))):
        stem, _, number = part.rpartition(" ") if part[-1].isdecimal() else (part, "", "")
        if stem in _SPELLINGS and (own := [k for k, (_, choice) in optional_features(hero).items() if choice == stem]):
            raise RuleError(f"Say which: {listing([_SPELLINGS[stem], *map(str.lower, own)], 'or')}.")
        stem = _SPELLINGS.get(stem, stem)
        named = called(stem, [*optional_features(hero), *smites(hero)])
        if stem in WORDS:
            found.words.add(stem)
        elif other := re.fullmatch(r"off[- ]?hand:? (.+)", part):
            found.words.add("offhand")
            found.offhand = other[1]
        elif against := re.fullmatch(r"(?:against|vs\.?|for|when) (.+)", part):
            found.occasions.add(against[1])
        elif len(named) == 1 and named[0] in smites(hero):
            found.spell = smites(hero)[named[0]], int(number[:2]) if number.isdecimal() else None
        elif len(named) == 1:
            found.features.append(optional_features(hero)[named[0]])
        elif named:
            raise RuleError(f"Say which: {listing([each.lower() for each in named], 'or')}.")
        else:
            every = [*(each.lower() for each in (*optional_features(hero), *smites(hero))), *WORDS, "cover", "60 ft"]
            raise RuleError(f"{quoted(part)} is not an option of {hero.sheet.name}'s. They are {listing(every)}.")
    return found
