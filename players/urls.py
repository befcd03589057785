from collections.abc import Callable
from functools import wraps

from allauth.account import views as allauth
from django.http import HttpRequest, HttpResponseBase
from django.urls import include, path, re_path

from players import account, preferences
from players.reports import report_name
from realtime.limits import LOG_INS, PASSWORD_RESETS, SIGN_UPS, PerAddress

View = Callable[..., HttpResponseBase]


def _spending(limit: PerAddress, view: View) -> View:
    """In place of allauth's limits for an address, which one player could use up."""

    @wraps(view)
    def limited(request: HttpRequest, **parts: str) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD"):
            limit.spend()
        return view(request, **parts)

    return limited


_KEY = "^key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$"
_NAME = "account_reset_password"
_reset = [
    path("", _spending(PASSWORD_RESETS, account.reset_password), name=_NAME),
    path("done/", allauth.password_reset_done, name=f"{_NAME}_done"),
    re_path(
        _KEY, _spending(PASSWORD_RESETS, allauth.password_reset_from_key), name=f"{_NAME}_from_key"
    ),
    path("key/done/", allauth.password_reset_from_key_done, name=f"{_NAME}_from_key_done"),
]

# Not all of allauth's pages: an e-mail address here is one optional field, never verified.
urlpatterns = [
    path("accounts/signup/", _spending(SIGN_UPS, account.SignUp.as_view()), name="account_signup"),
    path("accounts/login/", _spending(LOG_INS, allauth.login), name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path(
        "accounts/password/change/",
        account.ChangePassword.as_view(),
        name="account_change_password",
    ),
    path("accounts/password/reset/", include(_reset)),
    path("settings/", preferences.preferences, name="preferences"),
    path("report/", report_name, name="report_name"),
]
