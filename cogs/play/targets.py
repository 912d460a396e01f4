"""Whom a typed name means: someone in the channel's fight, a member's active character, `me`, or the party."""

import re
from collections.abc import Callable, Iterable, Sequence

from cogs.play.table import Table
from rules.engine.actions import Action
from rules.engine.battlefield import Battlefield
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
from rules.engine.grid.squares import Square, square_named
from rules.engine.targets import named, partly_named
from rules.errors import RuleError
from rules.names import called, did_you_mean, fold, listing, quoted, split_names, tidy, words

MAX_TARGETS = 50
NAME_WHO = "Say whom you mean, as in who:Vex"
ME = ("me", "myself", "self")
_PARTY = ("party", "the party", "allies")
_SEVERAL = frozenset({"and", "all", "everyone", "everybody"})
_MENTION = re.compile(r"<@!?([0-9]{1,18}|[1-8][0-9]{18})>")


class _UnknownName(RuleError):
    """Its advice is for a `target`."""


def party(table: Table, of: Creature | None = None) -> list[Creature]:
    """A character's side of the fight, or else every member's active character that has scores and is alive."""
    if of and of.id in table.scene.places:
        return [each for each in table.scene.combatants(table.scene.now(of).side) if each.state != "dead"]
    if len(table.seats) > MAX_TARGETS:
        raise RuleError(f"This campaign has over {MAX_TARGETS} characters. Name those that you mean as the target.")
    table.load(seat.user_id for seat in table.seats)
    rosters = (table.edit.rosters[seat.user_id] for seat in table.seats)
    heroes = (table.hero(roster, roster.shown) for roster in rosters if roster.shown and not roster.record.away)
    return [hero for hero in heroes if hero.profile.sheet.build.scores and hero.state != "dead"]


def _players_of(table: Table, text: str, whole: bool) -> list[int]:
    """Of two characters of one name, the asker means the other."""
    names = called(text, [seat.name for seat in table.seats])
    players = [
        s.user_id
        for s in table.seats
        if s.name in names and (not whole or words(s.name) == words(text) or fold(s.name) == fold(text))
    ]
    return [each for each in players if each != table.user_id] or players


def _member(table: Table, text: str) -> int | None:
    """`me` is the asker. A character who is called that is named in quotes."""
    if mentioned := _MENTION.fullmatch(text):
        return int(mentioned[1])
    if fold(text) not in ME:
        return None
    namesakes = [each.controller for each in named(table.scene, text, table.is_gm)] or _players_of(table, text, True)
    if set(namesakes) - {table.user_id}:
        other = next(each for each in ME if each != fold(text))
        raise RuleError(
            f'Somebody here is called {tidy(text)}. Name that one in quotes, "{tidy(text)}", or yourself as {other}.'
        )
    return table.user_id


def _one_kind(found: list[Creature]) -> list[Creature]:
    """Part of a name may mean all of a kind, and not two different ones."""
    if len({each.profile.monster.short_name if each.profile.monster else each.id for each in found}) > 1:
        raise RuleError(f"Say which: {listing([each.name for each in found[:8]], 'or')}.")
    return found


def _companions(table: Table, text: str, of_everyone: bool) -> list[Creature]:
    """By its whole name: one of the user's own, or else of any member's active character."""
    if of_everyone and len(table.seats) <= MAX_TARGETS:
        table.load(seat.user_id for seat in table.seats)
    for user_id, roster in table.edit.rosters.items():
        entry = roster.active if user_id == table.user_id else roster.shown if of_everyone else None
        if entry and entry.is_readable and any(words(each.name) == words(text) for each in entry.character.companions):
            own = table.scene.companions_of(table.hero(roster, entry))
            return [each for each in own if each.companion and words(each.companion.name) == words(text)]
    return []


def _own_npcs(table: Table, text: str) -> list[Creature]:
    """A GM's non-player characters that are called so, in a fight or not."""
    roster = table.edit.rosters[table.user_id]
    own = {each.name: each for each in roster.by_recency if table.is_gm and roster.is_npc(each) and each.is_readable}
    return [table.hero(roster, own[name]) for name in called(text, own)]


def _meant(table: Table, text: str) -> int | list[Creature]:
    """A member's id, or creatures. A whole name comes before part of one."""
    if found := _member(table, text) or named(table.scene, text, table.is_gm):
        return found
    players = _players_of(table, text, whole=True)
    if not players and (own := _companions(table, text, of_everyone=False)):
        return own
    if not players and fold(text) in _PARTY:
        return party(table)
    if not players and (fighting := partly_named(table.scene, text, table.is_gm)):
        return _one_kind(fighting)
    first, *more = players or _players_of(table, text, whole=False) or [0]
    if more:
        raise RuleError(f"{len(more) + 1} characters are called {tidy(text)}. Mention its player, as in target:@name")
    if not first and (anothers := _companions(table, text, of_everyone=True)):
        return anothers
    if not first and (villains := _own_npcs(table, text)):
        return _one_kind(villains)
    if not first:
        seen = [each.name for each in table.scene.combatants(hidden_too=table.is_gm)]
        hint = did_you_mean(text, [*seen, *(seat.name for seat in table.seats)])
        if not hint and not _SEVERAL.isdisjoint(words(text)):
            hint = " For several, put commas between their names, or use target:party."
        elif not hint and not seen:
            hint = " To roll at a foe outside a fight, leave the target out."
        raise _UnknownName(
            f"Nobody here is called {quoted(text)}.{hint} "
            f"Name {'someone in the fight, ' if seen else ''}a member's active character, or use target:me"
        )
    return first


def _names(text: str, is_name: Callable[[str], object]) -> list[str]:
    names = split_names(_MENTION.sub(r",\g<0>,", text), lambda name: bool(is_name(name)))
    if not 1 <= len(names) <= MAX_TARGETS:
        raise RuleError(f"Name 1 to {MAX_TARGETS} targets, separated by commas, as in target:me")
    return names


def _distinct(table: Table, found: Iterable[Creature]) -> list[Creature]:
    distinct = list({each.id: each for each in found}.values())
    table.discreet |= any(map(table.is_offstage, distinct))
    return distinct


def _living(found: list[Creature]) -> list[Creature]:
    """A name for several, such as `goblins`, leaves out the dead, unless all are."""
    return [each for each in found if each.state != "dead"] or found


def find(table: Table, text: str | None) -> list[Creature]:
    """Several are separated by commas."""
    return _distinct(table, _as_named(table, text))


def _as_named(table: Table, text: str | None) -> list[Creature]:
    """One that is named twice comes twice."""
    if text is None:
        return []
    names = _names(text, lambda name: named(table.scene, name, table.is_gm) or _players_of(table, name, whole=True))
    meant = [_meant(table, name) for name in names]
    table.load(each for each in meant if isinstance(each, int))
    found = [one for each in meant for one in ([table.of_member(each)] if isinstance(each, int) else _living(each))]
    for each in found:
        if isinstance(each.profile, CharacterProfile):
            each.profile.require_playable()
    return found


def combatants(table: Table, text: str, hidden_first: bool = False) -> list[Creature]:
    """As `find`, among those in the fight."""
    scene, characters, found = table.scene, table.fight.characters, list[Creature]()
    for name in _names(text, lambda name: named(scene, name, table.is_gm)):
        if member := _member(table, name):
            meant = [scene.creatures[key] for key, user_id in characters.items() if user_id == member]
            meant = [each for each in meant if table.is_gm or not each.hidden]
        else:
            meant = named(scene, name, table.is_gm, hidden_first) or _one_kind(partly_named(scene, name, table.is_gm))
        if not meant:
            hint = did_you_mean(name, [each.name for each in scene.combatants(hidden_too=table.is_gm)])
            raise RuleError(f"Nobody in this fight is called {quoted(name)}.{hint or ' Pick one as you type.'}")
        found += meant
    return _distinct(table, found)


def _one(found: Sequence[Creature]) -> Creature:
    if len(found) != 1:
        raise RuleError(f"Name one: {listing([each.name for each in found[:8]] or ['nobody fits that'], 'or')}.")
    return found[0]


def combatant(table: Table, text: str) -> Creature:
    return _one(combatants(table, text))


def playable(table: Table) -> list[Creature]:
    """What the user plays: their active character, those lent to them, and whatever they run in the fight.

    A GM's own characters all count, active or not.
    """
    own = table.edit.rosters[table.user_id]
    table.load(own.record.borrowed.values())
    seats = [(own, entry) for entry in own.by_recency[: None if table.is_gm else 1]]
    for key, owner_id in own.record.borrowed.items():
        owner = table.edit.rosters[owner_id]
        if owner.record.lent.get(key) == table.user_id and key in owner.entries:
            seats.append((owner, owner.entries[key]))
    found: list[Creature] = [each for each in table.scene.combatants(hidden_too=table.is_gm) if table.plays(each)]
    found += [table.hero(roster, entry) for roster, entry in seats if entry.is_readable and entry.status != "retired"]
    found += [each for owner in found for each in table.scene.companions_of(owner) if table.plays(each)]
    return list({each.id: each for each in found}.values())


def acting(table: Table, who: str | None) -> Creature:
    """The creature that a command's `who` names, or without one the user's character. A GM may name anyone."""
    if who is None:
        return table.actor(NAME_WHO)
    own = {each.name: each for each in playable(table)}
    meant = [own[name] for name in called(who, own)]
    whole = [each for each in meant if words(each.name) == words(who)]
    is_anothers = not whole and (named(table.scene, who, table.is_gm) or _players_of(table, who, whole=True))
    try:
        first = _one(whole or (meant if meant and not is_anothers else find(table, who)))
    except _UnknownName:
        others = [each.name for each in table.scene.combatants(hidden_too=True)] if table.is_gm else []
        hint = did_you_mean(who, [*own, *others]) or " Pick one from the list as you type, or leave who out."
        raise RuleError(f"Nobody here is called {quoted(who)}.{hint}") from None
    if not table.controls(first):
        raise RuleError(
            f"You do not play {first.name}. A GM can act for anyone, and a player can lend with /character lend."
        )
    table.discreet |= first.hidden
    return first


def square_or_combatant(table: Table, text: str) -> Square | Creature:
    """On the fight's map. A whole name comes before a square that is typed the same."""
    terrain = Battlefield(table.scene).terrain
    is_a_square = square_named(text) and not named(table.scene, text, table.is_gm)
    return terrain.square(text) if is_a_square else combatant(table, text)


def aim(
    table: Table, actor: Creature, action: Action, target: str | None, at: str | None
) -> tuple[Action, list[Creature]]:
    """A command's action and its targets, by its `target` and its `at`."""
    action, every = _placed(table, actor, action, at), _as_named(table, target)
    found = _distinct(table, every)
    return action.but(shares=tuple(each.id for each in every)) if len(every) > len(found) else action, found


def _placed(table: Table, actor: Creature, action: Action, at: str | None) -> Action:
    """With a command's `at`: a square, or someone whose place the user knows."""
    if at is None:
        return action
    if (field := Battlefield.of(table.scene, actor)) is None:
        raise RuleError(f"at is for a fight with a map, and {actor.name} is in none here. Name a target instead.")
    place = square_or_combatant(table, at)
    if isinstance(place, Creature) and not table.is_gm and not field.is_in_sight(place):
        raise RuleError(f"{place.name} is out of sight. Name a square instead.")
    if isinstance(place, Creature):
        own = field.space(place)
        place = own.corner.plus(own.side // 2, own.side // 2)
    return action.but(at=str(place))


def gives_away(table: Table, actor: Creature, at: str | None) -> bool:
    """Discord shows a command's options. Whether those would tell a hidden one's name, or an unseen foe's square."""
    field = Battlefield.of(table.scene, actor) if at and actor.is_foe else None
    return actor.hidden or bool(field and not field.is_in_sight(table.scene.now(actor)))
