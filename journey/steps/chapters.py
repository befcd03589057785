"""The chapters, down the Nile from south to north. A new one goes at the end."""

from enum import StrEnum
from typing import NamedTuple

STEPS_PER_CHAPTER = 20


class Idea(StrEnum):
    """What a puzzle teaches."""

    PYRAMID_FIRST = "pyramid-first"
    KEEP_FOR_APEX = "keep-for-apex"
    SPARE_TO_DEEPER = "spare-to-deeper"
    COVERS_ITS_PARTNER = "covers-its-partner"
    WAIT = "wait"
    KEEP_FOR_COVERED = "keep-for-covered"
    DEEPER_PARTNER = "deeper-partner"
    LEAVE_THE_PAIR = "leave-the-pair"
    KEEP_AN_OPEN_CARD = "keep-an-open-card"
    DEADLOCK = "deadlock"


class Chapter(NamedTuple):
    number: int
    place: str  # Names its picture, and its title in `journey.display.words`.
    idea: Idea

    @property
    def steps(self) -> range:
        last = self.number * STEPS_PER_CHAPTER
        return range(last - STEPS_PER_CHAPTER + 1, last + 1)


CHAPTERS = (
    Chapter(1, "abu-simbel", Idea.PYRAMID_FIRST),
    Chapter(2, "philae", Idea.KEEP_FOR_APEX),
    Chapter(3, "kom-ombo", Idea.SPARE_TO_DEEPER),
    Chapter(4, "edfu", Idea.COVERS_ITS_PARTNER),
    Chapter(5, "luxor", Idea.WAIT),
    Chapter(6, "dendera", Idea.KEEP_FOR_COVERED),
    Chapter(7, "abydos", Idea.DEEPER_PARTNER),
    Chapter(8, "amarna", Idea.LEAVE_THE_PAIR),
    Chapter(9, "saqqara", Idea.KEEP_AN_OPEN_CARD),
    Chapter(10, "giza", Idea.DEADLOCK),
)
LAST_STEP = CHAPTERS[-1].steps[-1]


def chapter_of(step: int) -> Chapter:
    return CHAPTERS[(step - 1) // STEPS_PER_CHAPTER]
