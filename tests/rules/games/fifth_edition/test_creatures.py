"""5e's forms, companions and control. Expected figures are the SRD's."""

import pytest

from rules.character import building
from rules.character.model import Character
from rules.engine import manual, play, turns
from rules.engine.actions import Action
from rules.errors import RuleError
from rules.games import game_named, hero_of
from tests.support import making
from tests.support.playing import Result, fight_of, named

BOOK = game_named("5e").book


def fight(seed, level, spell=""):
    """That character against an ogre and a bandit. `spell` takes the place of the last one that it prepared."""
    blank = making.blank(BOOK, game="5e", level=level)
    sheet = blank.after(building.plant(blank, BOOK.seeds.find(seed)))
    if spell and spell not in [each.spell.name for each in sheet.spellcasting.known]:
        last = next(each for each in sheet.choices if each.spec.kind == "spell" and each.gain.feature.slots).picks[-1]
        text = sheet.character.model_dump_json().replace(f'"{last}"', f'"{spell}"')
        sheet = sheet.after(Character.model_validate_json(text))
    return fight_of(hero_of(sheet, "hero", 7), monsters="ogre, bandit", book=BOOK)


def does(scene, kind, name, *targets, choice="", faces=(), actor="hero", **more):
    action = Action(kind=kind, name=name, choices=[choice] if choice else [], **more)
    aimed = [named(scene, each) for each in targets]
    assert Result(scene, lambda s: play.act(s, s.creatures[actor], action, aimed), faces).returned is None
    return scene.creatures[actor]


def test_wild_shape_takes_the_beasts_block_and_keeps_hit_points():
    scene = fight("Druid", 4)
    before = scene.creatures["hero"]
    wolf = does(scene, "use", "wild shape", choice="wolf")
    assert (wolf.max_hp, wolf.health.temporary, wolf.health.spent) == (before.max_hp, 4, {"Wild Shape": 1})
    assert list(wolf.profile.scores.values()) == [14, 15, 12, *list(before.profile.scores.values())[3:]]
    assert (wolf.profile.defence("ac").total, wolf.profile.speed, wolf.profile.check("stealth").stat.total) == (
        12,
        40,
        4,
    )
    assert next(iter(play.offers(wolf).values())).action.name == "Bite"
    does(scene, "attack", "", "Ogre", faces=[7, 3])  # 7 + 4 reaches AC 11, for 1d6 + 2.
    assert named(scene, "Ogre").health.damage == 5
    with pytest.raises(RuleError, match="cannot do that under Wild Shape"):
        does(scene, "cast", wolf.profile.sheet.spellcasting.known[0].spell.name)
    with pytest.raises(RuleError, match="is not a creature that Wild Shape gives"):
        does(scene, "use", "wild shape", choice="brown bear")


def test_polymorph_ends_when_the_beasts_hit_points_are_gone():
    scene = fight("Druid", 7, "Polymorph")
    with pytest.raises(RuleError, match="is CR 7, and the most is 2"):
        does(scene, "cast", "polymorph", "Ogre", choice="giant ape")
    does(scene, "cast", "polymorph", "Ogre", choice="wolf", faces=[1])
    wolf = named(scene, "Ogre")
    assert (wolf.hp, wolf.health.temporary, wolf.profile.defence("ac").total) == (68, 11, 12)
    manual.change_hit_points(scene, [wolf], "-14")
    ogre = named(scene, "Ogre")
    assert (ogre.hp, ogre.effects, ogre.profile.defence("ac").total) == (65, (), 11)


def test_a_forms_hit_points_go_with_the_spell():
    scene = fight("Druid", 7, "Polymorph")
    assert does(scene, "cast", "polymorph", choice="giant ape").health.temporary == 168
    assert does(scene, "end", "Polymorph").health.temporary == 0


def test_a_familiar_cannot_attack_and_a_new_one_replaces_it():
    scene = fight("Wizard", 3, "Find Familiar")
    for form in ("owl", "cat"):
        hero = does(scene, "cast", "find familiar", choice=form)
    [cat] = scene.companions_of(hero)
    assert (cat.name, cat.max_hp) == ("Cat", 2)
    with pytest.raises(RuleError, match="no attacks"):
        does(scene, "strike", "", "Ogre", actor=cat.id)


def test_a_wild_companion_costs_a_wild_shape():
    scene = fight("Druid", 2)
    hero = does(scene, "use", "wild companion", choice="owl")
    assert ([each.name for each in scene.companions_of(hero)], hero.health.spent) == (["Owl"], {"Wild Shape": 1})


def test_a_steed_grows_with_the_slot():
    scene = fight("Paladin", 13)
    hero = does(scene, "cast", "find steed", choice="fey steed", tier=4)
    [steed] = scene.companions_of(hero)
    block, slam = steed.profile.monster, steed.profile.monster.abilities["Slam"]
    assert (block.ac, steed.max_hp, block.speeds, slam.damage[0].dice) == (14, 45, {"fly": 60}, "1d8+4")
    assert slam.bonus == 5 + hero.profile.modifiers["cha"]


@pytest.mark.parametrize(("choice", "number"), [("skeleton", 3), ("2 skeletons", 2), ("1 skeleton", 1)])
def test_a_higher_slot_raises_more_dead(choice, number):
    scene = fight("Cleric", 7, "Animate Dead")
    assert len(scene.companions_of(does(scene, "cast", "animate dead", choice=choice, tier=4))) == number


def test_charm_and_dominate():
    scene = fight("Bard", 9, "Charm Person")
    does(scene, "cast", "charm person", "Bandit", faces=[1, 1])
    assert turns.why_no_turn(scene, named(scene, "Bandit")).startswith("is charmed")
    scene = fight("Bard", 9, "Dominate Person")
    does(scene, "cast", "dominate person", "Bandit", faces=[1, 1])
    assert (named(scene, "Bandit").side, named(scene, "Bandit").controller) == ("party", 7)
    does(scene, "end", "Dominate Person")
    assert named(scene, "Bandit").side == "foes"
