"""Making a map, keeping it, and its picture."""

import base64
import io
import json
import struct
import zlib

import pytest
from PIL import Image

from cogs.core.replies import Reply
from cogs.maps import files
from rules.engine.grid.squares import Square
from rules.errors import RuleError
from sheetsmith.demo.ready_fight import ready_fight_button
from tests.support.fighting import board
from tests.support.maps import arrange, drawn, picture, places, vtt

TWO_ROOMS = {"walls": [[(6, 0), (6, 3)], [(6, 4), (6, 8)]], "doors": [[(6, 3), (6, 4)]]}


@pytest.fixture
async def started(gm, ana):
    await ana("/seed rogue", name="Vex")
    answer = await gm("/fight start goblin, ogre")
    await ana("/fight join")
    return answer


def pictures(table):
    return len(table.stored()["map_pictures"])


def claiming(width, height):
    """A PNG whose header says that it is so large."""
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]


async def test_a_fight_with_no_map_shows_none(started, gm, ana):
    assert not started.message.attachments and set((await places(gm)).values()) == {None}
    assert "Move" not in (await ana.click(started, "Act")).controls
    await ana.refused("/move B2", "has no map")


async def test_everyone_is_placed_and_a_newcomer_joins_the_party(started, gm, ana, bo):
    await ana.refused("/map new 20x15", "Only a GM")
    await gm("/map new 20 × 15")
    assert await places(gm) == {"Goblin": "M8", "Ogre": "M9", "Vex": "G8"}
    await arrange(gm, Vex="B2")
    await bo("/seed barbarian", name="Brakka")
    await bo("/fight join")
    assert (await places(gm))["Brakka"] == "B1" and "· B2" in board(started)
    data, alt = await drawn(started.message)
    assert alt == "Battle map, A1 to T15. Goblin at M8; Ogre at M9; Vex at B2; Brakka at B1."
    assert Image.open(io.BytesIO(data)).width > 1000
    await gm.refused("/map place vex", "somebody is there", at="N10")
    await gm.refused("/map place ogre", "edge of the map", at="T1")
    await gm.refused("/map place vex", "runs from A1 to T15", at="U1")


async def test_players_see_no_further_than_a_closed_door(started, gm, ana):
    await gm("/map new", file=("Rooms.DD2VTT", vtt(**TWO_ROOMS, image=picture(colour="red"))))
    await arrange(gm, Vex="E4", Goblin="J4", Ogre="K6")

    async def red_share():
        image = Image.open(io.BytesIO((await drawn(started.message))[0])).resize((50, 50))
        return sum(image.getpixel((x, y))[0] > 120 for x in range(28, 46) for y in range(5, 45)) / 720

    assert "Goblin" not in (await drawn(started.message))[1] and "J4" not in board(started) and not await red_share()
    assert "J4" not in await ana("/map show") and "Goblin at J4" in await gm("/map show")
    await ana.refused("/move goblin", "out of sight")
    assert "opening a door" in await ana("/move G4")
    assert "Goblin at J4" in (await drawn(started.message))[1] and await red_share() > 0.8
    await ana("/move E4")
    await gm("/map mark door", at="F4")
    assert "Goblin" not in (await drawn(started.message))[1]


async def test_a_map_outlives_a_restart_and_comes_back_with_undo(table, started, gm, ana):
    await gm("/map new 12x8", file=("a.webp", picture(kind="WEBP")))
    before = await (await gm("/map show")).file()
    await ana("/move D2")
    await gm("/map new 12x8", file=("b.jpg", picture(kind="JPEG", colour="blue")))
    await gm("/map remove")
    assert not started.message.attachments
    await table.restart()
    for _ in range(3):
        await gm("/fight undo")
    assert await (await gm("/map show")).file() == before and started.message.attachments
    assert pictures(table) == 2
    await gm("/fight end")
    assert pictures(table) == 0


@pytest.mark.parametrize(
    ("data", "size", "saying"),
    [
        (b"", "5x5", "not a map"),
        (b"%PDF-1.7", "5x5", "not a map"),
        (picture(kind="GIF"), "5x5", "not a map"),
        (picture(), None, "how many squares"),
        (picture(), "101x5", "1 to 100 squares"),
        (picture()[:-40], "5x5", "damaged"),
        (picture(kind="JPEG")[:-400], "5x5", "damaged"),
        (claiming(10_001, 10_000), "5x5", "100 megapixels"),
        (claiming(60_000, 60_000), "5x5", "100 megapixels"),
        (vtt()[:-20], None, "cut short"),
        (b'{"name": "Vex"}', None, "resolution is missing"),
        (vtt(size=(200, 10)), None, "200×10"),
        (vtt(walls=[[(0, 0), (float("nan"), 1)]]), None, "line_of_sight"),
        (vtt(walls=[[(n % 2, 1) for n in range(20_002)]]), None, "20,000 wall segments"),
        (vtt(image=b"no picture"), None, "not a map"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
async def test_a_wrong_file_is_refused_and_changes_nothing(started, gm, data, size, saying):
    await gm.refused("/map new", saying, file=("map.png", data), **({"size": size} if size else {}))


def test_a_file_past_50_mb_is_refused_unread():
    files.check_size(50_000_000)
    with pytest.raises(RuleError, match="50 MB"):
        files.check_size(50_000_001)


def test_a_file_as_it_is_saved():
    """With a BOM and CRLF, an origin that is not 0, a door that is narrower than a square, and no picture."""
    text = vtt(walls=[[(8, 1), (8, 3.6)], [(8, 4.4), (8, 9)]], doors=[[(8, 3.6), (8, 4.4)]], origin=(2, 1))
    data = b"\xef\xbb\xbf" + json.dumps(json.loads(text), indent=1).replace("\n", "\r\n").encode()
    terrain, stored = files.read_map(data, None)
    assert list(terrain.doors.left) == [Square(6, 3)] and not stored
    assert list(terrain.walls.left) == [Square(6, y) for y in range(8) if y != 3]


@pytest.mark.parametrize("mode", ["RGBA", "P", "L", "1", "I;16"])
def test_any_kind_of_png_is_read(mode):
    assert files.read_map(picture(colour=1, mode=mode), (4, 3)).picture.startswith("/9j/")


def test_a_16_bit_grey_stays_grey():
    stored = files.read_map(picture(colour=0x8000, mode="I;16"), (4, 3)).picture
    assert Image.open(io.BytesIO(base64.b64decode(stored))).getpixel((9, 9)) == (128, 128, 128)


def test_the_noisiest_picture_is_stored_in_2_mb():
    Image.effect_noise((2400, 2400), 120).save(saved := io.BytesIO(), "PNG", compress_level=0)
    assert 500_000 < len(files.read_map(saved.getvalue(), (100, 100)).picture) <= 2_000_000


async def test_a_prepared_fight_keeps_its_map_and_where_the_party_comes_in(table, gm, ana):
    await ana("/seed rogue", name="Vex")
    await gm("/fight prepare Crypt", monsters="ogre", hidden="ghoul")
    answers = [
        await gm("/map new", file=("crypt.uvtt", vtt(**TWO_ROOMS, image=picture())), prepared="crypt"),
        await gm("/map place ghoul", at="K2", prepared="crypt"),
        await gm("/map place party", at="B7", prepared="crypt"),
        await gm("/map show", prepared="crypt"),
    ]
    assert all(each.private for each in answers) and "Ghoul at K2, hidden" in answers[-1]
    await ana.refused("/map show", "Only a GM", prepared="crypt")
    for _ in range(2):
        await gm("/fight start", prepared="crypt")
        await ana("/fight join")
        assert (await places(gm)).items() >= {("Ghoul", "K2"), ("Vex", "B7")}
        await gm("/fight end")
        assert pictures(table) == 1
    await gm("/map remove", prepared="crypt")
    assert pictures(table) == 0


async def test_the_demo_starts_a_fight_on_a_map(table, gm, ana, bo):
    channel = table.bot.get_channel(table.server.channel.id)
    await channel.send(**Reply("Welcome", view=ready_fight_button(gm.id, [ana.id, bo.id])).fields(None))
    started = await ana.click(table.server.channel.last_message, "Start one on a map")
    assert "Brakka at D6" in (await drawn(started.message))[1]
