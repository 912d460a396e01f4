"""Reading a picture or a Universal VTT file into a map. It runs in a worker, and imports little so as to start fast."""

import base64
import io
import math
import warnings
from itertools import pairwise
from typing import Annotated, NamedTuple

from PIL import Image, ImageOps
from pydantic import Base64Bytes, BaseModel, Field, ValidationError

from rules.engine.grid.squares import checked_size
from rules.engine.grid.terrain import Barriers, Line, Terrain, doorway
from rules.errors import RuleError

MAX_BYTES, MAX_PIXELS, MAX_SEGMENTS = 50_000_000, 100_000_000, 20_000
MAX_STORED = 2_000_000
"""Characters of a reduced picture, in base64."""
_FORMATS = ("PNG", "JPEG", "WEBP")
_PIXELS_A_SQUARE, _LONGEST_SIDE = 64, 2400
_MOST_VALUES = 20 * MAX_SEGMENTS
"""In a file's JSON. A file with more would take too much memory to parse."""
_MOST_CROSSED = 400_000
"""Squares that all of a file's walls pass."""
_NO_MAP = "That file is not a map. Use a PNG, JPEG or WebP picture, or a Universal VTT file such as a .dd2vtt."
_Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]


class ReadMap(NamedTuple):
    terrain: Terrain
    picture: str
    """A JPEG in base64, or nothing."""


class _VttPoint(BaseModel):
    x: _Coordinate
    y: _Coordinate


class _VttResolution(BaseModel):
    map_origin: _VttPoint = _VttPoint(x=0, y=0)
    map_size: _VttPoint


class _VttPortal(BaseModel):
    bounds: list[_VttPoint] = Field(min_length=2)
    closed: bool = True


class _VttFile(BaseModel):
    """Its points are in squares, counted from the whole drawing of which the map may be a part."""

    resolution: _VttResolution
    line_of_sight: list[list[_VttPoint]] | None = None
    objects_line_of_sight: list[list[_VttPoint]] | None = None
    portals: list[_VttPortal] | None = None
    image: Base64Bytes | None = None

    def lines(self, points: list[_VttPoint]) -> list[Line]:
        origin = self.resolution.map_origin
        return list(pairwise((each.x - origin.x, each.y - origin.y) for each in points))


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RuleError(f"A map's file can have {MAX_BYTES // 10**6} MB, and that one has {size / 10**6:.1f} MB.")


def jpeg(image: Image.Image, most: int) -> bytes:
    """At the best quality that takes no more than so many bytes."""
    for quality in (85, 70, 50, 30, 10):
        image.save(saved := io.BytesIO(), "JPEG", quality=quality, subsampling=0 if quality > 50 else 2)
        if saved.tell() <= most:
            break
    return saved.getvalue()


def _opened(data: bytes) -> Image.Image:
    """Only its header is read."""
    too_large = RuleError(f"A map's picture can have {MAX_PIXELS // 10**6} megapixels, and that one has more.")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError):
        raise RuleError(_NO_MAP) from None
    if image.width * image.height > MAX_PIXELS:
        raise too_large
    return image


def _reduced(data: bytes, terrain: Terrain) -> str:
    """Stretched to the map's squares."""
    pixels = min(_PIXELS_A_SQUARE, _LONGEST_SIDE // max(terrain.width, terrain.height))
    size, image = (terrain.width * pixels, terrain.height * pixels), _opened(data)
    try:
        _opened(data).verify()  # A PNG that is cut short shows here, before any of it is decoded.
        image.draft("RGB", size)
        image.load()
        if image.width * image.height > 4 * _LONGEST_SIDE**2:  # Any other way would first copy it whole.
            times = math.ceil(max(image.size) / _LONGEST_SIDE)
            image = image.reduce(times) if image.mode == "RGB" else image.resize(size, Image.Resampling.NEAREST)
        if image.mode == "I;16":  # Pillow would clip its 16 bits to white.
            image = image.point(lambda grey: grey / 256)
        small = ImageOps.exif_transpose(image).convert("RGBA").resize(size, reducing_gap=2)
    except (OSError, ValueError, SyntaxError):
        raise RuleError("That picture is damaged, or was cut short. Export it again.") from None
    flat = Image.new("RGB", size, "#23252b")
    flat.paste(small, mask=small)
    return base64.b64encode(jpeg(flat, MAX_STORED * 3 // 4)).decode()


def _universal_vtt(data: bytes) -> ReadMap:
    too_many = RuleError(f"A map can have {MAX_SEGMENTS:,} wall segments, and that one has more, or far longer ones.")
    if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_VALUES:
        raise too_many if b'"line_of_sight"' in data else RuleError(_NO_MAP)
    try:
        file = _VttFile.model_validate_json(data)
    except ValidationError as error:
        place = error.errors(include_input=False)[0]["loc"]
        cause = f"its {place[0]} is missing or wrong" if place else "it is cut short, or is not JSON"
        raise RuleError(f"That cannot be read as a Universal VTT file: {cause}. Export it again.") from None
    width, height = checked_size(round(file.resolution.map_size.x), round(file.resolution.map_size.y))
    chains = [*(file.line_of_sight or ()), *(file.objects_line_of_sight or ())]
    walls = [line for chain in chains for line in file.lines(chain)]
    doors = [(each.closed, file.lines([each.bounds[0], each.bounds[-1]])[0]) for each in file.portals or ()]
    every = [*walls, *(line for _, line in doors)]
    crossed = sum(min(abs(x2 - x1), width) + min(abs(y2 - y1), height) for (x1, y1), (x2, y2) in every)
    if len(every) > MAX_SEGMENTS or crossed > _MOST_CROSSED:
        raise too_many
    terrain = Terrain(width=width, height=height)
    shut, opened = (
        Barriers.along((doorway(line) for closed, line in doors if closed == wanted), terrain.whole)
        for wanted in (True, False)
    )
    terrain = terrain.but(
        walls=Barriers.along(walls, terrain.whole) - shut - opened, doors=shut, open_doors=opened - shut
    )
    return ReadMap(terrain, _reduced(file.image, terrain) if file.image else "")


def read_map(data: bytes, size: tuple[int, int] | None) -> ReadMap:
    """`size` is a picture's squares. A Universal VTT file gives its own."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    if data[:100].lstrip().startswith(b"{"):
        return _universal_vtt(data)
    _opened(data)
    if size is None:
        raise RuleError("Say how many squares the picture has across and down, as in size:20x15")
    terrain = Terrain(width=size[0], height=size[1])
    return ReadMap(terrain, _reduced(data, terrain))
