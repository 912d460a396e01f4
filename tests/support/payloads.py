"""What Discord sends, cut down to the fields that discord.py reads."""

import time
from dataclasses import dataclass
from itertools import count
from typing import Any

Json = dict[str, Any]
APPLICATION = 900_000_000_000_000_001
GM_ROLE, GM_CHANNEL = 700_000_000_000_000_001, 700_000_000_000_000_002
_EPOCH_MS = 1_420_070_400_000
_MANAGE_SERVER = 32
_TIME = "2026-01-01T00:00:00+00:00"
_SUBCOMMAND, _USER, _CHANNEL, _ROLE, _ATTACHMENT = 1, 6, 7, 8, 11
_serial = count()


@dataclass(frozen=True, slots=True)
class Member:
    guild_id: int
    user_id: int
    manages: bool = False
    roles: tuple[int, ...] = ()
    installs: tuple[tuple[int, int], ...] = ()
    """Who has added the bot, by install type: (0, the server) and (1, a user)."""
    context: int = 0
    """In a server, 1 in a DM with the bot, 2 in a group DM. In a DM, `guild_id` is the channel's."""
    channel_id: int | None = None
    """Where they type, if not in the server's first channel."""


def snowflake() -> int:
    """A new id. Cooldowns read the time from it."""
    return (int(time.time() * 1000) - _EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def user(user_id: int) -> Json:
    return {"id": str(user_id), "username": f"user{user_id}", "discriminator": "0", "avatar": None}


def application() -> Json:
    about = {"name": "Sheetsmith", "description": "", "icon": None, "verify_key": "", "owner": user(1)}
    return {"id": str(APPLICATION), "bot_public": True, "bot_require_code_grant": False, **about}


def _role(role_id: int) -> Json:
    return {"id": str(role_id), "name": "role", "permissions": "0", "position": 0, "colors": {"primary_color": 0}}


def _channel(channel_id: int) -> Json:
    return {"id": str(channel_id), "type": 0, "name": "table", "position": 0, "permissions": "0"}


def guild(guild_id: int) -> Json:
    """A small group's server: 10 channels and 5 roles."""
    channels, roles = [_channel(guild_id + n) for n in range(10)], [_role(guild_id + n) for n in range(4)]
    roles.append(_role(GM_ROLE))
    return {"id": str(guild_id), "name": f"Server {guild_id}", "member_count": 8, "channels": channels, "roles": roles}


def message(channel_id: int, body: Json, message_id: int | None = None) -> Json:
    empty: Json = {"attachments": [], "mentions": [], "mention_roles": [], "edited_timestamp": None}
    return empty | {
        "id": str(message_id or snowflake()),
        "channel_id": str(channel_id),
        "author": user(APPLICATION),
        "content": body.get("content") or "",
        "embeds": body.get("embeds") or [],
        "flags": body.get("flags", 0),
        "timestamp": _TIME,
        "type": 0,
        **dict.fromkeys(("pinned", "mention_everyone", "tts"), False),
    }


def _membership(member: Member) -> Json:
    permissions = str(_MANAGE_SERVER * member.manages)
    return {"roles": [str(role) for role in member.roles], "flags": 0, "joined_at": _TIME, "permissions": permissions}


def interaction(member: Member, kind: int, data: Json) -> Json:
    number = snowflake()
    return {
        "id": str(number),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": f"interaction-token-{number}",
        "version": 1,
        "attachment_size_limit": 10 << 20,
        "data": data,
        "context": member.context,
        "authorizing_integration_owners": {str(kind): str(who) for kind, who in member.installs}
        or {"0": str(member.guild_id)},
        **_place(member),
    }


def _place(member: Member) -> Json:
    if member.context:
        channel = {"id": str(member.guild_id), "type": 3 if member.context == 2 else 1, "owner_id": "1"}
        return {"channel": channel, "user": user(member.user_id)}
    return {
        "guild_id": str(member.guild_id),
        "channel": _channel(member.channel_id or member.guild_id),
        "member": {"user": user(member.user_id), **_membership(member)},
    }


def command(registered: Json, path: list[str], values: Json, focused: str | None = None) -> Json:
    """A command's `data`. Each option takes its type from the command as the bot registered it."""
    leaf = next(each for each in registered["options"] if each["name"] == path[1]) if path[1:] else registered
    kinds = {option["name"]: option["type"] for option in leaf.get("options", ())}
    options: list[Json] = []
    resolved: dict[str, Json] = {"users": {}, "members": {}, "channels": {}, "roles": {}, "attachments": {}}
    for name, value in values.items():
        if kinds[name] == _USER:
            key = str(value.user_id)
            resolved["users"][key], resolved["members"][key], value = user(value.user_id), _membership(value), key
        elif kinds[name] in (_CHANNEL, _ROLE):
            table, build = ("channels", _channel) if kinds[name] == _CHANNEL else ("roles", _role)
            resolved[table][str(value)], value = build(value), str(value)
        elif kinds[name] == _ATTACHMENT:
            resolved["attachments"][value["id"]], value = value, value["id"]
        options.append({"name": name, "type": kinds[name], "value": value, "focused": name == focused})
    if path[1:]:
        options = [{"name": path[1], "type": _SUBCOMMAND, "options": options}]
    named = {table: found for table, found in resolved.items() if found}
    return {"id": "1", "name": path[0], "type": 1, "options": options} | ({"resolved": named} if named else {})
