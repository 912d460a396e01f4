"""The whole party resting, and time going by."""

from cogs.core import access
from cogs.core.client import Interaction
from cogs.core.replies import Reply, listed
from cogs.core.text import bold, escape, mention
from cogs.core.undo import undoable_by_gm
from cogs.play.change_text import in_brief
from cogs.play.table import Table
from db.edit import Edit
from db.roster import Roster
from rules.content import durations
from rules.errors import RuleError
from rules.play import resting
from rules.play.events import Rested
from rules.play.hero import Hero
from rules.play.scene import Played, Setting


def require_at_peace(roster: Roster, hero: Hero) -> None:
    if hero.id in roster.fighting:
        raise RuleError(f"{hero.name} is in a fight, and nobody rests in one. A GM ends it with /fight end.")


def _everyone(table: Table) -> list[Hero]:
    """The party. One that is not its player's active character goes unnamed."""
    found = []
    for roster in table.edit.rosters.values():
        entry = roster.party_character
        if entry and entry.is_readable and entry.character.build.scores:
            hero = table.hero(roster, entry)
            found.append(hero if roster.is_active(entry) else hero.called("A character"))
    return found


def _rows(table: Table, played: Played) -> list[str]:
    table.keep(played)
    rows = []
    for own in played.by_creature().values():
        news = [event for event in own if not (isinstance(event, Rested) and event.kind == "pause")] or own
        if said := in_brief(own[-1].who, news)[:1000]:
            rows.append(f"{bold(own[-1].who.name)} {escape(said)}.")
    return rows


async def rest_party(interaction: Interaction, kind: str, hit_dice: int | None) -> Reply:
    def rest(edit: Edit) -> Reply:
        other_game = not edit.campaign.rules.xr
        length = resting.find_rest(kind, other_game)
        resting.check_hit_dice(length, hit_dice, other_game)
        table, able, left_out = Table(interaction, edit), [], []
        for hero in _everyone(table):
            try:
                require_at_peace(table.roster_of(hero), hero)
                resting.check_rest(hero, length)
            except RuleError as why:
                left_out.append(f"⚠️ {escape(str(why))}")
            else:
                able.append(hero)
        if not able and not left_out:
            raise RuleError("Nobody here has an active character to rest.")
        played = resting.rest(Setting(interaction.client.rng), able, length, hit_dice)
        heading = (
            f"{mention(table.user_id)} calls a **{resting.rest_name(length, other_game)}** "
            f"of {'an hour' if length == 'pause' else 'eight hours'}."
        )
        return undoable_by_gm(
            interaction, edit, "the party's rest", listed(heading, [*_rows(table, played), *left_out])
        )

    return await access.edit_everyone(interaction, rest)


async def pass_time(interaction: Interaction, time: str) -> Reply:
    rounds = durations.typed_rounds(time, interaction.client.rng)
    if rounds is None:
        raise RuleError("Say how much time passes, such as 10 minutes.")

    def elapse(edit: Edit) -> Reply:
        table = Table(interaction, edit)
        everyone = _everyone(table)
        heroes = [hero for hero in everyone if hero.id not in table.roster_of(hero).fighting]
        rows = _rows(table, resting.pass_time(Setting(interaction.client.rng), heroes, rounds))
        fighting = ["-# For those in a fight, only its rounds pass."] if len(heroes) < len(everyone) else []
        heading = f"{mention(table.user_id)} lets **{durations.duration_text(rounds)}** pass."
        reply = listed(heading, [*(rows or ["Nothing ends."]), *fighting])
        return undoable_by_gm(interaction, edit, "the passing of time", reply)

    return await access.edit_everyone(interaction, elapse)
