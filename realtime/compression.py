"""Compresses a page piece by piece, so that what its readers share is compressed only once."""

import re
import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

# In bytes. A shorter piece, such as a token, is sent as it is, so the size tells nothing of it.
_WORTH_COMPRESSING = 200
_GZIP_HEADER, _LAST_BLOCK = b"\x1f\x8b\x08\0\0\0\0\0\0\xff", b"\x03\0"


def response_of(request: HttpRequest, pieces: Sequence[str]) -> HttpResponse:
    if not re.search(r"\bgzip\b", request.headers.get("Accept-Encoding", "")):
        return HttpResponse("".join(pieces))
    encoded = [piece.encode() for piece in pieces]
    whole = b"".join(encoded)
    blocks = [(_stored if len(each) < _WORTH_COMPRESSING else _deflated)(each) for each in encoded]
    trailer = struct.pack("<II", zlib.crc32(whole), len(whole))
    body = b"".join([_GZIP_HEADER, *blocks, _LAST_BLOCK, trailer])
    response = HttpResponse(body, headers={"Content-Encoding": "gzip"})
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


def _stored(piece: bytes) -> bytes:
    return struct.pack("<BHH", 0, len(piece), len(piece) ^ 0xFFFF) + piece


@lru_cache(maxsize=256)
def _deflated(piece: bytes) -> bytes:
    """Blocks that refer to nothing before them and end on a whole byte, so any can follow."""
    compressor = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return compressor.compress(piece) + compressor.flush(zlib.Z_SYNC_FLUSH)
