"""The games. Each folder here is one, and its game.py names it GAME."""

from functools import lru_cache
from importlib import import_module
from pkgutil import iter_modules

from rules.character.model import Character, MemberTerms
from rules.character.sheet import Sheet
from rules.content.book import Book
from rules.content.installed import installed_packs
from rules.engine.character import Hero
from rules.engine.game import Game
from rules.engine.sheet_text import SheetText
from rules.errors import RuleError

_games: dict[str, Game] = {}


def all_games() -> dict[str, Game]:
    """By name. A test adds one with `monkeypatch.setitem(all_games(), game.name, game)`."""
    if not _games:
        folders = (each.name for each in iter_modules(__path__) if each.ispkg)
        found: list[Game] = [import_module(f"{__name__}.{folder}.game").GAME for folder in folders]
        _games.update({game.name: game for game in found})
    return _games


def game_named(name: str) -> Game:
    """By its name as it is stored."""
    if (game := all_games().get(name)) is None:
        raise RuleError(f'This bot has no game called "{name}". Ask whoever hosts it to upgrade it.')
    return game


def sheet_of(book: Book, character: Character, terms: MemberTerms | None = None) -> Sheet:
    """In the character's own game, with the packs of `book`, whichever game that is of."""
    game = game_named(character.game)
    return game.sheet(book if book.game == game.name else installed_packs(book).over(game.book), character, terms)


def game_of(sheet: Sheet) -> Game:
    return game_named(sheet.character.game)


def text_of(whose: Hero | Sheet) -> SheetText:
    """What its game says about a character."""
    if isinstance(whose, Sheet):
        game = game_of(whose)
        return game.text_class(game.character(whose).under(whose.character.effects))
    return game_of(whose.profile.sheet).text_class(whose.profile, whose)


def commands_in_doubt() -> set[str]:
    """Those that some game lacks."""
    return _in_doubt(tuple(all_games().values()))


@lru_cache(maxsize=1)
def _in_doubt(games: tuple[Game, ...]) -> set[str]:
    return {name for game in games for name in (*game.help.without_commands, *game.help.own_commands)}


def why_not_command(game: Game, command: str) -> str:
    """Empty if the game has the command. Otherwise a line on what to use instead."""
    if command in game.help.without_commands or command in game.help.own_commands:
        return game.help.without_commands.get(command, "")
    is_anothers = any(command in other.help.own_commands for other in all_games().values())
    return f"This campaign plays {game.title}, which has no /{command}. /help lists what it has." if is_anothers else ""


def hero_of(sheet: Sheet, id: str = "hero", player: int | None = None) -> Hero:
    """A character as a creature of its own game."""
    return game_named(sheet.character.game).character(sheet).creature(id, player)
