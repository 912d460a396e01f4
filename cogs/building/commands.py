"""Making a character: /assign, /buy, /seed, /race, /suggest and /build."""

from discord.ext import commands

from cogs.building import completion, drafts, panel, point_buy
from cogs.building.panel_parts import GAME_RACE_COMMANDS, Page
from cogs.core import access, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply
from db.roster import Roster
from rules.character import building
from rules.character.model import ARRAY
from rules.character.sheet import ways_to_get_scores
from rules.errors import RuleError
from rules.names import index_of
from rules.scores.attributes import parse_order

_SOURCES = index_of("source", ("roll", ARRAY), {"rolled": "roll", "standard array": ARRAY})


class Building(commands.Cog, description="Make a character"):
    @command("Make a character by tapping buttons and menus.")
    async def build(self, interaction: Interaction) -> Reply:
        return await panel.open_panel(interaction, Page())

    @autocomplete(archetype=completion.seeds)
    @command(
        "Make your draft a ready-made character.",
        archetype="Which one, such as rogue",
        name="A name for the character",
    )
    async def seed(self, interaction: Interaction, archetype: Text, name: Text | None = None) -> Reply:
        def plant(roster: Roster) -> Reply:
            if not roster.book.seeds.entries:
                raise RuleError(f"This game has no seeds. {ways_to_get_scores(roster.record.terms(roster.rules))}")
            return drafts.plant(roster, roster.book.seeds.find(archetype), name)

        return await access.edit(interaction, plant)

    @autocomplete(ability=completion.purchases)
    @command(
        "Set ability scores by point buy.",
        ability="Such as: str 16, or str 16 dex 14 cha 8. An ability alone shows its prices",
        score="The score to buy",
    )
    async def buy(self, interaction: Interaction, ability: Text, score: int | None = None) -> Reply:
        asked = building.parse_purchases(ability, score)
        wanted = {key: value for key, value in asked.items() if value is not None}
        if not wanted:
            return Reply(point_buy.prices(drafts.sheet_to_price(await access.read(interaction)), *asked), private=True)
        return await access.edit(interaction, lambda roster: drafts.buy(roster, wanted))

    @autocomplete(source=choices.among(_SOURCES))
    @command(
        "Arrange your rolled totals or the campaign's array, highest first.",
        order="The abilities that matter most: dex con wis",
        source="roll or array, if you could use either",
    )
    async def assign(self, interaction: Interaction, order: Text, source: Text | None = None) -> Reply:
        chosen = _SOURCES.find(source) if source else None
        return await access.edit(interaction, lambda roster: drafts.assign(roster, order, chosen))

    @command("See the best point buys for your priorities.", priorities="Best first, such as: str con dex")
    async def suggest(self, interaction: Interaction, priorities: Text) -> Reply:
        order = parse_order(priorities)

        def ready(roster: Roster) -> Roster:
            """An edit, since a budget may have to be rolled. The search is made after it, holding up nobody."""
            sheet = drafts.sheet_to_price(roster)
            building.require_table(sheet)
            building.require_budget(sheet)
            return roster

        return point_buy.suggestions(await access.edit(interaction, ready), order)

    @autocomplete(race=completion.races)
    @command(
        "Set your draft's race.",
        race="Such as elf; none clears it",
        custom="Accept any name, as a race with no traits",
    )
    async def race(self, interaction: Interaction, race: Text, custom: bool = False) -> Reply:
        if of_game := GAME_RACE_COMMANDS.get((await access.read(interaction)).campaign.game.name):
            return await of_game(interaction, race, custom)
        return await access.edit(interaction, lambda roster: drafts.set_race(roster, race, custom))
