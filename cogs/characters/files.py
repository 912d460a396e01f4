"""A character to its export file, and back."""

from cogs.core.client import Interaction
from cogs.core.replies import File
from cogs.core.text import file_name
from db.entry import Entry
from db.roster import Roster
from rules import transfer
from rules.character.model import Character
from rules.content.book import Book

SMALL_BYTES = 50_000


def export(roster: Roster, entry: Entry) -> File:
    if not entry.is_readable:
        return File(file_name(entry.name, "damaged.json"), entry.data.encode())
    return File(file_name(entry.name, "json"), transfer.export_character(roster.sheet(entry.character), roster.macros))


async def read_file(interaction: Interaction, book: Book, data: bytes) -> tuple[Character, dict[str, str]]:
    """A large file is read in a worker: even in a thread, parsing it would hold up the bot."""
    if len(data) <= SMALL_BYTES:
        return transfer.read_export(book, data)
    workers = interaction.client.workers
    with workers.admit(interaction):
        return await workers.rules.run(transfer.read_export, book, data)
