import gzip
import json

from cogs.privacy import export
from tests.support.fighting import board


async def test_an_old_delete_button_asks_again_about_newer_data(table, ana):
    await ana.does("/seed rogue")
    question = await ana("/privacy delete")
    of_release_1 = question.controls["Delete everything"] | {"custom_id": f"ss:erase:{ana.id}"}
    await ana.does("/character new Birch")
    before = table.stored()
    again = await ana.click(question, "Delete everything")
    assert "nothing was erased" in again and "2 characters on 1 server" in again and table.stored() == before
    button = again.controls["Delete everything"]
    assert "out of date" in await ana.replay(again, of_release_1) and table.stored() == before
    for _ in range(2):
        assert "Your data is erased" in await ana.replay(again, button)
    assert not any(table.stored().values())


async def test_erasing_from_a_direct_message_takes_the_name_off_the_board(gm, ana):
    await ana("/seed rogue", name="Vex")
    started = await gm("/fight start ogre")
    await ana.click(started, "Join")
    assert "Vex" in board(started)
    alone = ana.in_dm
    assert "Your data is erased" in await alone.click(await alone("/privacy delete"), "Delete everything")
    assert "Vex" not in board(started) and "Ogre" in board(started)


async def test_a_large_export_is_compressed_and_comes_in_parts(ana, monkeypatch):
    await ana.does("/seed rogue", *(f"/character rename Vex {number}" for number in range(20)))
    whole = await (await ana("/privacy export")).file()
    assert len(json.loads(whole)["undo_steps"]) == 21
    monkeypatch.setattr(export, "_COMPRESS_ABOVE", 1000)
    assert gzip.decompress(await (await ana("/privacy export")).file()) == whole
    monkeypatch.setattr(export, "_PART_BYTES", 400)
    answer = await ana("/privacy export")
    parts = [await message.attachments[0].read() for message in answer.messages]
    assert answer.private and f"in {len(parts)} parts" in answer and gzip.decompress(b"".join(parts)) == whole
