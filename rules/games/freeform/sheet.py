"""What follows from a freeform character: its scores, and its player's own numbers."""

from rules.character.sheet import Sheet


class FreeformSheet(Sheet):
    # For rules/play alone, which takes every sheet for a SwordsSheet. They go with it.
    scores_only, hp_adjustment, worn, untrained, skills = True, 0, (), (), dict[str, object]()
    score = best = hit_dice_hp = score_of = staticmethod(lambda _: 0)
