"""Kinds of fault that a reading of random spells and monsters against the SRD found. Figures are the SRD's."""

import pytest

from rules.character.effect import Effect
from rules.engine import hits, play, turns
from rules.engine.actions import Action
from rules.engine.events import AttackRolled, Defended, Happened, Noted, Offered
from rules.errors import RuleError
from rules.games import game_named, hero_of
from tests.support import fifth
from tests.support.playing import Result, fight_of, named, names

BOOK = game_named("5e").book


def fight(monsters="ogre", spell="", seed="wizard"):
    """On the turn of a level 17 caster with a score of 20: +11 to hit, and DC 19."""
    sheet = fifth.seeded(seed, 17)
    if spell and spell not in [each.spell.name for each in sheet.spellcasting.known]:
        if seed == "wizard" and spell not in sheet.picked("spellbook"):
            sheet = fifth.chose(sheet, "spellbook", f"-Meteor Swarm, {spell}")
        prepared = next(each for each in sheet.choices if each.name == "spells" and each.gain.feature.slots)
        if spell not in prepared.picks:
            sheet = fifth.chose(sheet, "spells", f"-{prepared.picks[-1]}, {spell}" if not prepared.left else spell)
    scene = fight_of(hero_of(sheet, "hero", 7), monsters=monsters, book=BOOK)
    turns.next_turn(scene, scene.creatures["hero"])
    return scene


def does(scene, who, kind, name, *targets, faces=(), **more):
    actor, *aimed = (scene.creatures.get(each) or named(scene, each) for each in (who, *targets))
    return Result(scene, lambda s: play.act(s, actor, Action(kind=kind, name=name, **more), aimed), faces)


def cast(scene, spell, *targets, **more):
    return does(scene, "hero", "cast", spell, *targets, **more)


def test_a_spell_of_a_minute_or_more_is_no_action_in_a_fight():
    assert "takes 1 minute to cast" in cast(fight(spell="Tiny Hut"), "Tiny Hut").returned.text


def test_materials_that_are_used_up_are_named():
    said = [each.text for each in cast(fight(spell="Stoneskin"), "Stoneskin").of(Noted)]
    assert any("worth 100 gp" in each for each in said)
    assert (BOOK.spells["Clone"].used_up_gp, BOOK.spells["Clone"].kept_gp) == (1000, 2000)


def test_the_living_are_not_raised():
    scene = fight(spell="Revivify", seed="cleric")
    with pytest.raises(RuleError, match="Ogre is alive"):
        cast(scene, "Revivify", "Ogre")


@pytest.mark.parametrize(("d6", "faces", "is_hurt"), [(3, (19, 1, 1), True), (4, (), False)])
def test_blink_takes_its_caster_away_on_a_4_until_its_next_turn(d6, faces, is_hurt):
    scene = fight(spell="Blink")
    cast(scene, "Blink")
    Result(scene, turns.next_turn, [d6])
    assert bool(does(scene, "Ogre", "strike", "Greatclub", "hero", faces=faces).changed) == is_hurt
    turns.next_turn(scene)
    assert names(scene.creatures["hero"]) == ["Blink"]


@pytest.mark.parametrize(
    ("spell", "seed", "faces", "choices", "speed"),
    [("Levitate", "wizard", [1], (), 0), ("Plant Growth", "druid", [], ("overgrowth",), 10)],
)
def test_what_holds_back_an_ogres_40_feet(spell, seed, faces, choices, speed):
    scene = fight(spell=spell, seed=seed)
    cast(scene, spell, "Ogre", faces=faces, choices=choices)
    assert named(scene, "Ogre").profile.speed == speed


def test_nothing_reaches_one_who_has_melded_into_stone():
    scene = fight(spell="Meld into Stone", seed="cleric")
    cast(scene, "Meld into Stone")
    assert not does(scene, "Ogre", "strike", "Greatclub", "hero").attacks


@pytest.mark.parametrize(("kind", "name", "targets"), [("attack", "", ["Ogre"]), ("use", "Dash", [])])
def test_haste_gives_one_more_action_a_turn(kind, name, targets):
    scene = fight(spell="Haste")
    cast(scene, "Haste")
    assert does(scene, "hero", kind, name, *targets).returned is None
    assert "has used this turn's action" in does(scene, "hero", kind, name, *targets).returned.text


@pytest.mark.parametrize(("slot", "rends"), [(5, 2), (6, 3), (8, 4)])
def test_a_summoned_dragon_has_its_casters_numbers(slot, rends):
    scene = fight(spell="Summon Dragon")
    cast(scene, "Summon Dragon", tier=slot, choices=("cold",))
    own = named(scene, "Draconic Spirit").profile.monster.abilities
    assert own["Multiattack"].series == ("Rend",) * rends + ("Breath Weapon",)
    assert (own["Rend"].bonus, own["Breath Weapon"].dc, own["Breath Weapon"].damage[0].type) == (11, 19, "cold")


def test_a_giant_insect_has_its_casters_numbers():
    scene = fight(spell="Giant Insect", seed="druid")
    cast(scene, "Giant Insect", tier=6, choices=("wasp",))
    own = named(scene, "Summoned Wasp").profile.monster.abilities
    assert (len(own["Multiattack"].series), own["Poison Jab"].bonus) == (3, 11)


@pytest.mark.parametrize(
    ("spell", "target", "faces", "lost"),
    [
        ("Circle of Death", "Rakshasa", [2] * 8, 8),
        ("Scorching Ray", "Rakshasa", [], 0),
        ("Blight", "Treant", [2] * 8, 16),
    ],
)
def test_some_save_or_fail_with_no_roll(spell, target, faces, lost):
    scene = fight(target, spell)
    before = named(scene, target)
    result = cast(scene, spell, target, faces=faces)
    assert result.lost(before) == lost and not result.attacks


@pytest.mark.parametrize(("feet", "mode"), [(10, "advantage"), (15, "disadvantage")])
def test_a_javelin_is_in_melee_within_its_reach_and_thrown_beyond(feet, mode):
    """A Bugbear Stalker's has a reach of 10 ft, and the target is Prone."""
    scene = fight("bugbear stalker, ogre, mammoth")
    does(scene, "Mammoth", "strike", "Gore (charge)", "Ogre", faces=[19, 1, 1])
    assert does(scene, "Bugbear Stalker", "strike", "Javelin", "Ogre", feet=feet).attacks[0].check.d20.mode == mode


def test_a_fire_aura_burns_as_its_owners_turn_ends():
    scene = fight("salamander")
    does(scene, "hero", "attack", "", "Salamander")
    salamander, hero = named(scene, "Salamander"), scene.creatures["hero"]
    assert Result(scene, lambda s: turns.next_turn(s, salamander)).lost(hero) == 0
    assert Result(scene, turns.end_turn, [3, 4]).lost(hero) == 7


def test_a_monsters_spell_with_its_own_duration_needs_no_concentration():
    scene = fight("adult bronze dragon, vampire, commoner")
    does(scene, "Adult Bronze Dragon", "strike", "Shapechange")
    does(scene, "Vampire", "strike", "Charm", "Commoner", faces=[1])
    [shape], [charm] = named(scene, "Adult Bronze Dragon").effects, named(scene, "Commoner").effects
    assert (shape.sustained, charm.rounds) == (None, 24 * 600)


@pytest.mark.parametrize(("face", "does_what"), [(2, "does nothing"), (3, "wanders"), (4, "lashes out")])
def test_gibbering_rolls_for_what_its_target_does(face, does_what):
    scene = fight("gibbering mouther")
    result = does(scene, "Gibbering Mouther", "strike", "Gibbering", "hero", faces=[face])
    Result(scene, lambda s: hits.answer(s, s.creatures["hero"], [result.of(Offered)[0].pending]), [1])
    assert names(scene.creatures["hero"]) == [f"Gibbering ({does_what})"]


def test_rust_adds_up():
    scene = fight("rust monster, knight")
    for _ in range(2):
        does(scene, "Rust Monster", "strike", "Antennae", "Knight", faces=[1], choices=("armor",))
    assert named(scene, "Knight").profile.defence("ac").total == 18 - 2


def test_remove_curse_lifts_a_monsters_curse():
    scene = fight("rakshasa, ogre", "Remove Curse")
    does(scene, "Rakshasa", "strike", "Cursed Touch", "Ogre", faces=[19, 1, 1, 1, 1, 1])
    assert names(named(scene, "Ogre")) == ["Rakshasa's Curse"]
    cast(scene, "Remove Curse", "Ogre")
    assert not named(scene, "Ogre").effects


def test_the_engulfed_take_their_acid_as_the_cubes_turn_begins():
    scene = fight("gelatinous cube, knight")
    does(scene, "Gelatinous Cube", "strike", "Engulf", "Knight", faces=[1, 1, 1, 1])
    cube, knight = named(scene, "Gelatinous Cube"), named(scene, "Knight")
    assert Result(scene, lambda s: turns.next_turn(s, knight)).lost(knight) == 0
    assert Result(scene, lambda s: turns.next_turn(s, cube), [1, 2, 3]).lost(knight) == 6


@pytest.mark.parametrize(("target", "is_pushed"), [("Ogre", True), ("Mammoth", False)])
def test_a_warhammer_pushes_only_the_large_or_smaller(target, is_pushed):
    scene = fight("tough boss, ogre, mammoth")
    result = does(scene, "Tough Boss", "strike", "Warhammer", target, faces=[19, 1, 1])
    assert any("pushed" in each.words for each in result.of(Happened)) == is_pushed


@pytest.mark.parametrize(("hp", "edge"), [(34, 0), (33, 1)])
def test_a_berserker_saves_with_advantage_at_half_of_its_67_hit_points(hp, edge):
    berserker = named(fight("berserker"), "Berserker")
    assert hits.defence_of(berserker.but(berserker.at(hp)), "wis save", frozenset()).edge == edge


def test_a_swarm_is_not_healed():
    scene = fight("swarm of rats", seed="cleric")
    swarm = named(scene, "Swarm of Rats")
    scene.put(swarm.but(swarm.at(1)))
    cast(scene, "Cure Wounds", "Swarm of Rats")
    assert scene.now(swarm).hp == 1


def test_divine_word_slays_nobody_with_more_than_20_hit_points():
    scene = fight(spell="Divine Word", seed="cleric")
    cast(scene, "Divine Word", "Ogre")
    assert named(scene, "Ogre").hp == 68


def test_a_chuul_paralyzes_only_whom_its_pincers_have_caught():
    scene = fight("chuul, ogre")
    assert not does(scene, "Chuul", "strike", "Multiattack", "Ogre", faces=[1, 1]).of(Defended)
    assert len(does(scene, "Chuul", "strike", "Multiattack", "Ogre", faces=[19, 1, 1, 20]).of(Defended)) == 1


def test_a_gore_recharges_as_one_with_or_without_a_charge():
    scene = fight("minotaur, ogre")
    does(scene, "Minotaur of Baphomet", "strike", "Gore", "Ogre")
    assert "has no Gore left" in does(scene, "Minotaur of Baphomet", "strike", "Gore (charge)", "Ogre").returned.text


def test_a_higher_slot_frees_an_image_from_concentration():
    scene = fight(spell="Major Image")
    cast(scene, "Major Image")
    cast(scene, "Major Image", tier=4, overruled=True)
    assert [(each.sustained, each.rounds) for each in scene.creatures["hero"].effects] == [(None, None)]


def test_an_evoker_is_not_spared_from_their_own_wall_of_force():
    scene = fight(spell="Wall of Force")
    cast(scene, "Wall of Force")
    assert scene.creatures["hero"].effect("Wall of Force").sustained == "concentration"


@pytest.mark.parametrize(("effects", "saves"), [((), 1), ((Effect(name="Hold", includes=("Incapacitated",)),), 0)])
def test_gibbering_stops_while_the_mouther_is_incapacitated(effects, saves):
    scene = fight("gibbering mouther")
    does(scene, "Gibbering Mouther", "strike", "Bite", "hero", faces=[1])
    mouther = named(scene, "Gibbering Mouther").but(effects=effects)
    scene.put(mouther)
    result = Result(scene, lambda s: mouther.profile.react(s, mouther, "aura", s.creatures["hero"]))
    assert len(result.of(Offered)) == saves


def test_gibbering_costs_only_the_turn_that_has_begun():
    scene = fight("gibbering mouther")
    result = does(scene, "Gibbering Mouther", "strike", "Gibbering", "hero")
    Result(scene, lambda s: hits.answer(s, s.creatures["hero"], [result.of(Offered)[0].pending]), [1])
    assert scene.creatures["hero"].effects
    turns.end_turn(scene)
    assert not scene.creatures["hero"].effects


def test_a_save_with_no_target_is_no_attack_roll():
    done = cast(fight(spell="Fireball"), "Fireball")
    assert not done.of(AttackRolled) and any("DC 19" in each.text for each in done.of(Noted))


def test_concentration_begins_with_no_target():
    scene = fight(spell="Maze")
    cast(scene, "Maze")
    assert scene.creatures["hero"].effect("Maze").sustained == "concentration"


@pytest.mark.parametrize("targets", [("hero",), ()])
def test_a_monster_does_not_raise_the_living(targets):
    with pytest.raises(RuleError, match="is alive"):
        does(fight("solar"), "Solar", "strike", "Resurrection", *targets)


def test_a_monsters_spell_names_what_is_left_to_the_gm():
    said = named(fight("mummy lord"), "Mummy Lord").profile.use_of(Action(kind="strike", name="Animate Dead"))
    assert "takes 1 minute to cast" in said.for_the_table and "The GM picks" in said.for_the_table


def test_a_wisps_attack_ends_all_of_its_vanishing():
    scene = fight("will-o'-wisp")
    does(scene, "Will-o'-Wisp", "strike", "Vanish")
    assert "Invisible" in named(scene, "Will-o'-Wisp").profile.conditions
    does(scene, "Will-o'-Wisp", "strike", "Shock", "hero")
    assert not named(scene, "Will-o'-Wisp").effects


def test_a_magic_aura_can_mask_a_creature():
    scene = fight(spell="Arcanist's Magic Aura")
    cast(scene, "Arcanist's Magic Aura", "Ogre")
    assert named(scene, "Ogre").effect("Arcanist's Magic Aura")


def test_a_feature_with_no_target_gives_its_dc():
    """8, +6 proficiency and +5 Wis."""
    done = does(fight(seed="druid"), "hero", "use", "Land's Aid")
    assert not done.of(AttackRolled) and any("DC 19" in each.text for each in done.of(Noted))


def test_entangle_never_holds_its_caster():
    done = cast(fight(spell="Entangle", seed="druid"), "Entangle", "hero", "Ogre")
    assert not done.of(Offered) and [each.who.name for each in done.of(Defended)] == ["Ogre"]


@pytest.mark.parametrize(("spell", "seed"), [("Warding Bond", "cleric"), ("Modify Memory", "wizard")])
def test_a_spell_for_another_creature_is_not_cast_on_its_caster(spell, seed):
    with pytest.raises(RuleError, match="for somebody else"):
        cast(fight(spell=spell, seed=seed), spell, "hero")


@pytest.mark.parametrize("name", ["Disengage", "Patient Defense", "Step of the Wind"])
def test_disengaging_lasts_for_the_rest_of_the_turn(name):
    scene = fight(seed="monk")
    does(scene, "hero", "use", name)
    assert scene.creatures["hero"].effect("Disengage")
    turns.end_turn(scene)
    assert not scene.creatures["hero"].effect("Disengage")


def test_a_typed_flurry_takes_an_open_hand_technique_as_its_choice():
    scene = fight("tarrasque", seed="monk")
    does(scene, "hero", "use", "Flurry of Blows", "Tarrasque", choices=("addle",), faces=[19])
    assert named(scene, "Tarrasque").effect("Addled")


@pytest.mark.parametrize(
    ("spell", "figure"), [("Phantom Steed", "13 miles"), ("Ice Storm", "40 ft up"), ("Arcane Sword", "reaches 5 ft")]
)
def test_a_figure_that_is_not_applied_is_told(spell, figure):
    said = cast(fight(spell=spell), spell, overruled=True).of(Noted)
    assert any(figure in each.text for each in said)


@pytest.mark.parametrize("spell", ["Haste", "Mage Armor", "Fly", "Foresight"])
def test_a_spell_for_the_willing_says_so(spell):
    assert "willing" in BOOK.spells[spell].summary + BOOK.spells[spell].by_hand


@pytest.mark.parametrize(
    ("monster", "name", "height"),
    [("Storm Giant", "Lightning Storm", "40 ft"), ("Djinni", "Create Whirlwind", "60 ft")],
)
def test_a_monsters_cylinder_has_its_height(monster, name, height):
    assert height in named(fight(monster), monster).profile.use_of(Action(kind="strike", name=name)).for_the_table


@pytest.mark.parametrize(("spell", "feet"), [("Wall of Fire", 20), ("Wall of Thorns", 10), ("Prismatic Wall", 30)])
def test_a_wall_has_its_height(spell, feet):
    assert f"{feet} ft high" in BOOK.spells[spell].by_hand


@pytest.mark.parametrize("spell", ["Purify Food and Drink", "Shatter", "Meteor Swarm", "Blight"])
def test_a_spell_that_spares_what_is_magical_says_so(spell):
    assert "mundane" in (BOOK.spells[spell].summary + BOOK.spells[spell].by_hand).lower()


@pytest.mark.parametrize(
    ("spell", "limit"),
    [("Tongues", "knows some language"), ("Prestidigitation", "put out"), ("Sanctuary", "an area does not")],
)
def test_a_summary_leaves_out_no_use_or_limit(spell, limit):
    assert limit in BOOK.spells[spell].by_hand


def test_a_range_that_grows_is_given_in_words_too():
    steps = [step for spell in BOOK.spells.values() for step in spell.tiers.values() if step.feet]
    assert [step.range for step in steps] == ["30 feet", "60 feet", "120 feet"]


@pytest.mark.parametrize("naga", ["Guardian Naga", "Spirit Naga"])
def test_a_naga_casts_with_no_gestures(naga):
    assert "No Gestures" in BOOK.monsters.find(naga).abilities


def test_contacting_another_plane_risks_only_its_caster():
    with pytest.raises(RuleError, match="not aimed at another"):
        cast(fight(spell="Contact Other Plane"), "Contact Other Plane", "Ogre", overruled=True)


def test_what_follows_from_an_ability_is_told():
    assert "falls to the ground" in BOOK.spells["Tsunami"].by_hand
    assert "no construct or undead" in BOOK.spells["Shapechange"].summary
    assert "cannot be raised" in BOOK.monsters.find("Night Hag").abilities["Nightmare Haunting"].by_hand


def test_a_spell_claims_no_more_and_no_less_than_it_lifts():
    assert "An object is 500 lb at most" in BOOK.spells["Levitate"].by_hand
    assert "not anchored" in BOOK.spells["Reverse Gravity"].summary
