"""Answering a roll that has been made."""

import pytest

from rules.engine import budget, hits, play, reactions, turns
from rules.engine.actions import Action
from rules.engine.events import AttackRolled, Checked, Defended, Offered, Rolled
from rules.engine.reactions import Reaction
from rules.engine.rolls import Recording
from rules.errors import RuleError
from tests.support.arena import Arena, hurting
from tests.support.duels import says, told
from tests.support.fifth_play import hero
from tests.support.table import Loaded

WEAPONS = {
    "Axe": {"against": "ac", "bonus": 0, "damage": {"dice": "10", "type": "slashing"}},
    "Bow": {"against": "ac", "bonus": 0, "made": "ranged", "feet": 80, "damage": {"dice": "20", "type": "fire"}},
    "Both": {"series": ["Axe", "Bow"]},
    "Breath": {"against": "dex save", "dc": 12, "damage": {"dice": "10", "on_miss": "half"}},
    "Roar": {"against": "wis save", "dc": 12, "effects": {"name": "Frightened"}},
    "Darts": {"casts": "Magic Missile"},
    "Jinx": hurting(10, at_tier=1, takes="bonus"),
}
PARRY = {"answers": "hit", "effects": {"modifiers": "+3 ac", "ends_on": ["attacked"]}}
SHIELD = {"answers": "hit", "effects": {"modifiers": "+5 ac, immune magic missile"}}
COUNTER = {"answers": "spell", "targets": 1, "against": "con save", "dc": 12}
REBUKE = hurting(7, answers="damage", targets=1)


class Exchange(Arena):
    """In the Orc's turn. Ash has each ability that is given as a reaction, and Bo has none. All have AC 10."""

    def __init__(self, size=None, **answers):
        super().__init__(size=size)
        own = {name: {"takes": "reaction", "targets": 0} | keys for name, keys in answers.items()}
        self.ally("Ash", "A1", abilities=WEAPONS | own).ally("Bo", "A2", abilities=WEAPONS)
        self.foe("Orc", "B2", abilities=WEAPONS).run(turns.next_turn, self["Orc"])

    def _play(self):
        by, action, targets = self.deed
        play.act(self.scene, self[by], action, [self[each] for each in targets])
        for each in told(self, Offered):
            hits.answer(self.scene, each.who, [each.pending])

    def begin(self, by, name, *targets, faces=(), kind="strike", **more):
        """Returns the names of the answers that are offered."""
        self.before, self.deed, self.taken = self.scene.copy(), (by, Action(kind=kind, name=name, **more), targets), []
        self.scene.rng = self.dice = Recording(Loaded(*faces))
        self.scene.events = []
        self._play()
        return list(self.offered)

    @property
    def offered(self):
        return {each.name: each for each in reactions.offered(self.before, self.scene, self.taken, monsters_too=True)}

    def take(self, name, *faces):
        """The action is played again with one more answer, which must roll these faces."""
        self.taken.append(self.offered[name])
        self.scene, self.dice = self.before.copy(), Recording(new := Loaded(*faces), self.dice.known | self.dice.faces)
        if reactions.prepare(self.scene, self.dice, self.taken, self.deed[1]):
            self._play()
            reactions.follow_up(self.scene, self.dice, self.taken)
        assert not new.faces
        self.sides = new.sides
        return self

    def left(self, pool="reaction", name="Ash"):
        return budget.left(self.scene, self[name], pool)


@pytest.mark.parametrize(
    ("answer", "face", "is_offered"),
    [
        (PARRY, 9, False),
        (PARRY, 10, True),
        (PARRY, 12, True),
        (PARRY, 13, False),
        ({"answers": "hit", "adds_to_roll": "-1d4"}, 13, True),
        ({"answers": "hit", "adds_to_roll": "-1d4"}, 14, False),
        ({"answers": "hit", "adds_to_roll": "-1d12"}, 19, True),
        ({"answers": "hit", "adds_to_roll": "-1d12"}, 20, False),
        ({"answers": "hit", "halves": True}, 20, True),
        ({"answers": "hit", "halves": True, "answers_only": ["slashing"]}, 15, True),
        ({"answers": "hit", "halves": True, "answers_only": ["fire"]}, 15, False),
        (COUNTER, 15, False),
    ],
)
def test_a_hit_is_answered_only_by_what_could_change_it(answer, face, is_offered):
    assert Exchange(Answer=answer).begin("Orc", "Axe", "Ash", faces=[face]) == ["Answer"] * is_offered


@pytest.mark.parametrize(
    ("by", "ability", "target", "offered"),
    [
        ("Orc", "Axe", "Ash", ["hit", "hit or save", "hit on a friend", "damage"]),
        ("Orc", "Axe", "Bo", ["hit on a friend"]),
        ("Bo", "Axe", "Ash", []),
        ("Orc", "Breath", "Ash", ["hit or save", "damage"]),
        ("Orc", "Breath", "Bo", []),
        ("Orc", "Roar", "Ash", []),
        ("Orc", "Jinx", "Bo", ["spell"]),
        ("Bo", "Jinx", "Orc", []),
    ],
)
def test_what_each_kind_of_answer_is_for(by, ability, target, offered):
    answers = {when: {"answers": when, "halves": True} for when in ("hit", "hit or save", "hit on a friend")}
    fight = Exchange(**answers, damage=REBUKE, spell=COUNTER)
    assert fight.begin(by, ability, target, faces=[11]) == offered
    assert not reactions.offered(fight.before, fight.scene)


def test_a_parry_is_for_one_attack_and_a_shield_lasts():
    for answer, wounds in [(PARRY, {"Ash": 20}), (SHIELD, {})]:
        (fight := Exchange(Answer=answer)).begin("Orc", "Both", "Ash", faces=[12, 12])
        assert (fight.take("Answer").wounds, fight.left(), fight.offered) == (wounds, 0, {})
        assert fight.scene.actor.name == "Orc"


@pytest.mark.parametrize(("weapon", "offered"), [("Axe", ["Parry"]), ("Bow", [])])
def test_what_is_against_melee_does_not_answer_a_shot(weapon, offered):
    parry = {"answers": "hit", "effects": {"modifiers": "+3 ac against melee, +1 speed"}}
    assert Exchange(Parry=parry).begin("Orc", weapon, "Ash", faces=[10]) == offered


@pytest.mark.parametrize(
    ("keys", "faces", "lost"),
    [({"halves": True}, [], 10 + 10), ({"blocks": "1d8"}, [7], 10 + 13), ({"blocks": "1d8-5"}, [1], 10 + 20)],
)
def test_damage_is_taken_off_the_worst_hit(keys, faces, lost):
    (fight := Exchange(Duck={"answers": "hit"} | keys)).begin("Orc", "Both", "Ash", faces=[15, 15])
    assert fight.take("Duck", *faces).wounds == {"Ash": lost} and len(told(fight, Rolled)) == len(faces)


@pytest.mark.parametrize(("face", "wounds", "left"), [(2, {"Ash": 5}, 0), (3, {}, 1)])
def test_nothing_is_spent_on_a_hit_that_a_friend_has_spoilt(face, wounds, left):
    cut = {"takes": "reaction", "targets": 0, "answers": "hit on a friend", "adds_to_roll": "-1d6"}
    fight = Exchange(Duck={"answers": "hit", "halves": True}).ally("Cy", abilities={"Cut": cut})
    fight.begin("Orc", "Axe", "Ash", faces=[12])
    assert (fight.take("Duck").take("Cut", face).wounds, fight.left(), fight.left(name="Cy")) == (wounds, left, 0)


def test_the_fallen_the_stunned_and_those_who_cannot_pay_are_offered_nothing():
    def offered(change):
        change(fight := Exchange(Cut={"answers": "hit on a friend", "halves": True, "uses": "1"}))
        return fight.begin("Orc", "Axe", "Bo", faces=[15])

    assert offered(lambda fight: None) == ["Cut"]
    assert not offered(lambda fight: fight.set_hp("Ash", 0)) and not offered(lambda fight: fight.give("Ash", "Stunned"))
    for pool in ("reaction", "Cut"):
        assert not offered(lambda fight, pool=pool: budget.spend(fight.scene, fight["Ash"], pool))


def test_one_reaction_leaves_none_for_another():
    fight = Exchange(Duck={"answers": "hit", "halves": True}, Blocking={"answers": "hit", "blocks": "1"})
    assert fight.begin("Orc", "Axe", "Ash", faces=[15]) == ["Duck", "Blocking"] and not fight.take("Duck").offered


@pytest.mark.parametrize(
    ("size", "feet", "target", "is_offered"),
    [
        (None, 5, "Ash", True),
        (None, 5, "Bo", False),
        (None, 6, "Bo", True),
        ((9, 9), 5, "Bo", False),
        ((9, 9), 10, "Bo", False),
        ((9, 9), 15, "Bo", True),
    ],
)
def test_an_answer_needs_the_attacker_in_range_as_far_as_that_is_known(size, feet, target, is_offered):
    fight = Exchange(size, Cut={"answers": "hit on a friend", "halves": True, "feet": feet})
    fight.foe("Imp", "D1", abilities=WEAPONS)
    assert fight.begin("Imp", "Bow" if size else "Axe", target, faces=[15]) == ["Cut"] * is_offered


def test_a_rebuke_follows_the_damage_unless_a_later_answer_stops_that():
    cut = {"takes": "reaction", "targets": 0, "answers": "hit on a friend", "adds_to_roll": "-1d6"}
    fight = Exchange(Rebuke=REBUKE).ally("Cy", abilities={"Cut": cut})
    fight.begin("Orc", "Axe", "Ash", faces=[10])
    assert (fight.take("Rebuke").wounds, fight.left(), list(fight.offered)) == ({"Ash": 10, "Orc": 7}, 0, ["Cut"])
    assert (fight.take("Cut", 1).wounds, fight.left()) == ({}, 1)


def test_one_whom_the_hit_drops_rebukes_nobody():
    assert not Exchange(Rebuke=REBUKE).set_hp("Ash", 10).begin("Orc", "Axe", "Ash", faces=[15])


def test_an_answer_needs_somebody_to_answer():
    fight = Exchange(Rebuke=REBUKE)
    with pytest.raises(RuleError, match="nobody to answer"):
        reactions.use(fight.scene, Reaction(fight["Ash"].id, "Rebuke", "", "gone"))


@pytest.mark.parametrize(("save", "wounds"), [(11, {}), (12, {"Bo": 10})])
def test_a_countered_spell_does_nothing_but_takes_its_action(save, wounds):
    (fight := Exchange(Counter=COUNTER)).begin("Orc", "Jinx", "Bo")
    assert fight.take("Counter", save).wounds == wounds and says(fight, "loses the spell") == (not wounds)
    assert (fight.left(), fight.left("bonus", "Orc"), fight.left("action", "Orc")) == (0, 0, 1)


def test_a_shield_answers_a_magic_missile_that_is_aimed_at_its_caster():
    fight = Exchange(Shield=SHIELD)
    assert not Exchange(Shield=SHIELD).begin("Orc", "Darts", "Bo") + Exchange(Shield=SHIELD).begin("Orc", "Jinx", "Ash")
    assert fight.begin("Orc", "Darts", "Ash") == ["Shield"] and fight.take("Shield").wounds == {}


@pytest.mark.parametrize(
    ("side", "spell", "target", "offered"),
    [
        ("foes", "Magic Missile", "Ash", ["Shield", "Counter"]),
        ("foes", "Magic Missile", "Bo", ["Counter"]),
        ("foes", "Fire Bolt", "Ash", ["Counter"]),
        ("party", "Magic Missile", "Ash", []),
    ],
)
def test_a_monster_answers_a_characters_spell(side, spell, target, offered):
    wizard = hero("Wizard", cantrips="fire bolt, light, mending", spellbook="magic missile", spells="magic missile")
    fight = Exchange(Shield=SHIELD, Counter=COUNTER).join(wizard, side=side)
    fight.run(turns.next_turn, fight["Hero"])
    assert fight.begin("Hero", spell, target, kind="cast", faces=[19] * (spell == "Fire Bolt")) == offered
    if offered:
        assert fight.take("Counter", 1).wounds == {} and not told(fight, Offered) and not fight.left("action", "Hero")


FAILURES = ("attack", "spell attack", "check", "save", "check or save", "d20", "save of a friend", "d20 of a friend")


@pytest.mark.parametrize(
    ("deed", "more", "face", "offered"),
    [
        (("Ash", "Axe", "Orc"), {}, 9, "attack, d20, d20 of a friend"),
        (("Ash", "Axe", "Orc"), {}, 10, ""),
        (("Bo", "Axe", "Orc"), {}, 9, "d20 of a friend"),
        (("Orc", "Axe", "Bo"), {}, 9, ""),
        (("Ash", "str"), {"kind": "check"}, 9, "check, check or save, d20, d20 of a friend"),
        (("Ash", "str"), {"kind": "check", "dc": 9}, 9, ""),
        (("Orc", "Roar", "Ash"), {}, 11, "save, check or save, d20, save of a friend, d20 of a friend"),
        (("Orc", "Roar", "Ash"), {}, 12, ""),
        (("Orc", "Roar", "Bo"), {}, 1, "save of a friend, d20 of a friend"),
    ],
)
def test_which_failed_rolls_an_answer_is_for(deed, more, face, offered):
    fight = Exchange(**{f"Luck {when}": {"answers": f"failed {when}", "adds_to_roll": "1"} for when in FAILURES})
    assert ", ".join(fight.begin(*deed, faces=[face], **more)).replace("Luck ", "") == offered


@pytest.mark.parametrize(("ability", "offered"), [("Roar", ["Song"]), ("Breath", [])])
def test_an_answer_may_be_for_one_condition_and_needs_no_range_to_its_own_user(ability, offered):
    song = {"answers": "failed save of a friend", "answers_only": ["frightened"], "rerolls": True, "feet": 5}
    assert Exchange(Song=song).begin("Orc", ability, "Ash", faces=[2]) == offered


def test_nothing_that_is_added_mends_an_attacks_natural_1():
    ways = {"adds_to_roll": "20", "rerolls": True, "sets_roll": 20, "succeeds": True}
    fight = Exchange(**{key: {"answers": "failed attack", key: value} for key, value in ways.items()})
    assert fight.begin("Ash", "Axe", "Orc", faces=[1]) == ["rerolls", "sets_roll", "succeeds"]
    assert fight.take("succeeds").wounds == {"Orc": 10}


@pytest.mark.parametrize(
    ("keys", "mode", "first", "then", "total"),
    [
        ({"rerolls": True}, None, [8], [3], 3),
        ({"rerolls": True}, None, [8], [20], 20),
        ({"rerolls": True}, "advantage", [8, 4], [6], 8),
        ({"rerolls": True}, "advantage", [4, 8], [15], 15),
        ({"rerolls": True}, "disadvantage", [12, 4], [15], 12),
        ({"rerolls": "with advantage"}, None, [8], [3, 20], 20),
        ({"rerolls": "with advantage"}, None, [8], [14, 5], 14),
        ({"rerolls": "with advantage"}, "advantage", [8, 9], [3, 5], 5),
        ({"rerolls": "with advantage"}, "disadvantage", [12, 4], [15], 15),
        ({"sets_roll": 20}, "disadvantage", [12, 4], [], 20),
        ({"adds_to_roll": "1d6"}, None, [8], [5], 13),
        ({"adds_to_roll": "2", "rerolls": True}, None, [8], [5], 7),
    ],
)
def test_what_an_answer_makes_of_a_roll(keys, mode, first, then, total):
    fight = Exchange(Luck={"answers": "failed check"} | keys)
    fight.begin("Ash", "str", kind="check", dc=10, mode=mode, faces=first)
    [roll] = told(fight.take("Luck", *then), Checked)
    assert (roll.check.total, roll.check.success) == (total, total >= 10)
    assert not keys.get("rerolls") or (roll.check.d20.faces, set(fight.sides)) == ((*first, *then), {20})


def test_a_halflings_luck_holds_for_a_second_try():
    fight = Exchange()
    fight.scene.put(hero("Fighter", 9, "Halfling"))
    fight.begin("Hero", "str save", kind="defend", dc=30, faces=[2])
    assert told(fight.take("Indomitable", 1, 17), Defended)[0].check.d20.natural == 17


@pytest.mark.parametrize(("dc", "face", "left"), [(10, 1, 2), (10, 2, 1), (None, 1, 1)])
def test_tactical_mind_costs_nothing_if_the_check_still_fails(dc, face, left):
    mind = {"answers": "failed check", "adds_to_roll": "1d10", "refunds": True, "uses": "2", "pool": "Wind"}
    (fight := Exchange(Mind=mind)).begin("Ash", "str", kind="check", dc=dc, faces=[8])
    assert (fight.take("Mind", face).left("Wind"), says(fight, "costs nothing")) == (left, left == 2)
    assert says(fight, f"Wind: {left} of 2 left") and not says(fight, f"Wind: {3 - left} of 2 left")


@pytest.mark.parametrize(("die", "face", "total"), [("1d6", 4, 12), ("reroll", 4, 4)])
def test_a_die_that_is_held_is_spent_on_one_roll(die, face, total):
    fight = Exchange().give("Ash", "Plain").give("Ash", "Gift", die=die)
    assert fight.begin("Ash", "Both", "Orc", faces=[8, 8]) == ["Gift"]
    assert [each.check.total for each in told(fight.take("Gift", face), AttackRolled)] == [total, 8]
    assert (fight.under("Ash"), fight.offered, fight.left()) == (["Plain"], {}, 1)


def test_what_takes_no_reaction_answers_each_roll_once_while_it_has_uses():
    fight = Exchange().join(hero("Fighter", 13)).give("Hero", "Shocked", "no reactions")
    assert fight.begin("Orc", "Roar", "Hero", "Hero", "Hero", dc=99, overruled=True, faces=[2, 3, 4]) == ["Indomitable"]
    saves = told(fight.take("Indomitable", 5).take("Indomitable", 6), Defended)
    assert ([each.check.d20.natural for each in saves], fight.offered) == ([5, 6, 4], {})


def test_dice_are_recorded_only_where_a_character_could_answer():
    fight = Exchange(Parry=PARRY).join(hero("Barbarian"))
    assert not reactions.can_anyone_react(fight.scene)
    assert reactions.can_anyone_react(fight.give("Hero", "Heroic Inspiration").scene)


def test_a_reaction_answers_one_roll_though_others_are_open():
    fight = Exchange(Luck={"answers": "failed attack", "adds_to_roll": "1"})
    fight.scene.fight = fight.fight.but(turn=None, turns_begun=0)  # Before the first turn, no reaction is counted.
    assert fight.begin("Ash", "Both", "Orc", faces=[2, 2]) == ["Luck"] and not fight.take("Luck").offered
