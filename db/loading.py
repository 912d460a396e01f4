"""Rosters from an engine's rows. Of a record or a campaign that is damaged, what is sound is kept."""

import json
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, TypeVar

from db.books import CachedPacks, cached_packs, read_rulebook
from db.drafts import DraftStep
from db.entry import stored_entry
from db.queries import Queries
from db.roster import Roster
from db.rows import MemberKey
from rules.campaign import Campaign
from rules.character.member import MemberRecord
from rules.content.installed import NO_PACKS, InstalledPacks
from rules.errors import RuleError

T = TypeVar("T")
log = logging.getLogger("sheetsmith.db")
_NEW_MEMBER = MemberRecord()
_record = lru_cache(maxsize=768)(MemberRecord.model_validate_json)
_INVALID = (ValueError, TypeError, AttributeError, RuleError)


def _salvaged(text: str, build: Callable[[dict[str, Any]], T]) -> T:
    sound: dict[str, Any] = {}
    with suppress(*_INVALID):
        for name, value in json.loads(text).items():
            with suppress(*_INVALID):
                build(sound | {name: value})
                sound[name] = value
    return build(sound)


def _read_campaign(packs: InstalledPacks, settings: str | None) -> tuple[Campaign, str | None]:
    """With its text, if that is damaged."""
    try:
        return Campaign(packs, json.loads(settings or "{}")), None
    except _INVALID:
        return _salvaged(settings or "", partial(Campaign, packs)), settings


plain_campaign = lru_cache(maxsize=1024)(partial(_read_campaign, NO_PACKS))


def _campaign(cached: CachedPacks | None, settings: str | None) -> tuple[Campaign, str | None]:
    if cached is None:
        return plain_campaign(settings)
    if settings not in cached.campaigns:
        cached.keep(settings, _read_campaign(cached.packs, settings))
    return cached.campaigns[settings]


@lru_cache(maxsize=1024)
def _log_once(what: str, *ids: int) -> None:
    log.warning(f"{what} is damaged. What can be read of it is used.", *ids)


async def _campaign_of(
    reader: Queries, guild_id: int, settings: str | None, mark: str | None
) -> tuple[Campaign, str | None]:
    await read_rulebook(settings)
    campaign, damaged = _campaign(await cached_packs(reader, guild_id, mark) if mark else None, settings)
    if damaged:
        _log_once("The campaign of server %s", guild_id)
    return campaign, damaged


def _roster(key: MemberKey, campaign: Campaign, damaged_settings: str | None, record: str | None) -> Roster:
    roster = Roster(*key, campaign, _NEW_MEMBER, {}, damaged_settings)
    if record is not None:
        try:
            roster.record = _record(record)
        except ValueError:
            roster.record, roster.damaged_record = _salvaged(record, MemberRecord.model_validate), record
            _log_once("On server %s, the record of user %s", *key)
    return roster


def _macros_of(record: str) -> dict[str, str]:
    try:
        return _record(record).macros
    except ValueError:
        return _salvaged(record, MemberRecord.model_validate).macros


async def load(reader: Queries, keys: Sequence[MemberKey], passing: bool = False) -> list[Roster]:
    """A roster for each key, all as of one moment."""
    rosters: dict[int, Roster] = {}
    campaigns: dict[int, tuple[Campaign, str | None]] = {}
    for row in await reader.members(keys):
        index, settings, mark, record, campaign_name, in_first, key, name, status, version, data, channel_id = row
        if (roster := rosters.get(index)) is None:
            if (guild_id := keys[index][0]) not in campaigns:
                campaigns[guild_id] = await _campaign_of(reader, guild_id, settings, mark)
            roster = rosters[index] = _roster(keys[index], *campaigns[guild_id], record)
            roster.campaign_name, roster.shared_macros = campaign_name, _macros_of(in_first) if in_first else None
        if key:
            roster.entries[key] = stored_entry(key, name, status, version, data, passing)
        if channel_id:
            roster.fighting = {**roster.fighting, key: channel_id}
    for roster in rosters.values():
        if roster.entries.keys() != set(recent := roster.record.recent):
            listed = dict.fromkeys([*recent, *sorted(roster.entries)])
            roster.record = roster.record.but(recent=tuple(key for key in listed if key in roster.entries))
    return [rosters[index] for index in range(len(keys))]


async def last_undo(reader: Queries, character_id: str) -> DraftStep | None:
    row = await reader.last_undo(character_id)
    return DraftStep(*row) if row else None
