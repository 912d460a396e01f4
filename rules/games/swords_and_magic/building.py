"""Buying skills for a draft with XR. Each change takes the sheet as it stands and returns the new character."""

from itertools import islice

from rules.character.building import rebuilt
from rules.character.model import MAX_SKILLS, Character, Purchase, Step
from rules.content.book import Book
from rules.content.skills import Skill
from rules.errors import RuleError
from rules.games.swords_and_magic.problems import require_skill, unmet, why_not_skill
from rules.games.swords_and_magic.sheet import SwordsSheet
from rules.names import fold, matches, tidy
from rules.scores.attributes import ATTRIBUTE_INDEX, CASTING, Attribute
from rules.scores.cost_tables import TOP_SCORE


def casting_choice(skill: Skill, text: str | None) -> Attribute | None:
    if text is None:
        return None
    ability = ATTRIBUTE_INDEX.find(text)
    if not skill.spell:
        raise RuleError(f"{skill.name} is not a spell, so it has no casting ability. Leave the ability out.")
    if ability not in CASTING:
        raise RuleError("Spells are cast with Intelligence, Wisdom or Charisma. Pick one of those.")
    return ability


def set_skill(
    sheet: SwordsSheet, skill: Skill, score: int | None = None, casting: Attribute | None = None
) -> Character:
    """Sets the final score at the table's price. None is one more than now, and 0 refunds."""
    now = sheet.score_of(skill)
    if score is None or score > now:
        require_skill(sheet, skill)
    if score is None:
        if not skill.scored and now:
            bought = " A score of 0 removes it." if skill.name in sheet.purchases else ""
            raise RuleError(f"{sheet.name} already has {skill.name}.{bought}")
        score = now + 1
    character = _with_score(sheet, skill, score, casting)
    after = sheet.after(character)
    if (score > now or casting) and score and (missing := unmet(after, skill, score, casting)):
        raise RuleError(f"{skill.name} needs {missing}. Get that first.")
    price = after.xr_spent - sheet.xr_spent
    if price > 0 and after.xr_left < 0:
        affordable = [s for s in range(now + 1, score) if (price_of(sheet, skill, s) or 0) <= sheet.xr_left]
        instead = f", or go up to {affordable[-1]}" if affordable else ""
        gained = sheet.gains.get(skill.name, 0)
        career = f"Its career adds {gained:+}, so that is priced as {score - gained}. " if gained else ""
        raise RuleError(
            f"{skill.at(score)} costs {price} {'more ' if now else ''}XR and you have {max(0, sheet.xr_left)}. "
            f"{career}Lower another skill{instead}."
        )
    return character


def specialise(sheet: SwordsSheet, shown: Skill, specialty: Skill) -> Character:
    """Takes a specialty. What was bought of the plain skill becomes that specialty."""
    plain = sheet.purchases.get(shown.name)
    if plain and not shown.specialty and not sheet.score_of(specialty):
        return set_skill(sheet.after(set_skill(sheet, shown, 0)), specialty, plain.score)
    return set_skill(sheet, specialty, sheet.score_of(specialty) or 1)


def price_of(sheet: SwordsSheet, skill: Skill, score: int) -> int | None:
    """The XR that a score would cost or refund, whether or not it can be paid. None if it cannot be set."""
    try:
        if skill.ability:
            return sheet.after(_with_score(sheet, skill, score, None)).xr_spent - sheet.xr_spent
        return sheet.spent_on(_purchase(sheet, skill, score, None)) - sheet.spent_on(sheet.purchases.get(skill.name))
    except RuleError:
        return None


def _with_score(sheet: SwordsSheet, skill: Skill, score: int, casting: Attribute | None) -> Character:
    refunded = {name: xr for name, xr in sheet.build.settled.items() if name != skill.name}
    if skill.ability:
        sheet.require_scores()
        built, free = _built_and_free(sheet, skill, score)
        increases = tuple((sheet.increases | {skill.ability: built - free}).values())
        return rebuilt(sheet, increases=increases, settled=sheet.build.settled if built > free else refunded)
    purchases = sheet.purchases | {skill.name: _purchase(sheet, skill, score, casting)}
    settled = sheet.build.settled if purchases[skill.name] else refunded
    return rebuilt(sheet, skills=tuple(filter(None, purchases.values())), settled=settled)


def _built_and_free(sheet: SwordsSheet, skill: Skill, score: int) -> tuple[int, int]:
    """How much of a final score comes before the career, and how much of that costs no XR."""
    gained = sheet.gains.get(skill.name, 0)
    free = sheet.beneath[skill.ability] if skill.ability else sheet.racial_skills.get(skill.name, 0)
    built = score - gained if score else free
    if not skill.scored and score not in (0, 1):
        raise RuleError(f"{skill.name} has no score: 1 takes it and 0 removes it.")
    if score < 0 or built > max(TOP_SCORE, free) or (built > 1 and not skill.scored):
        raise RuleError(f"On a draft, a score runs from 0 to {TOP_SCORE}. In play, /train goes higher.")
    if built < free:
        source = "from its career" if gained else "before increases" if skill.ability else "from its race"
        way_out = "/buy changes the score itself" if skill.ability else "0 refunds what was bought"
        raise RuleError(f"{sheet.name} has {skill.at(free + gained)} {source}, and cannot go lower. {way_out}.")
    return built, free


def _purchase(sheet: SwordsSheet, skill: Skill, score: int, casting: Attribute | None) -> Purchase | None:
    """None where the score needs nothing bought."""
    built, free = _built_and_free(sheet, skill, score)
    old = sheet.purchases.get(skill.name)
    if built == 0 or score == 0 or (built == free and not casting):
        if casting and score:
            raise RuleError(f"{skill.name} was learned in play, so /train sets its casting ability.")
        if not old and not sheet.score(skill.name):
            raise RuleError(f"{sheet.name} has no {skill.name} to remove.")
        return None
    paid = skill.price(built)
    if old:
        was = old.paid
        paid = was + paid - skill.price(old.score) if built >= old.score else min(was, paid)
    elif len(sheet.purchases) >= MAX_SKILLS:
        raise RuleError(f"A draft holds {MAX_SKILLS} skills at most. A score of 0 removes one.")
    ability = casting or (old.ability if old else None)
    return Purchase.model_validate({"name": skill.name, "score": built, "paid": paid, "ability": ability})


def suggested(sheet: SwordsSheet, text: str) -> list[Skill]:
    """Exactly what was typed, then the character's own, then the catalog's."""
    skills = sheet.book.skills
    listed = skills.index.suggest(text, sheet.today.rules.banned)
    names = [*matches(text, {name: fold(name) for name in sheet.skills}), *listed]
    own = [name for name in names if name in sheet.skills and fold(text) in fold(name)]
    expanded = []
    for name in dict.fromkeys([text, *own, *listed, *names]):
        specialties = skills.specialties(name)
        expanded += [f"{name} ({each})" for each in islice(specialties.entries, 50)] if specialties else [name]
    found = {}
    for name in expanded:
        if (skill := skills.get(name)) and (sheet.score(skill.name) or not why_not_skill(sheet, skill)):
            found[skill.name] = skill
    return list(found.values())[:25]


def at_full_price(book: Book, character: Character) -> Character:
    """An imported character, with its skills in the book's spelling and at no less than their price."""

    def trained(step: Step) -> Step:
        if not (skill := book.skills.get(step.skill or "")):
            return step.but(skill=step.skill and tidy(step.skill))
        return step.but(skill=skill.name, cost=max(step.cost or 0, skill.cost) if step.kind == "training" else None)

    def bought(purchase: Purchase) -> Purchase:
        if not (skill := book.skills.get(purchase.name)):
            return purchase.but(name=tidy(purchase.name))
        seed = book.seeds.entries.get(character.build.seed or "")
        least = seed.least_price(skill, purchase.score) if seed else skill.price(purchase.score)
        return purchase.but(name=skill.name, paid=max(purchase.paid, least))

    build = character.build.but(skills=tuple(map(bought, character.build.skills)), settled={})
    return character.but(build=build, career=tuple(map(trained, character.career)))
