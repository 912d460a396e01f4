"""Taking a fight's last action back, ending it, and its export."""

import json
from collections.abc import Mapping

import discord

from cogs.core.replies import COLOUR, File, Reply
from cogs.core.text import bold, clip, escape, fit, lines, mention
from cogs.fights import awards
from cogs.fights.board import health_words, short_name
from cogs.fights.joining import tally
from cogs.fights.turns import call
from cogs.gear import loot
from cogs.play.narration import narrate
from cogs.play.prompts import prompt_in
from cogs.play.table import Table
from db.rows import NOBODY
from db.undo import UndoStep, restore
from rules.engine import turns
from rules.engine.creature import Creature
from rules.engine.events import EffectChanged, Event
from rules.engine.fight import UNDO_DEPTH
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.names import count, listing


def undo(table: Table) -> Reply:
    table.require_gm()
    edit, now = table.edit, table.fight
    if edit.fight_step is None:
        raise RuleError(f"There is nothing left to undo. A fight keeps its last {UNDO_DEPTH} actions.")
    step = UndoStep.read(edit.fight_step)
    edit.remove_fight_step()
    if step is None:
        return Reply("The last action's undo is damaged, so it was dropped and nothing was undone.", private=True)
    _, fight = restore(edit, step, table.user_id, "Had the fight's last action undone")
    assert fight
    table.open(fight.but(actions=now.actions + 1))
    table.redraw = True
    fight = table.fight
    reply = Reply(f"↩️ Undone: {clip(step.note, 400)}", private=step.private)
    if not fight.is_same_turn(now):
        reply.then.append(call(table))
    reply.then += [prompt_in(table.scene, key) for key in fight.waiting if key not in now.waiting]
    return reply


def _summary(scene: Scene, awarded: dict[str, str]) -> discord.Embed:
    foes, rows = scene.combatants("foes"), []
    for creature in scene.combatants("party"):
        combatant = scene.places[creature.id]
        figures = [
            health_words(creature),
            combatant.dealt and f"dealt {combatant.dealt}",
            combatant.felled and f"felled {combatant.felled}",
            awarded.get(creature.id),
        ]
        rows.append(" · ".join([f"**{short_name(creature.name, 100)}**", *(each for each in figures if each)]))
    down = f"{sum(each.state != 'up' for each in foes)} of {count(len(foes), 'foe')} down." if foes else ""
    title = f"🏁 The fight ends after {count(scene.require_fight().round, 'round')}"
    embed = discord.Embed(title=title, description=lines(down, fit(rows, 3500)) or None, colour=COLOUR)
    if foes and turns.is_beaten(scene, "foes"):
        treasure = "" if scene.require_fight().loot else "/gm loot lays out treasure, and "
        embed.set_footer(text=f"Next, for the GM: {treasure}/gm rest rests the party.")
    return embed


def _log(table: Table) -> None:
    """Of the foes that the players saw."""
    scene, foes = table.scene, table.scene.combatants("foes")
    if not foes:
        return
    how = "It broke off"
    if turns.is_beaten(scene, "foes"):
        how = "The party won"
    elif scene.combatants("party") and turns.is_beaten(scene, "party"):
        how = "The party lost"
    npc_owner = next((each.controller for each in foes if each.is_character), None)
    note = f"A fight against {listing(tally(foes))}. {how} after {count(table.fight.round, 'round')}."
    table.edit.log(note, npc_owner or NOBODY)


def _spoils(table: Table) -> list[Reply]:
    if not (lots := table.fight.loot):
        return []
    if turns.is_beaten(table.scene, "foes"):
        return [loot.found(table.edit, lots, table.user_id)]
    listed = fit([escape(str(lot)) for lot in lots], 1700, "; ")
    return [Reply(f"Foes still stand, so the loot was not laid out. For `/gm loot`, it was: {listed}", private=True)]


def _is_about_a_corpse(event: Event) -> bool:
    return isinstance(event, EffectChanged) and event.who.state == "dead"


def end(table: Table, given: Mapping[str, int | None]) -> Reply:
    """`given` is the award that the GM names, by its unit."""
    table.require_gm()
    if table.edit.fight_damaged:
        table.edit.end_fight()
        return Reply("That fight could not be read, and has been cleared away. No character was changed.")
    scene, fight = table.scene, table.fight
    amount, source = awards.decided(table, given)
    turns.close(scene)
    table.store()
    award, awarded, due = awards.give(table, amount, source)
    summary = _summary(scene, awarded)
    dying = {
        c.name: scene.player_of(c) or 0 for c in scene.combatants("party") if c.is_character and c.state == "dying"
    }
    warnings = [f"🩸 {bold(name)} is still dying: `/deathsave`, or be healed. {mention(dying[name])}" for name in dying]
    told = [event for event in scene.events if (event.who.is_character or event.who.owner) and not event.who.is_foe]
    passed = list(filter(None, narrate([each for each in told if not _is_about_a_corpse(each)])))
    _log(table)
    spoils = _spoils(table)
    scene.fight, table.old_board = (
        None,
        Reply("-# This fight is over.", message_id=fight.board) if fight.board else None,
    )
    return Reply(
        lines(award, fit(warnings, 600), "-# A minute passes." if passed else "", fit(passed, 750)),
        embed=summary,
        pings=[*dying.values(), *due],
        then=spoils,
    )


def _controller(scene: Scene, creature: Creature) -> str | None:
    """The character that a monster belongs to, or whose player runs it."""
    if creature.is_character or creature.controller is None:
        return None
    players_own = (each for each in scene.combatants() if each.is_character and each.controller == creature.controller)
    master = scene.master_of(creature) or next(players_own, None)
    return master.name if master else None


def export(table: Table) -> Reply:
    table.require_gm()
    fight, scene = table.fight, table.scene
    combatants = [
        {
            "name": each.name,
            "side": each.side,
            "hp": each.hp,
            "max_hp": each.max_hp,
            "acted": each.id in fight.acted,
            "hidden": each.hidden,
            "effects": [effect.name for effect in each.effects],
            "state": each.state,
            "initiative": scene.places[each.id].initiative,
            "controller": _controller(scene, each),
            "at": str(fight.map.tokens[each.id]) if fight.map else None,
        }
        for each in scene.combatants(hidden_too=True)
    ]
    turn = scene.creatures[fight.turn].name if fight.turn else None
    document = {"round": fight.round, "turn": turn, "order": fight.order, "combatants": combatants}
    data = json.dumps(document, ensure_ascii=False, indent=1).encode()
    return Reply(f"The fight in round {fight.round}, with every number.", private=True, file=File("fight.json", data))
