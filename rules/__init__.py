"""The game: frozen models and pure functions, with no Discord, SQL or await.

The names in `__all__`, and those of `rules.dice`, are public. The submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rules.errors import RuleError

__all__ = ["RuleError", "bonus_spells", "modifier", "summarize"]
_HOMES = {
    "bonus_spells": "rules.scores.attributes",
    "modifier": "rules.scores.attributes",
    "summarize": "rules.transfer",
}

if TYPE_CHECKING:
    from rules import dice as dice
    from rules.scores.attributes import bonus_spells, modifier
    from rules.transfer import summarize
else:

    def __getattr__(name: str) -> object:
        """At first use, so that a process loads only the part that it needs."""
        if name == "dice":
            return import_module("rules.dice")
        if name not in _HOMES:
            raise AttributeError(f"module 'rules' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return [*{*globals(), *_HOMES, "dice"}]
