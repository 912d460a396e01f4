"""Each fight ability that the engine applies is taken, once the need is there and its user has nothing better."""

import random

import pytest

from rules.character.effect import Effect
from rules.content.abilities import Ability
from rules.content.monsters import Monster
from rules.engine import budget, effects, joining
from rules.engine.use import completed
from rules.forecast import moves, ranking
from rules.forecast.playing import do
from rules.forecast.tactics import Tactics
from rules.games import game_named, hero_of
from scripts.coverage import parts
from tests.support import fifth
from tests.support.books import BUILT_IN
from tests.support.playing import fight_of, seed

FIFTH = game_named("5e").book
DOES = ("damage", "kills", "heals", "hit_dice", "temporary_hp", "summons", "series", "shares", "stabilizes", "dispels")
CHANGES = {"attack", "attacks", "actions", "ac", "damage", "saves", "d20", "str", "dex", "con", "max hp", "miss chance"}
NOT_TAKEN_HERE = {
    "Enlarge Person": "what it costs in attack and AC is more than its Str gives",
    "Darkness": "its advantage and disadvantage cancel",
    "Fog Cloud": "the same",
    "Gaseous Form": "a mist cannot attack",
    "Wind Walk": "the same",
    "Consume Life": "it needs a character who is down, and test_tactics.py has one",
    "Goodberry": "the berries are played once they are made, which is before a fight",
    "Raise Dead": "only characters are raised",
    "Resurrection": "only characters are raised",
    "Shapechange": "the GM picks a monster's form",
}


def changes_a_fight(book, spec):
    spec = completed(book, spec)
    return (
        any(each.to in CHANGES or (each.how in ("half", "resist") and each.to != "speed") for each in spec.modifiers)
        or any(getattr(spec, key) for key in ("bleeds", "adds", "retorts", "control", "becomes", "die", "bolsters"))
        or any(changes_a_fight(book, book.effects.entries[name]) for name in spec.includes)
    )


def is_for_a_fight(book, ability):
    return any(
        any(getattr(part, key, None) for key in DOES) or any(changes_a_fight(book, each) for each in part.effects)
        for part in parts(ability)
    )


def character(book, name, level, id):
    return seed(name, id) if book is BUILT_IN else hero_of(fifth.seeded(name, level), id, 7)


def stage(book, actor):
    """The actor, a friend and a foe, in a fight in which it is the actor's turn."""
    is_a_monster = isinstance(actor, Monster)
    scene = fight_of(*[] if is_a_monster else [actor, character(book, "Barbarian", 5, "friend")], book=book)
    actor = joining.add(scene, [actor])[0] if is_a_monster else scene.now(actor)
    if is_a_monster:
        joining.add(scene, [Monster(name="Friend", hp=100, type="humanoid")])
    scene.rng, scene.fight = random.Random(1), scene.fight.but(turn=actor.id, turns_begun=1)
    return scene, actor


def dummy(book, ability):
    """Easy to affect, evil, and a threat with every type of damage."""
    kind = next((each for each in ability.affects if each != "living"), "humanoid" if ability.affects else "fiend")
    blast = {"damage": [{"dice": "1", "type": each} for each in book.vocabulary.damage_types]}
    figures = {
        "hp": ability.hp_at_most or 300,
        "ac": 5,
        "scores": [3] * 6,
        "good_save": 1,
        "poor_save": 1,
        "size": "small",
        "cr": 0.125,
    }
    return Monster(name="Dummy", type=kind, subtypes=["evil"], abilities={"Blast": blast}, **figures)


def with_the_need(start, actor, ability):
    """A foe of the right type and in the right state, and a friend who lacks whatever the ability gives."""
    scene = start.copy()
    [foe] = joining.add(scene, [block := dummy(scene.book, ability)], "party" if actor.is_foe else "foes")
    if ability.affects and ability.harmless:
        joining.add(scene, [block.but(name="Pet")], actor.side)
    held = "Grappled" if "Grappled" in scene.book.effects.entries else "Grappling"
    for name in (*ability.target_must_be[:1], *[held] * bool(ability.only_for)):
        effects.inflict(scene, foe, name, actor.id)
    for spell in (each for each in scene.book.spells if each.lower() in ability.after):
        effects.begin(scene, actor, Effect(name=spell))
    for name, pool in actor.profile.pools.items():
        if f"no {name.lower()}" in ability.after:
            budget.spend(scene, actor, name, pool.most)
    friend = next(each for each in scene.combatants(actor.side) if each.id != actor.id)
    patient = friend if ability.targets else actor
    if ability.revives:
        scene.put(friend.but(friend.at(0, dead=True)))
    elif ability.heals or ability.hit_dice or ability.shares:
        scene.put(patient.but(patient.at(1)))
    elif ability.stabilizes:
        scene.put(friend.but(friend.at(0, failures=2)))
    elif ability.dispels is not None or (ability.ends and ability.harmless):
        effects.begin(scene, patient, Effect(name=(*ability.ends, "Hex")[0], modifiers="-4 attack", tier=1))
    return scene


def is_taken(start, actor, ability, own, monkeypatch):
    """`own` are the ability's moves, and the actor is left with no others."""
    scene = with_the_need(start, actor, ability.but(target_must_be=own[0].ability.target_must_be))
    if own[0].takes == "legendary":  # It follows another's turn.
        scene.fight = scene.fight.but(turn=next(key for key in scene.places if key != actor.id))
    monkeypatch.setattr(
        ranking, "moves_of", lambda at, who, *more: moves.moves_of(at, who, *more) if who.profile.form else own
    )
    friends, foes = ([c for c in scene.combatants() if c.hp and (c.side == actor.side) == own] for own in (True, False))
    if not (choice := Tactics(scene).options(scene, scene.now(actor), friends, foes).best(set())):
        return False
    plan, targets = choice
    return do(scene, scene.now(actor), plan.move.action, plan.move.named(targets)) is None


def untaken(book, actors, monkeypatch):
    """An ability that several have is tried once."""
    tried, found = set(), set()
    for each in actors:
        scene, actor = stage(book, each)
        every, block = moves.moves_of(scene, actor, {"evil"}), actor.profile.monster
        elsewhere = {
            *actor.profile.answers,
            *(step for own in (block.abilities.values() if block else ()) for step in own.series),
        }
        named = moves.left_out(actor, every)
        for offer in actor.profile.offers().values():
            name, ability = offer.action.name, offer.ability or Ability(series=["attack"])
            own = [move for move in every if move.action.name == name]
            is_anyones = offer.action.kind == "basic" or (block and name and name not in block.abilities)
            if is_anyones or ability.when or not is_for_a_fight(book, ability):
                continue
            if name in named:  # Its data does not say when it is used, so a GM does.
                assert (block.abilities[name] if block else ability).takes in (
                    "reaction",
                    "nothing",
                ) or ability.summons_stay, name
            elif not own:
                found |= {name} - elsewhere
            elif (key := (name, own[0].takes, own[0].purpose, offer.action.kind)) not in tried:
                tried.add(key)
                found |= set() if is_taken(scene, actor, ability, own, monkeypatch) else {name}
    assert len(tried) > len(actors) / 4
    return found - NOT_TAKEN_HERE.keys()


def test_every_archetype(monkeypatch):
    assert not untaken(BUILT_IN, [seed(name) for name in BUILT_IN.seeds.entries], monkeypatch)


def test_every_class_at_levels_5_and_11(monkeypatch):
    every = [character(FIFTH, name, level, "hero") for level in (5, 11) for name in FIFTH.classes.entries]
    assert not untaken(FIFTH, every, monkeypatch)


@pytest.mark.parametrize("book", [BUILT_IN, FIFTH], ids=lambda book: book.game)
def test_every_monster(book, monkeypatch):
    assert not untaken(book, list(book.monsters.entries.values()), monkeypatch)


def test_a_legendary_action_follows_a_foes_turn():
    scene = fight_of(character(FIFTH, "Barbarian", 20, "hero"), book=FIFTH)
    [dragon] = joining.add(scene, [FIFTH.monsters.entries["Adult Red Dragon"]])
    scene.rng, scene.fight = random.Random(1), scene.fight.but(turn="hero", turns_begun=1)
    Tactics(scene).take_turn(scene, hero := scene.creatures["hero"], [hero], [dragon])
    assert scene.spent[dragon.id]["legendary"] == 1
