import pytest

from rules.character import gear
from rules.engine import events as ev
from rules.engine import play
from rules.engine.actions import Action
from rules.errors import RuleError
from tests.support.books import BUILT_IN
from tests.support.playing import (
    Result,
    answered,
    attack,
    carrying,
    changed,
    dummy,
    fight_of,
    hero,
    monster,
    names,
    seed,
    under,
)


def bonuses(result):
    return [each.check.bonus.total for each in result.attacks]


@pytest.mark.parametrize(
    ("skills", "weapon", "options", "to_hit", "damage"),
    [
        pytest.param(["mace 5", "power attack"], "mace", "power 3", [4], 2 + 3, id="Power Attack"),
        pytest.param(["greatclub 5", "power attack"], "greatclub", "Power Attack 3", [4], 3 + 6, id="in two hands"),
        pytest.param(["club 5", "power attack"], "club", "power 3", [4], 2, id="not with a light weapon"),
        pytest.param(
            ["mace 5", "power attack", "combat expertise"], "mace", "power 1 and expertise 5", [1], 3, id="both"
        ),
        pytest.param(["mace 5", "combat expertise"], "mace", "expertise 2", [5], 2, id="Combat Expertise"),
        pytest.param(["sling 6", "point blank shot", "rapid shot"], "sling", "rapid", [6, 6, 1], 2, id="Rapid Shot"),
        pytest.param(["club 5", "point blank shot"], "club", "point blank", [8], 3, id="what is thrown is ranged"),
        pytest.param(["club 5", "flurry of blows"], "club", "flurry", [5, 5], 2, id="a flurry"),
        pytest.param(
            ["club 5", "flurry of blows", "improved flurry of blows"], "club", "flurry", [3, 3, 3], 2, id="improved"
        ),
        pytest.param(
            ["club 5", "flurry of blows", "improved flurry of blows"], "club", "flurry 1", [5, 5], 2, id="or not"
        ),
    ],
)
def test_options(skills, weapon, options, to_hit, damage):
    result = attack(hero(*skills, str=14, dex=14, int=14), weapon, options=options, faces=[10, 1] * len(to_hit))
    assert bonuses(result) == to_hit and result.of(ev.Rolled)[0].total == 1 + damage


@pytest.mark.parametrize(
    ("feats", "damage"),
    [
        ([], [4, 4, 2]),
        (["two weapon fighting"], [4, 4, 4]),
        (["two weapon fighting", "improved two weapon fighting"], [4] * 4),
    ],
)
def test_the_off_hand(feats, damage):
    result = attack(
        hero("mace 6", "light hammer 6", *feats, str=16),
        "mace",
        options="offhand hammer, light",
        faces=[10, 1] * len(damage),
    )
    assert [each.total for each in result.of(ev.Rolled)] == damage


@pytest.mark.parametrize(
    ("weapon", "options", "cause"),
    [
        ("mace", "sneak", "needs Sneak Attack"),
        ("mace", "power", "as in: power 2"),
        ("mace", "power 6", "as in: power 5"),
        ("sling", "power 1", "for melee"),
        ("mace", "rapid", "ranged and thrown"),
        ("heavy crossbow", "rapid", "once a round"),
        ("mace", "offhand longsword", "not a light weapon"),
        ("greataxe", "offhand dagger", "both hands"),
        ("mace", "offhand", "offhand dagger"),
        ("mace", "harder", "as in: power 3, sneak"),
    ],
)
def test_options_refused(weapon, options, cause):
    with pytest.raises(RuleError, match=cause):
        attack(
            hero("mace 5", "power attack", "point blank shot", "rapid shot", str=14, dex=14), weapon, options=options
        )


def test_combat_expertise_guards_until_the_next_attack():
    fencer = hero("combat expertise", int=14)
    guarded = attack(fencer, "club", options="expertise 4").now(fencer)
    assert (guarded.profile.defence("ac").total, attack(guarded, "club").now(fencer).effects) == (4, ())


def test_a_critical_multiplies_what_is_flat_and_not_extra_dice():
    foe, rogue = dummy(), under(seed("rogue"), "Flame", modifiers="+1 damage, +1d4 damage")
    result = attack(rogue, "rapier", foe, options="sneak", damage="1d6 fire", faces=[18, 10, 3, 4, 2, 5, 6, 6, 1])
    assert result.lost(foe) == (3 + 3) + (4 + 3) + 2 + 5 + 12 and names(result.now(foe)) == ["Impaled"]
    assert attack(hero(), "warhammer", foe, damage="2", faces=[20, 20, 1, 1, 1]).lost(foe) == 9


def test_sneak_attack_goes_to_the_first_hit_alone():
    foe = dummy()
    assert attack(seed("rogue"), "rapier", foe, options="sneak", faces=[10, 1, 6, 6, 15, 1]).lost(foe) == 15 + 3
    assert attack(seed("rogue"), "rapier", foe, options="sneak", faces=[2, 15, 1, 6, 6]).lost(foe) == 15
    assert attack(seed("rogue"), "rapier", foe, faces=[10, 1, 1]).lost(foe) == 3
    assert attack(seed("rogue"), "rapier", under(foe, "flat-footed"), faces=[10, 1, 2, 2, 1]).lost(foe) == 7


def test_the_undead_ignore_criticals():
    foe = dummy("type undead")
    assert attack(hero(), "scythe", foe, faces=[20, 1, 1]).lost(foe) == 2


@pytest.mark.parametrize(("weapon", "wounds"), [("kukri", ["Bleeding"]), ("mace", ["Staggered"]), ("flail", [])])
def test_what_comes_with_a_critical(weapon, wounds):
    foe = dummy()
    assert names(attack(hero(), weapon, foe, faces=[20, 19, 1, 1]).now(foe)) == wounds
    assert not attack(hero(), weapon, foe, faces=[20, 2, 1]).now(foe).effects


def test_reliable_rerolls_one_miss_a_round():
    result = attack(hero("longsword 6"), "longsword", dummy(), faces=[2, 2, 2])
    assert [each.label for each in result.attacks] == ["", "Reliable", ""]


def test_attacks_go_on_to_the_next_target_and_cleave_adds_one():
    a, b, c = (monster(stats="hp 1 ac 2", id=name) for name in "abc")
    result = attack(hero("mace 6", "power attack", "cleave", str=14), "mace", a, b, c, faces=[10, 1] * 3)
    assert bonuses(result) == [8, 8, 3] and all(result.now(each).state == "dead" for each in (a, b, c))
    assert attack(hero("mace 11"), "mace", a, faces=[10, 1]).of(ev.AttacksLeft)[0].bonuses == (6, 1)


def test_a_knockout_leaves_it_stable():
    foe = monster(stats="hp 1 ac 2")
    assert attack(hero(), "mace", foe, options="knockout", faces=[10, 6]).now(foe).state == "stable"


@pytest.mark.parametrize(
    ("name", "weapon", "grip", "flaw"),
    [
        ("rogue", "rapier", None, None),
        ("rogue", "unarmed", None, None),
        ("rogue", "mace", None, "does not carry Mace"),
        ("rogue", "heavy shield", None, "not wearing that shield"),
        ("shield basher", "shield", None, None),
    ],
)
def test_a_weapon_that_is_not_at_hand_attacks_only_if_a_gm_allows_it(name, weapon, grip, flaw):
    result = attack(seed(name), weapon, grip=grip, overruled=False)
    assert bool(result.attacks) == (result.returned is None) == (flaw is None)
    assert flaw is None or (flaw in result.returned.text and attack(seed(name), weapon, overruled=True).attacks)


def test_two_hands_are_not_offered_beside_a_shield():
    assert "g:two hands" not in seed("shield basher").profile.toggles(Action(kind="attack", name="Warhammer"))


def test_a_shield_in_the_way_is_told_and_the_attack_is_still_rolled():
    result = attack(seed("shield basher"), "warhammer", grip="two hands", overruled=False)
    assert "Shield" in result.of(ev.Attacked)[0].in_the_way and result.attacks


@pytest.mark.parametrize(
    ("modifiers", "change", "lost"),
    [
        pytest.param("resist fire 5", "-12 fire", 7, id="resistance"),
        pytest.param("resist fire 5", "-12 fire damage", 7, id="said in full"),
        pytest.param("resist fire 5", "-12 cold", 12, id="to that type alone"),
        pytest.param("resist fire 5, resist fire 8", "-12 fire", 4, id="the best of two"),
        pytest.param("resist fire 20", "-12 fire", 0, id="damage never heals"),
        pytest.param("resist fire 5, vulnerable fire", "-12 fire", 10, id="resistance, then vulnerability"),
        pytest.param("half fire, resist fire 5", "-13 fire", 1, id="halving, then resistance"),
        pytest.param("immune fire, vulnerable fire", "-12 fire", 0, id="immunity"),
        pytest.param("resist weapons 5 unless slashing", "-12 piercing", 7, id="damage reduction"),
        pytest.param("resist weapons 5 unless slashing", "-12 slashing", 12, id="bypassed"),
        pytest.param("resist weapons 5", "-12 fire", 12, id="only against weapons"),
        pytest.param("+0 ac", "-4-3", 7, id="two blows"),
        pytest.param("+0 ac", "-3 -2", 5, id="two blows, apart"),
        pytest.param("resist fire 5", "=190", 10, id="set outright"),
    ],
)
def test_damage(modifiers, change, lost):
    foe = under(dummy(), "Hide", modifiers=modifiers)
    assert foe.hp - changed(foe, change).hp == lost


def test_a_magic_weapon_gets_past_reduction():
    foe = under(dummy(), "Hide", modifiers="resist weapons 5 unless magic")
    assert [attack(each, "mace", foe, faces=[19, 6]).lost(foe) for each in (hero(), under(hero(), "magic weapon"))] == [
        1,
        7,
    ]


def test_stoneskin_runs_out():
    foe = under(dummy(), "stoneskin")
    for _ in range(7):
        assert names(foe) == ["Stoneskin"]
        foe = changed(foe, "-11 slashing")
    assert (foe.hp, foe.effects) == (193, ())


@pytest.mark.parametrize("typed", ["-1d6 -1d4", "-2d6-1d4", "-5-1d4"])
def test_damage_that_could_be_read_two_ways_is_asked_about(typed):
    with pytest.raises(RuleError, match="Is all of that damage"):
        changed(dummy(), typed)


@pytest.mark.parametrize(
    ("hp", "faces", "after"),
    [(8, [14], (8, 0)), (8, [13], (5, 0)), (8, [1], (2, 0)), (0, [5, 5], (0, 1)), (0, [1, 1], (0, 2))],
)
def test_a_character_defends_against_the_attack_roll(hp, faces, after):
    other = changed(hero("hd 1", id="other"), f"={hp}")
    [offer] = attack(hero(), "mace", other, faces=[14, 3]).of(ev.Offered)
    now = answered(other, offer.pending, faces).now(other)
    assert (now.hp, now.health.failures) == after


@pytest.mark.parametrize(
    ("faces", "defence", "lost"),
    [
        pytest.param([20, 12, 3, 4], 11, 7, id="a natural 20, and a defence below the confirming roll"),
        pytest.param([20, 12, 3, 4], 12, 3, id="one that reaches it is still hit"),
        pytest.param([20, 20, 3, 4], None, 7, id="two natural 20s leave nothing to roll"),
        pytest.param([20, 1, 3], None, 3, id="nor does a natural 1 to confirm"),
        pytest.param([18, 12, 3, 4], 11, 7, id="a threat that is below both rolls"),
        pytest.param([18, 12, 3, 4], 12, 3, id="or only the first"),
        pytest.param([18, 12, 3, 4], 18, 0, id="or neither"),
        pytest.param([18, 1, 3], 2, 3, id="a threat that failed"),
    ],
)
def test_a_character_defends_against_a_threat(faces, defence, lost):
    other = hero("hd 3", id="other")
    [offer] = attack(hero(), "scimitar", other, faces=faces).of(ev.Offered)
    assert len(offer.pending.defences) == bool(defence)
    result = answered(other, offer.pending, [defence] if defence else [])
    assert (result.lost(other), names(result.now(other))) == (lost, ["Bleeding"] if lost == 7 else [])


def test_attacks_that_are_left_go_to_another_target_with_the_same_weapon():
    scene, found = fight_of(hero("mace 11", "club 11"), monsters="goblin, ogre"), []
    fighter, weak, foe = scene.combatants()
    scene.put(foe.but(foe.health.but(temporary=999)))
    scene.put(weak.but(weak.at(1)))

    def round_of(scene, weapon, target):
        action = Action(kind="attack", name=weapon, overruled=True)
        found.append(bonuses(Result(scene, lambda s: play.act(s, fighter, action, [target]), [10])))

    round_of(scene, "Mace", weak)
    round_of(scene.copy(), "Club", foe)
    round_of(scene, "Mace", foe)
    round_of(scene, "Mace", foe)
    assert found == [[11], [11, 6, 1], [6, 1], [11, 6, 1]]


@pytest.mark.parametrize(("feats", "felled"), [([], 1), (["cleave"], 2), (["cleave", "great cleave"], 3)])
def test_cleave_is_once_a_round_and_great_cleave_is_not(feats, felled):
    foes = [monster(stats="hp 1 ac 2", id=name) for name in "abc"]
    assert len(bonuses(attack(hero("power attack", *feats, str=14), "mace", *foes, faces=[10, 1] * felled))) == felled


def test_the_dead_are_passed_over_and_a_dc_stands_in_for_ac():
    dead, foe = changed(dummy(id="dead"), "=0"), dummy()
    result = attack(hero(), "mace", dead, foe, dc=5, faces=[5, 4])
    assert ([each.words for each in result.of(ev.Happened)], result.lost(foe)) == (["is dead, and unaffected"], 4)


def test_a_hit_deals_at_least_1_and_brutal_rerolls_a_1_once():
    foe = dummy()
    assert attack(hero(str=7), "mace", foe, faces=[19, 1]).lost(foe) == 1
    assert [attack(hero(), "battleaxe", foe, faces=[19, 1, again]).lost(foe) for again in (1, 8)] == [1, 8]


@pytest.mark.parametrize(("weapon", "penalty", "speed"), [("shortbow", -1, 30), ("rapier", -2, 15)])
def test_the_impaled_are_hindered_by_the_weapons_size(weapon, penalty, speed):
    other = hero("hd 9", id="other")
    [offer] = attack(hero(), weapon, other, dc=5, faces=[20, 9]).of(ev.Offered)
    now = answered(other, offer.pending).now(other)
    assert (now.profile.stats.of("attack").total, now.profile.stats.of("checks").total, now.profile.speed) == (
        penalty,
        penalty,
        speed,
    )


def test_a_net_entangles_and_does_no_damage():
    foe = dummy()
    result = attack(hero(), "net", foe, faces=[19])
    assert (result.lost(foe), names(result.now(foe))) == (0, ["Entangled"])


def test_two_weapon_defense_needs_the_off_hand():
    fencer = hero("two weapon fighting", "two-weapon defense", dex=15)
    for who, options, ac in ((fencer, "", 2), (fencer, "offhand dagger", 3)):
        assert attack(who, "mace", options=options).now(who).profile.defence("ac").total == ac


def test_with_no_target_sneak_attack_is_rolled_once_for_the_table():
    result = attack(seed("rogue"), "rapier", options="sneak", faces=[10, 1, 10, 1, 6, 5])
    [rolled] = [each for each in result.of(ev.Rolled) if "Sneak" in each.condition]
    assert (rolled.total, rolled.condition) == (11, "on the first hit, for Sneak Attack")
    assert [each.what for each in attack(seed("rogue"), "rapier", dummy(), faces=[10, 1, 1]).of(ev.Rolled)] == [
        "damage"
    ]


def test_a_wand_beside_a_weapon_goes_at_the_first_who_stands():
    mage = hero("wand expertise", "magic missile 1", int=11)
    mage, one, two = carrying(mage, gear.add(BUILT_IN, (), "wand of magic missile", 1)), dummy(), dummy(id="m2")
    result = attack(mage, "mace", one, two, options="offhand wand", faces=[2, 3])
    assert (result.lost(one), result.lost(two), gear.wands(BUILT_IN, result.now(mage).gear[0])[0].charges) == (4, 0, 23)


def test_a_favored_enemy_is_known_by_its_type():
    hunter, bones, living = hero("favored enemy undead 1"), dummy("type undead"), dummy()
    assert [attack(hunter, "mace", foe, faces=[19, 3]).lost(foe) for foe in (bones, living)] == [5, 3]


def test_a_defender_who_rolls_a_1_takes_a_critical_unless_immune_and_may_toggle_a_bonus():
    def lost(other, face, **options):
        [offer] = attack(hero(), "mace", other, faces=[14, 3]).of(ev.Offered)
        return answered(other, offer.pending, [face], **options).lost(other)

    wary = under(hero("hd 3", id="other"), "Wary", modifiers="immune criticals, +2 ac against traps")
    assert [lost(wary, 1), lost(wary, 12), lost(wary, 12, occasions=frozenset(["traps"]))] == [3, 3, 0]
