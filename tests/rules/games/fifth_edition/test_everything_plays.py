"""Whatever a panel offers can be done, worded and stored, and leaves hit points, slots and uses within bounds."""

import random

import pytest

from cogs.play.narration import narrate
from rules.character import building
from rules.character.model import Character
from rules.engine import budget, hits, joining, play, turns
from rules.engine.events import Offered
from rules.engine.fight import Fight
from rules.errors import RuleError
from rules.games import game_named, hero_of
from tests.support import making
from tests.support.playing import aimed, fight_of

BOOK = game_named("5e").book


def seeded(name, level, id="hero"):
    blank = making.blank(BOOK, game="5e", level=level)
    return hero_of(blank.after(building.plant(blank, BOOK.seeds.find(name))), id, 7)


def start(*heroes, monsters="ogre, 2 zombies"):
    scene = fight_of(*heroes, monsters=monsters, order="initiative", book=BOOK)
    scene.rng = random.Random(5)
    return scene


def does(start, actor, offer, action):
    """In its own turn, or another's for a legendary action, and the two rounds after it. A refusal is an answer too."""
    scene = start.copy()
    is_legendary = (
        action.kind == "strike" and actor.profile.monster and actor.profile.ability(action.name)[1].takes == "legendary"
    )
    scene.fight = scene.fight.but(turn="hero" if is_legendary else actor.id, turns_begun=1)
    foes, friends = ([c for c in scene.combatants() if (c.side == actor.side) == own] for own in (False, True))
    targets = aimed(offer, foes, sorted(friends, key=lambda each: each.id == actor.id))
    try:
        question = play.act(scene, actor, action, targets)
        while question and question.about == "choice":
            question = play.act(scene, actor, question.answered(question.answers[-1]), targets)
    except RuleError:
        return False
    if question and question.about == "overrule":
        return False
    for _ in range(2 * len(scene.places) if any(c.effects for c in scene.combatants()) else 0):
        turns.next_turn(scene)
    for event in scene.events:
        if isinstance(event, Offered):
            hits.answer(scene, event.who, [event.pending])
    assert any(narrate(scene.events)), action
    Fight.model_validate_json(scene.stored_fight().model_dump_json(exclude_defaults=True))
    for each in scene.combatants():
        assert 0 <= each.hp <= each.max_hp
        assert all(0 <= budget.left(scene, each, name) <= pool.most for name, pool in each.profile.pools.items())
        if each.is_character:
            Character.model_validate_json(each.profile.sheet.character.but(**each.stored).model_dump_json())
    return True


@pytest.mark.parametrize("level", [1, 20])
@pytest.mark.parametrize("name", BOOK.classes.entries)
def test_every_offer_and_toggle_of_a_class(name, level):
    hero = seeded(name, level)
    scene = start(hero, seeded("fighter", 1, "friend").but(hero.health.but(damage=5)))
    hero, refused = scene.now(hero), []
    for offer in play.offers(hero).values():
        toggles = list(hero.profile.toggles(offer.action))
        for keys in ([], *([key] for key in (toggles if offer.action.kind == "attack" else toggles[-1:]))):
            if not does(scene, hero, offer, offer.action.toggled(keys)) and not keys:
                refused.append(offer.action.name)
    usable = hero.profile.usable.items()
    needless = {name for name, each in usable if each.ability.shares or set(each.ability.restores) - {"action", "dash"}}
    # Nobody is low, dying or dead, and nothing is spent.
    needless |= {"Font of Magic", "Archdruid", "Sorcery Incarnate"}
    follow_ups = ("Redirect Attack", "Fleet Step", "Superior Hunter's Prey", "Set Off Vibrations")
    assert set(refused) <= {"Medicine", "Healer's Kit", "Revivify", *follow_ups, *needless}


@pytest.mark.parametrize("part", range(4))
def test_every_offer_of_every_monster(part):
    base = start(seeded("fighter", 11), monsters="goblin warrior")
    for monster in list(BOOK.monsters.entries.values())[part::4]:
        scene = base.copy()
        [actor] = joining.add(scene, [monster])
        assert play.offers(actor), monster.name
        for offer in play.offers(actor).values():
            is_for_the_dead = bool(offer.ability and offer.ability.revives)  # Nobody here is.
            action = offer.action.but(overruled=bool(offer.ability and offer.ability.target_must_be))
            assert does(scene, actor, offer, action) != is_for_the_dead, (monster.name, offer.label)
