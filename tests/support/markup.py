"""Reading the site's HTML by the names that outside scripts use."""

import html
import json
import re
from typing import NamedTuple

ANY_CARD = re.compile(r"\b[2-9ATJQK][CDHS]\b|of (?:clubs|diamonds|hearts|spades)")


class ListedRow(NamedTuple):
    rank: int
    ms: int
    moves: int
    name: str
    is_own: bool


def listed(page):
    rows = re.findall(
        r'<tr data-rank="(\d+)" data-ms="(\d+)" data-moves="(\d+)"( data-me)?'
        r'.*?class="name">(?:<a [^>]*>)?([^<]*)',
        page,
        re.DOTALL,
    )
    return [
        ListedRow(int(rank), int(ms), int(moves), html.unescape(name).strip(), bool(own))
        for rank, ms, moves, own, name in rows
    ]


def cards_in(markup):
    return re.findall(r'data-(?:card|next)="([2-9ATJQK][CDHS])"', markup)


def codes_in(markup):
    """Drawn, or named in a status."""
    return re.findall(r'"([2-9ATJQK][CDHS])"', markup)


def status_in(frame):
    return json.loads(re.match(r"<i .*?data-json='(.*?)'>", frame)[1])


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def socket_path(page):
    return html.unescape(re.search(r'data-socket="([^"]*)"', page)[1])


def invitation_in(page):
    return re.search(r'href="http://[^/]+([^"]+)" data-invite', page)[1]
