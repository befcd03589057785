"""Template tags for cards, portraits and a running daily, and filters for rules and durations."""

import json
from itertools import cycle

from django import template
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.formats import get_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import ngettext

from game import free_play
from game.engine.cards import KING, PACK, RANKS
from game.engine.pyramid import COVERED_BY
from game.engine.rules import Rules
from game.play.modes import Suggestion
from game.rendering.board import build_id
from game.rendering.words import SUIT_NAMES, rank_name
from game.typed.rule_sets import RULE_SETS
from players.visitors import visitor_of

register = template.Library()
_INVITING_PAGES = ("room", "join_club", "club")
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


@register.simple_tag(takes_context=True)
def pictures(context: template.Context, *groups: str) -> str:
    """Groups of cards by their ranks, with ? for a back, to illustrate the rules.

    A board's script draws them when Help opens. The context's `pictures` may be "drawn" or "none".
    """
    if (kind := context.get("pictures")) == "none":
        return ""
    filled = ((ranks, _cards(ranks) if kind == "drawn" else "") for ranks in groups)
    return format_html_join("", '<i data-draw="{}">{}</i>', filled)


def _cards(ranks: str) -> SafeString:
    cards = (
        (" back", "") if rank == "?" else ("", _face(rank, suit))
        for rank, suit in zip(ranks, cycle("HS"))
    )
    return format_html_join("", '<span class="card{}">{}</span>', cards)


def _face(rank: str, suit: str) -> str:
    card = {"value": RANKS.index(rank) + 1, "suit": SUIT_NAMES[suit]}
    return render_to_string("cards/face.html", card)


@register.simple_tag(takes_context=True)
def running_daily(context: template.Context) -> Suggestion | None:
    """Only where an invitation leads. Other pages make no query for it."""
    request = context.get("request")
    page = request.resolver_match if request else None
    if not request or not page or page.url_name not in _INVITING_PAGES:
        return None
    return free_play.running_daily(visitor_of(request).player)


@register.simple_tag
def portrait(number: int, size: int = 32) -> SafeString:
    """A computer's face, to go beside its name."""
    markup = '<img class="portrait" src="{0}" alt="" width="{1}" height="{1}">'
    return format_html(markup, static(f"img/computers/{number}.svg"), size)


@register.filter
def rules_name(rules: Rules) -> str:
    return str(RULE_SETS[rules].title)


@register.filter
def rules_in_brief(rules: Rules) -> str:
    return str(RULE_SETS[rules].summary)


@register.filter
def cards_left(left: int) -> str:
    return ngettext("%(left)s card left", "%(left)s cards left", left) % {"left": left}


@register.filter
def clock(ms: int) -> str:
    """1:05, or 2:01:05 past the hour."""
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


@register.filter
def tenths(ms: int) -> str:
    """What follows `clock` where results are compared."""
    return f"{get_format('DECIMAL_SEPARATOR')}{ms % 1000 // 100}"


@register.filter
def seconds(ms: int) -> str:
    """12.3, however many there are."""
    return f"{ms // 1000}{tenths(ms)}"
