"""What the buttons in a room do."""

from django.utils.translation import gettext as _

from game import rated_deals
from game.solver.difficulty import Level
from players.models import Player
from races import ghosts, rooms, rounds
from races.forms import RACE_LEVELS, REACTIONS
from races.models import Room
from realtime.hub import hub


def perform(room: Room, player: Player, word: str) -> None:
    if not rooms.renew(room, [player.pk]):
        rooms.join(room, player)  # The button was quicker than the socket.
    match word:
        case "ready" | "wait":
            rooms.set_ready(room, player, is_ready=word == "ready")
            rounds.advance(room)
        case "start":
            rounds.start_as_host(room, player)
        case "ghost":
            ghosts.race_one(room, player)
        case _ if word in RACE_LEVELS:
            rooms.set_level(room, player, Level(word))
            rated_deals.stock_up(Level(word))
        case _ if word in REACTIONS:
            hub.publish_from_thread(room.topic, [player.pk, word])
        case _:
            raise rooms.Refused(_("That message made no sense, so nothing has changed."))
