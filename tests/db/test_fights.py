"""What the store promises of fights, on every engine."""

import asyncio
import json
import random

import pytest

from db.edit import Delivery, Scope
from db.errors import AlreadyDone, StorageFault
from db.fight_text import text_of_fight
from db.rows import Writes
from db.store import Erasure
from rules.engine.fight import MAX_FIGHTS, UNDO_DEPTH, Combatant, Fight
from rules.engine.grid.battle_map import BattleMap
from rules.engine.grid.terrain import Terrain
from rules.errors import RuleError
from tests.db.support import ANA, BO, SERVER
from tests.support.books import BUILT_IN

HERE, THERE = 70, 71
OGRE = Combatant(id="m1", side="foes", kind="Ogre", hidden=True)


def at(store, change, channel=HERE, members=(), **more):
    return store.edit(Scope(SERVER, members, channel=channel, **more), change)


def begin(edit):
    heroes = [Combatant(id=r.active.id, side="party", user_id=r.user_id) for r in edit.rosters.values()]
    edit.save_fight(Fight(id="first", combatants=(*heroes, OGRE), members=tuple(edit.rosters)))


def next_round(edit):
    edit.add_fight_step(json.dumps(edit.fight.round))
    edit.save_fight(edit.fight.but(round=edit.fight.round + 1))
    return edit.fight_version


def pop(edit):
    if step := edit.fight_step:
        edit.remove_fight_step()
    return step


def end(edit):
    edit.end_fight()


def fighting(roster):
    return list(roster.fighting.values())


async def in_one_batch(*edits):
    return await asyncio.gather(*edits, return_exceptions=True)


async def in_turn(*edits):
    return [(await in_one_batch(edit))[0] for edit in edits]


either_way = pytest.mark.parametrize("run", [in_one_batch, in_turn])


@either_way
async def test_a_fight_brings_its_members_and_each_edit_sees_the_last(store, run):
    def refuse(edit):
        next_round(edit)
        raise RuleError("No.")

    def bring_in_a_stranger(edit):
        edit.save_fight(edit.fight.but(members=(2, 3, 4)))

    before, _, second, refused, _, third, seen = await run(
        at(store, lambda edit: (edit.fight, edit.rosters)),
        at(store, begin, members=(2, 3)),
        *(at(store, change) for change in (next_round, refuse, bring_in_a_stranger, next_round)),
        at(store, lambda edit: list(edit.rosters)),
    )
    assert (before, second, str(refused), third, seen) == ((None, {}), 2, "No.", 4, [2, 3, 4])
    read = await store.read_fight(SERVER, HERE)
    assert (read.fight.round, read.fight_version, read.rosters[3].active.name) == (3, 4, "Pike")
    assert (await store.query.fight_channels(SERVER), await store.query.fight_channels(5)) == ([HERE], [])
    assert (await store.read_fight(5, HERE)).fight is None


@either_way
async def test_a_character_is_in_one_fight_until_it_leaves_or_is_deleted(store, run):
    def leave(edit):
        edit.save_fight(edit.fight.without(edit.rosters[2].active.id))

    outcomes = await run(
        at(store, begin, members=(2, 3)),
        store.edit(Scope(SERVER, (2,)), lambda edit: fighting(edit.rosters[2])),
        at(store, begin, THERE, (2,)),
        at(store, leave),
        at(store, begin, THERE, (2,)),
        store.edit_member(BO, lambda roster: (roster.delete(roster.active), fighting(roster))[1]),
        at(store, next_round),
    )
    assert outcomes[1:2] + outcomes[3:] == [[HERE], None, None, [], 3]
    assert str(outcomes[2]) == "Vex is in a fight in another channel."
    assert [fighting(await store.read(key)) for key in (ANA, BO)] == [[THERE], []]
    await at(store, end, THERE)
    assert fighting(await store.read(ANA)) == []


async def test_the_schema_too_keeps_a_character_to_one_fight(store, engine):
    await in_turn(at(store, begin, members=(2,)), at(store, begin, THERE))
    twice = Writes(fighters=[((await store.read(ANA)).active.id, SERVER, THERE)])
    with pytest.raises(StorageFault, match=r"(?i)unique"):
        async with engine.transaction() as transaction:
            await transaction.write(twice)


@either_way
async def test_a_server_has_only_so_many_fights(store, run):
    *made, refused, _, again = await run(
        *(at(store, begin, HERE + n) for n in range(MAX_FIGHTS + 1)), at(store, end), at(store, begin, 999)
    )
    assert (set(made), type(refused), again) == ({None}, RuleError, None)
    assert len(await store.query.fight_channels(SERVER)) == MAX_FIGHTS


@either_way
async def test_the_newest_undo_steps_are_kept_and_go_with_their_fight(store, run):
    await run(at(store, begin), *(at(store, next_round) for _ in range(UNDO_DEPTH + 5)))
    steps = await run(*(at(store, pop, fight_step=True) for _ in range(UNDO_DEPTH + 1)))
    assert steps == [*map(str, range(UNDO_DEPTH + 5, 5, -1)), None]
    for ending in (end, lambda edit: edit.save_fight(Fight(id="second"))):
        await at(store, next_round)
        await run(at(store, next_round), at(store, ending), at(store, begin))
        assert await at(store, pop, fight_step=True) is None


async def test_a_tap_delivered_twice_counts_once_and_nothing_invalid_is_saved(store):
    await at(store, begin)
    await store.edit(Scope(SERVER, channel=HERE), next_round, Delivery(5))
    with pytest.raises(AlreadyDone):
        await store.edit(Scope(SERVER, channel=HERE), next_round, Delivery(5))
    with pytest.raises(RuleError, match="At round"):
        await at(store, lambda edit: edit.save_fight(edit.fight.but(round=0)))
    assert (await store.read_fight(SERVER, HERE)).fight.round == 2


async def test_every_monster_comes_back_equal(store):
    blocks = [
        each for monster in BUILT_IN.monsters.entries.values() for each in (monster, monster.but(cr=20, name="Boss"))
    ]
    for start in range(0, len(blocks), 50):
        foes = tuple(OGRE.but(id=f"m{n}", block=block) for n, block in enumerate(blocks[start : start + 50]))
        fight = Fight(id="zoo", combatants=foes)
        await at(store, lambda edit, fight=fight: edit.save_fight(fight))
        assert (await store.read_fight(SERVER, HERE)).fight.model_dump() == fight.model_dump()


async def damage(engine):
    async with engine.transaction() as transaction:
        await transaction.write(Writes(fights=[(SERVER, HERE, 9, '{"id": ')]))


@either_way
async def test_a_damaged_fight_stops_nothing_and_can_be_ended(store, engine, run):
    await at(store, begin, members=(2,))
    await damage(engine)

    def look(edit):
        return edit.fight, edit.fight_damaged, fighting(edit.rosters[2])

    outcomes = await run(at(store, look, members=(2,)), at(store, end), at(store, look, members=(2,)))
    assert outcomes == [(None, True, [HERE]), None, (None, False, [])]


async def parts(store, user_id):
    return [row async for kind, rows in store.user_log(user_id) if kind == "fights" for row in rows]


async def test_a_user_exports_their_own_part_and_is_erased_from_the_fight(store, engine):
    def add_monsters(edit):
        wolf = Combatant(id="m2", side="party", kind="Wolf", user_id=2)
        spy = wolf.but(id="m3", side="foes")
        edit.save_fight(edit.fight.but(combatants=(*edit.fight.combatants, wolf, spy)))

    await in_turn(at(store, begin, members=(2, 3)), at(store, add_monsters), at(store, next_round))
    vex, pike = [(await store.read(key)).active.id for key in (ANA, BO)]
    [part] = await parts(store, 2)
    assert (part["server"], part["channel"], [c["id"] for c in part["combatants"]]) == ("1", "70", [vex, "m2"])
    assert "Ogre" not in json.dumps(part)

    assert await store.erase_user(2, await store.mark(2)) is Erasure.DONE
    left = await store.read_fight(SERVER, HERE)
    assert [(c.id, c.user_id) for c in left.fight.combatants] == [(pike, 3), ("m1", None), ("m2", None), ("m3", None)]
    assert (left.fight.members, left.fight_version, fighting(left.rosters[3])) == ((3,), 4, [HERE])
    assert (await store.mark(2), await at(store, pop, fight_step=True)) == ("", None), "a step that cannot be read goes"

    await damage(engine)
    assert await parts(store, 3) == [{"server": "1", "channel": "70", "combatants": []}]
    await store.erase_user(3)
    assert await store.query.fight_channels(SERVER) == []


def test_a_fight_written_part_by_part_reads_back_whole():
    rng, ogre = random.Random(26), BUILT_IN.monsters.entries["Ogre"]
    fight, text = Fight(id='a "b"', combatants=(OGRE, OGRE.but(id="m2"))), None
    changes = [
        lambda: fight.but(round=fight.round + 1),
        lambda: fight.changing(rng.choice(["m1", "m2"]), dealt=rng.randrange(9)),
        lambda: fight.but(kinds={rng.choice(["Ogre", 'Ögre "II"']): ogre.but(hp=rng.randint(1, 9))}),
        lambda: fight.but(kinds={}),
        lambda: fight.changing(rng.choice(["m1", "m2"]), block=rng.choice([None, ogre, ogre.but(hp=9)])),
        lambda: fight.but(map=rng.choice([None, BattleMap(terrain=Terrain(width=rng.randint(5, 9), height=5))])),
    ]
    for _ in range(60):
        fight = rng.choice(changes)()
        text = text_of_fight(fight, text)
        assert Fight.model_validate_json(text.text) == fight == text.fight
        fight = text.fight
