"""The commands and topics that /help tells of in a campaign's game."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cogs.core.text import lines
from cogs.help.search import Leaf
from rules.campaign import Campaign
from rules.games import why_not_command

TOPICS: dict[str, dict[str, Any]] = tomllib.loads(Path(__file__).with_name("topics.toml").read_text(encoding="utf-8"))


class Manual:
    def __init__(self, every: Iterable[Leaf], campaign: Campaign) -> None:
        self._help, unused = campaign.game.help, () if campaign.book.sections["seeds"] else ("seed",)
        self.every = [
            each for each in every if not (each.name in unused or why_not_command(campaign.game, each.qualified_name))
        ]
        self.titles = {name: about["title"] for name, about in TOPICS.items() if self.text(name) or self.under(name)}

    def under(self, topic: str) -> list[Leaf]:
        """A topic's commands."""
        return [leaf for root in TOPICS[topic]["commands"] for leaf in self.every if root_of(leaf) == root]

    def text(self, topic: str) -> str:
        return lines(TOPICS[topic].get("text", "").strip(), self._help.topics.get(topic, "").strip())

    def description(self, leaf: Leaf) -> str:
        return self._help.descriptions.get(leaf.qualified_name, leaf.description)

    def options(self, leaf: Leaf) -> dict[str, str]:
        name = leaf.qualified_name
        shown = (each for each in leaf.parameters if each.display_name not in self._help.without_options.get(name, ()))
        return {
            each.display_name: self._help.descriptions.get(f"{name}:{each.display_name}", each.description)
            for each in shown
        }

    def usage(self, leaf: Leaf) -> str:
        needed = [each.display_name for each in leaf.parameters if each.required]
        options = (name if name in needed else f"[{name}]" for name in self.options(leaf))
        return " ".join([f"/{leaf.qualified_name}", *options])


def root_of(leaf: Leaf) -> str:
    return (leaf.root_parent or leaf).name
