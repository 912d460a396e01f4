import asyncio

from db.edit import Scope
from rules.character.model import Character

SERVER = 1
ANA, BO = (SERVER, 2), (SERVER, 3)
GM = 9
BOTH, EVERYONE = Scope(SERVER, (2, 3)), Scope(SERVER, everyone=True)


def create(name):
    return lambda roster: roster.create(Character(name=name), "Started")


async def names(store, key=ANA):
    return sorted(entry.character.name for entry in (await store.read(key)).entries.values())


def wound(roster, damage=1):
    hurt = roster.active.character
    roster.save(roster.active, hurt.but(health=hurt.health.but(damage=hurt.health.damage + damage)), "Hit")


def wound_all(edit):
    for roster in edit.rosters.values():
        wound(roster)


async def wounds(store):
    return [(await store.read(key)).active.character.health.damage for key in (ANA, BO)]


async def together(*edits):
    return await asyncio.gather(*edits, return_exceptions=True)
