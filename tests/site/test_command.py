import re
import stat

import pytest

from tests.support.server import ROOT, run_command


def test_the_first_start_makes_a_private_secret_key(site):
    assert stat.S_IMODE((site.folder / "secret_key").stat().st_mode) == 0o600


def test_health_checks_answer_and_set_no_cookie(bot):
    assert [bot.get(path).text for path in ("/healthz", "/readyz")] == ["ok\n", "ok\n"]
    assert not bot.http.cookies


def test_a_port_in_use_names_the_fix(site, tmp_path):
    result = run_command(tmp_path, "serve", "--port", site.port)
    assert result.returncode == 1
    assert b"Choose another --host or --port" in result.stderr


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("PYRAMIDE_TIME_ZONE", "Danmark", "Europe/Copenhagen"),
        ("PYRAMIDE_DEBUG", "maybe", "1 or 0"),
        ("DATABASE_URL", "mysql://db/x", "postgres://"),
        ("DATABASE_URL", "nonsense", "postgres://"),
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
