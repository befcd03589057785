from ipaddress import ip_network

import pytest

from pyramide_site.web.proxies import forwarded


def seen(peer, forwarded_for, proto=b"https"):
    headers = [(b"x-forwarded-for", forwarded_for.encode()), (b"x-forwarded-proto", proto)]
    scope = forwarded({"type": "http", "scheme": "http", "client": [peer, 1], "headers": headers})
    return scope["client"][0], scope["scheme"]


def test_forwarded_headers_are_ignored_by_default():
    assert seen("127.0.0.1", "127.5.5.5") == ("127.0.0.1", "http")


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "expected"),
    [
        ("127.0.0.1", "127.5.5.5", ("127.5.5.5", "https")),
        ("::ffff:127.0.0.1", "127.5.5.5", ("127.5.5.5", "https")),
        ("127.0.0.1", "127.6.6.6, 127.5.5.5, 127.0.0.2", ("127.5.5.5", "https")),
        ("127.0.0.1", "nonsense", ("127.0.0.1", "https")),
        ("127.7.7.7", "127.5.5.5", ("127.7.7.7", "http")),
    ],
)
def test_only_a_trusted_proxy_is_believed(settings, peer, forwarded_for, expected):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.0/24")]
    assert seen(peer, forwarded_for) == seen(peer, forwarded_for, b"wss") == expected


@pytest.mark.parametrize(
    ("headers", "status", "mistake"),
    [
        ({"Origin": "http://elsewhere.test"}, 403, None),
        ({"Origin": "null"}, 403, None),
        ({"Host": "kabale.test"}, 400, "UNKNOWN_HOST"),
    ],
)
def test_a_strangers_request_is_not_taken_for_a_proxys_mistake(bot, headers, status, mistake):
    bot.get("/settings/")
    answer = bot.http.post(f"{bot.server.url}/play/new/", headers=headers)
    assert (answer.status_code, answer.headers.get("Pyramide-Mistake")) == (status, mistake)
