"""A server's campaigns: their names, their GMs, and the channels that each is played in.

A campaign's id is the `guild_id` of its rows. The first campaign's is the server's own id. Any other's is a random
negative number, whose last two digits number it on its server.
"""

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from db.loading import plain_campaign
from db.queries import Queries
from db.rows import NOBODY, Writes
from rules.campaign import Campaign
from rules.errors import RuleError
from rules.names import MAX_NAME, called, clean_name, did_you_mean, fold, tidy

MAX_CAMPAIGNS = 100
MAX_CLAIMS = 5000
FIRST_NAME = "Main"

_LOCATIONS = """
SELECT column1, coalesce(chosen, column2), chosen IS NOT NULL, coalesce(archived, 0),
    EXISTS (SELECT 1 FROM gms WHERE gms.guild_id = directory.guild_id AND user_id = column3),
    directory.guild_id IS NOT NULL
FROM (
    SELECT column1, column2, column3, CASE
        WHEN column4 = 0 THEN column2
        WHEN column4 > 0 THEN (SELECT guild_id FROM directory WHERE server_id = column2 AND -guild_id % 100 = column4
            AND guild_id < 0)
        WHEN NOT EXISTS (SELECT 1 FROM directory WHERE server_id = column2) THEN column2
        ELSE coalesce(
            (SELECT guild_id FROM fights WHERE channel_id = column5
                AND (SELECT server_id FROM directory WHERE directory.guild_id = fights.guild_id) = column2
                ORDER BY guild_id LIMIT 1),
            (SELECT guild_id FROM claims WHERE server_id = column2 AND channel_id = column5),
            (SELECT guild_id FROM claims WHERE server_id = column2 AND channel_id = column6),
            (SELECT guild_id FROM claims WHERE server_id = column2 AND channel_id = column7)
        ) END AS chosen
    FROM ({}) AS asked LIMIT 9223372036854775807 -- The limit has `chosen` worked out once, and not at each use.
) AS found LEFT JOIN directory ON guild_id = coalesce(chosen, column2)
"""
_LISTED = """
SELECT guild_id, name, archived, settings FROM directory LEFT JOIN campaigns USING (guild_id) WHERE server_id = ?1
UNION ALL SELECT guild_id, NULL, 0, settings FROM campaigns
WHERE guild_id = ?1 AND NOT EXISTS (SELECT 1 FROM directory WHERE guild_id = ?1)
"""
_GMS = "SELECT guild_id, user_id FROM directory JOIN gms USING (guild_id) WHERE server_id = ? ORDER BY user_id"
_CLAIMS = "SELECT channel_id, guild_id FROM claims WHERE server_id = ? ORDER BY channel_id"
_FIGHTS = """
SELECT channel_id, guild_id FROM fights WHERE guild_id = ?1
UNION SELECT channel_id, guild_id FROM directory JOIN fights USING (guild_id) WHERE server_id = ?1
"""


def number_of(campaign_id: int) -> int:
    """0 for a server's first campaign, and up to 99 for the others."""
    return 0 if campaign_id > 0 else -campaign_id % MAX_CAMPAIGNS


class Origin(NamedTuple):
    """Where an interaction comes from. What it lacks is 0."""

    server_id: int
    user_id: int
    number: int
    """That of the campaign whose button was pressed. -1 if the channel is to decide."""
    channel_id: int
    parent_id: int
    """A thread's channel."""
    category_id: int


class Location(NamedTuple):
    """The campaign that an interaction is in."""

    campaign_id: int
    is_certain: bool = True
    """False if it is the first campaign only because no other was found."""
    is_archived: bool = False
    is_named_gm: bool = False
    """The user has been made one of its GMs by name."""
    is_listed: bool = False
    """Its server has rows in the directory."""


async def locate(reader: Queries, origins: Sequence[Origin]) -> list[Location]:
    """A fight keeps its channel in its campaign. Otherwise the nearest claim decides: thread, channel, category."""
    rows = await reader.select_for(_LOCATIONS, [(index, *origin) for index, origin in enumerate(origins)])
    found = {index: Location(campaign_id, *map(bool, flags)) for index, campaign_id, *flags in rows}
    return [found[index] for index in range(len(origins))]


@dataclass(slots=True)
class ListedCampaign:
    id: int
    name: str
    settings: str | None = None
    is_archived: bool = False
    gms: list[int] = field(default_factory=list)
    """Those who were made GMs by name."""

    @property
    def without_packs(self) -> Campaign:
        """Enough to tell its game and its GM role."""
        return plain_campaign(self.settings)[0]


@dataclass(slots=True)
class Directory:
    """A working copy that notes its changes."""

    server_id: int
    campaigns: dict[int, ListedCampaign]
    """By id, in the order that they were made."""
    claims: dict[int, int]
    """Campaigns' ids, by channel, category or thread."""
    fights: dict[int, int]
    """Campaigns' ids, by the channel that they have a fight in."""
    writes: Writes = field(default_factory=Writes)

    @classmethod
    async def load(cls, reader: Queries, server_id: int) -> "Directory":
        campaigns = {server_id: ListedCampaign(server_id, FIRST_NAME)}
        rows = sorted(await reader.run(_LISTED, server_id), key=lambda row: number_of(row[0]))
        for key, name, archived, settings in rows:
            campaigns[key] = ListedCampaign(key, name or FIRST_NAME, settings, bool(archived))
        for key, user_id in await reader.run(_GMS, server_id):
            campaigns[key].gms.append(user_id)
        claims, fights = [dict(map(tuple, await reader.run(sql, server_id))) for sql in (_CLAIMS, _FIGHTS)]
        return cls(server_id, campaigns, claims, fights)

    @property
    def first(self) -> ListedCampaign:
        return self.campaigns[self.server_id]

    def find(self, name: str) -> ListedCampaign:
        by_name = {each.name: each for each in self.campaigns.values()}
        found = called(name, by_name)
        if len(found) != 1:
            hint = did_you_mean(name, by_name) or " /campaign list shows them."
            raise RuleError(f'This server has no campaign called "{tidy(name)[:MAX_NAME]}".{hint}')
        return by_name[found[0]]

    def claimant(self, channel_ids: Sequence[int]) -> ListedCampaign | None:
        """Whoever has claimed the first of these that is claimed."""
        return next((self.campaigns[self.claims[each]] for each in channel_ids if each in self.claims), None)

    def _free_name(self, text: str, besides: ListedCampaign | None = None) -> str:
        name = clean_name(text, "A campaign's name")
        for other in self.campaigns.values():
            if other is not besides and fold(other.name) == fold(name):
                archived = ", which is archived" if other.is_archived else ""
                raise RuleError(f'There is already a campaign called "{other.name}"{archived}. Pick another name.')
        return name

    def _save(self, campaign: ListedCampaign, note: str, actor_id: int, about: int = NOBODY) -> None:
        """The first campaign is listed as soon as any is."""
        for each in (self.first, campaign):
            self.writes.add("directory", (each.id, self.server_id, each.name, int(each.is_archived)))
        self.writes.add("history", (campaign.id, about, None, None, actor_id, int(time.time()), note))

    def create(self, name: str, campaign: Campaign, gm_id: int) -> ListedCampaign:
        name, number = self._free_name(name), len(self.campaigns)
        if number >= MAX_CAMPAIGNS:
            raise RuleError(
                f"A server can have {MAX_CAMPAIGNS} campaigns, counting those that are archived. "
                "/campaign use and /campaign rename put an old one to new use."
            )
        key, settings = -(secrets.randbits(56) * MAX_CAMPAIGNS + number), json.dumps(campaign.given)
        made = self.campaigns[key] = ListedCampaign(key, name, settings, gms=[gm_id])
        self._save(made, "Campaign: started", gm_id)
        self.writes.add("campaigns", (key, settings))
        self.writes.add("gms", (key, gm_id))
        return made

    def rename(self, campaign: ListedCampaign, name: str, gm_id: int) -> None:
        campaign.name = self._free_name(name, besides=campaign)
        self._save(campaign, f"Campaign: renamed {campaign.name}", gm_id)

    def claim(self, campaign: ListedCampaign, channel_id: int, gm_id: int) -> None:
        """It also brings an archived campaign back."""
        if self.fights.get(channel_id, campaign.id) != campaign.id:
            raise RuleError("This channel has a fight in it, so it cannot change hands. End that first: /fight end.")
        if channel_id not in self.claims and len(self.claims) >= MAX_CLAIMS:
            raise RuleError(f"A server's campaigns can claim {MAX_CLAIMS:,} channels. /campaign archive frees some.")
        note = "Campaign: brought back" if campaign.is_archived else "Campaign: claimed a channel"
        campaign.is_archived, self.claims[channel_id] = False, campaign.id
        self._save(campaign, note, gm_id)
        self.writes.add("claims", (self.server_id, channel_id, campaign.id))

    def archive(self, campaign: ListedCampaign, gm_id: int) -> None:
        if campaign is self.first:
            raise RuleError(f"{campaign.name} is played in every channel that no other claims, so it has to stay.")
        if campaign.is_archived:
            raise RuleError(f"{campaign.name} is archived already. /campaign use brings it back.")
        if campaign.id in self.fights.values():
            raise RuleError(f"{campaign.name} has a fight under way. End it first, with /fight end.")
        campaign.is_archived = True
        self._save(campaign, "Campaign: archived", gm_id)
        self.writes.add("freed_claims", (self.server_id, campaign.id))

    def toggle_gm(self, campaign: ListedCampaign, user_id: int, actor_id: int) -> bool:
        """Returns whether they are one now."""
        added = user_id not in campaign.gms
        self._save(campaign, "Made a GM" if added else "No longer a GM", actor_id, about=user_id)
        self.writes.add("gms" if added else "former_gms", (campaign.id, user_id))
        return added
