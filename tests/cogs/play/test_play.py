import pytest


@pytest.fixture
async def fighter(gm, ana):
    await gm("/campaign set", xr="200", budget="30")
    await ana.does("/buy str 17 dex 14 con 14", "/skill longsword 13", "/skill hd 4", "/gear add longsword")
    return ana


async def test_the_books_longsword_example(table, fighter):
    assert "Longsword +16/+11/+6" in await fighter("/sheet")
    table.rolls(10, 5, 1, 2, 13)
    answer = await fighter("/attack longsword", dc=20)
    assert answer.public and answer.text.splitlines()[1:6] == [
        "26 against 20 · Hit: d20 (10) + 13 Longsword + 3 Str",
        "↳ 8 damage: 1d8 (5) + 3 Str",
        "12 against 20 · Miss (natural 1): d20 (1) + 13 Longsword + 3 Str − 5 later attack",
        "Reliable: 13 against 20 · Miss: d20 (2) + 13 Longsword + 3 Str − 5 later attack",
        "19 against 20 · Miss: d20 (13) + 13 Longsword + 3 Str − 10 later attack",
    ]


@pytest.mark.parametrize(
    ("weapon", "options", "faces", "says"),
    [
        # A third of longsword 13 for the same damage type, a quarter for another melee weapon, nothing for a bow.
        ("greataxe", {}, [10, 1, 7], ["18: d20 (10) + 5 (⅓ of Longsword 13) + 3 Str", "11 damage", "Str × 1.5"]),
        ("mace", {}, [10, 2], ["17: d20 (10) + 4 (¼ of Longsword 13)", "5 damage"]),
        ("mace", {"grip": "two hands"}, [10, 2], ["6 damage"]),
        ("spear", {"grip": "thrown"}, [10, 2], ["5 damage"]),
        ("longbow", {}, [10, 2], ["12: d20 (10) + 2 Dex", "4 damage"]),
        ("unarmed", {}, [10, 3], ["1d3 (3) + 3"]),
        ("net", {}, [10], ["no damage"]),
        ("greataxe", {"dc": 40}, [20, 20, 2, 3, 4], ["Hit (natural 20)", "Critical hit", "21 damage (×3)"]),
        ("scimitar", {"dc": 15}, [18, 2, 4], ["Not confirmed", "7 damage"]),
        ("scimitar", {"dc": 30}, [18], ["Miss"]),
        ("scimitar", {}, [18, 9, 1, 2], ["4 damage", "9 damage if confirmed"]),
        ("mace", {"mode": "advantage", "bonus": "1d4"}, [3, 12, 2, 1], ["21: d20 (~~3~~, 12, advantage)"]),
    ],
)
async def test_attacks(table, fighter, weapon, options, faces, says):
    await fighter(f"/gear add {weapon}")
    table.rolls(*faces)
    answer = await fighter(f"/attack {weapon}", **options)
    assert all(part in answer for part in says) and not table.dice.faces, answer


async def test_sneak_attack_is_offered_and_not_multiplied(table, ana):
    await ana.does("/seed rogue")
    table.rolls(18, 15, 3, 4, 1, 6, 5)
    answer = await ana("/attack rapier", dc=15)
    assert "11 damage (×2)" in answer and "11 more if it is a Sneak Attack: 2d6 (6, 5)" in answer


async def test_checks_and_defences(table, fighter):
    await fighter.does("/skill stealth 3", "/gear add breastplate", "/gear wear breastplate")
    for line, options, faces, says in [
        ("/check stealth", {"dc": 21}, [20], "21 against 21 · Success\nd20 (20) + 3 Stealth + 2 Dex − 4 armor"),
        (
            "/check STR",
            {"mode": "disadvantage"},
            [15, 6],
            "5\nd20 (~~15~~, 6, disadvantage) + 3 Str − 4 untrained armor",
        ),
        ("/check insight", {"bonus": "-2", "dc": 30}, [20], "18 against 30 · Failure"),
        ("/defend armor class", {}, [1], "8\nd20 (1) + 5 Breastplate + 2 Dex\nNatural 1: a critical hit"),
        ("/defend fort", {}, [20], "22\nd20 (20) + 2 Con\nNatural 20."),
    ]:
        table.rolls(*faces)
        assert says in await fighter(line, **options)
    await fighter.does("/gear add buckler", "/gear wear buckler")
    table.rolls(15, 6)
    assert "6, disadvantage" in await fighter("/defend reflexes")
    await fighter.refused("/check longsword", "/attack")
    await fighter.refused("/check stealth", "goes with Dexterity", ability="int")
    await fighter.refused("/check stealth", "one number", bonus="3#1d6")


@pytest.mark.parametrize(
    ("faces", "says"),
    [
        ([3, 10], "Success\nd20 (3), needing 3 or less\nMagic attack (Will) 15"),
        ([4], "Fizzle"),
        ([8], "Fizzle"),
        ([9, 1], "Distortion"),
        ([13, 1], "Distortion"),
        ([14], "Misfire"),
        ([18], "Misfire"),
        ([19], "Backfire"),
        ([20, 3], "not stunned"),
        ([20, 4, 2], "gains Stunned (2 rounds)"),
        ([20, 20], "Blackout"),
    ],
)
async def test_casting(table, ana, faces, says):
    await ana.does("/buy wis 14", "/skill sleep 3")
    table.rolls(*faces)
    assert says in await ana("/cast sleep") and not table.dice.faces


async def test_activation_and_what_stops_a_spell(table, gm, ana):
    await gm("/campaign set", xr="50")
    await ana.does("/seed bard", "/skill countersong", "/skill fly (self) 2")
    table.rolls(6, 7, 8, 9, 10, 2)
    for line, says in [
        ("/check inspire courage", "Success"),
        ("/cast inspire courage", "Failure"),
        ("/check countersong", "Success"),
        ("/check countersong", "Failure"),
        ("/check perform", "22\nd20 (10) + 8 Perform + 2 Cha + 2 Masterwork Instrument"),
        ("/cast fly", "under Countersong (no casting)"),
        ("/effect remove countersong", "no longer under"),
        ("/cast fly", "Fly (self): Success"),
    ]:
        assert says in await ana(line)
    await ana.refused("/cast fireball", "has not learned")
    await ana.does("/gear add hide", "/gear wear hide")
    await ana.refused("/cast fly", "cannot cast in Hide")


async def test_damage_healing_and_temporary_hit_points(table, fighter):
    for change, options, faces, now in [
        ("-7", {}, [], "24/31"),
        ("−2d6+3", {}, [1, 2], "18/31"),
        ("5", {"temporary": True}, [], "18/31 +5 temporary"),
        ("+3", {"temporary": True}, [], "18/31 +5 temporary"),
        ("-6", {}, [], "17/31\n"),
        ("+2d4+20", {}, [4, 4], "31/31"),
        ("-61", {}, [], "0/31 (dying"),
        ("+1", {}, [], "1/31"),
        ("-32", {}, [], "0/31 (dead)"),
    ]:
        table.rolls(*faces)
        assert f"HP {now}" in (await fighter(f"/hp {change}", **options)).text + "\n"
    assert "(dead)" in await fighter("/sheet") and "(dead)" in await fighter("/party")
    await fighter.refused("/hp +5", "is dead")
    await fighter.refused("/hp 5", "damage or healing")
    assert "5/31" in await table.gm("/hp +5", member=fighter)


@pytest.mark.parametrize(
    ("faces", "now"),
    [([10, 9, 10, 10], "stable"), ([9, 19, 1], "dead"), ([2, 3, 20], "1/31"), ([1, 10], "1 success, 2 failures")],
)
async def test_death_saves(table, fighter, faces, now):
    await fighter.refused("/deathsave", "31 hit points")
    await fighter.does("/hp -31")
    table.rolls(*faces)
    assert now in await fighter.does(*["/deathsave"] * len(faces))


async def test_damage_at_zero_is_a_failure_and_ends_stability(table, fighter):
    table.rolls(10, 10, 10)
    await fighter.does("/hp -31", "/deathsave", "/deathsave", "/deathsave")
    await fighter.refused("/rest long", "needs 1 hit point")
    assert "0 successes, 1 failure" in await fighter("/hp -1")
    await fighter.refused("/rest short", "dying")


async def test_rests(table, fighter):
    await fighter.does("/hp -20")
    await fighter.refused("/rest pause", "4 Hit Dice left", hit_dice=5)
    table.rolls(3, 8, 8)
    assert "16/31 · Hit Dice 3/4" in await fighter("/rest short")
    assert "31/31 · Hit Dice 1/4" in await fighter("/rest Pause", hit_dice=3)
    await fighter.does("/hp -2")
    assert "29/31 · Hit Dice 3/4" in await fighter("/rest respite")


async def test_macros(table, ana):
    await ana("/macro save Big Fire", dice="2d6+1 whoosh")
    assert await ana.completes("roll", "dice", "fire") == {"fire": "fire", "Big Fire": "Big Fire\xa0· 2d6+1 whoosh"}
    table.rolls(3, 4)
    assert (await ana("/roll big  fire")).text == "Big Fire\nwhoosh\n8 = 2d6 (3, 4) + 1"
    await ana.refused("/macro save d20", "already understands", dice="1d4")
    await ana.refused("/macro save oops", "^", dice="2d6+")
    for number in range(199):
        await ana(f"/macro save m{number}", dice="1d4")
    await ana.refused("/macro save one more", "200 macros", dice="1d4")
    await ana.does("/macro delete BIG FIRE")
    await ana.refused("/roll big fire", "")


async def test_odds(table, ana):
    answer = await ana("/odds 4d6kh3", target=15)
    assert answer.public and "At least 15: 23.15%" in answer and "Mean 12.24 · Range 3 to 18" in answer
    assert (await answer.file()).startswith(b"\x89PNG") and "23.15%" in answer.message.attachments[0].description
    for dice, says in [
        ("100d6", "350.00"),
        ("20d20kh10", "10 to 200"),
        ("1d6!", "depth of 8"),
        ("1d20+5>=15", "55.00%"),
        ("7", "7 to 7"),
    ]:
        assert says in await ana(f"/odds {dice}")
    assert "0.00% (but possible)" in await ana("/odds 10d6", target=60)
    await ana.refused("/odds 100d100kh50", "too")
    await ana.refused("/odds 6/(1d2-1)", "zero")


async def test_a_flood_of_pictures_gets_a_cooldown_that_ends(table, ana, bo):
    for _ in range(12):
        assert (await ana("/odds 1d4")).public
    await ana.refused("/odds 1d4", "Cooldown")
    assert (await bo("/odds 1d4")).public
    await table.env.advance_time(31)
    assert (await ana("/odds 1d4")).public
