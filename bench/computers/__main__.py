"""`python -m bench.computers`"""

import sys
from random import Random

from bench.computers import ladder, medals
from bench.harness.figures import conclude, heading
from game.dealing.shuffling import shuffled_to
from game.solver.difficulty import Level

SEED = 1  # Never tune on these deals, other than to set the computers' ratings.
DEALS = {Level.EASY: 500, Level.MEDIUM: 200, Level.HARD: 200}


def main() -> int:
    chance = Random(SEED)
    print(f"Dealing {sum(DEALS.values())} deals", file=sys.stderr, flush=True)
    deals = {level: [shuffled_to(level, chance) for _ in range(n)] for level, n in DEALS.items()}
    figures = []
    for title, measure in (("Races", ladder.figures), ("Provisional results", medals.figures)):
        found = measure(deals, chance)
        print(heading(title), *found, "", sep="\n", flush=True)
        figures += found
    return conclude(figures)


if __name__ == "__main__":
    sys.exit(main())
