"""Rolls from the sheet: /check, /defend, /attack and /cast; and /why, which takes a number apart."""

from discord import app_commands
from discord.ext import commands

from cogs.core import access, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.replies import Reply
from cogs.core.secret import SECRET
from cogs.play import buttons, completion, targets  # noqa: F401 - importing buttons registers them.
from cogs.play.completion import from_sheet
from cogs.play.perform import perform
from cogs.play.table import at_table
from cogs.play.why import explain
from rules.engine.actions import Action, Grip
from rules.engine.rolls import Mode
from rules.scores.attributes import ATTRIBUTE_INDEX

_OPTIONS = {
    "mode": "Roll twice, and keep the better or the worse",
    "bonus": "Dice or a number to add, such as 1d4 or -2",
    "dc": "The number to reach",
    "secret": SECRET,
}
TARGET = "Whom: a name, or me. Separate several with commas"


async def act(interaction: Interaction, target: str | None, secret: bool, **typed: object) -> Reply:
    """The user's character does the Action that these options make."""
    action = Action.model_validate({name: value for name, value in typed.items() if value is not None})
    return await at_table(
        interaction, lambda table: perform(table, table.actor(), action, targets.find(table, target), secret)
    )


class Rolls(commands.Cog, description="Play from the sheet"):
    @app_commands.autocomplete(
        name=from_sheet("check"), ability=choices.among(ATTRIBUTE_INDEX), target=completion.targets
    )
    @command(
        "Roll a skill or an ability, give first aid, or use a power such as Rage.",
        name="Such as stealth or str",
        ability="For a skill that can go with either of two abilities",
        target="For Medicine, a song or Turn Undead: whom",
        **_OPTIONS,
    )
    async def check(
        self,
        interaction: Interaction,
        name: Text,
        mode: Mode | None = None,
        bonus: Text | None = None,
        dc: int | None = None,
        secret: bool = False,
        ability: Text | None = None,
        target: Text | None = None,
    ) -> Reply:
        return await act(
            interaction, target, secret, kind="check", name=name, mode=mode, bonus=bonus, dc=dc, attribute=ability
        )

    @app_commands.autocomplete(against=from_sheet("defend"))
    @command("Roll a defence.", against="AC, touch, Fortitude, Reflexes or Will", **_OPTIONS)
    async def defend(
        self,
        interaction: Interaction,
        against: Text,
        mode: Mode | None = None,
        bonus: Text | None = None,
        dc: int | None = None,
        secret: bool = False,
    ) -> Reply:
        return await act(interaction, None, secret, kind="defend", name=against, mode=mode, bonus=bonus, dc=dc)

    @app_commands.autocomplete(
        weapon=from_sheet("weapon"), target=completion.targets, options=from_sheet("options", True)
    )
    @command(
        "Roll a round of attacks, with damage.",
        weapon="Such as longsword or unarmed. Left out: the last one used, or your best",
        grip="Use a one-handed weapon in two hands, or throw it",
        target=TARGET,
        options="Such as: power 3, sneak",
        damage="Extra dice or a number, such as 1d6 fire",
        **_OPTIONS,
    )
    async def attack(
        self,
        interaction: Interaction,
        weapon: Text | None = None,
        mode: Mode | None = None,
        bonus: Text | None = None,
        dc: int | None = None,
        secret: bool = False,
        grip: Grip | None = None,
        target: Text | None = None,
        options: Text | None = None,
        damage: Text | None = None,
    ) -> Reply:
        how = {"mode": mode, "bonus": bonus, "dc": dc, "grip": grip, "options": options, "damage": damage}
        return await act(interaction, target, secret, kind="attack", name=weapon, **how)

    @app_commands.autocomplete(tier=completion.tiers)
    @app_commands.autocomplete(
        spell=from_sheet("spell"),
        target=completion.targets,
        metamagic=from_sheet("metamagic", True),
        choice=from_sheet("choice"),
    )
    @command(
        "Cast a spell: the casting roll, then what it does.",
        spell="One that you know",
        target=TARGET,
        tier="A higher tier, at −4 casting skill for each",
        metamagic="Such as: empowered, silent",
        choice="The energy, curse or creature. Left out: you are asked",
        **_OPTIONS,
    )
    async def cast(
        self,
        interaction: Interaction,
        spell: Text,
        mode: Mode | None = None,
        bonus: Text | None = None,
        dc: int | None = None,
        secret: bool = False,
        target: Text | None = None,
        tier: int | None = None,
        metamagic: Text | None = None,
        choice: Text | None = None,
    ) -> Reply:
        how = {"mode": mode, "bonus": bonus, "dc": dc, "tier": tier, "metamagic": metamagic}
        return await act(interaction, target, secret, kind="cast", name=spell, choices=choice and [choice], **how)

    @app_commands.autocomplete(number=from_sheet("why"))
    @command(
        "See why a number on the sheet is what it is.",
        number="Such as: ac, hp, speed, stealth, rapier, str",
        member="Whose; yours if left out",
    )
    async def why(self, interaction: Interaction, number: Text, member: access.User | None = None) -> Reply:
        roster = await access.read(interaction, access.id_of(member))
        entry = roster.find(yours=roster.user_id == interaction.user.id)
        return Reply(explain(roster.hero(entry), number), private=True)
