"""The buttons that finish an action: Defend, Accept, Apply, and those that mend an attack's gear."""

from collections.abc import Callable

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.replies import Reply
from cogs.core.text import bold, escape
from cogs.play import tickets
from cogs.play.results import conclude, prompt
from cogs.play.table import Table, at_table
from db.roster import Roster
from rules.character import gear
from rules.character.lifecycle import require_unretired
from rules.errors import RuleError
from rules.play import landing
from rules.play.blows import Waiting
from rules.play.hero import Hero
from rules.play.rolls import Options


def _waiting(table: Table, key: str) -> tuple[Waiting, Callable[[], None]]:
    """With the way to take it off its list, once it has been answered."""
    fight_id, in_a_fight, number = key.partition(".")
    if not in_a_fight:
        return tickets.read(table, Waiting), table.edit.remove_ticket
    if not table.field or table.field.fight.id != fight_id or int(number) not in table.field.fight.waiting:
        raise RuleError("That button has been used, or is out of date. Nothing was changed.")

    def remove() -> None:
        field = table.require_field()
        left = {other: each for other, each in field.fight.waiting.items() if other != int(number)}
        table.field = field.but(field.fight.but(waiting=left))

    return table.field.fight.waiting[int(number)], remove


@actions.ANSWER
async def _answer(interaction: Interaction, ticket: str, verdict: str, toggled: str) -> Reply:
    def answer(table: Table) -> Reply:
        waiting, settled = _waiting(table, ticket)
        hero = tickets.creature(table, waiting.target)
        assert isinstance(hero, Hero)
        table.require_control(hero)
        if verdict == "toggle":
            reply = prompt(ticket, waiting, int(toggled))
        elif verdict == "no":
            settled()
            reply = Reply(f"{bold(hero.name)} declines {escape(waiting.blows[0].name)}. Nothing was changed.")
        else:
            occasions = frozenset(name for n, (name, _) in enumerate(waiting.toggles) if int(toggled) >> n & 1)
            played = landing.answer(table.setting(), hero, waiting.blows, Options(occasions=occasions))
            settled()
            reply = conclude(table, played, "" if played.events else f"{bold(hero.name)} is unchanged.", undo="none")
        reply.replaces = True
        return reply

    return await at_table(interaction, answer, None if "." in ticket else ticket)


@actions.RELEASE
async def _release(interaction: Interaction, ticket: str, channel_id: str) -> Reply:
    def release(table: Table) -> Reply:
        access.require_gm(interaction, table.rules)
        blows = [(tickets.creature(table, key), blow) for key, blow in tickets.read(table, tickets.Held).blows]
        played = landing.settle(table.setting(), blows)
        table.discreet = any(target.hidden for target, _ in blows)
        table.edit.remove_ticket()
        reply = conclude(table, played, "Applied.", undo="by hand")
        for each in (reply, *reply.then):
            each.private |= not each.pings and bool(interaction.message and interaction.message.flags.ephemeral)
        return reply

    return await at_table(interaction, release, ticket, channel=int(channel_id))


@actions.MEND
async def _mend(interaction: Interaction, character_id: str, flaw: str, *name: str) -> Reply:
    weapon = ":".join(name)

    def mend(roster: Roster) -> Reply:
        entry, book = roster.entries.get(character_id), roster.book
        if entry is None:
            raise RuleError("That character has been deleted.")
        require_unretired(entry.character)
        items = entry.character.gear
        shields = [(item, armor) for item in items if (armor := book.armor_of(item.name)) and armor.is_shield]
        if flaw == "not carried":
            access.require_free_gear(interaction, roster.rules)
            had = gear.carried(book, items, weapon)
            changed, note = (gear.add(book, items, weapon, 1), f"Added {weapon} ×1") if not had else (items, "")
        else:
            fitting = [i for i, armor in shields if (i.worn if flaw == "shield" else armor.weapon == weapon)]
            if not fitting and flaw == "not worn":
                raise RuleError(f"{entry.name} carries no such shield. Add one with /gear add.")
            wanted = next((i.name for i in fitting if i.worn == (flaw == "shield")), None)
            verb = "Took off" if flaw == "shield" else "Put on"
            changed, note = (gear.wear(book, items, wanted), f"{verb} {wanted}") if wanted else (items, "")
        if not note:
            raise RuleError("That is mended already. Nothing was changed.")
        hero = Hero(roster.sheet(roster.save(entry, entry.character.but(gear=changed), note).character))
        return Reply(f"{bold(entry.name)}: {escape(note)}. **AC** {hero.defence('AC').total:+}", private=True)

    return await access.edit(interaction, mend)
