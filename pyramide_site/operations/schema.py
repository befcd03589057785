"""Checks the database, and migrates it once however many processes start together."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from players.models import Player
from pyramide_site.models import CookiePrefix
from pyramide_site.operations import backup_files
from storage import sql
from storage.locks import Lock
from storage.threads import UNAVAILABLE, ping_for_writing

# A database that starts along with us, as under Docker or at boot, needs a moment.
PATIENCE_S = 10


class Fault(CommandError):
    """Something wrong with the database, which stops a command and which `doctor` reports."""

    def __init__(self, reason: str, fix: str) -> None:
        super().__init__(f"The database {reason}\n{fix}")
        self.reason, self.fix = reason, fix


class Schema:
    def __init__(self, alias: str = "default") -> None:
        self._alias = alias
        executor = MigrationExecutor(connections[alias])
        loader = executor.loader
        self._applied, leaves = loader.applied_migrations, loader.graph.leaf_nodes()
        self._whole_plan = executor.migration_plan(leaves, clean_start=True)
        self.is_empty = not self._applied
        self.is_behind = bool(executor.migration_plan(leaves))
        self.is_ahead = bool(self._applied.keys() - loader.disk_migrations.keys())

    def migrate(self) -> None:
        call_command("migrate", database=self._alias, interactive=False, verbosity=0)

    def build_in(self, alias: str) -> list[type[Model]]:
        """Gives an empty database this schema, even if it is behind. Returns its models."""
        plan = [
            (migration, backwards)
            for migration, backwards in self._whole_plan
            if (migration.app_label, migration.name) in self._applied
        ]
        state = MigrationExecutor(connections[alias]).migrate(None, plan)
        return state.apps.get_models(include_auto_created=True)


def update() -> bool:
    """Call it under `exclusively`. Returns whether there was anything to migrate."""
    schema = Schema()
    if schema.is_ahead:
        raise CommandError(
            "The database is from a newer version. Install that one, or restore an older backup "
            "into an empty database."
        )
    if not schema.is_empty:
        require_writable()
    if schema.is_behind:
        schema.migrate()
    return schema.is_behind


def sqlite_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def is_missing() -> bool:
    """Whether SQLite's file is gone. Connecting would make a new one."""
    return (file := sqlite_file()) is not None and not file.exists()


def is_whole(alias: str = "default") -> bool:
    """Runs SQLite's integrity check."""
    try:
        with connections[alias].cursor() as cursor:
            return bool(cursor.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except OperationalError:
        raise  # Locked or unreadable, which says nothing of what it holds.
    except DatabaseError:
        return False


def has_site() -> bool:
    """Makes no file, and works before the database is migrated."""
    tables = set() if is_missing() else {*connection.introspection.table_names()}
    telling = tables & {CookiePrefix._meta.db_table, Player._meta.db_table}
    return any(sql.fetch(f"SELECT 1 FROM {table} LIMIT 1") for table in telling)


def refuse_lost_site() -> None:
    """An empty site in a lost one's place would take its visitors, and hide the loss."""
    if has_site():
        return
    if backup := backup_files.best_to_restore():
        remedy = f"Bring it back with `pyramidekabale restore {backup}`"
    elif backup_files.sites_served():
        remedy = "It has no automatic backup. Give `pyramidekabale restore` one of your own"
    else:
        return
    raise Fault(
        f"is gone or empty, but a site has been served from {settings.DATA_DIR}.",
        f"{remedy}, or correct DATABASE_URL. "
        "To begin afresh and leave the old backups alone, run `pyramidekabale newsite`.",
    )


def connect(patience_s: float = PATIENCE_S) -> None:
    deadline = time.monotonic() + patience_s
    while True:
        try:
            return connection.ensure_connection()
        except UNAVAILABLE as error:
            if sqlite_file():
                raise Fault(f"can't be opened: {error}", _how_to_make_writable()) from None
            if time.monotonic() >= deadline:
                from storage import postgresql  # Late: SQLite's users may lack libpq.

                reason = f"can't be reached: {postgresql.why_unreachable() or error}"
                raise Fault(reason, "Start it, or correct DATABASE_URL.") from None
        except DatabaseError as error:
            fix = "Run `pyramidekabale restore` with a backup."
            raise Fault(f"is damaged: {error}", fix) from None


def require_writable() -> None:
    try:
        ping_for_writing()
    except DatabaseError as error:
        raise Fault(f"can't be written: {error}", _how_to_make_writable()) from None


@contextmanager
def exclusively() -> Iterator[None]:
    if not sqlite_file():
        connect()
    with ExitStack() as locked:
        try:
            locked.enter_context(Lock.SCHEMA.held())
        except OSError as error:
            raise Fault(f"can't be locked: {error}", _how_to_make_writable()) from None
        # Only now on SQLite: two processes that turn a new file to WAL at once can't both succeed.
        connect()
        yield


def _how_to_make_writable() -> str:
    if file := sqlite_file():
        return (
            f"See that its disk has room, and that the user who serves the site owns all of "
            f"{file.parent}, as with `chown -R`."
        )
    return "Let DATABASE_URL name the primary server, and a user who owns the tables."
