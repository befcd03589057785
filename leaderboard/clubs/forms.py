from django import forms
from django.utils.translation import gettext_lazy as _

from leaderboard.clubs.models import LONGEST_CLUB_NAME
from players.names import LONGEST_NAME, Label


class NicknameForm(forms.Form):
    nickname = Label(
        label=_("Your nickname"), max_length=LONGEST_NAME, help_text=_("Shown only in this club.")
    )


class ClubNameForm(forms.Form):
    name = Label(label=_("The club’s name"), max_length=LONGEST_CLUB_NAME)


class NewClubForm(NicknameForm, ClubNameForm):
    pass
