from rules.engine.fight import Fight
from rules.fight import joining
from rules.fight.field import Field
from tests.support.books import BUILT_IN
from tests.support.table import Loaded


def field_of(*heroes, monsters=None, order="story", faces=()):
    """The characters, who are user 7's, and then the monsters."""
    field, dice = Field(BUILT_IN, Fight(id="f", order=order), {}), Loaded(*faces)
    for hero in heroes:
        field = joining.join(field, hero, 7, dice)
    if monsters:
        field = joining.add(field, joining.typed_monsters(BUILT_IN, monsters), dice)
    assert not dice.faces
    return field


def named(field, name):
    return next(each for each in field.creatures.values() if each.name == name)
