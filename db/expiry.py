"""The copies that an upgrade or a restore leaves as a way back. They hold erased users, so they do not stay for good.

Each has a note beside it, in which a running bot lists the days that it ran. So a copy loses none of its time while the
bot is off, or when the clock jumps. One with no note, such as an older release's, is never deleted.
"""

import glob
import time
from contextlib import suppress
from pathlib import Path

DAYS = 30
_NOTE = ".expiry"


def start(copy: Path) -> None:
    """A copy that replaces an earlier one of its name starts afresh."""
    text = f"Sheetsmith deletes {copy.name} once it has run for {DAYS} days. To keep it, delete this note.\n"
    Path(f"{copy}{_NOTE}").write_text(text, encoding="utf-8")


def _count_today(note: Path) -> int:
    """Returns the number of days before today on which the bot ran."""
    today, (_, *days) = time.strftime("%Y-%m-%d").encode(), note.read_bytes().split(b"\n")
    counted = {day.strip() for day in days} - {b""}
    if today not in counted:
        with note.open("ab") as file:
            file.write(today + b"\n")
    return len(counted - {today})


def delete_expired(database: Path) -> list[Path]:
    """Counts today against each of a database's copies, and returns those that it has deleted."""
    deleted, name = [], glob.escape(database.name)
    patterns = f"{name}.v[0-9]*.bak", f"{name}.postgres-v[0-9]*.bak", "replaced-*"
    for note in [note for pattern in patterns for note in database.parent.glob(pattern + _NOTE)]:
        copy = note.with_suffix("")
        if not copy.exists():
            note.unlink(missing_ok=True)
            continue
        files = [*copy.glob(name), *copy.glob(f"{name}-*")] if copy.is_dir() else [copy]
        if files and _count_today(note) >= DAYS:  # A folder with none of them is another database's.
            for file in (*files, note):
                file.unlink(missing_ok=True)
            with suppress(OSError):  # A folder stays if the host has put anything else in it.
                copy.rmdir()
            deleted.append(copy)
    return deleted
