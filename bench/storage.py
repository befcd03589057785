"""What a finished daily costs on disk: `python -m bench.storage`. See docs/storage.md."""

from bench import runs
from bench.figures import heading
from bench.site import Stack


def main() -> None:
    for title, stack in {"SQLite": Stack(), "PostgreSQL": Stack(on_postgres=True)}.items():
        figures = runs.run("bench.stored_dailies:bytes_per_daily", stack)
        print(heading(title), *figures, "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
