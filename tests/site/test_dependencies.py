import tomllib
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.support.bot import Bot
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.server import ROOT, Server, run_command

WITHOUT_LIBPQ = {"PSYCOPG_IMPL": "c"}  # That build isn't installed, so importing psycopg fails.


def test_allauth_has_its_security_fixes():
    assert Version(version("django-allauth")) >= Version("65.23.4")


@pytest.mark.parametrize(
    ("system", "machine", "has_a_wheel"),
    [("win32", "ARM64", False), ("win32", "AMD64", True), ("darwin", "arm64", True)],
)
def test_psycopgs_binary_is_asked_for_only_where_it_exists(system, machine, has_a_wheel):
    pins = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (binary,) = [Requirement(pin) for pin in pins if "binary" in pin]
    platform = {"sys_platform": system, "platform_machine": machine}
    assert binary.marker.evaluate(platform) == has_a_wheel


@pytest.mark.slow
def test_sqlite_needs_no_libpq_and_postgresql_asks_for_it(tmp_path):
    with Server(tmp_path, migrated=False, **WITHOUT_LIBPQ) as server:
        bot = Bot(server)
        assert bot.deal(QUICK).play(*QUICK_LINE).status["status"] == "won"
        bot.close()
    for command in (["backup", tmp_path / "copy"], ["restore", tmp_path / "copy"], ["doctor"]):
        assert run_command(tmp_path, *command, **WITHOUT_LIBPQ).returncode == 0
    refusal = run_command(tmp_path, "check", DATABASE_URL="postgres:///site", **WITHOUT_LIBPQ)
    assert b"PostgreSQL needs libpq" in refusal.stderr
