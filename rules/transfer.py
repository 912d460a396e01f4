"""The export file, out and in."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from rules import upgrades
from rules.character.campaign import DEFAULT_GAME, parse_rolling
from rules.character.career import impossible
from rules.character.gear import is_wearable
from rules.character.macros import MAX_MACROS
from rules.character.model import Character, Item
from rules.character.problems import problems
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.installed import with_brought
from rules.errors import RuleError
from rules.fields import Name, first_fault
from rules.games import game_named, game_of, hero_of, text_of
from rules.homebrew.exports import brought_along, carried
from rules.names import Index, fold, tidy, tidy_prose

FORMAT = 3
MAX_IMPORT_BYTES = 8_000_000
"""Above the export of a character at every limit, and under the 10 MB that Discord lets anyone attach."""
_MAX_VALUES = 100_000
"""Roughly counted, before parsing: 8 MB of `{},` would take 400 MB. A character at every limit has 85,000."""
_MAX_CAREER_GAIN = 1000
_MACROS = TypeAdapter[dict[str, str]](Annotated[dict[Name, str], Field(max_length=MAX_MACROS)])
_AGAIN = "Make a fresh file with /character export."


def summary(sheet: Sheet) -> dict[str, Any]:
    """The sheet's figures, for other programs. Each game fills in the keys that it has rules for."""
    hero = hero_of(sheet)
    return {
        "name": sheet.name,
        "game": sheet.character.game,
        "status": sheet.character.status,
        "race": sheet.race_name,
        "scores": hero.profile.scores,
        "modifiers": hero.profile.modifiers,
        "points_spent": sheet.points_spent,
        "budget": sheet.budget,
        "xr_spent": 0,
        "xr_total": 0,
        "hp": hero.hp,
        "max_hp": hero.max_hp,
        "ac": hero.profile.defence("ac").total,
        "temp_hp": hero.health.temporary,
        "touch_ac": hero.profile.defence(sheet.book.vocabulary.defence_named("touch") or "ac").total,
        "speed": hero.profile.speed,
        "effects": [effect.name for effect in hero.effects],
        "companions": [each.name for each in sheet.character.companions],
        "coins_cp": sheet.character.coins,
        "gear": {item.name: item.quantity for item in hero.gear},
        "weight_lb": 0.0,
        "load": "light",
        "skills": {},
        "problems": problems(sheet),
    } | text_of(hero).summary()


def portable(sheet: Sheet, macros: Mapping[str, str]) -> dict[str, Any]:
    """All that an import needs: the character, the homebrew that it uses and those of its owner's `macros`."""
    character = sheet.character.model_dump(mode="json", exclude={"brought"})
    for item in character["gear"]:
        item["as_named"] = upgrades.has_bonus_unworn(sheet.book, item["name"])
    needs = {"homebrew": carried(sheet), "macros": game_of(sheet).macros_to_export(macros)}
    return {"format": FORMAT, "character": character} | {key: value for key, value in needs.items() if value}


def export_character(sheet: Sheet, macros: Mapping[str, str] | None = None) -> bytes:
    document = portable(sheet, macros or {}) | {"summary": summary(sheet)}
    return json.dumps(document, ensure_ascii=False, indent=1).encode() + b"\n"


def check_size(size: int) -> None:
    if size > MAX_IMPORT_BYTES:
        raise RuleError(f"That file has {size:,} bytes, and an import can have 8 MB at most. {_AGAIN}")


def read_export(book: Book, data: bytes) -> tuple[Character, dict[str, str]]:
    """The file's character, and the macros that came with it."""
    document = _document(data, book.game)
    try:
        macros = _MACROS.validate_python(document.get("macros", {}))
    except ValidationError as error:
        raise RuleError(f'The file is wrong at "macros": {first_fault(error)[1]}. {_AGAIN}') from None
    return _character(book, document), macros


def import_character(book: Book, data: bytes) -> Character:
    return read_export(book, data)[0]


def _character(book: Book, document: dict[str, Any]) -> Character:
    """The file's character as a draft, with its roll and career marked as claimed."""
    try:
        character = Character.model_validate_json(json.dumps(document["character"]), strict=True)
        if character.game != book.game:
            raise RuleError(
                f"{character.name} is a {game_named(character.game).title} character, and this campaign plays "
                f"{game_named(book.game).title}. A GM changes that with /campaign set game:{character.game}"
            )
        brought = brought_along(book, document.get("homebrew", {}), character.brought)
        book = with_brought(book, brought)
        character = game_named(book.game).imported(book, _as_the_book_has_it(book, character.but(brought=brought)))
        character = Character.model_validate(character.model_dump())  # Tidying may have emptied a name.
    except ValidationError as error:
        raise _bad_field(*first_fault(error)) from None
    _check_consistency(book, character)
    build = character.build
    if build.roll and not build.roll.is_array:
        try:
            build = build.but(roll=build.roll.but(dice=parse_rolling(build.roll.dice), claimed=True))
        except RuleError:
            raise _bad_field(".build.roll.dice", "those are not dice for an ability score") from None
    career = tuple(step.but(claimed=True) for step in character.career)
    return character.but(status="draft", terms=None, waived=False, imported=True, build=build, career=career)


def summarize(export: bytes) -> dict[str, Any]:
    """The summary that an export file would have as a draft under the default rules."""
    character = _document(export, DEFAULT_GAME)["character"]
    game = game_named(str(character.get("game", DEFAULT_GAME)) if isinstance(character, dict) else DEFAULT_GAME)
    return summary(game.sheet(game.book, import_character(game.book, export)))


def _as_the_book_has_it(book: Book, character: Character) -> Character:
    """Tidy text, and names in the book's spelling. A name that it lacks stays."""

    def spelled(name: str | None, index: Index[Any]) -> str | None:
        return name and (index.name_of(name) or tidy(name))

    def listed(item: Item) -> Item:
        """Only plain weapons and armor. Two stacks of one thing, as `dagger` and `daggers`, keep their own names."""
        ware = book.ware(item.name)
        # A pack may have changed whether it can be worn.
        if ware and ware.goods and ware.goods is not book.built_in.goods.get(ware.goods.name):
            item = item.but(worn=item.worn and is_wearable(book, item.but(worn=False)))
        is_plain = (
            ware
            and (ware.armor or (ware.weapon and not ware.masterwork))
            and not (ware.plus or ware.title or ware.magic)
        )
        return item.but(name=name) if stacks[name := book.item_name(item.name)] == 1 and is_plain else item

    build, stacks = character.build, Counter(book.item_name(item.name) for item in character.gear)
    return character.but(
        build=build.but(race=spelled(build.race, book.races), seed=spelled(build.seed, book.seeds)),
        description=character.description.but(**{name: tidy_prose(text) for name, text in character.description}),
        gear=tuple(map(listed, character.gear)),
    )


def _bad_field(field: str, cause: str) -> RuleError:
    return RuleError(
        f"The file is wrong at character{tidy(field)[:120]}: {cause}{'' if cause[-1] in '.?' else '.'} {_AGAIN}"
    )


def _document(data: bytes, game: str) -> dict[str, Any]:
    """In today's format. `game` is that of an old file which does not tell its own."""
    check_size(len(data))
    if sum(map(data.count, b",[{")) > _MAX_VALUES:
        raise RuleError(f"That file holds more values than any character can. {_AGAIN}")
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        raise RuleError(
            f"That file is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno}). {_AGAIN}"
        ) from None
    except (ValueError, RecursionError):
        raise RuleError(f"That file cannot be read as JSON text in UTF-8. {_AGAIN}") from None
    if not isinstance(document, dict) or "format" not in document:
        if isinstance(document, dict) and {"user", "servers"} <= document.keys():
            raise RuleError(
                'That file is from /privacy export. Save one entry of its "characters" as a file to import.'
            )
        raise RuleError(f'That is not a Sheetsmith export: it has no "format" version number. {_AGAIN}')
    version = document["format"]
    if type(version) is not int or version < 1:
        raise RuleError(f'The file is wrong at "format": it must be a whole number, such as {FORMAT}. {_AGAIN}')
    if version > FORMAT:
        raise RuleError(
            f'That file comes from a newer Sheetsmith: its "format" is {str(version)[:20]}, and this bot reads '
            f"up to {FORMAT}. Ask whoever hosts the bot to upgrade it."
        )
    if "character" not in document:
        raise RuleError(f'That is not a Sheetsmith character export: it has no "character" field. {_AGAIN}')
    with suppress(*upgrades.DAMAGED):  # The model then says what is wrong.
        if version < FORMAT:
            upgrades.export_to_format_3(document, game)
        upgrades.drop_as_named(document["character"])
    return dict(document)


def _check_consistency(book: Book, character: Character) -> None:
    """What the commands could never have made, field by field."""
    build = character.build
    if build.roll and build.scores is None:
        raise _bad_field(".build.scores", "a roll needs its scores")
    if build.race and build.custom_race:
        raise _bad_field(".build.custom_race", "a character has one race")
    seen: set[object] = set()
    for index, purchase in enumerate(build.skills):
        skill, field = book.skills.get(purchase.name), f".build.skills[{index}]"
        if (skill and skill.ability) or purchase.name in seen:
            raise _bad_field(f"{field}.name", f"{purchase.name} is an ability, or is listed twice")
        if skill and not skill.scored and purchase.score != 1:
            raise _bad_field(f"{field}.score", f"{skill.name} has no score, so this must be 1")
        seen.add(purchase.name)
    if len({each.key for each in character.companions}) < len(character.companions):
        raise _bad_field(".companions", "two have the same key")
    gains: Counter[str | None] = Counter()
    for index, step in enumerate(character.career):
        gains[step.skill] += step.amount if step.skill else 0
        cause = "the score is out of reach" if gains[step.skill] > _MAX_CAREER_GAIN else ""
        if cause := impossible(book, step) or cause:
            raise _bad_field(f".career[{index}]", cause)
    seen.clear()
    for index, item in enumerate(character.gear):
        armor = book.armor_of(item.name)
        if fold(item.name) in seen:
            raise _bad_field(f".gear[{index}].name", f"{item.name} is listed twice")
        seen.add(fold(item.name))
        if item.worn and book.ware(item.name) and not is_wearable(book, item.but(worn=False)):
            raise _bad_field(f".gear[{index}].worn", "only armor, a shield or an item with modifiers can be worn")
        if item.worn and armor:
            if armor.is_shield in seen:
                raise _bad_field(f".gear[{index}].worn", "only one suit of armor and one shield can be worn")
            seen.add(armor.is_shield)
