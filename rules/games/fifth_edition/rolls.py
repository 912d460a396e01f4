"""What is the same for this game's characters and its monsters, when dice are rolled at them."""

from dataclasses import replace

from rules.engine.creature import Creature
from rules.engine.outcomes import HitOutcome
from rules.engine.profile import Profile
from rules.engine.use import Critical

CRITICAL = Critical(confirmed=False, dice_only=True)
MANEUVERS = ("grapple", "shove", "trip")


def evaded(profile: Profile, outcome: HitOutcome, missed: bool) -> HitOutcome | None:
    """With Evasion, a Dex save for half damage takes none on a success, and half on a failure."""
    if not profile.stats.can("evade") or profile.stats.source("no", "actions"):
        return outcome
    if not missed:
        return replace(outcome, halved=True)
    return replace(outcome, damage=()) if outcome.pushes or outcome.effects or outcome.ends else None


def worst_for(target: Creature | None, *types: str) -> str:
    """The type of damage that hurts it most, or else the first."""
    if target is None or not types[1:]:
        return types[0]

    def share(kind: str) -> float:
        guards = target.profile.stats.of(kind)
        return 0 if guards.has("immune") else (0.5 if guards.has("half") else 1) * (1 + guards.has("vulnerable"))

    return max(types, key=share)
