"""Rolls, with each part of the bonus shown."""

from collections.abc import Iterable
from functools import partial

from cogs.core.dice_text import working
from cogs.core.text import bold, escape, fit, lines
from cogs.sheets.effect_text import effect_name, effect_words, modifier_words
from rules.content.modifiers import Modifier
from rules.engine import events as ev
from rules.engine.creature import Creature
from rules.engine.rolls import D20, Check, ExtraDice, RollUnder
from rules.engine.stats import Stat


def bold_names(creatures: Iterable[Creature], limit: int = 600) -> str:
    return fit([bold(each.name) for each in creatures], limit, ", ")


def _d20(d20: D20) -> str:
    kept = d20.faces.index(d20.natural)
    faces = [str(face) if index == kept else f"~~{face}~~" for index, face in enumerate(d20.faces)]
    return f"d20 ({', '.join(faces)}{f', {d20.mode}' if d20.mode else ''})"


def _parts(parts: Iterable[Modifier]) -> str:
    return "".join(f" {'+' if p.amount > 0 else '−'} {abs(p.amount)} {escape(p.source)}" for p in parts if p.amount)


def _extras(extras: Iterable[ExtraDice]) -> str:
    return "".join(f" {'+' if e.sign > 0 else '−'} {escape(e.source)} {working(e.outcome, 60)}" for e in extras)


def _sum(check: Check) -> str:
    return f"{_d20(check.d20)}{_parts(check.bonus.parts)}{_extras(check.extras)}"


def _result(check: Check, worked: bool | None, yes: str, no: str, dc_hidden: bool = False) -> str:
    against = "" if check.dc is None or dc_hidden else f" against {check.dc}"
    return f"**{check.total}**{against}{'' if worked is None else f' · **{yes if worked else no}**'}"


def asides(stat: Stat, how_to_count: str = "") -> str:
    """What gave advantage or disadvantage, and what the table may yet add."""
    if not stat.possible and all(part.how == "add" for part in stat.parts):
        return ""
    edges = dict.fromkeys(f"{part.how} from {part.source}" for part in stat.parts if "advantage" in part.how)
    possible = list(dict.fromkeys(f"{modifier_words([each])} ({each.source})" for each in stat.possible))[:6]
    way = f" To count it, type {how_to_count} {escape(stat.possible[0].when)}." if possible and how_to_count else ""
    return lines(
        f"-# With {escape(', '.join(edges))}." if edges else "",
        f"-# Not counted: {escape('; '.join(possible))}.{way}" if possible else "",
    )


def _checked(event: ev.Checked) -> str:
    check = event.check
    result = _result(check, check.success, "Success", "Failure", event.dc_hidden)
    rolled = f"{bold(event.who.name)} rolls {escape(event.name)}: {result}"
    typed = "" if event.name.endswith(" to escape") else escape(event.name.lower())  # An escape takes no more words.
    return rolled if event.who.is_foe else lines(rolled, _sum(check), asides(check.bonus, typed))


def _defended(event: ev.Defended) -> str:
    check, pending, words = event.check, event.pending, event.who.profile.words
    name, natural = words.defence_title(event.defence), check.d20.natural
    is_an_attack = event.defence in words.attacked and (pending is None or bool(pending.source))
    if natural == 1 and (event.critical or (is_an_attack and pending is None)):
        remark = "**Natural 1:** a critical hit is taken."
    elif natural == 20 and is_an_attack and event.held is not False and not (pending and pending.miss):
        remark = "**Natural 20:** the attacker fumbles."
    else:
        remark = f"**Natural {natural}.**" if natural in (1, 20) else ""
    against = f" against {escape(pending.name)}" if pending and pending.name else ""
    result = _result(check, event.held, "Success", "Failure", bool(pending and pending.stats_hidden))
    heading = f"{bold(event.who.name)} defends{against} with {name}: {result}"
    if event.who.is_foe:  # Its bonus is not told.
        return heading
    return lines(heading, _sum(check), remark, asides(check.bonus, "" if pending else name.lower()))


def _under(roll: RollUnder) -> str:
    first, *more = roll.score.parts or [Modifier("")]
    parts = f" ({first.amount}{_parts(more)})" if more else ""
    extra = f" + bonus {working(roll.extra, 60)}" if roll.extra else ""
    missed = f": missed by {roll.margin}" if roll.margin > 0 else ""
    return f"{_d20(roll.d20)}, needing {roll.score.total}{parts}{extra} or less{missed}"


def _activated(event: ev.Activated) -> str:
    heading = f"{bold(event.who.name)} {event.verb} {escape(event.name)}"
    verdict = f"{heading}: **{event.verdict}** {event.explanation}".strip() if event.verdict else f"{heading}."
    return lines(verdict, _under(event.roll) if event.roll else "", *event.details)


def _attacked(event: ev.Attacked) -> str:
    who, name = bold(event.who.name), escape(event.name)
    if not event.bonuses and not event.targets:
        return f"{who} {f'uses {name}' if name else 'attacks'}."
    if not event.bonuses:
        return f"{who} {f'uses {name} on' if name else 'attacks'} {bold_names(event.targets)}."
    whom, bonuses = f" {bold_names(event.targets)}" if event.targets else "", "/".join(f"{n:+}" for n in event.bonuses)
    flaw = f"⚠️ {name} needs the hand that holds a shield." if event.in_the_way else ""
    return lines(f"{who} attacks{whom} with {name} ({bonuses})", flaw)


def _attack_rolled(event: ev.AttackRolled, named: str) -> str:
    check, target = event.check, event.target
    whom, dc_hidden = f" on {bold(target.name)}" if target else "", bool(target and target.is_foe)
    if event.kind == "confirmation":
        verdict = _result(check, check.lands, "Critical hit", "Not confirmed", dc_hidden)
        return f"↳ Threat! Confirming roll {verdict}: {_d20(check.d20)} {check.total - check.d20.natural:+}"
    if event.kind == "resistance":
        return f"{event.label}{whom}: {_result(check, check.success, 'Overcome', 'Resisted', dc_hidden)}: {_sum(check)}"
    if event.kind == "only roll" and not target:
        return _checked(ev.Checked(event.who, event.label, check))
    if event.kind == "only roll":
        verdict = (
            "Critical hit" if event.critical else "Miss" if check.lands is False else "Hit" if check.lands else "Attack"
        )
        roll = _d20(check.d20) if event.who.is_foe else f"**{check.total}**: {_sum(check)}"
        whom = "" if target and target.id == named else whom
        return f"**{verdict}**{whom} · {escape(event.label) if event.against else 'the attack'} rolls {roll}"
    natural = f" (natural {check.d20.natural})" if check.d20.natural in (1, 20) else ""
    result = f"{_result(check, check.lands, 'Hit', 'Miss', dc_hidden)}{natural}: {_sum(check)}"
    if event.against is None:
        return f"{event.label}: {result}" if event.label else result
    defence = f" ({event.who.profile.words.defence_title(event.against)})" if event.against else ""
    return f"{event.label}{whom}{defence} {result}"


def _rolled(event: ev.Rolled) -> str:
    is_critical, sources = bool(event.outcomes[1:]), [part for part in event.bonus.parts if part.amount]
    dice = " + ".join(working(outcome, 30 if is_critical else 80) for outcome in event.outcomes)
    dice = dice.replace("}kh1", "}")  # The player typed no such thing, and the lower roll is struck out.
    dice = dice.replace("! (", " (")  # A die that has added another is marked among the faces.
    if sources[1:]:
        dice += f" ({escape(', '.join(f'{part.amount:+} {part.source}' for part in sources))})"
    elif sources and not is_critical:
        dice += f" {escape(sources[0].source)}"
    how = " ".join(filter(None, ["", event.condition, f"(×{len(event.outcomes)})" * is_critical]))
    shown = f": {dice}{_extras(event.extras)}" if event.outcomes[0].dice or event.altered or sources else ""
    return f"↳ **{event.total} {escape(event.what)}**{how and f' {how}'}{', '.join([shown, *event.altered])}"


def _unaimed(event: ev.Unaimed) -> str:
    outcome = event.outcome
    said = [f"half damage, **{sum(each.amount // 2 for each in outcome.damage)}**"] if outcome.halved else []
    does = partial(effect_words, ac_is_rolled=event.who.profile.rolls("ac"))
    said += [escape(": ".join(filter(None, [effect_name(each), does(each)]))) for each in outcome.effects]
    said += ["death"] if outcome.kills else [f"death, up to {event.kills_up_to} Hit Dice"] if event.kills_up_to else []
    return f"↳ {'The miss still does' if event.missed else 'On its target'}: {'; '.join(said)}" if said else ""


def roll_words(event: ev.Event, named: str = "") -> str:
    """Markdown. Empty for an event that is no roll. `named` is the id of a target that has just been named."""
    match event:
        case ev.Checked():
            return _checked(event)
        case ev.Defended():
            return _defended(event)
        case ev.Activated():
            return _activated(event)
        case ev.Attacked():
            return _attacked(event)
        case ev.AttackRolled():
            return _attack_rolled(event, named)
        case ev.Rolled():
            return _rolled(event)
        case ev.Unaimed():
            return _unaimed(event)
        case ev.AttacksLeft(number=number) if number:
            return f"Attacks left in this turn: {number}"
        case ev.AttacksLeft(bonuses=bonuses):
            return f"Attacks left for another target: {'/'.join(f'{bonus:+}' for bonus in bonuses)}"
        case ev.Joined(who=who, initiative=initiative):
            place = "" if initiative is None else f", with initiative **{initiative}**"
            return f"{bold(who.name)} joins the fight{place}."
    return ""
