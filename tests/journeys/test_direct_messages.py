"""A sheet by direct message, from the real process over sockets."""

import asyncio

from tests.support.hosting import ANA
from tests.support.limits import PATIENCE_SECONDS
from tests.support.pdf import pdf_pages
from tests.support.standin import Fault


async def test_a_sheet_arrives_by_dm_or_else_in_private(discord, process):
    await discord.ask(ANA, "seed", archetype="rogue", name="Vex")
    receipt = await discord.ask(ANA, "sheet", dm=True, format="pdf")
    assert receipt.private and "Sent you **Vex**" in receipt.text and not receipt.files
    channel, sent = await asyncio.wait_for(discord.posts.get(), PATIENCE_SECONDS)
    assert channel == ANA.user_id, "the stand-in gives a DM channel its user's id"
    assert "Sneak Attack" in pdf_pages(sent.files["vex.pdf"])[0]

    discord.faults.append(Fault(f"channels/{ANA.user_id}/messages", 403, 50007))
    instead = await discord.ask(ANA, "sheet", dm=True, format="pdf")
    assert instead.private and "direct messages are closed" in instead.text and "vex.pdf" in instead.files
    assert discord.posts.empty()
