"""Everything that XR can buy, under one type: skills, feats, spells, weapons and ability increases."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

from rules.content.entries import SkillRow, Spell
from rules.content.equipment import UNARMED, UNARMED_COMBAT, Weapon
from rules.content.layered import layered
from rules.errors import RuleError
from rules.names import Index, clean_name, fold, tidy, words
from rules.scores.attributes import ATTRIBUTE_INDEX, NAMES, Attribute
from rules.scores.cost_tables import TOP_SCORE

if TYPE_CHECKING:
    from rules.content.book import Book

Kind = Literal["core", "ability", "weapon", "ordinary", "extraordinary", "supernatural", "feat", "spell"]
HIT_DICE = "Hit Dice"
INCREASE = "Ability Score Increase"
MAX_SPECIALTY = 40
_FREE = SkillRow(name=INCREASE, cost_xr=0)
"""The six abilities are rolled like skills in every game, even where XR does not raise them."""


@dataclass(frozen=True, slots=True, eq=False)
class Skill:
    name: str
    kind: Kind
    cost: int
    """XR for one attempt to advance."""
    gain: str
    """What a success adds."""
    average_rolls: Sequence[int]
    """The attempts that it takes to reach each score from 1 to 20."""
    scored: bool = True
    row: SkillRow | None = None
    spell: Spell | None = None
    weapon: Weapon | None = None
    ability: Attribute | None = None
    specialty: str = ""
    requires: tuple[str, ...] = ()

    @property
    def base(self) -> str:
        """The name without its specialty."""
        return self.row.name if self.row else self.name

    @property
    def activated(self) -> bool:
        """It works only on an activation roll."""
        return self.row is not None and self.row.activation_roll

    def price(self, score: int) -> int:
        """XR for a score on a draft. Past 20 only a natural 20 advances."""
        if score <= 0:
            return 0
        return self.cost * (self.average_rolls[min(score, TOP_SCORE) - 1] + 20 * max(0, score - TOP_SCORE))

    def at(self, score: int) -> str:
        return f"{self.name} {score}" if self.scored else self.name


class Skills:
    """A book's skills, found by their names as typed or stored: `rapier`, `craft alchemy`, `Fly (self)`."""

    def __init__(self, book: "Book") -> None:
        self._book, self.rows = book, book.sections["skills"]
        base = book.base and book.base.skills
        spells, weapons = book.own("spells"), book.own("weapons")
        self._sources = {name: ("skills", name) for name in book.own("skills") if name != INCREASE}
        if INCREASE in book.own("skills") or not base:
            self._sources |= dict.fromkeys(NAMES.values(), ("skills", INCREASE))
        self._sources |= {name: ("weapons", name) for name in weapons if name != UNARMED}
        aliases = dict(book.aliases.skills) | {str(key): name for key, name in NAMES.items()}
        selfish = {spell.name: spell for spell in book.own_with("spells", "self_only")}
        for name in spells:
            forms = [f"{name} (spell)" if name in self.rows else name]
            if name in selfish and selfish[name].self_only == "yes":
                aliases[f"{name} (self)"] = name
            if (name in selfish and selfish[name].self_only == "optional") or (base and f"{name} (self)" in base.all):
                forms.append(f"{name} (self)")
            self._sources |= dict.fromkeys(forms, ("spells", name))
            if not base and name not in self.rows:
                aliases[f"{name} (spell)"] = name
        self.all: Mapping[str, Skill]
        self.index: Index[Skill]
        if base:
            self.all = layered(base.all, self._sources, self._make)
            gone = [form for form, (section, name) in self._sources.items() if book.is_withdrawn(section, name)]
            self.index = base.index.plus(self.all, self._sources, aliases, gone)
        else:
            self.all = {name: self._make(name) for name in self._sources}
            self.index = Index("skill", self.all, aliases)
        self.get = lru_cache(maxsize=1024 if base else 4096)(self._get)

    def _make(self, name: str) -> Skill:
        section, key = self._sources[name]
        entry = self.rows.get(key, _FREE) if key == INCREASE else self._book.sections[section][key]
        rolls = defaultdict(tuple, self._book.pack.average_rolls)
        if section == "weapons":
            return Skill(name, "weapon", entry.cost_xr, entry.advance_die, rolls[entry.advance_die], weapon=entry)
        if section == "spells":
            die = "1d6" if name == f"{key} (self)" else entry.advance_die
            return Skill(name, "spell", entry.cost_xr, die, rolls[die], spell=entry)
        if key == INCREASE:
            return Skill(name, "ability", entry.cost_xr, "1", rolls["1"], ability=ATTRIBUTE_INDEX.entries[name])
        return Skill(name, entry.kind, entry.cost_xr, "1", rolls["1"], entry.scored, entry, requires=entry.requires)

    @cached_property
    def ordinary(self) -> dict[str, str]:
        """The names of those that anyone can roll, each with its folded form."""
        book = self._book
        own, kept = book.own("skills"), book.base.skills.ordinary if book.base else {}
        others = {row.name for row in book.own_with("skills", "kind", but="ordinary") if row.kind != "ordinary"}
        names = (name for name in self.rows if (name not in others if name in own else name in kept))
        return {name: kept.get(name) or fold(name) for name in names if name not in self.index.withdrawn}

    def specialties(self, name: str) -> Index[str] | None:
        """For a feat that means nothing without one of a fixed set of specialties."""
        limit = self._book.pack.specialties.get(name)
        return self._specialties[limit.among] if limit else None

    @cached_property
    def _specialties(self) -> dict[str, Index[str]]:
        weapons = self._book.sections["weapons"]
        schools = sorted({school for spell in self._book.spells.values() for school in spell.school.split("|")})
        loading = [name for name, weapon in weapons.items() if self._book.rules_of(weapon).loading]
        every = {"school of magic": schools, "weapon": list(weapons), "crossbow": loading}
        return {kind: _choices(kind, names) for kind, names in every.items()}

    def find(self, text: str) -> Skill:
        return self.get(text) or self._find(text) or self.index.find(text)

    def split_score(self, text: str) -> tuple[str, int | None]:
        """A name that ends in a number, as a pack's may, is taken whole."""
        found = re.fullmatch(r"(.+?) ?(?:>=| |:|=) ?\+?([0-9]{1,9})", tidy(text))
        if found and ">=" in text:
            return found[1], int(found[2])
        if self.index.name_of(text):
            return text, None
        return (found[1], int(found[2])) if found and self.index.name_of(found[1]) else split_score(text)

    def _get(self, text: str) -> Skill | None:
        try:
            return self._find(text)
        except RuleError:
            return None

    def _find(self, text: str) -> Skill | None:
        if skill := self.index.get(text):
            if choices := self.specialties(skill.name):
                example = f"{skill.name} ({next(iter(choices.entries))})"
                raise RuleError(f"{skill.name} is taken for one {choices.kind}. Name it, as in: {example}.")
            return skill
        typed = tidy(text)
        if words(typed)[:3] == words(INCREASE):
            if len(words(typed)) == 3:
                raise RuleError("Name the ability to increase, as in: Strength 16.")
            return self.all[NAMES[ATTRIBUTE_INDEX.find(" ".join(words(typed)[3:]))]]
        for gap in reversed(list(re.finditer(r"[ ,:(]+", typed))):
            head, tail = self.index.get(typed[: gap.start()]), typed[gap.end() :]
            if head and head.row and head.row.repeatable:
                return self._specialised(head, tail)
            if head and head.spell and words(tail) == ["self"]:
                raise RuleError(f"{head.name} cannot be learned for yourself only. Take it as {head.name}.")
        return None

    def _specialised(self, skill: Skill, text: str) -> Skill:
        if choices := self.specialties(skill.name):
            specialty = choices.find(text.strip("() "))
        else:
            specialty = clean_name(re.sub(r"[()]", " ", text).strip(" ,:").lower(), "A specialty", MAX_SPECIALTY)
        if (limit := self._book.pack.specialties.get(skill.name)) and limit.requires:
            its_skill = UNARMED_COMBAT if specialty == UNARMED else specialty
            skill = replace(skill, requires=(limit.requires.format(specialty=its_skill),))
        return replace(skill, name=f"{skill.name} ({specialty})", specialty=specialty)


def _choices(kind: str, names: Collection[str]) -> Index[str]:
    """Packs may spell one school in two ways, which an index of the book's own names would refuse."""
    return Index[str](kind, {}).plus({name: name for name in names}, names, {}, ())


def split_score(text: str) -> tuple[str, int | None]:
    """`rapier 8` and `Rapier +8` as a name and a score."""
    found = re.fullmatch(r"(.*?[^\d\s,:=+−-])[\s,:=+]*([-−]?\d{1,9})[\s,.]*", tidy(text))
    return (found[1], int(found[2].replace("−", "-"))) if found else (text, None)


@lru_cache(maxsize=1024)
def requirements(skill: Skill) -> Sequence[tuple[str, int]]:
    """The abilities and skills that must be held, each with its least score."""
    parts = [requirement.split(">=") for requirement in skill.requires]
    return [(name, int(least[0]) if least else 1) for name, *least in parts]


def requirement_text(name: str, least: int) -> str:
    ability = ATTRIBUTE_INDEX.get(name)
    return f"{NAMES[ability] if ability else name} {least}" if least > 1 else name
