import pytest

from rules.character.building import buy
from rules.character.setting import set_number
from rules.errors import RuleError
from rules.fight import joining
from rules.play.hero import Hero
from tests.rules.fight.support import field_of, named
from tests.support.books import BUILT_IN
from tests.support.making import after, blank
from tests.support.playing import cast, changed, check, hero, names, seed, without
from tests.support.table import Loaded


def follow(field, result, *faces):
    return joining.follow(field.after(result.played), result.played, Loaded(*faces))


def initiative(who, *faces):
    return field_of(who, order="initiative", faces=faces).fight.get(who.id).initiative


def test_initiative_is_d20_and_dex_and_a_monsters_is_the_bare_die():
    assert initiative(hero(dex=16), 9) == 12
    assert initiative(hero("improved initiative", dex=16), 9, 15) == 18
    field = field_of(hero(), monsters="2 goblins", order="initiative", faces=[10, 3, 20])
    assert [each.name for each in field.creatures.values()] == ["Goblin 2", "Vex", "Goblin 1"]
    assert field_of(hero(dex=16)).fight.get("hero").initiative is None


def test_a_sheet_of_another_game_rolls_its_own_initiative():
    sheet = after(blank(table="5e"), buy, {"dex": 15})
    assert initiative(Hero(sheet.after(set_number(sheet, "init", "dex+5")[0])), 9) == 9 + 2 + 5


@pytest.mark.parametrize("given", [-99, 0, 99])
def test_an_initiative_that_is_given_is_not_rolled(given):
    assert joining.join(field_of(order="initiative"), hero(), 7, Loaded(), given).fight.get("hero").initiative == given


@pytest.mark.parametrize(
    ("field", "given", "cause"),
    [
        (lambda: field_of(hero()), None, "in this fight already"),
        (field_of, 5, "has no initiative"),
        (lambda: field_of(order="initiative"), -100, "from -99 to 99"),
        (lambda: field_of(monsters="50 goblins"), None, "50 at most"),
    ],
)
def test_joining_refused(field, given, cause):
    with pytest.raises(RuleError, match=cause):
        joining.join(field(), hero(), 7, Loaded(), given)


def test_the_fiftieth_may_join_and_the_dead_may_not():
    assert joining.join(field_of(monsters="49 goblins"), hero(), 7, Loaded()).fight.characters == {"hero": 7}
    with pytest.raises(RuleError, match="is dead"):
        field_of(changed(hero("hd 1"), "-99"))


def test_new_stats_keep_the_wounds():
    field = field_of(monsters="ogre")
    [ogre] = field.creatures.values()
    field = field.but(field.fight.changing(ogre.id, health=changed(ogre, "-6").health))
    [ogre] = joining.restat(field, ogre, "hp 60").creatures.values()
    assert (ogre.name, ogre.hp, ogre.max_hp, ogre.damage()) == ("Ogre", 54, 60, 16)
    assert [(m.name, m.hp) for m in joining.typed_monsters(BUILT_IN, "2 Thugs", "hp 9")] == [("Thug", 9)] * 2


@pytest.mark.parametrize(
    ("score", "gains"),
    [
        pytest.param(2, (0, 0, 0, 0, 0, 0), id="an ordinary animal"),
        pytest.param(3, (9, 2, 1, 3, 0, 3), id="the first step"),
        pytest.param(8, (18, 4 + 1, 2 + 1, 4 + 1, 1, 4), id="+2 Str and Dex move its numbers too"),
        pytest.param(20, (54, 12 + 3, 8 + 3, 8 + 3, 4, 8), id="the last"),
    ],
)
def test_a_companion_is_the_lowest_row_and_the_books_gains(score, gains):
    ranger = hero(f"animal companion {score}")
    field = follow(field_of(ranger), result := check(ranger, "animal companion"))
    pet = named(field, "Companion")
    ac, *saves = (pet.to_reach(each, ()).total for each in ("ac", "reflexes", "fortitude", "will"))
    figures = (pet.max_hp, ac, pet.attack().total, *saves)
    assert tuple(now - was for now, was in zip(figures, (10, 15, 17, 11, 11, 15), strict=True)) == gains
    assert (field.side_of(pet), field.fight.get(pet.id).user_id) == ("party", 7)
    assert len(follow(field, result).creatures) == 2, "calling it again brings no second one"
    assert list(field_of(result.now(ranger)).names.values()) == ["Vex", "Companion"], "it joins with its master"
    assert not joining.remove(field, ["hero"]).creatures, "and leaves with them"


@pytest.mark.parametrize(("feats", "gain"), [([], 0), (["spell focus conjuration", "augment summoning"], 2)])
def test_a_summons_comes_and_goes_with_its_spell(feats, gain):
    mage, spell = hero("summon monster 9", *feats, int=16), BUILT_IN.spells["Summon Monster"]
    result = cast(mage, "summon monster", faces=[1], choice=next(iter(spell.choices)))
    field = follow(field_of(mage, monsters="ogre"), result)
    _, _, ally = field.creatures.values()
    assert (ally.modifiers["str"], ally.modifiers["con"], ally.veiled) == (gain, gain, False)
    mage = result.now(mage)
    assert list(follow(field, without(mage, names(mage)[0])).names.values()) == ["Vex", "Ogre"]


@pytest.mark.parametrize(("turn", "spent"), [("hero", True), (None, False)])
def test_a_wild_shape_takes_the_druids_place_in_the_round(turn, spent):
    druid = seed("druid")
    field = joining.join(field_of(order="initiative"), druid, 7, Loaded(), 33)
    field = follow(field.but(field.fight.but(turn=turn)), check(druid, "wild shape", faces=[1]))
    shape = joining.shape_of(field, "hero")
    assert (field.fight.get(shape.id).initiative, shape.id in field.fight.acted) == (33, spent)
    assert not joining.shape_of(field.but(field.fight.changing(shape.id, health=changed(shape, "=0").health)), "hero")
