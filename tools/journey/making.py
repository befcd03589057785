from journey.steps.catalogue import Kind, Step
from tools.journey import deals, plan, puzzles
from tools.journey.dice import Dice

SEED = 13


def make_step(number: int, seed: int = SEED) -> Step:
    """Each step has dice of its own, so that none depends on another."""
    make = puzzles.make if plan.kind_of(number) is Kind.PUZZLE else deals.make
    return make(number, Dice(f"{seed}:{number}"))
