"""Who is in a scene: their names, their sides, and who plays and leads them."""

import pytest

from rules.engine import budget, companions, turns
from rules.engine.scene import Scene
from rules.errors import RuleError
from rules.games import hero_of
from tests.support.arena import SWORDS, Arena, block
from tests.support.duels import deal, duel
from tests.support.playing import PLAYER, hero


def with_pup():
    arena = duel(SWORDS).join(hero("hd 1"))
    companions.add(arena.scene, arena["Vex"], block("Pup"))
    return arena


def reloaded(arena, *present):
    scene = arena.scene
    arena.scene = Scene(scene.game, scene.book, scene.rng, present, scene.stored_fight())
    return arena


def test_names_are_told_apart_and_none_tells_of_the_hidden():
    arena = Arena(SWORDS, None).foe("Orc", hidden=True).foe("Orc", hidden=True).foe("Orc").foe("Imp", hidden=True)
    arena.foe("Vex").join(hero(id="a")).join(hero(id="b"))
    assert sorted(arena.names) == ["Imp", "Orc", "Orc (hidden)", "Orc (hidden) (2)", "Vex", "Vex (2)", "Vex (3)"]
    assert (arena["Vex"].id, arena["Vex (2)"].id, arena["Orc"].hidden) == ("a", "b", False)


def test_a_stored_fight_keeps_what_play_changed_and_drops_who_is_gone():
    arena = with_pup().give("Orc", "Prone")
    budget.spend(arena.scene, arena["Ash"], "action")
    arena.scene.engaged[arena["Orc"].id] = arena["Ash"].id
    reloaded(arena.set_hp("Ash", 7))
    assert (arena.names, arena.under("Orc"), arena["Ash"].hp) == (["Ash", "Orc"], ["Prone"], 7)
    assert (arena.scene.spent, arena.scene.engaged) == (
        {arena["Ash"].id: {"action": 1}},
        {arena["Orc"].id: arena["Ash"].id},
    )


@pytest.mark.parametrize(
    ("target", "hp", "amount", "counted"), [("Orc", 9, 4, (8, 0)), ("Orc", 4, 4, (8, 2)), ("Orc", 0, 4, (8, 0))]
)
def test_damage_and_fellings_add_up_for_the_actor_alone(target, hp, amount, counted):
    arena = duel()
    for _ in range(2):
        deal(arena.set_hp(target, hp), target, amount)
        arena.scene.actor = arena["Ash"]
        reloaded(arena)
    assert [(each.dealt, each.felled) for each in arena.fight.combatants] == [counted, (0, 0)]


def test_the_dominated_change_side_and_the_charmed_only_stay_out():
    arena = Arena(size=None).ally("Ash", player=5).foe("Orc").foe("Imp").join(hero("hd 1"))
    scene, ash, orc = arena.scene, arena["Ash"], arena["Orc"]
    for name, maker in [("Imp", orc), ("Vex", orc), ("Ash", ash)]:
        assert scene.charmer_of(arena.give(name, "Charm", control="charm", source=maker.id)[name]) is None
    assert scene.charmer_of(arena.give("Imp", "Wile", control="charm", source=ash.id)["Imp"]).id == ash.id
    arena.give("Orc", "Rule", control="dominate", source=ash.id)
    assert [(arena[name].side, arena[name].controller) for name in ("Orc", "Imp")] == [("party", 5), ("foes", None)]
    assert (scene.master_of(arena["Orc"]).id, scene.master_of(arena["Imp"])) == (ash.id, None)


def test_a_loan_covers_a_companion_and_its_owner_may_still_play_it():
    (arena := with_pup()).scene.loans = {"hero": 9}
    assert [arena.scene.player_of(arena[name]) for name in ("Vex", "Pup", "Orc")] == [9, 9, None]
    assert [arena.scene.is_played_by(arena["Pup"], user) for user in (PLAYER, 9, 10)] == [True, True, False]


def test_a_companion_acts_on_its_owners_turn_while_both_can():
    def acting():
        return [each.name for each in arena.scene.creatures.values() if arena.scene.has_turn(each)]

    arena = with_pup()
    assert acting() == []
    arena.run(turns.next_turn, arena["Vex"])
    assert acting() == ["Vex", "Pup"]
    assert arena.kill("Pup") and acting() == ["Vex"]
    assert arena.set_hp("Pup", 1).set_hp("Vex", 0) and acting() == ["Vex"]
    assert arena.set_hp("Vex", 1).give("Vex", "Surprised") and acting() == ["Vex"]


def test_bringing_one_who_is_here_changes_nothing_and_a_fight_may_be_required():
    arena = duel()
    whole = arena["Orc"]
    arena.set_hp("Orc", 5).scene.bring(whole)
    assert arena["Orc"].hp == 5
    with pytest.raises(RuleError, match="no fight"):
        Scene(arena.scene.game, arena.scene.book, arena.scene.rng).require_fight()


def test_a_scene_is_one_of_fighting_if_it_has_a_fight_and_nothing_in_it_is_secret():
    scene = duel().scene
    assert (scene.fighting, scene.secret, scene.withhold) == (True, False, False)
    assert not Scene(scene.game, scene.book, scene.rng).fighting


def test_a_fight_keeps_only_the_kinds_that_are_as_the_book_has_them():
    assert not duel().fight.kinds


def test_a_charm_by_one_who_has_left_the_fight_holds_nobody():
    arena = duel().give("Orc", "Charm", control="charm", source="gone")
    assert arena.scene.charmer_of(arena["Orc"]) is None


def test_nobody_leads_a_companion_outside_a_fight():
    (arena := with_pup()).scene.places = {}
    assert arena.scene.leader_of(arena["Pup"]) is None


def test_a_character_brings_its_companions():
    arena = with_pup().set_hp("Pup", 7)
    sheet = arena["Vex"].profile.sheet
    stored = sheet.after(sheet.character.but(companions=arena.scene.stored_companions(arena["Vex"])))
    assert reloaded(arena, hero_of(stored, "hero", PLAYER))["Pup"].hp == 7
