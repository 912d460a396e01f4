"""Autocomplete for fights. A player is offered nothing of a hidden foe, and no foe's numbers."""

import re
from collections.abc import Callable

from discord.app_commands import Choice

from cogs.core import access
from cogs.core.choices import Choices, Completer, fitting, narrowed, offer
from cogs.core.client import Interaction
from cogs.play.completion import fight_here, last_of_a_list
from cogs.sheets.ability_text import limit_words
from rules.engine.creature import Creature
from rules.engine.targets import named
from rules.games import game_named
from rules.names import fold, tidy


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
    npcs = {entry.name: "non-player character" for entry in roster.by_recency if roster.is_npc(entry)}
    typed |= {before + name: gloss for name, gloss in narrowed(last, npcs).items()}
    return offer(typed | {before + each.short_name: f"CR {each.cr_text}" for each in listed})


def _those(fits: Callable[[Creature, bool], object]) -> Completer:
    """`fits` is told whether the user runs each one."""

    async def complete(interaction: Interaction, text: str) -> Choices:
        scene, is_gm = await fight_here(interaction)
        seen = scene.combatants(hidden_too=is_gm)
        return last_of_a_list(
            text, {c.name: "" for c in seen if fits(c, is_gm or scene.is_played_by(c, interaction.user.id))}
        )

    return complete


combatants = _those(lambda *_: True)
hidden = _those(lambda each, _: each.hidden)
attackers = _those(lambda each, runs: runs and each.hp and not each.is_character)


async def abilities(interaction: Interaction, text: str) -> Choices:
    scene, is_gm = await fight_here(interaction)
    for each in named(scene, interaction.namespace.attacker or "", is_gm)[:1]:
        if (monster := each.profile.monster) and (is_gm or scene.is_played_by(each, interaction.user.id)):
            own = {name: ability.use or limit_words(ability) for name, ability in monster.abilities.items()}
            anyones = {name.title(): "" for name, option in scene.book.attack_options.items() if option.instead}
            return offer(narrowed(text, own | anyones))
    return []


async def channels(interaction: Interaction, text: str) -> Choices:
    if not await access.is_from_gm(interaction):
        return []
    found = []
    for channel_id in await access.fight_channels(interaction):
        name = getattr(interaction.client.get_channel(channel_id), "name", str(channel_id))
        found.append(Choice(name=f"#{name}"[:100], value=str(channel_id)))
    return [each for each in found if fold(text) in fold(each.name)]


async def defences(interaction: Interaction, text: str) -> Choices:
    return fitting(text, (await access.read(interaction)).book.vocabulary.defences.values())


async def rolls_to_ask(interaction: Interaction, text: str) -> Choices:
    book = (await access.read(interaction)).book
    return fitting(text, game_named(book.game).character.usual_rolls(book))
