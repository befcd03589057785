"""Sign-up and log-in: where django-allauth meets our guests and our names."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import DefaultAccountAdapter
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from players.account.player_data import merge
from players.models import Player
from players.naming.name_filter import is_abusive, skeleton
from players.naming.names import looks_generated, tidy, username_for, validate_name
from players.visitors.sockets import end_sockets, end_sockets_of
from players.visitors.visitor import visitor_of

NAME_TAKEN = _("That name is taken. Try another, or log in if it is yours.")
EMAIL_HELP = _("Optional, and used only if you forget your password.")
_PASSWORD_HELP = _("At least 8 characters.")
_NEW_PASSWORD = _("New password"), _PASSWORD_HELP


def available_name(typed: str, owner: Player | None = None) -> str:
    name = tidy(typed)
    validate_name(name)
    if is_abusive(name):
        raise ValidationError(_("That name could offend or mislead others. Try another."))
    # The username's too, since a name is logged in with whatever its case.
    skeletons = {skeleton(name), skeleton(username_for(name))}
    if owner and owner.name_is_hidden and owner.skeleton in skeletons:
        raise ValidationError(_("A moderator has hidden that name. Try another."))
    others = Player.objects.exclude(pk=owner.pk if owner else 0)
    if others.filter(username=username_for(name)).exists():
        raise ValidationError(NAME_TAKEN)
    if others.filter(skeleton__in=skeletons).exists() or looks_generated(name):
        raise ValidationError(_("That name looks too much like someone else’s. Try another."))
    return name


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _("That name and password don’t match. Try again."),
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return available_name(username)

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

    def set_password(self, user: Any, password: str) -> None:
        super().set_password(user, password)
        end_sockets_of(user.pk)  # The other browsers are logged out, and their boards must be too.

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("me")

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The header shows who is playing; a banner would only push the board off the screen."""


class SignupForm(allauth_forms.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        password = self.fields["password1"].label, _PASSWORD_HELP
        _reword(self, username=(_("Name"), _("Shown on the leaderboard.")), password1=password)

    def try_save(self, request: HttpRequest) -> tuple[Any, HttpResponse | None]:
        try:
            with transaction.atomic():
                saved: tuple[Any, HttpResponse | None] = super().try_save(request)
        except IntegrityError:
            # Taken since the form was checked, most likely by a double click.
            self.add_error("username", NAME_TAKEN)
            return None, render(request, "account/signup.html", {"form": self})
        return saved


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, login=(_("Name"), ""), password=(self.fields["password"].label, ""))

    def clean_login(self) -> str:
        return username_for(self.cleaned_data["login"])


class ChangePasswordForm(allauth_forms.ChangePasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, oldpassword=(_("Your password"), ""), password1=_NEW_PASSWORD)


class ResetPasswordKeyForm(allauth_forms.ResetPasswordKeyForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _reword(self, password1=_NEW_PASSWORD)


def _reword(form: Any, **wording: tuple[Any, Any]) -> None:
    """Our labels and help texts in place of allauth's, and no placeholders."""
    wording.setdefault("password2", (_("Password again"), ""))
    wording.setdefault("email", (_("E-mail address"), EMAIL_HELP))
    for name, field in form.fields.items():
        field.label, field.help_text = wording.get(name, (field.label, field.help_text))
        field.widget.attrs.pop("placeholder", None)
