"""A creature's action, from a command or a tap; and the question that it may stop at, with the buttons that answer."""

from collections.abc import Sequence
from dataclasses import replace

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import (
    ANYONE,
    MOST_BUTTONS,
    Control,
    Style,
    button,
    chosen,
    in_rows,
    menu,
    option,
    turned_to,
    view,
)
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, mention
from cogs.play import aiming, reactions, targets, tickets
from cogs.play.results import conclude, gear_button
from cogs.play.table import Table, at_table
from rules.engine import play
from rules.engine.actions import Action, Question
from rules.engine.battlefield import Battlefield
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
from rules.errors import RuleError
from rules.model import Model

_NOBODY, _ASK_GM, _MOVE = "nobody", "ask", "move"


class _OpenQuestion(Model):
    question: Question
    actor: str
    targets: tuple[str, ...]
    secret: bool


class _Done(Model):
    actor: str
    action: Action
    targets: tuple[str, ...]


def perform(
    table: Table, actor: Creature, action: Action, aimed: Sequence[Creature] = (), secret: bool = False, said: str = ""
) -> Reply:
    """`said` comes before what happened."""
    if isinstance(actor.profile, CharacterProfile):
        roster = table.place_of(table.by_id(actor.id) or actor)[0]
        table.scene.macros, table.scene.last_weapon = roster.macros, roster.record.last_weapons.get(actor.id, "")
        if not aimed and actor.state == "up" and actor.profile.covers_party(action):
            aimed = targets.party(table, actor)
    scene, untouched = table.scene, table.scene.copy()
    scene.secret = secret
    scene.withhold = secret and (bool(action.at) or any(each.id != actor.id for each in aimed))
    table.require_admitted(actor, aimed)
    if action.kind == "cast" and not scene.fight:
        table.load_party()  # A misfire needs their names, and to start again for them would roll the dice again.
    watched = None if secret else reactions.watch(table)
    question = play.act(scene, actor, action, aimed)
    table.require_admitted(actor, scene.combatants() if scene.actor else aimed)
    table.check_joiners()
    stopped = question and _OpenQuestion(
        question=question, actor=actor.id, targets=[each.id for each in aimed], secret=secret
    )
    if stopped and stopped.question.about != "nearest":
        table.scene = untouched
        return _ask(table, actor, stopped.question, tickets.issue(table, [actor, *aimed], stopped), secret)
    if scene.last_weapon != untouched.last_weapon:
        roster, _ = table.place_of(actor)
        last = {key: name for key, name in roster.record.last_weapons.items() if key in roster.entries}
        roster.set_record(roster.record.but(last_weapons=last | {actor.id: scene.last_weapon}))
    if action.kind == "strike":
        table.note = (
            f"{bold(scene.now(actor).name)}'s strike{f', with {len(action.together)} more' * bool(action.together)}."
        )
    table.discreet = any(scene.now(each).hidden for each in (actor, *aimed))
    controls = [_nearest_menu(table, actor, tickets.issue(table, [actor], stopped))] if stopped else []
    if watched and not table.discreet:
        done = _Done(actor=actor.id, action=action, targets=[each.id for each in aimed])
        controls += reactions.buttons(table, watched, "action", done, action)
    return conclude(table, said, secret, "gifts" if actor.is_character else "none", controls, actor=actor)


@reactions.replayer("action")
def _again(table: Table, data: str) -> Reply:
    done, consenting = _Done.model_validate_json(data), table.scene.consenting
    actor, *aimed = (tickets.creature(table, key) for key in (done.actor, *done.targets))
    table.scene.consenting = consenting
    return perform(table, actor, done.action, aimed)


def _choice_menu(table: Table, question: Question, ticket: str, page: int = 0) -> Control:
    options = [option(each[0].upper() + each[1:], str(number)) for number, each in enumerate(question.answers)]
    return menu("Pick one", actions.CHOOSE.id(table.user_id, ticket, ""), options, page)


def move_and(action: Action) -> str:
    """The label of a button that walks into reach first."""
    verbs = {"attack": "attack", "strike": "attack", "cast": "cast"}
    return f"Move and {verbs.get(action.kind, 'do it')}"


def _ask(table: Table, actor: Creature, question: Question, ticket: str, secret: bool) -> Reply:
    def answering(label: str, answer: object) -> Control:
        return button(label, actions.CHOOSE.id(table.user_id, ticket, answer), Style.primary)

    if question.about == "aim":
        return aiming.preview(table, actor, question, ticket)
    if len(question.answers) > MOST_BUTTONS:
        return Reply(escape(question.text), private=True, view=view([_choice_menu(table, question, ticket)]))
    buttons = [answering(each[0].upper() + each[1:], number) for number, each in enumerate(question.answers)]
    if question.about == "overrule":
        if question.move_to:
            buttons.append(answering(move_and(question.action), _MOVE))
        buttons += gear_button(table, actor, question.mend) if question.mend else []
        if table.is_gm:
            buttons.append(answering("Attack anyway" if question.action.kind == "attack" else "Do it anyway", 0))
        elif not secret:
            buttons.append(answering("Ask the GM", _ASK_GM))
    return Reply(escape(question.text), private=True, view=in_rows(buttons))


def _nearby(table: Table, caster: Creature) -> dict[str, str]:
    """Whom a spell might stray to: names by id."""
    if field := Battlefield.of(table.scene, caster):
        known = [each for each in field.in_sight() if each.id != caster.id and each.state != "dead"]
        return {c.id: c.name for c in sorted(known, key=lambda c: field.feet(field.space(caster), field.space(c)))}
    if table.scene.fight:
        return {
            each.id: each.name for each in table.scene.combatants() if each.id != caster.id and each.state != "dead"
        }
    return {seat.character_id: seat.name for seat in table.seats if seat.character_id != caster.id}


def _nearest_menu(table: Table, caster: Creature, ticket: str, page: int = 0) -> Control:
    options = [option("Someone not listed", _NOBODY, "Roll it, and apply nothing")]
    options += [option(name, key) for key, name in _nearby(table, caster).items()]
    return menu("Who was nearest?", actions.CHOOSE.id(ANYONE, ticket, ""), options, page)


def _strayed(table: Table, caster: Creature, stopped: _OpenQuestion, picked: str) -> Reply:
    if picked != _NOBODY and picked not in _nearby(table, caster):
        raise RuleError("That one is no longer here. Pick another.")
    table.load(seat.user_id for seat in (() if table.scene.fight else table.seats) if seat.character_id == picked)
    nearest = [] if picked == _NOBODY else [tickets.creature(table, picked)]
    whom = bold(nearest[0].name) if nearest else "someone else"
    heading = f"{bold(caster.name)}'s {escape(stopped.question.text)} finds {whom}."
    return perform(table, caster, stopped.question.answered(), nearest, stopped.secret, heading)


@actions.CHOOSE
async def _answer(interaction: Interaction, ticket: str, answer: str) -> Reply:
    def go_on(table: Table) -> Reply:
        stopped, picked = tickets.read(table, _OpenQuestion), chosen(interaction)
        question, actor = stopped.question, tickets.creature(table, stopped.actor)
        table.require_control(actor)
        if (page := turned_to(interaction)) is not None and question.answers:
            turned = _choice_menu(table, question, ticket, page)
            return Reply(escape(question.text), replaces=True, view=view([turned]))
        if page is not None:
            turned = _nearest_menu(table, actor, ticket, page)
            return Reply("Who was nearest?", private=True, view=view([turned]))
        if answer == _ASK_GM:
            allow = view([button("Allow it", actions.CHOOSE.id(ANYONE, ticket, 0), Style.success)])
            gms = [table.scene.fight.gm] if table.scene.fight and table.scene.fight.gm else []
            asks = f"{bold(actor.name)} asks to go ahead all the same. {escape(question.text)}"
            asking = " ".join([*map(mention, gms), asks])
            return Reply("A GM has been asked.", replaces=True, then=[Reply(asking, view=allow, pings=gms)])
        if (looking := picked or answer).startswith(aiming.LOOK):
            shown = aiming.preview(table, actor, question, ticket, looking.removeprefix(aiming.LOOK))
            return replace(shown, replaces=True)
        table.edit.remove_ticket()
        if question.about == "aim":
            done = perform(table, actor, question.answered(answer), (), stopped.secret)
            return Reply(f"-# Aimed at {answer}.", private=True, replaces=True, then=[done])
        if answer == _MOVE:
            aimed = [tickets.creature(table, key) for key in stopped.targets]
            done = perform(table, actor, question.action.but(move_to=question.move_to), aimed, stopped.secret)
            return Reply(f"-# Moving to {question.move_to}.", private=True, replaces=True, then=[done])
        if question.about == "nearest":
            return _strayed(table, actor, stopped, picked)
        if question.about == "overrule":
            table.require_gm()
        aimed = [tickets.creature(table, key) for key in stopped.targets]
        choice = (*question.answers, "")[int(answer or picked)]
        result = perform(table, actor, question.answered(choice), aimed, stopped.secret)
        said = f"You chose {escape(choice)}." if choice else "A GM allows it."
        return Reply(said, private=True, replaces=True, then=[result])

    return await at_table(interaction, go_on, ticket)
