from django.urls import path, re_path

from game.urls import KEY
from races import results, views
from races.tournaments import views as tournament_views

urlpatterns = [
    path("", views.races, name="races"),
    path("quick/", views.quick_race, name="quick_race"),
    re_path(f"^result/{KEY}/$", results.result, name="race_result"),
    re_path(f"^result/{KEY}/report/$", results.report_name, name="report_racer"),
    re_path(rf"^result/{KEY}/(?P<number>[0-9]{{1,18}})/$", results.replay, name="race_replay"),
    re_path(
        rf"^result/{KEY}/computer/(?P<number>[0-9]{{1,2}})/$",
        results.computer_replay,
        name="computer_replay",
    ),
    path("tournament/", tournament_views.create, name="create_tournament"),
    re_path(f"^tournament/{KEY}/$", tournament_views.result, name="tournament_result"),
    re_path(f"^tournament/{KEY}/csv/$", tournament_views.spreadsheet, name="tournament_csv"),
    path("<str:code>/", views.room_page, name="room"),
    path("<str:code>/screen/", views.screen_page, name="room_screen"),
    path("<str:code>/host/", tournament_views.host, name="tournament_host"),
    path("<str:code>/cancel/", tournament_views.cancel, name="cancel_tournament"),
    path("<str:code>/calendar/", tournament_views.calendar, name="tournament_calendar"),
    path("<str:code>/board/", views.board, name="room_board"),
    path("<str:code>/act/", views.act, name="room_act"),
    path("<str:code>/leave/", views.leave, name="leave_room"),
]
