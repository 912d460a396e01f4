"""A PostgreSQL server of the tests' own, in a temporary folder, on a Unix socket and no port."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

import asyncpg

PASSWORD = "hunter2-kept/secret"
_OWNER = "postgres"


def programs() -> Path | None:
    """The folder of PostgreSQL's programs: on the PATH, or where Debian puts them."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found and os.name == "posix" else None


def sql(url: str, statement: str) -> list[tuple[Any, ...]]:
    """On a thread and a connection of its own, so that it can be called from anywhere."""

    async def run() -> list[tuple[Any, ...]]:
        connection = await asyncpg.connect(url)
        try:
            return [tuple(row) for row in await connection.fetch(statement)]
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def tables(url: str, names: Sequence[str]) -> dict[str, list[tuple[Any, ...]]]:
    [whole] = sql(url, "SELECT " + ", ".join(f"array(SELECT ROW(t.*) FROM {name} AS t ORDER BY t)" for name in names))
    return dict(zip(names, whole, strict=True))


class Server:
    def __init__(self, folder: Path, durable: bool) -> None:
        self._folder, self._numbers = folder, count(1)
        self._user = _OWNER if os.geteuid() == 0 else None  # PostgreSQL does not run as root.
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-D", "data", "-U", _OWNER, "-E", "UTF8", "--no-locale", "--no-sync", "-A", "trust")
        (folder / "data/pg_hba.conf").write_text(f"local all {_OWNER} trust\nlocal all all password\n")
        with (folder / "data/postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = ''\nunix_socket_directories = '{folder}'\nport = 5432\n")
            settings.write(f"fsync = {durable}\n")

    def _run(self, program: str, *arguments: str) -> str:
        command = [f"{programs()}/{program}", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, env={}, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")
        return done.stdout

    def sql(self, statement: str, database: str = "postgres") -> str:
        return self._run("psql", "-XAt", "-h", str(self._folder), "-U", _OWNER, "-d", database, "-c", statement).strip()

    def start(self) -> None:
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "--wait")

    def stop(self, mode: str = "fast") -> None:
        """`immediate` is a crash: the next start recovers from the log."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", mode, "--wait")

    @property
    def pid(self) -> int | None:
        file = self._folder / "data/postmaster.pid"
        return int(file.read_text().split()[0]) if file.exists() else None

    def url(self, database: str) -> str:
        return f"postgresql://bot:{quote(PASSWORD, safe='')}@/{database}?host={self._folder}&port=5432"

    def new_database(self) -> str:
        """The URL of an empty one. It is really a schema, which is far quicker to make and to delete."""
        name = f"bot{next(self._numbers)}"
        self.sql(f"CREATE SCHEMA {name} AUTHORIZATION bot", "sheets")
        return f"{self.url('sheets')}&search_path={name}"


@contextmanager
def server(durable: bool = False) -> Iterator[Server]:
    """Unless `durable`, it does not sync: it then outlives its own crash, but not the machine's."""
    with tempfile.TemporaryDirectory(prefix="pg-") as folder:
        own = Server(Path(folder), durable)
        own.start()
        try:
            own.sql(f"SET password_encryption = 'md5'; CREATE USER bot PASSWORD '{PASSWORD}'")  # The quickest login.
            own.sql("CREATE DATABASE sheets OWNER bot")
            yield own
        finally:
            if own.pid:
                own.stop("immediate")


@contextmanager
def pooler(server: Server, mode: str) -> Iterator[str]:
    """PgBouncer in front of a server, on another Unix socket in its folder. Yields the URL."""
    folder = server._folder
    (folder / "users.txt").write_text(f'"bot" "{PASSWORD}"\n')
    (folder / "pooler.ini").write_text(
        f"[databases]\nsheets = host={folder} port=5432\n[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\n"
        f"auth_type = plain\nauth_file = users.txt\npool_mode = {mode}\nignore_startup_parameters = "
        "synchronous_commit,lock_timeout,idle_in_transaction_session_timeout,plan_cache_mode,enable_seqscan,"
        "enable_hashjoin,enable_mergejoin,jit\n"
    )
    command = [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", "pooler.ini"]
    with subprocess.Popen(command, cwd=folder, user=server._user, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr and any("process up" in line for line in process.stderr)
            yield server.url("sheets").replace("port=5432", "port=6432")
        finally:
            process.kill()
