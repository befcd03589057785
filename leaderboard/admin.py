"""Moderating results."""

from itertools import pairwise

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from game.play import log
from leaderboard.models import SCORED, Attempt, Standing
from leaderboard.ranking import tallies
from players.admin import ActionsOnly
from players.models import Player
from realtime.clock import to_ms


@admin.register(Attempt)
class AttemptAdmin(ActionsOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("daily", "player", "standing", "ms", "moves", "hints", "undos")
    fields = (*list_display, "timings")
    readonly_fields = ("timings",)
    list_filter = ("standing",)
    list_select_related = ("player", "daily")
    search_fields = ("player__name",)
    ordering = ("-pk",)
    actions = ("release", "hide")

    @admin.display(description=_("Milliseconds before each move"))
    def timings(self, attempt: Attempt) -> str:
        # Times only: the moves themselves would show a moderator how to win an open day.
        game = attempt.game
        moments = [to_ms(game.created_at), *(row.at_ms for row in log.read(game, 0))]
        return ", ".join(str(later - earlier) for earlier, later in pairwise(moments))

    @admin.action(description=_("Release onto the leaderboard"), permissions=["change"])
    def release(self, request: HttpRequest, attempts: QuerySet[Attempt]) -> None:
        _move(attempts.filter(standing__in=[Standing.TOO_FAST, Standing.HIDDEN]), Standing.RANKED)

    @admin.action(description=_("Hide from the leaderboard"), permissions=["change"])
    def hide(self, request: HttpRequest, attempts: QuerySet[Attempt]) -> None:
        _move(attempts.filter(SCORED), Standing.HIDDEN)


def _move(attempts: QuerySet[Attempt], standing: Standing) -> None:
    for attempt in attempts:
        # One at a time and the player first, as a win does, or the two could deadlock.
        with transaction.atomic():
            Player.objects.lock(pk=attempt.player_id)
            attempt.standing = standing
            attempt.save(update_fields=["standing"])
            tallies.refresh_and_announce(attempt.player)
