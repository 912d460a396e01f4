"""/skill and /train."""

from discord.ext import commands

from cogs.building import drafts
from cogs.building.panel_parts import GAME_PAGES, GamePage
from cogs.core import access
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply
from cogs.gear import panel_shop
from cogs.swords_and_magic import completion, panel_skills, training
from cogs.swords_and_magic.buying import set_skill
from db.roster import Roster
from rules.errors import RuleError
from rules.games.swords_and_magic import building
from rules.games.swords_and_magic.game import GAME
from rules.games.swords_and_magic.sheet import swords_sheet

GAME_PAGES[GAME.name] = {
    "skills": GamePage(panel_skills.draw, panel_skills.take_step),
    "shop": GamePage(panel_shop.draw, panel_shop.take_step),
}


class SkillCommands(commands.Cog, description="Buy and train skills"):
    @autocomplete(name=completion.skills_to_buy, ability=completion.casting_abilities)
    @command(
        "Buy a skill, weapon, spell, feat, defence, Hit Dice or ability increase for your draft.",
        name="Such as: rapier 8, Craft (alchemy), Fly (self)",
        score="The final score; 0 removes it. Left out: one more than now",
        ability="A spell's casting ability. Left out: your best",
    )
    async def skill(
        self, interaction: Interaction, name: Text, score: int | None = None, ability: Text | None = None
    ) -> Reply:
        def buy(roster: Roster) -> Reply:
            sheet = swords_sheet(drafts.sheet_to_price(roster))
            typed, typed_score = sheet.book.skills.split_score(name)
            if None not in (score, typed_score) and score != typed_score:
                raise RuleError("A score is given both after the name and in the score option. Use one of them.")
            final = typed_score if score is None else score
            skill = sheet.book.skills.find(typed)
            return set_skill(roster, skill, final, building.casting_choice(skill, ability))

        return await access.edit(interaction, buy)

    @autocomplete(name=completion.skills_to_train, ability=completion.casting_abilities)
    @command(
        "In play: spend XR and roll to advance a skill.",
        name="A skill, weapon, spell, feat or ability. For several rolls: athletics 2, warhammer 4",
        ability="A spell's casting ability. Left out: your best",
    )
    async def train(self, interaction: Interaction, name: Text, ability: Text | None = None) -> Reply:
        return await access.edit(
            interaction, lambda roster: training.train(roster, name, ability, interaction.client.rng)
        )
