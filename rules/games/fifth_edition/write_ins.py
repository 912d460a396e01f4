"""A subclass, species, feat or spell from another book: as its player types it, and as an entry like the book's."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from rules.character.model import MAX_GIVEN, MAX_WRITE_INS, WriteIn
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.durations import is_length
from rules.content.entries import Spell
from rules.content.features import Feat, Feature, Subclass
from rules.content.formulas import check_divisors, check_formula
from rules.content.modifiers import Modifier, modifiers_text, spelled
from rules.content.outcomes import DamageSpec, EffectSpec
from rules.content.races import Race
from rules.errors import RuleError
from rules.names import any_number, clean_name, fold, quoted, tidy, words
from rules.scores.attributes import ATTRIBUTES

_EXAMPLES = {
    "subclasses": "Dusk Domain (proficient in heavy armor, casts sleep, +2 ac, 1 minute, 2 uses per short rest)",
    "races": "Starborn (resist radiant, darkvision 60, speed 35, heals 2d4, 1 use)",
    "feats": "Hardy (+1 con, proficient in con saves, advantage on concentration)",
    "spells": "Grave Bell (level 2, 60 ft, 3d8 necrotic, wis save)",
}
_FLAGS: dict[str, dict[str, object]] = {
    "concentration": {"concentration": True},
    "ritual": {"ritual": True},
    "bonus action": {"takes": "bonus"},
    "reaction": {"takes": "reaction"},
    "attack": {"against": "ac"},
}
_FEET = r"([1-9][0-9]{0,2}) ?(?:ft\.?|feet|foot)"
_SENSE = "(darkvision|blindsight|truesight|fly|swim|climb)(?: speed)?"
_REWORDED = {
    r"cantrip": "level 0",
    r"(?:lvl|level) ?([0-9])(?: spell)?": r"level \1",
    r"([0-9])(?:st|nd|rd|th)(?:[ -]level)?(?: spell)?": r"level \1",
    r"(?:1|an?) ((?:bonus |re)?action)": r"\1",
    r"(?:ranged |melee )?(?:spell )?attack(?: roll)?": "attack",
    r"once (?:per|an?|each) (.+)": r"1 use per \1",
    r"twice (?:per|an?|each) (.+)": r"2 uses per \1",
    r"(\w+)(?: times)?(?: ?/ ?| per | a )(short rest|long rest|day)": r"\1 uses per \2",
    rf"{_SENSE}:? ([0-9]+)(?: ?(?:ft\.?|feet))?": r"+\2 \1",
    rf"\+?{_FEET} (?:of )?{_SENSE}": r"+\1 \2",
    r"advantage (?:on )?concentration(?: saves| checks)?": "advantage con save for concentration",
    r"(.+) proficiency": r"proficient in \1",
}
"""As other books and their players put things, and as they are read here."""
_TRAINING = ("light armor", "medium armor", "heavy armor", "shields", "simple weapons", "martial weapons")
_CANTRIP_LEVELS = (5, 11, 17)


def _reworded(phrase: str) -> str:
    found = ((re.fullmatch(pattern, phrase), plain) for pattern, plain in _REWORDED.items())
    return next((match.expand(plain) for match, plain in found if match), phrase)


def _proficiencies(book: Book) -> list[str]:
    """All that a write-in can give, under the names that features give them."""
    tools = (name for name, goods in book.goods.items() if goods.tool_group)
    languages = (name for each in book.pack.languages.values() for name in each)
    saves = (f"{key} save" for key in ATTRIBUTES)
    return [*_TRAINING, *saves, *book.skills.ordinary, *tools, *languages, *book.weapons.entries]


def _names(text: str, among: Iterable[str]) -> tuple[str, ...]:
    """One name, or several with `and` between them. A name may hold `and` too."""
    known = {any_number(" ".join(words(name))): name for name in among}
    found, parts = [], []
    for part in text.split(" and "):
        parts.append(part)
        if name := known.get(any_number(" ".join(words(spelled(" and ".join(parts)))))):
            found.append(name)
            parts.clear()
    if parts:
        raise RuleError(f"The rulebook has no {quoted(parts[0])}.")
    return tuple(found)


def _detail(book: Book, section: str, text: str) -> dict[str, Any]:
    """The keys that one of the phrases in brackets gives."""
    vocabulary = book.vocabulary
    check_divisors(text)
    if text in _FLAGS or text == "action":
        return _FLAGS.get(text, {})
    if found := re.fullmatch(r"level ([0-9])", text):
        return {"tier": int(found[1])}
    if section == "races" and (found := re.fullmatch(r"(?:speed:? )?([0-9]{1,3}) ?(?:ft\.?|feet)?(?: speed)?", text)):
        faster = int(found[1]) - Race(name="").speed
        return {"modifiers": (Modifier("speed", faster),) if faster else ()}
    if found := re.fullmatch(f"(?:range:? )?{_FEET}(?: range)?", text):
        return {"feet": int(found[1])}
    if section != "spells" and (found := re.fullmatch(r"proficien(?:t|cy) (?:in |with )?(.+)", text)):
        return {"proficiencies": _names(found[1], _proficiencies(book))}
    if section != "spells" and (found := re.fullmatch(r"(?:casts?|knows?) (.+)", text)):
        return {"spells": _names(found[1], book.spells)}
    if found := re.fullmatch(r"(\S{1,20}) uses?(?: (?:per|an?|each) (short rest|long rest|day))?", text):
        if "d" in found[1].replace("dex", "").replace("mod", ""):
            raise RuleError("Uses are a number, prof or an ability, as in: 2 uses per short rest.")
        return {"uses": check_formula(found[1]), "per": "short rest" if found[2] == "short rest" else "day"}
    if found := re.fullmatch(r"heals? (.{1,40})", text):
        return {"heals": check_formula(found[1])}
    if is_length(length := text.removeprefix("lasts ").removeprefix("for ")):
        return {"lasts": length}
    if text[0].isalpha() and spelled(text).endswith(" save") and (save := vocabulary.defence_named(spelled(text))):
        return {"against": save}
    found = re.fullmatch(r"([0-9]*d[0-9]\S{0,30})(?: (\w+))?(?: damage)?", text)
    if found and found[2] in (None, "damage", *vocabulary.damage_types):
        return {"damage": check_formula(found[1]), "damage_type": (found[2] or "").replace("damage", "")}
    return {"modifiers": book.modifiers(text)}


def _phrases(book: Book, text: str) -> list[str]:
    """Split at commas, but for those of a list, as in `resist fire, cold`."""
    lists = {"resist": book.vocabulary.damage_types, "proficien": _proficiencies(book), "cast": book.spells}
    found: list[str] = []
    for phrase in filter(None, (fold(each).removeprefix("and ") for each in re.split("[,;]", text))):
        among = next((names for start, names in lists.items() if found and found[-1].startswith(start)), ())
        try:
            _names(phrase, among)
            found[-1] += f" and {phrase}"
        except RuleError:
            found.append(phrase)
    return found


def read_write_in(book: Book, section: str, text: str, tier: int = 1) -> WriteIn:
    """A name, and in brackets what it does. `tier` is a spell's level if the text gives none."""
    name, _, details = tidy(text).partition("(")
    lists: dict[str, tuple[Any, ...]] = {"modifiers": (), "proficiencies": (), "spells": ()}
    keys: dict[str, Any] = {}
    for phrase in _phrases(book, details.removesuffix(")")):
        try:
            detail = _detail(book, section, _reworded(phrase))
        except RuleError:
            raise RuleError(
                f"{quoted(phrase)} is not a modifier, or anything else that a write-in can hold. Leave it out, "
                f"or write it as in: {_EXAMPLES[section]}."
            ) from None
        for key, value in detail.items():
            if key in lists:
                lists[key] += value
            elif keys.setdefault(key, value) != value:
                raise RuleError(f"A write-in holds one of each kind of thing, and {quoted(phrase)} is a second.")
    if max(len(lists["proficiencies"]), len(lists["spells"])) > MAX_GIVEN:
        raise RuleError(f"A write-in gives {MAX_GIVEN} proficiencies and {MAX_GIVEN} spells at most.")
    modifiers = modifiers_text(book.modifiers(modifiers_text(lists["modifiers"])) if lists["modifiers"] else ())
    name = clean_name(name.strip(" ,;"), "A write-in's name")
    return WriteIn.model_validate(
        {"section": section, "name": name, "tier": tier, **keys, **lists, "modifiers": modifiers}
    )


def with_write_in(write_ins: tuple[WriteIn, ...], own: WriteIn) -> tuple[WriteIn, ...]:
    """It takes the place of one of the same name. Unless that was the same in every way, it needs approval."""
    others = [each for each in write_ins if (each.section, each.name) != (own.section, own.name)]
    if len(others) >= MAX_WRITE_INS:
        raise RuleError(f"A character has {MAX_WRITE_INS} write-ins at most. A GM can add more as a pack: /homebrew.")
    return write_ins if own.but(approved=True) in write_ins else (*others, own)


def described(own: WriteIn) -> str:
    """What it does, as it could be typed again."""
    parts = [
        ("cantrip" if own.tier == 0 else f"level {own.tier}") if own.section == "spells" else "",
        *(phrase for phrase, keys in _FLAGS.items() if keys.items() <= dict(own).items()),
        f"range {own.feet} ft" if own.feet else "",
        re.sub(r"\bhalf (?!speed)", "resist ", modifiers_text(own.modifiers)),
        f"proficient in {' and '.join(own.proficiencies)}" if own.proficiencies else "",
        f"casts {' and '.join(own.spells)}" if own.spells else "",
        own.lasts,
        own.uses and f"{own.uses} uses per {own.per}",
        own.damage and f"{own.damage} {own.damage_type}".strip(),
        own.heals and f"heals {own.heals}",
        own.against if own.against != "ac" else "",
    ]
    return ", ".join(filter(None, parts))


def _use_keys(own: WriteIn) -> dict[str, Any]:
    """In a spell, or with a duration, its modifiers are an effect that it leaves."""
    on_miss = "half" if own.against not in (None, "ac") and own.tier else "nothing"
    damage = (
        [DamageSpec.model_validate({"dice": own.damage, "type": own.damage_type, "on_miss": on_miss})]
        if own.damage
        else []
    )
    is_hostile = bool(own.damage or own.against)
    keys: dict[str, Any] = {
        "damage": damage,
        "heals": own.heals,
        "against": own.against,
        "uses": own.uses,
        "per": own.per,
    }
    keys |= {"takes": own.takes, "concentration": own.concentration, "harmless": not is_hostile}
    keys |= {"lasts": own.lasts} | ({"feet": own.feet} if own.feet else {})
    if own.modifiers and (own.lasts or own.section == "spells"):
        keys |= {"effects": [EffectSpec().but(modifiers=own.modifiers)], "lasts": own.lasts or "1 minute"}
    return keys | ({"area": True} if own.against not in (None, "ac") else {})


def _grown(own: WriteIn, times: int) -> dict[str, Any]:
    """A cantrip's damage with so many times its first dice, unless that is more than can be rolled."""
    dice = re.sub("^[0-9]*(?=d[0-9])", lambda number: str(int(number[0] or 1) * times), own.damage or "")
    try:
        return {"damage": {"dice": check_formula(dice), "type": own.damage_type}}
    except RuleError:
        return {}


@lru_cache(maxsize=512)
def entry_of(own: WriteIn) -> Subclass | Race | Feat | Spell:
    summary = f"Written in: {described(own)}." if described(own) else "Written in."
    if own.section == "spells":
        grows_at = _CANTRIP_LEVELS if own.damage and not own.tier else ()
        tiers = {level: _grown(own, times) for times, level in enumerate(grows_at, 2)}
        spell = {"name": own.name, "tier": own.tier, "summary": summary, "ritual": own.ritual, "tiers": tiers}
        return Spell.model_validate(_use_keys(own) | spell)
    use = Ability.model_validate(_use_keys(own)) if own.uses or own.damage or own.heals or own.lasts else None
    always = () if own.lasts else own.modifiers
    raises = [each for each in always if each.to in ATTRIBUTES and each.amount > 0 and not each.when]
    keys = {
        "summary": summary,
        "use": use,
        "modifiers": tuple(each for each in always if each not in raises),
        "increases": {key: sum(each.amount for each in raises if each.to == key) for key in ATTRIBUTES},
        "proficiencies": own.proficiencies,
        "spells": {1: own.spells},
    }
    if own.section == "feats":
        return Feat(name=own.name).but(**keys)
    features = {own.name: Feature().but(**keys)}
    if own.section == "races":
        return Race(name=own.name, features=features)
    return Subclass(name=own.name, subclass_of="", features=features)
