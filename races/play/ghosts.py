"""Somebody's real win, played back as the rival in a quick race that nobody came to."""

import random
from datetime import timedelta

from django.utils.translation import gettext as _

from game.models import Game
from game.play.modes import MODES
from game.review import sightings
from players.models import Player
from races.lobby import rooms
from races.models import TIME_LIMIT_MS, Room
from races.play import rounds

OFFERED_AFTER = timedelta(seconds=8)


def candidates(player: Player) -> list[Game]:
    unseen = sightings.unseen_by(player)
    offered = [game.pk for mode in MODES.values() for game in mode.recordings(unseen)]
    return list(
        Game.objects.filter(
            pk__in=offered,
            ms__lt=TIME_LIMIT_MS,
            player__is_unlisted=False,
            player__is_banned=False,
        )
    )


def race_one(room: Room, player: Player) -> None:
    """Does nothing on a second click, or if a live rival has turned up meanwhile."""
    if rounds.is_being_raced(room):
        return
    found = candidates(player)
    if not found:
        raise rooms.Refused(_("There is no recording that you haven’t seen."))
    ghost = random.choice(found)
    with rounds.starting(room):
        if (seat := rounds.lone_seat(room)) and seat.player_id == player.pk:
            rounds.begin(room, ghost.deal, [seat], ghost=ghost)
