"""The private panel with which a combatant acts."""

from collections.abc import Sequence

from cogs.core import actions
from cogs.core.components import MenuOption
from cogs.core.controls import Control, Style, button, menu, on_page, option, turned_to, view
from cogs.core.replies import Reply
from cogs.core.text import lines
from cogs.fights import moving
from cogs.fights.board import health_words
from cogs.fights.panel_choice import (
    MOVES,
    TOGETHER,
    aimed_at,
    all_offers,
    candidates,
    current,
    in_range,
    is_spared,
    keep,
    settled,
    tried,
)
from cogs.fights.panel_text import gloss, status
from cogs.play.perform import move_and, perform
from cogs.play.table import Table
from cogs.play.turn_buttons import defend_controls, turn_controls, turn_token
from rules.engine import budget, series, turns
from rules.engine.actions import ASK, Action, Offer
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.fight import PanelChoice

Turned = tuple[str, int] | None
"""A menu that is at another page than its first, with that page."""
SUGGEST = "?"
_WHILE_DOWN = {
    "dying": "Each turn is a **Death save**, until someone heals you or gives first aid.",
    "stable": "You are out of danger, and act again once you are healed.",
    "dead": "To play on, tap **New character** on your `/sheet`, or use `/character new`. Then tap **Join**.",
}


def panel_id(table: Table, *arguments: object) -> str:
    return actions.FIGHT.id(table.user_id, table.fight.id, *arguments)


def page_of(turned: Turned, which: str) -> int | None:
    return turned[1] if turned and turned[0] == which else None


def _target_options(table: Table, creature: Creature, offer: Offer, choice: PanelChoice) -> list[MenuOption]:
    for_gm, listed = table.is_gm and not creature.is_character, candidates(table, creature, offer)
    away = _how_far(table, creature, listed)
    return [
        option(each.name, each.id, health_words(each, for_gm) + away.get(each.id, ""), each.id in choice.targets)
        for each in listed
    ]


def _how_far(table: Table, creature: Creature, others: Sequence[Creature]) -> dict[str, str]:
    """On a map, what follows each one's health in a menu."""
    if (field := Battlefield.of(table.scene, creature)) is None:
        return {}
    own = field.space(creature)
    return {each.id: f" · {field.feet(own, field.space(each))} ft away" for each in others if each.id != creature.id}


def _label(offer: Offer, targets: Sequence[Creature]) -> str:
    """It warns of a target who has dropped since it was picked."""
    if len(targets) != 1 or offer.aim != "foes" or offer.action.kind == "cast" or offer.action.together:
        return offer.verb
    fallen = "" if targets[0].state == "up" else f" ({health_words(targets[0])})"
    return f"{offer.verb}{' on' if offer.ability else ''} {targets[0].name}{fallen}"


def _on_the_map(
    table: Table, creature: Creature, offer: Offer, toggles: Sequence[str], targets: Sequence[Creature]
) -> Action | None:
    """The action, with the walk that brings its target into reach, or with its area to be shown first.

    None if it cannot get there this turn, and is to close in instead.
    """
    action = offer.action.toggled(toggles)
    if not table.fight.map or creature.state != "up":
        return action
    if offer.ability and offer.ability.shape:
        return action.but(at=ASK)
    if (question := tried(table, creature, action, targets)) is None:
        return action
    is_hopeless = question.is_too_far and not question.move_to and not action.together
    return None if is_hopeless else action.but(move_to=question.move_to)


def _for_the_distance(table: Table, creature: Creature, offers: dict[str, Offer], target: Creature) -> str:
    """The key of its first attack or, while that cannot reach the target this turn, of one that can."""
    first = next(iter(offers))
    is_too_far = _on_the_map(table, creature, offers[first], (), [target]) is None
    return (is_too_far and in_range(table, creature, offers, target)) or first


def _is_spent(table: Table, creature: Creature, offer: Offer) -> bool:
    """It takes the action, which is gone, with no attack left over. A GM may still allow it."""
    scene, ability = table.scene, offer.ability
    if budget.left(scene, creature, "action") or creature.id in scene.progress or series.has_steps(scene, creature):
        return False
    takes_action = (ability.takes == "action" and not ability.repeats) if ability else offer.action.kind == "attack"
    return takes_action and budget.is_counted(scene, creature, "action") and not budget.can_hasten(scene, creature)


def rows(table: Table, creature: Creature, turned: Turned = None) -> tuple[str, list[list[Control]], Control]:
    """The text, the menus and the button that acts."""
    choice, offers = settled(table, creature)
    offer = offers[choice.offer]

    def picker(which: str, placeholder: str, options: Sequence[MenuOption], most: int = 1) -> list[Control]:
        page = page_of(turned, which)
        custom_id = panel_id(table, "pick", creature.id, which, "" if page is None else page)
        return [menu(placeholder, custom_id, options, page, most=most)] if options else []

    listed = [
        option(each.label, key, gloss(table, creature, each), key == choice.offer) for key, each in offers.items()
    ]
    if table.is_gm and not creature.is_character and listed[1:]:
        listed.append(option("💡 Suggest", SUGGEST, "What the forecast would do"))
    toggles = [
        option(each.label, key, each.gloss, key in choice.toggles)
        for key, each in creature.profile.toggles(offer.action).items()
    ]
    aimed, most = _target_options(table, creature, offer, choice), 25 if offer.several else 1
    menus = [
        picker("offer", "What to do", listed if listed[1:] else []),
        picker("targets", "Targets" if offer.several else "Target", aimed, most),
        picker("toggles", "Options", toggles, 25),
    ]
    targets = [table.scene.creatures[key] for key in choice.targets]
    can = creature.state == "up" and (offer.aim == "nobody" or bool(targets))
    label = _label(offer, targets)
    if table.fight.map and offer.ability and offer.ability.shape:
        label, can, menus[1] = "Show the area", creature.state == "up", []
    elif can and table.fight.map:
        action = _on_the_map(table, creature, offer, choice.toggles, targets)
        is_open = len(targets) == 1 and not (choice.is_picked or choice.toggles)
        may_change = is_open and (action is None or choice.offer != next(iter(offers)))
        if may_change and (key := _for_the_distance(table, creature, offers, targets[0])) != choice.offer:
            keep(table, creature, choice.but(offer=key))
            return rows(table, creature, turned)
        label = f"Dash towards {targets[0].name}" if action is None else move_and(action) if action.move_to else label
    elif table.fight.map and creature.state == "up" and offer.aim == "foes":
        label = "No foe in sight"
    style = Style.secondary if _is_spent(table, creature, offer) else Style.primary
    return (
        status(table, creature),
        menus,
        button(label, panel_id(table, "go", creature.id, choice.serial), style, can),
    )


def move_button(table: Table, creature: Creature) -> Control:
    return button("Move", panel_id(table, "walk", creature.id))


def draw(table: Table, creature: Creature, turned: Turned = None) -> Reply:
    text, menus, go = rows(table, creature, turned)
    scene, fight, controls = table.scene, table.fight, [go]
    if creature.state != "up":
        text, menus, controls = lines(text, _WHILE_DOWN[creature.state] if creature.is_character else ""), [], []
    elif fight.map:
        controls.append(move_button(table, creature))
    if scene.has_turn(creature):
        controls += turn_controls(fight, creature)[:-1] if creature.state == "dying" and creature.is_character else []
        controls.append(button("End turn", panel_id(table, "done", turn_token(fight))))
    elif fight.turn is None and fight.order == "story":
        waiting = [each.id for each in turns.yet_to_act(scene)]
        if creature.id in waiting if waiting else not turns.why_no_turn(scene, creature):
            controls.append(button("My turn", panel_id(table, "mine", turn_token(fight))))
    own = {each.id for each in scene.played_by(table.user_id)} - {creature.id}
    others = [each for each in scene.combatants() if each.id in own] if own else []
    switches = [option(each.name, each.id, health_words(each)) for each in others if each.state != "dead"][:25]
    switch = [menu("Act as…", panel_id(table, "as"), switches)] if switches else []
    return Reply(text, private=True, view=view(*menus, switch, [*controls, *defend_controls(fight, creature)]))


def pick(table: Table, creature: Creature, which: str, page: str, values: Sequence[str]) -> Turned:
    """Keeps what was picked in a menu."""
    turn = turned_to(table.interaction)
    picked = tuple(values)
    choice, offers = settled(table, creature)
    offer = offers[choice.offer]
    if which == "offer" and picked and picked[0] in offers and picked[0] != choice.offer:
        is_alike = offers[picked[0]].aim == offer.aim == "foes"
        choice = choice.but(offer=picked[0], is_picked=True, toggles=(), targets=choice.targets if is_alike else ())
        if choice.offer == TOGETHER:
            foes = (each for each in table.scene.combatants() if each.side != creature.side and each.state == "up")
            choice = choice.but(targets=tuple(each.id for each in foes)[:24])
    elif which == "toggles":
        choice = choice.but(toggles=tuple(key for key in creature.profile.toggles(offer.action) if key in picked))
    elif which == "targets" and (picked or turn is None):
        shown = {
            each["value"]
            for each in on_page(_target_options(table, creature, offer, choice), int(page) if page else None)
        }
        elsewhere = tuple(key for key in choice.targets if key not in shown and offer.several)
        choice = aimed_at(table, choice, tuple(dict.fromkeys((*elsewhere, *picked))))
    keep(table, creature, choice)
    return (which, turn) if turn is not None else (which, int(page)) if page else None


def go(table: Table, creature: Creature, serial: int) -> Reply | str:
    """Does what the panel showed, once; or says why that cannot be done."""
    choice, alive = (
        current(table, creature),
        {each.id: each for each in table.scene.combatants() if each.state != "dead"},
    )
    if serial != choice.serial or (offer := all_offers(table, creature).get(choice.offer)) is None:
        return "That button has been used, or the panel had changed, so nothing was done."
    targets = [
        alive[key] for key in choice.targets if key in alive and not is_spared(creature, offer, choice, alive[key])
    ]
    if choice.targets and not targets:
        return "That target is already down or gone, so nothing was done."
    keep(table, creature, choice.but(fallen=()), used=True)
    if choice.offer in MOVES:
        return moving.advance(table, creature, targets[0]) if targets else moving.chooser(table, creature)
    if (action := _on_the_map(table, creature, offer, choice.toggles, targets)) is None:
        return moving.advance(table, creature, targets[0])
    done = perform(table, creature, action, targets)
    if creature.id in table.scene.places and _has_served(table, creature, offer):
        keep(table, creature, PanelChoice(targets=choice.targets if offer.aim == "foes" else ()), used=True)
    return done


def _has_served(table: Table, before: Creature, offer: Offer) -> bool:
    """After a Rage, a Hex or an Action Surge, nobody wants another: the panel goes back to its first attack."""
    scene, name = table.scene, offer.action.name
    is_quick = offer.ability and offer.ability.takes in ("bonus", "nothing")
    has_action = (
        before.is_character and budget.is_counted(scene, before, "action") and budget.left(scene, before, "action")
    )
    return bool((is_quick and has_action) or (scene.now(before).effect(name) and not before.effect(name)))
