"""Rolls from the sheet, with each part of the bonus shown."""

from collections.abc import Iterable

from cogs.core.dice_text import working
from cogs.core.text import bold, escape, fit, lines
from cogs.sheets.effect_text import effect_name, effect_words, modifier_words
from rules.content.abilities import Ability
from rules.content.modifiers import Modifier
from rules.games.swords_and_magic.problems import unmet
from rules.play import events as ev
from rules.play.attacks import range_of
from rules.play.casting import can_go_astray
from rules.play.creature import Creature
from rules.play.hero import DEFENCE_INDEX, Hero
from rules.play.powers import what_it_does
from rules.play.rolls import D20, Activation, Check, Extra
from rules.play.stats import Stat

_FAILURES = {
    "fizzle": "**Fizzle.** Nothing happens.",
    "distortion": "**Distortion.** It comes out twisted, at half strength.",
    "misfire": "**Misfire.** It strikes whoever is nearest instead.",
    "backfire": "**Backfire.** It turns on the caster.",
    "blackout": "**Blackout.** The spell ends, and the caster faints.",
}
_TRAVEL = {
    "distortion": "**Distortion.** It goes half as far, or off target.",
    "misfire": "**Misfire.** It arrives at the nearest other place, safe or not.",
    "backfire": "**Backfire.** It goes only part of the way, and hurts.",
}
_FLAWS = {
    "not carried": "is not among the character's gear",
    "not worn": "needs that shield to be worn",
    "shield": "needs the hand that holds a shield",
}


def _d20(d20: D20) -> str:
    kept = d20.faces.index(d20.natural)
    faces = [str(face) if index == kept else f"~~{face}~~" for index, face in enumerate(d20.faces)]
    return f"d20 ({', '.join(faces)}{f', {d20.mode}' if d20.mode else ''})"


def _parts(parts: Iterable[Modifier]) -> str:
    return "".join(f" {'+' if p.amount > 0 else '−'} {abs(p.amount)} {escape(p.source)}" for p in parts if p.amount)


def _extras(extras: Iterable[Extra]) -> str:
    return "".join(f" {'+' if e.sign > 0 else '−'} {escape(e.source)} {working(e.outcome, 60)}" for e in extras)


def _sum(check: Check) -> str:
    return f"{_d20(check.d20)}{_parts(check.bonus.parts)}{_extras(check.extras)}"


def _against(check: Check, worked: bool | None, yes: str, no: str, target: Creature | None = None) -> str:
    verdict = "" if worked is None else f" · **{yes if worked else no}**"
    told = check.dc is not None and not (target and target.veiled)
    return f"**{check.total}**{f' against {check.dc}' if told else ''}{verdict}"


def _natural(check: Check) -> str:
    return f" (natural {check.d20.natural})" if check.d20.natural in (1, 20) else ""


def asides(*stats: Stat) -> str:
    """What gave advantage or disadvantage, and what the table may yet add."""
    edges = [f"{part.how} from {part.source}" for stat in stats for part in stat.parts if "advantage" in part.how]
    possible = [f"{modifier_words([each])} ({each.source})" for stat in stats for each in stat.possible]
    return lines(
        f"-# With {escape(', '.join(dict.fromkeys(edges)))}." if edges else "",
        f"-# Not counted: {escape('; '.join(list(dict.fromkeys(possible))[:6]))}." if possible else "",
    )


def _checked(event: ev.Checked) -> str:
    check = event.check
    result = _against(check, check.success, "Success", "Failure")
    rolled = f"{bold(event.who.name)} rolls {escape(event.name)}: {result}"
    return lines(rolled, _sum(check), asides(check.bonus), "" if check.success else event.on_failure)


def _defended(event: ev.Defended) -> str:
    check = event.check
    natural = {1: "**Natural 1:** a critical hit is taken.", 20: "**Natural 20:** the attacker fumbles."}
    if event.blow and "AC" not in event.defence:
        natural = {1: "**Natural 1.**", 20: "**Natural 20.**"}
    worked = None if check.dc is None else check.lands
    result = (
        f"**{check.total}** · **{'Success' if worked else 'Failure'}**"
        if event.veiled
        else _against(check, worked, "Success", "Failure")
    )
    against = f" against {escape(event.blow)}" if event.blow else ""
    name = event.who.defence_name(event.defence) if isinstance(event.who, Hero) else event.defence
    heading = f"{bold(event.who.name)} defends{against} with {name}: {result}"
    return lines(heading, _sum(check), natural.get(check.d20.natural), asides(check.bonus))


def _under(roll: Activation) -> str:
    first, *more = roll.score.parts or [Modifier("")]
    parts = f" ({first.amount}{_parts(more)})" if more else ""
    extra = f" + bonus {working(roll.extra, 60)}" if roll.extra else ""
    return f"{_d20(roll.d20)}, needing {roll.score.total}{parts}{extra} or less"


def _for_the_table(working: Ability | None) -> str:
    return f"-# For the table: {escape(working.by_hand)}" if working and working.by_hand else ""


def _used(event: ev.Used) -> str:
    hero, skill, roll = event.who, event.skill, event.roll
    assert isinstance(hero, Hero) and skill.row
    heading = f"{bold(hero.name)} uses {escape(skill.name)}"
    if roll and roll.margin > 0:
        return lines(f"{heading}: **Failure**", _under(roll))
    does = what_it_does(hero, skill, hero.activation_score(skill))
    said_by_its_effect = event.working and any(
        grant.modifiers and not grant.modifiers[0].when for grant in event.working.effects
    )
    about = (
        ""
        if said_by_its_effect and hero.state == "up"
        else f"-# {escape(does[:1].upper() + does[1:] if does else skill.row.summary)}"
    )
    return lines(
        f"{heading}: **Success**" if roll else f"{heading}.",
        _under(roll) if roll else "",
        about,
        _for_the_table(event.working),
    )


def _attacked(event: ev.Attacked) -> str:
    weapon, bonuses = event.attack.weapon, "/".join(f"{bonus:+}" for bonus in event.bonuses)
    whom = f" {bold(event.target.name)}" if event.target else ""
    flaw = f"⚠️ {escape(weapon.name)} {_FLAWS[event.flaw]}." if event.flaw else ""
    return lines(f"{bold(event.who.name)} attacks{whom} with {escape(weapon.name)} ({bonuses})", flaw)


def attack_footer(event: ev.Attacked) -> str:
    hero, attack = event.who, event.attack
    assert isinstance(hero, Hero)
    weapon, feet = attack.weapon, range_of(hero, attack.weapon)
    damage = f"{attack.damage} {weapon.damage_kind}, {attack.critical}" if attack.dice else "no damage"
    about = ", ".join([*([f"{feet} ft"] if feet else []), *weapon.properties])
    return lines(
        "" if event.target else f"-# {escape(' · '.join(filter(None, [damage, about])))}",
        asides(attack.bonus, attack.damage_bonus),
    )


def _damage(strike: ev.Struck, critical: bool) -> str:
    rolls = strike.damage if critical else strike.damage[:1]
    dice = " + ".join(working(outcome, 30 if critical else 50) for outcome in rolls)
    sources = [part for part in strike.flat.parts if part.amount]
    named = ", ".join(f"{part.amount:+} {part.source}" for part in sources)
    flat = f" ({escape(named)})" if sources[1:] else "" if critical or not sources else f" {escape(sources[0].source)}"
    return f"{dice}{flat}{_extras(strike.extras)}"


def _struck(strike: ev.Struck) -> str:
    check, confirmation, target = strike.check, strike.confirmation, strike.target
    why = f"{strike.why}: " if strike.why else ""
    said = [f"{why}{_against(check, check.lands, 'Hit', 'Miss', target)}{_natural(check)}: {_sum(check)}"]
    if confirmation:
        verdict = _against(confirmation, confirmation.lands, "Critical hit", "Not confirmed", target)
        bonus = confirmation.total - confirmation.d20.natural
        said.append(f"↳ Threat! Confirming roll {verdict}: {_d20(confirmation.d20)} {bonus:+}")
    if strike.damage and not (confirmation and confirmation.lands):
        said.append(f"↳ **{strike.total(False)} damage**: {_damage(strike, False)}")
    if strike.damage[1:]:
        maybe = "" if confirmation and confirmation.lands else " if confirmed"
        said.append(f"↳ **{strike.total(True)} damage**{maybe} (×{len(strike.damage)}): {_damage(strike, True)}")
    return lines(*said)


def _cast(event: ev.Cast) -> str:
    hero, skill, roll, spell = event.who, event.skill, event.roll, event.skill.spell
    assert spell and isinstance(hero, Hero)
    if roll is None:  # The line before has named the item.
        return ""
    how = [*([f"tier {event.tier}"] if event.tier != spell.tier else []), *event.metamagic]
    verdict = _FAILURES[event.failure] if event.failure else "**Success**"
    if event.failure in _TRAVEL and event.working.travel:
        verdict = _TRAVEL[event.failure]
    elif event.failure == "misfire" and not can_go_astray(event.working):
        verdict = "**Misfire.** It lands at the nearest other place if it can, and on nobody."
    name = escape(skill.name + (f" ({', '.join(how)})" if how else ""))
    said = [f"{bold(hero.name)} casts {name}: {verdict}"]
    said.append(_under(roll) + (f": missed by {roll.margin}" if roll.margin > 0 else ""))
    if event.second_d20:
        stunned = "**stunned** (1d4 rounds)" if event.second_d20 > roll.score.total else "not stunned"
        result = "blacked out" if event.failure == "blackout" else stunned
        said.append(f"Natural 20, so a second d20 ({event.second_d20}): {result}")
    if missing := unmet(hero.sheet, skill, hero.sheet.score(skill.name)):
        said.append(f"-# ⚠️ It needs {missing}.")
    return lines(*said)


def cast_footer(event: ev.Cast) -> str:
    """What the book says, where the numbers above do not say it all."""
    spell, does = event.skill.spell, event.working
    assert spell
    if event.failure in ("fizzle", "blackout"):
        return ""
    has_numbers = does.damage or does.hit_dice or does.heals or any(grant.modifiers for grant in does.effects)
    summary = "" if has_numbers else f"{spell.summary} Range: {spell.range}."
    about = " ".join(filter(None, [summary, does.note and does.note[0].upper() + does.note[1:]]))
    return lines(about and f"-# {escape(about)}", _for_the_table(does))


def _aimed(event: ev.Aimed) -> str:
    check, target = event.check, event.target
    if event.confirms:
        verdict = _against(check, event.hit, "Critical hit", "Not confirmed", target)
        return f"↳ Threat! Confirming roll {verdict}: {_sum(check)}"
    whom = f" on {bold(target.name)}" if target else ""
    if event.against == "spell resistance":
        return f"Spell resistance{whom}: {_against(check, event.hit, 'Overcome', 'Resisted', target)}: {_sum(check)}"
    defence = f" ({DEFENCE_INDEX.find(event.against)})" if event.against else ""
    result = f"{_against(check, event.hit, 'Hit', 'Miss', target)}{_natural(check)}"
    return f"Magic attack{whom}{defence} {result}: {_sum(check)}"


def _clashed(event: ev.Clashed) -> str:
    roller = event.target if event.defending else event.who
    verdict = "Critical hit" if event.critical else "Hit" if event.hit else "Miss"
    roll = _d20(event.check.d20) if roller.veiled else f"**{event.check.total}**: {_sum(event.check)}"
    whose = "its defence" if event.defending else "the attack"
    by_hand = event.critical and (event.who.book.is_other_game or event.target.book.is_other_game)
    return lines(
        f"**{verdict}** on {bold(event.target.name)} · {whose} rolls {roll}",
        "-# Add your game's extra damage with `/hp`." if by_hand else "",
    )


def _rolled(event: ev.Rolled) -> str:
    dice = " + ".join(working(outcome, 80) for outcome in event.outcomes)
    altered = f", {', '.join(event.altered)}" if event.altered else ""
    return f"↳ **{event.total} {escape(event.what)}**: {dice}{altered}"


def _unaimed(event: ev.Unaimed) -> str:
    impact = event.impact
    said = [f"half damage, **{sum(harm.amount // 2 for harm in impact.damage)}**"] if impact.halved else []
    said += [escape(": ".join(filter(None, [effect_name(each), effect_words(each)]))) for each in impact.effects]
    said += ["death"] if impact.kills else []
    return f"↳ {'The miss still does' if event.missed else 'On its target'}: {'; '.join(said)}" if said else ""


def roll_words(event: ev.Event) -> str:
    """Markdown. Empty for an event that is no roll."""
    match event:
        case ev.Checked():
            return _checked(event)
        case ev.Defended():
            return _defended(event)
        case ev.Used():
            return _used(event)
        case ev.Attacked():
            return _attacked(event)
        case ev.Struck():
            return _struck(event)
        case ev.SneakRolled(outcome=outcome, certain=certain):
            when = "Sneak Attack on the first hit" if certain else "if it is a Sneak Attack"
            return f"↳ +{outcome.total} {when}: {working(outcome, 40)}"
        case ev.AttacksLeft(bonuses=bonuses):
            return f"Attacks left for another target: {'/'.join(f'{bonus:+}' for bonus in bonuses)}"
        case ev.Threatened(who=who, targets=targets, ability=ability):
            whom = fit([bold(each.name) for each in targets], 600, ", ")
            return f"{bold(who.name)} {f'uses {escape(ability)} on' if ability else 'attacks'} {whom}."
        case ev.Clashed():
            return _clashed(event)
        case ev.Cast():
            return _cast(event)
        case ev.Aimed():
            return _aimed(event)
        case ev.Rolled():
            return _rolled(event)
        case ev.Unaimed():
            return _unaimed(event)
    return ""
