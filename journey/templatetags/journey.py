"""The journey's names, goals and lessons, in the active language."""

from django import template
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from game.engine.cards import Card
from game.rendering.words import card_name
from game.templatetags.game_tags import value_labels
from journey.steps import Chapter, Goal, GoalStatus, Idea, Kind, Measure

register = template.Library()

PLACES = {
    "abu-simbel": gettext_lazy("Abu Simbel"),
    "philae": gettext_lazy("Philae"),
    "kom-ombo": gettext_lazy("Kom Ombo"),
    "edfu": gettext_lazy("Edfu"),
    "luxor": gettext_lazy("Luxor"),
    "dendera": gettext_lazy("Dendera"),
    "abydos": gettext_lazy("Abydos"),
    "amarna": gettext_lazy("Amarna"),
    "saqqara": gettext_lazy("Saqqara"),
    "giza": gettext_lazy("Giza"),
}
KINDS = {
    Kind.DEAL: gettext_lazy("Ordinary deal"),
    Kind.GOAL: gettext_lazy("Mission"),
    Kind.OPEN: gettext_lazy("Open pyramid"),
    Kind.PUZZLE: gettext_lazy("Puzzle"),
}
LESSONS = {
    Idea.PYRAMID_FIRST: gettext_lazy(
        "Take the pair inside the pyramid first, since a card further up may need the one on the "
        "waste."
    ),
    Idea.KEEP_FOR_APEX: gettext_lazy(
        "The top card can only pair with the waste, so save a partner for whatever may lie there."
    ),
    Idea.SPARE_TO_DEEPER: gettext_lazy(
        "When the waste’s card fits two cards, the one that covers more is usually right."
    ),
    Idea.COVERS_ITS_PARTNER: gettext_lazy(
        "A card never pairs with one that it covers, so it may need the partner on the waste."
    ),
    Idea.WAIT: gettext_lazy(
        "The stock comes round again, so a risky pair can wait while you make the safe moves."
    ),
    Idea.KEEP_FOR_COVERED: gettext_lazy(
        "Before you use the waste’s last card of a value, ask whether a covered card needs it."
    ),
    Idea.DEEPER_PARTNER: gettext_lazy(
        "When a card has two partners in the pyramid, the one that covers more is usually right, "
        "since the other can meet more cards later."
    ),
    Idea.LEAVE_THE_PAIR: gettext_lazy(
        "Even a pair inside the pyramid can be wrong, when other cards need both as partners."
    ),
    Idea.KEEP_AN_OPEN_CARD: gettext_lazy(
        "Let an open card lie when it is the only partner that a covered card can meet."
    ),
    Idea.DEADLOCK: gettext_lazy(
        "Two pairs can lock each other, when each covers a card of the other."
    ),
}


@register.filter
def goal_text(goal: Goal) -> str:
    match goal.measure:
        case Measure.UNDOS:
            return _("Win without undoing")
        case Measure.MOVES:
            text = _("Win in at most %(count)d moves")
        case Measure.PAIRS:
            text = _("Make at least %(count)d pairs inside the pyramid")
        case Measure.PASSES:
            text = ngettext(
                "Win in one pass through the stock",
                "Win in at most %(count)d passes through the stock",
                goal.target,
            )
    return text % {"count": goal.target}


@register.filter
def shortfall(standing: GoalStatus) -> str:
    """By how much a win missed its goal."""
    count = abs(standing.reached - standing.goal.target)
    match standing.goal.measure:
        case Measure.MOVES:
            text = ngettext("%(count)d move too many", "%(count)d moves too many", count)
        case Measure.UNDOS:
            text = ngettext("%(count)d undo too many", "%(count)d undos too many", count)
        case Measure.PASSES:
            text = ngettext("%(count)d pass too many", "%(count)d passes too many", count)
        case Measure.PAIRS:
            text = ngettext("%(count)d pair too few", "%(count)d pairs too few", count)
    facts = {"miss": text % {"count": count}, "goal": goal_text(standing.goal)}
    return _("%(miss)s for the third star: %(goal)s.") % facts


# The selector asks for the plain symbol, where a phone would show an emoji.
_SUITS = {suit: f"{symbol}\ufe0e" for suit, symbol in zip("CDHS", "♣♦♥♠", strict=True)}


@register.filter
def place_name(chapter: Chapter) -> str:
    return str(PLACES[chapter.place])


@register.filter
def kind_name(kind: Kind) -> str:
    return str(KINDS[kind])


@register.filter
def stars_text(count: int) -> str:
    return ngettext("%(count)d star", "%(count)d stars", count) % {"count": count}


@register.inclusion_tag("journey/snippets.html#chip")
def chip(card: Card | int) -> dict[str, object]:
    """A small card, or only a value."""
    name, danish, english = value_labels()[(card.value if isinstance(card, Card) else card) - 1]
    shown: dict[str, object] = {"name": name, "danish": danish, "english": english}
    if isinstance(card, Card):
        shown |= {"name": card_name(card), "suit": _SUITS[card.suit], "is_red": card.suit in "DH"}
    return shown
