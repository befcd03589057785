"""Serves the pictures. Nothing here asks who is calling, which would hand out a cookie."""

from threading import Lock

from cachetools import LRUCache, cached
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils import translation
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from pyramide_site.previews import subjects
from realtime import limits

KEPT_BYTES = 8_000_000


@require_safe
@cache_control(no_cache=True)  # So that no proxy shows it after its link has stopped working.
def picture(_request: HttpRequest, language: str, kind: str, key: str) -> HttpResponse:
    if language not in dict(settings.LANGUAGES):
        return HttpResponseNotFound()
    with translation.override(language):
        preview = subjects.find(kind, key)
    if preview is None:
        return HttpResponseNotFound()
    try:
        return HttpResponse(png_of(preview.picture), "image/png")
    except limits.OverLimit as error:
        return HttpResponse(error.text, "text/plain; charset=utf-8", **error.as_http)


@cached(LRUCache(KEPT_BYTES, getsizeof=len), lock=Lock())
def png_of(picture: subjects.Picture) -> bytes:
    limits.PICTURES.spend()
    limits.PICTURES_IN_ALL.spend()
    from pyramide_site.previews import drawing  # Only now is Pillow worth its memory.

    return drawing.png(picture)
