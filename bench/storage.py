"""What a finished daily costs on disk: `python -m bench.storage`. See docs/performance.md."""

from bench.harness.figures import heading
from bench.harness.runner import run
from bench.harness.servers import Stack


def main() -> None:
    for title, stack in {"SQLite": Stack(), "PostgreSQL": Stack(on_postgres=True)}.items():
        figures = run("disk_use:bytes_per_daily", stack)
        print(heading(title), *figures, "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
