from django.urls import include, path, re_path, register_converter

from leaderboard import views
from leaderboard.dailies.days import DayConverter

register_converter(DayConverter, "day")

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
    path("clubs/", include("leaderboard.clubs.urls")),
]
