from argparse import ArgumentParser
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management import BaseCommand
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from game.models import Game, Outcome
from game.play import log
from leaderboard.models import Attempt
from players.devices import browsers, links
from players.keys.player_data import HAS_A_KEY
from players.models import Player
from profiles import lifecycle
from races.models import Room
from races.tournaments.models import CANCELLED, Tournament
from storage import deletion
from storage.sqlite import checkpoint

# For this long, an old link says that its room has expired rather than that there is none.
EXPIRED_ROOMS_KEPT = timedelta(days=30)


class Command(BaseCommand):
    help = (
        "Deletes abandoned guests, games and rooms. A guest who has won a daily, or has a passkey "
        "or a recovery code, is always kept."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        guests, games = str(settings.PRUNE_GUEST_DAYS), str(settings.PRUNE_GAME_DAYS)
        parser.add_argument("--guest-days", type=_days, default=guests, help="since the last visit")
        parser.add_argument("--game-days", type=_days, default=games, help="since the last move")
        parser.add_argument("--dry-run", action="store_true", help="only count them")

    def handle(
        self, *args: Any, guest_days: timedelta, game_days: timedelta, **options: Any
    ) -> None:
        guests, games = _abandoned_guests(guest_days), _abandoned_games(game_days)
        verb = "Would delete" if options["dry_run"] else "Deleting"
        self.stdout.write(f"{verb} {guests.count()} guests and {games.count()} games.")
        if not options["dry_run"]:
            _delete(Room.objects.filter(active_at__lt=timezone.now() - EXPIRED_ROOMS_KEPT))
            _delete(Tournament.objects.filter(CANCELLED, room=None))
            _delete(games)
            _delete(guests, if_large=lifecycle.delete)
            _delete(links.forgotten())
            _delete(browsers.abandoned())
            _delete(Session.objects.filter(expire_date__lt=timezone.now()))


def _days(text: str) -> timedelta:
    if not 1 <= int(text) <= 36_500:
        raise ValueError(text)
    return timedelta(days=int(text))


def _abandoned_guests(age: timedelta) -> QuerySet[Player]:
    has_won = Exists(Attempt.objects.filter(player=OuterRef("pk")).exclude(finished_at=None))
    guests = Player.objects.filter(username=None, is_active=True)
    return guests.filter(~has_won, ~HAS_A_KEY, last_seen__lt=timezone.localdate() - age)


def _abandoned_games(age: timedelta) -> QuerySet[Game]:
    """Never a daily, a race, the front page's game, or one that a friend has taken up."""
    since = timezone.now() - age
    played_since = log.active_after(OuterRef("pk"), since)
    taken_up = Exists(Game.objects.filter(challenge=OuterRef("pk")))
    unplayed = Game.objects.filter(outcome__in=["", Outcome.SOLVED], is_current=False, attempt=None)
    return unplayed.filter(~played_since, ~taken_up, deadline=None, created_at__lt=since)


def _delete(rows: QuerySet[Any], if_large: Callable[[Any], None] | None = None) -> None:
    for _ in deletion.in_batches(rows, if_large):
        checkpoint()
