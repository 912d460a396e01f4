"""The private panel with which a combatant acts. What it was last set to is kept in the fight."""

import math
import random
from collections.abc import Sequence
from contextlib import suppress

from cogs.core import actions
from cogs.core.components import MenuOption
from cogs.core.controls import Control, Style, button, menu, on_page, option, turned_to, view
from cogs.core.replies import Reply
from cogs.core.text import bold, clip, escape, lines
from cogs.fights import moving
from cogs.fights.board import health_words
from cogs.play.perform import move_and, perform
from cogs.play.table import Table
from cogs.play.turn_buttons import defend_controls, turn_controls, turn_token
from cogs.sheets.ability_text import ability_words
from cogs.sheets.effect_text import effect_name
from rules.engine import budget, play, turns
from rules.engine.actions import ASK, Action, Offer, Question
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.fight import PanelChoice
from rules.errors import RuleError
from rules.forecast.tactics import Tactics

Turned = tuple[str, int] | None
"""A menu that is at another page than its first, with that page."""
_SUGGESTING_TRIES = 6
"""Few, since a tap waits for them."""
SUGGEST, _TOGETHER = "?", "k:"
_ADVANCE, _WALK = "a:", "v:"
_MOVES = {
    _ADVANCE: Offer(moving.DASH, "🏃 Close in", "As near to the target as it gets, with a Dash", "Close in on"),
    _WALK: Offer(moving.DASH, "👣 Move", "Pick a square on the map", "Pick a square", "nobody"),
}
"""A GM's panel has no room for another button."""
_WHILE_DOWN = {
    "dying": "Each turn is a **Death save**, until someone heals you or gives first aid.",
    "stable": "You are out of danger, and act again once you are healed.",
    "dead": "To play on, tap **New character** on your `/sheet`, or use `/character new`. Then tap **Join**.",
}


def panel_id(table: Table, *arguments: object) -> str:
    return actions.FIGHT.id(table.user_id, table.fight.id, *arguments)


def page_of(turned: Turned, which: str) -> int | None:
    return turned[1] if turned and turned[0] == which else None


def _choice(table: Table, creature: Creature) -> PanelChoice:
    return (table.fight.get(creature.id) or table.scene.places[creature.id]).choice


def _keep(table: Table, creature: Creature, choice: PanelChoice, used: bool = False) -> PanelChoice:
    """A changed or used choice gets a new serial, which puts the buttons drawn for the old one out of date."""
    if used or choice != _choice(table, creature):
        choice = choice.but(serial=_choice(table, creature).serial + 1)
        table.scene.fight = table.fight.changing(creature.id, choice=choice)
    return choice


def _all_offers(table: Table, creature: Creature, chosen: Action | None = None) -> dict[str, Offer]:
    """A monster's first is offered again for all of its kind."""
    found = play.offers(creature, chosen)
    if table.fight.map and not creature.is_character:
        found = found | _MOVES
    kin = [] if creature.is_character else [each for each in play.kin(table.scene, creature) if table.controls(each)]
    if not kin or not found:
        return found
    (key, first), many = next(iter(found.items())), len(kin) + 1
    action = first.action.but(together=tuple(each.id for each in kin))
    together = Offer(
        action,
        f"👥 All {many} together",
        "They share the targets out, and take one turn",
        f"All {many} strike",
        several=True,
    )
    return {key: first, _TOGETHER: together} | found


def _offers(table: Table, creature: Creature, choice: PanelChoice) -> dict[str, Offer]:
    """A toggle, such as a tier, may change whom the chosen one reaches."""
    plain = _all_offers(table, creature)
    is_varied = choice.toggles and choice.offer in plain
    return _all_offers(table, creature, plain[choice.offer].action.toggled(choice.toggles)) if is_varied else plain


def _candidates(table: Table, creature: Creature, offer: Offer) -> list[Creature]:
    """Those on the side that it is meant for come first."""
    with_self = offer.aim == "friends" and not (offer.ability and offer.ability.others_only)
    alive = [
        each for each in table.scene.combatants() if each.state != "dead" and (with_self or each.id != creature.id)
    ]
    if field := Battlefield.of(table.scene, creature):
        known = {each.id for each in (alive if creature.is_foe else field.in_sight())}
        alive.sort(key=lambda c: field.feet(field.space(creature), field.space(c)) if c.id in known else math.inf)
    return [] if offer.aim == "nobody" else sorted(alive, key=lambda each: not _is_meant(creature, offer, each))


def _is_meant(creature: Creature, offer: Offer, target: Creature) -> bool:
    return (target.side == creature.side) == (offer.aim == "friends")


def _settled(table: Table, creature: Creature) -> tuple[PanelChoice, dict[str, Offer]]:
    """The last choice, or where that no longer fits, the likeliest: a foe who is up, or a friend who is not."""
    choice = _choice(table, creature)
    offers = _offers(table, creature, choice)
    if choice.offer not in offers:
        choice = choice.but(offer=next(iter(offers)), toggles=(), targets=())
    offer = offers[choice.offer]
    possible = _candidates(table, creature, offer)
    targets = tuple(key for key in choice.targets if any(each.id == key for each in possible))
    if not targets and (meant := [each for each in possible if _is_meant(creature, offer, each)]):
        targets = (min(meant, key=lambda c: ((c.state == "up") == (offer.aim == "friends"), c.id != creature.id)).id,)
    return _keep(table, creature, choice.but(targets=targets if offer.several else targets[:1])), offers


def _target_options(table: Table, creature: Creature, offer: Offer, choice: PanelChoice) -> list[MenuOption]:
    for_gm, listed = table.is_gm and not creature.is_character, _candidates(table, creature, offer)
    away = _how_far(table, creature, listed)
    return [
        option(each.name, each.id, health_words(each, for_gm) + away.get(each.id, ""), each.id in choice.targets)
        for each in listed
    ]


def _how_far(table: Table, creature: Creature, others: Sequence[Creature]) -> dict[str, str]:
    """On a map, what follows each one's health in a menu."""
    if (field := Battlefield.of(table.scene, creature)) is None:
        return {}
    known, own = {each.id for each in (others if creature.is_foe else field.in_sight())}, field.space(creature)
    return {
        each.id: f" · {field.feet(own, field.space(each))} ft away" if each.id in known else " · out of sight"
        for each in others
        if each.id != creature.id
    }


def _gloss(table: Table, creature: Creature, offer: Offer) -> str:
    monster, name = creature.profile.monster, offer.action.name
    own = monster.abilities.get(name) if monster else None
    numbers = ability_words(creature.profile.words, monster, own) if monster and own else ""
    pool, left = budget.pool_of(name, ability) if (ability := own or offer.ability) else "", ""
    if pool in creature.profile.pools:
        left = f"{budget.left(table.scene, creature, pool) or 'none'} left"
    return " · ".join(filter(None, [left, numbers, offer.gloss]))


def _turn_left(table: Table, creature: Creature) -> str:
    """In a game that counts them."""
    scene, parts = (
        table.scene,
        [key for key in budget.TURN if key != "legendary" or creature.profile.pools.get(key, (0,))[0]],
    )
    marks = (
        f"{'●' * budget.left(scene, creature, key) or '○'} {budget.TURN[key]}"
        for key in parts
        if budget.is_counted(scene, creature, key)
    )
    feet = (
        [f"{budget.feet_left(scene, creature)} ft"]
        if table.fight.map or budget.is_counted(scene, creature, "action")
        else []
    )
    return " · ".join([*marks, *feet])


def _slots_left(table: Table, creature: Creature) -> str:
    """`Slots: 1 ●●○ · 2 ●○`, for one who has any."""
    marks = []
    for name, pool in creature.profile.pools.items():
        if "slot" in name.split():
            left = budget.left(table.scene, creature, name)
            marks.append(f"{name.replace('slot', '').strip()} {'●' * left}{'○' * (pool.most - left)}")
    return f"Slots: {' · '.join(marks)}" if marks else ""


def _status(table: Table, creature: Creature) -> str:
    fight, health, monster = table.fight, health_words(creature, True), creature.profile.monster
    figures = [f"HP {health}" if creature.hp else health]
    shown = ("AC", "Attack", "Damage") if monster else ("AC",) if creature.hp else ()
    figures += [
        f"{name} {escape(value) if name == 'Damage' else value}"
        for name, value in creature.profile.figures().items()
        if name in shown
    ]
    if creature.hidden:
        figures.append("hidden: a strike reveals it")
    elif creature.state in ("up", "dying"):
        whose = "your" if creature.is_character and table.plays(creature) else "its"
        now = "has acted" if creature.id in fight.acted else f"not {whose} turn"
        figures.append(f"{whose} turn" if table.scene.has_turn(creature) else now)
    under = clip(escape(", ".join(map(effect_name, creature.effects))), 400)
    return lines(
        " · ".join([bold(creature.name), *figures]),
        _turn_left(table, creature) if creature.state == "up" else "",
        _slots_left(table, creature) if creature.state == "up" else "",
        under and f"-# {under}",
    )


def _label(offer: Offer, targets: Sequence[Creature]) -> str:
    """It warns of a target who has dropped since it was picked."""
    if len(targets) != 1 or offer.aim != "foes" or offer.action.kind == "cast" or offer.action.together:
        return offer.verb
    fallen = "" if targets[0].state == "up" else f" ({health_words(targets[0])})"
    return f"{offer.verb}{' on' if offer.ability else ''} {targets[0].name}{fallen}"


def _on_the_map(
    table: Table, creature: Creature, offer: Offer, toggles: Sequence[str], targets: Sequence[Creature]
) -> Action:
    """The action, with the walk that brings its target into reach, or with its area to be shown first."""
    action = offer.action.toggled(toggles)
    if not table.fight.map or creature.state != "up":
        return action
    if offer.ability and offer.ability.shape:
        return action.but(at=ASK)
    question = _tried(table, creature, action, targets)
    return action.but(move_to=question.move_to) if question else action


def _tried(table: Table, creature: Creature, action: Action, targets: Sequence[Creature]) -> Question | None:
    """What an action would stop at. Nothing is changed, and none of the table's dice are used."""
    trial = table.scene.copy()
    trial.rng = random.Random(0)
    with suppress(RuleError):
        return play.act(trial, creature, action, targets)
    return None


def _is_possible(table: Table, creature: Creature, offer: Offer, targets: Sequence[Creature]) -> bool:
    """On a map, this turn. An area must be able to catch one of the targets."""
    question = _tried(table, creature, offer.action, targets[:1])
    is_an_area = offer.ability and offer.ability.shape
    return question is None or question.about != "overrule" or bool(question.move_to and not is_an_area)


def rows(table: Table, creature: Creature, turned: Turned = None) -> tuple[str, list[list[Control]], Control]:
    """The text, the menus and the button that acts."""
    choice, offers = _settled(table, creature)
    offer = offers[choice.offer]

    def picker(which: str, placeholder: str, options: Sequence[MenuOption], most: int = 1) -> list[Control]:
        page = page_of(turned, which)
        custom_id = panel_id(table, "pick", creature.id, which, "" if page is None else page)
        return [menu(placeholder, custom_id, options, page, most=most)] if options else []

    listed = [
        option(each.label, key, _gloss(table, creature, each), key == choice.offer) for key, each in offers.items()
    ]
    if table.is_gm and not creature.is_character and listed[1:]:
        listed.append(option("💡 Suggest", SUGGEST, "What the forecast would do"))
    toggles = [
        option(each.label, key, chosen=key in choice.toggles)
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
    elif can and (action := _on_the_map(table, creature, offer, choice.toggles, targets)).move_to:
        label = move_and(action)
    return (
        _status(table, creature),
        menus,
        button(label, panel_id(table, "go", creature.id, choice.serial), Style.primary, can),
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
    others = [each for each in scene.combatants() if table.plays(each) and each.id != creature.id]
    switches = [option(each.name, each.id, health_words(each)) for each in others if each.state != "dead"][:25]
    switch = [menu("Act as…", panel_id(table, "as"), switches)] if switches else []
    return Reply(text, private=True, view=view(*menus, switch, [*controls, *defend_controls(fight, creature)]))


def pick(table: Table, creature: Creature, which: str, page: str, values: Sequence[str]) -> Turned:
    """Keeps what was picked in a menu."""
    turn = turned_to(table.interaction)
    picked = tuple(values)
    choice, offers = _settled(table, creature)
    offer = offers[choice.offer]
    if which == "offer" and picked and picked[0] in offers and picked[0] != choice.offer:
        choice = choice.but(
            offer=picked[0], toggles=(), targets=choice.targets if offers[picked[0]].aim == offer.aim else ()
        )
        if choice.offer == _TOGETHER:
            foes = (each for each in table.scene.combatants() if each.side != creature.side and each.state == "up")
            choice = choice.but(targets=tuple(each.id for each in foes)[:24])
    elif which == "toggles":
        choice = choice.but(toggles=tuple(key for key in creature.profile.toggles(offer.action) if key in picked))
    elif which == "targets" and (picked or turn is None):
        shown = {
            each.value for each in on_page(_target_options(table, creature, offer, choice), int(page) if page else None)
        }
        elsewhere = tuple(key for key in choice.targets if key not in shown and offer.several)
        choice = choice.but(targets=tuple(dict.fromkeys((*elsewhere, *picked))))
    _keep(table, creature, choice)
    return (which, turn) if turn is not None else (which, int(page)) if page else None


def go(table: Table, creature: Creature, serial: int) -> Reply | str:
    """Does what the panel showed, once; or says why that cannot be done."""
    choice, alive = (
        _choice(table, creature),
        {each.id: each for each in table.scene.combatants() if each.state != "dead"},
    )
    offer, targets = (
        _all_offers(table, creature).get(choice.offer),
        [alive[key] for key in choice.targets if key in alive],
    )
    if serial != choice.serial or offer is None:
        return "That button has been used, or the panel had changed, so nothing was done."
    if choice.targets and not targets:
        return "That target is already down or gone, so nothing was done."
    _keep(table, creature, choice, used=True)
    if choice.offer in _MOVES:
        return moving.advance(table, creature, targets[0]) if targets else moving.chooser(table, creature)
    done = perform(table, creature, _on_the_map(table, creature, offer, choice.toggles, targets), targets)
    name = offer.action.name
    if creature.id in table.scene.places and table.scene.now(creature).effect(name) and not creature.effect(name):
        _keep(table, creature, PanelChoice(), used=True)  # After a Rage, nobody wants another: back to the weapon.
    return done


def suggest(table: Table, creature: Creature) -> str:
    """Sets the panel to what the forecast would do now, and says so."""
    scene = table.scene.copy()
    scene.rng, scene.fight = random.Random(table.interaction.id), table.fight.but(map=None)
    field = Battlefield.of(table.scene, creature)
    standing = [each for each in scene.combatants() if each.state == "up"]
    friends, foes = ([each for each in standing if (each.side == creature.side) == own] for own in (True, False))
    tactics = Tactics(scene, _SUGGESTING_TRIES)
    foes = tactics.in_order(scene, creature, foes) if foes else []
    if field:
        foes.sort(key=lambda each: field.feet(field.space(creature), field.space(each)))
    for offer, targets in tactics.choices(scene, creature, friends, foes) if foes else ():
        if field and not _is_possible(table, creature, offer, targets):
            continue
        key = next(key for key, each in play.offers(creature).items() if each.label == offer.label)
        _keep(
            table, creature, _choice(table, creature).but(offer=key, toggles=(), targets=tuple(c.id for c in targets))
        )
        return "💡 Suggested below. Confirm it, or change it."
    if field and foes and not creature.is_character:
        _keep(table, creature, _choice(table, creature).but(offer=_ADVANCE, toggles=(), targets=(foes[0].id,)))
        return "💡 Nobody is in reach, so it should close in. Confirm that below, or change it."
    return "There is nothing for it to do."
