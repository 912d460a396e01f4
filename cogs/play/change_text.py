"""What happened to a creature, in plain words that serve a reply and the history alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cogs.sheets import content
from cogs.sheets.effect_text import effect_name, time_left
from rules.content.skills import HIT_DICE
from rules.fight.npc import Npc
from rules.names import count, listing
from rules.play import events as ev
from rules.play.creature import Creature
from rules.play.hero import Hero
from rules.play.resting import rest_name

_STATES = {"dying": "drops, and is dying", "stable": "is unconscious, and stable", "dead": "dies", "up": "is back up"}
_UNAFFECTED = {
    "immune": "is immune, by {}",
    "type": "is unaffected, as it works only on the {}",
    "hit dice": "has too many Hit Dice to be affected",
    "evasion": "evades it altogether",
    "dead": "is dead, and unaffected",
    "not dying": "is not dying, so nothing changes",
    "nothing to end": "has nothing that it ends",
    "no hp": "has no hit points to change",
}


def _hurt(event: ev.Hurt) -> str:
    """What a foe's protections stop, or what it had before it was set by hand, would tell its numbers."""
    if event.who.veiled and not event.dealt:
        return "is wounded"
    if event.who.veiled and (hidden := [reason for reason in event.reasons if reason != "halved"]):
        taken = "more" if "vulnerable" in hidden else "less" if event.amount else "no"
        return f"takes {taken} damage ({listing(hidden)})"
    kinds = list(dict.fromkeys(harm.type for harm in event.dealt))
    text = f"takes {event.amount} {kinds[0] if len(kinds) == 1 else ''} damage".replace("  ", " ")
    dealt = sum(max(0, harm.amount) for harm in event.dealt)
    if event.reasons:
        text += f" ({dealt}, then {listing(event.reasons)})"
    elif event.dealt and dealt > event.amount and not event.who.veiled:
        text += f" ({dealt}, but it leaves 1 hit point)"
    absorbed = event.before.health.temporary - event.who.health.temporary
    return f"{text}, {absorbed} of it from temporary hit points" if absorbed and not event.who.veiled else text


def _healed(event: ev.Healed) -> str:
    who, before = event.who, event.before
    gained = "is healed" if who.veiled else f"heals {who.hp - before.hp}"
    if event.faces:
        dice = " + ".join(f"d{event.sides} ({face})" for face in event.faces[:10])
        spent = f"spends {count(len(event.faces), 'Hit Die', HIT_DICE)}"
        return gained if who.veiled else f"{spent} and {gained}: {dice}, each {before.modifiers['con']:+} Con"
    if before.hp == before.max_hp and not who.veiled:
        return "is at full health already"
    if event.sides:
        return (
            "spends no Hit Die" if isinstance(who, Hero) and who.hit_dice_left else "has no Hit Die left to heal with"
        )
    return gained


def _buffered(event: ev.Buffered) -> str:
    had, has = event.before.health.temporary, event.who.health.temporary
    if event.amount < 0:
        return f"loses {count(had - has, 'temporary hit point')}"
    if had and had >= event.amount:
        return f"keeps {count(had, 'temporary hit point')}: they do not stack, so the higher amount stays"
    return f"gains {count(has, 'temporary hit point')}" + (f", in place of {had}" if had else "")


def _spent(event: ev.Spent) -> str:
    if event.charges:
        return f"uses {count(event.number, 'charge')} of {event.item}, leaving {event.left}"
    number = f" ×{event.number}" if event.number > 1 else ""
    return f"uses {event.item}{number}, leaving {f'{event.left:,}' if event.left else 'none'}"


def is_repeat(event: ev.Event) -> bool:
    """An effect began that was in force already, as strong and as long."""
    return isinstance(event, ev.Began) and any(
        each.but(source="") == event.effect.but(source="") for each in event.before.effects
    )


def _words(event: ev.Event) -> str:
    """To follow the creature's name. Empty for an event that is a roll."""
    match event:
        case ev.Hurt():
            return _hurt(event)
        case ev.Healed():
            return _healed(event)
        case ev.Buffered():
            return _buffered(event)
        case ev.Began(effect=effect):
            had = any(each.name == effect.name for each in event.before.effects)
            return f"{'already has' if is_repeat(event) else 'now has' if had else 'gains'} {effect_name(effect)}"
        case ev.Eased(effect=effect):
            return (
                f"keeps {effect.name} for {time_left(effect)} more"
                if effect.lingers
                else f"recovers in part from {effect.name}"
            )
        case ev.Spent():
            return _spent(event)
        case ev.Recharged(item=item, charges=charges):
            return f"regains {count(charges, 'charge')} for {item}"
        case ev.Woke(hours=hours):
            return f"wakes with 1 hit point after {count(hours, 'hour')}"
        case ev.StateChanged(who=Npc(state="dead"), before=Npc(state="dying")):
            return "is finished, and will not rise again"
        case ev.StateChanged(who=who):
            return _STATES[who.state] if isinstance(who, Hero) or who.state == "up" else "is down"
        case ev.Rested(who=who, kind=kind) if who.book.is_other_game:
            return f"takes a {rest_name(kind, True)}"
        case ev.Rested(kind="pause"):
            return "pauses for an hour"
        case ev.Rested(hit_dice_back=0):
            return "takes a respite"
        case ev.Rested(hit_dice_back=back):
            return f"takes a respite and regains {count(back, 'Hit Die', HIT_DICE)}"
        case ev.Saved(d20=d20):
            result = {1: "two failures", 20: "1 hit point"}.get(d20, "a success" if d20 >= 10 else "a failure")
            return f"rolls a death save of {d20}: {result}"
        case ev.Unaffected(why="immune", what="immunity"):
            return "is immune"
        case ev.Unaffected(why=why, what=what):
            return _UNAFFECTED[why].format(what)
    return ""


def worded(events: Sequence[ev.Event]) -> Iterator[tuple[ev.Event, str]]:
    """Effects that end together are said once, and a song is not said to linger if it starts again or ends."""
    outdated = {(event.who.id, event.effect.name) for event in events if isinstance(event, ev.Began | ev.Ended)}
    kept = [e for e in events if not (isinstance(e, ev.Eased) and (e.who.id, e.effect.name) in outdated)]
    for _, alike in groupby(kept, lambda event: isinstance(event, ev.Ended) and event.who.id):
        run = list(alike)
        if ended := [event.effect.name for event in run if isinstance(event, ev.Ended)]:
            yield run[-1], f"is no longer under {listing(ended)}"
        else:
            yield from ((event, _words(event)) for event in run)


def in_brief(creature: Creature, events: Sequence[ev.Event]) -> str:
    """Its own events, to follow its name."""
    said = "; ".join(words for _, words in worded(events) if words)
    if said and isinstance(creature, Hero) and any(isinstance(event, ev.HEALTH) for event in events):
        said += f": HP {content.hit_points(creature)}"
    return said


def history_note(creature: Creature, events: Sequence[ev.Event]) -> str:
    """It names nobody else, so that another's erasure leaves nothing of them here."""
    said = in_brief(creature, events)
    return said[:1].upper() + said[1:1000]
