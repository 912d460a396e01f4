"""What a rest's reply says. The fighter has 13 hit points and +2 Con, and the wizard has two level 1 slots."""

import pytest


@pytest.fixture(autouse=True)
async def campaign(gm):
    await gm("/campaign set", game="5e")


@pytest.mark.parametrize(("face", "told"), [(3, "heals 5: d10 (3) +2 Con."), (9, "heals 7, to full: d10 (9) +2 Con.")])
async def test_a_hit_die_adds_up_and_a_use_is_regained(table, ana, face, told):
    await ana("/seed fighter")
    await ana("/use second wind")
    await ana("/hp =6")
    table.rolls(face)
    assert told in (rested := await ana("/rest short")) and "Regained: Second Wind 2/2." in rested
    assert "d10" not in await ana("/rest long")


async def test_a_wizard_is_told_how_slots_come_back(ana):
    await ana("/seed wizard")
    assert "Arcane Recovery" not in await ana("/rest short")
    await ana("/cast mage armor")
    rested = await ana("/rest short")
    assert "To get more back: /use Arcane Recovery" in rested and "Regained" not in rested
    assert "regains 1 level 1 slot" in await ana("/use Arcane Recovery")
    await ana("/cast mage armor")
    assert "Arcane Recovery" not in await ana("/rest short")
    rested = await ana("/rest long")
    assert "level 1 slots 2/2" in rested and "Arcane Recovery 1/1" in rested and "already" not in rested
