"""/fight."""

from discord.ext import commands

from cogs.core import access, choices
from cogs.core.access import User
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.labels import autocomplete
from cogs.core.replies import Reply, with_options_hidden
from cogs.fights import buttons, completion, ending, joining, odds, turns  # noqa: F401 - importing buttons registers them.
from cogs.fights import prepared as prepared_fights
from cogs.fights.board_updates import fresh_board
from cogs.play import targets
from cogs.play.completion import places
from cogs.play.completion import targets as complete_targets
from cogs.play.perform import perform
from cogs.play.table import Table, at_table
from rules.engine.actions import Action
from rules.engine.creature import Creature
from rules.engine.fight import Order
from rules.engine.monster import MonsterProfile
from rules.errors import RuleError
from rules.names import Index

_MONSTERS = "Such as: 3 goblins, ogre"
_ORDERS: Index[Order] = Index("order", {"story": "story", "initiative": "initiative"}, {"init": "initiative"})


async def _fight_to_end(interaction: Interaction, channel: str | None) -> int | None:
    """This channel's; or else the one named, or the server's only one."""
    await access.campaign_for_gm(interaction)
    channels = await access.fight_channels(interaction)
    if channel:
        named = [each for each in channels if str(each) == channel.strip("<#> ")]
        if not named:
            raise RuleError("That channel has no fight. Pick one from the list as you type.")
        return named[0]
    if interaction.channel_id in channels or not channels:
        return None
    if channels[1:]:
        raise RuleError(
            f"This channel has no fight, and {len(channels)} others have. Pick one with the channel option."
        )
    return channels[0]


def _needs_no_target(monster: Creature, action: Action) -> bool:
    """A cloud can be put where nobody is, and what is harmless lands on its user."""
    if not isinstance(monster.profile, MonsterProfile):
        return False
    ability = monster.profile.use_of(action).ability
    return not ability.targets or ability.zone or ability.harmless


class Fights(commands.GroupCog, name="fight", description="Run a fight in this channel"):
    @autocomplete(monsters=completion.monsters, order=choices.among(_ORDERS), prepared=prepared_fights.names)
    @command(
        "GM: start a fight, and post its board.",
        monsters=_MONSTERS,
        order="story (the book's) or initiative",
        prepared="One made with /fight prepare",
    )
    async def start(
        self,
        interaction: Interaction,
        monsters: Text | None = None,
        order: Text | None = None,
        prepared: Text | None = None,
    ) -> Reply:
        chosen = _ORDERS.find(order) if order else None
        if prepared:
            return await prepared_fights.start(interaction, prepared, monsters, chosen)
        try:
            return await at_table(interaction, lambda table: joining.start(table, monsters, chosen))
        except RuleError as why:
            raise RuleError(f"{why}{await prepared_fights.hint(interaction, monsters)}") from None

    @autocomplete(name=prepared_fights.names, monsters=completion.monsters, hidden=completion.monsters)
    @command(
        "GM: keep a fight for later, in private. Alone, it lists those kept.",
        name="What to call it. A name alone shows that fight",
        monsters=_MONSTERS,
        hidden="Foes that players do not see until they are revealed",
        loot="What the foes leave if they are beaten, such as: 300 gp, +1 longsword",
    )
    async def prepare(
        self,
        interaction: Interaction,
        name: Text | None = None,
        monsters: Text | None = None,
        hidden: Text | None = None,
        loot: Text | None = None,
    ) -> Reply:
        return await prepared_fights.prepare(interaction, name, monsters, hidden, loot)

    @autocomplete(monsters=completion.monsters)
    @command(
        "GM: add monsters, an ally or a member's character.",
        monsters=_MONSTERS,
        member="Whose character joins; with ally, who runs it",
        stats="Make or change the monster: cr 2, or hp 30 ac 16 attack 18 damage 9",
        hidden="Players see nothing of it until it is revealed",
        ally="It fights for the party",
    )
    async def add(
        self,
        interaction: Interaction,
        monsters: Text | None = None,
        member: User | None = None,
        stats: Text | None = None,
        hidden: bool = False,
        ally: bool = False,
    ) -> Reply:
        return await at_table(
            interaction, lambda table: joining.add_typed(table, monsters, access.id_of(member), stats, hidden, ally)
        )

    @command(
        "Bring your character into the fight.", initiative="Your own number, in place of the roll or to correct it"
    )
    async def join(self, interaction: Interaction, initiative: int | None = None) -> Reply:
        return await at_table(interaction, lambda table: joining.join(table, table.user_id, initiative))

    @autocomplete(target=completion.combatants)
    @command("GM: take someone out of the fight.", target="Whom. Separate several with commas")
    async def remove(self, interaction: Interaction, target: Text) -> Reply:
        return await at_table(interaction, lambda table: turns.remove(table, target))

    @autocomplete(target=completion.hidden)
    @command("GM: show the players a hidden foe.", target="Which")
    async def reveal(self, interaction: Interaction, target: Text) -> Reply:
        return await at_table(interaction, lambda table: joining.reveal_typed(table, target))

    @autocomplete(who=completion.combatants)
    @command("End the turn under way, and begin the next.", who="Whose turn begins. Left out: whoever is next")
    async def next(self, interaction: Interaction, who: Text | None = None) -> Reply:
        return await at_table(
            interaction, lambda table: turns.next_turn(table, targets.combatant(table, who) if who else None)
        )

    @command("GM: take back the last action of the fight.")
    async def undo(self, interaction: Interaction) -> Reply:
        return await at_table(interaction, ending.undo, fight_step=True)

    @command("Post the board again.")
    async def show(self, interaction: Interaction) -> Reply:
        return await at_table(interaction, fresh_board)

    @autocomplete(monsters=completion.monsters)
    @command(
        "GM: estimate the party's chance to win.", monsters="Foes to try, or to add to this fight: 3 goblins, ogre"
    )
    async def odds(self, interaction: Interaction, monsters: Text | None = None) -> Reply:
        return await odds.odds(interaction, monsters)

    @command("GM: get the fight as a JSON file.")
    async def export(self, interaction: Interaction) -> Reply:
        return await at_table(interaction, ending.export)

    @autocomplete(channel=completion.channels)
    @command(
        "GM: end the fight, and sum it up.",
        xr="Swords & Magic: Experience Rolls for each who fought",
        channel="For a fight elsewhere",
        xp="5e: XP for each who fought, or 0. Left out: the beaten foes' XP is shared",
    )
    async def end(
        self, interaction: Interaction, xr: int | None = None, channel: Text | None = None, xp: int | None = None
    ) -> Reply:
        return await at_table(
            interaction,
            lambda table: ending.end(table, {"xr": xr, "xp": xp}),
            channel=await _fight_to_end(interaction, channel),
        )

    @autocomplete(
        attacker=completion.attackers,
        target=complete_targets,
        ability=completion.abilities,
        against=completion.defences,
        at=places(),
    )
    @command(
        "A monster attacks, and its targets get a Defend button.",
        attacker="A monster, all of a kind such as kobolds, or your own ally",
        target="Whom. Separate several with commas",
        ability="One of its abilities. Left out: its attack",
        against="GM: the defence. Left out: the ability's, or AC",
        dc="GM: what the defence must reach",
        damage="GM: such as 9, or 6d6 fire",
        effect="GM: such as prone, or stunned 2 rounds",
        at="On a map: the square or the creature to aim its area at, or where to teleport",
    )
    async def strike(
        self,
        interaction: Interaction,
        attacker: Text,
        target: Text | None = None,
        ability: Text | None = None,
        against: Text | None = None,
        dc: int | None = None,
        damage: Text | None = None,
        effect: Text | None = None,
        at: Text | None = None,
    ) -> Reply:
        def strike(table: Table) -> Reply:
            monster, overrides = (
                (attackers := targets.combatants(table, attacker))[0],
                {"against": against, "damage": damage, "effect": effect},
            )
            if monster.is_character:
                raise RuleError(f"{monster.name} is a character, and attacks with /attack or /cast. Name a monster.")
            if len({each.profile.monster and each.profile.monster.short_name for each in attackers}) > 1:
                raise RuleError("Monsters strike together when they are of one kind. Name one kind at a time.")
            monster, *others = [each for each in attackers if each.state == "up"] or attackers[:1]
            for each in (monster, *others):
                table.require_control(each)
            if not table.is_gm and (dc is not None or any(overrides.values())):
                raise RuleError("Only a GM sets a strike's against, dc, damage or effect. Leave those out.")
            action = Action(kind="strike", name=ability or "", dc=dc, together=tuple(each.id for each in others)).but(
                **{key: text or "" for key, text in overrides.items()}
            )
            if not (target or at or _needs_no_target(monster, action)):
                raise RuleError("Say whom it strikes, as in target:Vex")
            reply = perform(table, monster, *targets.aim(table, monster, action, target, at))
            tells_too_much = targets.gives_away(table, monster, at) or (monster.is_foe and (dc is not None or damage))
            return with_options_hidden(reply, "Struck.") if tells_too_much else reply

        return await at_table(interaction, strike)
