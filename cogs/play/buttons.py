"""The buttons that finish an action: Defend, Accept, Apply, and those that mend an attack's gear."""

from cogs.core import access, actions
from cogs.core.client import Interaction
from cogs.core.controls import is_on_private_message
from cogs.core.replies import Reply
from cogs.core.text import bold, escape
from cogs.play import reactions, tickets
from cogs.play.prompts import prompt
from cogs.play.results import SecretHits, conclude
from cogs.play.table import Table, at_table
from db.roster import Roster
from rules.character import gear
from rules.character.lifecycle import require_unretired
from rules.engine import hits, play
from rules.engine.outcomes import Waiting
from rules.engine.rolls import RollOptions
from rules.errors import RuleError
from rules.model import Model


def _waiting(table: Table, key: str, take: bool) -> Waiting:
    """With `take`, it is taken off its list."""
    fight, (fight_id, in_a_fight, number) = table.scene.fight, key.partition(".")
    if not in_a_fight:
        waiting = tickets.read(table, Waiting)
        if take:
            table.edit.remove_ticket()
        return waiting
    if not fight or fight.id != fight_id or int(number) not in fight.waiting:
        raise RuleError(tickets.OUT_OF_DATE)
    if take:
        table.scene.fight = fight.but(waiting={n: each for n, each in fight.waiting.items() if n != int(number)})
    return fight.waiting[int(number)]


class _Defence(Model):
    key: str
    waiting: Waiting
    occasions: frozenset[str]


def _defend(table: Table, defence: _Defence) -> Reply:
    hero, watched = tickets.creature(table, defence.waiting.target), reactions.watch(table)
    play.defend(table.scene, hero, defence.waiting.hits, RollOptions(occasions=defence.occasions))
    controls = reactions.buttons(table, watched, "defence", defence)
    return conclude(table, "" if table.scene.events else f"{bold(hero.name)} is unchanged.", controls=controls)


@reactions.replayer("defence")
def _defend_again(table: Table, data: str) -> Reply:
    defence = _Defence.model_validate_json(data)
    if "." in defence.key:  # The undo has put it back in the fight.
        _waiting(table, defence.key, take=True)
    return _defend(table, defence)


@actions.ANSWER
async def _answer(interaction: Interaction, key: str, verdict: str, toggled: str) -> Reply:
    def answer(table: Table) -> Reply:
        waiting = _waiting(table, key, take=verdict != "toggle")
        hero = tickets.creature(table, waiting.target)
        table.require_control(hero)
        if verdict == "toggle":
            reply = prompt(table.scene, key, waiting, int(toggled))
        elif verdict == "no":
            reply = Reply(f"{bold(hero.name)} declines {escape(waiting.hits[0].name)}. Nothing was changed.")
        else:
            require_unretired(table.place_of(hero)[1].character)
            occasions = frozenset(name for n, (name, _) in enumerate(waiting.toggles) if int(toggled) >> n & 1)
            reply = _defend(table, _Defence(key=key, waiting=waiting, occasions=occasions))
        reply.replaces = True
        return reply

    return await at_table(interaction, answer, None if "." in key else key)


@actions.RELEASE
async def _release(interaction: Interaction, ticket: str, channel_id: str) -> Reply:
    def release(table: Table) -> Reply:
        table.require_gm()
        held = tickets.read(table, SecretHits)
        if held.lurker in table.scene.places:
            play.appear(table.scene, table.scene.creatures[held.lurker])
        for key, pending in held.hits:
            target = tickets.creature(table, key)
            table.discreet |= target.hidden
            hits.deliver(table.scene, target, pending)
        table.edit.remove_ticket()
        table.note = "the applying of a secret roll."
        reply = conclude(table, "Applied.", undo="by hand")
        for each in (reply, *reply.then):
            each.private |= not each.pings and is_on_private_message(interaction)
        return reply

    return await at_table(interaction, release, ticket, channel=int(channel_id))


@actions.MEND
async def _mend(interaction: Interaction, character_id: str, how: str, *parts: str) -> Reply:
    """`how` is `add` for a weapon, or `on` or `off` for a shield."""
    name = ":".join(parts)

    def mend(roster: Roster) -> Reply:
        entry, book = roster.entries.get(character_id), roster.book
        if entry is None or how not in ("add", "on", "off"):
            raise RuleError(tickets.OUT_OF_DATE)
        require_unretired(entry.character)
        items = entry.character.gear
        shields = [item for item in items if (armor := book.armor_of(item.name)) and name in (armor.name, armor.weapon)]
        if how == "add" and not gear.carried(book, items, name):
            access.require_free_gear(interaction, roster.rules)
            changed, note = gear.add(book, items, name, 1), f"Added {name} ×1"
        elif how == "on" and not shields:
            raise RuleError(f"{entry.name} carries no such shield. Add one with /gear add.")
        elif how != "add" and (shield := next((each for each in shields if each.worn == (how == "off")), None)):
            changed, note = (
                gear.wear(book, items, shield.name),
                f"{'Took off' if shield.worn else 'Put on'} {shield.name}",
            )
        else:
            raise RuleError("That is mended already. Nothing was changed.")
        hero = roster.hero(roster.save(entry, entry.character.but(gear=changed), note))
        return Reply(f"{bold(entry.name)}: {escape(note)}. **AC** {hero.profile.defence('ac').total:+}", private=True)

    return await access.edit(interaction, mend)
