"""Tournaments, by the same requests as the pages'."""

import csv
import html
import io
import re

SETTINGS = {"name": "", "starts_at": "", "round_count": 2, "minutes": 5, "level": "easy"}


def table_in(markup):
    """Each line's place, name and points, on the screen, a phone or the result page."""
    rows = re.findall(
        r'data-rank="(\d+)" data-points="(\d+)".*?class="name">(?:<em>)?([^<]*)', markup, re.S
    )
    return [(int(place), html.unescape(name).strip(), int(points)) for place, points, name in rows]


def rows_in(file):
    return list(csv.reader(io.StringIO(file.decode("utf-8-sig")), delimiter=";"))


def table_in_csv(file):
    return [(int(place), name, int(points)) for place, name, points, *_ in rows_in(file)[1:]]
