from django import template
from django.utils.translation import ngettext

from game.engine.cards import Card
from game.rendering.words import card_name
from game.templatetags.cards import value_labels
from journey.display import words
from journey.steps.catalogue import Kind
from journey.steps.chapters import Chapter

register = template.Library()
register.filter("goal_text", words.goal_text)

# The selector asks for the plain symbol, where a phone would show an emoji.
_SUITS = {suit: f"{symbol}\ufe0e" for suit, symbol in zip("CDHS", "♣♦♥♠", strict=True)}


@register.filter
def place_name(chapter: Chapter) -> str:
    return str(words.PLACES[chapter.place])


@register.filter
def kind_name(kind: Kind) -> str:
    return str(words.KINDS[kind])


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
