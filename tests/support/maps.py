"""Making map files, and reading a fight's map at a table on SimCord."""

import base64
import io
import json

from PIL import Image

from tests.support.fighting import standing


def picture(size: tuple[int, int] = (400, 300), kind="PNG", colour="green", mode="RGB") -> bytes:
    Image.new(mode, size, colour).save(saved := io.BytesIO(), kind)
    return saved.getvalue()


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def vtt(size: tuple[int, int] = (12, 8), walls=(), doors=(), image=None, origin=(0, 0)) -> bytes:
    """A Universal VTT file. Each wall is a list of points, and each door is two."""
    [corner, extent] = points(origin, size)
    document = {
        "format": 0.3,
        "resolution": {"map_origin": corner, "map_size": extent, "pixels_per_grid": 64},
        "line_of_sight": [points(*each) for each in walls],
        "portals": [{"bounds": points(*each), "closed": True} for each in doors],
        "lights": [],
    }
    return json.dumps(document | ({"image": base64.b64encode(image).decode()} if image else {})).encode()


async def places(gm):
    return await standing(gm, "at")


async def arrange(gm, **squares):
    """`Goblin_1="B2"`."""
    for name, square in squares.items():
        assert f"is at {square}" in await gm("/map place", target=name.replace("_", " "), at=square)


async def drawn(message):
    """A message's picture, and its alt text."""
    [attachment] = message.attachments
    return await attachment.read(), attachment.description
