"""The socket that keeps any of a club's pages up to date."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from math import inf
from time import monotonic
from typing import NamedTuple, Self

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import escape

from leaderboard.clubs import events, history, pages
from leaderboard.clubs.models import Club
from leaderboard.clubs.periods import Period, Span
from leaderboard.clubs.tables import Tables
from leaderboard.dailies import days
from leaderboard.dailies.attempts import RANKED_MODE
from leaderboard.ranking.feed import Watcher, feed
from leaderboard.ranking.standings import asks_for_confirmed, page_number
from realtime import links
from realtime.presence import presence
from realtime.pushes import Regions, fragment
from storage.threads import in_thread


class Subject(NamedTuple):
    """With none of the last three, the club's own page."""

    club: Club
    only_confirmed: bool
    is_settings: bool
    period: Period | None
    page_of_fame: int | None


class ClubSocket(Watcher):
    subject: Subject

    async def find_subject(self) -> Subject | None:
        key, query = self.scope["url_route"]["kwargs"]["key"], self.query
        own = Club.objects.filter(key=key, members__player=self.viewer)
        self.members: Collection[int] = ()
        self._playing: frozenset[int] = frozenset()
        self._next_change = days.next_change()
        self.look_again_at = inf
        if not self.viewer or (club := await in_thread(own.first)) is None:
            return None
        self.listen(club.topic, lambda _: feed.redraw({self}))
        fame = page_number(query) if "fame" in query else None
        return Subject(club, asks_for_confirmed(query), "settings" in query, _period(query), fame)

    def draw(self, audience: Sequence[Self]) -> dict[Self, Regions]:
        if (club := Club.objects.filter(pk=self.subject.club.pk).first()) is None:
            return {}
        tables = Tables(club)
        members = {each.player_id: each for each in tables.members}
        for watcher in audience:
            watcher.members = members.keys()  # First, so that no win falls between the two reads.
        templates, context = self._page(tables)
        wait_s = events.LOOK_AGAIN_S if context.get("has_open_events") else inf
        for watcher in audience:
            watcher.look_again_at = monotonic() + wait_s
        return {
            watcher: watcher.same_for_all(club)
            | {
                region: render_to_string(
                    template, context | {"me": me, "is_owner": me == tables.members[0]}
                )
                for region, template in templates.items()
            }
            for watcher in audience
            if (me := members.get(watcher.viewer or 0))
        }

    def _page(self, tables: Tables) -> tuple[dict[str, str], pages.Context]:
        """Its templates by region, and their context."""
        subject, club = self.subject, tables.club
        if subject.is_settings:
            context: pages.Context = {"club": club, "members": tables.members}
            context["former_members"] = history.former_members(club)
            return {"club-members": "clubs/members.html"}, context
        if subject.period:
            return {"club-period": "clubs/period_table.html"}, pages.period(tables, subject.period)
        if page := subject.page_of_fame:
            return {"club-winners": "clubs/winners.html"}, pages.hall_of_fame(tables, page)
        context = pages.front(tables, only_confirmed=subject.only_confirmed)
        return {"club-tables": "clubs/tables.html"}, context

    def same_for_all(self, club: Club) -> Regions:
        regions: Regions = {"club-name": escape(club.name)}
        if self._is_front:
            opened = dict(self.scope["headers"])[b"origin"].decode("latin-1")
            link = links.origin(opened, self.scope) + club.invitation_path
            regions["club-invitation"] = fragment(
                "clubs/invitation.html", self.language, link=link, code=club.code
            )
        return regions

    @property
    def _is_front(self) -> bool:
        return not (self.subject.is_settings or self.subject.period or self.subject.page_of_fame)

    def cares_about(self, player_id: int) -> bool:
        return player_id in self.members and not self.subject.page_of_fame

    def has_news(self) -> bool:
        if timezone.now() >= self._next_change:
            self._next_change = days.next_change()
            return True
        if monotonic() >= self.look_again_at:
            return True
        known = self._playing
        self._playing = presence.players(RANKED_MODE).intersection(self.members)
        return self._playing != known and not self.subject.page_of_fame


def _period(query: Mapping[str, str]) -> Period | None:
    with suppress(KeyError, ValueError):
        day = days.DayConverter().to_python(query["first"])
        return Period.around(Span(query["span"]), max(day, days.FIRST))
    return None
