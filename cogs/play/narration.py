"""A scene's events as the text of a reply: the rolls, what they did, and how everyone then stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cogs.core.text import bold, escape
from cogs.play.change_text import is_repeat, worded
from cogs.play.roll_text import asides, roll_words
from cogs.sheets.effect_text import effect_words, health_text
from rules.engine import events as ev
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature

_CROWD = 3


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
        said += [f"**HP** {health_text(now)}"]
        if now.hit_dice_left != before.hit_dice_left:
            said += [f"**Hit Dice** {now.hit_dice_left}/{now.profile.hit_dice}"]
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
            return f"-# To stop, use `/effect remove` on {escape(effect.title)}."
        case ev.Hurt(who=who, before=before) if (
            who.is_character
            and not who.is_foe
            and who.state == "dead"
            and (before.state == "up" or event.amount >= who.max_hp)
        ):
            return f"-# Damage that goes {who.max_hp} or more past 0, the maximum hit points, kills outright."
    return ""


def _has_waited_for(last: ev.Event, event: ev.EffectChanged) -> bool:
    """Whether what has just ended only waited for a save, as a Web's does, and this is what the failure brings."""
    if not (isinstance(last, ev.EffectChanged) and (last.how, event.how) == ("ended", "began")):
        return False
    is_same = (last.who.id, last.effect.title) == (event.who.id, event.effect.title)
    return bool(is_same and last.effect.save and not (last.effect.modifiers or last.effect.includes))


def _without_echoes(events: Sequence[ev.Event]) -> list[ev.Event]:
    """An effect that each of several hits gives is told once, and one that ends on the dead not at all."""
    kept, begun = list[ev.Event](), set()
    for event in events:
        if isinstance(event, ev.EffectChanged):
            if kept and _has_waited_for(kept[-1], event):
                kept.pop()
            elif event.is_moot or (is_repeat(event) and (event.who.id, event.effect.title) in begun):
                continue
            begun.add((event.who.id, event.effect.title))
        kept.append(event)
    return kept


def _without_overkill(events: Sequence[ev.Event]) -> list[ev.Event]:
    """Once a creature has been seen to die, the darts that were left for it go untold."""
    kept, killed = [], set()
    for event in events:
        if isinstance(event, ev.StateChanged) and event.who.state == "dead":
            killed.add(event.who.id)
        if not (isinstance(event, ev.AlreadyDead) and event.who.id in killed):
            kept.append(event)
    return kept


def _is_more_of(earlier: ev.Hurt, later: ev.Hurt) -> bool:
    kinds = {each.type for each in (*earlier.dealt, *later.dealt)}
    is_plain = earlier.dealt and later.dealt and not (earlier.reasons or later.reasons)
    return bool(is_plain and len(kinds) == 1 and earlier.who.id == later.who.id and earlier.who.state == "up")


def _summed(events: Sequence[ev.Event]) -> list[ev.Event]:
    """Darts that strike one target have a line each for their dice, and one for all the damage."""
    kept: list[ev.Event] = []
    for event in events:
        kept.append(event)
        match kept[-3:]:
            case [ev.Hurt() as earlier, ev.Rolled() as dice, ev.Hurt() as later] if _is_more_of(earlier, later):
                dealt, amount = (*earlier.dealt, *later.dealt), earlier.amount + later.amount
                kept[-3:] = dice, replace(later, before=earlier.before, dealt=dealt, amount=amount)
    return kept


def _lines(events: Sequence[ev.Event]) -> list[tuple[ev.Event, str]]:
    """Each with the event that it ends on. An attack's one target is named once, and a fall shares its wound's line."""
    found: list[tuple[ev.Event, str]] = []
    explained: set[tuple[str, str]] = set()
    named = ""
    for event, words in worded(events):
        if isinstance(event, ev.Attacked | ev.Activated):
            named = event.targets[0].id if isinstance(event, ev.Attacked) and len(event.targets) == 1 else ""
        last = found[-1][0] if found else None
        if isinstance(event, ev.StateChanged) and isinstance(last, ev.Hurt) and last.who.id == event.who.id:
            found[-1] = event, f"{found[-1][1].removesuffix('.')}, {'' if ', and ' in words else 'and '}{words}."
        elif line := roll_words(event, named) or _change_line(event, words, explained):
            found.append((event, line))
    return found


def _crowd(events: Sequence[ev.Event]) -> list[str]:
    """The ids of the foes who each made one save and nothing else, if there are enough to tell them together."""
    if len(saved := [each.who.id for each in events if isinstance(each, ev.Defended)]) < _CROWD:
        return []
    rolls = Counter(each.who.id for each in events if each.who.is_foe and roll_words(each))
    found = [key for key in saved if rolls[key] == 1]
    return found if len(found) >= _CROWD else []


def _crowd_lines(crowd: Sequence[Sequence[ev.Event]]) -> Iterator[str]:
    """A line for all who fared alike, with each one's save. What an effect does is said once."""
    alike: dict[str, list[str]] = {}
    explained: dict[str, str] = {}
    for own in crowd:
        save = next(each for each in own if isinstance(each, ev.Defended))
        said = [f"{save.who.profile.words.defence_title(save.defence)} {'made' if save.held else 'failed'}"]
        said += [words for _, words in worded(own) if words]
        if (changes := [each for each in own if isinstance(each, ev.Changed)]) and (look := _standing(changes)):
            said.append(look.lower().removesuffix("."))
        alike.setdefault(" · ".join(said), []).append(f"{bold(save.who.name)} ({save.check.total})")
        began = (each for each in own if isinstance(each, ev.EffectChanged) and each.how == "began")
        explained |= {each.effect.name: effect_words(each.effect, each.who) for each in began}
    yield from (f"{', '.join(names)}: {escape(fate)}." for fate, names in alike.items())
    yield from (f"-# {escape(name)}: {escape(does)}." for name, does in explained.items() if does)


def narrate(events: Sequence[ev.Event]) -> Iterator[str]:
    if not events:
        return
    events = _summed(_without_overkill(_without_echoes(events)))
    told, crowd = [each for each in events if not (isinstance(each, ev.Happened) and each.quiet)], _crowd(events)
    said = _lines([each for each in told if each.who.id not in crowd])
    yield from (line for _, line in said)
    if crowd:
        yield from _crowd_lines([[each for each in told if each.who.id == key] for key in crowd])
    changes: dict[str, list[ev.Changed]] = {}
    for event in events:
        if isinstance(event, ev.Changed) and event.who.id not in crowd:
            changes.setdefault(event.who.id, []).append(event)
    is_the_last_named = len(changes) == 1 and not crowd and said and isinstance(said[-1][0], ev.Changed)
    alone = is_the_last_named or len({event.who.id for event in events}) == 1
    for own in changes.values():
        if numbers := _standing(own):
            yield numbers if alone else f"{bold(own[-1].who.name)}: {numbers}"
    yield from dict.fromkeys(line for event in events for line in _footer(event).splitlines())
