"""Which kind each step is, and how hard."""

from journey.steps import STEPS_PER_CHAPTER, Kind, Measure

_LETTERS = {"d": Kind.DEAL, "g": Kind.GOAL, "o": Kind.OPEN, "p": Kind.PUZZLE}
# A chapter. The first four steps show all four kinds, and a short puzzle follows a long game.
_KINDS = [_LETTERS[letter] for letter in "dgpodgpdogpdgpodgpod"]
_MEASURES = (Measure.MOVES, Measure.PASSES, Measure.UNDOS, Measure.PAIRS)

# How often the casual player wins step 1 and step 200. Any later step is like the latter.
_FIRST_RATE, _LAST_RATE, _CLIMB = 0.98, 0.36, 200
# An open pyramid must punish play without a plan. A goal needs a deal that leaves room for it.
_OFFSETS = {Kind.DEAL: 0, Kind.GOAL: 0.05, Kind.OPEN: -0.1}


def kind_of(number: int) -> Kind:
    return _KINDS[(number - 1) % STEPS_PER_CHAPTER]


def nth_of_its_kind(number: int) -> int:
    """From 0, within its chapter."""
    return _KINDS[: (number - 1) % STEPS_PER_CHAPTER].count(kind_of(number))


def measure_of(number: int) -> Measure:
    """Of a goal step. They take turns."""
    earlier = sum(kind_of(each) is Kind.GOAL for each in range(1, number))
    return _MEASURES[earlier % len(_MEASURES)]


def progress(number: int) -> float:
    """From 0 to 1."""
    return min(1, (number - 1) / (_CLIMB - 1))


def win_rate_of(number: int) -> float:
    on_the_curve = _FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * progress(number)
    return min(_FIRST_RATE, on_the_curve + _OFFSETS[kind_of(number)])
