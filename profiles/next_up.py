"""The one thing that the front page suggests above a new game's cards."""

from datetime import timedelta
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from game.models import Game, Outcome
from game.templatetags.game_tags import clock
from journey.play import JourneyProgress
from journey.steps import LAST_STEP
from leaderboard.clubs import today
from leaderboard.dailies import days
from leaderboard.dailies.streaks import Habit
from players.models import Player

RESULT_LINGERS = timedelta(minutes=15)  # After that, it is under More.


class Line(NamedTuple):
    reason: str
    label: str
    url: str


def leads_back_to(previous: Game) -> bool:
    return not previous.ended_at or timezone.now() < previous.ended_at + RESULT_LINGERS


def is_beginner(player: Player, habit: Habit) -> bool:
    return not (habit.has_won or player.games.filter(outcome=Outcome.WON).exists())


def line_for(player: Player, habit: Habit) -> Line | None:
    """The daily, then the club, then the journey."""
    club = today.liveliest(player, days.today()) if player.is_in_a_club else None
    rows = club.rows if club else []
    if not habit.today:
        return Line(_why_play(rows, habit), _("Play today’s deal"), reverse("daily"))
    if club and len(rows) > 1:
        count = len(rows)
        reason = ngettext("%(count)s has played today.", "%(count)s have played today.", count)
        return Line(reason % {"count": count}, _("See the club"), reverse("club", args=[club.key]))
    if (step := JourneyProgress.of(player).frontier) > LAST_STEP:
        return None
    label = _("Play step %(step)s") % {"step": step}
    return Line(_("The journey awaits."), label, reverse("step", args=[step]))


def _why_play(rows: list[today.Row], habit: Habit) -> str:
    if habit.was_just_saved:
        return _("A day off saved you.")
    if rows and rows[0].ms is not None:
        return _("Can you beat %(time)s?") % {"time": clock(rows[0].ms)}
    if habit.streak > 1:
        return _("%(count)s days in a row.") % {"count": habit.streak}
    return ""
