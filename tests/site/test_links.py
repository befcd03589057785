"""Links for another device. No test here sends anything to the addresses that it names."""

import re
import socket
from contextlib import closing
from datetime import date, timedelta
from types import SimpleNamespace

import psutil
import pytest

from realtime import links
from tests.support.bot import Bot
from tests.support.deals import QUICK, QUICK_LINE
from tests.support.server import Server
from tests.support.tournaments import SETTINGS

LOCAL, OFFICE = "http://127.0.0.1:8000", "http://192.168.1.20:8000"
DIRECT = {
    "type": "http",
    "client": ["127.0.0.1", 0],
    "server": ["127.0.0.1", 8000],
    "headers": [(b"connection", b"keep-alive")],
}


@pytest.fixture
def laptop(monkeypatch, settings):
    """Serves every address, and has those of Docker, a VPN and a cable that is out."""
    settings.ALLOWED_HOSTS = ["*"]
    addresses = {"lo": "127.0.0.1", "docker": "172.17.0.1", "vpn": "10.8.0.6"}
    addresses |= {"cable": "192.168.0.5", "usb": "169.254.3.4", "wifi": "192.168.1.20"}
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address, ptp=name == "vpn")]
        for name, address in addresses.items()
    }
    stats = {name: SimpleNamespace(isup=name != "cable") for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
    monkeypatch.setattr(links, "_serves_the_network", lambda port: port == 8000)


@pytest.mark.parametrize(
    ("opened", "changes", "shared"),
    [
        (LOCAL, {}, OFFICE),
        ("http://localhost:8000", {"type": "websocket", "headers": []}, OFFICE),
        ("http://[::1]:8000", {}, OFFICE),
        ("http://0.0.0.0:8000", {}, OFFICE),
        ("http://kontor.test:8000", {}, "http://kontor.test:8000"),
        (LOCAL, {"server": ["127.0.0.1", 8001]}, LOCAL),
        (LOCAL, {"client": ["203.0.113.9", 0]}, LOCAL),
        (LOCAL, {"headers": [*DIRECT["headers"], (b"x-forwarded-for", b"203.0.113.9")]}, LOCAL),
        (LOCAL, {"headers": [(b"connection", b"close")]}, LOCAL),
    ],
)
def test_only_the_machines_own_browser_is_given_its_address(laptop, opened, changes, shared):
    assert links.origin(opened, DIRECT | changes) == shared


def test_the_address_is_one_that_the_site_answers_to(laptop, settings):
    assert links.network_addresses() == ["192.168.1.20", "172.17.0.1", "10.8.0.6"]
    settings.ALLOWED_HOSTS = ["localhost", "10.8.0.6"]
    assert links.origin(LOCAL, DIRECT) == "http://10.8.0.6:8000"
    settings.TRUSTED_PROXIES = ["127.0.0.1"]
    assert links.origin(LOCAL, DIRECT) == LOCAL


def invitations(bot):
    """Everything that holds a link for another device."""
    screen = bot.post("/race/tournament/")
    room = screen.url.path.removesuffix("screen/")
    starts_at = f"{date.today() + timedelta(days=2)}T12:00"  # noqa: DTZ011
    bot.post(f"{room}host/", **SETTINGS | {"starts_at": starts_at})
    club = bot.post("/clubs/", name="Kontoret", nickname="Ann")
    pushed = bot.watch(club.url.path)
    pushed.until(lambda: "club-invitation" in pushed.regions)
    game = bot.deal(QUICK).play(*QUICK_LINE).path.split("/")[-2]
    pages = [screen, bot.get(room), club, bot.get(f"/challenge/{game}/")]
    calendar = bot.get(f"{room}calendar/").text.replace("\r\n ", "")
    return [page.text.partition("<main>")[2] for page in pages] + [
        pushed.regions["club-invitation"],
        calendar,
    ]


def origins_in(text):
    return set(re.findall(r"https?://(?!www\.w3)[\w.:]+", text))


def test_a_site_that_no_phone_can_reach_says_so_and_shows_no_qr_code(bot):
    for text in invitations(bot):
        assert ("Only this computer can open" in text, "qr-code" in text) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize("site_url", ["", "https://kabale.example"])
def test_every_invitation_has_an_address_that_a_phone_can_reach(tmp_path, site_url):
    with Server(tmp_path, "--host", "0.0.0.0", PYRAMIDE_SITE_URL=site_url) as server:
        own = [f"http://{address}:{server.port}" for address in links.network_addresses()]
        expected = site_url or [*own, server.url][0]
        with closing(Bot(server)) as bot:
            texts = invitations(bot)
            assert f'rel="canonical" href="{expected}/daily/"' in bot.get("/daily/").text
    assert [origins_in(text) for text in texts] == [{expected}] * len(texts)
    assert f"<span>{expected.partition('://')[2]}/race/</span>" in texts[0]
