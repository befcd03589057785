"""A room's socket. Opening it takes a seat, so that a link's preview takes none."""

from django.template.loader import render_to_string

from players.visitors.sockets import VisitorSocket
from players.visitors.visitor import Visitor
from races.display.broadcaster import live_room
from races.display.rendering import Regions
from races.lobby import rooms
from races.models import Room
from realtime.consumer import Close, changed_regions
from storage.threads import in_thread


class RoomSocket(VisitorSocket):
    async def opened(self) -> None:
        self._shown: Regions = {}
        visitor, code = await self.identify(), self.scope["url_route"]["kwargs"]["code"]
        if visitor is None:
            await self.close(Close.GONE)
            return
        try:
            room, self.player_id = await in_thread(_take_seat, visitor, code)
        except rooms.Refused:
            await self.send_to(Room(code=code).get_absolute_url())  # Which says why.
            return
        live = live_room(room)
        live.add(self)
        self.on_close.callback(live.remove, self)

    async def show(self, regions: Regions) -> None:
        if html := changed_regions(self._shown, regions):
            self._shown |= regions
            await self.send_html(html)

    async def send_to(self, address: str) -> None:
        summons = render_to_string("races/room/summons.html", {"address": address})
        await self.show({"room-summons": summons})
        await self.close(Close.GONE)


def _take_seat(visitor: Visitor, code: str) -> tuple[Room, int]:
    room = rooms.find(code)
    rooms.join(room, visitor.stored_player())
    return room, visitor.stored_player().pk
