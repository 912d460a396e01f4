"""A table of players around the real bot, on SimCord and a real database."""

import json
import random
import re
import sqlite3
from contextlib import asynccontextmanager
from unittest.mock import patch

import discord
import simcord
from pydantic import SecretStr

from bot import Settings, create_bot
from cogs.core.worker_queue import WorkerQueue
from cogs.fights.board_updates import Boards
from tests.support import postgres
from tests.support.caches import forget_caches
from tests.support.limits import PATIENCE_SECONDS

# While it waits for the bot to finish, SimCord may sleep 50 ms after a command, and it has no setting for that.
simcord.Env._settle_internal.__kwdefaults__["idle"] = 0.002
_TABLES = (
    *("campaigns", "homebrew", "members", "characters", "undo", "history"),
    *(
        "fights",
        "fight_users",
        "fighters",
        "fight_steps",
        "map_pictures",
        "tickets",
        "ticket_users",
        "documents",
        "log",
    ),
    *("directory", "claims", "gms"),
)
"""All but `interactions`, which holds only the ids of those that changed one of these."""
_WORKERS = WorkerQueue()
"""A worker takes most of a second to start, so tables share these. A restarted bot gets its own."""


class Loaded(random.Random):
    """Dice that land as told, then at random from a fixed seed."""

    def __init__(self, *faces):
        super().__init__(2026)
        self.faces = list(faces)
        self.sides = []
        """Of the dice that have landed as told."""

    def randrange(self, sides):
        if not self.faces:
            return super().randrange(sides)
        assert 1 <= self.faces[0] <= sides, f"a d{sides} cannot show {self.faces[0]}"
        self.sides.append(sides)
        return self.faces.pop(0) - 1


def controls(message):
    return [control for row in message.components for control in row["components"]]


def text_of(message):
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, *(f"{f.name}\n{f.value}" for f in embed.fields), embed.footer.text]
    return "\n".join(part for part in parts if part)


def pinged(message):
    """The ids of the users whom a message notifies."""
    return set(message._message.ping_user_ids)


def check_limits(message):
    assert len(message.content) <= 2000
    assert sum(map(len, message.embeds)) <= 6000
    for embed in message.embeds:
        assert len(embed.title or "") <= 256 and len(embed.description or "") <= 4096 and len(embed.fields) <= 25
        assert all(0 < len(field.name) <= 256 and 0 < len(field.value) <= 1024 for field in embed.fields)
    ids = [control["custom_id"] for control in controls(message)]
    assert len(set(ids)) == len(ids) and all(len(each) <= 100 for each in ids)


class Answer:
    """What one interaction got back. Every one must be answered, within Discord's limits."""

    def __init__(self, result):
        assert result.acknowledged
        self.result = result
        self.messages = [message for message in (result.response, *result.followups) if message]
        for message in self.messages:
            check_limits(message)
        self.markdown = "\n".join(map(text_of, self.messages))
        self.text = re.sub(r"\\(.)|\*\*|`", lambda found: found[1] or "", self.markdown)
        self.public = [message for message in self.messages if not message.ephemeral]
        self.private = not self.public
        self.pinged = {user_id for message in self.messages for user_id in pinged(message)}
        assert "Something went wrong" not in self.text

    @property
    def message(self):
        return self.messages[0]

    @property
    def controls(self):
        return {control.get("label") or control["placeholder"]: control for control in controls(self.message)}

    def enabled(self, label):
        return not self.controls[label].get("disabled")

    async def file(self):
        return await self.message.attachments[0].read()

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return self.text


class Player:
    def __init__(self, table, actor, channel):
        self.table, self.actor, self.channel, self.id = table, actor, channel, actor.id

    def _split(self, line):
        """`/buy str 16` as Discord sends it: what follows the command goes in its first option."""
        words = line.removeprefix("/").split(" ")
        command = self.table.bot.tree.get_command(words.pop(0))
        if isinstance(command, discord.app_commands.Group):
            command = command.get_command(words.pop(0))
        return command.qualified_name, {command.parameters[0].display_name: " ".join(words)} if words else {}

    async def __call__(self, line, **options):
        name, first = self._split(line)
        options = {key: getattr(value, "actor", value) for key, value in (first | options).items()}
        where = [self.channel] if self.channel else []
        return Answer(await self.actor.slash(*where, name, **options))

    async def does(self, *lines):
        for line in lines:
            before = self.table.stored()
            answer = await self(line)
            assert self.table.stored() != before, f"{line} changed nothing: {answer}"
        return answer

    async def refused(self, line, saying, **options):
        """The reply is private, names the cause, and nothing was stored."""
        before = self.table.stored()
        answer = await self(line, **options)
        assert saying in answer and answer.private, answer
        assert self.table.stored() == before
        return answer

    async def completes(self, name, option, typed="", **filled):
        where = [self.channel] if self.channel else []
        filled = {key: getattr(value, "actor", value) for key, value in filled.items()}
        choices = await self.actor.autocomplete(*where, name, option, typed, **filled)
        assert len(choices) <= 25 and all(0 < len(c["name"]) <= 100 and 0 < len(c["value"]) <= 100 for c in choices)
        return {choice["value"]: choice["name"] for choice in choices}

    async def click(self, answer, label):
        return Answer(await self.actor.click(getattr(answer, "message", answer), label=label))

    async def pick(self, answer, placeholder, label):
        menu = answer.controls[placeholder]
        value = next(option["value"] for option in menu["options"] if option["label"] == label)
        return Answer(await self.actor.select(answer.message, [value], custom_id=menu["custom_id"]))

    async def replay(self, answer, control, *values):
        """Presses a control as it was once drawn, as a second tap or a stale client does."""
        stored = self.table.env.backend.get_message(answer.message.channel_id, answer.message.id)
        stored.components = [{"type": 1, "components": [control]}]
        if values:
            return Answer(await self.actor.select(answer.message, values, custom_id=control["custom_id"]))
        return Answer(await self.actor.click(answer.message, custom_id=control["custom_id"]))

    async def submit(self, answer, **values):
        return Answer(await self.actor.submit_modal(answer.result, values))

    async def export(self):
        return json.loads(await (await self("/character export")).file())

    async def summary(self):
        return (await self.export())["summary"]

    async def imports(self, data):
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        return await self("/character import", file=("character.json", data))

    def at(self, channel):
        """The same member, typing in another channel."""
        return Player(self.table, self.actor, channel)

    @property
    def in_dm(self):
        return Player(self.table, self.actor.user, None)


class Server:
    def __init__(self, table, name, users):
        self.table = table
        self.guild = table.env.create_guild(name)
        self.channel = self.guild.create_text_channel("table")
        self.role = self.guild.create_role("Keeper")
        managers = self.guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
        self.gm, self.keeper, self.ana, self.bo = (
            self.join(user, *roles) for user, roles in zip(users, ([managers], [self.role], [], []), strict=True)
        )

    def private_channel(self, *readers):
        """Only the GM, the bot and these players can read it."""
        seen, unseen = (discord.PermissionOverwrite(view_channel=allowed) for allowed in (True, False))
        bots = self.table.bot.get_guild(self.guild.id).me.top_role
        overwrites = {self.guild.default_role: unseen, self.gm.actor: seen, bots: seen}
        return self.guild.create_text_channel("screen", overwrites=overwrites | {p.actor: seen for p in readers})

    def join(self, user, *roles):
        return Player(self.table, self.guild.add_member(user, roles=roles), self.channel)


class Table:
    """`gm` has Manage Server, `keeper` has a role that is nothing until it is made gm_role, and two play."""

    def __init__(self, env, settings, dice):
        self.env, self.settings, self.path, self.dice = env, settings, settings.database_path, dice
        self._reader = None
        self._users = [env.create_user(name) for name in ("gm", "keeper", "ana", "bo")]
        self.server = self.another_server("First")
        self.gm, self.keeper, self.ana, self.bo = self.server.gm, self.server.keeper, self.server.ana, self.server.bo

    @property
    def bot(self):
        return self.env.bot

    def another_server(self, name="Second"):
        return Server(self, name, self._users)

    def rolls(self, *faces):
        self.dice.faces = list(faces)

    def stored(self):
        if url := self.settings.database_url:
            return postgres.tables(url.get_secret_value(), _TABLES)
        self._reader = self._reader or sqlite3.connect(self.path)
        return {name: self._reader.execute(f"SELECT * FROM {name}").fetchall() for name in _TABLES}

    async def stop(self):
        if self._reader:
            self._reader = self._reader.close()
        await self.bot.close()

    async def restart(self):
        await self.stop()
        forget_caches()
        await self.env.restart_bot(create_bot(self.settings, self.dice))


@asynccontextmanager
async def open_table(path, url=None):
    settings = Settings.model_construct(database_path=path, database_url=url and SecretStr(url))
    dice = Loaded()
    env = simcord.Env(create_bot(settings, dice), settle_timeout=PATIENCE_SECONDS)
    await env.start()
    workers = env.bot.workers
    workers.rules, workers.pictures = _WORKERS.rules, _WORKERS.pictures
    workers.close = lambda: None
    table = Table(env, settings, dice)
    try:
        await env.settle()
        with patch.object(Boards, "pause", 0):  # SimCord has no rate limit for a board to keep to.
            yield table
    finally:
        await table.stop()
        await env.shutdown()
    env.raise_errors()
