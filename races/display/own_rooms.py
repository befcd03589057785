"""The rooms that a player can go back to, and their latest race, for the page that lists them."""

from django.db.models import Exists, OuterRef, Q
from django.template.loader import render_to_string
from django.utils import timezone

from game.models import Game
from players.models import Player
from races.display.follower import Drawing, Follower
from races.models import LONGEST_IDLE, TIME_LIMIT, Race, Room

LISTED = 3
REREAD_S = 10


def rooms_of(player: Player) -> list[Room]:
    now = timezone.now()
    is_open = Q(is_quick=False, active_at__gt=now - LONGEST_IDLE) | Q(
        active_at__gt=now - TIME_LIMIT
    )
    racing = Game.objects.filter(racers__race__room=OuterRef("pk"), outcome="")
    own = Room.objects.filter(is_open, seats__player=player).annotate(is_racing=Exists(racing))
    return list(own.order_by("-active_at")[:LISTED])


def latest_race(player: Player) -> Race | None:
    return Race.objects.filter(racers__game__player=player, racers__is_ghost=False).last()


class OwnRoomsSocket(Follower):
    def draw(self) -> Drawing:
        own = rooms_of(self.player) if self.player else []
        latest = latest_race(self.player) if self.player else None
        html = render_to_string("races/own_rooms.html", {"own_rooms": own, "latest_race": latest})
        topics = [room.topic for room in own] + ([latest.topic] if latest else [])
        return Drawing({"own-rooms": html}, topics, REREAD_S)
