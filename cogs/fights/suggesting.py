"""Suggest, on a GM's panel."""

import random
from collections.abc import Sequence

from cogs.fights.panel_choice import ADVANCE, current, keep, tried
from cogs.play.table import Table
from rules.engine import play
from rules.engine.battlefield import Battlefield
from rules.engine.creature import Creature
from rules.engine.monster import MonsterProfile
from rules.forecast.moves import Move
from rules.forecast.tactics import Tactics


def _is_possible(table: Table, creature: Creature, move: Move, targets: Sequence[Creature]) -> bool:
    """On a map, this turn. An area must be able to catch one of the targets."""
    question = tried(table, creature, move.action, targets[:1])
    return question is None or question.about != "overrule" or bool(question.move_to and not move.ability.shape)


def suggest(table: Table, creature: Creature) -> str:
    """Sets the panel to what the forecast would do now, and says so."""
    scene = table.scene.copy()
    scene.rng, scene.fight = random.Random(table.interaction.id), table.fight.but(map=None)
    field = Battlefield.of(table.scene, creature)
    standing = [each for each in scene.combatants() if each.state == "up"]
    friends, foes = ([each for each in standing if (each.side == creature.side) == own] for own in (True, False))
    tactics = Tactics(scene, is_hasty=True)
    foes = tactics.in_order(scene, creature, foes) if foes else []
    if field:
        foes.sort(key=lambda each: field.feet(field.space(creature), field.space(each)))
    keys = {(each.action.kind, each.action.name): key for key, each in reversed(play.offers(creature).items())}
    for (_, move, _), aimed in tactics.options(scene, creature, friends, foes).each(set()) if foes else ():
        key, targets = keys.get((move.action.kind, move.action.name)), move.named(aimed)
        if key is None or (field and not _is_possible(table, creature, move, targets)):
            continue
        keep(
            table,
            creature,
            current(table, creature).but(offer=key, is_picked=True, toggles=(), targets=tuple(c.id for c in targets)),
        )
        return "💡 Suggested below. Confirm it, or change it."
    if field and any(each.id in creature.makers_of("afraid") for each in foes):
        return "💡 Nobody is in reach, and it cannot go nearer to what it fears. It could move away."
    is_harmless = isinstance(creature.profile, MonsterProfile) and creature.profile.lacks_an_attack
    if field and foes and not (creature.is_character or is_harmless):
        keep(
            table,
            creature,
            current(table, creature).but(offer=ADVANCE, is_picked=True, toggles=(), targets=(foes[0].id,)),
        )
        return "💡 Nobody is in reach, so it should close in. Confirm that below, or change it."
    return "There is nothing for it to do."
