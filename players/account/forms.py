"""Changing or deleting what the site knows about a player."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from players.account import guessing
from players.account.adapter import EMAIL_HELP, EMAIL_TAKEN
from players.account.renaming import available_name
from players.models import Player
from players.naming.names import LONGEST_NAME, tidy
from players.visitors.visitor import Visitor


class OwnForm(forms.Form):
    """Its page sends `whose`, since another tab may log in or out while it is open."""

    def __init__(self, visitor: Visitor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.visitor = visitor

    def clean(self) -> None:
        if self.data.get("whose", self.visitor.identity) != self.visitor.identity:
            text = _(
                "You now play as %(name)s, so nothing was changed. Look again before you go on."
            )
            raise forms.ValidationError(text % {"name": self.visitor.name})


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
        if not guessing.limited(account.get_username(), lambda: account.check_password(typed)):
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
