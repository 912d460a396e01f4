"""A monster's entry. Its figures are for a GM alone."""

import discord

from cogs.core.replies import COLOUR
from cogs.core.text import bold, clip, escape, fit, lines
from cogs.sheets.effect_text import ability_words, modifier_words, speed_words
from rules.content.monsters import Monster
from rules.engine.game import Game


def monster_embed(monster: Monster, for_gm: bool, game: Game) -> discord.Embed:
    subtypes = f" ({', '.join(monster.subtypes)})" if monster.subtypes else ""
    kind = escape(f"{monster.size.capitalize()} {monster.type}{subtypes}")
    embed = discord.Embed(title=escape(f"{monster.short_name} (monster)"), colour=COLOUR)
    if not for_gm:
        embed.description = lines(f"{kind}.", "-# Its figures are for the GM.")
        return embed
    figures, *more = game.stat_block(monster)
    stopped = f", unless finished by {' or '.join(monster.stopped_by)}" if monster.stopped_by else ""
    embed.description = lines(
        kind,
        bold(figures),
        *map(escape, more),
        " · ".join(
            [speed_words(monster).capitalize(), *(f"{name} {feet} ft" for name, feet in monster.senses.items())]
        ),
        clip(escape(modifier_words(monster.all_modifiers)), 1000),
        escape(f"Regenerates {monster.regenerates} a round{stopped}") if monster.regenerates else "",
        f"Heals {monster.heals} a round" if monster.heals else "",
        fit([_ability(game, monster, name) for name in monster.abilities], 2500),
    )
    return embed


def _ability(game: Game, monster: Monster, name: str) -> str:
    said = filter(
        None, [ability_words(game.book.vocabulary, monster, monster.abilities[name]), monster.abilities[name].summary]
    )
    return f"**{escape(name)}** {escape(' · '.join(said))}"
