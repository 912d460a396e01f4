"""/gm: the game master's tools."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from discord.ext import commands

from cogs.building import approval, completion, retiring
from cogs.core import access, actions, choices
from cogs.core.access import User
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, Style, button, view
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply, listed
from cogs.core.text import bold, escape, lines, mention
from cogs.core.undo import undoable_by_gm
from cogs.fights import asking
from cogs.fights.completion import rolls_to_ask
from cogs.gear import loot
from cogs.gm import dropping
from cogs.play import downtime
from cogs.play.completion import rests
from cogs.play.completion import targets as complete_targets
from cogs.sheets.advice import at_zero
from db.edit import Edit
from db.entry import Entry
from db.roster import Roster
from rules.character import ability_rolls, career
from rules.errors import RuleError
from rules.games import game_of, text_of
from rules.names import listing

_AWARD_EXAMPLES = {"xr": 5, "xp": 300, "level": 2}
_WHOSE = {"member": "Whose character", "character": "Which; the one in /party if left out"}


def _to_approve(roster: Roster) -> Entry | None:
    """One that is in play already cannot be meant."""
    return next((entry for entry in roster.by_recency if entry.status == "submitted"), None)


def _to_reopen(roster: Roster) -> Entry | None:
    """A member who has just retired a character, or asked for its approval, means that one."""
    return roster.active if roster.active and roster.active.status != "draft" else roster.party_character


async def _on_character(
    interaction: Interaction,
    member: User,
    name: str | None,
    act: Callable[[Roster, Entry], Reply],
    meant: Callable[[Roster], Entry | None] = lambda roster: roster.party_character,
) -> Reply:
    """Acts on the character named, else the one that is `meant`, else the active one."""

    def change(roster: Roster) -> Reply:
        access.require_gm(interaction, roster.rules)
        entry = (None if name else meant(roster)) or roster.find(name, yours=False)
        reply = act(roster, entry)
        reply.private |= not roster.is_active(entry)
        return reply

    return await access.edit(interaction, change, member.id)


async def _on_members(
    interaction: Interaction,
    member: User | None,
    act: Callable[[Roster], str | None],
    report: Callable[[Edit, list[str]], Reply],
) -> Reply:
    """Acts on one member or on all, in one transaction. `report` gets a line for each who was affected."""

    def change(edit: Edit) -> Reply:
        access.require_gm(interaction, edit.campaign.rules)
        return report(edit, [line for roster in edit.rosters.values() if (line := act(roster))])

    if member:
        return await access.edit_many(interaction, change, [member.id])
    return await access.edit_everyone(interaction, change)


class GameMaster(commands.GroupCog, name="gm", description="The game master's tools"):
    @autocomplete(character=choices.characters)
    @command(
        "GM: award Experience Rolls, or in 5e, experience points or a level.",
        xr="How many Experience Rolls",
        member="To whom; everyone if left out",
        character=_WHOSE["character"],
        xp="In 5e, experience points for each",
        level="In 5e, the level that they reach, as a milestone",
    )
    async def award(
        self,
        interaction: Interaction,
        xr: int | None = None,
        member: User | None = None,
        character: Text | None = None,
        xp: int | None = None,
        level: int | None = None,
    ) -> Reply:
        gm_id, unnamed, due = interaction.user.id, [], []
        given = {unit: amount for unit, amount in {"xr": xr, "xp": xp, "level": level}.items() if amount is not None}
        unit, amount = next(iter(given.items()), ("", 0))
        what = f"level {amount}" if unit == "level" else f"{amount} {unit.upper()}"

        def award(roster: Roster) -> str | None:
            if character and not member:
                raise RuleError("Name the member too, so that it is clear whose character that is.")
            entry = roster.find(character, yours=False) if character else roster.party_character
            if entry is None:
                return None
            name = access.public_name(roster, entry)
            if not member and (why := career.why_no_award(entry.character) if entry.is_readable else "is damaged"):
                return f"⚠️ {name} {why}, and was skipped"
            before = roster.sheet(entry.character)
            game = roster.campaign.game
            awarded = game.award_level(before, amount) if unit == "level" else game_of(before).award(before, amount)
            roster.save(entry, awarded, f"Awarded {what}", gm_id)
            text = text_of(roster.sheet(awarded))
            has = text.after_award()
            due.extend([roster.user_id] if unit != "xr" and text.unspent() else [])
            if roster.is_active(entry):
                return f"{name}: {has}"
            unnamed.append(f"{mention(roster.user_id)}'s {bold(entry.name)}: {has}")
            return f"{name}, which is not the active one"

        def report(edit: Edit, said: list[str]) -> Reply:
            if not said:
                who = "That member has no" if member else "Nobody here has a"
                raise RuleError(f"{who} character in /party to award.")
            if all(line.startswith("⚠️") for line in said):
                return listed(
                    f"Nobody could be awarded {what if unit == 'level' else unit.upper()}:", said, private=True
                )
            how = ", to spend with `/train` (or `/skill` on a draft)" if unit == "xr" else ""
            reply = listed(f"{mention(gm_id)} awards **{what}**{how}:", said)
            reply.pings = due
            reply.then = [listed("Not active, so named only to you:", unnamed, private=True)] if unnamed else []
            level_up = [button("Level up", actions.LEVEL_UP.id(ANYONE), Style.primary)] if due else []
            level_up += [button("Multiclass or roll…", actions.LEVEL_WAYS.id(ANYONE))] if due else []
            reply.view = view(level_up)
            return undoable_by_gm(interaction, edit, f"the award of {what}", reply, level_up)

        campaign = await access.campaign_for_gm(interaction)
        if len(given) != 1 or unit not in campaign.game.awards:
            ways = listing([f"{each}:{_AWARD_EXAMPLES[each]}" for each in campaign.game.awards], "or")
            raise RuleError(f"Give one award. In this game that is /gm award {ways}.")
        if unit == "xr":
            career.check_award(amount)
        return await _on_members(interaction, member, award, report)

    @autocomplete(character=choices.characters)
    @command(
        "GM: put a member's draft in play.",
        member=_WHOSE["member"],
        character="Which; the one awaiting approval, or else the active one, if left out",
        waive="Let it play despite its problems, on record",
    )
    async def approve(
        self, interaction: Interaction, member: User, character: Text | None = None, waive: bool = False
    ) -> Reply:
        def approve(roster: Roster, entry: Entry) -> Reply:
            return approval.approve(roster, entry, interaction.user.id, waive).reply(interaction)

        return await _on_character(interaction, member, character, approve, _to_approve)

    @autocomplete(character=choices.characters)
    @command("GM: make a character a draft again. Its career stays.", **_WHOSE, reason="What its player should change")
    async def reopen(
        self, interaction: Interaction, member: User, character: Text | None = None, reason: Text | None = None
    ) -> Reply:
        def reopen(roster: Roster, entry: Entry) -> Reply:
            return approval.reopen(roster, entry, interaction.user.id, reason or "").reply(interaction)

        return await _on_character(interaction, member, character, reopen, _to_reopen)

    @autocomplete(character=choices.characters)
    @command("GM: take a character out of play.", **_WHOSE)
    async def retire(self, interaction: Interaction, member: User, character: Text | None = None) -> Reply:
        def which(roster: Roster) -> Entry:
            access.require_gm(interaction, roster.rules)
            return (None if character else roster.party_character) or roster.find(character, yours=False)

        def said(roster: Roster, entry: Entry) -> Reply:
            text = f"{mention(interaction.user.id)} retires {mention(member.id)}'s {bold(entry.name)}."
            return Reply(text, private=not roster.is_active(entry))

        return await retiring.retire(interaction, member.id, which, said)

    @command("GM: take a member who has left out of the party. Nothing is deleted.", member="Who; a menu if left out")
    async def drop(self, interaction: Interaction, member: User | None = None) -> Reply:
        return await (dropping.drop(interaction, member.id) if member else dropping.chooser(interaction))

    @autocomplete(what=completion.adjustable, character=choices.characters)
    @command(
        "GM: set an ability, a skill, hit points or XR, at no cost.",
        **_WHOSE,
        what="An ability, a skill, hp (the maximum) or xr (unspent)",
        value="The new value",
    )
    async def adjust(
        self, interaction: Interaction, member: User, what: Text, value: int, character: Text | None = None
    ) -> Reply:
        def adjust(roster: Roster, entry: Entry) -> Reply:
            sheet = roster.sheet(entry.character)
            adjusted, label, old = game_of(sheet).adjust(sheet, what, value)
            roster.save(entry, adjusted, f"Adjusted {label} from {old} to {value}", interaction.user.id)
            what_changed = f"{bold(entry.name)}'s {escape(label)}"
            said = f"{mention(interaction.user.id)} sets {what_changed} to **{value}** (it was {old})."
            if warning := at_zero(roster.sheet(adjusted)):
                return Reply(lines(said, f"{warning} {mention(roster.user_id)}"), pings=[roster.user_id])
            return Reply(said)

        return await _on_character(interaction, member, character, adjust)

    @command(
        "GM: discard recorded rolls, so that they can be made afresh.",
        member="Whose; everyone's if left out",
        what="The ability roll (the default), or a rolled budget",
    )
    async def reroll(
        self,
        interaction: Interaction,
        member: User | None = None,
        what: Literal["scores", "budget"] = "scores",
    ) -> Reply:
        noun = "ability roll" if what == "scores" else "budget roll"
        to_roll = []

        def discard(roster: Roster) -> str | None:
            fresh = ability_rolls.discard(roster.record, what)
            if fresh == roster.record:
                return None
            roster.set_record(fresh, f"Discarded the {noun}", interaction.user.id)
            if not roster.record.away:
                to_roll.append(roster.user_id)
            return mention(roster.user_id)

        def report(edit: Edit, said: list[str]) -> Reply:
            if not said:
                raise RuleError(f"There is no recorded {noun} to discard.")
            how = "`/roll stats`" if what == "scores" else "`/buy`"
            heading = f"{mention(interaction.user.id)} discards the {noun} of these members. {how} makes a new one."
            return replace(listed(heading, said), pings=to_roll)

        return await _on_members(interaction, member, discard, report)

    @command("GM: lay out treasure, to take or split.", what="Such as: 300 gp, +1 longsword, 2 potions of healing")
    async def loot(self, interaction: Interaction, what: Text) -> Reply:
        return await loot.lay_out(interaction, what)

    @autocomplete(kind=rests)
    @command(
        "GM: the whole party rests.",
        kind="short (a pause) or long (a respite)",
        hit_dice="The most that each spends in a short rest; 1 if left out",
    )
    async def rest(self, interaction: Interaction, kind: Text, hit_dice: int | None = None) -> Reply:
        return await downtime.rest_party(interaction, kind, hit_dice)

    @autocomplete(time=choices.examples("1 minute", "10 minutes", "1 hour", "1 day"))
    @command("GM: let time go by, so that effects run down.", "pass", time="Such as 10 minutes")
    async def elapse(self, interaction: Interaction, time: Text) -> Reply:
        return await downtime.pass_time(interaction, time)

    @autocomplete(check=rolls_to_ask, target=complete_targets)
    @command(
        "GM: post one button for everyone's roll.",
        check="A skill, an ability or a defence, such as perception",
        dc="The number to reach",
        secret="Only GMs see the dc and the rolls",
        damage="For those who fail, such as 2d6 fire. Reflexes or a Dex save takes half on a success",
        target="For a trap: only these roll. Separate several with commas",
        effect="For those who fail, such as prone, or stunned 2 rounds",
    )
    async def ask(
        self,
        interaction: Interaction,
        check: Text,
        dc: int | None = None,
        secret: bool = False,
        damage: Text | None = None,
        target: Text | None = None,
        effect: Text | None = None,
    ) -> Reply:
        return await asking.ask(interaction, check, dc, secret, damage, target, effect)
