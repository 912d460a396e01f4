from rules.engine.fight import Combatant, Fight, PanelChoice


def fight_with(*combatants, **keys):
    return Fight(id="f", combatants=combatants, **keys)


def test_its_characters_are_not_the_allies_or_companions_that_their_players_run():
    hero = Combatant(id="hero", side="party", user_id=7)
    fight = fight_with(hero, hero.but(id="ally", kind="Wolf"), hero.but(id="pet", owner="hero"))
    assert (fight.characters, fight.get("pet").owner, fight.get("none")) == ({"hero": 7}, "hero", None)
    assert [each.dealt for each in fight.changing("ally", dealt=3).combatants] == [0, 3, 0]


def test_each_user_who_has_had_a_hand_in_it_is_listed_once():
    assert fight_with().involving(7, None).involving(7).involving(8, 7).members == (7, 8)


def test_an_undo_keeps_the_counters_and_the_panels():
    one, other = (Combatant(id=key, side="party") for key in "ab")
    used = one.but(choice=PanelChoice(serial=3))
    undone = fight_with(one, other).with_counters_of(fight_with(used.but(dealt=9), round=2, turns_begun=5, actions=8))
    assert undone == fight_with(used, other, turns_begun=5, actions=8)


def test_the_same_turn_is_the_same_creatures_in_the_same_round():
    now = fight_with(turn="a")
    assert [now.is_same_turn(each) for each in (now.but(actions=1), now.but(turn="b"), now.but(round=2))] == [1, 0, 0]
