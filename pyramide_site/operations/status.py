"""How the site is doing, for `doctor` and the admin's overview."""

import shutil
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from pyramide_site.operations import backup_files, schema
from storage import sql

BACKUP = "backup"
QUIET_HOUR = timedelta(hours=4)  # After the daily has closed. A site that was off catches up.
# For the games to go on with: this much, or this share of a small disk.
SPARE_BYTES, SPARE_SHARE = 100 * 10**6, 0.05


class DiskUse(NamedTuple):
    """In bytes."""

    database: int
    backups: int
    free: int  # Where the data folder is.


def disk_use() -> DiskUse:
    if path := schema.sqlite_file():
        database = _size(path, path.with_name(f"{path.name}-wal"))
    else:
        ((database,),) = sql.fetch("SELECT pg_database_size(current_database())")
    backups = _size(*backup_files.made_here())
    return DiskUse(database, backups, shutil.disk_usage(settings.DATA_DIR).free)


def shortage_in(folder: Path, *, database_size: int | None = None) -> str | None:
    """Says so if the folder's disk lacks room for a copy of the database."""
    total, _, free = shutil.disk_usage(folder)
    spare = min(SPARE_BYTES, int(SPARE_SHARE * total))
    needed = spare + (disk_use().database if database_size is None else database_size)
    if free >= needed:
        return None
    return f"The disk of {folder} is full: it has {megabytes(free)} and needs {megabytes(needed)}."


def require_room_in(folder: Path) -> None:
    """A backup that filled the disk would stop the games too."""
    if shortage := shortage_in(folder):
        raise OSError(shortage)


def megabytes(size: int) -> str:
    return f"{size / 10**6:,.0f} MB"


def day_of(moment: datetime) -> date:
    """A chore's day turns at the quiet hour."""
    return (timezone.localtime(moment) - QUIET_HOUR).date()


def _size(*paths: Path) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())
