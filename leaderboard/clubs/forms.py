import re

from django import forms
from django.utils.translation import gettext_lazy as _

from leaderboard.clubs.models import LONGEST_CLUB_NAME
from players.names import LONGEST_NAME, refuse_invisible, tidy

# Invisible too, but part of many emoji.
_EMOJI_PARTS = re.compile("[\u200d\ufe00-\ufe0f]")


def as_read(text: str) -> str:
    """The same for two labels that a reader couldn't tell apart."""
    return _EMOJI_PARTS.sub("", text).casefold().strip()


class Label(forms.CharField):
    """Any text that can be seen. Only the club's members read it, so nothing else is filtered."""

    def to_python(self, value: object) -> str:
        text = tidy(str(value or ""))
        refuse_invisible(as_read(text))
        return text if as_read(text) else ""


class NicknameForm(forms.Form):
    nickname = Label(
        label=_("Your nickname"), max_length=LONGEST_NAME, help_text=_("Shown only in this club.")
    )


class ClubNameForm(forms.Form):
    name = Label(label=_("The club’s name"), max_length=LONGEST_CLUB_NAME)


class NewClubForm(NicknameForm, ClubNameForm):
    pass
