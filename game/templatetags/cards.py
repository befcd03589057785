import json

from django import template

from game.engine.cards import PACK, RANKS
from game.engine.pyramid import COVERED_BY
from game.rendering.board import SUIT_NAMES

register = template.Library()


@register.inclusion_tag("cards/blanks.html")
def blank_cards() -> dict[str, object]:
    return {
        "ranks": list(zip(RANKS, PACK, strict=False)),
        "suits": json.dumps(SUIT_NAMES),
        "covered_by": json.dumps(COVERED_BY),
    }
