"""What each of a fight's buttons and menus does. Its id names the fight, a verb, and the verb's arguments."""

from collections.abc import Callable

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import all_chosen, chosen, is_on_private_message, turned_to
from cogs.core.replies import Reply
from cogs.core.text import lines
from cogs.fights import awards, ending, gm_panel, joining, map_commands, moving, newcomers, panel, suggesting, turns
from cogs.fights.board import board
from cogs.fights.panel import Turned
from cogs.maps.showing import view_of, with_map
from cogs.play.perform import perform
from cogs.play.table import Table, at_table
from cogs.play.turn_buttons import turn_token
from rules.engine.creature import Creature
from rules.engine.movement import opportunity_attack
from rules.engine.turns import of_player
from rules.errors import RuleError

_Verb = Callable[..., Reply]
_VERBS: dict[str, _Verb] = {}


class _TurnMovedOn(RuleError):
    pass


def _verb(name: str, gm: bool = False) -> Callable[[_Verb], _Verb]:
    def register(act: _Verb) -> _Verb:
        def checked(table: Table, *arguments: str) -> Reply:
            if gm:
                table.require_gm()
            return act(table, *arguments)

        _VERBS[name] = checked
        return act

    return register


@actions.FIGHT
async def _tap(interaction: Interaction, fight_id: str, verb: str, *arguments: str) -> Reply:
    def tap(table: Table) -> Reply:
        joining.require_same_fight(table, fight_id)
        return _VERBS[verb](table, *arguments)

    try:
        return await at_table(interaction, tap, fight_step=verb == "undo")
    except _TurnMovedOn:  # The board itself may be behind, if the bot was killed before it could draw.
        access.fight_changed(interaction, interaction.channel_id or 0)
        raise


def _present(table: Table, key: str | None) -> Creature | None:
    return table.scene.creatures[key] if key and key in table.scene.places else None


def _combatant(table: Table, key: str) -> Creature:
    creature = _present(table, key)
    if creature is None or (creature.hidden and not table.is_gm):
        raise RuleError("That one is no longer in the fight.")
    table.require_control(creature)
    return creature


def _same_turn(table: Table, token: str) -> None:
    if token != turn_token(table.fight):
        raise _TurnMovedOn("The turn has moved on since that button was sent, so nothing was changed.")


def _turned(table: Table, which: str) -> Turned:
    page = turned_to(table.interaction)
    return None if page is None else (which, page)


def _panel(table: Table, creature: Creature | None, turned: Turned = None) -> Reply:
    """A GM runs monsters from the GM's panel."""
    creature = _present(table, creature.id) if creature else None
    if creature and (creature.is_character or not table.is_gm):
        return panel.draw(table, creature, turned)
    if not table.is_gm:
        return Reply("That one has left the fight.", private=True)
    return gm_panel.draw(table, creature if creature and creature.state == "up" else gm_panel.likeliest(table), turned)


def _in_place(drawn: Reply, *then: Reply) -> Reply:
    drawn.replaces, drawn.then = True, list(then)
    return drawn


def _afresh(table: Table, creature: Creature | None, warning: str) -> Reply:
    """A panel stays open while others play, so one that is out of date is drawn again."""
    drawn = _panel(table, creature)
    drawn.text = lines(f"⚠️ {warning}", drawn.text)
    return _in_place(drawn)


def _none_begun_since(table: Table, token: str) -> bool:
    """A GM who means to begin the next turn still does, though a player has ended theirs meanwhile."""
    return turn_token(table.fight) in (token, f"{token}-")


@_verb("join")
def _join(table: Table) -> Reply:
    return newcomers.offer(table) or joining.join(table, table.user_id)


@_verb("act")
def _act(table: Table, key: str = "") -> Reply:
    """On a turn's message it names the one whose turn it is. To anyone else it gives their own panel."""
    mine, named = of_player(table.scene, table.user_id), _present(table, key or table.fight.turn)
    if named and (table.plays(named) or (table.is_gm and (key or not mine))):
        return _panel(table, named if key or named.controller is None or table.plays(named) else None)
    if mine or table.is_gm:
        return _panel(table, mine[0] if mine else None)
    if offered := newcomers.offer(table):
        return offered
    joined = joining.join(table, table.user_id)
    drawn = _panel(table, of_player(table.scene, table.user_id)[0])
    drawn.then.append(joined)
    return drawn


@_verb("as")
def _switch(table: Table) -> Reply:
    return _in_place(_panel(table, _combatant(table, chosen(table.interaction))))


@_verb("pick")
def _pick(table: Table, key: str, which: str, page: str) -> Reply:
    creature = _combatant(table, key)
    if table.is_gm and chosen(table.interaction) == panel.SUGGEST:
        return _suggest(table, key)
    return _in_place(_panel(table, creature, panel.pick(table, creature, which, page, all_chosen(table.interaction))))


@_verb("go")
def _go(table: Table, key: str, serial: str) -> Reply:
    creature = _combatant(table, key)
    done = panel.go(table, creature, int(serial))
    return _afresh(table, creature, done) if isinstance(done, str) else _in_place(_panel(table, creature), done)


@_verb("walk")
def _walk(table: Table, key: str) -> Reply:
    return moving.chooser(table, _combatant(table, key))


@_verb("react")
def _react(table: Table, key: str, target_key: str, turn: str, left_at: str = "") -> Reply:
    """An opportunity attack."""
    creature, target = _combatant(table, key), _present(table, target_key)
    if int(turn) != table.fight.turns_begun or target is None or table.fight.map is None:
        raise RuleError("The turn has moved on, so that attack can no longer be made.")
    return perform(table, creature, opportunity_attack(creature)[0].but(left_at=left_at), [target])


@_verb("next")
def _next(table: Table, token: str) -> Reply:
    _same_turn(table, token)
    return turns.next_turn(table)


@_verb("mine")
def _mine(table: Table, token: str) -> Reply:
    _same_turn(table, token)
    return turns.next_turn(table, as_player=True)


@_verb("done")
def _done(table: Table, token: str) -> Reply:
    """End turn, on a panel: the panel has served."""
    _same_turn(table, token)
    return _in_place(Reply("-# Turn ended."), turns.next_turn(table))


@_verb("save")
def _death_save(table: Table, token: str) -> Reply:
    _same_turn(table, token)
    return turns.death_save(table)


@_verb("look")
def _look(table: Table) -> Reply:
    """A private copy of the board as it stands, to save scrolling up."""
    copy = Reply(embed=board(table.scene).embed, private=True)
    return with_map(copy, table.interaction, view_of(table.scene))


@_verb("due")
def _due(table: Table) -> Reply:
    return turns.defences_due(table)


@_verb("gm", gm=True)
def _gm(table: Table) -> Reply:
    """With no foe yet, the first thing to do is to add one."""
    is_empty = all(each.is_character and not each.is_foe for each in table.scene.combatants(hidden_too=True))
    return gm_panel.adding(table, "", "") if is_empty and not table.fight.turns_begun else _panel(table, None)


@_verb("back", gm=True)
def _back(table: Table) -> Reply:
    return _in_place(_panel(table, None))


@_verb("run", gm=True)
def _run(table: Table, key: str) -> Reply:
    turned = _turned(table, "run")
    return _in_place(_panel(table, _present(table, key if turned else chosen(table.interaction)), turned))


@_verb("suggest", gm=True)
def _suggest(table: Table, key: str) -> Reply:
    said = suggesting.suggest(table, creature := _combatant(table, key))
    drawn = _panel(table, creature)
    drawn.text = lines(said, drawn.text)
    return _in_place(drawn)


@_verb("give", gm=True)
def _give(table: Table, key: str, token: str) -> Reply:
    if turned := _turned(table, "give"):
        return _in_place(_panel(table, _present(table, key), turned))
    if not _none_begun_since(table, token):
        return _afresh(table, None, "The turn had moved on, so nothing was changed.")
    called = turns.next_turn(table, _combatant(table, chosen(table.interaction)))
    return _in_place(_panel(table, None), called)


@_verb("pass", gm=True)
def _pass(table: Table, token: str) -> Reply:
    if not _none_begun_since(table, token):
        return _afresh(table, None, "The turn had moved on, so nothing was changed.")
    called = turns.next_turn(table)
    return _in_place(_panel(table, None), called)


@_verb("undo", gm=True)
def _undo(table: Table, actions_so_far: str) -> Reply:
    if int(actions_so_far) != table.fight.actions:
        return _afresh(table, None, "More has happened since, so nothing was undone. Undo takes back the latest.")
    undone = ending.undo(table)
    return _in_place(_panel(table, None), undone)


@_verb("adding", gm=True)
def _adding(table: Table, rating: str, place: str) -> Reply:
    return _in_place(gm_panel.adding(table, rating, place))


@_verb("rating", gm=True)
def _rating(table: Table, rating: str) -> Reply:
    turned = _turned(table, "rating")
    return _in_place(gm_panel.adding(table, rating if turned else chosen(table.interaction), "", turned))


@_verb("monster", gm=True)
def _monster(table: Table, rating: str) -> Reply:
    turned = _turned(table, "monster")
    return _in_place(gm_panel.adding(table, rating, "" if turned else chosen(table.interaction), turned))


@_verb("add", gm=True)
def _add(table: Table, rating: str, place: str, side: str, serial: str) -> Reply:
    listed = gm_panel.by_rating(table).get(rating, [])
    if int(serial) != table.fight.serial or int(place) >= len(listed):
        return _in_place(gm_panel.adding(table, rating, place, said="⚠️ The fight had changed, so nothing was added."))
    added = joining.add(table, [listed[int(place)]], side == "hidden", side == "ally")
    drawn = gm_panel.adding(table, rating, place, said=f"Added {joining.names(added)}.")
    return _in_place(drawn) if side == "hidden" else _in_place(drawn, Reply(joining.arrival(added)))


@_verb("map", gm=True)
def _add_map(table: Table, rating: str, place: str) -> Reply:
    if table.fight.map:
        return _in_place(gm_panel.adding(table, rating, place, said="⚠️ The fight has a map already."))
    map_commands.lay_a_room(table)
    said = "The board now has a map. `/map new` takes another size, or your own picture."
    return _in_place(gm_panel.adding(table, rating, place, said=said))


@_verb("reveal", gm=True)
def _reveal(table: Table, rating: str) -> Reply:
    if turned := _turned(table, "reveal"):
        return _in_place(gm_panel.adding(table, rating, "", turned))
    return _show(table, chosen(table.interaction))


@_verb("show", gm=True)
def _show(table: Table, key: str) -> Reply:
    lurking = _combatant(table, key)
    if not lurking.hidden:
        raise RuleError(f"{lurking.name} has been revealed already.")
    said = joining.reveal(table, [lurking])
    return _in_place(_panel(table, lurking), Reply(said))


@_verb("ending", gm=True)
def _ending(table: Table, _: str) -> Reply:
    asking = gm_panel.ending(table, awards.earned(table))
    return _in_place(asking) if is_on_private_message(table.interaction) else asking


@_verb("award", gm=True)
def _award(table: Table) -> Reply:
    return _in_place(gm_panel.ending(table, int(chosen(table.interaction))))


@_verb("finish", gm=True)
def _finish(table: Table, amount: str) -> Reply:
    return _in_place(Reply("-# Fight ended."), ending.end(table, {awards.unit(table): int(amount)}))
