"""What cogs/core/responding.py buys, beside discord.py's public calls: `python -m benchmarks.shortcut`."""

import asyncio
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks import load
from benchmarks.population import populate
from cogs.core.client import Interaction
from sheetsmith import cli

_PUBLIC = (sys.executable, "-m", "benchmarks.shortcut", "--be-the-bot")


async def _respond_in_public(interaction: Interaction, fields: dict[str, Any], in_place: bool, private: bool) -> None:
    response = interaction.response
    await (response.edit_message(**fields) if in_place else response.send_message(**fields, ephemeral=private))


async def _follow_up_in_public(interaction: Interaction, fields: dict[str, Any], private: bool) -> None:
    await interaction.followup.send(**fields, ephemeral=private)


async def main(folders: list[Path]) -> None:
    members, _ = [await populate(folder, characters=400, servers=20) for folder in folders]
    async with load.site(folders[0], members, _PUBLIC) as public, load.site(folders[1], members) as ours:
        print("| Command | Public calls | Sheetsmith | Ratio (quartiles) |\n|---|---|---|---|")
        for name, run in {"`/roll 1d20+5`": load.roll, "`/sheet`": load.sheet}.items():
            await load.compare(name, (ours, run), (public, run))


if __name__ == "__main__" and "--be-the-bot" in sys.argv:
    with patch.multiple("cogs.core.replies", respond=_respond_in_public, follow_up=_follow_up_in_public):
        cli.main([])
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        asyncio.run(main([Path(one), Path(other)]))
