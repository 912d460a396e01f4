"""Changes that a player or a GM makes by hand, with no roll of a creature's: hit points, and effects."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rules import dice
from rules.character.effect import MAX_EFFECTS, Effect, RepeatedSave
from rules.character.model import MAX_AMOUNT
from rules.content import durations
from rules.content.abilities import Ability
from rules.content.formulas import plain_dice
from rules.content.modifiers import Modifier
from rules.content.outcomes import EffectSpec
from rules.content.vocabulary import PHYSICAL, Vocabulary
from rules.engine import effects, health, hits
from rules.engine.creature import Creature
from rules.engine.events import EffectChanged, Happened, Noted
from rules.engine.outcome_roller import OutcomeRoller
from rules.engine.outcomes import Damage, HitOutcome, PendingHit
from rules.engine.rolls import once
from rules.engine.scene import Scene
from rules.engine.use import Use, completed
from rules.errors import RuleError
from rules.names import called, clean_name, did_you_mean, fold, listing, quoted, tidy

_A_CHANGE = "A change of hit points"
_LONGEST_FALL = 20
"""In tens of feet, each of which deals 1d6."""
_FALL = re.compile(r"[-−–—]?(?:falls?|fell|falling) ([0-9]{1,5}) ?(?:ft\.?|feet|foot|')?")
_NEXT_TURN = re.compile(
    r"(?:until|till|to) (?:the )?(?:(start|beginning|end) of )?(my|your|its|their|his|her|the targets?|the) next turn"
)


def _one_amount(text: str) -> str:
    """`4-3` after a minus sign is two hits. With dice it could as well be one roll, so that is asked about."""
    if re.fullmatch(r"[0-9]+(?: ?- ?[0-9]+)+\D*", text):
        return text.replace("-", "+")
    if re.search(r"- ?[0-9]*d[0-9%]| -[0-9]|^[0-9]+ ?-", text):
        raise RuleError(
            f"Is all of that damage? If so, type -{text.replace('-', '+')}. For one roll less another, type -({text})."
        )
    return text


def _read_change(words: Vocabulary, text: str, temporary: bool) -> tuple[str, str, str]:
    """Its sign, its dice and its type of damage."""
    typed = re.sub("[−–—]", "-", tidy(text))
    if fall := _FALL.fullmatch(fold(typed)):
        tens = min(int(fall[1]) // 10, _LONGEST_FALL)
        return "-", f"{tens}d6" if tens else "0", words.falling
    if said := re.fullmatch(r"(?i)(?:(heals?)|takes?|damage) \+?([0-9d(].*)", typed):
        typed = ("+" if said[1] else "-") + said[2]
    elif said := re.fullmatch(r"(?i)([0-9d][^-]*?) (?:(heal|healing)|damage)", typed):
        typed = ("+" if said[2] else "-") + said[1]
    if fold(typed).lstrip("=+ ") in ("full", "max") and not temporary:
        return "=", str(MAX_AMOUNT), ""
    sign, rest = (typed[0], typed[1:].strip()) if typed.startswith(("+", "-", "=")) else ("", typed)
    notation, kind = words.typed_damage(rest, _A_CHANGE)
    if sign == "-" and not rest.startswith("("):
        notation, kind = words.typed_damage(_one_amount(rest), _A_CHANGE)
    if not sign and not temporary:
        raise RuleError(f"Is that damage or healing? Type -{typed} for damage, or +{typed} for healing.")
    if sign == "=" and temporary:
        raise RuleError(f"Temporary hit points are gained or lost, as in +{rest} or -{rest}.")
    return sign, notation, kind


def change_hit_points(
    scene: Scene, targets: Sequence[Creature], text: str, temporary: bool = False, by_gm: bool = False
) -> dice.Outcome:
    """`-7`, `-2d6+3 fire`, `+2d4`, `=10`, `full`, `heal 5` or `7 damage`. A GM's healing brings back the dead."""
    sign, notation, kind = _read_change(targets[0].profile.words, text, temporary)
    rolled = once(plain_dice(notation, _A_CHANGE), scene.rng)
    if rolled.total > MAX_AMOUNT:
        raise RuleError(f"Hit points change by {MAX_AMOUNT:,} at most.")
    amount = max(0, rolled.total)
    if temporary and not amount:
        raise RuleError("That comes to 0 temporary hit points, so nothing was changed.")
    if temporary:
        outcome = HitOutcome(temporary_hp=-amount if sign == "-" else amount)
    elif sign == "-":
        outcome = HitOutcome((Damage(amount, kind, (kind,) if kind in PHYSICAL else None),))
    else:
        outcome = HitOutcome(sets_hp=amount) if sign == "=" else HitOutcome(heals=amount)
        outcome = replace(outcome, revives=by_gm and amount > 0)
    for target in targets:
        health.require_hit_points(target, even_dead=outcome.revives)
        if (ward := target.profile.stats.source("can", "fall safely")) and _FALL.fullmatch(fold(text)):
            scene.tell(Happened(target, f"lands unhurt, by {ward}"))
            hits.deliver(scene, target, PendingHit("A change by hand", HitOutcome(removes=ward), harmless=True))
            continue
        helps = outcome.heals is not None or outcome.temporary_hp > 0 or (outcome.sets_hp or 0) >= max(1, target.hp)
        hits.deliver(scene, target, PendingHit("A change by hand", outcome, harmless=helps))
    return rolled


def _known_use(scene: Scene, maker: Creature | None, target: Creature, name: str) -> Use | None:
    """A condition, or whatever else the game can put on a creature. A feature may be its target's own."""
    if entry := target.profile.book.effects.get(name):
        if entry.follows_from:
            raise RuleError(f"{entry.name} follows from hit points. Use {entry.follows_from}.")
        return Use(entry.name, Ability(harmless=entry.harmless).but(effects=(EffectSpec(name=entry.name),)))
    book = target.profile.book
    return scene.game.lasting_use(book, maker, name) or scene.game.lasting_use(book, target, name)


def _specs(target: Creature, use: Use, own: tuple[Modifier, ...]) -> list[EffectSpec]:
    """A table's own figures replace a spell's or a power's. On a condition they come on top."""
    book = target.profile.book
    first, *more = [spec for spec in use.ability.effects if not spec.on_caster] or [EffectSpec()]
    whole = completed(book, first)
    if whole.adds_up and not whole.modifiers and not own:
        raise RuleError(f"Say what is lost, as in /effect add name:{use.name} modifiers:-2 str")
    if own:
        first = (EffectSpec(name=use.name) if use.name in book.effects.entries else first).but(modifiers=own)
    return [first, *more]


def _from_the_turn_under_way(scene: Scene, effect: Effect, bearer: Creature) -> Effect:
    """An effect of so many rounds covers that many of its bearer's turns, however the turns are then given out."""
    fight = scene.fight
    if fight is None or bearer.id not in scene.places or effect.rounds is None:
        return effect
    timers = [] if bearer.id in fight.acted else [bearer.id]
    if fight.turn and (timers or fight.order == "initiative"):
        timers.append(fight.turn)
    return effect.but(timers=tuple(dict.fromkeys(timers)) or ("the round",))


def split_effect(text: str) -> tuple[str, str]:
    """`stunned 2 rounds` as a name and a length of time."""
    found = re.fullmatch(r"(.+?)[\s,(]+(?:for )?((?:[0-9]|d[0-9]|an? |until ).*?)\)?", text.strip())
    if found and (found[2].startswith("until") or durations.is_length(found[2])):
        return found[1], found[2]
    return text, ""


def _each_round(words: Vocabulary, text: str) -> tuple[str, dict[str, object]]:
    """Takes `1d6 fire a round`, `heal 2 a round` and `fortitude 15 ends` out of modifiers, as an Effect's keys."""
    others, keys = [], dict[str, object]()
    for part in re.split("[,;]", fold(text).strip("\"'“”‘’ .")):
        if found := re.fullmatch(r" ?(heals? |regains? |\+)?-?(.+?) (?:a|per|each|every) (?:round|turn) ?", part):
            notation, kind = words.typed_damage(found[2].removesuffix(" hp"), "An amount each round")
            keys |= {"regains": notation} if found[1] else {"bleeds": notation, "bleeds_type": kind}
        elif found := re.fullmatch(r" ?fast healing (.+)", part):
            keys["regains"] = plain_dice(found[1], "Fast healing").notation
        elif found := re.fullmatch(r" ?(?:dc ?([0-9]{1,2}) )?(\D+?)(?: dc)?(?: ?([0-9]{1,2}))? ends(?: it)? ?", part):
            if not (dc := found[1] or found[3]):
                raise RuleError(f"Say which save ends it, and its DC, as in: {words.concentration} 15 ends")
            keys["save"] = RepeatedSave(against=words.defence(found[2]), dc=int(dc))
        else:
            others.append(part)
    return (",".join(others), keys) if keys else (text, keys)


def effects_for(
    scene: Scene,
    maker: Creature | None,
    targets: Sequence[Creature],
    name: str,
    duration: str = "",
    modifiers: str = "",
) -> list[PendingHit]:
    """One of the book's effects, or the table's own, for each target."""
    name, source = clean_name(name, "An effect's name"), maker.id if maker else ""
    modifiers, each_round = _each_round(targets[0].profile.words, modifiers)
    own = targets[0].profile.book.modifiers(modifiers) if modifiers else ()
    turn = _NEXT_TURN.fullmatch(fold(duration).replace("'", "").replace("’", "").strip(" ."))
    length = durations.typed_rounds(duration, scene.rng) if duration and not turn else None
    known = _known_use(scene, maker, targets[0], name)
    use = known or Use(name, Ability())
    if known and not (use.ability.effects or use.ability.lasts or own or duration or each_round):
        raise RuleError(f"{use.name} does not last, so it is not an effect. Use /cast, or give it a duration.")
    specs = [spec.but(lasts=durations.UNTIL_REMOVED) if duration else spec for spec in _specs(targets[0], use, own)]
    roller, found = OutcomeRoller(scene, maker or targets[0], use), []
    for target in targets:
        made = [roller.effect(spec, use.ability, target).but(source=source) for spec in specs]
        made[0] = made[0].but(**each_round)
        if turn:
            mine = source if source in scene.places else scene.fight and scene.fight.turn
            whose = (mine if turn[2] == "my" else None) or target.id
            made = [effects.until_next_turn(scene, each, whose, turn[1] == "end") for each in made]
        else:
            made = [_from_the_turn_under_way(scene, e.but(rounds=length) if duration else e, target) for e in made]
        outcome = HitOutcome(effects=tuple(made), never_kills=True)
        found.append(
            PendingHit(made[0].name, outcome, source, harmless=use.ability.harmless and not (own or each_round))
        )
    return found


def add_effect(
    scene: Scene,
    maker: Creature | None,
    targets: Sequence[Creature],
    name: str,
    duration: str = "",
    modifiers: str = "",
) -> None:
    for target, pending in zip(targets, effects_for(scene, maker, targets, name, duration, modifiers), strict=True):
        if len(target.effects) >= MAX_EFFECTS and not target.effect(pending.name):
            raise RuleError(f"{target.name} has {MAX_EFFECTS} effects, the most. Make room with /effect remove.")
        hits.deliver(scene, target, pending)
    book = targets[0].profile.book
    if not modifiers and any(isinstance(event, EffectChanged) for event in scene.events):
        if entry := book.effects.get(name):
            scene.tell(Noted(targets[0], entry.summary))
        elif known := _known_use(scene, maker, targets[0], name):
            scene.tell(Noted(targets[0], known.ability.by_hand and f"For the table: {known.ability.by_hand}"))
        elif lasting := scene.game.lasting_names(book):
            hint = did_you_mean(name, [*book.effects.entries, *lasting]) or " Give it numbers with modifiers."
            scene.tell(Noted(targets[0], f"The bot has no numbers for that, so it is only a reminder.{hint}"))


def find_effect(creature: Creature, text: str) -> Effect:
    """By its name, or by a condition that it includes."""
    entry, by_name = creature.profile.book.effects.get(text), {each.title: each for each in creature.effects}
    found = [name for name in by_name if fold(name) == fold(text)] or called(entry.name if entry else text, by_name)
    found = found or [name for name, each in by_name.items() if entry and entry in creature.profile.included(each)]
    if found[1:]:
        raise RuleError(f"Say which: {listing(found, 'or')}.")
    if not found:
        hint = did_you_mean(text, by_name) or (f" It has {listing(list(by_name)[:10])}." if by_name else "")
        raise RuleError(f"{creature.name} has no effect called {quoted(text)}.{hint}")
    return by_name[found[0]]


def remove_effect(scene: Scene, maker: Creature | None, targets: Sequence[Creature], name: str) -> None:
    """A condition's name means each one of it. Whoever made an effect may dismiss it without asking."""
    for target in targets:
        entry = target.profile.book.effects.get(name)
        for effect in (target.effects_called(entry.name) if entry else []) or [find_effect(target, name)]:
            is_makers, ending = maker is not None and effect.source == maker.id, HitOutcome(removes=effect.title)
            hits.deliver(scene, target, PendingHit(f"Ending {effect.title}", ending, "", is_makers))
