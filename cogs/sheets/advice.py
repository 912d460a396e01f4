"""What a member should know after a change: the problems, and the likely next step."""

from cogs.core.text import escape, fit, lines
from db.roster import Roster
from rules.character.building import points_to_spend
from rules.character.campaign import OFF
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.games import hero_of, text_of
from rules.names import count, listing

_WOUNDED = "It is wounded to 0 hit points: `/hp` heals it."


def problem_list(found: list[str], room: int = 900) -> str:
    return fit([f"⚠️ {escape(problem)}" for problem in found], room)


def first_step(sheet: Sheet) -> str:
    rules = sheet.rules
    example = " rogue" if "Rogue" in sheet.book.seeds.entries and "Rogue" not in rules.banned else ""
    ways = {
        f"`/seed{example}` for a ready-made character": rules.seeds and not sheet.build.levels,
        "`/assign str dex con` to use the array": rules.array_scores,
        "`/buy str 14` to buy scores": rules.point_buy,
        "`/roll stats` to roll them": rules.rolling != OFF,
    }
    typed = [way for way, allowed in ways.items() if allowed]
    return f"Tap through `/build`, or type {listing(typed, 'or')}." if typed else "Tap through `/build`."


def _is_down(sheet: Sheet) -> bool:
    """Wounds stay when the maximum is lowered, so building or adjusting can bring this about."""
    health = sheet.character.health
    return bool(health.damage and sheet.max_hp and not health.dead and not hero_of(sheet).hp)


def at_zero(sheet: Sheet) -> str:
    return f"⚠️ {_WOUNDED}" if _is_down(sheet) else ""


def loose_ends(sheet: Sheet) -> list[str]:
    """What breaks no rule, but is likely a slip in a draft about to be finished. XR carry into play."""
    points = points_to_spend(sheet)
    left = f"It has {count(points, 'point')} to spend on scores." if points else ""
    return list(filter(None, [text_of(sheet).missing(), _WOUNDED if _is_down(sheet) else "", left]))


def unspent(sheet: Sheet) -> dict[str, str]:
    """What a draft has left, such as `3 points`, each with a sentence on how to spend it."""
    left = count(points := points_to_spend(sheet), "point")
    return ({left: f"Spend your other {left} with `/buy`."} if points else {}) | text_of(sheet).unspent()


def _in_play(sheet: Sheet) -> str:
    hero = hero_of(sheet)
    if hero.max_hp and not hero.hp:
        how = "`/rest`" if hero.health.stable else "`/deathsave`"
        return f"It is at 0 hit points: use {how}, or `/hp` when it is healed."
    return text_of(hero).play_advice()


def _on_a_draft(sheet: Sheet, sheet_is_shown: bool) -> str:
    said = unspent(sheet).values()
    read = "Look it over" if sheet_is_shown else "Read it with `/sheet`"
    then = "Then `/character finish`." if said else f"{read}, then `/character finish`."
    return " ".join([*said, text_of(sheet).missing() or then])


def next_step(sheet: Sheet, found: list[str], sheet_is_shown: bool = False) -> str:
    status = sheet.character.status
    if status == "retired" or sheet.character.health.dead or sheet.character.game != sheet.today.rules.game:
        return "Start another character with `/character new`, or pick one with `/character switch`."
    if status == "submitted":
        return "Wait for a GM's approval. `/check` and `/attack` work meanwhile."
    if status == "playing":
        return _in_play(sheet)
    if sheet.build.scores is None:
        return first_step(sheet)
    if found:
        return f"Mend the {'problem' if len(found) == 1 else 'problems'}, then `/character finish`."
    return _on_a_draft(sheet, sheet_is_shown)


def advice(sheet: Sheet) -> str:
    found = problems(sheet)
    shown = problem_list(found) if found and sheet.build.scores else ""
    return lines(shown, at_zero(sheet) if sheet.character.is_draft else "", f"-# Next: {next_step(sheet, found)}")


def members_next_step(roster: Roster) -> str:
    if roster.active is None:
        return first_step(roster.sheet(roster.blank("Anyone")))
    sheet = roster.sheet(roster.active.character)
    found = problems(sheet)
    return next_step(sheet, found) + (f"\n{problem_list(found)}" if found and sheet.build.scores else "")
