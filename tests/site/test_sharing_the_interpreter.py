import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pyramide_site.serving.holding import hold_on
from realtime.turns import Line, Turns
from tests.support.waiting import PATIENCE_S, eventually


def test_short_jobs_never_overlap_and_one_that_fails_ends_its_turn():
    turns, running, company = Turns(longest_s=600), set(), []

    def job(number):
        with turns.take():
            running.add(number)
            time.sleep(0.001)
            company.append(len(running))
            running.remove(number)
            return 1 / (number % 5)

    with ThreadPoolExecutor(8) as threads:
        for number in range(50):
            threads.submit(job, number)
    assert company == [1] * 50


def test_long_jobs_do_not_hold_the_others_up():
    turns, all_there = Turns(longest_s=0.01), threading.Barrier(4, timeout=PATIENCE_S)

    def job(_):
        with turns.take():
            return all_there.wait()

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(job, range(4))) == [0, 1, 2, 3]


def test_an_urgent_job_goes_ahead_of_those_that_wait():
    line, order = Line(longest_s=600), []

    def job(name):
        with line.take(is_urgent=name == "win"):
            order.append(name)

    def ends():
        return line._queue._last, line._turns._last

    with ThreadPoolExecutor(3) as threads, line.take(is_urgent=False):
        for name in ("page", "start", "win"):
            before = ends()
            threads.submit(job, name)
            eventually(lambda before=before: ends() != before)
    assert order == ["win", "page", "start"]


def test_a_socket_that_holds_on_behaves_as_any_other():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.setblocking(False)
        hold_on(ours)
        with pytest.raises(BlockingIOError):
            ours.recv(10)
        theirs.sendall(b"a\0b" * 10_000)
        assert ours.recv(2) == b"a\0"
        assert ours.recv(65_536) + ours.recv(65_536) == b"b" + b"a\0b" * 9_999
        assert 0 < ours.send(memoryview(b"\0c" * 5_000_000)) < 10_000_000
        with pytest.raises(BlockingIOError):
            ours.send(b"more" * 100_000)
        assert theirs.recv(4) == b"\0c\0c"
        theirs.shutdown(socket.SHUT_RDWR)
        assert ours.recv(10) == b""
        with pytest.raises(BrokenPipeError):
            ours.send(b"gone")
