"""Reads the environment. A bad value stops the start with a message that names the fix."""

import os
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

_SQLITE_OPTIONS = {
    # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
    "transaction_mode": "IMMEDIATE",
    "timeout": 10,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
}


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    value = text(name, "0").lower()
    if value not in ("0", "1", "false", "true", "no", "yes"):
        raise ImproperlyConfigured(f"{name} is {value!r}. Set it to 1 or 0.")
    return value in ("1", "true", "yes")


def data_folder() -> Path:
    folder = Path(text("PYRAMIDE_DATA_DIR", "data")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} can't be made ({error.strerror}). "
            "Name another with --data-dir or PYRAMIDE_DATA_DIR."
        ) from None
    return folder


def time_zone() -> str:
    name = text("PYRAMIDE_TIME_ZONE", "Europe/Copenhagen")
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(
            f"PYRAMIDE_TIME_ZONE is {name!r}. Use a name such as Europe/Copenhagen."
        ) from None
    return name


def database(folder: Path) -> dict[str, Any]:
    url = text("DATABASE_URL")
    if not url:
        return _sqlite(str(folder / "pyramidekabale.sqlite3"))
    try:
        config: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        config = {}
    if config.get("ENGINE") == "django.db.backends.sqlite3":
        return _sqlite(config["NAME"])
    if config.get("ENGINE") != "django.db.backends.postgresql" or not config["NAME"]:
        raise ImproperlyConfigured(
            "DATABASE_URL should look like postgres://user:password@host:5432/name. "
            "Leave it unset to use SQLite."
        )
    pool = {"min_size": 2, "max_size": 12, "timeout": 5}
    return config | {"OPTIONS": {"pool": pool, **config.get("OPTIONS", {})}}


def _sqlite(path: str) -> dict[str, Any]:
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": _SQLITE_OPTIONS}
