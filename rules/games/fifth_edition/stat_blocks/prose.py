"""A paragraph's text, from which readers take the phrases that they understand. What is left was not understood."""

import re
from collections.abc import Iterator
from copy import copy

from rules.content.pasted import Keys
from rules.scores.attributes import NAMES

DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic"),
    *("piercing", "poison", "psychic", "radiant", "slashing", "thunder"),
)
CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible"),
    *("paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
)
NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
ATTRIBUTE = "|".join(name.lower() for name in NAMES.values())
_DICE = r"\d+ ?d\d+(?: ?[+-] ?\d+)?"
AMOUNT = rf"(?:\d+ ?\({_DICE}\)|{_DICE}|\d+)"
DAMAGE = rf"({AMOUNT}) ({'|'.join(DAMAGE_TYPES)}) damage"
FEET = r"(?:ft\b\.?|feet|foot)"
_TAKEN, _OUTSIDE = "\0", "\1"
_SENTENCE_END = re.compile(r"(?<!\bft)\.(?: |$)|(?<=\bft)\. (?=[A-Z0-9])")
_FILLER = re.compile(
    r"\b(?:and|or|but|plus|also|then|the|a|an|it|its|that|is|be|becomes?|has|have|takes?|taking|can|must|target|targets"
    r"|creature|hit|failure|success|addition|in|which)\b|\W"
)


def dice_of(amount: str) -> str:
    """`7 (2d6 + 1)` is `2d6+1`."""
    return amount.rpartition("(")[2].strip(")").replace(" ", "")


def damage_of(found: re.Match[str], group: int = 1) -> Keys:
    """What `DAMAGE` matched, from this group on."""
    return {"dice": dice_of(found[group]), "type": found[group + 1]}


class Prose:
    """In a pattern, `SELF` stands for the creature, as in `the dragon`. Patterns are matched in lower case."""

    def __init__(self, text: str, name: str) -> None:
        self._text, self._left = text, [each.lower()[0] for each in text]
        self.start, self.end = 0, len(text)
        own = "|".join(map(re.escape, name.lower().split()))
        self._self = rf"(?:the (?!target\b|creature\b)[a-z-]+(?: (?:{own}))*|(?:{own})(?: (?:{own}))*)\b"

    def part(self, start: int, end: int | None = None) -> "Prose":
        """A stretch of it. What is taken from that is taken from this too."""
        part = copy(self)
        part.start, part.end = start, self.end if end is None else end
        return part

    def find(self, pattern: str) -> re.Match[str] | None:
        """`^` is the start of this stretch."""
        pattern = pattern.replace("SELF", self._self)
        pattern = re.sub(r"(?<!\[)\^", f"(?<![^{_OUTSIDE}])", pattern)
        text = _OUTSIDE * self.start + "".join(self._left[self.start : self.end])
        return re.compile(pattern).search(text, self.start)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.find(pattern):
            self._left[found.start() : found.end()] = _TAKEN * len(found[0])
        return found

    def take_each(self, pattern: str) -> Iterator[re.Match[str]]:
        while found := self.take(pattern):
            yield found

    def is_about_itself(self, found: re.Match[str]) -> bool:
        """Whether the creature is the subject of a phrase, as in `unless the hag is blinded`."""
        return bool(self.part(self.start, found.start()).find(r"(?:^|[,.] |\b(?:unless|until|while|if|and) )SELF $"))

    def take_all(self) -> None:
        self._left[self.start : self.end] = _TAKEN * (self.end - self.start)

    def sentences(self) -> list["Prose"]:
        ends = [found.end() for found in _SENTENCE_END.finditer(self._text, self.start, self.end)]
        spans = zip([self.start, *ends], [*ends, self.end], strict=True)
        return [self.part(start, end) for start, end in spans if start < end]

    @property
    def written(self) -> str:
        return self._text[self.start : self.end].strip()

    def unread(self) -> str:
        """The sentences of which something that matters is left."""
        left = "".join(self._left)
        return " ".join(each.written for each in self.sentences() if _FILLER.sub("", left[each.start : each.end]))
