from django.urls import path, re_path

from game import rules_page, views
from game.review import views as review_views
from game.typed import views as typed_views

KEY = "(?P<key>[0-9a-f]{20})"

urlpatterns = [
    path("", views.home, name="home"),
    path("learn/", views.learn, name="learn"),
    path("rules/", rules_page.rules, name="rules"),
    path("play/begin/<slug:name>/", rules_page.begin, name="begin"),
    path("play/new/", views.new_game, name="new_game"),
    path("play/reload/", views.reload),
    path("play/closed/", views.closed, name="closed_game"),
    re_path(f"^play/{KEY}/$", views.game_page, name="game"),
    re_path(f"^play/{KEY}/resume/$", views.resume_game, name="resume_game"),
    re_path(f"^play/{KEY}/skill/$", review_views.skill, name="skill"),
    re_path(f"^play/{KEY}/review/$", review_views.review, name="review"),
    re_path(f"^play/{KEY}/play-on/$", review_views.play_on, name="play_on"),
    re_path(f"^challenge/{KEY}/$", views.challenge, name="challenge"),
    path("play/", typed_views.play_deal, name="play_deal"),
    path("solve/", typed_views.own_deal, name="own_deal"),
    re_path(f"^play/{KEY}/solution/$", typed_views.solution, name="solution"),
]
