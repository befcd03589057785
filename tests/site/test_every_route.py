"""Each route, as its owner, as another player and as a newcomer."""

from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, resolve

from game.models import Solution
from leaderboard.clubs.models import Club, Member
from leaderboard.leagues import tables
from leaderboard.models import Attempt
from leaderboard.ranking import tallies
from races.models import Race, Racer
from races.tournaments.models import Tournament
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.races import make_room, press
from tests.support.results import store_results
from tests.support.routes import views_in
from tests.support.visitors import Visitor, play

OPEN, MOVED, OWN, OWN_FORM = (200, 200, 200), (302, 302, 302), (200, 404, 404), (302, 404, 404)
ACCOUNTS = (200, 200, 302)
FOR_EVERYBODY = """
    /about/ /play/closed/ /play/reload/ /journey/ /journey/1/ /rules/
    / /learn/ /solve/ /settings/ /me/ /calendar/ /calendar/2026-06/ /privacy/ /clubs/ /daily/
    /daily/{day}/ /leaderboard/ /leaderboard/{day}/ /leaderboard/{day}/par/ /leaderboard/streaks/
    /leaderboard/{day}/replay/{attempt}/ /leaderboard/week/{day}/ /leaderboard/month/{day}/
    /race/ {room} {room}board/ {race} {race}{racer}/ {race}computer/3/ /leaderboard/rating/
    /leaderboard/league/ {room}screen/ {tournament} {tournament}csv/ {tournaments_room}screen/
    /challenge/{key}/ /privacy/download/ /robots.txt /sitemap.xml /manifest.webmanifest /offline/
    /service-worker.js /accounts/inactive/ /accounts/password/reset/ /accounts/password/reset/done/
    /accounts/password/reset/key/done/ /accounts/password/reset/key/1-x/
    /daily/result/{daily}/ /previews/da/daily/today.png
    /me/reminder/ /me/reminder/calendar/
"""
# In order, since the last ones delete what the others need. A star marks a POST.
ROUTES = {
    **dict.fromkeys(FOR_EVERYBODY.split(), OPEN),
    "/me/skill/": (204, 204, 204),
    "/me/trophies/news/": (204, 204, 204),
    "/me/devices/": OPEN,
    "/device/": OPEN,
    "/device/AAAAAAAA/": (404, 404, 404),
    f"/me/devices/add/{'0' * 32}/": MOVED,
    "*/me/devices/add/": MOVED,
    "*/me/devices/0/shut-out/": (404, 404, 404),
    "*/me/devices/0/let-in/": (404, 404, 404),
    "/me/offer/": (204, 204, 204),
    "/me/home-screen/": OPEN,
    "/me/devices/recovery-code/": OPEN,
    "/me/devices/passkeys/options/": OPEN,
    "*/me/devices/passkeys/": MOVED,
    "*/me/devices/passkeys/0/let-in/": (409, 409, 409),
    "*/me/devices/passkeys/0/remove/": (409, 409, 409),
    "/accounts/recover/": OPEN,
    "/accounts/passkey/options/": OPEN,
    "*/accounts/passkey/": MOVED,
    "/play/": MOVED,
    "/favicon.ico": MOVED,
    "/accounts/signup/": (302, 302, 200),
    "/accounts/login/": (302, 302, 200),
    "/accounts/logout/": ACCOUNTS,
    "/accounts/name/": OPEN,
    "/accounts/password/change/": ACCOUNTS,
    "/accounts/email/": (404, 404, 302),
    "/privacy/delete/": (200, 200, 302),
    "/admin/login/": (403, 403, 302),
    "/admin/": MOVED,
    "/admin/announcement/": MOVED,
    "/admin/logout/": ACCOUNTS,
    **{f"/play/{{key}}/{page}": OWN for page in ("", "skill/", "review/", "solution/")},
    "*/play/{key}/resume/": OWN_FORM,
    "*/play/{key}/play-on/": OWN_FORM,
    "{club}": (200, 200, 404),
    "{club}manage/": (200, 200, 404),
    **{
        f"{{club}}{page}/": (200, 200, 404)
        for page in [
            "day",
            "day/{day}",
            "week",
            "week/{day}",
            "month",
            "month/{day}",
            "hall-of-fame",
        ]
    },
    "{invitation}": (302, 302, 200),
    "*/language/": MOVED,
    "*/report/": MOVED,
    "*{race}report/": MOVED,
    "*/play/new/": MOVED,
    "*/play/begin/danish/": MOVED,
    "*/journey/1/again/": MOVED,
    "*/journey/1/pass-over/": MOVED,
    "*/race/quick/": MOVED,
    "*/race/tournament/": MOVED,
    "{tournaments_room}host/": (200, 409, 409),
    "{tournaments_room}calendar/": (404, 404, 404),
    "{tournaments_room}cancel/": (200, 409, 409),
    "{room}host/": (404, 404, 404),
    "*{room}act/": (409, 409, 409),
    "*{room}leave/": MOVED,
    "*/daily/{day}/start/": MOVED,
    "*/daily/{day}/no-clock/": MOVED,
    "*/daily/{day}/archive/": MOVED,
    "*/daily/{day}/earn/": MOVED,
    "*/privacy/listing/": MOVED,
    "*/me/reminder/off/": MOVED,
    "*{club}race/": (302, 302, 404),
    "*{club}tournament/": (302, 302, 404),
    "*{club}renew/": OWN_FORM,
    "*{club}remove/0/": OWN_FORM,
    "{club}hand-over/": OWN,
    "*{club}hand-over/0/": OWN_FORM,
    "*{club}hide/0/": OWN_FORM,
    "*{club}delete/": OWN_FORM,
    "*{club}leave/": (404, 404, 404),
}


@pytest.mark.postgres
def test_each_route_answers_each_visitor_as_it_should(guest, clock):
    owner, other, day = guest, Visitor(), "2026-06-10"
    owner.sign_up("Ejer")
    other.sign_up("Anden")
    owner.win(day, clock)
    club, invitation = owner.make_club()
    other.post(invitation, {"nickname": "Bo"})
    game = owner.game_at(f"/play/?deal={QUICK}")
    play(game, *QUICK_LINE)
    Solution.objects.create(deal=QUICK, line=" ".join(QUICK_LINE), par=16)
    clock.shift(timedelta(days=2))
    room = make_room(owner, other)
    press(owner, room, "add-3")
    press(owner, room, "start")
    clock.shift(timedelta(minutes=11))
    do_jobs()
    names = {
        "room": room,
        "tournaments_room": owner.post("/race/tournament/").url.removesuffix("screen/"),
        "tournament": Tournament.objects.get().get_absolute_url(),
        "race": Race.objects.get().get_absolute_url(),
        "racer": Racer.objects.first().pk,
        "day": day,
        "attempt": Attempt.objects.get().pk,
        "daily": Attempt.objects.get().game.key,
        "key": game.key,
        "club": club,
        "invitation": invitation,
    }
    answers, tried = {}, set()
    for route in ROUTES:
        path = route.format(**names).removeprefix("*")
        tried.add(resolve(path).route)
        method = "post" if route.startswith("*") else "get"
        # The owner last, in case they delete it.
        answers[route] = tuple(
            getattr(each, method)(path).status_code for each in (Visitor(), other, owner)
        )[::-1]
    assert answers == ROUTES
    assert views_in(get_resolver().url_patterns).keys() == tried


def test_no_list_makes_more_queries_for_more_rows(guest, clock):
    club, _ = guest.make_club()
    guest.win("2026-06-10", clock)
    Visitor().win("2026-06-10", clock)
    pages = [club, f"{club}manage/", "/clubs/", "/me/", "/calendar/", "/leaderboard/", "/daily/"]
    pages += [
        "/leaderboard/week/",
        "/leaderboard/league/",
        "/leaderboard/streaks/",
        "/privacy/download/",
    ]
    pages += [f"{club}{page}/" for page in ("day/2026-06-10", "month", "hall-of-fame")]

    def queries(path):
        with CaptureQueriesContext(connection) as made:
            assert guest.get(path, follow=True).status_code == 200
        return len(made)

    def counts():
        guest.page("/me/")  # Which stores any new trophy, once.
        return {path: queries(path) for path in pages}

    few = counts()
    for attempt in store_results("2026-06-10", [(90_000, 50)] * 5):
        Member.objects.create(club=Club.objects.first(), player=attempt.player, nickname=attempt.pk)
        with transaction.atomic():
            tallies.refresh(attempt.player_id)
            tables.refresh(attempt.player_id)
    for number in range(2):
        guest.make_club(f"Klub {number}")
        play(guest.game_at(guest.post(f"/daily/2026-06-0{number + 1}/archive/").url), "give-up")
    assert counts() == few
