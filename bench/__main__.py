"""Measures the site under scripted players: `python -m bench`. See docs/performance.md."""

import argparse
import json

from bench.figures import heading
from bench.scenarios import HEADLINES, SCENARIOS, SETUPS, measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--full", action="store_true", help="every scenario on every setup")
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, help="these scenarios")
    parser.add_argument("--on", nargs="+", choices=SETUPS, help="these setups")
    options = parser.parse_args()
    summary: dict[str, float] = {}
    for name in options.on or (SETUPS if options.full else ["sqlite"]):
        setup, prefix = SETUPS[name], "" if name == "sqlite" else f"{name}_"
        print(heading(setup.title), flush=True)
        for scenario in options.only or (setup.in_full if options.full else HEADLINES):
            figures = measure(scenario, setup)
            print(*figures, sep="\n", flush=True)
            summary |= {prefix + figure.key: round(figure.measured, 2) for figure in figures}
        print()
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
