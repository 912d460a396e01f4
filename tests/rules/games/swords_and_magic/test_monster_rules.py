"""Rules that run through the bestiary. Figures are from `Monsters`, `TypesSubtypesAbilities` and the older pages."""

import random

import pytest

from rules.engine import play, upkeep
from rules.engine.actions import Action
from rules.engine.events import Defended, Hurt, Offered
from rules.errors import RuleError
from tests.support.books import BUILT_IN
from tests.support.playing import Result, attack, do, dummy, fight_of, hero, hits, monster, named, names, strike, under

MONSTERS = BUILT_IN.monsters


class Luck(random.Random):
    """Every d20 shows one face, and every other die its highest."""

    def __init__(self, face):
        super().__init__(0)
        self.face = face

    def randrange(self, sides):
        return self.face - 1 if sides == 20 else sides - 1


def sturdy(*skills, **more):
    vex = hero("Hit Dice 10", *skills, **more)
    return vex.but(vex.health.but(temporary=500))


def suffered(name, ability="", target=None, choice="", face=2):
    """The scene after the target has rolled `face` for every defence."""
    foe, target = monster(name, id="foe"), target or sturdy()

    def rule(scene):
        scene.rng, loaded = Luck(face), scene.rng
        play.act(scene, foe, Action(kind="strike", name=ability, choices=(choice,) if choice else ()), [target])
        for each in scene.events:
            if isinstance(each, Offered):
                hits.answer(scene, each.who, [each.pending])
        scene.rng = loaded

    scene = fight_of()
    scene.fight, scene.creatures = None, {each.id: each for each in (foe, target)}
    return Result(scene, rule)


@pytest.mark.parametrize(
    ("name", "ability", "choice", "defences", "damage", "effects"),
    [
        ("avoral", "fear aura", "", [("will", 17)], [], [("Panicked", 8)]),
        ("behir", "rake", "", [("ac", 15 + 11)] * 6, [(8, "slashing")] * 6, []),
        ("bulette", "leap", "", [("ac", 15 + 11)], [(35, "")], []),
        ("chimera", "breath weapon", "blue", [("reflexes", 17)], [(24, "electricity")], []),
        ("cloaker", "engulf", "", [("contest", 14), ("ac", 18 + 4)], [(13, "")], []),
        ("elephant", "trample", "", [("reflexes", 17)], [(16 + 15, "bludgeoning")], []),
        ("giant constrictor", "", "", [("ac", 20), ("contest", 18)], [(25, ""), (8 + 10, "bludgeoning")], []),
        ("rhinoceros", "powerful charge", "", [("ac", 19)], [(24 + 24, "")], []),
        ("shadow", "", "", [("touch", 21)], [(20, "")], [("Ability Damaged", None)]),
        ("thoqqua", "burn", "", [("reflexes", 13)], [], [("On Fire", 4)]),
        ("marut", "blinding fist", "", [("fortitude", 31)], [], [("Blinded", 12)]),
        ("vrock", "spores", "", [], [(8, "")], [("Spores", 10)]),
    ],
)
def test_what_an_ability_does_to_one_who_is_held(name, ability, choice, defences, damage, effects):
    vex = under(sturdy(), "grappling")
    done = suffered(name, ability, vex, choice)
    assert [(each.defence, each.check.dc) for each in done.of(Defended)] == defences
    assert [(dealt.amount, dealt.type) for each in done.of(Hurt) for dealt in each.dealt] == damage
    assert [(each.name, each.rounds) for each in done.now(vex).effects[1:]] == effects


@pytest.mark.parametrize(
    ("name", "senses"),
    [
        ("drow", {"darkvision": 120}),
        ("svirfneblin", {"darkvision": 120, "low-light vision": 0}),
        ("bat swarm", {"blindsense": 20, "low-light vision": 0}),
        ("owlbear", {"darkvision": 60, "scent": 30, "low-light vision": 0}),
        ("large shark", {"blindsense": 30, "scent": 180, "low-light vision": 0}),
    ],
)
def test_senses(name, senses):
    assert MONSTERS.find(name).senses == senses


def test_every_type_that_sees_in_the_dark_does():
    types = ("aberration", "construct", "dragon", "elemental", "magical beast", "monstrous humanoid", "outsider")
    lacking = [
        name
        for name, each in MONSTERS.entries.items()
        if each.type in (*types, "undead", "vermin") and "darkvision" not in each.senses
    ]
    assert lacking == ["Destrachan", "Grimlock", "Yrthak"]  # They have no eyes.


@pytest.mark.parametrize(("name", "unseen"), [("grimlock", 0), ("pseudodragon", 5)], ids=["blindsight", "blindsense"])
def test_only_blindsight_finds_the_invisible(name, unseen):
    vex = sturdy()
    plain, hidden = (suffered(name, target=each).of(Defended)[0].check.total for each in (vex, under(vex, "invisible")))
    assert hidden - plain == unseen


@pytest.mark.parametrize(("name", "gains"), [("wight", 5), ("spectre", 10), ("allip", 5), ("lamia", 5), ("shadow", 0)])
def test_a_drain_feeds_and_ability_damage_does_not(name, gains):
    assert suffered(name).scene.creatures["foe"].health.temporary == gains


@pytest.mark.parametrize(
    ("name", "ability", "choice", "target"),
    [
        ("medusa", "petrifying gaze", "", "grimlock"),
        ("medusa", "petrifying gaze", "", "gray ooze"),
        ("medusa", "petrifying gaze", "", "medusa"),
        ("dragonne", "roar", "", "dragonne"),
        ("howler", "howl", "", "azer"),
        *(("sea hag", "horrific appearance", "", hag) for hag in ("annis", "green hag", "sea hag")),
        ("ghoul", "paralysis", "", "elf"),
        ("satyr", "pipes", "sleep", "elf"),
        ("satyr", "pipes", "charm", "doppelganger"),
        ("ogre", "trip", "", "rat swarm"),
        ("ogre", "grapple", "", "spectre"),
        ("worg", "trip", "", "cloud giant"),
    ],
)
def test_who_is_spared(name, ability, choice, target):
    spared, other = (monster(each, side="party", id="m2") for each in (target, "gnoll"))
    assert [bool(names(suffered(name, ability, each, choice).now(each))) for each in (spared, other)] == [False, True]


def test_no_gaze_reaches_the_blind():
    vex = under(sturdy(), "blinded")
    assert names(suffered("basilisk", "petrifying gaze", vex).now(vex)) == ["Blinded"]


@pytest.mark.parametrize(("name", "asked"), [("archon", 0), ("mummy", 0), ("spectre", 0), ("basilisk", 1)])
def test_an_aura_that_was_resisted_or_is_for_animals_asks_nothing_more(name, asked):
    scene = fight_of(vex := sturdy(), monsters=name)
    [foe] = scene.combatants("foes")
    scene.engaged[vex.id], scene.rng = foe.id, Luck(20)
    for _ in range(2):
        scene.events = []
        upkeep.as_turn_begins(scene, vex)
        told = list(scene.events)
        for each in told:
            if isinstance(each, Offered):
                hits.answer(scene, each.who, [each.pending])
    assert (sum(isinstance(each, Offered) for each in told), bool(told)) == (asked, bool(asked))


@pytest.mark.parametrize(("effect", "damage"), [("shaken", [25]), ("flat-footed", [25, 12])])
def test_a_sneak_attack_finds_one_who_has_lost_its_dex(effect, damage):
    assert [each.amount for each in suffered("babau", target=under(sturdy(), effect)).of(Hurt)] == damage


@pytest.mark.parametrize(
    ("name", "target", "damage"),
    [
        ("grick", "gargoyle", 16),
        ("ogre", "gargoyle", 16 - 10),
        ("leonal", "vrock", 60),
        ("leonal", "rakshasa", 60 - 15),
    ],
    ids=["as magic", "plain", "as good", "good, and not piercing"],
)
def test_what_a_monsters_blow_gets_past(name, target, damage):
    assert suffered(name, target=monster(target, side="party", id="m2")).of(Hurt)[0].amount == damage


@pytest.mark.parametrize(("weapon", "lost"), [("club", 4), ("dagger", 0)])
def test_a_clay_golem_needs_adamantine_and_a_blunt_weapon(weapon, lost):
    golem, vex = monster("clay golem"), under(sturdy(f"{weapon} 5"), "Ore", modifiers="can strike as adamantine")
    assert attack(vex, weapon, golem, faces=[18, 4]).lost(golem) == lost


def test_a_dwarf_hits_goblinoids_and_stands_firm():
    assert [
        suffered("dwarf", target=monster(each, side="party", id="m2")).of(Defended)[0].check.dc
        for each in ("hobgoblin", "gnoll")
    ] == [17, 16]
    dcs = [
        attack(sturdy(), "club", monster("dwarf"), options=each, faces=[1]).attacks[0].check.dc
        for each in ("trip", "grapple")
    ]
    assert dcs[0] - dcs[1] == 4


def test_a_stunning_shock_knocks_out():
    weak = hero("Hit Dice 1")
    assert suffered("shocker lizard", "stunning shock", weak).now(weak).state == "stable"


def test_a_shield_guardian_takes_half_of_its_masters_wounds():
    scene = fight_of(monsters="shield guardian, ogre")
    guardian, ogre = named(scene, "Shield Guardian"), named(scene, "Ogre")
    with pytest.raises(RuleError, match="somebody else"):
        strike(guardian, ability="shield other")
    assert do(scene, guardian, Action(kind="strike", name="shield other"), [ogre])
    hurt = Result(scene, lambda s: hits.apply(s, ogre, hits.HitOutcome((hits.Damage(20),))))
    assert (hurt.lost(ogre), hurt.lost(guardian)) == (10, 10)


def test_air_mastery_takes_1_from_a_fliers_attack_and_damage():
    vex, elemental = sturdy("club 5"), monster("air elemental")
    flier = suffered("air elemental", "air mastery", vex).now(vex)
    plain, flying = (attack(each, "club", elemental, faces=[18, 4]) for each in (vex, flier))
    assert plain.attacks[0].check.total - flying.attacks[0].check.total == 1
    assert (plain.lost(elemental), flying.lost(elemental)) == (4, 3)
    assert attack(flier, "club", dummy(), faces=[18, 4]).lost(dummy()) == 4


@pytest.mark.parametrize(
    ("name", "offered"),
    [("ogre", ["Grapple", "Shove", "Trip"]), ("worg", ["Trip", "Grapple", "Shove"]), ("rat swarm", []), ("shadow", [])],
)
def test_what_has_a_solid_body_is_offered_the_maneuvers(name, offered):
    every = [each.action.name for each in monster(name).profile.offers().values()]
    assert [each for each in every if each in ("Grapple", "Shove", "Trip")] == offered


def test_a_shadow_cannot_grapple():
    with pytest.raises(RuleError, match="no solid body"):
        strike(monster("shadow"), sturdy(), ability="grapple")


def test_a_vampire_spawns_bite_damages_con_and_does_not_drain_it():
    vex = sturdy()
    bitten = suffered("vampire spawn", "blood drain", vex)
    assert names(bitten.now(vex)) == ["Ability Damaged", "Grappling"]
    assert bitten.scene.creatures["foe"].health.temporary == 0


@pytest.mark.parametrize(("name", "effects"), [("orc", ["Charmed"]), ("worg", [])])
def test_a_satyrs_pipes_charm_only_a_person(name, effects):
    target = monster(name, side="party", id="m2")
    assert names(suffered("satyr", "pipes", target, "charm").now(target)) == effects


@pytest.mark.parametrize(
    ("name", "ability", "limit"),
    [
        ("ethereal filcher", "ethereal jaunt", "1 round"),
        ("ethereal marauder", "ethereal jaunt", "a move to go back"),
        ("phase spider", "ethereal jaunt", "a move to go back"),
        ("xill", "planewalk", "a move"),
        ("water elemental", "drench", "Large"),
        ("earth elemental", "earth glide", "not metal"),
        ("kraken", "jet", "full round"),
        ("barghest", "feed", "full round"),
        ("gorgon", "trample", "full round"),
        ("treant", "trample", "only a move"),
        ("formian", "hive mind", "50 miles"),
        ("lizardfolk", "hold breath", "4 rounds"),
        ("sea cat", "hold breath", "6 rounds"),
        ("shadow", "create spawn", "Humanoids"),
        ("spectre", "create spawn", "Humanoids"),
        ("shadow mastiff", "shadow blend", "among shadows"),
    ],
)
def test_an_ability_tells_the_books_limit(name, ability, limit):
    summaries = {title.lower(): each.summary for title, each in MONSTERS.find(name).abilities.items()}
    assert limit in summaries[ability]


@pytest.mark.parametrize("name", ["archon", "lammasu", "unicorn", "angel", "leonal"])
def test_a_magic_circle_also_guards_the_mind_and_bars_summons(name):
    told = " ".join(each.by_hand for each in MONSTERS.find(name).abilities.values())
    assert "control" in told and "evil summons" in told


def test_no_score_is_damaged_below_zero():
    """Six strands take 16 Str each, from a score of 10."""
    vex = sturdy(str=10)
    weakened = suffered("roper", "strands", vex).now(vex)
    assert [(each.to, each.amount) for each in weakened.effect("Ability Damaged").modifiers] == [("str", -10)]
    assert "Paralyzed" in weakened.profile.conditions


def test_a_monster_that_loses_all_of_its_str_is_paralyzed():
    ogre = monster("ogre")
    assert "Paralyzed" not in under(ogre, "Ability Damaged", modifiers="-20 str").profile.conditions
    assert "Paralyzed" in under(ogre, "Ability Damaged", modifiers="-21 str").profile.conditions


@pytest.mark.parametrize(("lost", "state"), [(2, "up"), (3, "dead")])
def test_a_monster_that_loses_all_of_its_con_dies(lost, state):
    """An ogre has Con 15, and a wyvern's poison takes 12."""
    ogre = monster("ogre", side="party", id="m2")
    ogre = under(ogre, "Ability Damaged", modifiers=f"-{lost} con")
    assert suffered("wyvern", "poison", ogre).now(ogre).state == state


@pytest.mark.parametrize(
    ("wounds", "left"), [([(20, "fire")], 50), ([(20, "slashing")], 55), ([(20, "acid"), (3, "slashing")], 50)]
)
def test_a_troll_does_not_regenerate_what_fire_or_acid_has_done(wounds, left):
    scene = fight_of(monsters="troll")
    for wound in wounds:
        hits.apply(scene, named(scene, "Troll"), hits.HitOutcome((hits.Damage(*wound),)))
    upkeep.as_turn_begins(scene, named(scene, "Troll"))
    assert named(scene, "Troll").hp == left


@pytest.mark.parametrize(
    ("name", "ability"), [("assassin vine", "entangle"), ("belker", "smoke claws"), ("shield guardian", "shield other")]
)
def test_what_a_monster_keeps_up_ends_with_its_death(name, ability):
    scene = fight_of(monsters=f"{name}, orc")
    maker, orc = scene.combatants()
    scene.rng = Luck(2)
    assert do(scene, maker, Action(kind="strike", name=ability), [orc]) and names(scene.now(orc))
    hits.apply(scene, maker, hits.HitOutcome((hits.Damage(500),)))
    assert names(scene.now(orc)) == []
