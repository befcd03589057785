from django.urls import path

from game.typed import views

urlpatterns = [
    path("play/", views.play_deal, name="play_deal"),
    path("solve/", views.own_deal, name="own_deal"),
]
