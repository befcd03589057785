"""Whether the database holds a site, and whether one has been here before."""

from django.conf import settings
from django.db import connection

from players.models import Player
from pyramide_site.models import CookiePrefix
from pyramide_site.operations import backup_files, schema
from storage import sql


def has_site() -> bool:
    """Makes no file, and works before the database is migrated."""
    tables = {*_tables()} & {CookiePrefix._meta.db_table, Player._meta.db_table}
    return any(sql.fetch(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)


def fault_of_loss() -> schema.Fault | None:
    """An empty site in a lost one's place would take its visitors, and hide the loss."""
    if has_site():
        return None
    if backup := backup_files.best_to_restore():
        remedy = f"Bring it back with `pyramidekabale restore {backup}`"
    elif backup_files.sites_served():
        remedy = "It has no automatic backup. Give `pyramidekabale restore` one of your own"
    else:
        return None
    return schema.Fault(
        f"is gone or empty, but a site has been served from {settings.DATA_DIR}.",
        f"{remedy}, or correct DATABASE_URL. "
        "To begin afresh and leave the old backups alone, run `pyramidekabale newsite`.",
    )


def _tables() -> list[str]:
    file = schema.sqlite_file()
    return [] if file and not file.exists() else connection.introspection.table_names()
