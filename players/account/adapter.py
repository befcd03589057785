"""Sign-up and log-in: where django-allauth meets our guests and our names."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

from allauth.account import forms as allauth_forms
from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from players.account import guessing, mail_links
from players.account.player_data import merge
from players.account.renaming import available_name
from players.models import Player
from players.naming.names import username_for
from players.visitors.sockets import end_sockets, end_sockets_of
from players.visitors.visitor import visitor_of
from storage import form_transaction
from storage.transactions import write

EMAIL_HELP = _("Optional, and used only if you forget your password.")
EMAIL_TAKEN = _("Another account has that e-mail address.")
_PASSWORD_HELP = _("At least 8 characters.")
_NEW_PASSWORD = _("New password"), _PASSWORD_HELP


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _("That name and password don’t match. Try again."),
        "email_taken": EMAIL_TAKEN,
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return available_name(username, visitor_of(self.request).player)

    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> Any:
        user.name = form.cleaned_data["username"]
        super().save_user(request, user, form, commit=False)  # Hashes, so before any lock.
        if commit:
            with write():  # The name may have been taken meanwhile.
                user.save()
        return user

    @form_transaction.suspended()
    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        check = partial(super().authenticate, request, **credentials)
        return guessing.limited(credentials["username"], check)

    def login(self, request: HttpRequest, user: Any) -> None:
        if guest := visitor_of(request).guest():
            merge(guest, user)
        super().login(request, user)
        end_sockets(request.COOKIES)

    def post_login(self, request: HttpRequest, user: Any, **how: Any) -> HttpResponse:
        if how["signup"]:
            text = _("Your account is made, %(name)s.")
        else:
            text = _("You are logged in as %(name)s.")
        messages.success(request, text % {"name": user.name})
        return super().post_login(request, user, **how)

    def logout(self, request: HttpRequest) -> None:
        super().logout(request)
        end_sockets(request.COOKIES)
        messages.success(request, _("You are logged out, and now play as a guest."))

    def set_password(self, user: Any, password: str) -> None:
        _store_password(user, make_password(password))

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("me")

    def get_reset_password_from_key_url(self, key: str) -> str:
        path = urlsplit(super().get_reset_password_from_key_url(key)).path
        return f"{mail_links.site_url(self.request)}{path}"

    @form_transaction.suspended()
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        super().send_mail(template_prefix, email, context)

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """We say what happened in our own words."""


class SignupForm(allauth_forms.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        password = self.fields["password1"].label, _PASSWORD_HELP
        _reword(self, username=(_("Name"), _("Shown on the leaderboard.")), password1=password)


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

    def clean(self) -> None:
        super().clean()  # type: ignore[no-untyped-call]
        if not self.errors:  # allauth saves in a transaction, which must not wait for the hash.
            self._hashed = make_password(self.cleaned_data["password1"])

    def save(self) -> None:
        _store_password(self.user, self._hashed)


def _store_password(user: Any, hashed: str) -> None:
    user.password = hashed
    # Hashing is slow, so saving the whole row could undo a ban or a deletion made meanwhile.
    Player.objects.filter(pk=user.pk).update(password=hashed)
    end_sockets_of(user.pk)  # The other browsers are logged out, and their boards must be too.


def _reword(form: Any, **wording: tuple[Any, Any]) -> None:
    """Our labels and help texts in place of allauth's, and no placeholders."""
    wording.setdefault("password2", (_("Password again"), ""))
    wording.setdefault("email", (_("E-mail address"), EMAIL_HELP))
    for name, field in form.fields.items():
        field.label, field.help_text = wording.get(name, (field.label, field.help_text))
        field.widget.attrs.pop("placeholder", None)
