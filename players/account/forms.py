"""Changing or deleting what the site knows about a player."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from players.account.adapter import EMAIL_HELP, available_name
from players.models import Player
from players.naming.names import LONGEST_NAME


class OwnForm(forms.Form):
    def __init__(self, player: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.player = player


class NameForm(OwnForm):
    name = forms.CharField(
        label=_("Name"), max_length=LONGEST_NAME, help_text=_("You log in with it too.")
    )

    def clean_name(self) -> str:
        return available_name(self.cleaned_data["name"], self.player)


class ConfirmedForm(OwnForm):
    """Asks an account for its password, since a browser may have been left logged in."""

    def __init__(self, player: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(player, *args, **kwargs)
        if not player.is_guest:
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(
                label=_("Your password"), strip=False, widget=widget
            )

    def clean_password(self) -> None:
        if not self.player.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))


class EmailForm(ConfirmedForm):
    email = forms.EmailField(
        label=_("E-mail address"), required=False, max_length=254, help_text=EMAIL_HELP
    )
