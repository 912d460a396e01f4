"""Running a Typst template. Its data goes in as JSON, so nothing that a user typed is ever markup."""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, NamedTuple


class Layout(NamedTuple):
    template: Path
    data: dict[str, Any]
    """Plain values only, so that the worker need import nothing to read them."""
    format: Literal["pdf", "png"]


@cache
def _compilers() -> Callable[[Path], Any]:
    """Gives each template's compiler. They share one list of the system's fonts."""
    import typst  # Only one worker pays for it.

    return cache(partial(typst.Compiler, font_paths=typst.Fonts()))


def typeset(layout: Layout) -> bytes:
    inputs = {"data": json.dumps(layout.data)}
    return bytes(_compilers()(layout.template).compile(format=layout.format, ppi=216, sys_inputs=inputs))
