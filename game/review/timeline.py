"""A game's timeline as SVG paths: where it could be won, and where the time went.

Step n is at x = n, and the bar between two steps is the time that the move between them took.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

from game.engine.story import Step
from game.review.recordings import Recording
from game.solver.coach import Grade

BAR_HEIGHT = 30
MOST_BARS = 200


class Timeline(NamedTuple):
    width: int
    cursor: int
    bars: str
    lost: str
    mistakes: str
    grades: dict[Grade, str]  # A dot for each choice.


def timeline(recording: Recording, cursor: int) -> Timeline:
    steps, judgements = recording.steps, recording.judgements
    lost, x = [], 0
    for can_win, run in groupby(each.can_win for each in judgements[1:] or judgements):
        length = len(list(run))
        if not can_win:
            lost.append(f"M{x} 32h{length}v8h-{length}z")
        x += length
    mistakes = [f"M{x} 2V40" for x, each in enumerate(judgements) if each.mistake]
    grades = {grade: "".join(f"M{x} 4v.01" for x in recording.graded(grade)) for grade in Grade}
    width = max(len(steps) - 1, 1)
    return Timeline(width, cursor, _bars(steps), "".join(lost), "".join(mistakes), grades)


def _bars(steps: Sequence[Step]) -> str:
    thinks = [later.ms - earlier.ms for earlier, later in pairwise(steps)]
    width = ceil(len(thinks) / MOST_BARS) or 1
    bars = {x: sum(thinks[x : x + width]) for x in range(0, len(thinks), width)}
    longest = max(bars.values(), default=0)
    return "".join(
        f"M{x} {BAR_HEIGHT}v-{BAR_HEIGHT * ms / longest:.1f}h{width * 0.8:g}V{BAR_HEIGHT}z"
        for x, ms in bars.items()
        if ms > 0
    )
