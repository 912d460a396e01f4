"""Changes to a draft's build. Each takes the sheet as it stands and returns the new character."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rules.character import bans, gear
from rules.character.model import AbilityRoll, Character, Health
from rules.character.sheet import Sheet, ways_to_get_scores
from rules.content.seeds import Seed
from rules.errors import RuleError
from rules.names import count, fold, listing, words
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, NAMES, Attribute, by_attribute, parse_order
from rules.scores.cost_tables import CostTable


class BudgetNotRolled(RuleError):
    """The member's budget is dice, and must be rolled and recorded before this change can be judged."""


def rebuilt(sheet: Sheet, **changes: object) -> Character:
    return sheet.character.but(build=sheet.build.but(**changes))


def require_table(sheet: Sheet) -> CostTable:
    if sheet.table is None:
        raise RuleError(f"This campaign has no point buy. {ways_to_get_scores(sheet.terms)}")
    return sheet.table


def require_budget(sheet: Sheet) -> int:
    if sheet.terms.budget is None:
        raise BudgetNotRolled(f"Your budget of {sheet.rules.budget} has not been rolled yet.")
    return sheet.terms.budget


def buying_from(sheet: Sheet) -> dict[Attribute, int]:
    """The scores that a purchase changes: the bought ones, or else the table's start."""
    return dict(sheet.base) if sheet.bought else by_attribute(require_table(sheet).start)


def step_from(sheet: Sheet, ability: Attribute, score: int, step: int) -> int:
    """One up or down, or the nearest score in range for one that is outside it."""
    span = require_table(sheet).span(ability, sheet.racial)
    return min(max(score + step, span[0]), span[-1])


def points_to_spend(sheet: Sheet) -> int:
    """The unspent points, or 0 if they would raise no score."""
    if not (sheet.table and sheet.bought and sheet.budget):
        return 0
    for ability, score in sheet.base.items():
        raised = tuple((sheet.base | {ability: score + 1}).values())
        legal = score + 1 in sheet.table.span(ability, sheet.racial) and not sheet.table.restrictions(*raised[:3])
        if legal and sheet.table.total(raised) <= sheet.budget:
            return sheet.budget - (sheet.points_spent or 0)
    return 0


@lru_cache(maxsize=512)
def parse_purchases(text: str, score: int | None) -> Mapping[Attribute, int | None]:
    """`str`, `Strength 16`, `str16, dex=14` `16 str 14 dex` or six scores in order. `score` is for one ability."""
    tokens = re.findall(r"[^\W\d_]+|[-+−]?[0-9]+(?:\.[0-9]+)?", re.sub(r"\b(to|and|score|ability)\b", " ", fold(text)))
    names = [token for token in tokens if token.isalpha()]
    numbers = [token for token in tokens if not token.isalpha()]
    abilities = [ATTRIBUTE_INDEX.find(name) for name in names]
    if any(not number.isdecimal() or len(number) > 9 for number in numbers):
        raise RuleError("Give the score that you want as a plain whole number, such as: str 16.")
    if len(set(abilities)) < len(abilities):
        raise RuleError("An ability is named twice. Name each one once.")
    if len(abilities) == 1 and not numbers:
        return {abilities[0]: score}
    if len(numbers) == len(ATTRIBUTES) and not abilities and score is None:
        return dict(zip(ATTRIBUTES, map(int, numbers), strict=True))
    paired = all(a.isalpha() != b.isalpha() for a, b in zip(tokens[::2], tokens[1::2], strict=False))
    if not abilities or len(abilities) != len(numbers) or not paired:
        raise RuleError("Give each ability its score, such as: str 16 dex 14 cha 8. Or give all six, from Str to Cha.")
    if score is not None and list(map(int, numbers)) != [score]:
        raise RuleError("A score is given both after the ability and in the score option. Use one of them.")
    return dict(zip(abilities, map(int, numbers), strict=True))


def buy(sheet: Sheet, wanted: Mapping[Attribute, int]) -> Character:
    """Sets scores by point buy, all or nothing."""
    table, before = require_table(sheet), buying_from(sheet)
    spans = table.spans(sheet.racial)
    for ability, score in wanted.items():
        if score not in (span := spans[ability]):
            racial = table.race_moves_cap and ability in sheet.racial
            nearest = min(max(score, span[0]), span[-1])
            more = " A background can raise it further." if score > nearest and sheet.book.backgrounds.entries else ""
            raise RuleError(
                f"{NAMES[ability]} {score} is out of range: the {table.name} table runs from {span[0]} to "
                f"{span[-1]}{f' for this {sheet.race.name.lower()}' if racial else ''}. "
                f"Try /buy {ability} {nearest}.{more}"
            )
    budget = require_budget(sheet)
    scores = tuple((before | dict(wanted)).values())
    over = table.total(scores) - budget
    if over > 0 and (raised := [a for a, score in wanted.items() if score > before[a] and before[a] in spans[a]]):
        if len(wanted) > 1:
            raise RuleError(
                f"Those scores would cost {budget + over} points in all, and your budget is {budget}. "
                f"Lower them by {count(over, 'point')}."
            )
        ability = raised[0]
        cost = table.cost(ability, wanted[ability])
        best = max((s for s in spans[ability] if table.cost(ability, s) <= cost - over), default=0)
        instead = f", or buy up to {best}" if best > before[ability] else ""
        have = f"have {cost - over}" if cost - over >= 0 else f"are {over - cost} short without it"
        raise RuleError(
            f"{NAMES[ability]} {wanted[ability]} costs {count(cost, 'point')} and you {have}. "
            f"Lower another score{instead}."
        )
    return rebuilt(sheet, scores=scores, roll=None)


def assign(sheet: Sheet, roll: AbilityRoll, order: Sequence[Attribute] = ()) -> Character:
    """The totals go highest first to the abilities in `order`; with no order, they land as rolled."""
    if not order:
        return rebuilt(sheet, scores=roll.totals, roll=roll)
    if sheet.rules.in_order and not roll.is_array:
        instead = " To arrange the array instead, add source:array." if sheet.rules.array_scores else ""
        raise RuleError(f"In this campaign rolled totals stay in the order rolled, as /roll stats puts them.{instead}")
    ranked = [*order, *(ability for ability in ATTRIBUTES if ability not in order)]
    given = dict(zip(ranked, sorted(roll.totals, reverse=True), strict=True))
    return rebuilt(sheet, scores=tuple(given[ability] for ability in ATTRIBUTES), roll=roll)


def order_for(roll: AbilityRoll, text: str) -> Sequence[Attribute]:
    """`dex con wis`, or `str 11 dex 15`, as the order in which abilities take the roll's totals."""
    if not any(each.isdecimal() for each in text):
        return parse_order(text)
    totals = sorted(roll.totals, reverse=True)
    places: list[Attribute | None] = [None] * len(totals)
    for ability, score in parse_purchases(text, None).items():
        free = [index for index, total in enumerate(totals) if total == score and not places[index]]
        if not free:
            raise RuleError(
                f"Your totals are {listing(map(str, totals))}, so no {score} is left for {NAMES[ability]}. Use each "
                "once, or name the abilities alone, best first: dex con wis."
            )
        places[free[0]] = ability
    rest = (ability for ability in ATTRIBUTES if ability not in places)
    return [ability or next(rest) for ability in places]


def _reseeded(sheet: Sheet, seed: Seed) -> gear.Gear:
    book = sheet.book
    items = tuple(
        item.but(quantity=min(item.owned, item.quantity), worn=item.worn and not book.armor_of(item.name))
        for item in sheet.character.gear
        if item.owned
    )
    for name, quantity in seed.gear.items():
        items = gear.put(book, items, gear.new_item(book, name, quantity))
        items = gear.wear(book, items, name) if book.armor_of(name) else items
    return items


def plant(sheet: Sheet, seed: Seed) -> Character:
    """Replaces scores, skills and equipment with the seed's, and ends wounds and effects. What was paid for stays."""
    if not sheet.rules.seeds:
        raise RuleError(f"This campaign allows no seeds. {ways_to_get_scores(sheet.terms)}")
    bans.require_offered(sheet.book, sheet.rules, [("seeds", seed.name)])
    if sheet.table:
        require_budget(sheet)
    character = rebuilt(
        sheet,
        scores=seed.scores,
        roll=None,
        seed=seed.name,
        skills=sheet.seed_skills(seed),
        increases=(0,) * 6,
        settled={},
    ).but(gear=_reseeded(sheet, seed), health=Health(), effects=())
    return sheet.after(character).planted(seed)


def set_race(sheet: Sheet, text: str, custom: bool = False) -> Character:
    """Where the book has no races, any is the player's own."""
    race = own = None
    write_ins = sheet.build.write_ins
    if custom or not (sheet.book.races.entries or words(text) == ["none"]):
        own, write_ins = sheet.own_race(text)
        bans.require_offered(sheet.book, sheet.rules, [("", sheet.book.races.name_of(own) or own)])
    elif words(text) != ["none"]:
        try:
            race = sheet.book.races.find(text).name
        except RuleError as error:
            raise RuleError(f"{error} For a race of your own, with no traits, add custom:True.") from None
    if race == sheet.build.race:
        return rebuilt(sheet, custom_race=own, write_ins=write_ins)
    species = sheet.book.races.entries[race].lineage_of if race else ""
    bans.require_offered(sheet.book, sheet.rules, [("races", race or ""), ("races", species)])
    return rebuilt(sheet, race=race, custom_race=own, write_ins=write_ins, settled={})
