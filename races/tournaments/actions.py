"""What the buttons of a tournament do, on a phone, on the screen and on the host's page."""

import re

from players.models import Player
from races.models import Room
from races.play import actions
from races.tournaments import entrants, hosting

_ABOUT_A_PLAYER = {
    "hide": entrants.hide_name,
    "remove": entrants.remove,
    "readmit": entrants.readmit,
    "appoint": entrants.appoint,
}


def round_in(sent: dict[str, str]) -> int | None:
    """The round that the page was drawn for, if it says."""
    number = sent.get("round", "")[:2]
    return int(number) if number.isdecimal() else None


def perform(
    room: Room, player: Player, word: str, nickname: str | None = None, number: int | None = None
) -> None:
    """A host's word takes no seat."""
    about = re.fullmatch(r"([a-z]+)-([0-9]{1,18})", word)
    match word:
        case "join" | "ready" | "wait":  # Nobody is waited for, so being ready is being there.
            actions.perform(room, player, "join", nickname)
        case "start":
            if nickname is not None:
                actions.perform(room, player, "join", nickname)
            hosting.start(room, player, number)
        case "end":
            hosting.end_round(room, player, number)
        case "finish":
            hosting.finish(room, player)
        case "longer":
            hosting.lengthen_break(room, player)
        case "lock" | "unlock":
            hosting.set_lock(room, player, is_locked=word == "lock")
        case _ if about and about[1] in _ABOUT_A_PLAYER:
            _ABOUT_A_PLAYER[about[1]](room, player, int(about[2]))
        case _:
            actions.set_up(room, player, word)
