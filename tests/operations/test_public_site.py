"""The four programs of docker-compose.yml, as plain processes with the same Caddyfile."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from websockets.exceptions import InvalidStatus

from tests.support.markup import listed
from tests.support.programs import require
from tests.support.proxies import Caddy
from tests.support.server import ROOT, run_command
from tests.support.stored import ready_to_win


def compose_config(**variables):
    """With the variables in a .env of its own, beside a copy of the file."""
    program = require("docker-compose", "Install it: apt-get install docker-compose")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "docker-compose.yml", folder)
        Path(folder, ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
        options = {"cwd": folder, "env": {"PATH": os.environ["PATH"]}, "text": True}
        return subprocess.run([program, "config"], capture_output=True, check=False, **options)


@pytest.fixture(scope="module")
def stack():
    result = compose_config(DOMAIN="localhost", POSTGRES_PASSWORD="p@ss/word")
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


def test_there_is_no_default_secret():
    result = compose_config(DOMAIN="localhost")
    assert (result.returncode != 0, "POSTGRES_PASSWORD" in result.stderr) == (True, True)


def test_settings_in_the_env_file_reach_the_app_but_cannot_move_its_data():
    settings = {"PYRAMIDE_CONTACT": "inge@kabale.example", "PYRAMIDE_DATA_DIR": "elsewhere"}
    result = compose_config(DOMAIN="localhost", POSTGRES_PASSWORD="secret", **settings)
    environment = yaml.safe_load(result.stdout)["services"]["app"]["environment"]
    assert [environment[name] for name in settings] == ["inge@kabale.example", "/data"]


def test_only_caddy_is_public_and_everything_is_checked_and_kept(stack):
    assert [name for name, service in stack.items() if service.get("ports")] == ["caddy"]
    assert {name for name, service in stack.items() if "healthcheck" not in service} == {"app"}
    assert {name for name, service in stack.items() if "volumes" not in service} == {"redis"}
    image = (ROOT / "Dockerfile").read_text()
    assert ("\nHEALTHCHECK " in image, "\nUSER pyramide\n" in image) == (True, True)


def test_the_deployment_checks_are_clean(stack, tmp_path):
    result = run_command(tmp_path, "check", "--deploy", **stack["app"]["environment"])
    assert (result.stdout + result.stderr).decode().endswith("no issues (0 silenced).\n")


def test_a_game_is_won_through_tls(stack, serve, visit, services, running):
    settings = stack["app"]["environment"] | services | {"PYRAMIDE_TRUSTED_PROXIES": "127.0.0.1"}
    app = serve(*stack["app"]["command"][-2:], **settings)
    caddy = running.enter_context(Caddy(app))
    winner, watcher = visit(caddy, tls=caddy.tls()), visit(caddy, tls=caddy.tls()).watch()
    page = winner.sign_up("Inge")
    assert "max-age=31536000" in page.headers["strict-transport-security"]
    assert {"csrftoken", "guest", "sessionid"} < set(winner.http.cookies)
    assert all(cookie.secure for cookie in winner.http.cookies.jar)
    board = ready_to_win(winner).play("p0")
    watcher.until(
        lambda: [row.name for row in listed(watcher.regions.get("standings", ""))] == ["Inge"]
    )
    with pytest.raises(InvalidStatus, match="403"):
        winner.connect(f"{board.path}?page=12345678", origin=caddy.url.replace("https", "http"))
