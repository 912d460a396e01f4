"""A scene's events as the text of a reply: the rolls, what they did, and how everyone then stands."""

from collections.abc import Iterator, Sequence

from cogs.core.text import bold, escape
from cogs.play.change_text import hit_points, is_repeat, worded
from cogs.play.roll_text import asides, roll_words
from cogs.sheets.effect_text import effect_words
from rules.engine import events as ev
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature


def _figures(hero: Creature) -> dict[str, str]:
    scores = hero.profile.scores if isinstance(hero.profile, CharacterProfile) else {}
    return {key.title(): str(score) for key, score in scores.items()} | hero.profile.figures()


def _standing(changes: Sequence[ev.Changed]) -> str:
    """The numbers that one creature's changes have moved."""
    before, now = changes[0].before, changes[-1].who
    health_changed, said = any(isinstance(event, ev.HealthChanged) for event in changes), []
    if now.is_foe or not now.is_character:
        look = now.look.capitalize() + "." if now.is_foe else f"**HP** {now.hp}/{now.max_hp}"
        return look if health_changed and now.state == "up" else ""
    if now.max_hp and (
        health_changed or (now.max_hp, now.health.temporary) != (before.max_hp, before.health.temporary)
    ):
        said += [f"**HP** {hit_points(now)}"]
        said += [f"**Hit Dice** {now.hit_dice_left}/{now.profile.hit_dice}"] if now.profile.hit_dice else []
    if now.profile is not before.profile:
        was, armor = _figures(before), now.profile.defence("ac")
        said += [f"**{name}** {was[name]} → {value}" for name, value in _figures(now).items() if value != was[name]]
        began = {event.effect.name for event in changes if isinstance(event, ev.EffectChanged) and event.how == "began"}
        outdone = {each.kind for each in armor.outdone}
        lost = [each for each in (*armor.parts, *armor.outdone) if each.source in began and each.kind in outdone]
        if lost and armor.total == before.profile.defence("ac").total:
            said.append(f"**AC** stays {was.get('AC', armor.total)}: only the best {lost[0].kind} bonus counts")
    return " · ".join(said)


def _change_line(event: ev.Event, words: str, explained: set[tuple[str, str]]) -> str:
    """What an effect does is said for the first to get it."""
    if isinstance(event, ev.EffectChanged) and event.how != "ended":
        if event.who.profile.stats.source("immune", event.effect.name.lower()):
            words += ", to no effect"
        elif (does := effect_words(event.effect, event.who)) and (event.effect.name, does) not in explained:
            words += f": {does}"
            explained.add((event.effect.name, does))
    return words and f"{bold(event.who.name)} {escape(words)}{'' if words.endswith('!') else '.'}"


def _footer(event: ev.Event) -> str:
    match event:
        case ev.Noted(text=text):
            return text and f"-# {escape(text)}"
        case ev.AttackRolled(who=who, check=check, kind="attack", against=against) if not who.is_foe:
            return asides(check.bonus, "the option" if against is None else "")
        case ev.Rolled(bonus=bonus):
            return asides(bonus, "the option")
        case ev.EffectChanged() if is_repeat(event):
            return "-# The same effect twice is one: the stronger, with the later end."
        case ev.EffectChanged(how="began", effect=effect) if (
            effect.sustained and event.who.is_character and not event.who.is_foe
        ):
            return f"-# To stop, use `/effect remove` on {escape(effect.name)}."
        case ev.Hurt(who=who, before=before) if (
            who.is_character and not who.is_foe and (before.state, who.state) == ("up", "dead")
        ):
            return f"-# Damage that goes {who.max_hp} or more past 0, the maximum hit points, kills outright."
    return ""


def narrate(events: Sequence[ev.Event]) -> Iterator[str]:
    explained: set[tuple[str, str]] = set()
    for event, words in worded([each for each in events if not (isinstance(each, ev.Happened) and each.quiet)]):
        yield roll_words(event) or _change_line(event, words, explained)
    changes: dict[str, list[ev.Changed]] = {}
    for event in events:
        if isinstance(event, ev.Changed):
            changes.setdefault(event.who.id, []).append(event)
    alone = len({event.who.id for event in events}) == 1
    for own in changes.values():
        if numbers := _standing(own):
            yield numbers if alone else f"{bold(own[-1].who.name)}: {numbers}"
    yield from dict.fromkeys(line for event in events for line in _footer(event).splitlines())
