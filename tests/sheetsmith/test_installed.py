"""`.ci/run` repeats this with SHEETSMITH_COMMAND naming an install from a wheel, then one from a git URL."""

from tests.support.browser import open_demo
from tests.support.hosting import ANA
from tests.support.launch import running
from tests.support.pdf import pdf_pages


async def test_the_four_commands_and_all_that_needs_a_data_file(discord, tmp_path):
    async with running(discord, tmp_path, afresh=True) as process:
        assert "rolls ability scores" in (await discord.ask(ANA, "roll", dice="4d6")).text
        assert "**Strength 16** costs 10 points" in (await discord.ask(ANA, "buy", ability="str 16")).text
        assert "takes the **Rogue** seed" in (await discord.ask(ANA, "seed", archetype="rogue")).text
        assert "Sneak Attack" in (await discord.ask(ANA, "sheet")).text
        printed = await discord.ask(ANA, "sheet", format="pdf")
        assert "Sneak Attack" in pdf_pages(printed.files["rogue.pdf"])[0]
        assert (await discord.ask(ANA, "odds", dice="2d6", target=7)).files["odds.png"].startswith(b"\x89PNG")
        assert "/character finish" in (await discord.ask(ANA, "help")).text
        assert await process.stop() == 0
    assert "Traceback" not in process.log, process.log


def test_the_demo_plays_both_games(browser_wanted, tmp_path):
    with open_demo(folder=tmp_path) as demo:
        demo.enter("/seed rogue")
        demo.shows("XR")
        demo.enter("#5e")
        demo.shows("It plays fifth edition")
        demo.enter("/seed wizard")
        demo.shows("Cantrips")
        demo.tap("Start one on a map")
        demo.shows("Initiative")
