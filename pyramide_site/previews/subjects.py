"""What a chat shows for each kind of link. None of it is more than the link's page shows."""

from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from game import free_play
from game.models import Game, Outcome
from game.rendering.time_zone import zone_name
from game.templatetags.game_tags import clock, rules_name
from leaderboard import shared_results
from leaderboard.clubs.models import Club
from leaderboard.dailies.days import FIRST, DayConverter
from leaderboard.shared_results import SharedResult
from races import rooms
from races.models import Room
from races.tournaments.models import Tournament, tournament_in

ANY_DAY = "today"
SIZE = (1200, 630)


class Picture(NamedTuple):
    """All that is drawn, and so also the cache's key."""

    scene: str
    above: str
    headline: str
    below: str
    stand_in: str = ""  # For a name in letters that the typeface lacks.


class Preview(NamedTuple):
    key: str  # The same as in the link, so the picture is no easier to find than the page.
    title: str
    description: str
    picture: Picture


def _daily(day: date | None) -> Preview:
    """Without a date unless the link has one, since a chat keeps a preview for days."""
    name = _("Daily deal")
    about = _("The same cards for everybody. One attempt, and the clock never stops.")
    if day is None:
        picture = Picture("daily", "", name, _("Can you win it?"))
        return Preview(ANY_DAY, f"{name} · Pyramidekabale", about, picture)
    picture = Picture("daily", capfirst(date_format(day, "l")), name, date_format(day))
    return Preview(str(day), f"{name}, {date_format(day)}", about, picture)


def _result(result: SharedResult) -> Preview:
    moves = _("%(moves)s moves") % {"moves": result.moves}
    day = date_format(result.day)
    if result.ms is None:
        title, figure = _("%(name)s won the daily deal") % {"name": result.name}, moves
        details = [_("No clock")]
    else:
        figure = clock(result.ms)
        title = _("%(name)s won the daily deal in %(time)s") % {"name": result.name, "time": figure}
        details = [moves, _("provisional")] if result.is_provisional else [moves]
    line = " · ".join(details)
    picture = Picture(
        str(result.medal or "daily"), result.name, figure, f"{line}\n{day}", _("A player")
    )
    return Preview(result.key, title, " · ".join([day, line, _("Play today’s deal")]), picture)


def _challenge(game: Game) -> Preview:
    name = game.player.public_name
    title = _("%(name)s challenges you") % {"name": name}
    about = _("You get the same cards. Who empties the pyramid faster?")
    if game.outcome == Outcome.WON:
        below = _("Can you beat %(time)s?") % {"time": clock(game.ms)}
    else:
        below = _("Can you win it?")
    if not game.rules.is_ordinary:
        below += f"\n{rules_name(game.rules)}"
    picture = Picture("challenge", _("A challenge from"), name, below, _("A player"))
    return Preview(game.key, title, about, picture)


def _club(club: Club) -> Preview:
    title = _("You are invited to %(club)s") % {"club": club.name}
    about = _("You are invited. The club’s members see each other’s results in the daily.")
    picture = Picture("club", _("You are invited to"), club.name, _("Join the club"), _("a club"))
    return Preview(club.invitation, title, about, picture)


def _tournament(tournament: Tournament) -> Preview:
    kind = _("Tournament")
    if tournament.is_cancelled:
        below = _("Cancelled")
    elif tournament.finished_at:
        below = _("See who won")
    elif tournament.rounds_begun:
        below = _("Under way")
    elif tournament.starts_at:
        start = timezone.localtime(tournament.starts_at)
        below = f"{date_format(start)}\n{date_format(start, 'TIME_FORMAT')} ({zone_name()})"
    else:
        below = _("Come and play")
    title = f"{tournament.name} · {kind}" if tournament.name else f"{kind} · Pyramidekabale"
    about = _("A tournament in Pyramid Solitaire, with the same cards for everybody.")
    above = kind if tournament.name else ""
    picture = Picture("tournament", above, tournament.title, below, _("Pyramid Solitaire"))
    return Preview(tournament.key, title, " · ".join([*below.splitlines(), about]), picture)


def _room(room: Room) -> Preview:
    if tournament := tournament_in(room):
        return _tournament(tournament)._replace(key=room.code)
    about = _("You get the same cards. Who empties the pyramid faster?")
    picture = Picture("challenge", "", _("Race"), _("Come and play"))
    return Preview(room.code, _("Race me at Pyramid Solitaire"), about, picture)


PREVIEWS: dict[str, Callable[[Any], Preview]] = {
    "daily": _daily,
    "result": _result,
    "challenge": _challenge,
    "club": _club,
    "room": _room,
    "tournament": _tournament,
}


def find(kind: str, key: str) -> Preview | None:
    """None if the link wouldn't work for a stranger either."""
    if kind == "daily":
        try:
            day = None if key == ANY_DAY else DayConverter().to_python(key)
        except ValueError:
            return None
        return None if day and day < FIRST else _daily(day)
    subject = _FINDERS[kind](key) if kind in _FINDERS else None
    return PREVIEWS[kind](subject) if subject else None


def _open_room(code: str) -> Room | None:
    try:
        room = rooms.find(code)
        rooms.require_space(room, None)
    except rooms.Refused:
        return None
    return room


_FINDERS: dict[str, Callable[[str], object]] = {
    "result": shared_results.find,
    "challenge": free_play.find_challenge,
    "club": lambda key: Club.objects.filter(invitation=key).first(),
    "room": _open_room,
    "tournament": lambda key: Tournament.objects.filter(key=key).first(),
}
