"""What a list or a club's page draws for a push doesn't grow with the number who watch."""

from collections import Counter

import pytest
from django.db import connection
from django.test.signals import template_rendered
from django.test.utils import CaptureQueriesContext

from leaderboard.clubs import live as clubs
from leaderboard.clubs import membership
from leaderboard.clubs.models import Member
from leaderboard.dailies import days
from leaderboard.dailies.days import Period, Span
from leaderboard.models import Tally
from leaderboard.ranking import lists
from leaderboard.ranking.standings import PAGE_SIZE
from players.sockets import LiveSocket
from realtime import live
from tests.support.markup import listed
from tests.support.results import store_results


def watching(players):
    sockets = [LiveSocket() for _ in players]
    for socket, player in zip(sockets, players, strict=True):
        socket.player_id = player.pk
    return sockets


@pytest.fixture
def cost(db, clock, monkeypatch):
    """Of drawing a subject once more: statements, templates, and rows given their rank."""
    counts, numbered = Counter(), live._numbered

    def rendered(**_signal):
        counts["templates"] += 1

    def cost(subject, watchers):
        subject.draw(watchers)
        counts.clear()
        with CaptureQueriesContext(connection) as queries:
            subject.draw(watchers)
        return len(queries), counts["templates"], counts["rows"]

    monkeypatch.setattr(live, "_numbered", lambda *row: counts.update(["rows"]) or numbered(*row))
    template_rendered.connect(rendered)
    yield cost
    template_rendered.disconnect(rendered)


def test_a_watcher_of_a_list_adds_only_their_own_row(cost):
    players = [each.player for each in store_results(days.today(), [(60_000, 50)] * 60)]
    Tally.objects.all().delete()
    Tally.objects.bulk_create(
        Tally(player=player, period="all", points=100 - number, wins=1, ms=1)
        for number, player in enumerate(players)
    )
    subject, watchers = lists.LongList("en", lists.Page("all", 1)), watching(players[40:])
    assert cost(subject, watchers[-1:]) == (4, 0, PAGE_SIZE + 1)
    assert cost(subject, watchers) == (4, 0, PAGE_SIZE + len(watchers))


def test_a_clubs_table_is_drawn_once_and_each_member_has_their_own_row_marked(cost):
    scores = [(60_000, 50), (61_000, 50, 2), (62_000, 50)]
    today = days.today()
    players = [each.player for each in store_results(today, scores)]
    club = membership.create(players[0], "Klubben", "Mor & far")
    for player, nickname in zip(players[1:], ("Bo", "Åse"), strict=True):
        membership.join(player, club, nickname)
    Member.objects.update(stored_through=today - days.ONE_DAY)
    page = clubs.Page(club, False, False, Period.around(Span.DAY, today), None)
    subject, watchers = clubs.ClubPage("en", page), watching(players)
    assert cost(subject, watchers) == cost(subject, watchers[:1])
    drawn = subject.draw(watchers).regions
    for rank, watcher in enumerate(watchers, start=1):
        rows = listed(drawn[watcher]["club-period"])
        assert (len(rows), [row.rank for row in rows if row.is_own]) == (3, [rank])
