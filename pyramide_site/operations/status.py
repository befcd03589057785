"""How the site is doing, for `doctor` and the admin's overview."""

import shutil
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import connection

from storage import sql
from storage.models import Chore

BACKUP = "backup"


class DiskUse(NamedTuple):
    """In bytes."""

    database: int
    backups: int
    free: int  # Where the data folder is.


def disk_use() -> DiskUse:
    if connection.vendor == "sqlite":
        path = Path(connection.settings_dict["NAME"])
        database = _size(path, path.with_name(f"{path.name}-wal"))
    else:
        ((database,),) = sql.fetch("SELECT pg_database_size(current_database())")
    backups = _size(*(settings.DATA_DIR / "backups").glob("*.sqlite3"))
    return DiskUse(database, backups, shutil.disk_usage(settings.DATA_DIR).free)


def last_backup() -> Chore:
    """The daily one. Its `done_at` is None if there has been none."""
    return Chore.objects.filter(name=BACKUP).first() or Chore(name=BACKUP)


def _size(*paths: Path) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())
