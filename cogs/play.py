"""Rolls from the sheet: /check, /defend, /attack, /cast and /train."""

from collections.abc import Callable

from discord import app_commands
from discord.ext import commands

from cogs import access, completion
from cogs.answering import Text, command
from cogs.client import Interaction
from cogs.render import content
from cogs.render import play as render
from cogs.render.text import bold, escape, lines
from cogs.replies import Reply
from cogs.rolling import SECRET, rolled
from db.roster import Roster
from rules import career, health, play
from rules.abilities import ABILITY_INDEX
from rules.attacks import Grip, attack_with
from rules.bonuses import DEFENCE_INDEX, defence_bonus
from rules.building import casting_choice
from rules.effects import effect
from rules.play import Mode, Options
from rules.sheet import Sheet
from rules.skills import HIT_DICE, WEAPON_INDEX, find_skill

_OPTIONS = {
    "mode": "Roll twice, and keep the better or the worse",
    "bonus": "Dice or a number to add, such as 1d4 or -2",
    "dc": "The number to reach",
    "secret": SECRET,
}


async def _from_sheet(
    interaction: Interaction,
    mode: Mode | None,
    bonus: str | None,
    dc: int | None,
    secret: bool,
    roll: Callable[[Sheet, Options], str],
) -> Reply:
    roster = await access.read(interaction)
    sheet = roster.sheet(roster.find().character)
    play.require_playable(sheet)
    options = Options(mode, play.plain_dice(bonus, "A bonus") if bonus else None, dc)
    condition = health.state(sheet)
    text = lines(roll(sheet, options), condition and f"-# ⚠️ {escape(sheet.name)} is {condition}.")
    return rolled(interaction, text, secret, roster.rules)


def _defend(interaction: Interaction, sheet: Sheet, defence: str, options: Options) -> str:
    check = play.roll_check(defence_bonus(sheet, defence), options, interaction.client.rng)
    return render.defence_text(sheet, defence, check)


class Play(commands.Cog, description="Play from the sheet"):
    @app_commands.autocomplete(name=completion.checks, ability=completion.among(ABILITY_INDEX))
    @command(
        "Roll a skill or an ability, or activate a power such as Rage.",
        name="Such as stealth or str",
        ability="For a skill that can go with either of two abilities",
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
    ) -> Reply:
        def roll(sheet: Sheet, options: Options) -> str:
            if defence := DEFENCE_INDEX.get(name):
                return _defend(interaction, sheet, defence, options)
            skill, rng = play.held_form(sheet, name), interaction.client.rng
            if skill.activated:
                return render.activation_text(sheet, skill, play.activate(sheet, skill, options, rng))
            return render.check_text(sheet, skill.name, play.skill_check(sheet, skill, ability, options, rng))

        return await _from_sheet(interaction, mode, bonus, dc, secret, roll)

    @app_commands.autocomplete(against=completion.among(DEFENCE_INDEX))
    @command("Roll a defence.", against="AC, Fortitude, Reflexes or Will", **_OPTIONS)
    async def defend(
        self,
        interaction: Interaction,
        against: Text,
        mode: Mode | None = None,
        bonus: Text | None = None,
        dc: int | None = None,
        secret: bool = False,
    ) -> Reply:
        def roll(sheet: Sheet, options: Options) -> str:
            return _defend(interaction, sheet, DEFENCE_INDEX.find(against), options)

        return await _from_sheet(interaction, mode, bonus, dc, secret, roll)

    @app_commands.autocomplete(weapon=completion.weapons)
    @command(
        "Roll a round of attacks, with damage.",
        weapon="Such as longsword or unarmed",
        grip="Use a one-handed weapon in two hands, or throw it",
        **_OPTIONS,
    )
    async def attack(
        self,
        interaction: Interaction,
        weapon: Text,
        mode: Mode | None = None,
        bonus: Text | None = None,
        dc: int | None = None,
        secret: bool = False,
        grip: Grip | None = None,
    ) -> Reply:
        def roll(sheet: Sheet, options: Options) -> str:
            attack = attack_with(sheet, WEAPON_INDEX.find(weapon), grip)
            return render.attack_text(sheet, attack, play.roll_attacks(sheet, attack, options, interaction.client.rng))

        return await _from_sheet(interaction, mode, bonus, dc, secret, roll)

    @app_commands.autocomplete(spell=completion.spells)
    @command("Cast a spell: the casting roll, then its magic attack.", spell="One that you know", **_OPTIONS)
    async def cast(
        self,
        interaction: Interaction,
        spell: Text,
        mode: Mode | None = None,
        bonus: Text | None = None,
        dc: int | None = None,
        secret: bool = False,
    ) -> Reply:
        def roll(sheet: Sheet, options: Options) -> str:
            skill, rng = play.find_spell(sheet, spell), interaction.client.rng
            if skill.activated:
                return render.activation_text(sheet, skill, play.activate(sheet, skill, options, rng))
            return render.casting_text(sheet, skill, play.cast(sheet, skill, options, rng))

        return await _from_sheet(interaction, mode, bonus, dc, secret, roll)

    @app_commands.autocomplete(name=completion.skills_to_train, ability=completion.casting_abilities)
    @command(
        "In play: spend XR and roll to advance a skill.",
        name="A skill, weapon, spell, feat, defence, Hit Dice or ability",
        ability="A spell's casting ability. Left out: your best",
    )
    async def train(self, interaction: Interaction, name: Text, ability: Text | None = None) -> Reply:
        def train(roster: Roster) -> Reply:
            entry, skill = roster.find(), find_skill(name)
            before = roster.sheet(entry.character)
            if not skill.spell and skill.scored:  # `craft` means the Craft (alchemy) that it has.
                skill = play.held_form(before, name)
            character = career.train(before, skill, interaction.client.rng, casting_choice(skill, ability))
            step, sheet = character.career[-1], roster.sheet(character)
            note = render.training_note(skill, before.score_of(skill), step)
            roster.save(entry, character, note)
            does = (
                f"{content.hit_points(sheet)} HP"
                if skill.name == HIT_DICE
                else effect(sheet, skill, sheet.score_of(skill))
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
