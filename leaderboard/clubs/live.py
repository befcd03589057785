"""The sockets that keep a club's pages up to date, and invite its members to its events."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, cast

from django.template.loader import render_to_string
from django.utils.html import escape

from leaderboard.clubs import events
from leaderboard.clubs.forms import settings_forms, settings_regions
from leaderboard.clubs.models import Club, club_topic, events_topic
from leaderboard.clubs.tables import Context, TableRow, Tables
from leaderboard.dailies import attempts, days
from leaderboard.dailies.days import Period, Span
from leaderboard.ranking.live import TOPICS, ResultList
from leaderboard.ranking.standings import asks_for_confirmed, page_number
from leaderboard.ranking.tallies import STANDINGS_CHANGED
from players.sockets import LiveSocket
from realtime import links
from realtime.live import RANK, Drawing, Regions, after, fragment
from storage.threads import in_thread

# With no event on, the invitations only have to learn of a club that was joined on another page.
IDLE_S = 120


class Page(NamedTuple):
    """Which of a club's pages is watched. With none of the last three, its front page."""

    club: Club
    only_confirmed: bool
    is_settings: bool
    period: Period | None
    page_of_fame: int | None


class _OwnRows:
    """Marks a member's row in clubs/day_table.html, which was drawn once for them all."""

    def __init__(self, finished: list[TableRow], language: str) -> None:
        self._language = language
        self._rows = {
            row.player_id: (rank, row)
            for rank, row in enumerate(finished, start=1)
            if row.result and row.placing and not row.placing.is_twin
        }

    def marked(self, html: str, viewer: int) -> str:
        if viewer not in self._rows:
            return html
        rank, row = self._rows[viewer]
        shown = {"rank": RANK, "result": row.result, "name": row.name}
        plain, own = (
            fragment("leaderboard/row.html", self._language, is_own=is_own, **shown)
            for is_own in (False, True)
        )
        return html.replace(plain.replace(RANK, str(rank)), own.replace(RANK, str(rank)), 1)


class ClubPage(ResultList):
    def __init__(self, language: str, page: Page) -> None:
        super().__init__(language, key=page)
        self._page = page
        self._members: Collection[int] = ()  # Those whose games change the page.
        self._playing: frozenset[int] = frozenset()

    def draw(self, watchers: Sequence[LiveSocket]) -> Drawing:
        until = days.next_change()
        if (club := Club.objects.filter(pk=self._page.club.pk).first()) is None:
            return Drawing(dismissed=watchers)
        tables = Tables(club)
        members = {each.player_id: each for each in tables.members}
        if not self._page.page_of_fame:
            self._members = members.keys()  # First, so that no win falls between the two reads.
        elif events.open_in([club.pk]):  # A tournament may finish unannounced.
            until = min(until, after(events.LOOK_AGAIN_S))
        region, template, context = self._contents(tables)
        own_rows = _OwnRows(cast(list[TableRow], context.get("finished", [])), self.language)

        @cache
        def shared(for_owner: bool) -> str:
            me = tables.owner if for_owner else None
            own = {"club": club, "me": me, "is_owner": for_owner}
            return render_to_string(template, context | own)

        drawn: dict[LiveSocket, Regions] = {}
        for watcher in watchers:
            if me := members.get(watcher.player_id or 0):
                is_owner = me == tables.owner
                drawn[watcher] = {"club-name": escape(club.name)}
                if region == "club-tables":
                    drawn[watcher]["club-invitation"] = _invitation(club, watcher)
                elif region == "club-members":
                    drawn[watcher] |= settings_regions(me, is_owner, *settings_forms(me, {}))
                html = shared(is_owner and self._page.is_settings)
                drawn[watcher][region] = own_rows.marked(html, me.player_id)
        return Drawing(
            drawn, [club_topic(club.pk), *TOPICS], until, dismissed={*watchers} - {*drawn}
        )

    def _contents(self, tables: Tables) -> tuple[str, str, Context]:
        """The page's region, its template and their context."""
        page = self._page
        if page.is_settings:
            return "club-members", "clubs/members.html", tables.settings_page()
        if page.period:
            return "club-period", "clubs/period_table.html", tables.period_page(page.period)
        if page.page_of_fame:
            return "club-winners", "clubs/winners.html", tables.hall_of_fame(page.page_of_fame)
        context = tables.front_page(only_confirmed=page.only_confirmed)
        return "club-tables", "clubs/tables.html", context

    def hear(self, topic: str, payload: Any) -> None:
        if topic != STANDINGS_CHANGED or payload is None or payload in self._members:
            super().hear(topic, payload)

    def is_outdated(self) -> bool:
        known, period = self._playing, self._page.period
        day = period.first if period else days.today()
        self._playing = attempts.playing(day).intersection(self._members)
        return self._playing != known or super().is_outdated()


class ClubSocket(LiveSocket):
    async def find_subject(self) -> ClubPage | None:
        query = self.query
        own = Club.objects.filter(key=self.route["key"], members__player=self.player_id)
        if not self.player_id or (club := await in_thread(own.first)) is None:
            return None
        fame = page_number(query) if "fame" in query else None
        page = Page(club, asks_for_confirmed(query), "settings" in query, _period(query), fame)
        return ClubPage(self.language, page)


class ClubCallSocket(LiveSocket):
    """It also keeps the list of one's clubs and, sparing its tables a redraw, a club's events."""

    def draw(self) -> Drawing:
        if self.player is None:
            return Drawing(dismissed=[self])
        own = self.player.memberships.select_related("club")
        clubs = [member.club for member in own]
        on = events.open_in([club.pk for club in clubs])
        event = events.call_for(self.player.pk, on)
        call = render_to_string("clubs/call_text.html", {"event": event}) if event else ""
        regions = {"club-call": call}
        if club := next((each for each in clubs if each.key == self.query.get("club")), None):
            listed = events.listed([each for each in on if each.club_id == club.pk])
            context = {"club": club, "events": listed}
            regions["club-events"] = render_to_string("clubs/events.html", context)
        topics = [events_topic(club.pk) for club in clubs]
        if "list" in self.query:
            regions["own-clubs"] = render_to_string("clubs/own.html", {"memberships": own})
            topics += [club_topic(club.pk) for club in clubs]
        return Drawing({self: regions}, topics, after(events.LOOK_AGAIN_S if on else IDLE_S))


def _invitation(club: Club, socket: LiveSocket) -> str:
    opened = dict(socket.scope["headers"])[b"origin"].decode("latin-1")
    link = links.origin(opened, socket.scope) + club.invitation_path
    shown = {"link": link, "code": club.code, "look": "" if "new" in socket.query else " plain"}
    return fragment("clubs/invitation.html", socket.language, **shown)


def _period(query: Mapping[str, str]) -> Period | None:
    with suppress(KeyError, ValueError):
        day = days.DayConverter().to_python(query["first"])
        return Period.around(Span(query["span"]), max(day, days.FIRST))
    return None
