import ssl
from datetime import timedelta
from io import StringIO
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.management import CommandError, call_command
from django.utils import timezone

from game.models import Game
from leaderboard.dailies import days
from players.models import Player
from pyramide_site.doctor import checks, launch
from storage.models import Chore, Job
from tests.support.bot import PASSWORD
from tests.support.mail import Inbox
from tests.support.proxies import make_certificate
from tests.support.server import run_command
from tests.support.services import free_port
from tests.support.stored import query
from tests.support.visitors import deal_daily

SECRET = "hemmelig-kode-1234"


def doctor(folder, *arguments, **settings):
    result = run_command(folder, "doctor", *arguments, **settings)
    report = (result.stdout + result.stderr).decode()
    assert (SECRET in report, "Traceback" in report) == (False, False)
    return result.returncode, report


def problems_in(report):
    lines = report.splitlines()
    found = [number for number, line in enumerate(lines) if line.startswith("PROBLEM")]
    assert all(lines[number + 1].strip().startswith("Fix: ") for number in found)
    return [lines[number].removeprefix("PROBLEM ") for number in found]


@pytest.mark.slow
def test_a_new_site_passes_before_and_while_it_serves_and_a_visit_stores_nothing(serve, tmp_path):
    assert doctor(tmp_path, SECRET_KEY=SECRET)[0] == 0
    assert not (tmp_path / "pyramidekabale.sqlite3").exists()
    server = serve(folder=tmp_path)
    status, report = doctor(tmp_path, "--url", server.url.removeprefix("http://"))
    assert (status, "A websocket opens" in report, "isn't public" in report) == (0, True, True)
    assert query(server, "SELECT count(*) FROM players_player") == [(0,)]
    status, report = doctor(tmp_path, "--url", f"{server.url}/privacy/")
    assert (status, problems_in(report)) == (1, ["Visit: That is not this site's front page."])


def test_each_service_that_is_down_is_named_and_no_password_is(tmp_path):
    nowhere = f"me:{SECRET}@127.0.0.1:{free_port()}"
    status, report = doctor(
        tmp_path,
        *("--url", f"http://{nowhere}"),
        DATABASE_URL=f"postgres://{nowhere}/site",
        REDIS_URL=f"redis://{nowhere}",
        PYRAMIDE_SMTP_URL=f"smtp://{nowhere}",
    )
    subjects = [each.partition(":")[0] for each in problems_in(report)]
    assert (status, subjects) == (1, ["Redis", "Mail", "Database", "Visit"])


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "pyramidekabale.sqlite3").write_text("Not a database. " * 100)
    status, report = doctor(tmp_path)
    assert (status, "is damaged" in report, "pyramidekabale restore" in report) == (1, True, True)


def test_postgresql_and_redis_pass_with_their_clocks_until_a_migration_waits(serve, services):
    server = serve(**services)
    status, report = doctor(server.folder, **services)
    assert (status, report.count("clock agrees")) == (0, 2)
    query(server, "DELETE FROM django_migrations WHERE app = 'sessions'")
    assert problems_in(doctor(server.folder, **services)[1]) == [
        "Database: Migrations are waiting."
    ]


LAUNCHED = {
    "OPERATOR": "The owner",
    "CONTACT": "contact@example.org",
    "SITE_URL": "https://example.org",
    "CAN_SEND_MAIL": True,
    "BACKUPS_KEPT": 7,
    "BACKUP_DIR": Path("/dev/not/made/yet"),  # Another file system, which is only looked at.
}


def advised(*findings):
    return [each.fix for found in findings for each in found if each.verdict != "ok"]


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("OPERATOR", "", "PYRAMIDE_OPERATOR"),
        ("CONTACT", "", "PYRAMIDE_CONTACT"),
        ("SITE_URL", "", "PYRAMIDE_SITE_URL"),
        ("SITE_URL", "http://example.org", "PYRAMIDE_SITE_URL"),
        ("CAN_SEND_MAIL", False, "PYRAMIDE_SMTP_URL"),
        ("BACKUPS_KEPT", 0, "another disk"),
        ("DATA_DIR", Path("/dev"), "PYRAMIDE_BACKUP_DIR"),
    ],
)
def test_a_public_site_is_advised_of_just_what_it_lacks(settings, name, value, fix):
    for each in {**LAUNCHED, "HTTPS": True}.items():
        setattr(settings, *each)
    assert advised(launch.check_launch()) == []
    setattr(settings, name, value)
    (finding,) = launch.check_launch()
    assert (finding.verdict, fix in finding.fix) == ("advice", True)


@pytest.mark.parametrize("address", ["", "http://192.168.1.20:8000"])
def test_a_local_or_an_offices_site_is_not_nagged(settings, address):
    settings.SITE_URL, settings.CAN_SEND_MAIL = address, False
    assert advised(launch.check_launch(), checks.check_settings(), checks.check_mail()) == []


def test_backups_that_were_left_in_the_old_folder_are_found(db, settings, tmp_path):
    old = tmp_path / "daily-backups"
    old.mkdir()
    (old / "2026-06-10-0123abcd-0123abcd.sqlite3").touch()
    settings.DATA_DIR, settings.BACKUP_DIR = tmp_path, old
    assert "Move them" not in str(advised(checks.check_backups()))
    settings.BACKUP_DIR = tmp_path / "new"
    assert f"Move them to {tmp_path / 'new'}, or delete them." in advised(checks.check_backups())


def ago(**when):
    return timezone.now() - timedelta(**when)


NEGLECT = {
    "Jobs: 1 have been stalled": lambda: Job.objects.create(task="par", due_at=ago(minutes=16)),
    "Jobs: 1 of the kind “par” failed": lambda: Job.objects.create(task="par", failure="OSError"),
    "Dailies: 0 of the coming 3": lambda: deal_daily(days.today() - days.ONE_DAY),
    "Backups: The latest was made": lambda: Chore.objects.create(
        name="backup", done_at=ago(days=3)
    ),
    "Backups: The last one failed": lambda: Chore.objects.create(name="backup", failure="No room"),
    "Clocks: This machine's clock is 3600 s": lambda: Game.objects.create(
        player=Player.objects.create(guest_key="x"), created_at=ago(hours=-1)
    ),
}


@pytest.mark.parametrize("finding", NEGLECT)
@pytest.mark.postgres
def test_neglect_is_found(transactional_db, settings, finding):
    settings.DAYS_PREPARED, settings.BACKUPS_KEPT = 3, 7
    call_command("doctor", stdout=StringIO())
    NEGLECT[finding]()
    with pytest.raises(CommandError, match="wrong"):
        call_command("doctor", stdout=(report := StringIO()))
    assert problems_in(report.getvalue())[0].startswith(finding)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_a_password_reset_arrives_through_starttls_and_doctor_finds_a_wrong_password(
    serve, visit, running, tmp_path
):
    certificate, key = make_certificate(tmp_path)
    tls, inbox = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Inbox()
    tls.load_cert_chain(certificate, key)
    mail = Controller(
        inbox,
        hostname="127.0.0.1",
        port=free_port(),
        ready_timeout=30,
        server_hostname="localhost",
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *given: AuthResult(
            success=given[-1].password == b"a#b", handled=False
        ),
    )
    mail.start()
    running.callback(mail.stop)

    def settings(password):
        url = f"smtp+starttls://me:{password}@localhost:{mail.port}"
        return {"PYRAMIDE_SMTP_URL": url, "SSL_CERT_FILE": str(certificate)}

    server = serve(**settings("a%23b"))
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    visit(server).post("/accounts/signup/", username="Åse", email="a@kabale.example", **passwords)
    visit(server).post("/accounts/password/reset/", email="a@kabale.example")
    (message,) = inbox
    assert f"{server.url}/accounts/password/reset/key/" in message.get_content()
    assert doctor(server.folder, **server.settings)[0] == 0
    (refusal,) = problems_in(doctor(server.folder, **settings(SECRET))[1])
    assert "credentials invalid" in refusal
