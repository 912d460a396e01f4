"""Every example command in README.md and docs/ works.

An example is a command in backticks, or a line of a code block, that starts with a slash. One with no values, such
as `/gm ask` or `/gm reopen reason:`, only has to exist. Any other is typed by a GM in each of the situations below,
alone and then after the examples before it, until the bot accepts it. An example may name Vex, Ash, @Ana and @Bo.

If a good example fails, give it what it needs in `_NEEDS`.
"""

import re
from pathlib import Path

import pytest

from cogs.help.commands import leaves
from sheetsmith.demo.typist import UnreadableLine, read_line
from tests.rules.homebrew.support import FROSTMARCH
from tests.support.table import Answer

_ROOT = Path(__file__).parents[2]
_PAGES = [page for page in (_ROOT / "README.md", *sorted(_ROOT.glob("docs/*.md"))) if page.name != "commands.md"]
"""docs/commands.md is made from the commands themselves."""
_NOT_COMMANDS = re.compile(r"/(\w*/|healthz|metrics|r\b)")
"""Paths, addresses, and another bot's command."""
_PACKS = (FROSTMARCH, 'name = "Ours"\n[monsters."Rime Rat"]\ncr = 1\n')

_PARTY = ["ana /seed rogue name:Vex", "bo /seed cleric name:Ash", "bo /coins +1000 gp"]
_DRAFT = ["/campaign set xr:1000", "/seed rogue", "/coins +100000 gp"]
_FIGHT = ["/fight start 3 goblins, ogre, orc", "/fight join", "ana /fight join"]
_SITUATIONS = {
    "in play": [*_PARTY, *_DRAFT, "NEEDS", "/character finish", "/hp -3"],
    "in a fight": [*_PARTY, *_DRAFT, "NEEDS", "/character finish", *_FIGHT],
    "on a map": [*_PARTY, *_DRAFT, "NEEDS", "/character finish", *_FIGHT, "/map new"],
    "with a draft": [*_DRAFT, "NEEDS"],
    "with a roll": ["/roll stats"],
    "in freeform": [
        "/campaign set table:5e xr:0",
        "/buy str 14",
        "/character set prof value:2",
        "/character set hp value:9",
        "NEEDS",
    ],
}
_IN_5E = {
    f"a 5e {seed}": ["/campaign set game:5e level:4", f"/seed {seed}", "/gm award level:5", "NEEDS"]
    for seed in ("fighter", "wizard")
} | {
    "in a 5e fight": [
        *("/campaign set game:5e level:7", "bo /seed cleric name:Ash", "/seed paladin", "/fight start ogre"),
        *("/fight join", "/hp -3 target:Ash", "NEEDS"),
    ],
    "a 5e monk in a fight": ["/campaign set game:5e level:5", "/seed monk", "/fight start ogre", "/fight join"],
}
"""The pages about 5e try these first."""
_NEEDS = {
    r"/cast (.+?)(?: \w+:.*)?$": [r"/skill \1 10"],
    r"/use (wild shape)": [r"/skill \1 20"],
    r"/effect remove (wild shape)": [r"/effect add \1 (wolf)"],
    r"/companion remove (\w+)": [r"/companion add wolf name:\1"],
    r"/(?:check|use) (rage)": [r"/skill \1 10"],
    r"/attack (?:weapon:)?(\w*bow)": [r"/gear add \1", "/gear add 20 arrows"],
    r"/attack sting": ["/gear add Sting (+1 dagger)"],
    r"/gear (?:sell|use|wear|remove) (?:item:)?(?:all )?(.+?)(?: \w+:.*)?$": [r"/gear add \1"],
    r"/gm (?:reopen|retire) member:@Ana": ["ana /character finish"],
    r"/gear wear shield": ["/gear remove shield", "/gear add heavy steel shield"],
    r"/gear sell all pearls": ["/gear remove pearls", "/gear add pearl (100 gp)"],
    r"/gear use potion of healing target:(\w+)": [r"/hp -3 target:\1"],
    r"/check medicine target:(\w+)": [r"/hp =0 target:\1"],
    r"/character (?:switch|delete) (?:\w+:)?(.+)": [r"/character rename \1", "/character new"],
    r"/campaign (?:use|archive) (Crypt)": [r"/campaign new \1"],
    r"/fight start prepared:(\w+)": [r"/fight prepare \1 monsters:ogre"],
    r"/use name:arcane recovery": ["/cast magic missile", "/rest short"],
    r"/fight add .* damage 1d": ["/fight start"],
    r"/fight strike attacker:(behir)": [r"/fight start \1"],
    r"/effect remove (prone)": [r"/effect add \1"],
    r"/character lend$": ["/character lend member:@Bo"],
    r"/assign \w+ \d": ["/campaign set array:standard"],
}
"""By the pattern of an example, what its character does first."""


def examples(text):
    blocks = "".join(re.findall(r"(?ms)^ *```.*?^ *```", text))
    found = [(text.index(line), line) for line in re.findall(r"(?m)^ *(/.*?)(?:  .*)?$", blocks)]
    found += [(match.start(), " ".join(match[1].split())) for match in re.finditer(r"`(/[^`]+)`", text)]
    lines = (line.replace(r"\|", "|") for _, line in sorted(found))
    return list(dict.fromkeys(line for line in lines if not _NOT_COMMANDS.match(line)))


class Reader:
    """Someone who tries the examples out, each time on a new server."""

    def __init__(self, table, situations=_SITUATIONS):
        self.table, self.situations, self.outcome = table, situations, None
        table.bot.on_answered = lambda _, outcome, seconds: setattr(self, "outcome", outcome)

    async def refusal(self, server, line):
        """Empty if the bot accepts the line."""
        who, _, line = line.partition("/")
        named = [server.ana.actor, server.bo.actor, server.role, server.screen]
        name, options = read_line(f"/{line}", self.table.bot, named)
        [leaf] = [each for each in leaves(self.table.bot.tree) if each.qualified_name == name]
        if (member := leaf.get_parameter("member")) and member.required:
            options.setdefault("member", server.bo.actor)
        result = await getattr(server, who.strip() or "gm").actor.slash(server.channel, name, **options)
        return "" if self.outcome == "answered" else Answer(result).text

    async def tries(self, example, situation, earlier):
        server = self.table.another_server()
        server.screen = server.private_channel()
        if any(name in example.title() for pack in _PACKS for name in re.findall(r'(?:name = |\.)"(.+?)"', pack)):
            for pack in _PACKS:
                await server.gm("/homebrew add", file=("pack.toml", pack.encode()))
        matches = [(match, lines) for pattern, lines in _NEEDS.items() if (match := re.match(pattern, example))]
        needs = [match.expand(line) for match, lines in matches for line in lines]
        for step in (*situation, *earlier):
            for line in needs if step == "NEEDS" else [step]:
                await self.refusal(server, line)
        return await self.refusal(server, example)

    def is_mention(self, example):
        """It names a command or a group of them, and perhaps options, with no values."""
        names = {f"/{leaf.qualified_name}": leaf for leaf in leaves(self.table.bot.tree)}
        if example in {name.split()[0] for name in names}:
            return True
        name = next((name for name in names if f"{example} ".startswith(f"{name} ")), None)
        if name is None:
            raise UnreadableLine("There is no such command.")
        options = {option.display_name for option in names[name].parameters}
        if unknown := set(re.findall(r" ([a-z_]+):(?! )", example)) - options:
            raise UnreadableLine(f"It has no option {unknown.pop()}.")
        return all(word.removesuffix(":") in options for word in example.removeprefix(name).split())

    async def faults(self, text):
        found, tried = [], []
        for example in examples(text):
            try:
                if not self.is_mention(example):
                    await self._must_work(example, tried[-3:])
                    tried.append(example)
            except UnreadableLine as why:
                found.append(f"{example}\n    {why}")
        return found

    async def _must_work(self, example, earlier):
        refusals = {}
        for before in ([], earlier):
            for name, situation in self.situations.items():
                if not (refusal := await self.tries(example, situation, before)):
                    return
                refusals.setdefault(refusal, name)
        raise UnreadableLine("\n    ".join(f"{name}: {refusal}" for refusal, name in refusals.items()))


@pytest.mark.parametrize("page", _PAGES, ids=lambda page: page.name)
async def test_every_example_works(table, page):
    situations = _IN_5E | _SITUATIONS if page.name.startswith("fifth") else _SITUATIONS | _IN_5E
    faults = await Reader(table, situations).faults(page.read_text(encoding="utf-8"))
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "text", ["`/fight add monsters:2 wombats`", "`/fight begin`", "`/roll 1d20 hidden:True`", "```\n/hp lots\n```"]
)
async def test_a_wrong_example_is_found(table, text):
    assert len(await Reader(table).faults(f"Try `/roll 1d6` and `/gm reopen reason:`, then\n{text}")) == 1
