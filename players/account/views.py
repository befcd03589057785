"""allauth's pages for signing up and for passwords, where ours differ."""

import logging
from typing import Any, cast

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.core.cache import cache
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from players.account.forms import NAME_TAKEN, LoginForm
from players.names import username_for
from players.visitors import fingerprint, visitor_of
from realtime import links

logger = logging.getLogger(__name__)

REPEAT_WITHIN_S = 600


class SignUp(allauth.SignupView):
    """Sent again by the browser that has just made the account, it logs in."""

    def get_initial(self) -> dict[str, Any]:
        return super().get_initial() | {"username": visitor_of(self.request).chosen_name}

    def form_valid(self, form: Any) -> HttpResponse:
        cache.set(self._repeat_key(), True, REPEAT_WITHIN_S)
        try:
            return super().form_valid(form)
        except IntegrityError:  # Taken since the form was checked.
            form.add_error("username", NAME_TAKEN)
            return self.form_invalid(form)

    def form_invalid(self, form: Any) -> HttpResponse:
        if cache.get(self._repeat_key()):
            sent = {"login": form.data.get("username"), "password": form.data.get("password1")}
            if (log_in := LoginForm(sent, request=self.request)).is_valid():
                onward = self.get_success_url()  # type: ignore[no-untyped-call]
                return cast("HttpResponse", log_in.login(self.request, onward))
        return cast("HttpResponse", super().form_invalid(form))

    def _repeat_key(self) -> str:
        name = username_for(self.request.POST.get("username", ""))
        return "sign-up:" + fingerprint(f"{visitor_of(self.request).identity} {name}")


class ChangePassword(allauth.PasswordChangeView):
    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        text = _("Your password is changed. Your other devices must log in again.")
        messages.success(self.request, text)
        return response


def reset_password(request: HttpRequest) -> HttpResponseBase:
    if not settings.CAN_SEND_MAIL:
        return _ask_the_admin(request)
    if links.mail_origin(request) is None:
        logger.warning("No password can be reset by e-mail. %s", links.HOW_TO_SET_SITE_URL)
        return _ask_the_admin(request)
    try:
        return allauth.password_reset(request)
    except OSError:  # Which all of smtplib's errors are.
        return _ask_the_admin(request, mail_failed=True)


def _ask_the_admin(request: HttpRequest, *, mail_failed: bool = False) -> HttpResponse:
    context = {"contact": settings.CONTACT, "mail_failed": mail_failed}
    return render(
        request, "account/ask_the_admin.html", context, status=503 if mail_failed else 200
    )
