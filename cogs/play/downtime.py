"""The whole party resting, and time going by."""

from dataclasses import replace

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.replies import Reply, listed
from cogs.core.text import bold, escape, mention
from cogs.core.undo import undoable_by_gm
from cogs.play.change_text import in_brief
from cogs.play.table import Table
from db.edit import Edit
from rules.content import durations
from rules.engine import rest
from rules.engine.character import Hero
from rules.engine.events import EffectChanged, Event, Rested
from rules.errors import RuleError


def require_at_peace(table: Table, hero: Hero) -> None:
    if hero.id in table.place_of(hero)[0].fighting:
        raise RuleError(f"{hero.name} is in a fight, and nobody rests in one. A GM ends it with /fight end.")


def _everyone(table: Table) -> list[Hero]:
    """The party. One that is not its player's active character goes unnamed."""
    found = []
    for roster in table.edit.rosters.values():
        entry = roster.party_character
        if entry and entry.is_readable and entry.character.build.scores:
            found.append(
                hero := replace(
                    table.hero(roster, entry), name=entry.name if roster.is_active(entry) else "A character"
                )
            )
            table.scene.put(hero)
    return found


def _rows(table: Table) -> list[str]:
    """That a character rests is said only if it is news."""
    table.store()
    by_creature: dict[str, list[Event]] = {}
    for event in table.scene.events:
        if not (isinstance(event, EffectChanged) and event.is_moot):
            by_creature.setdefault(event.who.id, []).append(event)
    rows = []
    for key, own in by_creature.items():
        now, news = table.scene.creatures[key], [e for e in own if not (isinstance(e, Rested) and e.who is e.before)]
        if said := (in_brief(now, news) or in_brief(now, own))[:1000]:
            rows.append(f"{bold(now.name)} {escape(said)}.")
    return rows


async def rest_party(interaction: Interaction, kind: str, hit_dice: int | None) -> Reply:
    def take(edit: Edit) -> Reply:
        table, words, able, reasons = Table(interaction, edit), edit.campaign.book.vocabulary, [], []
        length = words.rest(kind)
        if hit_dice:
            table.scene.game.character.check_hit_dice(length, hit_dice)
        for hero in _everyone(table):
            try:
                require_at_peace(table, hero)
                rest.check_rest(hero, length)
                able.append(hero)
            except RuleError as why:
                reasons.append(str(why))
        if not able:
            raise RuleError(
                f"Nobody rests. {reasons[0]}" if reasons else "Nobody here has an active character to rest."
            )
        left_out = [f"⚠️ {escape(why)}" for why in reasons]
        rest.rest(table.scene, able, length, hit_dice)
        hours = "an hour" if length == "pause" else "eight hours"
        heading = f"{mention(table.user_id)} calls a **{words.rests[length]}** of {hours}."
        return undoable_by_gm(interaction, edit, "the party's rest", listed(heading, [*_rows(table), *left_out]))

    return await access.edit_everyone(interaction, take)


async def pass_time(interaction: Interaction, time: str) -> Reply:
    rounds = durations.typed_rounds(time, interaction.client.rng)
    if rounds is None:
        raise RuleError("Say how much time passes, such as 10 minutes.")

    def elapse(edit: Edit) -> Reply:
        table = Table(interaction, edit)
        everyone = _everyone(table)
        heroes = [hero for hero in everyone if hero.id not in table.place_of(hero)[0].fighting]
        rest.pass_time(table.scene, heroes, rounds)
        fighting = ["-# For those in a fight, only its rounds pass."] if len(heroes) < len(everyone) else []
        heading = f"{mention(table.user_id)} lets **{durations.duration_text(rounds)}** pass."
        reply = listed(heading, [*(_rows(table) or ["Nothing ends."]), *fighting])
        return undoable_by_gm(interaction, edit, "the passing of time", reply)

    return await access.edit_everyone(interaction, elapse)
