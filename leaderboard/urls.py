from django.urls import include, path, re_path, register_converter

from game.urls import KEY
from leaderboard import views
from leaderboard.clubs import views as clubs
from leaderboard.dailies.days import DayConverter, Span
from leaderboard.reminders import views as reminders

register_converter(DayConverter, "day")

_in_a_club = [
    path("", clubs.club, name="club"),
    *(
        path(route, clubs.period, {"span": span}, name=f"club_{span}")
        for span in Span
        for route in (f"{span}/", f"{span}/<day:day>/")
    ),
    path("hall-of-fame/", clubs.hall_of_fame, name="hall_of_fame"),
    path("race/", clubs.start_race, name="start_club_race"),
    path("tournament/", clubs.start_tournament, name="start_club_tournament"),
    path("manage/", clubs.manage, name="manage_club"),
    path("leave/", clubs.leave, name="leave_club"),
    re_path("^remove/(?P<number>[0-9]{1,18})/$", clubs.remove, name="remove_member"),
    re_path("^hide/(?P<number>[0-9]{1,18})/$", clubs.hide_name, name="hide_former_member"),
    path("hand-over/", clubs.choose_heir, name="choose_heir"),
    re_path("^hand-over/(?P<number>[0-9]{1,18})/$", clubs.hand_over, name="hand_over_club"),
    path("renew/", clubs.renew, name="renew_invitation"),
    path("delete/", clubs.delete, name="delete_club"),
]

urlpatterns = [
    path("daily/", views.daily, name="daily"),
    path("daily/<day:day>/", views.daily_of_day, name="daily_of_day"),
    re_path(f"^daily/result/{KEY}/$", views.shared_result, name="shared_result"),
    path("daily/<day:day>/start/", views.start, name="start_daily"),
    path("daily/<day:day>/no-clock/", views.start_without_clock, name="start_without_clock"),
    path("daily/<day:day>/archive/", views.start_from_archive, name="start_from_archive"),
    path("daily/<day:day>/earn/", views.earn_place, name="earn_place"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("leaderboard/<day:day>/", views.leaderboard, name="leaderboard_of_day"),
    path("leaderboard/<day:day>/replay/<int:number>/", views.replay, name="replay"),
    path("leaderboard/<day:day>/par/", views.par_line, name="par_line"),
    re_path("^leaderboard/(?P<span>week|month|all-time|streaks)/$", views.points, name="points"),
    path("leaderboard/league/", views.league, name="league"),
    path("leaderboard/rating/", views.ratings, name="ratings"),
    path("leaderboard/week/<day:day>/", views.points, {"span": "week"}, name="week"),
    path("leaderboard/month/<day:day>/", views.points, {"span": "month"}, name="month"),
    path("me/reminder/", reminders.reminder, name="reminder"),
    path("me/reminder/off/", reminders.turn_off, name="turn_off_reminder"),
    path("me/reminder/calendar/", reminders.calendar, name="reminder_calendar"),
    path("clubs/", clubs.clubs, name="clubs"),
    path("clubs/join/<slug:invitation>/", clubs.join, name="join_club"),
    re_path(f"^clubs/{KEY}/", include(_in_a_club)),
]
