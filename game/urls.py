from django.urls import path, re_path

from game import views

KEY = "(?P<key>[0-9a-f]{20})"

urlpatterns = [
    path("", views.home, name="home"),
    path("learn/", views.learn, name="learn"),
    path("play/", views.play_deal, name="play_deal"),
    path("play/new/", views.new_game, name="new_game"),
    re_path(f"^play/{KEY}/$", views.game_page, name="game"),
    re_path(f"^play/{KEY}/resume/$", views.resume_game, name="resume_game"),
]
