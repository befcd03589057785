from base64 import b64decode

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from leaderboard.reminders import hours, push
from leaderboard.reminders.models import LONGEST_ENDPOINT

_NO_HOUR = _("Choose one of the hours in the list.")
_NO_SUBSCRIPTION = _("The browser sent no usable push address. Try again, or use your calendar.")
_UNUSABLE = dict.fromkeys(
    ["required", "max_length", "null_characters_not_allowed"], _NO_SUBSCRIPTION
)


class HourForm(forms.Form):
    hour = forms.TypedChoiceField(
        choices=[(hour, hours.label(hour)) for hour in range(24)],
        coerce=int,
        error_messages={"required": _NO_HOUR, "invalid_choice": _NO_HOUR},
    )

    @property
    def refusal(self) -> str:
        return str(next(iter(self.errors.values()))[0])


class ReminderForm(HourForm):
    """The hour, and what `PushSubscription.toJSON()` gives."""

    endpoint = forms.CharField(max_length=LONGEST_ENDPOINT, error_messages=_UNUSABLE)
    p256dh = forms.CharField(max_length=88, error_messages=_UNUSABLE)
    auth = forms.CharField(max_length=24, error_messages=_UNUSABLE)

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if not push.is_allowed(endpoint, settings.PUSH_SERVICES):
            raise forms.ValidationError(
                _("We don’t send to this browser’s push service. Use your calendar instead.")
            )
        return endpoint

    def clean_p256dh(self) -> str:
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), self._bytes("p256dh", 65))
        except ValueError:
            raise forms.ValidationError(_NO_SUBSCRIPTION) from None
        return str(self.cleaned_data["p256dh"])

    def clean_auth(self) -> str:
        self._bytes("auth", 16)
        return str(self.cleaned_data["auth"])

    def _bytes(self, name: str, length: int) -> bytes:
        text = self.cleaned_data[name]
        try:
            decoded = b64decode(text + "=" * (-len(text) % 4), "-_", validate=True)
        except ValueError:
            decoded = b""
        if len(decoded) != length:
            raise forms.ValidationError(_NO_SUBSCRIPTION)
        return decoded
