"""Multiattack, and other actions that are made of a monster's other actions."""

import re
from collections.abc import Sequence

from rules.content.pasted import Keys
from rules.games.fifth_edition.stat_blocks.layout import Paragraph
from rules.games.fifth_edition.stat_blocks.prose import NUMBERS, Prose
from rules.names import any_number, listing

_ANY_SPELL = "Spellcasting"
_COUNT = "|".join(NUMBERS) + r"|\d"
_MOVES = r"^SELF (?:can )?(?:moves?|fly|flies) up to (half )?its speed(?: without provoking opportunity attacks)?, and"


def _count(word: str) -> int:
    return NUMBERS.get(word) or int(word)


class _Actions:
    """The actions that a paragraph can name."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self._names = {any_number(each.name): each.name for each in reversed(paragraphs)}
        stems = sorted((each.name.lower().removesuffix("s") for each in paragraphs), key=len, reverse=True)
        self._one = rf"\b(?:{'|'.join(map(re.escape, stems))})s?\b"
        self.pattern = rf"{self._one}(?:(?:,| or|, or) (?:its )?{self._one})*"
        """One of them, or a choice of several."""

    def named(self, text: str) -> list[str]:
        return [self._names[key] for each in re.findall(self._one, text) if (key := any_number(each)) in self._names]

    def attacks(self, made: str) -> list[str]:
        kind = re.compile(rf"[a-z ]*{made}[a-z ]* attack(?: roll)?:")
        return [each.name for each in self._paragraphs if kind.match(each.line.text.lower())]


def read_series(paragraph: Paragraph, prose: Prose, every: Sequence[Paragraph]) -> dict[str, Keys]:
    """Where there is a choice it takes the first, and the summary gives the others."""
    others = [each for each in every if each is not paragraph and each.takes in ("action", "bonus")]
    is_multiattack = paragraph.name.lower() == "multiattack"
    if not (others and prose.written) or prose.find(r"saving throw|attack(?: roll)?:") or paragraph.takes == "nothing":
        return {}
    if not is_multiattack and not prose.find(r"^SELF (?:makes|uses (?!spellcasting))|, and it makes one"):
        return {}
    actions, notes = _Actions(others), []
    spells = re.findall(r"to cast ([A-Z][\w' ]*?)(?= \(| or |[.,])", prose.written)
    named = [*actions.named(prose.written.lower()), *spells]
    if swap := prose.take(r"it can replace (\w+|the [a-z ]+?) attacks? with (?:a use of |an? )([^.]*)"):
        what = re.sub(r"\([AB]\) |Spellcasting to cast | if available| attack", "", prose.part(*swap.span(2)).written)
        notes.append(f"{what} may take the place of {prose.part(*swap.span(1)).written}.")
    sentences = prose.sentences()
    usual = prose.part(prose.start, next((each for each in sentences if each.find(r"\bmakes?\b")), sentences[0]).end)
    if limit := usual.find(r", (?:only one|each) of which"):
        usual = usual.part(usual.start, limit.start())
    if other := usual.find(rf"\bor (?=(?:it )?(?:makes|uses) |(?:{_COUNT}) )"):
        steps = _steps(usual.part(other.end()), actions, notes)
        notes += [f"Or else: {series_text(steps)}."] if steps else []
        named = [each for each in named if each not in steps]
        usual = usual.part(usual.start, other.start())
    if not (steps := _steps(usual, actions, notes)):
        return {}
    if moves := prose.take(_MOVES):
        notes.append(f"Moves {'half' if moves[1] else 'all of'} its speed first.")
    for _ in prose.take_each(
        r"SELF (?=can |makes|uses|\0|either)|\b(?:makes?|either|uses|if available|if it can|attacks?)\b"
    ):
        pass
    stand_ins = [each for each in named if each not in steps and not (spells and each == _ANY_SPELL)]
    keys = {"series": steps, "stand_ins": stand_ins if is_multiattack else [], "summary": " ".join(notes)}
    return {paragraph.name: {key: each for key, each in keys.items() if each}}


def _steps(prose: Prose, actions: _Actions, notes: list[str]) -> list[str]:
    if prose.find(rf"attacks ?[:—-] ?(?:{_COUNT}) "):
        prose.take(rf"(?:{_COUNT}) (?:melee |ranged )?attacks ?[:—-]")
    shapes = (
        rf"\b(?P<count>{_COUNT}) (?:other |melee |ranged )?attacks?,? (?:using|(?:either )?with its) "
        rf"(?P<names>{actions.pattern}"
        r"(?: and [a-z ]+(?= in any))?)(?: in any combination)?",
        rf"\b(?P<count>{_COUNT}) (?:with its |to )?(?P<names>{actions.pattern})(?: attacks?)?",
        rf"\b(?:uses|can use) (?:either |its )?(?P<names>{actions.pattern})(?P<twice> twice)?(?: to cast [^.]*)?",
        rf"\b(?P<count>{_COUNT}) (?P<made>melee|ranged|)(?: weapon)? ?attacks?(?! with)",
    )
    found = sorted((each for shape in shapes for each in prose.take_each(shape)), key=lambda each: each.start())
    steps: list[str] = []
    for each in found:
        parts = each.groupdict()
        names = actions.named(parts["names"]) if "names" in parts else actions.attacks(parts["made"])
        if not names:
            continue
        steps += names[:1] * (_count(parts["count"]) if "count" in parts else 1 + bool(parts["twice"]))
        if " to cast " in each[0]:
            steps[-1] = prose.part(each.start() + each[0].index(" to cast ") + 9, each.end()).written
        if names[1:]:
            notes.append(f"{listing(names[1:], 'or')} may stand in for {names[0]}.")
    return steps


def series_text(steps: Sequence[str]) -> str:
    return ", ".join(name + f" ×{steps.count(name)}" * (steps.count(name) > 1) for name in dict.fromkeys(steps))


def drop_missing(abilities: dict[str, Keys]) -> None:
    """A step such as Spellcasting is no one ability, so the table chooses it."""
    spells = [name for name, each in abilities.items() if "casts" in each and "takes" not in each]
    for ability in abilities.values():
        if named := ability.pop("stand_ins", ()):
            every = [each for name in named for each in (spells if name == _ANY_SPELL else [name])]
            if actions := [each for each in every if each in abilities and "takes" not in abilities[each]]:
                ability["stand_ins"] = list(dict.fromkeys(actions))
        if missing := [step for step in ability.get("series", ()) if step not in abilities]:
            ability["series"] = [step for step in ability["series"] if step in abilities]
            ability["by_hand"] = f"{ability.get('by_hand', '')} Also uses {listing(missing)}.".strip()
