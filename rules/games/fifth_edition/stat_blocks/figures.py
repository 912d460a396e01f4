"""The top of a stat block: size, type, AC, hit points, speeds, scores, defences, senses and challenge rating."""

import re
from typing import get_args

from rules.content.outcomes import CreatureType
from rules.content.pasted import Keys, PastedLine, labelled
from rules.games.fifth_edition.stat_blocks.layout import SIZES
from rules.games.fifth_edition.stat_blocks.prose import CONDITIONS, DAMAGE_TYPES, FEET
from rules.scores.attributes import ATTRIBUTES

_LABELS = {
    "ac": r"^armou?r class|^ac",
    "initiative": "initiative",
    "hp": "hit points|hp",
    "speed": "^speed",
    "scores": r"^(?:(?:ability|stat|score|mod|save)\s+)*s ?tr(?:ength)?(?!\w| \+)",
    "saves": "^saving throws|^saves",
    "skills": "^skills",
    "vulnerable": "^(?:damage )?vulnerabilit(?:y|ies)",
    "resist": "^(?:damage )?resistances?",
    "immune": "^(?:damage |condition )?immunit(?:y|ies)",
    "senses": "^senses",
    "cr": "^challenge(?: rating)?|^cr",
    "other": "^languages?|^gear|proficiency bonus|^habitat|^treasure",
}
_NEEDED = {"ac": "Armor Class", "hp": "Hit Points", "scores": "the six scores", "cr": "Challenge or CR"}
_TITLES = {"ac": "AC", "hp": "HP", "vulnerable": "Vulnerabilities", "resist": "Resistances", "immune": "Immunities"}
_TYPES = "|".join(get_args(CreatureType))
_MUNDANE = re.compile(r"bludgeoning,? piercing,? and slashing (?:damage )?from non-?magical (?:attacks|weapons)([^;]*)")


def read_figures(kind: PastedLine, lines: list[PastedLine]) -> tuple[Keys, dict[str, PastedLine], list[PastedLine]]:
    """The monster's keys, the line that each came from, and what was not understood. `modifiers` is still a list."""
    keys: Keys = {**_kind(kind), "bonuses": {}, "modifiers": []}
    places: dict[str, PastedLine] = {}
    unread: list[PastedLine] = []
    whole = {line.number: line for line in lines}
    for label, (number, text) in labelled(lines, _LABELS):
        places[label] = whole[number]
        try:
            left = _read(label, text.lower(), keys)
        except ValueError as error:
            raise whole[number].fault(str(error)) from None
        if left := left.strip(" ,;.-—"):
            unread.append(PastedLine(number, f"{_TITLES.get(label, label.title())}: {left}"))
    for label, name in _NEEDED.items():
        if label not in places:
            raise lines[-1].fault(f"the figures end here, without {name}")
    return keys, places, unread


def _kind(line: PastedLine) -> Keys:
    found = re.match(rf"({SIZES})\b.*?\b({_TYPES})s?\b(?: ?\(([^)]*)\))?", line.text.lower().replace("ities", "ity"))
    if not found:
        raise line.fault("expected a size and a type, such as Medium Humanoid")
    subtypes = [each.strip() for each in (found[3] or "").split(",") if each] + ["swarm"] * ("swarm" in found[0])
    return {"size": found[1], "type": found[2], "subtypes": subtypes}


def _need(pattern: str, text: str, example: str) -> re.Match[str]:
    if found := re.match(pattern, text):
        return found
    raise ValueError(f"expected something like {example}")


def _read(label: str, text: str, keys: Keys) -> str:
    """Returns what is left of the text."""
    match label:
        case "ac":
            found = _need(r"(\d+)\b(?: ?\(\D*\))?", text, "AC 15")
            keys["ac"] = int(found[1])
            return text[found.end() :]
        case "hp":
            found = _need(r"(\d[\d,]*)\b(?: ?\((\d+) ?d[^)]*\))?", text, "HP 11 (2d8 + 2)")
            keys |= {"hp": int(found[1].replace(",", ""))} | ({"hit_dice": int(found[2])} if found[2] else {})
            return text[found.end() :]
        case "initiative":
            keys["bonuses"]["initiative"] = int(_need(r"[+-]? ?\d+", text, "Initiative +2")[0].replace(" ", ""))
        case "cr":
            keys["cr"] = _need(r"1/[248]\b|\d+(?:\.\d+)?(?![\d/])", text, "CR 1/2")[0]
            keys["cr"] = int(keys["cr"]) if keys["cr"].isdecimal() else keys["cr"]
            if worth := re.search(r"xp (\d[\d,]*)|(\d[\d,]*) ?xp", text):
                keys["xp"] = int((worth[1] or worth[2]).replace(",", ""))
        case "scores":
            _scores(text, keys)
        case "saves" | "skills":
            bonus = r"([a-z][a-z ]*?) ?([+-]) ?(\d+)"
            for name, sign, amount in re.findall(bonus, text):
                keys["bonuses"][f"{name[:3]} save" if label == "saves" else name] = int(sign + amount)
            return re.sub(bonus, "", text)
        case "speed" | "senses":
            return _distances(label, text, keys)
        case "vulnerable" | "resist" | "immune":
            return _defences(label, text, keys["modifiers"])
    return ""


def _scores(text: str, keys: Keys) -> None:
    """Each score may be followed by its modifier, and that by its save."""
    numbers = [int(each.replace(" ", "")) for each in re.findall(r"(?:[+-] ?)?\d+", text)]
    step, over = divmod(len(numbers), len(ATTRIBUTES))
    if over or step not in (1, 2, 3) or not all(1 <= score <= 30 for score in numbers[::step]):
        raise ValueError("expected six scores from 1 to 30, from Str to Cha")
    keys["scores"] = numbers[::step]
    if step == 3:
        for attribute, score, save in zip(ATTRIBUTES, keys["scores"], numbers[2::3], strict=True):
            if save != score // 2 - 5:
                keys["bonuses"][f"{attribute} save"] = save


def _distances(label: str, text: str, keys: Keys) -> str:
    left = []
    kinds = "fly|swim|climb|burrow|walk|darkvision|blindsight|tremorsense|truesight"
    for part in re.split(r"[,;] ?(?![^()]*\))", re.sub(r"passive perception:? \d+", "", text)):
        found = re.fullmatch(rf"({kinds})? ?(\d+) ?{FEET}?(?: ?\((?:hover|blind beyond this radius)\))? ?(.*)", part)
        if not found or "only" in part:
            left.append(part)
            continue
        if found[1] in (None, "walk"):
            keys["speed"] = int(found[2])
        else:
            keys.setdefault("speeds" if label == "speed" else label, {})[found[1]] = int(found[2])
        left.append(part if found[3] else "")
    return ", ".join(filter(None, left))


def _defences(how: str, text: str, modifiers: list[str]) -> str:
    left = []
    if mundane := _MUNDANE.search(text):
        metals = re.findall("silver|adamantine", mundane[1])
        modifiers.append(f"{how} weapons unless {' or '.join(['magic', *metals])}")
    for part in re.split(r" ?[,;] ?(?:and )?", _MUNDANE.sub("", text)):
        word = part.partition(" (")[0]
        if word in (*DAMAGE_TYPES, *CONDITIONS):
            modifiers.append(f"{how} {word}")
        if part not in (*DAMAGE_TYPES, *CONDITIONS):
            left.append(part)
    return ", ".join(filter(None, left))
