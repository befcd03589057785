"""Static files: hashed, compressed and cached for good, from the data folder."""

import hashlib
import shutil
from operator import itemgetter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.management import call_command
from servestatic.asgi import ServeStaticASGI
from servestatic.storage import CompressedManifestStaticFilesStorage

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

    async def undated(scope: dict[str, Any], receive: Any, send: Any) -> None:
        """The ETag does a date's job, and a first visit fetches some fifty files."""

        async def send_undated(message: dict[str, Any]) -> None:
            if headers := message.get("headers"):
                message["headers"] = [each for each in headers if each[0] != b"last-modified"]
            await send(message)

        is_static = scope.get("path", "").startswith(prefix)
        await files(scope, receive, send_undated if is_static else send)

    return undated
