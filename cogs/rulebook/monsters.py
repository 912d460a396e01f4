"""A monster's entry. Its figures are for a GM alone."""

import discord

from cogs.core.replies import COLOUR
from cogs.core.text import clip, escape, fit, lines
from cogs.sheets.effect_text import ability_words, modifier_words
from rules.content.monsters import ROLLS_LESS, Monster


def monster_figures(monster: Monster, other_game: bool = False) -> str:
    if other_game:
        attack, damage = monster.attack - ROLLS_LESS, escape(str(monster.damage_dice or monster.damage))
        return f"HP {monster.hp} · AC {monster.ac} · Attack {attack:+} · Damage {damage} · DC {monster.primary_dc}"
    return f"HP {monster.hp} · AC {monster.ac} · Attack {monster.attack} · Damage {monster.damage}"


def monster_embed(monster: Monster, for_gm: bool, other_game: bool = False) -> discord.Embed:
    subtypes = f" ({', '.join(monster.subtypes)})" if monster.subtypes else ""
    kind = escape(f"{monster.size.capitalize()} {monster.type}{subtypes}")
    embed = discord.Embed(title=escape(f"{monster.short_name} (monster)"), colour=COLOUR)
    if not for_gm:
        embed.description = lines(f"{kind}.", "-# Its figures are for the GM.")
        return embed
    stopped = f", unless finished by {' or '.join(monster.stopped_by)}" if monster.stopped_by else ""
    embed.description = lines(
        f"{kind} · CR {monster.cr_text}" + ("" if other_game else f" {monster.role}"),
        f"**{monster_figures(monster, other_game)}**",
        ""
        if other_game
        else f"{monster.good_defence.title()} {monster.good_save} · other saves and touch {monster.poor_save}",
        clip(escape(modifier_words(monster.all_modifiers)), 1000),
        escape(f"Regenerates {monster.regenerates} a round{stopped}") if monster.regenerates else "",
        f"Heals {monster.heals} a round" if monster.heals else "",
        fit([_ability(monster, name) for name in monster.abilities], 2500),
    )
    return embed


def _ability(monster: Monster, name: str) -> str:
    said = filter(None, [ability_words(monster, monster.abilities[name]), monster.abilities[name].summary])
    return f"**{escape(name)}** {escape(' · '.join(said))}"
