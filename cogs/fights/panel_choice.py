"""What a combatant's panel can be set to, and what it is set to. That is kept in the fight."""

import random
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter

from cogs.fights import moving
from cogs.play.table import Table
from rules.engine import budget, play
from rules.engine.actions import Action, Offer, Question
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.events import AttackRolled
from rules.engine.fight import PanelChoice
from rules.engine.scene import Scene
from rules.errors import RuleError

TOGETHER = "k:"
ADVANCE, _WALK = "a:", "v:"
MOVES = {
    ADVANCE: Offer(moving.DASH, "🏃 Close in", "As near to the target as it gets, with a Dash", "Close in on"),
    _WALK: Offer(moving.DASH, "👣 Move", "Pick a square on the map", "Pick a square", "nobody"),
}
"""A GM's panel has no room for another button."""


def current(table: Table, creature: Creature) -> PanelChoice:
    return (table.fight.get(creature.id) or table.scene.places[creature.id]).choice


def keep(table: Table, creature: Creature, choice: PanelChoice, used: bool = False) -> PanelChoice:
    """A changed or used choice gets a new serial, which puts the buttons drawn for the old one out of date."""
    if choice != (old := current(table, creature)) or used:
        choice = choice.but(serial=old.serial + 1)
        table.scene.fight = table.fight.changing(creature.id, choice=choice)
    return choice


def all_offers(table: Table, creature: Creature, chosen: Action | None = None) -> dict[str, Offer]:
    """A monster's first is offered again for all of its kind."""
    found = play.offers(creature, chosen)
    if table.fight.map and not creature.is_character:
        found = found | MOVES
    kin = [] if creature.is_character else [each for each in play.kin(table.scene, creature) if table.controls(each)]
    if not kin or not found:
        return found
    (key, first), many = next(iter(found.items())), len(kin) + 1
    action = first.action.but(together=tuple(each.id for each in kin))
    together = Offer(
        action,
        f"👥 All {many} together",
        "They share the targets out, and take one turn",
        f"All {many} strike",
        several=True,
    )
    return {key: first, TOGETHER: together} | found


def _offers(table: Table, creature: Creature, choice: PanelChoice) -> dict[str, Offer]:
    """A toggle, such as a tier, may change whom the chosen one reaches."""
    plain = all_offers(table, creature)
    is_varied = choice.toggles and choice.offer in plain
    return all_offers(table, creature, plain[choice.offer].action.toggled(choice.toggles)) if is_varied else plain


def candidates(table: Table, creature: Creature, offer: Offer) -> list[Creature]:
    """Those on the side that it is meant for come first. On a map, a foe that the party cannot see is left out."""
    with_self = offer.aim == "friends" and not (offer.ability and offer.ability.others_only)
    alive = [
        each for each in table.scene.combatants() if each.state != "dead" and (with_self or each.id != creature.id)
    ]
    if field := Battlefield.of(table.scene, creature):
        known = {each.id for each in (alive if creature.is_foe else field.in_sight())}
        alive = [each for each in alive if each.id in known]
        alive.sort(key=lambda each: field.feet(field.space(creature), field.space(each)))
    return (
        [] if offer.aim == "nobody" else sorted(alive, key=attrgetter("is_foe"), reverse=_is_for_foes(creature, offer))
    )


def _is_for_foes(creature: Creature, offer: Offer) -> bool:
    """Whether it is meant for the side that the party fights."""
    return creature.is_foe == (offer.aim == "friends")


def is_spared(creature: Creature, offer: Offer, choice: PanelChoice, target: Creature) -> bool:
    """A monster strikes one who has dropped only if the GM picks that one again."""
    has_dropped = target.state != "up" and target.id not in choice.fallen
    return has_dropped and offer.aim == "foes" and not creature.is_character


def settled(table: Table, creature: Creature) -> tuple[PanelChoice, dict[str, Offer]]:
    """The last choice, or where that no longer fits, the likeliest: a foe who is up, or a friend who is not.

    For healing, that is the friend who is worst off.
    """
    choice = current(table, creature)
    offers = _offers(table, creature, choice)
    if choice.offer not in offers:
        choice = choice.but(
            offer=next(iter(offers)), is_picked=False, toggles=(), targets=() if choice.offer else choice.targets
        )
    offer = offers[choice.offer]
    if choice.toggles and not (offered := creature.profile.toggles(offer.action)).keys() >= set(choice.toggles):
        choice = choice.but(toggles=tuple(key for key in choice.toggles if key in offered))  # None stays on unseen.
    possible = candidates(table, creature, offer)
    kept = {each.id for each in possible if each.id in choice.targets and not is_spared(creature, offer, choice, each)}
    targets = tuple(key for key in choice.targets if key in kept)
    if not targets and (meant := [each for each in possible if each.is_foe == _is_for_foes(creature, offer)]):
        heals = offer.aim == "friends" and offer.ability and offer.ability.heals

        def rank(each: Creature) -> tuple[bool, float, bool]:
            health = each.hp / (each.max_hp or 1) if heals else 0
            return (each.state == "up") == (offer.aim == "friends"), health, each.id != creature.id

        targets = (min(meant, key=rank).id,)
    return keep(table, creature, aimed_at(table, choice, targets if offer.several else targets[:1])), offers


def aimed_at(table: Table, choice: PanelChoice, targets: tuple[str, ...]) -> PanelChoice:
    fallen = tuple(key for key in targets if key in table.scene.places and table.scene.creatures[key].state != "up")
    return (
        choice if (targets, fallen) == (choice.targets, choice.fallen) else choice.but(targets=targets, fallen=fallen)
    )


def _trial(table: Table) -> Scene:
    """A copy to try an action in: nothing is changed, and none of the table's dice are used."""
    trial = table.scene.copy()
    trial.rng = random.Random(0)
    return trial


def tried(table: Table, creature: Creature, action: Action, targets: Sequence[Creature]) -> Question | None:
    """What an action would stop at."""
    with suppress(RuleError):
        return play.act(_trial(table), creature, action, targets)
    return None


def _costs_nothing(creature: Creature, offer: Offer) -> bool:
    """It is a weapon, or a monster's attack with no limit on its uses."""
    if offer.action.kind == "strike" and offer.ability:
        is_limited = budget.pool_of(offer.action.name, offer.ability) or offer.action.name in creature.profile.pools
        return offer.ability.against == "ac" and offer.ability.takes == "action" and not is_limited
    return offer.action.kind == "attack"


def in_range(table: Table, creature: Creature, offers: dict[str, Offer], target: Creature) -> str:
    """The key of the first attack that reaches from here with no disadvantage. Empty if none does."""
    for key, offer in offers.items():
        if _costs_nothing(creature, offer):
            with suppress(RuleError):
                is_stopped = play.act(trial := _trial(table), creature, offer.action, [target])
                rolls = [each.check.d20 for each in trial.events if isinstance(each, AttackRolled)]
                if rolls and rolls[0].mode != "disadvantage" and not is_stopped:
                    return key
    return ""
