"""What each kind of choice offers, why a pick is not allowed, and which picks are recommended."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from typing import TYPE_CHECKING

from rules.character import bans
from rules.content.book import Book
from rules.content.equipment import Weapon
from rules.content.features import Feat, Feature
from rules.content.installed import Key
from rules.games.fifth_edition.gains import INCREASE_FEAT, Choice, at_level, lineages
from rules.games.fifth_edition.spell_picks import SpellRule
from rules.games.fifth_edition.spellcasting import is_damaging
from rules.names import listing
from rules.scores.attributes import ATTRIBUTE_INDEX, ATTRIBUTES, CASTING, NAMES

if TYPE_CHECKING:
    from rules.games.fifth_edition.sheet import FifthSheet

SECTIONS = {
    **dict.fromkeys(("cantrip", "spell", "spellbook", "known cantrip"), "spells"),
    **dict.fromkeys(("mastery", "weapon"), "weapons"),
    **{"feat": "feats", "subclass": "subclasses", "lineage": "races", "beast": "monsters"},
}
"""By kind of choice, the section of the book that its picks come from."""
_MOST_TO_ONE_SCORE = 2


@lru_cache(maxsize=1024)
def groups_of(book: Book, name: str) -> Set[str]:
    """The groups that a skill, a tool or a language is in."""
    if name in book.skills.ordinary:
        return {"skills"}
    if (goods := book.goods.get(name)) and goods.tool_group:
        return {"tools", goods.tool_group}
    kinds = {f"{kind} languages" for kind, names in book.pack.languages.items() if name in names}
    return kinds and kinds | {"languages"}


def is_proficient(sheet: "FifthSheet", weapon: Weapon) -> bool:
    names = _proficiencies_for(weapon.name, weapon.category, weapon.properties)
    return weapon.category == "unarmed" or not sheet.proficiencies.isdisjoint(names)


@lru_cache(maxsize=256)
def _proficiencies_for(name: str, category: str, properties: tuple[str, ...]) -> list[str]:
    """Any one of these covers such a weapon."""
    kinds = [category, *(f"{category} {each.partition('(')[0].lower()}" for each in properties)]
    return [name, *(f"{kind} weapons" for kind in kinds)]


def names_for(sheet: "FifthSheet", choice: Choice) -> Iterable[str]:
    """Everything of the choice's kind, allowed or not."""
    book = sheet.book
    match choice.kind:
        case "option":
            return choice.spec.options
        case "increase":
            return ATTRIBUTES
        case "casting":
            return CASTING
        case "lineage":
            return [race.name for race in lineages(book, sheet.race.name)]
        case "proficiency" | "expertise":
            tools = (name for name, goods in book.goods.items() if goods.tool_group)
            return [*book.skills.ordinary, *tools, *(name for each in book.pack.languages.values() for name in each)]
    section = SECTIONS[choice.kind]
    return [*(each.name for each in sheet.build.write_ins if each.section == section), *book.sections[section]]


def _proficiency(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    among, groups = choice.spec.among, groups_of(sheet.book, pick)
    if not groups or (among and groups.isdisjoint(among) and pick not in among):
        return "is not on its list"
    if source := sheet.given_proficiencies.get(pick):
        return f"already comes from {source}"
    return sheet.gained.why_taken(choice, pick, fresh)


def _expertise(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    if pick not in (choice.spec.among or sheet.book.skills.ordinary):
        return "is not on its list"
    return sheet.gained.why_taken(choice, pick, fresh) if pick in sheet.proficiencies else "needs proficiency first"


def _weapon(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    weapon: Weapon = sheet.gained.entry("weapons", pick)
    if weapon.category == "unarmed" or ("melee" in choice.spec.among and weapon.hands == "ranged"):
        return "is not on its list"
    if choice.kind == "weapon":
        return ""
    if not weapon.mastery:
        return "has no mastery"
    return sheet.gained.why_taken(choice, pick, fresh) if is_proficient(sheet, weapon) else "needs proficiency first"


def _is_repeated(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> bool:
    """Whether another taking of the same invocation has that pick."""
    return any(pick in each.picks for each in sheet.gained.rivals(choice, fresh) if each.gain.name == choice.gain.name)


def _feat(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    feat: Feat = sheet.gained.entry("feats", pick)
    among = choice.spec.among
    if among and feat.category not in among and pick not in among and not sheet.write_in("feats", pick):
        return "is not on its list"
    if feat.level > choice.gain.origin.taken_at:
        return f"needs level {feat.level}"
    if unmet := [each for each in feat.prerequisites if not sheet.meets(each, sheet.scores_before[choice.key])]:
        return f"needs {prerequisites_text(unmet)}"
    if feat.repeatable:
        is_repeated = among == ("origin",) and _is_repeated(sheet, choice, pick, fresh)
        return "is already picked for that invocation" if is_repeated else ""
    for gain in sheet.giving["feats"]:
        if pick in gain.feats:
            return f"already comes from {gain.origin.source}"
    return sheet.gained.why_taken(choice, pick, fresh)


def prerequisites_text(prerequisites: Iterable[str]) -> str:
    return listing(" ".join(NAMES.get(word, word) for word in each.split()) for each in prerequisites)  # type: ignore[call-overload]


def _increase(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    if not (key := ATTRIBUTE_INDEX.get(pick)) or pick not in (choice.spec.among or ATTRIBUTES):
        return "is not on its list"
    amount, top = choice.picks.count(pick) + fresh, choice.spec.up_to
    if amount > _MOST_TO_ONE_SCORE:
        return f"can rise by {_MOST_TO_ONE_SCORE} at most"
    return f"cannot pass {top}" if sheet.scores_before[choice.key][key] + amount > top else ""


def _known_cantrip(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    spell = next((each.spell for each in sheet.spellcasting.pact_cantrips if each.spell.name == pick), None)
    needs_a_roll = choice.spec.only == "attacks"
    if not spell or not is_damaging(spell) or (needs_a_roll and spell.against != "ac"):
        return f"is not one of its cantrips that {'has an attack roll' if needs_a_roll else 'deals damage'}"
    if choice.spec.only == "ranged" and (spell.range == "self" or (spell.feet or 0) < 10):
        return "does not have a range of 10 ft or more"
    return "already has that invocation" if _is_repeated(sheet, choice, pick, fresh) else ""


def _beast(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    beast, level = sheet.book.monsters.entries[pick], choice.gain.origin.level
    if beast.type != "beast" or pick.startswith("Swarm"):
        return "is not a beast"
    if beast.cr > (top := at_level(choice.spec.ratings, level, 30.0)):
        return f"has a challenge rating of {beast.cr_text}, and this takes up to {top:g}"
    return (
        f"flies, which needs level {choice.spec.flies_at}"
        if "fly" in beast.speeds and level < choice.spec.flies_at
        else ""
    )


def _subclass(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    owner = sheet.gained.entry("subclasses", pick).subclass_of
    return "" if owner in ("", choice.gain.origin.class_name) else f"is for a {owner}"


def _named(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool) -> str:
    return "" if pick in names_for(sheet, choice) else "is not on its list"


_RULES: dict[str, Callable[["FifthSheet", Choice, str, bool], str]] = {
    **{"proficiency": _proficiency, "expertise": _expertise, "mastery": _weapon, "weapon": _weapon, "feat": _feat},
    **{"increase": _increase, "beast": _beast, "known cantrip": _known_cantrip, "subclass": _subclass},
}


def shown(choice: Choice, pick: str) -> str:
    """A pick as replies name it."""
    key = ATTRIBUTE_INDEX.get(pick) if choice.kind in ("increase", "casting") else None
    return NAMES[key] if key else pick


def picks_text(choice: Choice, picks: Iterable[str] | None = None) -> str:
    picks = list(choice.picks if picks is None else picks)
    if choice.kind == "increase":
        return ", ".join(f"{pick.title()} +{picks.count(pick)}" for pick in dict.fromkeys(picks))
    return ", ".join(shown(choice, pick) for pick in picks)


def can_repeat(sheet: "FifthSheet", choice: Choice, pick: str) -> bool:
    feat = sheet.gained.entry("feats", pick) if choice.kind == "feat" else None
    return choice.kind == "increase" or bool(feat and feat.repeatable)


def verdicts(
    sheet: "FifthSheet", choice: Choice, picks: Iterable[str], fresh: bool = False
) -> Iterator[tuple[str, str]]:
    """Each pick, with what `why_not` says of it."""
    section, rule = SECTIONS.get(choice.kind), _RULES.get(choice.kind, _named)
    spell_rule = SpellRule(sheet, choice, fresh) if choice.kind in ("cantrip", "spell", "spellbook") else None
    may_repeat = fresh or len(set(choice.picks)) < len(choice.picks)
    find = sheet.gained.finder(section) if section else None
    for pick in picks:
        entry = find and find(pick)
        if find and not entry:
            why = "is not in this campaign's rulebook"
        elif may_repeat and choice.picks.count(pick) + fresh > 1 and not can_repeat(sheet, choice, pick):
            why = "is picked already"
        elif fresh and bans.why_not(sheet.book, sheet.today.rules, [(section or "", pick)]):
            why = "is banned in this campaign" if pick in sheet.today.rules.banned else "is no longer in the homebrew"
        else:
            why = spell_rule.why_not(entry) if spell_rule and entry else rule(sheet, choice, pick, fresh)
        yield pick, why


def why_not(sheet: "FifthSheet", choice: Choice, pick: str, fresh: bool = False) -> str:
    """A phrase that follows the pick's name, or nothing if it is allowed. A `fresh` pick is one more than it has."""
    [(_, why)] = verdicts(sheet, choice, [pick], fresh)
    return why


def offers(sheet: "FifthSheet", choice: Choice) -> Iterator[str]:
    """What could be picked next."""
    return (name for name, why in verdicts(sheet, choice, names_for(sheet, choice), fresh=True) if not why)


def ranked(sheet: "FifthSheet", choice: Choice, names: Iterable[str]) -> list[str]:
    """The most recommended first: what the choice names, then what the class does, then the highest spells."""
    owner = choice.gain.origin.class_name or next(iter(sheet.classes), "")
    favored = [*choice.spec.recommended, *sheet.class_entry(owner).recommended, INCREASE_FEAT]
    if choice.kind == "casting":
        favored.insert(0, sheet.spellcasting.best_attribute)
    is_spell = SECTIONS.get(choice.kind) == "spells"
    is_new = choice.kind in ("cantrip", "spell") and choice.gain.feature.free != "at will"
    had = {each.spell.name for each in sheet.spellcasting.known if each.gain is not choice.gain} if is_new else ()

    def rank(name: str) -> tuple[bool, bool, int, int]:
        is_again = name in choice.picks and choice.kind == "feat"
        is_style = choice.name == "feat" and sheet.gained.entry("feats", name).category == "fighting style"
        place = favored.index(name) if name in favored else len(favored)
        return name in had or is_again, is_style, place, -sheet.gained.entry("spells", name).tier if is_spell else 0

    return sorted(names, key=rank)


def kit_text(feature: Feature) -> str:
    items = [f"{number} × {name}" if number > 1 else name for name, number in feature.gear.items()]
    return ", ".join([*items, *([f"{feature.gold} gp"] if feature.gold else [])])


def about(sheet: "FifthSheet", choice: Choice, pick: str) -> str:
    """A line on what a pick does."""
    book, section = sheet.book, SECTIONS.get(choice.kind)
    if option := choice.spec.options.get(pick):
        return option.summary or kit_text(option) or ", ".join(map(str, option.modifiers))
    if not section or not (entry := sheet.gained.entry(section, pick)):
        row = book.skills.rows.get(pick)
        key = ATTRIBUTE_INDEX.get(pick)
        return (
            f"Now {sheet.scores[key]}"
            if key
            else f"A {NAMES[row.key_ability]} skill".replace("A I", "An I")
            if row and row.key_ability
            else ""
        )
    if section == "weapons":
        mastery = book.properties.get(entry.mastery) if choice.kind == "mastery" else None
        return mastery.summary.replace("Mastery", entry.mastery) if mastery else f"{entry.damage} {entry.damage_kind}"
    if section == "monsters":
        return f"CR {entry.cr_text}, AC {entry.ac}, {entry.speed} ft"
    return (f"Level {entry.tier}. " if section == "spells" and entry.tier else "") + str(entry.summary)


def entries_held(sheet: "FifthSheet") -> Iterator[Key]:
    """The book's entries that its build names, or that those give."""
    yield from (("classes", name) for name in sheet.classes)
    yield from (("races", race.name) for race in sheet.gained.races)
    yield "backgrounds", sheet.build.background or ""
    yield from (("feats", name) for gain in sheet.features for name in gain.feature.feats)
    yield from (("spells", each.spell.name) for each in sheet.spellcasting.known)
    for choice in sheet.choices:
        for pick in choice.picks:
            yield SECTIONS.get(choice.kind) or ("goods" if pick in sheet.book.goods else "skills"), pick
