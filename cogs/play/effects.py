"""/effect: conditions, powers, spells and a table's own effects."""

from discord.ext import commands

from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply, paged
from cogs.core.text import bold, escape, lines
from cogs.play import completion, targets
from cogs.play.commands import TARGET
from cogs.play.results import conclude, discreetly
from cogs.play.table import Table, at_table
from cogs.sheets.effect_text import effect_name, effect_words
from rules.engine import manual
from rules.engine.creature import Creature

_TARGET = f"{TARGET}. Left out: you"


def _whom(table: Table, target: str | None) -> list[Creature]:
    if target is None:
        table.actor().profile.require_playable()
    return targets.find(table, target) or [table.actor()]


def _listed(creature: Creature) -> str:
    rows = []
    for effect in creature.effects:
        entry = creature.profile.book.effects.entries.get(effect.name)
        does = effect_words(effect, creature) or (entry and entry.summary) or "a reminder"
        rows.append(f"• {bold(effect_name(effect))}: {escape(does)}")
    return lines(f"{bold(creature.name)} {'is under:' if rows else 'has no effects.'}", *rows)


class Effects(commands.GroupCog, name="effect", description="Conditions, powers, spells and your own effects"):
    @autocomplete(name=completion.effects_to_add, target=completion.targets)
    @command(
        "Put a condition, a power, a spell or an effect of your own on someone, with no roll.",
        name="Such as prone, rage or mage armor, or any name of your own",
        target=_TARGET,
        duration="Such as 3 rounds, 1 hour, or until the end of my next turn. Left out: the book's",
        modifiers="Such as: +1d4 attack, +1 morale saves, resist fire 5",
    )
    async def add(
        self,
        interaction: Interaction,
        name: Text,
        target: Text | None = None,
        duration: Text | None = None,
        modifiers: Text | None = None,
    ) -> Reply:
        def add(table: Table) -> Reply:
            manual.add_effect(
                table.scene, table.actor_if_any(), _whom(table, target), name, duration or "", modifiers or ""
            )
            return conclude(table, undo="by hand")

        return await at_table(interaction, add)

    @autocomplete(name=completion.effects_in_force, target=completion.targets)
    @command("End an effect.", name="Which", target=_TARGET)
    async def remove(self, interaction: Interaction, name: Text, target: Text | None = None) -> Reply:
        def remove(table: Table) -> Reply:
            manual.remove_effect(table.scene, table.actor_if_any(), _whom(table, target), name)
            return conclude(table, undo="by hand")

        return await at_table(interaction, remove)

    @autocomplete(target=completion.targets)
    @command("List the effects in force, and what each does.", "list", target=_TARGET)
    async def show(self, interaction: Interaction, target: Text | None = None) -> Reply:
        def show(table: Table) -> Reply:
            whom = _whom(table, target)
            table.discreet |= any(map(table.is_offstage, whom))
            return discreetly(table, paged(lines(*map(_listed, whom))))

        return await at_table(interaction, show)
