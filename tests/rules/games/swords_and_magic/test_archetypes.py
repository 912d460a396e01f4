"""Each of the book's archetypes uses every power and spell on its sheet, from the menu that its panel shows."""

import pytest

from rules.engine import hits, play
from rules.engine.events import Offered
from tests.support.books import BUILT_IN
from tests.support.playing import fight_of, hero, seed
from tests.support.table import Loaded


def test_the_book_has_22():
    assert len(BUILT_IN.seeds.entries) == 22


@pytest.mark.parametrize("name", BUILT_IN.seeds.entries)
def test_every_power_and_spell_is_offered_and_does_something(name):
    """The first die is a 1, so the roll at or under its score works."""
    start = fight_of(own := seed(name), friend := hero("Hit Dice 2", id="friend"), monsters="orc, ghoul")
    offers = {each.action.name: each for each in play.offers(start.now(own)).values()}
    held = [each.skill for each in own.profile.sheet.skills.values()]
    for skill in (each for each in held if each.spell or each.activated or each.name in BUILT_IN.powers):
        offer, scene = offers[skill.name], start.copy()
        scene.rng = Loaded(1)
        targets = {"nobody": [], "friends": [friend], "foes": scene.combatants("foes")[:1]}[offer.aim]
        question = play.act(scene, scene.now(own), offer.action, targets)
        while question:
            assert question.about == "choice", (skill.name, question.text)
            scene = start.copy()
            scene.rng = Loaded(1)
            question = play.act(scene, scene.now(own), question.answered(question.answers[0]), targets)
        for event in [each for each in scene.events if isinstance(each, Offered)]:
            hits.answer(scene, event.who, [event.pending])
        results = {type(each).__name__ for each in scene.events}
        assert results & {"EffectChanged", "Hurt", "Healed", "Happened", "Noted", "AttackRolled", "Joined"}, (
            skill.name,
            results,
        )
