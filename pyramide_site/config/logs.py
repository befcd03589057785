"""Logs, as one JSON object a line on standard error."""

import re
from typing import Any

from pythonjsonlogger.json import JsonFormatter

# Our own messages hold none of these, but a library's can quote a row, a page or a visitor.
_PRIVATE = re.compile(
    r"""
      (?<![0-9A-Za-z]) (?:[2-9ATJQK][CDHS] (?:[ +,]+|%20) )+ [2-9ATJQK][CDHS] \b  # Cards.
    | \b [0-9a-z]{32,} \b                                     # Cookies and their hashes.
    | pbkdf2_\w+\$ [\w$+/=]+                                  # Password hashes.
    | (?<=://) [^/\s@"]+ (?=@)                                # Credentials in an address.
    | (?<![\w.+-]) [\w.+-]+ @ [\w-]+ \. [\w.-]+               # E-mail addresses.
    | (?<=<WebRequest\ ) \S.* | (?<=<WebSocketProtocol\ ) \S.*  # daphne's client and path.
    | \b tcp[46]: \S+                                         # autobahn's peer.
    """,
    re.VERBOSE,
)


def masked(text: str) -> str:
    return _PRIVATE.sub("[hidden]", text)


class Formatter(JsonFormatter):
    def __init__(self) -> None:
        super().__init__(
            ["levelname", "name", "process", "message"],
            rename_fields={"levelname": "level", "name": "logger"},
            timestamp="time",
        )

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        request = log_data.pop("request", None)  # Django attaches it, query string and all.
        if log_data["logger"] == "django.request":
            # Its message is the path, which may be an invitation or a password's reset link.
            match = getattr(request, "resolver_match", None)
            log_data["message"] = f"A request failed in {match.view_name if match else 'no view'}"
        if log_data["logger"].startswith("django.security"):
            log_data.pop("exc_info", None)  # A stranger's odd request, not a fault of ours.
        return {
            name: masked(value) if isinstance(value, str) else value
            for name, value in log_data.items()
        }


def configuration(level: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": Formatter}},
        "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["console"], "level": "WARNING" if level == "INFO" else level},
        "loggers": {
            "pyramide_site": {"level": level},
            "django": {"handlers": [], "level": "ERROR"},
            # It also reports each 503 that we send on purpose, having logged its cause.
            "django.request": {"filters": [lambda record: record.exc_info is not None]},
            # These repeat themselves every second of an outage that we report once.
            "channels_redis": {"level": "CRITICAL"},
            "psycopg.pool": {"level": "ERROR"},
        },
    }
