from allauth.account import views as allauth
from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path
from django.views.i18n import set_language

from pyramide_site.web import discovery

urlpatterns = [
    path("", include("game.urls")),
    path("", include("leaderboard.urls")),
    path("race/", include("races.urls")),
    path("", include("players.urls")),
    # The same log-in and log-out as everyone's, with their limits and their care for sockets.
    path("admin/login/", secure_admin_login(admin.site.login)),
    path("admin/logout/", allauth.logout),
    path("admin/", admin.site.urls),
    path("language/", set_language, name="set_language"),
    path("robots.txt", discovery.robots),
    path("sitemap.xml", discovery.sitemap, name="sitemap"),
    path("favicon.ico", discovery.favicon),
    path("manifest.webmanifest", discovery.manifest, name="manifest"),
    path("service-worker.js", discovery.service_worker, name="service_worker"),
    path("offline/", discovery.offline, name="offline"),
]

handler500 = "pyramide_site.web.middleware.server_error"
