import pytest

from rules.character.building import buy
from rules.character.setting import set_number
from rules.content.encounters import typed_monsters
from rules.engine import joining, play
from rules.engine.actions import Action
from rules.errors import RuleError
from rules.games import hero_of
from tests.support.books import BUILT_IN
from tests.support.making import after, blank
from tests.support.playing import (
    Result,
    changed,
    fight_of,
    hero,
    named,
    names,
)


def performs(scene, kind, name, faces=(), **more):
    Result(scene, lambda s: play.act(s, s.creatures["hero"], Action(kind=kind, name=name, **more)), faces)
    return scene


def joined(scene, initiative=None, who=None):
    joining.join(scene, who or hero(), initiative)
    return scene


def roll_call(scene):
    return [each.name for each in scene.combatants()]


def initiative(who, *faces):
    return fight_of(who, order="initiative", faces=faces).fight.get(who.id).initiative


def test_initiative_is_d20_and_dex_and_a_monsters_is_the_bare_die():
    assert initiative(hero(dex=16), 9) == 12
    assert initiative(hero("improved initiative", dex=16), 9, 15) == 18
    scene = fight_of(hero(), monsters="2 goblins", order="initiative", faces=[10, 3, 20])
    assert roll_call(scene) == ["Goblin 2", "Vex", "Goblin 1"]
    assert fight_of(hero(dex=16)).fight.get("hero").initiative is None


def test_a_sheet_of_another_game_rolls_its_own_initiative():
    sheet = after(blank(table="5e"), buy, {"dex": 15})
    assert initiative(hero_of(sheet.after(set_number(sheet, "init", "dex+5")[0])), 9) == 9 + 2 + 5


@pytest.mark.parametrize("given", [-99, 0, 99])
def test_an_initiative_that_is_given_is_not_rolled(given):
    assert joined(fight_of(order="initiative"), given).fight.get("hero").initiative == given


@pytest.mark.parametrize(
    ("scene", "given", "cause"),
    [
        (lambda: fight_of(hero()), None, "in this fight already"),
        (fight_of, 5, "has no initiative"),
        (lambda: fight_of(order="initiative"), -100, "from -99 to 99"),
        (lambda: fight_of(monsters="50 goblins"), None, "50 at most"),
    ],
)
def test_joining_refused(scene, given, cause):
    with pytest.raises(RuleError, match=cause):
        joined(scene(), given)


def test_the_fiftieth_may_join_and_the_dead_may_not():
    assert joined(fight_of(monsters="49 goblins")).fight.characters == {"hero": 7}
    with pytest.raises(RuleError, match="is dead"):
        fight_of(changed(hero("hd 1"), "-99"))


def test_monsters_may_be_made_up():
    assert [(m.name, m.hp) for m in typed_monsters(BUILT_IN, "2 Thugs", "hp 9")] == [("Thug", 9)] * 2


@pytest.mark.parametrize(
    ("score", "gains"),
    [
        pytest.param(2, (0, 0, 0, 0, 0, 0), id="an ordinary animal"),
        pytest.param(3, (13, 2, 1, 3, 0, 3), id="the first step"),
        pytest.param(8, (26, 4 + 1, 2 + 1, 4 + 1, 1, 4), id="+2 Str and Dex move its numbers too"),
        pytest.param(20, (78, 12 + 3, 8 + 3, 8 + 3, 4, 8), id="the last"),
    ],
)
def test_a_companion_has_the_books_gains(score, gains):
    """A wolf's Hit Die is 4.5, and 2 for its Con."""
    ranger = hero(f"animal companion {score}")
    scene = performs(fight_of(ranger), "check", "animal companion", choices=["wolf"])
    pet = named(scene, "Wolf")
    ac, *saves = (pet.profile.defence(each).total for each in ("ac", "reflexes", "fortitude", "will"))
    figures = (pet.max_hp, ac, pet.profile.attack.total, *saves)
    assert tuple(now - was for now, was in zip(figures, (15, 15, 17, 11, 11, 15), strict=True)) == gains
    assert (pet.side, scene.fight.get(pet.id).user_id) == ("party", 7)
    joining.remove(scene, [ranger])
    assert not scene.places, "it leaves with its master"


@pytest.mark.parametrize(("feats", "gain"), [([], 0), (["spell focus conjuration", "augment summoning"], 2)])
def test_a_summons_comes_and_goes_with_its_spell(feats, gain):
    mage, spell = hero("summon monster 9", *feats, int=16), BUILT_IN.spells["Summon Monster"]
    scene = performs(fight_of(mage, monsters="ogre"), "cast", "summon monster", [1], choices=list(spell.choices)[:1])
    _, _, ally = scene.combatants()
    assert (ally.profile.modifiers["str"], ally.profile.modifiers["con"], ally.is_foe) == (gain, gain, False)
    assert roll_call(performs(scene, "end", names(scene.now(mage))[0])) == ["Vex", "Ogre"]
