"""What happened in a scene, stored and made into a reply, with a button for whatever is left for someone to do."""

from collections.abc import Sequence
from typing import Literal

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Control, Style, button, view
from cogs.core.replies import Reply, paged
from cogs.core.secret import rolled
from cogs.core.text import bold, lines, mention
from cogs.core.undo import UndoButton
from cogs.play import tickets
from cogs.play.narration import narrate
from cogs.play.opportunities import opportunities
from cogs.play.prompts import defend_at_once, prompts
from cogs.play.table import Table
from cogs.play.turn_buttons import fight_button, turn_controls
from cogs.sheets.effect_text import health_text
from db.edit import Edit
from db.undo import Restored
from rules.engine import events as ev
from rules.engine import turns
from rules.engine.creature import Creature
from rules.engine.outcomes import PendingHit
from rules.model import Model

Undo = Literal["by hand", "gifts", "none"]
"""Whose changes get an Undo button: all, since they were typed in, or only those made to another's character."""


class SecretHits(Model):
    """Those that wait for a GM's Apply, each with its target's id."""

    hits: tuple[tuple[str, PendingHit], ...]
    lurker: str = ""
    """The id of the hidden foe that made them, which appears as they land."""


def _undone(interaction: Interaction, edit: Edit, note: str, restored: list[Restored]) -> Reply:
    heroes = [roster.hero(entry) for roster, _was, entry in restored if roster.is_active(entry)]
    numbers = (f"{bold(hero.name)}: **HP** {health_text(hero)}" for hero in heroes if hero.max_hp)
    return paged(lines(f"↩️ {mention(interaction.user.id)} undoes {note}.", *numbers))


_UNDO_BY_HAND = UndoButton("hand", "actor or players", _undone)
_UNDO_GIFT = UndoButton("gift", "players", _undone)


def _undo(table: Table, changed: Sequence[Creature], undo: Undo) -> list[Control]:
    if undo == "by hand" and changed:
        return [_UNDO_BY_HAND.offer(table.edit, table.user_id, "a change by hand")]
    is_a_gift = undo == "gifts" and any(
        each.is_character and not (each.is_foe or table.plays(each)) for each in changed
    )
    return [_UNDO_GIFT.offer(table.edit, table.user_id, "an action")] if is_a_gift else []


def gear_button(table: Table, hero: Creature, name: str, take_off: bool = False) -> list[Control]:
    """For the weapon that an attack lacks, or the shield that is in its way."""
    weapon = hero.profile.book.weapons.get(name)
    how = "off" if take_off else "on" if weapon and not weapon.is_item else "add"
    label = {"off": "Take the shield off", "on": "Put the shield on", "add": f"Add {name} to gear"}[how]
    key = actions.MEND.id(table.user_id, hero.id, how, name)
    may = hero.controller == table.user_id and (how != "add" or table.rules.free_gear or table.is_gm)
    return [button(label, key)] if may and len(key) <= 100 else []


def _in_secret(table: Table, text: str, rows: list[list[Control]], actor: Creature | None) -> Reply:
    withheld, apply = [event for event in table.scene.events if isinstance(event, ev.Withheld)], []
    if withheld and (table.is_gm or table.rules.gm_channel):
        lurker = actor.id if actor and actor.hidden else ""
        held = SecretHits(hits=tuple((event.who.id, event.pending) for event in withheld), lurker=lurker)
        ticket = tickets.issue(table, [event.who for event in withheld], held)
        apply = [actions.RELEASE.id(ANYONE, ticket, table.channel_id)]
    if withheld:
        text = lines(text, f"-# Nothing is applied to the target{' until a GM presses Apply' if apply else ''}.")
    reply = rolled(table.interaction, text, True, table.rules)
    reply.view = view(*rows, [button("Apply", key, Style.primary) for key in apply if table.is_gm])
    for copy in reply.then:
        copy.view = view([button("Apply", key, Style.primary) for key in apply])
    return reply


def discreetly(table: Table, reply: Reply) -> Reply:
    """Private, if it tells of a hidden foe, or only of non-player characters outside the fight."""
    for page in (reply, *reply.then):
        page.private = table.discreet
    return reply


def _fight_notes(table: Table, changed: Sequence[Creature], by_hand: bool) -> tuple[str, list[Control]]:
    """Marks what was out of turn or by hand, and offers what comes next."""
    scene, said, controls = table.scene, [], []
    if (fight := scene.fight) is None:
        return "", []
    if scene.actor and scene.has_turn(scene.actor):
        controls = turn_controls(fight, scene.acting_now()[0])
    elif scene.actor:
        said.append("-# Out of turn.")
    if by_hand and not table.is_gm and not all(each.is_character or each.owner for each in changed):
        said.append(f"-# Done by hand, by {mention(table.user_id)}.")
    fallen = (
        e.who for e in scene.events if isinstance(e, ev.StateChanged) and e.who.state != "up" and not e.who.hidden
    )
    if beaten := next(
        (each.side for each in fallen if each.id in scene.places and turns.is_beaten(scene, each.side)), ""
    ):
        outcome = "**No foe in sight is standing.**" if beaten == "foes" else "**Nobody in the party is standing.**"
        said.append(outcome if table.is_gm else f"{outcome} A GM can end the fight.")
        controls.append(fight_button(fight, "End fight", "ending", 0, style=Style.success))
    return lines(*said), controls


def _for_the_dying(table: Table, changed: Sequence[Creature]) -> tuple[str, list[int]]:
    dying = [each for each in changed if each.is_character and each.state == "dying" and not each.is_foe]
    told = [player for player in map(table.scene.player_of, dying) if player and player != table.user_id]
    how = "tap **Death save**" if all(each.id in table.scene.places for each in dying) else "`/deathsave`"
    return (
        f"-# {''.join(f'{mention(each)} ' for each in told)}Next: {how} each turn, until healed." if dying else "",
        told,
    )


def replace_button(user_id: int, character_id: str, name: str) -> Control:
    """cogs/characters/sheet_buttons.py answers it."""
    return button(f"New character, after {name}", actions.REPLACE.id(user_id, character_id))


def _for_the_dead(table: Table) -> list[Control]:
    """Where over five die at once, the rest find the button on their sheets."""
    changed = {e.who.id: table.scene.now(e.who) for e in table.scene.events if isinstance(e, ev.StateChanged)}
    dead = [table.place_of(each) for each in changed.values() if each.is_character and each.state == "dead"]
    return [replace_button(own.user_id, entry.id, entry.name) for own, entry in dead if not own.is_npc(entry)][:5]


def conclude(
    table: Table,
    said: str = "",
    secret: bool = False,
    undo: Undo = "none",
    controls: Sequence[Control] = (),
    hints: bool = True,
    skip: int = 0,
    actor: Creature | None = None,
) -> Reply:
    """`said` comes before the events, of which the first `skip` are not told. Nothing public tells of a hidden foe."""
    events = table.scene.events
    if undo == "by hand" and not table.is_gm:
        table.require_admitted(table.actor_if_any(), (e.who for e in events if e.who.controller != table.user_id))
    defend_at_once(table)
    if table.is_gm and events and (undo == "by hand" or not said):
        table.discreet |= all(table.is_offstage(event.who) for event in events)
    changed = table.store()
    note, next_moves = _fight_notes(table, changed, undo == "by hand")
    shields = {(e.who, e.in_the_way) for e in events if isinstance(e, ev.Attacked) and e.in_the_way}
    mends = [control for hero, name in list(shields)[:1] for control in gear_button(table, hero, name, take_off=True)]
    rows = [[*next_moves, *_undo(table, changed, undo), *mends][:5], list(controls), _for_the_dead(table)]
    hint, told = _for_the_dying(table, changed) if hints else ("", [])
    text = lines(said, *narrate([each for each in events[skip:] if table.discreet or not each.who.hidden]), note, hint)
    asking = [*prompts(table), *opportunities(table)]
    if secret:
        reply = _in_secret(table, text, rows, actor)
        for each in asking:
            each.private = True
    elif text or not asking:
        reply = discreetly(table, paged(text, view(*rows), told))
    else:
        reply, *asking = asking
    reply.then += asking
    return reply
