"""Every item of the book can be named, worn, looked up and used."""

import pytest

from rules.character import gear
from rules.character.model import Item
from rules.engine import play
from rules.games import hero_of
from rules.games.fifth_edition import carrying
from tests.rules.games.fifth_edition.test_everything_plays import BOOK, does, seeded, start

SPECIAL = [name for name, each in BOOK.goods.items() if each.rarity or each.powers]
NEEDLESS = ("Healer's Kit", "Pearl of Power")
"""Nobody is dying, and no slot is spent."""


def test_each_is_found_by_its_name_and_changes_only_what_there_is():
    for name in SPECIAL:
        ware, goods = BOOK.ware(name), BOOK.goods[name]
        assert ware.rules is goods and BOOK.ware(ware.name) == ware and goods.summary
        for base in goods.made_from:
            assert BOOK.ware(f"{name} ({base})").entry.name == base
        for power in goods.powers.values():
            assert not power.casts or power.casts in BOOK.spells
            assert not power.summons or BOOK.monsters.get(power.summons)
        for each in (*goods.modifiers, *(m for p in goods.powers.values() for e in p.effects for m in e.modifiers)):
            BOOK.modifiers(str(each))
        assert bool(goods.powers) or not (goods.charges or goods.consumed), name


@pytest.mark.parametrize("part", range(2))
def test_every_power_and_magic_weapon_plays(part):
    sheet = seeded("paladin", 5).profile.sheet
    for name in SPECIAL[part::2]:
        items = (Item(name=BOOK.item_name(name), worn=True),)
        hero = hero_of(sheet.after(sheet.character.but(gear=items)), "hero", 7)
        hurt = hero.health.but(damage=5)
        scene = start(hero.but(hurt), seeded("fighter", 1, "friend").but(hurt), monsters="ogre")
        for offer in play.offers(scene.now(hero)).values():
            if offer.action.name.startswith(items[0].name) and name not in NEEDLESS:
                assert does(scene, scene.now(hero), offer, offer.action), offer.label


def test_a_stack_keeps_its_spent_charges_when_it_is_split_and_joined():
    stack = Item(name="Wand of Web", quantity=2, spent={"charges": 9})
    (rest,), taken = gear.take(BOOK, (stack,), stack, 1)
    assert (rest.spent, taken.spent) == ({"charges": 7}, {"charges": 2})
    assert gear.put(BOOK, (rest,), taken)[0].spent == {"charges": 9}


@pytest.mark.parametrize("name", BOOK.classes.entries)
def test_a_seed_can_carry_its_gear(name):
    weight, most = carrying.load(seeded(name, 1).profile)
    assert 0 < weight <= most
