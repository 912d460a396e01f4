"""Coming into a fight and leaving it: characters, monsters, the hidden, and what a spell or a power brings."""

import random
from collections.abc import Iterable, Sequence

from rules.character.effect import Effect
from rules.content import formulas
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.encounters import parse_monsters, summoned, with_stats
from rules.content.modifiers import Modifier
from rules.content.monsters import Monster
from rules.errors import RuleError
from rules.fight.field import Field
from rules.fight.model import MAX_COMBATANTS, Combatant, Fight, Side
from rules.fight.npc import Npc
from rules.names import fold
from rules.play.creature import WILD_SHAPE
from rules.play.effects import held
from rules.play.events import Began
from rules.play.hero import Hero
from rules.play.powers import companion_gains
from rules.play.rolls import PLAIN, once, roll_check
from rules.play.scene import Played

MAX_INITIATIVE = 99


def _require_room(fight: Fight, more: int) -> None:
    if len(fight.combatants) + more > MAX_COMBATANTS:
        raise RuleError(f"A fight holds {MAX_COMBATANTS} at most. A GM makes room with /fight remove.")


def _with(fight: Fight, combatant: Combatant) -> Fight:
    return fight.but(combatants=(*fight.combatants, combatant)).involving(combatant.user_id)


def _numbered(fight: Fight, stem: str) -> tuple[Fight, int]:
    number = fight.numbered.get(fold(stem), 0) + 1
    return fight.but(numbered=fight.numbered | {fold(stem): number}), number


def join(field: Field, hero: Hero, user_id: int, rng: random.Random, initiative: int | None = None) -> Field:
    """With whatever it has summoned or keeps at its side."""
    fight = field.fight
    hero.require_playable()
    if fight.get(hero.id):
        raise RuleError(f"{hero.name} is in this fight already.")
    if hero.state == "dead":
        raise RuleError(f"{hero.name} is dead, and cannot join a fight.")
    if initiative is not None and fight.order != "initiative":
        raise RuleError("This fight goes by the story, and has no initiative. Leave that out.")
    if initiative is not None and abs(initiative) > MAX_INITIATIVE:
        raise RuleError(f"An initiative runs from -{MAX_INITIATIVE} to {MAX_INITIATIVE}, as in initiative:14")
    _require_room(fight, 1)
    if initiative is None and fight.order == "initiative":
        initiative = roll_check(hero.initiative, PLAIN, rng).total
    field = field.but(_with(fight, Combatant(id=hero.id, side="party", user_id=user_id, initiative=initiative)), [hero])
    for effect in hero.effects:
        field = bring(field, hero, effect, rng)
    return field


def add(
    field: Field,
    monsters: Sequence[Monster],
    rng: random.Random,
    side: Side = "foes",
    hidden: bool = False,
    **more: object,
) -> Field:
    """`more` are further fields of each Combatant."""
    fight = field.fight
    _require_room(fight, len(monsters))
    for monster in monsters:
        fight, number = (fight, 0) if hidden else _numbered(fight, monster.short_name)
        fight = fight.but(serial=fight.serial + 1)
        combatant = Combatant(
            id=f"m{fight.id[:4]}{fight.serial}",
            side=side,
            kind=monster.name,
            block=None if monster == field.book.monsters.entries.get(monster.name) else monster,
            number=number,
            hidden=hidden,
            initiative=once("1d20", rng).total if fight.order == "initiative" else None,
        )
        fight = _with(fight, combatant.but(**more))
    return field.but(fight)


def typed_monsters(book: Book, text: str | None, stats: str | None = None) -> list[Monster]:
    """`3 goblins, ogre`. With `stats`, any name will do, and each one named gets those figures."""
    found = []
    for name, monster, number in parse_monsters(book, text or "Monster", unknown_ok=stats is not None):
        made = monster if stats is None else with_stats(book, monster, name, stats)
        assert made
        found += [made] * number
    return found


def restat(field: Field, npc: Npc, stats: str) -> Field:
    """New figures for one who is in the fight. Its wounds stay."""
    block = with_stats(field.book, npc.monster, npc.monster.short_name, stats)
    return field.but(field.fight.changing(npc.id, block=block))


def reveal(field: Field, ids: Iterable[str]) -> Field:
    """It gets its number only now, so that no gap told of it."""
    fight = field.fight
    for each in filter(None, map(fight.get, ids)):
        if each.hidden:
            fight, number = _numbered(fight, field.stem(each))
            shown = each.but(hidden=False, number=number)
            fight = fight.but(combatants=(*(other for other in fight.combatants if other.id != each.id), shown))
    return field.but(fight)


def remove(field: Field, ids: Sequence[str]) -> Field:
    """What they brought goes with them."""
    bound = [each.id for each in field.fight.combatants if each.bound_to and each.bound_to[0] in ids]
    return field.but(field.fight.without(*ids, *bound))


def _summoning(book: Book, effect: Effect) -> Ability | None:
    name, _, choice = effect.name.removesuffix(")").partition(" (")
    if spell := book.spells.get(name):
        # Metamagic raises an effect's tier, and not the list that it was chosen from.
        at_each = (spell.at(tier, spell.tier, choice) for tier in range(effect.tier or spell.tier, spell.tier - 1, -1))
        return next((working for working in at_each if working.summons), None)
    power = book.powers.get(name)
    return power if power and power.summons else None


def bring(field: Field, hero: Hero, effect: Effect, rng: random.Random) -> Field:
    """The allies that an effect brings, if any, as far as there is room."""
    if hero.sheet.scores_only:
        return field
    working, fight, bond = _summoning(hero.book, effect), field.fight, (hero.id, effect.name)
    maker = fight.get(hero.id)
    is_power = effect.name in hero.book.powers
    if not working or not maker or (is_power and any(each.bound_to == bond for each in fight.combatants)):
        return field
    monster, gains = summoned(hero.book, working), tuple[Modifier, ...]()
    if effect.name == "Animal Companion":
        gains = companion_gains(hero.sheet.score(effect.name))
    elif not is_power and hero.sheet.score("Augment Summoning"):
        gains = (Modifier("str", 4, kind="enhancement"), Modifier("con", 4, kind="enhancement"))
    number = min(formulas.total(working.how_many, {}, rng), MAX_COMBATANTS - len(fight.combatants))
    training = (Effect(name="Bonded" if is_power else "Augmented").but(modifiers=gains),) if gains else ()
    field = add(field, [monster] * number, rng, "party", user_id=maker.user_id, bound_to=bond, effects=training)
    if effect.name == WILD_SHAPE and number:  # It takes the character's place, in this round too.
        shape, fight = field.fight.combatants[-1].id, field.fight
        spent = (shape,) if hero.id in (*fight.acted, fight.turn) else ()
        field = field.but(fight.changing(shape, initiative=maker.initiative).but(acted=(*fight.acted, *spent)))
    return field


def follow(field: Field, played: Played, rng: random.Random) -> Field:
    """Allies come with the effects that an action began, and go with those that have ended."""
    for event in played.events:
        if isinstance(event, Began) and isinstance(event.who, Hero):
            field = bring(field, event.who, event.effect, rng)
    bound = {each.id: each.bound_to for each in field.fight.combatants if each.bound_to}
    ended = [key for key, (maker, name) in bound.items() if not held(field.heroes[maker], name)]
    return remove(field, ended) if ended else field


def shape_of(field: Field, hero_id: str) -> Npc | None:
    """The wild shape that stands in for a character, while it is up."""
    shapes = (field.creatures[each.id] for each in field.fight.combatants if each.bound_to == (hero_id, WILD_SHAPE))
    return next((shape for shape in shapes if isinstance(shape, Npc) and shape.state == "up"), None)
