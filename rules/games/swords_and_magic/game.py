"""Swords & Magic as a Game."""

import random
from collections.abc import Mapping, Sequence

from rules.character.model import Character
from rules.character.sheet import Sheet
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.entries import Spell
from rules.content.modifiers import Modifier
from rules.content.money import coins_text
from rules.content.monsters import LEFT_TO_THE_TABLE, Monster
from rules.content.pasted import Reading
from rules.content.wares import FORM_PRICES, Ware
from rules.engine.creature import Creature
from rules.engine.events import Event, Rolled
from rules.engine.game import Game
from rules.engine.rolls import once
from rules.engine.use import Use
from rules.games.swords_and_magic import building, career, spells, stat_blocks
from rules.games.swords_and_magic.character import SwordsCharacter
from rules.games.swords_and_magic.monster import SwordsMonster
from rules.games.swords_and_magic.sheet import SwordsSheet, swords_sheet
from rules.games.swords_and_magic.sheet_text import SwordsText
from rules.names import fold, listing, name_and_rest


class SwordsAndMagic(Game):
    name = "swords-and-magic"
    title = "Swords & Magic"
    sheet_class = SwordsSheet
    character = SwordsCharacter
    monster = SwordsMonster
    text_class = SwordsText
    pasted_layout = "As the book or its adventure prints one, from its name on"

    def attacker_rolls(self, attacker: Creature, target: Creature) -> bool:
        """The party's side rolls all the dice."""
        return not attacker.is_foe

    def at_range(self, ability: Ability, feet: int) -> tuple[Modifier, ...]:
        """A weapon's `feet` are one increment, and each full one takes 2 off."""
        super().at_range(ability, feet)
        increments = feet // ability.feet if ability.feet and ability.long_feet else 0
        return (Modifier("attack", -2 * increments, "range"),) if increments else ()

    def dispelling(self, actor: Creature, use: Use, most: int, rng: random.Random) -> tuple[Event, int]:
        """The casting skill, up to `most`, against 10 + twice the tier."""
        outcome = once(f"1d20+{min(use.skill, most)}", rng)
        return Rolled(actor, "to dispel", outcome.total, (outcome,)), (outcome.total - 10) // 2

    def lasting_names(self, book: Book) -> list[str]:
        lasting = (name for name, spell in book.spells.items() if (spell.lasts or spell.effects) and not spell.choices)
        powers = (name for name, power in book.powers.items() if not power.summons_stay)
        return [*powers, *(name for name in lasting if not book.is_withdrawn("spells", name))]

    def lasting_use(self, book: Book, maker: Creature | None, name: str) -> Use | None:
        """A spell's choice may follow its name: `Resist Energy (fire)`."""
        hero = maker.profile if maker and isinstance(maker.profile, SwordsCharacter) else None
        for typed, choice in name_and_rest(name):
            head = book.skills.index.get(typed)
            skill = head and book.skills.all.get(f"{head.name} (spell)", head)
            if skill and skill.spell and (skill.spell.choices or skill.spell.creatures or not choice):
                return spells.lasting_use(hero, skill, choice)
            if skill and skill.name in book.powers and (book.powers[skill.name].creatures or not choice):
                score = max(1, hero.activation_score(skill) if hero else 1)
                return Use(skill.name, book.powers[skill.name].at(score, 1), score, choice=choice.lower())
        return None

    def award(self, sheet: Sheet, xr: int) -> Character:
        return career.award(swords_sheet(sheet), xr)

    def caught_up(self, sheet: Sheet, party: Sequence[Sheet]) -> tuple[Character, str]:
        return career.caught_up(swords_sheet(sheet), [swords_sheet(each) for each in party])

    def adjust(self, sheet: Sheet, what: str, value: int) -> tuple[Character, str, int]:
        return career.adjust(swords_sheet(sheet), what, value)

    def adjustable(self, sheet: Sheet, text: str) -> dict[str, str]:
        extras = {"hp": "maximum hit points", "xr": "unspent"}
        own = {value: gloss for value, gloss in extras.items() if value.startswith(fold(text))}
        return own | {skill.name: "" for skill in building.suggested(swords_sheet(sheet), text)}

    def imported(self, book: Book, character: Character) -> Character:
        return building.at_full_price(book, character)

    def stat_block(self, monster: Monster) -> list[str]:
        kinds = (monster.type, *monster.subtypes)
        return [
            f"HP {monster.hp} · AC {monster.ac} · Attack {monster.attack} · Damage {monster.damage}",
            f"{monster.good_defence.title()} {monster.good_save} · other saves and touch {monster.poor_save}",
            f"CR {monster.cr_text} {monster.role} · DC {monster.primary_dc}, secondary {monster.secondary_dc}",
            *(f"For the table: {left}" for kind in kinds if (left := LEFT_TO_THE_TABLE.get(kind))),
        ]

    def read_stat_block(self, book: Book, text: str) -> Reading:
        return stat_blocks.read_stat_block(book, text)

    def spell_facts(self, spell: Spell) -> Mapping[str, object]:
        alone = {"yes": "always", "optional": f"may be learned as {spell.name} (self), which advances by 1d6"}
        return {
            **super().spell_facts(spell),
            "tier": f"{spell.tier}, {spell.school.replace('|', ' or ')}; needs a casting ability of {10 + spell.tier}",
            "components": spell.components,
            "area": spell.shape and f"{spell.shape} ft",
            "works on": listing(spell.affects, "or") if spell.affects else "",
            "spell resistance": spell.ignores_resistance and "does not count",
            "descriptors": ", ".join(spell.descriptors).replace("|", " or "),
            "defence": spell.defence != "none" and spell.defence,
            "for yourself": alone.get(spell.self_only),
        }

    def spell_prices(self, spell: Spell) -> str:
        prices = {form: Ware(spell, form=form, tier=spell.tier).price or 0 for form in FORM_PRICES}
        return ", ".join(f"{form.lower()} {coins_text(price)}" for form, price in prices.items())


GAME = SwordsAndMagic()
