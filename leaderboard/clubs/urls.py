from django.urls import path, re_path

from game.urls import KEY
from leaderboard.clubs import views

urlpatterns = [
    path("", views.clubs, name="clubs"),
    path("join/<slug:invitation>/", views.join, name="join_club"),
    re_path(f"^{KEY}/$", views.club, name="club"),
    re_path(f"^{KEY}/manage/$", views.manage, name="manage_club"),
    re_path(f"^{KEY}/leave/$", views.leave, name="leave_club"),
    re_path(rf"^{KEY}/remove/(?P<number>[0-9]{{1,18}})/$", views.remove, name="remove_member"),
    re_path(f"^{KEY}/renew/$", views.renew, name="renew_invitation"),
    re_path(f"^{KEY}/delete/$", views.delete, name="delete_club"),
]
