"""Tells a screen reader what a sighted player would have seen happen."""

from functools import lru_cache

from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from game.engine.cards import Card
from game.engine.moves import WASTE, Action, Command, Removal, Turn
from game.engine.view import Status, View
from game.rendering.words import card_names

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
_ENDINGS = {Status.WON: gettext_noop("You won!"), Status.TIME_UP: gettext_noop("Time is up.")}
_REMOVED = gettext_noop("Removed the %(cards)s.")
_OPENED = gettext_noop("Now open: %(cards)s.")
_ON_THE_WASTE = gettext_noop("On the waste: %(cards)s.")


def announcement(language: str, action: Action | None, before: View, after: View) -> str:
    sentences, shown = [], before.in_play
    if isinstance(action, Removal) and shown.keys() >= set(action.slots):
        sentences.append(_say(language, _REMOVED, *(shown[slot] for slot in action.slots)))
    elif action in _DONE:
        sentences.append(_say(language, _DONE[action]))
    if turned := [c for slot, c in after.in_play.items() if slot != WASTE and slot not in shown]:
        sentences.append(_say(language, _OPENED, *turned))
    if after.status in _ENDINGS:
        sentences.append(_say(language, _ENDINGS[after.status]))
    elif after.waste_top and after.waste_top != before.waste_top:
        sentences.append(_say(language, _ON_THE_WASTE, after.waste_top))
    return " ".join(sentences)


@lru_cache(maxsize=8192)  # Translating took a fifth of a move's time.
def _say(language: str, sentence: str, *cards: Card) -> str:
    with translation.override(language):
        return gettext(sentence) % {"cards": card_names([*cards]) if cards else ""}
