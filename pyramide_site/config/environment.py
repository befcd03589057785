"""Reads the environment. A bad value stops the start with a message that names the fix."""

import errno
import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from difflib import get_close_matches
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from storage import sqlite

LOOPBACK_HOSTS = [".localhost", "127.0.0.1", "[::1]"]

_SQLITE_OPTIONS = {
    # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
    "transaction_mode": "IMMEDIATE",
    "timeout": sqlite.BUSY_TIMEOUT_S,
    # An automatic checkpoint can lose commits. On macOS only fullfsync survives a power cut.
    "init_command": (
        "PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=0; "
        "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
        f"PRAGMA journal_size_limit={64 * 2**20}"  # Or a WAL that grew during a backup stays large.
    ),
}
# Its connections last, since opening one costs as much as a page's queries.
_SQLITE = {"ENGINE": "django.db.backends.sqlite3", "OPTIONS": _SQLITE_OPTIONS, "CONN_MAX_AGE": None}
_POOL = {
    "min_size": 2,
    # One each for the threads of pages, sockets, endings and moves, and two for the rest.
    "max_size": 24,
    "timeout": 2,
    # The pool doubles its pause between tries; giving up soon makes it start afresh.
    "reconnect_timeout": 2,
}

_asked_for: set[str] = set()


def text(name: str, default: str = "") -> str:
    _asked_for.add(name)
    return os.environ.get(name, "").strip() or default


def _invalid(name: str, fix: str) -> ImproperlyConfigured:
    """Quotes the value, so not for one that may hold a password."""
    return ImproperlyConfigured(f"{name} is {text(name)!r}. {fix}")


def url_with_password(name: str) -> str:
    """A bare #, / or ? in a password ends the host there, and leaves the @ in what follows."""
    value = text(name)
    # Options follow a path, and may hold an @, as in /name?user=me@home.
    without_options = re.sub(r"(?<!/)/[\w.%-]*\?\w+=.*", "", value)
    if re.match(r"[\w+]+://[^#/?]*:[^#/?]*[#/?].*@", without_options):
        raise ImproperlyConfigured(
            f"The password in {name} holds a #, / or ?, which has a meaning in a URL. "
            "Percent-encode it: write %23 for #, %2F for / and %3F for ?."
        )
    return value


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    value = text(name, "0").lower()
    if value not in ("0", "1", "false", "true", "no", "yes"):
        raise _invalid(name, "Set it to 1 or 0.")
    return value in ("1", "true", "yes")


def number(name: str, default: int, *, least: int = 0, most: int = 10**9) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or not least <= int(value) <= most:
        raise _invalid(name, f"Set it to a whole number from {least} to {most}.")
    return int(value)


def choice(name: str, options: tuple[str, ...]) -> str:
    """The first option is the default."""
    value = text(name, options[0]).upper()
    if value not in options:
        raise _invalid(name, f"Set it to one of {', '.join(options)}.")
    return value


def limits(known: Collection[str]) -> dict[str, int]:
    prefix = "PYRAMIDE_LIMIT_"
    _asked_for.update(prefix + name for name in known)
    names = [name for name in os.environ if name.startswith(prefix) and text(name)]
    for name in names:
        if name.removeprefix(prefix) not in known:
            raise ImproperlyConfigured(f"{name} is no limit. They are {', '.join(known)}.")
    return {name.removeprefix(prefix): number(name, 0, least=1) for name in names}


def refuse_misspellings() -> None:
    """Only near misses, since a platform may set variables named after the service."""
    known = [*_asked_for]
    for name in os.environ.keys() - _asked_for:
        if name.startswith("PYRAMIDE_") and (meant := get_close_matches(name, known, 1, 0.87)):
            raise ImproperlyConfigured(f"{name} is no setting. Did you mean {meant[0]}?")


def secret_key(generated: Callable[[], str], *, is_public: bool) -> str:
    key = text("SECRET_KEY") or generated()
    if len(key) < (32 if is_public else 1):
        raise ImproperlyConfigured(
            "SECRET_KEY is too short. Use 50 random characters, or unset it and delete the data "
            "folder's secret_key to have one generated."
        )
    return key


def hosts(*, required: bool = False) -> list[str]:
    names = words("ALLOWED_HOSTS")
    if required and not names:
        raise ImproperlyConfigured("PYRAMIDE_HTTPS needs ALLOWED_HOSTS: the site's host name.")
    if wrong := [name for name in names if "/" in name or re.search(r":\d+$", name)]:
        raise ImproperlyConfigured(
            f"ALLOWED_HOSTS holds {wrong[0]!r}. Give the host name alone, such as kabale.example."
        )
    return names


def site_url() -> str:
    url = text("PYRAMIDE_SITE_URL").removesuffix("/")
    if url and not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?", url):
        raise _invalid(
            "PYRAMIDE_SITE_URL",
            "Give the address that players open, with no path, "
            "such as https://kabale.example or http://192.168.1.20:8000.",
        )
    return url


def trusted_proxies(*, required: bool) -> list[IPv4Network | IPv6Network]:
    name = "PYRAMIDE_TRUSTED_PROXIES"
    if required and not words(name):
        raise ImproperlyConfigured(
            f"PYRAMIDE_HTTPS needs {name}: the address of the TLS proxy, such as 127.0.0.1."
        )
    try:
        return [ip_network(word, strict=False) for word in words(name)]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"{name}: {error}. List addresses or networks, such as 127.0.0.1,10.0.0.0/8."
        ) from None


def redis() -> tuple[str, str]:
    """The URL, and a key prefix: publishing ignores the database number, and sites would mix."""
    if not (url := url_with_password("REDIS_URL")):
        return "", ""
    from redis.connection import parse_url  # Late: it is a tenth of a start.

    try:
        return url, f"pyramide:{parse_url(url).get('db', 0)}:"
    except ValueError:
        raise ImproperlyConfigured(
            "REDIS_URL should look like redis://host:6379/0. Leave it unset for one process."
        ) from None


def data_folder() -> Path:
    folder = Path(text("PYRAMIDE_DATA_DIR", "data")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} can't be written ({error.strerror}). "
            "Name another with --data-dir or PYRAMIDE_DATA_DIR."
        ) from None
    return folder


def time_zone() -> str:
    name = text("PYRAMIDE_TIME_ZONE", "Europe/Copenhagen")
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise _invalid("PYRAMIDE_TIME_ZONE", "Use a name such as Europe/Copenhagen.") from None
    return name


def database(folder: Path) -> dict[str, Any]:
    url = url_with_password("DATABASE_URL")
    if not url:
        return _SQLITE | {"NAME": str(folder / "pyramidekabale.sqlite3")}
    try:
        config: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        config = {}
    if config.get("ENGINE") == _SQLITE["ENGINE"] and config["NAME"] != ":memory:":
        return _SQLITE | {"NAME": config["NAME"]}
    if config.get("ENGINE") != "django.db.backends.postgresql" or not config["NAME"]:
        raise ImproperlyConfigured(
            "DATABASE_URL should look like postgres://user:password@host:5432/name. "
            "Leave it unset to use SQLite."
        )
    try:
        from storage.postgresql import Connection  # Late: SQLite's users may lack libpq.
    except ImportError:
        raise ImproperlyConfigured(
            "PostgreSQL needs libpq on this platform. Install it, and put its folder on PATH."
        ) from None
    pool = _POOL | {"connection_class": Connection}
    options = {"connect_timeout": 3, "pool": pool} | config.get("OPTIONS", {})
    return config | {"OPTIONS": options}


def smtp() -> tuple[str, int, str, str, str]:
    """Host, port, user, password and scheme. The host is empty if no mail can be sent."""
    name, ports = "PYRAMIDE_SMTP_URL", {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
    if not url_with_password(name):
        return "", 0, "", "", ""
    with suppress(ValueError):
        url = urlsplit(text(name))
        if url.hostname and url.scheme in ports:
            user, password = unquote(url.username or ""), unquote(url.password or "")
            return url.hostname, url.port or ports[url.scheme], user, password, url.scheme
    raise ImproperlyConfigured(
        f"{name} should look like smtp+starttls://user:password@host, or begin with smtps:// or smtp://."
    )
