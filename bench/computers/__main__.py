"""`python -m bench.computers`"""

import sys
from argparse import ArgumentParser
from copy import copy
from random import Random

from bench.computers import ladder, leagues, medals, times
from bench.computers.sample import Sample
from bench.harness.figures import conclude, heading
from game.dealing.shuffling import shuffled_to
from game.solver.difficulty import Level

SEED = 1  # Never tune on these deals, other than to set the computers' ratings.
DEALS = {Level.EASY: 500, Level.MEDIUM: 200, Level.HARD: 200}
PARTS = {
    "races": ladder.figures,
    "times": times.figures,
    "provisional": medals.figures,
    "leagues": leagues.figures,
}


def main() -> int:
    parser = ArgumentParser(prog="python -m bench.computers")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--deals", type=int, help="of each level, for a rough run; at least 20")
    options = parser.parse_args()
    if options.deals is not None and options.deals < ladder.RACES:
        parser.error(f"--deals must be at least {ladder.RACES}")
    chance = Random(SEED)
    counts = {level: options.deals or count for level, count in DEALS.items()}
    print(f"Dealing {sum(counts.values())} deals", file=sys.stderr, flush=True)
    deals = {level: [shuffled_to(level, chance) for _ in range(n)] for level, n in counts.items()}
    sample, figures = Sample(deals, SEED), []
    for part in options.only:
        found = PARTS[part](sample, copy(chance))  # So that it gives the same when run alone.
        print(heading(part.capitalize()), *found, "", sep="\n", flush=True)
        figures += found
    return conclude(figures)


if __name__ == "__main__":
    sys.exit(main())
