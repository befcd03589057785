import json

from journey.steps import Kind, Step
from tools.journey import deals, plan, puzzles
from tools.journey.dice import Dice

SEED = 13


def make_step(number: int, seed: int = SEED) -> Step:
    """Each step has dice of its own, so that none depends on another."""
    make = puzzles.make if plan.kind_of(number) is Kind.PUZZLE else deals.make
    return make(number, Dice(f"{seed}:{number}"))


def as_json(step: Step) -> str:
    """Its line in the steps' file."""
    return json.dumps({name: value for name, value in step._asdict().items() if value})
