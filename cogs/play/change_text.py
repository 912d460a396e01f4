"""What happened to a creature, in plain words that serve a reply and the history alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cogs.sheets.effect_text import effect_name, health_text, time_left
from rules.engine import events as ev
from rules.engine.creature import Creature
from rules.names import count, listing

_STATES = {"dying": "drops, and is dying", "stable": "is unconscious, and stable", "dead": "dies", "up": "is back up"}


def _hurt(event: ev.Hurt) -> str:
    """What a foe's protections stop, or what it had before it was set by hand, would tell its numbers."""
    if event.who.is_foe and not event.dealt:
        return "is wounded"
    if event.who.is_foe and (hidden := [reason for reason in event.reasons if reason != "halved"]):
        return (
            f"takes {'more' if 'vulnerable' in hidden else 'less' if event.amount else 'no'} damage ({listing(hidden)})"
        )
    kinds = list(dict.fromkeys(each.type for each in event.dealt))
    text = f"takes {event.amount} {kinds[0] if len(kinds) == 1 else ''} damage".replace("  ", " ")
    dealt = sum(max(0, each.amount) for each in event.dealt)
    if event.reasons:
        text += f" ({dealt}, then {listing(event.reasons)})"
    elif event.dealt and dealt > event.amount and not event.who.is_foe:
        text += f" ({dealt}, but it leaves 1 hit point)"
    absorbed = event.before.health.temporary - event.who.health.temporary
    return f"{text}, {absorbed} of it from temporary hit points" if absorbed and not event.who.is_foe else text


def _healed(event: ev.Healed) -> str:
    who, before, gained = event.who, event.before, f"heals {event.who.hp - event.before.hp}"
    if who.is_foe:
        return "is healed"
    if event.faces:
        dice, con = " + ".join(f"d{event.sides} ({face})" for face in event.faces[:10]), before.profile.modifiers["con"]
        bonus = f"{', each' * (len(event.faces) > 1)} {con:+} Con" if con else ""
        is_capped = who.hp == who.max_hp and sum(event.faces) + con * len(event.faces) > who.hp - before.hp
        spent = count(len(event.faces), "Hit Die", "Hit Dice")
        return f"spends {spent} and {gained}{', to full' * is_capped}: {dice}{bonus}"
    if before.hp == before.max_hp:
        return "is at full health already"
    return (
        gained if not event.sides else "spends no Hit Die" if who.hit_dice_left else "has no Hit Die left to heal with"
    )


def is_repeat(event: ev.EffectChanged) -> bool:
    """An effect began that was in force already, as strong and as long."""
    old = event.before.effect(event.effect.title)
    return (
        event.how == "began"
        and old is not None
        and old.but(source="", timers=()) == event.effect.but(source="", timers=())
    )


def _words(event: ev.Event) -> str:
    """To follow the creature's name. Empty for an event that is a roll."""
    match event:
        case ev.Hurt():
            return _hurt(event)
        case ev.Healed():
            return _healed(event)
        case ev.StateChanged(who=who) if who.is_character or who.state == "up":
            return _STATES[who.state]
        case ev.StateChanged(who=who, before=before):
            return (
                "is finished, and will not rise again" if (before.state, who.state) == ("dying", "dead") else "is down"
            )
        case ev.HealthChanged(words=words) | ev.Happened(words=words):
            return words
        case ev.EffectChanged(how="began", effect=effect):
            verb = "already has" if is_repeat(event) else "now has" if event.before.effect(effect.title) else "gains"
            does_nothing_to_it = not (effect.modifiers or effect.includes or effect.becomes)
            if verb == "gains" and effect.sustained == "concentration" and does_nothing_to_it:
                verb = "concentrates on"
            return f"{verb} {effect_name(effect)}"
        case ev.EffectChanged(effect=effect):
            return (
                f"keeps {effect.name} for {time_left(effect)} more"
                if effect.lingers
                else f"recovers in part from {effect.name}"
            )
    return ""


def _left_on_waking(event: ev.Event, events: Sequence[ev.Event]) -> str:
    """One who is healed from 0 hit points does not fall prone: it was lying there already."""
    if not isinstance(event, ev.EffectChanged) or event.how != "began":
        return ""
    who = event.who
    down = who.profile.book.effects.entries.get(who.profile.words.down)
    woke = (e for e in events if isinstance(e, ev.StateChanged) and e.who.id == who.id and e.who.state == "up")
    return f"is still {down.leaves}" if down and down.leaves == event.effect.name and any(woke) else ""


def worded(events: Sequence[ev.Event]) -> Iterator[tuple[ev.Event, str]]:
    """Effects that end together are said once, and a song is not said to linger if it starts again or ends."""
    if not (changes := [event for event in events if isinstance(event, ev.EffectChanged)]):
        yield from zip(events, map(_words, events), strict=True)
        return
    outdated = {(each.who.id, each.effect.name) for each in changes if each.how != "eased"}
    passed = {id(each) for each in changes if each.how == "eased" and (each.who.id, each.effect.name) in outdated}
    endings = {id(each): each.effect.title for each in changes if each.how == "ended"}
    for ended, alike in groupby((e for e in events if id(e) not in passed), lambda e: id(e) in endings and e.who.id):
        run = list(alike)
        if ended:
            yield run[-1], f"is no longer under {listing(endings[id(each)] for each in run)}"
        else:
            yield from ((event, _left_on_waking(event, events) or _words(event)) for event in run)


def in_brief(creature: Creature, events: Sequence[ev.Event]) -> str:
    """Its own events, to follow its name."""
    lasting = [each for each in events if not isinstance(each, ev.Happened) or each.in_history]
    said = "; ".join(words for _, words in worded(lasting) if words)
    if said and creature.max_hp and any(isinstance(event, ev.HealthChanged) for event in events):
        said += f": HP {health_text(creature)}"
    return said


def history_note(creature: Creature, events: Sequence[ev.Event]) -> str:
    """It names nobody else, so that another's erasure leaves nothing of them here."""
    said = in_brief(creature, events)
    return said[:1].upper() + said[1:1000]
