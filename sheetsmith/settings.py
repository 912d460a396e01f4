"""What a host can set."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from db.store import Store
from sheetsmith.errors import CannotRun

_Level = Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]


def _database_file(given: object) -> Path:
    text = os.path.expanduser(str(given).strip())  # noqa: PTH111 - Path would drop a final slash.
    if any(unicodedata.category(each) == "Cc" for each in text):
        raise ValueError(r"it has a control character. Inside double quotes, \n or \t makes one: use / or no quotes")
    if re.match(r"postgres\w*(\+\w+)?:/", text, re.IGNORECASE):  # A path is logged, and its folders are made.
        raise ValueError("it names a SQLite file, and PostgreSQL's URL goes in DATABASE_URL")
    if text.startswith("~"):
        raise ValueError("a home folder is written ~/")
    if text.endswith(("/", os.sep)) or Path(text).is_dir():
        raise ValueError("it names a folder, and should name a file in one")
    return Path(text)


def checked_url(given: SecretStr) -> SecretStr:
    """No message quotes it. A password with a bare / or @ would be taken for a host or a name, and so be logged."""
    url = given.get_secret_value().strip()
    if not re.fullmatch(r"postgres(ql)?://([^\s/?#@\[\]]*@)?[^\s@#]*", url):
        raise ValueError(
            "write postgresql://user:password@host/name, with a password's @ / ? # [ ] or space as %40, %2F and so on"
        )
    try:
        hosts = urlsplit(url).netloc.rpartition("@")[2]
    except ValueError:
        raise ValueError("its host cannot be read") from None
    # The resolver would wrap a larger one round to some other port.
    if any(int(port) >= 2**16 for port in re.findall(r":([0-9]+)(?:,|$)", hosts)):
        raise ValueError("its port must be below 65536")
    return SecretStr(url)


def _shard_ids(given: object) -> object:
    """`0-3, 8` is five shards."""
    if not isinstance(given, str):
        return given
    spans = [re.fullmatch(r"\s*(\d{1,5})\s*(?:-\s*(\d{1,5})\s*)?", part) for part in given.split(",")]
    ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else () for span in spans]
    if not all(ranges):
        raise ValueError("write numbers and ranges, such as 0-3 or 0,2")
    return sorted({shard_id for each in ranges for shard_id in each})


class Settings(BaseSettings):
    """Read from the environment, then from `.env`. `.env.example` explains each."""

    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
        hide_input_in_errors=True,
    )

    discord_token: SecretStr = SecretStr("")
    database_path: Annotated[Path, BeforeValidator(_database_file)] = Path("sheetsmith.db")
    backup_dir: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    backup_keep: int = Field(7, ge=0, le=10_000)
    dev_guild_id: int | None = Field(None, gt=0)
    log_level: Annotated[_Level, BeforeValidator(lambda level: str(level).strip().upper())] = "INFO"
    shard_count: int | None = Field(None, gt=0)
    discord_api_url: str | None = Field(None, pattern=r"^https?://\S+$")
    discord_gateway_url: str | None = Field(None, pattern=r"^wss?://\S+$")
    database_url: Annotated[SecretStr, AfterValidator(checked_url)] | None = None
    shard_ids: Annotated[tuple[int, ...] | None, NoDecode, BeforeValidator(_shard_ids)] = None
    metrics_port: int | None = Field(None, gt=0, lt=2**16)
    metrics_host: str = "127.0.0.1"

    @model_validator(mode="after")
    def _shards_fit(self) -> Self:
        if self.shard_ids and max(self.shard_ids) >= (self.shard_count or 0):
            raise ValueError(f"SHARD_IDS start at 0, and need a SHARD_COUNT above {max(self.shard_ids)}")
        if self.shard_ids and not self.database_url:
            raise ValueError("SHARD_IDS needs DATABASE_URL, since processes cannot share a SQLite file")
        return self


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        why = first["msg"].removeprefix("Value error, ")
        what = f"{str(first['loc'][0]).upper()} is not valid: " if first["loc"] else ""
        raise CannotRun(f"{what}{why}. See .env.example.") from None
    except (UnicodeDecodeError, OSError):
        raise CannotRun("Cannot read .env. Check that it is readable, and saved as UTF-8 text.") from None


def store_for(settings: Settings, guest: bool = False) -> Store:
    if settings.database_url:
        return Store.on_postgres(settings.database_url.get_secret_value(), settings.database_path, guest)
    return Store.at(settings.database_path, guest)


def read_token(settings: Settings) -> str:
    """Only running on Discord needs one."""
    token = settings.discord_token.get_secret_value().strip()
    if not token:
        raise CannotRun(
            "DISCORD_TOKEN is not set. Put the bot's token in .env (see .env.example), or try `sheetsmith demo`."
        )
    if not re.fullmatch(r"(?!['\"])[!-~]+", token):
        raise CannotRun("DISCORD_TOKEN has spaces, quotes or odd characters in it. Paste the token alone.")
    return token
