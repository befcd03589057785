import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from functools import partial
from random import Random

import hypothesis
import pytest
from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import OuterRef
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from game.engine.moves import Command, IllegalMove
from game.models import Game, LogRow, Outcome, PackedLog
from game.play import log, packing
from game.play.inputs import Input
from game.play.packing import TRANSACTIONS_PER_RUN, PackLogs
from game.play.session import GameGone
from game.review import recordings
from players.models import Player
from storage import jobs, sql
from storage.clock import from_ms
from storage.threads import with_connection
from tests.support.deals import ORDINARY, ORDINARY_LINE, QUICK, QUICK_LINE
from tests.support.logs import ordinary_rows
from tests.support.server import ROOT, clean_environment
from tests.support.visitors import Tab, Visitor, play
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgres

KINDS = [*map(str, Command), *ORDINARY_LINE, "hint:draw", "hint:p0", "lost:3", log.NEW_OWNER]
on_postgres = pytest.mark.skipif(not settings.TEST_SERVICES, reason="SQLite has one writer.")


def entries(characters):
    def signed(bits):
        return st.integers(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)

    action = st.sampled_from(KINDS) | st.text(characters, max_size=24)
    page = st.text(characters, max_size=32)
    entry = st.tuples(signed(32), action, signed(64), page, signed(32), signed(16))
    return st.lists(entry, unique_by=lambda each: each[0]).map(sorted)


def finished(player=None, ago=timedelta(minutes=2)):
    player = player or Player.objects.get_or_create(guest_key="guest")[0]
    ended_at = timezone.now() - ago
    return Game.objects.create(
        player=player, mode="free", deal=ORDINARY, outcome=Outcome.WON, ended_at=ended_at
    )


def ordinary(count=1):
    """Their rows, by game."""
    logs = {game.pk: ordinary_rows(game.pk, 0, Random(1)) for game in map(finished, [None] * count)}
    for rows in logs.values():
        log.append_all(rows)
    return logs


def pack_all():
    long_ago = timezone.now() - timedelta(minutes=2)
    Game.objects.exclude(pack_after=None).update(pack_after=long_ago)
    Game.objects.filter(ended_at__gt=long_ago).update(ended_at=long_ago)
    while packing.pack_some():
        pass


@pytest.fixture
def packed(transactional_db):
    """A game, and the rows that it had."""
    ((game_id, rows),) = ordinary().items()
    pack_all()
    assert (LogRow.objects.count(), PackedLog.objects.count()) == (0, 1)
    return Game.objects.get(pk=game_id), rows


@hypothesis.settings(max_examples=40)
@given(entries(st.characters(exclude_categories=())))
def test_any_rows_come_back_as_they_were(rows):
    assert packing.unpack(packing.pack(rows)) == rows


@pytest.mark.django_db
@hypothesis.settings(max_examples=15)
@given(entries(st.characters(min_codepoint=1, exclude_categories=["Cs"])).filter(bool))
def test_any_rows_that_a_database_holds_survive_packing(found):
    with transaction.atomic():
        game = finished()
        rows = [log.Row(game.pk, *entry) for entry in found]
        log.append_all(rows)
        assert (packing.pack_some(), LogRow.objects.count()) == (1, 0)
        assert log.read_all([game.pk]) == {game.pk: rows}
        transaction.set_rollback(True)


def test_the_first_format_stays_readable():
    stored = bytes.fromhex(
        "01789c8b8e36d0318cd589564a294a2c57d2512a305002f20c0d0c80c2a60606"
        "209982c4f454a00c585c4717a4d840c7c420361600ca580ef3"
    )
    assert packing.unpack(stored) == [(0, "draw", 1000, "page", 1, 0), (1, "p0", 2500, "", 0, 40)]
    with pytest.raises(ValueError, match="format 2"):
        packing.unpack(b"\2" + stored[1:])


def test_an_ordinary_game_takes_at_most_1500_bytes():
    logs = [ordinary_rows(1, 1_800_000_000_000, Random(seed)) for seed in range(50)]
    assert max(len(packing.pack([row[1:] for row in rows])) for rows in logs) <= 1500


def test_a_game_is_packed_a_minute_after_it_ends_and_never_before(guest, clock):
    session = play(guest.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE[:-1])
    clock.shift(timedelta(days=1))
    assert not PackLogs().due()
    play(session, QUICK_LINE[-1])
    clock.shift(timedelta(seconds=59))
    assert not PackLogs().due()
    clock.shift(timedelta(seconds=1))
    assert PackLogs().due()
    PackLogs().work("")
    assert (LogRow.objects.count(), PackedLog.objects.count(), PackLogs().due()) == (0, 1, [])


def test_a_backlog_is_one_short_job_at_a_time(db, monkeypatch):
    monkeypatch.setattr(packing, "PAUSE_S", 0)
    for _ in range(packing.GAMES_AT_ONCE * TRANSACTIONS_PER_RUN + 3):
        finished()
    jobs.enqueue_due(PackLogs())
    job = jobs.claim([jobs.Queue.QUICK])
    jobs.enqueue_due(PackLogs())
    assert jobs.claim([jobs.Queue.QUICK]) is None
    jobs.run(job)
    assert packing.due_for_packing().count() == 3
    jobs.run(jobs.claim([jobs.Queue.QUICK]))
    assert (packing.due_for_packing().count(), jobs.claim([jobs.Queue.QUICK])) == (0, None)


def test_what_is_due_is_found_by_its_index(db):
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
    assert "games_to_pack" in packing.due_for_packing()[:1].explain()


def test_replays_reviews_times_and_exports_are_the_same_afterwards(guest, clock):
    session = Tab(guest.start(date(2026, 6, 10)), "firstpage")
    for move in ["draw", "undo", "hint", *QUICK_LINE]:
        clock.shift(timedelta(seconds=2))
        play(session, move, earned_ms=100)
    game = session.game
    paths = [f"/play/{game.key}/review/?step={step}" for step in (0, 3, 99)]
    paths += [f"/play/{game.key}/", "/me/", "/leaderboard/"]

    def seen():
        recordings.recording_of.cache_clear()
        again = Tab(game, "firstpage")
        return (
            [guest.reads(path) for path in paths],
            guest.download()["games"],
            (again.view(), again.applied, log.actions(game), log.read(game, 5)),
            (log.span_ms(game), log.credit_so_far([game.pk])[game.pk]),
            Game.objects.filter(log.has_moves()).count(),
        )

    clock.shift(timedelta(minutes=1))
    before = seen()
    assert packing.pack_some() == 1
    assert seen() == before
    assert not LogRow.objects.exists()


def test_the_latest_move_is_still_known_but_a_time_up_is_none(db):
    game = finished()
    log.append_all([log.Row(game.pk, 0, "draw", 5000), log.Row(game.pk, 1, "time-up", 9000)])

    def active():
        conditions = (log.active_after(OuterRef("pk"), from_ms(ms)) for ms in (4999, 5000))
        return [Game.objects.filter(condition).exists() for condition in conditions]

    assert active() == [True, False]
    pack_all()
    assert active() == [True, False]


@pytest.mark.parametrize("move", ["draw", "give-up"])
def test_a_tab_that_missed_the_ending_adds_nothing(guest, move):
    game = guest.game_at(f"/play/?deal={QUICK}")
    stale = play(game, "draw")
    play(game, "undo", *QUICK_LINE)
    rows = log.read(game)
    pack_all()
    with pytest.raises(IllegalMove):
        play(stale, move)
    assert stale.state.position.is_won
    assert (log.read(game), Game.objects.get().outcome) == (rows, Outcome.WON)
    assert not LogRow.objects.exists()


def test_a_late_resend_applies_once(guest):
    game = guest.game_at(f"/play/?deal={QUICK}")
    stale = Tab(game, "firstpage")
    play(Tab(game, "firstpage"), "draw", "undo", *QUICK_LINE)
    pack_all()
    play(stale, "draw")
    assert async_to_sync(stale.play)(Input(2, 1, Command.UNDO)) is None
    assert (stale.applied, len(log.read(game)), LogRow.objects.count()) == (18, 18, 0)


def test_a_closed_log_that_does_not_end_its_game_is_not_tried_for_ever(transactional_db):
    game = finished()
    log.append(log.Row(game.pk, 0, "draw", 0))
    pack_all()
    with pytest.raises(GameGone):
        play(game, "draw")


def test_the_server_packs_by_itself_and_answers_a_returning_page(bot):
    board = bot.deal(QUICK).play(*QUICK_LINE)
    long_ago = timezone.now() - timedelta(minutes=2)
    Game.objects.update(ended_at=long_ago, pack_after=long_ago)
    eventually(PackedLog.objects.exists)
    again = bot.sit(board.path, board.page)
    again.send(again.message("draw", 16))
    assert [again.status[name] for name in ("status", "acked", "moves")] == ["won", 16, 16]
    assert not LogRow.objects.exists()


def test_a_packed_game_follows_its_guest_into_an_account_and_is_deleted_with_it(guest):
    game = play(guest.game_at(f"/play/?deal={QUICK}"), *QUICK_LINE).game
    pack_all()
    Visitor().sign_up("Inge")
    guest.log_in("Inge")
    (exported,) = guest.download()["games"]
    assert [row["action"] for row in exported["log"]] == QUICK_LINE
    Game.objects.get(pk=game.pk).player.delete()
    assert (PackedLog.objects.count(), LogRow.objects.count()) == (0, 0)


def test_a_backup_restores_packed_logs_under_their_games_new_ids(packed, tmp_path):
    game, rows = packed
    script = "from pathlib import Path; from pyramide_site.operations import backups, restoring\n"
    script += f"backups.write(p := Path({str(tmp_path / 'file')!r}))\nrestoring.restore(p)"
    assert run_beside(script, tmp_path).returncode == 0
    restored = Game.objects.get(key=game.key)
    assert (restored.pk != game.pk, restored.pack_after) == (True, None)
    assert log.read(restored) == [row._replace(game_id=restored.pk) for row in rows]


def test_saving_a_game_that_was_loaded_before_it_was_packed_loses_nothing(transactional_db):
    logs = ordinary()
    game = Game.objects.get()
    pack_all()
    game.save()
    pack_all()
    assert log.read_all([game.pk]) == logs


def run_beside(script, folder):
    """In another process, on the test's database."""
    name = connection.settings_dict["NAME"]
    services = settings.TEST_SERVICES
    environment = clean_environment(
        DJANGO_SETTINGS_MODULE="pyramide_site.settings",
        PYRAMIDE_DATA_DIR=str(folder),
        DATABASE_URL=services[0].url(name) if services else f"sqlite:///{name}",
        **({"REDIS_URL": services[1].url} if services else {}),
    )
    command = [sys.executable, "-c", f"import django; django.setup()\n{script}"]
    return subprocess.run(command, cwd=ROOT, env=environment, timeout=60, check=False)


KILLED_AFTER_SECOND_DELETE = """
import os, signal
from django.db import connection
from game.play.packing import PackLogs

deletes = []
def kill(execute, statement, *more):
    result = execute(statement, *more)
    deletes.extend([statement] * statement.startswith("DELETE"))
    if len(deletes) == 2:
        os.kill(os.getpid(), signal.SIGKILL)
    return result

with connection.execute_wrapper(kill):
    PackLogs().work("")
"""


def test_a_kill_while_packing_loses_nothing(transactional_db, tmp_path):
    logs = ordinary(packing.GAMES_AT_ONCE + 2)
    assert run_beside(KILLED_AFTER_SECOND_DELETE, tmp_path).returncode == -signal.SIGKILL
    assert (PackedLog.objects.count(), log.read_all(list(logs))) == (packing.GAMES_AT_ONCE, logs)
    eventually(packing.pack_some)  # PostgreSQL keeps the dead process's locks for a moment.
    assert (LogRow.objects.count(), log.read_all(list(logs))) == (0, logs)


def wait_for_a_blocked_query():
    eventually(lambda: sql.fetch("SELECT 1 FROM pg_locks WHERE NOT granted"))


@on_postgres
def test_while_a_packing_commits_a_reader_sees_all_and_a_late_writer_is_refused(transactional_db):
    ((game_id, rows),) = ordinary().items()
    with ThreadPoolExecutor(1) as other:
        with transaction.atomic():
            packing.pack_some()
            reading = other.submit(with_connection, partial(log.read_all, [game_id]))
            assert reading.result() == {game_id: rows}
            writing = other.submit(with_connection, partial(log.append_all, [rows[5]]))
            wait_for_a_blocked_query()
        assert isinstance(writing.exception(), IntegrityError)
    assert (LogRow.objects.count(), log.read_all([game_id])) == (0, {game_id: rows})


@on_postgres
def test_a_player_can_be_deleted_while_their_game_is_being_packed(transactional_db):
    ordinary()
    with ThreadPoolExecutor(1) as other:
        with transaction.atomic():
            packing.pack_some()
            deleting = other.submit(with_connection, Player.objects.all().delete)
            wait_for_a_blocked_query()
        deleting.result()
    assert (Game.objects.count(), PackedLog.objects.count()) == (0, 0)
