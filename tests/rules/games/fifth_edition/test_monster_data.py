"""The creatures hold together as data. The figures expected are the SRD's."""

import tomllib

import pytest

from rules.content.encounters import typed_monsters
from rules.errors import RuleError
from rules.games import game_named
from rules.homebrew.checking import checked
from rules.homebrew.reading import read_entries
from scripts.coverage import grade

GAME = game_named("5e")
MONSTERS = GAME.book.monsters.entries


def test_every_creature_is_there_and_would_load_as_a_gms_own():
    entries = tomllib.loads((GAME.folder / "monsters.toml").read_text(encoding="utf-8"))
    assert len(checked(GAME.book, read_entries({"monsters": entries}))) == 331


def test_every_step_and_spell_exists_and_every_attack_is_applied():
    for name, monster in MONSTERS.items():
        for title, ability in monster.abilities.items():
            assert set(ability.series) <= monster.abilities.keys(), name
            assert not ability.casts or ability.casts in GAME.book.spells, name
            if ability.against == "ac" or title == "Multiattack":
                assert grade(ability) in ("Wholly", "In part"), (name, title)


def test_what_one_copy_of_the_text_has_lost():
    assert "vulnerable bludgeoning" in map(str, MONSTERS["Skeleton"].modifiers)
    assert MONSTERS["Knight"].abilities["Parry"].takes == "reaction"
    assert MONSTERS["Lich"].abilities["Fireball"].at_tier == 5
    assert MONSTERS["Aboleth"].bonuses["initiative"] == 7
    assert MONSTERS["Remorhaz"].scores == (24, 13, 21, 4, 10, 5)


def test_typed_stats_change_a_creature_and_its_attacks():
    [goblin] = typed_monsters(GAME.book, "goblin", "hp 30 attack 7 damage 2d6+1 cr 2")
    scimitar = goblin.abilities["Scimitar"]
    assert (goblin.hp, goblin.ac, goblin.cr, goblin.xp) == (30, 15, 2, None)
    assert (scimitar.bonus, [(each.dice, each.type) for each in scimitar.damage]) == (7, [("2d6+1", "slashing")])


def test_a_rating_alone_gives_the_middle_figures_of_its_peers():
    [made] = typed_monsters(GAME.book, "Zed", "cr 30")  # The Tarrasque is the only one.
    assert (made.hp, made.ac, made.damage) == (697, 25, 36 + 3 * 28)
    for stats, saying in {"ac 12": "give hp or cr", "cr 31": "cr is wrong", "hp 5 role brute": "give hp or cr"}.items():
        with pytest.raises(RuleError, match=saying):
            typed_monsters(GAME.book, "Zed", stats)
