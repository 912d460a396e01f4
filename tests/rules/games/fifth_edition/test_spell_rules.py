"""The spells and conditions that have a rule of their own. The figures expected are the SRD's."""

import random

import pytest

from rules.character import building
from rules.engine import effects, hits, play, rest, turns
from rules.engine.actions import Action
from rules.engine.events import Defended, Offered
from rules.engine.fight import Fight
from rules.engine.outcomes import Damage, HitOutcome
from rules.engine.rolls import roll_check
from rules.engine.run import run
from rules.engine.targets import meant
from rules.games import game_named, hero_of
from rules.games.fifth_edition.casting import use_of
from rules.games.fifth_edition.weapons import attack_named
from tests.support import making
from tests.support.playing import fight_of, named, names
from tests.support.table import Loaded

BOOK = game_named("5e").book


def seeded(name, level, id):
    blank = making.blank(BOOK, game="5e", level=level)
    return hero_of(blank.after(building.plant(blank, BOOK.seeds.find(name))), id, 7)


class Party:
    """A caster of level 9, who can cast any spell, and a fighter of level 1, against an ogre and a zombie."""

    def __init__(self, caster="cleric"):
        heroes = seeded(caster, 9, "caster"), seeded("fighter", 1, "friend")
        self.scene = fight_of(*heroes, monsters="ogre, zombie", order="initiative", book=BOOK)
        self.ids = {name.lower(): named(self.scene, name).id for name in ("Ogre", "Zombie")}

    def __getattr__(self, name):
        return self.scene.creatures[self.ids.get(name, name)]

    def cast(self, name, *targets, faces=(), choice="", level=None, again=False):
        profile = self.caster.profile
        gain = next(iter(profile.spell_sources.values()))
        use = use_of(profile, gain, name, level or BOOK.spells[name].tier, choice, frozenset())
        self.scene.rng, self.scene.events = Loaded(*faces), []
        run(self.scene, self.caster, use.but(again=again), meant(use.ability, self.caster, targets))
        assert not self.scene.rng.faces

    def hurt(self, creature, amount):
        hits.apply(self.scene, creature, HitOutcome((Damage(amount, "force"),)))

    def drop_concentration(self):
        effects.end_where(self.scene, self.caster, lambda each: each.sustained)


@pytest.fixture
def party():
    return Party()


@pytest.mark.parametrize("tier", range(10))
def test_every_spell_runs_is_stored_and_leaves_nothing_when_concentration_ends(party, tier):
    start = party.scene
    for spell in (each for each in BOOK.spells.values() if each.tier == tier and not each.creatures):
        for choice in list(spell.choices)[-2:] or [""]:
            party.scene = scene = start.copy()
            ability = spell.at(tier, tier, choice)
            targets = [party.friend if ability.harmless else party.ogre] if ability.targets else []
            for again in (False, True) if spell.delayed else (False,):
                party.cast(spell.name, *targets, choice=choice, again=again)
            scene.rng = random.Random(tier)
            for event in scene.events:
                if isinstance(event, Offered):
                    hits.answer(scene, event.who, [event.pending])
            Fight.model_validate_json(scene.stored_fight().model_dump_json())
            party.drop_concentration()
            left = {name for each in scene.combatants() for name in names(each)} - {"Prone", "Lethargic"}
            assert not (spell.concentration and left), spell.name


def test_death_ward_stops_one_fall(party):
    party.cast("Death Ward", party.friend)
    party.hurt(party.friend, 100)
    assert (party.friend.hp, names(party.friend)) == (1, [])


def test_warding_bond_halves_damage_and_shares_it(party):
    party.cast("Warding Bond", party.friend)
    party.hurt(party.friend, 9)
    assert (party.friend.health.damage, party.caster.health.damage) == (4, 4)


def test_beacon_of_hope_gives_the_most_healing(party):
    party.hurt(party.caster, 40)
    party.cast("Beacon of Hope", party.caster)
    party.cast("Prayer of Healing", party.caster)
    assert party.caster.health.damage == 40 - 16


def test_barkskin_raises_a_low_ac_to_17(party):
    party.cast("Barkskin", party.ogre)
    assert hits.defence_of(party.ogre, "ac", frozenset()).total == 17


def test_haste_doubles_speed_and_leaves_lethargy(party):
    speed = party.friend.profile.speed
    party.cast("Haste", party.friend)
    assert party.friend.profile.speed == 2 * speed
    party.drop_concentration()
    assert (names(party.friend), party.friend.profile.speed) == (["Lethargic"], 0)


@pytest.mark.parametrize(("faces", "is_hit"), [((1,), False), ((20, 19), True)])
def test_sanctuary_takes_a_wisdom_save_to_get_past(party, faces, is_hit):
    party.cast("Sanctuary", party.friend)
    party.scene.rng = Loaded(*faces)
    play.act(party.scene, party.ogre, Action(kind="strike", name="Greatclub"), [party.friend])
    offered = any(isinstance(each, Offered) for each in party.scene.events)
    assert (offered or party.friend.health.damage > 0) == is_hit


def test_casting_ends_invisibility(party):
    party.cast("Invisibility", party.caster)
    assert "Invisible" in party.caster.profile.conditions
    party.cast("Light")
    assert names(party.caster) == ["Light"]


def test_divine_smite_deals_a_die_more_to_the_undead(party):
    party.cast("Divine Smite", party.ogre, faces=(2, 2))
    party.cast("Divine Smite", party.zombie, faces=(2, 2, 2))
    assert (party.ogre.health.damage, party.zombie.health.damage) == (4, 6)


def test_ice_knife_bursts_even_when_it_misses(party):
    party.cast("Ice Knife", party.ogre, party.zombie, faces=(1, 3, 3, 1, 20))
    assert (party.ogre.health.damage, party.zombie.health.damage) == (6, 0)
    party.cast("Ice Knife", party.ogre, faces=(19, 7, 3, 3, 20))
    assert party.ogre.health.damage == 6 + 7


def test_a_foe_in_a_fight_resists_a_charm_with_advantage(party):
    party.cast("Charm Monster", party.ogre, faces=(1, 20))
    assert [each.held for each in party.scene.events if isinstance(each, Defended)] == [True]


def test_flame_blade_strikes_only_once_it_is_aimed(party):
    party.cast("Flame Blade", party.ogre)
    assert (party.ogre.health.damage, names(party.caster)) == (0, ["Flame Blade"])
    party.cast("Flame Blade", party.ogre, faces=(19, 1, 1, 1), again=True)
    assert party.ogre.health.damage == 3 + party.caster.profile.modifiers["wis"]


def test_searing_smite_burns_and_is_saved_against_as_a_turn_begins(party):
    party.cast("Searing Smite", party.ogre, faces=(1,))
    party.scene.rng = Loaded(5, 20)
    while party.scene.fight.turn != party.ogre.id:
        turns.next_turn(party.scene)
    assert (party.ogre.health.damage, names(party.ogre)) == (6, [])


def test_one_who_has_fallen_stays_prone_after_the_storm(party):
    party.cast("Sleet Storm", party.ogre)
    party.cast("Sleet Storm", party.ogre, faces=(1,), again=True)
    party.drop_concentration()
    assert names(party.ogre) == ["Prone"]


def test_shillelagh_changes_the_die_and_the_ability_of_a_club_alone(party):
    party.cast("Shillelagh")
    club, mace = (attack_named(party.caster.profile, name) for name in ("Club", "Mace"))
    assert (club.dice, club.attribute, mace.dice, mace.attribute) == ("1d10", "wis", "1d6", "str")


def test_a_summons_grows_with_the_slot(party):
    party.cast("Giant Insect", choice="wasp", level=6)
    wasp = named(party.scene, "Summoned Wasp")
    assert (wasp.max_hp, wasp.profile.defence("ac").total) == (50, 17)


def test_as_many_objects_are_animated_as_the_casting_modifier(party):
    party.cast("Animate Objects")
    objects = [each for each in party.scene.combatants() if each.name.startswith("Animated Object")]
    assert len(objects) == party.caster.profile.modifiers["wis"]


def test_a_curse_hinders_attacks_on_its_maker_alone(party):
    party.cast("Bestow Curse", party.ogre, choice="attacks", faces=(1,))
    for target, faces in ((party.caster, (20, 1)), (party.friend, (1, 20))):
        party.scene.rng = Loaded(*faces)
        play.act(party.scene, party.ogre, Action(kind="strike", name="Greatclub", overruled=True), [target])
        assert party.scene.rng.faces == ([] if target.id == "caster" else [20])


def test_exhaustion_is_lifted_a_level_at_a_time_and_the_sixth_kills(party):
    for _ in range(3):
        effects.inflict(party.scene, party.friend, "Exhaustion")
    party.cast("Greater Restoration", party.friend, choice="exhaustion")
    assert party.friend.profile.stats.of("saves").total == -4
    rest.rest(party.scene, [party.friend], "respite")
    assert party.friend.profile.stats.of("saves").total == -2
    level = party.friend.effect("Exhaustion")
    for state in ("up", "up", "up", "up", "dead"):
        hits.apply(party.scene, party.friend, HitOutcome(effects=(level,)))
        assert party.friend.state == state


def test_polymorph_gives_the_form_and_its_hit_points_as_temporary_ones():
    party = Party("wizard")
    play.act(party.scene, party.caster, Action(kind="cast", name="Polymorph", choices=("brown bear",)), [party.caster])
    assert (party.caster.health.temporary, party.caster.profile.defence("ac").total) == (22, 11)
    party.scene.rng = Loaded(20)
    party.hurt(party.caster, 22)
    assert (names(party.caster), party.caster.health.damage) == ([], 0)


def test_a_form_takes_its_temporary_hit_points_away_with_it():
    party = Party("wizard")
    play.act(party.scene, party.caster, Action(kind="cast", name="Polymorph", choices=("rat",)), [party.friend])
    assert party.friend.health.temporary == 1
    party.drop_concentration()
    assert (party.friend.health.temporary, party.friend.profile.form) == (0, None)


def test_glibness_lifts_the_d20_of_a_charisma_check_alone():
    party = Party()
    party.cast("Glibness")
    for name, face, counted in [("deception", 3, 15), ("cha", 3, 15), ("deception", 18, 18), ("stealth", 3, 3)]:
        bonus = party.caster.profile.check(name).stat
        assert roll_check(bonus, None, Loaded(face, face)).total == counted + bonus.total


def test_a_nightmare_deals_3d6_on_a_failed_save():
    party = Party()
    before = party.ogre.hp
    party.cast("Dream", party.ogre, choice="nightmare", faces=(2, 3, 4, 1))  # The damage, then the save.
    assert before - party.ogre.hp == 9


def test_hallowed_ground_frightens():
    party = Party()
    party.cast("Hallow", party.ogre, choice="fear")
    assert "frightened" in map(str.lower, party.ogre.profile.conditions)
