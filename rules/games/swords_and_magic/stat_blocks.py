"""Reads a monster as the book and its adventure print one: a name, labelled figures, and a line for each skill."""

import re
from typing import get_args

from rules.content.book import Book
from rules.content.outcomes import CreatureType, Size
from rules.content.pasted import Keys, PastedLine, Reading, checked_reading, joined, labelled, plain_lines

_LABELS = {"cr": "^cr", "role": "role(?=:)", "type": "type(?=:)", "stats": "stats(?=:)", "dcs": "ability dcs?(?=:)"}
_STATS = {
    "stats": (
        r"hp (\d+), ac (\d+), attack (\d+), damage (\d+), saves (\d+) ?/ ?(\d+)",
        "HP 9, AC 15, Attack 17, Damage 7, Saves 15/11",
    ),
    "dcs": (r"primary (\d+), secondary (\d+)", "Primary 12, Secondary 9"),
}
_KEYS = {"stats": ("hp", "ac", "attack", "damage", "good_save", "poor_save"), "dcs": ("primary_dc", "secondary_dc")}
_TITLE = re.compile(r"(?P<name>[A-Z][^:.(]{1,50}?)(?P<notes>(?: ?\([^()]*\)| DC \d+)*)(?::|$) ?(?P<text>.*)")
_SAVES = {"fort": "fortitude", "ref": "reflexes", "will": "will"}
_MAX_SUMMARY = 300
_GUARDS = {
    r"(?:immun(?:e|ity)) to ({types})\b": "immune {}",
    r"vulnerab(?:le|ility) to ({types})\b": "vulnerable {}",
    r"resistance to ({types})\D*(\d+)": "resist {} {}",
    r"damage reduction\D*(\d+) ?/ ?(\w+)\.?$": "resist weapons {} unless {}",
    r"spell resistance\D*(\d+)": "resist spells {}",
}


def read_stat_block(book: Book, text: str) -> Reading:
    lines = plain_lines(text)
    first = next((at for at, line in enumerate(lines) if re.match(r"cr\b", line.text, re.IGNORECASE)), 0)
    if not first:
        raise lines[min(1, len(lines) - 1)].fault("a stat block begins with its name, and then a line such as CR: 2")
    end = next((at for at, line in enumerate(lines) if line.text.lower().startswith("skills:")), len(lines))
    keys: Keys = {"abilities": {}, "modifiers": []}
    places: dict[str, PastedLine] = {}
    whole = {line.number: line for line in lines}
    for label, (number, figure) in labelled(lines[first:end], _LABELS):
        found = _figure(label, figure.lower(), whole[number])
        keys |= found
        places |= dict.fromkeys(found, whole[number])
    unread = lines[: first - 1]
    for line in _skills(lines[end:]):
        if re.match(r"cr:", line.text, re.IGNORECASE):
            raise line.fault("this looks like a second monster. Paste one at a time")
        if not (title := _TITLE.fullmatch(line.text)):
            unread.append(line)
        elif not _trait(book, title, keys):
            places[title["name"]] = line
            keys["abilities"][title["name"]], is_whole = _ability(book, title)
            unread += [] if is_whole else [line]
    keys["modifiers"] = ", ".join(keys["modifiers"])
    return checked_reading(
        lines[first - 1], {key: each for key, each in keys.items() if each or each == 0}, unread, places
    )


def _figure(label: str, text: str, line: PastedLine) -> Keys:
    if label in _STATS:
        pattern, example = _STATS[label]
        if not (found := re.fullmatch(pattern.replace(", ", "[,;]? ?").replace(" (", ":? ?("), text)):
            raise line.fault(f"expected something like {example}")
        return dict(zip(_KEYS[label], map(int, found.groups()), strict=True))
    if label != "type":
        return {label: int(text) if text.isdecimal() else text}
    size, _, rest = text.partition(" ")
    kind, _, subtypes = rest.partition("(")
    types = [each for each in get_args(CreatureType) if kind.strip() and each.startswith(kind.strip())]
    if size not in get_args(Size) or not types:
        raise line.fault("expected a size and a type, such as Large Giant")
    return {"size": size, "type": types[0], "subtypes": re.findall(r"[a-z][a-z -]*", subtypes)}


def _skills(lines: list[PastedLine]) -> list[PastedLine]:
    """A line that does not begin with a skill's name goes on from the one before."""
    groups: list[list[PastedLine]] = []
    for number, text in lines:
        if text := re.sub(r"(?i)^skills: ?", "", text):
            title = _TITLE.fullmatch(text)
            if not groups or (title and (":" in text or len(text.split()) <= 4)):
                groups.append([])
            groups[-1].append(PastedLine(number, text))
    return [joined(group) for group in groups]


def _trait(book: Book, title: re.Match[str], keys: Keys) -> bool:
    """Whether it is one of those that become the monster's own figures."""
    name, text, types = title["name"].lower(), title["text"].lower(), "|".join(book.vocabulary.damage_types)
    if found := re.fullmatch(r"(regeneration|fast healing) (\d+)", name):
        stopped_by = re.findall(types, text) if "normal" in text else []
        keys |= {"regenerates" if found[1] == "regeneration" else "heals": int(found[2]), "stopped_by": stopped_by}
        return bool(stopped_by or not text)
    for pattern, modifier in _GUARDS.items():
        if " and " not in name and (found := re.match(pattern.format(types=types), f"{name} {text}".strip())):
            keys["modifiers"].append(modifier.format(*found.groups()))
            return True
    return False


def _ability(book: Book, title: re.Match[str]) -> tuple[Keys, bool]:
    """Also whether that is all of it: one sentence that the bot applies. Its text is kept as the summary."""
    notes, text = title["notes"].lower(), title["text"].lower()
    keys: Keys = {"summary": title["text"][:_MAX_SUMMARY]}
    if use := [each for each in re.findall(r"\(([^()]*)\)", notes) if each not in ("ex", "su", "sp")]:
        keys["use"] = use[-1][:40]
    if daily := re.search(r"(\d+)/day", notes):
        keys["uses"] = daily[1]
    if save := re.search(r"\b(fort|ref|will)(?:itude|lex(?:es)?|\b(?= (?:save|dc|negates|half)))", text):
        keys["against"] = _SAVES[save[1]]
        keys |= {"dc": int(dc[1])} if (dc := re.search(r"dc (\d+)", f"{notes} {text}")) else {}
    keys |= {"when": "hit"} if "on hit" in notes and save else {}
    dice, types = r"(\d+d\d+(?:\+\d+)?)", "|".join(book.vocabulary.damage_types)
    if save and (hurts := re.search(rf"{dice} (?:points of )?({types})\b(?! damage (?:per|every|each))", text)):
        keys["damage"] = [{"dice": hurts[1], "type": hurts[2]} | ({"on_miss": "half"} if "half" in text else {})]
    if shape := re.search(r"(\d+)[ -](?:ft\.?|foot)[ -](cone|line)", text):
        keys |= {"area": True, "shape": f"{shape[2]} {shape[1]}", "feet": 0}
    gains = re.search(r"\bor (?:be |become )?([a-z]+)(?: for ([0-9d+]+ (?:round|minute|hour|day)s?))?", text)
    if save and gains and (condition := book.effects.name_of(gains[1])):
        keys["effects"] = [{"name": condition} | ({"lasts": gains[2]} if gains[2] else {})]
    return keys, ("damage" in keys or "effects" in keys) and not re.search(r"(?<!ft)\. |;", text)
