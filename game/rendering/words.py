"""What the board says, and what it announces to a screen reader, in the active language."""

from collections.abc import Iterable
from functools import lru_cache

from django.utils import translation
from django.utils.text import get_text_list
from django.utils.translation import gettext, gettext_lazy, gettext_noop, ngettext
from django.utils.translation import gettext as _

from game.engine.cards import Card
from game.engine.moves import Action, Command, IllegalMove, Move, Refusal, Removal, Turn
from game.engine.pyramid import opened_by
from game.engine.view import Status, View
from game.solver.reasons import Reason, reason_for

# In English, as style sheets and scripts have them.
SUIT_NAMES = {
    "C": gettext_noop("clubs"),
    "D": gettext_noop("diamonds"),
    "H": gettext_noop("hearts"),
    "S": gettext_noop("spades"),
}
_RANKS = {
    1: gettext_lazy("ace"),
    11: gettext_lazy("jack"),
    12: gettext_lazy("queen"),
    13: gettext_lazy("king"),
}
_REFUSALS = {
    Refusal.NOT_OPEN: gettext_lazy("Only open cards can be removed."),
    Refusal.NOT_A_KING: gettext_lazy("Only a king goes alone."),
    Refusal.STOCK_EMPTY: gettext_lazy("The stock is empty."),
    Refusal.STOCK_NOT_EMPTY: gettext_lazy("There are still cards in the stock."),
    Refusal.NO_CARDS_TO_TURN: gettext_lazy("There are no more cards to turn."),
    Refusal.NO_PASSES_LEFT: gettext_lazy("You have had all three passes through the stock."),
    Refusal.NOTHING_TO_UNDO: gettext_lazy("There is nothing to undo."),
    Refusal.NOTHING_TO_REDO: gettext_lazy("There is nothing to redo."),
    Refusal.NOTHING_TO_REWIND: gettext_lazy("There is nothing to rewind to."),
    Refusal.CLOCK_NEVER_STOPS: gettext_lazy("The clock never stops in a ranked game."),
    Refusal.PAUSED: gettext_lazy("The game is paused."),
    Refusal.NOT_PAUSED: gettext_lazy("The game is already running."),
    Refusal.ALREADY_WON: gettext_lazy("This game is already won."),
    Refusal.GIVEN_UP: gettext_lazy("This game has been given up."),
    Refusal.NOT_BEGUN: gettext_lazy("Wait for the start."),
    Refusal.TIME_UP: gettext_lazy("The game is over."),  # A host may have called time early.
    Refusal.BOARD_CHANGED: gettext_lazy("The cards have moved. Have another look."),
}
_BUTTONS = {
    Command.UNDO: gettext_lazy("Undo"),
    Command.REDO: gettext_lazy("Redo"),
    Command.RESTART: gettext_lazy("Restart"),
    Command.REWIND: gettext_lazy("Rewind"),
}


def rank_name(value: int) -> str:
    return str(_RANKS.get(value, value))


def card_name(card: Card) -> str:
    suit = gettext(SUIT_NAMES[card.suit])
    return _("%(rank)s of %(suit)s") % {"rank": rank_name(card.value), "suit": suit}


def listed(names: Iterable[str]) -> str:
    return str(get_text_list([*names], _("and")))


def refusal_text(error: IllegalMove) -> str:
    if error.refusal is not Refusal.NOT_THIRTEEN:
        return str(_REFUSALS[error.refusal])
    first, second = (card.value for card in error.cards)
    return _("%(first)d + %(second)d = %(total)d. A pair must make 13.") % {
        "first": first,
        "second": second,
        "total": first + second,
    }


def action_text(action: Action, view: View) -> str:
    if isinstance(action, Removal):
        return _("Remove the %(cards)s.") % {"cards": names_in(action, view)}
    if isinstance(action, Command):
        return f"{_BUTTONS[action]}."
    if action is Turn.DRAW:
        return _("Turn a card from the stock.")
    return _("Turn the waste over and go through the stock again.")


def hint_text(move: Move, view: View) -> str:
    sentences = [action_text(move, view), _reason_text(move, view)]
    return " ".join(sentences if isinstance(move, Removal) else sentences[::-1]).strip()


def _reason_text(move: Move, view: View) -> str:
    match reason_for(move, view), move:
        case Reason.WAIT, _:
            return _("Leave that pair for now.")
        case Reason.NO_PAIR, _:
            return _("There is no pair just now.")
        case Reason.WINS, _:
            return _("That wins the game.")
        case Reason.LAST_OF_THEIR_VALUES, _:
            return _("They are the last of their values.")
        case Reason.OPENS_CARDS, Removal(slots):
            count = len(opened_by(view.left, slots))
            text = ngettext("That frees one card.", "That frees %(count)d cards.", count)
            return text % {"count": count}
    return ""


def names_in(move: Removal, view: View) -> str:
    return listed(card_name(view.in_play[slot]) for slot in move.slots)


def passes(view: View) -> dict[str, int]:
    """Which pass through the stock this is, and of how many, where they are limited."""
    total = (view.rules.recycles or 0) + 1
    return {"number": total - (view.recycles_left or 0), "total": total}


_DONE: dict[Action | None, str] = {
    Turn.RECYCLE: gettext_noop("The waste is the stock again."),
    Command.UNDO: gettext_noop("Undone."),
    Command.REDO: gettext_noop("Redone."),
    Command.RESTART: gettext_noop("Back at the start."),
    Command.REWIND: gettext_noop("Rewound."),
    Command.PAUSE: gettext_noop("The game is paused."),
    Command.RESUME: gettext_noop("The game is running again."),
    Command.GIVE_UP: gettext_noop("This game has been given up."),
}
_ENDINGS = {Status.WON: gettext_noop("You won!"), Status.TIME_UP: gettext_noop("The game is over.")}
_REMOVED = gettext_noop("Removed the %(cards)s.")
_OPENED = gettext_noop("Now open: %(cards)s.")
_ON_THE_WASTE = gettext_noop("On the waste: %(cards)s.")
_ON_THE_STOCK = gettext_noop("On the stock: %(cards)s.")


def announcement(language: str, action: Action | None, before: View, after: View) -> str:
    sentences, shown = [], before.in_play
    if isinstance(action, Removal) and shown.keys() >= set(action.slots):
        sentences.append(_say(language, _REMOVED, *(shown[slot] for slot in action.slots)))
    elif action in _DONE:
        sentences.append(_say(language, _DONE[action]))
    if after.recycles_left != before.recycles_left:
        with translation.override(language):
            sentences.append(_("Pass %(number)s of %(total)s.") % passes(after))
    if turned := [c for slot, c in after.in_play.items() if slot >= 0 and slot not in shown]:
        sentences.append(_say(language, _OPENED, *turned))
    if after.status in _ENDINGS:
        sentences.append(_say(language, _ENDINGS[after.status]))
    else:
        if after.waste_top and after.waste_top != before.waste_top:
            sentences.append(_say(language, _ON_THE_WASTE, after.waste_top))
        if after.stock_top and after.stock_top != before.stock_top:
            sentences.append(_say(language, _ON_THE_STOCK, after.stock_top))
    return " ".join(sentences)


@lru_cache(maxsize=8192)  # Translating took a fifth of a move's time.
def _say(language: str, sentence: str, *cards: Card) -> str:
    with translation.override(language):
        return gettext(sentence) % {"cards": listed(map(card_name, cards))}
