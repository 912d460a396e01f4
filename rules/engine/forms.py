"""What a character can do in another creature's form. Its numbers there are for its profile to say."""

from rules.engine import effects
from rules.engine.actions import Action, Offer
from rules.engine.character import CharacterProfile
from rules.engine.creature import Creature
from rules.engine.monster import MonsterProfile
from rules.errors import RuleError

_NEEDS_HANDS = ("attack", "item")


def attacker(creature: Creature) -> MonsterProfile | None:
    """A character's form as a stat block, whose attacks it makes."""
    profile = creature.profile
    return profile.form_profile if isinstance(profile, CharacterProfile) else None


def offers(creature: Creature, own: dict[str, Offer]) -> dict[str, Offer]:
    """The form's attacks come first, and what the form prevents is left out."""
    if (form := attacker(creature)) is None:
        return own
    barred = [*(() if form.monster.has_hands else _NEEDS_HANDS)]
    barred += ["cast"] if effects.forbids(creature.profile, ("casting",), creature.profile.learned) else []
    strikes = {key: each for key, each in form.offers().items() if each.action.kind == "strike"}
    return strikes | {key: each for key, each in own.items() if each.action.kind not in barred}


def action_in(creature: Creature, action: Action) -> Action:
    """With no hands, an attack is one of the form's, and no weapon or item can be used."""
    form = attacker(creature)
    if form is None or form.monster.has_hands or action.kind not in _NEEDS_HANDS:
        return action
    weapon = creature.profile.book.ware(action.name) if action.name else None
    if action.kind == "item" or weapon or action.grip:
        raise RuleError(
            f"{creature.name} has no hands as {form.monster.short_name}. Use /attack with no weapon, "
            "or change back with /effect remove."
        )
    if not action.name and action.options.strip().title() in form.maneuvers:
        action = action.but(name=action.options.strip(), options="")
    if action.dc is not None or action.damage or action.options:
        raise RuleError(f"{form.monster.short_name} attacks by its stat block. Leave out dc, damage and options.")
    names = {each.lower(): each for each in (*form.maneuvers, *form.monster.abilities)}
    return action.but(kind="strike", name=names.get(action.name.lower(), ""))
