"""Compresses a page's long, common parts once. Django's middleware sees to every other page.

A template puts `MARK` before and after a part that many are sent, and that holds nothing private.
"""

import secrets
import struct
import zlib
from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers

from pyramide_site.web.middleware import View

MARK = b"<!--common-->"
# RFC 1952: deflate, with a file name. And RFC 1951: an empty block that is the last.
_HEADER, _LAST_BLOCK = b"\x1f\x8b\x08\x08\x00\x00\x00\x00\x00\xff", b"\x03\x00"


def common_parts_once(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_html = not response.streaming and "text/html" in response.get("Content-Type", "")
        may_compress = is_html and "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", "")
        if may_compress and len(parts := response.content.split(MARK)) > 1:
            response.content = _gzipped(parts)
            response["Content-Encoding"], response["Content-Length"] = "gzip", len(response.content)
            patch_vary_headers(response, ["Accept-Encoding"])
        return response

    return middleware


def _gzipped(parts: list[bytes]) -> bytes:
    # As Django does: a name of random length keeps the size from giving away a secret (BREACH).
    name = b"a" * secrets.randbelow(GZipMiddleware.max_random_bytes) + b"\x00"
    blocks = [(_kept if number % 2 else _deflated)(part) for number, part in enumerate(parts)]
    whole = b"".join(parts)
    ending = _LAST_BLOCK + struct.pack("<II", zlib.crc32(whole), len(whole))
    return b"".join([_HEADER, name, *blocks, ending])


def _deflated(part: bytes) -> bytes:
    """Blocks that refer to nothing before them and end on a byte, so that any can follow."""
    compressor = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return compressor.compress(part) + compressor.flush(zlib.Z_SYNC_FLUSH)


_kept = lru_cache(maxsize=64)(_deflated)
