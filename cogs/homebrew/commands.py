"""/homebrew."""

import asyncio

import discord
from discord.ext import commands

from cogs.core import access, actions, choices
from cogs.core.answering import Text, command
from cogs.core.client import Interaction
from cogs.core.controls import TextBox, form, typed
from cogs.core.labels import autocomplete
from cogs.core.replies import File, Reply, defer
from cogs.core.text import bold, escape, file_name, lines
from cogs.homebrew import pasting, text
from cogs.homebrew.changing import change_pack
from rules.campaign import Campaign
from rules.content.installed import keys_of, label
from rules.errors import RuleError
from rules.homebrew import forms, installing, reading, writing

_ANSWER_LIMIT, _BLOCK_LIMIT = 200, 4000


def _suggest_packs(with_entries: bool) -> choices.Completer:
    async def complete(interaction: Interaction, typed: str) -> choices.Choices:
        roster = await access.read(interaction)
        packs = roster.campaign.packs.packs if access.is_gm(interaction, roster.rules) else {}
        glosses = {name: text.tally(keys_of(texts)) for name, texts in packs.items()}
        if with_entries:
            glosses |= {label(key): f"in {name}" for name, texts in packs.items() for key in keys_of(texts)}
        return choices.offer(choices.narrowed(typed, glosses))

    return complete


def _form(user_id: int, kind: str, campaign: Campaign) -> discord.ui.Modal:
    """A pasted stat block has a name in it, so a form that takes one requires nothing."""
    stats, layout = campaign.book.vocabulary.stats_example, campaign.game.pasted_layout if kind == "monster" else ""
    boxes = {
        name: TextBox(_ANSWER_LIMIT, hint=field.example or stats, label=field.label)
        for name, field in forms.FIELDS[kind].items()
    }
    if layout:
        boxes["block"] = TextBox(_BLOCK_LIMIT, hint=layout, label="Or paste a stat block", is_tall=True)
    else:
        boxes["name"] = boxes["name"]._replace(is_required=True)
    return form(f"New {kind}", actions.NEW_ENTRY.id(user_id, kind), **boxes)


class Homebrew(commands.GroupCog, name="homebrew", description="This campaign's own content"):
    @command("GM: add a pack of your own content, or update one.", file="A TOML file; /homebrew export has a starter")
    async def add(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        await access.campaign_for_gm(interaction)
        reading.check_size(file.size)
        await defer(interaction, private=True)
        pack = await asyncio.to_thread(reading.read_pack, await file.read())
        return await change_pack(interaction, lambda _: pack)

    @autocomplete(kind=choices.among(forms.KINDS))
    @command(
        "GM: make one monster, weapon or piece of goods, with a form or a pasted stat block.",
        kind="monster, weapon or goods",
        file="A text file with a stat block too long to paste",
    )
    async def new(
        self, interaction: Interaction, kind: Text, file: discord.Attachment | None = None
    ) -> discord.ui.Modal | Reply:
        campaign, kind = await access.campaign_for_gm(interaction), forms.KINDS.find(kind)
        if file is None:
            return _form(interaction.user.id, kind, campaign)
        if kind != "monster":
            raise RuleError("Only a monster is read from a file here. /homebrew add takes a pack of anything.")
        reading.check_size(file.size)
        await defer(interaction, private=True)
        return await pasting.preview(interaction, campaign, reading.decoded(await file.read()), "", ())

    @command("List this campaign's packs.", "list")
    async def show(self, interaction: Interaction) -> Reply:
        return text.pack_list((await access.campaign(interaction)).packs)

    @autocomplete(pack=_suggest_packs(with_entries=False))
    @command("GM: get a pack as a file, or a starter to fill in.", pack="Which; a starter if left out")
    async def export(self, interaction: Interaction, pack: Text | None = None) -> Reply:
        installed = (await access.campaign_for_gm(interaction)).packs
        if pack is None:
            said = "A starter, with one entry of each kind. Edit it, and give it to `/homebrew add`."
            return Reply(said, private=True, file=File("starter.toml", writing.STARTER))
        if (name := installing.pack_named(installed, pack)) is None:
            raise installing.not_found("pack", pack, installed.packs)
        data = await asyncio.to_thread(writing.write_pack, name, installed.packs[name])
        return Reply(f"{bold(name)}, ready for `/homebrew add`.", True, file=File(file_name(name, "toml"), data))

    @autocomplete(pack=_suggest_packs(with_entries=True))
    @command("GM: remove a pack or one entry. What is in use keeps working.", pack="A pack, or one entry of a pack")
    async def remove(self, interaction: Interaction, pack: Text) -> Reply:
        return await change_pack(interaction, lambda edit: installing.without(edit.campaign.packs, pack))


@actions.NEW_ENTRY
async def _submit(interaction: Interaction, kind: str) -> Reply:
    answers = typed(interaction)
    campaign, block = await access.campaign_for_gm(interaction), answers.pop("block", "")
    if len(block) >= _BLOCK_LIMIT:
        raise RuleError("That block filled the box, so its end is cut off. Give it to /homebrew new as a text file.")
    if block.strip():
        unused = [each.label for name, each in forms.FIELDS[kind].items() if name != "name" and answers.get(name)]
        return await pasting.preview(interaction, campaign, block, answers.get("name", ""), unused)
    try:
        return await change_pack(interaction, lambda edit: forms.answered(edit.campaign.book, kind, answers))
    except RuleError as error:
        said = (f"> {q.label}: {escape(answers[name])}" for name, q in forms.FIELDS[kind].items() if answers.get(name))
        return Reply(lines(escape(str(error)), "Nothing was added. To copy into `/homebrew new`:", *said), private=True)
