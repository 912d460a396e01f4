"""SimCord's page, served with page.js after its own script.

SimCord has no public way to add a script or to change a page's channel, so this file uses its private parts.
That is why pyproject.toml holds SimCord to one minor version.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import simcord
from simcord.preview import Preview
from simcord.preview._server import PreviewServer  # There is no public hook, hence the pin to one minor version.


class _PageServer(PreviewServer):
    async def _static(self, request: Any) -> Any:
        response = await super()._static(request)
        if request.path == "/app.js":
            response.text += Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        return response


def show_channel(
    preview: Preview, channel: simcord.ChannelHandle, members: Sequence[simcord.MemberActor], viewer_id: int
) -> None:
    """SimCord's page holds one channel. This swaps it for another, whose server has these `members`."""
    preview.channel, preview.viewers = channel, tuple(members)
    for page in preview._pages.values():
        page.viewer = preview._viewer(viewer_id)
        page.channel_id, page.window_end_id = channel.id, None
        page.target_id = preview._initial_target(page.viewer, channel.id)


def open_page(
    env: simcord.Env, channel: simcord.ChannelHandle, viewers: Sequence[simcord.MemberActor], port: int | None
) -> Preview:
    page = env.preview(channel, viewers=viewers, layout="channel", port=port)
    page._server = _PageServer(page, port or 0)
    return page
