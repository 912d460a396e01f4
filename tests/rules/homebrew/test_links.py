"""The names and amounts inside an ability or an effect, as a GM would type them."""

import random

import pytest

from rules.engine import effects, joining
from rules.engine.fight import Fight
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.games import game_named
from rules.homebrew import installing, reading
from rules.homebrew.links import with_dependencies

FIFTH = game_named("5e").book


def book_with(text):
    return installing.with_pack(FIFTH, reading.read_pack(f'name = "Ours"\n{text}'.encode())).over(FIFTH)


@pytest.mark.parametrize(
    ("section", "key", "typed", "meant"),
    [
        ("effects", "save", "Wisdom", "wis save"),
        ("effects", "leaves", "prone", "Prone"),
        ("effects", "bleeds_type", "Fire", "fire"),
        ("effects", "regains", "1D6+CON", "1d6+con"),
        ("effects", "becomes", "wolf", "Wolf"),
        ("effects", "needs", "Actions", ("actions",)),
        ("spells", "eases", "exhaustion", "Exhaustion"),
        ("spells", "target_must_be", "grappled", ("Grappled",)),
        ("spells", "casts", "fireball", "Fireball"),
        ("spells", "shape", "Cone 15", "cone 15"),
        ("spells", "hard_for", "Undead", ("undead",)),
        ("weapons", "mastery", "vex", "Vex"),
    ],
)
def test_a_name_is_stored_as_the_rules_spell_it(section, key, typed, meant):
    assert getattr(book_with(f'[{section}.Zed]\n{key} = "{typed}"').sections[section]["Zed"], key) == meant


@pytest.mark.parametrize(
    ("entry", "saying"),
    [
        ('[effects.Zed]\nsave = "luck"', "key save, line 3: There is no defence"),
        ('[effects.Zed]\nleaves = "Pron"', "Did you mean Prone"),
        ('[effects.Zed]\nleaves = "Zed"', "in a circle"),
        ('[effects.Zed]\nbleeds_type = "fier"', "no type of damage"),
        ('[effects.Zed]\nbecomes = "Wulf"', "no monster"),
        ('[effects.Zed]\nregains = "12/(con+1)"', "divide only by a plain number"),
        ('[effects.Zed]\nbolsters = "level*9999"', "more than 10,000"),
        ("[effects.Zed]\nescape = 5000", "1,000 or less"),
        ('[spells.Zed]\nrestores = { Rage = "6/(wis+1)" }', "divide only by a plain number"),
        ('[weapons.Zed]\nmastery = "Vax"', "no weapon property"),
    ],
)
def test_what_could_not_be_played_is_refused_when_it_is_added(entry, saying):
    with pytest.raises(RuleError, match=saying):
        book_with(entry)


@pytest.mark.parametrize(
    ("user", "needed"),
    [
        ('[spells.Zed]\neffects = { becomes = "Yeti Cub" }', ("monsters", "Yeti Cub")),
        ('[spells.Zed]\nsummons_stay = 1\ncreatures = { names = "Yeti Cub" }', ("monsters", "Yeti Cub")),
        ('[spells.Zed]\neffects = { leaves = "Numb" }', ("effects", "Numb")),
        ('[spells.Zed]\ncasts = "Rime"', ("spells", "Rime")),
    ],
)
def test_an_entry_that_another_names_travels_with_it(user, needed):
    book = book_with(f'[monsters."Yeti Cub"]\n[effects.Numb]\n[spells.Rime]\n{user}')
    assert with_dependencies(book, [("spells", "Zed")]).keys() == {("spells", "Zed"), needed}


def test_a_condition_that_another_leaves_has_all_of_its_keys():
    book = book_with('[effects.Zed]\nregains = "2"\nescape = 12')
    scene = Scene(game_named("5e"), book, random.Random(0), fight=Fight(id="f", game="5e"))
    [ogre] = joining.add(scene, [book.monsters.find("ogre")])
    effects.inflict(scene, ogre, "Zed")
    assert [(each.regains, each.escape) for each in scene.now(ogre).effects] == [("2", 12)]
