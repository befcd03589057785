import json
import logging

import pytest
from django.test import Client
from django.urls import reverse

from pyramide_site.config.logs import Formatter
from tests.support.deals import ORDINARY, ORDINARY_LINE


def test_a_site_logs_json_lines_with_no_cards_or_cookies(site, bot):
    bot.deal(ORDINARY).play(*ORDINARY_LINE[:5], "hint", "p0")
    bot.get("/play/", deal=ORDINARY + " XX")
    bot.http.get(f"{site.url}/play/", params={"deal": ORDINARY}, headers={"Host": "elsewhere.test"})
    lines = [json.loads(line) for line in site.log.splitlines() if not line.startswith("Pyramide")]
    assert all({"time", "level", "logger", "message"} <= line.keys() for line in lines)
    assert "ALLOWED_HOSTS" in lines[-1]["message"]
    assert not any(secret in site.log for secret in ("JS TC", "JS+TC", bot.cookie("guest")))


def test_what_an_error_quotes_is_hidden():
    quoted = [ORDINARY, "pbkdf2_sha256$1$salt$aGFzaA==", "ab12" * 16, "user:hunter2"]
    error = ValueError("Row ({}, {}, {}) at postgres://{}@db/site".format(*quoted))
    record = logging.LogRecord("x", logging.ERROR, "", 0, "%s", (error,), (ValueError, error, None))
    line = json.loads(Formatter().format(record))
    expected = "Row ([hidden], [hidden], [hidden]) at postgres://[hidden]@db/site"
    assert (line["message"], line["exc_info"]) == (expected, f"ValueError: {expected}")


def test_a_crash_names_its_view_and_not_its_page(db, caplog, monkeypatch):
    monkeypatch.setattr("leaderboard.clubs.views.NicknameForm", None)
    Client(raise_request_exception=False).get(reverse("join_club", args=["s3cr3ts3cr3ts3cr"]))
    (line,) = map(Formatter().format, caplog.records)
    assert ("failed in join_club" in line, "TypeError" in line) == (True, True)
    assert "s3cr3t" not in line


@pytest.mark.parametrize(
    "message",
    [
        "<WebSocketProtocol client=['203.0.113.9', 5] path=b'/ws/race/s3cr3t/'> took too long",
        "<WebRequest at 0x7f method=GET uri=/join/s3cr3t/ clientproto=HTTP/1.1> took too long",
        "dropping connection to peer tcp4:203.0.113.9:5 with abort=True",
        "SMTPRecipientsRefused({'s3cr3t@kabale.example': (550, b'No')})",
    ],
)
def test_what_a_library_says_of_a_visitor_is_hidden(message):
    line = Formatter().format(logging.LogRecord("x", logging.WARNING, "", 0, message, (), None))
    assert ("s3cr3t" in line, "203.0.113.9" in line, "[hidden]" in line) == (False, False, True)
