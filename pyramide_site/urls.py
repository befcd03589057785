"""Every route: the pages, the files that search engines and home screens ask for, the sockets."""

from collections.abc import Callable
from typing import Any

from allauth.account.decorators import secure_admin_login
from channels.routing import URLRouter
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import include, path, re_path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from game.free_play import ChallengeSocket, RunningClockSocket
from game.live.consumer import BoardSocket
from game.review.live import ParSocket, SkillSocket, SolutionSocket
from game.urls import KEY
from leaderboard.clubs.live import ClubCallSocket, ClubSocket
from leaderboard.clubs.today import ClubDaySocket
from leaderboard.leagues.live import LeagueSocket
from leaderboard.ranking.lists import ListSocket
from leaderboard.ranking.live import StandingsSocket
from leaderboard.ranking.own_place import OwnPlaceSocket
from leaderboard.views import ParLineSocket
from players.devices.links import LinkSocket
from players.urls import log_out
from profiles.my_page import MyPageSocket
from pyramide_site.about import about_page, privacy_page
from pyramide_site.overview import views as overview
from pyramide_site.previews import views as previews
from pyramide_site.web import languages, search_engines
from races.display.front import OwnRoomsSocket
from races.display.live_room import CallSocket, RoomSocket, ScreenSocket
from races.results import ResultSocket
from races.tournaments.live import HostSocket, TournamentResultSocket
from realtime import links
from realtime.consumer import Socket


def fixed_file(name: str, content_type: str) -> Callable[[HttpRequest], HttpResponse]:
    """Drawn without the request: browsers keep these, so they must say nothing about the player."""

    def view(request: HttpRequest) -> HttpResponse:
        context = {"origin": links.to("", request)}
        return HttpResponse(render_to_string(f"site/{name}", context), content_type)

    return require_safe(cache_control(no_cache=True)(view))


urlpatterns = [
    path("", include("game.urls")),
    path("", include("leaderboard.urls")),
    path("race/", include("races.urls")),
    path("journey/", include("journey.urls")),
    path("", include("players.urls")),
    path("", include("profiles.urls")),
    path("about/", about_page, name="about"),
    path("privacy/", privacy_page, name="privacy"),
    # The same log-in and log-out as everyone's, with their limits and their care for sockets.
    path("admin/login/", secure_admin_login(admin.site.login)),
    path("admin/logout/", log_out),
    path("admin/", overview.overview),
    path("admin/announcement/", overview.announcement, name="announcement"),
    path("admin/", admin.site.urls),
    path("language/", languages.switch, name="set_language"),
    path("previews/<slug:language>/<slug:kind>/<slug:key>.png", previews.picture, name="preview"),
    path("favicon.ico", require_safe(lambda _: redirect(static("img/icon-192.png")))),
    path(
        "manifest.webmanifest",
        fixed_file("manifest.json", "application/manifest+json"),
        name="manifest",
    ),
    path("robots.txt", fixed_file("robots.txt", "text/plain")),
    path("sitemap.xml", search_engines.sitemap, name="sitemap"),
    path("offline/", fixed_file("offline.html", "text/html; charset=utf-8"), name="offline"),
    # At the root, so that it covers every page. It names hashed files, so a release changes it.
    path(
        "service-worker.js",
        fixed_file("service_worker.js", "text/javascript"),
        name="service_worker",
    ),
]

handler500 = "pyramide_site.web.middleware.server_error"

# A route that begins with ^ is a regular expression.
_SOCKETS: dict[str, Any] = {
    f"^ws/game/{KEY}/$": BoardSocket,
    "ws/start/<slug:mode>/": BoardSocket,
    "ws/start/<slug:mode>/<slug:deal>/<slug:once>/": BoardSocket,
    f"^ws/play/{KEY}/par/$": ParSocket,
    f"^ws/play/{KEY}/skill/$": SkillSocket,
    f"^ws/play/{KEY}/solution/$": SolutionSocket,
    f"^ws/challenge/{KEY}/$": ChallengeSocket,
    "ws/running-clock/": RunningClockSocket,
    "ws/leaderboard/<day:day>/": StandingsSocket,
    "ws/leaderboard/<day:day>/own/": OwnPlaceSocket,
    "ws/leaderboard/<day:day>/par/": ParLineSocket,
    "ws/league/": LeagueSocket,
    "ws/lists/<slug:name>/": ListSocket,
    "ws/me/": MyPageSocket,
    "ws/devices/link/<int:number>/": LinkSocket,
    f"^ws/club/{KEY}/$": ClubSocket,
    "ws/club/<slug:key>/<day:day>/": ClubDaySocket,
    "ws/clubs/": ClubCallSocket,
    "ws/race/": OwnRoomsSocket,
    f"^ws/race/result/{KEY}/$": ResultSocket,
    f"^ws/race/tournament/{KEY}/$": TournamentResultSocket,
    "ws/race/<slug:code>/": RoomSocket,
    "ws/race/<slug:code>/screen/": ScreenSocket,
    "ws/race/<slug:code>/host/": HostSocket,
    "ws/race/<slug:code>/call/": CallSocket,
    "^": Socket,
}
_routes: list[Any] = [
    (re_path if route.startswith("^") else path)(route, consumer.as_asgi())
    for route, consumer in _SOCKETS.items()
]
sockets = URLRouter(_routes)
