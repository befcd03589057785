"""Moderating results."""

from itertools import pairwise

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from game.play import log
from leaderboard.clubs import history
from leaderboard.leagues import closing, tables
from leaderboard.models import HELD_BACK, RESULTS, Attempt, Standing
from leaderboard.ranking import tallies
from players import moderation_log, notices
from players.models import Player
from players.moderation import AboutPlayer, report
from storage.clock import to_ms
from storage.transactions import write


@admin.register(Attempt)
class AttemptAdmin(AboutPlayer):
    list_display = ("daily", "player", "standing", "ms", "moves", "hints", "undos")
    fields = (*list_display, "timings")
    readonly_fields = ("timings",)
    list_filter = ("standing",)
    list_select_related = ("player", "daily")
    search_fields = ("player__name",)
    ordering = ("-pk",)
    actions = ("release", "hide")

    def player_id_of(self, row: Attempt) -> int:
        return row.player_id

    def actions_for(self, row: Attempt) -> dict[str, bool]:
        return {"release": row.standing in HELD_BACK, "hide": row.standing in RESULTS}

    @admin.display(description=_("Milliseconds before each move"))
    def timings(self, attempt: Attempt) -> str:
        # Times only: the moves themselves would show a moderator how to win an open day.
        game = attempt.game
        moments = [to_ms(game.created_at), *(row.at_ms for row in log.read(game, 0))]
        return ", ".join(str(later - earlier) for earlier, later in pairwise(moments))

    @admin.action(description=_("Release onto the leaderboard"), permissions=["change"])
    def release(self, request: HttpRequest, attempts: QuerySet[Attempt]) -> None:
        held = attempts.filter(standing__in=HELD_BACK)
        notice = gettext_noop("A moderator has approved your result from %(day)s.")
        moved = _move(request, held, Standing.RANKED, notice, gettext_noop("Released the result"))
        report(request, gettext("Results released (%(count)d): %(names)s"), moved)

    @admin.action(description=_("Hide from the leaderboard"), permissions=["change"])
    def hide(self, request: HttpRequest, attempts: QuerySet[Attempt]) -> None:
        notice = gettext_noop("A moderator has taken your result from %(day)s off the leaderboard.")
        shown = attempts.filter(standing__in=RESULTS)
        moved = _move(request, shown, Standing.HIDDEN, notice, gettext_noop("Hid the result"))
        report(request, gettext("Results hidden (%(count)d): %(names)s"), moved)


def _move(
    request: HttpRequest, attempts: QuerySet[Attempt], standing: Standing, notice: str, deed: str
) -> list[str]:
    """Returns whose results were moved, and from which days."""
    moved = []
    for attempt in attempts.select_related("player"):
        with write(Player(pk=attempt.player_id)):
            if (moving := attempts.filter(pk=attempt.pk)).exists():
                closing.catch_up(attempt.player_id)
                moving.update(standing=standing)
                tallies.refresh(attempt.player_id)
                tables.refresh(attempt.player_id)
                tallies.announce(attempt.player_id)
                history.follow_moderation(attempt)
                notices.leave(attempt.player_id, notice, day=str(attempt.daily_id))
                moderation_log.record(request, attempt.player_id, deed, str(attempt.daily_id))
                moved.append(f"{attempt.player.name} {attempt.daily_id}")
    return moved
