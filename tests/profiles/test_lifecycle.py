"""Every field that points at a player is merged, exported and deleted, or exempt for a reason."""

import json
from datetime import date

import pytest
from django.apps import apps
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from leaderboard.clubs.models import Club
from leaderboard.dailies import streaks
from leaderboard.leagues import tables
from leaderboard.models import Daily
from leaderboard.ranking import tallies
from leaderboard.reminders.models import Reminder
from players.keys.models import RecoveryCode
from players.models import Player
from profiles import lifecycle
from profiles.accounts.account import json_pieces
from races.models import Race, Room
from races.ratings.models import Rating
from storage import deletion
from tests.support.deals import ORDINARY, QUICK
from tests.support.jobs import do_jobs

NICKNAME = "Mormor"
# A guest has none of these, and an account's go with its row.
EXEMPT = {
    "admin.LogEntry.user": "Django's log of what a moderator did",
    "players.Player_groups.player": "Django's permissions, which the site doesn't use",
    "players.Player_user_permissions.player": "Likewise",
    "account.EmailAddress.user": "allauth's copy of `Player.email`",
}
NOT_EXPORTED = {
    "leaderboard.PastDays.player": "Sums of the attempts, which are exported",
    "leaderboard.Tally.player": "Likewise",
}
FIELDS = {
    str(field): field
    for model in apps.get_models(include_auto_created=True)
    for field in model._meta.fields
    if field.related_model is Player and str(field) not in EXEMPT
}


def rows_of(player_id, field):
    return QuerySet[Model](field.model).filter(**{field.name: player_id})


@pytest.fixture
def player(transactional_db):
    """A guest with a row in every table that points at a player."""
    player = Player.objects.create(guest_key="key", name="Gæst (guest)")
    other, now, day = Player.objects.create_user("Bo", "secret"), timezone.now(), date(2026, 1, 5)
    player.jobs.create(task="assess")
    player.devices.create(key="phone")
    player.device_links.create(expires_at=now)
    player.reports.create(reporter=other, name=NICKNAME)
    player.reports_made.create(player=other, name="Bo")
    player.sightings.create(deal=ORDINARY)
    player.step_results.create(step=1, stars=2)
    player.grants.create(trophy="podium")
    Reminder.objects.create(player=player, hour=18)
    player.passkeys.create(credential_id="id", name="iPhone · Safari")
    RecoveryCode.objects.create(player=player, digest="digest")

    game = player.games.create(mode="daily", deal=QUICK)
    daily = Daily.objects.create(day=day, deal=QUICK)
    player.attempts.create(
        daily=daily, game=game, standing="ranked", finished_at=now, ms=9, moves=9
    )
    with transaction.atomic():
        tallies.refresh(player.pk)
        tables.refresh(player.pk)
        streaks.sum_up([player.pk])
    club = Club.objects.create(name="Kontoret")
    club.members.create(player=other, nickname="Bo")
    club.members.create(player=player, nickname=NICKNAME)
    player.club_events.create(club=club)
    player.placings.create(club=club, nickname=NICKNAME, span="day", first=day, wins=1, tiebreak=0)

    player.seats.create(room=Room.objects.create(), nickname=NICKNAME, here_until=now)
    tournament = player.hosted_tournaments.create()
    player.entries.create(tournament=tournament, nickname=NICKNAME)
    race = Race.objects.create(deal=QUICK, starts_at=now, is_over=True)
    racer = race.racers.create(game=player.games.create(mode="free", deal=QUICK))
    player.rated_races.create(racer=racer, score=1, rated_at=now, rival_rating=1, rival_deviation=1)
    Rating.objects.create(player=player, races=1, rated_at=now)
    return player


def test_the_player_of_these_tests_has_a_row_of_every_kind(player):
    """For a new model, add one to the fixture. The other tests then say what it lacks."""
    assert [name for name, field in FIELDS.items() if not rows_of(player.pk, field)] == []


def test_every_record_is_merged(player):
    before = {name: rows_of(player.pk, field).count() for name, field in FIELDS.items()}
    account = Player.objects.create_user("Inge", "secret")
    account.is_signing_up = True
    lifecycle.merge(player, account)
    lost = [name for name in FIELDS if rows_of(account.pk, FIELDS[name]).count() < before[name]]
    assert lost == []


def test_every_record_is_exported(player):
    def download():
        return json.loads("".join(json_pieces(lifecycle.export(player))))

    @transaction.atomic
    def download_without(field):
        rows_of(player.pk, field).delete()
        data = download()
        transaction.set_rollback(True)
        return data

    whole = download()
    unread = [name for name, field in FIELDS.items() if download_without(field) == whole]
    assert unread == list(NOT_EXPORTED)


@pytest.mark.parametrize("heaviest_batch", [2500, 60], ids=["at once", "by a job"])
def test_every_record_is_deleted_or_made_anonymous(player, monkeypatch, heaviest_batch):
    monkeypatch.setattr(deletion, "HEAVIEST_BATCH", heaviest_batch)
    lifecycle.delete(player)
    assert Player.objects.filter(pk=player.pk).exists() == (heaviest_batch == 60)
    do_jobs("delete-player")
    assert [name for name, field in FIELDS.items() if rows_of(player.pk, field)] == []
    left = {name: list(QuerySet(field.model).values_list()) for name, field in FIELDS.items()}
    assert [name for name, rows in left.items() if NICKNAME in str(rows)] == []
