"""/homebrew."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from cogs.core import access, actions, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.controls import typed
from cogs.core.replies import File, Reply, defer, listed
from cogs.core.text import bold, escape, file_name, lines
from cogs.homebrew import text
from cogs.homebrew.changing import change_pack
from rules.content.installed import InstalledPacks, Key, installed_packs, keys_of, label
from rules.errors import RuleError
from rules.homebrew import forms, installing, reading, writing

_ANSWER_LIMIT = 200


async def _gms_shelf(interaction: Interaction) -> InstalledPacks:
    roster = await access.read(interaction)
    access.require_gm(interaction, roster.rules)
    return installed_packs(roster.book)


async def _contents(interaction: Interaction) -> dict[str, list[Key]]:
    """Each pack's entries, to suggest to a GM."""
    roster = await access.read(interaction)
    packs = installed_packs(roster.book).packs if access.is_gm(interaction, roster.rules) else {}
    return {name: keys_of(texts) for name, texts in packs.items()}


async def _packs(interaction: Interaction, typed: str) -> choices.Choices:
    glosses = {name: text.tally(keys) for name, keys in (await _contents(interaction)).items()}
    return choices.offer(choices.narrowed(typed, glosses))


async def _packs_and_entries(interaction: Interaction, typed: str) -> choices.Choices:
    packs = await _contents(interaction)
    glosses = {name: text.tally(keys) for name, keys in packs.items()}
    glosses |= {label(key): f"in {name}" for name, keys in packs.items() for key in keys}
    return choices.offer(choices.narrowed(typed, glosses))


def _form(user_id: int, kind: str, other_game: bool) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=f"New {kind}", custom_id=actions.NEW_ENTRY.id(user_id, kind), timeout=None)
    for name, usual in forms.QUESTIONS[kind].items():
        question = forms.OTHER_STATS if other_game and name == "stats" else usual
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=name, placeholder=question.example, max_length=_ANSWER_LIMIT, required=name == "name"
        )
        modal.add_item(discord.ui.Label(text=question.label, component=box))
    modal.stop()
    return modal


class Homebrew(commands.GroupCog, name="homebrew", description="This server's own content"):
    @command("GM: add a pack of your own content, or update one.", file="A TOML file; /homebrew export has a starter")
    async def add(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        await _gms_shelf(interaction)
        reading.check_size(file.size)
        await defer(interaction, private=True)
        draft = await asyncio.to_thread(reading.read_pack, await file.read())
        return await change_pack(interaction, lambda *_: draft)

    @app_commands.autocomplete(kind=choices.among(forms.KINDS))
    @command("GM: make one monster, weapon or piece of goods, with a form.", kind="monster, weapon or goods")
    async def new(self, interaction: Interaction, kind: Text) -> discord.ui.Modal:
        await _gms_shelf(interaction)
        return _form(interaction.user.id, forms.KINDS.find(kind), not (await access.read(interaction)).rules.xr)

    @command("List this server's packs.", "list")
    async def show(self, interaction: Interaction) -> Reply:
        shelf = installed_packs(await access.book(interaction))
        kept = [key for key in keys_of(shelf.withdrawn) if key[0] != "monsters"]
        rows = [*text.shelf_rows(shelf), *filter(None, [text.entry_list("Removed, and still in use", kept)])]
        if not shelf.packs:
            rows.append("-# A GM starts one with `/homebrew new`, or from the starter in `/homebrew export`.")
        return listed("This server's packs:" if shelf.packs else "This server has no packs.", rows, private=True)

    @app_commands.autocomplete(pack=_packs)
    @command("GM: get a pack as a file, or a starter to fill in.", pack="Which; a starter if left out")
    async def export(self, interaction: Interaction, pack: Text | None = None) -> Reply:
        shelf = await _gms_shelf(interaction)
        if pack is None:
            said = "A starter, with one entry of each kind. Edit it, and give it to `/homebrew add`."
            return Reply(said, private=True, file=File("starter.toml", writing.STARTER))
        name = installing.find_pack(shelf, pack)
        data = await asyncio.to_thread(writing.write_pack, name, shelf.packs[name])
        return Reply(f"{bold(name)}, ready for `/homebrew add`.", True, file=File(file_name(name, "toml"), data))

    @app_commands.autocomplete(pack=_packs_and_entries)
    @command("GM: remove a pack or one entry. What is in use keeps working.", pack="A pack, or one entry of a pack")
    async def remove(self, interaction: Interaction, pack: Text) -> Reply:
        return await change_pack(interaction, lambda _, shelf: installing.without(shelf, pack))


@actions.NEW_ENTRY
async def _submit(interaction: Interaction, kind: str) -> Reply:
    answers = typed(interaction)
    await _gms_shelf(interaction)
    try:
        return await change_pack(interaction, lambda edit, shelf: forms.answered(edit.campaign.book, kind, answers))
    except RuleError as error:
        said = (
            f"> {q.label}: {escape(answers[name])}" for name, q in forms.QUESTIONS[kind].items() if answers.get(name)
        )
        return Reply(lines(escape(str(error)), "Nothing was added. To copy into `/homebrew new`:", *said), private=True)
