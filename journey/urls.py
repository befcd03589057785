from django.urls import path

from journey import views

# Any text is taken for a step's number, so that a mistyped one is explained.
urlpatterns = [
    path("", views.journey, name="journey"),
    path("<str:number>/", views.step_page, name="step"),
    path("<str:number>/again/", views.try_again, name="try_step_again"),
    path("<str:number>/pass-over/", views.pass_over, name="pass_over_step"),
]
