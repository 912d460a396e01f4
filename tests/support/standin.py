"""A stand-in for Discord's gateway and REST API, on loopback. The tests and the benchmarks share it."""

import asyncio
import json
import re
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

from aiohttp import BodyPartReader, web

from tests.support import payloads
from tests.support.exchange import DEADLINE_SECONDS, Exchange, Message
from tests.support.payloads import Json, Member

TOKEN = "stand-in.token.0123456789abcdef"
_HEARTBEAT, _IDENTIFY, _RESUME, _INVALID_SESSION, _HELLO, _HEARTBEAT_ACK = 1, 2, 6, 9, 10, 11
_COMMAND, _CLICK, _AUTOCOMPLETE = 2, 3, 4
_DEFERS = (5, 6)
_LARGEST_REQUEST = 25 << 20


@dataclass(slots=True)
class Fault:
    """How to answer the next requests whose method and path match a pattern, in place of the usual."""

    pattern: str
    status: int | None = None
    """None is the usual answer, late."""
    code: int = 0
    times: int = 1
    delay: float = 0
    held_until: asyncio.Event | None = None
    retry_after: float = 0.2
    done: bool = False
    """The request takes effect, and only its answer is the error."""
    reset: bool = False
    """The connection is cut, with no answer."""


def _json(body: object, status: int = 200) -> web.Response:
    # discord.py wants this content type exactly, and takes a 429 without `Via` for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def _error(status: int, code: int, retry_after: float = 0.2) -> web.Response:
    return _json(
        {"message": f"Stand-in error {code}", "code": code, "retry_after": retry_after, "global": False}, status
    )


def _is_on(shard: list[int], guild_id: int) -> bool:
    return (guild_id >> 22) % shard[1] == shard[0]


async def _read(request: web.BaseRequest) -> Message:
    if request.content_type != "multipart/form-data":
        return Message(await request.json() if request.can_read_body else {})
    found = Message({})
    async for part in await request.multipart():
        assert isinstance(part, BodyPartReader)
        if part.filename:
            found.files[part.filename] = bytes(await part.read())
        else:
            found.body = json.loads(await part.read())
    return found


class StandIn:
    """Its port is reserved at once, and refuses connections until it is entered."""

    def __init__(self, guild_ids: list[int] | None = None, patient: bool = False) -> None:
        """If `patient`, it takes an answer that misses Discord's deadline: for a machine that may be busy."""
        self.patient = patient
        self.socket = socket.socket()
        self.socket.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{self.socket.getsockname()[1]}"
        self.api_url, self.gateway_url = f"http://{address}/api/v10", f"ws://{address}/gateway"
        self.guild_ids = guild_ids or []
        self.faults: list[Fault] = []
        self.close_code: int | None = None
        """If set, the gateway answers an IDENTIFY by closing with it."""
        self.commands: dict[str, Json] = {}
        self.registered_at = ""
        self.registered: dict[int | None, list[Json]] = {}
        """The commands of each server, and under None those of all."""
        self.posts: asyncio.Queue[tuple[int, Message]] = asyncio.Queue()
        """Messages in channels, direct ones included."""
        self.edits: asyncio.Queue[Message] = asyncio.Queue()
        """Those that are not the answer to an interaction."""
        self.connected = asyncio.Event()
        self.last_interaction: Json = {}
        """Dispatch it as INTERACTION_CREATE to deliver it twice."""
        self._exchanges: dict[str, Exchange] = {}
        self._uploads: dict[str, bytes] = {}
        self.registrations = 0
        self.logins = 0
        self.session_start_limit = {"total": 1000, "remaining": 1000, "reset_after": 86_400_000, "max_concurrency": 1}
        self._gateways: dict[web.WebSocketResponse, list[int]] = {}
        """Each with its shard's id, and the number of shards."""
        self._sequence = count(1)

    async def __aenter__(self) -> Self:
        self._runner = web.ServerRunner(web.Server(self._answer, access_log=None), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.SockSite(self._runner, self.socket, backlog=1024).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def dispatch(self, event: str, data: Json) -> None:
        """To every connection of the server's shard. Direct messages are shard 0's."""
        for gateway, shard in list(self._gateways.items()):
            if _is_on(shard, int(data.get("guild_id") or 0)):
                with suppress(ConnectionError):  # Its process was killed.
                    await self._send(gateway, event, data)

    async def _send(self, gateway: web.WebSocketResponse, event: str, data: Json) -> None:
        await gateway.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def drop(self, code: int) -> None:
        self.connected.clear()
        for gateway in list(self._gateways):
            await gateway.close(code=code)

    async def end_sessions(self) -> None:
        """Each shard has to log in afresh."""
        self.connected.clear()
        for gateway in list(self._gateways):
            await gateway.send_json({"op": _INVALID_SESSION, "d": False})

    async def _interact(self, payload: Json) -> Exchange:
        exchange = self._exchanges[payload["token"]] = Exchange()
        self.last_interaction = payload
        await self.dispatch("INTERACTION_CREATE", payload)
        return exchange

    async def send(self, member: Member, name: str, focused: str | None = None, /, **options: Any) -> Exchange:
        """Runs a command, or with `focused`, asks for that option's autocomplete."""
        path = name.split()
        data = payloads.command(self.commands[path[0]], path, options, focused)
        if self.registered.get(member.guild_id):
            data["guild_id"] = str(member.guild_id)
        return await self._interact(payloads.interaction(member, _AUTOCOMPLETE if focused else _COMMAND, data))

    async def ask(self, member: Member, name: str, focused: str | None = None, /, **options: Any) -> Message:
        return await (await self.send(member, name, focused, **options))

    def upload(self, data: bytes) -> Json:
        """The value for an attachment option."""
        number = str(payloads.snowflake())
        self._uploads[number], url = data, f"{self.api_url}/attachments/{number}"
        return {"id": number, "filename": "file.json", "size": len(data), "url": url, "proxy_url": url}

    async def tap(self, member: Member, message: Message, label: str) -> Exchange:
        return await self._use(member, message, custom_id=message.control(label), component_type=2)

    async def _use(self, member: Member, message: Message, **data: object) -> Exchange:
        payload = payloads.interaction(member, _CLICK, data)
        return await self._interact(payload | {"message": payloads.message(member.guild_id, message.body, message.id)})

    async def pick(self, member: Member, message: Message, placeholder: str, label: str) -> Message:
        """One entry of a menu."""
        every = (each for row in message.body["components"] for each in row["components"])
        menu = next(each for each in every if each.get("placeholder") == placeholder)
        values = [each["value"] for each in menu["options"] if each["label"] == label]
        return await (await self._use(member, message, custom_id=menu["custom_id"], component_type=3, values=values))

    async def click(self, member: Member, message: Message, label: str) -> Message:
        return await (await self.tap(member, message, label))

    def forget(self, older_than: float = 0) -> None:
        """Frees the exchanges that began at least so many seconds ago, whose tokens expire."""
        latest = time.perf_counter() - older_than
        self._exchanges = {token: each for token, each in self._exchanges.items() if each.sent > latest}

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        for fault in self.faults:
            if fault.times and re.search(fault.pattern, f"{request.method} {request.path}"):
                fault.times -= 1
                await (fault.held_until.wait() if fault.held_until else asyncio.sleep(fault.delay))
                if fault.done:
                    await self._usual_answer(request)
                if fault.reset and request.transport:
                    request.transport.abort()
                    return web.Response()
                if fault.status:
                    return _error(fault.status, fault.code, fault.retry_after)
        return await self._usual_answer(request)

    async def _usual_answer(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path == "/gateway":
            return await self._serve_gateway(request)
        try:
            request = request.clone(client_max_size=_LARGEST_REQUEST)
            message = await _read(request)
        except ConnectionError:  # The bot was killed as it wrote.
            return _error(400, 0)
        match request.path.split("/")[3:]:
            case ["interactions", number, token, "callback"]:
                return self._acknowledge(number, self._exchanges[token], message, "with_response" in request.query)
            case ["webhooks", _, token, *_] if token not in self._exchanges:
                return _error(401, 50027)
            case ["webhooks", _, _, "messages", number] if number.isdigit():
                return self._edit(1, int(number), message)
            case ["webhooks", _, token, *original]:
                return self._follow_up(self._exchanges[token], message, request.method, bool(original))
            case ["attachments", number]:
                return web.Response(body=self._uploads[number])
            case _ if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return _error(401, 0)
            case ["users", "@me"]:
                return _json(payloads.user(payloads.APPLICATION))
            case ["gateway", "bot"]:
                return _json({"url": self.gateway_url, "shards": 1, "session_start_limit": self.session_start_limit})
            case ["oauth2", "applications", "@me"]:
                return _json(payloads.application())
            case ["applications", _, *scope, "commands"]:
                guild_id = int(scope[1]) if scope else None
                if request.method == "PUT":
                    self._register(guild_id, await request.json(), request.path)
                return _json(self.registered.get(guild_id, []))
            case ["users", "@me", "channels"]:
                recipient = message.body["recipient_id"]
                return _json({"id": str(recipient), "type": 1, "recipients": [payloads.user(recipient)]})
            case ["channels", channel_id, "messages"]:
                self.posts.put_nowait((int(channel_id), message))
                return _json(payloads.message(int(channel_id), message.body, message.id))
            case ["channels", channel_id, "messages", number] if request.method == "PATCH":
                return self._edit(int(channel_id), int(number), message)
        return _error(404, 0)

    def _edit(self, channel_id: int, message_id: int, message: Message) -> web.Response:
        message.id = message_id
        self.edits.put_nowait(message)
        return _json(payloads.message(channel_id, message.body, message_id))

    def _register(self, guild_id: int | None, commands: list[Json], path: str) -> None:
        self.registrations += 1
        ids = {"application_id": str(payloads.APPLICATION)}
        self.registered[guild_id] = [each | ids | {"id": str(n)} for n, each in enumerate(commands, 1)]
        if commands:
            self.commands, self.registered_at = {each["name"]: each for each in commands}, path

    def _acknowledge(self, number: str, exchange: Exchange, callback: Message, with_response: bool) -> web.Response:
        waited, data = time.perf_counter() - exchange.sent, callback.body.get("data") or {}
        if exchange.acknowledged_after is not None:
            return _error(400, 40060)
        if waited > DEADLINE_SECONDS and not self.patient:
            return _error(404, 10062)
        exchange.acknowledged_after = waited
        if callback.body["type"] in _DEFERS:
            exchange.is_deferred, exchange.flags = True, data.get("flags", 0)
        else:
            exchange.add(Message(data, callback.files))
        return _json({"interaction": {"id": number}}) if with_response else web.Response(status=204)

    def _follow_up(self, exchange: Exchange, message: Message, method: str, original: bool) -> web.Response:
        if exchange.acknowledged_after is None:
            return _error(404, 10015)
        if method == "DELETE":
            return web.Response(status=204)
        if method == "GET":
            return _json(payloads.message(1, exchange.messages[0].body, exchange.messages[0].id))
        if original:
            message.body["flags"] = exchange.flags
        exchange.add(message)
        return _json(payloads.message(1, message.body, message.id))

    async def _serve_gateway(self, request: web.BaseRequest) -> web.WebSocketResponse:
        gateway = web.WebSocketResponse()
        await gateway.prepare(request)
        await gateway.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
        async for frame in gateway:
            operation = frame.json()["op"] if frame.type is web.WSMsgType.TEXT else None
            if operation == _HEARTBEAT:
                await gateway.send_json({"op": _HEARTBEAT_ACK})
            elif operation == _IDENTIFY and self.close_code:
                await gateway.close(code=self.close_code)
            elif operation == _IDENTIFY:
                self.logins += 1
                await self._ready(gateway, frame.json()["d"].get("shard", [0, 1]))
                self.connected.set()
            elif operation == _RESUME:
                self._gateways[gateway] = json.loads(frame.json()["d"]["session_id"])
                await self._send(gateway, "RESUMED", {})
                self.connected.set()
        self._gateways.pop(gateway, None)
        return gateway

    async def _ready(self, gateway: web.WebSocketResponse, shard: list[int]) -> None:
        self._gateways[gateway] = shard
        guild_ids = [guild_id for guild_id in self.guild_ids if _is_on(shard, guild_id)]
        guilds = [{"id": str(guild_id), "unavailable": True} for guild_id in guild_ids]
        session = {"session_id": json.dumps(shard), "resume_gateway_url": self.gateway_url, "shard": shard}
        await self._send(gateway, "READY", {"user": payloads.user(payloads.APPLICATION), "guilds": guilds, **session})
        for guild_id in guild_ids:
            await self._send(gateway, "GUILD_CREATE", payloads.guild(guild_id))
