"""Autocomplete for play."""

import re
from collections.abc import Mapping

from discord.app_commands import Choice

from cogs.core import access
from cogs.core.choices import Choices, active_sheet, narrowed, offer, plain
from cogs.core.client import Interaction
from cogs.play.explaining import VITALS
from cogs.play.fighting import field_of
from cogs.sheets.effect_text import time_left
from rules.character.numbers import title
from rules.content.skills import Skill
from rules.errors import RuleError
from rules.fight.field import Field
from rules.names import count, fold, matches, tidy
from rules.play import by_hand, casting, items, own_rolls, resting
from rules.play.arms import at_hand
from rules.play.attacks import attacks
from rules.play.hero import DEFENCE_INDEX, DEFENCES, Hero
from rules.play.tactics import FEATS
from rules.scores.attributes import NAMES


async def _hero(interaction: Interaction) -> Hero:
    return Hero(active_sheet(await access.read(interaction)))


def last_of_a_list(text: str, glosses: Mapping[str, str]) -> Choices:
    """Completes what follows the last comma, and keeps what is before it."""
    found = re.fullmatch(r"(.*[,;]\s*)?(.*)", tidy(text))
    assert found
    before, last = found.groups("")
    if any(fold(name).startswith(fold(text)) for name in glosses):
        before, last = "", text
    before = before and f"{before.rstrip()} "
    named = {fold(each) for each in re.split("[,;]", before)}
    return offer({before + name: gloss for name, gloss in narrowed(last, glosses).items() if fold(name) not in named})


async def fight_here(interaction: Interaction) -> tuple[Field | None, bool]:
    """With whether the user may see all of it."""
    edit = await interaction.client.db.read_fight(access.guild_id(interaction), interaction.channel_id or 0)
    return field_of(edit), access.is_gm(interaction, edit.campaign.rules)


async def targets(interaction: Interaction, text: str) -> Choices:
    field, is_gm = await fight_here(interaction)
    fighting = (
        sorted((each for each in field.seen(is_gm) if each.state != "dead"), key=lambda each: not each.veiled)
        if field
        else []
    )
    others = [seat.name for seat in await access.party(interaction) if seat.user_id != interaction.user.id]
    return last_of_a_list(text, dict.fromkeys([*(each.name for each in fighting), "me", *others], ""))


def _usable(hero: Hero, skill: Skill) -> bool:
    return skill.activated or skill.name in hero.book.powers


async def checks(interaction: Interaction, text: str) -> Choices:
    hero = await _hero(interaction)
    if hero.sheet.scores_only:
        return offer(narrowed(text, dict.fromkeys(own_rolls.check_names(hero), "")))
    own = own_rolls.check_names(hero) + [
        name for name, held in hero.sheet.skills.items() if held.skill.kind == "ordinary" or _usable(hero, held.skill)
    ]
    ordinary, banned = hero.book.skills.ordinary, hero.sheet.today.rules.banned
    if banned:
        ordinary = {name: folded for name, folded in ordinary.items() if name not in banned}
    return plain(matches(text, {name: fold(name) for name in (*own, *NAMES.values())} | ordinary))


async def defences(interaction: Interaction, text: str) -> Choices:
    hero = await _hero(interaction)
    own = [name for name in DEFENCES[1:] if hero.own_name(name)]
    names = [*own, *own_rolls.SAVE_NAMES] if hero.sheet.scores_only else DEFENCE_INDEX.suggest(text)
    return offer(narrowed(text if hero.sheet.scores_only else "", dict.fromkeys(names, "")))


async def rests(interaction: Interaction, text: str) -> Choices:
    if (await access.read(interaction)).rules.xr:
        return plain(resting.REST_INDEX.suggest(text))
    return offer(narrowed(text, dict.fromkeys(resting.OTHER_NAMES.values(), "")))


async def weapons(interaction: Interaction, text: str) -> Choices:
    hero = await _hero(interaction)
    if hero.sheet.scores_only:
        return offer(narrowed(text, dict.fromkeys([*own_rolls.attack_names(hero), *hero.book.homebrew("weapons")], "")))
    own = {a.weapon.name: f"{a.bonuses}, {a.damage or 'no damage'}" for a in attacks(hero)}
    return offer(
        narrowed(text, own | dict.fromkeys(hero.book.weapons.offered([*own, *hero.sheet.today.rules.banned]), ""))
    )


async def tactics(interaction: Interaction, text: str) -> Choices:
    hero = await _hero(interaction)
    sheet = hero.sheet
    if sheet.scores_only:
        return []
    amounts = {"power": " 1", "expertise": " 1"}
    own = {name + amounts.get(name, ""): feat for name, feat in FEATS.items() if sheet.score(feat)}
    light = [weapon.name for weapon in at_hand(sheet) if weapon.hands == "light"]
    light += [each.name for each in items.devices(hero) if each.form == "Wand" and sheet.score(items.EXPERTISE)]
    own |= {f"offhand {name.lower()}": "" for name in light} | {"knockout": "leave it stable at 0"}
    typed = offer({tidy(text): ""}) if re.search(r"[0-9]\s*$", text) else []
    return typed or last_of_a_list(text, own)


async def spells(interaction: Interaction, text: str) -> Choices:
    hero = await _hero(interaction)
    castable = [held for held in hero.sheet.skills.values() if held.skill.spell or _usable(hero, held.skill)]
    return offer(narrowed(text, {h.skill.name: f"score {h.score}" if h.skill.scored else "" for h in castable}))


async def _spell(interaction: Interaction) -> tuple[Hero, Skill | None]:
    hero = await _hero(interaction)
    try:
        skill = casting.find_spell(hero.sheet, interaction.namespace.spell or "")
    except RuleError:
        return hero, None
    return hero, skill if skill.spell else None


async def tiers(interaction: Interaction, text: str) -> list[Choice[int]]:
    hero, skill = await _spell(interaction)
    if not skill or not skill.spell:
        return []
    found = []
    for tier in range(skill.spell.tier, casting.top_tier(hero.sheet, skill) + 1):
        needs = casting.casting_skill(hero.sheet, skill, tier - skill.spell.tier).total
        found.append(Choice(name=f"{tier} · works on {needs} or less", value=tier))
    return found


async def metamagic(interaction: Interaction, text: str) -> Choices:
    if (await _hero(interaction)).sheet.scores_only:
        return []
    return last_of_a_list(text, {name.lower(): f"+{count(n, 'tier')}" for name, n in casting.METAMAGIC.items()})


async def spell_choices(interaction: Interaction, text: str) -> Choices:
    _, skill = await _spell(interaction)
    if not skill or not skill.spell:
        return []
    tier = interaction.namespace.tier
    working = skill.spell.at(tier if isinstance(tier, int) else skill.spell.tier, skill.spell.tier)
    return offer(narrowed(text, {name: each.note for name, each in working.choices.items()}))


async def effects_to_add(interaction: Interaction, text: str) -> Choices:
    """The character's own first. What was typed is offered too, as a table's own."""
    hero = await _hero(interaction)
    book = hero.book
    lasting = [*book.powers, *(name for name, spell in book.spells.items() if spell.lasts and not spell.choices)]
    lasting = [name for name in lasting if not (book.is_other_game or book.is_withdrawn("spells", name))]
    offered = (name for name in book.effects.offered() if name not in by_hand.BY_HIT_POINTS)
    conditions = {name: book.effects.entries[name].summary for name in offered}
    names = dict.fromkeys(filter(hero.sheet.score, lasting), "") | conditions | dict.fromkeys(lasting, "")
    found = dict(list(narrowed(text, names).items())[:24])
    return offer(found if fold(text) in map(fold, found) else found | {tidy(text): "an effect of your own"})


async def effects_in_force(interaction: Interaction, text: str) -> Choices:
    named = fold(interaction.namespace.target or "")
    field, is_gm = await fight_here(interaction)
    if fighting := field.called(named, is_gm) if field and named else []:
        return offer(narrowed(text, {effect.name: time_left(effect) for each in fighting for effect in each.effects}))
    seats = [seat for seat in await access.party(interaction) if fold(seat.name) == named] if named else []
    effects = active_sheet(await access.read(interaction, seats[0].user_id if seats else None)).character.effects
    return offer(narrowed(text, {effect.name: time_left(effect) for effect in effects}))


async def numbers(interaction: Interaction, text: str) -> Choices:
    hero = await _hero(interaction)
    kept = [*map(title, hero.sheet.numbers), *own_rolls.check_names(hero)]
    if hero.sheet.scores_only:
        return offer(narrowed(text, dict.fromkeys(kept, "")))
    own = [*kept, *(a.weapon.name for a in attacks(hero)), *(n for n, h in hero.sheet.skills.items() if h.skill.spell)]
    ordinary = list(hero.book.skills.ordinary)
    names = [*DEFENCE_INDEX.entries, *VITALS.entries, *own, *NAMES.values(), *ordinary]
    return offer(narrowed(text, dict.fromkeys(names, "")))
