"""The command line."""

import argparse
import asyncio
import os
import re
import shlex
import sys
from pathlib import Path

import discord
from pydantic import SecretStr

from db import copying, erasures, expiry
from db.engine import opened
from db.errors import AlreadyRunning, StorageError
from db.sqlite import backups
from db.store import Erasure, Store
from rules.names import count
from sheetsmith import __version__
from sheetsmith.errors import CannotRun
from sheetsmith.running import new_loop, serve
from sheetsmith.settings import checked_url, read_settings, store_for

_URL = re.compile(r"\s*[\w+]{2,}:/")
_WAIT_FOR_BOT_SECONDS = 30


async def _run(_: argparse.Namespace) -> None:
    await serve(read_settings())


async def _demo(arguments: argparse.Namespace) -> None:
    try:
        from sheetsmith import demo
    except ModuleNotFoundError as error:
        raise CannotRun(
            f"The demo needs the `demo` extra ({error}). In the checkout, run: uv run --extra demo sheetsmith demo"
        ) from None
    await demo.serve(arguments.port, open_browser=not arguments.no_browser)


def _sqlite_file(otherwise: str) -> Path:
    settings = read_settings()
    if settings.database_url:
        raise CannotRun(f"DATABASE_URL is set, so the data is in PostgreSQL. {otherwise}")
    return settings.database_path


async def _backup(arguments: argparse.Namespace) -> None:
    path = _sqlite_file("Back it up with pg_dump, or with: sheetsmith copy DATABASE_URL FILE")
    await backups.backup(path, arguments.file)
    print(f"Backed up to {arguments.file}")


async def _restore(arguments: argparse.Namespace) -> None:
    path = _sqlite_file("Restore into an empty database with pg_restore, or with: sheetsmith copy FILE DATABASE_URL")
    aside = await backups.restore(path, arguments.file)
    print(f"Restored {arguments.file} as {path.resolve()}")
    if aside:
        print(f"The database that was there is now in {aside}")
        print(f"The bot deletes it after running for {expiry.DAYS} days. To keep it, move it elsewhere.")


def _database(given: str) -> Path | str:
    """A file's path, or a URL. No message quotes a URL."""
    if given == "DATABASE_URL":
        if not (url := read_settings().database_url):
            raise CannotRun("DATABASE_URL is not set. See .env.example.")
        return url.get_secret_value()
    if not _URL.match(given):
        return Path(given)
    try:
        return checked_url(SecretStr(given)).get_secret_value()
    except ValueError as error:
        raise CannotRun(f"That URL is not valid: {error}.") from None


async def _copy(arguments: argparse.Namespace) -> None:
    source, target = _database(arguments.source), _database(arguments.target)
    rows = await copying.copy(source, target, read_settings().database_path)
    copied = f"{count(rows['characters'], 'character')} in {rows.total():,} rows"
    where = f"the file {target}" if isinstance(target, Path) else "PostgreSQL"
    print(f"Copied {copied} to {where}, and read every row back.")
    if isinstance(source, str) and isinstance(target, Path):
        print(f"To go back to SQLite, clear DATABASE_URL and then run: sheetsmith restore {shlex.quote(str(target))}")


def _confirm(question: str) -> None:
    try:
        agreed = input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        raise CannotRun("Nothing was erased. To erase without being asked, add --yes.") from None
    if not agreed:
        raise CannotRun("Nothing was erased.")


async def _wait_for_the_bot(guest: Store) -> None:
    for _ in range(_WAIT_FOR_BOT_SECONDS * 10):
        if not await guest.missing_erasures():
            return
        await asyncio.sleep(0.1)
    raise CannotRun("The running bot has not erased it yet. It will as soon as it can, or at its next start.")


async def _erase(arguments: argparse.Namespace) -> None:
    """It lists the erasure, and leaves a running bot to make it: two programs must not write to one SQLite file."""
    settings, user_id = read_settings(), arguments.user_id
    async with opened(store_for(settings, guest=True)) as guest:
        kept, characters = await guest.mark(user_id), count(len(await guest.query.owned(user_id)), "character")
        if not arguments.yes:
            _confirm(f"Erase the data of user {user_id}, with {characters}? This cannot be undone.")
        guest.erasure_list.add(erasures.new_id(), user_id)  # Even if nothing is kept, as a backup may have them.
        try:
            async with opened(store_for(settings)) as store:
                if Erasure.TRACES_LEFT in await store.catch_up_on_erasures():
                    print("Another program is reading the database. Traces stay in its files until the bot starts.")
        except AlreadyRunning:
            await _wait_for_the_bot(guest)
    print(
        f"Erased the data of user {user_id}, with {characters}." if kept else f"Nothing is kept about user {user_id}."
    )


def _user_id(text: str) -> int:
    found = re.fullmatch(r"(?:<@!?)?([0-9]{1,19})>?", text.strip())
    if not found or not 0 < int(found[1]) < 2**63:
        raise argparse.ArgumentTypeError("give the number from Copy User ID in Discord, not a name")
    return int(found[1])


def _file(text: str) -> Path:
    """Messages quote a path, so a URL must not pass for one."""
    if _URL.match(text) or text == "DATABASE_URL":
        raise argparse.ArgumentTypeError("give a file. For PostgreSQL, use: sheetsmith copy FROM TO")
    return Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sheetsmith",
        description="With no command, runs the bot on Discord.",
        epilog="DISCORD_TOKEN and the other settings come from the environment, or from .env in this folder.",
    )
    parser.add_argument("--version", action="version", version=f"Sheetsmith {__version__}")
    parser.set_defaults(run=_run)
    commands = parser.add_subparsers()

    demo = commands.add_parser("demo", help="try the bot on a simulated server, in the browser")
    demo.add_argument("--port", type=int, metavar="N", help="the page's port on 127.0.0.1 (default: any free one)")
    demo.add_argument("--no-browser", action="store_true", help="print the address without opening it")
    demo.set_defaults(run=_demo)

    backup = commands.add_parser("backup", help="copy the database; safe while the bot runs")
    backup.add_argument("file", type=_file, help="a new file to write")
    backup.set_defaults(run=_backup)

    restore = commands.add_parser("restore", help="put a backup in the database's place; stop the bot first")
    restore.add_argument("file", type=_file, help="the backup, which is left as it is")
    restore.set_defaults(run=_restore)

    copy = commands.add_parser("copy", help="copy everything from one database into an empty one, SQLite or PostgreSQL")
    copy.add_argument("source", metavar="FROM", help="a file, a URL, or the word DATABASE_URL for that setting")
    copy.add_argument("target", metavar="TO", help="the same: a new file, or an empty database")
    copy.set_defaults(run=_copy)

    erase = commands.add_parser("erase", help="erase a user's data, as /privacy delete does; safe while the bot runs")
    erase.add_argument("user_id", type=_user_id, metavar="USER_ID", help="their Discord id")
    erase.add_argument("--yes", action="store_true", help="do not ask first")
    erase.set_defaults(run=_erase)
    return parser


def main(argv: list[str] | None = None) -> None:
    """The `sheetsmith` command."""
    arguments = _parser().parse_args(argv)
    # The bot has no use for voice, and these would be the first two lines of every log.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    if arguments.run is not _demo:  # Which may start the user's browser.
        os.umask(0o077)  # The database and its copies hold players' notes.
    try:
        with asyncio.Runner(loop_factory=new_loop if arguments.run is _run else None) as runner:
            runner.run(arguments.run(arguments))
    except (StorageError, CannotRun) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass
