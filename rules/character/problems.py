"""The one list of what is wrong with a character, and the prerequisites behind much of it."""

from rules.character.bans import banned_held
from rules.character.campaign import OFF, same_dice
from rules.character.sheet import Sheet, ways_to_get_scores
from rules.names import count
from rules.scores.attributes import NAMES


def problems(sheet: Sheet) -> list[str]:
    """One sentence for each rule broken. Unspent points and XR break none."""
    found = _score_problems(sheet)
    for name in sheet.unknown_names + brought(sheet):
        found.append(f"This server's rulebook has no {name}.")
    found += banned_held(sheet)
    if sheet.seed and not (sheet.rules.seeds or sheet.book.is_withdrawn("seeds", sheet.seed.name)):
        found.append(
            f"It comes from the {sheet.seed.name} seed, and this campaign allows no seeds. "
            "Start afresh with /character new."
        )
    return found + sheet.game_problems()


def brought(sheet: Sheet) -> list[str]:
    """What it uses that came with its import. That works for it, and a GM decides whether it may stay."""
    own = sheet.character.brought if sheet.character.imported else ()
    used = sheet.entries_used() if own else set()
    return [name for section, name, _ in own if (section, name) in used and sheet.book.is_withdrawn(section, name)]


def _score_problems(sheet: Sheet) -> list[str]:
    scores, table = sheet.build.scores, sheet.table
    if scores is None:
        return [f"It has no ability scores. {ways_to_get_scores(sheet.terms)}"]
    if sheet.build.roll:
        return _roll_problems(sheet)
    if table is None:
        if sheet.seed and scores == sheet.seed.scores:
            return []
        return [f"Its scores were bought, and this campaign has no point buy. {ways_to_get_scores(sheet.terms)}"]
    found = []
    for ability, span in table.spans(sheet.racial).items():
        if (score := sheet.base[ability]) not in span:
            found.append(
                f"{NAMES[ability]} {score} is outside the {table.name} table's {span[0]} to {span[-1]}. "
                "Change it with /buy."
            )
    spent, budget = sheet.points_spent or 0, sheet.budget
    if budget is None:
        found.append(f"The budget of {sheet.rules.budget} has not been rolled. /buy or /character finish rolls it.")
    elif spent > budget:
        found.append(
            f"Scores cost {count(spent, 'point')}, {spent - budget} over the budget of {budget}. Lower some with /buy."
        )
    return found + table.restrictions(*scores[:3])


def _roll_problems(sheet: Sheet) -> list[str]:
    roll, rules = sheet.build.roll, sheet.rules
    assert roll is not None
    if roll.is_array:
        if sorted(sheet.base.values()) == sorted(rules.array_scores):
            return []
        now = f"this campaign's is {rules.array}" if rules.array_scores else "this campaign has none"
        return [f"Its scores come from an array, and {now}. {ways_to_get_scores(sheet.terms)}"]
    if rules.rolling == OFF:
        return [f"Its scores were rolled, and this campaign does not roll. {ways_to_get_scores(sheet.terms)}"]
    if sorted(sheet.base.values()) != sorted(roll.totals):
        return [f"Its scores are not the totals of its roll. {ways_to_get_scores(sheet.terms)}"]
    if rules.in_order and sheet.build.scores != roll.totals:
        return ["Its scores were arranged, and this campaign keeps them in the order rolled. Use /roll stats."]
    if not roll.claimed and rules.rerolls is not None and roll.number != sheet.terms.roll_number:
        return [f"Its scores come from roll #{roll.number}, which was replaced. Use /roll stats."]
    if not same_dice(roll.dice, rules.rolling):
        return [
            f"Its scores were rolled with {roll.dice}, and this campaign rolls {rules.rolling}. "
            "Use /character reroll, or ask the GM for /gm reroll."
        ]
    return []
