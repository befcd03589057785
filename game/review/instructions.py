"""A solution's moves, in words that can be followed on another table without seeing ours."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from game.engine.moves import STOCK, WASTE, Move, Removal, Turn
from game.engine.position import Position
from game.engine.pyramid import ROW_OF
from game.rendering import words


def instruction(position: Position, move: Move) -> str:
    """A line for what to do, and one for where the cards lie or what should show afterwards."""
    if isinstance(move, Removal):
        cards = position.in_play()
        names = words.listed(words.card_name(cards[slot]) for slot in move.slots)
        places = words.listed(dict.fromkeys(map(_place, move.slots)))
        lines = [
            _("Remove the %(cards)s.") % {"cards": names},
            _("From %(places)s.") % {"places": places},
        ]
    elif move is Turn.DRAW:
        card = words.card_name(position.stock[0])
        lines = [
            _("Move the %(card)s to the waste.") % {"card": card},
            _stock_of(position.after(move)),
        ]
    else:
        lines = [_("Turn the waste over."), _stock_of(position.after(move))]
    return "\n".join(lines)


def _place(slot: int) -> str:
    if slot == STOCK:
        return _("the stock")
    return _("the waste") if slot == WASTE else _("row %(row)d") % {"row": ROW_OF[slot] + 1}


def _stock_of(position: Position) -> str:
    if top := position.in_play().get(STOCK):
        return _("The stock then shows the %(card)s.") % {"card": words.card_name(top)}
    if not (count := len(position.stock)):
        return _("The stock is then empty.")
    text = ngettext("The stock then has one card.", "The stock then has %(count)d cards.", count)
    return text % {"count": count}
