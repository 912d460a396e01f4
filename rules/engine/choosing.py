"""Choosing the creature that an ability brings or turns someone into, before any die is rolled or anything spent."""

from collections.abc import Sequence

from rules import dice
from rules.content import creatures, formulas
from rules.content.abilities import Ability
from rules.content.creature_lists import CreatureList
from rules.content.creatures import Chooser
from rules.content.encounters import parse_monsters
from rules.content.monsters import Monster
from rules.engine import companions, joining
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.profile import Profile, remembered
from rules.engine.scene import Scene
from rules.engine.use import Use
from rules.errors import RuleError
from rules.names import called, count, did_you_mean, listing, quoted


def _chooser(user: Profile, score: int, target: Profile | None = None) -> Chooser:
    target = target or user
    cr = target.monster.cr if target.monster else target.hit_dice
    return Chooser(score, target.type, target.hit_dice, cr, user.learned)


def options(user: Profile, ability: Ability, score: int, target: Profile | None = None) -> dict[str, Monster]:
    """By the name to type, the strongest first."""
    return _options(user, ability.creatures, _chooser(user, score, target))


@remembered
def _options(user: Profile, lists: tuple[CreatureList, ...], chooser: Chooser) -> dict[str, Monster]:
    found = creatures.allowed(user.book, lists, chooser)
    return {each.short_name.lower(): each for each in sorted(found, key=lambda each: (-each.cr, each.short_name))}


def glosses(user: Profile, ability: Ability, score: int) -> dict[str, str]:
    """For autocomplete: an ability's choices, or the creatures that it can give."""
    found = {name: f"{each.size}, CR {each.cr_text}" for name, each in options(user, ability, score).items()}
    return {name: each.note for name, each in ability.choices.items()} | found


def _named(user: Profile, use: Use, text: str, target: Profile | None) -> tuple[Monster, int]:
    """With how many are asked for, as in `3 skeletons`, or else the ability's `how_many`."""
    book, chooser = user.book, _chooser(user, use.skill, target)
    if len(meant := called(text, options(user, use.ability, use.skill, target))) == 1 and not book.monsters.get(text):
        text = meant[0]  # As `celestial` is, for a celestial steed.
    (_, monster, number), *more = parse_monsters(book, text, unknown_ok=True)
    lists = [each for each in use.ability.creatures if monster and creatures.is_on(book, each, monster, chooser)]
    if more or not (monster and lists):
        names = list(options(user, use.ability, use.skill, target))
        hint = did_you_mean(text, names) or (f" It can be {listing(names[:8], 'or')}." if names else "")
        raise RuleError(f"{quoted(text)} is not a creature that {use.name} gives.{hint}")
    if all(reasons := [creatures.why_not(each, monster, chooser) for each in lists]):
        raise RuleError(f"For {use.name}, {monster.short_name} {reasons[0]}. Pick another.")
    limits = filter(None, (creatures.most_hit_dice(each, chooser) for each in lists if use.ability.summons_stay))
    most = max((limit // monster.level for limit in limits), default=_most(use.ability))
    most = min(most, use.ability.summons_stay or most)
    if number > most:
        raise RuleError(f"{use.name} gives {count(most, 'creature')} of that kind at most. Name fewer.")
    return monster, min(most, _most(use.ability)) if number == 1 and not text.strip().startswith("1") else number


def _most(ability: Ability) -> int:
    return int(dice.odds(formulas.filled(ability.how_many, {})).maximum)


def choose(scene: Scene, actor: Creature, use: Use, action: Action, targets: Sequence[Creature] = ()) -> Use | Question:
    """Every spell or power goes through here before it is rolled. Most come back as they are."""
    ability, target = use.ability, targets[0].profile if targets else None
    if ability.summons and actor.id in scene.places:
        joining.require_room(scene, _most(ability))
    if not ability.creatures:
        if use.tier is None and any(each.becomes == "choice" for each in ability.effects):
            raise RuleError(f"{actor.name} knows no form for {use.name} yet. Pick some with /choose.")
        return use
    if not action.choices:
        if not (names := tuple(options(actor.profile, ability, use.skill, target))):
            raise RuleError(f"No creature is weak enough for {use.name} here. It needs a higher score or level.")
        return Question(about="choice", text=f"{use.name}: which creature?", action=action, answers=names)
    monster, number = _named(actor.profile, use, action.choices[-1], target)
    use = use.but(choice=monster.short_name.lower(), creatures=(monster,) * number)
    if ability.summons_stay:
        companions.require_place(scene, actor, use)
    return use
