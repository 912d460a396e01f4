"""Fights made ready in private. Each is stored as a Fight that has not begun, and that names no user."""

import secrets
from collections.abc import Callable
from dataclasses import replace

import discord

from cogs.core import access, actions
from cogs.core.choices import Choices, fitting
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, button, chosen, menu, option, turned_to, view
from cogs.core.replies import COLOUR, Reply
from cogs.core.text import bold, escape, fit, mention
from cogs.fights import joining, odds
from cogs.fights.board_updates import fresh_board
from cogs.gear import loot
from cogs.play.table import Table, at_table, look
from db.edit import Edit
from db.patches import digest
from db.rows import Document
from rules.engine.fight import Fight, Order
from rules.engine.joining import follow, roll_initiatives
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.games import game_named
from rules.names import called, clean_name, count, did_you_mean, fold, quoted, tidy

MAX_PREPARED = 200
_GONE = "That prepared fight has been deleted. /fight prepare alone lists the others."


def _key(name: str) -> str:
    return digest(fold(name))[:12]


async def _names(interaction: Interaction) -> dict[str, str]:
    """By key, and for a GM alone."""
    await access.campaign_for_gm(interaction)
    return await interaction.client.db.query.document_names(access.guild_id(interaction), "prepared")


async def names(interaction: Interaction, text: str) -> Choices:
    if not await access.is_from_gm(interaction):
        return []
    return fitting(text, (await _names(interaction)).values())


async def hint(interaction: Interaction, monsters: str | None) -> str:
    """For a GM who has typed a prepared fight's name as the monsters."""
    if not monsters or not await access.is_from_gm(interaction):
        return ""
    name = (await _names(interaction)).get(_key(tidy(monsters)))
    return f"\nFor the fight that you prepared, use /fight start prepared:{name}" if name else ""


async def _stored(interaction: Interaction, key: str) -> Document:
    await access.campaign_for_gm(interaction)
    if found := await interaction.client.db.query.document(access.guild_id(interaction), "prepared", key):
        return found
    raise RuleError(_GONE)


async def _called(interaction: Interaction, name: str) -> Document:
    every = list((await _names(interaction)).values())
    if len(found := called(name, every)) != 1:
        hint = did_you_mean(name, every) or " /fight prepare, with a name and monsters, makes one."
        raise RuleError(f"No one prepared fight is called {quoted(name)}.{hint}")
    return await _stored(interaction, _key(found[0]))


async def _ready(interaction: Interaction, stored: Document) -> tuple[Fight, int]:
    """Its non-player characters are given their owners. With how many of them are gone."""
    fight, guild_id = Fight.model_validate_json(stored.data), access.guild_id(interaction)
    gone = []
    for each in (each for each in fight.combatants if each.kind is None):
        owner_id = await interaction.client.db.query.owner(guild_id, each.id)
        roster = await access.read(interaction, owner_id) if owner_id else None
        if roster and each.id in roster.record.roles and roster.entries[each.id].status != "retired":
            fight = fight.changing(each.id, user_id=owner_id)
        else:
            gone.append(each.id)
    return fight.without(*gone), len(gone)


def _open(table: Table, fight: Fight) -> Scene:
    if fight.game != table.rules.game:
        raise RuleError(f"That fight was prepared for {game_named(fight.game).title}, which is not played here now.")
    table.load(fight.characters.values())
    table.open(fight)
    scene = table.scene
    roll_initiatives(scene)
    for owner in scene.combatants(hidden_too=True):  # With the companions that it has today.
        follow(scene, owner, [each for each in scene.companions_of(owner) if each.state != "dead"])
    return scene


def _missing(gone: int) -> str:
    return f"⚠️ Left out: {count(gone, 'non-player character')}, since deleted, retired or made a player's." * bool(gone)


async def _shown(interaction: Interaction, stored: Document, said: str = "") -> Reply:
    """What it holds, and its odds against today's party."""
    fight, gone = await _ready(interaction, stored)
    card = discord.Embed(title=escape(stored.name), description=said + _missing(gone) or None, colour=COLOUR)
    controls = [
        button("Start it here", actions.PREPARED.id(ANYONE, "start", stored.id, fight.id), Style.primary),
        button("Delete", actions.PREPARED.id(ANYONE, "ask", stored.id, fight.id), Style.danger),
    ]
    reply = Reply(private=True, embed=card, view=view(controls))
    try:
        scene = await look(interaction, lambda table: _open(table, fight.but(id="")))
        every = scene.combatants(hidden_too=True)
        listed = {
            "Foes": joining.tally([each for each in every if not each.hidden]),
            "Hidden": joining.tally([each for each in every if each.hidden]),
            "Map": [f"{fight.map.terrain.width}×{fight.map.terrain.height}"] if fight.map else [],
            "Loot": list(map(str, fight.loot)),
        }
        for name, things in listed.items():
            if things:
                card.add_field(name=name, value=fit(list(map(escape, things)), 1000, " · "), inline=False)
        return await odds.odds_of(interaction, scene, [], reply)
    except RuleError as why:
        return replace(reply, text=f"No odds: {escape(str(why))}")


async def _list(interaction: Interaction, page: int = 0) -> Reply:
    every = await _names(interaction)
    if not every:
        raise RuleError("No fight is prepared. Make one, as in /fight prepare name:Bridge monsters:3 goblins, ogre")
    options = [option(name, key) for key, name in every.items()]
    picker = menu("See, start or delete…", actions.PREPARED.id(ANYONE, "pick", "", ""), options, page)
    text = f"{count(len(every), 'prepared fight')}: {fit(list(map(bold, every.values())), 1900, ' · ')}"
    return Reply(text, private=True, view=view([picker]))


async def prepare(
    interaction: Interaction, name: str | None, monsters: str | None, hidden: str | None, treasure: str | None
) -> Reply:
    """With a name alone it shows that fight, and with nothing it lists them."""
    if not (monsters or hidden or treasure):
        return await (_shown(interaction, await _called(interaction, name)) if name else _list(interaction))
    if not name or not (monsters or hidden):
        raise RuleError("Give a name and monsters, as in /fight prepare name:Bridge monsters:3 goblins, ogre")
    title, seats = clean_name(name, "A fight's name"), await access.party(interaction)

    def keep(edit: Edit) -> None:
        table = Table(interaction, edit, seats)
        table.require_gm()
        if edit.document:
            raise RuleError(f'A fight called "{title}" is prepared already. Its name alone shows it, with Delete.')
        if edit.documents_of_kind >= MAX_PREPARED:
            raise RuleError(
                f"A campaign keeps {MAX_PREPARED} prepared fights. /fight prepare alone lists them, to delete one."
            )
        lots = loot.read(edit.campaign, treasure) if treasure else ()
        table.open(Fight(id=secrets.token_hex(4), game=table.rules.game, loot=lots))
        for text, is_hidden in ((monsters, False), (hidden, True)):
            if text:
                joining.add_named(table, text, hidden=is_hidden)
        fight = table.scene.stored_fight()
        kept = (each.but(user_id=None) for each in fight.combatants if not each.owner)
        fight = fight.but(members=(), combatants=tuple(kept))
        edit.save_document("prepared", _key(title), fight.model_dump_json(exclude_defaults=True), title, table.user_id)

    await access.edit_many(interaction, keep, [interaction.user.id], document=("prepared", _key(title)))
    said = "Prepared, and seen by GMs alone. `/fight start prepared:` begins it, as often as you like."
    return await _shown(interaction, await _stored(interaction, _key(title)), said)


async def scene_of(interaction: Interaction, name: str) -> Scene | None:
    """For autocomplete. None if the name is not that of a fight that could be started."""
    try:
        fight, _ = await _ready(interaction, await _called(interaction, name))
        return await look(interaction, lambda table: _open(table, fight.but(id="")))
    except RuleError:
        return None


async def change_map(interaction: Interaction, name: str, change: Callable[[Table], Reply]) -> Reply:
    """Runs one of the /map commands on a prepared fight, and keeps the map that it leaves."""
    stored, seats = await _called(interaction, name), await access.party(interaction)
    ready, _ = await _ready(interaction, stored)

    def keep(edit: Edit) -> Reply:
        if edit.document != stored:
            raise RuleError("That prepared fight has just been changed, so nothing was done. Try again.")
        table = Table(interaction, edit, seats)
        table.open(ready)
        reply, fight = change(table), Fight.model_validate_json(stored.data)
        if table.fight.map != fight.map:
            edit.save_document(
                "prepared", stored.id, fight.but(map=table.fight.map).model_dump_json(exclude_defaults=True)
            )
            edit.drop_unused_pictures()
        return reply

    members = [interaction.user.id, *ready.characters.values()]
    return await access.edit_many(interaction, keep, members, document=("prepared", stored.id), is_heavy=True)


async def _start(interaction: Interaction, stored: Document, monsters: str | None, order: Order | None) -> Reply:
    ready, gone = await _ready(interaction, stored)

    def begin(table: Table) -> Reply:
        table.require_gm()
        joining.require_no_fight(table)
        fight = ready.but(id=secrets.token_hex(4), order=order or table.scene.book.vocabulary.order, gm=table.user_id)
        _open(table, fight.involving(table.user_id))
        if monsters:
            joining.add_named(table, monsters)
        posted = fresh_board(table, f"{mention(table.user_id)} {joining.STARTS}")
        # Discord shows a public reply's options, and the name is the GM's secret.
        return Reply(f"Started {bold(stored.name)}. {_missing(gone)}".strip(), private=True, then=[posted])

    return await at_table(interaction, begin)


async def start(interaction: Interaction, name: str, monsters: str | None, order: Order | None) -> Reply:
    return await _start(interaction, await _called(interaction, name), monsters, order)


@actions.PREPARED
async def _tap(interaction: Interaction, verb: str, key: str, fight_id: str) -> Reply:
    if (page := turned_to(interaction)) is not None:
        return replace(await _list(interaction, page), replaces=True)
    stored = await _stored(interaction, chosen(interaction) or key)
    if verb == "pick":
        return await _shown(interaction, stored)
    if Fight.model_validate_json(stored.data).id != fight_id:  # Another has been given its name.
        raise RuleError(_GONE)
    if verb == "start":
        return await _start(interaction, stored, None, None)
    if verb == "ask":
        controls = [
            button("Delete it", actions.PREPARED.id(ANYONE, "delete", key, fight_id), Style.danger),
            button("Keep", actions.DISMISS.id(ANYONE)),
        ]
        return Reply(f"Delete {bold(stored.name)}? That cannot be undone.", private=True, view=view(controls))

    def delete(edit: Edit) -> Reply:
        if edit.document != stored:
            raise RuleError(_GONE)
        edit.remove_document()
        edit.drop_unused_pictures()
        return Reply(f"Deleted {bold(stored.name)}.", replaces=True)

    return await access.edit_many(interaction, delete, document=("prepared", key))
