"""Running a Typst template. Its data goes in as JSON, so nothing that a user typed is ever markup."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple


class Layout(NamedTuple):
    template: Path
    data: dict[str, Any]
    """Plain values only, so that the worker need import nothing to read them."""
    format: Literal["pdf", "png"]


@cache
def _compiler(template: Path) -> Any:
    import typst  # Only one worker pays for it, and for the system's fonts.

    return typst.Compiler(str(template))


def typeset(layout: Layout) -> bytes:
    inputs = {"data": json.dumps(layout.data)}
    return bytes(_compiler(layout.template).compile(format=layout.format, ppi=216, sys_inputs=inputs))
