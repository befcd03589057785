import json

from django import template

from game.engine.cards import KING, PACK, RANKS
from game.engine.pyramid import COVERED_BY
from game.rendering.board import SUIT_NAMES, build_id
from game.rendering.words import rank_name

register = template.Library()
_LETTERS = {1: ("Es", "A"), 11: ("B", "J"), 12: ("D", "Q"), 13: ("K", "K")}


@register.simple_tag
def value_labels() -> list[tuple[str, str, str]]:
    """Each value's name, and what a Danish and an English card shows."""
    return [(rank_name(n), *_LETTERS.get(n, (str(n), str(n)))) for n in range(1, KING + 1)]


@register.inclusion_tag("cards/blanks.html")
def blank_cards() -> dict[str, object]:
    return {
        "build": build_id(),
        "ranks": list(zip(RANKS, PACK, strict=False)),
        "suits": json.dumps(SUIT_NAMES),
        "covered_by": json.dumps(COVERED_BY),
    }
