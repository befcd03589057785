"""Accounts: free names, passwords, and allauth's forms and pages where ours differ."""

import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from allauth.account import forms as allauth_forms
from allauth.account import views as allauth
from django import forms
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.messages.views import SuccessMessageMixin
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from players import names
from players.devices import browsers
from players.keys import player_data as keys
from players.models import Player
from players.names import LONGEST_NAME, is_abusive, skeleton, tidy, username_for
from players.sockets import end_sockets_of
from players.stale_forms import Fact
from players.visitors import Visitor, fingerprint, visitor_of
from realtime import limits, links

logger = logging.getLogger(__name__)

T = TypeVar("T")

MOST_WRONG, WINDOW_S = 5, 300
REPEAT_WITHIN_S = 600
NAME_TAKEN = _("That name is taken. Try another, or log in if it is yours.")
EMAIL_HELP = _("Optional, and used only if you forget your password.")
EMAIL_TAKEN = _("Another account has that e-mail address.")
_WORDING: dict[str, tuple[Any, Any]] = {
    "username": (_("Name"), _("Shown on the leaderboard.")),
    "login": (_("Name"), ""),
    "email": (_("E-mail address"), EMAIL_HELP),
    "password": (_("Password"), ""),
    "oldpassword": (_("Your password"), ""),
    "password2": (_("Password again"), ""),
}


def limit_guesses(username: str, check_password: Callable[[], T]) -> T:
    """Counts wrong guesses from anywhere by the stored hash, so a new password starts afresh."""
    limits.WRONG_PASSWORDS.require_some_left()
    stored = Player.objects.filter(username=username).values_list("password", flat=True).first()
    key = f"guesses:{fingerprint(stored or username)}"
    was_wrong = False
    # Counted first and given back after, so that guesses sent at once can't all get in.
    count = cache.count(key, WINDOW_S)  # type: ignore[attr-defined]
    try:
        if count > MOST_WRONG:
            raise ValidationError(
                _("Too many failed login attempts. Wait five minutes, or get a new password.")
            )
        result = check_password()
        if was_wrong := not result:
            limits.WRONG_PASSWORDS.spend()
        return result
    finally:
        if not was_wrong:
            # If the window has just ended there is no key, or Redis makes one that never expires.
            with suppress(ValueError):
                if cache.incr(key, -1) < 0:
                    cache.delete(key)


def store_password(user: Any, hashed: str, kept: str = "") -> None:
    """Shuts out the account's devices, except the one whose key is `kept`."""
    user.password = hashed
    # Hashing is slow, so saving the whole row could undo a ban or a deletion made meanwhile.
    Player.objects.filter(pk=user.pk).update(password=hashed)
    browsers.follow_new_password(user, kept)
    end_sockets_of(user.pk)  # The other browsers are logged out, and their boards must be too.


def available_name(typed: str, owner: Player | None = None, *, as_guest: bool = False) -> str:
    """A guest's name keeps out other guests only, so that nobody can block an account's."""
    name = tidy(typed)
    names.validate_name(name)
    if is_abusive(name):
        raise ValidationError(_("That name could offend or mislead others. Try another."))
    # The username's too, since a name is logged in with whatever its case.
    skeletons = {skeleton(name), skeleton(username_for(name))}
    if owner and not skeletons.isdisjoint(map(skeleton, hidden_names(owner))):
        raise ValidationError(_("A moderator has hidden that name. Try another."))
    others = Player.objects.exclude(pk=owner.pk if owner else 0)
    if others.filter(username=username_for(name)).exists():
        raise ValidationError(NAME_TAKEN)
    rivals = others if as_guest else others.exclude(username=None)
    if rivals.filter(skeleton__in=skeletons).exists() or names.looks_generated(name):
        raise ValidationError(_("That name looks too much like someone else’s. Try another."))
    return name


def hidden_names(player: Player) -> list[str]:
    """An account that was hidden before `hidden_names` was stored has only its username."""
    latest = [player.username] if player.username and player.name_is_hidden else []
    return sorted({*player.hidden_names, *latest})


def generated_name() -> str:
    return names.guest_name(secrets.token_hex())


def being_a_guest(request: HttpRequest) -> list[Fact]:
    """For a form that means something else to an account, or nothing."""
    visitor = visitor_of(request)
    news = _("You are now logged in as %(name)s.") % {"name": visitor.name}
    return [Fact("guest", visitor.account is None, news)]


class Reworded:
    """Our labels and help texts in place of allauth's, and no placeholders."""

    fields: dict[str, forms.Field]
    password_label = _("New password")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        wording = _WORDING | {"password1": (self.password_label, _("At least 8 characters."))}
        for name, field in self.fields.items():
            field.label, field.help_text = wording[name]
            field.widget.attrs.pop("placeholder", None)


class SignupForm(Reworded, allauth_forms.SignupForm):
    password_label = _("Password")


class LoginForm(Reworded, allauth_forms.LoginForm):
    def clean_login(self) -> str:
        return username_for(self.cleaned_data["login"])


class ChangePasswordForm(Reworded, allauth_forms.ChangePasswordForm):
    pass


class ResetPasswordKeyForm(Reworded, allauth_forms.ResetPasswordKeyForm):
    def clean(self) -> None:
        super().clean()  # type: ignore[no-untyped-call]
        if not self.errors:  # allauth saves in a transaction, which must not wait for the hash.
            self._hashed = make_password(self.cleaned_data["password1"])

    def save(self) -> None:
        store_password(self.user, self._hashed)
        keys.follow_new_password(cast("Player", self.user))


class OwnForm(forms.Form):
    def __init__(self, visitor: Visitor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.visitor = visitor


class NameForm(OwnForm):
    name = forms.CharField(
        label=_("Name"), max_length=LONGEST_NAME, help_text=_("You log in with it too.")
    )

    def __init__(self, visitor: Visitor, *args: Any, **kwargs: Any) -> None:
        super().__init__(visitor, *args, **kwargs)
        self.initial["name"] = visitor.chosen_name
        field = self.fields["name"]
        if not visitor.account:
            field.required = not visitor.chosen_name
            field.help_text = "" if field.required else _("Leave it empty to get a made-up name.")

    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        if name == self.visitor.chosen_name or not (name or self.visitor.account):
            return name
        return available_name(name, self.visitor.player, as_guest=not self.visitor.account)


class ConfirmedForm(OwnForm):
    """Asks an account for its password, since a browser may have been left logged in."""

    def __init__(self, visitor: Visitor, *args: Any, **kwargs: Any) -> None:
        super().__init__(visitor, *args, **kwargs)
        if visitor.account:
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(
                label=_("Your password"), strip=False, widget=widget
            )

    def clean_password(self) -> None:
        account, typed = self.visitor.stored_player(), self.cleaned_data["password"]
        if not limit_guesses(account.get_username(), lambda: account.check_password(typed)):
            raise forms.ValidationError(_("That is not your password."))


class EmailForm(ConfirmedForm):
    email = forms.EmailField(
        label=_("E-mail address"), required=False, max_length=254, help_text=EMAIL_HELP
    )

    def __init__(self, visitor: Visitor, *args: Any, **kwargs: Any) -> None:
        super().__init__(visitor, *args, **kwargs)
        self.initial["email"] = visitor.stored_player().email

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        is_new = email and email != self.initial["email"]
        if is_new and Player.objects.filter(email=email).exists():
            raise forms.ValidationError(EMAIL_TAKEN)
        return email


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


class ChangePassword(SuccessMessageMixin, allauth.PasswordChangeView):  # type: ignore[type-arg]
    success_url = reverse_lazy("me")
    success_message = _("Your password is changed. Your other devices must log in again.")


def reset_password(request: HttpRequest) -> HttpResponseBase:
    """Where no e-mail can be sent, the page says whom to ask."""
    mail_failed = False
    if settings.CAN_SEND_MAIL and links.mail_origin(request):
        try:
            return allauth.password_reset(request)
        except OSError:  # Which all of smtplib's errors are.
            mail_failed = True
    elif settings.CAN_SEND_MAIL:
        logger.warning("No password can be reset by e-mail. %s", links.HOW_TO_SET_SITE_URL)
    context = {"contact": settings.CONTACT, "mail_failed": mail_failed}
    status = 503 if mail_failed else 200
    return render(request, "account/ask_the_admin.html", context, status=status)
