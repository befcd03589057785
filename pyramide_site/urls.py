"""Every route: the pages, and then the sockets."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.decorators import secure_admin_login
from channels.routing import URLRouter
from django.contrib import admin
from django.urls import include, path, re_path
from django.views.i18n import set_language

from game.live.consumer import BoardSocket
from game.review.live import ParSocket, SkillSocket, SolutionSocket
from game.unranked.challenge_socket import ChallengeSocket
from game.urls import KEY
from leaderboard.clubs.live import ClubCallSocket, ClubSocket
from leaderboard.ranking.live import StandingsSocket
from leaderboard.views import ParLineSocket
from pyramide_site.overview import views as overview
from pyramide_site.web import discovery
from races import routing as race_routing
from races.ratings.views import ratings
from realtime.consumer import Nowhere

urlpatterns = [
    path("", include("game.urls")),
    path("", include("game.typed.urls")),
    path("", include("leaderboard.urls")),
    path("leaderboard/rating/", ratings, name="ratings"),
    path("race/", include("races.urls")),
    path("journey/", include("journey.urls")),
    path("", include("players.urls")),
    path("", include("profiles.urls")),
    # The same log-in and log-out as everyone's, with their limits and their care for sockets.
    path("admin/login/", secure_admin_login(admin.site.login)),
    path("admin/logout/", allauth.logout),
    path("admin/", overview.overview),
    path("admin/announcement/", overview.announcement, name="announcement"),
    path("admin/", admin.site.urls),
    path("language/", set_language, name="set_language"),
    path("favicon.ico", discovery.favicon),
    path(
        "manifest.webmanifest",
        discovery.fixed("manifest.json", "application/manifest+json"),
        name="manifest",
    ),
    path("robots.txt", discovery.fixed("robots.txt", "text/plain")),
    path("sitemap.xml", discovery.fixed("sitemap.xml", "application/xml"), name="sitemap"),
    path("offline/", discovery.fixed("offline.html", "text/html; charset=utf-8"), name="offline"),
    # At the root, so that it covers every page. It names hashed files, so a release changes it.
    path(
        "service-worker.js",
        discovery.fixed("service_worker.js", "text/javascript"),
        name="service_worker",
    ),
]

handler500 = "pyramide_site.web.middleware.server_error"


_routes: list[Any] = [
    re_path(f"^ws/game/{KEY}/$", BoardSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/start/<slug:mode>/", BoardSocket.as_asgi()),  # type: ignore[arg-type]
    re_path(f"^ws/play/{KEY}/par/$", ParSocket.as_asgi()),  # type: ignore[arg-type]
    re_path(f"^ws/play/{KEY}/skill/$", SkillSocket.as_asgi()),  # type: ignore[arg-type]
    re_path(f"^ws/play/{KEY}/solution/$", SolutionSocket.as_asgi()),  # type: ignore[arg-type]
    re_path(f"^ws/challenge/{KEY}/$", ChallengeSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/leaderboard/<day:day>/", StandingsSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/leaderboard/<day:day>/par/", ParLineSocket.as_asgi()),  # type: ignore[arg-type]
    re_path(f"^ws/club/{KEY}/$", ClubSocket.as_asgi()),  # type: ignore[arg-type]
    path("ws/clubs/", ClubCallSocket.as_asgi()),  # type: ignore[arg-type]
    *race_routing.sockets,
    re_path("", Nowhere.as_asgi()),  # type: ignore[arg-type]
]
sockets = URLRouter(_routes)
