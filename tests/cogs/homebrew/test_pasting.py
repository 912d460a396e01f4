"""A pasted stat block is shown first, and added on a tap."""

from cogs.rulebook.monsters import monster_embed
from rules.games import game_named
from tests.support.stat_blocks import NEW_LAYOUT, OLD_LAYOUT, SWORDS


async def paste(gm, block, **boxes):
    return await gm.submit(await gm("/homebrew new monster"), block=block, **boxes)


async def test_a_block_is_shown_then_added_once(gm, ana):
    await gm("/campaign set", game="5e")
    shown = await paste(gm, NEW_LAYOUT, cr="9")
    assert shown.private
    for said in ("not added yet", "Line 17, Reed Whistle", "not these boxes: Challenge rating", "CR 5 (1,800 XP)"):
        assert said in shown
    await gm.refused("/lookup fen reaver", "no entry")
    assert "Fen Reaver (monster)" in await gm.click(shown, "Add it")
    assert "added already" in await gm.click(shown, "Add it")
    entry = await gm("/lookup fen reaver")
    for said in (
        *("AC 15 · HP 68", "Dex 12 (+1)", "Saves: Dex +4", "Resistances: cold, fire", "Pack Tactics", "Bonus actions"),
        "Multiattack Hook ×2, Foul Spray",
        "+7 to hit · melee 10 ft · 2d6+4 piercing damage, 1d6 cold damage",
        "grappled (if Medium or smaller; escape DC 15)",
        "recharge 5–6 · Con save DC 14 · line 30 by 5 ft · 4d6 acid damage, half on a success",
        "2/day each · DC 12 · +4 to hit · Hold Person (level 3)",
    ):
        assert said in entry
    assert "68" not in await ana("/lookup fen reaver")
    assert "Fen Reaver" in await gm("/fight start fen reaver")


async def test_a_file_a_new_name_and_the_name_of_a_books_monster(gm, ana):
    await gm("/campaign set", game="5e")
    file = ("warden.txt", OLD_LAYOUT.encode("utf-8-sig"))
    await ana.refused("/homebrew new monster", "GM", file=file)
    await gm.refused("/homebrew new weapon", "Only a monster", file=file)
    shown = await gm("/homebrew new monster", file=file)
    assert "All of it was understood" in shown and "Ash Warden (monster)" in await gm.click(shown, "Add it")
    assert "takes the place of yours" in await paste(gm, OLD_LAYOUT)
    await gm.click(await paste(gm, OLD_LAYOUT, name="Ogre"), "Add it")
    assert "HP 45" in await gm("/lookup ogre (homebrew)") and "HP 68" in await gm("/lookup ogre")


async def test_an_unreadable_block_adds_nothing(table, gm):
    await gm("/campaign set", game="5e")
    before = table.stored()
    for block, saying in {
        NEW_LAYOUT.replace("HP 68", "HP lots"): 'Line 4, "HP lots',
        NEW_LAYOUT.ljust(4000, "x"): "cut off",
        SWORDS: "expected Armor Class",
    }.items():
        answer = await paste(gm, block)
        assert saying in answer and answer.private and not answer.controls
    assert table.stored() == before


async def test_a_block_from_swords_and_magic(gm):
    assert "Line 5" in await paste(gm, SWORDS.replace("Attack 19, ", ""))
    shown = await paste(gm, SWORDS)
    assert "Line 12, Baying" in shown and shown.text.count("Line ") == 1
    await gm.click(shown, "Add it")
    entry = await gm("/lookup bog hound")
    for said in (
        *("Medium magical beast (cold)", "HP 21 · AC 14 · Attack 19 · Damage 12", "Reflexes 16", "immune to acid"),
        *(
            "Regenerates 3 a round, unless finished by fire",
            "Reflexes 15 · cone 15 ft · 2d8 cold damage, half on a miss",
        ),
        "Fortitude 13 · stunned (for 1d4 rounds)",
    ):
        assert said in entry


async def test_a_5e_spell_is_in_5e_words(gm):
    await gm("/campaign set", game="5e")
    fireball, bolt = await gm("/lookup fireball"), await gm("/lookup fire bolt")
    assert "Level 3, evocation" in fireball and "half on a success" in fireball and "Each level above +1d6" in fireball
    assert "disadvantage on attacks against it" in await gm("/lookup blur")
    assert "From character level 5 2d10" in bolt
    assert not any(word in each.text.lower() for each in (fireball, bolt) for word in ("tier", "xr", "wand", "defence"))


def test_every_entry_fits_an_embed():
    game = game_named("5e")
    lich = game.book.monsters.find("lich")
    wordy = {f"{name} {n}": each.but(by_hand="word " * 300) for n in range(2) for name, each in lich.abilities.items()}
    for monster in (*game.book.monsters.entries.values(), lich.but(abilities=wordy)):
        embed = monster_embed(monster, True, game)
        assert len(embed) <= 6000 and len(embed.fields) <= 25
        assert all(0 < len(field.value) <= 1024 for field in embed.fields)
        assert ("…and" in str(embed.to_dict())) == (monster.abilities is wordy)


async def test_typed_stats_in_a_5e_fight(table, gm):
    await gm("/campaign set", game="5e")
    await gm("/fight start ogre")
    assert "AC 11 · HP 9" in await gm("/fight add Yak", stats="hp 9 ac 11 attack 3 damage 1d4+1")
    table.rolls(8, 4)  # 8 + 3 reaches the ogre's 11.
    assert "Ogre takes 5 damage" in await gm("/fight strike yak", target="ogre")
    table.rolls(7)
    assert "takes" not in await gm("/fight strike yak", target="ogre")
