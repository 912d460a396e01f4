"""Changes that a player or a GM makes with no roll of the character's: hit points, and effects."""

import random
import re
from collections.abc import Sequence

from rules import dice
from rules.character.effect import Effect
from rules.character.model import MAX_AMOUNT
from rules.content import durations
from rules.content.abilities import Ability, EffectSpec
from rules.content.book import Book
from rules.content.formulas import plain_dice
from rules.content.modifiers import Modifier
from rules.content.skills import Skill
from rules.errors import RuleError
from rules.names import clean_name, did_you_mean, fold, listing, tidy, words
from rules.play.blows import Blow, Harm, Impact
from rules.play.casting import casting_skill, working_of
from rules.play.creature import Creature
from rules.play.effects import completed
from rules.play.events import Event
from rules.play.health import require_hit_points
from rules.play.hero import Hero
from rules.play.rolls import once
from rules.play.scene import Scene, Setting
from rules.play.spellwork import ChoiceNeeded, Roller, Spellwork
from rules.play.tactics import typed_damage

_PHYSICAL = ("bludgeoning", "piercing", "slashing")
BY_HIT_POINTS = {"Dead": "/hp", "Dying": "/hp =0", "Stable": "/check medicine with a target"}


def _one_amount(text: str) -> str:
    """`4-3` after a minus sign is two blows. With dice it could as well be one roll, so that is asked about."""
    if re.fullmatch(r"[0-9]+(?: ?- ?[0-9]+)+\D*", text):
        return text.replace("-", "+")
    if re.search(r"- ?[0-9]*d[0-9%]| -[0-9]|^[0-9]+ ?-", text):
        raise RuleError(
            f"Is all of that damage? If so, type -{text.replace('-', '+')}. For one roll less another, type -({text})."
        )
    return text


def hit_point_change(text: str, temporary: bool, rng: random.Random) -> tuple[Impact, dice.Outcome | None]:
    """`-7`, `-2d6+3 fire`, `+2d4`, `=10`, `full`, `heal 5` or `7 damage`. The sign covers the whole roll."""
    typed = re.sub("[−–—]", "-", tidy(text))
    if said := re.fullmatch(r"(?i)(?:(heals?)|takes?|damage) \+?([0-9d(].*)", typed):
        typed = ("+" if said[1] else "-") + said[2]
    elif said := re.fullmatch(r"(?i)([0-9d][^-]*?) (?:(heal|healing)|damage)", typed):
        typed = ("+" if said[2] else "-") + said[1]
    if fold(typed).lstrip("=+ ") in ("full", "max") and not temporary:
        return Impact(sets_hp=MAX_AMOUNT), None
    sign, rest = (typed[0], typed[1:].strip()) if typed.startswith(("+", "-", "=")) else ("", typed)
    notation, kind = typed_damage(rest, "A change of hit points")
    if sign == "-" and not rest.startswith("("):
        notation, kind = typed_damage(_one_amount(rest), "A change of hit points")
    if not sign and not temporary:
        raise RuleError(f"Is that damage or healing? Type -{typed} for damage, or +{typed} for healing.")
    if sign == "=" and temporary:
        raise RuleError(f"Temporary hit points are gained or lost, as in +{rest} or -{rest}.")
    outcome = once(plain_dice(notation, "A change of hit points"), rng)
    if outcome.total > MAX_AMOUNT:
        raise RuleError(f"Hit points change by {MAX_AMOUNT:,} at most.")
    amount = max(0, outcome.total)
    if temporary and not amount:
        raise RuleError("That comes to 0 temporary hit points, so nothing was changed.")
    if temporary:
        impact = Impact(temporary_hp=-amount if sign == "-" else amount)
    elif sign == "-":
        impact = Impact(damage=(Harm(amount=amount, type=kind, weapon=(kind,) if kind in _PHYSICAL else None),))
    else:
        impact = Impact(sets_hp=amount) if sign == "=" else Impact(heals=amount)
    return impact, outcome


def hit_point_blow(target: Creature, impact: Impact, by_gm: bool) -> Blow:
    """Healing is harmless. A GM's brings back the dead."""
    heals = impact.heals is not None or impact.temporary_hp > 0 or (impact.sets_hp or 0) >= max(1, target.hp)
    revives = by_gm and bool(impact.heals or impact.sets_hp)
    require_hit_points(target, even_dead=revives)
    return Blow(name="A change by hand", hit=impact.but(revives=revives), harmless=heals)


def _skill_named(book: Book, text: str) -> tuple[Skill | None, str]:
    """A spell or a power, and its choice: `Resist Energy (fire)`."""
    if book.is_other_game:
        return None, ""
    for gap in reversed(list(re.finditer(r"[ ,:(]+|$", text))):
        head = book.skills.index.get(text[: gap.start()])
        skill = head and book.skills.all.get(f"{head.name} (spell)", head)
        choice = text[gap.end() :].strip("() ")
        if (
            skill
            and (skill.spell or skill.name in book.powers)
            and (not choice or (skill.spell and skill.spell.choices))
        ):
            return skill, choice
    return None, ""


def _spellwork(book: Book, maker: Creature | None, name: str) -> Spellwork | None:
    """At the maker's own score, or else the lowest."""
    if entry := book.effects.get(name):
        if entry.name in BY_HIT_POINTS:
            raise RuleError(f"{entry.name} follows from hit points. Use {BY_HIT_POINTS[entry.name]}.")
        return Spellwork(entry.name, Ability(harmless=entry.harmless).but(effects=(EffectSpec(name=entry.name),)), 1)
    skill, choice = _skill_named(book, name)
    if skill is None:
        return None
    hero = maker if isinstance(maker, Hero) else None
    if not skill.spell:
        score = max(1, hero.activation_score(skill) if hero else 1)
        return Spellwork(skill.name, book.powers[skill.name].at(score, 1), score)
    try:
        working, choice = working_of(skill, skill.spell.tier, choice)
    except ChoiceNeeded as needed:
        example = f"/effect add name:{needed.name} ({needed.choices[0]})"
        raise RuleError(f"{needed.name} needs a choice: {listing(needed.choices, 'or')}. Type {example}") from None
    score = max(1, casting_skill(hero.sheet, skill).total if hero else 1)
    return Spellwork(skill.spell.name, working, score, choice=choice, tier=skill.spell.tier)


def _grants(book: Book, work: Spellwork, own: tuple[Modifier, ...]) -> list[EffectSpec]:
    """A table's own figures replace a spell's or a power's. On a condition they come on top."""
    first, *more = [grant for grant in work.working.effects if not grant.on_caster] or [EffectSpec()]
    whole = completed(book, first)
    if whole.adds_up and not whole.modifiers and not own:
        raise RuleError(f"Say what is lost, as in /effect add name:{work.name} modifiers:-2 str")
    if own:
        first = (EffectSpec(name=work.name) if work.name in book.effects.entries else first).but(modifiers=own)
    return [first, *more]


def effect_blows(
    setting: Setting,
    maker: Creature | None,
    targets: Sequence[Creature],
    name: str,
    duration: str | None,
    modifiers: str | None,
) -> tuple[list[tuple[Creature, Blow]], list[Event]]:
    """One of the book's effects, or the table's own, for each target; and the dice that it took."""
    book, name = targets[0].book, clean_name(name, "An effect's name")
    own = book.modifiers(modifiers) if modifiers else ()
    length = durations.typed_rounds(duration, setting.rng) if duration else None
    known = _spellwork(book, maker, name)
    work = known or Spellwork(name, Ability(), 1)
    working, grants = work.working, _grants(book, work, own)
    if known and not (working.effects or working.lasts or own or duration):
        raise RuleError(f"{work.name} does not last, so it is not an effect. Use /cast, or give it a duration.")
    if duration:
        grants = [grant.but(lasts=durations.UNTIL_REMOVED) for grant in grants]
    scene, source, blows = Scene(setting), maker.id if maker else "", []
    roller = Roller(scene, maker or targets[0], work)
    for target in targets:
        made = [roller.effect(grant, working, target).but(source=source) for grant in grants]
        hit = Impact(effects=tuple(each.but(rounds=length) if duration else each for each in made), never_kills=True)
        blows.append((target, Blow(name=made[0].name, source=source, hit=hit, harmless=working.harmless and not own)))
    return blows, scene.events


def find_effect(creature: Creature, text: str) -> Effect:
    entry = creature.book.effects.get(text)
    typed = words(entry.name if entry else text)
    for found in (
        [each for each in creature.effects if fold(each.name) == fold(text)],
        [each for each in creature.effects if typed and words(each.name) == typed],
        [each for each in creature.effects if typed and words(each.name.partition(" (")[0]) == typed],
        [each for each in creature.effects if entry and entry.name in creature.included(each)],
    ):
        if len(found) > 1:
            raise RuleError(f"Say which: {listing([effect.name for effect in found], 'or')}.")
        if found:
            return found[0]
    names = [effect.name for effect in creature.effects]
    hint = did_you_mean(text, names) or (f" It has {listing(names[:10])}." if names else "")
    raise RuleError(f'{creature.name} has no effect called "{tidy(text)[:80]}".{hint}')


def ending_blow(maker: Creature | None, target: Creature, name: str) -> Blow:
    """Whoever made an effect may dismiss it without asking."""
    effect = find_effect(target, name)
    own = maker is not None and effect.source == maker.id
    return Blow(name=f"Ending {effect.name}", hit=Impact(removes=effect.name), harmless=own)


def remark_on(book: Book, name: str) -> str:
    """What a condition does beside its numbers, or that a name has none and may be a slip for one that has."""
    if entry := book.effects.get(name):
        return entry.summary
    if book.is_other_game or _skill_named(book, name)[0]:
        return ""
    spells = [name for name, spell in book.spells.items() if spell.lasts or spell.effects]
    lasting = [*book.effects.entries, *book.powers, *spells]
    hint = did_you_mean(name, lasting) or " Give it numbers with modifiers."
    return f"It is not in the rulebook, so it is only a reminder.{hint}"
