"""Entries of the rulebook."""

from collections.abc import Callable, Iterable
from functools import partial

import discord

from cogs.core.replies import COLOUR
from cogs.core.text import FIELD_LIMIT, bold, clip, escape, lines
from cogs.rulebook.features import entries_named, features_text
from cogs.sheets import content
from cogs.sheets.ability_text import outcome_words
from cogs.sheets.effect_text import modifier_words
from cogs.sheets.gear_text import price_text
from rules.character.model import Character
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.entries import Spell
from rules.content.equipment import UNARMED, Armor, Weapon, WeaponProperty
from rules.content.money import STARTING_WEALTH, pounds
from rules.content.outcomes import EffectSpec
from rules.content.races import Race
from rules.content.seeds import Seed
from rules.content.skills import INCREASE, Skill, requirement_text, requirements
from rules.content.wares import CHARGES, Ware
from rules.engine.game import Game
from rules.errors import RuleError
from rules.games import game_named
from rules.names import listing
from rules.scores.attributes import NAMES, scores_text


def _facts(**facts: object) -> str:
    return lines(*(f"**{name.replace('_', ' ').capitalize()}** {escape(str(v))}" for name, v in facts.items() if v))


def _scores(book: Book, scores: Iterable[tuple[str, int]]) -> str:
    return ", ".join(skill.at(score) for name, score in scores if (skill := book.skills.get(name)))


def _step_words(game: Game, step: Ability, whole: Ability, usual: str = "") -> str:
    """What a tier or a choice changes. `whole` is the ability as that leaves it, and `usual` goes without saying."""
    changed = {
        "Casting time": step.casting_time,
        "Range": step.range,
        "Targets": "targets" in step.model_fields_set and step.targets,
        "Area": step.shape and f"{step.shape} ft",
        "Lasts": step.lasts,
        "Concentration": "concentration" in step.model_fields_set and not step.concentration and "none",
        "For the table": step.by_hand,
    }
    does = step.note or outcome_words(game.book.vocabulary, whole, in_full=True)
    said = [does] * (does != usual)
    said += [f"{label}: {value}" for label, value in changed.items() if value]
    return escape(" · ".join(filter(None, said)))


def _choices(game: Game, ability: Ability, level: int, lowest: int) -> list[str]:
    """The names of those that open at a level, and then what each does, if any has words of its own."""
    own = (ability if level == lowest else ability.tiers[level]).choices
    rows = [f"**Choices** {escape(', '.join(own))}"] if own and level == lowest else []
    if any(each.by_hand or (each.note and not each.summons) for each in own.values()):
        said = {name: _step_words(game, each, ability.at(level, lowest, name)) for name, each in own.items()}
        rows += [f"{bold(name.capitalize())} {words}" for name, words in said.items() if words]
    return rows


def _tiers(game: Game, ability: Ability, lowest: int, title: Callable[[int], str]) -> str:
    """What the bot applies at a spell's own tier or a power's first score, then what each higher one changes."""
    base, rows = ability.at(lowest, lowest), []
    if does := outcome_words(game.book.vocabulary, base, in_full=True):
        rows.append(f"**{title(lowest)}** {escape(does)}")
    of_choices = {tuple(each.per_tier for each in own.damage): own.damage for own in ability.choices.values()}
    shared = [part.but(type="") for part in next(iter(of_choices.values()))] if len(of_choices) == 1 else []
    growing = () if any(step.damage for step in ability.tiers.values()) else ability.damage or shared
    for each in (each for each in growing if each.per_tier):
        kind = f" {escape(each.type)}" if each.type and growing[1:] else ""
        rows.append(f"**Each {game.book.vocabulary.tier} above** +{each.per_tier}{kind} damage")
    rows += [_facts(for_the_table=base.by_hand), *_choices(game, ability, lowest, lowest)]
    for tier, step in sorted(ability.tiers.items()):
        if changed := _step_words(game, step, ability.at(tier, lowest), does):
            rows.append(f"**{title(tier)}** {changed}")
        rows += _choices(game, ability, tier, lowest)
    return lines(*rows)


def _working(book: Book, skill: Skill) -> str:
    """For a spell or a power."""
    game = game_named(book.game)
    if spell := skill.spell:
        tiers = _tiers(game, spell, spell.tier, partial(game.tier_name, spell))
        return lines(tiers, _facts(price=game.spell_prices(spell)))
    return _tiers(game, book.powers[skill.name], 1, "Score {}".format) if skill.name in book.powers else ""


def _condition(entry: EffectSpec) -> str:
    includes = [name.lower() for name in entry.includes]
    return lines(
        escape(entry.summary) or ("" if entry.modifiers or includes else "A label, which changes no roll."),
        _facts(applied=modifier_words(entry.modifiers), also=includes and listing(includes), lasts=entry.lasts),
    )


def _weapon(book: Book, weapon: Weapon) -> str:
    if facts := game_named(book.game).arms_facts(book, weapon):
        return _facts(**facts, price=weapon.is_item and _price(Ware(weapon)))
    hands = {"light": "light", "one": "one hand", "two": "two hands", "ranged": "ranged"}[weapon.hands]
    return _facts(
        kind=f"{weapon.category}, {hands}",
        damage=weapon.damage and f"{weapon.damage} {weapon.damage_kind} ({weapon.damage_small} if Small)",
        critical=weapon.crit_range and f"{weapon.crit_range.replace('-', '–')}/×{weapon.crit_multiplier}",
        range=weapon.range_ft and f"{weapon.range_ft} ft",
        price=weapon.is_item and _price(Ware(weapon)),
        ammunition=weapon.ammunition,
    ) + "".join(
        f"\n{bold(name)} {book.properties.get(plain, WeaponProperty()).summary}"
        for name, plain in zip(weapon.properties, weapon.property_names, strict=True)
    )


def _armor(book: Book, armor: Armor) -> str:
    if facts := game_named(book.game).arms_facts(book, armor):
        return _facts(**facts, price=_price(Ware(armor)))
    return _facts(
        armor_class=f"+{armor.ac_bonus}" + (f", with Dex up to +{armor.max_dex}" if armor.max_dex is not None else ""),
        check_penalty=armor.check_penalty,
        speed=armor.speed_30 not in (None, 30) and f"{armor.speed_30} ft from 30, {armor.speed_20} ft from 20",
        needs=armor.proficiency,
        price=_price(Ware(armor)),
    )


def _price(ware: Ware) -> str:
    weight = ware.weight() * ware.bundle
    return price_text(ware) + (f", {pounds(weight)}" if weight else "")


def _ware(book: Book, ware: Ware) -> str:
    """Goods, and whatever is masterwork, magic, or holds a spell."""
    entry, plus = ware.entry, ware.plus
    if facts := game_named(book.game).ware_facts(book, ware):
        about = entry.summary if isinstance(entry, Spell) else ware.rules.summary if ware.rules else ""
        gives = modifier_words(ware.rules.modifiers) if ware.rules and not about else ""
        return lines(escape(about), _facts(price=_price(ware), gives=gives, **facts))
    if isinstance(entry, Spell):
        needs = ware.form != "Potion" and f"the spell, or Use Magic Device at DC {10 + 2 * ware.tier}"
        charges = ware.form == "Wand" and f"{CHARGES}, and 1d6 come back at a respite"
        does = outcome_words(book.vocabulary, entry.at(ware.tier, entry.tier, ware.choice))
        return lines(escape(entry.summary), _facts(price=_price(ware), does=does, needs=needs, charges=charges))
    if isinstance(entry, Weapon):
        does = f"+{plus} to hit and damage, and it counts as magic" if plus else "+1 to hit"
    elif isinstance(entry, Armor):
        does = f"+{entry.ac_bonus + plus} AC, with a check penalty of {min(0, entry.check_penalty + 1)}"
    else:
        worn = "" if entry.tool else ", while it is worn"
        does = modifier_words(entry.modifiers) and modifier_words(entry.modifiers) + worn
    about = ware.goods.summary if ware.goods else ""
    return lines(
        escape(about), _facts(price=_price(ware), gives=does, a_wand_of=ware.spells and listing(ware.spells, "or"))
    )


def skill_text(book: Book, skill: Skill) -> str:
    cost = f"{skill.cost} XR an attempt; a success adds {skill.gain}" if skill.scored else f"{skill.cost} XR, once"
    cost = cost if skill.average_rolls else ""
    if skill.spell:
        return lines(escape(skill.spell.summary), _facts(**game_named(book.game).spell_facts(skill.spell), cost=cost))
    if skill.weapon:
        return lines(_weapon(book, skill.weapon), _facts(cost=cost))
    row = skill.row or book.skills.rows[INCREASE]
    needs = [requirement_text(*each) for each in requirements(skill)]
    keys = [NAMES[ability] for ability in (row.key_ability, row.key_ability_alt) if ability]
    return lines(
        escape(row.summary),
        _facts(
            cost=cost,
            ability=keys and listing(keys, "or") + (", with armor's penalty" if row.armor_penalty else ""),
            needs=needs and listing(needs),
            activation=row.activation_roll and f"a d20 at or under {'its' if row.scored else 'your Perform'} score",
            specialty=skill.row and row.repeatable and not skill.specialty and f"name one in brackets: {row.name} (…)",
        ),
    )


def _race(book: Book, race: Race) -> str:
    if race.features:
        species = book.races.entries.get(race.lineage_of, race)
        given = (each for feature in race.features.values() for each in feature.modifiers)
        speed = species.speed + sum(each.amount for each in given if each.to == "speed")
        figures = _facts(size="Small" if species.small else "", speed=f"{speed} ft")
        return lines(escape(race.summary), figures, features_text(species.features | race.features))
    return _facts(
        speed=f"{race.speed} ft",
        modifiers=race.modifiers_text,
        starts_with=_scores(book, race.skills.items()),
        traits=" · ".join(
            content.traits(game_named(book.game).sheet(book, Character(name="Anyone", game=book.game)), race)
        ),
    )


def _seed(book: Book, seed: Seed) -> str:
    if seed.character_class:
        facts = _facts(scores=scores_text(seed.scores), species=seed.race, background=seed.background)
        return lines(escape(seed.description), facts)
    gear = ", ".join(f"{name} ×{quantity}" if quantity > 1 else name for name, quantity in seed.gear.items())
    wealth = "{} × {} gp, with /coins {}".format(*STARTING_WEALTH[seed.wealth], seed.wealth)
    facts = _facts(
        scores=scores_text(seed.scores), skills=_scores(book, seed.skills.items()), equipment=gear, wealth=wealth
    )
    return lines(escape(seed.description), facts)


def lookup_embed(book: Book, text: str) -> discord.Embed | None:
    """Every entry of that name: Darkvision is a skill and a spell, and a heavy shield is armor and a weapon."""
    found = entries_named(book, text)
    skill = book.skills.index.get(text)
    if race := book.races.get(text):
        found[f"{race.name} (race)"] = _race(book, race)
    if seed := book.seeds.get(text):
        found[f"{seed.name} (seed)"] = _seed(book, seed)
    if armor := book.armor.get(book.items.get(text) or ""):
        found[f"{armor.name} ({'shield' if armor.is_shield else f'{armor.category} armor'})"] = _armor(book, armor)
    if (ware := book.ware(text)) and (ware.goods or ware.form or ware.is_special):
        found[f"{ware.name} ({ware.goods.category if ware.goods else 'item'})"] = _ware(book, ware)
    if (weapon := book.weapons.get(text)) and weapon.name == UNARMED:
        found[f"{UNARMED} (weapon)"] = _weapon(book, weapon)
    if book.contents.get(text) == INCREASE:
        found[INCREASE] = skill_text(book, book.skills.all[NAMES["str"]])
    if (name := book.contents.get(text)) in book.properties:
        found[f"{name} (weapon property)"] = book.properties[name].summary
    if condition := book.effects.get(text):
        found[f"{condition.name} (effect)"] = _condition(condition)
    if not found and not skill:
        try:
            skill = book.skills.find(text)
        except RuleError:
            return None
    if skill and skill.ability and INCREASE not in book.skills.rows:
        return None
    for each in filter(None, [skill, skill and book.skills.all.get(f"{skill.name} (spell)")]):
        found[f"{each.name.removesuffix(' (spell)')} ({each.kind})"] = lines(
            skill_text(book, each),
            f"**Use** `/check {each.name.lower()}`" if each.activated and not each.spell else "",
            _working(book, each),
        )
    (title, description), *others = found.items()
    embed = discord.Embed(title=escape(title), description=clip(description, 3000), colour=COLOUR)
    for name, value in others:
        embed.add_field(name=escape(name), value=clip(value, FIELD_LIMIT), inline=False)
    return embed
