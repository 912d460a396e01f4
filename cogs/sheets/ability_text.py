"""The numbers of a spell or of a monster's ability, in plain words and before any roll."""

from collections import Counter

from cogs.sheets.effect_text import BLEEDS_AT, ENDINGS, as_met, modifier_words
from rules.content.abilities import EVERY_ALLY, Ability
from rules.content.durations import UNTIL_REMOVED
from rules.content.monsters import Monster, MonsterAbility
from rules.content.outcomes import DamageSpec, EffectSpec, OutcomeSpec
from rules.content.vocabulary import Vocabulary
from rules.names import listing

_WHEN = {
    **{"hit": "on a hit", "struck": "when hit in melee", "aura": "aura", "death": "at its death"},
    **{"turn start": "as its turn begins", "turn end": "as its turn ends"},
}
_TAKES = {"bonus": "bonus action", "reaction": "reaction", "legendary": "legendary"}
_TAKES_UNCOUNTED = _TAKES | {"reaction": "when it applies", "nothing": "free"}
"""For a game that counts no reactions."""
_OCCASIONS = {"a weapon": "with a weapon", "advantage": "with advantage", "bloodied": "while bloodied"}
_UNTIL = {
    "this turn ends": "this turn ends",
    **{"its turn starts": "the target's next turn", "its turn ends": "the target's next turn ends"},
    **{"my turn starts": "its user's next turn", "my turn ends": "its user's next turn ends"},
}
_ALL_HIT_POINTS = "1000"
"""What the data gives for a spell that heals every wound."""
_SAVE_AT = {
    "damage": "after damage",
    "its end": "as it ends",
    "turn end or damage": "each turn and after damage",
    "turn end or another's damage": "each turn and after another's damage",
}


def _damage(spec: DamageSpec, is_save: bool) -> str:
    said = f"{spec.dice} {spec.type} damage".replace("  ", " ")
    if spec.when:
        said += f" {_OCCASIONS.get(spec.when, f'against {spec.when}')}"
    if spec.up_to:
        said += f" (if {spec.up_to.title()} or smaller)"
    return said + (f", half on a {'success' if is_save else 'miss'}" if spec.on_miss == "half" else "")


def _effect(words: Vocabulary, spec: EffectSpec, in_full: bool) -> str:
    changes = modifier_words(as_met(words.ac_is_rolled, spec.modifiers))
    name = spec.name.lower() + (f" ×{spec.times}" if spec.times != "1" else "")
    what = [name, *(name.lower() for name in spec.includes), changes]
    worse = ", ".join(_effect(words, each, True) for each in spec.worsens)
    details = [
        spec.up_to and f"if {spec.up_to.title()} or smaller",
        spec.with_advantage and "if the attack had advantage",
        spec.from_hd and f"from {spec.from_hd} Hit Dice",
        spec.up_to_hd and f"up to {spec.up_to_hd} Hit Dice",
        spec.escape and f"{spec.escape_by or 'escape'} DC {spec.escape}",
        spec.bleeds and f"{spec.bleeds} {spec.bleeds_type or 'damage'} {BLEEDS_AT.get(spec.bleeds_at, 'each turn')}",
        spec.spits_out
        and "{} damage from inside in a turn frees all, unless a DC {} Con save holds them".format(*spec.spits_out),
        spec.until and f"until {_UNTIL[spec.until]}",
        spec.lasts and (spec.lasts if spec.lasts == UNTIL_REMOVED else f"for {spec.lasts}"),
        spec.ends_on and f"ends with {listing([ENDINGS[each] for each in spec.ends_on], 'or')}",
        spec.ends_on and spec.ended_by and f"or with another's action: {spec.ended_by.lower()}",
        spec.save and f"saves again {_SAVE_AT.get(spec.save_at, 'each turn')}",
        spec.room and f"room for one Large creature or {spec.room} smaller",
        spec.withers_again and f"each later failure costs {spec.withers_again} maximum hit points",
        spec.rises_with and f"in place of dropping to 0, has {spec.rises_with} hit points",
        worse and f"{'on a second failure' if spec.save else 'then'} {worse}",
    ]
    said, more = ", ".join(filter(None, what)), "; ".join(str(each) for each in details if each and in_full)
    return f"{said} ({more})" if said and more else said or more


def outcome_words(words: Vocabulary, outcome: OutcomeSpec, in_full: bool = False) -> str:
    """What it does to a target. `in_full` adds how each effect ends."""
    is_save = isinstance(outcome, Ability) and (outcome.against or "").endswith(" save")
    said = []
    for before, each in zip((None, *outcome.damage), outcome.damage, strict=False):
        is_instead = before and before.unless and before.unless == each.when
        said.append(("or " if is_instead else "") + _damage(each, is_save))
    if isinstance(outcome, Ability) and outcome.shots > 1:
        said.append(f"{outcome.shots} times")
    if outcome.heals:
        is_absorbed = isinstance(outcome, Ability) and outcome.when == "damaged"
        amount = "fully" if outcome.heals == _ALL_HIT_POINTS else "as much" if is_absorbed else outcome.heals
        said.append(f"heals {amount}")
    if outcome.hit_dice:
        said.append("heals with Hit Dice" if outcome.hit_dice > 1 else "heals with 1 Hit Die")
    said += [_effect(words, each, in_full) for each in outcome.effects]
    if outcome.one_of:
        said.append(f"at random, {listing(list(dict.fromkeys(each.name for each in outcome.one_of)), 'or')}")
    if in_full:
        drained = f"the {outcome.drained_type} damage" if outcome.drained_type else "as much"
        said += [
            f"{outcome.temporary_hp} temporary hit points" if outcome.temporary_hp else "",
            f"{'pushed' if outcome.pushes > 0 else 'pulled'} {abs(outcome.pushes)} ft" if outcome.pushes else "",
            f"moving none larger than {outcome.pushes_up_to.title()}" if outcome.pushes_up_to else "",
            f"maximum hit points fall by {drained}" * bool(outcome.withers),
            f"it regains {drained}" * (outcome.leeches == "all"),
            "drops to 0" * outcome.drops,
            "dies" * outcome.kills,
            "stable" * outcome.stabilizes,
            "concentration ends" * ("concentration" in outcome.ends),
            f"it regains {outcome.heals_user}" if outcome.heals_user else "",
            f"and if dropped to 0: {outcome_words(words, outcome.if_dropped, True)}" if outcome.if_dropped else "",
            f"it gains {outcome.feeds} temporary hit points" if outcome.feeds else "",
        ]
    return ", ".join(filter(None, said))


def limit_words(ability: Ability) -> str:
    if ability.recharge:
        return f"recharge {ability.recharge}" + "–6" * (ability.recharge < 6)
    return f"{ability.uses}/{ability.per}" if ability.uses else ""


def _roll(words: Vocabulary, monster: Monster, ability: Ability) -> str:
    to_hit = "" if ability.bonus is None else f"{ability.bonus:+} to hit"
    if ability.casts:
        level = f" at {words.tier} {ability.at_tier}" if ability.at_tier else ""
        dc = f"DC {ability.dc}" if ability.dc else ""
        return " · ".join(filter(None, [f"casts {ability.casts}{level}", dc, to_hit]))
    limit = "" if ability.hp_at_most is None else f"at {ability.hp_at_most} hit points or fewer"
    if not ability.against:
        return limit
    if to_hit and ability.advantage_against:
        return f"{to_hit}, with advantage against {ability.advantage_against}"
    defence = words.defence_title(words.defence(ability.against))
    roll = to_hit or f"{defence} {'DC ' * defence.endswith(' save')}{monster.dc_of(ability)}"
    return f"{roll} {limit}".strip()


def _reach(ability: Ability) -> str:
    feet = f"{ability.feet}{f'/{ability.long_feet}' if ability.long_feet else ''} ft" if ability.feet else ""
    if ability.shape:
        return f"{ability.shape} ft" + (f" within {feet}" if feet else "")
    if ability.reach:
        return f"melee {ability.reach} ft, or ranged {feet}"
    return f"{ability.made or ''} {feet}".strip()


def _limits(ability: Ability) -> list[str]:
    """Whom it is for."""
    return [
        f"{ability.up_to.title()} or smaller" if ability.up_to else "",
        f"only the {listing(ability.affects, 'or')}" if ability.affects else "",
        f"not if {listing(ability.never_affects, 'or')}" if ability.never_affects else "",
    ]


def _outcome(words: Vocabulary, monster: Monster, ability: Ability) -> list[str]:
    said = [*_limits(ability), _roll(words, monster, ability), _reach(ability)]
    said.append(outcome_words(words, ability, in_full=True))
    if isinstance(ability, MonsterAbility) and ability.usual_damage:
        said.append(f"{monster.damage * ability.usual_damage} damage")
    elif ability.lasts and not ability.casts:
        said.append(f"for {ability.lasts}" if ability.lasts != UNTIL_REMOVED else ability.lasts)
    if ability.on_miss and (lesser := outcome_words(words, ability.on_miss, in_full=True)):
        said.append(f"otherwise {lesser}")
    if ability.failed_by_5:
        said.append(f"on a failure by 5 or more, {outcome_words(words, ability.failed_by_5, in_full=True)}")
    if ability.safe_for:
        said.append(f"one who saves is safe from it for {ability.safe_for}")
    if ability.rider:
        whom = ability.rider.only_for and f"on {ability.rider.only_for}"
        rider = filter(None, [whom, *_outcome(words, monster, ability.rider), ability.rider.by_hand])
        said.append(f"then {', '.join(rider)}")
    return said


def _after_damage(ability: MonsterAbility) -> str:
    types = [each for each in ability.answers_only if each != "bloodied"]
    moments = [f"after {listing(types, 'or')} damage"] if types else []
    moments += ["on becoming bloodied"] * ("bloodied" in ability.answers_only)
    return ", or ".join(moments) + (f", with {ability.from_hp} hit points or more" if ability.from_hp else "")


def ability_words(words: Vocabulary, monster: Monster, ability: MonsterAbility) -> str:
    """When a monster can use it, what must be rolled, and its numbers."""
    takes = _TAKES.get(ability.takes) if words.counts_actions else _TAKES_UNCOUNTED.get(ability.takes)
    when = [ability.use or _WHEN.get(ability.when or "", ""), limit_words(ability), takes]
    when.append(_after_damage(ability) if ability.when == "damaged" else "")
    when.append(ability.not_while and f"not while {ability.not_while} holds anybody")
    when.append(ability.strikes_back and f"then attacks back with {ability.strikes_back}")
    when.append(ability.blocks and f"takes {ability.blocks} off a ranged hit")
    when.append(ability.only_for and f"only with {ability.only_for}")
    when += ["needs sight" * ability.needs_sight, "allies too" * ability.hits_allies]
    when += ["foes only" * (ability.spares_allies == EVERY_ALLY), "not while Incapacitated" * ability.needs_actions]
    when += ["concentration" * ability.concentration, f"holds {ability.holds} at most" if ability.holds else ""]
    cost = f"costs {ability.costs}" if ability.costs > 1 else ""
    series = ", ".join(f"{name} ×{n}" if n > 1 else name for name, n in Counter(ability.series).items())
    then = ability.follows_up and f"and then {ability.follows_up} on such a target"
    return " · ".join(filter(None, [*when, cost, series, *_outcome(words, monster, ability), then]))
