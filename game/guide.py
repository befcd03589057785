"""A short game that teaches the four moves by doing: pair, king, draw and recycle."""

from collections.abc import Mapping
from itertools import combinations

from django.utils.translation import gettext as _

from game.engine.cards import PAIR_TOTAL
from game.engine.moves import WASTE, Turn, removal
from game.engine.view import View
from game.models import Game
from game.play.modes import Display, Lesson, Mode
from players.models import Player
from players.visitors import Visitor

# An ordinary deal, played down to its top six cards and the last three of the stock.
DEAL = (
    "AH KD 4C 6H 7S 3D "
    "AC AD AS 2C 2D 2H 2S 3C 3H 3S 4D 4H 4S 5C 5D 5H 5S 6C 6D 6S KC KH "
    "KS 7C 7D 7H 8C 8D 8H 8S 9C 9D 9S TC TD TH JC JD JH JS QC QD QH "
    "9H QS TS"
)
OPENING = "p27 p26 draw w " + " ".join(f"draw w+p{place}" for place in range(25, 5, -1))
FIRST_VIEW = View(left=0b111111, stock_count=3)


class GuideDisplay(Display):
    result_template = "game/guide_result.html"

    def lesson(self, view: View) -> Lesson | None:
        if not view.open_cards:
            return None
        return _pair_lesson(view) or _king_lesson(view) or _stock_lesson(view)


class Guide(Mode):
    name = "guide"
    display = GuideDisplay()
    has_review = False
    page_moves_on = True

    def open(self, visitor: Visitor, query: Mapping[str, str]) -> Game:
        player = visitor.stored_player()
        return unfinished(player) or player.games.create(mode=self.name, deal=DEAL, opening=OPENING)


def unfinished(player: Player | None) -> Game | None:
    """The latest guided game, unless it has been won."""
    game = player.games.filter(mode=Guide.name).order_by("pk").last() if player else None
    return game if game and not game.outcome else None


def _pair_lesson(view: View) -> Lesson | None:
    for (slot, card), (other_slot, other) in combinations(view.in_play.items(), 2):
        if card.value + other.value != PAIR_TOTAL:
            continue
        if slot != WASTE:
            text = _("Two cards go when they make 13. Tap the %(first)d, then the %(second)d.")
        elif view.left.bit_count() > 1:
            text = _("The card you turned counts too: %(first)d + %(second)d = 13. Pair them.")
        else:
            text = _("A queen is 12 and an ace is 1. Try dragging one onto the other.")
        values = {"first": card.value, "second": other.value}
        return Lesson(text % values, removal(slot, other_slot))
    return None


def _king_lesson(view: View) -> Lesson | None:
    for slot, card in view.in_play.items():
        if card.is_king:
            return Lesson(_("A king is 13 all by himself. One tap removes him."), removal(slot))
    return None


def _stock_lesson(view: View) -> Lesson:
    if not view.stock_count:
        return Lesson(_("The stock is empty. Tap it to use the same cards again."), Turn.RECYCLE)
    if view.waste_count:
        return Lesson(_("That card makes no pair just now. Turn another."), Turn.DRAW)
    return Lesson(_("No pair to be had? Tap the stock to turn a card."), Turn.DRAW)
