"""/train: advancing a character in play."""

from discord import app_commands
from discord.ext import commands

from cogs.building import completion
from cogs.core import access
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, lines
from cogs.sheets import content
from db.roster import Roster
from rules.character import career
from rules.character.building import OWN_NUMBERS, casting_choice
from rules.character.model import Step
from rules.content.skills import HIT_DICE, Skill
from rules.errors import RuleError
from rules.play.checks import held_form
from rules.play.hero import Hero
from rules.play.powers import what_it_does


def _note(skill: Skill, score: int, step: Step) -> str:
    """Plain text, for the reply and for the history."""
    if step.d20 is None:
        return f"Learned {skill.name} for {skill.cost} XR"
    gain = f" ({skill.gain} gave {step.amount})" if skill.gain != "1" else ""
    result = f"rises to {score + step.amount}{gain}" if step.amount else f"stays at {score}"
    die = f", with a new Hit Die of {step.hit_die}" if step.hit_die else ""
    return f"Trained {skill.name} for {skill.cost} XR: d20 ({step.d20}) against {score}, so it {result}{die}"


class Training(commands.Cog, description="Advance a character"):
    @app_commands.autocomplete(name=completion.skills_to_train, ability=completion.casting_abilities)
    @command(
        "In play: spend XR and roll to advance a skill.",
        name="A skill, weapon, spell, feat, defence, Hit Dice or ability",
        ability="A spell's casting ability. Left out: your best",
    )
    async def train(self, interaction: Interaction, name: Text, ability: Text | None = None) -> Reply:
        def train(roster: Roster) -> Reply:
            entry = roster.find()
            before = roster.sheet(entry.character)
            if before.scores_only:
                raise RuleError(OWN_NUMBERS)
            skill = before.book.skills.find(name)
            if not skill.spell and skill.scored:  # `craft` means the Craft (alchemy) that it has.
                skill = held_form(before, name)
            character = career.train(before, skill, interaction.client.rng, casting_choice(skill, ability))
            step, sheet = character.career[-1], roster.sheet(character)
            note = _note(skill, before.score_of(skill), step)
            roster.save(entry, character, note)
            does = (
                f"{content.hit_points(Hero(sheet))} HP"
                if skill.name == HIT_DICE
                else what_it_does(Hero(sheet), skill, sheet.score_of(skill))
            )
            heading = f"{bold(entry.name)} {'advances!' if step.amount else 'does not advance.'}"
            return Reply(
                lines(
                    heading,
                    f"{escape(note)}.",
                    f"Now: {does}." if does and step.amount else "",
                    f"-# {sheet.xr_left} XR left.",
                )
            )

        return await access.edit(interaction, train)
