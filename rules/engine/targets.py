"""Finding a fight's combatants by what somebody typed."""

from rules.engine.creature import Creature
from rules.engine.fight import Side
from rules.engine.scene import Scene
from rules.names import MAX_NAME, called, fold, words

_SIDES: dict[str, Side] = {"foes": "foes", "enemies": "foes", "party": "party", "allies": "party"}


def _letters(text: str) -> str:
    return "".join(words(text))


def named(scene: Scene, text: str, by_gm: bool, hidden_first: bool = False) -> list[Creature]:
    """By a whole name, else all of a kind (`goblins`), else all on a side (`foes`).

    A kind means those in sight if there are any, or with `hidden_first`, the hidden.
    """
    seen, typed = scene.combatants(hidden_too=by_gm), _letters(text)
    if hidden_first:
        seen = [each for each in seen if each.hidden] or seen
    if exact := [each for each in seen if fold(each.name) == fold(text)]:
        return exact
    if not typed:
        return []
    if loose := [each for each in seen if _letters(each.name) == typed]:
        return loose
    kind, numbered, of_a_kind = scene.book.monsters.name_of(text[:MAX_NAME]), [], []
    for each in seen:
        if (monster := each.profile.monster) and not each.owner:  # `wolves` spares a companion that is one.
            stem = _letters(monster.short_name)
            if not each.hidden and typed == f"{stem}{scene.places[each.id].number}":
                numbered.append(each)
            elif typed in (stem, f"{stem}s") or kind == monster.name:
                of_a_kind.append(each)
    of_a_kind = [each for each in of_a_kind if not each.hidden] or of_a_kind
    return numbered or of_a_kind or (scene.combatants(_SIDES[typed]) if typed in _SIDES else [])


def partly_named(scene: Scene, text: str, by_gm: bool) -> list[Creature]:
    """Those whose names hold every word typed, such as `pudding`. The hidden count only if none in sight do."""
    by_name = {each.name: each for each in scene.combatants(hidden_too=by_gm)}
    found = [by_name[name] for name in called(text, by_name)]
    return [each for each in found if not each.hidden] or found
