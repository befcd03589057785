import unicodedata

from django import forms
from django.utils.translation import gettext_lazy as _

from leaderboard.clubs.models import LONGEST_CLUB_NAME
from players.names import LONGEST_NAME, tidy

# Letters and signs by their category, but blank on the screen.
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0\u034f\u17b4\u17b5")
_JOINER = "\u200d"  # Part of many emoji.


class Label(forms.CharField):
    """Any text that can be seen. Only the club's members read it, so nothing else is filtered."""

    def to_python(self, value: object) -> str:
        text = tidy(str(value or ""))
        kinds = [unicodedata.category(each)[0] for each in text.replace(_JOINER, "")]
        if text and ("C" in kinds or _BLANKS & set(text) or not set(kinds) & set("LNPS")):
            raise forms.ValidationError(
                _("That holds a character that can’t be seen. Type it again.")
            )
        return text


class NicknameForm(forms.Form):
    nickname = Label(
        label=_("Your nickname"), max_length=LONGEST_NAME, help_text=_("Shown only in this club.")
    )


class ClubNameForm(forms.Form):
    name = Label(label=_("The club’s name"), max_length=LONGEST_CLUB_NAME)


class NewClubForm(NicknameForm, ClubNameForm):
    pass
