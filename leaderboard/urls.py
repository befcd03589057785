from django.urls import path, register_converter

from leaderboard import views
from leaderboard.days import DayConverter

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
]
