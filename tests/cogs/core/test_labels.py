"""An autocomplete label, sent whole, is taken as its value."""

import pytest
from discord import AppCommandOptionType

from cogs.core import answering
from cogs.core.labels import SEPARATOR
from cogs.help.commands import leaves

FILLERS = {AppCommandOptionType.string: "x", AppCommandOptionType.integer: 1, AppCommandOptionType.boolean: False}


@pytest.fixture
async def wizard(gm):
    await gm.does("/seed wizard", "/gear add 3 acorns", "/gear add leather", "/character rename Ash")
    await gm("/macro save zap", dice="8d6")
    return gm


async def test_every_label_of_every_command_stands_for_its_value(table, wizard, monkeypatch):
    read, value_of = {}, answering.value_of

    async def stop_once_read(interaction, name, given):
        if name == read["option"]:
            read["value"] = await value_of(interaction, name, given)
            raise answering.RuleError("Read.")

    monkeypatch.setattr(answering, "value_of", stop_once_read)
    glossed = 0
    for leaf in leaves(table.bot.tree):
        needed = {each.name: FILLERS.get(each.type, wizard) for each in leaf.parameters if each.required}
        for option in (each.display_name for each in leaf.parameters if each.autocomplete):
            offered = await wizard.completes(leaf.qualified_name, option)
            assert all(label.partition(SEPARATOR)[0] == value for value, label in offered.items()), offered
            for value, label in [choice for choice in offered.items() if SEPARATOR in choice[1]][:1]:
                glossed += 1
                assert value in await wizard.completes(leaf.qualified_name, option, label)
                for sent in (label, " ".join(label.split())):
                    read["option"] = option
                    await wizard(f"/{leaf.qualified_name}", **needed | {option: sent})
                    assert read.pop("value") == value, (leaf.qualified_name, sent)
    assert glossed >= 15


@pytest.mark.parametrize("name", ["Ash · the Bold", "Ash (draft)", f"Ash{SEPARATOR}draft", "Ash · " + "a" * 74])
async def test_a_name_that_looks_like_a_label_is_its_own(ana, name):
    await ana.does("/character new Ash", f"/character new {name}", "/character new Birch")
    name = " ".join(name.split())
    for sent in (name, (await ana.completes("character switch", "character"))[name]):
        await ana.does(f"/character switch {sent}")
        assert (await ana.export())["character"]["name"] == name
        await ana.does("/character switch Birch")


async def test_a_label_that_is_cut_short_or_out_of_date(ana):
    await ana.does("/character new", f"/gear add {'a' * 80}", "/gear add 3 acorns")
    label = (await ana.completes("gear remove", "item"))["acorns"]
    await ana.does(f"/gear remove {label}")
    assert "leaving 1" in await ana(f"/gear remove {label}")
    await ana(f"/macro save {'m' * 80}", dice="1d4 + " * 9 + "1d20")
    [label] = (await ana.completes("macro delete", "name")).values()
    assert len(label) == 100 and "1d20" in await ana(f"/roll {label}")


async def test_a_label_in_a_dm_picks_the_server(table, ana):
    await ana.does("/seed rogue", "/character rename Ash")
    await table.another_server().ana.does("/seed wizard", "/character rename Ash")
    assert "Magic Missile" in await ana.in_dm("/sheet", character=f"Ash{SEPARATOR}Second")
    assert "Rapier" in await ana.in_dm("/sheet", character="Ash · First")


async def test_free_text_keeps_a_plain_dot(ana):
    await ana.does("/seed rogue")
    assert "Sword · of doom" in await ana("/gear add Sword · of doom")
    assert "Marked · by Vex" in await ana("/effect add Marked · by Vex")
