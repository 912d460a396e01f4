"""An area shown on the map before it is used, with controls that move it."""

from cogs.core import actions
from cogs.core.controls import Style, button, menu, option, view
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, fit, lines
from cogs.maps.showing import view_of, with_map
from cogs.play.table import Table
from rules.engine import aiming
from rules.engine.actions import Question
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.grid.areas import Area
from rules.errors import RuleError

LOOK = "look "
"""Before a square in a control's id: it shows the area there, and does nothing."""
_NUDGES = {"◀": (-1, 0), "▲": (0, -1), "▼": (0, 1), "▶": (1, 0)}


def preview(table: Table, actor: Creature, question: Question, ticket: str, at: str = "") -> Reply:
    """At the suggested square, unless `at` is another."""
    if (field := Battlefield.of(table.scene, actor)) is None:
        raise RuleError(f"{actor.name} is no longer on a map, so nothing was done.")
    area, aim = Area.of(question.shape, question.feet), field.terrain.square(at or question.action.at)
    known = field.known_to(actor)
    reason = aiming.why_not_there(field, actor, area, question.feet, aim)
    region = aiming.squares_of(field, actor, area, aim)
    caught = aiming.caught_in(field, region, known)
    foes, friends = ([bold(c.name) for c in caught if (c.side == actor.side) == own] for own in (False, True))

    def control(answer: object) -> str:
        return actions.CHOOSE.id(table.user_id, ticket, answer)

    nudges = [
        button(arrow, control(f"{LOOK}{aim.plus(*step)}"))
        for arrow, step in _NUDGES.items()
        if aim.plus(*step) in field.terrain.whole
    ]
    others = [each for each in known if each.id != actor.id][:24]
    places = {str(field.space(each).corner): each.name for each in others} | {question.action.at: "The best aim"}
    options = [option(name, f"{LOOK}{square}", square) for square, name in reversed(places.items())]
    where = "" if area.kind == "emanation" else f" {'towards' if area.from_user else 'at'} {aim}"
    text = lines(
        f"{bold(question.text)}: a {area}{where}.",
        f"Foes in it: {fit(foes, 700, ', ') or 'none in sight'}.",
        f"⚠️ Friends in it: {fit(friends, 700, ', ')}." if friends else "",
        f"⚠️ {escape(reason)}" if reason else "",
    )
    go = button("Cast" if question.action.kind == "cast" else "Use it", control(aim), Style.primary, not reason)
    rows = [[menu("Aim at…", control(""), options)], [*nudges, go]] if where else [[go]]
    shown = view_of(table.scene, table.is_gm and actor.is_foe, region)
    return with_map(Reply(text, True, view=view(*rows)), table.interaction, shown)
