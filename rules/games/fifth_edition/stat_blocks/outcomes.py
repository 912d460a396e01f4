"""What a hit or a failed save does: damage, conditions and how they end."""

import re

from rules.content.pasted import Keys
from rules.games.fifth_edition.stat_blocks.layout import SIZES
from rules.games.fifth_edition.stat_blocks.prose import (
    AMOUNT,
    ATTRIBUTE,
    CONDITIONS,
    DAMAGE,
    FEET,
    Prose,
    damage_of,
    dice_of,
)

_CONDITION = "|".join(each for each in CONDITIONS if each != "exhaustion")
_GAINS = (
    rf"(?:has the|(?<=\)) and|(?:is|be|becomes?|falls?)(?: also| magically)?(?: knocked)?)"
    rf" ((?:{_CONDITION})(?:,? (?:and )?(?:{_CONDITION}))*)"
    r"(?: conditions?)?"
)
_ONLY_IF = (
    rf"if (?:the )?target is (?:an? )?(?:({SIZES}) or smaller(?: creature)?"
    r"|creature(?: or a flammable object[a-z' ]*)?)(?=,| ?\0)"
)
_DEPENDS = r"^[\0 ,]*(?:failure: )?(?:if|when|whenever|as an action|otherwise|it otherwise)\b"
_GOES_ON = (
    rf"while (?:{_CONDITION})(?: in this way)?,|until (?:the|this) (?:grapple|poison) ends|this effect lasts"
    r"|from (?:one of \w+|both(?: of SELF's front)?|all \w+) \w+"
)
_OCCASIONS = {
    "the attack roll had advantage|SELF had advantage on the attack roll": "advantage",
    "SELF is bloodied|SELF has half of its hit points or fewer": "bloodied",
    "the target is bloodied": "a bloodied target",
    "the target is grappled by SELF": "a held target",
}
_MODIFIERS = {
    r"can't regain hit points": "no healing",
    r"can't (?:take|use) reactions": "no reactions",
    r"(?:target's|its) speed is halved": "half speed",
    r"(?:target's|its) speed is (?:reduced to )?0": "no speed",
    rf"(?:target's|its) speed (?:decreases|is reduced) by (\d+) {FEET}": "-{} speed",
    r"can't take a bonus action or reaction": "no bonus actions and reactions",
    r"can take either an action or a bonus action on its turn, not both": "no second action",
    r"has disadvantage on ability checks and attack rolls": "disadvantage checks and attack",
    r"has disadvantage on saving throws to maintain concentration": "disadvantage saves against concentration",
    r"takes a -(\d) penalty to ac": "-{} ac",
    rf"subtracts ({AMOUNT}) from its damage rolls": "-{} all damage",
    r"has disadvantage on strength-based d20 tests?": (
        "disadvantage str checks and str save, disadvantage attack with str"
    ),
}
_BY_THEMSELVES = {"Exhaustion": "gains (?:1|one) (?:exhaustion level|level of exhaustion)", "Burning": "starts burning"}
_UNTIL = r"(?:until|before) the (start|end) of (?:(its|the target's|the creature's)|SELF's) next turn"
_REPEATS = (
    r"(?:at the end of each of its turns, the target repeats the save"
    r"|repeats? the sav(?:e|ing throw) at the end of (?:each of its turns|its next turn if it is still \w+))"
    r"(?:, ending the \w+ on itself on a success)?"
)
_LEADING = ("Grappled", "Poisoned", "Charmed")
"""Conditions that others last as long as."""


def read_outcome(prose: Prose) -> Keys:
    """All that lasts is one effect. A sentence that depends on something unknown is left alone."""
    keys: Keys = {}
    if second := prose.take(r"second failure:?"):
        keys = read_outcome(prose.part(prose.start, second.start()))
        prose.take(r"instead of the \w+ condition")
        for effect in keys.get("effects", ())[:1]:
            worse = read_outcome(prose.part(second.end())).get("effects", [])
            effect |= {"until": "its turn ends", "save": _defence(prose), "save_at": "its end", "worsens": worse}
        return keys
    lasting: Keys = {"includes": [], "modifiers": []}
    is_unsure = False
    for sentence in prose.sentences():
        only_if = sentence.take(_ONLY_IF)
        if is_unsure := bool(sentence.find(_DEPENDS) or (is_unsure and sentence.find("^(?:while|until) "))):
            continue
        if save := sentence.find(rf"dc \d+ (?:{ATTRIBUTE})"):  # What follows a second roll is not for the first.
            sentence = sentence.part(sentence.start, save.start())
        size = {"up_to": only_if[1]} if only_if and only_if[1] else {}
        was_pushed = "pushes" in keys
        _at_once(sentence, keys)
        if size and "pushes" in keys and not was_pushed:
            keys["pushes_up_to"] = size["up_to"]
        _lasting(sentence, lasting, keys, size)
    if effects := [*_effects(lasting), *keys.pop("effects", ())]:
        keys["effects"] = effects
    return keys


def _defence(prose: Prose) -> str:
    """That of the paragraph's last save before this stretch."""
    saves = re.findall(rf"({ATTRIBUTE}) sav", prose.part(0, prose.start).written.lower())
    return f"{saves[-1][:3] if saves else 'con'} save"


def _at_once(prose: Prose, keys: Keys) -> None:
    damage: list[Keys] = []
    for phrase, occasion in _OCCASIONS.items():
        if other := prose.take(rf"\b(or|plus) {DAMAGE} if (?:{phrase})"):
            if usual := prose.take(DAMAGE):
                damage.append(damage_of(usual) | ({"unless": occasion} if other[1] == "or" else {}))
            damage.append(damage_of(other, 2) | {"when": occasion})
    doubt = prose.find(rf"\bor {DAMAGE}|{DAMAGE} (?:if|when|at the|every|for (?:each|every))\b")
    sure = prose.part(prose.start, doubt.start() if doubt else None)
    damage += [damage_of(found) for found in sure.take_each(rf"(?:extra )?{DAMAGE}")]
    if damage:
        keys.setdefault("damage", []).extend(damage)
    away = rf"(?:is pushed|be pushed|SELF pushes the target) (?:up to )?(\d+) {FEET}(?: straight)?(?: away)?"
    if pushed := prose.take(rf"{away}(?: from (?:itself|SELF\b))?"):
        keys["pushes"] = int(pushed[1])
    if pulled := prose.take(
        rf"(?:SELF pulls the target|(?:is|be) pulled) (?:up to )?(\d+) {FEET} (?:straight )?toward (?:itself|SELF)"
    ):
        keys["pushes"] = -int(pulled[1])
    prose.take(r"this reduction lasts until the target finishes a long rest")
    if prose.take(
        r"(?:target's|its) hit point maximum (?:decreases|(?:is )?reduced) by an amount equal to the damage taken"
    ):
        keys["withers"] = True
    if prose.take(r"^ ?or die\."):
        keys["kills"] = True


def _lasting(prose: Prose, effect: Keys, keys: Keys, size: Keys) -> None:
    for _ in prose.take_each(_GOES_ON):
        pass
    for found in prose.take_each(_GAINS):
        if prose.is_about_itself(found):
            continue
        for name in map(str.title, re.findall(_CONDITION, found[1])):
            if name == "Prone":
                keys.setdefault("effects", []).append({"name": name} | size)
            elif name not in effect["includes"]:
                effect["includes"].append(name)
                effect |= size
    for name, phrase in _BY_THEMSELVES.items():
        if prose.take(phrase):
            keys.setdefault("effects", []).append({"name": name})
    for phrase, modifier in _MODIFIERS.items():
        if found_one := prose.take(phrase):
            effect["modifiers"].append(modifier.format(*map(dice_of, found_one.groups())))
    if prose.take("has disadvantage on the next attack roll it makes"):
        effect["modifiers"].append("disadvantage attack")
        effect["ends_on"] = ["attack"]
    if wound := prose.take(
        rf"(?:while wounded, the target )?loses? ({AMOUNT}) hit points at the start of each of its turns"
    ):
        effect["includes"].append("Bleeding")
        effect["bleeds"] = dice_of(wound[1])
    if bleeds := prose.take(rf"takes {DAMAGE} at the (start|end) of each of (?:(its)|SELF's) turns"):
        effect |= {"bleeds": dice_of(bleeds[1]), "bleeds_type": bleeds[2]}
        moment = f"{'' if bleeds[4] else 'my '}turn {bleeds[3]}"
        effect |= {} if moment == "turn start" else {"bleeds_at": moment}
    if effect["includes"] or effect["modifiers"] or "bleeds" in effect:
        _ending(prose, effect)


def _ending(prose: Prose, effect: Keys) -> None:
    if escape := prose.take(r"\(escape dc (\d+)\)"):
        effect["escape"] = int(escape[1])
    if until := prose.take(_UNTIL):
        effect["until"] = f"{'its' if until[2] else 'my'} turn {until[1]}s"
    if lasts := prose.take(r"for (\d+ (?:round|minute|hour|day)s?)|after (1 minute), it succeeds automatically"):
        effect["lasts"] = lasts[1] or lasts[2]
    if prose.take(_REPEATS) or prose.take(r"(?:at which point|when) it repeats the save"):
        effect["save"] = _defence(prose)
    if prose.take(r"until it takes damage|this effect ends for the target if it takes damage"):
        effect["ends_on"] = ["damage"]
        if prose.take(rf"or (?:until )?a creature within 5 {FEET} of it takes an action to wake it"):
            effect["ended_by"] = "Shaken awake"


def _effects(effect: Keys) -> list[Keys]:
    """One that is no condition, or several that a single roll ends, goes by the name of the ability."""
    conditions, modifiers = effect.pop("includes"), ", ".join(effect.pop("modifiers"))
    if len(conditions) == 1 or (conditions and conditions[0] in _LEADING and "until" not in effect):
        parts = {"name": conditions[0], "includes": conditions[1:], "modifiers": modifiers}
    elif modifiers or effect.keys() & {"save", "bleeds", "escape"}:
        parts = {"includes": conditions, "modifiers": modifiers}
    else:
        return [{"name": name} | effect for name in conditions]
    return [{key: each for key, each in parts.items() if each} | effect]
