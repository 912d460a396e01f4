"""A subclass, species, feat or spell from another book: as its player types it, and as an entry like the book's."""

import re
from functools import lru_cache
from typing import Any

from rules.character.model import MAX_WRITE_INS, WriteIn
from rules.content.abilities import Ability, DamageSpec, EffectSpec
from rules.content.book import Book
from rules.content.durations import is_length
from rules.content.entries import Spell
from rules.content.features import Feat, Feature, Subclass
from rules.content.formulas import check_divisors, check_formula
from rules.content.modifiers import Modifier, modifiers_text
from rules.content.races import Race
from rules.errors import RuleError
from rules.names import MAX_NAME, clean_name, fold, tidy

EXAMPLE = "Bladesong (+2 ac, 1 minute, 2 uses per short rest), or Grave Bell (cantrip, 1d8 necrotic, wis save)"
_FLAGS: dict[str, dict[str, object]] = {
    "cantrip": {"tier": 0},
    "concentration": {"concentration": True},
    "bonus action": {"takes": "bonus"},
    "reaction": {"takes": "reaction"},
    "attack": {"against": "ac"},
}


def _detail(book: Book, text: str) -> dict[str, Any] | None:
    """The keys that one of the phrases in brackets gives. None for a modifier."""
    words = book.vocabulary
    check_divisors(text)
    if text in _FLAGS:
        return _FLAGS[text]
    if found := re.fullmatch(r"level ([0-9])", text):
        return {"tier": int(found[1])}
    if found := re.fullmatch(r"(\S{1,20}) uses?(?: (?:per|an?|each) (short rest|long rest|day))?", text):
        if "d" in found[1].replace("dex", "").replace("mod", ""):
            raise RuleError("Uses are a number, prof or an ability, as in: 2 uses per short rest.")
        return {"uses": check_formula(found[1]), "per": "short rest" if found[2] == "short rest" else "day"}
    if found := re.fullmatch(r"heals? (.{1,40})", text):
        return {"heals": check_formula(found[1])}
    if is_length(length := text.removeprefix("lasts ").removeprefix("for ")):
        return {"lasts": length}
    if text.endswith(" save") and (save := words.defence_named(text)):
        return {"against": save}
    found = re.fullmatch(r"([0-9]*d[0-9]\S{0,30})(?: (\w+))?(?: damage)?", text)
    if found and found[2] in (None, "damage", *words.damage_types):
        return {"damage": check_formula(found[1]), "damage_type": (found[2] or "").replace("damage", "")}
    return None


def read_write_in(book: Book, section: str, text: str, tier: int = 1) -> WriteIn:
    """A name, and in brackets what it does. `tier` is a spell's level if the text gives none."""
    name, _, details = tidy(text).partition("(")
    keys: dict[str, Any] = {
        "section": section,
        "name": clean_name(name.strip(" ,;"), "A write-in's name"),
        "tier": tier,
    }
    modifiers: list[Modifier] = []
    for phrase in filter(None, map(fold, re.split("[,;]", details.removesuffix(")")))):
        try:
            if detail := _detail(book, phrase):
                keys |= detail
            else:
                modifiers += book.modifiers(phrase)
        except RuleError:
            raise RuleError(
                f'"{phrase[:MAX_NAME]}" is not a modifier, uses, dice, a save, a duration or a level. '
                f"Write it as in: {EXAMPLE}."
            ) from None
    return WriteIn.model_validate(
        keys | {"modifiers": modifiers_text(book.modifiers(modifiers_text(modifiers)) if modifiers else ())}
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
        *(phrase for phrase, keys in _FLAGS.items() if "tier" not in keys and keys.items() <= dict(own).items()),
        modifiers_text(own.modifiers),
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
    keys["lasts"] = own.lasts
    if own.modifiers and (own.lasts or own.section == "spells"):
        keys |= {"effects": [EffectSpec().but(modifiers=own.modifiers)], "lasts": own.lasts or "1 minute"}
    return keys | ({"area": True} if own.against not in (None, "ac") else {})


@lru_cache(maxsize=512)
def entry_of(own: WriteIn) -> Subclass | Race | Feat | Spell:
    summary = f"Written in: {described(own)}." if described(own) else "Written in."
    if own.section == "spells":
        return Spell.model_validate(_use_keys(own) | {"name": own.name, "tier": own.tier, "summary": summary})
    use = Ability.model_validate(_use_keys(own)) if own.uses or own.damage or own.heals or own.lasts else None
    keys = {"summary": summary, "use": use, "modifiers": () if own.lasts else own.modifiers}
    if own.section == "feats":
        return Feat(name=own.name).but(**keys)
    features = {own.name: Feature().but(**keys)}
    if own.section == "races":
        return Race(name=own.name, features=features)
    return Subclass(name=own.name, subclass_of="", features=features)
