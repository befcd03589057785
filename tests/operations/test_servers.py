"""The same site, with the same limits, on daphne and on uvicorn."""

import json
import socket
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest
from django.core.management import CommandError, call_command
from websockets.exceptions import ConnectionClosed

from pyramide_site.serving.server import SERVERS
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import listed
from tests.support.server import Server
from tests.support.stored import query, ready_to_win
from tests.support.waiting import eventually

MEGABYTE = 1_000_000
LIFTED = {f"PYRAMIDE_LIMIT_{name}": "1000000" for name in ("MESSAGE_BURST", "MESSAGES_PER_SECOND")}


@pytest.fixture(scope="module", params=SERVERS)
def server(request, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site"), "--server", request.param, **LIFTED) as server:
        assert server.get("/").headers["server"] == request.param
        yield server
    assert (server.process.returncode, "Traceback" in server.log) == (0, False)


def test_a_win_appears_live(server, visit):
    watcher = visit(server).watch()
    assert ready_to_win(visit(server)).play("p0").status["status"] == "won"
    watcher.until(lambda: listed(watcher.regions.get("standings", "")))


@pytest.mark.parametrize("server", ["daphne"], indirect=True)
def test_an_accepted_move_survives_kill_9(server, visit):
    bot = visit(server)
    board = bot.deal(QUICK).play(*QUICK_LINE[:10])
    server.kill()
    server.start()
    resumed = bot.sit(board.path, board.page)
    assert (resumed.cards, resumed.status["acked"]) == (board.cards, 10)


@pytest.mark.parametrize(
    ("is_chunked", "language", "says"),
    [(False, "en", "64 kB at most"), (True, "da", "højst sende 64 kB")],
)
def test_a_huge_upload_is_refused_in_words_and_never_held(server, is_chunked, language, says):
    process, sizes = psutil.Process(server.process.pid), []

    def body():
        for _ in range(50):
            sizes.append(process.memory_info().rss)
            yield b"x" * MEGABYTE

    headers = {"Accept-Language": language, "Content-Type": "multipart/form-data; boundary=x"}
    headers |= {} if is_chunked else {"Content-Length": str(50 * MEGABYTE)}
    answer = httpx.post(f"{server.url}/solve/", content=body(), headers=headers, trust_env=False)
    assert (answer.status_code, says in answer.text) == (413, True)
    assert max(*sizes, process.memory_info().rss) - sizes[0] < 20 * MEGABYTE


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 65537\r\n\r\n",
        b"Content-Length: 50000000\r\nExpect: 100-continue\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nfffff\r\n" + b"x" * 65537,
    ],
    ids=["declared", "asked", "chunked"],
)
def test_the_refusal_does_not_wait_for_the_body(server, rest):
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as client:
        client.sendall(b"POST /solve/ HTTP/1.1\r\nHost: 127.0.0.1\r\n" + rest)
        assert client.recv(12) == b"HTTP/1.1 413"


def test_a_form_of_the_largest_size_is_read(server, visit):
    bot = visit(server)
    bot.get("/solve/")
    form = f"csrfmiddlewaretoken={bot.cookie('csrftoken')}&deal={QUICK}".ljust(64 * 1024)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert "/ws/game/" in bot.http.post(f"{server.url}/solve/", content=form, headers=headers).text


def test_an_overlong_message_gets_a_notice(server, visit):
    board = visit(server).deal(QUICK)
    board.send("æ" * 300)
    assert "too long" in board.said
    assert board.play("draw").status["moves"] == 1


@pytest.mark.slow
def test_a_reader_that_stalls_is_dropped(server, visit):
    bot = visit(server)
    path = bot.deal(QUICK).path
    small = socket.socket()
    small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    small.connect(("127.0.0.1", server.port))
    stalled = bot.connect(f"{path}?page=12345678", sock=small, max_queue=1)
    with suppress(ConnectionClosed):
        for _ in range(6000):  # Answers of about a megabyte in all.
            stalled.raw.send("ping")
    assert bot.sit(path).play("draw").status["moves"] == 1
    eventually(
        lambda: (
            small.fileno() < 0
            or small.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1) != b"\x01"
        )
    )


def test_a_download_waits_on_disk_for_a_slow_reader(server, visit):
    def is_on_disk():
        with suppress(FileNotFoundError):  # Another descriptor closed meanwhile.
            files = [str(fd.readlink()) for fd in Path(f"/proc/{server.process.pid}/fd").iterdir()]
            return any(str(server.folder) in file and "deleted" in file for file in files)
        return is_on_disk()

    bot, rows = visit(server), 40_000
    key = bot.deal(QUICK).path.split("/")[-2]
    query(
        server,
        f"WITH RECURSIVE n(i) AS (SELECT 0 UNION SELECT i + 1 FROM n WHERE i + 1 < {rows}) "
        f'INSERT INTO game_logrow (game_id, "index", action, at_ms, page, counter) '
        f"SELECT id, i, 'draw', i, '', 0 FROM n, game_game WHERE key = '{key}'",
    )
    plain = {"Accept-Encoding": "identity"}
    with bot.http.stream("GET", f"{server.url}/privacy/download/", headers=plain) as download:
        assert visit(server).deal(QUICK).play("draw").status["moves"] == 1
        assert is_on_disk()
        assert len(json.loads(download.read())["games"][0]["log"]) == rows
    eventually(lambda: not is_on_disk())


def test_without_the_extra_serve_says_how_to_get_uvicorn(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(CommandError, match=r"pyramidekabale\[uvicorn\]"):
        call_command("serve", server="uvicorn", port=0)
