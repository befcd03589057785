"""A club outlives its owner's cookie: it is handed over, or passes on by itself."""

import threading
from datetime import timedelta

import pytest
from django.db import connection

from leaderboard.clubs import membership, owners
from leaderboard.clubs.models import Club, Member
from leaderboard.dailies import days
from players import notices
from players.models import Player
from profiles import lifecycle
from storage import jobs
from tests.site.test_write import at_once, is_anybody_waiting, only_on_postgresql
from tests.support.jobs import do_jobs
from tests.support.results import store_results
from tests.support.visitors import Visitor, said_by


def club_of(**days_away):
    """Its members by nickname, the owner first."""
    club, players = Club.objects.create(name="Kontoret"), {}
    for name, away in days_away.items():
        seen = days.today() - timedelta(days=away)
        players[name] = Player.objects.create(guest_key=name, name=name, last_seen=seen)
        membership.join(players[name], club, name)
    return players


def member(nickname):
    return Member.even_banned.get(nickname=nickname)


def owner():
    return Club.objects.get().owner().nickname


def owner_after_the_job():
    do_jobs(owners.PassOnClubs.name)
    return owner()


def told(player):
    return " ".join(notices.take(Player.objects.get(pk=player.pk)))


def comes(player):
    Player.objects.filter(pk=player.pk).update(last_seen=days.today())


def test_handing_over_asks_first_and_tells_the_new_owner(guest):
    address, invitation = guest.make_club()
    bo, ib = (Visitor().join_club(invitation, name) for name in ("Bo", "Ib"))
    to_ib = f"{address}hand-over/{member('Ib').pk}/"
    assert to_ib in guest.page(f"{address}hand-over/")
    assert "Hand “Kontoret” over to Ib?" in guest.reads(to_ib)
    assert (bo.post(to_ib).status_code, ib.post(to_ib).status_code) == (404, 404)
    assert owner() == "Chefen"
    assert "Ib now owns the club" in said_by(guest.post(to_ib))
    assert "Chefen has handed the club “Kontoret” over to you." in ib.reads(f"{address}manage/")
    assert "Owner: Ib" in bo.reads(address)
    assert "Ib is the club’s owner" in said_by(guest.post(to_ib))
    assert [each.get(f"{address}delete/").status_code for each in (guest, ib)] == [404, 200]
    assert "Chefen will be its new owner" in ib.reads(f"{address}leave/")
    ib.post(f"{address}delete/")
    assert "has been deleted by its owner" in told(guest.player)


def test_it_is_not_handed_to_someone_who_is_away_or_banned(guest):
    address, invitation = guest.make_club()
    bo = Visitor().join_club(invitation, "Bo").player
    to_bo = f"{address}hand-over/{member('Bo').pk}/"
    Player.objects.filter(pk=bo.pk).update(last_seen=days.today() - timedelta(days=60))
    assert "away too long" in said_by(guest.post(to_bo))
    lifecycle.set_banned(bo, True)
    assert "no longer in the club" in said_by(guest.post(to_bo))
    assert not Member.even_banned.filter(is_chosen_owner=True).exists()


def test_a_chosen_owner_keeps_the_club_through_a_ban_and_a_log_in(transactional_db):
    players = club_of(Ann=0, Bo=0, Cai=0)
    assert owners.hand_over(member("Ann"), member("Cai"))
    assert not owners.hand_over(member("Ann"), member("Bo"))
    lifecycle.set_banned(players["Cai"], True)
    assert (owner(), "is yours now" in told(players["Ann"])) == ("Ann", True)
    lifecycle.set_banned(players["Cai"], False)
    assert (owner(), "no longer yours" in told(players["Ann"])) == ("Cai", True)
    lifecycle.merge(players["Cai"], players["Bo"])
    assert (owner(), told(players["Ann"])) == ("Bo", "")


@pytest.mark.postgres
def test_after_60_days_it_passes_to_the_longest_active_member(transactional_db, clock):
    players = club_of(Ann=59, Away=45, Banned=0, Dan=3, Eva=0)
    lifecycle.set_banned(players["Banned"], True)
    assert owner_after_the_job() == "Ann"
    clock.shift(timedelta(days=1))
    assert owner_after_the_job() == "Dan"
    assert "is yours now, since Ann has been away" in told(players["Dan"])
    assert "so Dan now owns the club “Kontoret”" in told(players["Ann"])
    assert owners.PassOnClubs().due() == []
    comes(players["Ann"])
    assert owner_after_the_job() == "Dan"
    clock.shift(timedelta(days=60))
    assert owner_after_the_job() == "Dan"  # Nobody is active.
    comes(players["Eva"])
    assert owner_after_the_job() == "Eva"


def test_an_owner_who_is_back_before_the_job_runs_keeps_it(transactional_db):
    players = club_of(Ann=60, Bo=0)
    jobs.enqueue_due(owners.PassOnClubs())
    comes(players["Ann"])
    assert owner_after_the_job() == "Ann"


@pytest.mark.parametrize("skip", ["set_clock", "go_down"])
def test_days_that_the_site_skipped_are_nobodys_absence(machine, clock, skip):
    players = club_of(Ann=58, Bo=0)
    getattr(machine, skip)(days=100)
    machine.run(310)
    comes(players["Bo"])
    assert owner_after_the_job() == "Ann"
    machine.go_down(days=1)
    assert owner_after_the_job() == "Ann"  # The clock is doubted.
    machine.run(310)
    assert owner_after_the_job() == "Bo"


def test_a_jump_that_is_taken_back_leaves_the_count_as_it_was(machine):
    players = club_of(Ann=59, Bo=0, Cai=0)
    machine.set_clock(days=100)
    comes(players["Bo"])
    machine.set_clock(days=-100)
    machine.go_down(days=1)
    machine.run(310)
    assert owner_after_the_job() == "Cai"


def test_someone_whose_nickname_is_taken_is_told_how_to_get_it_back(guest):
    _, invitation = guest.make_club()
    page = Visitor().post(invitation, {"nickname": "chefen"}).text
    assert f'href="/accounts/login/?next={invitation}">Get your player back' in page
    assert "ask the club’s owner" in page
    assert "data-old-self" not in Visitor().post(invitation, {"nickname": " "}).text


@pytest.mark.postgres
@only_on_postgresql
@pytest.mark.parametrize(
    "change", [lifecycle.delete, lambda player: lifecycle.set_banned(player, True)]
)
def test_one_members_deletion_or_ban_and_anothers_log_in_take_turns(
    transactional_db, clock, change
):
    leaver, guest = (each.player for each in store_results(days.today(), [(70_000, 60)] * 2))
    account = Player.objects.create_user("Inge", "", is_unlisted=True)  # So the bands change.
    membership.join(guest, membership.create(leaver, "Kontoret", "Ann"), "Bo")
    Member.objects.update(stored_through=days.today() - timedelta(days=5))
    holding = set()

    def pause_at_a_club_or_band(execute, statement, *rest):
        result = execute(statement, *rest)
        is_club = 'UPDATE OF "leaderboard_club"' in statement
        if is_club or statement.startswith("INSERT INTO leaderboard_band"):
            holding.add(threading.get_ident())
            with connection.cursor() as cursor:
                while len(holding) < 2 and not is_anybody_waiting(cursor):
                    pass
        return result

    def run(work, *players):
        with connection.execute_wrapper(pause_at_a_club_or_band):
            work(*players)

    at_once(lambda: run(change, leaver), lambda: run(lifecycle.merge, guest, account))
    assert Member.objects.get().player == account
