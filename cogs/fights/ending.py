"""Taking a fight's last action back, ending it, and its export."""

import json

import discord

from cogs.core import access
from cogs.core.replies import COLOUR, File, Reply
from cogs.core.text import bold, clip, fit, lines, mention
from cogs.fights.board import health_words, short_name
from cogs.fights.turns import call
from cogs.play.narration import narrate
from cogs.play.results import prompt, waiting_key
from cogs.play.table import Table
from db.undo import UndoStep, restore
from rules.character import career
from rules.errors import RuleError
from rules.fight import turns
from rules.fight.field import Field
from rules.fight.model import UNDO_DEPTH
from rules.names import count
from rules.play.hero import Hero


def undo(table: Table) -> Reply:
    access.require_gm(table.interaction, table.rules)
    edit, now = table.edit, table.require_field().fight
    if edit.fight_step is None:
        raise RuleError(f"There is nothing left to undo. A fight keeps its last {UNDO_DEPTH} actions.")
    step = UndoStep.read(edit.fight_step)
    edit.remove_fight_step()
    if step is None:
        return Reply("The last action's undo is damaged, so it was dropped and nothing was undone.", private=True)
    _, fight = restore(edit, step, table.user_id, "Had the fight's last action undone")
    assert fight
    table.restore(fight.but(actions=now.actions + 1))
    fight = table.require_field().fight
    reply = Reply(f"↩️ Undone: {clip(step.note, 400)}", private=step.private)
    if not fight.is_same_turn(now):
        reply.then.append(call(table))
    reply.then += [
        prompt(waiting_key(fight, key), each) for key, each in fight.waiting.items() if key not in now.waiting
    ]
    return reply


def _summary(field: Field, awarded: dict[str, int]) -> discord.Embed:
    foes, rows = field.seen(side="foes"), []
    for creature in field.seen(side="party"):
        combatant = field.fight.get(creature.id)
        assert combatant
        figures = [
            health_words(creature),
            combatant.dealt and f"dealt {combatant.dealt}",
            combatant.felled and f"felled {combatant.felled}",
            creature.id in awarded and f"{awarded[creature.id]} XR to spend",
        ]
        rows.append(" · ".join([f"**{short_name(creature.name, 100)}**", *(each for each in figures if each)]))
    down = f"{sum(each.state != 'up' for each in foes)} of {count(len(foes), 'foe')} down." if foes else ""
    title = f"🏁 The fight ends after {count(field.fight.round, 'round')}"
    return discord.Embed(title=title, description=lines(down, fit(rows, 3500)) or None, colour=COLOUR)


def end(table: Table, xr: int | None) -> Reply:
    access.require_gm(table.interaction, table.rules)
    if table.edit.fight_damaged:
        table.edit.end_fight()
        return Reply("That fight could not be read, and has been cleared away. No character was changed.")
    field = table.require_field()
    if xr and field.fight.other_game:
        raise RuleError("This game has no awards. Leave xr out; after a level, players use /character set.")
    if xr:
        career.check_award(xr)
    moved = turns.close(table.setting(), field)
    table.keep(moved.played)
    awarded = {}
    paid = set[int]()  # A player with two characters in the fight is paid for the first to join.
    for key, user_id in field.fight.characters.items():
        hero = field.heroes[key]
        if xr and user_id not in paid and not career.why_no_award(hero.character):
            paid.add(user_id)
            roster = table.roster_of(hero)
            entry = roster.entries[hero.id]
            character = roster.campaign.game.award(roster.sheet(entry.character), xr)
            roster.save(entry, character, f"Awarded {xr} XR", table.user_id)
            awarded[hero.id] = Hero(roster.sheet(character)).sheet.xr_left
    table.field = None
    summary = _summary(moved.field, awarded)
    award = (
        f"{mention(table.user_id)} awards **{xr} XR** to those who fought, to spend with `/train`." if awarded else ""
    )
    dying = [each for each in moved.field.seen(side="party") if isinstance(each, Hero) and each.state == "dying"]
    owners = [owner for each in dying if (owner := table.owner(each))]
    warnings = [
        f"🩸 {bold(e.name)} is still dying: `/deathsave`, or be healed. {mention(o)}"
        for e, o in zip(dying, owners, strict=True)
    ]
    passed = [row for row in narrate([event for event in moved.played.events if isinstance(event.who, Hero)]) if row]
    if field.fight.board:
        table.old_board = Reply("-# This fight is over.", message_id=field.fight.board)
    return Reply(
        lines(award, fit(warnings, 700), "-# A minute passes." if passed else "", fit(passed, 1000)),
        embed=summary,
        pings=owners,
    )


def export(table: Table) -> Reply:
    access.require_gm(table.interaction, table.rules)
    field = table.require_field()
    fight, combatants = field.fight, []
    for creature in field.creatures.values():
        combatant = fight.get(creature.id)
        assert combatant
        combatants.append(
            {
                "name": creature.name,
                "side": combatant.side,
                "hp": creature.hp,
                "max_hp": creature.max_hp,
                "acted": creature.id in fight.acted,
                "hidden": creature.hidden,
                "effects": [effect.name for effect in creature.effects],
                "state": creature.state,
                "initiative": combatant.initiative,
            }
        )
    document = {
        "round": fight.round,
        "turn": field.names.get(fight.turn or ""),
        "order": fight.order,
        "combatants": combatants,
    }
    data = json.dumps(document, ensure_ascii=False, indent=1).encode()
    return Reply(f"The fight in round {fight.round}, with every number.", private=True, file=File("fight.json", data))
