"""Where a spell does less, or more, than the engine's usual rule would. The outcomes expected are the SRD's."""

import pytest

from rules.engine import play
from rules.engine.actions import Action
from rules.engine.events import Checked
from tests.support.fifth_duel import Duel
from tests.support.fifth_play import BOOK, Bout, hero


def concentrates(duel, name="Hero"):
    return [each.stem for each in duel[name].effects if each.sustained]


@pytest.mark.parametrize("word", ["drop", "flee", "grovel", "halt"])
def test_a_command_breaks_no_concentration_and_leaves_reactions(word):
    duel = Duel()
    duel.cast("Blur")
    duel.cast("Command", "Hero", choice=word)
    assert concentrates(duel) == ["Blur"]
    assert duel.do("cast", "Shield").returned is None


def test_one_who_is_told_to_halt_has_no_action():
    duel = Duel()
    duel.cast("Command", "Ogre", choice="halt")
    duel.next()
    assert duel.strike("Greatclub").text == "Ogre has no action under Command (halt)."


def test_a_stinking_cloud_takes_the_action_and_leaves_the_concentration():
    duel = Duel()
    duel.cast("Stinking Cloud", "Hero")
    duel.next(times=2)
    assert duel.has("Hero", "Poisoned")
    assert concentrates(duel) == ["Stinking Cloud"]
    assert duel.refusal("use", "Dash").startswith("Hero has no action under")


def test_the_confused_have_no_bonus_action():
    bout = Bout(hero("Fighter"))
    bout.give("Hero", "Muddled", BOOK.spells["Confusion"].effects[0].model_dump()["modifiers"])
    assert bout.refusal("use", "Second Wind") == "Hero has no bonus action under Muddled."


@pytest.mark.parametrize("spell", ["Entangle", "Black Tentacles", "Web"])
def test_only_athletics_breaks_out_of_a_spell(spell):
    duel = Duel("assassin")  # Its Acrobatics is the better.
    duel.cast(spell, "Assassin")
    duel.next()
    held = duel["Assassin"]
    duel.play(lambda scene: play.act(scene, held, Action(kind="use", name="Escape", overruled=True), []), 1)
    assert [each.name for each in duel.scene.events if isinstance(each, Checked)] == ["Athletics to escape"]


@pytest.mark.parametrize(
    ("hp", "conditions"),
    [(21, {"Blinded", "Deafened", "Stunned"}), (31, {"Blinded", "Deafened"}), (50, {"Deafened"}), (51, set())],
)
def test_one_divine_word_treats_each_by_its_hit_points(hp, conditions):
    duel = Duel("ogre, hill giant")
    duel.hp("Ogre", f"={hp}")
    duel.hp("Hill Giant", "=20")
    duel.cast("Divine Word", "Ogre", also="Hill Giant")
    assert (set(duel.under("Ogre")), duel["Hill Giant"].state) == (conditions, "dead")


def test_a_death_ward_stops_one_word_of_killing():
    duel = Duel()
    duel.cast("Death Ward", "Ogre")
    duel.cast("Power Word Kill", "Ogre")
    assert (duel.lost("Ogre"), duel.under("Ogre")) == (0, [])
    duel.cast("Power Word Kill", "Ogre")
    assert duel["Ogre"].state == "dead"


@pytest.mark.parametrize(
    ("spell", "cast_on", "dispelled", "ends"),
    [
        pytest.param("Slow", "Ogre", "Ogre", True, id="on its target"),
        pytest.param("Blur", None, "Hero", True, id="on its caster"),
        pytest.param("Tongues", None, "Hero", True, id="on its caster, with no figures"),
        pytest.param("Slow", "Ogre", "Hero", False, id="not through its caster"),
        pytest.param("Fly", "Ogre", "Hero", False, id="nor is a gift"),
        pytest.param("Arcane Lock", None, "Hero", False, id="nor is a spell on a door"),
        pytest.param("Stoneskin", "Ogre", "Ogre", False, id="one's own needs the check too"),
        pytest.param("Color Spray", "Ogre", "Ogre", False, id="instantaneous"),
        pytest.param("Grease", "Ogre", "Ogre", False, id="Prone"),
    ],
)
def test_what_dispel_magic_ends_when_its_check_fails(spell, cast_on, dispelled, ends):
    duel = Duel()
    duel.cast(spell, cast_on)
    assert duel.under(cast_on or "Hero")
    duel.cast("Dispel Magic", dispelled, d20=1)
    assert (not duel.under(cast_on or "Hero")) == ends


def test_one_who_is_shaken_by_an_earthquake_can_concentrate_anew():
    duel = Duel()
    duel.cast("Earthquake", "Hero")
    duel.cast("Blur")
    assert concentrates(duel) == ["Blur"]


@pytest.mark.parametrize(("weapon", "more"), [("Dagger", 2), ("Unarmed Strike", 0)])
def test_divine_favor_is_for_weapons(weapon, more):
    duel, dealt = Duel(), []
    for _ in range(2):
        before, action = duel.lost("Ogre"), Action(kind="attack", name=weapon, overruled=True)
        duel.play(lambda scene, action=action: play.act(scene, duel["Hero"], action, [duel["Ogre"]]), 15)
        dealt.append(duel.lost("Ogre") - before)
        duel.cast("Divine Favor")
    assert dealt[1] - dealt[0] == more


@pytest.mark.parametrize(("condition", "spell"), [("Blinded", "Hypnotic Pattern"), ("Deafened", "Suggestion")])
def test_what_must_be_seen_or_heard_passes_over_one_who_cannot(condition, spell):
    duel = Duel()
    duel.give("Ogre", condition)
    duel.cast(spell, "Ogre")
    assert duel.under("Ogre") == [condition]


@pytest.mark.parametrize(("first", "d20", "then"), [("Imprisonment", 20, "chains"), ("Resilient Sphere", 1, "slumber")])
def test_a_save_or_a_sphere_keeps_an_imprisonment_off(first, d20, then):
    duel = Duel()
    duel.cast(first, "Ogre", d20=d20, choice="chains" if first == "Imprisonment" else None)
    before = duel.under("Ogre")
    duel.cast("Imprisonment", "Ogre", choice=then)
    assert duel.under("Ogre") == before


def test_a_later_gaze_is_named_for_what_it_does():
    duel = Duel("ogre, hill giant")
    duel.cast("Eyebite", "Ogre", choice="sickened")
    action = Action(kind="cast", name="Eyebite", choices=("panicked",), overruled=True)
    duel.aim_again(action, "Hill Giant")
    assert (duel.under("Ogre"), duel.under("Hill Giant")) == (["Poisoned"], ["Frightened"])


def test_the_table_hears_of_both_a_choice_and_its_spell():
    duel = Duel()
    duel.cast("Arcane Hand", "Ogre", choice="shove")
    assert "pushed up to 5 ft" in duel.notes
    assert "AC 20" in duel.notes


def test_the_table_hears_of_a_choice_that_is_aimed_later():
    duel = Duel()
    duel.cast("Prismatic Wall", choice="red")
    duel.aim_again(Action(kind="cast", name="Prismatic Wall", choices=("indigo",)), "Ogre")
    assert "three failures" in duel.notes


@pytest.mark.parametrize(("spell", "is_told"), [("Blight", True), ("Fireball", False)])
def test_a_blinded_caster_is_told_of_a_spell_that_needs_sight(spell, is_told):
    duel = Duel()
    duel.give("Hero", "Blinded")
    duel.cast(spell, "Ogre")
    assert ("what you can see" in duel.notes) == is_told


def test_a_whirlpool_harms_nobody_as_it_forms():
    duel = Duel()
    duel.cast("Control Water", "Ogre", choice="whirlpool")
    assert duel.lost("Ogre") == 0
    duel.aim_again(Action(kind="cast", name="Control Water"), "Ogre")
    assert duel.lost("Ogre") == 4
