"""Sign-up and log-in: where django-allauth meets our guests and our names."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from players.account import EMAIL_TAKEN, available_name, limit_guesses, store_password
from players.devices import browsers
from players.keys import player_data as keys
from players.sockets import end_sockets
from players.visitors import visitor_of
from profiles.accounts import becoming
from realtime import links
from storage.transactions import outside_form, write


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _("That name and password don’t match. Try again."),
        "enter_current_password": _("That is not your password."),
        "email_taken": EMAIL_TAKEN,
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return available_name(username, visitor_of(self.request).player)

    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> Any:
        user.name, user.is_signing_up = form.cleaned_data["username"], True
        super().save_user(request, user, form, commit=False)  # Hashes, so before any lock.
        if commit:
            with write():  # The name may have been taken meanwhile.
                user.save()
        return user

    @outside_form()
    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        check = partial(super().authenticate, request, **credentials)
        return limit_guesses(credentials["username"], check)

    def login(self, request: HttpRequest, user: Any) -> None:
        becoming.become(request, user)

    def post_login(self, request: HttpRequest, user: Any, **how: Any) -> HttpResponse:
        if how["signup"]:
            text = _("Your account is made, %(name)s.")
        else:
            text = _("You are logged in as %(name)s.")
        messages.success(request, text % {"name": user.name})
        return super().post_login(request, user, **how)

    def logout(self, request: HttpRequest) -> None:
        visitor = visitor_of(request)
        if visitor.account:
            browsers.log_out(visitor.account, visitor.guest_key, request.session.session_key)
        super().logout(request)
        visitor.device = None
        end_sockets(request.COOKIES)
        messages.success(request, _("You are logged out, and now play as a guest."))

    def set_password(self, user: Any, password: str) -> None:
        visitor = visitor_of(self.request)
        kept = visitor.guest_key if visitor.account == user else ""
        store_password(user, make_password(password), kept)
        keys.follow_new_password(user)

    def get_reset_password_from_key_url(self, key: str) -> str:
        path = urlsplit(super().get_reset_password_from_key_url(key)).path
        return f"{links.mail_origin(self.request)}{path}"

    @outside_form()
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        super().send_mail(template_prefix, email, context)

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """We say what happened in our own words."""
