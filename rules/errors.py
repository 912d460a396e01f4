"""The one kind of error that a player should read."""


class RuleError(Exception):
    """A refusal. The message is plain text that names the rule, the numbers and a way out."""
