"""Which of a book's entries a skill or an item comes from."""

from rules.content.book import Book
from rules.content.entries import Spell
from rules.content.equipment import Armor, Goods, Weapon
from rules.content.installed import Key
from rules.content.skills import INCREASE, Skill

_SECTIONS: dict[type, str] = {Weapon: "weapons", Armor: "armor", Goods: "goods", Spell: "spells"}


def skill_entries(skill: Skill) -> list[Key]:
    if skill.row:
        return [("skills", skill.base), *([("weapons", skill.specialty)] if skill.specialty else [])]
    if skill.spell:
        return [("spells", skill.spell.name)]
    return [("weapons", skill.name) if skill.weapon else ("skills", INCREASE)]


def item_entries(book: Book, name: str) -> list[Key]:
    ware = book.ware(name)
    return [(_SECTIONS[type(each)], each.name) for each in (ware.entry, ware.magic) if each] if ware else []
