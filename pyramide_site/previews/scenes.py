"""The artwork, in the site's colours. Every card lies face down, so no deal is hinted at."""

from collections.abc import Callable, Iterable
from functools import partial
from math import cos, radians, sin
from typing import NamedTuple

from PIL import Image, ImageDraw

from pyramide_site.previews.subjects import SIZE

PAPER, SAND, DUNE, GOLD, PALE_GOLD = "#fffaf0", "#f3ead6", "#e3d3b1", "#d9a036", "#efc069"
NIGHT, DEEP, TEAL, SEA, MINT = "#0a1d24", "#0f444c", "#14545c", "#2b7479", "#8fbab0"
RED, RUST, OCHRE = "#b8322a", "#8f2620", "#b07c1e"
X = 945  # The middle of the artwork.
FINE = 3  # Pillow's shapes have jagged edges, so they are drawn larger and shrunk.

Point = tuple[float, float]


class Pen(NamedTuple):
    """Draws around an origin, scaled, and turned clockwise by some degrees."""

    draw: ImageDraw.ImageDraw
    x: float = 0
    y: float = 0
    scale: float = FINE
    turn: float = 0

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0) -> "Pen":
        return Pen(self.draw, *self._placed(x, y), self.scale * scale, self.turn + turn)

    def shape(self, colour: str, *points: Point) -> None:
        self.draw.polygon([self._placed(*each) for each in points], colour)

    def disc(self, colour: str, x: float, y: float, radius: float) -> None:
        self.draw.circle(self._placed(x, y), radius * self.scale, colour)

    def box(self, colour: str, x: float, y: float, wide: float, high: float, r: float = 0) -> None:
        """Around its middle, with round corners."""
        dx, dy = wide / 2 - r, high / 2 - r
        corners = enumerate([(dx, dy), (-dx, dy), (-dx, -dy), (dx, -dy)])
        arcs = (_arc(x + a, y + b, r, r, 90 * n, 90 * n + 90) for n, (a, b) in corners)
        self.shape(colour, *(point for arc in arcs for point in arc))

    def _placed(self, x: float, y: float) -> Point:
        c, s = self.scale * cos(radians(self.turn)), self.scale * sin(radians(self.turn))
        return self.x + x * c - y * s, self.y + x * s + y * c


def _arc(x: float, y: float, rx: float, ry: float, first: int, last: int) -> list[Point]:
    angles = map(radians, range(first, last + 1, 6))
    return [(x + rx * cos(each), y + ry * sin(each)) for each in angles]


def _dune(pen: Pen, colour: str, xs: Iterable[int], y: float, wave: Point, floor: float) -> None:
    height, length = wave
    crest = [(x, y + height * sin(x / length)) for x in xs]
    pen.shape(colour, *crest, (crest[-1][0], floor), (crest[0][0], floor))


def _pyramid(pen: Pen, lit: str, shade: str) -> None:
    """100 high, standing on the origin."""
    pen.shape(lit, (-82, 0), (0, -100), (82, 0))
    pen.shape(shade, (22, 0), (0, -100), (82, 0))


def _card(pen: Pen) -> None:
    """The usual back, 100 by 140."""
    pen.box("#b9ab8c", 0, 0.6, 102.4, 143, 9)
    pen.box(PAPER, 0, 0, 100, 140, 8)
    pen.box(TEAL, 0, 0, 90, 130, 4.5)
    pen.disc(GOLD, 20, -44, 10)
    _pyramid(pen.at(-7, -10, 0.41), MINT, "#4f9490")
    across = range(-45, 46, 5)
    _dune(pen, SEA, across, -16, (3, -17), 30)
    _dune(pen, "#206870", across, 5, (4, 15), 40)
    _dune(pen, TEAL, across, 23, (4, -16), 55)
    _dune(pen, DEEP, across, 44, (4, 15), 60)
    pen.box(DEEP, 0, 58, 90, 14, 4.5)


def _sparkle(pen: Pen, colour: str, x: float, y: float, size: float) -> None:
    for turn in range(0, 360, 90):
        pen.at(x, y, size, turn).shape(colour, (0, -1), (0.22, -0.22), (0, 0.1), (-0.22, -0.22))


def _rays(pen: Pen, colour: str, reach: float) -> None:
    for turn in range(0, 360, 20):
        pen.at(0, 0, reach, turn).shape(colour, (0, 0), *_arc(0, 0, 1, 1, 0, 12))


def _daily(pen: Pen) -> None:
    pen.disc("#f0d9a2", X, 300, 250)
    pen.disc(GOLD, X, 300, 215)
    for row in range(4):
        for place in range(row + 1):
            _card(pen.at(X + (place - row / 2) * 114, 150 + row * 104, 1.05))


def _medal(face: str, rim: str, light: str, pen: Pen) -> None:
    _rays(pen.at(X, 310), "#16383f", 255)
    pen.shape(RUST, (X + 150, 0), (X + 50, 0), (X - 45, 190), (X + 45, 190))
    pen.shape(RED, (X - 150, 0), (X - 50, 0), (X + 45, 190), (X - 45, 190))
    pen.shape(PAPER, (X - 110, 0), (X - 90, 0), (X + 10, 190), (X - 10, 190))
    for colour, radius in ((rim, 172), (face, 162), (light, 142), (rim, 136), (face, 132)):
        pen.disc(colour, X, 320, radius)
    pen.disc(light, X + 52, 270, 30)
    _pyramid(pen.at(X, 382, 1.25), PAPER, rim)
    for x, y, size in ((748, 150, 22), (1140, 190, 30), (1120, 460, 18), (765, 450, 14)):
        _sparkle(pen, PALE_GOLD, x, y, size)


def _challenge(pen: Pen) -> None:
    _rays(pen.at(X, 290), "#a52c25", 255)
    _card(pen.at(X - 92, 235, 1.95, -13))
    _card(pen.at(X + 92, 235, 1.95, 13))
    watch = pen.at(X, 425)
    watch.box(OCHRE, 0, -125, 26, 40)
    watch.box(PALE_GOLD, 0, -146, 62, 24, 8)
    watch.at(0, 0, turn=42).box(PALE_GOLD, 0, -126, 30, 28, 6)
    for colour, radius in ((OCHRE, 120), (PALE_GOLD, 115), (PAPER, 96)):
        watch.disc(colour, 0, 0, radius)
    watch.shape("#f0d9a2", (0, 0), *_arc(0, 0, 96, 96, -90, -30))
    for turn in range(0, 360, 30):
        watch.at(0, 0, turn=turn).box(TEAL, 0, -80, 6, 16, 2)
    watch.at(0, 0, turn=60).shape(RED, (-9, 14), (0, -78), (9, 14))
    watch.disc(TEAL, 0, 0, 13)


def _club(pen: Pen) -> None:
    pen.disc("#f0d9a2", X, 340, 235)
    for turn in (-36, -18, 0, 18, 36):
        _card(pen.at(X, 480, turn=turn).at(0, -215, 1.3))
    friends = ((-150, 0.9, RED, "#e9b98f"), (150, 0.9, SEA, "#a8714a"), (0, 1.1, GOLD, "#f2cba6"))
    for x, size, clothes, skin in friends:
        friend = pen.at(X + x, 560, size)
        friend.box(clothes, 0, -35, 160, 170, 72)
        friend.disc("#3b2a22", 0, -172, 52)
        friend.disc(skin, 0, -158, 45)
        friend.shape("#3b2a22", *_arc(0, -176, 48, 34, 180, 360))
        for eye in (-16, 16):
            friend.disc(NIGHT, eye, -160, 4.5)
        friend.shape(RUST, *_arc(0, -143, 15, 13, 0, 180))
    for number, colour in enumerate((TEAL, RED, GOLD, SEA) * 3):
        flag = pen.at(X + 60, -580, turn=31 - number * 6.1).at(0, 620)
        flag.box(TEAL, 0, 0, 68, 3)
        flag.shape(colour, (-27, 0), (27, 0), (0, 56))


def _tournament(pen: Pen) -> None:
    _rays(pen.at(X, 270), "#1c636b", 255)
    for x, top, colour in ((-150, 455, MINT), (150, 480, MINT), (0, 415, PAPER)):
        pen.box(colour, X + x, top + 80, 160, 160, 10)
    cup = pen.at(X, 415)
    for side in (-1, 1):
        outer, inner = _arc(108, -245, 62, 66, -90, 120), _arc(108, -245, 42, 46, -90, 120)
        cup.shape(GOLD, *((side * x, y) for x, y in outer + inner[::-1]))
    cup.shape(GOLD, (-16, -130), (16, -130), (22, -60), (56, -30), (-56, -30), (-22, -60))
    cup.box(OCHRE, 0, -17, 136, 34, 6)
    cup.shape(PALE_GOLD, *_arc(0, -320, 122, 210, 0, 180))
    cup.shape(GOLD, *_arc(0, -320, 122, 210, 0, 90), *_arc(0, -320, 78, 210, 0, 90)[::-1])
    cup.box("#f7dc9c", 0, -322, 264, 22, 11)
    _pyramid(cup.at(-4, -200, 0.74), PAPER, TEAL)
    _sparkle(pen, GOLD, X, 474, 34)
    scraps = ((745, 90), (800, 42), (1105, 50), (1160, 130), (1140, 320), (755, 310), (1090, 385))
    for number, (x, y) in enumerate(scraps):
        pen.at(x, y, turn=number * 50).box((PALE_GOLD, "#e8705f", PAPER)[number % 3], 0, 0, 26, 13)


class Scene(NamedTuple):
    paint: Callable[[Pen], None]
    sky: str
    far: str
    ground: str
    ink: str
    accent: str


def _with_medal(face: str, rim: str, light: str) -> Scene:
    return Scene(partial(_medal, face, rim, light), "#0f2a30", DEEP, TEAL, PAPER, PALE_GOLD)


SCENES = {
    "daily": Scene(_daily, SAND, DUNE, TEAL, TEAL, RUST),
    "gold": _with_medal("#e9b949", "#8a6410", "#f7dc9c"),
    "silver": _with_medal("#ccd3d4", "#76858a", "#eef2f2"),
    "bronze": _with_medal("#dea57b", "#8c5a36", "#f1cdb0"),
    "challenge": Scene(_challenge, RUST, "#78201b", "#0f2a30", PAPER, "#f7dc9c"),
    "club": Scene(_club, PAPER, DUNE, TEAL, TEAL, RUST),
    "tournament": Scene(_tournament, TEAL, DEEP, NIGHT, PAPER, PALE_GOLD),
}


def painted(scene: Scene) -> Image.Image:
    width, height = SIZE
    image = Image.new("RGB", (width * FINE, height * FINE), scene.sky)
    pen, across = Pen(ImageDraw.Draw(image)), range(0, width + 1, 10)
    _dune(pen, scene.far, across, 512, (14, 130), height)
    scene.paint(pen)
    _dune(pen, scene.ground, across, 538, (12, -190), height)
    _pyramid(pen.at(96, 599, 0.4), PALE_GOLD, OCHRE)
    return image.reduce(FINE)
