import re
import socket
import stat
import subprocess
import sys
import tomllib
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from pyramide_site.config import environment
from tests.support.server import ROOT, run_command


def test_the_first_start_makes_a_private_secret_key(site):
    assert stat.S_IMODE((site.folder / "secret_key").stat().st_mode) == 0o600


# Says when it is ready and waits for the word, so that all of them start at once.
_WITHOUT_LINKS = """
import os, pathlib, sys
from pyramide_site.config import data_folder

def refuse(event, arguments):
    if event in ("os.link", "os.symlink"):
        raise PermissionError(event)

sys.addaudithook(refuse)
print(flush=True)
input()
folder = pathlib.Path(sys.argv[1])
print(data_folder.secret_key(folder))
data_folder.compiled_catalogues(pathlib.Path("locale"), folder)
"""


def test_processes_that_start_at_once_agree_on_a_key_without_hard_links(tmp_path):
    command = [sys.executable, "-c", _WITHOUT_LINKS, tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    processes = [subprocess.Popen(command, cwd=ROOT, **pipes) for _ in range(4)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write("\n")
    keys = {process.communicate(timeout=60)[0].strip() for process in processes}
    assert [process.returncode for process in processes] == [0] * 4
    assert keys == {(tmp_path / "secret_key").read_text()}


def test_the_version_is_the_projects_and_needs_no_data_folder(tmp_path):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    result = run_command(tmp_path / "data", "--version")
    assert result.stdout.decode() == f"pyramidekabale {version}\n"
    assert not (tmp_path / "data").exists()
    assert f"## {version}\n" in (ROOT / "CHANGELOG.md").read_text()


def test_health_checks_answer_and_set_no_cookie(bot):
    assert [bot.get(path).text for path in ("/healthz", "/readyz")] == ["ok\n", "ok\n"]
    assert not bot.http.cookies


def test_a_port_in_use_names_the_fix():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(CommandError, match="Choose another --host or --port"),
    ):
        call_command("serve", port=taken.getsockname()[1])


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("PYRAMIDE_TIME_ZONE", "Danmark", "Europe/Copenhagen"),
        ("PYRAMIDE_DEBUG", "maybe", "1 or 0"),
        ("DATABASE_URL", "mysql://db/x", "postgres://"),
        ("DATABASE_URL", "nonsense", "postgres://"),
        ("DATABASE_URL", "postgres://me:pa#ss@db/site", "%23"),
        ("REDIS_URL", "localhost:6379", "redis://"),
        ("ALLOWED_HOSTS", "https://kabale.example", "host name alone"),
        ("PYRAMIDE_HTTPS", "1", "PYRAMIDE_TRUSTED_PROXIES"),
        ("PYRAMIDE_TRUSTED_PROXIES", "caddy", "addresses or networks"),
        ("PYRAMIDE_LIMIT_NEW_GAMES", "many", "whole number"),
        ("PYRAMIDE_LIMIT_GAMES", "5", "NEW_GAMES"),
        ("PYRAMIDE_HTTP", "1", "mean PYRAMIDE_HTTPS"),
        ("PYRAMIDE_LIMITS_NEW_GUESTS", "1", "mean PYRAMIDE_LIMIT_NEW_GUESTS"),
    ],
)
@pytest.mark.slow
def test_a_bad_setting_stops_the_start_and_names_the_fix(tmp_path, name, value, fix):
    result = run_command(tmp_path, "serve", "--port", 0, **{name: value})
    message = result.stderr.decode()
    assert result.returncode == 1
    assert (name in message, fix in message, "Traceback" in message) == (True, True, False)


@pytest.mark.parametrize(("name", "value"), [("SECRET_KEY", "abc"), ("ALLOWED_HOSTS", "")])
def test_a_public_site_needs_its_host_name_and_a_real_key(tmp_path, name, value):
    public = {"PYRAMIDE_HTTPS": "1", "PYRAMIDE_TRUSTED_PROXIES": "::1", "ALLOWED_HOSTS": "a.test"}
    result = run_command(tmp_path, "serve", "--port", 0, **public | {name: value})
    assert (result.returncode, name in result.stderr.decode()) == (1, True)


def test_the_docs_list_every_setting():
    source = "".join(path.read_text() for path in (ROOT / "pyramide_site").rglob("*.py"))
    page = (ROOT / "docs" / "settings.md").read_text()
    names = set(re.findall(r'"(PYRAMIDE_\w+|\w+_URL|SECRET_KEY|ALLOWED_HOSTS)"', source))
    assert len(names) > 10
    assert {name for name in names if f"`{name}" not in page} == set()


@pytest.mark.parametrize("password", ["a#b", "a/b", "a?b", "12/34", "#", "a@b#c", "a?b=c", "1?x"])
@pytest.mark.parametrize(
    "url", ["postgres://me:{}@db:5432/site", "redis://:{}@db", "smtps://a:{}@b"]
)
def test_a_password_that_cuts_a_url_short_is_told_to_be_encoded(monkeypatch, url, password):
    monkeypatch.setenv("SOME_URL", url.format(password))
    with pytest.raises(ImproperlyConfigured, match="Percent-encode") as refusal:
        environment.url_with_password("SOME_URL")
    assert url.format(password) not in str(refusal.value)
    monkeypatch.setenv("SOME_URL", encoded := url.format(quote(password, safe="")))
    assert environment.url_with_password("SOME_URL") == encoded


@pytest.mark.parametrize(
    "url",
    ["postgres://db:5432/my-site?user=me@home", "unix:///run/redis@1.sock", "redis://:a@b@c/0"],
)
def test_an_at_sign_elsewhere_in_a_url_is_left_alone(monkeypatch, url):
    monkeypatch.setenv("SOME_URL", url)
    assert environment.url_with_password("SOME_URL") == url
