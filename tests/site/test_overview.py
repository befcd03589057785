import re
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from game.models import Game, Outcome
from leaderboard.dailies import days
from players.models import Player
from pyramide_site.models import Announcement, DayCount
from pyramide_site.overview import announcements, views
from races.models import Race
from storage.models import Chore, Job
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK
from tests.support.jobs import do_jobs
from tests.support.visitors import Visitor, copenhagen, deal_daily
from tests.support.waiting import eventually

FORM = "/admin/announcement/"


@pytest.fixture
def operator(guest, clock):
    Player.objects.create_superuser("Vagten", PASSWORD)
    (visitor := Visitor()).log_in("Vagten")
    return visitor


def by_day(page):
    rows = re.findall(r'data-day="([\d-]+)">(.*)</tr>', page)
    return {day: tuple(map(int, re.findall(r"<td>(\d+)", cells))) for day, cells in rows}


def figure(page, name):
    return int(re.search(rf"data-{name}(?: [^>]*)?>(\d+)", page)[1])


@pytest.mark.postgres
def test_days_turn_at_the_sites_midnight_and_today_is_current(guest, operator, clock):
    clock.move_to(copenhagen("2026-06-10 23:59"))
    guest.start("2026-06-10")
    guest.game_at(f"/play/?deal={QUICK}")
    clock.move_to(copenhagen("2026-06-11 00:01"))
    Race.objects.create(deal=QUICK, starts_at=timezone.now(), is_over=True)
    Game.objects.create(player=Player.objects.first(), deal=QUICK, outcome=Outcome.SOLVED)
    counts = by_day(operator.page("/admin/"))
    assert len(counts) == 30
    assert (counts["2026-06-10"], counts["2026-06-11"]) == ((1, 2, 1, 0), (0, 0, 0, 1))
    do_jobs("count-days")
    Visitor().start("2026-06-11")
    assert by_day(operator.page("/admin/"))["2026-06-11"] == (1, 1, 1, 1)


@pytest.mark.postgres
def test_a_closed_day_is_counted_once_and_outlasts_its_players(guest, operator, clock):
    guest.start("2026-06-10")
    clock.shift(timedelta(days=1))
    do_jobs("count-days")
    guest.post("/privacy/delete/")
    do_jobs("count-days")
    assert by_day(operator.page("/admin/"))["2026-06-10"] == (1, 1, 1, 0)
    assert (Game.objects.count(), DayCount.objects.count()) == (0, 29)


@pytest.mark.postgres
def test_the_search_by_id_finds_every_game_among_gaps_and_slight_disorder(db, monkeypatch):
    monkeypatch.setattr(views, "ID_SLACK", 5)
    player, first = Player.objects.create(guest_key="x"), date(2026, 3, 27)  # Clocks change.
    moments = [days.opens_at(first) + timedelta(hours=n + n % 3 * 2) for n in range(120)]
    Game.objects.bulk_create(Game(player=player, created_at=moment) for moment in moments)
    Game.objects.filter(created_at__in=moments[40:55]).delete()
    for day in (first + timedelta(days=n) for n in range(-1, 7)):
        assert views.count_day(day).games == Game.objects.filter(created_at__date=day).count()


def test_it_shows_what_waits_and_what_has_failed_and_links_to_the_lists(guest, operator, clock):
    guest.sign_up("Grimrian")
    guest.win("2026-06-10", clock, seconds=2)
    Visitor().post("/report/", {"name": "Grimrian"})
    Job.objects.create(task="find-par", argument=QUICK, failure="MemoryError")
    Chore.objects.create(name="backup", done_at=timezone.now(), failure="The disk is <full>.")
    page = operator.page("/admin/")
    assert [figure(page, name) for name in ("held-back", "reported", "failed-jobs")] == [1, 1, 1]
    assert all(each in page for each in ("MemoryError", "is &lt;full&gt;", "10/06/2026 12:00"))
    assert QUICK not in page
    for link in set(re.findall(r'href="(/admin/(?:players|leaderboard)/[^"]+)"', page)):
        assert "Grimrian" in operator.page(link)


@pytest.mark.slow
@pytest.mark.postgres
def test_everybody_with_a_socket_is_here_until_they_leave(bot, new_bot):
    (operator := new_bot()).sign_up("Vagten")
    Player.objects.update(is_staff=True, is_superuser=True)
    deal_daily(days.today())
    bot.sign_up("Inge")
    sockets = [bot.deal(QUICK), bot.deal(QUICK), new_bot().start_daily(), operator.watch()]

    def here():
        page = operator.get("/admin/").text
        return figure(page, "here"), figure(page, "here-daily"), "Inge" in page

    eventually(lambda: here() == (3, 1, True))
    for socket in sockets:
        socket.raw.close()
    eventually(lambda: here() == (0, 0, False))


def test_an_announcement_is_text_on_every_page_in_its_language_until_removed(guest, operator):
    operator.post(FORM, {"text": "Vi lukker <b>nu</b>"})
    for path in ("/", "/daily/", "/leaderboard/", "/nothing/"):
        assert "Vi lukker &lt;b&gt;nu" in guest.get(path).text
    assert "Vi lukker" not in guest.page("/offline/")
    operator.post(FORM, {"text": "Vi lukker", "english": "Closing"})
    danish = guest.get("/", headers={"accept-language": "da"}).text
    assert ("Vi lukker" in danish, "Closing" in guest.page("/")) == (True, True)
    operator.post(FORM, {"remove": ""})
    assert 'class="announcement"' not in guest.page("/")


@pytest.mark.parametrize("text", ["", " ", "x" * 121, "a\0"])
def test_an_empty_long_or_invisible_announcement_is_refused(operator, text):
    assert "errorlist" in operator.post(FORM, {"text": text}).text
    assert not Announcement.objects.exists()


def test_only_the_operator_can_announce(guest):
    guest.sign_up("Inge")
    guest.post(FORM, {"text": "Hej"})
    Player.objects.update(is_staff=True)
    assert guest.post(FORM, {"text": "Hej"}).status_code == 403
    assert not Announcement.objects.exists()


def test_an_announcement_costs_a_page_no_query(guest):
    Announcement.objects.create(text="Vi lukker")
    announcements.reread()
    with CaptureQueriesContext(connection) as queries:
        assert "Vi lukker" in guest.page("/")
    assert "announcement" not in str(queries.captured_queries)


def test_an_announcement_reaches_another_process_within_seconds(bot):
    Announcement.objects.create(text="Vi lukker")
    eventually(lambda: "Vi lukker" in bot.get("/settings/").text)
    Announcement.objects.all().delete()
    eventually(lambda: "Vi lukker" not in bot.get("/settings/").text)
