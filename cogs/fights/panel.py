"""The private panel with which a combatant acts. What it was last set to is kept in the fight."""

from collections.abc import Sequence

import discord

from cogs.core import actions
from cogs.core.controls import TURN_PAGE, Control, Style, button, menu, on_page, option, view
from cogs.core.replies import Reply
from cogs.core.text import bold, clip, escape, lines
from cogs.fights import deeds
from cogs.fights.board import health_words
from cogs.play.fighting import defend_controls, turn_controls, turn_token
from cogs.play.table import Table
from cogs.sheets.effect_text import effect_name
from rules.content.monsters import ROLLS_LESS
from rules.fight import turns
from rules.fight.model import Choice
from rules.fight.npc import Npc
from rules.play.creature import Creature
from rules.play.effects import held
from rules.play.hero import Hero

_WHILE_DOWN = {
    "dying": "Each turn is a **Death save**, until someone heals you or gives first aid.",
    "stable": "You are out of danger, and act again once you are healed.",
    "dead": "To play on, make another with `/character new`, then tap **Join**.",
}


def panel_id(table: Table, *arguments: object) -> str:
    return actions.FIGHT.id(table.user_id, table.require_field().fight.id, *arguments)


def _choice(table: Table, creature: Creature) -> Choice:
    combatant = table.require_field().fight.get(creature.id)
    assert combatant
    return combatant.choice


def _keep(table: Table, creature: Creature, choice: Choice) -> Choice:
    """A changed choice gets a new serial, which puts the buttons drawn for the old one out of date."""
    if choice != _choice(table, creature):
        choice = choice.but(serial=choice.serial + 1)
        table.set_choice(creature, choice)
    return choice


def _candidates(table: Table, creature: Creature, deed: deeds.Deed) -> list[Creature]:
    """The likeliest first: foes who are up, or friends who are worst off."""
    field = table.require_field()
    side = field.side_of(creature)
    alive = [each for each in field.seen() if each.state != "dead"]
    if deed.aim == "foes":
        others = [each for each in alive if each.id != creature.id]
        return sorted(others, key=lambda each: (field.side_of(each) == side, each.state != "up"))
    alive = [each for each in alive if each.id != creature.id or deed.verb != "Help"]
    return sorted(alive, key=lambda each: (field.side_of(each) != side, each.state == "up", each.id != creature.id))


def _settled(table: Table, creature: Creature) -> tuple[Choice, dict[str, deeds.Deed]]:
    """The last choice, with whatever no longer fits replaced by the likeliest."""
    choice = _choice(table, creature)
    offered = deeds.deeds(creature, choice)
    if choice.deed not in offered:
        choice = choice.but(deed=next(iter(offered)), toggles=(), targets=())
    deed = offered[choice.deed]
    possible = [] if deed.aim == "nobody" else _candidates(table, creature, deed)
    targets = tuple(key for key in choice.targets if any(each.id == key for each in possible))
    field = table.require_field()
    if not targets and possible and (deed.aim == "friends") == (field.side_of(possible[0]) == field.side_of(creature)):
        targets = (possible[0].id,)
    return _keep(table, creature, choice.but(targets=targets if deed.several else targets[:1])), offered


def _target_options(table: Table, creature: Creature, deed: deeds.Deed, choice: Choice) -> list[discord.SelectOption]:
    by_place = {each.id for each in _candidates(table, creature, deed)}
    field = table.require_field()
    first = (
        field.side_of(creature) if deed.aim == "friends" else "foes" if field.side_of(creature) == "party" else "party"
    )
    listed = sorted(
        (each for each in field.seen() if each.id in by_place), key=lambda each: field.side_of(each) != first
    )
    for_gm = table.is_gm and isinstance(creature, Npc)
    return [option(each.name, each.id, health_words(each, for_gm), each.id in choice.targets) for each in listed]


def _status(table: Table, creature: Creature) -> str:
    fight, health = table.require_field().fight, health_words(creature, True)
    figures, riders = [f"HP {health}" if creature.hp else health], []
    if isinstance(creature, Npc):
        number, damage = creature.attack().total, escape(creature.damage_roll())
        attack = f"{number - ROLLS_LESS:+}" if creature.book.is_other_game else number
        figures += [f"AC {creature.to_reach('ac', ()).total}", f"Attack {attack}", f"Damage {damage}"]
        riders = [name for name, ability in creature.monster.abilities.items() if ability.use == "on hit"]
    elif isinstance(creature, Hero) and creature.hp and not creature.sheet.scores_only:
        figures.append(f"AC {creature.defence('AC').total:+}")
    if creature.hidden:
        figures.append("hidden: a strike reveals it")
    elif creature.state in ("up", "dying"):
        whose = "your" if isinstance(creature, Hero) and table.owner(creature) == table.user_id else "its"
        now = "has acted" if creature.id in fight.acted else f"not {whose} turn"
        figures.append(f"{whose} turn" if fight.turn == creature.id else now)
    under = clip(escape(", ".join(map(effect_name, creature.effects))), 400)
    return lines(
        " · ".join([bold(creature.name), *figures]),
        under and f"-# {under}",
        f"-# After a hit, pick and use: {clip(escape(', '.join(riders)), 150)}" if riders else "",
    )


def _label(choice: Choice, deed: deeds.Deed, targets: Sequence[Creature]) -> str:
    """It names a monster's ability, and warns of a target who has dropped since it was picked."""
    ability = choice.deed.removeprefix("m:") if choice.deed.startswith("m:") else ""
    if len(targets) != 1 or deed.aim != "foes" or deed.verb == "Cast":
        return ability or deed.verb
    [target] = targets
    fallen = "" if target.state == "up" else f" ({health_words(target)})"
    verb = f"{ability or deed.verb} on" if ability or deed.verb == "Use" else deed.verb
    return f"{verb} {target.name}{fallen}"


def rows(
    table: Table, creature: Creature, turned: tuple[str, int] | None = None
) -> tuple[str, list[list[Control]], Control]:
    """The text, the menus and the button that acts. `turned` is a menu that is at another page."""
    choice, offered = _settled(table, creature)
    deed = offered[choice.deed]

    def picker(which: str, placeholder: str, options: Sequence[discord.SelectOption], most: int = 1) -> list[Control]:
        page = turned[1] if turned and turned[0] == which else None
        custom_id = panel_id(table, "pick", creature.id, which, "" if page is None else page)
        return [menu(placeholder, custom_id, options, page, most=most)] if options else []

    toggles = deeds.toggles(creature, choice.deed)
    targets = [] if deed.aim == "nobody" else _target_options(table, creature, deed, choice)
    menus = [
        picker("deed", "What to do", [option(d.label, key, d.gloss, key == choice.deed) for key, d in offered.items()])
        if len(offered) > 1
        else [],
        picker("targets", "Targets" if deed.several else "Target", targets, 25 if deed.several else 1),
        picker(
            "toggles",
            "Options",
            [option(label, key, chosen=key in choice.toggles) for key, label in toggles.items()],
            25,
        ),
    ]
    aimed_at = [table.require_field().creatures[key] for key in choice.targets]
    label, can = _label(choice, deed, aimed_at), creature.state == "up" and (deed.aim == "nobody" or bool(aimed_at))
    go = button(label, panel_id(table, "go", creature.id, choice.serial), Style.primary, can)
    return _status(table, creature), menus, go


def _may_begin(table: Table, creature: Creature) -> bool:
    field = table.require_field()
    waiting = [each.id for each in turns.yet_to_act(field)]
    return creature.id in waiting if waiting else not turns.why_not(field, creature)


def draw(table: Table, creature: Creature, turned: tuple[str, int] | None = None) -> Reply:
    text, menus, go = rows(table, creature, turned)
    field = table.require_field()
    fight, controls = field.fight, [go]
    if creature.state != "up":
        text, menus, controls = lines(text, _WHILE_DOWN[creature.state] if isinstance(creature, Hero) else ""), [], []
    if fight.turn == creature.id:
        controls += turn_controls(fight, creature)[:1] if creature.state == "dying" else []
        controls.append(button("End turn", actions.FIGHT.id(table.user_id, fight.id, "done", turn_token(fight))))
    elif fight.turn is None and fight.order == "story" and _may_begin(table, creature):
        controls.append(button("My turn", actions.FIGHT.id(table.user_id, fight.id, "mine", turn_token(fight))))
    others = [each for each in field.seen() if table.owner(each) == table.user_id and each.id != creature.id]
    switches = [option(each.name, each.id, health_words(each)) for each in others if each.state != "dead"][:25]
    switch = [menu("Act as…", panel_id(table, "as"), switches)] if switches else []
    return Reply(text, private=True, view=view(*menus, switch, [*controls, *defend_controls(fight, creature)]))


def pick(table: Table, creature: Creature, which: str, page: str, values: Sequence[str]) -> tuple[str, int] | None:
    """Keeps what was picked in a menu. Returns that menu and its page, if it has pages."""
    turn = next((int(value.removeprefix(TURN_PAGE)) for value in values if value.startswith(TURN_PAGE)), None)
    picked = tuple(value for value in values if not value.startswith(TURN_PAGE))
    choice, offered = _settled(table, creature)
    deed = offered[choice.deed]
    if which == "deed" and picked and picked[0] in offered and picked[0] != choice.deed:
        same_aim = offered[picked[0]].aim == deed.aim
        choice = choice.but(deed=picked[0], toggles=(), targets=choice.targets if same_aim else ())
    elif which == "toggles":
        choice = choice.but(toggles=tuple(key for key in deeds.toggles(creature, choice.deed) if key in picked))
    elif which == "targets" and (picked or turn is None):
        shown = {
            each.value for each in on_page(_target_options(table, creature, deed, choice), int(page) if page else None)
        }
        elsewhere = tuple(key for key in choice.targets if key not in shown and deed.several)
        choice = choice.but(targets=tuple(dict.fromkeys((*elsewhere, *picked))))
    _keep(table, creature, choice)
    if turn is not None:
        return which, turn
    return (which, int(page)) if page else None


def _standing_targets(table: Table, choice: Choice) -> list[Creature]:
    alive = {each.id: each for each in table.require_field().seen() if each.state != "dead"}
    return [alive[key] for key in choice.targets if key in alive]


def out_of_date(table: Table, creature: Creature, serial: int) -> str:
    """Why the button drawn with this serial cannot do what it showed; empty if it can."""
    choice = _choice(table, creature)
    if serial != choice.serial:
        return "That button has been used, or the panel had changed, so nothing was done."
    if choice.targets and not _standing_targets(table, choice):
        return "That target is already down or gone, so nothing was done."
    return ""


def go(table: Table, creature: Creature) -> Reply:
    """Does what the panel showed, once."""
    choice = _choice(table, creature)
    table.set_choice(creature, choice.but(serial=choice.serial + 1))
    done = deeds.perform(table, creature, choice, _standing_targets(table, choice))
    now, name = table.require_field().creatures.get(creature.id), choice.deed[2:]
    if now and choice.deed[0] in "ps" and held(now, name) and not held(creature, name):
        # After a Rage, nobody wants another: the panel goes back to the weapon.
        table.set_choice(now, Choice(serial=choice.serial + 1))
    return done
