"""Asking a player to defend against a hit, or to accept it."""

import secrets
from collections import Counter
from collections.abc import Sequence

from cogs.core import actions
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, lines, mention
from cogs.play import tickets
from cogs.play.table import Table
from cogs.sheets.effect_text import effect_name, effect_words, modifier_words
from rules.engine.creature import Creature
from rules.engine.events import Offered
from rules.engine.fight import MAX_WAITING
from rules.engine.hits import answer, defence_against
from rules.engine.outcomes import HitOutcome, PendingHit, Waiting
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.names import listing

_MOST_TOGGLES = 10


def _stakes(outcome: HitOutcome, ac_is_rolled: bool) -> str:
    said = [f"{sum(max(0, each.amount) for each in outcome.damage)} damage"] if outcome.damage else []
    for each in outcome.effects:
        said.append(f"{effect_name(each)} [{effect_words(each, ac_is_rolled=ac_is_rolled)}]".removesuffix(" []"))
    said += [f"the end of {name}" for name in filter(None, (outcome.removes, *outcome.ends[:3]))]
    said += ["death"] if outcome.kills else []
    said += [f"hit points set to {outcome.sets_hp}"] if outcome.sets_hp is not None else []
    said += [f"{outcome.temporary_hp:+} temporary hit points"] if outcome.temporary_hp else []
    return listing(said) if said else ""


def _waiting(scene: Scene, target: Creature, hits: Sequence[PendingHit]) -> Waiting:
    words, rows, toggles = target.profile.words, [], dict[str, str]()
    for hit in hits:
        rolls = [words.defence_title(due.against) + f" {due.dc}" * (not hit.stats_hidden) for due in hit.defences]
        stakes = (
            "" if hit.stats_hidden else _stakes(hit.hit, target.profile.rolls("ac")).removeprefix(f"{hit.name} ")[:300]
        )
        rows.append(" · ".join(filter(None, [bold(hit.name), ", then ".join(rolls), escape(stakes)])))
        for each in (each for due in hit.defences for each in defence_against(scene, target, hit, due).possible):
            toggles.setdefault(min(each.occasions), modifier_words([each]))
    asked = (
        f"defend {bold(target.name)}:"
        if any(hit.defences for hit in hits)
        else f"do you accept this for {bold(target.name)}?"
    )
    counted = [row + f" (×{times})" * (times > 1) for row, times in Counter(rows).items()]
    heading = lines(f"{mention(target.controller or 0)}, {asked}", *counted[:5])
    return Waiting(target=target.id, hits=tuple(hits), heading=heading, toggles=tuple(toggles.items())[:_MOST_TOGGLES])


def prompt(scene: Scene, key: str, waiting: Waiting, chosen: int = 0) -> Reply:
    """`chosen` has a bit for each toggle that is on. It calls whoever plays the character now."""
    target = scene.creatures[waiting.target]
    heading = waiting.heading.replace(mention(target.controller or 0), mention(scene.player_of(target) or 0), 1)
    toggles = [
        button(
            f"{'☑' if chosen >> n & 1 else '☐'} {label}",
            actions.ANSWER.id(ANYONE, key, "toggle", chosen ^ 1 << n),
            Style.success if chosen >> n & 1 else Style.secondary,
        )
        for n, (_, label) in enumerate(waiting.toggles)
    ]
    is_rolled = any(hit.defences for hit in waiting.hits)
    controls = [
        button("Defend" if is_rolled else "Accept", actions.ANSWER.id(ANYONE, key, "yes", chosen), Style.primary)
    ]
    controls += [] if is_rolled else [button("Decline", actions.ANSWER.id(ANYONE, key, "no", 0))]
    return Reply(heading, view=view(toggles[:5], toggles[5:], controls))


def prompt_in(scene: Scene, number: int) -> Reply:
    """Its key, unlike a ticket's id, has a dot."""
    fight = scene.require_fight()
    return prompt(scene, f"{fight.id}.{number}", fight.waiting[number])


def _kept(table: Table, target: Creature, waiting: Waiting) -> Reply:
    """In a fight it waits until that ends, and an undo takes it back."""
    if target.id not in table.scene.places:
        return prompt(table.scene, tickets.issue(table, [target], waiting), waiting)
    if len(table.fight.waiting) >= MAX_WAITING:
        raise RuleError(
            f"{MAX_WAITING} defences are waiting in this fight. A GM can press Defend for those who are away."
        )
    number = secrets.randbits(40)  # A counter would give the same number to another hit after a backup is restored.
    table.scene.fight = table.fight.but(waiting=table.fight.waiting | {number: waiting})
    return prompt_in(table.scene, number)


def _needs_no_tap(table: Table, event: Offered) -> bool:
    """What has no defence is another player's doing, and waits to be accepted unless a GM's character is its target."""
    if not event.who.is_character:
        return False
    roster, entry = table.place_of(event.who)
    has_left = roster.record.away and entry.id not in roster.record.lent
    is_auto = table.rules.defend == "auto" or entry.id in roster.record.auto_defend or has_left
    return roster.is_npc(entry) or (is_auto and bool(event.pending.defences))


def defend_at_once(table: Table) -> None:
    """Rolls the waiting hits that nobody is to be asked about, and any that those bring on."""
    events, at = table.scene.events, 0
    while at < len(events):
        if isinstance(event := events[at], Offered) and _needs_no_tap(table, event):
            del events[at]
            answer(table.scene, event.who, [event.pending])
        else:
            at += 1


def prompts(table: Table) -> list[Reply]:
    """One for each character that the scene has left hits waiting on."""
    offered: dict[str, list[PendingHit]] = {}
    for event in table.scene.events:
        if isinstance(event, Offered) and event.who.is_character:
            offered.setdefault(event.who.id, []).append(event.pending)
    replies = []
    for key, hits in offered.items():
        target = table.scene.creatures[key]
        replies.append(_kept(table, target, _waiting(table.scene, target, hits)))
        replies[-1].pings = [table.scene.player_of(target) or 0]
    return replies
