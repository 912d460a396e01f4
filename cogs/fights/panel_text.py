"""What a panel says of a combatant, and of each thing that it can do."""

from cogs.core.text import bold, clip, escape, lines
from cogs.fights.board import health_words
from cogs.play.table import Table
from cogs.sheets.ability_text import ability_words
from cogs.sheets.effect_text import effect_name
from rules.engine import budget
from rules.engine.actions import Offer
from rules.engine.creature import Creature


def gloss(table: Table, creature: Creature, offer: Offer) -> str:
    if creature.is_character and not offer.is_limited:
        return offer.gloss
    monster, name = creature.profile.monster, offer.action.name
    own = monster.abilities.get(name) if monster else None
    numbers = ability_words(creature.profile.words, monster, own) if monster and own else ""
    pool, left = budget.pool_of(name, ability) if (ability := own or offer.ability) else "", ""
    if pool in creature.profile.pools:
        left = f"{budget.left(table.scene, creature, pool) or 'none'} left"
    return " · ".join(filter(None, [left, numbers, offer.gloss]))


def _turn_left(table: Table, creature: Creature) -> str:
    """In a game that counts them."""
    if not (creature.profile.words.counts_actions or table.fight.map):
        return ""
    scene, parts = (
        table.scene,
        [key for key in budget.TURN if key != "legendary" or creature.profile.pools.get(key, (0,))[0]],
    )
    marks = (
        f"{'●' * budget.left(scene, creature, key) or '○'} {budget.TURN[key]}"
        for key in parts
        if budget.is_counted(scene, creature, key)
    )
    feet = (
        [f"{budget.feet_left(scene, creature)} ft"]
        if table.fight.map or budget.is_counted(scene, creature, "action")
        else []
    )
    return " · ".join([*marks, *feet])


def _slots_left(table: Table, creature: Creature) -> str:
    """`Slots: 1st ●●○ · 2nd ●○`, for one who has any."""
    marks = []
    for name, pool in creature.profile.pools.items():
        if "slot" in name.split():
            left = budget.left(table.scene, creature, name)
            kind = name.replace("slot", "").strip()
            kind += {"1": "st", "2": "nd", "3": "rd"}.get(kind, "th") if kind.isdecimal() else ""
            marks.append(f"{kind} {'●' * left}{'○' * (pool.most - left)}")
    return f"Slots: {' · '.join(marks)}" if marks else ""


def _points_left(table: Table, creature: Creature) -> str:
    """`Sorcery Points 3/5`, for what its options spend."""
    profile = creature.profile
    return " · ".join(
        f"{escape(name)} {budget.left(table.scene, creature, name)}/{profile.pools[name].most}"
        for name in profile.option_pools
    )


def status(table: Table, creature: Creature) -> str:
    fight, health, monster = table.fight, health_words(creature, True), creature.profile.monster
    figures = [f"HP {health}" if creature.hp else health]
    shown = ("AC", "Attack", "Damage") if monster else ("AC",) if creature.hp else ()
    figures += [
        f"{name} {escape(value) if name == 'Damage' else value}"
        for name, value in creature.profile.figures().items()
        if name in shown
    ]
    if creature.hidden:
        figures.append("hidden: a strike reveals it")
    elif creature.state in ("up", "dying"):
        whose = "your" if creature.is_character and table.plays(creature) else "its"
        now = "has acted" if creature.id in fight.acted else f"not {whose} turn"
        figures.append(f"{whose} turn" if table.scene.has_turn(creature) else now)
    under = clip(escape(", ".join(map(effect_name, creature.effects))), 400)
    return lines(
        " · ".join([bold(creature.name), *figures]),
        _turn_left(table, creature) if creature.state == "up" else "",
        _slots_left(table, creature) if creature.state == "up" else "",
        _points_left(table, creature) if creature.state == "up" and creature.profile.option_pools else "",
        under and f"-# {under}",
    )
