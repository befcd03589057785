from django.urls import include, path, re_path, register_converter

from leaderboard import views
from leaderboard.dailies.days import DayConverter
from leaderboard.profile import views as profile_views
from leaderboard.trophies import views as trophy_views

register_converter(DayConverter, "day")
MONTH = "(?P<year>20[0-9]{2})-(?P<month>0[1-9]|1[0-2])"

urlpatterns = [
    path("daily/", views.daily, name="daily"),
    path("daily/<day:day>/", views.daily_of_day, name="daily_of_day"),
    path("daily/<day:day>/start/", views.start, name="start_daily"),
    path("daily/<day:day>/archive/", views.start_from_archive, name="start_from_archive"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("leaderboard/<day:day>/", views.leaderboard, name="leaderboard_of_day"),
    path("leaderboard/<day:day>/replay/<int:number>/", views.replay, name="replay"),
    path("leaderboard/<day:day>/par/", views.par_line, name="par_line"),
    re_path("^leaderboard/(?P<span>week|month|all-time|streaks)/$", views.points, name="points"),
    path("leaderboard/week/<day:day>/", views.points, {"span": "week"}, name="week"),
    path("leaderboard/month/<day:day>/", views.points, {"span": "month"}, name="month"),
    path("me/", profile_views.me, name="me"),
    path("me/trophies/news/", trophy_views.news, name="trophy_news"),
    path("calendar/", profile_views.calendar, name="calendar"),
    re_path(f"^calendar/{MONTH}/$", profile_views.calendar, name="calendar"),
    path("clubs/", include("leaderboard.clubs.urls")),
]
