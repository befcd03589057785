"""Measures the site under scripted players: `python -m bench`. See docs/performance.md."""

import argparse
import json

from bench.harness.figures import heading
from bench.harness.releases import OLDEST, checked_out
from bench.scenarios import COMPARABLE, SCENARIOS, SETUPS, comparisons, plan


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
    parser.add_argument("--against", metavar="COMMIT", help=f"compare with one from {OLDEST} on")
    parser.add_argument("--rounds", type=_positive, default=1, help="report the median of so many")
    parser.add_argument("--players", type=_positive, help="for the daily, the crowds and midnight")
    parser.add_argument(
        "--pace", type=_positive, default=700, metavar="MS", help="between a daily's moves"
    )
    options = parser.parse_args()
    only, other = options.only or [], None
    if options.against:
        if options.full or not set(only) <= {*COMPARABLE, "new-daily"}:
            parser.error(f"--against takes only {', '.join(COMPARABLE)} and new-daily.")
        try:
            only, other = only or COMPARABLE, checked_out(options.against)
        except ValueError as error:
            parser.error(str(error))
    summary: dict[str, float] = {}
    for name, scenarios in plan(only, options.on or [], full=options.full).items():
        setup, prefix = SETUPS[name], "" if name == "sqlite" else f"{name}_"
        stack = setup.stack._replace(
            server=options.server, players=options.players, pace_s=options.pace / 1000
        )
        if other:
            print(f"{setup.title:<58}{'This tree':>10}{other.commit[:7]:>10}{'Ratio':>12}  Target")
        else:
            print(heading(setup.title), flush=True)
        for scenario in scenarios:
            if other:
                rows = comparisons.against(SCENARIOS[scenario], stack, other, options.rounds)
                print(*rows, sep="\n", flush=True)
                figures = [row.figure for row in rows]
                summary |= {f"{prefix}{r.figure.key}_before": round(r.theirs, 2) for r in rows}
            else:
                figures = comparisons.repeated(SCENARIOS[scenario], stack, options.rounds)
                print(*figures, sep="\n", flush=True)
            summary |= {prefix + figure.key: round(figure.measured, 2) for figure in figures}
        print()
    print(json.dumps(summary), flush=True)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0.")
    return int(text)


if __name__ == "__main__":
    main()
