import os
import signal
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from contextvars import copy_context

import psutil
import pytest

from game.dealing import rated_deals, solver_pools
from game.dealing.solver_pools import SolverPool
from game.solver.difficulty import Level
from realtime import limits, processes
from tests.support.deals import QUICK
from tests.support.processes import is_alive, kill
from tests.support.server import Server
from tests.support.waiting import PATIENCE_S, eventually


def as_player(name, work, *args):
    context = copy_context()
    context.run(limits.player.set, name)
    return context.run(work, *args)


@pytest.fixture
def pool():
    with closing(SolverPool(1, stuck_s=PATIENCE_S)) as pool:
        yield pool


def frozen(pool):
    process = psutil.Process(pool.submit(os.getpid).result(PATIENCE_S))
    process.suspend()
    return process


def test_a_frozen_process_is_replaced_even_if_the_job_does_not_fit_in_its_pipe():
    with closing(SolverPool(1, stuck_s=0.2)) as pool:
        process = frozen(pool)
        assert pool.submit(len, bytes(5_000_000)).result(PATIENCE_S) == 5_000_000
        assert not is_alive(process)


def test_a_process_that_dies_beside_a_cancelled_job_strands_no_other(pool):
    process = frozen(pool)
    first, cancelled, last = (pool.submit(abs, -number) for number in (1, 2, 3))
    assert cancelled.cancel()
    kill(process)
    assert (first.result(PATIENCE_S), last.result(PATIENCE_S)) == (1, 3)


async def test_a_wait_that_runs_out_costs_nothing_and_leaves_the_queue(pool):
    frozen(pool)
    pool.submit(abs, 1)
    pool.longest_wait_s = 0.01
    with pytest.raises(limits.OverLimit) as in_a_thread:
        pool.run_from_thread(abs, 2)
    with pytest.raises(limits.OverLimit) as on_the_loop:
        await pool.run(abs, 3)
    assert all("cost you nothing" in each.value.text for each in (in_a_thread, on_the_loop))
    assert pool.queued == 1


def test_a_job_that_kills_its_process_is_refused_and_an_error_is_passed_on(pool):
    with pytest.raises(limits.OverLimit):
        pool.run_from_thread(os._exit, 1)
    with pytest.raises(ValueError, match="invalid literal"):
        pool.run_from_thread(int, "x")


def test_someones_second_job_waits_behind_everybody_elses_first(pool):
    process, order = frozen(pool), []
    for owner in ("ann", "ann", "ann", "bo"):
        pool.submit(str, owner, owner=owner).add_done_callback(lambda f: order.append(f.result()))
    process.resume()
    eventually(lambda: len(order) == 4)
    assert order == ["ann", "bo", "ann", "ann"]


def test_only_a_few_players_keep_a_thread_waiting_and_only_one_each(pool, monkeypatch):
    monkeypatch.setattr(solver_pools, "WAIT_WITHOUT_PLACE_S", 0)
    answer = Future()
    answer.set_running_or_notify_cancel()
    with ThreadPoolExecutor(12) as threads:
        waits = [threads.submit(as_player, name, pool.wait_for, answer) for name in "aaaaaabcdefg"]
        eventually(lambda: sum(each.done() for each in waits) == 12 - solver_pools.PLACES)
        answer.set_result(1)
    served = [each.exception() is None for each in waits]
    assert sum(served) == solver_pools.PLACES
    assert sum(served[:6]) <= 1


def test_a_wait_after_a_forms_commit_needs_a_place_too(pool, monkeypatch):
    monkeypatch.setattr(solver_pools, "WAIT_WITHOUT_PLACE_S", 0)
    monkeypatch.setattr(solver_pools, "PLACES", 0)
    (answer := Future()).set_running_or_notify_cancel()
    (context := copy_context()).run(limits.address.set, "203.0.113.9")
    with ThreadPoolExecutor(1) as thread:
        refusal = thread.submit(context.run, pool.wait_for, answer).exception(PATIENCE_S)
    assert isinstance(refusal, limits.OverLimit)


def test_a_frozen_chore_is_killed(monkeypatch):
    monkeypatch.setattr(processes, "LONGEST_CHORE_S", 0.5)
    monkeypatch.setattr(processes, "START_S", 0)
    with pytest.raises(processes.ProcessLost):
        processes.run_apart(signal.raise_signal, signal.SIGSTOP)


@pytest.fixture
def orders(monkeypatch):
    """The easy deals that have been ordered. None is found until the test says so."""
    ordered = []
    monkeypatch.setattr(rated_deals, "KEPT_READY", 12)
    monkeypatch.setattr(rated_deals, "_coming", {Level.EASY: []})
    monkeypatch.setattr(
        rated_deals.rating_pool, "submit", lambda *_: ordered.append(Future()) or ordered[-1]
    )
    rated_deals.stock_up(Level.EASY)
    return ordered


def test_three_tabs_have_one_place_and_leave_races_their_reserve(orders):
    for number, order in enumerate(orders):
        order.set_result(number)
    spare = range(rated_deals.RESERVE, rated_deals.KEPT_READY)
    assert [as_player("ann", rated_deals.take_spare, Level.EASY) for _ in spare] == list(spare)
    with ThreadPoolExecutor(4) as threads:
        *tabs, other = [
            threads.submit(as_player, name, rated_deals.take_spare, Level.EASY)
            for name in ("ann", "ann", "ann", "bo")
        ]
        eventually(lambda: sum(tab.done() for tab in tabs) == 2)
        eventually(lambda: rated_deals._waiting_players == {"ann", "bo"})
        assert as_player("ann", rated_deals.take, Level.EASY) == 0
        for order in orders[rated_deals.KEPT_READY :]:
            order.set_result("later")
    assert (other.result(), sum(tab.exception() is None for tab in tabs)) == ("later", 1)


@pytest.mark.slow
def test_with_the_solver_frozen_the_front_page_and_the_daily_open_and_a_hint_comes(
    new_bot, tmp_path
):
    with Server(tmp_path) as server:
        board = new_bot(server).deal(QUICK).play("hint", "draw")
        (process,) = server.solver_processes()
        process.suspend()
        crowd = [new_bot(server) for _ in range(12)]
        for bot in crowd:
            bot.get("/")
        sockets = [bot.connect("/ws/start/free/?page=12345678") for bot in crowd]
        assert len(new_bot(server).press_start().cards) >= 7
        assert all("data-card" in each.receive() for each in sockets)
        assert is_alive(process)  # So nobody has waited for it to be replaced.
        assert board.play("hint").status["hint"]
        assert not is_alive(process)
