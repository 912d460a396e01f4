"""An action's outcome, stored and made into a reply, with a button for whatever is left for someone to do."""

import secrets
from collections.abc import Sequence
from typing import Literal

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Control, Style, button, view
from cogs.core.replies import Reply, paged
from cogs.core.secret import rolled
from cogs.core.text import bold, escape, lines, mention
from cogs.core.undo import UndoButton
from cogs.play import tickets
from cogs.play.fighting import turn_controls
from cogs.play.narration import narrate
from cogs.play.table import Table
from cogs.sheets import content
from cogs.sheets.effect_text import effect_name, effect_words, modifier_words
from db.edit import Edit
from db.undo import Restored
from rules.errors import RuleError
from rules.fight.model import MAX_WAITING, Fight
from rules.fight.npc import Npc
from rules.names import listing
from rules.play import events as ev
from rules.play.blows import Blow, Impact, Waiting
from rules.play.creature import Creature
from rules.play.hero import Hero
from rules.play.landing import defence_against
from rules.play.scene import Played

Undo = Literal["by hand", "gifts", "none"]
"""Whose changes get an Undo button: all, since they were typed in, or only those made to another's character."""
_MOST_TOGGLES = 10


def _threatens(impact: Impact) -> str:
    said = [f"{sum(max(0, harm.amount) for harm in impact.damage)} damage"] if impact.damage else []
    said += [
        " ".join(filter(None, [effect_name(e), (does := effect_words(e)) and f"[{does}]"])) for e in impact.effects
    ]
    said += [f"the end of {name}" for name in filter(None, (impact.removes, *impact.ends[:3]))]
    said += ["death"] if impact.kills else []
    said += [f"hit points set to {impact.sets_hp}"] if impact.sets_hp is not None else []
    said += [f"{impact.temporary_hp:+} temporary hit points"] if impact.temporary_hp else []
    return listing(said) if said else ""


def _waiting(table: Table, target: Hero, blows: Sequence[Blow]) -> Waiting:
    owner, rows = table.owner(target), []
    toggles: dict[str, str] = {}
    for blow in blows:
        rolls = [target.defence_name(each.against) + ("" if blow.veiled else f" {each.dc}") for each in blow.contests]
        stake = "" if blow.veiled else _threatens(blow.hit).removeprefix(f"{blow.name} ")[:300]
        rows.append(" · ".join(filter(None, [bold(blow.name), ", then ".join(rolls), escape(stake)])))
        for contest in blow.contests:
            for each in defence_against(target, blow, contest).possible:
                toggles.setdefault(min(each.occasions), modifier_words([each]))
    asked = "defend" if any(blow.contests for blow in blows) else "do you accept this for"
    heading = f"{mention(owner or 0)}, {asked} {bold(target.name)}{':' if asked == 'defend' else '?'}"
    text = lines(heading, *list(dict.fromkeys(rows))[:5])
    return Waiting(target=target.id, blows=tuple(blows), heading=text, toggles=tuple(toggles.items())[:_MOST_TOGGLES])


def prompt(ticket: str, waiting: Waiting, chosen: int = 0) -> Reply:
    """`chosen` has a bit for each toggle that is on."""
    toggles = [
        button(
            f"{'☑' if chosen >> n & 1 else '☐'} {label}",
            actions.ANSWER.id(ANYONE, ticket, "toggle", chosen ^ 1 << n),
            Style.success if chosen >> n & 1 else Style.secondary,
        )
        for n, (_, label) in enumerate(waiting.toggles)
    ]
    if any(blow.contests for blow in waiting.blows):
        controls = [button("Defend", actions.ANSWER.id(ANYONE, ticket, "yes", chosen), Style.primary)]
    else:
        controls = [
            button("Accept", actions.ANSWER.id(ANYONE, ticket, "yes", 0), Style.primary),
            button("Decline", actions.ANSWER.id(ANYONE, ticket, "no", 0)),
        ]
    return Reply(waiting.heading, view=view(toggles[:5], toggles[5:], controls))


def waiting_key(fight: Fight, number: int) -> str:
    """Unlike a ticket's id, it has a dot."""
    return f"{fight.id}.{number}"


def _kept(table: Table, target: Hero, waiting: Waiting) -> str:
    """In a fight it waits until that ends, and an undo takes it back."""
    field = table.field
    if field is None or target.id not in field.creatures:
        return tickets.issue(table, [target], waiting)
    # Not a counter, which would give the same number to another blow after a backup is restored.
    fight, number = field.fight, secrets.randbits(40)
    if len(fight.waiting) >= MAX_WAITING:
        raise RuleError(
            f"{MAX_WAITING} defences are waiting in this fight. A GM can press Defend for those who are away."
        )
    table.field = field.but(fight.but(waiting=fight.waiting | {number: waiting}))
    return waiting_key(fight, number)


def _prompts(table: Table, events: Sequence[ev.Event]) -> list[Reply]:
    offers: dict[str, list[ev.Offered]] = {}
    for event in events:
        if isinstance(event, ev.Offered):
            offers.setdefault(event.who.id, []).append(event)
    replies = []
    for offered in offers.values():
        target = offered[-1].who
        if isinstance(target, Hero):
            waiting = _waiting(table, target, [event.blow for event in offered])
            reply = prompt(_kept(table, target, waiting), waiting)
            reply.pings = [table.owner(target) or 0]
            replies.append(reply)
    return replies


def _undone(interaction: Interaction, edit: Edit, note: str, restored: list[Restored]) -> Reply:
    heroes = [roster.hero(entry) for roster, _was, entry in restored if roster.is_active(entry)]
    numbers = (f"{bold(hero.name)}: **HP** {content.hit_points(hero)}" for hero in heroes if hero.max_hp)
    return paged(lines(f"↩️ {mention(interaction.user.id)} undoes {note}.", *numbers))


_UNDO_BY_HAND = UndoButton("hand", "actor or players", _undone)
_UNDO_GIFT = UndoButton("gift", "players", _undone)


def _undo(table: Table, changed: Sequence[Creature], by_hand: bool) -> list[Control]:
    kind, note = (_UNDO_BY_HAND, "a change by hand") if by_hand else (_UNDO_GIFT, "an action")
    return [kind.offer(table.edit, table.user_id, note)] if changed else []


def _mends(table: Table, events: Sequence[ev.Event]) -> list[Control]:
    found, may_add = {}, table.rules.free_gear or table.is_gm
    for event in events:
        if isinstance(event, ev.Attacked) and event.flaw and (may_add or event.flaw != "not carried"):
            name = event.attack.weapon.name
            label = {
                "not carried": f"Add {name} to gear",
                "not worn": "Put the shield on",
                "shield": "Take the shield off",
            }
            key = actions.MEND.id(table.user_id, event.who.id, event.flaw, "" if event.flaw == "shield" else name)
            found[key] = button(label[event.flaw], key)
    return [control for key, control in found.items() if len(key) <= 100]


def _in_secret(table: Table, text: str, events: Sequence[ev.Event], rows: list[list[Control]]) -> Reply:
    withheld = [event for event in events if isinstance(event, ev.Withheld)]
    apply = []
    if withheld and (table.is_gm or table.rules.gm_channel):
        held = tickets.Held(blows=tuple((event.who.id, event.blow) for event in withheld))
        ticket = tickets.issue(table, [event.who for event in withheld], held)
        apply = [button("Apply", actions.RELEASE.id(ANYONE, ticket, table.channel_id), Style.primary)]
    if withheld:
        text = lines(text, f"-# Nothing is applied{' until a GM presses Apply' if apply else ''}.")
    reply = rolled(table.interaction, text, True, table.rules)
    reply.view = view(*rows, apply if table.is_gm else [])
    for copy in reply.then:
        copy.view = view([button("Apply", each.custom_id or "", Style.primary) for each in apply])
    return reply


def discreetly(table: Table, reply: Reply) -> Reply:
    """Private, if it tells of a hidden foe."""
    for page in (reply, *reply.then):
        page.private = table.discreet
    return reply


def _fight_notes(table: Table, played: Played, by_hand: bool) -> tuple[str, list[Control]]:
    """Marks what was out of turn or by hand, and offers what comes next."""
    field, actor = table.field, table.acting
    if field is None:
        return "", []
    fight, said, controls = field.fight, [], []
    if actor and fight.turn == actor.id:
        controls = turn_controls(fight, field.creatures[actor.id])
    elif actor:
        said.append("-# Out of turn.")
    if by_hand and not table.is_gm and any(isinstance(each, Npc) for each in played.creatures):
        said.append(f"-# Done by hand, by {mention(table.user_id)}.")
    fell = any(
        isinstance(event, ev.StateChanged) and event.who.veiled and not event.who.hidden for event in played.events
    )
    won = fell and all(each.state != "up" for each in field.seen(side="foes"))
    dropped = any(
        isinstance(event, ev.StateChanged) and event.before.state == "up" and not event.who.veiled
        for event in played.events
        if event.who.id in field.creatures
    )
    if won or (dropped and all(each.state != "up" for each in field.seen(side="party"))):
        said.append("**No foe in sight is standing.**" if won else "**Nobody in the party is standing.**")
        controls.append(button("End fight", actions.FIGHT.id(ANYONE, fight.id, "ending", 0), Style.success))
    return lines(*said), controls


def _for_the_dying(table: Table, played: Played) -> tuple[str, list[int]]:
    dying = [each for each in played.creatures if isinstance(each, Hero) and each.state == "dying"]
    told = [owner for each in dying if (owner := table.owner(each)) and owner != table.user_id]
    who = "".join(f"{mention(owner)} " for owner in told)
    in_fight = table.field and all(each.id in table.field.creatures for each in dying)
    how = "tap **Death save**" if in_fight else "`/deathsave`"
    return f"-# {who}Next: {how} each turn, until healed." if dying else "", told


def conclude(
    table: Table,
    played: Played,
    *said: str,
    after: str = "",
    secret: bool = False,
    undo: Undo = "gifts",
    controls: Sequence[Control] = (),
    hints: bool = True,
) -> Reply:
    """`said` comes before the events, and `after` after them. Nothing public tells of a hidden foe."""
    if undo == "by hand" and not table.is_gm:
        others_touched = [event.who for event in played.events if table.owner(event.who) != table.user_id]
        table.require_admitted(table.actor_if_any(), others_touched)
    before = [each for now in played.creatures if (each := table.by_id(now.id))]
    joined, table.remarks = table.remarks, []
    table.keep(played)
    others = [each for each in before if isinstance(each, Hero) and table.owner(each) != table.user_id]
    undone = before if undo == "by hand" else others if undo == "gifts" else []
    note, next_moves = _fight_notes(table, played, undo == "by hand")
    first_row = [*next_moves, *_undo(table, undone, undo == "by hand"), *_mends(table, played.events)]
    rows = [first_row[:5], list(controls)]
    hint, told = _for_the_dying(table, played) if hints else ("", [])
    events = [event for event in played.events if table.discreet or not event.who.hidden]
    text = lines(*joined, *said, *narrate(events), *table.remarks, after, note, hint)
    table.remarks = []
    prompts = _prompts(table, played.events)
    if secret:
        reply = _in_secret(table, text, played.events, rows)
        for asking in prompts:
            asking.private = True
    elif text or not prompts:
        reply = discreetly(table, paged(text, view(*rows), told))
    else:
        reply, *prompts = prompts
    reply.then += prompts
    return reply
