"""A database that is gone, or can't be written, is never served as if all were well."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support import server as servers
from tests.support.markup import listed
from tests.support.server import Server, run_command
from tests.support.stored import backed_up, query, ready_to_win
from tests.support.stored_sites import SITES, unpack
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def said_by(folder, *arguments, **settings):
    result = run_command(folder, *arguments, **settings)
    assert b"Traceback" not in result.stderr
    return result.returncode, (result.stdout + result.stderr).decode()


def refusal_to_serve(folder, **settings):
    status, text = said_by(folder, "serve", "--port", 0, **settings)
    assert status == 1
    return text


def lose_database(server):
    server.stop()
    if "DATABASE_URL" in server.settings:
        query(server, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    for part in server.folder.glob("pyramidekabale.sqlite3*"):
        part.unlink()


def check_a_loss_is_named_and_mended(server, winner):
    backup = backed_up(server)
    lose_database(server)
    remedy = f"pyramidekabale restore {backup}"
    assert remedy in refusal_to_serve(server.folder, **server.settings)
    assert not (server.folder / "pyramidekabale.sqlite3").exists()
    status, report = said_by(server.folder, "doctor", **server.settings)
    assert (status, remedy in report) == (1, True)
    assert said_by(server.folder, "migrate", **server.settings)[0] == 0
    assert remedy in refusal_to_serve(server.folder, **server.settings)

    assert said_by(server.folder, "restore", backup, **server.settings)[0] == 0
    server.start()
    assert [row.is_own for row in listed(winner.get("/leaderboard/").text)] == [True]
    assert server.log.count("a new site") == 1
    return backup


def check_beginning_afresh_leaves_the_old_backups_alone(server, visit, today):
    (server.folder / "backups").mkdir(exist_ok=True)
    old = [today, today.with_name(f"2020-01-01{today.name[10:]}")]
    old.append(server.folder / "backups" / "2020-01-01-120000-before-migrating.sqlite3")
    assert "holds a site" in said_by(server.folder, "newsite")[1]
    lose_database(server)
    for copy in old[1:]:
        shutil.copy(today, copy)
    contents = [each.read_bytes() for each in old]

    assert said_by(server.folder, "newsite")[0] == 0
    server.start()
    visit(server).post("/play/new/")
    assert backed_up(server, PYRAMIDE_BACKUPS_KEPT="1") not in old
    assert [each.read_bytes() for each in old] == contents
    assert "3 are of a site that was here before" in said_by(server.folder, "doctor")[1]


def test_a_deleted_database_stops_serve_until_it_is_restored_or_the_site_begins_afresh(
    serve, visit
):
    ready_to_win(winner := visit(server := serve())).play("p0")
    backup = check_a_loss_is_named_and_mended(server, winner)
    check_beginning_afresh_leaves_the_old_backups_alone(server, visit, backup)


def test_a_dropped_one_on_postgresql_stops_it_until_it_is_restored(serve, visit, services):
    ready_to_win(winner := visit(server := serve(**services))).play("p0")
    check_a_loss_is_named_and_mended(server, winner)


def test_a_lost_data_folder_is_known_by_its_backups_but_a_neighbour_may_share_theirs(
    serve, visit, tmp_path
):
    shared = {"PYRAMIDE_BACKUP_DIR": str(tmp_path / "shared")}
    visit(server := serve(**shared)).post("/play/new/")
    backup = backed_up(server)
    server.stop()
    assert "a new site" in serve(**shared).log
    for lost in ("pyramidekabale.sqlite3*", "secret_key", "sites_served"):
        for part in server.folder.glob(lost):
            part.unlink()
    assert f"restore {backup}" in refusal_to_serve(server.folder, **shared)


def test_the_first_line_says_that_a_site_is_new_and_a_server_stops_when_its_database_goes(serve):
    server = serve()
    assert f"a new site, with its data in {server.folder}" in server.log.splitlines()[0]
    (server.folder / "pyramidekabale.sqlite3").unlink()
    assert server.process.wait(30) == 1
    assert not (server.folder / "pyramidekabale.sqlite3-wal").exists()
    assert "no automatic backup" in refusal_to_serve(server.folder)


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can make files in another's folder.")
def test_a_restore_as_root_leaves_everything_to_the_folders_owner(tmp_path):
    unpack(SITES[-1], tmp_path / "file")
    (folder := tmp_path / "data").mkdir()
    shutil.chown(folder, "nobody")
    (folder / "link").symlink_to(tmp_path / "file")
    assert said_by(folder, "restore", tmp_path / "file")[0] == 0
    owners = {path.name: path.lstat().st_uid for path in folder.rglob("*")}
    assert owners == dict.fromkeys([*owners, "pyramidekabale.sqlite3"], folder.stat().st_uid)
    assert (tmp_path / "file").owner() == "root"


def test_serve_readyz_and_doctor_notice_a_file_that_cannot_be_written(serve, monkeypatch):
    server = serve()
    database = server.folder / "pyramidekabale.sqlite3"
    with closing(sqlite3.connect(database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert server.get("/readyz").text == "database can't be written\n"
    server.stop()
    database.chmod(0o400)
    if os.geteuid() == 0:  # Root is to heed the file's mode, as others must.
        powerless = ["setpriv", "--bounding-set=-dac_override", *servers.COMMAND]
        monkeypatch.setattr(servers, "COMMAND", powerless)
    assert "can't be written" in refusal_to_serve(server.folder)
    status, report = said_by(server.folder, "doctor")
    assert (status, "can't be written" in report, "chown" in report) == (1, True, True)


def test_they_notice_a_postgresql_that_only_reads(services, tmp_path):
    name = services["DATABASE_URL"].rpartition("/")[2]
    with Server(tmp_path, **services) as server:
        query(server, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        others = f"pg_stat_activity WHERE datname = '{name}' AND pid != pg_backend_pid()"
        query(server, f"SELECT pg_terminate_backend(pid) FROM {others}")  # As a failover does.
        eventually(lambda: server.get("/readyz").text == "database can't be written\n")
    assert "can't be written" in refusal_to_serve(tmp_path, **services)
    assert "can't be written" in said_by(tmp_path, "doctor", **services)[1]
