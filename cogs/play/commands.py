"""Rolls from the sheet: /check, /defend, /attack and /cast; and /why, which takes a number apart."""

from discord import app_commands
from discord.ext import commands

from cogs.core import access, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.replies import Reply
from cogs.core.secret import SECRET
from cogs.play import acting, buttons, completion, tickets  # noqa: F401 - importing buttons registers them.
from cogs.play.explaining import explain
from cogs.play.table import Table, at_table
from rules.errors import RuleError
from rules.play import casting, checks, own_rolls
from rules.play.attacks import Grip
from rules.play.hero import DEFENCE_INDEX, Hero
from rules.play.rolls import Mode
from rules.play.tactics import Tactics, parse_options
from rules.scores.attributes import ATTRIBUTE_INDEX

_OPTIONS = {
    "mode": "Roll twice, and keep the better or the worse",
    "bonus": "Dice or a number to add, such as 1d4 or -2",
    "dc": "The number to reach",
    "secret": SECRET,
}
TARGET = "Whom: a name, or me. Separate several with commas"


def _filled(hero: Hero, text: str | None) -> str | None:
    return text and own_rolls.with_numbers(hero, text)


class Play(commands.Cog, description="Play from the sheet"):
    @app_commands.autocomplete(
        name=completion.checks, ability=choices.among(ATTRIBUTE_INDEX), target=completion.targets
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
        def roll(table: Table) -> Reply:
            hero = table.actor()
            options = acting.options_of(mode, _filled(hero, bonus), dc)
            number = own_rolls.number_of(hero, name, ability)
            if number and not target:
                return acting.rolled_by(table, hero, own_rolls.check(table.setting(), hero, number, options), secret)
            if number and number.name != "Medicine":
                raise RuleError("That check takes no target. Leave it out, or use /attack.")
            if defence := DEFENCE_INDEX.get(name):
                return acting.rolled_by(table, hero, checks.defend(table.setting(), hero, defence, options), secret)
            skill = checks.held_form(hero.sheet, name)
            return acting.check(table, hero, skill, table.targets(target), options, secret, ability)

        return await at_table(interaction, roll)

    @app_commands.autocomplete(against=completion.defences)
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
        def roll(table: Table) -> Reply:
            hero = table.actor()
            options = acting.options_of(mode, _filled(hero, bonus), dc)
            save = f"{against} save" if ATTRIBUTE_INDEX.get(against) else against
            if hero.sheet.scores_only and (number := own_rolls.number_of(hero, save)):
                played = own_rolls.check(table.setting(), hero, number, options)
            else:
                played = checks.defend(table.setting(), hero, DEFENCE_INDEX.find(against), options)
            return acting.rolled_by(table, hero, played, secret)

        return await at_table(interaction, roll)

    @app_commands.autocomplete(weapon=completion.weapons, target=completion.targets, options=completion.tactics)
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
        def roll(table: Table) -> Reply:
            hero = table.actor()
            how = acting.options_of(mode, _filled(hero, bonus), dc)
            if hero.sheet.scores_only:
                if grip or options:
                    raise RuleError("In this game an attack has no grip or options. Use bonus and damage.")
                return acting.own_attack(table, hero, weapon, damage, table.targets(target), how, secret)
            tactics = Tactics(
                weapon=acting.weapon_for(table, hero, weapon), grip=grip, damage=_filled(hero, damage) or ""
            )
            tactics = parse_options(hero, tactics, options or "")
            return acting.attack(table, hero, tactics, table.targets(target), how, secret)

        return await at_table(interaction, roll)

    @app_commands.autocomplete(tier=completion.tiers)
    @app_commands.autocomplete(
        spell=completion.spells,
        target=completion.targets,
        metamagic=completion.metamagic,
        choice=completion.spell_choices,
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
        def roll(table: Table) -> Reply:
            hero = table.actor()
            options = acting.options_of(mode, _filled(hero, bonus), dc)
            if hero.sheet.scores_only:
                raise RuleError("In this game the bot keeps no spells. Use /roll or a /macro, then /hp or /effect add.")
            skill, targets = casting.find_spell(hero.sheet, spell), table.targets(target)
            if not skill.spell:
                if tier is not None or metamagic or choice:
                    raise RuleError(f"{skill.name} is not a spell, so it has no tier, metamagic or choice.")
                return acting.check(table, hero, skill, targets, options, secret)
            changes = casting.parse_metamagic(metamagic or "")
            intent = casting.Intent(spell=skill.name, tier=tier, metamagic=changes, choice=choice or "")
            asked = tickets.Unfinished(
                caster=hero.id, intent=intent, mode=mode, bonus=_filled(hero, bonus), dc=dc, secret=secret
            )
            return acting.cast(table, hero, asked, targets, options)

        return await at_table(interaction, roll)

    @app_commands.autocomplete(number=completion.numbers)
    @command(
        "See why a number on the sheet is what it is.",
        number="Such as: ac, hp, speed, stealth, rapier, str",
        member="Whose; yours if left out",
    )
    async def why(self, interaction: Interaction, number: Text, member: access.User | None = None) -> Reply:
        roster = await access.read(interaction, access.id_of(member))
        entry = roster.find(yours=roster.user_id == interaction.user.id)
        return Reply(explain(Hero(roster.sheet(entry.character)), number), private=True)
