"""What games differ in. Each is a folder of rules/games, whose game.py has a subclass of Game."""

import inspect
import random
import tomllib
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from rules.character.career import adjust_score
from rules.character.effect import Effect
from rules.character.model import Character, Item, MemberTerms
from rules.character.sheet import Sheet
from rules.content.abilities import Ability, Cost
from rules.content.book import Book, built_in_book
from rules.content.entries import Spell
from rules.content.equipment import Armor, Weapon
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.content.pasted import Reading
from rules.content.wares import Ware
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
from rules.engine.events import Checked, Event
from rules.engine.game_help import GameHelp
from rules.engine.monster import MonsterProfile
from rules.engine.rolls import die, roll_check
from rules.engine.sheet_text import SheetText
from rules.engine.use import Use
from rules.errors import RuleError
from rules.scores.attributes import ATTRIBUTE_INDEX


class Game:
    name: ClassVar[str]
    """As it is stored, and typed in /campaign set."""
    title: ClassVar[str]
    sheet_class: ClassVar[type[Sheet]] = Sheet
    text_class: ClassVar[type[SheetText]] = SheetText
    character: ClassVar[type[CharacterProfile[Any]]] = CharacterProfile
    """A character's numbers and actions in play."""
    monster: ClassVar[type[MonsterProfile]] = MonsterProfile
    fixed_settings: ClassVar[Mapping[str, object]] = {"level": 1}
    """Campaign settings that mean nothing in this game, each with the value that it keeps."""
    awards: ClassVar[tuple[str, ...]] = ("xr",)
    """The options of /gm award that it takes. The first is what /fight end gives."""
    award_advice: ClassVar[str] = ", to spend with `/train`"
    """It follows the words of a fight's award."""
    usual_settings: ClassVar[Mapping[str, object]] = {}
    """Those that it brings, unless the GM says otherwise."""
    ability_headings: ClassVar[Mapping[Cost, str]] = {}
    """A stat block's headings, by what its abilities take of a turn. One may name `{legendary}`."""
    regeneration_stops = "unless finished by {}"
    """How a monster's entry words its `stopped_by`."""
    pasted_layout: ClassVar[str] = ""
    """Which stat blocks `read_stat_block` takes. Empty if it takes none."""

    @property
    def folder(self) -> Path:
        """Where its data files are."""
        return Path(inspect.getfile(type(self))).with_name("data")

    @property
    def book(self) -> Book:
        """Its built-in entries, read when they are first needed."""
        return built_in_book(self.name, self.folder)

    @cached_property
    def help(self) -> GameHelp:
        """From the help.toml beside its data folder."""
        return GameHelp.model_validate(tomllib.loads(self.folder.with_name("help.toml").read_text(encoding="utf-8")))

    def sheet(self, book: Book, character: Character, terms: MemberTerms | None = None) -> Sheet:
        """`book` is this game's, with any packs over it."""
        return self.sheet_class(book, character, terms)

    def award(self, sheet: Sheet, xr: int) -> Character:
        raise RuleError("This game has no awards. After a level, players raise their numbers with /character set.")

    def worth(self, book: Book, foes: Sequence[Monster]) -> int:
        """The award that beating them earns, to be shared. 0 in a game whose GM decides that."""
        return 0

    def difficulty(self, book: Book, party: Sequence[Sheet], foes: Sequence[Monster]) -> str:
        """A line of markdown on how its book rates a fight, if it does."""
        return ""

    def milestones(self, before: Sheet, after: Sheet) -> list[str]:
        """For the campaign's log: the awards and levels that one edit gave, each as words to follow a name."""
        awarded = sum(
            step.amount for step in after.character.career[len(before.character.career) :] if step.kind == "award"
        )
        return [f"was awarded {awarded} XR"] if awarded else []

    def caught_up(self, sheet: Sheet, party: Sequence[Sheet]) -> tuple[Character, str]:
        """A blank character that replaces a dead one, brought up to the party. With words such as `at level 3`."""
        return sheet.character, ""

    def award_level(self, sheet: Sheet, level: int) -> Character:
        """For a game whose `awards` include `level`."""
        raise RuleError("This game has no levels to award.")

    def adjust(self, sheet: Sheet, what: str, value: int) -> tuple[Character, str, int]:
        """A GM sets something at no cost. Returns the character, the thing's name and its old value."""
        if ability := ATTRIBUTE_INDEX.get(what):
            return adjust_score(sheet, ability, value)
        raise RuleError(
            f"{sheet.name} has scores only, so only an ability can be adjusted. Its player has /character set."
        )

    def adjustable(self, sheet: Sheet, text: str) -> dict[str, str]:
        """What `adjust` takes that fits half-typed text, each with a gloss."""
        return dict.fromkeys(ATTRIBUTE_INDEX.suggest(text), "")

    def imported(self, book: Book, character: Character) -> Character:
        """A character from a file, put right where its player could have edited it in their favour."""
        return character

    def macros_to_export(self, macros: Mapping[str, str]) -> dict[str, str]:
        """Those of its player's that a character needs."""
        return {}

    def require_wearable(self, sheet: Sheet, item: Item) -> None:
        """Refuses an item that has just been put on, if the character cannot wear it."""

    def ware_facts(self, book: Book, ware: Ware) -> dict[str, str]:
        """For /lookup, where its magic items have other rules than the usual ones."""
        return {}

    def arms_facts(self, book: Book, entry: Weapon | Armor) -> dict[str, str]:
        """For /lookup, where its weapons and armor have other figures than the usual ones."""
        return {}

    def stat_block(self, monster: Monster) -> list[str]:
        """Lines for a GM. The first has the figures that matter most."""
        return [f"HP {monster.hp} · AC {monster.ac}"]

    def unlisted_modifiers(self, monster: Monster) -> Sequence[Modifier]:
        """Those of a monster's that `stat_block` does not give."""
        return monster.all_modifiers

    def read_stat_block(self, book: Book, text: str) -> Reading:
        """A monster from pasted text. It refuses one that cannot be read, and names the line."""
        raise RuleError("This game has no stat blocks to paste. Fill in the form of /homebrew new instead.")

    def spell_facts(self, spell: Spell) -> Mapping[str, object]:
        """For /lookup, by their labels. Empty ones are left out."""
        keys = {"casting time": spell.casting_time, "range": spell.range, "duration": spell.duration}
        return {self.book.vocabulary.tier: str(spell.tier), **keys}

    def spell_prices(self, spell: Spell) -> str:
        """Of the items that hold it."""
        return ""

    def tier_name(self, spell: Spell, tier: int) -> str:
        return f"{self.book.vocabulary.tier.title()} {tier}"

    def only_rolls_unaimed(self) -> bool:
        """Whether what has no target is only rolled. If not, saves are left to the table, and concentration begins."""
        return True

    def attacker_rolls(self, attacker: Creature, target: Creature) -> bool:
        """Between two fixed numbers: whether the attack is rolled, or else the defence."""
        return True

    def at_range(self, ability: Ability, feet: int) -> tuple[Modifier, ...]:
        """What a distance does to an attack. It refuses one that is too far."""
        if ability.feet is not None and feet > (most := max(ability.long_feet or ability.feet, 5)):
            raise RuleError(f"That reaches {most} ft at most, and the target is {feet} ft away.")
        is_long = ability.feet is not None and feet > max(ability.feet, 5)
        return (Modifier("attack", source="long range", how="disadvantage"),) if is_long else ()

    def finds_an_image(self, images: int, rng: random.Random) -> bool:
        """Whether an attack on a creature with so many mirror images strikes one of them."""
        return die(images + 1, rng) > 1

    def dispelling(self, actor: Creature, use: Use, most: int, rng: random.Random) -> tuple[Event, int]:
        """Its check, and the highest tier that it ends: its own, or one whose DC of 10 + the tier is reached."""
        own = Modifier("d20", use.values.get("mod", 0), "casting modifier")
        check = roll_check(actor.profile.stats.of("checks", "reroll ones", base=[own]), None, rng)
        return Checked(actor, "a check to dispel", check), max(use.tier or 0, check.total - 10)

    def dispels(self, book: Book, effect: Effect, most: int, target: str, caster: str) -> bool:
        """Whether a dispelling that reaches tier `most` ends an effect. It always ends its caster's own spells."""
        return effect.tier is not None and (effect.tier <= most or effect.source == caster)

    def lasting_names(self, book: Book) -> list[str]:
        """The spells and powers that /effect add can put on a creature, beside the book's conditions."""
        return []

    def lasting_use(self, book: Book, maker: Creature | None, name: str) -> Use | None:
        """One of those by its name, with its maker's numbers."""
        return None
