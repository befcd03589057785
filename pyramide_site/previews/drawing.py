"""Sets a picture's words beside its scene."""

from io import BytesIO

from PIL import ImageDraw

from pyramide_site.previews import lettering, scenes
from pyramide_site.previews.subjects import Picture

LEFT, WIDTH, MIDDLE = 64, 604, 268
ROOM = 440  # For all the words, from top to bottom.
SMALL, NAME, LARGE = range(54, 33, -4), range(66, 33, -4), range(200, 51, -8)
LEADING, GAP = 1.08, 16


def png(picture: Picture) -> bytes:
    scene = scenes.SCENES[picture.scene]
    image = scenes.painted(scene)
    pen = ImageDraw.Draw(image)

    def fit(text: str, sizes: range, height: int) -> list[tuple[int, str]]:
        shown = text and (lettering.drawable(text) or picture.stand_in)
        size, lines = lettering.fitted(shown, WIDTH, sizes, height)
        return [(size, line) for line in lines]

    above = fit(picture.above, NAME, 2 * NAME[-1])
    below = [row for line in picture.below.splitlines() for row in fit(line, SMALL, SMALL[0])]
    left_over = ROOM - 2 * GAP - _height(above + below)
    headline = fit(picture.headline, LARGE, min(250, int(left_over / LEADING)))
    blocks = [(above, scene.accent), (headline, scene.ink), (below, scene.accent)]
    top = MIDDLE - sum(_height(rows) + GAP for rows, _ in blocks if rows) / 2
    for rows, colour in blocks:
        for size, line in rows:
            pen.text((LEFT, top + 0.84 * size), line, colour, lettering.font(size), "ls")
            top += size * LEADING
        top += GAP if rows else 0
    pen.text((LEFT + 78, 598), "Pyramidekabale", scenes.PAPER, lettering.font(46), "ls")
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def _height(rows: list[tuple[int, str]]) -> float:
    return sum(size * LEADING for size, _ in rows)
