from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from game.rendering.time_zone import zone_name
from game.solver.difficulty import Level
from players.names import LONGEST_NAME, Label
from players.preferences import LEVELS
from races.models import TIME_LIMIT
from races.tournaments.models import LONGEST_TITLE, MOST_ROUNDS, Tournament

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
        choices=RACE_LEVELS, coerce=Level, empty_value=Level.EASY, required=False
    )


FURTHEST_START = timedelta(days=90)
_TYPED_TIMES = [
    f"{date} {time}"
    for date in ("%d.%m.%Y", "%d-%m-%Y", "%d/%m/%Y", "%d/%m-%Y", "%Y-%m-%d")
    for time in ("%H:%M", "%H.%M", "kl. %H:%M", "kl. %H.%M")
]


class StartTime(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    default_error_messages = {"invalid": _("Give a date and a time, such as 24.12.2030 12:30.")}

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except ValidationError as error:
            if error.code != "ambiguous_timezone" or not error.params:
                raise
            wall_time = timezone.make_aware(error.params["datetime"])
        first, second = (wall_time.replace(fold=fold).timestamp() for fold in (0, 1))
        if first > second:
            raise ValidationError(
                _("That time doesn’t exist: the clocks go forward that night. Choose another.")
            )
        raise ValidationError(
            _("That time comes twice that night, as summer time ends. Choose another.")
        )


class TournamentForm(forms.Form):
    """It has only the fields that can still be changed."""

    name = Label(label=_("Name"), max_length=LONGEST_TITLE, required=False)
    starts_at = StartTime(
        input_formats=_TYPED_TIMES,
        required=False,
        help_text=_("It then starts by itself. Leave it empty to start when you like."),
    )
    round_count = forms.IntegerField(label=_("Rounds"), min_value=1, max_value=MOST_ROUNDS)
    minutes = forms.IntegerField(
        label=_("Minutes for each round"), min_value=1, max_value=TIME_LIMIT // timedelta(minutes=1)
    )
    level = forms.TypedChoiceField(label=_("Level"), choices=RACE_LEVELS, coerce=Level)

    def __init__(self, data: dict[str, str] | None, tournament: Tournament, level: str) -> None:
        initial = {name: getattr(tournament, name, level) for name in self.base_fields}
        super().__init__(data, initial=initial)
        self._tournament = tournament
        self.fields["starts_at"].label = _("Start time (%(zone)s)") % {"zone": zone_name()}
        for field in self.fields.values():
            field.show_hidden_initial = True
        closed = {"starts_at"} if tournament.rounds_begun else set()
        if tournament.finished_at:
            closed = self.fields.keys() - {"name"}
        # The labels of those that were changed on a page that still had them.
        self.too_late = [
            str(field.label)
            for field in self
            if field.name in closed
            and field.html_initial_name in self.data
            and field.name in self.changed_data
        ]
        self.fields = {name: field for name, field in self.fields.items() if name not in closed}

    @property
    def changes(self) -> dict[str, Any]:
        """From what the page showed, so that an old tab undoes nothing."""
        return {name: self.cleaned_data[name] for name in self.changed_data if name in self.fields}

    def clean_starts_at(self) -> datetime | None:
        starts_at: datetime | None = self.cleaned_data["starts_at"]
        if starts_at is None or "starts_at" not in self.changed_data:
            return starts_at
        if starts_at <= timezone.now():
            raise ValidationError(_("That time has passed. Choose a later one, or leave it empty."))
        if starts_at > timezone.now() + FURTHEST_START:
            raise ValidationError(_("A tournament can be planned at most 90 days ahead."))
        return starts_at

    def clean_round_count(self) -> int:
        count: int = self.cleaned_data["round_count"]
        played = self._tournament.rounds_counted
        if count <= played and "round_count" in self.changed_data:
            text = _("Round %(number)d has been played. To stop here, end the tournament.")
            raise ValidationError(text % {"number": played})
        return count
