import json
import logging

from pyramide_site.config.logs import Formatter
from tests.support.deals import ORDINARY, ORDINARY_LINE


def test_a_site_logs_json_lines_with_no_cards_or_cookies(site, bot):
    bot.deal(ORDINARY).play(*ORDINARY_LINE[:5], "hint", "p0")
    bot.get("/play/", deal=ORDINARY + " XX")
    bot.http.get(f"{site.url}/play/", params={"deal": ORDINARY}, headers={"Host": "elsewhere.test"})
    lines = [json.loads(line) for line in site.log.splitlines() if not line.startswith("Pyramide")]
    assert all({"time", "level", "logger", "message"} <= line.keys() for line in lines)
    assert "ALLOWED_HOSTS" in lines[-1]["message"]
    assert not any(secret in site.log for secret in ("JS TC", "JS+TC", bot.http.cookies["guest"]))


def test_what_an_error_quotes_is_hidden():
    quoted = [ORDINARY, "pbkdf2_sha256$1$salt$aGFzaA==", "ab12" * 16, "user:hunter2"]
    error = ValueError("Row ({}, {}, {}) at postgres://{}@db/site".format(*quoted))
    record = logging.LogRecord("x", logging.ERROR, "", 0, "%s", (error,), (ValueError, error, None))
    line = json.loads(Formatter().format(record))
    expected = "Row ([hidden], [hidden], [hidden]) at postgres://[hidden]@db/site"
    assert (line["message"], line["exc_info"]) == (expected, f"ValueError: {expected}")
