from django.urls import include, path, re_path

from game.urls import KEY
from leaderboard.clubs import views
from leaderboard.dailies.days import Span

_periods = [
    path(route, views.period, {"span": span}, name=f"club_{span}")
    for span in Span
    for route in (f"{span}/", f"{span}/<day:day>/")
]

urlpatterns = [
    path("", views.clubs, name="clubs"),
    path("join/<slug:invitation>/", views.join, name="join_club"),
    re_path(f"^{KEY}/$", views.club, name="club"),
    re_path(f"^{KEY}/", include(_periods)),
    re_path(f"^{KEY}/hall-of-fame/$", views.hall_of_fame, name="hall_of_fame"),
    re_path(f"^{KEY}/race/$", views.start_race, name="start_club_race"),
    re_path(f"^{KEY}/tournament/$", views.start_tournament, name="start_club_tournament"),
    re_path(f"^{KEY}/manage/$", views.manage, name="manage_club"),
    re_path(f"^{KEY}/leave/$", views.leave, name="leave_club"),
    re_path(rf"^{KEY}/remove/(?P<number>[0-9]{{1,18}})/$", views.remove, name="remove_member"),
    re_path(
        rf"^{KEY}/hide/(?P<number>[0-9]{{1,18}})/$", views.hide_name, name="hide_former_member"
    ),
    re_path(f"^{KEY}/renew/$", views.renew, name="renew_invitation"),
    re_path(f"^{KEY}/delete/$", views.delete, name="delete_club"),
]
