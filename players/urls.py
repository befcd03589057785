from allauth.account import views as allauth
from django.urls import path

from players import views

# Only the allauth pages that work without an e-mail address.
urlpatterns = [
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("settings/", views.preferences, name="preferences"),
]
