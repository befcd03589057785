from collections.abc import Callable
from functools import wraps

from allauth.account import views as allauth
from django.http import HttpRequest, HttpResponseBase
from django.urls import include, path, re_path

from players import account, preferences
from players.reports import report_name
from players.stale_forms import ITS_ADDRESS, NOTHING, about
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


_sign_up = about(account.being_a_guest)(account.SignUp.as_view())
_log_in = about(account.being_a_guest)(allauth.login)
log_out = about(NOTHING)(allauth.logout)
_reset_by_key = about(ITS_ADDRESS)(allauth.password_reset_from_key)

_KEY = "^key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$"
_NAME = "account_reset_password"
_reset = [
    path("", _spending(PASSWORD_RESETS, about(NOTHING)(account.reset_password)), name=_NAME),
    path("done/", allauth.password_reset_done, name=f"{_NAME}_done"),
    re_path(_KEY, _spending(PASSWORD_RESETS, _reset_by_key), name=f"{_NAME}_from_key"),
    path("key/done/", allauth.password_reset_from_key_done, name=f"{_NAME}_from_key_done"),
]

# Not all of allauth's pages: an e-mail address here is one optional field, never verified.
urlpatterns = [
    path("accounts/signup/", _spending(SIGN_UPS, _sign_up), name="account_signup"),
    path("accounts/login/", _spending(LOG_INS, _log_in), name="account_login"),
    path("accounts/logout/", log_out, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path(
        "accounts/password/change/",
        about(NOTHING)(account.ChangePassword.as_view()),  # It asks for the present one.
        name="account_change_password",
    ),
    path("accounts/password/reset/", include(_reset)),
    path("settings/", preferences.preferences, name="preferences"),
    path("report/", report_name, name="report_name"),
]
