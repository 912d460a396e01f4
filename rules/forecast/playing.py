"""Playing an action through the engine with nobody to ask: every defence is rolled, and every useful reaction taken."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from rules.engine import hits, play, reactions
from rules.engine.actions import Action, Question
from rules.engine.creature import Creature
from rules.engine.events import Offered
from rules.engine.reactions import Reaction
from rules.engine.rolls import Recording
from rules.engine.scene import Scene
from rules.errors import RuleError

T = TypeVar("T")
_MOST_QUESTIONS, _MOST_ANSWERS = 3, 4


def answer_all(scene: Scene) -> None:
    """Every defence that is due is rolled at once, and so is any that follows from one."""
    others = []
    for event in scene.events:
        if not isinstance(event, Offered):
            others.append(event)
        elif event.who.id in scene.creatures:
            hits.answer(scene, event.who, [event.pending])
    scene.events = others


def answers_to(scene: Scene, actor: Creature, action: Action) -> tuple[str, ...]:
    """Those of the choice that an action asks for, if it asks for one."""
    with suppress(RuleError):
        if (question := play.act(scene.copy(), actor, action)) and question.about == "choice":
            return question.answers
    return ()


def do(scene: Scene, actor: Creature, action: Action, targets: Sequence[Creature]) -> Question | RuleError | None:
    """Returns the refusal, if the rules do not allow it. A choice is the first one, and a misfire finds nobody."""
    try:
        question = play.act(scene, actor, action, targets)
        for _ in range(_MOST_QUESTIONS) if question else ():
            if question and question.about == "choice":
                question = play.act(scene, actor, question.answered(question.answers[0]), targets)
    except RuleError as refusal:
        return refusal
    answer_all(scene)
    return None if question and question.about == "nearest" else question


def with_reactions(scene: Scene, step: Callable[[], T], action: Action | None = None, is_slight: bool = False) -> T:
    """Plays a step, and then again with the same dice for each answer to it. Nobody counters a slight spell."""
    before, rng, taken = scene.copy(), scene.rng, list[Reaction]()
    scene.rng = dice = Recording(rng)
    result = step()
    while len(taken) < _MOST_ANSWERS and (offered := reactions.offered(before, scene, taken, monsters_too=True)):
        if (reaction := _best_answer(scene, offered, is_slight)) is None:
            break
        taken.append(reaction)
        with suppress(RuleError):  # An earlier answer may have changed what this one needs.
            if reaction.follows:
                reactions.use(scene, reaction)
                answer_all(scene)
                continue
            if any(each.follows for each in taken):
                break
            vars(scene).update(vars(before.copy()))
            if not reactions.prepare(scene, dice := Recording(rng, dice.known | dice.faces), taken, action):
                break
            step()
    scene.rng = rng
    return result


def _best_answer(scene: Scene, offered: Sequence[Reaction], is_slight: bool) -> Reaction | None:
    """Those that change the action come before those that follow it, and the ones that cost nothing come first."""

    def spends(reaction: Reaction) -> bool:
        return reaction.name in scene.book.spells

    useful = [each for each in offered if each.roll or each.follows or not is_slight]
    return min(useful, key=lambda each: (each.follows, spends(each)), default=None)
