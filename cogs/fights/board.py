"""The board: one message that shows a fight as the players may see it."""

import discord

from cogs.core.controls import Style, view
from cogs.core.replies import COLOUR, Reply
from cogs.core.text import clip, escape
from cogs.play.turn_buttons import defend_controls, fight_button, must_answer, turn_token
from rules.character.effect import Effect
from rules.content.durations import MINUTE, duration_text
from rules.engine import turns
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.fight import Side
from rules.engine.scene import Scene

_ROOM = 5400
"""For the rows, of an embed's 6,000."""
_FIELD = 1024
_BAR = 6
_FALLEN = {"dying": "🩸", "stable": "💤", "dead": "💀"}
_SIDES: dict[Side, str] = {"party": "Party", "foes": "Foes"}


def health_words(creature: Creature, for_gm: bool = False) -> str:
    """In plain text, and for a foe, in words unless a GM alone reads it."""
    if creature.is_foe:
        return f"{creature.hp}/{creature.max_hp}" if for_gm else creature.look
    if creature.state != "up":
        return "down" if not creature.is_character else creature.state
    temporary = f" +{creature.health.temporary}" if creature.health.temporary else ""
    return f"{creature.hp}/{creature.max_hp}{temporary}" if creature.max_hp else "no hit points"


def _light(creature: Creature) -> str:
    """It tells no more of a foe than the word beside it."""
    if creature.state != "up":
        return "⚫" if not creature.is_character else _FALLEN[creature.state]
    return "🟢" if creature.hp == creature.max_hp else "🔴" if 2 * creature.hp <= creature.max_hp else "🟡"


def _health(creature: Creature, with_bar: bool) -> str:
    if creature.state == "dying" and creature.is_character:
        return f"dying {'✅' * creature.health.successes}{'❌' * creature.health.failures}".strip()
    if creature.is_foe or creature.state != "up" or not creature.max_hp or not with_bar:
        return health_words(creature)
    full = max(1, _BAR * creature.hp // creature.max_hp)
    return f"{'▰' * full}{'▱' * (_BAR - full)} {health_words(creature)}"


def _effect(bearer: Creature, effect: Effect) -> str:
    if bearer.profile.stats.source("immune", effect.name.lower()):
        return f"{effect.title} (immune)"
    if effect.rounds is None or effect.rounds > 10 * MINUTE:
        return effect.title
    left = duration_text(effect.rounds) if effect.rounds < 2 else f"{effect.rounds} rounds"
    return f"{effect.title} ({left})"


def short_name(name: str, limit: int) -> str:
    """Escaped, and cut in the middle, since its end may be all that tells it from another."""
    whole = escape(name)
    return whole if len(whole) <= limit else clip(escape(name[:-4]), limit - 8) + escape(f"_{name[-4:]}")[2:]


def _row(scene: Scene, creature: Creature, room: int, place: str) -> str:
    """Bold for those who are still to act in this round."""
    fight, combatant, dead = scene.require_fight(), scene.places[creature.id], creature.state == "dead"
    mark = "▶️" if creature.id == fight.turn and not dead else _light(creature)
    order = "" if combatant.initiative is None else f" `{combatant.initiative:>2}`"
    acted = creature.id in fight.acted and not dead
    health, style = _health(creature, room > 150) + " ✓" * acted, "~~" if dead else "" if acted else "**"
    notes = ["🛡️ to defend"] * must_answer(fight, creature) + [_effect(creature, e) for e in creature.effects]
    health += place
    name = short_name(creature.name, max(24, min(170, room - len(health) - (50 if notes else 20))))
    row = f"{mark}{order} {style}{name}{style} · {health}"
    if notes and not dead:
        row += "\n╰ " + clip(escape(", ".join(notes)), min(room, 600) - len(row) - 4)
    return row


def _up_next(scene: Scene) -> str:
    if not scene.require_fight().turns_begun:
        to_add = "" if scene.combatants("foes") else "The GM button adds foes. "
        return f"{to_add}When all have joined, the GM taps Next turn."
    waiting = turns.yet_to_act(scene)
    return f"Up next: {waiting[0].name}" if waiting else f"Up next: round {scene.require_fight().round + 1}"


def board(scene: Scene) -> Reply:
    fight, seen = scene.require_fight(), scene.combatants()
    field = Battlefield.of(scene)
    places = {each.id: f" · {field.space(each).corner}" for each in field.in_sight()} if field else {}
    acting = scene.creatures.get(fight.turn or "")
    title = f"Round {fight.round}" + (f" · {short_name(acting.name, 170)}'s turn" if acting else "")
    embed = discord.Embed(title=f"⚔️ {title}", colour=COLOUR).set_footer(text=_up_next(scene))
    if fight.order == "story":
        groups = {name: scene.combatants(side) for side, name in _SIDES.items()}
    else:
        groups = {"Initiative": seen}
    for name, creatures in groups.items():
        values = [""]
        for row in (_row(scene, each, _ROOM // len(seen) - 1, places.get(each.id, "")) for each in creatures):
            if len(values[-1]) + len(row) >= _FIELD:
                values.append("")
            values[-1] += f"\n{row}"
        for number, value in enumerate(values):
            empty = "None in sight." if name == "Foes" else "Nobody yet: tap **Join**."
            embed.add_field(name="\u200b" if number else name, value=value.strip() or empty, inline=False)
    controls = [
        fight_button(fight, "Act", "act", style=Style.primary),
        fight_button(fight, "Join", "join", style=Style.success),
        fight_button(fight, "Next turn", "next", turn_token(fight)),
        fight_button(fight, "GM", "gm"),
    ]
    return Reply(embed=embed, view=view([*controls, *defend_controls(fight)]))
