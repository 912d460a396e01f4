"""Starting a fight, and who comes into it and leaves it. Commands and buttons both act through these."""

import secrets
from collections.abc import Sequence

from cogs.core import access
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, fit, lines, mention
from cogs.fights.boards import fresh_board
from cogs.play.table import Table
from rules.content.monsters import Monster
from rules.errors import RuleError
from rules.fight import joining
from rules.fight.field import Field
from rules.fight.model import Fight, Order
from rules.fight.npc import Npc
from rules.games import game_named
from rules.names import listing
from rules.play.creature import Creature


def names(creatures: Sequence[Creature]) -> str:
    whole = listing([bold(each.name) for each in creatures])
    return whole if len(whole) <= 900 else fit([bold(each.name) for each in creatures], 900, ", ")


def _verb(creatures: Sequence[Creature], verb: str) -> str:
    return f"{names(creatures)} {verb}{'' if creatures[1:] else 's'}"


def quietly(ack: str, public: str = "") -> Reply:
    """Discord shows a public reply's options, so what a GM typed stays in a private one."""
    return Reply(ack, private=True, then=[Reply(public)] if public else [])


def new_field(table: Table, gm_id: int, order: Order | None = None) -> Field:
    usual: Order = "story" if table.rules.xr else "initiative"
    fight = Fight(id=secrets.token_hex(4), order=order or usual, game=table.rules.game, gm=gm_id)
    return Field(table.book, fight.involving(gm_id), {})


def start(table: Table, monsters: str | None, order: Order | None) -> Reply:
    access.require_gm(table.interaction, table.rules)
    if table.field or table.edit.fight_damaged:
        raise RuleError("This channel has a fight already. See it with /fight show, or end it with /fight end.")
    field = new_field(table, table.user_id, order)
    table.field = joining.add(field, joining.typed_monsters(field.book, monsters) if monsters else (), table.rng)
    return fresh_board(table, f"{mention(table.user_id)} starts a fight. Players: tap **Join**, then **Act**.")


def join(table: Table, user_id: int, initiative: int | None = None) -> Reply:
    table.require_field()
    hero = table.of_member(user_id)
    table.enlist(hero, initiative, asked=True)
    text = lines(*table.remarks)
    if user_id == table.user_id:
        return Reply(text)
    return Reply(f"{mention(user_id)}: {text}", pings=[user_id])


def add(
    table: Table, monsters: Sequence[Monster], hidden: bool, ally: bool, runner: int | None = None
) -> list[Creature]:
    """Returns those added."""
    before = table.require_field()
    if hidden and ally:
        raise RuleError("Only a foe can be hidden. Leave out hidden or ally.")
    table.field = joining.add(before, monsters, table.rng, "party" if ally else "foes", hidden, user_id=runner)
    added = [each for key, each in table.field.creatures.items() if key not in before.creatures]
    if before.fight.order == "initiative":
        added.sort(key=lambda each: (each.name.rstrip("0123456789"), len(each.name), each.name))
    return added


def arrival(added: Sequence[Creature], runner: int | None = None) -> str:
    side = "the fight" if added[0].veiled else f"the party, run by {mention(runner)}" if runner else "the party"
    return f"{_verb(added, 'join')} {side}."


def _restat(table: Table, npcs: Sequence[Npc], stats: str) -> Reply:
    for npc in npcs:
        table.field = joining.restat(table.require_field(), npc, stats)
    return quietly(f"{names(npcs)}: now {escape(stats)}.")


def add_typed(
    table: Table, monsters: str | None, member: int | None, stats: str | None, hidden: bool, ally: bool
) -> Reply:
    access.require_gm(table.interaction, table.rules)
    field = table.require_field()
    if not monsters and not stats:
        if member is None or hidden:
            raise RuleError("Say whom to add, as in monsters:3 goblins, ogre or member:@name")
        return join(table, member)
    bound = {each.id for each in field.fight.combatants if each.bound_to}
    brought = [each for each in field.called(monsters or "", True) if isinstance(each, Npc) and each.id in bound]
    if stats and brought:
        return _restat(table, brought, stats)
    runner = member if ally else None
    added = add(table, joining.typed_monsters(field.book, monsters, stats), hidden, ally, runner)
    joined = join(table, member) if member and not ally else None
    if hidden:
        reply = quietly(f"{names(added)}: hidden until you reveal it, or it strikes.")
    else:
        told = Reply(arrival(added, runner), pings=[runner] if runner else [])
        first = added[0]
        figures = (
            f": {escape(game_named(field.fight.game).stat_block(first.monster)[0])}" if isinstance(first, Npc) else ""
        )
        reply = Reply(f"Added {names(added)}{figures}.", private=True, then=[told]) if stats else told
    reply.then += [joined] if joined else []
    return reply


def remove(table: Table, target: str) -> Reply:
    access.require_gm(table.interaction, table.rules)
    field, leaving = table.require_field(), table.combatants(target)
    table.field = joining.remove(field, [each.id for each in leaving])
    seen = [each for each in leaving if not each.hidden]
    public = f"{_verb(seen, 'leave')} the fight." if seen else ""
    return Reply(public) if seen == leaving else quietly(f"Removed {names(leaving)}.", public)


def reveal(table: Table, lurking: Sequence[Creature]) -> str:
    table.field = joining.reveal(table.require_field(), [each.id for each in lurking])
    return f"{_verb([table.field.creatures[each.id] for each in lurking], 'appear')}!"


def reveal_typed(table: Table, target: str) -> Reply:
    access.require_gm(table.interaction, table.rules)
    lurking = [each for each in table.combatants(target, hidden_first=True) if each.hidden]
    if not lurking:
        raise RuleError("That one is not hidden. Hidden foes are added with /fight add hidden:True")
    return quietly("Revealed.", reveal(table, lurking))
