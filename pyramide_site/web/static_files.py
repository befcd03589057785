"""Static files: hashed, compressed and cached for good, from the data folder."""

import hashlib
import shutil
from http import HTTPStatus
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from cachetools import LRUCache
from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.management import call_command
from servestatic.asgi import ServeStaticASGI
from servestatic.storage import CompressedManifestStaticFilesStorage

MOST_KEPT_BYTES = 4 * 1024 * 1024
LONGEST_ACCEPT_ENCODING = 100
_CONDITIONS = (b"range", b"if-none-match", b"if-modified-since")
_HASHED = r"\.[0-9a-f]{12}\.\w+$"
# Our libraries bring much that no page loads, and compressing it would slow the start.
_UNUSED = [
    *("*-4.js", "*-4.min.js", "*-2.js", "hx-head*", "hx-preload*", "hx-sse*"),  # django-htmx's.
    *("account", "select2", "xregexp.js", "gis", "jquery.js", "*.txt", "*.md"),
]


class Storage(CompressedManifestStaticFilesStorage):
    support_js_module_import_aggregation = True


def collect() -> None:
    """Only if something has changed, since compressing is most of a restart's time."""
    digest, stamp = hashlib.sha256(), settings.STATIC_ROOT / ".collected"
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list(_UNUSED), key=itemgetter(0)):
            digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        # Cleared first, or a file older than its stale copy would be passed over.
        shutil.rmtree(settings.STATIC_ROOT, ignore_errors=True)
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=_UNUSED)
        stamp.write_text(digest.hexdigest())


def serving(application: Any) -> Any:
    if settings.DEBUG:
        return ASGIStaticFilesHandler(application)
    root, prefix = settings.STATIC_ROOT, settings.STATIC_URL
    files: Any = ServeStaticASGI(
        application, root=root, prefix=prefix, immutable_file_test=_HASHED, allow_all_origins=False
    )
    return _FromMemory(files)


class _Answer(NamedTuple):
    start: dict[str, Any]
    body: bytes


class _FromMemory:
    """ServeStatic starts a thread to read a file, and a first visit fetches some fifty."""

    def __init__(self, files: Any) -> None:
        self._files = files
        self._kept = LRUCache[tuple[str, bytes], _Answer](MOST_KEPT_BYTES, _size)

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(settings.STATIC_URL):
            await self._files(scope, receive, send)
            return
        headers = dict(scope["headers"])
        key = scope["path"], headers.get(b"accept-encoding", b"")
        is_plain = scope["method"] == "GET" and headers.keys().isdisjoint(_CONDITIONS)
        is_plain = is_plain and len(key[1]) <= LONGEST_ACCEPT_ENCODING
        if (answer := self._kept.get(key) if is_plain else None) is None:
            if (answer := await self._read(scope, receive)) is None:
                return
            if is_plain and answer.start["status"] == HTTPStatus.OK:
                self._kept[key] = answer
        await send(answer.start | {"headers": list(answer.start["headers"])})
        await send({"type": "http.response.body", "body": answer.body})

    async def _read(self, scope: dict[str, Any], receive: Any) -> _Answer | None:
        """None if the client has gone."""
        messages: list[dict[str, Any]] = []

        async def keep(message: dict[str, Any]) -> None:
            messages.append(message)

        await self._files(scope, receive, keep)
        if not messages:
            return None
        start, *parts = messages
        # The ETag does a date's job, in fewer bytes.
        headers = [each for each in start["headers"] if each[0] != b"last-modified"]
        body = b"".join(part.get("body", b"") for part in parts)
        return _Answer(start | {"headers": headers}, body)


def _size(answer: _Answer) -> int:
    return len(answer.body) + 2000  # With its key and headers.
