"""What a creature does in any game: checks, defences rolled on request, the basic actions, and breaking free."""

import re
from collections.abc import Sequence

from rules.character.effect import Effect
from rules.character.numbers import spelled
from rules.content.abilities import Ability
from rules.content.book import Book
from rules.content.monsters import ROLLS_LESS
from rules.content.vocabulary import CONTEST
from rules.engine import auras, budget, effects, hits, manual, upkeep
from rules.engine.actions import Action, Offer, Question
from rules.engine.creature import Creature
from rules.engine.events import Checked, Defended, Happened
from rules.engine.profile import Profile, remembered
from rules.engine.rolls import Check, roll_check
from rules.engine.run import run
from rules.engine.scene import Scene
from rules.engine.stats import AS_A_ROLL
from rules.engine.targets import check_targets, meant, require_another
from rules.engine.use import Use
from rules.errors import RuleError
from rules.names import index_of, tidy

ESCAPE = "Escape"
_TO_ESCAPE = ("Athletics", "Acrobatics")
_AN_ACTION = Ability()
_HASTENED = ("Dash", "Disengage", "Hide")


def with_occasions(creature: Creature, action: Action) -> Action:
    """`will against fear` is Will, with the bonuses against fear."""
    found = re.fullmatch(r"(?i)(.+?),? (?:against|vs\.?|versus|for|when|in(?= the aura)) (.+)", action.name.strip())
    if not found or creature.profile.own_name(action.name):
        return action
    claimed = re.split(r", ?| and | or ", found[2].lower())
    return action.but(name=found[1], occasions=(*action.occasions, found[2].lower(), *claimed))


def defend(scene: Scene, creature: Creature, action: Action) -> Check:
    action, words = with_occasions(creature, action), creature.profile.words
    key, options = words.defence(action.name), action.roll_options
    bonus = hits.defence_of(creature, key, options.occasions)
    if key not in words.attacked:
        bonus = auras.with_auras(scene, creature, bonus, options.occasions)
    if not creature.profile.rolls(key):
        if creature.is_character:
            raise RuleError(f"{words.defences[key]} is not rolled in this game. /why {key} shows it.")
        bonus = bonus.plus(AS_A_ROLL)
    rolled = roll_check(bonus, options.dc, scene.rng, options)
    held = rolled.lands if words.naturals_defend and options.dc is not None else rolled.success
    if cause := hits.defending(creature).stats.source("no", key):
        scene.tell(Happened(creature, f"fails every {words.defence_title(key)} under {cause}"))
        held = rolled.success = False
    scene.tell(Defended(creature, key, rolled, held, claimed=options.occasions))
    if key not in words.attacked:
        effects.trigger(scene, creature, "save")
    return rolled


def check(scene: Scene, creature: Creature, action: Action, targets: Sequence[Creature] = ()) -> Check:
    """One of the book's `actions`, such as first aid, does something to its target if it succeeds."""
    profile = creature.profile
    if profile.words.defence_named((action := with_occasions(creature, action)).name):
        return defend(scene, creature, action)
    if (name := spelled(action.name)) in ("hp", "speed", "level"):
        raise RuleError(f"{action.name} is not rolled in this game. /why {name} shows it.")
    options = action.roll_options
    occasions = options.occasions.union(*(target.profile.types for target in targets))
    number = profile.check(action.name, occasions, action.attribute)
    aid, attribute = profile.book.actions.get(number.name) if targets else None, action.attribute
    if aid:
        patient, *more = targets
        if more:
            raise RuleError(f"First aid is for one at a time, as in target:{patient.name}")
        if patient.state != "dying" and not any(map(patient.effect, aid.ends)):
            raise RuleError(f"{patient.name} is neither dying nor bleeding. For another use, leave the target out.")
        if not attribute and not profile.own_name(number.name):
            number = profile.check(action.name, occasions, attribute := aid.attribute)
        budget.pay(scene, creature, number.name, aid)
    if (needs := profile.needs_for_check(number.name, attribute)) is not None:
        effects.require_able(creature, *needs)
    dc = _aid_dc(aid, targets[0]) if aid and options.dc is None else options.dc
    rolled = roll_check(number.stat, dc, scene.rng, options)
    scene.tell(Checked(creature, number.name, rolled))
    effects.trigger(scene, creature, "check")
    if aid and rolled.success:
        closes = options.dc is not None or all(rolled.total >= each for each in _wound_dcs(aid, targets[0]))
        aid = aid.but(stabilizes=targets[0].state == "dying", ends=aid.ends if closes else ())
        run(scene, creature, Use(number.name, aid), targets)
    return rolled


def _wound_dcs(aid: Ability, patient: Creature) -> list[int]:
    return [each.escape for each in patient.effects if each.name in aid.ends and each.escape]


def _aid_dc(aid: Ability, patient: Creature) -> int | None:
    """A wound may have a DC of its own. For the dying, the usual one is enough to stabilize them."""
    return aid.dc if patient.state == "dying" else max(_wound_dcs(aid, patient), default=aid.dc)


@remembered
def basic_named(profile: Profile, text: str) -> str | None:
    """One of the book's actions, or Escape."""
    return index_of("action", (*profile.book.actions, ESCAPE)).get(text)


def _basic(scene: Scene, creature: Creature, action: Action, targets: Sequence[Creature]) -> Question | None:
    name = action.name
    ability = creature.profile.book.actions[name]
    if ability.dc is not None:
        check(scene, creature, action, targets)
        return None
    effects.require_able(creature)
    check_targets(name, ability, creature, targets)
    require_another(name, ability, creature, targets)
    is_quick = creature.profile.stats.can(f"{name.lower()} quickly") and budget.left(scene, creature, "bonus")
    is_hastened = name in _HASTENED and budget.can_hasten(scene, creature)
    cost = ability.but(takes="bonus") if is_quick else budget.HASTENED if is_hastened else ability
    if question := budget.obstacle(scene, creature, name, cost, action):
        return question
    budget.pay(scene, creature, name, cost)
    take_basic(scene, creature, action, targets)
    return None


def take_basic(scene: Scene, creature: Creature, action: Action, targets: Sequence[Creature] = ()) -> None:
    """One of the book's actions, which is paid for."""
    name = action.name
    ability = creature.profile.book.actions[name]
    choice = tidy(" ".join(action.choices))[:60] or ability.asks if ability.asks else ""
    if ability.check:
        rolled = check(
            scene, creature, action.but(name=ability.check, dc=ability.least if action.dc is None else action.dc)
        )
        if rolled.success is False:
            return
        choice = str(rolled.total)
    effects.end_where(scene, creature, lambda effect: effect.stem == name and choice)
    if ability.restores:
        scene.tell(Happened(creature, f"takes the {name} action"))
    run(scene, scene.now(creature), Use(name, ability, choice=choice), meant(ability, creature, targets))


def _holding(creature: Creature, named: Sequence[Creature] = ()) -> Effect | None:
    """The latest hold, of those named if any holds it: one who is swallowed gets out of that before the jaws."""
    holds = [effect for effect in reversed(creature.effects) if effect.escape is not None]
    return min(holds, key=lambda hold: all(each.id != hold.source for each in named), default=None)


def _escape(scene: Scene, creature: Creature, action: Action, named: Sequence[Creature]) -> Question | None:
    if (hold := _holding(creature, named)) is None:
        raise RuleError(f"{creature.name} is under nothing that a check escapes. To end an effect, use /effect remove.")
    effects.require_able(creature)
    if question := budget.obstacle(scene, creature, ESCAPE, _AN_ACTION, action):
        return question
    budget.pay(scene, creature, ESCAPE, _AN_ACTION)
    options = action.roll_options
    occasions = options.occasions | {"escape", hold.name.lower(), *map(str.lower, hold.includes)}
    skills = (hold.escape_by,) if hold.escape_by else _TO_ESCAPE
    best = max((creature.profile.check(name, occasions) for name in skills), key=lambda each: each.stat.total)
    dc, holder = hold.escape or 0, scene.creatures.get(hold.source)
    if holder and creature.profile.words.contest and effects.is_a_grapple(creature.profile, hold):
        if holder.is_character and not creature.is_character:  # Players roll all the dice.
            if not _holds_on(scene, holder, creature, best.stat.total + ROLLS_LESS).success:
                effects.end(scene, creature, hold)
            return None
        dc = (
            _holds_on(scene, holder, creature).total + 1
            if holder.is_character
            else holder.profile.defence(CONTEST).total
        )
    rolled = roll_check(best.stat, dc, scene.rng, options)
    scene.tell(Checked(creature, f"{best.name} to escape", rolled, bool(holder and holder.is_foe)))
    effects.trigger(scene, creature, "check")
    if rolled.success:
        effects.end(scene, creature, hold)
    return None


def _holds_on(scene: Scene, holder: Creature, held: Creature, dc: int | None = None) -> Check:
    """A character's side of the contest. A tie keeps the hold."""
    rolled = roll_check(holder.profile.check("Athletics").stat, dc, scene.rng)
    scene.tell(Checked(holder, "Athletics to hold on", rolled, held.is_foe))
    return rolled


def _end(scene: Scene, creature: Creature, action: Action) -> Question | None:
    """Standing up takes half of its speed, and pulling a weapon out hurts."""
    effect = manual.find_effect(creature, action.name)
    entry = creature.profile.book.effects.entries.get(effect.name)
    if takes := effect.ending_takes or (entry and entry.ending_takes):
        effects.require_able(creature)
        if question := budget.obstacle(scene, creature, "", _AN_ACTION, action):
            return question
        budget.pay(scene, creature, "", _AN_ACTION)
    if "prone" in creature.profile.states_from(effect.name):
        feet, left = creature.profile.speed // 2, budget.feet_left(scene, creature)
        if scene.fight and scene.fight.map and (left < feet or not left):
            raise RuleError(f"Standing up takes half of its speed, and {creature.name} has {left} ft left this turn.")
        if not creature.profile.speed:
            raise RuleError(f"{creature.name} has no speed, and so cannot stand up.")
        budget.move(scene, creature, feet)
    manual.remove_effect(scene, creature, [creature], action.name)
    if takes == "an action, and falling prone":
        effects.inflict(scene, scene.now(creature), "Prone")
    if effect.bleeds_at == "removal":
        upkeep.bleed(scene, creature, effect)
    return None


def basic_offers(book: Book) -> dict[str, Offer]:
    """What anyone can do."""
    found = {}
    for name, each in book.actions.items():
        action = Action(kind="basic" if each.dc is None else "check", name=name)
        found[f"{'e' if each.dc is None else 'a'}:{name}"] = Offer.of(action, each.label, each.summary, each.verb, each)
    return found


def _ending(effect: Effect, label: str) -> dict[str, Offer]:
    action, gloss = Action(kind="end", name=effect.title), effect.title if effect.by else ""
    return {f"x:{effect.title}": Offer(action, label, gloss, "Do it", "nobody")}


def _way_out(creature: Creature, effect: Effect) -> str:
    entry = creature.profile.book.effects.entries.get(effect.name)
    return effect.ended_by or (entry.ended_by if entry else "")


def ways_out(creature: Creature) -> dict[str, Offer]:
    """Of what holds or harms it."""
    found = {}
    if hold := _holding(creature):
        found["e:Escape"] = Offer(Action(kind="use", name=ESCAPE), "💪 Escape", f"from {hold.title}", ESCAPE, "nobody")
    for effect in creature.effects:
        if label := _way_out(creature, effect):
            found |= _ending(effect, label)
    return found


def own_endings(creature: Creature) -> dict[str, Offer]:
    """For the effects that it has given itself."""
    found: dict[str, Offer] = {}
    for effect in creature.effects:
        if effect.source == creature.id and not (effect.die or _way_out(creature, effect)):
            found |= _ending(effect, f"End {effect.title}")
    return found


def perform(scene: Scene, creature: Creature, action: Action, targets: Sequence[Creature]) -> Question | None:
    """Any action that a game has no rule of its own for."""
    if action.kind == "check":
        check(scene, creature, action, targets)
    elif action.kind == "defend":
        defend(scene, creature, action)
    elif action.kind == "end":
        return _end(scene, creature, action)
    elif action.kind in ("basic", "use") and (name := basic_named(creature.profile, action.name)):
        return (
            _escape(scene, creature, action, targets)
            if name == ESCAPE
            else _basic(scene, creature, action.but(name=name), targets)
        )
    elif action.kind == "use":
        index_of(f"power of {creature.name}", (*creature.profile.suggestions("use"), ESCAPE)).find(action.name)
        raise RuleError(f"{action.name} works by itself, so there is nothing to use.")
    else:
        raise RuleError(creature.profile.words.refusals.get(action.kind, f"{creature.name} has no way to do that."))
    return None
