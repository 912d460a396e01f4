"""Rolls from the sheet: /check, /defend, /attack and /cast; and /why, which takes a number apart."""

from discord.ext import commands

from cogs.core import access, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply, with_options_hidden
from cogs.core.secret import SECRET
from cogs.play import buttons, completion, targets  # noqa: F401 - importing buttons registers them.
from cogs.play.completion import from_sheet
from cogs.play.perform import perform
from cogs.play.table import Table, at_table
from cogs.play.why import explain
from rules.engine.actions import Action, Grip
from rules.engine.creature import Creature
from rules.engine.rolls import Mode
from rules.errors import RuleError
from rules.scores.attributes import ATTRIBUTE_INDEX

WHO = "Act as an ally of yours, or a character lent to you. GM: anyone"
_OPTIONS = {
    "mode": "Roll twice, and keep the better or the worse",
    "bonus": "Dice or a number to add, such as 1d4 or -2",
    "dc": "The number to reach",
    "secret": SECRET,
    "who": WHO,
}
TARGET = "Whom: a name, or me. Separate several with commas"


def _as_strike(monster: Creature, attack: Action) -> Action:
    """A monster's weapons are its abilities."""
    if attack != Action(kind="attack", name=attack.name):
        raise RuleError(f"{monster.name} attacks by its stat block. A GM changes the numbers with /fight strike.")
    return attack.but(kind="strike")


async def act(
    interaction: Interaction,
    target: str | None,
    secret: bool,
    who: str | None = None,
    at: str | None = None,
    **typed: object,
) -> Reply:
    """The user's character, or the creature that `who` names, does the Action that these options make."""
    action = Action.model_validate({name: value for name, value in typed.items() if value is not None})

    def do(table: Table) -> Reply:
        actor = targets.acting(table, who)
        done = _as_strike(actor, action) if action.kind == "attack" and actor.profile.monster else action
        reply = perform(table, actor, *targets.aim(table, actor, done, target, at), secret)
        return with_options_hidden(reply, "Done.") if targets.gives_away(table, actor, at) else reply

    return await at_table(interaction, do)


class Rolls(commands.Cog, description="Play from the sheet"):
    @autocomplete(
        name=from_sheet("check"), ability=choices.among(ATTRIBUTE_INDEX), target=completion.targets, who=completion.who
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
        who: Text | None = None,
    ) -> Reply:
        return await act(
            interaction, target, secret, who, kind="check", name=name, mode=mode, bonus=bonus, dc=dc, attribute=ability
        )

    @autocomplete(against=from_sheet("defend"), who=completion.who)
    @command("Roll a defence.", against="AC, touch, Fortitude, Reflexes or Will", **_OPTIONS)
    async def defend(
        self,
        interaction: Interaction,
        against: Text,
        mode: Mode | None = None,
        bonus: Text | None = None,
        dc: int | None = None,
        secret: bool = False,
        who: Text | None = None,
    ) -> Reply:
        return await act(interaction, None, secret, who, kind="defend", name=against, mode=mode, bonus=bonus, dc=dc)

    @autocomplete(
        weapon=from_sheet("weapon"), target=completion.targets, options=from_sheet("options", True), who=completion.who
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
        who: Text | None = None,
    ) -> Reply:
        how = {"mode": mode, "bonus": bonus, "dc": dc, "grip": grip, "options": options, "damage": damage}
        return await act(interaction, target, secret, who, None, kind="attack", name=weapon, **how)

    @autocomplete(tier=completion.tiers, slot=completion.tiers)
    @autocomplete(
        spell=from_sheet("spell"),
        target=completion.targets,
        metamagic=from_sheet("metamagic", True),
        choice=from_sheet("choice"),
        who=completion.who,
        at=completion.places(),
    )
    @command(
        "Cast a spell, and apply what it does.",
        spell="One that you know",
        target=TARGET,
        tier="A higher tier, at −4 casting skill for each",
        metamagic="Such as: empowered, silent",
        choice="The energy, curse or creature. Left out: you are asked",
        slot="5e: the slot's level, or 0 for a ritual. Left out: the lowest",
        at="On a map: the square or the creature to aim its area at, or where to teleport",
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
        who: Text | None = None,
        slot: int | None = None,
        at: Text | None = None,
    ) -> Reply:
        tier = tier if slot is None else slot
        how = {"mode": mode, "bonus": bonus, "dc": dc, "tier": tier, "metamagic": metamagic}
        return await act(
            interaction, target, secret, who, at, kind="cast", name=spell, choices=choice and [choice], **how
        )

    @autocomplete(name=from_sheet("use"), target=completion.targets, choice=from_sheet("choice"), who=completion.who)
    @command(
        "Use a power or a feature, or take an action such as Dash or Hide.",
        name="Such as rage, wild shape, hide or escape",
        target=TARGET,
        choice="The form, the amount or the option, if it has one",
        who=WHO,
    )
    async def use(
        self,
        interaction: Interaction,
        name: Text,
        target: Text | None = None,
        choice: Text | None = None,
        who: Text | None = None,
    ) -> Reply:
        return await act(interaction, target, False, who, kind="use", name=name, choices=choice and [choice])

    @autocomplete(number=from_sheet("why"))
    @command(
        "See why a number on the sheet is what it is.",
        number="Such as: ac, hp, speed, stealth, rapier, str",
        member="Whose; yours if left out",
    )
    async def why(self, interaction: Interaction, number: Text, member: access.User | None = None) -> Reply:
        roster = await access.read(interaction, access.id_of(member))
        entry = roster.find(yours=roster.user_id == interaction.user.id)
        return Reply(explain(roster.hero(entry), number), private=True)
