"""The replies as turns pass: what happened between them, and the message that calls the next."""

from collections.abc import Callable

from cogs.core.controls import Style, view
from cogs.core.replies import Reply
from cogs.core.text import bold, lines, mention
from cogs.fights import joining
from cogs.play import death_saves
from cogs.play.prompts import prompt_in
from cogs.play.results import conclude
from cogs.play.table import Table
from cogs.play.turn_buttons import defend_controls, fight_button, turn_controls, turn_token
from rules.engine import turns
from rules.engine.creature import Creature
from rules.engine.scene import Scene
from rules.errors import RuleError

_MOST_REPOSTED = 5


def _told(table: Table, user_id: int | None) -> list[int]:
    """Whoever is to move, unless they have just pressed the button themselves."""
    return [user_id] if user_id and user_id != table.user_id else []


def call(table: Table) -> Reply:
    """Whose move it is, with the buttons for it."""
    fight = table.fight
    if creature := table.scene.creatures.get(fight.turn or ""):
        text = f"▶️ {bold(creature.name)}'s turn{', dying' if fight.began_dying and creature.state == 'dying' else ''}."
        if companions := table.scene.acting_now()[1:]:
            text = f"{text[:-1]}, with {joining.names(companions)}."
        controls = [*turn_controls(fight, creature), fight_button(fight, "Board", "look")]
    else:
        waiting = turns.yet_to_act(table.scene)
        text = f"Yet to act: {joining.names(waiting)}." if waiting else f"Round {fight.round} is over."
        controls = [fight_button(fight, "Next turn", "next", turn_token(fight), style=Style.primary)]
        if fight.order == "story" and (not waiting or any(each.controller for each in waiting)):
            controls.append(fight_button(fight, "My turn", "mine", turn_token(fight)))
    if table.scene.combatants("foes") and turns.is_beaten(table.scene, "foes"):
        controls.append(fight_button(fight, "End fight", "ending", 0, style=Style.success))
    pings = _told(table, (creature and table.scene.player_of(creature)) or fight.gm)
    return Reply(
        " ".join([text, *map(mention, pings)]), view=view([*controls, *defend_controls(fight, creature)]), pings=pings
    )


def defences_due(table: Table) -> Reply:
    """Posts again the Defend buttons that the user may press. A GM's notify those who are late."""
    due = []
    for number, waiting in table.fight.waiting.items():
        if table.controls(target := table.scene.creatures[waiting.target]):
            due.append(prompt_in(table.scene, number))
            due[-1].pings = _told(table, table.scene.player_of(target))
    if not due:
        raise RuleError("No defence is due." if table.is_gm else "You have no defence due.")
    due[0].then = due[1:_MOST_REPOSTED]
    return due[0]


def _followed_by_call(table: Table, before: Reply) -> Reply:
    """One message where both fit, so that the channel stays short."""
    called = call(table)
    if before.view or before.then or len(before.text) + len(called.text) > 1900:
        before.then.append(called)
        return before
    called.text, called.pings = lines(before.text, called.text), [*before.pings, *called.pings]
    return called


def _passing(table: Table, move: Callable[[Scene], None]) -> Reply:
    before, scene = table.fight, table.scene
    move(scene)
    began, ended = (scene.creatures.get(each.turn or "") for each in (table.fight, before))
    said = f"### Round {table.fight.round}" if table.fight.round != before.round else ""
    if began:
        table.note = table.note or f"the start of {bold(began.name)}'s turn."
    elif ended and not table.note:
        table.note, said = f"the end of {bold(ended.name)}'s turn.", said or f"{bold(ended.name)}'s turn ends."
    return _followed_by_call(table, conclude(table, said, hints=False))


def next_turn(table: Table, who: Creature | None = None, as_player: bool = False) -> Reply:
    """A GM passes any turn."""
    if table.is_gm and not as_player:
        return _passing(table, lambda scene: turns.next_turn(scene, who))
    return _passing(table, lambda scene: turns.pass_turn(scene, table.user_id, who))


def death_save(table: Table) -> Reply:
    dying = table.scene.creatures[table.fight.turn or ""]
    table.require_control(dying)
    table.note = f"{bold(dying.name)}'s death save."
    if answers := death_saves.roll(table, dying):
        return death_saves.in_its_turn(table, dying, answers)
    return _passing(table, turns.after_death_save)


def remove(table: Table, target: str) -> Reply:
    """If the turn under way goes with them, it says who is left."""
    had_turn = table.scene.fight and table.fight.turn
    reply = joining.remove(table, target)
    return _followed_by_call(table, reply) if had_turn and not table.fight.turn else reply
