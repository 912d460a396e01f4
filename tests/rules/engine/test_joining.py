import pytest

from rules.character.building import buy
from rules.character.setting import set_number
from rules.content.encounters import typed_monsters
from rules.engine import budget, companions, effects, joining, play, turns
from rules.engine.actions import Action
from rules.engine.events import Joined
from rules.errors import RuleError
from rules.games import hero_of
from tests.support import fifth_play
from tests.support.arena import FIFTH, SWORDS, Arena, block
from tests.support.books import BUILT_IN
from tests.support.making import after, blank
from tests.support.playing import (
    Result,
    changed,
    fight_of,
    hero,
    named,
    names,
)


def performs(scene, kind, name, faces=(), **more):
    Result(scene, lambda s: play.act(s, s.creatures["hero"], Action(kind=kind, name=name, **more)), faces)
    return scene


def joined(scene, initiative=None, who=None):
    joining.join(scene, who or hero(), initiative)
    return scene


def roll_call(scene):
    return [each.name for each in scene.combatants()]


def initiative(who, *faces):
    return fight_of(who, order="initiative", faces=faces).fight.get(who.id).initiative


def test_initiative_is_d20_and_dex_and_a_monsters_is_the_bare_die():
    assert initiative(hero(dex=16), 9) == 12
    assert initiative(hero("improved initiative", dex=16), 9, 15) == 18
    scene = fight_of(hero(), monsters="2 goblins", order="initiative", faces=[10, 3, 20])
    assert roll_call(scene) == ["Goblin 2", "Vex", "Goblin 1"]
    assert fight_of(hero(dex=16)).fight.get("hero").initiative is None


def test_a_sheet_of_another_game_rolls_its_own_initiative():
    sheet = after(blank(table="5e"), buy, {"dex": 15})
    assert initiative(hero_of(sheet.after(set_number(sheet, "init", "dex+5")[0])), 9) == 9 + 2 + 5


@pytest.mark.parametrize("given", [-99, 0, 99])
def test_an_initiative_that_is_given_is_not_rolled(given):
    assert joined(fight_of(order="initiative"), given).fight.get("hero").initiative == given


@pytest.mark.parametrize(
    ("scene", "given", "cause"),
    [
        (lambda: fight_of(hero()), None, "in this fight already"),
        (fight_of, 5, "has no initiative"),
        (lambda: fight_of(order="initiative"), -100, "from -99 to 99"),
        (lambda: fight_of(monsters="50 goblins"), None, "50 at most"),
    ],
)
def test_joining_refused(scene, given, cause):
    with pytest.raises(RuleError, match=cause):
        joined(scene(), given)


def test_the_fiftieth_may_join_and_the_dead_may_not():
    assert joined(fight_of(monsters="49 goblins")).fight.characters == {"hero": 7}
    with pytest.raises(RuleError, match="is dead"):
        fight_of(changed(hero("hd 1"), "-99"))


def test_monsters_may_be_made_up():
    assert [(m.name, m.hp) for m in typed_monsters(BUILT_IN, "2 Thugs", "hp 9")] == [("Thug", 9)] * 2


@pytest.mark.parametrize(
    ("score", "gains"),
    [
        pytest.param(2, (0, 0, 0, 0, 0, 0), id="an ordinary animal"),
        pytest.param(3, (13, 2, 1, 3, 0, 3), id="the first step"),
        pytest.param(8, (26, 4 + 1, 2 + 1, 4 + 1, 1, 4), id="+2 Str and Dex move its numbers too"),
        pytest.param(20, (78, 12 + 3, 8 + 3, 8 + 3, 4, 8), id="the last"),
    ],
)
def test_a_companion_has_the_books_gains(score, gains):
    """A wolf's Hit Die is 4.5, and 2 for its Con."""
    ranger = hero(f"animal companion {score}")
    scene = performs(fight_of(ranger), "check", "animal companion", choices=["wolf"])
    pet = named(scene, "Wolf")
    ac, *saves = (pet.profile.defence(each).total for each in ("ac", "reflexes", "fortitude", "will"))
    figures = (pet.max_hp, ac, pet.profile.attack.total, *saves)
    assert tuple(now - was for now, was in zip(figures, (15, 15, 17, 11, 11, 15), strict=True)) == gains
    assert (pet.side, scene.fight.get(pet.id).user_id) == ("party", 7)
    joining.remove(scene, [ranger])
    assert not scene.places, "it leaves with its master"


@pytest.mark.parametrize(("feats", "gain"), [([], 0), (["spell focus conjuration", "augment summoning"], 2)])
def test_a_summons_comes_and_goes_with_its_spell(feats, gain):
    mage, spell = hero("summon monster 9", *feats, int=16), BUILT_IN.spells["Summon Monster"]
    scene = performs(fight_of(mage, monsters="ogre"), "cast", "summon monster", [1], choices=list(spell.choices)[:1])
    _, _, ally = scene.combatants()
    assert (ally.profile.modifiers["str"], ally.profile.modifiers["con"], ally.is_foe) == (gain, gain, False)
    assert roll_call(performs(scene, "end", names(scene.now(mage))[0])) == ["Vex", "Ogre"]


def test_room_is_kept_for_characters_who_have_yet_to_join():
    scene = fight_of(monsters="46 goblins")
    joining.require_room(scene, 1, kept=3)
    joining.require_room(scene, 4)
    for more, kept, cause in ((2, 3, "3 characters must still fit. That leaves room for 1 more"), (4, 5, "for 0 more")):
        with pytest.raises(RuleError, match=cause):
            joining.require_room(scene, more, kept)
    with pytest.raises(RuleError, match="A GM makes room"):
        joining.add(scene, [block("Orc")] * 5)


def with_pets(order="story"):
    """Vex is outside the fight, with Wolf, and with Cat, which is dead."""
    arena = Arena(SWORDS, None, order)
    arena.scene.bring(vex := hero())
    for name in ("Wolf", "Cat"):
        companions.add(arena.scene, vex, block(name))
    return arena.kill("Cat")


def test_living_companions_join_with_their_owner_and_share_a_corrected_initiative():
    arena = with_pets("initiative")
    [told] = arena.run(joining.join, arena["Vex"], 12).of(Joined)
    assert (told.initiative, arena.names, arena.said) == (12, ["Vex", "Wolf"], ["Wolf fights beside Vex"])
    with pytest.raises(RuleError, match="in this fight already"):
        joining.join(arena.scene, arena["Vex"], 12)
    arena.run(joining.join, arena["Vex"], 3)
    assert [each.initiative for each in arena.fight.combatants] == [3, 3]
    assert arena.said == ["Vex now has initiative 3"]


def test_a_companion_needs_a_place_too():
    for orcs in (48, 49):
        joining.add((arena := with_pets()).scene, [block("Orc")] * orcs)
        if orcs == 48:
            joining.join(arena.scene, arena["Vex"])
        with pytest.raises(RuleError, match="50 at most"):
            joining.draw_in(arena.scene, arena["Cat"])
        assert len(arena.names) == (50 if orcs == 48 else 49)


def test_a_companion_that_is_drawn_in_brings_its_owner_or_follows_them():
    joining.add((arena := with_pets()).scene, [block("Orc")] * 47)
    for name, joined_last in (("Wolf", "Wolf"), ("Vex", "Wolf"), ("Cat", "Cat")):
        joining.draw_in(arena.scene, arena[name])
        assert arena.names[-1] == joined_last
    assert arena.names[47:] == ["Vex", "Wolf", "Cat"]


@pytest.mark.parametrize(
    ("game", "faces", "rolled"), [(FIFTH, [5, 9, 7], [5, 5, 9, 7]), (SWORDS, [5, 6, 9, 7], [5, 6, 9, 7])]
)
def test_in_5e_those_of_a_kind_and_a_side_share_an_initiative(game, faces, rolled):
    arena = Arena(game, None)
    joining.add(arena.scene, [block("Orc"), block("Orc")])
    arena.foe("Imp", hidden=True).ally("Orc").run(joining.roll_initiatives)
    assert {each.initiative for each in arena.fight.combatants} == {None}
    arena.scene.fight = arena.fight.but(order="initiative")
    arena.run(joining.roll_initiatives, faces=faces)
    assert [each.initiative for each in arena.fight.combatants] == rolled


def test_a_monster_is_numbered_only_once_it_is_seen_and_stored_whole_only_if_it_is_not_the_books():
    scene, goblin = fight_of(), BUILT_IN.monsters.find("goblin")
    [hidden] = joining.add(scene, [goblin], hidden=True)
    joining.add(scene, [goblin, tough := goblin.but(hp=99)])
    assert [(each.number, each.block) for each in scene.fight.combatants] == [(0, None), (1, None), (2, tough)]
    joining.reveal(scene, scene.combatants(hidden_too=True))
    assert (roll_call(scene), scene.now(hidden).name, scene.fight.serial) == (
        ["Goblin 1", "Goblin 2", "Goblin 3"],
        "Goblin 3",
        3,
    )


RATS = "Summon Nature's Ally (dire rat)"


def with_rats(*wounds):
    """Vex comes back to a fight with the rats that lived through the last."""
    arena = Arena(SWORDS, None)
    arena.scene.bring(hero())
    arena.give("Vex", "Warded").give("Vex", RATS, tier=1, wounds=wounds).run(joining.join, arena["Vex"])
    return arena


def test_a_summons_comes_back_as_hurt_as_it_left():
    arena = with_rats(0, 2, 1)
    assert (arena.wounds, arena.said[-1]) == ({"Dire Rat 2": 2, "Dire Rat 3": 1}, "Dire Rat 3 joins the party")
    arena.kill("Dire Rat 2").run(joining.remove, [arena["Vex"]])
    assert (arena.names, arena["Vex"].effect(RATS).wounds, arena.under("Vex")) == ([], (0, 1), ["Warded", RATS])


def test_the_end_of_a_fight_keeps_its_wounds_or_ends_a_spell_that_has_nobody_left():
    (arena := with_rats(1)).set_hp("Dire Rat", arena["Dire Rat"].max_hp - 2).run(turns.close)
    assert arena["Vex"].effect(RATS).wounds == (2,)
    arena.kill("Dire Rat").run(joining.remove, [arena["Dire Rat"]])
    assert (arena.under("Vex"), arena.said) == (["Warded"], [f"Vex is no longer under {RATS}"])
    assert arena.scene.events[0].in_history


def test_a_summons_is_gone_at_0_hit_points_and_the_last_takes_its_spell_along():
    arena = with_rats(0, 0)
    for name, left in (("Dire Rat 1", ["Warded", RATS]), ("Dire Rat 2", ["Warded"])):
        arena.run(effects.update, arena[name].but(arena[name].at(0, dead=True)))
        assert (arena.under("Vex"), arena.said, name in arena.names) == (left, [f"{name} is gone"], False)


def test_casting_it_again_brings_a_fresh_one_and_only_as_many_come_as_fit():
    arena = with_rats(1, 2)
    joining.summon(arena.scene, arena["Vex"], arena["Vex"].effect(RATS))
    assert [each.health.damage for each in arena.scene.combatants()] == [0, 1, 2, 0]
    assert len(with_rats(*[0] * 50).names) == 50


@pytest.mark.parametrize(
    ("game", "effect", "tier", "brought"),
    [
        (SWORDS, RATS, None, ["Dire Rat"]),
        (SWORDS, RATS, 8, ["Dire Rat"]),
        (SWORDS, "Light", 0, []),
        (FIFTH, "Bowl of Commanding Water Elementals", None, ["Water Elemental"]),
    ],
)
def test_what_an_effect_brings_to_its_makers_side(game, effect, tier, brought):
    arena = Arena(game, None).foe("Orc").give("Orc", effect, tier=tier)
    assert ([each.name for each in arena.scene.combatants("foes")], arena.said) == (
        ["Orc", *brought],
        [f"{each} joins the fight" for each in brought],
    )


def test_animate_objects_brings_as_many_as_the_casting_modifier_with_the_books_figures():
    arena = Arena(FIFTH, None).foe("Orc", scores=[20, 10, 10, 16, 10, 8]).give("Orc", "Animate Objects")
    brought = [each.profile.monster for each in arena.scene.combatants()[1:]]
    assert brought == [arena.scene.book.monsters.entries["Animated Object"]] * 3


def test_rolling_initiative_gives_a_monk_of_level_15_four_focus_points():
    arena = Arena(FIFTH, None)
    arena.scene.bring(monk := fifth_play.hero("Monk", 15))
    budget.spend(arena.scene, monk, "Focus Points", 15)
    assert budget.left(arena.join(monk).scene, monk, "Focus Points") == 4


def test_one_that_is_revealed_while_dominated_goes_back_to_its_own_side():
    arena = Arena(SWORDS, None).join(hero()).foe("Orc", hidden=True)
    joining.reveal(arena.give("Orc", "Rule", control="dominate", source="hero").scene, [arena["Orc"]])
    effects.end(arena.scene, arena["Orc"], arena["Orc"].effect("Rule"))
    assert arena["Orc"].side == "foes"


def test_a_change_of_sides_is_told():
    arena = Arena(SWORDS, None).join(hero()).foe("Orc")
    arena.give("Orc", "Charm", control="charm", source="hero").give("Orc", "Rule", control="dominate", source="hero")
    effects.end(arena.scene, arena["Orc"], arena["Orc"].effect("Rule"))
    assert arena.said == ["Orc now fights for the party", "Orc now fights for the foes"]


def test_a_summons_lets_go_as_its_spell_ends():
    arena = with_rats(0).foe("Ogre").foe("Troll")
    arena.give("Ogre", "Grappling", source=arena["Dire Rat"].id, escape=15)
    arena.give("Vex", "Grappling", source=arena["Troll"].id, escape=15)
    arena.run(effects.end, arena["Vex"], arena["Vex"].effect(RATS))
    assert (arena.under("Ogre"), "Grappling" in arena.under("Vex")) == ([], True)
