"""Checks, attacks and spells. Commands and buttons both act through these."""

from collections.abc import Sequence

from cogs.core import actions
from cogs.core.client import Interaction
from cogs.core.controls import ANYONE, TURN_PAGE, Control, Style, button, chosen, menu, option, view
from cogs.core.replies import Reply
from cogs.core.text import bold, escape
from cogs.play import tickets
from cogs.play.results import conclude
from cogs.play.table import Table, at_table
from cogs.sheets import content
from rules.content.formulas import plain_dice
from rules.content.skills import Skill
from rules.play import casting, checks, own_rolls, strikes
from rules.play import events as ev
from rules.play.arms import at_hand, find_weapon
from rules.play.attacks import best_weapon
from rules.play.creature import Creature
from rules.play.hero import Hero
from rules.play.rolls import Mode, Options
from rules.play.scene import Played, Setting
from rules.play.spellwork import ChoiceNeeded
from rules.play.tactics import Tactics

_NOBODY = "nobody"


def options_of(mode: Mode | None, bonus: str | None, dc: int | None) -> Options:
    return Options(mode, plain_dice(bonus, "A bonus") if bonus else None, dc)


def setting_for(table: Table, hero: Hero, targets: Sequence[Creature], secret: bool) -> Setting:
    """For an action, which brings its maker into the fight if it is aimed at a foe there."""
    if table.field and hero.id not in table.field.creatures and not secret and any(each.veiled for each in targets):
        table.enlist(hero)
    table.require_admitted(hero, targets)
    table.acts(hero)
    return table.setting(withhold=secret and any(target.id != hero.id for target in targets))


def rolled_by(table: Table, hero: Hero, played: Played, secret: bool, controls: Sequence[Control] = ()) -> Reply:
    state = "dying" if hero.state == "dying" else content.state(hero)
    warning = f"-# ⚠️ {escape(hero.name)} is {state}, so nothing is applied." if state else ""
    return conclude(table, played, after=warning, secret=secret, controls=controls)


def check(
    table: Table,
    hero: Hero,
    skill: Skill,
    targets: Sequence[Creature],
    options: Options,
    secret: bool = False,
    ability: str | None = None,
) -> Reply:
    power = checks.power_of(hero, skill)
    if power and power.allies and not targets and hero.state == "up" and hero.sheet.score(skill.name):
        targets = table.party(hero)
    is_an_action = power or targets
    played = checks.check(
        setting_for(table, hero, targets, secret) if is_an_action else table.setting(),
        hero,
        skill,
        targets,
        options,
        ability,
    )
    return rolled_by(table, hero, played, secret)


def weapon_for(table: Table, hero: Hero, typed: str | None) -> str:
    """The one named, or else the last one used, or else the best."""
    if typed:
        return find_weapon(hero.sheet, typed).name
    last = table.roster_of(hero).record.last_weapons.get(hero.id, "")
    known = last in hero.book.weapons.entries or any(weapon.name == last for weapon in at_hand(hero.sheet))
    return find_weapon(hero.sheet, last).name if known else best_weapon(hero).name


def attack(
    table: Table, hero: Hero, tactics: Tactics, targets: Sequence[Creature], options: Options, secret: bool = False
) -> Reply:
    field = table.field
    if field and hero.id not in field.creatures and not secret and any(each.id in field.creatures for each in targets):
        table.enlist(hero)
    setting = setting_for(table, hero, targets, secret)
    combatant = table.field.fight.get(hero.id) if table.field and targets and not secret else None
    played, progress = strikes.attack(
        setting, hero, tactics, targets, options, combatant.progress if combatant else None
    )
    if combatant:
        field = table.require_field()
        kept = progress if progress.weapon or field.fight.turn == hero.id else None
        table.field = field.but(field.fight.changing(hero.id, progress=kept))
    roster = table.roster_of(hero)
    if roster.record.last_weapons.get(hero.id) != tactics.weapon:
        last = {key: name for key, name in roster.record.last_weapons.items() if key in roster.entries}
        roster.set_record(roster.record.but(last_weapons=last | {hero.id: tactics.weapon}))
    return rolled_by(table, hero, played, secret)


def own_attack(
    table: Table,
    hero: Hero,
    weapon: str | None,
    damage: str | None,
    targets: Sequence[Creature],
    options: Options,
    secret: bool = False,
) -> Reply:
    """In a game with no XR."""
    damage = damage or own_rolls.saved_damage(hero, weapon, table.roster_of(hero).record.macros)
    played = own_rolls.attack(setting_for(table, hero, targets, secret), hero, weapon, damage, targets, options)
    hit = any(isinstance(event, ev.Clashed) and event.hit for event in played.events)
    if hit and not any(isinstance(event, ev.Rolled) for event in played.events):
        hint = (
            "-# Deal its damage with `/hp -1d8+str` and a target. To have it rolled from now on, `/macro save` it as "
            f"{bold(own_rolls.damage_macro(hero, weapon))}."
        )
        return conclude(table, played, after=hint, secret=secret)
    return rolled_by(table, hero, played, secret)


def cast(table: Table, hero: Hero, spell: tickets.Unfinished, targets: Sequence[Creature], options: Options) -> Reply:
    """One that needs a choice asks for it, and one that misfires asks who was nearest."""
    nearby = table.nearby(hero)
    try:
        played = casting.cast(setting_for(table, hero, targets, spell.secret), hero, spell.intent, targets, options)
    except ChoiceNeeded as needed:
        table.acting = None
        ticket = tickets.issue(table, [hero, *targets], spell.but(targets=tuple(each.id for each in targets)))
        choices = [
            button(each.capitalize(), actions.CHOOSE.id(table.user_id, ticket, number), Style.primary)
            for number, each in enumerate(needed.choices[:25])
        ]
        rows = [choices[start : start + 5] for start in range(0, len(choices), 5)]
        return Reply(f"Cast {bold(needed.name)} with which choice?", private=True, view=view(*rows))
    first = played.events[0]
    assert isinstance(first, ev.Cast)
    controls = []
    if first.failure == "misfire" and casting.can_go_astray(first.working) and hero.state == "up":
        controls = [_nearest_menu(tickets.issue(table, [hero], spell), nearby)]
    return rolled_by(table, hero, played, spell.secret, controls)


def _nearest_menu(ticket: str, nearby: dict[str, str], page: int = 0) -> Control:
    options = [option("Someone not listed", _NOBODY, "Roll it, and apply nothing")]
    options += [option(name, key) for key, name in nearby.items()]
    return menu("Who was nearest?", actions.NEAREST.id(ANYONE, ticket), options, page)


def _caster(table: Table) -> tuple[Hero, tickets.Unfinished]:
    spell = tickets.read(table, tickets.Unfinished)
    hero = tickets.creature(table, spell.caster)
    assert isinstance(hero, Hero)
    return hero, spell


@actions.CHOOSE
async def _choose(interaction: Interaction, ticket: str, number: str) -> Reply:
    def choose(table: Table) -> Reply:
        hero, spell = _caster(table)
        choice = casting.choices_of(hero, spell.intent)[int(number)]
        spell = spell.but(intent=spell.intent.but(choice=choice))
        targets = [tickets.creature(table, key) for key in spell.targets]
        result = cast(table, hero, spell, targets, options_of(spell.mode, spell.bonus, spell.dc))
        table.edit.remove_ticket()
        return Reply(f"You chose {escape(choice)}.", replaces=True, then=[result])

    return await at_table(interaction, choose, ticket)


@actions.NEAREST
async def _nearest(interaction: Interaction, ticket: str) -> Reply:
    picked = chosen(interaction)

    def strike(table: Table) -> Reply:
        hero, spell = _caster(table)
        table.require_control(hero)
        if picked.startswith(TURN_PAGE):
            page = int(picked.removeprefix(TURN_PAGE))
            return Reply("Who was nearest?", private=True, view=view([_nearest_menu(ticket, table.nearby(hero), page)]))
        nearest = [] if picked == _NOBODY else [table.picked(picked)]
        played = casting.misfire(setting_for(table, hero, nearest, spell.secret), hero, spell.intent, nearest)
        table.edit.remove_ticket()
        whom = bold(nearest[0].name) if nearest else "someone else"
        heading = f"{bold(hero.name)}'s misfired {escape(spell.intent.spell)} finds {whom}."
        return conclude(table, played, heading, secret=spell.secret)

    return await at_table(interaction, strike, ticket)
