"""What a form, a cure or a Counterspell leaves as it was. The outcomes expected are the SRD's."""

import pytest

from rules.character.effect import Effect
from rules.engine import hits, reactions
from rules.engine.actions import Action
from rules.engine.outcomes import HitOutcome
from rules.engine.rolls import Recording
from rules.errors import RuleError
from rules.games.fifth_edition import casting
from tests.support.fifth_duel import FAILS, HITS, Duel, Steady
from tests.support.fifth_play import BOOK, Bout, hero


def again(spell, choice):
    return Action(kind="cast", name=spell, choices=(choice,), overruled=True)


def deal(duel, name, **keys):
    duel.play(lambda scene: hits.apply(scene, duel[name], HitOutcome(**keys)), FAILS)


def mental_rolls(duel):
    profile = duel["Hero"].profile
    return [profile.defence("wis save").total, *(profile.check(each).stat.total for each in ("Perception", "Arcana"))]


def test_a_shapechanger_keeps_its_own_proficiencies():
    before = mental_rolls(duel := Duel())
    duel.cast("Shapechange", choice="adult gold dragon")
    assert duel["Hero"].profile.form and mental_rolls(duel) == before


def test_animal_shapes_gives_the_beasts_proficiencies_with_ones_own_mind():
    """A brown bear has Wis +1 and Perception +3."""
    modifiers = (duel := Duel())["Hero"].profile.modifiers
    duel.cast("Animal Shapes", "Hero", choice="brown bear")
    assert mental_rolls(duel) == [modifiers["wis"], modifiers["wis"] + 2, modifiers["int"]]


@pytest.mark.parametrize(
    ("spell", "bearer"), [("Shapechange", "Hero"), *(("Animal Shapes", n) for n in ("Hero", "Ogre"))]
)
def test_a_new_form_brings_no_more_time_or_hit_points(spell, bearer):
    (duel := Duel()).cast(spell, bearer if spell == "Animal Shapes" else None, choice="wolf")
    duel.next(times=4)
    [old] = duel[bearer].effects
    action, known = again(spell, "brown bear"), duel._given(spell)[0]
    targets = [duel[bearer]] * (spell == "Animal Shapes")
    assert not duel.play(lambda scene: casting.aim_again(scene, duel["Hero"], known, action, targets), FAILS)
    [new] = duel[bearer].effects
    assert (new.becomes, new.rounds, new.sustained) == ("Brown Bear", old.rounds, old.sustained)
    assert duel[bearer].health.temporary == 11


def test_animal_shapes_changes_nobody_whom_it_did_not_reach():
    (duel := Duel()).cast("Animal Shapes", "Ogre", choice="wolf")
    with pytest.raises(RuleError, match="Hero is not under Animal Shapes"):
        duel.aim_again(again("Animal Shapes", "rat"), "Hero")


def test_alter_self_changes_for_an_action_and_no_slot():
    bout = Bout(hero("Wizard", 3, spellbook="alter self", spells="alter self"))
    bout.do("cast", "Alter Self", choice="gills")
    slots = bout.left("slot 2")
    bout.turn("Dummy")
    bout.turn()
    bout.do("cast", "Alter Self", choice="natural weapons")
    assert [(each.name, each.sustained) for each in bout["Hero"].effects] == [
        ("Alter Self (natural weapons)", "concentration")
    ]
    assert (bout.left("slot 2"), bout.left("action"), bout["Hero"].profile.stats.can("swim")) == (slots, 0, False)


def test_a_conjured_elemental_keeps_its_element():
    (duel := Duel()).cast("Conjure Elemental", choice="fire")
    with pytest.raises(RuleError, match="was cast with fire"):
        duel.aim_again(again("Conjure Elemental", "cold"), "Ogre")


def test_a_countered_monster_has_spent_a_daily_use():
    duel = Duel("mage", spellbook="counterspell", spells="counterspell")
    had, answer = (
        duel.left("Fireball", "Mage"),
        reactions.Reaction(duel["Hero"].id, "Counterspell", "", duel["Mage"].id),
    )
    duel.turn("Mage")
    assert not reactions.prepare(
        duel.scene, Recording(Steady(FAILS), {}), [answer], Action(kind="strike", name="fireball")
    )
    assert (had, duel.left("Fireball", "Mage"), duel.left("action", "Mage")) == (2, 1, 0)


@pytest.mark.parametrize(
    ("kind", "name", "spent", "gear"),
    [
        ("cast", "Magic Missile", {}, 1),
        ("cast", "Faerie Fire", {"Faerie Fire": 1}, 1),
        ("item", "Scroll of Magic Missile", {}, 0),
    ],
)
def test_a_countered_character_keeps_only_a_slot(kind, name, spent, gear):
    picks = {"spellbook": "magic missile", "spells": "magic missile"}
    bout = Bout(hero("Wizard", 3, "Drow", gear="Scroll of Magic Missile", **picks))
    bout["Hero"].profile.pay_for_lost_spell(bout.scene, bout["Hero"], Action(kind=kind, name=name))
    scrolls = sum("Scroll" in each.name for each in bout["Hero"].gear)
    assert (bout["Hero"].health.spent, scrolls, bout.left("action")) == (spent, gear, 0)


@pytest.mark.parametrize(
    ("monster", "ability", "ends", "left"),
    [
        ("Lamia", "Corrupting Touch", "Poisoned", {"Charmed", "Cursed"}),
        ("Lamia", "Corrupting Touch", "Charmed", {"Poisoned", "Cursed"}),
        ("Lamia", "Corrupting Touch", "Cursed", set()),
        ("Roper", "Tentacle", "Poisoned", {"Grappled"}),
        ("Roper", "Tentacle", "Grappled", set()),
    ],
)
def test_a_cure_ends_its_condition_and_what_depends_on_it(monster, ability, ends, left):
    (duel := Duel(monster)).turn(monster)
    duel.strike(ability, d20=FAILS if monster == "Lamia" else HITS)
    assert duel.has("Hero", ends)
    deal(duel, "Hero", ends=(ends,))
    assert duel["Hero"].profile.conditions.keys() & BOOK.effects.entries.keys() == left


@pytest.mark.parametrize("spell", ["Hypnotic Pattern", "Modify Memory", "Irresistible Dance"])
def test_what_holds_only_the_charmed_ends_with_the_charm(spell):
    (duel := Duel()).cast(spell, "Ogre")
    assert duel.has("Ogre", "Charmed")
    deal(duel, "Ogre", ends=("Charmed",))
    assert not duel["Ogre"].effects


@pytest.mark.parametrize("name", [name for name, each in BOOK.monsters.entries.items() if "Swarm" in each.abilities])
def test_a_swarm_gains_no_temporary_hit_points(name):
    duel = Duel(name)
    deal(duel, duel.foes[0], temporary_hp=5)
    assert duel[duel.foes[0]].health.temporary == 0


def test_chill_touch_allows_temporary_hit_points():
    (duel := Duel()).cast("Chill Touch", "Ogre", HITS)
    deal(duel, "Ogre", temporary_hp=5)
    assert duel.has("Ogre", "Chill Touch") and duel["Ogre"].health.temporary == 5


@pytest.mark.parametrize(
    ("spell", "target", "choice", "speed"),
    [("Gaseous Form", "Hero", None, 10), ("Imprisonment", "Ogre", "hedged prison", 40)],
)
def test_speed_under_a_spell(spell, target, choice, speed):
    (duel := Duel()).cast(spell, target, choice=choice)
    assert duel[target].effects and duel[target].profile.speed == speed


def test_a_disintegrated_troll_is_dead():
    (duel := Duel("troll")).hp("Troll", "=10")
    duel.cast("Disintegrate", "Troll")
    assert duel["Troll"].state == "dead"


def test_legendary_resistance_answers_a_counterspell():
    duel = Duel("lich", spellbook="counterspell", spells="counterspell")
    had = duel.left("Legendary Resistance", "Lich")
    answer = reactions.Reaction(duel["Hero"].id, "Counterspell", "", duel["Lich"].id)
    assert reactions.prepare(duel.scene, Recording(Steady(FAILS), {}), [answer], Action(kind="strike", name="fireball"))
    assert duel.left("Legendary Resistance", "Lich") == had - 1


@pytest.mark.parametrize(("skills", "speed"), [("form", 40), ("own", 40), ("better", 50)])
def test_only_wild_shapes_kind_of_form_keeps_class_features(skills, speed):
    """A wolf has 40 ft, and a ranger's Roving adds 10."""
    form = Effect(name=f"Form ({skills})", becomes="Wolf", form_skills=skills)
    assert Bout(hero("Ranger", 17))["Hero"].but(effects=[form]).profile.speed == speed
