"""Whoever has too much for one short transaction is out of sight at once, and deleted by a job."""

from datetime import date, timedelta
from itertools import pairwise

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.management import call_command

from game.models import Game, LogRow
from leaderboard.clubs import membership
from leaderboard.clubs.models import Club, Placing
from leaderboard.models import Attempt
from players.models import Player
from profiles import lifecycle
from races.models import Race, Racer
from races.play import quick
from races.tournaments.models import Entrant, Tournament
from storage import deletion, jobs
from storage.models import Job
from tests.profiles.test_privacy import store_games
from tests.races.conftest import levels_dealt, party  # noqa: F401
from tests.support.bot import PASSWORD
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.jobs import do_jobs
from tests.support.trophies import earned, player_of
from tests.support.visitors import Visitor, play
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgres

DAY = "2026-06-10"
MANY = deletion.HEAVIEST_BATCH // deletion.PARENT_WEIGHT + 1


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(deletion, "PAUSE_S", 0)


def finish():
    do_jobs("delete-player", "delete-club")


def test_a_large_account_is_gone_at_once_and_leaves_nothing(guest, clock):
    guest.with_account("Inge")
    Player.objects.update(email="inge@example.org")
    EmailAddress.objects.create(user=(inge := Player.objects.get()), email="inge@example.org")
    (phone := Visitor()).force_login(inge)
    club, invitation = guest.make_club(nickname="Mor")
    friend = Visitor().join_club(invitation, "Bo")
    guest.win(DAY, clock)
    own = f"/challenge/{guest.game_at(f'/play/?deal={QUICK}').key}/"
    theirs = f"/challenge/{friend.game_at('/play/?deal=' + QUICK).key}/"
    guest.post(theirs)
    clock.shift(timedelta(days=2))
    replay = f"/leaderboard/{DAY}/replay/{Attempt.objects.get().pk}/"
    lists = [f"/leaderboard/{DAY}/", "/leaderboard/all-time/", f"{club}day/{DAY}/", theirs]
    stranger = player_of(Visitor())

    def seen():
        pages = map(friend.reads, lists)
        return [
            *("Inge" in page or "Mor" in page.split() for page in pages),
            *(Visitor().get(path).status_code == 200 for path in (own, replay)),
            bool(quick.ghosts_for(stranger)),
            "Inge" in phone.page("/me/"),
        ]

    assert all(seen())
    store_games(inge, MANY, moves=1)
    guest.post("/privacy/delete/", {"password": PASSWORD})
    assert (seen(), inge.games.count() > MANY) == ([False] * 8, True)
    assert friend.page(theirs).count("<tr") == 2
    assert "A deleted player" in friend.reads(f"{club}day/{DAY}/")
    assert Club.objects.get().members.get().nickname == "Bo"
    assert (Player.objects.exclude(email="").count(), EmailAddress.objects.count()) == (0, 0)
    assert Visitor().sign_up("Inge").status_code == 302
    finish()
    assert [
        model
        for model in apps.get_models()
        for field in model._meta.fields
        if field.related_model is Player and model.objects.filter(**{field.name: inge.pk}).exists()
    ] == []
    assert (Player.objects.filter(pk=inge.pk).exists(), LogRow.objects.count()) == (False, 0)


def test_a_large_guest_leaves_rooms_races_and_tournaments_at_once(party):  # noqa: F811
    for game in party.race():
        play(game, *QUICK_LINE)
    party.wait(5)
    earlier, ann = Racer.objects.get(nickname="Ann"), player_of(party.ann)
    replay = f"{earlier.race.get_absolute_url()}{earlier.pk}/"
    _, bos, cys = party.race()
    Entrant.objects.create(tournament=Tournament.objects.create(), player=ann, nickname="Ann")
    store_games(ann, MANY, moves=1)
    assert party.bo.get(replay).status_code == 200
    lifecycle.delete(ann)
    pages = [party.bo.reads(path) for path in (party.address, earlier.race.get_absolute_url())]
    assert ("Ann" in " ".join(pages).split(), party.bo.get(replay).status_code) == (False, 404)
    assert list(Entrant.objects.values_list("player", "nickname")) == [(None, "")]
    assert player_of(party.ann) != ann  # Her cookie is free.
    for game in (bos, cys):
        play(game, "give-up")
    party.wait(5, party.bo, party.cy)
    do_jobs()
    assert [(race.is_over, len(race.vacancies)) for race in Race.objects.all()] == [(True, 1)] * 2


def test_a_large_players_sockets_are_closed_and_the_server_does_the_rest(bot):
    board = bot.deal(QUICK)
    store_games(Player.objects.get(), MANY, moves=1)
    bot.post("/privacy/delete/")
    assert board.close_code() == 4401
    eventually(lambda: not Player.objects.exists())


def test_a_deletion_goes_on_after_a_crash(guest, clock, monkeypatch):
    monkeypatch.setattr(deletion, "BATCHES_PER_RUN", 1)
    store_games(player := player_of(guest), 2 * MANY, moves=1)
    lifecycle.delete(player)
    lifecycle.delete(player)
    job = jobs.claim([jobs.Queue.CHORES])
    jobs.TASKS[job.task].work(job.argument)  # And its process dies.
    assert 0 < Game.objects.count() < 2 * MANY
    clock.shift(jobs.LEASE)
    finish()
    assert (Player.objects.count(), Game.objects.count(), Job.objects.count()) == (0, 0, 0)


def test_a_batch_is_bounded_by_its_rows_and_never_splits_a_log(guest):
    store_games(player_of(guest), 5, moves=1000)
    store_games(player_of(guest), 1, moves=3000)
    left = [LogRow.objects.count() for _ in deletion.in_batches(Game.objects.all())]
    assert (left[0], left[-1]) == (5000, 0)
    assert {before - after for before, after in pairwise(left)} <= {1000, 2000}


def test_pruning_hands_a_large_guest_to_the_job(guest, clock):
    Visitor().with_account("Inge")
    small, large = player_of(Visitor()), player_of(guest)
    store_games(large, MANY, moves=1)
    Game.objects.update(outcome="won")
    clock.shift(timedelta(days=401))
    call_command("prune")
    assert list(Player.objects.filter(pk__in=[small.pk, large.pk], is_active=True)) == []
    assert (Game.objects.count(), Session.objects.count()) == (MANY, 0)
    finish()
    assert (Player.objects.get().name, Game.objects.count()) == ("Inge", 0)


def test_a_row_that_no_longer_qualifies_is_spared(guest):
    store_games(player_of(guest), 2, moves=2000)
    batches = deletion.in_batches(Game.objects.filter(is_current=False))
    next(batches)
    Game.objects.update(is_current=True)
    list(batches)
    assert LogRow.objects.count() == 2000


@pytest.mark.parametrize("how", ["delete", "leave"])
def test_a_club_with_a_long_history_is_out_of_reach_at_once(guest, clock, how, monkeypatch):
    monkeypatch.setattr(deletion, "HEAVIEST_BATCH", 100)
    address, invitation = guest.make_club()
    club, week = Club.objects.get(), {"span": "week", "first": date(2026, 1, 5), "wins": 1}
    club.placings.create(player=player_of(guest), points=20, tiebreak=0, **week)
    Placing.objects.bulk_create(
        Placing(club=club, tiebreak=1, **week) for _ in range(deletion.HEAVIEST_BATCH)
    )
    guest.post(f"{address}{how}/")
    assert Placing.objects.count() > deletion.HEAVIEST_BATCH
    assert [guest.get(path).status_code for path in (address, invitation)] == [404, 404]
    with pytest.raises(ValidationError, match="just been deleted"):
        membership.join(player_of(guest), club, "Bo")
    finish()
    assert (Club.objects.count(), Placing.objects.count()) == (0, 0)
    assert "club-champion" in earned(guest)
