"""The four programs of docker-compose.yml, as plain processes with the same Caddyfile."""

import os
import re
import runpy
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from django.test import Client
from websockets.exceptions import InvalidStatus

from tests.support.markup import listed
from tests.support.programs import require
from tests.support.proxies import Caddy, documented
from tests.support.server import ROOT, run_command
from tests.support.stored import ready_to_win

AWKWARD = 'pa$word #1 "@:/?%41'
SETTINGS = {"PYRAMIDE_CONTACT": "inge@kabale.example", "PYRAMIDE_DATA_DIR": "elsewhere"}


def compose_config(begun="", **variables):
    """With the variables in a .env of its own, each written as the documented one is."""
    line = re.search(r"POSTGRES_PASSWORD(=.*?)\\n", documented("printf"))[1]
    lines = [name + line % value + "\n" for name, value in variables.items()]
    program = require("docker-compose", "Install it: apt-get install docker-compose")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "docker-compose.yml", folder)
        Path(folder, ".env").write_text(begun + "".join(lines))
        options = {"cwd": folder, "env": {"PATH": os.environ["PATH"]}, "text": True}
        return subprocess.run([program, "config"], capture_output=True, check=False, **options)


@pytest.fixture(scope="module")
def stack():
    secrets = {"POSTGRES_PASSWORD": AWKWARD, "SECRET_KEY": AWKWARD}
    result = compose_config(DOMAIN="localhost", **secrets, **SETTINGS)
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout.replace("$$", "$"))["services"]  # Its own escape.


@pytest.mark.slow
def test_the_example_filled_in_gives_a_site_all_that_a_launch_needs(tmp_path):
    example = re.sub(r"(?m)^#(?=\w+=)", "", (ROOT / "deploy" / "docker.env").read_text())
    config = compose_config(example, POSTGRES_PASSWORD="secret")
    app = yaml.safe_load(config.stdout)["services"]["app"]
    given = app["environment"]
    assert f"{given['BACKUP_DISK']}:{given['PYRAMIDE_BACKUP_DIR']}:rw" in app["volumes"]
    # Only the one check, since the others would call the example's hosts.
    script = "from pyramide_site.doctor.launch import *; print(*check_launch())"
    given |= {"PYRAMIDE_BACKUP_DIR": "/dev/backups", "DATABASE_URL": "", "REDIS_URL": ""}
    result = run_command(tmp_path, "shell", "--no-imports", "-c", script, **given)
    assert b"It has an operator" in result.stdout, result.stderr


def test_there_is_no_default_secret():
    result = compose_config(DOMAIN="localhost")
    assert (result.returncode != 0, "POSTGRES_PASSWORD" in result.stderr) == (True, True)


def test_settings_in_the_env_file_reach_the_app_whole_but_cannot_move_its_data(stack):
    app, postgres = stack["app"]["environment"], stack["postgres"]["environment"]
    assert [app[name] for name in SETTINGS] == ["inge@kabale.example", "/data"]
    assert [app["SECRET_KEY"], app["PGPASSWORD"], postgres["POSTGRES_PASSWORD"]] == [AWKWARD] * 3


@pytest.mark.parametrize(
    ("asked", "header"),
    [
        ({}, "max-age=31536000"),
        ({"PYRAMIDE_HSTS_SECONDS": "0"}, "max-age=0"),
        ({"PYRAMIDE_HSTS_SCOPE": "subdomains"}, "max-age=31536000; includeSubDomains"),
        ({"PYRAMIDE_HSTS_SCOPE": "preload"}, "max-age=31536000; includeSubDomains; preload"),
    ],
)
def test_hsts_is_for_this_host_unless_asked_and_can_be_withdrawn(
    db, settings, monkeypatch, asked, header
):
    public = {"PYRAMIDE_HTTPS": "1", "ALLOWED_HOSTS": "a.test", "PYRAMIDE_TRUSTED_PROXIES": "::1"}
    for name, value in (public | asked).items():
        monkeypatch.setenv(name, value)
    for name, value in runpy.run_path(ROOT / "pyramide_site" / "settings.py").items():
        if name.startswith(("HTTPS", "SECURE_HSTS")):
            setattr(settings, name, value)
    assert Client().get("/robots.txt", secure=True)["Strict-Transport-Security"] == header


def test_only_caddy_is_public_and_everything_is_checked_and_kept(stack):
    assert [name for name, service in stack.items() if service.get("ports")] == ["caddy"]
    assert {name for name, service in stack.items() if "healthcheck" not in service} == {"app"}
    assert {name for name, service in stack.items() if "volumes" not in service} == {"redis"}
    image = (ROOT / "Dockerfile").read_text()
    assert ("\nHEALTHCHECK " in image, "\nUSER pyramide\n" in image) == (True, True)


def test_the_deployment_checks_are_clean(stack, tmp_path):
    settings = dict(stack["app"]["environment"])
    del settings["SECRET_KEY"]  # By default the site makes its own.
    result = run_command(tmp_path, "check", "--deploy", **settings)
    assert (result.stdout + result.stderr).decode().endswith("no issues (2 silenced).\n")


def test_a_game_is_won_through_tls(stack, serve, visit, services, running):
    settings = stack["app"]["environment"] | services | {"PYRAMIDE_TRUSTED_PROXIES": "127.0.0.1"}
    app = serve(*stack["app"]["command"][-2:], **settings)
    caddy = running.enter_context(Caddy(app))
    winner, watcher = visit(caddy, tls=caddy.tls()), visit(caddy, tls=caddy.tls()).watch()
    page = winner.sign_up("Inge")
    assert page.headers["strict-transport-security"] == "max-age=31536000"
    assert all(map(winner.cookie, ("csrftoken", "guest", "sessionid")))
    assert all(cookie.secure for cookie in winner.http.cookies.jar)
    board = ready_to_win(winner).play("p0")
    watcher.until(
        lambda: [row.name for row in listed(watcher.regions.get("standings", ""))] == ["Inge"]
    )
    with pytest.raises(InvalidStatus, match="403"):
        winner.connect(f"{board.path}?page=12345678", origin=caddy.url.replace("https", "http"))
