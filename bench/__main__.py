"""Measures the site under scripted players: `python -m bench`. See docs/performance.md."""

import argparse
import json
import sys

from bench.figures import print_table
from bench.scenarios import HEADLINES, SCENARIOS, SETUPS, measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--full", action="store_true", help="every scenario on every setup")
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, help="these scenarios")
    parser.add_argument("--on", nargs="+", choices=SETUPS, help="these setups")
    options = parser.parse_args()
    summary: dict[str, float] = {}
    for name in options.on or (SETUPS if options.full else ["sqlite"]):
        setup, figures = SETUPS[name], []
        for scenario in options.only or (setup.in_full if options.full else HEADLINES):
            print(f"Measuring {scenario} on {name}", file=sys.stderr, flush=True)
            figures += measure(scenario, setup)
        print(f"\n{setup.title}")
        print_table(figures)
        prefix = "" if name == "sqlite" else f"{name}_"
        summary |= {prefix + figure.key: round(figure.measured, 2) for figure in figures}
        sys.stdout.flush()
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
