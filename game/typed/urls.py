from django.urls import path, re_path

from game.typed import views
from game.urls import KEY

urlpatterns = [
    path("play/", views.play_deal, name="play_deal"),
    path("solve/", views.own_deal, name="own_deal"),
    re_path(f"^play/{KEY}/solution/$", views.solution, name="solution"),
]
