"""A character's life: draft, submitted, playing, retired."""

from rules.character.building import require_budget
from rules.character.campaign import OFF
from rules.character.model import Character
from rules.character.problems import brought, problems
from rules.character.sheet import Sheet
from rules.errors import RuleError

STATUS_TEXT = {"draft": "draft", "submitted": "awaiting approval", "playing": "in play", "retired": "retired"}


def for_building(sheet: Sheet) -> Character:
    """The draft to change. Building withdraws a submission."""
    character = sheet.character
    if character.status == "playing":
        raise RuleError(
            f"{character.name} is in play, so its build is fixed. Advance it with {sheet.advances_with}, or start "
            "another with /character new."
        )
    if character.status == "retired":
        raise RuleError(
            f"{character.name} is retired, and cannot be changed. Start another with "
            "/character new, or ask a GM for /gm reopen."
        )
    return character.but(status="draft") if character.status == "submitted" else character


def require_unretired(character: Character) -> None:
    if character.status == "retired":
        raise RuleError(
            f"{character.name} is retired. Pick another with /character switch, or ask a GM for /gm reopen."
        )


def _require_draft(character: Character) -> None:
    require_unretired(character)
    if character.status == "playing":
        raise RuleError(f"{character.name} is already in play.")


def _require_no_problems(sheet: Sheet, way_out: str = "") -> None:
    if found := problems(sheet):
        listed = [f"• {problem}" for problem in found[:8]]
        if len(found) > 8:
            listed.append("• …and more: see /sheet.")
        raise RuleError("\n".join([f"{sheet.name} cannot enter play yet:", *listed, way_out]).strip())


def _in_play(sheet: Sheet, waived: bool) -> Character:
    table = sheet.table if sheet.table is not sheet.book.built_in.tables.get(sheet.rules.table) else None
    rules = sheet.rules.but(gm_role=None, gm_channel=None, banned=(), defend="tap", nudge=OFF)
    kept = sheet.terms.but(rules=rules, table=table and table.model_dump_json(exclude_unset=True))
    return with_write_ins_approved(sheet.character).but(status="playing", terms=kept, waived=waived)


def with_write_ins_approved(character: Character) -> Character:
    approved = tuple(each.but(approved=True) for each in character.build.write_ins)
    return character.but(build=character.build.but(write_ins=approved)) if approved else character


def _has_new_write_ins(sheet: Sheet) -> bool:
    return not all(each.approved for each in sheet.build.write_ins)


def needs_approval(sheet: Sheet) -> bool:
    return sheet.rules.approval or sheet.character.imported or _has_new_write_ins(sheet)


def finish(sheet: Sheet) -> Character:
    """In play, or submitted where a GM must approve."""
    _require_draft(sheet.character)
    if sheet.bought and sheet.table:
        require_budget(sheet)
    way_out = "A GM can add the pack with /homebrew add, or let it play as it is: /gm approve with waive:True."
    _require_no_problems(sheet, way_out if brought(sheet) else "")
    if needs_approval(sheet):
        return sheet.character.but(status="submitted")
    return _in_play(sheet, waived=False)


def approve(sheet: Sheet, waive: bool = False) -> Character:
    """For one that is in play, what it has written in since."""
    if sheet.character.status == "playing" and _has_new_write_ins(sheet):
        return with_write_ins_approved(sheet.character)
    _require_draft(sheet.character)
    sheet.require_scores()
    if not waive:
        _require_no_problems(sheet, "/gm approve with waive:True lets it play all the same.")
    return _in_play(sheet, waived=bool(problems(sheet)))


def reopen(character: Character) -> Character:
    """Frees the build under today's rules. The career stays."""
    if character.status == "draft":
        raise RuleError(f"{character.name} is already a draft.")
    return character.but(status="draft", terms=None, waived=False)


def retire(character: Character) -> Character:
    if character.status != "playing":
        ways = " Its owner can /character delete a draft, and /gm drop takes a member out of the party."
        way_out = ways if character.is_draft else ""
        raise RuleError(f"{character.name} is not in play, so it cannot retire.{way_out}")
    return character.but(status="retired")
