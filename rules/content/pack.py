"""A pack: entries of every kind. A game's own data is read as its first one."""

import csv
import json
import tomllib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field

from rules.content.abilities import Ability, BasicAction
from rules.content.boosts import Boost
from rules.content.entries import SkillRow, Spell
from rules.content.equipment import Armor, AttackOption, Goods, Weapon, WeaponProperty
from rules.content.features import Background, CharacterClass, Feat, Subclass
from rules.content.layered import layered
from rules.content.monsters import TABLES_FILE, Monster
from rules.content.outcomes import EffectSpec
from rules.content.races import Race
from rules.content.seeds import Seed
from rules.content.vocabulary import Vocabulary
from rules.errors import RuleError
from rules.model import Model
from rules.scores import cost_tables
from rules.scores.cost_tables import TOP_SCORE, CostTable

T = TypeVar("T")
_COST_TABLES = Path(cost_tables.__file__).with_suffix(".toml")
_Named = Annotated[
    dict[str, T],
    BeforeValidator(lambda entries: {name: {"name": name, **fields} for name, fields in entries.items()}),
    Field(default_factory=dict),
]
"""Tables that each take their heading as `name`."""


Section = Literal[
    "point_buy",
    "races",
    "seeds",
    "skills",
    "spells",
    "weapons",
    "armor",
    "goods",
    "effects",
    "monsters",
    "classes",
    "subclasses",
    "backgrounds",
    "feats",
]
Sections = Mapping[str, Mapping[str, str]]
"""A server's own entries as they are stored: by section and name, each as JSON text."""
MODELS: dict[str, type[Model]] = {
    **{"point_buy": CostTable, "races": Race, "seeds": Seed, "skills": SkillRow, "spells": Spell, "weapons": Weapon},
    **{"armor": Armor, "goods": Goods, "effects": EffectSpec, "monsters": Monster},
    **{"classes": CharacterClass, "subclasses": Subclass, "backgrounds": Background, "feats": Feat},
}
"""The sections that a server can add to."""


class Aliases(Model):
    skills: dict[str, str] = Field(default_factory=dict)
    items: dict[str, str] = Field(default_factory=dict)


class Specialties(Model):
    """For a feat that is taken for one of a fixed set of things."""

    among: Literal["school of magic", "weapon", "crossbow"]
    requires: str = ""
    """In place of the feat's own requirements. It may name `{specialty}`."""


class Pack(Model):
    point_buy: _Named[CostTable]
    races: _Named[Race]
    seeds: _Named[Seed]
    skills: _Named[SkillRow]
    spells: _Named[Spell]
    weapons: _Named[Weapon]
    armor: _Named[Armor]
    goods: _Named[Goods]
    effects: _Named[EffectSpec]
    monsters: _Named[Monster]
    monster_texts: dict[str, str] = Field(default_factory=dict)
    """A game's own monsters, as JSON. They take much memory and a worker needs few, so each is parsed at first use."""
    classes: _Named[CharacterClass]
    subclasses: _Named[Subclass]
    backgrounds: _Named[Background]
    feats: _Named[Feat]
    powers: dict[str, Ability] = Field(default_factory=dict)
    """By the name of their skill."""
    actions: dict[str, BasicAction] = Field(default_factory=dict)
    properties: dict[str, WeaponProperty] = Field(default_factory=dict)
    attack_options: dict[str, AttackOption] = Field(default_factory=dict)
    specialties: dict[str, Specialties] = Field(default_factory=dict)
    metamagic: _Named[Boost]
    vocabulary: Vocabulary = Vocabulary()
    aliases: Aliases = Aliases()
    spell_slots: tuple[tuple[int, ...], ...] = ()
    pact_slots: dict[int, tuple[int, int]] = Field(default_factory=dict)
    experience: tuple[int, ...] = ()
    magic_prices: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    scrolls: tuple[tuple[int, int], ...] = ()
    xp_budgets: tuple[tuple[int, int, int], ...] = ()
    rating_xp: dict[float, int] = Field(default_factory=dict)
    languages: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    budgets: dict[str, int] = Field(default_factory=dict)
    xr_levels: dict[int, int] = Field(default_factory=dict)
    average_rolls: dict[str, Annotated[tuple[int, ...], Field(min_length=TOP_SCORE, max_length=TOP_SCORE)]] = Field(
        default_factory=dict
    )


def stored_entry(section: str, texts: Mapping[str, str], name: str) -> Any:
    try:
        return MODELS[section].model_validate(json.loads(texts[name]) | {"name": name})
    except (ValueError, TypeError):
        raise RuleError(f"The homebrew entry {name} is damaged. A GM can mend it with /homebrew add.") from None


def _read(path: Path) -> dict[str, Any]:
    """In a CSV file, an empty cell takes the model's default."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".toml":
        return tomllib.loads(text)
    rows = csv.DictReader(text.splitlines())
    return {row["name"]: {column: cell for column, cell in row.items() if cell} for row in rows}


def _built_in_monster(texts: Mapping[str, str], name: str) -> Monster:
    return Monster.model_validate({"name": name} | json.loads(texts[name]))


def read_built_in(folder: Path) -> Pack:
    """Each file holds the key that it is named for, but tables.toml has several. Every game has the cost tables."""
    sections = {path.stem: _read(path) for path in folder.glob("*.*") if path != TABLES_FILE}
    monsters = sections.pop("monsters", {}) | sections.pop("more_monsters", {})
    texts = {name: json.dumps(fields, separators=(",", ":")) for name, fields in monsters.items()}
    goods = sections.setdefault("goods", {})
    goods |= {name: goods.get(name, {}) | more for name, more in sections.pop("more_goods", {}).items()}
    pack = Pack.model_validate({**_read(_COST_TABLES), **sections.pop("tables", {}), **sections})
    return pack.but(monsters=layered({}, texts, partial(_built_in_monster, texts)), monster_texts=texts)
