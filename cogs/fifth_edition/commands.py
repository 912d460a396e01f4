"""/class, /background, /choose, /level and /spells."""

from collections.abc import Callable

import discord
from discord import app_commands
from discord.ext import commands

from cogs.building.panel_parts import GAME_PAGES, GAME_RACE_COMMANDS, GamePage, Page, token
from cogs.core import access, actions, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.controls import button, view
from cogs.core.labels import autocomplete
from cogs.core.replies import COLOUR, Reply
from cogs.core.text import bold, escape, fit
from cogs.fifth_edition import changes, completion, pages, taps
from cogs.fifth_edition.changes import BuildChange
from cogs.gear import panel_shop
from db.edit import Edit
from rules.errors import RuleError
from rules.games import hero_of
from rules.games.fifth_edition import typed_picks
from rules.games.fifth_edition.game import GAME
from rules.games.fifth_edition.sheet import fifth_sheet
from rules.games.fifth_edition.sheet_text import FifthText
from rules.names import index_of

GAME_PAGES[GAME.name] = {
    Page().name: GamePage(pages.home),
    pages.CHOICES: GamePage(pages.choices),
    pages.LEVEL: GamePage(pages.level),
    "shop": GamePage(panel_shop.draw, panel_shop.take_step),
}
_HIT_POINTS = index_of("way to get hit points", ("fixed", "roll"), {"average": "fixed", "rolled": "roll"})
_CUSTOM = "Write in a name from another book. What it does goes in brackets after it"


async def _change(
    interaction: Interaction, make: Callable[[BuildChange], None], in_play: bool = False, public: bool = False
) -> Reply:
    def apply(edit: Edit) -> Reply:
        change = BuildChange.begin(edit, interaction.user.id, in_play)
        make(change)
        return change.reply(private=not public)

    return await access.edit_many(interaction, apply, [interaction.user.id])


async def _race(interaction: Interaction, name: str, custom: bool) -> Reply:
    return await _change(interaction, lambda change: changes.set_species(change, name, custom))


GAME_RACE_COMMANDS[GAME.name] = _race


class FifthEditionCommands(commands.Cog, description="Make and advance a 5e character"):
    @autocomplete(name=completion.entries("classes"), subclass=completion.entries("subclasses"))
    @command(
        "Set your draft's class.",
        "class",
        name="Such as fighter, or with levels: paladin 2, warlock 3",
        subclass="Taken at level 3",
        custom=_CUSTOM,
    )
    async def set_class(
        self, interaction: Interaction, name: Text, subclass: Text | None = None, custom: bool = False
    ) -> Reply:
        return await _change(interaction, lambda c: changes.set_class(c, name, subclass, custom), bool(subclass))

    @autocomplete(name=completion.entries("backgrounds"), boosts=completion.boosts)
    @command(
        "Set your draft's background.",
        name="Such as soldier; custom makes your own",
        boosts="Where its +2 and +1, or three +1s, go: str 2, con 1",
    )
    async def background(self, interaction: Interaction, name: Text, boosts: Text | None = None) -> Reply:
        return await _change(interaction, lambda change: changes.set_background(change, name, boosts))

    @autocomplete(what=completion.choices, picks=completion.picks)
    @command(
        "See your open choices, or answer one: skills, spells, a feat, a subclass.",
        what="Which choice, such as skills. Left out: menus for all",
        picks="Such as: arcana, history. To swap one: -sleep, shield. To raise a score: str 2",
        custom=_CUSTOM,
    )
    async def choose(
        self,
        interaction: Interaction,
        what: Text | None = None,
        picks: app_commands.Range[str, 1, 2000] | None = None,
        custom: bool = False,
    ) -> Reply:
        if picks is None:
            roster = await access.read(interaction)
            sheet = fifth_sheet(roster.sheet(roster.find().character))
            subject = token(typed_picks.choices_called(sheet, what)[0].key) if what else ""
            return await taps.show(interaction, Page(pages.CHOICES, subject) if sheet.choices else Page())
        if what is None:
            raise RuleError("Say which choice those picks are for, as in: /choose what:skills picks:arcana, history")

        def answer(change: BuildChange) -> None:
            changes.answered(change, *typed_picks.choose(change.sheet, what, picks, custom))

        return await _change(interaction, answer, in_play=True)

    @app_commands.rename(class_name="class")
    @autocomplete(class_name=completion.next_classes, hp=choices.among(_HIT_POINTS))
    @command(
        "Take a level that is due.",
        class_name="To multiclass. Left out: your latest class",
        hp="fixed, or roll your Hit Die in public. Left out: fixed",
    )
    async def level(self, interaction: Interaction, class_name: Text | None = None, hp: Text | None = None) -> Reply:
        rng = interaction.client.rng if hp and _HIT_POINTS.find(hp) == "roll" else None
        public = bool(rng) or not (await access.read(interaction)).find().character.is_draft
        return await _change(interaction, lambda change: changes.take_level(change, class_name, rng), True, public)

    @command("Show your spell slots and prepared spells.")
    async def spells(self, interaction: Interaction) -> Reply:
        roster = await access.read(interaction)
        entry = roster.find()
        sheet = fifth_sheet(roster.sheet(entry.character))
        if not (shown := FifthText(hero_of(sheet).profile).spell_lines()):
            raise RuleError(f"{sheet.name} has no spells. /sheet lists what it has, and /choose what is open.")
        rows = [" ".join(filter(None, [bold(line.name), escape(line.value), escape(line.detail)])) for line in shown]
        ready = {each.spell.name for each in sheet.spellcasting.known}
        if others := [spell.name for spell in sheet.spellcasting.spellbook if spell.name not in ready]:
            rows.append(f"**Also in the spellbook** {fit([*map(escape, others)], 1000, ', ')}")
        embed = discord.Embed(title=f"{escape(sheet.name)}: spells", description=fit(rows, 4000), colour=COLOUR)
        lists = [each for each in sheet.choices if each.spec.kind == "spell" and each.gain.feature.slots]
        about = (roster.user_id, entry.id, entry.version, "go", pages.CHOICES)
        controls = [button(f"Change {each.label}", actions.CHOICES.id(*about, token(each.key), "")) for each in lists]
        return Reply(private=roster.is_npc(entry), embed=embed, view=view(controls[:5]))
