"""A player's data as a JSON file, in bounded memory however much they have played.

It is written to a temporary file first, so a slow reader holds no thread and no connection, and a
failure is an error page instead of half a file.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.http import FileResponse, HttpResponse, HttpResponseBase

MOST_IN_MEMORY = 256 * 1024
_TYPE = "application/json"
_HEADERS = {"Content-Disposition": 'attachment; filename="pyramidekabale.json"'}
_encode = DjangoJSONEncoder().encode


def response_with(data: Mapping[str, object]) -> HttpResponseBase:
    with ExitStack() as closing:
        folder = str(settings.DATA_DIR)
        file = closing.enter_context(SpooledTemporaryFile(MOST_IN_MEMORY, dir=folder))
        for piece in _json_pieces(data):
            file.write(piece.encode())
        size = file.tell()
        file.seek(0)
        if size <= MOST_IN_MEMORY:
            return HttpResponse(file.read(), content_type=_TYPE, headers=_HEADERS)
        closing.pop_all()  # The response closes it.
    response = FileResponse(file, content_type=_TYPE, headers=_HEADERS)
    response.block_size = 64 * 1024
    return response


def _json_pieces(data: Mapping[str, object]) -> Iterator[str]:
    """Any iterable is a list, read an item at a time and written an item a line."""
    yield "{"
    for number, (key, value) in enumerate(data.items()):
        yield f"{',' if number else ''}\n {json.dumps(key)}: "
        if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
            yield _encode(value)
        else:
            yield "["
            yield from (f"{',' if n else ''}\n  {_encode(item)}" for n, item in enumerate(value))
            yield "\n ]"
    yield "\n}\n"
