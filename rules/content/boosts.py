"""What a metamagic changes in a spell, as data."""

from rules.model import Model


class Boost(Model):
    """A metamagic: a change to a spell that counts as so many `tiers`."""

    name: str
    tiers: int = 0
    aliases: tuple[str, ...] = ()
    maximizes: bool = False
    percent: int = 100
    """Of what its dice come to."""
    lasts_times: int = 1
    lasts_most_hours: int = 0
    """The longest that it makes a spell last. With 0, there is no limit."""
    quickens: bool = False
    silences: bool = False
    """In 5e, the spell need not be spoken."""
    hinders: bool = False
    """Its first target saves with disadvantage."""
    spares: bool = False
    """It leaves out as many on its caster's side as their casting modifier."""
    rerolls: bool = False
    """As many low dice of one damage roll as that modifier are rolled again."""
    range_times: int = 1
    swaps: tuple[str, ...] = ()
    """The types of damage of which it turns one into another."""
    joins: bool = False
    """It does not count against how many one spell can have."""
    up_to_tier: int | None = None
    """It is only for a spell that is cast with a slot of this level or lower."""
    strains: str = ""
    """A condition that adds up with each use. From the second use on, its caster is hurt."""
