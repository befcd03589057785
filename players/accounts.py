"""Sign-up and log-in: where django-allauth meets our guests and our names."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import DefaultAccountAdapter
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from players.merging import merge
from players.names import tidy, username_for
from players.sockets import end_sockets
from players.visitor import visitor_of


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_taken": _("That name is taken. Try another, or log in if it is yours."),
        "username_password_mismatch": _("That name and password don’t match. Try again."),
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return super().clean_username(tidy(username), shallow)

    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> Any:
        user.name = form.cleaned_data["username"]
        return super().save_user(request, user, form, commit)

    def login(self, request: HttpRequest, user: Any) -> None:
        if guest := visitor_of(request).guest():
            merge(guest, user)
        super().login(request, user)
        end_sockets(request.COOKIES)

    def logout(self, request: HttpRequest) -> None:
        super().logout(request)
        end_sockets(request.COOKIES)

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The header shows who is playing; a banner would only push the board off the screen."""


class SignupForm(allauth_forms.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Name")
        self.fields["username"].help_text = _("Shown on the leaderboard.")
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["password2"].label = _("Password again")
        _drop_placeholders(self)

    def try_save(self, request: HttpRequest) -> tuple[Any, HttpResponse | None]:
        try:
            with transaction.atomic():
                saved: tuple[Any, HttpResponse | None] = super().try_save(request)
        except IntegrityError:
            # Taken since the form was checked, most likely by a double click.
            return None, _form_again(request, self)
        return saved


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Name")
        self.fields["password"].help_text = ""
        _drop_placeholders(self)

    def clean_login(self) -> str:
        return username_for(self.cleaned_data["login"])


def _drop_placeholders(form: Any) -> None:
    for field in form.fields.values():
        field.widget.attrs.pop("placeholder", None)


def _form_again(request: HttpRequest, form: SignupForm) -> HttpResponse:
    form.add_error("username", ValidationError(AccountAdapter.error_messages["username_taken"]))
    return render(request, "account/signup.html", {"form": form})
