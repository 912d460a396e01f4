"""/train with numbers and lists."""

import pytest


@pytest.fixture
async def trainee(gm, ana):
    """Athletics 5 and no Warhammer, with 6 XR to spend."""
    await ana.does("/buy str 16", "/skill hit dice 1", "/skill athletics 5", "/character finish")
    await gm("/gm adjust", member=ana, what="xr", value=6)
    return ana


async def test_a_number_is_how_many_times_to_roll(table, trainee):
    table.rolls(1, 2, 20, 1, 1, 20)
    answer = await trainee("/train athletics 2, warhammer 4")
    assert answer.text.count("Trained Athletics") == 2 and answer.text.count("Trained Warhammer") == 4
    assert "0 XR left. A number after a skill is how many times to roll." in answer
    assert "Athletics for 1 XR: d20 (2) against 5, so it stays at 5" in answer and "rises to 2" in answer


async def test_rolls_stop_at_the_number_in_case_it_was_meant_as_the_score(table, trainee):
    table.rolls(1, 20, 1)
    answer = await trainee("/train athletics 6")
    assert "Athletics has reached 6" in answer and "4 XR left" in answer


async def test_running_out_of_xr_takes_no_failed_roll_back(table, trainee):
    table.rolls(*[1] * 6)
    answer = await trainee("/train Athletics 5; light crossbow 3")
    assert "No more rolls for Crossbow, light" in answer and "0 XR left" in answer


async def test_a_slip_anywhere_in_the_list_rolls_nothing(trainee):
    await trainee.refused("/train athletics 2, warhamer 4", "Did you mean Warhammer")
    await trainee.refused("/train athletics 0", "1 or more")
    await trainee.refused("/train athletics 20, warhammer", "20 in all")
