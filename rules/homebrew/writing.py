"""A pack as a file that loads again."""

import json
from pathlib import Path
from typing import Any

import tomlkit

from rules.content.installed import Texts
from rules.errors import RuleError
from rules.homebrew.reading import MAX_BYTES

STARTER = Path(__file__).with_name("starter.toml").read_bytes()


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return value


def write_pack(name: str, texts: Texts) -> bytes:
    """An entry at a time, as tomlkit slows with the size of a document."""
    parts = [tomlkit.dumps({"name": name})]
    for section, entries in texts.items():
        for heading, text in entries.items():
            keys = tomlkit.dumps({key: _inline(value) for key, value in json.loads(text).items()})
            parts.append(f"[{section}.{tomlkit.key(heading).as_string()}]\n{keys}")
    return "\n".join(parts).encode()


def check_export_size(name: str, texts: Texts) -> None:
    """Writing is slow, and never doubles the size of the JSON, so only a large pack is written to see."""
    if 2 * len(json.dumps(texts)) >= MAX_BYTES and len(write_pack(name, texts)) > MAX_BYTES:
        raise RuleError("Written out in full, that pack is over 1 MB, so its export would not load. Split it in two.")
