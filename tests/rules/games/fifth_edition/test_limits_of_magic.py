"""How often, how far and on whom spells and features work. The outcomes expected are the SRD's."""

import pytest

from rules.engine import hits, legendary, movement, play, turns
from rules.engine.actions import Action
from rules.engine.events import Defended, Happened
from rules.engine.grid.squares import square_named
from rules.engine.outcomes import Damage, HitOutcome
from rules.errors import RuleError
from rules.games.fifth_edition import carrying, options
from tests.rules.games.fifth_edition.test_repeating import a_round_later, again, casts, on_a_map
from tests.rules.games.fifth_edition.test_small_print import drink, picking
from tests.support import fifth
from tests.support.arena import Arena
from tests.support.fifth_duel import HITS, SAVES, Duel, Steady
from tests.support.fifth_play import BOOK, Bout, hero

# Second castings

SEVERAL = {
    "Grease": None,
    "Glyph of Warding": "fire",
    "Faithful Hound": None,
    "Guardian of Faith": None,
    "Forbiddance": "radiant",
    "Goodberry": None,
    "Symbol": "death",
    "Zone of Truth": None,
    "Prismatic Wall": "red",
    "Antipathy/Sympathy": "antipathy",
}


@pytest.mark.parametrize(("spell", "choice"), SEVERAL.items())
def test_a_second_casting_has_its_own_time_and_outlasts_the_first(spell, choice):
    (duel := Duel()).cast(spell, choice=choice)
    duel.next(times=2)
    duel.cast(spell, choice=choice)
    first, second = duel["Hero"].effects
    assert first.rounds is None or first.rounds == second.rounds - 1
    duel.do("end", first.name)
    assert again(duel, spell, "Ogre") is None
    assert [(each.name, each.rounds) for each in duel["Hero"].effects] == [(second.name, second.rounds)]


def test_the_glyph_that_is_named_goes_off():
    duel = Duel("fire giant")
    for choice in ("fire", "cold"):
        duel.cast("Glyph of Warding", choice=choice)
    again(duel, "Glyph of Warding", "Fire Giant", choice="cold")
    assert duel.lost("Fire Giant") == 5 * 2


def test_two_greases_lie_on_a_map_and_each_topples():
    arena = on_a_map("Wizard", "grease", Orc="H8", Elf="C3")
    casts(arena, "Grease", at="C3")
    a_round_later(arena)
    assert casts(arena, "Grease", at="H8") is None
    assert len(arena.field.zones()) == 2 and arena.under("Orc") == arena.under("Elf") == ["Prone"]
    arena.act("Orc", "Prone", kind="end")
    arena.run(turns.next_turn, arena["Orc"])
    arena.run(turns.end_turn, faces=(1,))
    assert arena.under("Orc") == ["Prone"] and arena.under("Hero") == ["Grease", "Grease (casting 2)"]


# Spells


@pytest.mark.parametrize("is_fighting", [True, False])
def test_more_of_a_prismatic_spray_says_so_where_no_turn_ends_it(is_fighting):
    duel = Duel()
    if not is_fighting:
        duel.end()
    duel.cast("Prismatic Spray", choice="red")
    again(duel, "Prismatic Spray", choice="blue")
    assert ("more of the last casting" in duel.notes) != is_fighting


def test_one_who_grovels_outside_a_fight_falls_at_once():
    (duel := Duel()).end()
    duel.cast("Command", "Ogre", choice="grovel")
    assert [(each.name, each.rounds) for each in duel["Ogre"].effects] == [("Prone", None)]


@pytest.mark.parametrize(("foe", "hp", "spent"), [("Lich", 51, 0), ("Lich", 50, 1), ("Balor", 51, 1)])
def test_legendary_resistance_is_kept_if_a_divine_word_would_do_nothing(foe, hp, spent):
    (duel := Duel(foe)).hp(foe, f"={hp}")
    had = duel.left(legendary.RESISTANCE, foe)
    duel.cast("Divine Word", foe)
    assert had - duel.left(legendary.RESISTANCE, foe) == spent


def test_one_who_has_saved_against_imprisonment_is_safe_from_any_caster():
    (duel := Duel()).cast("Imprisonment", "Ogre", SAVES, "chains")
    other = Bout(hero("Wizard", 17, id="other", spellbook="Imprisonment", spells="Imprisonment"), monsters="ogre")
    other.scene.put(other["Ogre"].but(effects=duel["Ogre"].effects))
    done = other.do("cast", "Imprisonment", "Ogre", by="Other", choice="chains", overruled=True)
    assert not done.of(Defended) and "has saved against it before" in done.of(Happened)[-1].words


@pytest.mark.parametrize(("cover", "ac"), [("Cover", 17 + 2), ("Three-Quarters Cover", 17 + 5)])
def test_cover_adds_to_barkskin(cover, ac):
    (duel := Duel()).cast("Barkskin", "Ogre")
    duel.give("Ogre", cover)
    assert hits.defence_of(duel["Ogre"], "ac", frozenset()).total == ac


@pytest.mark.parametrize(
    ("spell", "choice", "feet"), [("Wall of Ice", "rising", 120 + 100), ("Prismatic Wall", "glare", 60 + 45 + 20)]
)
@pytest.mark.parametrize("more", [0, 5])
def test_a_wall_reaches_as_far_as_its_far_end(spell, choice, feet, more):
    arena = Arena(size=(3, 50)).join(hero("Wizard", 17, spellbook=spell, spells=spell), "A1")
    arena.foe("Orc", f"A{1 + (feet + more) // 5}")
    if BOOK.spells[spell].delayed:
        casts(arena, spell, choices=(choice,))
    question = casts(arena, spell, "Orc", choices=(choice,))
    assert (bool(question), bool(arena.wounds or arena.under("Orc"))) == (bool(more), not more)


def test_natural_weapons_go_by_the_casting_attribute_even_if_it_is_lower():
    bout = Bout(hero("Wizard", 3, spellbook="Alter Self", spells="Alter Self"))
    bout.do("cast", "Alter Self", choice="natural weapons")
    bout.turn()
    [attack] = (done := bout.do("attack", "Unarmed Strike", "Dummy", faces=(15, 6))).attacks
    assert (attack.check.total, done.now(bout["Dummy"]).health.damage) == (15 + 2 + 2, 6 + 2)  # Int +2, not Str +3.


def test_a_resistance_beside_one_to_all_damage_halves_only_once():
    (duel := Duel()).cast("Warding Bond", "Ogre")
    duel.give("Ogre", "Cool", "resist fire")
    duel.hp("Ogre", "-20 fire")
    assert duel.lost("Ogre") == 10


@pytest.mark.parametrize("spell", ["Shapechange", "True Polymorph"])
def test_a_form_brings_its_resistances(spell):
    (duel := Duel()).cast(spell, "Hero" if spell == "True Polymorph" else None, choice="Earth Elemental")
    had = duel["Hero"].health.temporary
    duel.play(lambda scene: hits.apply(scene, duel["Hero"], HitOutcome((Damage(10, "poison"),))), SAVES)
    assert duel["Hero"].health.temporary == had > 0


# Size


@pytest.mark.parametrize(
    ("mover", "other", "passes"), [("", "", False), ("-1", "", True), ("+1", "", False), ("", "+1", True)]
)
def test_a_foe_is_passed_if_it_is_two_sizes_away_as_both_are_now(mover, other, passes):
    arena = Arena(size=(6, 6), wall="C1-C6").ally("Elf", "A1").foe("Ogre", "A3", size="large")
    for name, change in (("Elf", mover), ("Ogre", other)):
        if change:
            arena.give(name, "Changed", f"{change} sizes")
    if passes:
        assert movement.way_to(arena.field, arena["Elf"], square_named("A6"))
    else:
        with pytest.raises(RuleError):
            movement.way_to(arena.field, arena["Elf"], square_named("A6"))


@pytest.mark.parametrize(("race", "pounds"), [("Halfling", 7.5), ("Dwarf", 15), ("Fire Goliath", 15)])
def test_one_who_has_shrunk_carries_by_its_new_size(race, pounds):
    drink(bout := Bout(hero("Fighter", 1, race, gear="Potion of Diminution")), "Potion of Diminution", (3,))
    assert carrying.load(bout["Hero"].profile)[1] == 16 * pounds


def test_hills_tumble_is_not_spent_on_a_spells_hit_against_the_huge():
    caster = hero("Sorcerer", 1, "Hill Goliath", cantrips="Fire Bolt, Light, Mage Hand, Message")
    (bout := Bout(caster, monsters="hill giant")).dealt("cast", "Fire Bolt", options="Hill's Tumble", faces=(15, 3))
    assert bout.left("Hill's Tumble") == 2 and "too large" in bout.notes


# Features


def test_one_who_is_dazed_has_an_action_or_a_bonus_action():
    bout = Bout(hero("Rogue", 14, gear="Rapier"), monsters="goblin boss")
    bout.hp(goblin := bout.foes[0], "+100", temporary=True)
    bout.scene.rng = Steady(10)
    action = Action(kind="attack", name="Rapier", options="daze, sneak, no mastery")
    play.act(bout.scene, bout["Hero"], action, [bout[goblin]])
    bout.turn(goblin)
    assert bout.do("strike", "Nimble Escape", by=goblin, choice="Disengage").returned is None
    assert "not both" in bout.refusal("strike", "Scimitar", "Hero", by=goblin)
    bout.turn()
    assert "Dazed" not in bout.under(goblin)


@pytest.mark.parametrize(("use", "is_refused"), [("Wild Companion (slot)", True), ("Wild Companion", False)])
@pytest.mark.parametrize("comes_first", [True, False])
def test_wild_companions_slot_is_the_turns_one(use, is_refused, comes_first):
    bout = Bout(picking(hero("Druid", 2), spells=("Healing Word",)))
    steps = [Action(kind="use", name=use, choices=("owl",)), Action(kind="cast", name="Healing Word")]
    for action in steps if comes_first else steps[::-1]:
        bout.scene.rng = Steady(HITS)
        question = play.act(bout.scene, bout["Hero"], action)
    assert (question and question.text) == ("Hero has spent this turn's one spell slot." if is_refused else None)


def test_disciple_of_life_adds_to_a_spell_that_is_aimed_again_only_in_the_turn_of_its_casting():
    bout = Bout(hero("Cleric", 13, spells="Conjure Celestial"), dummies=3)
    for step, name in enumerate(bout.foes):
        if step == 2:
            bout.turn("Dummy 1")
        bout.hp(name, "=1")
        bout.do("cast", "Conjure Celestial", name, choice="healing", faces=(1, 1, 1, 1))
    assert [bout[name].hp - 1 for name in bout.foes] == [4 + 2 + 9, 4 + 2 + 9, 4 + 2]


def test_twinned_spell_makes_no_spell_of_level_10():
    bout = Bout(picking(hero("Sorcerer", 17), metamagic=("Twinned Spell",), spells=("Hold Person",)))
    with pytest.raises(RuleError, match="above level 9"):
        bout.do("cast", "Hold Person", "Dummy", metamagic="twinned", tier=9)


@pytest.mark.parametrize("level", [7, 20])
def test_sorcery_incarnate_starts_an_innate_sorcery_and_keeps_none_for_later(level):
    plain, bout = (Bout(hero("Sorcerer", level)) for _ in range(2))
    plain.do("use", "Innate Sorcery")
    assert bout.refusal("use", "Sorcery Incarnate")
    bout.spend("Innate Sorcery", 2)
    bout.do("use", "Sorcery Incarnate")
    assert bout["Hero"].effects == plain["Hero"].effects
    assert [bout.left(each) for each in ("Innate Sorcery", "bonus", "Sorcery Points")] == [0, 0, level - 2]


@pytest.mark.parametrize(("level", "room"), [(10, 1 + 1), (12, 2 + 3)])
def test_a_new_bard_has_only_the_secrets_that_it_has_gained_or_swapped_since_level_10(level, room):
    sheet = fifth.draft(level).with_build(scores=(10,) * 6, levels=("Bard",) * level)
    secrets = ("Fireball", "Fly", "Bless", "Shield", "Web", "Haste")[: room + 1]
    key = next(each.key for each in sheet.choices if each.label == "spells (Bard)")
    sheet = sheet.with_build(picks={key: ("Sleep", *secrets)})
    choice = next(each for each in sheet.choices if each.key == key)
    assert [pick for pick, why in options.verdicts(sheet, choice, choice.picks) if why] == [secrets[-1]]


def test_countercharm_can_be_used_by_hand():
    (bout := Bout(hero("Bard", 7))).do("use", "Countercharm")
    assert bout.left("reaction") == 0 and "again, with advantage" in bout.notes


def test_divine_intervention_casts_a_cantrip():
    bout = Bout(hero("Cleric", 10, divine_order="Protector", blessed_strikes="Divine Strike"))
    assert bout.dealt("use", "Divine Intervention", choice="Sacred Flame", faces=(3, 4, 1)) == 3 + 4
    assert bout.left("Divine Intervention") == 0
