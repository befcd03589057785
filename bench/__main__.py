"""Measures the site under scripted players: `python -m bench`. See docs/performance.md."""

import argparse
import json

from bench.harness.figures import heading
from bench.scenarios import SCENARIOS, SETUPS, plan


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--full", action="store_true", help="every scenario on every setup")
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, help="these scenarios")
    parser.add_argument("--on", nargs="+", choices=SETUPS, help="these setups")
    parser.add_argument(
        "--server",
        choices=("daphne", "uvicorn"),
        default="daphne",
        help="for every scenario but `servers`, which runs both (default: daphne)",
    )
    options = parser.parse_args()
    summary: dict[str, float] = {}
    for name, scenarios in plan(options.only or [], options.on or [], full=options.full).items():
        setup, prefix = SETUPS[name], "" if name == "sqlite" else f"{name}_"
        print(heading(setup.title), flush=True)
        for scenario in scenarios:
            figures = SCENARIOS[scenario](setup.stack._replace(server=options.server))
            print(*figures, sep="\n", flush=True)
            summary |= {prefix + figure.key: round(figure.measured, 2) for figure in figures}
        print()
    print(json.dumps(summary), flush=True)


if __name__ == "__main__":
    main()
