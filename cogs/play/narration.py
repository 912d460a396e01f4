"""An action's events as the text of a reply: the rolls, what they did, and how everyone then stands."""

from collections.abc import Iterator, Sequence

from cogs.core.text import bold, escape
from cogs.play.change_text import is_repeat, worded
from cogs.play.roll_text import attack_footer, cast_footer, roll_words
from cogs.sheets import content
from cogs.sheets.effect_text import effect_words
from rules.fight.npc import Npc
from rules.play import events as ev
from rules.play.creature import Creature
from rules.play.hero import DEFENCES, Hero


def _figures(hero: Hero) -> dict[str, str]:
    scores = {ability.title(): str(score) for ability, score in hero.scores.items()}
    if hero.sheet.scores_only:
        return scores | {line.name: line.value for line in content.own_lines(hero)}
    defences = {name: f"{hero.defence(name).total:+}" for name in DEFENCES}
    return scores | defences | {"Speed": f"{hero.speed} ft"}


def standing(before: Creature, now: Creature, events: Sequence[ev.Event]) -> str:
    """The numbers that an action moved."""
    if isinstance(now, Npc) and now.state == "up" and any(isinstance(event, ev.HEALTH) for event in events):
        return now.look.capitalize() + "." if now.veiled else f"**HP** {now.hp}/{now.max_hp}"
    if not isinstance(now, Hero) or not isinstance(before, Hero):
        return ""
    said = []
    if now.max_hp and (any(isinstance(event, ev.HEALTH) for event in events) or now.max_hp != before.max_hp):
        said += [f"**HP** {content.hit_points(now)}"]
        said += [f"**Hit Dice** {now.hit_dice_left}/{now.hit_dice}"] if now.hit_dice else []
    if now.effects != before.effects:
        was = _figures(before)
        said += [f"**{name}** {was[name]} → {value}" for name, value in _figures(now).items() if value != was[name]]
        began = {event.effect.name for event in events if isinstance(event, ev.Began)}
        armor = now.defence("AC")
        outdone = {each.kind for each in armor.outdone}
        if was.get("AC") in (f"{armor.total:+}", str(armor.total)) and (
            lost := [m for m in (*armor.parts, *armor.outdone) if m.source in began and m.kind in outdone]
        ):
            said.append(f"**AC** stays {armor.total:+}: only the best {lost[0].kind} bonus counts")
    return " · ".join(said)


def _change_line(event: ev.Event, words: str, explained: set[tuple[str, str]]) -> str:
    """What an effect does is said for the first to get it."""
    if isinstance(event, ev.Began) and event.who.stats.source("immune", event.effect.name.lower()):
        words += ", to no effect"
    elif isinstance(event, ev.Began | ev.Eased) and (does := effect_words(event.effect, event.who)):
        words += "" if (event.effect.name, does) in explained else f": {does}"
        explained.add((event.effect.name, does))
    return words and f"{bold(event.who.name)} {escape(words)}."


def _footer(event: ev.Event) -> str:
    match event:
        case ev.Attacked():
            return attack_footer(event)
        case ev.Cast():
            return cast_footer(event)
        case ev.Began() if is_repeat(event):
            return "-# The same effect twice is one: the stronger, with the later end."
        case ev.Began(effect=effect) if effect.sustained and isinstance(event.who, Hero):
            return f"-# To stop, use `/effect remove` on {escape(effect.name)}."
        case ev.Hurt(who=Hero(state="dead") as who, before=before) if before.state == "up":
            return f"-# Damage that goes {who.max_hp} or more past 0, the maximum hit points, kills outright."
    return ""


def narrate(events: Sequence[ev.Event]) -> Iterator[str]:
    explained: set[tuple[str, str]] = set()
    for event, words in worded(events):
        yield roll_words(event) or _change_line(event, words, explained)
    changes: dict[str, list[ev.Change]] = {}
    for event in events:
        if isinstance(event, ev.Change):
            changes.setdefault(event.who.id, []).append(event)
    alone = len({event.who.id for event in events}) == 1
    for own in changes.values():
        now = own[-1].who
        if numbers := standing(own[0].before, now, own):
            yield numbers if alone else f"{bold(now.name)}: {numbers}"
    yield from dict.fromkeys(line for event in events for line in _footer(event).splitlines())
