"""What the buttons in a room do."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from game.computers import COMPUTERS
from game.dealing import rated_deals
from game.solver.difficulty import Level
from players.models import Player
from races import rooms
from races.forms import NICKNAME, RACE_LEVELS, REACTIONS
from races.models import Room
from races.play import quick, rounds
from realtime.hub import hub
from storage.transactions import outside_form

# Whoever types a nickname and presses Ready means both.
RENAMING = ("join", "ready", "start")
_SEATING = {f"{verb}-{number}": (verb, number) for verb in ("add", "drop") for number in COMPUTERS}


def perform(room: Room, player: Player, word: str, nickname: str | None) -> None:
    with outside_form():  # Commits the seat, whose lock comes after the room's.
        if not rooms.renew(room, [player.pk]):
            rooms.join(room, player)  # The button was quicker than the socket.
    if nickname is not None and word in RENAMING:
        rooms.rename(room, player, _tidied(nickname))
    match word:
        case "join":
            pass
        case "ready" | "wait":
            rooms.set_ready(room, player, is_ready=word == "ready")
            rounds.start_if_ready(room)
        case "start":
            rounds.start_as_host(room, player)
        case "ghost":
            quick.race_ghost(room, player)
        case "computer":
            quick.race_computer(room)
        case _ if word in REACTIONS:
            hub.publish_from_thread(room.topic, [player.pk, word])
        case _:
            set_up(room, player, word)


def set_up(room: Room, player: Player, word: str) -> None:
    """Adds or drops a computer, or sets the level. Refuses any other word."""
    if word in _SEATING:
        verb, number = _SEATING[word]
        rooms.seat_computer(room, player, number, is_wanted=verb == "add")
    elif word in RACE_LEVELS:
        with rooms.changing(room):
            rooms.require_host(room, player)
            room.level = Level(word)
        rated_deals.stock_up(Level(word))
    else:
        raise rooms.Refused(_("That message made no sense, so nothing has changed."))


def _tidied(nickname: str) -> str:
    try:
        return str(NICKNAME.clean(nickname))
    except ValidationError as error:
        raise rooms.Refused(" ".join(error.messages)) from None
