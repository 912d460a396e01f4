"""A monster's entry. Its figures are for a GM alone."""

from collections.abc import Iterator, Mapping
from itertools import groupby

import discord

from cogs.core.replies import COLOUR
from cogs.core.text import EMBED_LIMIT, FIELD_LIMIT, bold, chunks, clip, escape, fit, lines
from cogs.sheets.ability_text import ability_words, limit_words
from cogs.sheets.effect_text import as_met, modifier_words, speed_words
from rules.content.monsters import Monster, MonsterAbility
from rules.engine.game import Game

_MAX_EMBED = EMBED_LIMIT - 200


def monster_embed(monster: Monster, for_gm: bool, game: Game) -> discord.Embed:
    subtypes = f" ({', '.join(monster.subtypes)})" if monster.subtypes else ""
    kind = clip(escape(f"{monster.size.capitalize()} {monster.type}{subtypes}"), 200)
    embed = discord.Embed(title=escape(f"{monster.short_name} (monster)"), colour=COLOUR)
    if not for_gm:
        embed.description = lines(f"{kind}.", "-# Its figures are for the GM.")
        return embed
    figures, *more = game.stat_block(monster)
    stopped = f", {game.regeneration_stops.format(' or '.join(monster.stopped_by))}" if monster.stopped_by else ""
    senses = (f"{name} {feet} ft" if feet else name for name, feet in monster.senses.items())
    top = lines(
        kind,
        bold(figures),
        " · ".join([speed_words(monster).capitalize(), *senses]),
        escape(f"Languages: {'; '.join(monster.languages)}") if monster.languages else "",
        *map(escape, more),
        escape(modifier_words(as_met(game.book.vocabulary.ac_is_rolled, game.unlisted_modifiers(monster)))),
        escape(f"Regenerates {monster.regenerates} a round{stopped}") if monster.regenerates else "",
        f"Heals {monster.heals} a round" if monster.heals else "",
    )
    ungrouped = {name: each for name, each in monster.abilities.items() if each.takes not in game.ability_headings}
    embed.description = lines(clip(top, 1500), fit(list(_rows(game, monster, ungrouped)), 2500))
    for takes, heading in game.ability_headings.items():
        group = {name: each.but(takes="action") for name, each in monster.abilities.items() if each.takes == takes}
        _add_fields(embed, heading.format(legendary=monster.legendary), list(_rows(game, monster, group)))
    return embed


def _add_fields(embed: discord.Embed, heading: str, rows: list[str]) -> None:
    """As many fields as the rows need. Those that the embed has no room for are counted."""
    kept = fit(rows, max(_MAX_EMBED - len(embed) - 100, 30))
    for number, chunk in enumerate(chunks(kept.splitlines(), FIELD_LIMIT)):
        embed.add_field(name="\u200b" if number else heading, value=chunk, inline=False)


def _rows(game: Game, monster: Monster, abilities: Mapping[str, MonsterAbility]) -> Iterator[str]:
    """Spells that are alike in all but their name and level share a row."""

    def alike(name: str) -> str | tuple[object, ...]:
        each = abilities[name]
        return (each.dc, each.bonus, limit_words(each), each.pool) if name == each.casts and not each.by_hand else name

    for key, names in groupby(abilities, alike):
        group = [abilities[name] for name in names]
        first = group[0]
        if isinstance(key, str):
            about = first.summary or modifier_words(as_met(game.book.vocabulary.ac_is_rolled, first.modifiers))
            by_hand = first.by_hand and f"For the table: {first.by_hand}"
            said = [ability_words(game.book.vocabulary, monster, first), about, by_hand]
        else:
            limit = f"{limit_words(first)}{' in all' if first.pool else ' each'}" if limit_words(first) else "at will"
            numbers = ability_words(game.book.vocabulary, monster, first.but(uses=None, recharge=0, at_tier=None))
            spells = ", ".join(_spell(each, game.book.vocabulary.tier) for each in group)
            said = [limit, numbers.removeprefix(f"casts {first.casts}").strip(" ·"), spells]
        title = key if isinstance(key, str) else first.pool or "Spells"
        yield clip(f"**{escape(title)}** {escape(' · '.join(filter(None, said)))}", FIELD_LIMIT)


def _spell(ability: MonsterAbility, tier_word: str) -> str:
    level = f"{tier_word} {ability.at_tier}" if ability.at_tier else ""
    notes = "; ".join(filter(None, [level, ability.summary.rstrip(".")]))
    return f"{ability.casts} ({notes})" if notes else ability.casts
