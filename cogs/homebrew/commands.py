"""/homebrew."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from cogs.core import access, actions, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.controls import typed
from cogs.core.replies import File, Reply, defer
from cogs.core.text import bold, escape, file_name, lines
from cogs.homebrew import text
from cogs.homebrew.changing import change_pack
from rules.campaign import Campaign
from rules.content.installed import keys_of, label
from rules.errors import RuleError
from rules.homebrew import forms, installing, reading, writing

_ANSWER_LIMIT = 200


async def _gms_campaign(interaction: Interaction) -> Campaign:
    roster = await access.read(interaction)
    access.require_gm(interaction, roster.rules)
    return roster.campaign


def _suggest_packs(with_entries: bool) -> choices.Completer:
    async def complete(interaction: Interaction, typed: str) -> choices.Choices:
        roster = await access.read(interaction)
        packs = roster.campaign.packs.packs if access.is_gm(interaction, roster.rules) else {}
        glosses = {name: text.tally(keys_of(texts)) for name, texts in packs.items()}
        if with_entries:
            glosses |= {label(key): f"in {name}" for name, texts in packs.items() for key in keys_of(texts)}
        return choices.offer(choices.narrowed(typed, glosses))

    return complete


def _form(user_id: int, kind: str, stats: str) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=f"New {kind}", custom_id=actions.NEW_ENTRY.id(user_id, kind), timeout=None)
    for name, field in forms.FIELDS[kind].items():
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=name, placeholder=field.example or stats, max_length=_ANSWER_LIMIT, required=name == "name"
        )
        modal.add_item(discord.ui.Label(text=field.label, component=box))
    modal.stop()
    return modal


class Homebrew(commands.GroupCog, name="homebrew", description="This campaign's own content"):
    @command("GM: add a pack of your own content, or update one.", file="A TOML file; /homebrew export has a starter")
    async def add(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        await _gms_campaign(interaction)
        reading.check_size(file.size)
        await defer(interaction, private=True)
        pack = await asyncio.to_thread(reading.read_pack, await file.read())
        return await change_pack(interaction, lambda _: pack)

    @app_commands.autocomplete(kind=choices.among(forms.KINDS))
    @command("GM: make one monster, weapon or piece of goods, with a form.", kind="monster, weapon or goods")
    async def new(self, interaction: Interaction, kind: Text) -> discord.ui.Modal:
        campaign = await _gms_campaign(interaction)
        return _form(interaction.user.id, forms.KINDS.find(kind), campaign.book.vocabulary.stats_example)

    @command("List this campaign's packs.", "list")
    async def show(self, interaction: Interaction) -> Reply:
        return text.pack_list((await access.campaign(interaction)).packs)

    @app_commands.autocomplete(pack=_suggest_packs(with_entries=False))
    @command("GM: get a pack as a file, or a starter to fill in.", pack="Which; a starter if left out")
    async def export(self, interaction: Interaction, pack: Text | None = None) -> Reply:
        installed = (await _gms_campaign(interaction)).packs
        if pack is None:
            said = "A starter, with one entry of each kind. Edit it, and give it to `/homebrew add`."
            return Reply(said, private=True, file=File("starter.toml", writing.STARTER))
        if (name := installing.pack_named(installed, pack)) is None:
            raise installing.not_found("pack", pack, installed.packs)
        data = await asyncio.to_thread(writing.write_pack, name, installed.packs[name])
        return Reply(f"{bold(name)}, ready for `/homebrew add`.", True, file=File(file_name(name, "toml"), data))

    @app_commands.autocomplete(pack=_suggest_packs(with_entries=True))
    @command("GM: remove a pack or one entry. What is in use keeps working.", pack="A pack, or one entry of a pack")
    async def remove(self, interaction: Interaction, pack: Text) -> Reply:
        return await change_pack(interaction, lambda edit: installing.without(edit.campaign.packs, pack))


@actions.NEW_ENTRY
async def _submit(interaction: Interaction, kind: str) -> Reply:
    answers = typed(interaction)
    await _gms_campaign(interaction)
    try:
        return await change_pack(interaction, lambda edit: forms.answered(edit.campaign.book, kind, answers))
    except RuleError as error:
        said = (f"> {q.label}: {escape(answers[name])}" for name, q in forms.FIELDS[kind].items() if answers.get(name))
        return Reply(lines(escape(str(error)), "Nothing was added. To copy into `/homebrew new`:", *said), private=True)
