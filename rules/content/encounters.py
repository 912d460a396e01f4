"""Monsters as a GM types them: which and how many, and figures of their own."""

import re
from collections.abc import Collection
from statistics import median_low

from pydantic import ValidationError

from rules.content.book import Book
from rules.content.formulas import mean, plain_dice
from rules.content.modifiers import modifiers_text
from rules.content.monsters import BASE_DC, FIGURES, MAX_FIGURE, ROLLS_LESS, Monster, MonsterAbility
from rules.content.outcomes import DamageSpec
from rules.content.vocabulary import Vocabulary
from rules.errors import RuleError
from rules.fields import first_fault
from rules.names import MAX_NAME, clean_name, did_you_mean, fold, quoted, tidy, words

MAX_MONSTERS = 50
_LIST_EXAMPLE = "3 goblins, ogre"
_QUOTES = "\"'“”‘’ ."
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {word: number for number, word in enumerate(_NUMBERS)} | {"a": 1, "an": 1, "a dozen": 12, "twenty": 20}
_SEPARATOR = re.compile(r"((?:,|\band\b(?!-)|[&+])(?![^()]*\)))", re.IGNORECASE)
_COUNT_FIRST = re.compile(
    rf"(?:(?P<count>-?[0-9]+) ?[x×*](?= )|(?P<plain>-?[0-9]+|a dozen|{'|'.join(_COUNTS)})) (?P<name>.+)", re.IGNORECASE
)
_COUNT_LAST = re.compile(r"(?P<name>.+?)(?: x| ?[×*]) ?(?P<count>[0-9]+)", re.IGNORECASE)
_PLURALS = (
    (r"(?<=[lr])ves$", "f"),
    (r"(?<=rp|mm)ies$", "y"),
    (r"(?<=ch|sh|ss)es$", ""),
    (r"(?<=\w[^\Wisu])(?<!op)s$", ""),
)
_MOST_PARTS = 4
"""Of one name, between its commas and ands."""
_KEYS = {
    **{key.replace("_", " "): key for key in (*FIGURES, "cr", "role", "size", "type", "speed", "regenerates", "heals")},
    **{"hit points": "hp", "armor class": "ac", "atk": "attack", "dmg": "damage", "dc": "primary_dc"},
    **{"good": "good_save", "poor": "poor_save", "saves": "saves", "regeneration": "regenerates"},
}
_KEY = re.compile(rf"(?<![a-z])({'|'.join(sorted(_KEYS, key=len, reverse=True))})(?![a-z])")
_PROTECTION = re.compile(
    r"\b(?:(?:dr|damage reduction):? ?(?P<reduction>[0-9]+)(?: ?/ ?(?:(?P<past>cold iron|[a-z]+)|[-–—]))?"
    r"|(?:sr|spell resistance):? ?(?P<spells>[0-9]+)"
    r"|(?P<how>resist|immun|vulnerab)[a-z]*:? (?:to )?(?P<what>[a-z-]+(?: [0-9]+)?))"
)
_PROTECTS = {"resist": "resist", "immun": "immune", "vulnerab": "vulnerable"}


def _counted(book: Book, text: str) -> tuple[str, Monster | None, int]:
    """The whole is tried as a name first, for the five-headed hydra."""
    name, number = text.strip(_QUOTES), "1"
    if not book.monsters.get(name) and (found := _COUNT_FIRST.fullmatch(name) or _COUNT_LAST.fullmatch(name)):
        name, number = found["name"], fold(found["count"] or found["plain"])
    monster, titled = book.monsters.get(name), re.fullmatch(r"(.+?) ?\((?:an? |the )?(.+)\)", name)
    if not monster and titled and (kind := book.monsters.get(titled[2])):  # Grib (goblin)
        monster = kind.but(short_name=_made_up(titled[1], 1))
    return name, monster, _COUNTS[number] if number in _COUNTS else int(number[:9])


def _split(book: Book, text: str) -> list[tuple[str, Monster | None, int]]:
    """`wolf, dire` is one monster and so is `elf, drow`, as the book spells it; `ogre, zombie` are two."""
    parts, found = _SEPARATOR.split(text), []
    while parts:
        first, taken = _counted(book, parts[0]), 1
        for length in range(3, min(len(parts) + 1, 2 * _MOST_PARTS), 2):
            name, monster, _ = joined = _counted(book, "".join(parts[:length]))
            are_two = first[1] and _counted(book, parts[length - 1])[1]
            if monster and words(parts[length - 1]) and (not are_two or _as_spelled(name, monster)):
                first, taken = joined, length
        if first[0]:
            found.append(first)
        del parts[: taken + 1]
    return found


def _as_spelled(typed: str, monster: Monster) -> bool:
    return bool(_SEPARATOR.search(monster.name)) and words(typed)[0] == words(monster.name)[0]


def _made_up(text: str, number: int) -> str:
    """Each of `2 bandits` is a Bandit."""
    name = clean_name(text, "A monster's name")
    for plural, singular in _PLURALS if number > 1 else ():
        if re.search(plural, name):
            name = re.sub(plural, singular, name)
            break
    return name[:1].upper() + name[1:] if name.islower() else name


def parse_monsters(book: Book, text: str, unknown_ok: bool = False) -> list[tuple[str, Monster | None, int]]:
    """The name for the fight, the monster and how many, for each of `3 goblins, ogre x2 and a troll`."""
    if len(text) > MAX_MONSTERS * MAX_NAME:
        raise RuleError(f"That list is too long. Give up to {MAX_MONSTERS} monsters, as in: {_LIST_EXAMPLE}.")
    found = []
    for name, monster, number in (each for part in re.split(r"[;\n]", text) for each in _split(book, tidy(part))):
        if number < 1 or (not monster and re.fullmatch(r"[0-9]*d[0-9]+\b.*|[^a-z]*[0-9]", fold(name))):
            raise RuleError(f"Give each monster's name with a plain number, 1 or more, as in: {_LIST_EXAMPLE}.")
        if not (monster or unknown_ok or book.built_in.monsters.entries):
            raise RuleError(
                f"In this game a monster is given by its stats, as in /fight add monsters:{name[:MAX_NAME]} "
                f"stats:{book.vocabulary.stats_example}. /fight start needs no monsters. "
                "To keep one, or to prepare a fight with it, use /homebrew new monster."
                + did_you_mean(name, book.monsters.offered())
            )
        try:
            known = monster if monster or unknown_ok else book.monsters.find(name)
        except RuleError as unknown:
            own = f"/fight add monsters:{name[:MAX_NAME]} stats:cr 2"
            raise RuleError(f"{unknown} Or make your own, as in {own}") from None
        if known and book.is_withdrawn("monsters", known.name):
            if not unknown_ok:
                raise RuleError(
                    f"{known.name} is no longer in this server's homebrew. Pick another, or give its stats."
                )
            known = None
        found.append((known.short_name if known else _made_up(name, number), known, number))
    if not found:
        raise RuleError(f"Name the monsters, as in: {_LIST_EXAMPLE}.")
    if sum(number for _, _, number in found) > MAX_MONSTERS:
        raise RuleError(f"A fight holds {MAX_MONSTERS} at most. Name fewer, as in: {_LIST_EXAMPLE}.")
    return found


def _protections(text: str) -> tuple[str, list[str]]:
    """Takes `dr 5/magic`, `sr 15`, `resist fire 10` and `immune poison` out of typed stats, as modifiers."""
    found = []
    for each in _PROTECTION.finditer(text := fold(text)):
        if each["reduction"]:
            found.append(f"resist weapons {each['reduction']}" + (f" unless {each['past']}" if each["past"] else ""))
        else:
            found.append(
                f"resist spells {each['spells']}" if each["spells"] else f"{_PROTECTS[each['how']]} {each['what']}"
            )
    return _PROTECTION.sub("", text).strip(" ,;"), found


def _typed_stats(text: str, vocabulary: Vocabulary) -> dict[str, str]:
    example = vocabulary.stats_example
    parts = [part.strip(_QUOTES + ",;:=") for part in _KEY.split(fold(text).replace("_", " "))]
    stray, figures = (parts[0], parts[2::2]) if parts[-1] or not parts[0] else (parts[-1], parts[:-1:2])
    if stray or not figures:
        raise RuleError(f"Stats are each a name and then its figure, as in: {example}.")
    pairs = []
    for word, typed in zip(parts[1::2], figures, strict=True):
        key, value = _KEYS[word], typed.removesuffix(" and").rstrip(",")
        value = re.sub(r" ?(ft|feet)$", "", value) if key == "speed" else value
        if key not in ("role", "size", "type") and (extra := re.search(r"[ ,;]([a-z]{2,})", value)):
            more = "cr, good, poor, type, role, size, " if "cr" in vocabulary.monster_stats else ""
            raise RuleError(
                f"{quoted(extra[1])} is not a stat. Give hp, ac, attack, damage, dc, {more}"
                f"speed, dr, resist, immune, regenerates or heals, as in: {example}."
            )
        good, _, poor = value.partition("/")
        pairs += [("good_save", good), ("poor_save", poor or good)] if key == "saves" else [(key, value)]
    given = dict(pairs)
    if twice := next((key for key, value in pairs if given[key] != value), None):
        raise RuleError(f"The stats give {twice.replace('_', ' ')} twice. Give it once, as in: {example}.")
    return given


def offered_monster(book: Book, name: str) -> Monster | None:
    monster = book.monsters.get(name)
    return None if monster and book.is_withdrawn("monsters", monster.name) else monster


def _like_its_peers(book: Book, cr: float) -> dict[str, str]:
    """The middle figures of the book's monsters nearest to a CR. Its damage is that of a whole turn's attacks."""
    fighters = {name: each for name, each in book.built_in.monsters.entries.items() if _turn(each)}
    nearest = min((each.cr for each in fighters.values()), key=lambda each: abs(each - cr))
    peers = [each for each in fighters.values() if each.cr == nearest]
    bonus = median_low(max(each.bonus or 0 for each in _turn(peer)) for peer in peers)
    damage = median_low(sum(mean(d.dice) for each in _turn(peer) for d in each.damage if not d.when) for peer in peers)
    hp, ac = median_low(each.hp for each in peers), median_low(each.ac for each in peers)
    figures = {"hp": hp, "ac": ac, "attack": bonus, "damage": int(damage), "primary_dc": BASE_DC + bonus}
    return {key: str(figure) for key, figure in figures.items()}


def _turn(monster: Monster) -> list[MonsterAbility]:
    """The attacks of its Multiattack, or else its first."""
    attacks = {name: each for name, each in monster.abilities.items() if each.against == "ac"}
    series = next((each.series for each in monster.abilities.values() if each.series), [*attacks][:1])
    return [attacks[name] for name in series if name in attacks]


def _with_typed_attacks(monster: Monster, typed: Collection[str]) -> Monster:
    """A typed `attack` or `damage` is also that of each attack which it rolls by name."""

    def changed(ability: MonsterAbility) -> MonsterAbility:
        if "attack" in typed:
            ability = ability.but(bonus=monster.attack - ROLLS_LESS)
        if "damage" in typed and ability.damage:
            dice = monster.damage_dice or str(monster.damage)
            ability = ability.but(damage=(DamageSpec(dice=dice, type=ability.damage[0].type),))
        return ability

    rolled = {name: each for name, each in monster.abilities.items() if each.against == "ac" and each.bonus is not None}
    abilities = monster.abilities | {name: changed(each) for name, each in rolled.items()}
    return monster.but(abilities=abilities, damage_dice=None) if rolled else monster


def _without_rating(book: Book, given: dict[str, str], is_new: bool) -> dict[str, str | None]:
    """For a game with no table of figures by challenge rating. `attack` is a bonus, and `damage` may be dice."""
    vocabulary, example = book.vocabulary, book.vocabulary.stats_example
    has_peers = bool(book.built_in.monsters.entries)
    if is_new and has_peers and "cr" in given:
        given = _like_its_peers(book, Monster.model_validate({"name": "New", "cr": given["cr"]}).cr) | given
    allowed = (*vocabulary.monster_stats, "size", "speed", *(("cr", "type") if has_peers else ()))
    if given.keys() - allowed or (is_new and "hp" not in given):
        needs = "hp or cr, and any of size, type," if has_peers else "hp, and any of"
        raise RuleError(f"In this game give {needs} ac, attack, damage and dc, as in: {example}.")
    given = ({"ac": "10", "attack": "0", "damage": "1", "primary_dc": "10"} if is_new else {}) | given
    found: dict[str, str | None] = {**given}
    if "attack" in given:
        bonus, most = re.fullmatch(r"[+-]?[0-9]{1,2}", given["attack"].replace("−", "-")), MAX_FIGURE - ROLLS_LESS
        if not bonus or not -ROLLS_LESS <= int(bonus[0]) <= most:
            raise RuleError(f"In the stats, attack is a bonus from -{ROLLS_LESS} to {most}, as in: {example}.")
        found["attack"] = str(int(bonus[0]) + ROLLS_LESS)
    if "damage" in given:
        rolled = plain_dice(given["damage"], "Damage")
        found |= {"damage": str(int(mean(rolled.notation))), "damage_dice": rolled.notation if rolled.dice else None}
    return found


def stats_as_keys(book: Book, cr: str, text: str) -> dict[str, object]:
    """Typed stats as the keys of a pack's monster, for /homebrew new."""
    if "cr" not in book.vocabulary.monster_stats:
        made = with_stats(book, None, "New", f"cr {cr} {text}" if cr and book.monsters.entries else text)
        figures = made.model_dump(include={"hp", "ac", "damage", "damage_dice", "primary_dc"}, exclude_none=True)
        figures |= made.model_dump(include={"size", "type", "speed", "modifiers"}, exclude_defaults=True)
        return ({"cr": cr} if cr else {}) | figures | {"attack": made.attack - ROLLS_LESS}
    made = with_stats(book, Monster(name="New"), "New", f"cr {cr} {text}" if cr else text)
    usual = Monster(name="New", cr=made.cr, role=made.role).model_dump(mode="json") | {"role": "balanced"}
    figures = {key: value for key, value in made.model_dump(mode="json").items() if value != usual[key]}
    return {"cr": int(made.cr) if made.cr.is_integer() else made.cr} | figures


def with_stats(book: Book, monster: Monster | None, name: str, text: str) -> Monster:
    """A changed monster, or a new one of that name. A new CR or role sets every figure that the text leaves out."""
    vocabulary, example = book.vocabulary, book.vocabulary.stats_example
    text, protections = _protections(text)
    name, typed = clean_name(name, "A monster's name"), _typed_stats(text, vocabulary) if tidy(text) else {}
    monster = monster or offered_monster(book, name)
    has_table, is_new = "cr" in vocabulary.monster_stats, monster is None
    monster = monster or Monster(name=name)
    kept = monster.model_dump(exclude={"abilities"}) | {"short_name": name, "abilities": monster.abilities}
    if protections:
        added = book.modifiers(", ".join(protections))
        replaced = {(each.how, each.to) for each in added}
        kept["modifiers"] = modifiers_text([*(m for m in monster.modifiers if (m.how, m.to) not in replaced), *added])
    try:
        given = {**typed} if has_table else _without_rating(book, typed, is_new)
        changed = Monster.model_validate(kept | given)
    except ValidationError as error:
        place, fault = first_fault(error)
        wrong = place[1:].replace("_", " ").replace("primary ", "")
        raise RuleError(f"In the stats, {wrong} is wrong: {fault}. For example: {example}.") from None
    if not has_table:
        changed = _with_typed_attacks(changed.but(xp=None) if changed.cr != monster.cr else changed, typed)
    elif (changed.cr, changed.role) != (monster.cr, monster.role):
        changed = Monster.model_validate({key: each for key, each in kept.items() if key not in FIGURES} | given)
    if (has_table and changed.cr != monster.cr) or "primary_dc" in given:
        return changed.but(abilities={title: each.but(dc=None) for title, each in changed.abilities.items()})
    return changed


def typed_monsters(book: Book, text: str | None, stats: str | None = None) -> list[Monster]:
    """`3 goblins, ogre`. With `stats`, any name will do, and each one named gets those figures."""
    found = []
    for name, monster, number in parse_monsters(book, text or "Monster", unknown_ok=stats is not None):
        made = monster if stats is None else with_stats(book, monster, name, stats)
        assert made
        found += [made] * number
    return found
