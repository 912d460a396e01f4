"""Autocomplete for fights. A player is offered nothing of a hidden foe, and no foe's numbers."""

import re
from collections.abc import Callable

from discord.app_commands import Choice

from cogs.core import access
from cogs.core.choices import Choices, narrowed, offer, plain
from cogs.core.client import Interaction
from cogs.play.completion import fight_here, last_of_a_list
from rules.fight.field import Field
from rules.fight.npc import Npc
from rules.names import fold, tidy
from rules.play.creature import Creature
from rules.play.hero import DEFENCE_INDEX, DEFENCES
from rules.play.own_rolls import usual_checks
from rules.scores.attributes import NAMES


async def monsters(interaction: Interaction, text: str) -> Choices:
    """Completes the last name of `3 goblins, 2 og`."""
    roster = await access.read(interaction)
    found = re.fullmatch(r"((?:.*[,;] ?)?(?:[0-9]+ ?x? )?)(.*)", tidy(text))
    assert found
    before, last = found.groups()
    if not access.is_gm(interaction, roster.rules):
        return []
    index = roster.book.monsters
    typed = {tidy(text): ""} if index.get(last) or index.get(last.removesuffix("s")) else {}
    listed = (index.entries[name] for name in index.suggest(last))
    return offer(typed | {before + each.short_name: f"CR {each.cr_text}" for each in listed})


async def _those(interaction: Interaction, text: str, fits: Callable[[Field, Creature, bool], object]) -> Choices:
    field, is_gm = await fight_here(interaction)
    if field is None:
        return []
    return last_of_a_list(text, {each.name: "" for each in field.seen(is_gm) if fits(field, each, is_gm)})


async def combatants(interaction: Interaction, text: str) -> Choices:
    return await _those(interaction, text, lambda *_: True)


async def hidden(interaction: Interaction, text: str) -> Choices:
    return await _those(interaction, text, lambda _, each, __: each.hidden)


def _runs(interaction: Interaction, field: Field, creature: Creature, is_gm: bool) -> bool:
    combatant = field.fight.get(creature.id)
    return isinstance(creature, Npc) and (is_gm or bool(combatant and combatant.user_id == interaction.user.id))


async def attackers(interaction: Interaction, text: str) -> Choices:
    return await _those(
        interaction, text, lambda field, each, is_gm: each.hp and _runs(interaction, field, each, is_gm)
    )


async def abilities(interaction: Interaction, text: str) -> Choices:
    field, is_gm = await fight_here(interaction)
    for each in field.called(interaction.namespace.attacker or "", is_gm)[:1] if field else ():
        if field and isinstance(each, Npc) and _runs(interaction, field, each, is_gm):
            return offer(narrowed(text, {name: ability.use for name, ability in each.monster.abilities.items()}))
    return []


async def channels(interaction: Interaction, text: str) -> Choices:
    if not access.is_gm(interaction, (await access.read(interaction)).rules):
        return []
    found = []
    for channel_id in await interaction.client.db.query.fight_channels(access.guild_id(interaction)):
        name = getattr(interaction.client.get_channel(channel_id), "name", str(channel_id))
        found.append(Choice(name=f"#{name}"[:100], value=str(channel_id)))
    return [each for each in found if fold(text) in fold(each.name)]


async def defences(interaction: Interaction, text: str) -> Choices:
    if (await access.read(interaction)).rules.xr:
        return plain(DEFENCE_INDEX.suggest(text))
    return offer(narrowed(text, dict.fromkeys(("AC", "Dex save", "Con save", "Wis save"), "")))


async def rolls_to_ask(interaction: Interaction, text: str) -> Choices:
    roster = await access.read(interaction)
    if not roster.rules.xr:
        return offer(narrowed(text, dict.fromkeys(["Perception", *usual_checks(roster.book)], "")))
    names = ["Perception", *DEFENCES, *NAMES.values(), *roster.book.skills.ordinary]
    return offer(narrowed(text, dict.fromkeys(names, "")))
