"""Somebody's real win, played back as the rival in a quick race that nobody came to."""

import random
from collections.abc import Callable
from datetime import timedelta

from django.db.models import Q
from django.utils.translation import gettext as _

from game.models import Game
from game.review import sightings
from players.models import Player
from races.lobby import rooms
from races.models import TIME_LIMIT_MS, Room
from races.play import rounds

OFFERED_AFTER = timedelta(seconds=8)
PER_SOURCE = 10


def _race_wins(deals: Q) -> list[Game]:
    wins = Game.objects.filter(deals, racers__may_be_ghost=True, racers__race__is_over=True)
    return list(wins.order_by("-racers__pk")[:PER_SOURCE])


# Each gives a few real wins of such deals, which a stranger may be shown.
SOURCES: list[Callable[[Q], list[Game]]] = [_race_wins]


def candidates(player: Player) -> list[Game]:
    unseen = sightings.unseen_by(player)
    offered = [game.pk for source in SOURCES for game in source(unseen)]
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
