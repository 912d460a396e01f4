"""A third game is added here, whole, and no other file knows of it."""

import pytest

from rules.character.sheet import Sheet
from rules.content.abilities import Ability
from rules.engine.character import CharacterProfile
from rules.engine.game import Game
from rules.engine.run import run
from rules.engine.sheet_text import Line, Section, SheetText
from rules.engine.use import Use
from rules.games import all_games
from tests.support.fighting import standing

FILES = {
    "data/races.toml": '[Mouse]\nmodifiers = { dex = 2 }\ntraits = ["Tiny"]',
    "data/effects.toml": '[Soaked]\nsummary = "Wet through."',
    "help.toml": """
        without_commands = { cast = "Mice cast no spells. Try /check." }
        topics = { play = "Scurry." }
        terms.Cheese = { text = "What it is all for." }
    """,
}


class MouseSheet(Sheet):
    @property
    def max_hp(self):
        return self.scores["con"] // 2

    def game_problems(self):
        return ["No mouse is that strong."] if self.scores["str"] > 12 else []


class MouseText(SheetText):
    def vitals(self):
        return [Line("Whiskers", str(self.sheet.scores["wis"] + 1))]

    def sections(self, in_full):
        return [Section("Tricks", [Line("Hide", f"{self.sheet.modifiers['dex']:+}")])]


class Mouse(CharacterProfile):
    def perform(self, scene, actor, action, targets):
        if action.kind != "attack":
            return super().perform(scene, actor, action, targets)
        bite = Ability(against="ac", damage=[{"dice": "1d4"}])
        run(scene, actor, Use("Bite", bite, attack=self.roll("dex", "attack")), targets)
        return None


@pytest.fixture
def mice(tmp_path, monkeypatch):
    class Mice(Game):
        name, title, sheet_class, text_class, folder = "mice", "Mice", MouseSheet, MouseText, tmp_path / "data"
        character = Mouse

    (tmp_path / "data").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setitem(all_games(), "mice", Mice())


async def test_a_third_game_is_built_shown_and_exported(mice, gm, ana):
    assert "mice" in await gm.completes("campaign set", "game")
    await gm("/campaign set", game="Mice")
    assert list(await ana.completes("race", "race")) == ["Mouse", "none"]
    await ana.does("/buy dex 14 str 13", "/race mouse")
    await ana.refused("/character finish", "No mouse is that strong")
    await ana.does("/buy str 10", "/character finish")

    sheet = await ana("/sheet")
    assert all(each in sheet for each in ("HP 5/5 · Whiskers 11", "Tricks", "Hide +3", "Tiny")) and "XR" not in sheet, (
        sheet
    )
    assert "HP 5/5 · Whiskers 11" in await ana("/party")
    summary = await ana.summary()
    assert (summary["game"], summary["max_hp"], summary["scores"]["dex"]) == ("mice", 5, 16)

    assert "Wet through" in await ana("/lookup soaked") and "all for" in await ana("/lookup cheese")
    await ana.refused("/lookup fireball", "no entry")
    await ana.refused("/cast fireball", "Mice cast no spells")
    await ana.refused("/train stealth", "plays Mice, which has no /train")
    page = await ana("/help play")
    assert "Scurry" in page and "/cast" not in page


async def test_a_third_game_plays_an_attack(mice, table, gm, ana):
    await gm("/campaign set", game="Mice")
    await ana.does("/buy dex 14", "/character rename Pip")
    await gm("/fight start")
    await gm("/fight add Beetle", stats="hp 9 ac 12")
    for d20, hp in ((9, 9), (10, 6)):
        table.rolls(d20, 3)
        await ana("/attack", target="beetle")
        assert (await standing(gm))["Beetle"] == hp
