"""Starting a fight, and who comes into it and leaves it. Commands and buttons both act through these."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence

from cogs.core.controls import view
from cogs.core.replies import Reply
from cogs.core.text import bold, escape, lines, mention
from cogs.fights.board_updates import fresh_board
from cogs.play import reactions, targets, tickets
from cogs.play.narration import narrate
from cogs.play.roll_text import bold_names
from cogs.play.table import Table
from rules.content.encounters import typed_monsters, with_stats
from rules.content.monsters import Monster
from rules.engine import holds, joining
from rules.engine.character import Hero
from rules.engine.creature import Creature
from rules.engine.fight import MAX_COMBATANTS, Fight, Order
from rules.engine.targets import named
from rules.errors import RuleError
from rules.model import Model
from rules.names import fold, listing

STARTS = "starts a fight. Players: tap **Join**, and **Act** when your turn comes."
_BETWEEN = r"(?:^|$|[,;](?: and )?| and )"
"""What stands between two names in a list."""
_MOST_KEPT = 10
"""Places in a fight that monsters leave free for the party."""


class _Joiner(Model):
    who: str


def names(creatures: Sequence[Creature]) -> str:
    whole = listing([bold(each.name) for each in creatures])
    return whole if len(whole) <= 900 else bold_names(creatures, 900)


def tally(creatures: Sequence[Creature]) -> list[str]:
    """By kind, in plain text: `Goblin ×3`."""
    kinds = Counter(each.profile.monster.short_name if each.profile.monster else each.name for each in creatures)
    return [name + f" ×{number}" * (number > 1) for name, number in kinds.items()]


def _verb(creatures: Sequence[Creature], verb: str) -> str:
    return f"{names(creatures)} {verb}{'' if creatures[1:] else 's'}"


def quietly(ack: str, public: str = "") -> Reply:
    """Discord shows a public reply's options, so what a GM typed stays in a private one."""
    return Reply(ack, private=True, then=[Reply(public)] if public else [])


def require_no_fight(table: Table) -> None:
    if table.scene.fight or table.edit.fight_damaged:
        raise RuleError("This channel has a fight already. See it with /fight show, or end it with /fight end.")


def require_same_fight(table: Table, fight_id: str) -> None:
    """For a button, which may be left from an earlier one."""
    if table.scene.fight is None or table.fight.id != fight_id:
        raise RuleError("That fight is over.")


def begin(table: Table, gm_id: int, monsters: str | None, order: Order | None = None) -> None:
    require_no_fight(table)
    order = order or table.scene.book.vocabulary.order
    table.open(Fight(id=secrets.token_hex(4), order=order, game=table.rules.game, gm=gm_id).involving(gm_id))
    if monsters:
        add_named(table, monsters)


def start(table: Table, monsters: str | None, order: Order | None) -> Reply:
    table.require_gm()
    begin(table, table.user_id, monsters, order)
    return fresh_board(table, f"{mention(table.user_id)} {STARTS}")


def _lent_and_outside(table: Table) -> Hero | None:
    """A character that is lent to the user joins once their own is in, or if they have none to bring."""
    own = table.edit.rosters[table.user_id]
    if not own.record.borrowed or (own.shown and own.party_character and own.shown.id not in table.scene.places):
        return None
    lent = (table.hero(*table.place_of(each)) for each in targets.playable(table) if each.id in own.record.borrowed)
    return next((each for each in lent if each.id not in table.scene.places and each.state != "dead"), None)


def join(table: Table, user_id: int, initiative: int | None = None) -> Reply:
    table.require_fight()
    may_be_lent = user_id == table.user_id and initiative is None
    hero = (may_be_lent and _lent_and_outside(table)) or table.of_member(user_id)
    hero.profile.require_playable()
    if table.is_npc(hero) and hero.id not in table.scene.places:
        raise RuleError(f"{hero.name} is a non-player character. Bring it in by name, with /fight add monsters:")
    watched = reactions.watch(table) if initiative is None else None
    joining.join(table.scene, hero, initiative)
    table.check_joiners(asked=True)
    answers = view(reactions.buttons(table, watched, "initiative", _Joiner(who=hero.id), stands=True))
    text = lines(*narrate(table.scene.events))
    player = table.scene.player_of(hero) or user_id
    if table.user_id in (user_id, player):
        return Reply(text, view=answers)
    return Reply(f"{mention(player)}: {text}", view=answers, pings=[player])


@reactions.replayer("initiative")
def _initiative_again(table: Table, data: str) -> Reply:
    joiner = _Joiner.model_validate_json(data)
    hero, watched = tickets.creature(table, joiner.who), reactions.watch(table)
    joining.roll_again(table.scene, hero)
    answers = reactions.buttons(table, watched, "initiative", joiner)
    return Reply(lines(*narrate(table.scene.events)), view=view(answers))


def add(
    table: Table, monsters: Sequence[Monster], hidden: bool = False, ally: bool = False, runner: int | None = None
) -> list[Creature]:
    """Returns those added."""
    if hidden and ally:
        raise RuleError("Only a foe can be hidden. Leave out hidden or ally.")
    if len(table.fight.combatants) + len(monsters) > MAX_COMBATANTS - _MOST_KEPT:
        outside = [seat for seat in table.seats if seat.user_id not in table.fight.characters.values()]
        joining.require_room(table.scene, len(monsters), min(len(outside), _MOST_KEPT - len(table.fight.characters)))
    return joining.add(table.scene, monsters, "party" if ally else "foes", hidden, user_id=runner)


def _own_npcs(table: Table, text: str) -> tuple[list[Hero], str]:
    """The user's non-player characters that a list of monsters names, and the rest of the list."""
    roster, found, rest = table.edit.rosters[table.user_id], [], fold(text)
    for entry in sorted(filter(roster.is_npc, roster.by_recency), key=lambda each: -len(each.name)):
        rest, times = re.subn(f"{_BETWEEN} ?{re.escape(fold(entry.name))} ?{_BETWEEN}", ";", rest)
        if times:
            found.append(table.hero(roster, entry))
    return found, rest.strip("; ") if found else text


def add_named(
    table: Table,
    text: str | None,
    stats: str | None = None,
    hidden: bool = False,
    ally: bool = False,
    runner: int | None = None,
) -> list[Creature]:
    """As `add`, for a list as typed. It may name the GM's own non-player characters."""
    npcs, rest = _own_npcs(table, text or "")
    if npcs and (stats or runner):
        raise RuleError(f"{npcs[0].name} has a sheet, and a GM runs it. Leave out stats and member.")
    added = add(table, typed_monsters(table.scene.book, rest, stats) if rest or not npcs else (), hidden, ally, runner)
    for each in npcs:
        each.profile.require_playable()
        joining.join(table.scene, each, side="party" if ally else "foes", hidden=hidden)
    return [table.scene.now(each) for each in (*npcs, *added)]


def arrival(added: Sequence[Creature], runner: int | None = None) -> str:
    side = "the fight" if added[0].is_foe else f"the party, run by {mention(runner)}" if runner else "the party"
    return f"{_verb(added, 'join')} {side}."


def add_typed(
    table: Table, monsters: str | None, member: int | None, stats: str | None, hidden: bool, ally: bool
) -> Reply:
    """With `stats`, the name of a summons or a companion changes its figures. Its wounds stay."""
    table.require_gm()
    scene, fight, runner = table.scene, table.fight, member if ally else None
    if not monsters and not stats:
        if member is None or hidden:
            raise RuleError("Say whom to add, as in monsters:3 goblins, ogre or member:@name")
        return join(table, member)
    brought = [each for each in named(scene, monsters or "", True) if scene.places[each.id].bound_to]
    if stats and brought:
        for each in brought:
            monster = each.profile.monster
            fight = fight.changing(
                each.id, block=with_stats(scene.book, monster, monster.short_name if monster else "", stats)
            )
        scene.recast(fight)
        return quietly(f"{names(brought)}: now {escape(stats)}.")
    added = add_named(table, monsters, stats, hidden, ally, runner)
    joined = [join(table, member)] if member and not ally else []
    reply = Reply(arrival(added, runner), pings=[runner] if runner else [])
    if hidden:
        reply = quietly(f"{names(added)}: hidden until you reveal it, or it strikes.")
    elif stats:
        figures = scene.game.stat_block(monster)[0] if (monster := added[0].profile.monster) else ""
        reply = Reply(f"Added {names(added)}: {escape(figures)}.", private=True, then=[reply])
    reply.then += joined
    return reply


def remove(table: Table, target: str) -> Reply:
    table.require_gm()
    leaving = targets.combatants(table, target)
    holds.part(table.scene, [each.id for each in leaving])
    joining.remove(table.scene, leaving)
    seen = [each for each in leaving if not each.hidden]
    freed = narrate([event for event in table.scene.events if not event.who.hidden])
    public = lines(f"{_verb(seen, 'leave')} the fight." if seen else "", *freed)
    return Reply(public) if seen == leaving else quietly(f"Removed {names(leaving)}.", public)


def reveal(table: Table, lurking: Sequence[Creature]) -> str:
    joining.reveal(table.scene, lurking)
    return f"{_verb([table.scene.now(each) for each in lurking], 'appear')}!"


def reveal_typed(table: Table, target: str) -> Reply:
    table.require_gm()
    lurking = [each for each in targets.combatants(table, target, hidden_first=True) if each.hidden]
    if not lurking:
        raise RuleError("That one is not hidden. Hidden foes are added with /fight add hidden:True")
    return quietly("Revealed.", reveal(table, lurking))
