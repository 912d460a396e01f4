"""Attacks, saving throws and auras: what is rolled, and whom it reaches."""

import re

from rules.content.pasted import Keys
from rules.games.fifth_edition.stat_blocks.layout import SIZES, Paragraph
from rules.games.fifth_edition.stat_blocks.outcomes import read_outcome
from rules.games.fifth_edition.stat_blocks.prose import ATTRIBUTE, CONDITIONS, DAMAGE, FEET, Prose, damage_of
from rules.names import listing

_ATTACK = r"^(melee or ranged|melee|ranged)(?: weapon| spell)? attack(?: roll)? ?: ?([+-] ?\d+)(?: to hit)?"
_SAVE_2024 = rf"({ATTRIBUTE}) saving throw ?: dc (\d+)"
_SAVE_2014 = (
    rf"must (?:succeed on|make) an? dc (\d+) ({ATTRIBUTE}) (?:saving throw|save)(?: against [a-z ]+?(?= or|,))?"
)
_CHARGE = rf"(?:and |if )SELF moved (\d+)\+ {FEET} straight toward (?:it|the target) immediately before the hit"
_PARRY = r"(?:response: )?SELF adds (\d+) to its ac against (?:that|one melee) attack[^.]*"
_SAFE_FOR_A_DAY = r"(?:success: |(?:if an? \w+'s saving throw is|on a) success)[^.]*immune[^.]*24 hours"
_SHAPES = {
    r"(\d+)-foot[- ]long, (\d+)-foot[- ]wide line": "line {} by {}",
    rf"(\d+)[- ]foot line that is (\d+) {FEET} wide": "line {} by {}",
    r"(\d+)[- ]foot line": "line {}",
    r"(\d+)[- ]foot[- ]radius": "sphere {}",
    r"(\d+)[- ]foot cone": "cone {}",
    r"(\d+)[- ]foot cube": "cube {}",
    r"(\d+)[- ]foot emanation": "emanation {}",
}
_TYPES = "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead"


def read_action(paragraph: Paragraph, prose: Prose, modifiers: list[str]) -> dict[str, Keys]:
    """An attack that is different after a charge, or in two hands, is two abilities."""
    if prose.find(_ATTACK):
        return _attack(paragraph.name, prose, modifiers)
    if parry := prose.take(_PARRY):
        effect = {"modifiers": f"+{parry[1]} ac against melee", "ends_on": ["attacked"], "until": "its turn starts"}
        prose.take(r"trigger: SELF is hit by a melee attack roll[^.]*|to do so, SELF must see the attacker[^.]*")
        return {paragraph.name: {"harmless": True, "targets": 0, "effects": [effect]}}
    when = _trigger(prose) if paragraph.takes == "nothing" else {}
    if when and prose.find(r"(?:unless SELF has|while it doesn't have) the incapacitated condition"):
        when["needs_actions"] = True
    if paragraph.takes == "nothing" and not when:
        return {paragraph.name: {}}
    if save := _first_save(prose):
        failure = prose.part(save.end()).find(r"(?:first )?failure:") if save.re.pattern == _SAVE_2024 else None
        keys = _reach(prose.part(prose.start, failure.start() if failure else save.start()))
        return {paragraph.name: when | keys | _save(prose, keys.get("up_to"))}
    if when and (hurts := prose.find(rf"takes {DAMAGE}")):
        reach = _reach(prose.part(prose.start, hurts.start())) if when["when"] != "struck" else {}
        prose.part(prose.start, hurts.start()).take_all()
        prose.take("unless SELF has the incapacitated condition")
        return {paragraph.name: when | reach | read_outcome(prose.part(hurts.start()).sentences()[0])}
    return {paragraph.name: {}}


def _first_save(prose: Prose) -> re.Match[str] | None:
    """None if that is a save which the monster itself makes."""
    save = prose.find(_SAVE_2024) or prose.find(_SAVE_2014)
    return None if save and prose.is_about_itself(save) else save


def _trigger(prose: Prose) -> Keys:
    if prose.find(r"when (?:it|SELF) dies"):
        return {"when": "death"}
    if prose.find(r"^a creature that (?:touches SELF or )?hits (?:it|SELF) with a melee attack"):
        return {"when": "struck"}
    if own_turn := prose.find(r"^at the (end|start) of each of SELF's turns, each creature"):
        return {"when": f"turn {own_turn[1]}"}
    if prose.find(r"that starts its turn (?:with)?in"):
        return {"when": "aura"}
    return {}


def _attack(name: str, prose: Prose, modifiers: list[str]) -> dict[str, Keys]:
    roll = prose.take(_ATTACK)
    assert roll
    keys: Keys = {"against": "ac", "bonus": int(roll[2].replace(" ", "")), "made": roll[1]}
    if prose.take(r"\(with advantage if the target is grappled by SELF\)"):
        keys["advantage_against"] = "a held target"
    if prose.take(r"\(with advantage if the target doesn't have all its hit points\)"):
        modifiers.append("advantage attack against a hurt target")
    reach = prose.take(rf"reach (\d+) ?{FEET}")
    if far := prose.take(rf"ranged? (\d+)(?: ?{FEET})?(?: ?/ ?(\d+))? ?{FEET}"):
        keys |= {"feet": int(far[1])} | ({"long_feet": int(far[2])} if far[2] else {})
        keys |= {"reach": int(reach[1])} if reach else {}
    elif reach:
        keys["feet"] = int(reach[1])
    prose.take(r"one (?:target|creature)(?=\.)")
    if prose.take(r"hit or miss: the \w+ magically returns[^.]*"):
        keys["summary"] = "Comes back when thrown."
    save = _first_save(prose)
    hit = prose.find(r"\bhit:")
    body = prose.part(hit.end() if hit else prose.start, save.start() if save else None)
    if save:
        keys["rider"] = _rider(body, prose.part(save.start()))
    two_hands = body.take(rf"or {DAMAGE} (?:if used|when wielded) (?:with|in) two hands(?: to make a melee attack)?")
    charge = next((each for each in body.sentences() if each.find(_CHARGE)), None)
    if charge and (instead := charge.take(rf"or {DAMAGE} {_CHARGE}")):
        keys |= read_outcome(body)
        damage = [damage_of(instead)]
        return {name: keys, f"{name} (charge)": keys | {"damage": damage, "use": f"after {instead[3]} ft straight"}}
    keys |= read_outcome(body.part(body.start, charge.start) if charge else body)
    found = {name: {key: each for key, each in keys.items() if each != {}}}
    if charge and (run := charge.take(_CHARGE)):
        more = read_outcome(charge)
        limit: Keys = next(({"up_to": each["up_to"]} for each in more.get("effects", ()) if "up_to" in each), {})
        more["damage"] = [*keys.get("damage", ()), *(each | limit for each in more.get("damage", ()))]
        found[f"{name} (charge)"] = found[name] | more | {"use": f"after {run[1]} ft straight"}
    if two_hands:
        damage = [damage_of(two_hands), *keys.get("damage", ())[1:]]
        found[f"{name} (two hands)"] = found[name] | {"damage": damage}
    return found


def _rider(before: Prose, prose: Prose) -> Keys:
    """A save after a hit. One that waits for something else, such as a rest, is not read."""
    lead_in = before.sentences()[-1] if before.written else before
    size = lead_in.take(rf"if the target is (?:an? )?({SIZES}) or smaller(?: creature)?(?=,)")
    if lead_in.find(r"^(?:when|if (?!the target is an? (?:\S+ )?(?:creature(?! that has)|humanoid)))"):
        return {}
    keys: Keys = {}
    if lead_in.take(r"if the target is a humanoid"):
        keys["affects"] = ["humanoid"]
    elif lead_in.find(r"non-undead|(?:isn't|other than) an? (?:elf or )?undead"):
        lead_in.take(r"if the target is a (?:non-undead creature|creature (?:that isn't|other than) an undead(?=,))")
        keys["affects"] = _all_but("undead")
    lead_in.take(r"if the target is a creature(?=,)")
    lead_in.take(r"is subjected to the following effect|must make the following saving throw")
    return keys | _save(prose, size[1] if size else None)


def _all_but(kind: str) -> list[str]:
    return [each for each in _TYPES.split("|") if each != kind]


def _save(prose: Prose, up_to: str | None) -> Keys:
    if save := prose.take(_SAVE_2024):
        attribute, dc = save.groups()
    else:
        save = prose.take(_SAVE_2014)
        assert save
        dc, attribute = save.groups()
    after = prose.part(save.end())
    end = after.find(r"success:|failure or success:|failure by \d|subsequent failures|(?<=\. )on a success")
    half = after.take(
        r"success: half damage(?: only)?|(?:or |and )?half as much damage on a success(?:ful (?:one|save))?"
        r"|on a success(?:ful save)?, (?:it|the \w+|a creature) takes (?:only )?half (?:as much |the )?damage[^.]*"
    )
    for _ in after.take_each(r"on a fail(?:ed save|ure)|first failure:"):
        pass
    keys = read_outcome(after.part(after.start, end.start() if end else None))
    for effect in keys.get("effects", ()) if up_to else ():
        effect["up_to"] = up_to
    if half:
        keys["damage"] = [damage | {"on_miss": "half"} for damage in keys.get("damage", ())]
    if after.take(_SAFE_FOR_A_DAY):
        keys["safe_for"] = "1 day"
    return {"against": f"{attribute[:3]} save", "dc": int(dc)} | keys


def _reach(prose: Prose) -> Keys:
    """Whom a save is asked of. What it needs of them, the bot leaves to the GM's choice of targets."""
    keys: Keys = {}
    text = prose.written.lower()
    near = re.search(rf"within (\d+) {FEET}", text)
    shape = next((form.format(*found.groups()) for key, form in _SHAPES.items() if (found := re.search(key, text))), "")
    if shape or re.search(r"\b(?:each|any) (?!of)", text):
        keys["area"] = True
        if not shape and near and re.search(r"\b(?:each|any) [^.]*within", text):
            shape, near = f"emanation {near[1]}", None
    if shape:
        keys |= {"shape": shape, "feet": 0}
    if near:
        keys["feet"] = int(near[1])
    if size := re.search(rf"one ({SIZES}) or smaller", text):
        keys["up_to"] = size[1]
    if re.search("isn't an undead|non-undead", text):
        keys["affects"] = _all_but("undead")
    elif kinds := re.search(rf"(?:one|each|any) ((?:{_TYPES})(?: (?:and|or) (?:{_TYPES}))*)\b", text):
        keys["affects"] = re.findall(_TYPES, kinds[1])
    needs = re.findall("|".join(CONDITIONS), text.rpartition(": dc")[2]) if ": dc" in text else []
    if needs:
        keys["target_must_be"] = [each.title() for each in needs]
    if needs := [*([f"{size[1]} or smaller"] if size else []), *([listing(needs, "or")] if needs else [])]:
        keys["summary"] = f"Its target must be {' and '.join(needs)}."
    for sentence in prose.sentences():
        is_aim = sentence.find(r": dc \d|(?:each|any|one) (?:creature|target)|foot (?:cone|line)|explodes when it dies")
        if is_aim:
            save = sentence.find(_SAVE_2024)
            sentence.part(save.end() if save else sentence.start).take_all()
    return keys
