import asyncio
from contextlib import closing
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.db import connection

from game.dealing import solutions
from game.engine.rules import DANISH
from game.models import Solution
from players.models import Player
from pyramide_site.serving.server import SERVERS
from realtime.limits import OverLimit
from storage import jobs, runner
from storage.models import Job
from storage.threads import with_connection
from tests.support.bot import PASSWORD, Bot
from tests.support.deals import QUICK, WINNABLE
from tests.support.processes import is_alive, kill
from tests.support.server import Server
from tests.support.stored import query
from tests.support.waiting import eventually

pytestmark = pytest.mark.postgres

QUEUES = list(jobs.Queue)


class Note(jobs.Task):
    name = "note"

    def __init__(self):
        self.stored = []

    def store(self, argument, result):
        if argument == "fails":
            raise OSError("disk")
        self.stored.append(argument)


@pytest.fixture
def notes(transactional_db, clock, monkeypatch):
    monkeypatch.setitem(jobs.TASKS, Note.name, Note())
    return jobs.TASKS[Note.name].stored


def new_player(key):
    return Player.objects.create(guest_key=key).pk


def test_a_job_asked_for_twice_is_one_job_and_has_one_runner(notes):
    for _ in range(2):
        jobs.enqueue(Note, "a")
    job = jobs.claim(QUEUES)
    assert jobs.claim(QUEUES) is None
    jobs.run(job)
    assert (notes, Job.objects.count()) == (["a"], 0)


def test_a_job_for_a_player_who_has_just_been_deleted_is_dropped(notes):
    Player.objects.filter(pk=(gone := new_player("a"))).delete()
    jobs.enqueue(Note, "a", gone)
    assert not Job.objects.exists()


def test_a_renewed_lease_holds_and_one_that_has_run_out_is_taken_over(notes, clock):
    jobs.enqueue(Note, "a")
    slow = jobs.claim(QUEUES)
    for _ in range(3):
        clock.shift(jobs.LEASE / 2)
        assert jobs.claim(QUEUES) is None
        jobs.renew(slow)
    clock.shift(jobs.LEASE)
    second = jobs.claim(QUEUES)
    jobs.run(slow)
    assert notes == []
    jobs.run(second)
    assert notes == ["a"]


def test_a_job_that_fails_stays_and_waits_longer_each_time(notes, clock):
    jobs.enqueue(Note, "fails")
    waits = []
    for _ in range(3):
        waits.append(0)
        while (job := jobs.claim(QUEUES)) is None:
            clock.shift(timedelta(seconds=1))
            waits[-1] += 1
        with pytest.raises(OSError, match="disk") as raised:
            jobs.run(job)
        jobs.back_off(job, raised.value)
    assert jobs.failed().get().failure == "OSError"
    assert waits[0] == 0 < waits[1] < waits[2]


def test_players_take_turns(notes):
    greedy, modest, late = map(new_player, "abc")
    for player, names in ((greedy, ["g1", "g2", "g3", "g4", "g5"]), (modest, ["m1", "m2"])):
        for name in names:
            jobs.enqueue(Note, name, player)
    for _ in range(4):
        jobs.run(jobs.claim(QUEUES))
    for name in ("l1", "l2", "l3"):
        jobs.enqueue(Note, name, late)
    while job := jobs.claim(QUEUES):
        jobs.run(job)
    assert " ".join(notes) == "g1 m1 g2 m2 g3 l1 g4 l2 g5 l3"


def test_the_sites_own_jobs_go_before_every_players(notes):
    for key in "ab":
        jobs.enqueue(Note, key, new_player(key))
    for name in ("site1", "site2"):
        jobs.enqueue(Note, name)
    while job := jobs.claim(QUEUES):
        jobs.run(job)
    assert notes == ["site1", "site2", "a", "b"]


def test_what_can_wait_gives_way_to_first_jobs_but_no_player_holds_it_up(notes, monkeypatch):
    monkeypatch.setattr(Note, "can_wait", True)
    jobs.enqueue(Note, "chore")
    busy, other = map(new_player, "ab")
    for name, player in (("b1", busy), ("b2", busy), ("b3", busy), ("o1", other)):
        jobs.enqueue(Note, name, player)
    while job := jobs.claim(QUEUES):
        jobs.run(job)
    assert " ".join(notes) == "b1 o1 chore b2 b3"


def test_a_stream_of_newcomers_holds_up_what_can_wait_only_for_a_while(notes, monkeypatch, clock):
    class Chore(Note):
        name, can_wait = "chore", True

    monkeypatch.setitem(jobs.TASKS, Chore.name, Chore())
    jobs.enqueue(Chore, "")
    claimed = []
    for key in "abc":
        jobs.enqueue(Note, key, new_player(key))
        jobs.run(job := jobs.claim(QUEUES))
        claimed.append(job.task)
        clock.shift(jobs.LONGEST_GIVING_WAY * 0.6)
    assert claimed == ["note", "note", "chore"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts SQLite's steps.")
def test_a_long_queue_makes_no_job_dearer(notes):
    crowd, player = map(new_player, "ab")

    def steps(waiting):
        backlog = [(task, f"{waiting} {n}") for task in ("note", "par") for n in range(waiting)]
        Job.objects.bulk_create(Job(task=t, argument=a, player_id=crowd) for t, a in backlog)
        counted = []
        connection.connection.set_progress_handler(lambda: counted.append(1), 10)
        jobs.enqueue(Note, str(waiting), player)
        assert jobs.queues_with_work() == {jobs.Queue.QUICK, jobs.Queue.SOLVER}
        jobs.run(jobs.claim([Note.queue]))
        connection.connection.set_progress_handler(None, 0)
        return len(counted)

    assert steps(2) * 1.5 > steps(100)


def while_running(monkeypatch, tasks, scenario):
    async def run():
        running = asyncio.create_task(runner.Runner().run_forever())
        try:
            await asyncio.to_thread(with_connection, scenario)
        finally:
            running.cancel()

    monkeypatch.setattr(jobs, "TASKS", {task.name: task for task in tasks})
    async_to_sync(run)()


def test_a_task_that_cannot_say_what_is_due_holds_up_no_other(transactional_db, monkeypatch):
    class Broken(jobs.Task):
        name = "broken"

        def due(self):
            raise ValueError

    note = Note()
    jobs.enqueue(Note, "a")
    while_running(monkeypatch, [Broken(), note], lambda: eventually(lambda: note.stored))
    assert note.stored == ["a"]


@pytest.mark.parametrize("is_ours", [True, False])
def test_our_jobs_wake_the_runner_and_a_sweep_finds_those_of_others(
    transactional_db, monkeypatch, is_ours
):
    def scenario():
        eventually(lambda: note.stored)
        for name in "bcde":
            jobs.enqueue(Note, name) if is_ours else Job.objects.create(task="note", argument=name)
        eventually(lambda: sorted(note.stored) == list("abcde") and not Job.objects.exists())

    for pause in ("TICK_S", "SWEEP_S"):
        monkeypatch.setattr(runner, pause, 3600 if is_ours else 0.02)
    note = Note()
    jobs.enqueue(Note, "a")
    while_running(monkeypatch, [note], scenario)


def test_one_player_cannot_fill_the_par_queue_for_another(transactional_db, settings):
    settings.LIMITS = {"PAR_QUEUE": 2}
    greedy, other = map(new_player, "ab")
    deals = [known["deal"] for known in WINNABLE[:4]]
    for deal in deals[:2]:
        solutions.request(deal, DANISH, greedy)
    with pytest.raises(OverLimit):
        solutions.request(deals[2], DANISH, greedy)
    solutions.request(deals[3], DANISH, other)
    assert jobs.is_waiting(solutions.FindPar, deals[3])


def test_a_players_jobs_follow_a_log_in_are_exported_and_go_with_deletion(guest):
    guest.post("/solve/", {"deal": QUICK, "solve": ""}, follow=True)
    guest.sign_up("Inge")
    assert Job.objects.get().player.name == "Inge"
    assert guest.download()["waiting_jobs"] == ["par"]
    guest.post("/privacy/delete/", {"password": PASSWORD})
    assert (Job.objects.count(), Solution.objects.count()) == (0, 0)


@pytest.mark.slow
def test_the_job_of_a_killed_process_is_done_by_another(tmp_path):
    with Server(tmp_path) as doomed, closing(Bot(doomed)) as bot:
        bot.post("/solve/", deal=QUICK, solve="")
        (solver,) = eventually(doomed.solver_processes)
        solver.suspend()
        doomed.kill()
        kill(solver)
    assert query(doomed, "SELECT task, runs FROM storage_job") == [("par", 1)]
    with Server(tmp_path) as other:
        eventually(lambda: not query(other, "SELECT 1 FROM storage_job"))
    assert query(other, "SELECT deal, par FROM game_solution") == [(QUICK, 16)]


@pytest.mark.slow
@pytest.mark.parametrize("program", SERVERS)
def test_stopping_leaves_a_long_job_for_the_next_start(tmp_path, request, program):
    with Server(tmp_path, "--server", program) as server, closing(Bot(server)) as bot:
        bot.post("/solve/", deal=QUICK, solve="")
        (solver,) = eventually(server.solver_processes)
        solver.suspend()  # As good as what a busy machine does to a process of low priority.
        request.addfinalizer(lambda: kill(solver))
    assert (server.process.returncode, "Traceback" in server.log) == (0, False)
    assert not is_alive(solver)
    assert query(server, "SELECT task, runs FROM storage_job") == [("par", 1)]
