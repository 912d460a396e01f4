"""What a member should know after a change: the problems, and the likely next step."""

from cogs.core.text import escape, fit, lines
from db.roster import Roster
from rules.character.building import points_to_spend
from rules.character.campaign import OFF, HouseRules
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.content.skills import HIT_DICE
from rules.names import count, listing
from rules.play.hero import Hero

_WOUNDED = "It is wounded to 0 hit points: `/hp` heals it."


def problem_list(found: list[str], room: int = 900) -> str:
    return fit([f"⚠️ {escape(problem)}" for problem in found], room)


def first_step(rules: HouseRules) -> str:
    seeds = rules.seeds and (rules.xr or not rules.has_own_scores)
    ways = {
        f"`/seed{'' if 'Rogue' in rules.banned else ' rogue'}` for a ready-made character": seeds,
        "`/assign str dex con` to use the array": rules.array_scores,
        "`/buy str 14` to buy scores": rules.point_buy,
        "`/roll stats` to roll them": rules.rolling != OFF,
    }
    return f"Tap through `/build`, or type {listing([way for way, allowed in ways.items() if allowed], 'or')}."


def _is_down(sheet: Sheet) -> bool:
    """Wounds stay when the maximum is lowered, so building or adjusting can bring this about."""
    health = sheet.character.health
    return bool(health.damage and sheet.max_hp and not health.dead and not Hero(sheet).hp)


def at_zero(sheet: Sheet) -> str:
    return f"⚠️ {_WOUNDED}" if _is_down(sheet) else ""


def loose_ends(sheet: Sheet) -> list[str]:
    """What breaks no rule, but is likely a slip in a draft about to be finished. XR carry into play."""
    points = points_to_spend(sheet)
    ends = {
        "It has no hit points: they come from Hit Dice, under Skills.": not (sheet.max_hp or sheet.scores_only),
        _WOUNDED: _is_down(sheet),
        f"It has {count(points, 'point')} to spend on scores.": points,
    }
    return [end for end, applies in ends.items() if applies]


def _affords_hit_die(sheet: Sheet) -> bool:
    return sheet.xr_left >= sheet.book.skills.all[HIT_DICE].cost


def _in_play(sheet: Sheet) -> str:
    if sheet.scores_only and not sheet.max_hp:
        return (
            "Play with `/check` and `/roll`. Keep your numbers with `/character set`: hp 24, ac 16, stealth dex+prof."
        )
    if sheet.scores_only and Hero(sheet).hp:
        return "Play with `/check`, `/roll` and `/hp`."
    if not sheet.max_hp:
        how = "Get a Hit Die" if _affords_hit_die(sheet) else "Once a GM awards XR, get a Hit Die"
        return f"It has no hit points yet. {how} with `/train hit dice`."
    if not Hero(sheet).hp:
        how = (
            f"`/rest {'short' if sheet.scores_only else 'pause'}`" if sheet.character.health.stable else "`/deathsave`"
        )
        return f"It is at 0 hit points: use {how}, or `/hp` when it is healed."
    cast = ["`/cast`"] if any(held.skill.spell for held in sheet.skills.values()) else []
    train = f" Spend your {sheet.xr_left} XR with `/train`." if sheet.xr_left > 0 else ""
    return f"Play with {listing(['`/check`', '`/attack`', *cast, '`/hp`'])}.{train}"


def _on_a_draft(sheet: Sheet) -> str:
    points, said = points_to_spend(sheet), []
    if points:
        said.append(f"Spend your other {count(points, 'point')} with `/buy`.")
    if sheet.xr_left > 0:
        said.append(f"Spend your {sheet.xr_left} XR with `/skill`, or browse in `/build`.")
    if not (sheet.max_hp or sheet.scores_only):
        first = "" if _affords_hit_die(sheet) else " Lower another skill to pay for it."
        said.append(f"Hit points come from `/skill hit dice 1`.{first}")
    elif said:
        said.append("Then `/character finish`.")
    return " ".join(said) or "Read it with `/sheet`, then `/character finish`."


def next_step(sheet: Sheet, found: list[str]) -> str:
    status = sheet.character.status
    if status == "retired" or sheet.character.health.dead:
        return "Start another character with `/character new`, or pick one with `/character switch`."
    if status == "submitted":
        return f"Wait for a GM's approval. `/check` {'works' if sheet.scores_only else 'and `/attack` work'} meanwhile."
    if status == "playing":
        return _in_play(sheet)
    if sheet.build.scores is None:
        return first_step(sheet.rules)
    if found:
        return f"Mend the {'problem' if len(found) == 1 else 'problems'}, then `/character finish`."
    return _on_a_draft(sheet)


def advice(sheet: Sheet) -> str:
    found = problems(sheet)
    shown = problem_list(found) if found and sheet.build.scores else ""
    return lines(shown, at_zero(sheet) if sheet.character.is_draft else "", f"-# Next: {next_step(sheet, found)}")


def members_next_step(roster: Roster) -> str:
    if roster.active is None:
        return first_step(roster.rules)
    sheet = roster.sheet(roster.active.character)
    found = problems(sheet)
    return next_step(sheet, found) + (f"\n{problem_list(found)}" if found and sheet.build.scores else "")
