"""The documented set-ups and the usual mistakes, behind real Caddy and nginx."""

import asyncio
import configparser
import json
import re
import resource
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from playwright.async_api import expect
from websockets.asyncio.client import connect

from pyramide_site.doctor.visit import check_url
from pyramide_site.web.proxies import Mistake
from tests.browser.conftest import browsers  # noqa: F401
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.markup import socket_path
from tests.support.programs import require
from tests.support.proxies import Caddy, Nginx
from tests.support.server import ROOT, Server, run_command

pytestmark = pytest.mark.slow
UNIT = ROOT / "deploy" / "pyramidekabale.service"


def documented_settings():
    text = (
        (ROOT / "deploy" / "pyramidekabale.env").read_text().replace("kabale.example", "localhost")
    )
    return dict(re.findall(r"^(\w+)='(.*)'$", text, re.MULTILINE))


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    """Gives a server for each set of changes to the documented settings."""
    started = {}

    def app(**changes):
        if (key := str(changes)) not in started:
            started[key] = Server(
                tmp_path_factory.mktemp("site"), **documented_settings() | changes
            )
            started[key].start()
        return started[key]

    yield app
    for server in started.values():
        server.stop()
        assert "Traceback" not in server.log


def doctor(app, proxy):
    settings = app.settings | {"SSL_CERT_FILE": str(proxy.certificate)}
    result = run_command(app.folder, "doctor", "--url", proxy.url, **settings)
    return result.returncode, result.stdout.decode()


def logged(app):
    return [json.loads(line)["message"] for line in app.log.splitlines() if line.startswith("{")]


def without(*words):
    return lambda text: re.sub(rf".*proxy_set_header ({'|'.join(words)}).*", "", text)


def in_caddy(line):
    return lambda text: text.replace("lb_try_duration", f"{line}\nlb_try_duration")


@pytest.mark.parametrize("kind", [Caddy, Nginx])
def test_a_documented_set_up_wins_a_game_and_passes_doctor(apps, running, visit, kind):
    app = apps(PYRAMIDE_CONTACT="sound")
    proxy = running.enter_context(kind(app))
    player = visit(proxy, tls=proxy.tls())
    player.sign_up(kind.__name__)
    assert player.deal(QUICK).play(*QUICK_LINE).status["status"] == "won"
    status, report = doctor(app, proxy)
    assert (status, "A websocket opens" in report, "A form is accepted" in report) == (
        0,
        True,
        True,
    )
    assert logged(app) == []


def test_a_proxy_logs_neither_a_page_nor_a_visitor(running, serve):
    app, path = serve(**documented_settings()), "/accounts/password/reset/key/1-s3cr3t/"
    visitors = {}
    for kind in (Caddy, Nginx):
        proxy = running.enter_context(kind(app))
        visitor = httpx.HTTPTransport(verify=proxy.tls(), local_address="127.0.0.77")
        http = visitors[proxy] = running.enter_context(httpx.Client(transport=visitor, timeout=30))
        assert http.get(f"http://localhost:{proxy.plain_port}{path}").is_redirect
        assert http.get(proxy.url + path).is_success
        with suppress(httpx.TransportError):  # The refusal may come before all is sent.
            http.post(proxy.url + path, content=bytes(2**21))
    app.stop()
    for proxy, http in visitors.items():
        assert http.get(proxy.url + path).is_server_error
        proxy.stop()
        assert re.findall(r".*(?:s3cr3t|127\.0\.0\.77).*", proxy.log + app.log) == []


async def test_nginx_holds_more_sockets_than_debian_allows(apps, running, visit):
    """On two cores, Debian's connections last for 764 and systemd's open files for about 1,000."""
    _soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    proxy = running.enter_context(Nginx(apps(PYRAMIDE_CONTACT="crowded")))
    player, tls = visit(proxy, tls=proxy.tls()), proxy.tls()
    address = proxy.url.replace("http", "ws") + socket_path(player.get("/leaderboard/").text)
    sockets, options = [], {"origin": proxy.url, "ssl": tls, "proxy": None, "open_timeout": 60}
    while len(sockets) < 1100:
        sockets += await asyncio.gather(*(connect(address, **options) for _ in range(50)))
    assert player.get("/leaderboard/").status_code == 200
    assert {socket.close_code for socket in sockets} == {None}
    await asyncio.gather(*(socket.close() for socket in sockets))


PLAIN = {"PYRAMIDE_HTTPS": "0", "ALLOWED_HOSTS": ""}
DISTRUSTING = {"PYRAMIDE_TRUSTED_PROXIES": "10.0.0.1"}
MISTAKES = {
    "nginx drops Host": (Nginx, without("Host"), {}, Mistake.HOST),
    "… and the upstream's name is allowed": (Nginx, without("Host"), PLAIN, Mistake.HOST),
    "nginx drops the port": (Nginx, lambda t: t.replace("$http_host", "$host"), {}, Mistake.HOST),
    "nginx drops Proto": (Nginx, without("X-Forwarded-Proto"), {}, Mistake.PROTO),
    "nginx forwards nothing": (Nginx, without("X-Forwarded"), {}, Mistake.PROTO),
    "… without PYRAMIDE_HTTPS": (Nginx, without("X-Forwarded"), PLAIN, Mistake.PROTO),
    "nginx drops Upgrade": (Nginx, without("Upgrade", "Connection"), {}, Mistake.UPGRADE),
    "nginx isn't trusted": (Nginx, str, DISTRUSTING, Mistake.UNTRUSTED),
    "Caddy replaces Host": (
        Caddy,
        in_caddy("header_up Host {upstream_hostport}"),
        {},
        Mistake.HOST,
    ),
    "Caddy drops Proto": (Caddy, in_caddy("header_up -X-Forwarded-Proto"), {}, Mistake.PROTO),
    "Caddy drops Upgrade": (Caddy, in_caddy("header_up -Upgrade"), {}, Mistake.UPGRADE),
    "Caddy isn't trusted": (Caddy, str, DISTRUSTING, Mistake.UNTRUSTED),
}


@pytest.mark.parametrize("name", MISTAKES)
async def test_a_mistake_is_named_to_the_player_in_the_log_and_by_doctor(
    apps,
    running,
    browsers,  # noqa: F811
    monkeypatch,
    name,
):
    kind, edit, changes, mistake = MISTAKES[name]
    app = apps(**changes)
    proxy = running.enter_context(kind(app, edit))
    browser = await (await browsers.browser()).new_context(ignore_https_errors=True, locale="da")
    page = await browser.new_page()
    await page.goto(proxy.url, wait_until="commit")
    await expect(page.locator("h1")).to_have_text("Siden er sat forkert op")
    await browser.close()
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.certificate))
    findings = await asyncio.to_thread(list, check_url(proxy.url))
    named = [
        (verdict, each) for verdict, _, fix in findings for each in Mistake if each.value in fix
    ]
    assert named == [("PROBLEM", mistake)]
    assert logged(app).count(mistake.value) == 1


def test_the_unit_is_valid_and_serves_with_the_documented_settings(tmp_path):
    unit = configparser.ConfigParser()
    unit.read(UNIT)
    service = unit["Service"]
    assert documented_settings()["PYRAMIDE_DATA_DIR"] == f"/var/lib/{service['StateDirectory']}"
    program, *arguments = service["ExecStart"].split()
    assert arguments == ["serve"]  # As `Server` starts it for the tests above.
    copy = tmp_path / UNIT.name
    copy.write_text(UNIT.read_text().replace(program, sys.executable))
    command = [require("systemd-analyze", "Install it: apt-get install systemd"), "verify", copy]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, UNIT.name in result.stderr) == (0, False)
