"""Who a spell leaves out, what its higher tiers change, and what it says. Each expected value is from the book."""

import pytest

from cogs.rulebook.entries import lookup_embed
from rules.engine import events as ev
from rules.engine import play
from rules.engine.actions import Action
from rules.errors import RuleError
from rules.games.swords_and_magic.weapons import attack_with, find_weapon
from tests.support.books import BUILT_IN
from tests.support.playing import (
    Result,
    answered,
    attack,
    cast,
    changed,
    check,
    dummy,
    fight_of,
    hero,
    monster,
    named,
    names,
    strike,
    under,
    without,
)

FOE = dummy()


def mage(spell, score=20):
    return hero("hd 5", f"{spell} {score}", int=20)


def casts(spell, *targets, faces=(), **more):
    """The casting roll is a 1, which always works."""
    return cast(mage(spell), spell, *targets, faces=[1, *faces], **more)


def said(result, kind=ev.Noted):
    return " ".join(each.text if kind is ev.Noted else each.words for each in result.of(kind))


def friend(*skills):
    return hero("hd 5", *skills, id="friend")


@pytest.mark.parametrize(
    ("spell", "tier", "feet"),
    [
        *((name, 6, 40) for name in ("Bull's Strength", "Cat's Grace", "Owl's Wisdom")),
        *((name, 6, 5) for name in ("Bear's Endurance", "Fox's Cunning")),
        *(("Eagle's Splendor", 6, 60), ("Suggestion", 6, 60), ("Cure Wounds", 4, 5), ("Cure Wounds", 5, 40)),
        *(("Disguise", 5, 40), ("Magic Fang", 3, 40), ("Magic Weapon", 3, 40), ("Reduce", 2, 5)),
        *(("Polymorph", 4, 5), ("Polymorph", 8, 40), ("Invisibility Purge", 7, 35)),
    ],
)
def test_a_higher_tier_has_its_own_range(spell, tier, feet):
    entry = BUILT_IN.spells[spell]
    assert entry.at(tier, entry.tier).feet == feet


@pytest.mark.parametrize(
    ("spell", "tier", "says", "never_says"),
    [
        ("Animate Dead", 4, "14 HD", "10 HD"),
        ("Mending", 2, "Range: close", "1 lb"),
        ("Waves of Fatigue", 7, "Range: 60 ft", "30 ft"),
        ("Whispering Wind", 4, "Range: 7 miles", "3 miles"),
        ("Teleport", 7, "any distance", "1,000 miles"),
        ("Identify", 1, "Casting it takes 1 hour", "action"),
        ("Scrying", 4, "Casting it takes 1 hour", "no focus"),
        ("Scrying", 7, "no focus", "Casting it takes"),
        ("Reduce", 2, "willing", "Casting it takes"),
        ("Wish", 9, "nothing that being raised cost", "Casting it takes"),
        ("Forcecage", 7, "is Small", "Casting it takes"),
        ("Restoration", 7, "Casting it takes 10 minutes", "3 rounds"),
        ("Legend Lore", 7, "250 gp", "Casting it takes"),
    ],
)
def test_a_reply_speaks_of_the_tier_that_was_cast(spell, tier, says, never_says):
    text = said(casts(spell, tier=tier, choice="skeleton" * (spell == "Animate Dead")))
    assert says in text and never_says not in text


def test_a_tier_that_takes_one_action_can_be_quickened():
    with pytest.raises(RuleError, match="too long to quicken"):
        casts("legend lore", metamagic="quickened")
    assert casts("legend lore", tier=7, metamagic="quickened").of(ev.Activated)


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("Raise Dead", "25,000 gp"),
        ("Wall", "hardness 8"),
        ("Gate", "10,000 gp"),
        ("Color Spray", "stunned (from 5 Hit Dice; for 1 round)"),
        ("Knock", "**Components** V\n"),
        ("Rage", "**Score 20** +8 Str and Con"),
        ("Fascinate", "for a day"),
    ],
)
def test_lookup_gives_every_tier_and_choice(name, says):
    assert says in lookup_embed(BUILT_IN, name).description.replace("\\", "")


def test_no_lookup_is_cut_short():
    for name in (*BUILT_IN.spells, *BUILT_IN.powers):
        embed = lookup_embed(BUILT_IN, name)
        assert not any(text.endswith("…") for text in (embed.description, *(f.value for f in embed.fields))), name


@pytest.mark.parametrize(
    ("spell", "more", "target", "why"),
    [
        ("gaseous form", {}, FOE, "unwilling"),
        ("levitate", {}, FOE, "unwilling"),
        ("reduce", {"tier": 2}, FOE, "unwilling"),
        ("water walk", {"tier": 6}, FOE, "unwilling"),
        ("polymorph", {"tier": 4, "choice": "rat"}, FOE, "unwilling"),
        ("baleful polymorph", {"choice": "rat"}, under(FOE, "Gaseous Form"), "gaseous form"),
        ("cloudkill", {}, under(FOE, "Warded", modifiers="immune poison"), "immune to poison"),
        ("color spray", {}, under(FOE, "blinded"), "blinded"),
        ("command", {"choice": "halt"}, under(FOE, "deafened"), "deafened"),
        ("wail of the banshee", {}, under(FOE, "deafened"), "deafened"),
        ("hideous laughter", {}, dummy("type animal"), "animal"),
        ("ray of exhaustion", {}, under(FOE, "exhausted"), "exhausted"),
        ("waves of fatigue", {}, under(FOE, "fatigued"), "fatigued"),
        ("waves of fatigue", {}, under(FOE, "Death Ward"), "immune to negative"),
        ("raise dead", {"tier": 7}, changed(friend(), "-5"), "alive"),
        ("feather fall", {}, dummy("size large"), "too large"),
        ("geas", {}, monster(stats="cr 8"), "too many Hit Dice"),
        ("magic missile", {}, under(FOE, "Antimagic Field"), "Antimagic Field"),
        ("fireball", {}, under(FOE, "Globe of Invulnerability"), "Globe of Invulnerability"),
    ],
)
def test_a_spell_leaves_out_those_whom_the_book_does(spell, more, target, why):
    result = casts(spell, target, **more)
    assert why in said(result, ev.Happened) and result.now(target).stored == target.stored


def test_a_globe_lets_the_next_tier_in():
    assert casts("fireball", globed := under(FOE, "Globe of Invulnerability"), tier=4, faces=[19]).lost(globed)


def test_those_whom_sleep_cannot_affect_use_none_of_its_hit_dice():
    others = [monster(stats="cr 1 type undead"), under(monster(stats="cr 1", id="m2"), "unconscious")]
    sleeper = monster(stats="cr 4", id="m3")
    assert names(casts("sleep", *others, sleeper, faces=[19]).now(sleeper)) == ["Sleep"]


def test_chain_lightning_deals_6d6_and_then_3d6():
    foes = [dummy(id=f"m{n}") for n in range(3)]
    result = casts("chain lightning", *foes, faces=[19, *[2] * 6, 19, *[2] * 3, 1])
    assert [result.lost(each) for each in foes] == [12, 6, 3]


def test_each_meteor_bursts_on_everyone_by_itself():
    foes = [under(FOE, "Warded", modifiers="resist fire 5"), dummy(id="m2")]
    result = casts("meteor swarm", *foes, choice="all four blasts", faces=[19, *[1] * 6] * 8)
    assert [result.lost(each) for each in foes] == [4, 24]


@pytest.mark.parametrize(
    ("hit_dice", "faces", "rounds"),
    [
        (2, [2, 3, 4], {"Unconscious": 5, "Blinded": 5 + 4, "Stunned": 5 + 4 + 1}),
        (3, [4], {"Blinded": 4, "Stunned": 4 + 1}),
        (5, [], {"Stunned": 1}),
    ],
)
def test_color_sprays_stages_follow_each_other(hit_dice, faces, rounds):
    foe = monster(stats=f"cr {hit_dice}")
    assert {e.name: e.rounds for e in casts("color spray", foe, faces=[19, *faces]).now(foe).effects} == rounds


@pytest.mark.parametrize(("hit_dice", "con"), [(4, -4), (6, -4), (7, -2)])
def test_a_cloudkill_that_misses_takes_con_that_no_dispelling_gives_back(hit_dice, con):
    foe = monster(stats=f"cr {hit_dice}")
    [lost] = casts("cloudkill", foe, faces=[1, 4]).now(foe).effects
    assert (lost.modifiers[0].amount, lost.tier) == (con, None)


@pytest.mark.parametrize(("size", "gains"), [("large", []), ("medium", ["Checked"]), ("small", ["Checked", "Prone"])])
def test_a_gust_goes_by_size(size, gains):
    foe = dummy(f"size {size}")
    assert names(casts("gust of wind", foe, faces=[19]).now(foe)) == ["Gust of Wind", *gains]


def test_break_enchantment_ends_the_curses_enchantments_and_transmutations_that_it_beats():
    victim = under(under(under(under(FOE, "Bestow Curse (strength)"), "Slow"), "Suggestion"), "Mage Armor")
    left = [
        names(cast(mage("break enchantment", 5), "break enchantment", victim, faces=[1, face]).now(victim))
        for face in (10, 11)  # Tier 3 is DC 16.
    ]
    assert left == [names(victim), ["Mage Armor"]]


def test_a_geas_of_tier_6_takes_no_roll_and_outlasts_remove_curse():
    foe = monster(stats="cr 12")
    bound = casts("geas", foe, tier=6, faces=[1]).now(foe)
    assert names(casts("remove curse", bound).now(bound)) == ["Greater Geas"]


@pytest.mark.parametrize(("tier", "check"), [(3, 1 + 10), (5, 1 + 10), (6, 1 + 20)])
def test_a_dispel_check_of_tier_6_loses_nothing_for_the_tier(tier, check):
    assert casts("dispel magic", FOE, tier=tier, faces=[1]).of(ev.Rolled)[0].total == check


def test_death_ward_stops_a_new_drain_for_good_and_lifts_no_old_one():
    warded = under(under(dummy("cr 9"), "energy drained"), "Death Ward")
    struck = casts("enervation", warded, faces=[19, 4, 1]).now(warded)
    later = without(struck, "Death Ward").now(struck)
    assert [each.profile.attack.total for each in (warded, later)] == [17 - 1, 17 - 1]


def test_restoration_mends_one_ability_and_eases_exhaustion():
    weak = under(under(friend(), "ability damaged", modifiers="-2 int, -5 wis"), "exhausted")
    mended = casts("restoration", weak, faces=[3]).now(weak)
    assert (mended.profile.scores["int"], mended.profile.scores["wis"]) == (8, 8)
    assert names(mended) == ["Ability Damaged", "Fatigued"]


def test_the_raised_have_as_many_hit_points_as_hit_dice():
    dead = friend().but(friend().at(0, dead=True))
    assert casts("raise dead", dead).now(dead).hp == 5


@pytest.mark.parametrize(
    ("kind", "raised_at"),
    [("humanoid", [5, 7, 9]), ("outsider", [9]), ("elemental", [9]), ("construct", []), ("undead", [])],
)
def test_each_tier_raises_only_the_types_that_the_book_allows(kind, raised_at):
    alive = monster(stats=f"cr 2 type {kind}")
    dead = alive.but(alive.at(0, dead=True))
    now = {tier: casts("raise dead", dead, tier=tier).now(dead) for tier in (5, 7, 9)}
    assert [tier for tier, each in now.items() if not each.health.dead] == raised_at


@pytest.mark.parametrize(
    ("name", "says"),
    [
        *((name, "possible threat") for name in ("Fascinated", "Fascinate", "Hypnotism")),
        *((name, "If it cannot, it babbles") for name in ("Confused", "Confusion")),
        ("Confused", "attack of opportunity"),
        ("Flat-Footed", "no attack of opportunity"),
        ("Frightened", "by magic"),
        ("Grappling", "threatens no square"),
        ("Paralyzed", "may drown"),
        ("Petrified", "stays lost"),
    ],
)
def test_what_a_condition_leaves_to_the_table_is_told(name, says):
    embed = lookup_embed(BUILT_IN, name)
    assert says in " ".join((embed.description, *(field.value for field in embed.fields)))


@pytest.mark.parametrize(
    ("name", "ability", "says"),
    [
        ("Allip", "Babble", "gives a new save"),
        ("Allip", "Babble", "two steps friendlier"),
        ("Gibbering Mouther", "Gibbering", "roll d%"),
        ("Achaierai", "Black Cloud", "roll d%"),
    ],
)
def test_an_ability_that_works_as_a_spell_does_leaves_the_same_to_the_table(name, ability, says):
    assert says in BUILT_IN.monsters.entries[name].abilities[ability].by_hand


def test_poisons_second_dose_comes_though_the_first_is_resisted():
    assert names(casts("poison", FOE, faces=[19, 1]).now(FOE)) == ["Poison"]


def test_vampiric_touch_gives_at_most_10_more_than_the_target_had():
    caster = mage("vampiric touch")
    result = cast(caster, "vampiric touch", monster(stats="hp 3"), faces=[1, 19, 6, 6, 6])
    assert result.now(caster).health.temporary == 13


def test_barkskin_adds_to_a_forms_natural_armor():
    druid = hero("hd 1", "wild shape 2")
    wolf = check(druid, "wild shape", faces=[1], choices=["wolf"]).now(druid)
    before, after = wolf.profile, under(wolf, "barkskin").profile
    assert [after.defence(key).total - before.defence(key).total for key in ("ac", "touch")] == [1, 0]


@pytest.mark.parametrize(
    ("race", "spell", "weapon", "grip", "dice"),
    [
        (None, "enlarge person", "greataxe", None, "3d6"),
        (None, "enlarge person", "longbow", None, "2d6"),
        (None, "enlarge person", "dagger", "thrown", "1d4"),
        (None, "reduce (willing)", "longsword", None, "1d6"),
        ("Halfling", "enlarge person", "longsword", None, "1d8"),
        ("Halfling", "reduce (willing)", "longsword", None, "1d4"),
    ],
)
def test_a_change_of_size_changes_weapon_dice(race, spell, weapon, grip, dice):
    profile = under(hero("hd 1", race=race), spell).profile
    assert attack_with(profile, find_weapon(profile, weapon), grip).dice == dice


def test_enlarge_person_must_hit_the_unwilling():
    assert [names(casts("enlarge person", FOE, faces=[face]).now(FOE)) for face in (1, 19)] == [[], ["Enlarge Person"]]


def test_a_wall_of_fire_with_nobody_in_it_is_still_kept_up():
    caster = mage("wall")
    assert names(cast(caster, "wall", choice="fire", faces=[1]).now(caster)) == ["Wall (fire)"]


def test_a_moment_of_prescience_is_called_on_with_the_words_that_the_bot_gives():
    seer = casts("Moment of Prescience").now(mage("Moment of Prescience"))
    words = "when you call on it"
    plain, called = (check(seer, name, faces=[10]).of(ev.Defended)[0] for name in ("will", f"will {words}"))
    assert called.check.total - plain.check.total == 20
    plain, called = (attack(seer, "club", FOE, options=each, faces=[2]).attacks[0] for each in ("", words))
    assert called.check.total - plain.check.total == 20


def test_silence_does_not_take_a_foe_for_willing():
    scene = fight_of(mage("Silence"), monsters="ogre")
    action, ogre = Action(kind="cast", name="Silence", choices=("willing creature",)), named(scene, "Ogre")
    assert names(Result(scene, lambda s: play.act(s, s.creatures["hero"], action, [ogre]), [1]).now(ogre)) == []


def test_dispel_magic_sends_a_summons_back():
    scene = fight_of(hero("hd 5", "Summon Monster 20", "Dispel Magic 20", int=20), monsters="ogre")

    def cast_now(spell, *targets, **more):
        action = Action(kind="cast", name=spell, **more)
        Result(scene, lambda s: play.act(s, s.creatures["hero"], action, targets), [1, 15])
        return [each.name for each in scene.combatants()]

    assert "Celestial Dog" in cast_now("Summon Monster", choices=("celestial dog",))
    assert "Celestial Dog" not in cast_now("Dispel Magic", named(scene, "Celestial Dog"))


def test_greased_armor_adds_10_to_resist_a_grapple_and_none_to_start_one():
    plain = mage("Grease")
    greased = casts("Grease", choice="armor").now(plain)

    def resisting(who):
        return (
            answered(who, strike(monster("ogre"), who, ability="grapple").pending, [2]).of(ev.Defended)[0].check.total
        )

    def grappling(who):
        return attack(who, "club", monster("orc"), options="grapple", faces=[2]).attacks[0].check.total

    assert (resisting(greased) - resisting(plain), grappling(greased) - grappling(plain)) == (10, 0)
