"""Static files: hashed, compressed and cached for good, from the data folder."""

from typing import Any

from django.conf import settings
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.management import call_command
from servestatic.asgi import ServeStaticASGI
from servestatic.storage import CompressedManifestStaticFilesStorage

_HASHED = r"\.[0-9a-f]{12}\.\w+$"
# django-htmx and allauth bring much that no page loads, and compressing it would slow the start.
_UNUSED = ["*-4.js", "*-4.min.js", "*-2.js", "hx-head*", "hx-preload*", "hx-sse*", "account"]


class Storage(CompressedManifestStaticFilesStorage):
    support_js_module_import_aggregation = True


def collect() -> None:
    call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=_UNUSED)


def serving(application: Any) -> Any:
    if settings.DEBUG:
        return ASGIStaticFilesHandler(application)
    return ServeStaticASGI(
        application,
        root=settings.STATIC_ROOT,
        prefix=settings.STATIC_URL,
        immutable_file_test=_HASHED,
    )
