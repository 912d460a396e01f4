"""Painting a map. It runs in a worker, and paints only what its `Drawing` holds."""

import base64
import io
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from cogs.maps.files import jpeg
from rules.engine.grid.squares import NOWHERE, Region, Space, Square, column_name
from rules.engine.grid.terrain import Barriers, Terrain

MAX_BYTES = 490_000
_WIDTH, _LARGEST_SQUARE, _SMALLEST_SQUARE = 1080, 80, 22
_SMOOTH = 3
"""A token is drawn so many times too large, since Pillow does not smooth edges."""
_FRAME, _FOG, _FLOOR, _OTHER_FLOOR = "#1e1f24", "#2b2d35", "#e6dcc3", "#dfd4b8"
_WALL, _DOOR, _TURN = "#5b606e", "#c9822b", "#ffd43b"
_PARTY, _FOE, _HIDDEN, _DOWN = "#1c5fd1", "#c22a2a", "#7443b8", "#62656d"
_ZONE, _AIMED, _WALKABLE = (134, 72, 220), (255, 110, 10), (40, 150, 240)


class Token(NamedTuple):
    space: Space
    label: str
    is_foe: bool
    health: float
    """From 0 to 1."""
    has_turn: bool = False
    hidden: bool = False


class Window(NamedTuple):
    """The part of a map that is drawn."""

    corner: Square
    width: int
    height: int


class Drawing(NamedTuple):
    terrain: Terrain
    picture: str
    """The id of the stored one, if it has one."""
    window: Window
    seen: Region
    in_view: Region
    tokens: tuple[Token, ...]
    zones: tuple[Region, ...] = ()
    aimed: Region = NOWHERE
    walkable: Region = NOWHERE


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=128)
def _sprite(token: Token, pixels: int) -> Image.Image:
    """The party's are round, and foes' are square. The one whose turn it is has a yellow ring."""
    whole, one = pixels * token.space.side * _SMOOTH, pixels * _SMOOTH
    image = Image.new("RGBA", (whole, whole))
    pen = ImageDraw.Draw(image)

    def shape(inset: float, fill: str) -> None:
        edge = one * (inset + 0.02 * token.is_foe)
        radius = one * (0.2 - inset) if token.is_foe else whole / 2
        pen.rounded_rectangle((edge, edge, whole - edge, whole - edge), radius, fill)

    shape(0, "#101114")
    shape(0.025, _TURN if token.has_turn else "white")
    colour = _DOWN if not token.health else _HIDDEN if token.hidden else _FOE if token.is_foe else _PARTY
    shape(0.125 if token.has_turn else 0.07, colour)
    size = int(whole * 0.52)
    while size > 8 and pen.textlength(token.label, _font(size)) > whole * 0.72:
        size -= 1 + size // 20
    pen.text((whole / 2, whole * 0.47), token.label, "white", _font(size), "mm", stroke_width=size / 45)
    if not token.health:
        pen.line((whole * 0.2, whole * 0.8, whole * 0.8, whole * 0.2), "#101114", one // 14)
    elif token.health < 1:
        left, right, top, edge = whole * 0.1, whole * 0.9, whole - one * 0.22, one * 0.03
        pen.rounded_rectangle((left - edge, top - edge, right + edge, whole - 1), edge * 2, "#101114")
        bar = (left, top, left + (right - left) * max(token.health, 0.08), whole - edge - 1)
        pen.rounded_rectangle(bar, edge, "#51cf66" if token.health > 0.5 else "#ff922b")
    return image.reduce(_SMOOTH)


class _Canvas:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.terrain, self.window = drawing, drawing.terrain, drawing.window
        longest = max(self.window.width, self.window.height)
        self.pixels = min(_LARGEST_SQUARE, max(_SMALLEST_SQUARE, _WIDTH // longest))
        self.shown = Region.box(*self.window)
        self.image = Image.new("RGB", (self.window.width * self.pixels, self.window.height * self.pixels), _FLOOR)
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def corner(self, square: Square) -> tuple[int, int]:
        return (square.x - self.window.corner.x) * self.pixels, (square.y - self.window.corner.y) * self.pixels

    def boxes(self, region: Region, inset: float = 0) -> Iterator[tuple[float, float, float, float]]:
        edge = inset * self.pixels
        for x, y in map(self.corner, region & self.shown):
            yield x + edge, y + edge, x + self.pixels - 1 - edge, y + self.pixels - 1 - edge

    def fill(self, region: Region, colour: str | tuple[int, ...]) -> None:
        for box in self.boxes(region):
            self.pen.rectangle(box, colour)

    def sides(self, barriers: Barriers, colour: str | tuple[int, ...], thick: float, short: float = 0) -> None:
        """Each falls `short` of its square's corners."""
        half, near = max(1, thick * self.pixels / 2), self.shown.grown()
        start = short * self.pixels if short else -half
        for x, y in map(self.corner, barriers.left & near):
            self.pen.rectangle((x - half, y + start, x + half - 1, y + self.pixels - start - 1), colour)
        for x, y in map(self.corner, barriers.top & near):
            self.pen.rectangle((x + start, y - half, x + self.pixels - start - 1, y + half - 1), colour)

    def ground(self, picture: str) -> None:
        (left, top), width, height = self.window
        if picture:
            whole = Image.open(io.BytesIO(base64.b64decode(picture)))
            whole.draft("RGB", (self.terrain.width * self.pixels, self.terrain.height * self.pixels))
            scale = whole.width / self.terrain.width
            part = (left * scale, top * scale, (left + width) * scale, min((top + height) * scale, whole.height))
            self.image.paste(whole.resize(self.image.size, Image.Resampling.BILINEAR, part))
        else:
            self.fill(Region.of(each for each in self.shown if (each.x + each.y) % 2), _OTHER_FLOOR)
        for offset, colour in ((0, (0, 0, 0, 85)), (1, (255, 255, 255, 55))):
            for x in range(offset, self.image.width, self.pixels):
                self.pen.line((x, 0, x, self.image.height), colour)
            for y in range(offset, self.image.height, self.pixels):
                self.pen.line((0, y, self.image.width, y), colour)

    def marks(self) -> None:
        pen, terrain, line = self.pen, self.terrain, max(2, self.pixels // 18)
        self.fill(terrain.difficult, (96, 128, 56, 90))
        for left, top, right, bottom in self.boxes(terrain.difficult, 0.22):
            middle = (left + right) / 2
            for x, y in ((left, top + line * 3), (middle, bottom)):
                pen.line((x, y, x + (middle - left) / 2, y - line * 3, x + middle - left, y), "#42591f", line)
        for box in self.boxes(terrain.cover, 0.16):
            pen.rectangle(box, "#b08d57", "#5d4421", line)
            pen.line(box, "#5d4421", line)
            pen.line((box[0], box[3], box[2], box[1]), "#5d4421", line)
        self.fill(terrain.dark, (16, 14, 48, 165))

    def area(self, region: Region, colour: tuple[int, int, int]) -> None:
        self.fill(region, (*colour, 95))
        self.sides(Barriers.around(region) - Barriers.within(region), colour, 0.07)

    def barriers(self, has_picture: bool) -> None:
        """Those that touch what has been seen."""
        seen, terrain = self.drawing.seen, self.terrain
        known = Barriers.around(seen).but(filled=seen.grown())
        walls, doors, opened = (each & known for each in (terrain.walls, terrain.doors, terrain.open_doors))
        self.fill(walls.filled, _WALL)
        faces = (Barriers.around(walls.filled) - Barriers.within(walls.filled)) & Barriers.around(seen - walls.filled)
        self.sides(faces, "#15161a", 0.06)
        self.sides(walls, (12, 12, 16, 230) if has_picture else "#15161a", 0.08 if has_picture else 0.14)
        for thick, short, colour in ((0.3, 0.04, "#15161a"), (0.2, 0.09, _DOOR)):
            self.sides(doors, colour, thick, short)
        self.sides(opened, _DOOR, 0.06, 0.1)
        for box in self.boxes(opened.filled, 0.06):
            self.pen.rectangle(box, None, _DOOR, max(2, self.pixels // 14))
        for left, top, right, bottom in self.boxes(doors.filled, 0.06):
            self.pen.rectangle((left, top, right, bottom), _DOOR, "#15161a", max(2, self.pixels // 16))
            self.pen.circle((right - self.pixels * 0.22, (top + bottom) / 2), self.pixels * 0.07, "#15161a")

    def tokens(self) -> None:
        for token in sorted(self.drawing.tokens, key=lambda each: each.health > 0):
            sprite = _sprite(token._replace(space=Space(Square(0, 0), token.space.side)), self.pixels)
            self.image.paste(sprite, self.corner(token.space.corner), sprite)

    def framed(self) -> Image.Image:
        """With the names of the columns above and below, and the numbers of the rows at each side."""
        (left, top), width, height = self.window
        size = min(30, int(self.pixels * (0.6 if left + width <= 26 else 0.52)))
        edge, font = int(size * 1.6), _font(size)
        image = Image.new("RGB", (self.image.width + 2 * edge, self.image.height + 2 * edge), _FRAME)
        image.paste(self.image, (edge, edge))
        pen = ImageDraw.Draw(image)
        for n in range(width):
            for y in (edge / 2, image.height - edge / 2):
                pen.text((edge + (n + 0.5) * self.pixels, y), column_name(left + n), "white", font, "mm")
        for n in range(height):
            for x in (edge / 2, image.width - edge / 2):
                pen.text((x, edge + (n + 0.5) * self.pixels), str(top + n + 1), "white", font, "mm")
        return image


def draw(drawing: Drawing, picture: str) -> bytes:
    """A JPEG. `picture` is the stored one, or nothing."""
    canvas = _Canvas(drawing)
    canvas.ground(picture)
    canvas.marks()
    for zone in drawing.zones:
        canvas.area(zone & drawing.seen, _ZONE)
    canvas.fill(drawing.seen - drawing.in_view, (24, 26, 34, 105))
    canvas.fill(canvas.shown - drawing.seen, _FOG)
    canvas.barriers(bool(picture))
    canvas.area(drawing.aimed & drawing.seen, _AIMED)
    canvas.area(drawing.walkable & drawing.seen, _WALKABLE)
    canvas.tokens()
    return jpeg(canvas.framed(), MAX_BYTES)
