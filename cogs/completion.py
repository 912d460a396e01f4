"""Autocomplete. It only suggests: every command looks its options up again, and checks who may see them."""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from typing import Any

from discord.app_commands import Choice

from cogs import access
from cogs.client import Interaction
from db import queries
from db.roster import Roster
from rules.abilities import ABILITY_INDEX, CASTING, NAMES
from rules.attacks import attacks
from rules.building import buying_from, parse_purchases, price_of
from rules.character import Character
from rules.errors import RuleError
from rules.gear import ITEM_INDEX, armor_of
from rules.lifecycle import STATUS_TEXT
from rules.names import Index, fold, matches, tidy
from rules.races import RACE_INDEX
from rules.seeds import SEED_INDEX
from rules.sheet import Sheet
from rules.skills import SKILL_INDEX, SKILLS, SPECIALTIES, WEAPON_INDEX, Skill, skill_named, split_score
from rules.tables import TOP_SCORE

Choices = list[Choice[str]]
Completer = Callable[[Interaction, str], Coroutine[Any, Any, Choices]]


def offer(labels: Mapping[str, str]) -> Choices:
    """Values with their labels, within Discord's limits."""
    return [Choice(name=label[:100], value=value) for value, label in labels.items() if 0 < len(value) <= 100][:25]


def _plain(names: Iterable[str]) -> Choices:
    return offer({name: name for name in names})


def narrowed(text: str, labels: Mapping[str, str]) -> dict[str, str]:
    return {value: labels[value] for value in matches(text, {value: fold(value) for value in labels})}


def among(index: Index[Any]) -> Completer:
    async def complete(interaction: Interaction, text: str) -> Choices:
        return _plain(index.suggest(text))

    return complete


def examples(*values: str) -> Completer:
    """For a free-text option: what was typed comes first, so that Enter sends it."""

    async def complete(interaction: Interaction, text: str) -> Choices:
        return _plain([tidy(text), *(value for value in values if fold(text) in value)])

    return complete


def _sheet(roster: Roster) -> Sheet:
    return roster.sheet(roster.active.character if roster.active else Character(name="Anyone"))


async def seeds(interaction: Interaction, text: str) -> Choices:
    return offer({name: f"{name}: {SEED_INDEX.entries[name].description}" for name in SEED_INDEX.suggest(text)})


async def races(interaction: Interaction, text: str) -> Choices:
    custom = [tidy(text)] if interaction.namespace.custom else []
    return _plain([*custom, *RACE_INDEX.suggest(text), *(["none"] if "none".startswith(fold(text)) else [])])


async def casting_abilities(interaction: Interaction, text: str) -> Choices:
    return offer(narrowed(text, {NAMES[ability]: NAMES[ability] for ability in CASTING}))


async def purchases(interaction: Interaction, text: str) -> Choices:
    sheet = _sheet(await access.read(interaction))
    if (table := sheet.table) is None:
        return []
    if not any(character.isdigit() for character in text):
        scores = buying_from(sheet)
        return offer({n: f"{n} (now {scores[ABILITY_INDEX.entries[n]]})" for n in ABILITY_INDEX.suggest(text)})
    try:
        wanted = {a: s for a, s in parse_purchases(text, None).items() if s in table.span(a, sheet.racial) and s}
    except RuleError:
        return []
    whole = len(wanted) == len(parse_purchases(text, None))
    label = ", ".join(f"{NAMES[a]} {s} (cost {table.cost(a, s)})" for a, s in wanted.items())
    return offer({tidy(text): label}) if whole else []


def _skills(text: str, sheet: Sheet) -> list[Skill]:
    """Exactly what was typed, then the character's own, then the catalog's."""
    suggested = SKILL_INDEX.suggest(text)
    names = [*narrowed(text, dict.fromkeys(sheet.skills, "")), *suggested]
    own = [name for name in names if name in sheet.skills and fold(text) in fold(name)]
    expanded = []
    for name in dict.fromkeys([text, *own, *suggested, *names]):
        expanded += [f"{name} ({each})" for each in SPECIALTIES[name].entries] if name in SPECIALTIES else [name]
    found = {}
    for name in expanded:
        if skill := skill_named(name):
            found[skill.name] = skill
    return list(found.values())[:25]


async def skills_to_buy(interaction: Interaction, text: str) -> Choices:
    sheet = _sheet(await access.read(interaction))
    name, typed_score = split_score(text)
    labels = {}
    for skill in _skills(name, sheet):
        now = sheet.score_of(skill)
        score = next(s for s in (typed_score, interaction.namespace.score, now + 1) if isinstance(s, int))
        value = skill.name if typed_score is None else f"{skill.name} {score}"
        if now and not skill.scored:
            labels[value] = f"{skill.name} (taken; a score of 0 removes it)"
        elif 0 <= score <= TOP_SCORE:
            price = price_of(sheet, skill, score if skill.scored else min(score, 1))
            labels[value] = f"{skill.at(score)} · " + (
                "out of reach" if price is None else f"{price} XR" if price >= 0 else f"refunds {-price} XR"
            )
        else:
            labels[value] = f"{skill.name} (a draft stops at {TOP_SCORE})"
    return offer(labels)


async def skills_to_train(interaction: Interaction, text: str) -> Choices:
    sheet = _sheet(await access.read(interaction))
    return offer({s.name: f"{s.name} (now {sheet.score_of(s)}) · {s.cost} XR" for s in _skills(text, sheet)})


async def adjustable(interaction: Interaction, text: str) -> Choices:
    extras = {"hp": "hp (maximum hit points)", "xr": "xr (unspent)"}
    own = {value: label for value, label in extras.items() if value.startswith(fold(text))}
    return offer(own | {skill.name: skill.name for skill in _skills(text, Sheet(Character(name="Anyone")))})


def _rolled_by_check(skill: Skill) -> bool:
    return skill.kind in ("ordinary", "ability") or skill.activated


async def checks(interaction: Interaction, text: str) -> Choices:
    sheet = _sheet(await access.read(interaction))
    own = [name for name, held in sheet.skills.items() if _rolled_by_check(held.skill)]
    names = [*own, *NAMES.values(), *(name for name, skill in SKILLS.items() if skill.kind == "ordinary")]
    return offer(narrowed(text, {name: name for name in names}))


async def weapons(interaction: Interaction, text: str) -> Choices:
    sheet = _sheet(await access.read(interaction))
    own = {a.weapon.name: f"{a.weapon.name} {a.bonuses}, {a.damage or 'no damage'}" for a in attacks(sheet)}
    return offer(narrowed(text, own | {name: name for name in WEAPON_INDEX.entries if name not in own}))


async def spells(interaction: Interaction, text: str) -> Choices:
    held = _sheet(await access.read(interaction)).skills.values()
    castable = [h for h in held if h.skill.spell or h.skill.activated]
    return offer(narrowed(text, {h.skill.name: h.skill.at(h.score) for h in castable}))


async def new_items(interaction: Interaction, text: str) -> Choices:
    return _plain([*([] if ITEM_INDEX.get(text) else [tidy(text)]), *ITEM_INDEX.suggest(text)])


async def carried_items(interaction: Interaction, text: str) -> Choices:
    gear = _sheet(await access.read(interaction)).character.gear
    return offer(narrowed(text, {item.name: f"{item.name} ×{item.quantity}" for item in gear}))


async def wearable_items(interaction: Interaction, text: str) -> Choices:
    gear = _sheet(await access.read(interaction)).character.gear
    armor = [item for item in gear if armor_of(item.name)]
    return offer(narrowed(text, {i.name: f"{i.name} ({'take off' if i.worn else 'put on'})" for i in armor}))


async def macros(interaction: Interaction, text: str) -> Choices:
    saved = (await access.read(interaction)).record.macros if interaction.guild_id else {}
    return offer({name: f"{name}: {dice}" for name, dice in saved.items() if fold(text) in fold(name)})


async def rolls(interaction: Interaction, text: str) -> Choices:
    """What was typed comes first, so that Enter never runs a macro by mistake."""
    stats = {"stats": "stats: roll your six ability scores"} if interaction.guild_id else {}
    typed = [] if fold(text) in stats else _plain([tidy(text)])
    known = offer(stats if "stats".startswith(fold(text)) else {}) + await macros(interaction, text)
    if len(tidy(text)) > 100:
        return []
    return ([choice for choice in typed if all(choice.value != other.value for other in known)] + known)[:25]


def server_name(interaction: Interaction, guild_id: int) -> str:
    guild = interaction.client.get_guild(guild_id)
    return guild.name if guild and guild.name else f"server {guild_id}"


async def characters(interaction: Interaction, text: str) -> Choices:
    if interaction.guild_id is None:
        rosters = await queries.load_user(interaction.client.db.reader, interaction.user.id)
        labels = {e.id: f"{e.name} · {server_name(interaction, r.guild_id)}" for r in rosters for e in r.by_recency}
        return offer({key: labels[key] for key in matches(text, {key: fold(n) for key, n in labels.items()})})
    member = interaction.namespace.member
    roster = await access.read(interaction, member.id if member else None)
    entries = roster.by_recency[: None if access.sees_everything(interaction, roster) else 1]
    by_name = {entry.name: entry for entry in entries}
    names = narrowed(text, dict.fromkeys(by_name, ""))
    return offer({name: f"{name} ({STATUS_TEXT[by_name[name].character.status]})" for name in names})
