"""Writes the steps that the file lacks. It never changes one that is there."""

from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from journey import steps
from journey.steps import LAST_STEP
from tools.journey.making import SEED, as_json, make_step


def main() -> None:
    parser = ArgumentParser(prog="python -m tools.journey", description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--file", type=Path, default=steps.FILE)
    parser.add_argument("--last", type=int, default=LAST_STEP, help="the step to stop after")
    options = parser.parse_args()
    if not 1 <= options.last <= LAST_STEP:
        parser.error(f"the chapters hold steps 1 to {LAST_STEP}")
    with options.file.open("a+", encoding="utf-8", newline="\n") as file:
        file.seek(0)
        numbers = range(len(file.readlines()) + 1, options.last + 1)
        with ProcessPoolExecutor() as pool:
            for step in pool.map(partial(make_step, seed=options.seed), numbers):
                print(as_json(step), file=file, flush=True)
    print(f"Added {len(numbers)} steps to {options.file}.")


if __name__ == "__main__":
    main()
