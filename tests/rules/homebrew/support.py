import re
from pathlib import Path

from rules.content.installed import InstalledPacks
from rules.homebrew import installing, reading
from tests.support.books import BUILT_IN

PAGE = (Path(__file__).parents[3] / "docs" / "homebrew.md").read_text(encoding="utf-8")
FROSTMARCH, WINTER_ARTS, HOUSE_RULES = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


def install(*packs, on=None):
    """A text with no name is the pack Ours."""
    installed = on or InstalledPacks()
    for pack in packs:
        named = pack if isinstance(pack, bytes) or pack.startswith("name") else f'name = "Ours"\n{pack}'
        installed = installing.with_pack(
            installed.over(BUILT_IN), reading.read_pack(named if isinstance(named, bytes) else named.encode())
        )
    return installed
