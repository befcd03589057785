from typing import Any

from django.core.management import BaseCommand, CommandParser


class SiteCommand(BaseCommand):
    requires_system_checks: list[str] = []  # They would only slow the start; `make lint` runs them.

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        # Only for --help: cli.main reads it, before the settings load.
        parser.add_argument("--data-dir", help="where everything is stored (default: ./data)")
        return parser
