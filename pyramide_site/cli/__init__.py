"""The `pyramidekabale` command: `solve`, or any Django management command, with our settings."""

import argparse
import gc
import os
import sys
from pathlib import Path

USAGE = """\
Pyramid Solitaire in the browser.

usage: pyramidekabale COMMAND [--data-dir FOLDER] [OPTIONS]

  serve    Set up the data folder and serve the site
  solve    Say whether deals can be won, and how
  doctor   Check a site, and name the fix for what is wrong
  backup   Write everything to one file, also while serving
  restore  Replace everything with a backup
  newsite  Begin afresh where a site has been, and leave its backups alone
  prune    Delete abandoned guests and games
  help     List every command, Django's own included

`pyramidekabale COMMAND --help` gives a command's options, and `--version` the version.\
"""


def main() -> None:
    # The settings depend on the data folder, and Django loads them before a command's options.
    early = argparse.ArgumentParser(prog="pyramidekabale", add_help=False, allow_abbrev=False)
    early.add_argument("--data-dir")
    options, arguments = early.parse_known_args()
    if not arguments or arguments[0] in ("-h", "--help"):
        print(USAGE)
        return
    if arguments[0] in ("--version", "version"):  # Django would answer both with its own.
        print(f"pyramidekabale {version()}")
        return
    if arguments[0] == "solve" or arguments == ["help", "solve"]:
        from django.conf import settings

        settings.configure(USE_I18N=False)  # It shares the page's wording, in English.
        from pyramide_site.cli import solve

        sys.exit(solve.main(arguments[1:] if arguments[0] == "solve" else ["--help"]))
    if options.data_dir:
        os.environ["PYRAMIDE_DATA_DIR"] = options.data_dir
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "pyramide_site.settings")
    gc.set_threshold(100_000)  # Or a sixth of the start goes to searching the imports for garbage.
    _run(arguments)


def version() -> str:
    """A checkout's own, even if another version is installed beside it."""
    import tomllib
    from importlib import metadata

    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "manage.py").exists() and (project := checkout / "pyproject.toml").exists():
        return str(tomllib.loads(project.read_text("utf-8"))["project"]["version"])
    return metadata.version("pyramidekabale")


def _run(arguments: list[str]) -> None:
    # Imported late: the solver's processes load this module too, and have no use for Django.
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from pyramide_site.config import data_folder

    try:
        _ = settings.INSTALLED_APPS
    except ImproperlyConfigured as error:
        sys.exit(f"pyramidekabale: {error}")
    try:
        execute_from_command_line(["pyramidekabale", *arguments])
    finally:
        data_folder.return_to_owner(settings.DATA_DIR)
