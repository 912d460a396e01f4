"""Autocomplete for play. What a character can do comes from its game."""

import re
from collections.abc import Mapping

from discord.app_commands import Choice

from cogs.core import access
from cogs.core.choices import Choices, Completer, active_sheet, fitting, narrowed, offer
from cogs.core.client import Interaction
from cogs.play.table import Table, look, scene_of
from cogs.play.targets import ME, acting, playable
from cogs.sheets.effect_text import time_left
from db.heavy import work_on
from rules.engine.actions import Action
from rules.engine.battlefield import Battlefield
from rules.engine.character import CharacterProfile
from rules.engine.grid.squares import square_named
from rules.engine.scene import Scene
from rules.engine.targets import named
from rules.errors import RuleError
from rules.games import game_named, hero_of
from rules.names import fold, tidy


def last_of_a_list(text: str, glosses: Mapping[str, str]) -> Choices:
    """Completes what follows the last comma, and keeps what is before it."""
    found = re.fullmatch(r"(.*[,;]\s*)?(.*)", tidy(text))
    assert found
    before, last = found.groups("")
    if any(fold(name).startswith(fold(text)) for name in glosses):
        before, last = "", text
    before = before and f"{before.rstrip()} "
    given = {fold(each) for each in re.split("[,;]", before)}
    return offer({before + name: gloss for name, gloss in narrowed(last, glosses).items() if fold(name) not in given})


async def _suggestions(interaction: Interaction, option: str) -> dict[str, str]:
    typed = interaction.namespace
    spell = Action(
        kind="cast", name=typed.spell or typed.name or "", tier=typed.tier if isinstance(typed.tier, int) else None
    )
    if not typed.who:
        roster = await access.read(interaction)
        return await work_on(roster, lambda: hero_of(active_sheet(roster)).profile.suggestions(option, spell))
    try:
        profile = (await look(interaction, lambda table: acting(table, typed.who))).profile
    except RuleError:
        return {}
    if isinstance(profile, CharacterProfile):
        return profile.suggestions(option, spell)
    return dict.fromkeys(profile.monster.abilities if profile.monster and option == "weapon" else (), "")


async def who(interaction: Interaction, text: str) -> Choices:
    """Those whom the user can act as."""

    def names(table: Table) -> list[str]:
        found = [each.name for each in playable(table)]
        if table.is_gm:
            found += [each.name for each in table.scene.combatants(hidden_too=True) if each.state != "dead"]
            found += [seat.name for seat in table.seats]
        return found

    found = await look(interaction, names) if access.server_id(interaction) else []
    return fitting(text, found)


def from_sheet(option: str, is_a_list: bool = False) -> Completer:
    async def complete(interaction: Interaction, text: str) -> Choices:
        glosses = await _suggestions(interaction, option)
        if is_a_list and glosses and re.search(r"[0-9]\s*$", text):  # An amount is the player's to choose.
            return offer({tidy(text): ""})
        return last_of_a_list(text, glosses) if is_a_list else offer(narrowed(text, glosses))

    return complete


async def tiers(interaction: Interaction, text: str) -> list[Choice[int]]:
    glosses = await _suggestions(interaction, "tier")
    return [Choice(name=f"{tier} · {gloss}", value=int(tier)) for tier, gloss in glosses.items()]


async def fight_here(interaction: Interaction) -> tuple[Scene, bool]:
    """With whether the user may see all of it."""
    edit = await interaction.client.db.read_fight(access.guild_id(interaction), interaction.channel_id or 0)
    scene = await work_on(edit, lambda: scene_of(edit, interaction.client.rng, edit.fight))
    return scene, access.is_gm(interaction, edit.campaign.rules)


async def targets(interaction: Interaction, text: str) -> Choices:
    scene, is_gm = await fight_here(interaction)
    fighting = sorted((c for c in scene.combatants(hidden_too=is_gm) if c.state != "dead"), key=lambda c: not c.is_foe)
    others = [seat.name for seat in await access.party(interaction) if seat.user_id != interaction.user.id]
    names = [each.name for each in fighting]
    names += [each.name for each in active_sheet(await access.read(interaction)).character.companions]
    me = next((each for each in ME if each not in map(fold, (*names, *others))), "")
    quoted = {name: f'"{name}"' for name in (*names, *others) if fold(name) in ME}
    return last_of_a_list(text, {quoted.get(name, name): "" for name in (*names, me, *others)})


async def rests(interaction: Interaction, text: str) -> Choices:
    names = (await access.read(interaction)).book.vocabulary.rests.values()
    return fitting(text, (name.removesuffix(" rest") for name in names))


async def effects_to_add(interaction: Interaction, text: str) -> Choices:
    """The character's own first. What was typed is offered too, as a table's own."""
    book, own = (await access.read(interaction)).book, await _suggestions(interaction, "effect")
    lasting, entries = game_named(book.game).lasting_names(book), book.effects.entries
    conditions = {name: entries[name].summary for name in book.effects.offered() if not entries[name].follows_from}
    names = {name: "" for name in lasting if name in own} | conditions | dict.fromkeys(lasting, "")
    found = dict(list(narrowed(text, names).items())[:24])
    return offer(found if fold(text) in map(fold, found) else found | {tidy(text): "an effect of your own"})


async def effects_in_force(interaction: Interaction, text: str) -> Choices:
    whose, (scene, is_gm) = fold(interaction.namespace.target or ""), await fight_here(interaction)
    effects = [effect for each in named(scene, whose, is_gm) for effect in each.effects] if whose else []
    if not (whose and named(scene, whose, is_gm)):
        seats = [seat for seat in await access.party(interaction) if fold(seat.name) == whose] if whose else []
        effects += active_sheet(await access.read(interaction, seats[0].user_id if seats else None)).character.effects
    return offer(narrowed(text, {effect.title: time_left(effect) for effect in effects}))


def places(**more: str) -> Completer:
    """The square that is typed, and those whose places the user knows. `more` are other words, with their glosses."""

    async def complete(interaction: Interaction, text: str) -> Choices:
        scene, is_gm = await fight_here(interaction)
        if (field := Battlefield.of(scene)) is None:
            return []
        known = field.present(hidden_too=True) if is_gm else field.in_sight()
        names = {each.name: f"at {field.space(each).corner}" for each in known if each.state != "dead"}
        square = square_named(text)
        typed = {str(square): ""} if square and square in field.terrain.whole else {}
        return offer(typed | narrowed(text, names | more))

    return complete
