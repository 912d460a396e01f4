"""Running a Typst template. Its data goes in as JSON, so nothing that a user typed is ever markup."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Literal


@cache
def _compiler(template: Path) -> Any:
    import typst  # Only the worker processes pay for it, and for the system's fonts.

    return typst.Compiler(str(template))


def typeset(template: Path, data: object, format: Literal["pdf", "png"]) -> bytes:
    return bytes(_compiler(template).compile(format=format, ppi=216, sys_inputs={"data": json.dumps(data)}))
