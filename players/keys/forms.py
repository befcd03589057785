from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from players.account import OwnForm
from players.keys import codes
from players.keys.models import RecoveryCode

_TYPED_EXACTLY = {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}


class RecoveryForm(OwnForm):
    code = forms.CharField(
        label=_("Recovery code"), max_length=100, widget=forms.TextInput(_TYPED_EXACTLY)
    )

    def clean_code(self) -> RecoveryCode:
        code = codes.find(self.cleaned_data["code"])
        if (own := self.visitor.account) and own != code.player:
            text = _("That code is another player’s. Log out of %(name)s first.")
            raise forms.ValidationError(text % {"name": own.name})
        return code


class NewPasswordForm(forms.Form):
    password1 = forms.CharField(
        label=_("New password"),
        help_text=_("At least 8 characters."),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    password2 = forms.CharField(
        label=_("Password again"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_password2(self) -> None:
        if self.cleaned_data["password2"] != self.data.get("password1"):
            raise forms.ValidationError(_("The two passwords differ."))
