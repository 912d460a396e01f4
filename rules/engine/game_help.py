"""A game's help.toml: which commands it has, and what /help and /lookup say in it."""

from pydantic import Field

from rules.model import Model


class Term(Model):
    text: str
    aliases: tuple[str, ...] = ()


class GameHelp(Model):
    """A command is named as it is typed, without the slash: `gm award`."""

    own_commands: tuple[str, ...] = ()
    """Those that no other game has."""
    without_commands: dict[str, str] = Field(default_factory=dict)
    """Those that it lacks, each with a line on what to use instead."""
    without_options: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """By command, the options that /help leaves out."""
    descriptions: dict[str, str] = Field(default_factory=dict)
    """By `command` or `command:option`, what /help says in place of the usual description."""
    topics: dict[str, str] = Field(default_factory=dict)
    """By topic of /help, the text that follows what is said for every game."""
    terms: dict[str, Term] = Field(default_factory=dict)
    """Words of the rules, for /lookup."""
    first_character: str = ""
    """How a player gets a character that can fight, for the welcome to a new server."""
    unknown_entry: str = ""
    """What /lookup adds when it finds nothing."""
