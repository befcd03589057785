"""The map: every chapter and step, as one player has them."""

from typing import NamedTuple

from journey.play.progress import JourneyProgress
from journey.steps.catalogue import Step, steps
from journey.steps.chapters import CHAPTERS, LAST_STEP, STEPS_PER_CHAPTER, Chapter
from journey.steps.goals import MOST_STARS


class Stop(NamedTuple):
    step: Step
    stars: int
    state: str  # won, passed-over, open or closed


class Stretch(NamedTuple):
    chapter: Chapter
    stops: list[Stop]

    @property
    def stars(self) -> int:
        return sum(stop.stars for stop in self.stops)


def context(progress: JourneyProgress) -> dict[str, object]:
    current = progress.current
    return {
        "stretches": [
            Stretch(chapter, [_stop(number, progress) for number in chapter.steps])
            for chapter in CHAPTERS
        ],
        "current": steps()[current],
        "may_pass_over": progress.may_pass_over(current),
        "has_arrived": progress.frontier > LAST_STEP,
        "stars": progress.total,
        "most_stars": MOST_STARS * LAST_STEP,
        "most_in_a_chapter": MOST_STARS * STEPS_PER_CHAPTER,
        "last": LAST_STEP,
    }


def _stop(number: int, progress: JourneyProgress) -> Stop:
    stars = progress.stars_at(number)
    if number < progress.frontier:
        state = "won" if stars else "passed-over"
    else:
        state = "open" if progress.has_opened(number) else "closed"
    return Stop(steps()[number], stars, state)
