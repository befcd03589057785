from django.urls import path, re_path

from game.urls import KEY
from races import views
from races.results import reports
from races.results import views as result_views
from races.tournaments import views as tournament_views

urlpatterns = [
    path("", views.races, name="races"),
    path("quick/", views.quick_race, name="quick_race"),
    re_path(f"^result/{KEY}/$", result_views.result, name="race_result"),
    re_path(f"^result/{KEY}/report/$", reports.report_name, name="report_racer"),
    re_path(rf"^result/{KEY}/(?P<number>[0-9]{{1,18}})/$", result_views.replay, name="race_replay"),
    re_path(
        rf"^result/{KEY}/computer/(?P<number>[0-9]{{1,2}})/$",
        result_views.computer_replay,
        name="computer_replay",
    ),
    path("tournament/", tournament_views.create, name="create_tournament"),
    re_path(f"^tournament/{KEY}/$", tournament_views.result, name="tournament_result"),
    re_path(f"^tournament/{KEY}/csv/$", tournament_views.spreadsheet, name="tournament_csv"),
    path("<str:code>/", views.room_page, name="room"),
    path("<str:code>/screen/", views.screen_page, name="room_screen"),
    path("<str:code>/host/", tournament_views.host, name="tournament_host"),
    path("<str:code>/calendar/", tournament_views.calendar, name="tournament_calendar"),
    path("<str:code>/board/", views.board, name="room_board"),
    path("<str:code>/act/", views.act, name="room_act"),
    path("<str:code>/leave/", views.leave, name="leave_room"),
]
