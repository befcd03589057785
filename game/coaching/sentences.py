"""What the coach says about a choice, in the active language."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from game.engine.cards import KING, PAIR_TOTAL
from game.engine.moves import WASTE, Removal, removal
from game.engine.pyramid import ROW_OF
from game.engine.view import View
from game.rendering import words
from game.solver.coach import Places
from game.solver.mistakes import Cause, Why

# Each form is translated whole, since Danish inflects by gender: “esset”, but “toeren”.
_NAMES = {
    1: (gettext_lazy("the ace"), gettext_lazy("one ace"), gettext_lazy("aces")),
    2: (gettext_lazy("the two"), gettext_lazy("one two"), gettext_lazy("twos")),
    3: (gettext_lazy("the three"), gettext_lazy("one three"), gettext_lazy("threes")),
    4: (gettext_lazy("the four"), gettext_lazy("one four"), gettext_lazy("fours")),
    5: (gettext_lazy("the five"), gettext_lazy("one five"), gettext_lazy("fives")),
    6: (gettext_lazy("the six"), gettext_lazy("one six"), gettext_lazy("sixes")),
    7: (gettext_lazy("the seven"), gettext_lazy("one seven"), gettext_lazy("sevens")),
    8: (gettext_lazy("the eight"), gettext_lazy("one eight"), gettext_lazy("eights")),
    9: (gettext_lazy("the nine"), gettext_lazy("one nine"), gettext_lazy("nines")),
    10: (gettext_lazy("the ten"), gettext_lazy("one ten"), gettext_lazy("tens")),
    11: (gettext_lazy("the jack"), gettext_lazy("one jack"), gettext_lazy("jacks")),
    12: (gettext_lazy("the queen"), gettext_lazy("one queen"), gettext_lazy("queens")),
}


def on_offer(places: Places, view: View) -> Removal | None:
    """That removal as a move, unless its partner must first be turned up from the stock."""
    card = view.in_play[places[0]]
    if len(places) == 2 or card.value == KING:
        return Removal(places)
    is_on_top = view.waste_top and view.waste_top.value == card.partner_value
    return removal(WASTE, *places) if is_on_top else None


def advice(places: Places, view: View) -> str:
    if move := on_offer(places, view):
        return words.action_text(move, view)
    card = words.card_name(view.in_play[places[0]])
    return _("Look in the stock for a partner for the %(card)s.") % {"card": card}


def percent(chance: float, *, is_fatal: bool = False) -> int:
    """Rounding and sampling must not make a certainty of a risk."""
    return 100 if chance == 1 and not is_fatal else min(99, round(100 * chance))


def reason(found: Why) -> str:
    """One line about cards that the player had seen."""
    match found.cause:
        case Cause.COVERS_MORE:
            return _("Of two equal cards, remove the one that covers more.")
        case Cause.SAFE_MOVE_FIRST:
            return _("Make the safe moves before you take a risk.")
        case Cause.LAST_SPARE:
            text = _(
                "There was only %(one_partner)s to spare, and %(card)s in row %(row)d needed it."
            )
        case Cause.PAIR_IN_PYRAMID:
            text = _("A pair within the pyramid would have saved %(partner)s for later.")
        case Cause.STOCK_UNSEEN:
            text = _("You hadn’t seen all the %(cards)s, and they could need %(partner)s.")
        case Cause.TOO_FEW_SPARES:
            text = _("That left %(spares)s in the stock for %(in_pyramid)s in the pyramid.")
    card, partner = _NAMES[found.value], _NAMES[PAIR_TOTAL - found.value]
    return text % {
        "card": card[0],
        "cards": card[2],
        "partner": partner[0],
        "one_partner": partner[1],
        "row": ROW_OF[found.place] + 1,
        "spares": _counted(found.spares, PAIR_TOTAL - found.value),
        "in_pyramid": _counted(found.in_pyramid, found.value),
    }


def _counted(count: int, value: int) -> str:
    _the, one, many = _NAMES[value]
    if not count:
        return _("no %(cards)s") % {"cards": many}
    return str(one) if count == 1 else f"{count} {many}"
