import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.content.installed import InstalledPacks, entries_of
from rules.content.pack import MODELS
from rules.errors import RuleError
from rules.homebrew import forms, installing, reading, writing
from tests.rules.homebrew.support import FROSTMARCH, HOUSE_RULES, WINTER_ARTS, install
from tests.support.books import BUILT_IN


def test_the_manuals_examples_load_and_mean_what_they_say():
    book = install(FROSTMARCH, WINTER_ARTS, HOUSE_RULES).over(BUILT_IN)
    pick, wolf = book.weapons.find("ice picks"), book.monsters.find("frost wolves")
    assert (pick.damage_small, pick.crit_range, pick.crit_multiplier, pick.advance_die) == ("1d4", "20", 2, "1d2")
    assert (wolf.hp, wolf.ac, wolf.attack, wolf.damage) == (22, 15, 18, 10)
    assert book.tables["grim"].start == (8,) * 6
    assert book.skills.rows["Ice Stance"].requires == ("str>=13", "Athletics>=2")
    lance = book.spells["Rime Lance"].at(4, 2)
    assert (lance.damage[0].dice, lance.targets, lance.effects[0].name) == ("5d6", 2, "Chilled")
    sword = book.weapons.find("longsword")
    assert sword.model_dump() == BUILT_IN.weapons.find("longsword").model_dump() | {"damage": "1d10"}
    assert [each.skills.find("hd").cost for each in (book, BUILT_IN)] == [4, 2]


@pytest.mark.parametrize("section", [section for section in MODELS if BUILT_IN.sections[section]])
def test_the_starter_has_each_kind(section):
    assert len(install(writing.STARTER).packs["Starter"][section]) == 1


def test_the_built_in_book_passes_a_packs_checks_and_comes_back_from_its_export():
    document = {
        section: {name: installing.all_keys(each) | {"replaces": True} for name, each in entries.items()}
        for section, entries in BUILT_IN.sections.items()
    }
    installed = installing.with_pack(BUILT_IN, reading.ParsedPack("Copy", reading.read_entries(document)))
    for section, entries in BUILT_IN.sections.items():
        copies = installed.over(BUILT_IN).sections[section]
        assert all(copies[name].model_dump() == each.model_dump() for name, each in entries.items())
    written = reading.read_pack(writing.write_pack("Copy", installed.packs["Copy"]))
    assert written.entries == entries_of(installed.packs["Copy"])


def test_a_servers_book_shares_the_built_in_one_and_parses_only_what_is_used():
    book = InstalledPacks.model_validate_json(
        install(FROSTMARCH.replace("cost_xr = 1", 'kind = "ordinary"')).model_dump_json()
    ).over(BUILT_IN)
    assert book.skills.find("rapier") is BUILT_IN.skills.find("rapier")
    assert book.effects is BUILT_IN.effects and book.spells is BUILT_IN.spells
    assert list(book.skills.index.learn().folded) == ["Sailing", "Ice Pick"] and not book.sections["weapons"]._made
    assert "Sailing" in book.skills.ordinary and not book.sections["skills"]._made
    assert book.races.find("Trollkin").name == "Trollkin" and book.races._spelled is None


def test_the_ordinary_skills_are_those_of_that_kind():
    book = install(FROSTMARCH, WINTER_ARTS, HOUSE_RULES, '[skills.Knots]\nkind = "ordinary"').over(BUILT_IN)
    assert list(book.skills.ordinary) == [name for name, row in book.skills.rows.items() if row.kind == "ordinary"]


def test_a_school_can_be_spelled_in_two_ways():
    book = install('[spells.A]\nschool = "blood magic"\n[spells.B]\nschool = "blood-magic"').over(BUILT_IN)
    assert book.skills.find("spell focus blood magic").specialty == "blood magic"


def test_awkward_text_comes_back_from_an_export():
    text = "a." * 20 + r"\ \" ''" + "' # [x] @everyone"
    installed = install(f"# {text}\n[skills.{json.dumps(text[30:])}]\nsummary = {json.dumps(text)}")
    assert installed.over(BUILT_IN).skills.rows[text[30:]].summary == text
    assert install(writing.write_pack("Ours", installed.packs["Ours"])).packs == installed.packs


def test_a_pack_whose_export_would_be_too_large_to_load_is_refused(monkeypatch):
    pack = 'name="P"\n[spells.A]\ndamage="2d6 fire"'
    monkeypatch.setattr(writing, "MAX_BYTES", len(pack))
    with pytest.raises(RuleError, match="its export would not load"):
        install(pack)


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(("\ufeff" + FROSTMARCH.replace("\n", "\r\n")).encode(), id="a BOM and CRLF"),
        pytest.param(re.sub(r"\b[a-z_]+(?= =|\.)", lambda key: key[0].upper(), FROSTMARCH), id="keys in capitals"),
        pytest.param(FROSTMARCH.replace("price_gp", '"Price GP"').replace("[races", "[Race"), id="near keys"),
        pytest.param(
            FROSTMARCH.replace('"wis"', '"Wisdom"').replace('"light"', '" Light"').replace("Sailing =", "sailing ="),
            id="values and other entries' names",
        ),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_pack(saved):
    assert install(saved if isinstance(saved, bytes) else saved.encode()).packs == install(FROSTMARCH).packs


@pytest.mark.parametrize(
    ("pack", "saying"),
    [
        (
            FROSTMARCH.replace("damage =", "damge ="),
            'Ice Pick, key damge, line 21: there is no key called "damge". Did',
        ),
        (
            FROSTMARCH.replace("Sailing = 4", "Saling = 4"),
            'key skills, line 34: There is no skill called "Saling". Did',
        ),
        (FROSTMARCH.replace("hp = 22", "hp = 0"), "monsters → Frost Wolf, key hp, line 28: it must be 1 or more."),
        (FROSTMARCH.replace('"light"', '"lite"'), "key hands, line 20"),
        (FROSTMARCH.replace("[races", "[rases"), "line 9: there is no section called"),
        (FROSTMARCH.replace('"1d6"', "“1d6”"), "line 21, column 10). Its quotes must be straight"),
        (f"```toml\n{FROSTMARCH}```".encode(), "Take out the lines of ```"),
        (FROSTMARCH.replace("hp = ", "hp =\u00a0"), "no-break"),
        (FROSTMARCH.replace("\n", "\r"), "CR alone"),
        ('[monsters.A]\ndamage_dice = "101d6"', "up to 100 dice"),
        (FROSTMARCH.encode("utf-16"), "not text in UTF-8"),
        (b"[races.A]", "needs a name"),
        (b'name = "Empty"', "no entries"),
        (b"#" * (2**20 + 1), "1 MB at most"),
        ("".join(f"[goods.G{n}]\n" for n in range(2001)), "2,001 entries"),
        ("a" + ".a" * 100_000 + " = 1", "nested too deeply"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("[spells.A" + ".undead" * 12 + "]", "nested too deeply"),
        ("a = { a" + ".a" * 100_000 + " = 1 }", "Line 2 of that file is nested too deeply"),
        ("[goods.A]\n[goods.A]", "line 3, column 9). A heading or a key is given twice"),
        ("[goods.A]\nprice_gp = 1\nprice_gp = 2", "A heading or a key is given twice"),
        ('Name = "Theirs"\n[goods.A]', "In Name, line 1: it is given twice"),
        ("[races.Elf]\nreplaces = true\nReplaces = false", "key replaces, line 3: it is given twice"),
        (b"name = 2026-01-01\n[goods.A]", "In name, line 1: it must be text in quotes"),
        (f"[spells.A]\ndamage = 0x{'f' * 4000}", "key damage, line 3: a number is 1,000,000 at most"),
        (f"[goods.A]\nmodifiers = [0x{'f' * 4000}]", "key modifiers, line 3: a number is 1,000,000 at most"),
        (f"[goods.A]\nprice_gp = {'9' * 5000}", "has a number that is too long"),
        ("[goods.A]\nmodifiers = [[]]", "a list cannot hold another list"),
        ('[goods."a' + "\u0301\u0316" * 10_000 + '"]', "it has 20,001 characters"),
        ('[effects.A]\nup_to_hd = "999999999"', "runs from 0 to 1,000"),
        ("[spells.A]\nkills_up_to_hd = -1", "runs from 0 to 1,000"),
        ("[point_buy.5e]\nreplaces = true\nmax_str_con_gap = -1", "runs from 0 to 100"),
        ("[races]\nspeed = 30", "under a heading such as [races.Name]"),
        ("[races.Imp]\n[races.IMP]", "has that name twice"),
        ("[races.Imp]\nspeed = 1\nSpeed = 2", "given twice"),
        ("[races.Imp]\nspeed = true", "cannot be true or false"),
        ("[races.Imp]\nspeed = nan", "a number is 1,000,000 at most"),
        ("[races.Imp]\nlanguage = 2026-01-01", "or a date"),
        ("[races.Imp]\nskills = { Strength = 2 }", "is an ability"),
        ('[races.Imp]\nbonuses = "+2 stelth"', "name one of attack"),
        ('[races.Imp]\nbonuses = "+skill attack"', "cannot name skill here"),
        ('[races."?!"]', "needs a letter or a digit"),
        (f"[races.{'x' * 61}]", "60 characters at most"),
        (f'[skills.A]\nsummary = "{"x" * 601}"', "600 characters at most"),
        ("[races.elves]", "the book already has Elf, under races. To change that one, add replaces = true"),
        ("[skills.Fireball]", "the book already has Fireball, under spells. Pick another name"),
        ("[goods.Gaff]\n[weapons.gaff]", "the pack Ours already has Gaff, under goods"),
        ("[skills.Dex]", "commands use that name"),
        ('[skills."Craft (boats)"]', "commands use that name"),
        ("[races.None]", "commands use that name"),
        ("[races.Dwraf]\nreplaces = true", 'no entry to replace called "Dwraf". Did you mean Dwarf?'),
        ('[skills."Hit Dice"]\nreplaces = true\nkind = "feat"', "the rules rely on it"),
        ('[skills.A]\nkind = "core"', "only the book's own"),
        ("[skills.A]\nscored = false", "an ordinary skill has a score"),
        ('[skills.A]\nrequires = "B 2"\n[skills.B]\nrequires = "a"', "round in a circle: A → B → A"),
        ('[skills.Evasion]\nreplaces = true\nrequires = "Improved Evasion"', "round in a circle"),
        ('[effects.A]\nincludes = "B"\n[effects.B]\nincludes = "A"', "key includes, line 3: it goes round"),
        ('[effects.A]\ntwice = "A"', "round in a circle"),
        ('[effects.A]\nincludes = "Proen"', "Did you mean Prone?"),
        ('[effects.A]\ntimes = "999"', "more than 20"),
        ("[effects.A]\nlingers = 101", "runs from 0 to 100"),
        ('[armor.A]\nfeat = "Shield Proficency"', "Did you mean Shield Proficiency"),
        ('[races.Elf]\nreplaces = "yes"', "key replaces, line 3: it must be true or false"),
        ('[weapons.A]\ndamage = "101d6"', "up to 100 dice"),
        ('[weapons.A]\ndamage = "1d6+str"', "plain dice"),
        ('[weapons.A]\ncrit_range = "often"', "such as 19-20"),
        ('[weapons.A]\nproperties = "Finnese"', "Did you mean Finesse?"),
        ('[weapons.A]\ndamage_type = "slahsing"', "Did you mean slashing?"),
        ('[spells.A]\ndamage = "9999999d6 fire"', "key damage.dice"),
        ('[spells.A]\nheals = "10/(skill-3)"', "divide only by a plain number"),
        ('[spells.A]\nheals = "skill*skill*skill"', "more than 10,000"),
        ("[spells.A]\ntier = 3\ntiers.2.targets = 2", "above the spell's own 3"),
        ("[spells.A]\nshots = 5000", "runs from 0 to 20"),
        ('[seeds.A]\nskills = { "Power Attack" = 3 }', "has no score"),
        ("[seeds.A]\npaid = { Stealth = 3 }", "not among its skills"),
        ("[seeds.A]\ngear = { Hide = 1, Leather = 1 }", "one suit and one shield"),
        ("[point_buy.a]\nlowest = 8\nhighest = 10\ncosts = [0, 2, 1]", "costs must rise"),
        ("[point_buy.a]\nlowest = 8\nhighest = 9\ncosts = { str = [0, 1] }", "each need all"),
        ("[point_buy.5e]\nreplaces = true\ndefaults = { gm_role = 1 }", "no setting that a table can give"),
        ('[point_buy.5e]\nreplaces = true\ndefaults = { budget = "lots" }', "no budget setting"),
    ],
    ids=lambda value: str(value)[-28:],
)
def test_a_mistake_is_refused_with_its_cause(pack, saying):
    with pytest.raises(RuleError, match=re.escape(saying)):
        install(pack)


def test_packs_replace_and_rely_on_each_other():
    installed = install(FROSTMARCH, '[monsters."frost wolf"]\nreplaces = true\ncr = 5')
    wolf = installed.over(BUILT_IN).monsters.find("Frost Wolf")
    assert (wolf.name, wolf.cr, wolf.hp, wolf.damage) == ("Frost Wolf", 5, 22, 10)
    assert (
        install(FROSTMARCH.replace("hp = 22", "hp = 30"), on=installed).over(BUILT_IN).monsters.find("Frost Wolf").hp
        == 30
    )
    with pytest.raises(RuleError, match="The pack Ours relies on Frostmarch"):
        installing.with_pack(installed.over(BUILT_IN), installing.without(installed, "Frostmarch"))
    with pytest.raises(RuleError, match="the pack Frostmarch already has Trollkin"):
        install("[races.trollkin]", on=installed)
    assert (
        installing.with_pack(installed.over(BUILT_IN), installing.without(installed, "Ours"))
        .over(BUILT_IN)
        .monsters.find("Frost Wolf")
        .cr
        == 2
    )


def test_a_server_has_25_packs_and_2000_entries():
    full = InstalledPacks(packs={f"P{n}": {"goods": {f"G{n}x{m}": "{}" for m in range(80)}} for n in range(25)})
    with pytest.raises(RuleError, match="25 packs at most"):
        install("[goods.One]", on=full)
    with pytest.raises(RuleError, match="2,001 entries"):
        install('name = "p0"\n' + "".join(f"[goods.New{n}]\n" for n in range(81)), on=full)


@pytest.mark.parametrize(
    ("kind", "answers", "keys"),
    [
        ("monster", {"cr": "CR 2", "stats": "hp 22, ac 15", "modifiers": ""}, {"cr": 2, "hp": 22, "ac": 15}),
        ("monster", {"cr": "1/2", "stats": "role brute"}, {"cr": 0.5, "role": "brute"}),
        (
            "weapon",
            {"damage": "2D4 Slashing", "kind": "Martial, two-handed", "price": "1,250 gp", "weight": "3 lbs"},
            {"price_gp": 1250, "weight_lb": 3, "damage": "2d4", "damage_type": "slashing"}
            | {"category": "martial", "hands": "two"},
        ),
        ("goods", {"price": "5 sp", "weight": ".5"}, {"price_gp": 0.5, "weight_lb": 0.5}),
    ],
)
def test_a_form_makes_an_entry(kind, answers, keys):
    pack = forms.answered(BUILT_IN, kind, {"name": "Thing", **answers})
    assert list(pack.entries.values()) == [keys] and installing.with_pack(BUILT_IN, pack).packs


_PLAIN = st.sampled_from([0, -1, 3, 2.5, 10**9, True, "", "none", "1d6", "Prone", "str", "+1 ac", "2 rounds", "?", "3"])
_KEYS = st.sampled_from(["all", "str", "name", "dice", "4", "budget", "Stealth", "damage", "effect", "lasts", ""])
_VALUES = st.recursive(_PLAIN, lambda v: st.lists(v, max_size=3) | st.dictionaries(_KEYS, v, max_size=2), max_leaves=4)


@settings(max_examples=400)
@given(st.sampled_from([(section, key) for section in MODELS for key in MODELS[section].model_fields]), _VALUES)
def test_any_value_under_any_key_loads_or_is_refused(place, value):
    section, key = place
    needed = {"lowest": 8, "highest": 9, "costs": [0, 1]} if section == "point_buy" else {}
    try:
        installed = installing.with_pack(
            BUILT_IN, reading.ParsedPack("P", reading.read_entries({section: {"Odd": needed | {key: value}}}))
        )
    except RuleError as refusal:
        assert "Odd" in str(refusal) and "damaged" not in str(refusal)
    else:
        assert install(writing.write_pack("P", installed.packs["P"])).packs == installed.packs
