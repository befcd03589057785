"""A log as one value, and back. See docs/storage.md for the format."""

import json
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise

# A row without its game, whose id changes when a backup is restored:
# index, action, at_ms, page, counter, credit_ms.
Entry = tuple[int, str, int, str, int, int]
VERSION = 1


def pack(entries: Sequence[Entry]) -> bytes:
    by_column = list(zip(*entries, strict=True)) or [()] * 6
    places, actions, times, pages, counters, credits = by_column
    columns = [_deltas(places), actions, _deltas(times), pages, _deltas(counters), credits]
    text = json.dumps(columns, ensure_ascii=False, separators=(",", ":"))
    return bytes([VERSION]) + zlib.compress(text.encode(errors="surrogatepass"))


def unpack(packed: bytes) -> list[Entry]:
    if packed[0] != VERSION:
        raise ValueError(f"A log is packed in format {packed[0]}, which this version can't read.")
    text = zlib.decompress(packed[1:]).decode(errors="surrogatepass")
    places, actions, times, pages, counters, credits = json.loads(text)
    columns = accumulate(places), actions, accumulate(times), pages, accumulate(counters), credits
    return list(zip(*columns, strict=True))


def _deltas(numbers: Sequence[int]) -> list[int]:
    return [number - before for before, number in pairwise([0, *numbers])]
