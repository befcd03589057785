from django.urls import include, path
from django.views.i18n import set_language

from pyramide_site import discovery

urlpatterns = [
    path("", include("game.urls")),
    path("", include("leaderboard.urls")),
    path("", include("players.urls")),
    path("language/", set_language, name="set_language"),
    path("robots.txt", discovery.robots),
    path("sitemap.xml", discovery.sitemap, name="sitemap"),
    path("favicon.ico", discovery.favicon),
    path("manifest.webmanifest", discovery.manifest, name="manifest"),
    path("service-worker.js", discovery.service_worker, name="service_worker"),
    path("offline/", discovery.offline, name="offline"),
]

handler500 = "pyramide_site.errors.server_error"
