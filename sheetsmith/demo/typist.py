"""Commands typed whole. SimCord's box posts as chat any that was not picked from its list."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

import simcord
from discord import AppCommandOptionType as Kind
from discord import Message, MessageFlags, app_commands

from cogs.core.client import Client
from cogs.core.text import escape
from cogs.help.commands import leaves

_PRIVATE = MessageFlags(ephemeral=True).value
_BOOLEANS = {"true": True, "false": False}
_HANDLES: dict[Kind, type[Any]] = {
    Kind.user: simcord.MemberActor,
    Kind.role: simcord.RoleHandle,
    Kind.channel: simcord.ChannelHandle,
}


class UnreadableLine(Exception):
    """Says what to type instead."""


def _one_of(known: Mapping[str, Any], option: str, text: str) -> Any:
    for name, value in known.items():
        if name.lower() == text.lstrip("@#").lower():
            return value
    raise UnreadableLine(f"`{option}` takes one of: {', '.join(known)}.")


def _value(option: app_commands.Parameter, text: str, named: Sequence[Any]) -> Any:
    name = option.display_name
    if option.choices:
        choices = {str(choice.value): choice.value for choice in option.choices}
        return _one_of(choices, name, next((str(c.value) for c in option.choices if c.name == text), text))
    if option.type in _HANDLES:
        return _one_of({each.name: each for each in named if isinstance(each, _HANDLES[option.type])}, name, text)
    if option.type is Kind.boolean:
        return _one_of(_BOOLEANS, name, text)
    if option.type is Kind.attachment:
        raise UnreadableLine("To attach a file, type the command alone and press Enter.")
    if option.type is Kind.integer:
        if not re.fullmatch(r"[-+]?\d+", text):
            raise UnreadableLine(f"`{name}` takes a whole number.")
        return int(text)
    return text


def read_line(line: str, bot: Client, named: Sequence[Any]) -> tuple[str, dict[str, Any]]:
    """As Discord's own box reads a line: `name:value` sets an option, and loose text goes in the first."""
    typed = " ".join(line.removeprefix("/").split())
    leaf = next((each for each in leaves(bot.tree) if f"{typed} ".lower().startswith(f"{each.qualified_name} ")), None)
    if leaf is None:
        raise UnreadableLine("There is no such command. Type `/` to see them all.")
    options = {option.display_name: option for option in leaf.parameters}
    loose, *pairs = re.split(rf"(?i) ({'|'.join(options)}):", typed[len(leaf.qualified_name) :])
    if not options and (loose or pairs):
        raise UnreadableLine(f"`/{leaf.qualified_name}` takes no options.")
    texts = dict(zip(map(str.lower, pairs[::2]), pairs[1::2], strict=True))
    if loose:
        texts[next(iter(options))] = loose
    return leaf.qualified_name, {name: _value(options[name], text.strip(), named) for name, text in texts.items()}


class Typist(simcord.MemberActor):
    """A member whose chat is run as a command when it starts with a slash. `#name` goes to that channel."""

    go_to: Callable[[str, int], Awaitable[Message | None]]
    """Shows a user the channel of that name, and returns its last message. None if there is no such channel."""

    def seat(self, env: simcord.Env, bot: Client, named: Sequence[Any]) -> None:
        """`named` holds the members, roles and channels that an option can name."""
        self._backend, self._bot, self._named = env.backend, bot, named

    async def send(self, channel: simcord.ChannelHandle, content: str = "", **more: Any) -> Any:
        if content.strip().startswith("#") and (last := await self.go_to(content.strip()[1:].lower(), self.id)):
            return last
        if not content.startswith("/"):
            return await super().send(channel, content, **more)
        try:
            return await self._run(channel, content)
        except UnreadableLine as why:
            # Only its writer sees this, as the line may hold a secret.
            text = f"That line could not be run. {why}\n-# {escape(content[:500])}"
            reader = {"user": {"id": str(self.id)}}
            return self._backend.create_message(
                channel.id,
                self._backend.bot_user.id,
                text,
                flags=_PRIVATE,
                interaction_metadata=reader,
                broadcast=False,
            )

    async def _run(self, channel: simcord.ChannelHandle, line: str) -> Any:
        name, options = read_line(line, self._bot, self._named)
        try:
            result = await self.slash(channel, name, **options)
        except simcord.SetupError as error:
            raise UnreadableLine(escape(str(error))) from None
        if result.modal:
            raise UnreadableLine("To open its form, type the command alone and press Enter.")
        return result.followups[-1] if result.followups else result.response
