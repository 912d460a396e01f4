"""Every command, autocomplete and button, used in one campaign, shows and changes nothing of another.

The same members play in both. Whatever is named in a campaign has its word in the name, and whatever only its GM may
know has its secret word. The commands are taken from the bot, and the controls from its replies, so new ones are tried.
"""

import json
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pytest
from discord import AppCommandOptionType as Kind

from cogs.fights import nudges
from cogs.help.commands import leaves
from tests.support.table import Answer, controls, text_of

ACROSS_CAMPAIGNS = {"erase", "moveto"}
"""The buttons that are meant to reach another campaign. test_campaigns.py presses them."""
REACHED = {
    *("admit", "answer", "asked", "decide", "delete", "describe", "dismiss", "drop", "fight", "game", "help", "loot"),
    *("newentry", "panel", "again", "results", "revert", "secret", "unpack"),
    *("gift", "npc", "nudged", "prepared", "rollfor", "stash", "stow"),
}
"""Kinds of control that the walk must come to, or it has stopped covering them."""
ALWAYS = {("Crypt", "its GM"), ("Crypt", "a player"), ("Main", "the other's GM")}
AFTER_THE_FIGHT = [
    ("roll", {"dice": "1d20+str"}),
    ("fight end", {}),
    ("gm rest", {"kind": "respite"}),
    ("hp", {"change": "-100", "target": "clericy"}),
    ("campaign log", {}),
    ("campaign set", {"game": "freeform"}),
]
"""Last, and each from where the one before it left off."""
TYPED = {
    "dice": "1d20+str",
    "change": "-1",
    "value": "12",
    "time": "1 hour",
    "what": "5 gp",
    "priorities": "str con",
    "order": "str con",
    "monsters": "goblin",
    "against": "ac",
    "check": "perception",
}
"""For an option that must be given, if its autocomplete has nothing."""
_PACK = """
name = "{word} pack"
[monsters."{word} beast"]
cr = 1
[goods."{word} lamp"]
price_gp = 1
"""


@dataclass
class Side:
    name: str
    word: str
    secret: str
    gm: Any
    channel: Any
    screen: Any
    id: int = 0

    @property
    def messages(self):
        return [message for channel in (self.channel, self.screen) for message in channel.history()]


async def furnish(table, side):
    """A campaign in the middle of an evening."""
    word, secret = side.word, side.secret
    gm, ana, host, newcomer = (each.at(side.channel) for each in (side.gm, table.ana, table.gm, table.newcomer))
    rival = (table.bo if side.gm is table.keeper else table.keeper).at(side.channel)
    await host("/campaign gm", member=side.gm)
    await gm("/campaign set", gm_channel=side.screen)
    assert "Added" in await gm("/homebrew add", file=("pack.toml", _PACK.format(word=word).encode()))
    for player, seed in ((ana, "cleric"), (rival, "rogue")):
        await player("/seed", archetype=seed, name=f"{seed}y {word}")
        await player.does(f"/gear add {word} lamp", f"/gear add trinket of {word}", "/character finish")
    await ana.submit(await ana("/character describe"), notes=secret, background=word)
    await gm("/seed", archetype="barbarian", name=f"villain {word} {secret}")
    await gm.click(await gm("/sheet"), "Make it a non-player character")
    await gm("/fight prepare", name=f"ambush {word} {secret}", monsters=f"{word} beast", hidden="troll")
    await gm("/companion add wolf", name=f"fang {word}", member=ana)
    await ana("/character give", member=rival)
    await rival("/character lend", member=ana)
    await gm("/campaign set", approval=True, nudge="1h")
    await ana.does(f"/character new spare {word} {secret}", "/seed rogue", "/character finish")
    await ana.does(f"/character switch clericy {word}")
    await ana("/effect add", name=f"curse of {word}", modifiers="-1 ac")
    await ana("/roll", dice=f"1d20 # {word} {secret}", secret=True)
    await gm.does(f"/gm loot 10 gp, idol of {word}", "/gm ask perception", f"/fight start {word} beast, ogre")
    await gm("/gm ask stealth", secret=True)
    await gm("/fight add", monsters=f"lurker {word} {secret}", stats="cr 1", hidden=True)
    for player in (ana, rival):
        await player.does("/fight join")
    await gm("/fight strike ogre", target="clericy")
    await gm.does("/character new")
    for player in (gm, newcomer):
        await player("/seed", archetype="bard", name=f"bardy {word}")
    await newcomer("/fight join")


class Walk:
    """Tries everything in `here`, each time from the same stored state, and checks `there` after every step."""

    def __init__(self, table, live, here, there):
        self.table, self.live, self.here, self.there = table, live, here, there
        self.start = sqlite3.connect(":memory:")
        live.backup(self.start)
        self.rows, self.said = self._rows_there(), self._said_there()
        self.pressed, self.kinds, self.shown = set(), set(), ""

    def _rows_there(self):
        """But for macros, which are the member's."""
        keyed = "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.name = 'guild_id'"
        queries = [f"SELECT * FROM {name} WHERE guild_id = ?" for (name,) in self.live.execute(keyed).fetchall()]
        queries.append("SELECT undo.* FROM undo JOIN characters ON id = character_id WHERE guild_id = ?")
        rows = [self.live.execute(sql, [self.there.id]).fetchall() for sql in queries]
        return re.sub(r'"macros":\{.*?\}', "", repr(rows))

    def _said_there(self):
        return [(text_of(message), repr(message.components)) for message in self.there.messages]

    def check(self, player, step, shown):
        shown = shown.lower()
        assert self.there.word not in shown, f"{step} shows the other campaign"
        assert player.id != self.there.gm.id or self.here.secret not in shown, f"{step} takes its user for a GM"
        assert self._rows_there() == self.rows, f"{step} changes the other campaign"
        self.shown += shown

    async def follow(self, player, step, result):
        """Checks a reply, then fills in its form, and presses those of its controls that are of a new kind."""
        answer = Answer(result)
        files = [await each.read() for message in answer.messages for each in message.attachments]
        drawn = [json.dumps(message.components) for message in answer.messages]
        self.check(player, step, repr([answer.markdown, files, drawn, result.modal]))
        if result.modal:
            boxes = re.findall(r'"custom_id": "(\w+)"', json.dumps(result.modal["components"]))
            sent = await player.actor.submit_modal(result, dict.fromkeys(boxes, "1"))
            self.kinds.add(result.modal["custom_id"].split(":")[1])
            await self.follow(player, f"{step}, its form", sent)
        for message in answer.messages:
            await self.press_all(player, step, message)

    async def press_all(self, player, step, message):
        channel_id = getattr(message, "channel_id", None) or message.channel.id
        stored = self.table.env.backend.get_message(channel_id, message.id)
        for control in controls(stored):
            stamp, kind, *_ = control["custom_id"].split(":")
            assert stamp == ("ss" if self.here.name == "Main" else "01"), f"{step} sends another campaign's control"
            label = control.get("label") or control.get("placeholder")
            if (player.id, kind, label) in self.pressed or control.get("disabled") or kind in ACROSS_CAMPAIGNS:
                continue
            self.pressed.add((player.id, kind, label))
            self.kinds.add(kind)
            drawn, stored.components = stored.components, [{"type": 1, "components": [control]}]
            if options := control.get("options"):
                result = await player.actor.select(message, [options[0]["value"]], custom_id=control["custom_id"])
            else:
                result = await player.actor.click(message, custom_id=control["custom_id"])
            await self.follow(player, f"{step}, {label}", result)
            stored.components = drawn

    async def _values(self, player, command, option):
        """One that suits this campaign, and one that names something of the other."""
        name = option.display_name
        if option.choices:
            return (option.choices[0].value,) * 2
        if option.type is Kind.string:
            offered = {}
            for typed in (self.there.word[:4], "") if option.autocomplete else ():
                offered = await player.completes(command.qualified_name, name, typed)
                self.check(player, f"/{command.qualified_name} {name}:{typed}…", repr(offered))
            return next(iter(offered), TYPED.get(name, "Thing")), self.there.word[:4]
        file = ("pack.toml", _PACK.format(word="other").encode())
        others = {Kind.user: self.table.ana.actor, Kind.role: self.table.server.role, Kind.channel: self.here.screen}
        return ((others | {Kind.attachment: file, Kind.boolean: True}).get(option.type, 1),) * 2

    async def run(self, player, command):
        """With the options that it needs, with every option, and with the other campaign's names."""
        values = {each.display_name: await self._values(player, command, each) for each in command.parameters}
        needed = {each.display_name: values[each.display_name][0] for each in command.parameters if each.required}
        naming = {name: theirs for name, (ours, theirs) in values.items() if ours != theirs}
        tries = [needed, {name: ours for name, (ours, _) in values.items()}, needed | naming]
        for options in (each for number, each in enumerate(tries) if each not in tries[:number]):
            result = await player.actor.slash(self.here.channel, command.qualified_name, **options)
            await self.follow(player, f"/{command.qualified_name} {options}", result)
            self.start.backup(self.live)

    async def everything(self, player):
        for message in (*self.here.channel.history(viewer=player.actor), *self.here.screen.history()):
            await self.press_all(player, "an earlier message", message)
            self.start.backup(self.live)
        for command in leaves(self.table.bot.tree):
            if command.qualified_name != "privacy export":
                await self.run(player, command)
        for line, options in AFTER_THE_FIGHT:
            await self.follow(player, line, await player.actor.slash(self.here.channel, line, **options))
        assert self._said_there() == self.said


@pytest.mark.parametrize("who", ["its GM", "a player", "the other's GM"])
@pytest.mark.parametrize("where", ["Main", "Crypt"])
async def test_nothing_of_another_campaign_is_shown_or_changed(table, where, who, request):
    if (where, who) not in ALWAYS and not request.config.option.thorough:
        pytest.skip("only with --thorough")
    if table.settings.database_url:
        pytest.skip("it goes back to its stored state with SQLite's backup")
    server = table.server
    table.newcomer = server.join(table.env.create_user("newcomer"))
    screens = [server.private_channel(table.keeper, table.bo, table.ana) for _ in range(2)]
    main = Side("Main", "xyzzyq", "plughq", table.keeper, server.channel, screens[0], server.guild.id)
    crypt = Side("Crypt", "frobozz", "rezrov", table.bo, server.guild.create_text_channel("crypt"), screens[1])
    await table.gm.at(crypt.channel).does("/campaign new Crypt")
    crypt.id = (await table.bot.db.read_directory(server.guild.id)).find("Crypt").id
    for side in (main, crypt):
        await furnish(table, side)
    await nudges.send_due(table.bot, time.time() + 2 * 3600)
    await table.env.settle()
    here, there = (main, crypt) if where == "Main" else (crypt, main)
    player = {"its GM": here.gm, "a player": table.ana, "the other's GM": there.gm}[who]
    with closing(sqlite3.connect(table.path)) as live, closing((walk := Walk(table, live, here, there)).start):
        await walk.everything(player.at(here.channel))
    assert here.word in walk.shown
    if who == "its GM":
        assert walk.kinds >= REACHED
        assert here.secret in walk.shown
