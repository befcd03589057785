"""A room's socket. Opening it takes a seat, so that a link's preview takes none."""

from django.template.loader import render_to_string

from players.visitors.sockets import VisitorSocket
from players.visitors.visitor import Visitor
from races.display.broadcaster import live_room
from races.lobby import rooms
from races.models import Room
from realtime.consumer import Close
from realtime.pushes import Pusher
from storage.threads import in_thread


class RoomSocket(VisitorSocket):
    async def opened(self) -> None:
        self.pusher = Pusher(self)
        visitor, code = await self.identify(), self.scope["url_route"]["kwargs"]["code"]
        if visitor is None:
            await self.close(Close.GONE)
            return
        try:
            room, self.player_id = await in_thread(_take_seat, visitor, code)
        except rooms.Refused:
            self.send_to(Room(code=code).get_absolute_url())  # Which says why.
            return
        live = live_room(room)
        live.add(self)
        self.on_close.callback(live.remove, self)

    def send_to(self, address: str) -> None:
        summons = render_to_string("races/room/summons.html", {"address": address})
        self.pusher.show({"room-summons": summons})
        self.pusher.close()


def _take_seat(visitor: Visitor, code: str) -> tuple[Room, int]:
    room = rooms.find(code)
    rooms.join(room, visitor.stored_player())
    return room, visitor.stored_player().pk
