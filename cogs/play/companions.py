"""/companion: a character's lasting creatures."""

from discord.ext import commands

from cogs.core import access
from cogs.core.access import User
from cogs.core.answering import Text, command
from cogs.core.choices import Choices, active_sheet, narrowed, offer
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from rules.content.creatures import creature_named
from rules.engine import choosing, companions
from rules.engine.actions import Action
from rules.engine.character import Hero
from rules.engine.events import Noted
from rules.engine.use import Use
from rules.errors import RuleError
from rules.games import hero_of
from rules.names import called, did_you_mean, listing, quoted, tidy

_MEMBER = "GM: whose character; yours if left out"


def _owner(table: Table, member: User | None) -> Hero:
    owner = table.of_member(member.id if member else table.user_id)
    table.require_control(owner)
    owner.profile.require_playable()
    if owner.id not in table.scene.places and owner.id in table.place_of(owner)[0].fighting:
        raise RuleError(f"{owner.name} is in a fight in another channel. Do this there.")
    return owner


def _by_skill(table: Table, owner: Hero, creature: str) -> Use:
    """The first of its skills that can give that creature."""
    refusals = []
    for bond in owner.profile.bonds():
        try:
            use = choosing.choose(table.scene, owner, bond, Action(kind="check", choices=(creature,)))
        except RuleError as refusal:
            refusals.append(str(refusal))
        else:
            assert isinstance(use, Use)
            return use
    lacks = f"{owner.name} has no skill that gives a companion. A spell that gives one is cast with /cast."
    raise RuleError(f"{' '.join(refusals) or lacks} A GM can give any creature.")


def _add(table: Table, creature: str, name: str | None, member: User | None) -> Reply:
    scene, owner = table.scene, _owner(table, member)
    try:
        use = _by_skill(table, owner, creature)
    except RuleError:
        if not table.is_gm:
            raise
        monster = creature_named(scene.book, tidy(creature).title()) or scene.book.monsters.find(creature)
        companions.require_room(scene, owner, 1)
        added = companions.add(scene, owner, monster, name=name)
    else:
        [added] = companions.keep(scene, owner, use, name)
    scene.tell(Noted(owner, f"{added.name} has {added.max_hp} hit points. See it with /sheet who:{added.name}"))
    return conclude(table, undo="by hand")


def _remove(table: Table, name: str, member: User | None) -> Reply:
    owner = _owner(table, member)
    own = {each.name: each for each in table.scene.companions_of(owner)}
    found = called(name, own)
    if found[1:]:
        raise RuleError(f"Say which: {listing(found, 'or')}.")
    if not found:
        hint = did_you_mean(name, own) or (f" There is {listing(list(own))}." if own else "")
        raise RuleError(f"{owner.name} has no companion called {quoted(name)}.{hint}")
    companions.release(table.scene, own[found[0]])
    return conclude(table, undo="by hand")


async def _creatures(interaction: Interaction, text: str) -> Choices:
    """Those that the character's skills give, and for a GM all the rest."""
    roster = await access.read(interaction)
    profile, found = hero_of(active_sheet(roster)).profile, dict[str, str]()
    for bond in profile.bonds():
        found |= dict.fromkeys(choosing.options(profile, bond.ability, bond.skill), bond.name)
    if access.is_gm(interaction, roster.rules):
        monsters = roster.book.monsters
        found |= {
            name: "" for each in monsters.offered() if (name := monsters.entries[each].short_name.lower()) not in found
        }
    return offer(narrowed(text, found))


async def _own(interaction: Interaction, text: str) -> Choices:
    own = active_sheet(await access.read(interaction)).character.companions
    return offer(narrowed(text, {each.name: each.kind for each in own}))


class Companions(commands.GroupCog, name="companion", description="Animal companions, familiars, mounts and hirelings"):
    @autocomplete(creature=_creatures)
    @command(
        "Give your character a lasting creature: an animal companion, a familiar or a mount.",
        creature="Such as wolf. A GM can give any monster",
        name="What it is called, such as Ash",
        member=_MEMBER,
    )
    async def add(
        self, interaction: Interaction, creature: Text, name: Text | None = None, member: User | None = None
    ) -> Reply:
        return await at_table(interaction, lambda table: _add(table, creature, name, member))

    @autocomplete(name=_own)
    @command("Part with a companion.", name="Which", member=_MEMBER)
    async def remove(self, interaction: Interaction, name: Text, member: User | None = None) -> Reply:
        return await at_table(interaction, lambda table: _remove(table, name, member))
