"""Fifth edition as a Game."""

import random
from collections.abc import Mapping, Sequence
from typing import ClassVar

from rules.character.campaign import STANDARD_ARRAY
from rules.character.effect import Effect
from rules.character.model import Character, Item
from rules.character.sheet import Sheet
from rules.content.abilities import Cost
from rules.content.book import Book
from rules.content.entries import Spell
from rules.content.equipment import Armor, Weapon
from rules.content.formulas import check_divisors
from rules.content.modifiers import Modifier
from rules.content.money import coins_text
from rules.content.monsters import Monster
from rules.content.pasted import Reading
from rules.content.wares import Ware, scroll_of
from rules.engine.creature import Creature
from rules.engine.game import Game
from rules.engine.rolls import die
from rules.engine.use import Use
from rules.games.fifth_edition import (
    career,
    carrying,
    dispelling,
    encounters,
    entry_text,
    equipment,
    lasting,
    stat_blocks,
)
from rules.games.fifth_edition.character import FifthCharacter
from rules.games.fifth_edition.monster import FifthMonster
from rules.games.fifth_edition.sheet import FifthSheet, fifth_sheet
from rules.games.fifth_edition.sheet_text import FifthText
from rules.games.fifth_edition.write_ins import described
from rules.names import fold


class FifthEdition(Game):
    name = "5e"
    title = "fifth edition"
    sheet_class = FifthSheet
    character = FifthCharacter
    monster = FifthMonster
    text_class = FifthText
    fixed_settings: ClassVar[Mapping[str, object]] = {"xr": 0, "encumbrance": False}
    awards = ("xp", "level")
    award_advice = ""
    usual_settings: ClassVar[Mapping[str, object]] = {"table": "5e", "array": STANDARD_ARRAY}
    ability_headings: ClassVar[Mapping[Cost, str]] = {
        **{"nothing": "Traits", "action": "Actions", "bonus": "Bonus actions", "reaction": "Reactions"},
        "legendary": "Legendary actions ({legendary} a round)",
    }
    regeneration_stops = "but not on its next turn after {} damage. It dies only if it then has 0 hit points"
    pasted_layout = "In the 2014 or the 2024 layout, from its name on"

    def finds_an_image(self, images: int, rng: random.Random) -> bool:
        """A d6 for each, and any of 3 or more."""
        return max(die(6, rng) for _ in range(images)) >= 3

    def dispels(self, book: Book, effect: Effect, most: int, target: str, caster: str) -> bool:
        return effect.tier is not None and effect.tier <= most and dispelling.is_a_spell_on(book, effect, target)

    def lasting_names(self, book: Book) -> list[str]:
        return lasting.names(book)

    def lasting_use(self, book: Book, maker: Creature | None, name: str) -> Use | None:
        return lasting.use_named(book, maker, name)

    def award(self, sheet: Sheet, xr: int) -> Character:
        return career.award_xp(fifth_sheet(sheet), xr)

    def award_level(self, sheet: Sheet, level: int) -> Character:
        return career.award_level(fifth_sheet(sheet), level)

    def worth(self, book: Book, foes: Sequence[Monster]) -> int:
        return encounters.worth(book, foes)

    def difficulty(self, book: Book, party: Sequence[Sheet], foes: Sequence[Monster]) -> str:
        return encounters.difficulty(book, [fifth_sheet(each).level for each in party], foes) if party and foes else ""

    def milestones(self, before: Sheet, after: Sheet) -> list[str]:
        return career.milestones(fifth_sheet(before), fifth_sheet(after))

    def caught_up(self, sheet: Sheet, party: Sequence[Sheet]) -> tuple[Character, str]:
        return career.caught_up(fifth_sheet(sheet), [fifth_sheet(each) for each in party])

    def require_wearable(self, sheet: Sheet, item: Item) -> None:
        carrying.require_attunable(FifthCharacter(fifth_sheet(sheet)), item)

    def ware_facts(self, book: Book, ware: Ware) -> dict[str, str]:
        return equipment.ware_facts(book, ware)

    def spell_prices(self, spell: Spell) -> str:
        return f"scroll {coins_text(scroll_of(self.book, spell).price or 0)}"

    def arms_facts(self, book: Book, entry: Weapon | Armor) -> dict[str, str]:
        return equipment.armor_facts(entry) if isinstance(entry, Armor) else equipment.weapon_facts(book, entry)

    def adjust(self, sheet: Sheet, what: str, value: int) -> tuple[Character, str, int]:
        return career.adjust(fifth_sheet(sheet), what, value)

    def adjustable(self, sheet: Sheet, text: str) -> dict[str, str]:
        own = {name: gloss for name, gloss in career.ADJUSTABLE.items() if name.startswith(fold(text))}
        return own | super().adjustable(sheet, text)

    def imported(self, book: Book, character: Character) -> Character:
        """Its write-ins are for this campaign's GM to approve, and its scores rise only by its choices."""
        write_ins = tuple(each.but(approved=False) for each in character.build.write_ins)
        for own in write_ins:
            check_divisors(described(own))
        rolls = tuple({each.level: each for each in character.hit_rolls}.values())
        return character.but(
            build=character.build.but(write_ins=write_ins, skills=(), increases=(0,) * 6), hit_rolls=rolls
        )

    def stat_block(self, monster: Monster) -> list[str]:
        return entry_text.stat_block(monster)

    def unlisted_modifiers(self, monster: Monster) -> Sequence[Modifier]:
        return entry_text.unlisted_modifiers(monster)

    def read_stat_block(self, book: Book, text: str) -> Reading:
        return stat_blocks.read_stat_block(text, book.spells)

    def spell_facts(self, spell: Spell) -> Mapping[str, object]:
        return entry_text.spell_facts(spell)

    def only_rolls_unaimed(self) -> bool:
        return False

    def tier_name(self, spell: Spell, tier: int) -> str:
        """A cantrip grows with its caster."""
        if spell.tier:
            return super().tier_name(spell, tier)
        return f"From character level {tier}" if tier else "At first"


GAME = FifthEdition()
