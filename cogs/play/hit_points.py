"""Hit points: /hp, /deathsave and /rest."""

from discord.ext import commands

from cogs.core.access import User
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.dice_text import working
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply
from cogs.play import completion, death_saves, targets
from cogs.play.commands import TARGET, WHO
from cogs.play.downtime import require_at_peace
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from rules.engine import manual, rest
from rules.engine.character import CharacterProfile, Hero, names_a_number
from rules.errors import RuleError

_MEMBER = "GM: another member's active character"
_GM_REST = "To rest the whole party, use /gm rest. For one character, name it, as in who:Vex"


def _whose(table: Table, member: User | None, for_a_gm: str = "") -> Hero:
    if member is None or member.id == table.user_id:
        return table.actor(for_a_gm)
    table.require_gm()
    return table.of_member(member.id)


def _character(
    table: Table, member: User | None, who: str | None, otherwise: str, for_a_gm: str = targets.NAME_WHO
) -> Hero:
    """`otherwise` ends the refusal for a creature that is no character."""
    if member and who:
        raise RuleError("Both member and who are given. Use one of them.")
    hero = targets.acting(table, who) if who else _whose(table, member, for_a_gm)
    if not isinstance(hero.profile, CharacterProfile):
        raise RuleError(f"{hero.name} is not a character, and {otherwise}.")
    return table.hero(*table.place_of(hero))


class HitPoints(commands.Cog, description="Hit points"):
    @autocomplete(target=completion.targets)
    @command(
        "Take damage or heal.",
        change="-7 or -2d6 fire is damage, +2d4+2 is healing; also =10 and full",
        temporary="Gain, or lose, temporary hit points",
        member=_MEMBER,
        target=TARGET,
    )
    async def hp(
        self,
        interaction: Interaction,
        change: Text,
        temporary: bool = False,
        member: User | None = None,
        target: Text | None = None,
    ) -> Reply:
        def apply(table: Table) -> Reply:
            if member and target:
                raise RuleError("Both a member and a target are given. Use one of them.")
            whom = targets.find(table, target) or [_whose(table, member, "Say whose hit points, as in target:Vex")]
            if not target:
                _whose(table, member).profile.require_playable()
            typed = _whose(table, member).profile.with_numbers(change) if names_a_number(change) else change
            rolled = manual.change_hit_points(table.scene, whom, typed, temporary, table.is_gm)
            return conclude(
                table, f"Rolled **{rolled.total}**: {working(rolled)}" if rolled.dice else "", undo="by hand"
            )

        return await at_table(interaction, apply)

    @autocomplete(who=completion.who)
    @command("Roll a death save, at 0 hit points.", member=_MEMBER, who=WHO)
    async def deathsave(self, interaction: Interaction, member: User | None = None, who: Text | None = None) -> Reply:
        def roll(table: Table) -> Reply:
            hero = _character(table, member, who, "rolls no death saves")
            hero.profile.require_playable()
            return conclude(table, controls=death_saves.roll(table, hero))

        return await at_table(interaction, roll)

    @autocomplete(kind=completion.rests, who=completion.who)
    @command(
        "Rest: a short one spends Hit Dice to heal, and a long one brings Hit Dice back.",
        kind="short (a pause) or long (a respite)",
        hit_dice="How many to spend in a short rest; 1 if left out",
        member=_MEMBER,
        who="A character lent to you. GM: any character",
    )
    async def rest(
        self,
        interaction: Interaction,
        kind: Text,
        hit_dice: int | None = None,
        member: User | None = None,
        who: Text | None = None,
    ) -> Reply:
        def take(table: Table) -> Reply:
            hero = _character(
                table, member, who, "takes no rest of its own. A companion rests with its owner", _GM_REST
            )
            length = hero.profile.words.rest(kind)
            require_at_peace(table, hero)
            rest.check_rest(hero, length, hit_dice)
            rest.rest(table.scene, [hero], length, hit_dice)
            return conclude(table)

        return await at_table(interaction, take)
