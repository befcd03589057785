from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from django.core.management import CommandError, call_command

from pyramide_site.serving.server import SERVERS
from tests.support.deals import ORDINARY
from tests.support.processes import children_of, is_alive, kill
from tests.support.services import free_port
from tests.support.stored import query
from tests.support.waiting import eventually


def test_two_processes_started_together_are_one_site(serve, visit, services, postgres):
    first, second = serve(count=2, **services | {"DATABASE_URL": postgres.new_database()})
    assert (first.log + second.log).count("Migrated the database") == 1

    with ThreadPoolExecutor(6) as threads:
        bots = [visit(server) for server in (first, second) * 3]
        boards = list(threads.map(lambda bot: bot.start_daily(), bots))
    assert all(board.cards == boards[0].cards for board in boards)
    watcher = visit(second).watch()
    watcher.until(lambda: watcher.text("playing-now") == "6 are playing now")
    assert {*bots[0].http.cookies} == {*bots[1].http.cookies}  # By name.

    roaming = bots[0]
    roaming.sign_up("Inge")
    here = roaming.deal(ORDINARY)
    roaming.server = second
    there = roaming.sit(here.path)
    here.play("draw")
    there.until(lambda: there.status["moves"] == 1)
    roaming.post("/accounts/logout/")
    assert here.close_code() == 4401


@pytest.mark.slow
def test_simultaneous_first_starts_in_one_folder_migrate_once_and_share_a_key(
    serve, visit, tmp_path
):
    servers = serve(count=3, folder=tmp_path, migrated=False)
    assert "".join(server.log for server in servers).count("Migrated the database") == 1
    bot = visit(servers[0])
    bot.sign_up("Inge")
    for bot.server in servers:
        assert "<b>Inge</b>" in bot.get("/").text


@pytest.mark.parametrize("kind", SERVERS)
def test_workers_share_a_port_are_replaced_and_end_with_their_parent(serve, visit, services, kind):
    metrics = free_port()
    server = serve(
        "--workers", "2", "--server", kind, PYRAMIDE_METRICS_PORT=str(metrics), **services
    )

    def listening_on(port):
        def listens(child):
            return any(
                c.laddr.port == port and c.status == "LISTEN" for c in child.net_connections()
            )

        return children_of(server.process.pid, listens)

    for worker in (0, 1):
        (process,) = eventually(lambda worker=worker: listening_on(metrics + worker), patience=60)
        kill(process)
        assert visit(server).deal(ORDINARY).play("draw").status["moves"] == 1
    assert query(server, "SELECT count(*) FROM game_logrow") == [(2,)]
    eventually(lambda: listening_on(metrics + 1), patience=60)
    family = psutil.Process(server.process.pid).children(recursive=True)
    server.kill()
    eventually(lambda: not any(map(is_alive, family)))


def test_more_than_one_worker_is_refused_without_redis(settings):
    settings.REDIS_URL = ""
    with pytest.raises(CommandError, match="Set REDIS_URL"):
        call_command("serve", "--port", "0", "--workers", "2")
