from django import forms
from django.utils.translation import gettext_lazy as _

from game.solver.difficulty import Level
from players.names import LONGEST_NAME, Label
from players.preferences import LEVELS

NICKNAME = Label(max_length=LONGEST_NAME, required=False)
RACE_LEVELS = {level.value: LEVELS[level] for level in Level}
REACTIONS = {
    "clap": ("👏", _("Well played")),
    "laugh": ("😄", _("Ha!")),
    "gasp": ("😮", _("Wow")),
    "sweat": ("😅", _("That was close")),
    "fire": ("🔥", _("On fire")),
}


class RoomForm(forms.Form):
    level = forms.TypedChoiceField(
        label=_("Level"),
        choices=RACE_LEVELS,
        coerce=Level,
        initial=Level.EASY.value,
        empty_value=Level.EASY,
        required=False,
        widget=forms.RadioSelect,
    )
