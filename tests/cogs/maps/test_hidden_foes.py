"""Nothing that a player gets tells of a hidden foe, until someone runs into it."""

import random
import re

import pytest

from rules.engine.grid.squares import Square
from tests.support.fighting import board, standing
from tests.support.maps import arrange, drawn, places
from tests.support.table import controls


async def begin(server, lurker_at=None):
    gm, ana = server.gm, server.ana
    await ana("/seed wizard", name="Mira")
    await gm("/gm adjust", member=ana, what="Fireball", value=19)
    started = await gm("/fight start")
    await gm("/fight add 2 orcs", stats="hp 400 ac 12")
    await ana("/fight join")
    await gm("/map new 10x8")
    await gm("/map mark wall", at="E1-E3")
    await arrange(gm, Mira="A1", Orc_1="I2", Orc_2="H7")
    if lurker_at:
        await gm("/fight add ghoul", stats="hp 400", hidden=True)
        await arrange(gm, Ghoul=lurker_at)
    return started


def steps(rng):
    for _ in range(12):
        square, orc = str(Square(rng.randrange(10), rng.randrange(8))), f"orc {rng.randint(1, 2)}"
        yield rng.choice(
            [
                ("ana", f"/move {square}", {}),
                ("ana", f"/move {orc}", {}),
                ("ana", "/move away", {}),
                ("ana", "/move ghoul", {}),
                ("ana", "/cast fireball", {"at": square}),
                ("ana", "/cast acid splash", {"target": orc}),
                ("ana", "/attack dagger", {"target": orc}),
                ("ana", "/map show", {}),
                ("gm", f"/move {square}", {"who": orc}),
                ("gm", "/fight next", {}),
            ]
        )


@pytest.mark.parametrize("seed", range(6))
async def test_replies_and_pictures_are_the_same_with_a_hidden_foe(table, seed):
    rng, one, other = random.Random(seed), table.another_server("One"), table.another_server("Other")
    boards = [await begin(one), await begin(other, str(Square(rng.randint(2, 6), rng.randint(3, 7))))]
    for number, (who, line, options) in enumerate(steps(rng)):
        got = []
        for server, started in zip((one, other), boards, strict=True):
            table.bot.rng.seed(number)
            answer = await getattr(server, who)(line, **options)
            seen = answer.messages if who == "ana" else answer.public
            got.append(
                [
                    [(m.content, [each.get("label") for each in controls(m)]) for m in seen],
                    [await drawn(m) for m in (*seen, started.message) if m.attachments],
                    board(started),
                    await server.ana.completes("move", "to"),
                ]
            )
        if re.search("Ghoul.* appears, in the way", str(got[1][0])):
            break
        assert got[0] == got[1], line


async def test_running_into_one_stops_short_and_reveals_it(table):
    server = table.another_server()
    await begin(server, "A4")
    assert "Ghoul appears, in the way of Mira" in await server.ana("/move A6")
    assert (await places(server.gm))["Mira"] == "A3" and not (await standing(server.gm, "hidden"))["Ghoul"]


async def test_an_area_harms_one_in_silence(table):
    server = table.another_server()
    await begin(server, "C7")
    table.rolls(1)
    assert "Ghoul" not in await server.ana("/cast fireball", at="C8")
    assert (await standing(server.gm))["Ghoul"] < 400 and (await standing(server.gm, "hidden"))["Ghoul"]
