"""Autocomplete. It only suggests: every command looks its options up again, and checks who may see them."""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from typing import Any

from discord.app_commands import Choice

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.labels import label
from db.directory import ListedCampaign
from db.roster import Roster
from db.rows import OwnedCharacter
from rules.character.lifecycle import STATUS_TEXT
from rules.character.sheet import Sheet
from rules.names import Index, fold, matches, tidy

Choices = list[Choice[str]]
Completer = Callable[[Interaction, str], Coroutine[Any, Any, Choices]]


def offer(glosses: Mapping[str, str]) -> Choices:
    """Values, each with a few words about it or none, within Discord's limits."""
    short = [value for value in glosses if 0 < len(value) <= 100][:25]
    return [Choice(name=label(value, glosses[value]), value=value) for value in short]


def plain(names: Iterable[str]) -> Choices:
    return offer(dict.fromkeys(names, ""))


def narrowed(text: str, glosses: Mapping[str, str]) -> dict[str, str]:
    return {value: glosses[value] for value in matches(text, {value: fold(value) for value in glosses})}


def fitting(text: str, names: Iterable[str]) -> Choices:
    """The names that fit what has been typed, with no glosses."""
    return offer(narrowed(text, dict.fromkeys(names, "")))


def among(index: Index[Any]) -> Completer:
    async def complete(interaction: Interaction, text: str) -> Choices:
        return plain(index.suggest(text))

    return complete


def examples(*values: str) -> Completer:
    """For a free-text option: what was typed comes first, so that Enter sends it."""

    async def complete(interaction: Interaction, text: str) -> Choices:
        return plain([tidy(text), *(value for value in values if fold(text) in value)])

    return complete


def campaigns(text: str, listed: Iterable[ListedCampaign]) -> Choices:
    glosses = {each.name: "archived" if each.is_archived else each.without_packs.game.title for each in listed}
    return offer(narrowed(text, glosses))


def active_sheet(roster: Roster) -> Sheet:
    return roster.sheet(roster.active.character if roster.active else roster.blank("Anyone"))


def home_of(interaction: Interaction, character: OwnedCharacter) -> str:
    """Its server, after its campaign if the server has several."""
    guild = interaction.client.get_guild(character.server_id)
    server = guild.name if guild and guild.name else f"server {character.server_id}"
    return f"{character.campaign_name}, {server}" if character.campaign_name else server


async def characters(interaction: Interaction, text: str) -> Choices:
    if not access.server_id(interaction):
        owned = await interaction.client.db.query.owned(interaction.user.id)
        labels = {one.id: label(one.name, home_of(interaction, one)) for one in owned}
        found = matches(text, {key: fold(name) for key, name in labels.items()})
        return [Choice(name=labels[key], value=key) for key in found]  # By id: a name may be used on two servers.
    member = interaction.namespace.member
    roster = await access.read(interaction, access.id_of(member))
    entries = [e for e in roster.by_recency if roster.is_active(e) or access.sees_everything(interaction, roster)]
    by_name = {entry.name: entry for entry in entries}
    names = narrowed(text, dict.fromkeys(by_name, ""))
    return offer({name: STATUS_TEXT[by_name[name].status] for name in names})
