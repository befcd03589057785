"""Fits words into a width, in the letters that the typeface has."""

import unicodedata
from functools import cache, lru_cache

from font_source_serif_pro import font_files_ttf
from PIL.ImageFont import FreeTypeFont, Layout

_IN_NO_TYPEFACE = "\U0010ffff"


@cache
def font(size: int) -> FreeTypeFont:
    # The other engine needs a library of the system's, so pictures would differ by machine.
    return FreeTypeFont(font_files_ttf["SourceSerifProBold"], size, layout_engine=Layout.BASIC)


def drawable(text: str) -> str:
    """Without emoji and the like. Empty if a letter is missing, which would make another name."""
    text = unicodedata.normalize("NFC", text)
    missing = {each for each in text if not each.isspace() and _is_missing(each)}
    if any(each.isalnum() for each in missing):
        return ""
    return " ".join("".join(each for each in text if each not in missing).split())


@lru_cache(maxsize=1024)
def _is_missing(character: str) -> bool:
    shape, box = (bytes(font(24).getmask(each)) for each in (character, _IN_NO_TYPEFACE))
    return shape == box


def fitted(text: str, width: int, sizes: range, height: int) -> tuple[int, list[str]]:
    """The largest size that fits, and its lines. Only the smallest size breaks a word."""
    for size in sizes:
        lines = _wrapped(text.split(), " ", size, width)
        is_narrow = all(font(size).getlength(line) <= width for line in lines)
        if is_narrow and len(lines) * size <= height:
            return size, lines
    size = sizes[-1]
    lines, most = _wrapped(list(text), "", size, width), max(1, height // size)
    if len(lines) > most:
        lines[most - 1 :] = [lines[most - 1][:-2] + "…"]
    return size, [line.strip() for line in lines]


def _wrapped(parts: list[str], joint: str, size: int, width: int) -> list[str]:
    lines = parts[:1]
    for part in parts[1:]:
        if font(size).getlength(longer := lines[-1] + joint + part) <= width:
            lines[-1] = longer
        else:
            lines.append(part)
    return lines
