"""Draws the host's page and the result, the same for a page and for a push."""

from collections.abc import Sequence
from contextlib import suppress

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

from game.computers import COMPUTERS
from players.sockets import LiveSocket
from races import rooms
from races.display import race_state
from races.display.room_state import Stage
from races.forms import TournamentForm
from races.models import Room
from races.names import names_in
from races.tournaments import hosting, table
from races.tournaments.models import Tournament, tournament_in
from realtime.live import Drawing, Regions, Subject, after, fragment

REREAD_S = 30  # For what nobody announces, such as that the room has expired.


def host_regions(room: Room, player_id: int, form: TournamentForm) -> Regions:
    """A field has a region of its own, since the page keeps a region that has been typed in."""
    people = [
        fragment("races/tournament/person.html", get_language(), person=person)
        for person in hosting.people_in(room)
    ]
    context = {
        "room": room,
        "tournament": room.tournament,
        "stage": Stage.of(room),
        "facts": hosting.facts_of(room.tournament),
        "phase": room.phase(None),
        "computers": COMPUTERS.values(),
        "people": mark_safe("".join(people)),
        "is_seated": room.seats.filter(player=player_id).exists(),
    }
    regions: Regions = {
        "heading": render_to_string("races/tournament/host_parts.html#heading", context),
        "endings": render_to_string("races/tournament/host_parts.html#endings", context),
        "door": render_to_string("races/tournament/host_parts.html#door", context),
        "people": render_to_string("races/tournament/host_parts.html#people", context),
    }
    for name in form.base_fields:
        fields = [field for field in form if field.name == name]
        regions[name] = render_to_string("parts/fields.html", {"form": fields})
    return regions


class HostSocket(LiveSocket):
    def draw(self) -> Drawing:
        with suppress(rooms.NoRoom):
            room = rooms.find(self.route["code"])
            tournament = tournament_in(room)
            if self.player and tournament and tournament.is_hosted_by(self.player):
                hosting.note_present(room, [self.player.pk])
                form = TournamentForm(None, tournament, room.level)
                regions = host_regions(room, self.player.pk, form)
                by_id = {f"host-{name}": html for name, html in regions.items()}
                return Drawing({self: by_id}, [room.topic], after(REREAD_S))
        return Drawing(dismissed=[self])


class Result:
    """One reading of a tournament, for any number of readers."""

    def __init__(self, tournament: Tournament) -> None:
        names, room = names_in(tournament), tournament.room
        self._lines = tuple(table.of(tournament, names))
        in_calendars = room.code if room and tournament.former_start else ""
        is_closed = room is None or room.has_expired or tournament.is_cancelled
        self._room = room = None if is_closed else room
        self._seated = {*room.seats.values_list("player", flat=True)} if room else set()
        self._hosts = {*tournament.hosts.values_list("pk", flat=True)}
        rounds = (race_state.result_of(race, names) for race in tournament.counted_races())
        self._shared = {
            "key": tournament.key,
            "title": tournament.title,
            "starts_at": tournament.former_start
            if tournament.is_cancelled
            else tournament.starts_at,
            "is_cancelled": tournament.is_cancelled,
            "calendar_code": in_calendars if tournament.is_cancelled else "",
            "is_finished": tournament.finished_at is not None,
            "round_count": tournament.round_count,
            "lines": self._lines,
            "podium": table.podium(self._lines) if tournament.finished_at else (),
            "rounds": tuple((each.key, next(iter(each.winners), None)) for each in rounds),
        }

    def html_for(self, player_id: int | None) -> str:
        own = (line for line in self._lines if player_id and line.player_id == player_id)
        room = self._room
        return fragment(
            "races/tournament/result_sheet.html",
            get_language(),
            own_line=next(own, None),
            room_url=room and player_id in self._seated and room.get_absolute_url(),
            screen_url=room and player_id in self._hosts and room.screen_url,
            **self._shared,
        )


class _ResultPages(Subject[LiveSocket]):
    usual_pause_s = 0.5

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        if (tournament := Tournament.objects.filter(key=watchers[0].route["key"]).first()) is None:
            return Drawing(dismissed=watchers)
        result, topics = Result(tournament), [tournament.room.topic] if tournament.room else []
        regions = {each: {"result-sheet": result.html_for(each.player_id)} for each in watchers}
        return Drawing(regions, topics, after(REREAD_S))


class TournamentResultSocket(LiveSocket):
    async def find_subject(self) -> _ResultPages:
        return _ResultPages(self.language, key=self.route["key"])
