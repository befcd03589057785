"""Where the automatic backups are, whose each one is, and when it goes."""

import hashlib
import re
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from pyramide_site.models import CookiePrefix

DRAFT = ".draft-"
LONGEST_DRAFT_S = 24 * 3600  # An older one was left by a process that was killed.
# In the data folder.
_OCCASIONAL_FOLDER, _SITES_FILE, _AFRESH_FILE = "backups", "sites_served", "begun_afresh"
_STAMP = "PRAGMA user_version"
_DAY = r"\d{4}-\d\d-\d\d"
_DAILY = re.compile(_DAY + r"(-[0-9a-f]{8}){1,2}\.sqlite3")
_OCCASIONAL = re.compile(_DAY + r"-\d{6}-(before-\w+|damaged)\.sqlite3(-wal|-shm)?")


def daily_path(day: date | str) -> Path:
    """Named by hashes of the secret key and the site's identity, since sites may share a folder."""
    site = hashlib.sha256(CookiePrefix.stored().encode()).hexdigest()[:8]
    return Path(settings.BACKUP_DIR, f"{day}-{_key_code()}-{site}.sqlite3")


def occasional_path(occasion: str) -> Path:
    folder = Path(settings.DATA_DIR, _OCCASIONAL_FOLDER)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{_now()}-{occasion}.sqlite3"


def stamp(draft: Path) -> None:
    """Marks a backup with a hash of the data folder's path, which outlives a lost secret key."""
    with closing(sqlite3.connect(draft)) as file:
        file.execute(f"{_STAMP} = {_folder_code()}")


def is_whole(path: Path) -> bool:
    has_schema = _read(path, "SELECT 1 FROM django_migrations")
    return bool(has_schema) and _read(path, "PRAGMA quick_check") == "ok"


def site_of(path: Path) -> str | None:
    """The identity that a backup carries."""
    site: str | None = _read(path, f"SELECT text FROM {CookiePrefix._meta.db_table}")
    return site


def has_lost_everyone(new: Path, old: Path) -> bool:
    """Whether the site was emptied between the two: no player of the old one is in the new."""
    last_before = _read(old, "SELECT max(joined_at) FROM players_player")
    first_now = _read(new, "SELECT min(joined_at) FROM players_player")
    return last_before is not None and (first_now is None or first_now > last_before)


def sites_served() -> list[str]:
    """The identities of the sites that this data folder has had, with the present one last."""
    return _noted_in(_SITES_FILE).split()


def note_site() -> None:
    """Gives the site its identity, if it has none, and notes that in the data folder."""
    if sites_served()[-1:] != [site := CookiePrefix.stored()]:
        with Path(settings.DATA_DIR, _SITES_FILE).open("a") as file:
            print(site, file=file)


def made_here() -> list[Path]:
    """The automatic backups of every site that has been served from this data folder."""
    sites = sites_served()

    def is_from_here(path: Path) -> bool:
        if path.is_relative_to(settings.DATA_DIR):
            return True
        # In a folder that may be shared. A data folder that is lost or older has no list to go by.
        return site_of(path) in sites if sites else _key_code() in path.name or _is_stamped(path)

    return [each for each in _occasional() if "damaged" not in each.name] + [
        *filter(is_from_here, _dailies())
    ]


def best_to_restore() -> Path | None:
    last_site = sites_served()[-1:]

    def merit(path: Path) -> tuple[object, ...]:
        was_replaced = "before-restoring" in path.name
        return site_of(path) in last_site, not was_replaced, path.name[:10], path.stat().st_mtime

    return max(made_here(), key=merit, default=None)


def own_dailies() -> list[Path]:
    """This site's daily backups under the present secret key, oldest first."""
    return _own(path for path in _dailies() if _key_code() in path.name)


def daily_of(day: date) -> Path | None:
    return next((path for path in own_dailies() if path.name.startswith(str(day))), None)


def of_earlier_sites() -> list[Path]:
    """Backups of the sites that this data folder had before. They never expire."""
    here = made_here()
    return sorted({*here} - {*_own(here)})


def left_behind() -> list[Path]:
    """Daily backups in the default folder, once the setting has named another."""
    default = Path(settings.DATA_DIR, settings.DEFAULT_BACKUP_FOLDER)
    if default.resolve() == settings.BACKUP_DIR.resolve():
        return []
    return sorted(path for path in default.glob("*") if _DAILY.fullmatch(path.name))


def rotate(latest: Path) -> None:
    """Keeps as many daily backups as the settings say, and any from before an emptying."""
    own = own_dailies()
    ahead = [path for path in own if path.name[:10] > latest.name[:10]]
    surplus = own[: len(own) - len(ahead)][: -settings.BACKUPS_KEPT]
    # Once the clock has made a whole set, it is the dates ahead of it that were wrong.
    for old in surplus + ahead if surplus else []:
        if not has_lost_everyone(latest, old):
            old.unlink()


def expired() -> list[Path]:
    """Old backups and drafts. They go a day early, to keep the privacy page's promise."""
    last = str(timezone.localdate() - timedelta(days=settings.BACKUP_DAYS - 1))
    old = _own(path for path in _dailies() + _occasional() if path.name[:10] <= last)
    folders = (settings.BACKUP_DIR, settings.DATA_DIR / _OCCASIONAL_FOLDER)
    drafts = [draft for folder in folders for draft in folder.glob(f".*.sqlite3{DRAFT}*")]
    return old + [each for each in drafts if each.stat().st_mtime < time.time() - LONGEST_DRAFT_S]


def delete(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def disown_all() -> None:
    """For a new site, so that it leaves alone even the backups that carry no identity."""
    Path(settings.DATA_DIR, _AFRESH_FILE).write_text(_now())


def _own(paths: Iterable[Path]) -> list[Path]:
    since = _noted_in(_AFRESH_FILE)

    def is_own(path: Path) -> bool:
        site = site_of(path)
        if _OCCASIONAL.fullmatch(path.name):  # Also what a restore has replaced, or found damaged.
            return site == CookiePrefix.stored() or not since or path.name[: len(since)] > since
        if site == CookiePrefix.stored():
            # Under another key and from another folder, it is that of a copy of this site.
            return _key_code() in path.name or not _read(path, _STAMP) or _is_stamped(path)
        return site is None and _key_code() in path.name and path.name[:10] > since[:10]

    return list(filter(is_own, paths))


def _dailies() -> list[Path]:
    found = [path for path in settings.BACKUP_DIR.glob("*") if _DAILY.fullmatch(path.name)]
    return sorted(found, key=lambda path: (path.name[:10], path.stat().st_mtime))


def _occasional() -> list[Path]:
    found = Path(settings.DATA_DIR, _OCCASIONAL_FOLDER).glob("*")
    return sorted(path for path in found if _OCCASIONAL.fullmatch(path.name))


def _noted_in(name: str) -> str:
    path = Path(settings.DATA_DIR, name)
    return path.read_text() if path.exists() else ""


def _now() -> str:
    return f"{timezone.localtime():%Y-%m-%d-%H%M%S}"


def _is_stamped(path: Path) -> bool:
    return bool(_read(path, _STAMP) == _folder_code())


def _folder_code() -> int:
    return zlib.crc32(bytes(settings.DATA_DIR)) >> 1


def _key_code() -> str:
    return salted_hmac("daily backups", "").hexdigest()[:8]


def _read(path: Path, query: str) -> Any:
    """One value, or None if the file can't give it. Whatever the file is, it is left untouched."""
    address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as file:
        return (file.execute(query).fetchone() or [None])[0]
    return None
